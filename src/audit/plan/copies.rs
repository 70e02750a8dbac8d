//! Proposes to keep one of several copies: of identical assets, and of a package in several chunks.

use std::collections::BTreeMap;

use super::ledger::{Ledger, Proposal, SideEffect};
use super::plugins::listed;
use super::{PlanMeasure, Step, StepKind, StepPackage};
use crate::Build;
use crate::audit::findings::copies::repeats;
use crate::audit::{self, FindingKind};
use crate::name::PackageName;
use crate::registry::PackageId;

/// Settings that change how a texture or a sound comes out although its data is the same.
const SETTINGS: [&str; 6] =
    ["SRGB", "CompressionSettings", "Filter", "AddressX", "AddressY", "bLooping"];
/// Further sets of chunks share one step.
const MAX_CHUNK_SETS: usize = 3;

/// Whether one asset can stand in for another that has the same data, as far as the registry tells.
/// A reference into another plugin or chunk could lead to what is not installed.
fn can_replace(build: &Build, kept: PackageId, copy: PackageId) -> bool {
    let (registry, chunks) = (build.registry(), |package| build.management().chunks(package));
    let root = |package| PackageName(registry.folder(package)).root();
    let tag = |package, key| registry.main_asset(package).and_then(|asset| asset.tag(key));
    let is_installed =
        chunks(kept).contains(&0) || chunks(copy).iter().all(|one| chunks(kept).contains(one));
    root(kept) == root(copy)
        && is_installed
        && build.class_of(kept) == build.class_of(copy)
        && registry.owning_package(copy).or(registry.owning_package(kept)).is_none()
        && SETTINGS.iter().all(|key| tag(kept, key) == tag(copy, key))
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
            let replaced_by = kept.iter().copied().find(|&other| can_replace(build, other, copy));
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
        step.is_exact = is_certain;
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
    let mut by_chunks = BTreeMap::<&[i32], Vec<StepPackage>>::new();
    for package in repeated {
        // What a patch has replaced is shipped too, but is no copy in another chunk.
        let (chunks, one) = (registry.chunks(package), build.winning_bytes(package).unwrap_or(0));
        let extra = ledger
            .left(package)
            .saturating_sub(one)
            .min(one.saturating_mul(chunks.len() as u64 - 1));
        by_chunks
            .entry(chunks)
            .or_default()
            .extend((extra > 0).then(|| ledger.reduction(package, extra)));
    }
    let step_for = |name: &str, subject: &str, rows| {
        let mut step =
            Step::new(StepKind::Duplicated, name, format!("Store once what {subject} share"), rows);
        step.how = "Give these assets a Primary Asset Label with a higher priority than their managers have, and \
                    with chunk 0 or another chunk that is always installed with those. Try it in the Rules view first."
            .to_owned();
        step.risk = "The chunk that gets them grows, and with chunk 0 so does the first download. \
                     Install each of the other chunks alone, and play it."
            .to_owned();
        step
    };
    let step_of_set = |(chunks, rows): (&[i32], _)| {
        let numbers = Vec::from_iter(chunks.iter().map(i32::to_string));
        let subject =
            format!("chunks {}", listed(&Vec::from_iter(numbers.iter().map(String::as_str))));
        step_for(&numbers.join("+"), &subject, rows)
    };
    let mut steps = Vec::from_iter(by_chunks.into_iter().map(step_of_set));
    steps.sort_by_key(|step| std::cmp::Reverse(step.saved_bytes));
    if steps.len() > MAX_CHUNK_SETS + 1 {
        let rest = steps.drain(MAX_CHUNK_SETS..).flat_map(|step| step.packages).collect();
        steps.push(step_for("others", "the other sets of chunks", rest));
    }
    steps.into_iter().map(|step| Proposal { step, effect: SideEffect::None }).collect()
}
