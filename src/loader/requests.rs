//! The state of each handle, and how it changes. All of it lies behind one lock, under which none
//! of a program's code runs: whatever must be called or dropped is put in [`Deferred`].

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Waker;

use foldhash::HashMap;

use super::graph::{Graph, ReadResult, Slot};
use super::{AssetStatus, Handle, LoadProgress, SoftObjectPath};
use crate::name::PackageName;

pub(super) type Id = u64;
pub(super) type Callback = Box<dyn FnOnce(&Handle) + Send>;
pub(super) type Update = Arc<dyn Fn(LoadProgress) + Send + Sync>;

/// Above every priority that a request can have.
const WAITED_FOR: i64 = i64::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    Stalled,
    Loading,
    Complete,
    Cancelled,
}

pub(super) struct RequestedAsset {
    pub path: SoftObjectPath,
    /// Set while the handle holds it. Native code has none.
    pub slot: Option<Slot>,
    pub status: AssetStatus,
}

#[derive(Default)]
pub(super) struct Record {
    pub name: String,
    pub priority: i32,
    pub phase: Phase,
    /// While it loads, this only says that it is to be released at the end.
    pub is_released: bool,
    pub is_managed: bool,
    /// Only the download that it waits for may start it.
    pub needs_chunks: bool,
    /// Whether it starts as soon as that download ends.
    pub starts_after_download: bool,
    pub assets: Vec<RequestedAsset>,
    pub children: Vec<Id>,
    /// Whether cancelling it while it loads cancels its children too.
    pub cancels_children: bool,
    pub warnings: Vec<String>,
    pub on_complete: Vec<Callback>,
    pub on_cancel: Vec<Callback>,
    pub on_update: Vec<Update>,
    pub wakers: Vec<Waker>,
    /// How many [`Handle`]s there are for it.
    pub owners: usize,
    pub(super) parents: Vec<Id>,
    /// Its assets or children that have not finished.
    pub(super) unfinished: usize,
    pub(super) cancelled_children: usize,
    pub(super) queued_updates: usize,
    pub(super) is_end_queued: bool,
}

impl Record {
    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Stalled | Phase::Loading)
    }

    pub fn is_active(&self) -> bool {
        self.is_running() || self.phase == Phase::Complete && !self.is_released
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.assets.iter().filter_map(|asset| asset.slot)
    }
}

pub(super) enum PendingCallback {
    Update(Id, Update, LoadProgress),
    End(Id),
}

/// What is left to do once the lock is released.
#[derive(Default)]
pub(super) struct Deferred {
    pub to_drop: Vec<Box<dyn Send>>,
    pub wakers: Vec<Waker>,
    pub should_notify: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub graph: Graph,
    pub records: HashMap<Id, Record>,
    /// By package: each handle that waits for it, with the place among its assets.
    waiting: HashMap<Slot, Vec<(Id, usize)>>,
    pub pending_callbacks: VecDeque<PendingCallback>,
    /// How many were ever taken from `pending_callbacks`.
    pub dispatched: u64,
    last_id: Id,
    /// Whether something has been let go since the last sweep of each kind.
    has_garbage: bool,
    has_unwanted_reads: bool,
    pub is_shut_down: bool,
    pub deferred: Deferred,
}

impl State {
    pub fn record(&mut self, id: Id) -> &mut Record {
        self.records.get_mut(&id).expect("a record outlives its handles, parents and callbacks")
    }

    pub fn discard(&mut self, to_drop: impl Send + 'static) {
        self.deferred.to_drop.push(Box::new(to_drop));
    }

    /// The record starts stalled, with one owner.
    pub fn add(&mut self, record: Record) -> Id {
        self.last_id += 1;
        self.records.insert(self.last_id, Record { owners: 1, ..record });
        self.last_id
    }

    pub fn start(&mut self, id: Id) {
        let Some(record) =
            self.records.get_mut(&id).filter(|record| record.phase == Phase::Stalled)
        else {
            return;
        };
        record.phase = Phase::Loading;
        self.graph.reserve(record.assets.len());
        self.waiting.reserve(record.assets.len());
        for (at, asset) in record.assets.iter_mut().enumerate() {
            if PackageName(asset.path.package()).is_native() {
                asset.status = AssetStatus::Loaded;
                continue;
            }
            let slot = self.graph.want(asset.path.package(), record.priority.into());
            asset.slot = Some(slot);
            if self.graph.is_settled(slot) {
                asset.status = status(&self.graph, slot, &asset.path);
            } else {
                record.unfinished += 1;
                self.waiting.entry(slot).or_default().push((id, at));
            }
        }
        for child in record.children.clone() {
            let child = self.record(child);
            child.parents.push(id);
            let (is_running, is_cancelled) = (child.is_running(), child.phase == Phase::Cancelled);
            self.record(id).unfinished += usize::from(is_running);
            self.record(id).cancelled_children += usize::from(is_cancelled);
        }
        if let Some(end) = self.outcome(id) {
            self.end(id, end);
        }
    }

