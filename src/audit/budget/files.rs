//! Forbids files that are no packages, such as debug symbols or a plugin's descriptor.

use wildmatch::WildMatch;

use super::checker::verdict;
use super::reading::explain;
use super::{Status, Verdict};
use crate::audit::size::download::download;
use crate::caveat::Input;
use crate::name::fold;
use crate::size_text::counted;
use crate::{Build, Progress, Result};

/// Whether an entry ends in a file extension, and so cannot be about a package or an object in one.
pub(super) fn names_a_file(entry: &str) -> bool {
    let Some((stem, extension)) = entry.trim().rsplit_once('.') else { return false };
    let name = stem.rsplit(['/', '\\']).next().unwrap_or(stem);
    !stem.starts_with('/')
        && !stem.contains([':', '\'', ',', ';'])
        && extension.chars().all(|letter| letter.is_ascii_alphanumeric())
        && !fold::is_any(extension, &["", "uasset", "umap", name])
}

/// An entry is compared with the end of each path, from the start of a name.
pub(super) fn forbidden(build: &Build, entry: &str, progress: &Progress) -> Result<Verdict> {
    let rule = format!("forbidden {entry}");
    let pattern =
        WildMatch::new_case_insensitive(&format!("*/{}", entry.trim().replace('\\', "/")));
    let download = download(build, progress)?;
    let on_disk = download.iter().flat_map(|all| &all.files).map(|file| file.path.clone());
    let containers = build
        .mounts()
        .mounts()
        .iter()
        .flat_map(|mount| mount.files())
        .filter(|file| !file.is_loose());
    let mut found = on_disk
        .chain(containers.filter_map(|file| file.path()))
        .filter(|path| pattern.matches(&format!("/{path}")));
    if let Some(first) = found.next() {
        let note = format!(
            "{} shipped, such as {}",
            counted(1 + found.count(), "file"),
            first.trim_start_matches("../")
        );
        return Ok(verdict(rule, Status::Failed, note));
    }
    let inputs = [Input::Packages, Input::Containers, Input::Names, Input::LooseFiles];
    Ok(match build.first_cause(&inputs) {
        _ if download.is_none() => {
            verdict(rule, Status::Unknown, "only a staged or packaged build lists its files")
        }
        Some(cause) => verdict(rule, Status::Unknown, explain(build, cause, &inputs)),
        None => verdict(rule, Status::Passed, "no file has such a name"),
    })
}
