//! Work on a build that is open already.

use cookscope::audit::{Effect, Query, Source, Table};
use cookscope::manage::{Edits, Mode};
use cookscope::{OpenOptions, Progress, Project};

use crate::timing::{case, compare, md5sum, seconds};
use crate::{Result, Subject};

pub fn run(subject: &Subject) -> Result {
    let progress = &Progress::default();
    let project = Project::discover(&subject.folder, progress)?;
    let open = || project.open(&project.builds()[0], &OpenOptions::default(), progress).unwrap();
    let (build, mut computed, mut what_if, mut edits) =
        (open(), OpenOptions::default(), OpenOptions::default(), Edits::default());
    computed.management = Mode::Computed;
    edits.asset_type("Map").chunk = Some(Some(1));
    what_if.what_if = Some(edits);

    let under = |options| project.reconfigure(&build, options, progress).unwrap();
    let (recorded, again) = (build.management(), under(&computed));
    let edges: usize =
        recorded.primary_assets().map(|primary| recorded.managed(primary).len()).sum();
    assert_eq!(edges, subject.facts.manage_edges);
    for primary in recorded.primary_assets() {
        assert!(
            again.management().managed(primary).eq(recorded.managed(primary)),
            "{} differs",
            recorded.id(primary)
        );
    }

    subject.announce("Analysis")?;
    let edit = || {
        let edited = under(&what_if);
        (Effect::of(&edited, progress).unwrap(), edited)
    };
    // A build keeps its answers, so these open it anew.
    let retained = || {
        let build = open();
        let sort = "retained_bytes".parse().unwrap();
        let mut query = Query::new([Source::All]);
        query.sort = sort;
        seconds(|| Table::read(&build, &query, progress).unwrap())
    };
    let findings = || {
        let build = open();
        seconds(|| cookscope::bench::findings(&build))
    };
    let folder = tempfile::tempdir()?;
    compare(vec![
        md5sum(&subject.registry),
        case("recomputing management", || seconds(|| under(&computed))),
        case("a what-if, its baseline and its effect", || seconds(edit)),
        case("retained sizes", retained),
        case("findings", findings),
        case("writing a snapshot", || {
            seconds(|| {
                build.save_labelled_snapshot("Large", None, folder.path().join("A")).unwrap()
            })
        }),
    ]);
    Ok(())
}