    /// The final phase that a handle should enter now, if it has finished.
    fn outcome(&mut self, id: Id) -> Option<Phase> {
        let record = self.record(id);
        if record.cancelled_children > 0 && record.cancelled_children == record.children.len() {
            return Some(Phase::Cancelled);
        }
        (record.phase == Phase::Loading && record.unfinished == 0).then_some(Phase::Complete)
    }

    /// A handle and all the handles that it combines, parents first.
    pub fn with_descendants(&self, id: Id) -> Vec<Id> {
        self.reachable(id, |record| &record.children)
    }

    fn reachable(&self, id: Id, next: fn(&Record) -> &Vec<Id>) -> Vec<Id> {
        let (mut open, mut found, mut seen) = (vec![id], Vec::new(), foldhash::HashSet::default());
        while let Some(id) = open.pop() {
            if let Some(record) = self.records.get(&id).filter(|_| seen.insert(id)) {
                found.push(id);
                open.extend(next(record).iter().rev());
            }
        }
        found
    }

    /// Starts a handle and its descendants. One that waits for a chunk is only marked to start
    /// after the download.
    pub fn start_with_descendants(&mut self, id: Id) {
        for id in self.with_descendants(id) {
            match self.records.get_mut(&id) {
                Some(record) if record.needs_chunks => record.starts_after_download = true,
                _ => self.start(id),
            }
        }
    }

    /// Starts it, and puts all that it needs at the front of the queue.
    pub fn prioritize(&mut self, id: Id) {
        self.start_with_descendants(id);
        self.with_descendants(id).into_iter().for_each(|id| self.raise(id, WAITED_FOR));
    }

    pub fn raise(&mut self, id: Id, priority: i64) {
        if let Some(record) = self.records.get_mut(&id).filter(|record| record.is_running()) {
            record.priority = record.priority.max(priority.try_into().unwrap_or(i32::MAX));
            record.slots().for_each(|slot| self.graph.raise(slot, priority));
        }
    }

    pub fn progress(&self, id: Id) -> LoadProgress {
        let mut progress = LoadProgress { finished: 0, requested: 0 };
        for record in self.with_descendants(id).iter().map(|id| &self.records[id]) {
            let is_loading = record.phase == Phase::Loading && record.children.is_empty();
            progress.requested += record.assets.len();
            progress.finished +=
                record.assets.len() - if is_loading { record.unfinished } else { 0 };
        }
        progress
    }

    pub fn next_read(&mut self) -> Option<(Slot, Arc<str>)> {
        self.drop_unwanted_reads();
        self.graph.next()
    }

    pub fn drop_unwanted_reads(&mut self) {
        if self.has_unwanted_reads {
            self.sweep(false);
        }
    }

    pub fn finish_read(&mut self, slot: Slot, result: ReadResult) {
        let (settled, is_abandoned) = self.graph.finish(slot, result);
        self.has_unwanted_reads |= is_abandoned;
        self.has_garbage |= is_abandoned;
        self.deferred.should_notify |= self.graph.unread == 0;
        for slot in settled {
            for (id, at) in self.waiting.remove(&slot).unwrap_or_default() {
                let record =
                    self.records.get_mut(&id).filter(|record| record.phase == Phase::Loading);
                let Some(record) = record else { continue };
                record.assets[at].status = status(&self.graph, slot, &record.assets[at].path);
                record.unfinished -= 1;
                let is_watched = !record.on_update.is_empty() || !record.parents.is_empty();
                let watching = if is_watched {
                    self.reachable(id, |record| &record.parents)
                } else {
                    Vec::new()
                };
                if let Some(end) = self.outcome(id) {
                    self.end(id, end);
                }
                watching.into_iter().for_each(|id| self.queue_updates(id));
            }
        }
    }

    fn queue_updates(&mut self, id: Id) {
        let wants_updates = |record: &&Record| record.is_running() && !record.on_update.is_empty();
        if let Some(record) = self.records.get(&id).filter(wants_updates) {
            let (progress, count) = (self.progress(id), record.on_update.len());
            self.pending_callbacks.extend(
                record
                    .on_update
                    .iter()
                    .map(|call| PendingCallback::Update(id, call.clone(), progress)),
            );
            self.record(id).queued_updates += count;
        }
    }

    pub fn cancel(&mut self, id: Id) {
        let record = self.record(id);
        let cancelled_with_it = if record.cancels_children && record.is_running() {
            record.children.clone()
        } else {
            Vec::new()
        };
        if record.is_active() || record.is_end_queued {
            for id in cancelled_with_it.into_iter().chain([id]) {
                self.end(id, Phase::Cancelled);
            }
        }
    }

