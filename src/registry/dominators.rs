//! For each node of a graph, the nearest other that every way from a root to it passes.

use super::Edges;

pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Dominators {
    /// Every node that a root reaches, each after its owner.
    pub order: Vec<u32>,
    /// By node: its immediate dominator, or [`NONE`].
    pub owner: Vec<u32>,
}

impl Dominators {
    /// Over the nodes that are `within`, and the edges that have the flag `followed`.
    pub fn new(edges: &Edges, followed: u8, within: &[bool], is_root: &[bool]) -> Self {
        let tree = SearchTree::new(edges, followed, within, is_root);
        let mut owner = vec![NONE; within.len()];
        for (&node, dominator) in
            tree.node.iter().zip(tree.dominators(edges, followed, is_root)).skip(1)
        {
            owner[node as usize] = tree.node[dominator as usize];
        }
        Self { order: tree.node[1..].to_vec(), owner }
    }
}

/// A depth-first tree, by the order of entry. 0 is a root above the real ones.
struct SearchTree {
    /// By node.
    number: Vec<u32>,
    node: Vec<u32>,
    parent: Vec<u32>,
}

impl SearchTree {
    fn new(edges: &Edges, followed: u8, within: &[bool], is_root: &[bool]) -> Self {
        let mut tree = Self { number: vec![NONE; within.len()], node: vec![NONE], parent: vec![0] };
        let (edges, mut dfs_stack) = (&edges.forward, Vec::new());
        for root in (0..within.len() as u32).filter(|&graph_node| is_root[graph_node as usize]) {
            let mut entering = (tree.number[root as usize] == NONE).then_some((root, 0));
            while let Some((graph_node, parent)) = entering.take() {
                tree.number[graph_node as usize] = tree.node.len() as u32;
                dfs_stack.push((tree.node.len() as u32, edges.edges(graph_node)));
                tree.node.push(graph_node);
                tree.parent.push(parent);
                while let (None, Some((number, rest))) = (entering, dfs_stack.last_mut()) {
                    let is_new = |&(to, flags): &(u32, u8)| {
                        flags & followed != 0
                            && tree.number.get(to as usize) == Some(&NONE)
                            && within[to as usize]
                    };
                    entering = rest.find(is_new).map(|(to, _)| (to, *number));
                    dfs_stack.truncate(dfs_stack.len() - usize::from(entering.is_none()));
                }
            }
        }
        tree
    }

    /// Each one's immediate dominator, by the Semi-NCA algorithm of Georgiadis and Tarjan.
    fn dominators(&self, edges: &Edges, followed: u8, is_root: &[bool]) -> Vec<u32> {
        let (referencers, count) = (edges.backward(), self.node.len());
        // `ancestor` is the tree with its finished paths compressed, and `lowest` the least
        // semidominator on the part that was skipped.
        let (mut ancestor, mut path) = (self.parent.clone(), Vec::new());
        let (mut semi, mut lowest) = (vec![0; count], Vec::from_iter(0..count as u32));
        for node in (1..count as u32).rev() {
            let graph_node = self.node[node as usize];
            let mut min_semi =
                if is_root[graph_node as usize] { 0 } else { self.parent[node as usize] };
            for (from, flags) in referencers.edges(graph_node) {
                if min_semi == 0 {
                    break;
                }
                let from = self
                    .number
                    .get(from as usize)
                    .filter(|&&from| flags & followed != 0 && from != NONE);
                let Some(&from) = from else { continue };
                let mut top = from;
                while top > node && ancestor[top as usize] > node {
                    path.push(top as usize);
                    top = ancestor[top as usize];
                }
                while let Some(below) = path.pop() {
                    let above = ancestor[below] as usize;
                    (lowest[below], ancestor[below]) =
                        (lowest[below].min(lowest[above]), ancestor[above]);
                }
                min_semi = min_semi.min(lowest[from as usize]);
            }
            (semi[node as usize], lowest[node as usize]) = (min_semi, min_semi);
        }
        let mut dominator = self.parent.clone();
        for node in 1..count {
            while semi[node] > 0 && dominator[node] > semi[node] {
                dominator[node] = dominator[dominator[node] as usize];
            }
            dominator[node] *= u32::from(semi[node] > 0);
        }
        dominator
    }
}
