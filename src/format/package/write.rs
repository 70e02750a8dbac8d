//! Writes the header of a package with one asset, as Unreal Engine 5.4 lays it out.

use super::summary::{COOKED, MAGIC, UNVERSIONED_PROPERTIES};
use super::{BulkEntry, Dependency, HeaderAsset};
use crate::format::write_le::WriteLe;
use crate::name::ObjectPath;

const UE4_VERSION: u32 = 522;
const UE5_VERSION: u32 = 1012;
/// The index of the first of an [`ExportData`]'s names.
pub(in crate::format) const FIXED_NAMES: usize = 5;
/// Where in an export the size of its data stands. The offset follows.
const DATA_SIZE_AT: usize = 28;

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

    let [mut names, mut imports, mut export, mut soft_list, mut registry, mut flags] =
        [const { Vec::new() }; 6];
    for name in &all_names {
        names.string(name).zeros(4);
    }
    let packages = (0..hard.len()).map(|at| (0, 0, first_package + at));
    for (class_name, outer, name) in [(0, 0, 2), (1, u32::MAX, 3)].into_iter().chain(packages) {
        imports.u64(2).u64(class_name).u32(outer).u64(name as u64).zeros(if cooked {
            4
        } else {
            12
        });
    }
    export.u32(2_u32.wrapping_neg()).zeros(12).u64(4).zeros(44).u32(1).zeros(if cooked {
        24
    } else {
        40
    });
    for at in 0..soft.len() {
        soft_list.u64((first_package + hard.len() + at) as u64);
    }
    registry.count(usize::from(!cooked));
    if !cooked {
        registry.string(&asset.name).string(&asset.class).count(asset.tags.len());
        for (key, value) in &asset.tags {
            registry.string(key).string(value);
        }
        let in_game =
            |list: &[&Dependency]| list.iter().map(|other| other.in_game).collect::<Vec<_>>();
        for bits in [[vec![true; 2], in_game(&hard)].concat(), in_game(&soft)] {
            flags.count(bits.len());
            flags.extend(bits.chunks(32).flat_map(|word| {
                word.iter().rfold(0_u32, |bits, &bit| bits << 1 | u32::from(bit)).to_le_bytes()
            }));
        }
    }

    let mut bulk_table = Vec::new();
    if !data.bulk_table.is_empty() {
        bulk_table.u32(1).count(data.bulk_table.len());
    }
    for entry in data.bulk_table {
        let (offset, bytes) = (entry.offset as u64, entry.bytes as u64);
        bulk_table.u32(0).u64(offset).u64(u64::MAX).u64(bytes).u64(bytes).u32(1).u32(entry.flags);
    }

    // The summary's length does not depend on the offsets in it, so a first run measures it.
    let summary = |start: usize| {
        let imports_at = start + names.len();
        let (export_at, soft_at) =
            (imports_at + imports.len(), imports_at + imports.len() + export.len());
        let registry_at = soft_at + soft_list.len();
        let flags_at = registry_at + registry.len() + if cooked { 0 } else { 8 };
        let mut out = Vec::new();
        out.u32(MAGIC).u32(8_u32.wrapping_neg()).u32(0);
        if cooked { out.zeros(8) } else { out.u32(UE4_VERSION).u32(UE5_VERSION) }
            .zeros(8)
            .count(flags_at + flags.len() + bulk_table.len());
        out.string(package)
            .u32(if cooked { COOKED | UNVERSIONED_PROPERTIES } else { 0 })
            .count(all_names.len())
            .count(start);
        out.zeros(if cooked { 16 } else { 20 })
            .count(1)
            .count(export_at)
            .count(2 + hard.len())
            .count(imports_at);
        out.count(soft_at)
            .count(soft.len())
            .count(soft_at)
            .zeros(8 + if cooked { 16 } else { 32 } + 4 + 28 + 16);
        out.count(registry_at).zeros(16 + 20);
        out.count(if bulk_table.is_empty() { 0 } else { flags_at + flags.len() });
        (out, flags_at)
    };
    let (mut out, flags_at) = summary(summary(0).0.len());
    let size_and_offset = [data.bytes, flags_at + flags.len() + bulk_table.len()];
    export[DATA_SIZE_AT..][..16].copy_from_slice(
        size_and_offset.map(|number| (number as u64).to_le_bytes()).as_flattened(),
    );
    out.raw(&names)
        .raw(&imports)
        .raw(&export)
        .raw(&soft_list)
        .raw(&(flags_at as u64).to_le_bytes()[..if cooked { 0 } else { 8 }]);
    out.raw(&registry).raw(&flags).raw(&bulk_table);
    out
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
    let imports_at = SUMMARY_BYTES + rest.u64(super::zen::script_index(class)).zeros(32).len();
    rest.name_batch([]);
    let mut out = Vec::new();
    out.u32(0).count(SUMMARY_BYTES + rest.len()).zeros(16).count(export_at).count(export_at);
    out.count(export_at).count(imports_at).zeros(8).count(imports_at).raw(&rest);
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
