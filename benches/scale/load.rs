//! Times loading 10,000 compressed packages on two threads, beside only reading their files on two.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use cookscope::loader::{LoadOptions, SharedMounts, StreamableManager};
use cookscope::mount::{File, MountEngine};

use crate::timing::{RUNS, median};

const PACKAGES: usize = 10_000;
const THREADS: usize = 2;

/// Gives the seconds and the bytes. The files were looked up before.
fn read(files: &[File<'_>], keeps: bool) -> (f64, u64) {
    let (start, next) = (Instant::now(), AtomicUsize::new(0));
    let share = || {
        let (mut kept, mut bytes) = (Vec::new(), 0);
        while let Some(file) = files.get(next.fetch_add(1, Relaxed)) {
            let content = file.read().unwrap();
            bytes += content.len() as u64;
            kept.extend(keeps.then_some(content));
        }
        (kept, bytes)
    };
    let shares = std::thread::scope(|scope| {
        [(); THREADS].map(|()| scope.spawn(share)).map(|thread| thread.join().unwrap())
    });
    (start.elapsed().as_secs_f64(), shares.iter().map(|share| share.1).sum())
}

/// The same, from starting the manager to the end of the wait.
fn load(mounts: &SharedMounts, names: &[String], keeps: bool) -> (f64, u64) {
    let start = Instant::now();
    let manager = match keeps {
        true => StreamableManager::new(mounts.clone(), THREADS),
        false => StreamableManager::with_decoder(mounts.clone(), THREADS, |_| Ok(Box::new(()))),
    };
    let handle = manager.request(names, LoadOptions::new()).unwrap();
    handle.wait();
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(handle.warnings(), [""; 0]);
    let bytes = manager.resident_bytes();
    drop(handle);
    manager.tick();
    (seconds, bytes)
}

pub fn run() -> crate::Result {
    println!("\nLoading {PACKAGES} packages");
    let names: Vec<String> = (0..PACKAGES).map(|number| format!("/Game/P{number}")).collect();
    for mean_kb in [4, 32, 128] {
        let (folder, mut engine) =
            (tempfile::tempdir()?, MountEngine::new("Game", &Default::default()));
        let pak = folder.path().join("packages.pak");
        cookscope::bench::write_packages(&pak, PACKAGES, mean_kb << 10)?;
        engine.mount(&pak, None, None)?;
        let (files, mounts) =
            (Vec::from_iter(engine.mounts()[0].files()), SharedMounts::new(engine.clone()));

        for (keeps, fate) in [(true, "kept"), (false, "dropped")] {
            let rounds: Vec<_> =
                (0..RUNS).map(|_| [read(&files, keeps), load(&mounts, &names, keeps)]).collect();
            assert!(rounds.iter().all(|[read, loaded]| read.1 == loaded.1));
            let [reading, loading] =
                [0, 1].map(|at| median(rounds.iter().map(|round| round[at].0)));
            let speed = 100.0 * reading / loading;
            println!(
                "{mean_kb:4} KB each, {fate:7}: reading {reading:.3} s, loading {loading:.3} s, {speed:.0}% of the speed"
            );
        }
    }
    Ok(())
}
