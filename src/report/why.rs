//! Writes why a package ships, and what cutting saves.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::places::{memory_text, path_text, places_text};
use super::{
    Answer, Document, amount_text, counted, number, reason_text, remedy_text, size_or_dash,
    write_json, write_rows,
};
use crate::audit::links::places::{Edge, Place, Places};
use crate::audit::links::retained::retained_bytes;
use crate::audit::memory::loads::Loads;
use crate::audit::memory::ranking::Ranking;
use crate::audit::{Amount, Held, Link, Node, ReferenceKind, Saving, Why};
use crate::manage::{CookReason, SettingLine};
use crate::registry::{Implied, PackageId};
use crate::{Build, Progress};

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

/// Where the package before a link holds the reference to it. A hard link is not explained by a soft place.
pub(crate) fn link_places<'a>(
    places: &'a Places,
    chain: &[Link],
    at: usize,
) -> impl Iterator<Item = &'a Place> {
    let all = at
        .checked_sub(1)
        .map_or(&[][..], |before| places.of((chain[before].package, chain[at].package)));
    let is_hard = chain[at].kind == Some(ReferenceKind::Hard);
    all.iter().filter(move |place| !(is_hard && place.soft))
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
    pub places: &'a Places,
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
            let places = Vec::from_iter(
                (0..chain.len()).map(|at| places_text(link_places(self.places, chain, at))),
            );
            let rows = chain.iter().map(line);
            if places.iter().any(Option::is_some) {
                let rows = rows.zip(places).map(|([kind, name, retains], place)| {
                    [kind, name, retains, place.unwrap_or_default()]
                });
                document.table(
                    ["Reference", "Package", ">Retains", "Place, in the package above"],
                    rows,
                    usize::MAX,
                );
            } else {
                document.table(["Reference", "Package", ">Retains"], rows, usize::MAX);
            }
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
        let with_places = |chain: &Vec<Link>| {
            let mut links = chain_json(build, chain);
            for at in 0..chain.len() {
                links[at]["places"] = json!(Vec::from_iter(link_places(self.places, chain, at)));
            }
            links
        };
        write_json(
            out,
            &json!({ "package": registry.name(package), "cooked": registry.ships(package),
                "retained_bytes": retained_bytes(build, package),
                "chain": with_places(&why.chain),
                "reason": why.reason,
                "remedy": remedy_text(build, why, |path| path),
                "managers": why.managers.iter().map(|&manager| build.management().id(manager)).collect::<Vec<_>>(),
                "settings": why.settings,
                "left_out_by": build.left_out_by(package),
                "others": why.others.iter().map(with_places).collect::<Vec<_>>(),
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

/// What the holder of a hard reference would no longer load without it, or what would still load its target.
pub(crate) fn unloading_text(
    build: &Build,
    edge: Edge,
    progress: &Progress,
) -> crate::Result<Option<String>> {
    let ranking = Ranking::new(build, Loads::read(build, progress)?, &[edge.0]);
    let Some(saving) = ranking.saving(edge) else { return Ok(None) };
    let [from, to] = [edge.0, edge.1].map(|end| Node::Package(end).short_name(build));
    Ok(Some(match ranking.other_path(edge) {
        path if path.is_empty() => format!(
            "In memory, {from} would load {} less, in {}.",
            memory_text(&saving),
            counted(saving.packages, "package")
        ),
        path => format!("In memory, {to} would still load, by {}.", path_text(build, &path)),
    }))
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
    /// For a hard reference, its [`unloading_text`].
    pub unloading: Option<String>,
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
        document.texts(self.unloading.clone());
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
