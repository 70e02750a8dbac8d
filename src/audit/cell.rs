//! The value of a column in a row, and why one may be unknown.

use std::borrow::Cow;

use rayon::prelude::*;

use super::{Column, Node, Shape};
use crate::Build;
use crate::manage::{CookRule, CookTarget, Source};
use crate::name::fold;
use crate::registry::{Origin, PackageId, TagKey};

/// Why a figure is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// The registry has no sizes at all.
    Sizes,
    /// The registry has no references.
    Graph,
    /// The package was not cooked, or none of the managed packages was.
    NotCooked,
    /// The registry has sizes, but none for this package.
    Record,
    /// The primary asset's own package is not in the registry.
    Pruned,
    /// The build has no mounted container.
    Containers,
    /// The package is in none of the mounted containers.
    NotShipped,
}

impl Missing {
    /// What is missing and how to get it, for a user.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Sizes => {
                "This registry has no sizes. Open the cook's Metadata/DevelopmentAssetRegistry.bin to see them."
            }
            Self::Graph => {
                "This registry has no references, so management is unknown. A full cook's Metadata/DevelopmentAssetRegistry.bin has them."
            }
            Self::NotCooked => {
                "Not cooked for this build: editor-only content, a redirector, or base game content in a DLC cook."
            }
            Self::Record => "The cooker recorded no size for this package.",
            Self::Containers => {
                "This build has no containers. Stage or package it, or mount its paks in the Files view."
            }
            Self::NotShipped => {
                "The registry lists this package, but none of the mounted files holds it."
            }
            Self::Pruned => {
                "This primary asset was registered but not cooked, so its own package is not in the registry."
            }
        }
    }
}

/// The value of one column in one row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// The column does not apply, as Primary Type does not to a texture.
    Blank,
    /// It applies, but the build does not tell.
    Unknown(Missing),
    /// Text from the build.
    Text(Cow<'a, str>),
    /// A size in bytes.
    Bytes(u64),
    /// Any other number.
    Count(u64),
    /// A cook rule.
    CookRule(CookRule),
    /// Chunk ids, ascending.
    Chunks(&'a [i32]),
    /// Primary asset ids, sorted.
    Ids(Vec<&'a str>),
}

impl Cell<'_> {
    /// The size or count, if it is one.
    pub fn number(&self) -> Option<u64> {
        match *self {
            Self::Bytes(number) | Self::Count(number) => Some(number),
            _ => None,
        }
    }

    /// The value as plain text, with sizes in bytes. Empty if it is blank or unknown.
    pub(crate) fn plain(&self) -> Cow<'_, str> {
        match self {
            Self::Blank | Self::Unknown(_) => "".into(),
            Self::Text(text) => text.as_ref().into(),
            Self::Bytes(number) | Self::Count(number) => number.to_string().into(),
            Self::CookRule(rule) => rule.name().into(),
            Self::Chunks(chunks) => {
                chunks.iter().map(i32::to_string).collect::<Vec<_>>().join("+").into()
            }
            Self::Ids(ids) => ids.join(", ").into(),
        }
    }
}

/// A column that is ready to be read in one build.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub column: Column,
    tag: Option<TagKey>,
}

impl Cells {
    pub fn new(build: &Build, column: &Column) -> Self {
        let tag = matches!(column, Column::Tag(_)).then(|| build.registry().tag_key(column.tag()));
        Self { column: column.clone(), tag }
    }

    /// Whether it is a tag that this build has never heard of.
    pub fn is_unknown_tag(&self) -> bool {
        self.tag.as_ref().is_some_and(TagKey::is_unknown)
    }

    /// Works out what these rows need all at once, where that is faster than one by one.
    pub fn prepare(&self, build: &Build, rows: &[Node]) {
        if self.column == Column::LoadBytes {
            build.load_sizes().prepare(rows.iter().filter_map(|row| row.package(build)));
        }
    }

    /// False where [`Self::get`] would have to walk the graph.
    pub fn is_ready(&self, build: &Build, row: Node) -> bool {
        self.column != Column::LoadBytes
            || row.package(build).is_none_or(|package| build.load_sizes().is_ready(package))
    }

    /// The largest number among the rows that are ready, or 0.
    pub fn largest(&self, build: &Build, rows: &[Node]) -> u64 {
        let rows = rows.par_iter();
        let of_packages = |figure: fn(&Build, PackageId) -> Option<u64>| {
            rows.clone().filter_map(|row| figure(build, row.package(build)?)).max()
        };
        // Every search asks this of every column, so the usual ones go without making cells.
        let largest = match self.column {
            Column::DiskBytes => rows.filter_map(|row| row.disk_bytes(build)).max(),
            Column::ExclusiveDiskBytes => of_packages(|build, own| build.registry().size(own)),
            Column::ShippedBytes => of_packages(Build::shipped_bytes),
            Column::RetainedBytes => of_packages(Build::retained_bytes),
            Column::TotalUsage => of_packages(|build, own| build.management().total_usage(own)),
            _ if self.column.shape() == Shape::Text => None,
            _ => rows
                .filter(|&&row| self.is_ready(build, row))
                .filter_map(|&row| self.get(build, row).number())
                .max(),
        };
        largest.unwrap_or(0)
    }

