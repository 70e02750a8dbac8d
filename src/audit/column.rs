//! The columns of the audit table. Each is declared once, for display, sorting, search and export.

use std::borrow::Cow;
use std::str::FromStr;

use crate::Error;
use crate::name::{self, fold};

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

    pub(super) fn tag(&self) -> &str {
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
