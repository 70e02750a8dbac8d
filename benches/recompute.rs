//! Times a full recomputation of management, apart from opening, beside `md5sum` of the registry.
//!
//! `cargo bench --no-default-features --bench recompute -- PROJECT`. The computed edges must equal
//! the recorded ones.

mod common;

use common::seconds;
use cookscope::audit::Effect;
use cookscope::manage::{Edits, Mode};
use cookscope::{OpenOptions, Progress, Project};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Some(path) = common::project_path() else { return Ok(()) };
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

    let recompute = || project.reconfigure(&build, &computed, progress).unwrap();
    let edit = || {
        project
            .reconfigure(&build, &what_if, progress)
            .map(|build| (Effect::of(&build, progress).unwrap(), build))
            .unwrap()
    };
    common::compare(&build.info().path, ["recomputation", "what-if, baseline and effect"], || {
        [seconds(recompute), seconds(edit)]
    });
    Ok(())
}
