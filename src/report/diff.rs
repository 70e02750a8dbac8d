//! Writes what differs between two builds.

use std::io::{self, Write};

use super::chart::{Chart, Plot};
use super::diff_json::DiffJson;
use super::document::Document;
use super::number::{self, grouped, plain, signed, size_or_dash};
use super::{Answer, Format, chunk_list, diff_patch, grid};
use crate::audit::{Diff, Difference, Facet, NewReference, Patch, ReferenceKind, Shift};
use crate::name::PackageName;

pub(super) const MAX_LISTED: usize = 15;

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

/// Such as `chunk 0 to 2`; `None` if it stays in its chunks.
pub(crate) fn move_text(Difference { old_chunks, new_chunks, .. }: &Difference) -> Option<String> {
    (old_chunks != new_chunks && !old_chunks.is_empty() && !new_chunks.is_empty())
        .then(|| format!("chunk {} to {}", chunk_list(old_chunks), chunk_list(new_chunks)))
}

fn estimate_text(diff: &Diff) -> String {
    let how = if diff.patch_is_compressed { "compressed" } else { "before compression" };
    diff.patch_bytes
        .map_or("unknown".to_owned(), |bytes| format!("about {} {how}", number::size(bytes)))
}

pub(super) fn describe(document: &mut Document, diff: &Diff, patch: Option<&Patch>, level: usize) {
    let diff = patch.map_or(diff, |patch| &patch.listed);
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
    }
    if !diff.is_empty() || patch.is_some() {
        document.text(format!(
            "Cooked size: {}. Patch: {}.",
            signed(diff.disk_bytes_delta),
            patch.map_or_else(|| estimate_text(diff), diff_patch::patch_text)
        ));
    }
    patch.inspect(|patch| diff_patch::summarize(document, patch));
    diff.caveats.iter().for_each(|caveat| document.text(caveat.message()));
    patch.inspect(|patch| diff_patch::describe(document, patch, level));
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
                plot: Plot::Bars(bars.collect()),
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
                "Class" => match move_text(difference) {
                    Some(moved) => format!("{}, {moved}", difference.class),
                    None => difference.class.clone(),
                },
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
    DiffAnswer { diff, patch: None }.write(out, format)
}

/// The same with the [`Patch`] between the same two builds, which text and JSON show.
pub fn write_diff_and_patch(
    out: &mut dyn Write,
    diff: &Diff,
    patch: &Patch,
    format: Format,
) -> io::Result<()> {
    DiffAnswer { diff, patch: Some(patch) }.write(out, format)
}

struct DiffAnswer<'a> {
    diff: &'a Diff,
    patch: Option<&'a Patch>,
}

impl Answer for DiffAnswer<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut document = Document::default();
        describe(&mut document, self.diff, self.patch, 2);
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
        super::write_json(out, &DiffJson::new(self.diff, self.patch))
    }
}
