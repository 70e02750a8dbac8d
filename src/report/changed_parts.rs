//! Writes which parts of a package differ between two builds.

use std::io::{self, Write};

use serde_json::json;

use super::{Answer, Document, number, plain, write_json_lines, write_rows};
use crate::audit::contents::ChangedPart;

const MAX_LISTED: usize = 40;

/// Such as `added, 1.0 MB`, or `4.0 KB to 6.0 KB`.
pub(crate) fn changed_part_text(part: &ChangedPart) -> String {
    match (part.old_bytes, part.new_bytes) {
        (Some(old), Some(new)) if old == new => format!("changed, {}", number::size(new)),
        (Some(old), Some(new)) if number::size(old) == number::size(new) => {
            format!("{} in {}", number::signed(new.checked_signed_diff(old)), number::size(new))
        }
        (Some(old), Some(new)) => format!("{} to {}", number::size(old), number::size(new)),
        (None, new) => format!("added, {}", number::size_or_dash(new)),
        (Some(old), None) => format!("removed, {}", number::size(old)),
    }
}

pub(crate) struct ChangedParts<'a>(pub &'a [ChangedPart]);

impl Answer for ChangedParts<'_> {
    fn describe(&self, document: &mut Document) {
        let rows = self.0.iter().map(|part| [part.name.clone(), changed_part_text(part)]);
        document.table(["Part", "What happened"], rows, MAX_LISTED);
        if self.0.is_empty() {
            document.text("The package has the same bytes in both builds.");
        }
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self
            .0
            .iter()
            .map(|part| vec![part.name.clone(), plain(part.old_bytes), plain(part.new_bytes)]);
        write_rows(out, "part,old_bytes,new_bytes", rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let part = |part: &ChangedPart| json!({ "part": part.name, "old_bytes": part.old_bytes, "new_bytes": part.new_bytes });
        write_json_lines(out, self.0.iter().map(part))
    }
}
