//! The primary asset types, classes and chunks of a build, with what each holds.

use std::collections::BTreeMap;

use crate::Build;
use crate::audit::Node;
use crate::name::{PrimaryAssetId, fold};
use crate::registry::Total;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facet {
    pub name: String,
    /// Its cooked packages and their own bytes.
    pub cooked: Total,
    pub uncooked: usize,
}

impl Facet {
    fn add(&mut self, build: &Build, row: Node) {
        match row.package(build).filter(|&package| build.registry().is_cooked(package)) {
            Some(package) => self.cooked.add(build.registry().size(package)),
            None => self.uncooked += 1,
        }
    }
}

/// Each row that is a primary asset, with its id.
pub(in crate::audit) fn primary_rows(
    build: &Build,
) -> impl Iterator<Item = (Node, &PrimaryAssetId)> {
    let management = build.management();
    let carriers = management
        .primaries
        .carriers()
        .into_iter()
        .map(|(package, primary)| (Node::Package(package), primary));
    let pruned =
        management.primary_assets().filter(|&primary| management.package(primary).is_none());
    carriers
        .chain(pruned.map(|primary| (Node::Primary(primary), primary)))
        .map(|(row, primary)| (row, management.id(primary)))
}

/// Sorted by name.
pub(crate) fn types(build: &Build) -> Vec<Facet> {
    let mut types = BTreeMap::new();
    for (row, id) in primary_rows(build) {
        let new = || Facet { name: id.asset_type().to_owned(), ..Facet::default() };
        types.entry(id.asset_type().to_ascii_lowercase()).or_insert_with(new).add(build, row);
    }
    types.into_values().collect()
}

/// Largest first. A package counts once for each class that it holds an asset of, as a table of that class lists it.
pub(crate) fn classes(build: &Build) -> Vec<Facet> {
    classes_of_first_assets(build, usize::MAX)
}

/// Largest first. A package counts under the class of its main asset alone, so these add up to the build.
pub(crate) fn main_classes(build: &Build) -> Vec<Facet> {
    let mut classes = classes_of_first_assets(build, 1);
    classes.retain(|class| class.cooked.count > 0);
    classes
}

fn classes_of_first_assets(build: &Build, assets_counted: usize) -> Vec<Facet> {
    let registry = build.registry();
    let mut classes: Vec<_> = registry
        .class_names()
        .iter()
        .map(|name| (Facet { name: name.clone(), ..Facet::default() }, None))
        .collect();
    for package in registry.packages() {
        for asset in registry.assets(package).take(assets_counted) {
            let (facet, last) = &mut classes[asset.class_index()];
            if last.replace(package) != Some(package) {
                facet.add(build, Node::Package(package));
            }
        }
    }
    let weight = |facet: &Facet| (facet.cooked.bytes, facet.cooked.count);
    classes.sort_by(|a, b| {
        weight(&b.0).cmp(&weight(&a.0)).then_with(|| fold::cmp(&a.0.name, &b.0.name))
    });
    classes.into_iter().map(|(facet, _)| facet).collect()
}

/// Ascending, each with its id.
pub(crate) fn chunks(build: &Build) -> Vec<(i32, Facet)> {
    let facet = |(&chunk, &cooked): (&i32, &Total)| {
        (chunk, Facet { name: format!("Chunk {chunk}"), cooked, uncooked: 0 })
    };
    build.management().chunk_totals().iter().map(facet).collect()
}
