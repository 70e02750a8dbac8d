//! The TOML file that holds a budget.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Deserializer, de};

use crate::audit::Measure;
use crate::format::text;
use crate::mount::FileSystem;
use crate::quantity::{percentage, size_with_unit};
use crate::{FormatError, Result};

/// Raise it only with a migration: `tests/fixtures/budget-v1.toml` must always open.
const VERSION: u32 = 1;
/// Room for some 20,000 limits, each of which is a pass over the build.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Limits on a build's sizes, and packages that it must or must not have.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Budget {
    #[serde(rename = "budget_version")]
    _version: u32,
    #[serde(deserialize_with = "measure_by_name")]
    pub(crate) measure: Measure,
    pub(super) total: Option<Limit>,
    pub(super) shaders: Option<Limit>,
    pub(super) chunks: BTreeMap<String, Limit>,
    pub(super) primary_assets: BTreeMap<String, Limit>,
    pub(super) classes: BTreeMap<String, Limit>,
    pub(super) folders: BTreeMap<String, Limit>,
    pub(super) memory: Vec<MemoryLimit>,
    pub(super) measured: MeasuredLimits,
    pub(super) forbidden: Vec<Forbidden>,
    pub(super) required: Vec<String>,
}

/// Limits on a memory report.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct MeasuredLimits {
    pub process: Option<Limit>,
    pub textures: Option<Limit>,
    pub classes: BTreeMap<String, Limit>,
}

/// Limits on the memory that each of some assets takes, with all that it loads.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MemoryLimit {
    /// A primary asset type, or what `required` takes.
    pub assets: String,
    pub resident: Option<Limit>,
    pub fully_streamed: Option<Limit>,
    /// With either of these two, only a part of what an asset loads counts.
    pub class: Option<String>,
    pub texture_group: Option<String>,
}

fn measure_by_name<'de, D: Deserializer<'de>>(from: D) -> Result<Measure, D::Error> {
    let name = String::deserialize(from)?;
    // What was measured has a table of its own, which knows when a report must not pass.
    let from_files =
        Measure::OF_COLUMNS.into_iter().filter(|&measure| measure != Measure::Measured);
    from_files.clone().chain([Measure::Install]).find(|measure| measure.name() == name).ok_or_else(
        || {
            let names = Vec::from_iter(from_files.map(Measure::name)).join(", ");
            de::Error::custom(format!("there is no measure \"{name}\"; use {names} or install"))
        },
    )
}

/// An entry that no package could match would always pass, so it is refused.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Forbidden(pub String);

impl TryFrom<String> for Forbidden {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match super::names::why_never_matches(&text).filter(|_| !super::files::names_a_file(&text))
        {
            Some(why) => Err(format!("the forbidden entry \"{text}\" could never match: {why}")),
            None => Ok(Self(text)),
        }
    }
}

/// A size alone is a `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Limit {
    pub max: Option<u64>,
    pub growth: Option<Growth>,
    /// Past these two the build still passes, with a warning.
    pub warn: Option<u64>,
    pub warn_growth: Option<Growth>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Growth {
    Bytes(u64),
    Percent(f64),
}

impl Growth {
    fn parse(text: &str) -> Result<Self, String> {
        percentage(text).map_or_else(
            || size_with_unit(text).map(Self::Bytes),
            |number| Ok(Self::Percent(number)),
        )
    }

