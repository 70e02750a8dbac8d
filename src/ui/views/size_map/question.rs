//! Works out the tree that a place in the Size Map shows.

use crate::audit::totals::size_tree::SizeTree;
use crate::audit::{BuildSize, Measure, by_full_name, memory};
use crate::name::PackageName;
use crate::report::number::counted;
use crate::report::{FROM_FILES, contents_notes, coverage_title};
use crate::ui::state::map_place::{MapPlace, MapSubject};
use crate::{Build, Cause};

/// With a caption that says what its total counts, or else why it is empty.
pub(super) fn tree_of(build: &Build, place: &MapPlace) -> (SizeTree, Option<String>) {
    let is_memory = [Measure::RESIDENT, Measure::FULLY_STREAMED].contains(&place.measure);
    match &place.subject {
        MapSubject::Packages => {
            let tree = SizeTree::new(build, place.by, place.measure);
            let caption = (is_memory && tree.branches[0].bytes() > 0)
                .then(|| format!("Each package alone. {FROM_FILES}"));
            (tree, caption)
        }
        MapSubject::WholeBuild => match BuildSize::unless_stopped(build) {
            Some(size) => {
                let caption = format!(
                    "{}. {}",
                    coverage_title(size.coverage),
                    crate::caveat::messages(&size.caveats).join(" ")
                );
                (size.tree, Some(caption))
            }
            None => (SizeTree::empty(), Some(Cause::Cancelled.explanation().to_owned())),
        },
        MapSubject::LoadedBy(names) => {
            let assets = names.iter().filter_map(|name| by_full_name(build, name)?.package(build));
            let loaded = memory::loaded_with(build, &Vec::from_iter(assets));
            let tree = SizeTree::of_some(build, place.by, place.measure, Some(&loaded));
            let remark = if is_memory { FROM_FILES } else { "" };
            let caption = (tree.branches[0].bytes() > 0)
                .then(|| format!("What loads with {}. {remark}", assets_text(names)));
            (tree, caption)
        }
        MapSubject::Inside(package, _) => {
            match build.package_sources().and_then(|sources| sources.inspect(package)) {
                Ok(contents) => {
                    let notes = contents_notes(&contents).join(" ");
                    (
                        SizeTree::of_package(&contents),
                        Some(format!("As cooked, before compression. {notes}")),
                    )
                }
                Err(error) => (SizeTree::empty(), Some(error.to_string())),
            }
        }
    }
}

pub(super) fn assets_text(names: &[String]) -> String {
    match names {
        [only] => PackageName(only).short_name().to_owned(),
        _ => counted(names.len(), "asset"),
    }
}
