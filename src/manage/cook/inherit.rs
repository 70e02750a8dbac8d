//! Hands values down from primary assets to those that they manage, cycles included.

use crate::registry::ManageGraph;

/// For each primary asset, the greatest of its own value and those of all its ancestors.
pub(crate) fn greatest<T: Copy + Ord>(graph: &ManageGraph, own: &[Option<T>]) -> Vec<Option<T>> {
    let mut givers: Vec<usize> = (0..own.len()).filter(|&primary| own[primary].is_some()).collect();
    givers.sort_by_key(|&primary| std::cmp::Reverse(own[primary]));
    // The greatest value goes first, so whatever already has one is final, with all below it.
    let mut best = vec![None; own.len()];
    for giver in givers {
        let mut open = vec![giver as u32];
        while let Some(primary) = open.pop() {
            if best[primary as usize].is_none() {
                best[primary as usize] = own[giver];
                open.extend(graph.children.forward.targets(primary));
            }
        }
    }
    best
}

/// For each primary asset, its own value and those of all its ancestors, ascending and distinct.
pub(crate) fn all<T: Copy + Ord>(graph: &ManageGraph, own: &[Option<T>]) -> Vec<Vec<T>> {
    let mut givers: Vec<(T, u32)> =
        own.iter().zip(0..).filter_map(|(value, primary)| Some(((*value)?, primary))).collect();
    givers.sort_unstable();
    let mut sets = vec![Vec::new(); own.len()];
    for (value, giver) in givers {
        let mut open = vec![giver];
        while let Some(primary) = open.pop() {
            if sets[primary as usize].last() != Some(&value) {
                sets[primary as usize].push(value);
                open.extend(graph.children.forward.targets(primary));
            }
        }
    }
    sets
}
