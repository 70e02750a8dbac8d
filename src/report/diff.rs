//! Writes what differs between two builds.

use std::io::{self, Write};

use super::chart::Chart;
use super::document::Document;
use super::number::{self, grouped, plain, signed, size_or_dash};
use super::{Format, chunk_list, grid};
use crate::audit::{Diff, Difference, Facet, NewReference, ReferenceKind, Shift};
use crate::name::PackageName;

const MAX_LISTED: usize = 15;

/// Why a package was added.
pub(crate) fn addition_text(Difference { reason, moved_from, .. }: &Difference) -> String {
    match (moved_from, reason) {
        (Some(old), _) => format!("moved from {}", PackageName(old).folder()),
        (None, Some(NewReference { from, to, kind })) => {
            let soft = if *kind == ReferenceKind::Soft { "(soft) " } else { "" };
            format!("{} › {soft}{}", PackageName(from).short_name(), PackageName(to).short_name())
        }
        (None, None) => "no reference leads to it".to_owned(),
    }
}

pub(crate) fn patch_text(diff: &Diff) -> String {
    let how = if diff.patch_is_compressed { "compressed" } else { "before compression" };
    diff.patch_bytes
        .map_or("unknown".to_owned(), |bytes| format!("about {} {how}", number::size(bytes)))
}

pub(super) fn describe(document: &mut Document, diff: &Diff, level: usize) {
    let lists = [
        ("Added", &diff.added),
        ("Removed", &diff.removed),
        ("Changed", &diff.changed),
        ("Moved to other chunks", &diff.moved),
    ];
    if diff.is_empty() {
        document.text("No package differs.");
    } else {
        let counts = lists.map(|(title, list)| {
            format!("{} {}", grouped(list.len() as u64), title.to_lowercase())
        });
        document.text(format!("Packages: {}.", counts.join(", ")));
        document.text(format!(
            "Cooked size: {}. Patch: {}.",
            signed(diff.disk_bytes_delta),
            patch_text(diff)
        ));
    }
    diff.notes.iter().for_each(|note| document.text(note));
    for (title, subtotals) in Facet::ALL
        .map(|facet| (facet.title(), diff.subtotals(facet)))
        .into_iter()
        .filter(|own| !own.1.is_empty())
    {
        document.heading(level, format!("By {}", title.to_lowercase()));
        if title == "Folder" {
            let bars = subtotals.iter().filter_map(|own| {
                Some((
                    own.name.clone(),
                    own.bytes_delta.filter(|&delta| delta != 0)?,
                    signed(own.bytes_delta),
                ))
            });
            document.chart(Chart {
                name: "change",
                title: "Change in cooked size, by folder",
                bars: bars.collect(),
            });
        }
        let row = |own: &Shift| {
            [
                own.name.clone(),
                grouped(own.packages as u64),
                signed(own.bytes_delta),
                size_or_dash(own.patch_bytes),
            ]
        };
        document.table(
            [title, ">Packages", ">Change", ">Patch"],
            subtotals.iter().map(row),
            MAX_LISTED,
        );
    }
    for ((title, list), last) in lists
        .into_iter()
        .zip(["New reference", "Class", "Class", "Chunks"])
        .filter(|(own, _)| !own.1.is_empty())
    {
        document.heading(level, title);
        let row = |own: &Difference| {
            let note = match last {
                "Class" => own.class.clone(),
                "Chunks" => {
                    format!("{} to {}", chunk_list(&own.old_chunks), chunk_list(&own.new_chunks))
                }
                _ => addition_text(own),
            };
            [own.package.clone(), signed(own.bytes_delta()), size_or_dash(own.patch_bytes), note]
        };
        document.table(["Package", ">Change", ">Patch", last], list.iter().map(row), MAX_LISTED);
    }
}

/// Writes a [`Diff`]. CSV has a line for each package of its four lists.
pub fn write_diff(out: &mut dyn Write, diff: &Diff, format: Format) -> io::Result<()> {
    match format {
        Format::Json => super::write_json(out, diff),
        Format::Csv => {
            let lists = [
                ("added", &diff.added),
                ("removed", &diff.removed),
                ("changed", &diff.changed),
                ("moved", &diff.moved),
            ];
            let chunks =
                |list: &[i32]| if list.is_empty() { String::new() } else { chunk_list(list) };
            let rows = lists
                .into_iter()
                .flat_map(|(change, list)| list.iter().map(move |own| (change, own)))
                .map(|(change, own)| {
                    let [from, to] =
                        own.reason.as_ref().map_or(["", ""], |reason| [&reason.from, &reason.to]);
                    let [old, new, patch] =
                        [own.old_bytes, own.new_bytes, own.patch_bytes].map(plain);
                    grid::cells([
                        change,
                        &own.package,
                        &own.class,
                        &old,
                        &new,
                        &patch,
                        &chunks(&own.old_chunks),
                        &chunks(&own.new_chunks),
                        from,
                        to,
                    ])
                });
            let heading = [
                "change",
                "package",
                "class",
                "old_bytes",
                "new_bytes",
                "patch_bytes",
                "old_chunks",
                "new_chunks",
                "reason_from",
                "reason_to",
            ];
            super::write_csv(out, [grid::cells(heading)].into_iter().chain(rows))
        }
        Format::Table => {
            let mut document = Document::default();
            describe(&mut document, diff, 2);
            document.write_text(out)
        }
    }
}
