//! Hands values down from primary assets to those that they manage, cycles included.

use crate::registry::ManageGraph;

/// For each primary asset, the greatest of its own value and those of all its ancestors.
pub(crate) fn greatest<T: Copy + Ord>(graph: &ManageGraph, values: &[Option<T>]) -> Vec<Option<T>> {
    let mut origins: Vec<usize> =
        (0..values.len()).filter(|&primary| values[primary].is_some()).collect();
    origins.sort_by_key(|&primary| std::cmp::Reverse(values[primary]));
    // Values are propagated in descending order, so an asset that already has one is final, and so
    // are its descendants.
    let mut best = vec![None; values.len()];
    for origin in origins {
        let mut pending = vec![origin as u32];
        while let Some(primary) = pending.pop() {
            if best[primary as usize].is_none() {
                best[primary as usize] = values[origin];
                pending.extend(graph.children.forward.targets(primary));
            }
        }
    }
    best
}

/// For each primary asset, its own value and those of all its ancestors, ascending and distinct.
pub(crate) fn all<T: Copy + Ord>(graph: &ManageGraph, values: &[Option<T>]) -> Vec<Vec<T>> {
    let mut origins: Vec<(T, u32)> =
        values.iter().zip(0..).filter_map(|(value, primary)| Some(((*value)?, primary))).collect();
    origins.sort_unstable();
    let mut sets = vec![Vec::new(); values.len()];
    for (value, origin) in origins {
        let mut pending = vec![origin];
        while let Some(primary) = pending.pop() {
            if sets[primary as usize].last() != Some(&value) {
                sets[primary as usize].push(value);
                pending.extend(graph.children.forward.targets(primary));
            }
        }
    }
    sets
}
