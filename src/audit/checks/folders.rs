//! Describes a set of packages by a few folders.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::{Ledger, StepPackage};
use crate::mount::ancestors;
use crate::registry::{PackageId, Registry};

/// No kind of step is split into more folders than this, beside one step for the rest.
const MAX_FOLDERS: usize = 8;

/// The highest folders that hold all of `packages` and nothing else that ships, if there are such.
pub(crate) fn covering<'a>(
    ledger: &Ledger<'a>,
    packages: &[PackageId],
) -> Option<BTreeSet<&'a str>> {
    let (registry, members) = (ledger.build.registry(), HashSet::from_iter(packages));
    let others = ledger.remaining().filter(|package| !members.contains(package));
    let others: HashSet<&str> = others.map(|package| registry.folder(package)).collect();
    let shared: HashSet<String> =
        others.into_iter().flat_map(ancestors).map(str::to_ascii_lowercase).collect();
    let own: HashSet<&str> = packages.iter().map(|&package| registry.folder(package)).collect();
    let is_free = |folder: &&str| {
        folder.matches('/').count() > 1 && !shared.contains(&folder.to_ascii_lowercase())
    };
    own.into_iter().map(|folder| ancestors(folder).take_while(is_free).last()).collect()
}

/// The start of `folder` that has `depth` names.
fn top(folder: &str, depth: usize) -> &str {
    folder.match_indices('/').nth(depth).map_or(folder, |(at, _)| &folder[..at])
}

/// Rows, and the folder that they are in. The rest of a split is in none.
pub(crate) type Share<'a> = (Option<&'a str>, Vec<StepPackage>);

fn bytes(rows: &[StepPackage]) -> u64 {
    rows.iter().map(|row| row.saved_bytes).fold(0, u64::saturating_add)
}

/// Splits rows by the first level of folders, below `/Game`, at which they differ. A folder that
/// saves less than `min_bytes` goes with the rest. If the rest is the most, nothing is split.
pub(crate) fn split(registry: &Registry, rows: Vec<StepPackage>, min_bytes: u64) -> Vec<Share<'_>> {
    let Some(first) = rows.first().map(|row| registry.folder(row.package)) else {
        return Vec::new();
    };
    let differs = |&depth: &usize| {
        rows.iter().any(|row| top(registry.folder(row.package), depth) != top(first, depth))
    };
    let deepest = first.matches('/').count().max(2);
    let depth = (2..deepest).find(differs).unwrap_or(deepest);
    let mut by_folder = BTreeMap::<&str, Vec<StepPackage>>::new();
    for row in rows {
        by_folder.entry(top(registry.folder(row.package), depth)).or_default().push(row);
    }
    let mut shares =
        Vec::from_iter(by_folder.into_iter().map(|(folder, rows)| (Some(folder), rows)));
    shares.sort_by_cached_key(|(_, rows)| std::cmp::Reverse(bytes(rows)));
    let listed =
        shares.iter().take(MAX_FOLDERS).take_while(|(_, rows)| bytes(rows) >= min_bytes).count();
    if shares.len() > listed + 1 {
        let sum = |shares: &[Share<'_>]| {
            shares.iter().map(|(_, rows)| bytes(rows)).fold(0, u64::saturating_add)
        };
        // Among many small folders, naming a few would tell nothing.
        let parent = top(first, depth - 1);
        let is_spread = sum(&shares[listed..]) > sum(&shares[..listed]);
        let is_in_parent = shares
            .iter()
            .all(|(folder, _)| folder.is_some_and(|one| top(one, depth - 1) == parent));
        let (from, folder) =
            if is_spread && is_in_parent { (0, Some(parent)) } else { (listed, None) };
        let rest = shares.drain(from..).flat_map(|(_, rows)| rows).collect();
        shares.push((folder, rest));
    }
    shares
}
