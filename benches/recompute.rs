//! Times a full recomputation of management, apart from opening, beside `md5sum` of the registry.
//!
//! `cargo bench --no-default-features --bench recompute -- PROJECT`. The computed edges must equal
//! the recorded ones.

use std::process::{Command, Stdio};
use std::time::Instant;

use cookscope::audit::Effect;
use cookscope::manage::{Edits, Mode};
use cookscope::{OpenOptions, Progress, Project};

const RUNS: usize = 9;

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _kept = work();
    start.elapsed().as_secs_f64()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Some(path) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) else {
        eprintln!("name a project folder to measure");
        return Ok(());
    };
    let progress = &Progress::default();
    let project = Project::discover(path, progress)?;
    let (mut computed, mut what_if, mut edits) =
        (OpenOptions::default(), OpenOptions::default(), Edits::default());
    let build = project.open(&project.builds()[0], &computed, progress)?;
    computed.management = Mode::Computed;
    edits.asset_type("Map").chunk = Some(Some(1));
    what_if.what_if = Some(edits);

    let again = project.reconfigure(&build, &computed, progress)?;
    let (recorded, again) = (build.management(), again.management());
    let edges: usize =
        recorded.primary_assets().map(|primary| recorded.managed(primary).len()).sum();
    assert!(edges > 0, "the project has no recorded manage edges");
    assert!(again.primary_assets().eq(recorded.primary_assets()), "the primary assets differ");
    for primary in recorded.primary_assets() {
        assert!(
            again.managed(primary).eq(recorded.managed(primary)),
            "{} differs",
            recorded.id(primary)
        );
    }
    println!("{edges} computed edges equal the recorded ones");

    let md5sum = || {
        assert!(
            Command::new("md5sum")
                .arg(&build.info().path)
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        )
    };
    let recompute = || project.reconfigure(&build, &computed, progress).unwrap();
    let edit = || {
        project
            .reconfigure(&build, &what_if, progress)
            .map(|build| (Effect::of(&build, progress).unwrap(), build))
            .unwrap()
    };
    let rounds: Vec<[f64; 3]> =
        (0..RUNS).map(|_| [seconds(md5sum), seconds(recompute), seconds(edit)]).collect();
    let medians = [0, 1, 2].map(|at| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[at]).collect();
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    });
    for (name, time) in
        ["md5sum", "recomputation", "what-if, baseline and effect"].into_iter().zip(medians)
    {
        println!("{name:30} {time:6.3} s  {:5.2} x md5sum", time / medians[0]);
    }
    Ok(())
}
