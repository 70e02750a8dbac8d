//! Writes what differs between two builds.

use std::io::{self, Write};

use super::diff_json::{DiffJson, cause_key};
use super::diff_patch::MAX_LISTED;
use super::{
    Answer, Chart, Document, Plot, chunk_list, diff_patch, grid, grouped, plain, signed,
    size_or_dash, write_json, write_rows,
};
use crate::Caveat;
use crate::audit::{
    Difference, Facet, NewReference, Patch, PatchCause, PatchPart, ReferenceKind, Shift,
};
use crate::name::PackageName;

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

pub(crate) fn removal_text(difference: &Difference) -> String {
    difference.removal.clone().unwrap_or_else(|| "the builds do not tell why".to_owned())
}

/// Such as `chunk 0 to 2`; `None` if it stays in its chunks.
pub(crate) fn move_text(Difference { old_chunks, new_chunks, .. }: &Difference) -> Option<String> {
    (old_chunks != new_chunks && !old_chunks.is_empty() && !new_chunks.is_empty())
        .then(|| format!("chunk {} to {}", chunk_list(old_chunks), chunk_list(new_chunks)))
}

/// Says more of a package in a list.
type Remark = fn(&Difference) -> String;

fn class_text(difference: &Difference) -> String {
    match move_text(difference) {
        Some(moved) => format!("{}, {moved}", difference.class),
        None => difference.class.clone(),
    }
}

fn chunks_text(difference: &Difference) -> String {
    format!("{} to {}", chunk_list(&difference.old_chunks), chunk_list(&difference.new_chunks))
}

fn describe_subtotals(document: &mut Document, facet: Facet, subtotals: &[Shift]) {
    document.heading(2, format!("By {}", facet.title().to_lowercase()));
    if facet == Facet::Folder {
        let bars = subtotals.iter().filter_map(|subtotal| {
            Some((
                subtotal.name.clone(),
                subtotal.bytes_delta.filter(|&delta| delta != 0)?,
                signed(subtotal.bytes_delta),
            ))
        });
        document.chart(Chart {
            name: "change",
            title: "Change in disk size, by folder",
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
        [facet.title(), ">Packages", ">Change", ">Patch"],
        subtotals.iter().map(row),
        MAX_LISTED,
    );
}

impl Answer for Patch {
    fn describe(&self, document: &mut Document) {
        let diff = &self.listed;
        let lists: [(_, _, _, Remark); 4] = [
            ("Added", &diff.added, "New reference", addition_text),
            ("Removed", &diff.removed, "Cause", removal_text),
            ("Changed", &diff.changed, "Class", class_text),
            ("Moved to other chunks", &diff.moved, "Chunks", chunks_text),
        ];
        if diff.is_empty() {
            document.text("No package differs.");
        } else {
            let counts = lists.map(|(title, list, ..)| {
                format!("{} {}", grouped(list.len() as u64), title.to_lowercase())
            });
            document.text(format!("Packages: {}.", counts.join(", ")));
        }
        document.text(format!(
            "Disk size: {}. Patch: {}.",
            signed(diff.disk_bytes_delta),
            diff_patch::patch_text(self)
        ));
        diff_patch::summarize(document, self);
        document.texts(diff.caveats.iter().map(Caveat::message));
        diff_patch::describe(document, self);
        for facet in Facet::ALL {
            if !diff.subtotals(facet).is_empty() {
                describe_subtotals(document, facet, diff.subtotals(facet));
            }
        }
        for (title, list, last_heading, remark) in lists {
            if list.is_empty() {
                continue;
            }
            document.heading(2, title);
            let row = |one: &Difference| {
                [
                    one.package.clone(),
                    signed(one.bytes_delta()),
                    size_or_dash(one.patch_bytes),
                    remark(one),
                ]
            };
            document.table(
                ["Package", ">Change", ">Patch", last_heading],
                list.iter().map(row),
                MAX_LISTED,
            );
        }
    }

    /// A row for each package of the four lists, and then for all else in the patch, so that the
    /// column `patch_bytes` adds up to the patch.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (diff, moved) = (&self.listed, self.listed.all_moved());
        let lists = [
            ("added", &diff.added),
            ("removed", &diff.removed),
            ("changed", &diff.changed),
            ("moved", &moved),
        ];
        let chunks = |list: &[i32]| if list.is_empty() { String::new() } else { chunk_list(list) };
        let packages = lists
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
        let others = self.items.iter().filter_map(|item| {
            let (cause, bytes) = match item.cause.part() {
                PatchPart::Packages => (PatchCause::NewShaders, item.shader_bytes),
                _ => (item.cause, item.bytes),
            };
            (bytes > 0).then(|| {
                grid::cells([
                    cause_key(cause),
                    &item.name,
                    "",
                    "",
                    "",
                    &bytes.to_string(),
                    "",
                    "",
                    "",
                    "",
                ])
            })
        });
        let heading = "change,package,class,old_bytes,new_bytes,patch_bytes,old_chunks,new_chunks,reason_from,reason_to";
        write_rows(out, heading, packages.chain(others))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, &DiffJson::new(self, &self.listed.all_moved()))
    }
}
