//! The columns of the audit table. Each is declared once, for display, sorting, search and export.

use std::borrow::Cow;
use std::str::FromStr;

use super::Node;
use crate::manage::{CookRule, CookTarget, Source};
use crate::name::{self, fold};
use crate::registry::{Origin, TagKey};
use crate::{Build, Error};

/// A column of the audit table. It parses from its [key](Self::key).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// The main asset's name.
    Name,
    /// The main asset's class.
    Class,
    /// For a primary asset, the bytes of all that it manages; otherwise its own.
    DiskBytes,
    /// The package's own cooked bytes.
    ExclusiveDiskBytes,
    /// The package's bytes on disk in the containers.
    ShippedBytes,
    /// What leaves the build with it.
    RetainedBytes,
    /// Its own bytes and those of its hard dependencies.
    LoadBytes,
    /// The sum of its managers' priorities.
    TotalUsage,
    /// How many packages a primary asset manages.
    ManagedPackages,
    /// The cook rule that its managers give it.
    CookRule,
    /// Which kinds of cook would include it.
    CookedIn,
    /// The chunks that hold it.
    Chunks,
    /// The folder that it is in.
    Path,
    /// The type in its primary asset id.
    PrimaryType,
    /// The name in its primary asset id.
    PrimaryName,
    /// Its whole primary asset id.
    PrimaryId,
    /// The package's long name.
    Package,
    /// The primary assets that manage it.
    Managers,
    /// A registry tag, such as `Dimensions`.
    Tag(String),
}

/// What sort of values a column has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Text,
    Bytes,
    Count,
}

struct Declaration {
    column: Column,
    key: &'static str,
    /// Without the unit, for sizes.
    title: &'static str,
    shape: Shape,
    help: &'static str,
}

const fn declare(
    column: Column,
    key: &'static str,
    title: &'static str,
    shape: Shape,
    help: &'static str,
) -> Declaration {
    Declaration { column, key, title, shape, help }
}

#[rustfmt::skip]
static DECLARATIONS: [Declaration; 18] = [
    declare(Column::Name, "name", "Name", Shape::Text,
        "The package's main asset. A row is one package, so a Blueprint and its class share a row."),
    declare(Column::Class, "class", "Class", Shape::Text,
        "The class of the package's main asset."),
    declare(Column::DiskBytes, "disk_bytes", "Disk", Shape::Bytes,
        "For a primary asset, the cooked size of every package that it manages. For any other \
         asset, its own size. A shared package counts in full for each of its managers, so the \
         column does not add up to the size of the build."),
    declare(Column::ExclusiveDiskBytes, "exclusive_disk_bytes", "Exclusive Disk", Shape::Bytes,
        "The cooked size of this package alone, with its bulk data and before compression."),
    declare(Column::ShippedBytes, "shipped_bytes", "Shipped", Shape::Bytes,
        "The bytes of this package alone in the build's mounted containers, after compression. \
         Every copy counts: one in each chunk that holds it, and one that a patch overrides."),
    declare(Column::RetainedBytes, "retained_bytes", "Retained", Shape::Bytes,
        "What leaves the build with this package: its own bytes, and all that only it leads to. An \
         upper bound, since code, settings and cook rules can keep a package too."),
    declare(Column::LoadBytes, "load_bytes", "Load", Shape::Bytes,
        "An estimate of the memory that loading this package takes: its own bytes, and those of all \
         that it reaches over hard references. Streamed bulk data is left out where the files are \
         known. Bundles are soft references; the Loader view adds them."),
    declare(Column::TotalUsage, "total_usage", "Total Usage", Shape::Count,
        "The sum of the priorities of the primary assets that manage this package. With default \
         priorities, how many of them use it. 0 does not mean unused. A label whose asset is not \
         found counts as 0, its default priority."),
    declare(Column::ManagedPackages, "managed_packages", "Managed", Shape::Count,
        "How many packages a primary asset manages, its own and uncooked ones included."),
    declare(Column::Chunks, "chunks", "Chunks", Shape::Text,
        "The chunks that hold a copy of this package. 1+2 means that it ships twice."),
    declare(Column::CookRule, "cook_rule", "Cook Rule", Shape::Text,
        "The cook rule that follows from the rules of this package's managers. Blank when none \
         sets one. No cook records it, so that of a label whose asset is not found is missing."),
    declare(Column::CookedIn, "cooked_in", "Cooked In", Shape::Text,
        "Which cooks would include this package: both, development, production or neither. An \
         estimate from the cook rules, the packaging settings and what this cook holds."),
    declare(Column::Path, "path", "Path", Shape::Text,
        "The content folder that the package is in."),
    declare(Column::PrimaryType, "primary_type", "Primary Type", Shape::Text,
        "The type in this asset's primary asset id, such as Map. Blank for secondary assets."),
    declare(Column::PrimaryName, "primary_name", "Primary Name", Shape::Text,
        "The name in this asset's primary asset id. Blank for secondary assets."),
    declare(Column::PrimaryId, "primary_id", "Primary Id", Shape::Text,
        "This asset's whole primary asset id, as Type:Name."),
    declare(Column::Package, "package", "Package", Shape::Text,
        "The package's long name: its folder and its name."),
    declare(Column::Managers, "managers", "Managers", Shape::Text,
        "The primary assets that manage this package."),
];

impl Column {
    /// Every column but the tags, in the order in which the window shows them.
    pub fn built_in() -> impl Iterator<Item = Self> {
        DECLARATIONS.iter().map(|declared| declared.column.clone())
    }

    fn declaration(&self) -> Option<&'static Declaration> {
        DECLARATIONS.iter().find(|declared| declared.column == *self)
    }

    fn tag(&self) -> &str {
        if let Self::Tag(tag) = self { tag } else { "" }
    }

    /// Its name in JSON, CSV and options: `disk_bytes`, or `tag:Dimensions` for a tag.
    pub fn key(&self) -> Cow<'static, str> {
        self.declaration()
            .map_or_else(|| format!("tag:{}", self.tag()).into(), |declared| declared.key.into())
    }

    /// Its heading, without the unit of a size.
    pub fn title(&self) -> &str {
        self.declaration().map_or(self.tag(), |declared| declared.title)
    }

    /// What it means, for a user.
    pub fn help(&self) -> &'static str {
        let for_tag = "A tag that the editor stored in the registry. Numbers sort by value, and dimensions such as 512x512 by their product.";
        self.declaration().map_or(for_tag, |declared| declared.help)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.declaration().map_or(Shape::Text, |declared| declared.shape)
    }
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(key: &str) -> Result<Self, Error> {
        let key = key.trim();
        if let Some(tag) = fold::strip_prefix(key, "tag:").filter(|tag| !tag.is_empty()) {
            return Ok(Self::Tag(tag.to_owned()));
        }
        Self::built_in().find(|column| column.key().eq_ignore_ascii_case(key)).ok_or_else(|| {
            let keys = || Self::built_in().map(|column| column.key().into_owned());
            let mut suggestions = name::nearest(key, keys(), String::clone);
            if suggestions.is_empty() {
                suggestions.extend(keys().chain([format!("tag:{key}")]));
            }
            Error::NotFound { what: "column", name: key.to_owned(), suggestions }
        })
    }
}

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
            Column::Path => {
                package.map_or(Cell::Blank, |package| Cell::Text(registry.folder(package)))
            }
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
