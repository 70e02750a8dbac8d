//! Proposes to keep one of several copies: of identical assets, and of a package in several chunks.

use std::collections::BTreeMap;

use super::ledger::{Ledger, Proposal, SideEffect};
use super::plugins::listed;
use super::{PlanMeasure, Step, StepKind, StepPackage};
use crate::Build;
use crate::audit::findings::copies::repeats;
use crate::audit::{self, FindingKind};
use crate::name::PackageName;
use crate::registry::{PackageId, TagKey};

/// Settings that change how a texture or a sound comes out although its data is the same.
const SETTINGS: [&str; 6] =
    ["SRGB", "CompressionSettings", "Filter", "AddressX", "AddressY", "bLooping"];
/// What is in more chunks than this shares one step.
const MAX_COPIES: usize = 4;
/// Of assets with the same data that cannot replace each other, only so many are offered to the rest.
const MAX_KEPT: usize = 32;

/// Whether one asset can stand in for another that has the same data, as far as the registry tells.
/// A reference into another plugin or chunk could lead to what is not installed.
fn can_replace(build: &Build, settings: &[TagKey], kept: PackageId, copy: PackageId) -> bool {
    let (registry, chunks) = (build.registry(), |package| build.management().chunks(package));
    let root = |package| PackageName(registry.folder(package)).root();
    let is_installed =
        chunks(kept).contains(&0) || chunks(copy).iter().all(|one| chunks(kept).contains(one));
    root(kept) == root(copy)
        && is_installed
        && build.class_of(kept) == build.class_of(copy)
        && registry.owning_package(copy).or(registry.owning_package(kept)).is_none()
        && settings.iter().all(|key| registry.tag(kept, key) == registry.tag(copy, key))
        && registry.needs(kept).eq(registry.needs(copy))
}

pub(super) fn identical(ledger: &mut Ledger<'_>) -> Vec<Proposal> {
    let build = ledger.build;
    if let Some(reason) = audit::findings::why_not_checked(build, FindingKind::Identical) {
        ledger.could_not_check(StepKind::Identical, reason);
    }
    let mut groups = BTreeMap::<_, Vec<PackageId>>::new();
    for repeat in repeats(build, Some(ledger.contents)) {
        let group = groups.entry((repeat.is_certain(), repeat.kept));
        group.or_insert_with(|| vec![repeat.kept]).push(repeat.package);
    }
    let settings = std::cell::LazyCell::new(|| SETTINGS.map(|name| build.registry().tag_key(name)));
    let mut rows = BTreeMap::<bool, Vec<StepPackage>>::new();
    for ((is_certain, _), mut members) in groups {
        members.retain(|&package| ledger.stays(package) && !ledger.is_engines(package));
        // The one to keep is one that has to stay, or else the one with the most references.
        members.sort_by_cached_key(|&package| {
            let users = build.registry().needed_by(package).count();
            (ledger.may_remove(package), std::cmp::Reverse(users), build.registry().name(package))
        });
        let mut kept: Vec<PackageId> = Vec::new();
        for copy in members {
            let replaced_by = kept
                .iter()
                .take(MAX_KEPT)
                .copied()
                .find(|&other| can_replace(build, &*settings, other, copy));
            match replaced_by.filter(|_| ledger.may_remove(copy)) {
                None => kept.push(copy),
                Some(_) => rows
                    .entry(is_certain)
                    .or_default()
                    .push(StepPackage { replaced_by, ..ledger.removal(copy) }),
            }
        }
    }
    let proposal = |(is_certain, rows): (bool, Vec<StepPackage>)| {
        let (name, title, doubt) = match is_certain {
            true => (
                "same-data",
                "Merge assets that hold the same data",
                "Their data is the same, byte for byte, but a property may differ.",
            ),
            false => (
                "same-source",
                "Merge assets that were imported from the same file",
                "Their cooked data was not compared, so look at each pair first.",
            ),
        };
        let mut step = Step::new(StepKind::Identical, name, title.to_owned(), rows);
        step.how =
            "In the Content Browser, select each copy with the asset that replaces it, and choose \
                    Asset Actions > Replace References. The step's CSV has the pairs."
                .to_owned();
        step.risk =
            format!("{doubt} Do not merge a placeholder that is still to get art of its own.");
        if !is_certain {
            step.mark_as_modelled();
        }
        Proposal { step, effect: SideEffect::Uncooks }
    };
    rows.into_iter().map(proposal).collect()
}

pub(super) fn duplicated(ledger: &mut Ledger<'_>) -> Vec<Proposal> {
    let (build, registry) = (ledger.build, ledger.build.registry());
    let is_repeated =
        |&package: &PackageId| registry.chunks(package).len() > 1 && !ledger.is_kept(package);
    let repeated = Vec::from_iter(ledger.remaining().filter(is_repeated));
    if ledger.measure == PlanMeasure::Cooked {
        if !repeated.is_empty() {
            let reason = "The cooked size counts each package once. Plan a staged build by its shipped size.";
            ledger.could_not_check(StepKind::Duplicated, reason);
        }
        return Vec::new();
    }
    let mut by_copies = BTreeMap::<usize, Vec<StepPackage>>::new();
    for package in repeated {
        // What a patch has replaced is shipped too, but is no copy in another chunk.
        let (copies, one) =
            (registry.chunks(package).len(), build.winning_bytes(package).unwrap_or(0));
        let extra =
            ledger.left(package).saturating_sub(one).min(one.saturating_mul(copies as u64 - 1));
        let rows = by_copies.entry(copies.min(MAX_COPIES + 1)).or_default();
        rows.extend((extra > 0).then(|| ledger.reduction(package, extra)));
    }
    let proposal = |(copies, rows): (usize, Vec<StepPackage>)| {
        let chunks = registry.chunks(rows.first()?.package);
        let numbers = Vec::from_iter(chunks.iter().map(i32::to_string));
        let place = match copies {
            ..=MAX_COPIES if rows.iter().all(|row| registry.chunks(row.package) == chunks) => {
                format!("chunks {}", listed(&Vec::from_iter(numbers.iter().map(String::as_str))))
            }
            ..=MAX_COPIES => format!("{copies} chunks"),
            _ => format!("{copies} or more chunks"),
        };
        let title = format!("Store once what is in {place}");
        let mut step = Step::new(StepKind::Duplicated, &copies.to_string(), title, rows);
        step.how = "Give these assets a Primary Asset Label with a higher priority than their managers have, and \
                    with chunk 0 or another chunk that is always installed with those. Try it in the Rules view first."
            .to_owned();
        step.risk = "The chunk that gets them grows, and with chunk 0 so does the first download. \
                     Install each of the other chunks alone, and play it."
            .to_owned();
        Some(Proposal { step, effect: SideEffect::None })
    };
    by_copies.into_iter().filter_map(proposal).collect()
}
