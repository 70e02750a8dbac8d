//! Finds the places in a package that hold its references: nodes, variables, actors, rows and properties.
//!
//! It needs no mappings. A value counts only if reading it ends exactly at its stated size, so what
//! is not understood gives no place, and never a wrong one.

mod hits;
mod kinds;
mod pins;
mod tails;
mod targets;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod titles;
mod values;

use hits::{ExportHits, HitReader};
use rayon::prelude::*;
use serde::Serialize;
use targets::Targets;

use super::Objects;
use crate::FormatError;
use crate::format::{Cursor, ExpansionLimit, Result};

/// What sort of thing holds a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlaceKind {
    Parent,
    Interface,
    /// A Blueprint node or a material expression.
    Node,
    Variable,
    Component,
    Actor,
    /// A row of a data table.
    Row,
    /// A compiled function in a cook.
    Function,
    Property,
    /// Something that the engine makes from another place.
    Derived,
}

/// One place that holds a reference. Programs rely on the names of its fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Place {
    /// The name of the object that holds it. Names repeat across graphs and actors.
    pub export: String,
    pub class: Option<String>,
    pub kind: PlaceKind,
    /// A node's graphs from the outermost on, joined by `/`; or a compiled function's name.
    pub graph: Option<String>,
    /// An actor's label.
    pub actor: Option<String>,
    /// A path such as `Materials[2]` or `Pins.Class.Default`.
    pub property: Option<String>,
    pub soft: bool,
    /// What a user would search for, such as `Cast To BP_Boss`.
    pub title: Option<String>,
}

impl Place {
    fn text_bytes(&self) -> usize {
        let texts = [&self.class, &self.graph, &self.actor, &self.property, &self.title];
        self.export.len() + texts.into_iter().flatten().map(String::len).sum::<usize>()
    }
}

/// The places of each of `packages`, in the order of the exports. `bytes` are the package from the
/// start of its header to [`Objects::values_end`].
pub(crate) fn find_places(
    objects: &Objects,
    bytes: &[u8],
    packages: &[&str],
) -> Result<Vec<Vec<Place>>> {
    let targets = Targets::new(objects, packages);
    let limit = expansion_limit(objects, bytes);
    let exports = read_exports(objects, bytes, &targets, &limit)?;

    let mut places = vec![Vec::new(); packages.len()];
    for (object, export) in (1..).zip(&exports) {
        let mut seen = foldhash::HashSet::default();
        for hit in &export.hits {
            let place = kinds::place_of(objects, &exports, &targets, object, hit);
            limit.spend(place.text_bytes())?;
            if export.hits.len() == 1
                || seen.insert((hit.target, place.property.clone(), place.soft))
            {
                places[hit.target].push(place);
            }
        }
    }
    places.iter_mut().for_each(hide_derived);
    Ok(places)
}

/// The object name and the label of each actor that has one. `bytes` are as for [`find_places`].
pub(crate) fn find_actor_labels(objects: &Objects, bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let (targets, limit) = (Targets::new(objects, &[]), expansion_limit(objects, bytes));
    let mut labels = Vec::new();
    for (object, export) in (1..).zip(read_exports(objects, bytes, &targets, &limit)?) {
        if let Some((label, name)) =
            export.actor_label.and_then(|label| Some((label, objects.full_name(object)?)))
        {
            limit.spend(name.len())?;
            labels.push((name.into_owned(), label.decode().into_owned()));
        }
    }
    Ok(labels)
}

fn expansion_limit(objects: &Objects, bytes: &[u8]) -> ExpansionLimit {
    let table_bytes = 64 * objects.exports.len() + 8 * objects.dependencies.len();
    ExpansionLimit::for_size(bytes.len() + table_bytes)
}

fn read_exports<'a>(
    objects: &'a Objects,
    bytes: &'a [u8],
    targets: &'a Targets<'a>,
    limit: &'a ExpansionLimit,
) -> Result<Vec<ExportHits<'a>>> {
    check_data(objects, bytes)?;
    let tags = objects.tags(fitting_version(objects, bytes));
    let numbers = (1..objects.exports.len() as i32 + 1).into_par_iter().with_min_len(256);
    let new_reader = || HitReader::new(objects, tags, targets, limit);
    numbers.map_init(new_reader, |reader, object| reader.read_export(object, bytes)).collect()
}

/// Refuses exports that run past the file, or that share their bytes and so would be read again and again.
fn check_data(objects: &Objects, bytes: &[u8]) -> Result<()> {
    if objects.values_end() > bytes.len() as u64 {
        return Err(FormatError::cut_short(
            "exports",
            0,
            objects.values_end() as usize,
            bytes.len(),
        ));
    }
    let sizes = objects.exports.iter().map(|export| export.data.end - export.data.start);
    if objects.is_tagged && sizes.fold(0, u64::saturating_add) > bytes.len() as u64 {
        return Err(FormatError::damaged("export table", 0, "its exports overlap".to_owned()));
    }
    Ok(())
}

/// Of the versions that the header allows, the first under which the first export's tags come to an end.
fn fitting_version(objects: &Objects, bytes: &[u8]) -> u32 {
    let data = objects
        .exports
        .first()
        .and_then(|export| bytes.get(export.data.start as usize..export.data.end as usize));
    let skip_tags = |version| -> Result<()> {
        let (tags, mut cursor) =
            (objects.tags(version), Cursor::new(data.unwrap_or_default(), "properties"));
        tags.start_export(&mut cursor)?;
        while let Some(tag) = tags.next(&mut cursor)? {
            cursor.take(tag.size)?;
        }
        Ok(())
    };
    objects
        .versions
        .iter()
        .copied()
        .find(|&version| skip_tags(version).is_ok())
        .unwrap_or(objects.versions[0])
}

/// A derived place is kept only where no other of the same softness explains the reference.
fn hide_derived(places: &mut Vec<Place>) {
    for soft in [false, true] {
        if places.iter().any(|place| place.soft == soft && place.kind != PlaceKind::Derived) {
            places.retain(|place| place.soft != soft || place.kind != PlaceKind::Derived);
        }
    }
}
