//! Writes what a plan changes in the project's text files as one unified diff.
//!
//! Settings files hold passwords and tokens, so no other setting is ever shown as context.

use std::ops::Range;

use crate::audit::checks::edits::{Edit, ProjectFile, ProjectText, ProjectTexts};

const MAX_CONTEXT: usize = 3;

/// Whether a line is only structure: blank, a section's header, or a part of the list of plugins.
fn is_structure(line: &[u8]) -> bool {
    // UTF-16 has a NUL beside each of the characters that matter here.
    let text = String::from_utf8_lossy(line).replace('\0', "");
    let text = text.trim_start_matches('\u{FEFF}').trim();
    let is_punctuation = |text: &str| text.chars().all(|c| "{}[], \t".contains(c));
    let is_header = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .is_some_and(|name| !name.contains(['=', ']']));
    let of_plugin = ["\"Plugins\":", "\"Enabled\": true", "\"Enabled\": false"]
        .iter()
        .find_map(|start| text.strip_prefix(start));
    (is_punctuation(text) || is_header || of_plugin.is_some_and(is_punctuation))
        && !text.contains('\u{FFFD}')
}

/// Some lines that follow one another, counted from 0, and those that take their place.
struct Change {
    old: Range<usize>,
    new: Range<usize>,
}

fn changes(old: &[u8], new: &[u8]) -> Vec<Change> {
    // An empty range is given by the line before it.
    let lines = |range: diffy::HunkRange| {
        let start = range.start() - usize::from(!range.is_empty());
        start..start + range.len()
    };
    let patch = diffy::DiffOptions::new().set_context_len(0).create_patch_bytes(old, new);
    patch
        .hunks()
        .iter()
        .map(|hunk| Change { old: lines(hunk.old_range()), new: lines(hunk.new_range()) })
        .collect()
}

fn write_file(out: &mut Vec<u8>, file: &ProjectText, new: &str) {
    let (old, new) = (file.encode(file.text.as_deref().unwrap_or_default()), file.encode(new));
    let [old_lines, new_lines] =
        [&old, &new].map(|bytes| Vec::from_iter(bytes.split_inclusive(|&byte| byte == b'\n')));
    let before =
        if file.text.is_some() { format!("a/{}", file.path) } else { "/dev/null".to_owned() };
    // The tab ends a name that has spaces.
    out.extend(format!("--- {before}\t\n+++ b/{}\t\n", file.path).bytes());
    let (changes, mut used) = (changes(&old, &new), 0);
    for (at, Change { old, new }) in changes.iter().enumerate() {
        let next = changes.get(at + 1).map_or(old_lines.len(), |change| change.old.start);
        let leading = old_lines[used..old.start]
            .iter()
            .rev()
            .take(MAX_CONTEXT)
            .take_while(|line| is_structure(line))
            .count();
        // The next change keeps the line before it, which may be its only anchor.
        let room = (next - old.end).saturating_sub(usize::from(next < old_lines.len()));
        let trailing = old_lines[old.end..]
            .iter()
            .take(room.min(MAX_CONTEXT))
            .take_while(|line| is_structure(line))
            .count();
        used = old.end + trailing;
        let range = |lines: &Range<usize>| {
            let length = leading + lines.len() + trailing;
            format!("{},{length}", lines.start - leading + usize::from(length > 0))
        };
        out.extend(format!("@@ -{} +{} @@\n", range(old), range(new)).bytes());
        let parts = [
            (b' ', &old_lines[old.start - leading..old.start]),
            (b'-', &old_lines[old.clone()]),
            (b'+', &new_lines[new.clone()]),
            (b' ', &old_lines[old.end..used]),
        ];
        for (mark, lines) in parts {
            for line in lines {
                out.push(mark);
                out.extend(*line);
                if !line.ends_with(b"\n") {
                    out.extend(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }
}

/// A last line without a line end would be shown as changed, if something came after it.
fn would_show_a_setting(file: ProjectFile, old: &str, new: &str) -> bool {
    let last = old.rsplit('\n').next().unwrap_or_default();
    let has_bare_returns = old.replace("\r\n", "").contains('\r');
    file != ProjectFile::Descriptor
        && (has_bare_returns
            || !is_structure(last.as_bytes()) && !new.ends_with(last) && new.contains(last))
}

/// The patch, and the files whose edits are not in it because they cannot be read or patched.
pub(super) fn project_patch(texts: &ProjectTexts, edits: &[&Edit]) -> (Vec<u8>, Vec<ProjectFile>) {
    let (mut patch, mut left_out) = (Vec::new(), Vec::new());
    for file in std::collections::BTreeSet::from_iter(edits.iter().map(|edit| edit.file())) {
        match texts.get(file).zip(texts.edited(file, edits)) {
            Some((old, new))
                if !would_show_a_setting(file, old.text.as_deref().unwrap_or_default(), &new) =>
            {
                write_file(&mut patch, old, &new)
            }
            _ => left_out.push(file),
        }
    }
    (patch, left_out)
}
