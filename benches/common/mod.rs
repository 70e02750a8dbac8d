//! Timing beside `md5sum`, the yardstick for the machine.

use std::process::{Command, Stdio};
use std::time::Instant;

const RUNS: usize = 9;

/// The project folder from the command line.
pub fn project_path() -> Option<String> {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    if path.is_none() {
        eprintln!("name a project folder to measure");
    }
    path
}

/// Dropping the result is not timed.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _kept = std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// Alternates `md5sum` of a file with `round`, and prints the median of each time.
pub fn compare<const N: usize>(file: &str, names: [&str; N], mut round: impl FnMut() -> [f64; N]) {
    let md5sum = || {
        assert!(Command::new("md5sum").arg(file).stdout(Stdio::null()).status().unwrap().success())
    };
    let rounds: Vec<Vec<f64>> =
        (0..RUNS).map(|_| [&[seconds(md5sum)][..], &round()].concat()).collect();
    let median = |at: usize| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[at]).collect();
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    };
    for (at, name) in ["md5sum"].into_iter().chain(names).enumerate() {
        println!("{name:30} {:6.3} s  {:5.2} x md5sum", median(at), median(at) / median(0));
    }
}
