//! Runs work off the UI thread. A [`Job`] can be watched and cancelled, and keeps its last answer.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, mpsc};
use std::thread;

use egui::Ui;
use parking_lot::Mutex;

use super::{facts, palette, widgets};
use crate::{Error, Progress, Result};

#[derive(Default)]
struct Roster {
    started: usize,
    /// By the order in which they started.
    running: BTreeMap<usize, Progress>,
}

/// All the work that the window has under way.
pub(crate) struct Workers {
    context: egui::Context,
    roster: Arc<Mutex<Roster>>,
}

impl Workers {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), roster: Arc::default() }
    }

    /// Starts work whose end nobody waits for, such as freeing a large build.
    pub fn detach(&self, work: impl FnOnce() + Send + 'static) {
        self.spawn(Some(Progress::default()), work);
    }

    /// Work without a `progress` waits for the user, and so does not make the window busy.
    fn spawn<T: Send + 'static>(
        &self,
        progress: Option<Progress>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> mpsc::Receiver<thread::Result<T>> {
        let number = progress.map(|progress| {
            let roster = &mut *self.roster.lock();
            roster.started += 1;
            roster.running.insert(roster.started, progress);
            roster.started
        });
        let (sender, receiver) = mpsc::channel();
        let (context, roster) = (self.context.clone(), self.roster.clone());
        thread::spawn(move || {
            // Nobody listens if the job was dropped, and then its result is not wanted.
            let _ = sender.send(panic::catch_unwind(AssertUnwindSafe(work)));
            if let Some(number) = number {
                roster.lock().running.remove(&number);
            }
            context.request_repaint();
        });
        receiver
    }

    /// How many pieces of work were ever started.
    #[cfg(any(test, feature = "bench"))]
    pub fn started(&self) -> usize {
        self.roster.lock().started
    }

    pub fn is_busy(&self) -> bool {
        !self.roster.lock().running.is_empty()
    }

    /// The progress of the oldest work that says what it is doing.
    pub fn progress(&self) -> Option<Progress> {
        self.roster.lock().running.values().find(|progress| !progress.stage().is_empty()).cloned()
    }

    /// Cancels all work, since a job that waits for another's pass would start that pass again.
    pub fn cancel(&self) {
        self.roster.lock().running.values().for_each(Progress::cancel);
    }
}

/// Work under way. It is cancelled when nobody waits for it any more.
struct Run<A> {
    progress: Progress,
    outcome: mpsc::Receiver<thread::Result<Result<A>>>,
}

impl<A> Drop for Run<A> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Works out the answer `A` to a question `Q` in the background.
pub(crate) struct Job<Q, A> {
    asked: Option<Q>,
    running: Option<Run<A>>,
    /// The last answer with its question. It stays while the next is worked out, and if that fails.
    answered: Option<(Q, A)>,
    /// Why the last run gave no answer.
    failure: Option<Error>,
}

impl<Q, A> Default for Job<Q, A> {
    fn default() -> Self {
        Self { asked: None, running: None, answered: None, failure: None }
    }
}

impl<Q: Clone + Send + 'static, A: Send + 'static> Job<Q, A> {
    /// Starts work, and cancels any that this job has under way.
    pub fn start(
        &mut self,
        workers: &Workers,
        question: Q,
        work: impl FnOnce(&Q, &Progress) -> Result<A> + Send + 'static,
    ) {
        let progress = Progress::default();
        let (watched, asked) = (progress.clone(), question.clone());
        let outcome = workers.spawn(Some(progress.clone()), move || work(&asked, &watched));
        (self.asked, self.running) = (Some(question), Some(Run { progress, outcome }));
    }

    /// Keeps the answer up to date with a question that changes. Call it in every frame. One run
    /// ends before the next starts, so typing quickly skips the questions in between. Returns
    /// whether an answer has just arrived.
    pub fn ask(
        &mut self,
        workers: &Workers,
        question: Q,
        work: impl FnOnce(&Q, &Progress) -> Result<A> + Send + 'static,
    ) -> bool
    where
        Q: PartialEq,
    {
        let has_arrived = self.poll();
        if self.is_due(&question) {
            self.start(workers, question, work);
        }
        has_arrived
    }

    /// Whether [`Self::ask`] would start work for this question.
    pub fn is_due(&self, question: &Q) -> bool
    where
        Q: PartialEq,
    {
        self.running.is_none() && self.asked.as_ref() != Some(question)
    }

