//! The JSON of `cookscope diff`.

use serde::Serialize;

use super::diff_patch_json::PatchJson;
use crate::audit::{Difference, Patch, ReferenceKind, Shift};

#[derive(Serialize)]
pub(super) struct DiffJson<'a> {
    added: Vec<PackageJson<'a>>,
    removed: Vec<PackageJson<'a>>,
    changed: Vec<PackageJson<'a>>,
    moved: Vec<PackageJson<'a>>,
    disk_bytes_delta: Option<i64>,
    patch_bytes: Option<u64>,
    patch_is_compressed: bool,
    classes: Vec<SubtotalJson<'a>>,
    folders: Vec<SubtotalJson<'a>>,
    chunks: Vec<SubtotalJson<'a>>,
    references: Vec<SubtotalJson<'a>>,
    notes: Vec<&'a str>,
    patch: PatchJson<'a>,
}

#[derive(Serialize)]
struct PackageJson<'a> {
    package: &'a str,
    class: &'a str,
    old_bytes: Option<u64>,
    new_bytes: Option<u64>,
    old_chunks: &'a [i32],
    new_chunks: &'a [i32],
    patch_bytes: Option<u64>,
    reason: Option<ReasonJson<'a>>,
    moved_from: Option<&'a str>,
}

#[derive(Serialize)]
struct ReasonJson<'a> {
    from: &'a str,
    to: &'a str,
    kind: ReferenceKind,
}

#[derive(Serialize)]
struct SubtotalJson<'a> {
    name: &'a str,
    packages: usize,
    bytes_delta: Option<i64>,
    patch_bytes: Option<u64>,
}

impl<'a> DiffJson<'a> {
    pub fn new(patch: &'a Patch, moved: &'a [Difference]) -> Self {
        let diff = &patch.listed;
        let packages = |list: &'a [Difference]| list.iter().map(PackageJson::from).collect();
        let subtotals = |list: &'a [Shift]| list.iter().map(SubtotalJson::from).collect();
        Self {
            added: packages(&diff.added),
            removed: packages(&diff.removed),
            changed: packages(&diff.changed),
            moved: packages(moved),
            disk_bytes_delta: diff.disk_bytes_delta,
            patch_bytes: patch.whole.number(),
            patch_is_compressed: patch.is_compressed,
            classes: subtotals(&diff.classes),
            folders: subtotals(&diff.folders),
            chunks: subtotals(&diff.chunks),
            references: subtotals(&diff.references),
            notes: crate::caveat::messages(&diff.caveats),
            patch: patch.into(),
        }
    }
}

impl<'a> From<&'a Difference> for PackageJson<'a> {
    fn from(difference: &'a Difference) -> Self {
        let reason = difference.reason.as_ref();
        Self {
            package: &difference.package,
            class: &difference.class,
            old_bytes: difference.old_bytes,
            new_bytes: difference.new_bytes,
            old_chunks: &difference.old_chunks,
            new_chunks: &difference.new_chunks,
            patch_bytes: difference.patch_bytes,
            reason: reason.map(|reason| ReasonJson {
                from: &reason.from,
                to: &reason.to,
                kind: reason.kind,
            }),
            moved_from: difference.moved_from.as_deref(),
        }
    }
}

impl<'a> From<&'a Shift> for SubtotalJson<'a> {
    fn from(&Shift { ref name, packages, bytes_delta, patch_bytes }: &'a Shift) -> Self {
        Self { name, packages, bytes_delta, patch_bytes }
    }
}
