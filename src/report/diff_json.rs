//! The JSON of `cookscope diff`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::audit::{
    Difference, Patch, PatchBasis, PatchCause, PatchItem, PatchPart, RealItem, RealPatch,
    ReferenceKind, Shift,
};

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
    removed_because: Option<&'a str>,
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
            removed_because: difference.removal.as_deref(),
        }
    }
}

impl<'a> From<&'a Shift> for SubtotalJson<'a> {
    fn from(&Shift { ref name, packages, bytes_delta, patch_bytes }: &'a Shift) -> Self {
        Self { name, packages, bytes_delta, patch_bytes }
    }
}

#[derive(Serialize)]
pub(super) struct PatchJson<'a> {
    whole_bytes: Option<u64>,
    is_partial: bool,
    basis: &'static str,
    is_compressed: bool,
    block_bytes: Option<u64>,
    shaders: ShadersJson,
    causes: BTreeMap<&'static str, Option<u64>>,
    items: Vec<ItemJson<'a>>,
    uncounted: &'a [String],
    real: Option<RealJson<'a>>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ShadersJson {
    whole_bytes: Option<u64>,
    least_bytes: Option<u64>,
}

#[derive(Serialize)]
struct ItemJson<'a> {
    name: &'a str,
    is_package: bool,
    cause: &'static str,
    bytes: u64,
    shader_bytes: u64,
}

#[derive(Serialize)]
struct RealJson<'a> {
    containers: &'a [String],
    disk_bytes: u64,
    content_bytes: u64,
    items: Vec<RealItemJson<'a>>,
}

#[derive(Serialize)]
struct RealItemJson<'a> {
    name: &'a str,
    part: &'static str,
    bytes: u64,
}

pub(super) fn cause_key(cause: PatchCause) -> &'static str {
    match cause {
        PatchCause::AddedPackages => "added_packages",
        PatchCause::ChangedPackages => "changed_packages",
        PatchCause::MovedPackages => "moved_packages",
        PatchCause::NewShaders => "new_shaders",
        PatchCause::ResentShaders => "resent_shaders",
        PatchCause::ReorderedIndexes => "reordered_indexes",
        PatchCause::ShaderIndexes => "shader_indexes",
        PatchCause::OtherShaderData => "other_shader_data",
        PatchCause::OtherFiles => "other_files",
        PatchCause::LooseFiles => "loose_files",
    }
}

impl<'a> From<&'a Patch> for PatchJson<'a> {
    fn from(patch: &'a Patch) -> Self {
        let about_blocks = patch.block_obstacle.iter();
        let about_blocks = about_blocks.map(|why| format!("Changed blocks: unknown, as {why}."));
        Self {
            whole_bytes: patch.whole.number(),
            is_partial: patch.whole.cause().is_some(),
            basis: match patch.basis {
                PatchBasis::Content => "content",
                PatchBasis::Registries => "registries",
            },
            is_compressed: patch.is_compressed,
            block_bytes: patch.block_bytes,
            shaders: ShadersJson {
                whole_bytes: patch.shader_bytes,
                least_bytes: patch.least_shader_bytes,
            },
            causes: PatchCause::ALL.map(|cause| (cause_key(cause), patch.bytes_of(cause))).into(),
            items: patch.items.iter().map(ItemJson::from).collect(),
            uncounted: &patch.uncounted,
            real: patch.real.as_ref().map(RealJson::from),
            notes: patch.caveats.iter().map(ToString::to_string).chain(about_blocks).collect(),
        }
    }
}

impl<'a> From<&'a PatchItem> for ItemJson<'a> {
    fn from(
        &PatchItem { ref name, is_package, cause, bytes, shader_bytes }: &'a PatchItem,
    ) -> Self {
        Self { name, is_package, cause: cause_key(cause), bytes, shader_bytes }
    }
}

impl<'a> From<&'a RealPatch> for RealJson<'a> {
    fn from(real: &'a RealPatch) -> Self {
        Self {
            containers: &real.containers,
            disk_bytes: real.disk_bytes,
            content_bytes: real.content_bytes,
            items: real.items.iter().map(RealItemJson::from).collect(),
        }
    }
}

impl<'a> From<&'a RealItem> for RealItemJson<'a> {
    fn from(item: &'a RealItem) -> Self {
        let part = match item.part {
            PatchPart::Packages => "packages",
            PatchPart::Shaders => "shaders",
            PatchPart::OtherFiles => "other_files",
            PatchPart::LooseFiles => "loose_files",
        };
        Self { name: &item.name, part, bytes: item.bytes }
    }
}