    pub fn get<'a>(&self, build: &'a Build, row: Node) -> Cell<'a> {
        let (registry, management) = (build.registry(), build.management());
        let package = row.package(build);
        let id = || row.primary(build).map(|primary| management.id(primary));
        let text = |text: Option<&'a str>| text.map_or(Cell::Blank, |text| Cell::Text(text.into()));
        let size = |size: Option<u64>| {
            size.map_or_else(|| Cell::Unknown(why_no_size(build, row)), Cell::Bytes)
        };
        let no_graph = management.source() == Source::Unavailable;
        match self.column {
            Column::Name => Cell::Text(row.short_name(build)),
            Column::Class => text(row.class(build)),
            Column::Package => {
                package.map_or(Cell::Blank, |package| Cell::Text(registry.name(package)))
            }
            Column::Path => text(package.map(|package| registry.folder(package))),
            Column::PrimaryType => text(id().map(|id| id.asset_type())),
            Column::PrimaryName => text(id().map(|id| id.name())),
            Column::PrimaryId => text(id().map(|id| id.as_str())),
            Column::DiskBytes => size(row.disk_bytes(build)),
            Column::ExclusiveDiskBytes => size(package.and_then(|package| registry.size(package))),
            Column::LoadBytes | Column::RetainedBytes if no_graph => Cell::Unknown(Missing::Graph),
            Column::RetainedBytes => {
                size(package.and_then(|package| build.retained_bytes(package)))
            }
            Column::LoadBytes => size(package.and_then(|package| build.load_bytes(package))),
            Column::ShippedBytes => {
                match package.map(|package| (package, build.shipped_bytes(package))) {
                    Some((_, Some(bytes))) => Cell::Bytes(bytes),
                    _ if !build.has_shipped_sizes() => Cell::Unknown(Missing::Containers),
                    Some((package, _)) if registry.is_cooked(package) => {
                        Cell::Unknown(Missing::NotShipped)
                    }
                    Some(_) => Cell::Unknown(Missing::NotCooked),
                    None => Cell::Unknown(Missing::Pruned),
                }
            }
            Column::Chunks => {
                Cell::Chunks(package.map_or(&[], |package| management.chunks(package)))
            }
            Column::ManagedPackages => match row.primary(build) {
                Some(_) if no_graph => Cell::Unknown(Missing::Graph),
                Some(primary) => Cell::Count(management.managed(primary).len() as u64),
                None => Cell::Blank,
            },
            Column::TotalUsage | Column::CookRule | Column::CookedIn | Column::Managers
                if no_graph =>
            {
                Cell::Unknown(Missing::Graph)
            }
            Column::CookedIn => text(package.map(|package| {
                match [CookTarget::Development, CookTarget::Production]
                    .map(|target| management.would_cook(package, target) == Some(true))
                {
                    [true, true] => "both",
                    [true, false] => "development",
                    [false, true] => "production",
                    [false, false] => "neither",
                }
            })),
            Column::TotalUsage => package
                .and_then(|package| management.total_usage(package))
                .map_or(Cell::Unknown(Missing::Pruned), Cell::Count),
            Column::CookRule => package
                .and_then(|package| management.cook_rule(package))
                .map_or(Cell::Blank, Cell::CookRule),
            Column::Managers => {
                let managers = package.into_iter().flat_map(|package| management.managers(package));
                let mut ids: Vec<&str> =
                    managers.map(|manager| management.id(manager).as_str()).collect();
                ids.sort_unstable_by(|a, b| fold::cmp(a, b));
                Cell::Ids(ids)
            }
            Column::Tag(_) => package
                .zip(self.tag.as_ref())
                .and_then(|(package, key)| registry.tag(package, key))
                .map_or(Cell::Blank, Cell::Text),
        }
    }
}

fn why_no_size(build: &Build, row: Node) -> Missing {
    match row.package(build) {
        _ if !build.registry().has_sizes() => Missing::Sizes,
        None => Missing::Pruned,
        Some(package) if !build.registry().is_cooked(package) => Missing::NotCooked,
        Some(_) if build.registry().size_origin() != Some(Origin::Recorded) => Missing::NotShipped,
        Some(_) => Missing::Record,
    }
}

/// The value of a tag that is a number, or the product of one such as `512x512`.
pub(super) fn tag_number(text: &str) -> Option<f64> {
    let factor = |part: &str| {
        let part = part.trim();
        // The check keeps out words that parse as floats, such as `NaN` and `Infinity`.
        part.bytes()
            .all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte))
            .then(|| part.parse::<f64>().ok())?
    };
    text.split(['x', 'X', '×', '*'])
        .map(factor)
        .product::<Option<f64>>()
        .filter(|product| product.is_finite())
}
