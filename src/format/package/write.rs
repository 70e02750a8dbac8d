//! Writes the header of a package with one asset, as Unreal Engine 5.4 lays it out.

use super::summary::{COOKED, MAGIC, UNVERSIONED_PROPERTIES};
use super::{Dependency, HeaderAsset};
use crate::format::write_le::WriteLe;
use crate::name::ObjectPath;

const UE4_VERSION: u32 = 522;
const UE5_VERSION: u32 = 1012;
pub(super) const FIXED_NAMES: usize = 5;
/// Where in an export the offset of its data stands.
const DATA_OFFSET_AT: usize = 36;

/// A cooked header states no version, and drops tags and all but the game's hard references.
pub(crate) fn header(
    package: &str,
    asset: &HeaderAsset,
    dependencies: &[Dependency],
    cooked: bool,
) -> Vec<u8> {
    header_with(package, asset, dependencies, cooked, &[])
}

/// `extra` are more names, for the export's data, which follows the header.
pub(super) fn header_with(
    package: &str,
    asset: &HeaderAsset,
    dependencies: &[Dependency],
    cooked: bool,
    extra: &[&str],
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
        .chain(hard.iter().chain(&soft).map(|other| other.package.as_str()))
        .chain(extra.iter().copied())
        .collect();

    let [mut names, mut imports, mut export, mut soft_list, mut registry, mut flags] =
        [const { Vec::new() }; 6];
    for name in &all_names {
        names.string(name).zeros(4);
    }
    let packages = (0..hard.len()).map(|at| (0, 0, fixed.len() + at));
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
        soft_list.u64((fixed.len() + hard.len() + at) as u64);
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
            .count(flags_at + flags.len());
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
        out.count(registry_at).zeros(16 + 24);
        (out, flags_at)
    };
    let (mut out, flags_at) = summary(summary(0).0.len());
    export[DATA_OFFSET_AT..][..8].copy_from_slice(&((flags_at + flags.len()) as u64).to_le_bytes());
    out.raw(&names)
        .raw(&imports)
        .raw(&export)
        .raw(&soft_list)
        .raw(&(flags_at as u64).to_le_bytes()[..if cooked { 0 } else { 8 }]);
    out.raw(&registry).raw(&flags);
    out
}

/// A package in an IoStore container of 5.4, with one export of a native class.
#[cfg(test)]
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

/// The same in Unreal Engine 4.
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
