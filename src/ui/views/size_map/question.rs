//! Works out the tree that a place in the Size Map shows.

use crate::audit::contents::Sources;
use crate::audit::links::places::Edge;
use crate::audit::memory::loads::Loads;
use crate::audit::size::tree::SizeTree;
use crate::audit::{BuildSize, GroupBy, Measure, by_full_name};
use crate::name::PackageName;
use crate::registry::LoadTree;
use crate::report::{FROM_FILES, contents_notes, counted, coverage_title};
use crate::ui::state::{MapPlace, MapSubject};
use crate::{Build, Progress};

/// With a caption that says what its total counts.
pub(super) fn tree_of(
    build: &Build,
    (place, soft): &(MapPlace, Vec<Edge>),
    progress: &Progress,
) -> crate::Result<(SizeTree, Option<String>)> {
    let is_memory = [Measure::Resident, Measure::FullyStreamed].contains(&place.measure);
    Ok(match &place.subject {
        MapSubject::Packages => {
            let tree = SizeTree::of_packages(build, place.by, place.measure, None, progress)?;
            let caption = (is_memory && tree.branches[0].bytes() > 0)
                .then(|| format!("Each package alone. {FROM_FILES}"));
            (tree, caption)
        }
        MapSubject::WholeBuild => {
            let size = BuildSize::of(build, progress)?;
            let caption = format!(
                "{}. {}",
                coverage_title(size.coverage),
                crate::caveat::messages(&size.caveats).join(" ")
            );
            (size.tree, Some(caption))
        }

        MapSubject::LoadedBy(names) => {
            let assets = names.iter().filter_map(|name| by_full_name(build, name)?.package(build));
            let (assets, loads) =
                (Vec::from_iter(assets), Loads::read(build, progress)?.without(soft));
            let tree = if place.by == GroupBy::Owner {
                SizeTree::of_load(
                    build,
                    &LoadTree::new(&loads.graph, &assets),
                    place.measure,
                    progress,
                )?
            } else {
                SizeTree::of_packages(
                    build,
                    place.by,
                    place.measure,
                    Some(&loads.with(build, &assets)),
                    progress,
                )?
            };
            let remark = if is_memory { FROM_FILES } else { "" };
            let caption = (tree.branches[0].bytes() > 0)
                .then(|| format!("What loads with {}. {remark}", assets_text(names)));
            (tree, caption)
        }
        MapSubject::Inside(package, _) => {
            let contents = Sources::of(build, progress)?.inspect(package)?;
            let notes = contents_notes(&contents).join(" ");
            (
                SizeTree::of_package(&contents),
                Some(format!("As cooked, before compression. {notes}")),
            )
        }
    })
}

pub(super) fn assets_text(names: &[String]) -> String {
    match names {
        [only] => PackageName(only).short_name().to_owned(),
        _ => counted(names.len(), "asset"),
    }
}
