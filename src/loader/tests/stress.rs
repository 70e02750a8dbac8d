//! Many threads that request, cancel, release, tick and unmount at random.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicUsize};
use std::sync::mpsc;
use std::time::Duration;

use super::*;
use crate::fixture;
use crate::mount::MountEngine;

const THREADS: usize = 4;
const STEPS: usize = 100_000;
const PACKAGES: usize = 120;
const PAKS: usize = 4;

/// Counts the objects that exist, apart from the loader's own books.
struct Counted(Arc<AtomicUsize>);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

fn paks() -> tempfile::TempDir {
    let mut dice = fastrand::Rng::with_seed(1);
    let pak = |number: usize| {
        let mut files = Vec::new();
        for package in (number..PACKAGES).step_by(PAKS) {
            let imports: Vec<String> = (0..dice.usize(..3))
                .map(|_| format!("hard /Game/P{}", dice.usize(..PACKAGES + 3)))
                .collect();
            let imports: Vec<&str> = imports.iter().map(String::as_str).collect();
            files.push((
                format!("Game/Content/P{package}.uasset"),
                fixture::cooked(&format!("/Game/P{package}"), "Material", &imports),
            ));
            files.push((format!("Game/Content/P{package}.uexp"), vec![7; 50]));
        }
        fixture::pak(
            &format!("{number}.pak"),
            &files.iter().map(|(path, bytes)| (path.as_str(), bytes)).collect::<Vec<_>>(),
        )
    };
    fixture::on_disk((0..PAKS).map(pak).collect())
}

struct Run {
    manager: StreamableManager,
    mounts: SharedMounts,
    folder: tempfile::TempDir,
    /// Any thread may take any of them.
    pool: Mutex<Vec<Handle>>,
    /// By step: 1 for a handle that was made, and 10 for each callback.
    calls: Arc<Vec<AtomicU8>>,
    outcomes: Arc<[AtomicUsize; 2]>,
}

impl Run {
    fn options(&self, step: usize, dice: &mut fastrand::Rng) -> LoadOptions {
        self.calls[step].fetch_add(1, SeqCst);
        let [complete, cancel] = [0, 1].map(|kind| {
            let (calls, outcomes) = (self.calls.clone(), self.outcomes.clone());
            move |_: &Handle| {
                calls[step].fetch_add(10, SeqCst);
                outcomes[kind].fetch_add(1, SeqCst);
            }
        });
        LoadOptions::new()
            .priority(dice.i32(-2..3))
            .on_complete(complete)
            .on_cancel(cancel)
            .on_update(|_| ())
    }

    fn take(&self, dice: &mut fastrand::Rng) -> Option<Handle> {
        let mut pool = self.pool.lock();
        dice.choice(0..pool.len()).map(|at| pool.swap_remove(at))
    }

    fn step(&self, step: usize, dice: &mut fastrand::Rng) {
        let pak = self.folder.path().join(format!("{}.pak", dice.usize(..PAKS)));
        let wanted: Vec<_> = (0..dice.usize(1..4))
            .map(|_| SoftObjectPath::new(&format!("/Game/P{}", dice.usize(..PACKAGES))))
            .collect();
        let made = match dice.u8(..100) {
            0..36 => Some(self.manager.request(&wanted, self.options(step, dice)).unwrap()),
            36..38 => {
                Some(self.manager.request(&wanted, self.options(step, dice).stalled()).unwrap())
                    .inspect(Handle::start)
            }
            38..42 => {
                let children: Vec<Handle> =
                    [self.take(dice), self.take(dice)].into_iter().flatten().collect();
                (!children.is_empty())
                    .then(|| self.manager.combine(&children, self.options(step, dice)).unwrap())
            }
            42..62 => self.take(dice).inspect(Handle::cancel).filter(|_| dice.bool()),
            62..72 => self.take(dice).inspect(Handle::release).and(None),
            72..85 => self.take(dice).and(None),
            85..87 => self.take(dice).inspect(|handle| {
                drop((handle.wait(), handle.assets::<Counted>(), handle.warnings()))
            }),
            87..89 => self.mounts.edit(|engine| engine.mount(&pak, None, None)).ok().and(None),
            89 => self.mounts.edit(|engine| engine.unmount(&pak)).ok().and(None),
            _ => {
                self.manager.tick();
                None
            }
        };
        self.pool.lock().extend(made);
    }
}

#[test]
fn after_100_000_mixed_steps_every_callback_has_run_once_and_nothing_is_resident() {
    let (mounts, alive) = (
        SharedMounts::new(MountEngine::new("Game", &Default::default())),
        Arc::new(AtomicUsize::new(0)),
    );
    let (counter, made) = (alive.clone(), Arc::new(AtomicUsize::new(0)));
    let decoded = made.clone();
    let manager = StreamableManager::with_decoder(mounts.clone(), 3, move |_| {
        decoded.fetch_add(1, SeqCst);
        counter.fetch_add(1, SeqCst);
        Ok(Box::new(Counted(counter.clone())))
    });
    let calls = Arc::new((0..STEPS).map(|_| AtomicU8::new(0)).collect());
    let run = Arc::new(Run {
        manager,
        mounts,
        folder: paks(),
        pool: Mutex::default(),
        calls,
        outcomes: Arc::default(),
    });

    let (sender, finished) = mpsc::channel();
    for thread in 0..THREADS {
        let (run, sender, mut dice) =
            (run.clone(), sender.clone(), fastrand::Rng::with_seed(thread as u64));
        std::thread::spawn(move || {
            (thread..STEPS).step_by(THREADS).for_each(|step| run.step(step, &mut dice));
            run.manager.flush();
            sender.send(()).unwrap();
        });
    }
    drop(sender);
    // Far beyond the seconds that it takes: this only turns a deadlock into a failure.
    (0..THREADS).for_each(|_| finished.recv_timeout(Duration::from_secs(900)).unwrap());
    run.pool.lock().clear();
    run.manager.flush();
    run.manager.tick();

    assert!(run.calls.iter().all(|calls| matches!(calls.load(SeqCst), 0 | 11)));
    assert!(
        run.outcomes.iter().chain([&*made]).all(|count| count.load(SeqCst) > 500),
        "{:?} {made:?}",
        run.outcomes
    );
    assert_eq!((run.manager.resident_bytes(), alive.load(SeqCst)), (0, 0));
    assert!(
        run.manager
            .shared()
            .with(|state| state.records.is_empty() && state.pending_callbacks.is_empty())
    );
}
