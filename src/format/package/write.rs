//! Writes the header of a package, as Unreal Engine 5.4 lays it out.

use super::custom_versions::Change;
use super::summary::{COOKED, MAGIC, UNVERSIONED_PROPERTIES};
use super::{BulkEntry, Dependency, HeaderAsset};
use crate::format::write_le::WriteLe;
use crate::name::ObjectPath;

const UE4_VERSION: u32 = 522;
const UE5_VERSION: u32 = 1012;
/// The index of the first of an [`ExportData`]'s names.
pub(in crate::format) const FIXED_NAMES: usize = 5;

/// What a header says of its export's data, which follows it.
#[derive(Default)]
pub(in crate::format) struct ExportData<'a> {
    pub names: &'a [&'a str],
    pub bytes: usize,
    pub bulk_table: &'a [BulkEntry],
}

/// A cooked header states no version, and drops tags and all but the game's hard references.
#[cfg(any(test, fuzzing, feature = "bench"))]
pub(crate) fn header(
    package: &str,
    asset: &HeaderAsset,
    dependencies: &[Dependency],
    cooked: bool,
) -> Vec<u8> {
    header_with(package, asset, dependencies, cooked, &ExportData::default())
}

pub(in crate::format) fn header_with(
    package: &str,
    asset: &HeaderAsset,
    dependencies: &[Dependency],
    cooked: bool,
    data: &ExportData<'_>,
) -> Vec<u8> {
    let kept = |hard: bool| {
        dependencies
            .iter()
            .filter(move |other| other.hard == hard && !(cooked && !(hard && other.in_game)))
    };
    let (hard, soft): (Vec<_>, Vec<_>) = (kept(true).collect(), kept(false).collect());
    let class = ObjectPath::parse(&asset.class);
    let fixed: [&str; FIXED_NAMES] = ["Package", "Class", class.package, class.asset, &asset.name];
    let all_names: Vec<&str> = fixed
        .into_iter()
        .chain(data.names.iter().copied())
        .chain(hard.iter().chain(&soft).map(|other| other.package.as_str()))
        .collect();
    let first_package = fixed.len() + data.names.len();

    let packages = hard.iter().zip(first_package..).map(|(other, name)| ImportDraft {
        outer: 0,
        name,
        in_game: other.in_game,
    });
    let class = [(0, 2), (-1, 3)].map(|(outer, name)| ImportDraft { outer, name, in_game: true });
    let draft = HeaderDraft {
        names: &all_names,
        imports: &Vec::from_iter(class.into_iter().chain(packages)),
        exports: &[ExportDraft { class: -2, outer: 0, name: 4, bytes: data.bytes }],
        soft_packages: &Vec::from_iter(
            (first_package + hard.len()..).zip(soft.iter().map(|other| other.in_game)),
        ),
        bulk_table: data.bulk_table,
        custom_versions: &[],
    };
    draft.encode(package, asset, cooked)
}

pub(super) struct ImportDraft {
    pub outer: i32,
    pub name: usize,
    pub in_game: bool,
}

pub(super) struct ExportDraft {
    pub class: i32,
    pub outer: i32,
    pub name: usize,
    pub bytes: usize,
}

/// The tables of a header. The names start with `Package`, `Class` and a module, and the exports with the asset.
pub(super) struct HeaderDraft<'a> {
    pub names: &'a [&'a str],
    pub imports: &'a [ImportDraft],
    pub exports: &'a [ExportDraft],
    /// The name of each, and whether the game uses it.
    pub soft_packages: &'a [(usize, bool)],
    pub bulk_table: &'a [BulkEntry],
    pub custom_versions: &'a [Change],
}

