//! Writes why a package ships, and what cutting saves.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{
    Answer, Document, amount_text, counted, number, reason_text, remedy_text, size_or_dash,
    write_json, write_rows,
};
use crate::Build;
use crate::audit::links::retained::retained_bytes;
use crate::audit::{Amount, Held, Link, Node, ReferenceKind, Saving, Why};
use crate::manage::{CookReason, SettingLine};
use crate::registry::{Implied, PackageId};

const MAX_LISTED: usize = 20;

pub(crate) const UPPER_BOUND: &str =
    "This is an upper bound: code, or settings that were not read, can keep a package.";

pub(super) fn chain_json(build: &Build, chain: &[Link]) -> Value {
    chain
        .iter()
        .map(|link| json!({ "name": build.registry().name(link.package), "kind": link.kind, "implied": link.implied }))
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

/// Such as `soft, localized copy`. It is empty for the first link.
fn link_text(link: &Link) -> String {
    let words =
        link.kind.map(ReferenceKind::as_str).into_iter().chain(link.implied.map(Implied::label));
    words.collect::<Vec<_>>().join(", ")
}

/// What to say of a cooked package that staging leaves out.
pub(crate) fn left_out_text(build: &Build, package: PackageId) -> Option<String> {
    Some(format!("It is cooked, but staging leaves it out, by {}.", build.left_out_by(package)?))
}

/// What to say of a package that is not in the build.
pub(crate) fn absence_text(why: &Why) -> &'static str {
    if why.referencers.is_empty() {
        "Not cooked, and nothing in the game refers to it."
    } else {
        "Referenced but not cooked."
    }
}

/// A [`Why`]. CSV has one line for each link, with the number of its chain.
pub(crate) struct WhyAnswer<'a> {
    pub build: &'a Build,
    pub package: PackageId,
    pub why: &'a Why,
}

impl Answer for WhyAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let Self { build, package, why, .. } = *self;
        let registry = build.registry();
        let chains = || [&why.chain].into_iter().chain(&why.others);

        let line = |link: &Link| {
            [
                link_text(link),
                registry.name(link.package).into_owned(),
                size_or_dash(retained_bytes(build, link.package)),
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
            if at == 0 && build.retention().is_root(chain[0].package) {
                document.text(format!(
                    "The first is a root: {}.",
                    reason_text(build, why, |path| path)
                ));
            }
        }
        document.texts(left_out_text(build, package));
        document.texts(remedy_text(build, why, |path| path));
        if why.chain.is_empty() {
            document.text(if registry.ships(package) {
                "No chain of the game's references leads there."
            } else {
                absence_text(why)
            });
            document.table(
                ["Reference", "From", ">Retains"],
                why.referencers.iter().map(line),
                MAX_LISTED,
            );
        }
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { build, why, .. } = *self;
        let registry = build.registry();
        let chains = || [&why.chain].into_iter().chain(&why.others);

        let links = chains()
            .zip(1..)
            .flat_map(|(chain, number)| chain.iter().map(move |link| (number, link)));
        let rows = links.map(|(number, link)| {
            vec![
                format!("{number}"),
                registry.name(link.package).into_owned(),
                link.kind.map_or("", ReferenceKind::as_str).to_owned(),
            ]
        });
        write_rows(out, "chain,name,kind", rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { build, package, why, .. } = *self;
        let registry = build.registry();
        write_json(
            out,
            &json!({
                "package": registry.name(package),
                "cooked": registry.ships(package),
                "retained_bytes": retained_bytes(build, package),
                "chain": chain_json(build, &why.chain),
                "reason": why.reason,
                "remedy": remedy_text(build, why, |path| path),
                "managers": why.managers.iter().map(|&manager| build.management().id(manager)).collect::<Vec<_>>(),
                "settings": why.settings,
                "left_out_by": build.left_out_by(package),
                "others": why.others.iter().map(|chain| chain_json(build, chain)).collect::<Vec<_>>(),
                "referencers": chain_json(build, &why.referencers),
            }),
        )
    }
}

