//! All that loads with some packages, with what each reference alone keeps loaded.

use std::collections::VecDeque;

use super::dominators::{Dominators, NONE};
use super::{Adjacency, Edges, LoadSizes, PackageId};

/// The one flag that the edges of a load have.
const LOADS: u8 = 1;

/// A *member* is a package's place in [`Self::packages`].
pub(crate) struct LoadTree {
    /// The roots come first.
    pub packages: Vec<PackageId>,
    root_count: usize,
    /// By package: its member, or [`NONE`].
    members: Vec<u32>,
    edges: Edges,
    dominators: Dominators,
    /// By member: whether its owner's reference is the only one that brings it in.
    has_one_way_in: Vec<bool>,
}

impl LoadTree {
    pub fn new(graph: &LoadSizes, roots: &[PackageId]) -> Self {
        let (mut packages, mut members) = (Vec::new(), vec![NONE; graph.package_limit()]);
        let mut member_of = |package: PackageId, packages: &mut Vec<PackageId>| {
            if members[package.index()] == NONE {
                members[package.index()] = packages.len() as u32;
                packages.push(package);
            }
            members[package.index()]
        };
        roots.iter().for_each(|&root| _ = member_of(root, &mut packages));
        let (root_count, mut forward, mut row, mut next) =
            (packages.len(), Adjacency::with_capacity(0, 0), Vec::new(), 0);
        while let Some(&from) = packages.get(next) {
            row.extend(graph.loaded_with(from).map(|to| (member_of(to, &mut packages), LOADS)));
            forward.push_row(&mut row);
            next += 1;
        }

        let (edges, is_root) = (
            Edges::from(forward),
            Vec::from_iter((0..packages.len()).map(|member| member < root_count)),
        );
        let dominators = Dominators::new(&edges, LOADS, &vec![true; packages.len()], &is_root);
        let spans = subtree_spans(&dominators);
        // A reference from a package that this one dominates only leads back to it.
        let has_one_way_in = (0..packages.len()).map(|member| {
            let from_outside = |&&from: &&u32| !spans[member].contains(&spans[from as usize].start);
            !is_root[member]
                && edges.backward().targets(member as u32).iter().filter(from_outside).count() == 1
        });
        Self {
            has_one_way_in: has_one_way_in.collect(),
            packages,
            root_count,
            members,
            edges,
            dominators,
        }
    }

    pub fn member(&self, package: PackageId) -> Option<usize> {
        Some(self.members[package.index()])
            .filter(|&member| member != NONE)
            .map(|member| member as usize)
    }

    pub fn is_root(&self, member: usize) -> bool {
        member < self.root_count
    }

    /// Every member, each after its owner.
    pub fn order(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.dominators.order.iter().map(|&member| member as usize)
    }

    /// The nearest member that every way from a root to this one passes.
    pub fn owner(&self, member: usize) -> Option<usize> {
        Some(self.dominators.owner[member])
            .filter(|&owner| owner != NONE)
            .map(|owner| owner as usize)
    }

    /// The member without whose reference this one, and all that it owns, would not load.
    pub fn keeper(&self, member: usize) -> Option<usize> {
        if self.has_one_way_in[member] { self.owner(member) } else { None }
    }

    /// The members that this one refers to.
    pub fn targets(&self, member: usize) -> impl Iterator<Item = usize> {
        self.edges.forward.targets(member as u32).iter().map(|&to| to as usize)
    }

    /// A shortest way from a root to a member that does not end with a reference from `avoided`.
    /// It is empty if there is none.
    pub fn way_to(&self, end: usize, avoided: Option<usize>) -> Vec<PackageId> {
        let (mut next, mut pending) = (vec![NONE; self.packages.len()], VecDeque::from([end]));
        next[end] = end as u32;
        while let Some(member) = pending.pop_front() {
            if self.is_root(member) {
                let way = std::iter::successors(Some(member), |&step| {
                    (step != end).then(|| next[step] as usize)
                });
                return way.map(|step| self.packages[step]).collect();
            }
            for from in
                self.edges.backward().targets(member as u32).iter().map(|&from| from as usize)
            {
                if next[from] == NONE && (member != end || Some(from) != avoided) {
                    next[from] = member as u32;
                    pending.push_back(from);
                }
            }
        }
        Vec::new()
    }
}

/// By node: a range that holds the start of the range of each node that it dominates, and of no other.
fn subtree_spans(Dominators { order, owner }: &Dominators) -> Vec<std::ops::Range<u32>> {
    let mut sizes = vec![1; owner.len()];
    for node in order.iter().rev().map(|&node| node as usize).filter(|&node| owner[node] != NONE) {
        sizes[owner[node] as usize] += sizes[node];
    }
    let (mut spans, mut next_free, mut next_top) =
        (vec![0..0; owner.len()], vec![0; owner.len()], 0);
    for node in order.iter().map(|&node| node as usize) {
        let next = next_free.get_mut(owner[node] as usize).unwrap_or(&mut next_top);
        spans[node] = *next..*next + sizes[node];
        *next += sizes[node];
        next_free[node] = spans[node].start + 1;
    }
    spans
}
