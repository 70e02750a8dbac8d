//! Writes why a package ships, and what cutting saves.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::document::Document;
use super::number::{self, counted, size_or_dash};
use super::{Format, amount_text, grid};
use crate::Build;
use crate::audit::{Held, Link, Node, ReferenceKind, Saving, Why};
use crate::registry::{PackageId, PrimaryIndex};

const MOST_LISTED: usize = 20;

pub(crate) const UPPER_BOUND: &str =
    "This is an upper bound: references from code and settings are in no registry.";

pub(super) fn chain_json(build: &Build, chain: &[Link]) -> Value {
    chain
        .iter()
        .map(|link| json!({ "name": build.registry().name(link.package), "kind": link.kind }))
        .collect()
}

/// Such as `Refinery › MI_Rock › (soft) T_Rock`.
pub(crate) fn chain_text(build: &Build, chain: &[Link], first_new: Option<usize>) -> String {
    let words = chain.iter().enumerate().map(|(at, link)| {
        let soft = if link.kind == Some(ReferenceKind::Soft) { "(soft) " } else { "" };
        format!(
            "{soft}{}{}",
            Node::Package(link.package).short_name(build),
            if first_new == Some(at) { " (new)" } else { "" }
        )
    });
    words.collect::<Vec<_>>().join(" › ")
}

/// Why a chain's root was cooked.
pub(crate) fn reason_text(build: &Build, managers: &[PrimaryIndex]) -> String {
    match managers {
        [] => "reason not recorded".to_owned(),
        [only] => format!("managed by {}", build.management().id(*only)),
        [first, rest @ ..] => {
            format!("managed by {} and {} more", build.management().id(*first), rest.len())
        }
    }
}

/// What to say of a package that is not in the build.
pub(crate) fn absence_text(why: &Why) -> &'static str {
    if why.referencers.is_empty() {
        "Not cooked, and nothing in the game refers to it."
    } else {
        "Referenced but not cooked."
    }
}

/// Writes a [`Why`]. CSV has one line for each link, with the number of its chain.
pub fn write_why(
    out: &mut dyn Write,
    build: &Build,
    package: PackageId,
    why: &Why,
    format: Format,
) -> io::Result<()> {
    let (registry, chains) = (build.registry(), || [&why.chain].into_iter().chain(&why.others));
    let kind = |link: &Link| link.kind.map_or("", ReferenceKind::as_str).to_owned();
    match format {
        Format::Json => super::write_json(
            out,
            &json!({
                "package": registry.name(package),
                "cooked": registry.ships(package),
                "retained_bytes": build.retained_bytes(package),
                "chain": chain_json(build, &why.chain),
                "managers": why.managers.iter().map(|&own| build.management().id(own)).collect::<Vec<_>>(),
                "others": why.others.iter().map(|chain| chain_json(build, chain)).collect::<Vec<_>>(),
                "referencers": chain_json(build, &why.referencers),
            }),
        ),
        Format::Csv => {
            let links = chains()
                .zip(1..)
                .flat_map(|(chain, number)| chain.iter().map(move |link| (number, link)));
            let rows = links.map(|(number, link)| {
                vec![format!("{number}"), registry.name(link.package).into_owned(), kind(link)]
            });
            super::write_csv(out, [grid::cells(["chain", "name", "kind"])].into_iter().chain(rows))
        }
        Format::Table => {
            let mut document = Document::default();
            let line = |link: &Link| {
                [
                    kind(link),
                    registry.name(link.package).into_owned(),
                    size_or_dash(build.retained_bytes(link.package)),
                ]
            };
            for (chain, at) in chains().filter(|chain| !chain.is_empty()).zip(0..) {
                if at > 0 {
                    document.heading(2, "Also:");
                }
                document.table(
                    ["Reference", "Package", ">Retains"],
                    chain.iter().map(line),
                    usize::MAX,
                );
                if at == 0 && registry.retention().is_root(chain[0].package) {
                    document.text(format!(
                        "The first is a root: {}.",
                        reason_text(build, &why.managers)
                    ));
                }
            }
            if why.chain.is_empty() {
                document.text(if registry.ships(package) {
                    "No chain of the game's references leads there."
                } else {
                    absence_text(why)
                });
                document.table(
                    ["Reference", "From", ">Retains"],
                    why.referencers.iter().map(line),
                    MOST_LISTED,
                );
            }
            document.write_text(out)
        }
    }
}

/// Such as `Saves 1.5 MB in 12 packages, or 600 KB shipped`.
pub(crate) fn saving_text(saving: &Saving) -> String {
    let shipped = saving
        .shipped_bytes
        .map(|bytes| format!(", or {} shipped", number::size(bytes)))
        .unwrap_or_default();
    if saving.packages.is_empty() {
        "Saves nothing".to_owned()
    } else {
        format!("Saves {}{shipped}", amount_text(saving.total))
    }
}

pub(crate) fn always_cooked_text(saving: &Saving) -> Option<String> {
    (!saving.always_cooked.is_empty()).then(|| {
        format!(
            "An AlwaysCook rule would keep {} of these.",
            counted(saving.always_cooked.len(), "package")
        )
    })
}

pub(crate) fn holder_text(build: &Build, Held { by, .. }: &Held) -> String {
    match by.iter().map(|&own| Node::Package(own).short_name(build)).min() {
        None => "it is a root".to_owned(),
        Some(first) if by.len() > 1 => format!("{first} and {} more", by.len() - 1),
        Some(only) => only.into_owned(),
    }
}

/// Writes a [`Saving`]. CSV has the packages that drop out.
pub fn write_saving(
    out: &mut dyn Write,
    build: &Build,
    saving: &Saving,
    format: Format,
) -> io::Result<()> {
    let registry = build.registry();
    let names =
        |packages: &[PackageId]| packages.iter().map(|&own| registry.name(own)).collect::<Vec<_>>();
    match format {
        Format::Json => super::write_json(
            out,
            &json!({
                "bytes": saving.total.bytes,
                "shipped_bytes": saving.shipped_bytes,
                "dropped": saving.packages.iter().map(|&own| json!({ "package": registry.name(own), "bytes": registry.size(own) })).collect::<Vec<_>>(),
                "always_cooked": names(&saving.always_cooked),
                "still_held": saving.still_held.iter().map(|held| json!({ "package": registry.name(held.package), "by": names(&held.by) })).collect::<Vec<_>>(),
            }),
        ),
        Format::Csv => {
            let row = |&own: &PackageId| {
                vec![registry.name(own).into_owned(), number::plain(registry.size(own))]
            };
            super::write_csv(
                out,
                [grid::cells(["package", "bytes"])]
                    .into_iter()
                    .chain(saving.packages.iter().map(row)),
            )
        }
        Format::Table => {
            let mut document = Document::default();
            document.text(format!("{}. {UPPER_BOUND}", saving_text(saving)));
            always_cooked_text(saving).into_iter().for_each(|sentence| document.text(sentence));
            let dropped = saving
                .packages
                .iter()
                .map(|&own| [size_or_dash(registry.size(own)), registry.name(own).into_owned()]);
            document.table([">Size", "Drops out"], dropped, MOST_LISTED);
            if !saving.still_held.is_empty() {
                document.heading(2, "What stays:");
                let held = saving.still_held.iter().map(|held| {
                    [registry.name(held.package).into_owned(), holder_text(build, held)]
                });
                document.table(["Package", "Still held by"], held, MOST_LISTED);
            }
            document.write_text(out)
        }
    }
}