/// Such as `Saves 1.5 MB in 12 packages, or 600 KB shipped`.
pub(crate) fn saving_text(saving: &Saving) -> String {
    let shipped = saving
        .shipped_bytes
        .map(|bytes| format!(", or {} shipped", number::size(bytes)))
        .unwrap_or_default();
    if saving.packages.is_empty() {
        format!("Saves nothing{}", if saving.uncertain.is_empty() { "" } else { " for certain" })
    } else {
        let shaders = saving
            .shader_bytes
            .filter(|&bytes| bytes > 0)
            .map(|bytes| format!(", and {} of shaders", number::size(bytes)));
        format!("Saves {}{shipped}{}", amount_text(saving.total), shaders.unwrap_or_default())
    }
}

/// What else must be known or done to get a saving, a sentence each.
pub(crate) fn saving_caveats(build: &Build, saving: &Saving) -> Vec<String> {
    let always_cooked = (!saving.always_cooked.is_empty()).then(|| {
        format!(
            "An AlwaysCook rule would keep {} of these.",
            counted(saving.always_cooked.len(), "package")
        )
    });
    let named = saving.packages.iter().find_map(|&package| {
        let line = build.management().settings_naming(package).into_iter().next()?;
        Some(format!(
            "{} asks for {}, and has to change too.",
            asker_text(&line),
            Node::Package(package).short_name(build)
        ))
    });
    let uncertain = (!saving.uncertain.is_empty()).then(|| {
        format!(
            "Another {} may leave, unless a World Partition cell uses that. The cells' references are unknown.",
            amount_text(Amount::of(build.registry(), saving.uncertain.iter().copied()))
        )
    });
    [uncertain, always_cooked, named].into_iter().flatten().collect()
}

/// Such as `GameDefaultMap in the settings`.
fn asker_text(line: &SettingLine) -> String {
    match line.reason {
        CookReason::Code => {
            format!("Line {} of {}", line.line, crate::mount::path::file_name(&line.file))
        }
        CookReason::EngineSetting => format!("{} in the engine's settings", line.key),
        _ => format!("{} in the settings", line.key),
    }
}

pub(crate) fn holder_text(build: &Build, Held { package, by }: &Held) -> String {
    match by.iter().map(|&holder| Node::Package(holder).short_name(build)).min() {
        None => match build.management().settings_naming(*package).first() {
            Some(line) => asker_text(line),
            None => "it is a root".to_owned(),
        },
        Some(first) if by.len() > 1 => format!("{first} and {} more", by.len() - 1),
        Some(only) => only.into_owned(),
    }
}

/// A [`Saving`]. CSV has the packages that drop out.
pub(crate) struct SavingAnswer<'a> {
    pub build: &'a Build,
    pub saving: &'a Saving,
}

impl Answer for SavingAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let Self { build, saving, .. } = *self;
        let registry = build.registry();

        document.text(if saving.packages.is_empty() {
            format!("{}.", saving_text(saving))
        } else {
            format!("{}. {UPPER_BOUND}", saving_text(saving))
        });
        document.texts(saving_caveats(build, saving));
        let dropped = saving.packages.iter().map(|&package| {
            [size_or_dash(registry.size(package)), registry.name(package).into_owned()]
        });
        document.table([">Size", "Drops out"], dropped, MAX_LISTED);
        if !saving.still_held.is_empty() {
            document.heading(2, "What stays:");
            let held = saving
                .still_held
                .iter()
                .map(|held| [registry.name(held.package).into_owned(), holder_text(build, held)]);
            document.table(["Package", "Still held by"], held, MAX_LISTED);
        }
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { build, saving, .. } = *self;
        let registry = build.registry();

        let row = |&package: &PackageId| {
            vec![registry.name(package).into_owned(), number::plain(registry.size(package))]
        };
        write_rows(out, "package,bytes", saving.packages.iter().map(row))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { build, saving, .. } = *self;
        let names = |packages: &[PackageId]| {
            packages.iter().map(|&package| build.registry().name(package)).collect::<Vec<_>>()
        };
        let registry = build.registry();
        write_json(
            out,
            &json!({
                "bytes": saving.total.bytes,
                "shipped_bytes": saving.shipped_bytes,
                "shader_bytes": saving.shader_bytes,
                "dropped": saving.packages.iter().map(|&package| json!({ "package": registry.name(package), "bytes": registry.size(package) })).collect::<Vec<_>>(),
                "always_cooked": names(&saving.always_cooked),
                "uncertain": names(&saving.uncertain),
                "still_held": saving.still_held.iter().map(|held| json!({ "package": registry.name(held.package), "by": names(&held.by) })).collect::<Vec<_>>(),
            }),
        )
    }
}