    /// Ends a handle, and the combined ones that end with it.
    fn end(&mut self, id: Id, phase: Phase) {
        let mut ending = VecDeque::from([(id, phase)]);
        while let Some((id, phase)) = ending.pop_front() {
            let is_change =
                |record: &&mut Record| record.phase != phase && record.phase != Phase::Cancelled;
            let Some(record) = self.records.get_mut(&id).filter(is_change) else { continue };
            let was_running = record.is_running();
            self.has_unwanted_reads |= record.phase == Phase::Loading && phase == Phase::Cancelled;
            record.phase = phase;
            if was_running && !(record.on_complete.is_empty() && record.on_cancel.is_empty()) {
                record.is_end_queued = true;
                self.pending_callbacks.push_back(PendingCallback::End(id));
            }
            self.deferred.wakers.append(&mut record.wakers);
            self.deferred.should_notify = true;
            for parent in record.parents.clone() {
                let record = self.record(parent);
                record.unfinished -= usize::from(was_running);
                record.cancelled_children += usize::from(phase == Phase::Cancelled);
                ending.extend(self.outcome(parent).map(|phase| (parent, phase)));
            }
            self.release_if_unused(id);
        }
    }

    /// Lets go of what a handle no longer holds, and forgets it once nothing can refer to it.
    pub fn release_if_unused(&mut self, id: Id) {
        let mut open = vec![id];
        while let Some(id) = open.pop() {
            let Some(record) = self.records.get_mut(&id) else { continue };
            let is_kept = record.is_managed && record.is_active();
            let is_unowned = record.owners == 0 && record.parents.is_empty() && !is_kept;
            let holds = match record.phase {
                Phase::Stalled => !is_unowned,
                Phase::Loading => true,
                Phase::Complete => record.is_end_queued || !(record.is_released || is_unowned),
                Phase::Cancelled => false,
            };
            if holds {
                continue;
            }
            for asset in &mut record.assets {
                self.has_garbage |= asset.slot.take().is_some();
            }
            let children = std::mem::take(&mut record.children);
            if is_unowned && !record.is_end_queued && record.queued_updates == 0 {
                let record = self.records.remove(&id);
                self.discard(record);
            }
            for child in children {
                self.record(child).parents.retain(|&parent| parent != id);
                open.push(child);
            }
        }
    }

    /// One of its handles was dropped.
    pub fn remove_owner(&mut self, id: Id) {
        self.record(id).owners -= 1;
        if self.record(id).owners > 0 {
            return;
        }
        // A stalled child that nobody can start would keep its parents loading for ever.
        let can_start = |id: &Id| self.records[id].owners > 0 || self.records[id].is_managed;
        let is_stuck = |&id: &Id| {
            self.records[&id].phase == Phase::Stalled
                && !self.records[&id].parents.is_empty()
                && !self.reachable(id, |record| &record.parents).iter().any(can_start)
        };
        let handles =
            if self.records[&id].is_running() { self.with_descendants(id) } else { Vec::new() };
        for stuck in handles.into_iter().filter(is_stuck).collect::<Vec<_>>() {
            self.end(stuck, Phase::Cancelled);
        }
        self.release_if_unused(id);
    }

    /// Frees what nothing holds. Returns how many packages that was.
    pub fn collect_garbage(&mut self) -> usize {
        if self.has_garbage || self.graph.has_lost_a_pin() { self.sweep(true) } else { 0 }
    }

    fn sweep(&mut self, settled_too: bool) -> usize {
        self.has_unwanted_reads = false;
        self.has_garbage &= !settled_too;
        let roots = self.records.values().flat_map(Record::slots).collect();
        let freed = self.graph.sweep(roots, settled_too);
        self.waiting.retain(|_, handles| {
            handles.retain(|(id, _)| self.records.get(id).is_some_and(Record::is_running));
            !handles.is_empty()
        });
        self.deferred.should_notify |= self.graph.unread == 0;
        let count = freed.len();
        self.discard(freed);
        count
    }

    /// Cancels what still runs. No tick will come, so no callback is kept.
    pub fn shut_down(&mut self) {
        self.is_shut_down = true;
        let ids: Vec<Id> = self.records.keys().copied().collect();
        for id in ids {
            if self.records.get(&id).is_some_and(Record::is_running) {
                self.end(id, Phase::Cancelled);
            }
        }
        let callbacks = |record: &mut Record| {
            let ends = [&mut record.on_complete, &mut record.on_cancel].map(std::mem::take);
            (ends, std::mem::take(&mut record.on_update))
        };
        let callbacks: Vec<_> = self.records.values_mut().map(callbacks).collect();
        let pending_callbacks = std::mem::take(&mut self.pending_callbacks);
        self.discard((callbacks, pending_callbacks));
    }
}

fn status(graph: &Graph, slot: Slot, path: &SoftObjectPath) -> AssetStatus {
    graph.resolve(slot, path).map_or_else(|why| why, |_| AssetStatus::Loaded)
}
