//! Runs work off the UI thread, and wakes the window when it is done.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;

pub(crate) struct Workers {
    context: egui::Context,
    started: AtomicUsize,
    finished: Arc<AtomicUsize>,
}

impl Workers {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), started: AtomicUsize::new(0), finished: Arc::default() }
    }

    pub fn start<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let finished = self.finished.clone();
        self.started.fetch_add(1, SeqCst);
        self.spawn(work, move || _ = finished.fetch_add(1, SeqCst))
    }

    /// For a dialog. Waiting for the user is not work, and shows no spinner.
    pub fn ask<T: Send + 'static>(&self, dialog: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        self.spawn(dialog, || {})
    }

    fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce() + Send + 'static,
    ) -> Task<T> {
        let ((sender, receiver), context) = (mpsc::channel(), self.context.clone());
        thread::spawn(move || {
            // Nobody listens if the task was dropped, and then its result is not wanted.
            let _ = sender.send(panic::catch_unwind(AssertUnwindSafe(work)));
            context.request_repaint();
            then();
        });
        Task(receiver)
    }

    /// How many tasks were ever started.
    pub fn started(&self) -> usize {
        self.started.load(SeqCst)
    }

    pub fn is_busy(&self) -> bool {
        self.finished.load(SeqCst) < self.started()
    }
}

pub(crate) struct Task<T>(mpsc::Receiver<thread::Result<T>>);

impl<T> Task<T> {
    /// The result, once. A panic in the work is a bug, and is passed on rather than hidden.
    pub fn poll(&self) -> Option<T> {
        Some(self.0.try_recv().ok()?.unwrap_or_else(|cause| panic::resume_unwind(cause)))
    }
}

/// Keeps one answer up to date with a changing question. One task runs at a time, so typing
/// quickly skips the questions in between.
pub(crate) struct Latest<K, T> {
    asked: Option<K>,
    running: Option<Task<T>>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { asked: None, running: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Latest<K, T> {
    /// Returns an answer when one arrives. `prepare` is called only if work has to start.
    pub fn update<W>(
        &mut self,
        workers: &Workers,
        key: K,
        prepare: impl FnOnce(&K) -> W,
    ) -> Option<T>
    where
        W: FnOnce() -> T + Send + 'static,
    {
        let answer = self.running.as_ref().and_then(Task::poll);
        if answer.is_some() {
            self.running = None;
        }
        if self.running.is_none() && self.asked.as_ref() != Some(&key) {
            self.running = Some(workers.start(prepare(&key)));
            self.asked = Some(key);
        }
        answer
    }
}