impl HeaderDraft<'_> {
    pub fn encode(&self, package: &str, asset: &HeaderAsset, cooked: bool) -> Vec<u8> {
        // No length depends on the offsets, so a first run measures them.
        let (_, offsets) = self.encode_with(package, asset, cooked, Offsets::default());
        self.encode_with(package, asset, cooked, offsets).0
    }

    /// Returns where the tables really came to lie.
    fn encode_with(
        &self,
        package: &str,
        asset: &HeaderAsset,
        cooked: bool,
        stated: Offsets,
    ) -> (Vec<u8>, Offsets) {
        let (mut out, mut real) = (self.summary(package, cooked, stated), Offsets::default());
        real.names = out.len();
        for name in self.names {
            out.string(name).zeros(4);
        }
        real.imports = out.len();
        for import in self.imports {
            out.u64(2)
                .u64(u64::from(import.outer != 0))
                .u32(import.outer.cast_unsigned())
                .u64(import.name as u64);
            out.zeros(if cooked { 4 } else { 12 });
        }
        real.exports = out.len();
        let mut data_at = stated.end;
        for (at, export) in self.exports.iter().enumerate() {
            out.u32(export.class.cast_unsigned())
                .zeros(8)
                .u32(export.outer.cast_unsigned())
                .u64(export.name as u64)
                .zeros(4);
            out.u64(export.bytes as u64)
                .u64(data_at as u64)
                .zeros(24)
                .u32(u32::from(at == 0))
                .zeros(if cooked { 24 } else { 40 });
            data_at += export.bytes;
        }
        real.dependency_lists = out.len();
        out.zeros(if cooked { 0 } else { 4 * self.exports.len() });
        real.soft_packages = out.len();
        for &(name, _) in self.soft_packages {
            out.u64(name as u64);
        }
        real.registry = out.len();
        if cooked {
            out.count(0);
        } else {
            out.u64(stated.game_flags as u64)
                .count(1)
                .string(&asset.name)
                .string(&asset.class)
                .count(asset.tags.len());
            for (key, value) in &asset.tags {
                out.string(key).string(value);
            }
            real.game_flags = out.len();
            write_bits(&mut out, &Vec::from_iter(self.imports.iter().map(|import| import.in_game)));
            write_bits(
                &mut out,
                &Vec::from_iter(self.soft_packages.iter().map(|&(_, in_game)| in_game)),
            );
        }
        if !self.bulk_table.is_empty() {
            real.bulk_table = out.len();
            out.u32(1).count(self.bulk_table.len());
        }
        for entry in self.bulk_table {
            let (offset, bytes) = (entry.offset as u64, entry.bytes as u64);
            out.u32(0).u64(offset).u64(u64::MAX).u64(bytes).u64(bytes).u32(1).u32(entry.flags);
        }
        real.end = out.len();
        (out, real)
    }

    fn summary(&self, package: &str, cooked: bool, offsets: Offsets) -> Vec<u8> {
        let mut out = Vec::new();
        out.u32(MAGIC).u32(8_u32.wrapping_neg()).u32(0);
        if cooked { out.zeros(8) } else { out.u32(UE4_VERSION).u32(UE5_VERSION) }
            .zeros(4)
            .count(self.custom_versions.len());
        for change in self.custom_versions {
            out.u32(change.key).zeros(12).u32(change.since.cast_unsigned());
        }
        out.count(offsets.end).string(package).u32(if cooked {
            COOKED | UNVERSIONED_PROPERTIES
        } else {
            0
        });
        out.count(self.names.len()).count(offsets.names).zeros(if cooked { 16 } else { 20 });
        out.count(self.exports.len())
            .count(offsets.exports)
            .count(self.imports.len())
            .count(offsets.imports);
        out.count(offsets.dependency_lists)
            .count(self.soft_packages.len())
            .count(offsets.soft_packages);
        out.zeros(8 + if cooked { 16 } else { 32 } + 4 + 28 + 16);
        out.count(offsets.registry).zeros(16 + 20).count(offsets.bulk_table);
        out
    }
}

/// Where each part of a header starts.
#[derive(Clone, Copy, Default)]
struct Offsets {
    names: usize,
    imports: usize,
    exports: usize,
    dependency_lists: usize,
    soft_packages: usize,
    registry: usize,
    game_flags: usize,
    bulk_table: usize,
    end: usize,
}

