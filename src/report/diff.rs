//! Writes what differs between two builds.

use std::io::{self, Write};

use super::chart::Chart;
use super::diff_json::DiffJson;
use super::document::Document;
use super::number::{self, grouped, plain, signed, size_or_dash};
use super::{Answer, Format, chunk_list, grid};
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
        .filter(|titled| !titled.1.is_empty())
    {
        document.heading(level, format!("By {}", title.to_lowercase()));
        if title == "Folder" {
            let bars = subtotals.iter().filter_map(|subtotal| {
                Some((
                    subtotal.name.clone(),
                    subtotal.bytes_delta.filter(|&delta| delta != 0)?,
                    signed(subtotal.bytes_delta),
                ))
            });
            document.chart(Chart {
                name: "change",
                title: "Change in cooked size, by folder",
                bars: bars.collect(),
            });
        }
        let row = |subtotal: &Shift| {
            [
                subtotal.name.clone(),
                grouped(subtotal.packages as u64),
                signed(subtotal.bytes_delta),
                size_or_dash(subtotal.patch_bytes),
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
        .filter(|(titled, _)| !titled.1.is_empty())
    {
        document.heading(level, title);
        let row = |difference: &Difference| {
            let note = match last {
                "Class" => difference.class.clone(),
                "Chunks" => {
                    format!(
                        "{} to {}",
                        chunk_list(&difference.old_chunks),
                        chunk_list(&difference.new_chunks)
                    )
                }
                _ => addition_text(difference),
            };
            [
                difference.package.clone(),
                signed(difference.bytes_delta()),
                size_or_dash(difference.patch_bytes),
                note,
            ]
        };
        document.table(["Package", ">Change", ">Patch", last], list.iter().map(row), MAX_LISTED);
    }
}

/// Writes a [`Diff`]. CSV has a line for each package of its four lists.
pub fn write_diff(out: &mut dyn Write, diff: &Diff, format: Format) -> io::Result<()> {
    DiffAnswer { diff }.write(out, format)
}

struct DiffAnswer<'a> {
    diff: &'a Diff,
}

impl Answer for DiffAnswer<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let diff = self.diff;

        let mut document = Document::default();
        describe(&mut document, diff, 2);
        document.write_text(out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let diff = self.diff;

        let lists = [
            ("added", &diff.added),
            ("removed", &diff.removed),
            ("changed", &diff.changed),
            ("moved", &diff.moved),
        ];
        let chunks = |list: &[i32]| if list.is_empty() { String::new() } else { chunk_list(list) };
        let rows = lists
            .into_iter()
            .flat_map(|(change, list)| list.iter().map(move |difference| (change, difference)))
            .map(|(change, difference)| {
                let [from, to] = difference
                    .reason
                    .as_ref()
                    .map_or(["", ""], |reason| [&reason.from, &reason.to]);
                let [old, new, patch] =
                    [difference.old_bytes, difference.new_bytes, difference.patch_bytes].map(plain);
                grid::cells([
                    change,
                    &difference.package,
                    &difference.class,
                    &old,
                    &new,
                    &patch,
                    &chunks(&difference.old_chunks),
                    &chunks(&difference.new_chunks),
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

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let diff = self.diff;
        super::write_json(out, &DiffJson::from(diff))
    }
}
