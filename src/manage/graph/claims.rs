//! Keeps what a batch of 64 primary assets claims, with one bit for each of them.

use std::collections::VecDeque;

use rayon::prelude::*;

use crate::registry::{Adjacency, BATCH, SharedEdges, SharedPackage, bits, edge};

/// From this many managers in a batch on, a package's edges are smaller as a mask than as a list.
/// Tests take fewer, so that their small projects have both forms.
const MIN_SHARING: u32 = if cfg!(test) { 2 } else { 16 };

/// Edges with the same flags from some primary assets of one batch to a package.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub package: u32,
    pub flags: u8,
    pub managers: u64,
}

/// A search from all primary assets of a batch at once. Where their ways meet, they go on as one.
pub(super) struct Search {
    /// By package: who has reached it, and who of those has not yet gone on from there.
    masks: Vec<[u64; 2]>,
    reached: Vec<u32>,
    queue: VecDeque<u32>,
}

impl Search {
    pub fn new(packages: usize) -> Self {
        Self { masks: vec![[0; 2]; packages], reached: Vec::new(), queue: VecDeque::new() }
    }

    #[inline]
    pub fn reach(&mut self, package: u32, managers: u64) {
        let [all, waiting] = &mut self.masks[package as usize];
        let new = managers & !*all;
        if new != 0 {
            self.reached.extend((*all == 0).then_some(package));
            self.queue.extend((*waiting == 0).then_some(package));
            (*all, *waiting) = (*all | new, *waiting | new);
        }
    }

    /// A package to go on from, and those who have newly reached it.
    #[inline]
    pub fn next(&mut self) -> Option<(u32, u64)> {
        let package = self.queue.pop_front()?;
        Some((package, std::mem::take(&mut self.masks[package as usize][1])))
    }

    /// All that was reached. The search is then as new.
    pub fn finish(&mut self, flags: u8) -> impl Iterator<Item = Claim> {
        let Self { masks, reached, .. } = self;
        reached.drain(..).map(move |package| Claim {
            package,
            flags,
            managers: std::mem::take(&mut masks[package as usize][0]),
        })
    }
}

/// From the claims of each batch, in any order: the edges as lists, and those that many share.
pub(super) fn into_edges(batches: Vec<Vec<Claim>>) -> (Adjacency, SharedEdges) {
    let (rows, shared): (Vec<_>, Vec<_>) = batches.into_par_iter().map(split).unzip();
    let total = rows.iter().flatten().map(Vec::len).sum();
    let mut listed = Adjacency::with_capacity(rows.len() * BATCH as usize, total);
    rows.into_iter().flatten().for_each(|mut row| listed.push_row(&mut row));
    (listed, SharedEdges::new(shared))
}

fn split(mut claims: Vec<Claim>) -> (Vec<Vec<(u32, u8)>>, Vec<SharedPackage>) {
    claims.sort_unstable_by_key(|claim| claim.package);
    let (mut rows, mut shared) = (vec![Vec::new(); BATCH as usize], Vec::new());
    for same in claims.chunk_by(|a, b| a.package == b.package) {
        let with = |flags: u8| {
            let matching = same.iter().filter(|claim| claim.flags & flags == flags);
            matching.fold(0, |mask, claim| mask | claim.managers)
        };
        let (package, direct, with_rule) =
            (same[0].package, with(edge::DIRECT), with(edge::COOK_RULE));
        let mut listed = with(0);
        let managers = listed & !direct;
        if managers.count_ones() >= MIN_SHARING {
            shared.push(SharedPackage { package, managers, with_cook_rule: with_rule & managers });
            listed = direct;
        }
        for bit in bits(listed) {
            let flag = |mask: u64, flag: u8| if mask >> bit & 1 == 1 { flag } else { 0 };
            let flags = flag(direct, edge::DIRECT) | flag(with_rule, edge::COOK_RULE);
            rows[bit as usize].push((package, flags));
        }
    }
    shared.shrink_to_fit();
    (rows, shared)
}
