//! Names the columns of the audit table, and finds the definition of each: a figure or a text column.

use std::borrow::Cow;
use std::str::FromStr;

use super::{disk, shipped, text_columns as text, usage};
use crate::audit::contents::{columns as texture, figures as contents};
use crate::audit::figure::{Figure, Pass, TextColumn, Unit};
use crate::audit::links::retained;
use crate::audit::memory::figures as memory;
use crate::audit::shaders::figures as shaders;
use crate::name::{self, fold};
use crate::{Build, Error, Progress};

/// A column of the audit table. It parses from its [key](Self::key), such as `disk_bytes` or `tag:Dimensions`.
#[derive(Clone, Debug)]
pub struct Column(pub(super) Definition);

/// What sort of values a column has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Text,
    Bytes,
    Count,
    Duration,
}

#[derive(Clone, Debug)]
pub(super) enum Definition {
    Figure(&'static Figure),
    Text(&'static TextColumn),
    /// A tag of the registry, by its name.
    Tag(String),
}

/// Every column but the tags, in the order in which the window shows them.
const BUILT_IN: &[Definition] = &[
    Definition::Text(&text::NAME),
    Definition::Text(&text::CLASS),
    Definition::Figure(&disk::DISK),
    Definition::Figure(&disk::EXCLUSIVE_DISK),
    Definition::Figure(&shipped::SHIPPED),
    Definition::Figure(&shipped::EXCLUSIVE_SHIPPED),
    Definition::Figure(&shaders::SHADER),
    Definition::Figure(&shaders::EXCLUSIVE_SHADER),
    Definition::Figure(&shaders::SHADER_SHARE),
    Definition::Figure(&shaders::INLINE_SHADER),
    Definition::Figure(&retained::RETAINED),
    Definition::Figure(&memory::RESIDENT),
    Definition::Figure(&memory::FULLY_STREAMED),
    Definition::Figure(&memory::EXCLUSIVE_RESIDENT),
    Definition::Figure(&memory::EXCLUSIVE_FULLY_STREAMED),
    Definition::Figure(&crate::audit::measured::MEASURED),
    Definition::Figure(&memory::LOADED_PACKAGES),
    Definition::Figure(&contents::TEXTURE),
    Definition::Figure(&contents::MIPS),
    Definition::Figure(&contents::TRIANGLES),
    Definition::Figure(&contents::DURATION),
    Definition::Figure(&usage::TOTAL_USAGE),
    Definition::Figure(&usage::MANAGED),
    Definition::Text(&texture::PIXEL_FORMAT),
    Definition::Text(&texture::DIMENSIONS),
    Definition::Text(&texture::TEXTURE_GROUP),
    Definition::Text(&texture::COMPRESSION),
    Definition::Text(&text::CHUNKS),
    Definition::Text(&text::COOK_RULE),
    Definition::Text(&text::COOKED_IN),
    Definition::Text(&text::REASON),
    Definition::Text(&text::PATH),
    Definition::Text(&text::PRIMARY_TYPE),
    Definition::Text(&text::PRIMARY_NAME),
    Definition::Text(&text::PRIMARY_ID),
    Definition::Text(&text::PACKAGE),
    Definition::Text(&text::MANAGERS),
];

const TAG_HELP: &str = "A tag that the editor stored in the registry. Numbers sort by value, and \
dimensions such as 512x512 by their product.";

impl Column {
    /// For a primary asset, the bytes of all that it manages. For any other asset, its own.
    #[allow(non_upper_case_globals)] // The manual's example has it under this name.
    pub const DiskBytes: Self = Self::of_figure(&disk::DISK);

    // The columns that code treats apart from the rest.
    pub(crate) const NAME: Self = Self(Definition::Text(&text::NAME));
    pub(crate) const CLASS: Self = Self(Definition::Text(&text::CLASS));
    pub(crate) const CHUNKS: Self = Self(Definition::Text(&text::CHUNKS));
    pub(crate) const COOK_RULE: Self = Self(Definition::Text(&text::COOK_RULE));
    pub(crate) const PATH: Self = Self(Definition::Text(&text::PATH));
    pub(crate) const PRIMARY_TYPE: Self = Self(Definition::Text(&text::PRIMARY_TYPE));
    pub(crate) const PRIMARY_ID: Self = Self(Definition::Text(&text::PRIMARY_ID));
    pub(crate) const PACKAGE: Self = Self(Definition::Text(&text::PACKAGE));
    pub(crate) const MANAGERS: Self = Self(Definition::Text(&text::MANAGERS));

    /// Every column but the tags, in the order in which the window shows them.
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().cloned().map(Self)
    }

    pub(crate) const fn of_figure(figure: &'static Figure) -> Self {
        Self(Definition::Figure(figure))
    }

    pub(crate) fn of_tag(tag: &str) -> Self {
        Self(Definition::Tag(tag.to_owned()))
    }

    pub(crate) fn figure(&self) -> Option<&'static Figure> {
        if let Definition::Figure(figure) = self.0 { Some(figure) } else { None }
    }

