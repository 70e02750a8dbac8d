//! The labels of a map's external actors. A cook keeps only their object names, such as
//! `StaticMeshActor_UAID_9C6B…`, and the editor's outliner shows only their labels.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::places::{Edge, Place, read_editor_file};
use crate::format::package::find_actor_labels;
use crate::mount::path;
use crate::name::PackageName;
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// Only the registries of later engines list external actors, and give them this tag.
const LABEL_TAG: &str = "ActorLabel";

/// What the files of one map's actors say.
#[derive(Debug, Default)]
struct Labels {
    by_object_name: HashMap<String, String>,
    /// Why the first file that gave no labels cannot be read.
    problem: Option<String>,
}

/// By their folder.
#[derive(Default)]
struct KnownLabels(Mutex<HashMap<String, Arc<Labels>>>);

/// The folder in `Content` that has the external actors of this map, or of the map of this cell.
pub(super) fn folder_of(build: &Build, package: PackageId) -> Option<String> {
    let name = build.registry().name(package);
    let map = PackageName(&name).generator().unwrap_or(&name);
    let actors = PackageName(map).external_actors_folder()?;
    let files = build.content.source_project.paths_of(&actors);
    files.map(|file| path::stem(&file).to_owned()).find(|folder| build.files.has_folder(folder))
}

/// The labels for the places of one reference in a cooked map or cell.
#[derive(Default)]
pub(super) struct Labelled {
    /// In the order of the places: the label of each that is in an external actor.
    pub labels: Vec<Option<String>>,
    /// Why a file cannot be read, if an actor is left without a label.
    pub problem: Option<String>,
}

/// Looks in the registry, and for the rest in the `folder` of the map's actors. Only Cancel fails it.
pub(super) fn label(
    build: &Build,
    (from, to): Edge,
    places: &[Place],
    folder: Option<&str>,
    progress: &Progress,
) -> Result<Labelled> {
    let registry = build.registry();
    let map = registry.owning_package(from).unwrap_or(from);
    let tagged = LazyCell::new(|| {
        let referencers = registry.graph.references.backward().targets(to.0).iter();
        let actors = referencers.map(|&actor| PackageId(actor));
        let actors = actors.filter(|&actor| registry.owning_package(actor) == Some(map));
        let assets = actors.filter_map(|actor| registry.main_asset(actor));
        HashMap::from_iter(assets.filter_map(|asset| Some((asset.name(), asset.tag(LABEL_TAG)?))))
    });
    let mut found = Labelled::default();
    for name in places.iter().map(|place| place.actor.as_deref()) {
        let mut label = name.and_then(|name| tagged.get(name)).map(ToString::to_string);
        if let (None, Some(name), Some(folder)) = (&label, name, folder) {
            let in_files = labels_in(build, folder, progress)?;
            label = in_files.by_object_name.get(name).cloned();
            if label.is_none() {
                found.problem.clone_from(&in_files.problem);
            }
        }
        found.labels.push(label);
    }
    Ok(found)
}

/// Reads all the files in the folder once, since their names do not tell which actor they hold.
fn labels_in(build: &Build, folder: &str, progress: &Progress) -> Result<Arc<Labels>> {
    let known = &build.content.cache.get_or_make(KnownLabels::default).0;
    if let Some(labels) = known.lock().get(folder) {
        return Ok(labels.clone());
    }
    let (mut files, mut errors) = build.files.walk(folder, |_| true, progress)?;
    files.retain(|file| path::extension(file).eq_ignore_ascii_case("uasset"));
    let read = |file: &String| {
        progress.advance(0).map(|()| read_editor_file(build, file, find_actor_labels))
    };
    let mut labels = Labels::default();
    for of_file in files.par_iter().map(read).collect::<Result<Vec<_>>>()? {
        match of_file {
            Ok(found) => labels.by_object_name.extend(found),
            Err(error) => errors.push(error),
        }
    }
    labels.problem = errors.first().map(ToString::to_string);
    let labels = Arc::new(labels);
    known.lock().insert(folder.to_owned(), labels.clone());
    Ok(labels)
}