    pub fn bytes_over(self, old: u64) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Percent(percent) => (old as f64 * percent / 100.0) as u64,
        }
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            max: Option<String>,
            growth: Option<String>,
            warn: Option<String>,
            warn_growth: Option<String>,
        }
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Limit;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a size in quotes such as \"250 MB\", or a table with max or growth")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Limit, E> {
                Ok(Limit {
                    max: Some(size_with_unit(text).map_err(E::custom)?),
                    ..Limit::default()
                })
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Limit, A::Error> {
                let table = Table::deserialize(de::value::MapAccessDeserializer::new(map))?;
                let size = |text: Option<String>| {
                    text.as_deref().map(size_with_unit).transpose().map_err(de::Error::custom)
                };
                let growth = |text: Option<String>| {
                    text.as_deref().map(Growth::parse).transpose().map_err(de::Error::custom)
                };
                let limit = Limit {
                    max: size(table.max)?,
                    growth: growth(table.growth)?,
                    warn: size(table.warn)?,
                    warn_growth: growth(table.warn_growth)?,
                };
                match limit.warn.zip(limit.max) {
                    _ if limit == Limit::default() => {
                        Err(de::Error::custom("it has neither max nor growth"))
                    }
                    Some((warn, max)) if warn > max => {
                        Err(de::Error::custom("its warn is above its max, so it could never warn"))
                    }
                    _ => Ok(limit),
                }
            }
        }
        from.deserialize_any(Visitor)
    }
}

impl Budget {
    /// Reads a budget file. An unknown key is refused, and so is a file that limits nothing.
    /// The sentences that come with it are about characters in its comments that could not be read.
    /// In an entry such characters are an error, since the entry would match nothing.
    pub fn load(path: impl AsRef<Path>) -> Result<(Self, Vec<String>)> {
        let (files, inside) = FileSystem::around(path.as_ref());
        let parse = |bytes: &[u8]| Self::parse(&text::decode_file(bytes)?);
        files.open(&inside)?.parse_document(MAX_FILE_BYTES, parse)
    }

    /// Reads a budget from its text.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        #[derive(Deserialize)]
        struct Versioned {
            budget_version: Option<u32>,
        }
        let refused = |error: toml::de::Error| {
            let line = error.span().map(|span| {
                format!(
                    "line {}: ",
                    1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
                )
            });
            FormatError::refused(format!("{}{}", line.unwrap_or_default(), error.message()))
        };
        if let Some(version) = toml::from_str::<Versioned>(text)
            .map_err(refused)?
            .budget_version
            .filter(|&version| version != VERSION)
        {
            return Err(FormatError::refused(format!(
                "it has budget version {version}, and this cookscope reads version {VERSION}"
            )));
        }
        let budget: Self = toml::from_str(text).map_err(refused)?;
        if let Some(name) = budget.names().find(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(FormatError::refused(format!("in \"{name}\", {}", text::UNDECODABLE)));
        }
        let is_idle = |entry: &&MemoryLimit| entry.resident.or(entry.fully_streamed).is_none();
        if let Some(entry) = budget.memory.iter().find(is_idle) {
            return Err(FormatError::refused(format!(
                "the memory entry for \"{}\" has neither resident nor fully_streamed",
                entry.assets
            )));
        }
        if budget.limits().next().is_none()
            && budget.forbidden.is_empty()
            && budget.required.is_empty()
        {
            return Err(FormatError::refused("it limits nothing, so no build could fail it"));
        }
        Ok(budget)
    }

    /// Its limit on the total, if it has one.
    pub(crate) fn total_limit(&self) -> Option<u64> {
        self.total?.max.or(self.total?.warn)
    }

    /// Every key and entry that is compared with a build's names.
    fn names(&self) -> impl Iterator<Item = &String> {
        [&self.chunks, &self.primary_assets, &self.classes, &self.folders, &self.measured.classes]
            .into_iter()
            .flat_map(BTreeMap::keys)
            .chain(self.forbidden.iter().map(|Forbidden(entry)| entry))
            .chain(&self.required)
            .chain(self.memory.iter().flat_map(|entry| {
                [&entry.assets].into_iter().chain(&entry.class).chain(&entry.texture_group)
            }))
    }

    fn limits(&self) -> impl Iterator<Item = &Limit> {
        [&self.chunks, &self.primary_assets, &self.classes, &self.folders, &self.measured.classes]
            .into_iter()
            .flat_map(BTreeMap::values)
            .chain(&self.total)
            .chain(&self.shaders)
            .chain(&self.measured.process)
            .chain(&self.measured.textures)
            .chain(
                self.memory
                    .iter()
                    .flat_map(|entry| entry.resident.iter().chain(&entry.fully_streamed)),
            )
    }
}
