//! Times the retained sizes of all packages, apart from opening, beside `md5sum` of the registry.
//!
//! `cargo bench --no-default-features --bench retained -- PROJECT`. A build keeps its answer, so
//! each run opens it anew.

mod common;

use cookscope::{OpenOptions, Progress, Project};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Some(path) = common::project_path() else { return Ok(()) };
    let progress = &Progress::default();
    let project = Project::discover(path, progress)?;
    let info = &project.builds()[0];
    common::compare(&info.path, ["retained sizes"], || {
        let build = project.open(info, &OpenOptions::default(), progress).unwrap();
        let (registry, mut sum) = (build.registry(), 0);
        let time = common::seconds(|| {
            sum = registry.packages().filter_map(|own| build.retained_bytes(own)).sum()
        });
        let own: u64 = registry.packages().filter_map(|own| registry.size(own)).sum();
        assert!(sum > own, "no package retains another");
        [time]
    });
    Ok(())
}
