//! Compressed adjacency arrays: for each source, its distinct targets in ascending order.

use std::sync::OnceLock;

#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    /// Where each source's edges start, and one entry more.
    starts: Vec<usize>,
    targets: Vec<u32>,
    flags: Vec<u8>,
}

impl Adjacency {
    pub fn with_capacity(sources: usize, edges: usize) -> Self {
        let mut starts = Vec::with_capacity(sources + 1);
        starts.push(0);
        Self { starts, targets: Vec::with_capacity(edges), flags: Vec::with_capacity(edges) }
    }

    /// From `(source, target, flags)` in any order.
    pub fn from_edges(mut edges: Vec<(u32, u32, u8)>) -> Self {
        // Edges often come in long runs of ascending sources, which this sort makes use of.
        edges.sort_by_key(|edge| edge.0);
        let (mut adjacency, mut row) = (Self::with_capacity(0, edges.len()), Vec::new());
        for of_source in edges.chunk_by(|a, b| a.0 == b.0) {
            adjacency.skip_to(of_source[0].0);
            row.extend(of_source.iter().map(|edge| (edge.1, edge.2)));
            adjacency.push_row(&mut row);
        }
        adjacency
    }

    /// From all rows one after the other. `None` unless the lengths add up and each row ascends.
    pub fn from_rows(lengths: &[u32], targets: Vec<u32>, flags: Vec<u8>) -> Option<Self> {
        let mut starts = Vec::with_capacity(lengths.len() + 1);
        starts.push(0);
        for &length in lengths {
            let start = starts[starts.len() - 1];
            let row = targets.get(start..)?.get(..length as usize)?;
            starts.push(row.is_sorted_by(|a, b| a < b).then_some(start + row.len())?);
        }
        let fits = starts[lengths.len()] == targets.len() && targets.len() == flags.len();
        fits.then_some(Self { starts, targets, flags })
    }

    /// A copy with more edges, given in any order.
    pub fn with_edges(&self, edges: Vec<(u32, u32, u8)>) -> Self {
        let more = Self::from_edges(edges);
        let sources = self.starts.len().max(more.starts.len()) - 1;
        let mut joined = Self::with_capacity(sources, self.edge_count() + more.edge_count());
        let mut row = Vec::new();
        for source in 0..sources as u32 {
            row.extend(self.edges(source).chain(more.edges(source)));
            joined.push_row(&mut row);
        }
        joined
    }

    /// Gives every source before `source` that has no row yet an empty one.
    pub fn skip_to(&mut self, source: u32) {
        self.starts.resize(self.starts.len().max(source as usize + 1), self.targets.len());
    }

