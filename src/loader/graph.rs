//! The packages that are queued, being read or in memory, and the imports between them.
//!
//! A package is *settled* once it and all that it imports, however indirectly, have been read or
//! have failed. Counting unsettled imports would never reach 0 on a cycle. Instead, each read and
//! unsettled package watches one import, such that the watches always lead to an unread package.
//! When a watch ends, a search finds another way to one, or else settles all that it met.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use foldhash::HashMap;

use super::package::Identity;
use super::{AssetStatus, Loaded, SoftObjectPath};
use crate::mount::stored_id;
use crate::name::NameTable;

pub(super) type Slot = usize;

/// How urgent a read is: by priority, and then in the order of asking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    priority: i64,
    ticket: Reverse<u64>,
}

/// The result of reading and decoding a package on a worker.
pub(super) struct ReadResult {
    pub outcome: Result<Loaded, AssetStatus>,
    /// The [`stored_id`] of each.
    pub imports: Vec<u64>,
    pub import_names: NameTable,
    pub redirect: Option<u64>,
}

#[derive(Default)]
enum Stage {
    #[default]
    Absent,
    Queued,
    InFlight,
    Read(Loaded),
    /// With the last ticket that was given out before it failed.
    Failed(AssetStatus, u64),
}

#[derive(Default)]
struct Node {
    name: Arc<str>,
    stage: Stage,
    is_unsettled: bool,
    /// Whether nothing wanted it any more while it was being read.
    is_abandoned: bool,
    rank: Rank,
    imports: Vec<Slot>,
    redirect: Option<Slot>,
    /// The imports that may be unsettled. It watches the last.
    open: Vec<Slot>,
    /// The packages that watch this one. An entry is stale if it has since moved to another import.
    watchers: Vec<Slot>,
    visit: u64,
}

#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    by_id: HashMap<u64, Slot>,
    /// Those that are not absent.
    present: Vec<Slot>,
    /// An entry is stale if its node is no longer queued with that rank.
    queue: BinaryHeap<(Rank, Reverse<Slot>)>,
    tickets: u64,
    visits: u64,
    /// Queued or being read.
    pub unread: usize,
    /// False only if no package has failed.
    pub may_have_failures: bool,
    /// Those that a program held at the last sweep.
    pinned: Vec<Slot>,
}

impl Graph {
    pub fn find(&self, package: &str) -> Option<Slot> {
        self.by_id.get(&stored_id(package)).copied()
    }

    /// One more than the highest slot.
    pub fn slot_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn name(&self, slot: Slot) -> &str {
        &self.nodes[slot].name
    }

    pub fn imports(&self, slot: Slot) -> &[Slot] {
        &self.nodes[slot].imports
    }

    pub fn is_settled(&self, slot: Slot) -> bool {
        !self.nodes[slot].is_unsettled
    }

    pub fn reserve(&mut self, packages: usize) {
        self.nodes.reserve(packages);
        self.by_id.reserve(packages);
    }

    /// Asks for a package. One that failed before is tried again.
    pub fn want(&mut self, package: &str, priority: i64) -> Slot {
        self.tickets += 1;
        let rank = Rank { priority, ticket: Reverse(self.tickets) };
        self.want_at(stored_id(package), package, rank)
    }

    fn want_at(&mut self, id: u64, package: &str, rank: Rank) -> Slot {
        let slot = *self.by_id.entry(id).or_insert_with(|| {
            self.nodes.push(Node { name: package.into(), ..Node::default() });
            self.nodes.len() - 1
        });
        let node = &mut self.nodes[slot];
        match node.stage {
            Stage::Absent => self.present.push(slot),
            Stage::Failed(_, ticket) if ticket < rank.ticket.0 => {}
            _ => {
                self.raise(slot, rank.priority);
                return slot;
            }
        }
        (node.stage, node.is_unsettled, node.rank) = (Stage::Queued, true, rank);
        self.unread += 1;
        self.queue.push((rank, Reverse(slot)));
        slot
    }

