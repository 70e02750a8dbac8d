//! Names the columns of the audit table, and finds the definition of each: a figure or a text column.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::LazyLock;

use super::text_columns::{self as text, TextColumn};
use super::texture_columns as texture;
use crate::Error;
use crate::audit::figure::{self, FIGURES, Figure, FilePass, Unit};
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
    /// Why it was cooked.
    Reason,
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
    /// A figure that has no variant of its own. Get one by parsing its key, or from [`Self::built_in`].
    Figure(FigureKey),
    /// The pixel format of its largest texture.
    PixelFormat,
    /// The cooked width and height of that texture.
    Dimensions,
    /// A texture's group, such as `World`.
    TextureGroup,
    /// A texture's compression setting, such as `Normalmap`.
    Compression,
}

/// Which figure a [`Column::Figure`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FigureKey(&'static str);

/// What sort of values a column has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Text,
    Bytes,
    Count,
    Duration,
}

/// Where the facts of a column are.
#[derive(Clone, Copy, Debug)]
pub(super) enum Definition {
    Figure(&'static Figure),
    Text(&'static TextColumn),
    Tag,
}

static BEFORE_FIGURES: [(Column, &TextColumn); 2] =
    [(Column::Name, &text::NAME), (Column::Class, &text::CLASS)];

/// The figures that have a variant of their own.
static NAMED_FIGURES: [(Column, &Figure); 7] = [
    (Column::DiskBytes, &figure::cooked::DISK),
    (Column::ExclusiveDiskBytes, &figure::cooked::EXCLUSIVE_DISK),
    (Column::ShippedBytes, &figure::shipped::EXCLUSIVE_SHIPPED),
    (Column::RetainedBytes, &figure::retained::RETAINED),
    (Column::LoadBytes, &figure::load::LOAD),
    (Column::TotalUsage, &figure::management::TOTAL_USAGE),
    (Column::ManagedPackages, &figure::management::MANAGED),
];

static AFTER_FIGURES: [(Column, &TextColumn); 14] = [
    (Column::PixelFormat, &texture::PIXEL_FORMAT),
    (Column::Dimensions, &texture::DIMENSIONS),
    (Column::TextureGroup, &texture::TEXTURE_GROUP),
    (Column::Compression, &texture::COMPRESSION),
    (Column::Chunks, &text::CHUNKS),
    (Column::CookRule, &text::COOK_RULE),
    (Column::CookedIn, &text::COOKED_IN),
    (Column::Reason, &text::REASON),
    (Column::Path, &text::PATH),
    (Column::PrimaryType, &text::PRIMARY_TYPE),
    (Column::PrimaryName, &text::PRIMARY_NAME),
    (Column::PrimaryId, &text::PRIMARY_ID),
    (Column::Package, &text::PACKAGE),
    (Column::Managers, &text::MANAGERS),
];

static BUILT_IN: LazyLock<Vec<(Column, Definition)>> = LazyLock::new(|| {
    let text =
        |(column, text): &(Column, &'static TextColumn)| (column.clone(), Definition::Text(text));
    let figures =
        FIGURES.iter().map(|figure| (Column::of_figure(figure), Definition::Figure(figure)));
    BEFORE_FIGURES.iter().map(text).chain(figures).chain(AFTER_FIGURES.iter().map(text)).collect()
});

const TAG_HELP: &str = "A tag that the editor stored in the registry. Numbers sort by value, and \
dimensions such as 512x512 by their product.";

impl Column {
    /// Every column but the tags, in the order in which the window shows them.
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().map(|(column, _)| column.clone())
    }

    pub(crate) fn of_figure(figure: &Figure) -> Self {
        let named = NAMED_FIGURES.iter().find(|(_, named)| named.key == figure.key);
        named.map_or(Self::Figure(FigureKey(figure.key)), |(column, _)| column.clone())
    }

    pub(super) fn definition(&self) -> Definition {
        BUILT_IN
            .iter()
            .find(|(column, _)| column == self)
            .map_or(Definition::Tag, |(_, definition)| *definition)
    }

    pub(crate) fn figure(&self) -> Option<&'static Figure> {
        if let Definition::Figure(figure) = self.definition() { Some(figure) } else { None }
    }

    pub(super) fn tag(&self) -> &str {
        if let Self::Tag(tag) = self { tag } else { "" }
    }

    /// Its name in JSON, CSV and options: `disk_bytes`, or `tag:Dimensions` for a tag.
    pub fn key(&self) -> Cow<'static, str> {
        match self.definition() {
            Definition::Figure(Figure { key, .. }) | Definition::Text(TextColumn { key, .. }) => {
                Cow::Borrowed(key)
            }
            Definition::Tag => format!("tag:{}", self.tag()).into(),
        }
    }

    /// Its heading, without the unit of a size.
    pub fn title(&self) -> &str {
        match self.definition() {
            Definition::Figure(Figure { title, .. })
            | Definition::Text(TextColumn { title, .. }) => title,
            Definition::Tag => self.tag(),
        }
    }

    /// What it means, for a user.
    pub fn help(&self) -> &'static str {
        match self.definition() {
            Definition::Figure(Figure { help, .. }) | Definition::Text(TextColumn { help, .. }) => {
                help
            }
            Definition::Tag => TAG_HELP,
        }
    }

    /// Its short name in a search. Its key works there too.
    pub(crate) fn search_name(&self) -> Option<&'static str> {
        match self.definition() {
            Definition::Figure(Figure { search_name, .. })
            | Definition::Text(TextColumn { search_name, .. }) => *search_name,
            Definition::Tag => None,
        }
    }

    /// Its width in the window, until the user changes it.
    pub(crate) fn usual_width(&self) -> f32 {
        match self.definition() {
            Definition::Figure(Figure { width, .. })
            | Definition::Text(TextColumn { width, .. }) => *width,
            Definition::Tag => (self.tag().len() as f32 * 7.0 + 22.0).clamp(84.0, 200.0),
        }
    }

    pub(crate) fn is_shown_at_first(&self) -> bool {
        match self.definition() {
            Definition::Figure(figure) => figure.is_shown_at_first,
            Definition::Text(text) => text.is_shown_at_first,
            Definition::Tag => false,
        }
    }

    /// The pass over the build's files that its values need.
    pub(crate) fn pass(&self) -> Option<FilePass> {
        match self.definition() {
            Definition::Figure(figure) => figure.pass(),
            Definition::Text(text) => text.pass,
            Definition::Tag => None,
        }
    }

    pub(crate) fn is_only_for_programs(&self) -> bool {
        self.figure().is_some_and(|figure| figure.is_only_for_programs)
    }

    /// Whether its texts, such as `512x512`, sort and compare as numbers.
    pub(super) fn has_numbers_as_text(&self) -> bool {
        matches!(self, Self::Tag(_) | Self::Dimensions)
    }

    pub(crate) fn shape(&self) -> Shape {
        match self.figure().map(|figure| figure.unit) {
            Some(Unit::Bytes) => Shape::Bytes,
            Some(Unit::Count) => Shape::Count,
            Some(Unit::Milliseconds) => Shape::Duration,
            None => Shape::Text,
        }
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
