//! Times things in turns, so that a change in the machine's load touches them alike.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub const RUNS: usize = 9;

/// Seconds, and for a process its peak resident bytes.
pub type Sample = (f64, Option<u64>);
pub type Case<'a> = (String, Box<dyn FnMut() -> Sample + 'a>);

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Dropping the result is not timed.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _kept = std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

pub fn case<'a>(name: &str, mut seconds: impl FnMut() -> f64 + 'a) -> Case<'a> {
    (name.to_owned(), Box::new(move || (seconds(), None)))
}

/// A cold process, up to its end.
pub fn process<'a>(name: &str, line: &[&str]) -> Case<'a> {
    timed_process(name, line, false, 0)
}

/// A cold process, up to its first byte of output.
pub fn process_until_it_prints<'a>(name: &str, line: &[&str]) -> Case<'a> {
    timed_process(name, line, true, 0)
}

/// A cold `check` that is meant to fail, up to its end.
pub fn failing_process<'a>(name: &str, line: &[&str]) -> Case<'a> {
    timed_process(name, line, false, 1)
}

fn timed_process<'a>(name: &str, line: &[&str], until_it_prints: bool, status: i32) -> Case<'a> {
    let mut command = Command::new(line[0]);
    command.args(&line[1..]).stderr(Stdio::null()).stdout(if until_it_prints {
        Stdio::piped()
    } else {
        Stdio::null()
    });
    let run = move || {
        let start = Instant::now();

        let mut child = command.spawn().unwrap();
        let printed = child.stdout.take().map(|mut out| {
            out.read_exact(&mut [0]).unwrap_or_else(|_| panic!("{command:?} printed nothing"));
            let time = start.elapsed();
            child.kill().unwrap();
            time
        });
        let used = child.wait4().unwrap();
        assert!(used.status.code() == Some(status) || until_it_prints, "{command:?} failed");
        (printed.unwrap_or(start.elapsed()).as_secs_f64(), Some(used.rusage.maxrss))
    };
    (name.to_owned(), Box::new(run))
}

/// The yardstick for the machine.
pub fn md5sum<'a>(file: &str) -> Case<'a> {
    let (name, mut run) = process("md5sum", &["md5sum", file]);
    case(&name, move || run().0)
}

/// Prints each median, also as a share of the first, and each peak.
pub fn compare(mut cases: Vec<Case<'_>>) {
    let rounds: Vec<Vec<Sample>> =
        (0..RUNS).map(|_| cases.iter_mut().map(|(_, run)| run()).collect()).collect();
    let time = |at: usize| median(rounds.iter().map(|round| round[at].0));
    for (at, (name, _)) in cases.iter().enumerate() {
        let peak = rounds.iter().filter_map(|round| round[at].1).max();
        let peak = peak.map(|bytes| format!("{:6} MiB", bytes >> 20)).unwrap_or_default();
        println!("  {name:42} {:6.3} s {:6.2} x {peak}", time(at), time(at) / time(0));
    }
}
