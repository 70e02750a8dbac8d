//! The headers of packages: as the editor saves them, as the cooker writes them, and in IoStore.

mod custom_versions;
mod layout;
mod objects;
pub(crate) mod places;
mod properties;
mod summary;
mod tables;
mod tags;
#[cfg(test)]
mod tests;
pub(crate) mod thumbnails;
pub(crate) mod write;
pub(crate) mod write_editor;
#[cfg(any(test, fuzzing))]
pub(crate) mod write_properties;
pub(crate) mod zen;
mod zen_objects;
pub(crate) mod zen_ue4;

pub(crate) use layout::{BulkEntry, ExportClass, ExportEntry, Layout};
pub(crate) use objects::Objects;
pub(crate) use places::{Place, PlaceKind, find_actor_labels, find_places};
pub(crate) use properties::{Properties, Property};
pub(crate) use summary::{header_size, is_cooked};
pub(crate) use tables::{asset_properties, layout, names, read};
pub(crate) use zen_objects::OutsideNames;

/// An asset that a header lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HeaderAsset {
    pub name: String,
    /// A short name, or a path such as `/Script/Engine.World`.
    pub class: String,
    /// Only the editor saves tags.
    pub tags: Vec<(String, String)>,
}

/// A package that a header refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dependency {
    pub package: String,
    pub hard: bool,
    pub in_game: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub assets: Vec<HeaderAsset>,
    /// The cooker leaves soft ones out.
    pub dependencies: Vec<Dependency>,
    pub is_cooked: bool,
}