fn write_bits(out: &mut Vec<u8>, bits: &[bool]) {
    out.count(bits.len());
    for word in bits.chunks(32) {
        out.u32(word.iter().rfold(0, |bits, &bit| bits << 1 | u32::from(bit)));
    }
}

/// A package in an IoStore container of 5.4, with one export of a native class.
#[cfg(any(test, feature = "bench"))]
pub(crate) fn zen(package: &str, class: &str, imports: &[&str]) -> Vec<u8> {
    const SUMMARY_BYTES: usize = 52;
    let mut rest = Vec::new();
    let export_at = SUMMARY_BYTES
        + rest.name_batch([package, crate::name::PackageName(package).short_name()]).len();
    let imports_at = SUMMARY_BYTES
        + rest.zeros(16).u64(1).u64(u64::MAX).u64(super::zen::script_index(class)).zeros(32).len();
    rest.name_batch(imports.iter().copied()).zeros(4 * imports.len());
    let mut out = Vec::new();
    out.u32(0).count(SUMMARY_BYTES + rest.len()).zeros(24).count(export_at).count(imports_at);
    out.zeros(8).count(imports_at).raw(&rest);
    out
}

/// The same with no imports, and with data.
#[cfg(any(test, fuzzing))]
pub(in crate::format) fn zen_with(package: &str, class: &str, data: &ExportData<'_>) -> Vec<u8> {
    const SUMMARY_BYTES: usize = 52;
    let mut fixed = ["Unused"; FIXED_NAMES];
    fixed[..2].copy_from_slice(&[package, crate::name::PackageName(package).short_name()]);
    let mut rest = Vec::new();
    rest.name_batch(fixed.iter().chain(data.names).copied());
    rest.u64(0).u64(32 * data.bulk_table.len() as u64);
    for entry in data.bulk_table {
        rest.u64(entry.offset as u64).u64(u64::MAX).u64(entry.bytes as u64).u32(entry.flags).u32(0);
    }
    let export_at = SUMMARY_BYTES + rest.len();
    rest.u64(0).u64(data.bytes as u64).u64(1).u64(u64::MAX);
    let dependencies_at = SUMMARY_BYTES + rest.u64(super::zen::script_index(class)).zeros(32).len();
    let imports_at = SUMMARY_BYTES + rest.zeros(20).len();
    rest.name_batch([]);
    let mut out = Vec::new();
    out.u32(0).count(SUMMARY_BYTES + rest.len()).zeros(16).count(export_at).count(export_at);
    out.count(export_at)
        .count(dependencies_at)
        .count(dependencies_at)
        .count(imports_at)
        .count(imports_at)
        .raw(&rest);
    out
}

/// The same as [`zen`] in Unreal Engine 4.
#[cfg(test)]
pub(crate) fn zen_ue4(package: &str, class: &str, imports: &[&str]) -> Vec<u8> {
    use super::zen_ue4::SUMMARY_BYTES;
    let mut rest = Vec::new();
    for name in [package, crate::name::PackageName(package).short_name()].iter().chain(imports) {
        rest.raw(&(name.len() as u16).to_be_bytes()).raw(name.as_bytes());
    }
    let names_size = rest.len();
    let graph_at = SUMMARY_BYTES
        + rest.zeros(16).u64(1).u64(u64::MAX).u64(super::zen::script_index(class)).zeros(32).len();
    rest.count(imports.len());
    imports
        .iter()
        .for_each(|import| _ = rest.u64(crate::format::iostore::package_id(import)).count(0));
    let mut out = Vec::new();
    out.zeros(24)
        .count(SUMMARY_BYTES)
        .count(names_size)
        .zeros(12)
        .count(SUMMARY_BYTES + names_size);
    out.count(graph_at)
        .count(graph_at)
        .count(SUMMARY_BYTES + rest.len() - graph_at)
        .zeros(4)
        .raw(&rest);
    out
}