    pub(crate) fn tag(&self) -> Option<&str> {
        if let Definition::Tag(tag) = &self.0 { Some(tag) } else { None }
    }

    /// Reads the build's files that its values need, if it needs any. Until then its cells are unknown.
    pub fn read(&self, build: &Build, progress: &Progress) -> crate::Result<()> {
        self.pass().map_or(Ok(()), |pass| (pass.run)(build, progress))
    }

    /// Whether [`Self::read`] has nothing left to do.
    pub(crate) fn is_read(&self, build: &Build) -> bool {
        self.pass().is_none_or(|pass| (pass.has_run)(build))
    }

    /// Its name in JSON, CSV and options: `disk_bytes`, or `tag:Dimensions` for a tag.
    pub fn key(&self) -> Cow<'static, str> {
        match &self.0 {
            Definition::Figure(Figure { key, .. }) | Definition::Text(TextColumn { key, .. }) => {
                Cow::Borrowed(key)
            }
            Definition::Tag(tag) => format!("tag:{}", tag).into(),
        }
    }

    /// Its heading, without the unit of a size.
    pub fn title(&self) -> &str {
        match &self.0 {
            Definition::Figure(Figure { title, .. })
            | Definition::Text(TextColumn { title, .. }) => title,
            Definition::Tag(tag) => tag,
        }
    }

    /// What it means, for a user.
    pub fn help(&self) -> &'static str {
        match &self.0 {
            Definition::Figure(Figure { help, .. }) | Definition::Text(TextColumn { help, .. }) => {
                help
            }
            Definition::Tag(_) => TAG_HELP,
        }
    }

    /// Its short name in a search. Its key works there too.
    pub(crate) fn search_name(&self) -> Option<&'static str> {
        match &self.0 {
            Definition::Figure(Figure { search_name, .. })
            | Definition::Text(TextColumn { search_name, .. }) => *search_name,
            Definition::Tag(_) => None,
        }
    }

    /// Its width in the window, until the user changes it.
    pub(crate) fn usual_width(&self) -> f32 {
        match &self.0 {
            Definition::Figure(Figure { width, .. })
            | Definition::Text(TextColumn { width, .. }) => *width,
            Definition::Tag(tag) => (tag.len() as f32 * 7.0 + 22.0).clamp(84.0, 200.0),
        }
    }

    pub(crate) fn is_shown_at_first(&self) -> bool {
        match &self.0 {
            Definition::Figure(figure) => figure.is_shown_at_first,
            Definition::Text(text) => text.is_shown_at_first,
            Definition::Tag(_) => false,
        }
    }

    /// The pass over the build's files that its values need.
    pub(crate) fn pass(&self) -> Option<&'static Pass> {
        match &self.0 {
            Definition::Figure(figure) => figure.pass,
            Definition::Text(text) => text.pass,
            Definition::Tag(_) => None,
        }
    }

    /// Whether its texts, such as `512x512`, sort and compare as numbers.
    pub(super) fn has_numbers_as_text(&self) -> bool {
        self.tag().is_some() || self.key() == texture::DIMENSIONS.key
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

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Definition::Figure(a), Definition::Figure(b)) => std::ptr::eq(*a, *b),
            (Definition::Text(a), Definition::Text(b)) => std::ptr::eq(*a, *b),
            (Definition::Tag(a), Definition::Tag(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Column {}

impl FromStr for Column {
    type Err = Error;

    fn from_str(key: &str) -> Result<Self, Error> {
        let key = key.trim();
        if let Some(tag) = fold::strip_prefix(key, "tag:").filter(|tag| !tag.is_empty()) {
            return Ok(Self::of_tag(tag));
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