    /// Takes the outcome in, if it is ready. Returns whether an answer has just arrived.
    pub fn poll(&mut self) -> bool {
        let Some(outcome) = self.running.as_ref().and_then(|run| run.outcome.try_recv().ok())
        else {
            return false;
        };
        self.running = None;
        // A panic in the work is a bug, and is passed on rather than hidden.
        match outcome.unwrap_or_else(|cause| panic::resume_unwind(cause)) {
            Ok(answer) => {
                (self.answered, self.failure) = (self.asked.clone().zip(Some(answer)), None)
            }
            Err(error) => self.failure = Some(error),
        }
        self.failure.is_none()
    }

    /// Hands the outcome over once it is ready, for a caller that acts on it and keeps what it needs.
    pub fn take(&mut self) -> Option<Result<A>> {
        self.poll();
        match self.failure.take() {
            Some(error) => Some(Err(error)),
            None => self.answered.take().map(|(_, answer)| Ok(answer)),
        }
    }
}

impl<A: Send + 'static> Job<(), A> {
    /// A job that waits for the user in a dialog of the system's.
    pub fn of_dialog(workers: &Workers, dialog: impl FnOnce() -> A + Send + 'static) -> Self {
        let outcome = workers.spawn(None, move || Ok(dialog()));
        Self {
            asked: Some(()),
            running: Some(Run { progress: Progress::default(), outcome }),
            ..Self::default()
        }
    }
}

impl<Q, A> Job<Q, A> {
    /// The last question that work was started for.
    pub fn question(&self) -> Option<&Q> {
        self.asked.as_ref()
    }

    /// The last answer, which may be to an earlier question.
    pub fn answer(&self) -> Option<&A> {
        self.answered.as_ref().map(|(_, answer)| answer)
    }

    pub fn answer_to(&self, question: &Q) -> Option<&A>
    where
        Q: PartialEq,
    {
        self.answered
            .as_ref()
            .filter(|(answered, _)| answered == question)
            .map(|(_, answer)| answer)
    }

    /// The last answer, unless a later run has failed.
    pub fn success(&self) -> Option<&A> {
        self.answer().filter(|_| self.failure.is_none())
    }

    /// Why the last question has no answer.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref().filter(|_| self.running.is_none())
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.failure(), Some(Error::Cancelled))
    }

    /// `None` unless work is under way.
    pub fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|run| &run.progress)
    }

    /// Lets the question that failed be asked again.
    pub fn retry(&mut self) {
        if self.failure().is_some() {
            (self.asked, self.failure, self.answered) = (None, None, None);
        }
    }

    /// Says why there is no answer: it is `waiting` for one, it was stopped, or it failed.
    pub fn explain(&mut self, ui: &mut Ui, waiting: &str) {
        match self.failure() {
            None if waiting.is_empty() => _ = ui.spinner(),
            None => facts::note(ui, waiting),
            Some(Error::Cancelled) => {
                if ui.button("This was stopped. Try again").clicked() {
                    self.retry();
                }
            }
            Some(error) => {
                widgets::wrapped(ui, widgets::foreign(&error.to_string()).color(palette(ui).error));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn until_cancelled(_: &u32, progress: &Progress) -> Result<u32> {
        loop {
            progress.begin("Waiting", 0)?;
            thread::yield_now();
        }
    }

    fn wait_for(workers: &Workers) {
        while workers.is_busy() {
            thread::yield_now();
        }
    }

    #[test]
    fn a_cancelled_job_keeps_its_last_answer_and_is_not_started_again() {
        let (workers, mut job) = (Workers::new(&egui::Context::default()), Job::default());
        job.ask(&workers, 1, |question, _| Ok(question * 10));
        wait_for(&workers);
        assert!(job.ask(&workers, 2, until_cancelled));
        workers.cancel();
        wait_for(&workers);
        assert!(!job.ask(&workers, 2, until_cancelled));
        assert!(job.is_stopped() && !workers.is_busy());
        assert_eq!((job.answer_to(&1), job.answer_to(&2)), (Some(&10), None));
        job.retry();
        assert!(job.is_due(&2));
    }

    #[test]
    fn dropping_a_job_ends_its_work() {
        let (workers, mut job) = (Workers::new(&egui::Context::default()), Job::default());
        job.start(&workers, 1, until_cancelled);
        while workers.progress().is_none() {
            thread::yield_now();
        }
        drop(job);
        wait_for(&workers);
        assert!(workers.progress().is_none());
    }
}
