//! The sheet for artists: each texture that a plan changes, with its picture, its sizes and its maps.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Document, number};
use crate::audit::contents::{self, pictures};
use crate::audit::plan::{Plan, Step};
use crate::audit::textures::model::{TextureChange, TextureModel};
use crate::audit::{Measure, short_name};
use crate::registry::PackageId;
use crate::size_text::{counted, listed};
use crate::{Build, Error, Progress, Result};

const PICTURE_SIDE: usize = 96;
/// A browser still opens a page with so many.
const MAX_PICTURES: usize = 4000;
const MAX_MAPS: usize = 6;

#[derive(Default)]
struct Work {
    change: TextureChange,
    saved_bytes: u64,
    steps: Vec<String>,
}

/// The maps that use a texture, apart from those that the plan takes out.
fn maps_using(build: &Build, package: PackageId, removed: &foldhash::HashSet<PackageId>) -> String {
    let management = build.management();
    let managers = management.managers(package).filter_map(|primary| management.package(primary));
    let maps = managers.filter(|map| build.class_of(*map) == "World" && !removed.contains(map));
    let mut names = Vec::from_iter(maps.map(|map| short_name(build, map)));
    names.sort_unstable();
    if names.len() > MAX_MAPS + 1 {
        let more = names.drain(MAX_MAPS..).len();
        names.push(format!("{more} more"));
    }
    if names.is_empty() {
        "None known".to_owned()
    } else {
        listed(&Vec::from_iter(names.iter().map(String::as_str)))
    }
}

/// A texture that cannot be decoded has no picture.
fn png(build: &Build, package: PackageId, progress: &Progress) -> Result<Option<Vec<u8>>> {
    progress.advance(1)?;
    let mut bytes = Vec::new();
    match pictures::thumbnail(build, package, PICTURE_SIDE, progress) {
        Ok(Some(picture)) => Ok(picture.write_png(&mut bytes).is_ok().then_some(bytes)),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Ok(None) | Err(_) => Ok(None),
    }
}

/// `None` if none of the steps, which have their numbers, changes a texture.
pub(super) fn texture_sheet(
    build: &Build,
    plan: &Plan,
    steps: &[(usize, &Step)],
    progress: &Progress,
) -> Result<Option<Document>> {
    let mut work = BTreeMap::<PackageId, Work>::new();
    for (number, step) in steps {
        let Some(change) = step.texture_change else { continue };
        for row in &step.packages {
            let one = work.entry(row.package).or_default();
            (one.change, one.saved_bytes) =
                (one.change.and(change), one.saved_bytes + row.saved_bytes);
            one.steps.push(number.to_string());
        }
    }
    if work.is_empty() {
        return Ok(None);
    }
    let mut work = Vec::from_iter(work);
    work.sort_by_key(|(_, one)| std::cmp::Reverse(one.saved_bytes));
    let pictured = &work[..work.len().min(MAX_PICTURES)];
    progress.begin("Drawing the textures", pictured.len() as u64)?;
    let pngs = pictured
        .par_iter()
        .map(|(package, _)| png(build, *package, progress))
        .collect::<Result<Vec<_>>>()?;

    let contents = contents::read(build, progress)?;
    let removed = plan
        .taken()
        .flat_map(|step| &step.packages)
        .filter(|row| row.is_removed)
        .map(|row| row.package)
        .collect();
    let row = |(package, Work { change, steps, .. }): &(PackageId, Work)| {
        let model = TextureModel::of(build, Some(contents), *package);
        let state = |change: TextureChange| {
            let Some(model) = &model else { return "—".to_owned() };
            let ((width, height), bytes) = (
                model.size_after(change),
                build.cooked_size(*package).without(model.saved(build, Measure::Cooked, change)),
            );
            let form = if model.uncompressed.is_some() && !change.compress {
                ", uncompressed"
            } else {
                ""
            };
            format!("{width}x{height}{form}, {}", number::marked_size(bytes))
        };
        let name = build.registry().name(*package).into_owned();
        vec![
            name,
            state(TextureChange::default()),
            state(*change),
            steps.join(", "),
            maps_using(build, *package, &removed),
        ]
    };
    let mut document = Document::default();
    document
        .heading(1, format!("{} to change in {}", counted(work.len(), "texture"), build.info().id));
    document.text("The largest saving comes first. The sizes are cooked ones, before the containers' compression.");
    for (number, step) in steps.iter().filter(|(_, step)| step.texture_change.is_some()) {
        document.text(format!("Step {number}. {}. {} {}", step.title, step.how, step.risk));
    }
    let heading =
        ["Texture", "Now", "After", "Steps", "Maps that use it"].map(str::to_owned).into();
    document.pictured_table(heading, work.iter().map(row).collect(), pngs);
    Ok(Some(document))
}