    /// Appends the next source's edges and empties `row`. Repeated targets join their flags.
    #[inline]
    pub fn push_row(&mut self, row: &mut Vec<(u32, u8)>) {
        if !row.is_sorted_by(|a, b| a.0 < b.0) {
            row.sort_unstable_by_key(|edge| edge.0);
            row.dedup_by(|later, kept| {
                let repeated = later.0 == kept.0;
                kept.1 |= if repeated { later.1 } else { 0 };
                repeated
            });
        }
        self.targets.extend(row.iter().map(|edge| edge.0));
        self.flags.extend(row.iter().map(|edge| edge.1));
        self.starts.push(self.targets.len());
        row.clear();
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// The flags of all edges.
    pub fn all_flags(&self) -> &[u8] {
        &self.flags
    }

    /// Sources beyond the last row have no edges.
    #[inline]
    fn span(&self, source: u32) -> std::ops::Range<usize> {
        match self.starts.get(source as usize..source as usize + 2) {
            Some(&[start, end]) => start..end,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn targets(&self, source: u32) -> &[u32] {
        &self.targets[self.span(source)]
    }

    #[inline]
    pub fn edges(&self, source: u32) -> impl ExactSizeIterator<Item = (u32, u8)> {
        let span = self.span(source);
        self.targets[span.clone()].iter().copied().zip(self.flags[span].iter().copied())
    }

    /// Those of one edge, if there is such an edge.
    pub fn flags(&self, source: u32, target: u32) -> Option<u8> {
        self.targets(source)
            .binary_search(&target)
            .ok()
            .map(|at| self.flags[self.span(source).start + at])
    }

    /// Every edge as `(source, target, flags)`.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, u8)> {
        let sources = 0..self.starts.len() as u32 - 1;
        sources.flat_map(|source| {
            self.edges(source).map(move |(target, flags)| (source, target, flags))
        })
    }

    fn inverted(&self) -> Self {
        let rows = self.targets.iter().max().map_or(0, |&last| last as usize + 1);
        let mut starts = vec![0; rows + 1];
        for &target in &self.targets {
            starts[target as usize + 1] += 1;
        }
        for row in 0..rows {
            starts[row + 1] += starts[row];
        }
        let mut next = starts.clone();
        let (mut targets, mut flags) = (vec![0; self.edge_count()], vec![0; self.edge_count()]);
        self.iter().for_each(|(source, target, edge_flags)| {
            let slot = &mut next[target as usize];
            (targets[*slot], flags[*slot]) = (source, edge_flags);
            *slot += 1;
        });
        Self { starts, targets, flags }
    }
}

/// Edges that can be followed both ways. The way back is built when it is first needed.
#[derive(Debug)]
pub(crate) struct Edges {
    pub forward: Adjacency,
    backward: OnceLock<Adjacency>,
}

impl Edges {
    /// Adds edges. Where they all exist, they only gain flags, and the rest is not copied.
    pub fn add(&mut self, edges: Vec<(u32, u32, u8)>) {
        let (forward, mut new) = (&mut self.forward, Vec::new());
        for (source, target, flags) in edges {
            match forward.targets(source).binary_search(&target) {
                Ok(at) => {
                    let start = forward.span(source).start;
                    forward.flags[start + at] |= flags;
                }
                Err(_) => new.push((source, target, flags)),
            }
        }
        if !new.is_empty() {
            self.forward = forward.with_edges(new);
        }
        self.backward = OnceLock::new();
    }

    pub fn backward(&self) -> &Adjacency {
        self.backward.get_or_init(|| self.forward.inverted())
    }

    /// Among the nodes marked in `within`, and over edges with the flag `followed`: the members of
    /// each strongly connected component that no edge leads into from outside it. Ascending.
    pub fn sources(&self, within: &[bool], followed: u8) -> Vec<u32> {
        let next = |edges: &Adjacency, node: u32, pending: &mut Vec<u32>| {
            pending.extend(
                edges
                    .edges(node)
                    .filter(|&(to, flags)| {
                        flags & followed != 0 && within.get(to as usize) == Some(&true)
                    })
                    .map(|(to, _)| to),
            );
        };
        let flood_fill = |edges: &Adjacency, start: u32, seen: &mut [bool]| {
            let (mut pending, is_new) = (vec![start], !seen[start as usize]);
            while let Some(node) = pending.pop() {
                if !std::mem::replace(&mut seen[node as usize], true) {
                    next(edges, node, &mut pending);
                }
            }
            is_new
        };
        // The last start node of a sweep can be reached only from its own component. So a second
        // sweep takes the start nodes in reverse, and those still unseen are in source components.
        let mut seen = vec![false; within.len()];
        let mut starts: Vec<u32> = (0..within.len() as u32)
            .filter(|&node| within[node as usize] && flood_fill(&self.forward, node, &mut seen))
            .collect();
        seen.fill(false);
        starts.reverse();
        starts.retain(|&start| flood_fill(&self.forward, start, &mut seen));
        seen.fill(false);
        starts.into_iter().for_each(|start| _ = flood_fill(self.backward(), start, &mut seen));
        (0..within.len() as u32).filter(|&node| seen[node as usize]).collect()
    }
}

impl From<Adjacency> for Edges {
    fn from(forward: Adjacency) -> Self {
        Self { forward, backward: OnceLock::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_are_whole_cycles_that_nothing_else_leads_into() {
        // 3 ⇄ 4 → 1 → 0 ⇄ 2, and 5 → 3 over an edge that is not followed.
        let edges = Edges::from(Adjacency::from_edges(vec![
            (3, 4, 1),
            (4, 3, 1),
            (4, 1, 1),
            (1, 0, 1),
            (0, 2, 1),
            (2, 0, 1),
            (5, 3, 2),
        ]));
        assert_eq!(edges.sources(&[true; 6], 1), [3, 4, 5]);
        assert_eq!(edges.sources(&[true, false, true, true, true, false], 1), [0, 2, 3, 4]);
    }

    #[test]
    fn repeated_edges_join_their_flags_in_both_directions() {
        let edges =
            Edges::from(Adjacency::from_edges(vec![(3, 1, 1), (0, 1, 4), (3, 0, 0), (3, 1, 2)]));
        assert_eq!(edges.forward.iter().collect::<Vec<_>>(), [(0, 1, 4), (3, 0, 0), (3, 1, 3)]);
        assert_eq!(edges.backward().iter().collect::<Vec<_>>(), [(0, 3, 0), (1, 0, 4), (1, 3, 3)]);
        assert!(edges.forward.targets(99).is_empty());
    }
}
