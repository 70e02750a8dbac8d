//! Strongly connected components, found without recursion.

use super::Adjacency;

const NONE: u32 = u32::MAX;

/// A graph with each cycle drawn together. Every edge leads to a lower number.
#[derive(Debug)]
pub(crate) struct Components {
    /// By node.
    pub of: Vec<u32>,
    pub count: usize,
    pub edges: Adjacency,
}

impl Components {
    /// Goes out from up to 64 lists of components at once. `visit` gets each component that any
    /// of them reaches, with one bit for each list that does.
    ///
    /// `masks` has an entry for each component. It must be all 0, and is all 0 again on return.
    #[inline]
    pub fn sweep(
        &self,
        starts: impl Iterator<Item = impl IntoIterator<Item = u32>>,
        masks: &mut [u64],
        mut visit: impl FnMut(usize, u64),
    ) {
        const WORD: usize = u64::BITS as usize;
        let mut reached = vec![0_u64; masks.len().div_ceil(WORD)];
        for (bit, list) in starts.enumerate() {
            for start in list.into_iter().map(|start| start as usize) {
                masks[start] |= 1 << bit;
                reached[start / WORD] |= 1 << (start % WORD);
            }
        }
        for word in (0..reached.len()).rev() {
            while let Some(bit) = reached[word].checked_ilog2() {
                reached[word] ^= 1 << bit;
                let component = word * WORD + bit as usize;
                let mask = std::mem::take(&mut masks[component]);
                visit(component, mask);
                for to in self.edges.targets(component as u32).iter().map(|&to| to as usize) {
                    masks[to] |= mask;
                    reached[to / WORD] |= 1 << (to % WORD);
                }
            }
        }
    }

    /// Tarjan's algorithm over the nodes `0..count`.
    pub fn new<I: Iterator<Item = u32>>(count: usize, targets: impl Fn(u32) -> I) -> Self {
        let mut found =
            Self { of: vec![NONE; count], count: 0, edges: Adjacency::with_capacity(count, 0) };
        // A node's place in `unassigned` stands in for the time at which it was entered.
        let (mut stack_index, mut unassigned, mut row) =
            (vec![NONE; count], Vec::new(), Vec::new());
        let mut dfs_stack: Vec<(u32, u32, I)> = Vec::new();
        for root in 0..count as u32 {
            let mut entering = (stack_index[root as usize] == NONE).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    stack_index[node as usize] = unassigned.len() as u32;
                    dfs_stack.push((node, unassigned.len() as u32, targets(node)));
                    unassigned.push(node);
                }
                let Some((node, low_link, rest)) = dfs_stack.last_mut() else { break };
                match rest.next() {
                    Some(to) if stack_index[to as usize] == NONE => entering = Some(to),
                    Some(to) if found.of[to as usize] == NONE => {
                        *low_link = (*low_link).min(stack_index[to as usize])
                    }
                    Some(_) => {}
                    None if *low_link == stack_index[*node as usize] => {
                        let (members, number) =
                            (&unassigned[*low_link as usize..], found.count as u32);
                        members.iter().for_each(|&member| found.of[member as usize] = number);
                        let below = members
                            .iter()
                            .flat_map(|&member| targets(member))
                            .map(|to| found.of[to as usize]);
                        row.extend(below.filter(|&to| to != number).map(|to| (to, 0)));
                        found.edges.push_row(&mut row);
                        found.count += 1;
                        unassigned.truncate(*low_link as usize);
                        dfs_stack.pop();
                    }
                    None => {
                        let low_link = *low_link;
                        dfs_stack.pop();
                        dfs_stack
                            .last_mut()
                            .into_iter()
                            .for_each(|above| above.1 = above.1.min(low_link));
                    }
                }
            }
        }
        found
    }
}