    /// Gives a package, and what it still waits for, at least this priority.
    pub fn raise(&mut self, slot: Slot, priority: i64) {
        let (mut first, mut open) = (Some(slot), Vec::new());
        while let Some(slot) = first.take().or_else(|| open.pop()) {
            let node = &mut self.nodes[slot];
            if node.is_unsettled && node.rank.priority < priority {
                node.rank.priority = priority;
                open.extend(&node.open);
                if matches!(node.stage, Stage::Queued) {
                    self.queue.push((node.rank, Reverse(slot)));
                }
            }
        }
    }

    pub fn has_queue(&self) -> bool {
        !self.queue.is_empty()
    }

    /// The most urgent package, which is from now on being read.
    pub fn next(&mut self) -> Option<(Slot, Arc<str>)> {
        loop {
            let (rank, Reverse(slot)) = self.queue.pop()?;
            let node = &mut self.nodes[slot];
            if matches!(node.stage, Stage::Queued) && node.rank == rank {
                node.stage = Stage::InFlight;
                return Some((slot, node.name.clone()));
            }
        }
    }

    /// Takes in what was read. Returns the packages that this settles, and whether it is unwanted.
    pub fn finish(&mut self, slot: Slot, result: ReadResult) -> (Vec<Slot>, bool) {
        let rank = self.nodes[slot].rank;
        let want = |(at, &id)| self.want_at(id, result.import_names.entry(at), rank);
        let mut imports: Vec<Slot> = result.imports.iter().enumerate().map(want).collect();
        imports.retain(|&import| import != slot);
        let open = imports.iter().copied().filter(|&import| !self.is_settled(import)).collect();
        self.unread -= 1;
        self.may_have_failures |= result.outcome.is_err();
        let node = &mut self.nodes[slot];
        node.stage =
            result.outcome.map_or_else(|why| Stage::Failed(why, self.tickets), Stage::Read);
        node.redirect = result.redirect.and_then(|id| self.by_id.get(&id).copied());
        (node.open, node.imports) = (open, imports);
        let is_abandoned = std::mem::take(&mut node.is_abandoned);

        let (mut orphans, mut settled) = (vec![slot], Vec::new());
        while let Some(orphan) = orphans.pop() {
            let done = if self.is_settled(orphan) { Vec::new() } else { self.search(orphan) };
            for &slot in &done {
                self.nodes[slot].is_unsettled = false;
                self.nodes[slot].open = Vec::new();
                let watchers = std::mem::take(&mut self.nodes[slot].watchers).into_iter();
                orphans.extend(watchers.filter(|&by| self.nodes[by].open.last() == Some(&slot)));
            }
            settled.extend(done);
        }
        (settled, is_abandoned)
    }

    /// Sets watches along a path from `start` to an unread package. If there is no such path,
    /// returns every package that it visited.
    fn search(&mut self, start: Slot) -> Vec<Slot> {
        self.visits += 1;
        self.nodes[start].visit = self.visits;
        // Each package on the way, with the place in its `open` that is being tried.
        let (mut dfs_path, mut visited) =
            (vec![(start, self.nodes[start].open.len())], vec![start]);
        while let Some((slot, at)) = dfs_path.last_mut() {
            let Some(earlier) = at.checked_sub(1) else {
                dfs_path.pop();
                continue;
            };
            *at = earlier;
            let import = self.nodes[*slot].open[earlier];
            if self.is_settled(import) {
                // Only `start` may drop its watch, because the other packages on the path are still
                // waiting on theirs.
                if *slot == start && earlier + 1 == self.nodes[start].open.len() {
                    self.nodes[start].open.pop();
                }
            } else if !matches!(self.nodes[import].stage, Stage::Read(_)) {
                self.watch_along(&dfs_path, start);
                return Vec::new();
            } else if std::mem::replace(&mut self.nodes[import].visit, self.visits) != self.visits {
                dfs_path.push((import, self.nodes[import].open.len()));
                visited.push(import);
            }
        }
        visited
    }

