//! Predicts each package's chunks from its managers.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::inherit;
use crate::manage::rules::Rules;
use crate::name::PackageName;
use crate::registry::{ManageGraph, PackageId, Registry};

/// Which chunk is installed before which. Chunk 0 comes before all.
#[derive(Clone, Debug)]
pub(crate) struct ChunkTree {
    pub parents: BTreeMap<i32, i32>,
}

impl ChunkTree {
    /// Sorts the chunks and drops each that has an ancestor among them, as that holds a copy already.
    pub fn reduce(&self, chunks: &mut Vec<i32>) {
        chunks.sort_unstable();
        chunks.dedup();
        if chunks.contains(&0) {
            *chunks = vec![0];
        } else if !self.parents.is_empty() {
            // Bad settings can make the parents form a cycle. Removing chunks one at a time keeps
            // one chunk of it.
            for at in (0..chunks.len()).rev() {
                let chunk = chunks[at];
                let ancestors = std::iter::successors(self.parents.get(&chunk), |child| {
                    self.parents.get(child)
                });
                if ancestors
                    .take(self.parents.len())
                    .any(|ancestor| *ancestor != chunk && chunks.binary_search(ancestor).is_ok())
                {
                    chunks.remove(at);
                }
            }
        }
    }
}

/// Chunks by package, with equal lists shared.
#[derive(Debug)]
pub(crate) struct PredictedChunks {
    lists: Vec<Vec<i32>>,
    by_package: Vec<u32>,
}

impl PredictedChunks {
    pub fn new(
        registry: &Registry,
        graph: &ManageGraph,
        rules: &[Rules],
        tree: &ChunkTree,
        chunking: bool,
    ) -> Self {
        let assigned: Vec<_> = rules.iter().map(|rules| rules.chunk.filter(|_| chunking)).collect();
        let inherited = inherit::all(graph, &assigned);
        let any_assigned = assigned.iter().any(Option::is_some);
        let mut of_shared = HashMap::<u32, BTreeSet<i32>>::default();
        graph.shared.hand_down(
            |shared| if any_assigned { shared.managers } else { 0 },
            |managers| {
                BTreeSet::from_iter(managers.flat_map(|manager| &inherited[manager as usize]))
            },
            |package, chunks| {
                if !chunks.is_empty() {
                    of_shared.entry(package).or_default().extend(chunks.iter().copied());
                }
            },
        );
        let (mut lists, mut list_indices, mut chunks) =
            (Vec::new(), HashMap::default(), Vec::new());
        let by_package = registry.packages().map(|package| {
            chunks.clear();
            if registry.is_cooked(package) {
                if any_assigned && !PackageName(&registry.name(package)).is_under("/Engine") {
                    let managers = graph.listed.backward().targets(package.0);
                    chunks
                        .extend(managers.iter().flat_map(|&manager| &inherited[manager as usize]));
                    chunks.extend(of_shared.get(&package.0).into_iter().flatten());
                    tree.reduce(&mut chunks);
                }
                if chunks.is_empty() {
                    chunks.push(0);
                }
            }
            list_indices.get(&chunks).copied().unwrap_or_else(|| {
                list_indices.insert(chunks.clone(), lists.len() as u32);
                lists.push(chunks.clone());
                lists.len() as u32 - 1
            })
        });
        Self { by_package: by_package.collect(), lists }
    }

    /// Puts these packages in no chunk.
    pub fn remove(&mut self, packages: &[PackageId]) {
        packages
            .iter()
            .for_each(|package| self.by_package[package.index()] = self.lists.len() as u32);
        self.lists.push(Vec::new());
    }

    pub fn of(&self, package: PackageId) -> &[i32] {
        self.by_package.get(package.index()).map_or(&[], |&list| &self.lists[list as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reduced(parents: &[(i32, i32)], chunks: &[i32]) -> Vec<i32> {
        let mut chunks = chunks.to_vec();
        ChunkTree { parents: parents.iter().copied().collect() }.reduce(&mut chunks);
        chunks
    }

    #[test]
    fn an_ancestor_chunk_absorbs_its_descendants() {
        assert_eq!(reduced(&[], &[2, 1, 2]), [1, 2]);
        assert_eq!(reduced(&[], &[2, 0, 1]), [0]);
        assert_eq!(reduced(&[(100, 50), (50, 10)], &[100, 10, 7]), [7, 10]);
    }

    #[test]
    fn a_cycle_of_parents_ends_and_keeps_a_chunk() {
        assert_eq!(reduced(&[(1, 2), (2, 1)], &[1, 2]), [1]);
    }
}