    fn watch_along(&mut self, dfs_path: &[(Slot, usize)], start: Slot) {
        for &(slot, at) in dfs_path {
            let open = &mut self.nodes[slot].open;
            let (watched, last) = (open[at], open.len() - 1);
            if slot == start || at != last {
                open.swap(at, last);
                self.nodes[watched].watchers.push(slot);
            }
        }
    }

    /// The asset at a path whose package is `slot`, at the end of any redirectors.
    pub fn resolve(&self, slot: Slot, path: &SoftObjectPath) -> Result<&Loaded, AssetStatus> {
        let mut node = &self.nodes[slot];
        for step in 0..=self.present.len() {
            let loaded = match &node.stage {
                _ if node.is_unsettled => return Err(AssetStatus::Pending),
                Stage::Failed(why, _) => return Err(why.clone()),
                Stage::Read(loaded) if step > 0 || loaded.identity.has_asset(path.asset()) => {
                    loaded
                }
                _ => return Err(AssetStatus::Missing),
            };
            match node.redirect {
                Some(target) => node = &self.nodes[target],
                None => return Ok(loaded),
            }
        }
        Err(AssetStatus::Failed(format!("the redirectors from {path} form a loop")))
    }

    pub fn failure(&self, slot: Slot) -> Option<&AssetStatus> {
        if let Stage::Failed(why, _) = &self.nodes[slot].stage { Some(why) } else { None }
    }

    /// Every package in memory.
    pub fn resident(&self) -> impl Iterator<Item = (Slot, &Identity)> {
        self.present.iter().filter_map(|&slot| match &self.nodes[slot].stage {
            Stage::Read(loaded) => Some((slot, &*loaded.identity)),
            _ => None,
        })
    }

    /// Whether a program has a [`Loaded`] of it.
    pub fn is_pinned(&self, slot: Slot) -> bool {
        matches!(&self.nodes[slot].stage, Stage::Read(loaded) if Arc::strong_count(&loaded.identity) > 1)
    }

    pub fn has_lost_a_pin(&self) -> bool {
        self.pinned.iter().any(|&slot| !self.is_pinned(slot))
    }

    /// Calls `visitor` once for each package that the roots lead to, the nearest first, with the
    /// package that imports it.
    pub fn walk(
        &mut self,
        roots: Vec<Slot>,
        mut visitor: impl FnMut(&Self, Slot, Option<Slot>) -> bool,
    ) {
        self.visits += 1;
        let mut open: std::collections::VecDeque<_> =
            roots.into_iter().map(|root| (root, None)).collect();
        while let Some((slot, by)) = open.pop_front() {
            if std::mem::replace(&mut self.nodes[slot].visit, self.visits) != self.visits
                && visitor(self, slot, by)
            {
                open.extend(self.imports(slot).iter().map(|&import| (import, Some(slot))));
            }
        }
    }

    /// Forgets the unsettled packages that `roots` do not lead to, and with `settled_too` the others.
    /// Returns their objects, to be dropped outside the lock.
    pub fn sweep(&mut self, mut roots: Vec<Slot>, settled_too: bool) -> Vec<Loaded> {
        if settled_too {
            self.pinned = self.present.iter().copied().filter(|&at| self.is_pinned(at)).collect();
            roots.extend(&self.pinned);
        }
        self.walk(roots, |graph, slot, _| settled_too || !graph.is_settled(slot));
        let mut freed = Vec::new();
        self.present.retain(|&slot| {
            let node = &mut self.nodes[slot];
            let is_kept = node.visit == self.visits || !settled_too && !node.is_unsettled;
            if is_kept || matches!(node.stage, Stage::InFlight) {
                node.is_abandoned = !is_kept;
                return true;
            }
            let emptied = Node { name: node.name.clone(), ..Node::default() };
            match std::mem::replace(node, emptied).stage {
                Stage::Read(loaded) => freed.push(loaded),
                Stage::Queued => self.unread -= 1,
                _ => {}
            }
            false
        });
        if self.present.is_empty() {
            *self = Self { tickets: self.tickets, ..Self::default() };
        }
        freed
    }
}
