//! Collects the hits of one export: each index or path in it that leads into a wanted package.

use std::borrow::Cow;
use std::fmt::Write;

use super::targets::Targets;
use super::titles::without_guid;
use crate::FormatError;
use crate::format::cursor::RawString;
use crate::format::package::Objects;
use crate::format::package::tags::TagReader;
use crate::format::{Cursor, ExpansionLimit, Result};
use crate::name::Name;

/// Values that nest deeper are passed over.
const MAX_DEPTH: usize = 64;
/// Trying one layout after another reads bytes again. This bounds the values read for each byte.
const MAX_STEPS_PER_BYTE: usize = 2;
const MIN_STEPS: usize = 1024;

/// The properties that the engine fills in from others.
const DERIVED_PROPERTIES: [&str; 7] = [
    "AssetBundleData",
    "CachedExpressionData",
    "CachedReferencedTextures",
    "LastEditedDocuments",
    "MaterialFunctionInfos",
    "MaterialParameterCollectionInfos",
    "TextureStreamingData",
];

/// The part of an export in which a hit lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Class,
    Parent,
    Value,
    /// A value below one of [`DERIVED_PROPERTIES`].
    DerivedValue,
    Row,
    /// The type of a compiled variable.
    Field,
    Interface,
    Outer,
    Template,
    DependencyList,
}

pub(super) struct Hit {
    pub target: usize,
    pub origin: Origin,
    pub soft: bool,
    pub path: Option<String>,
    /// The name that the nearest struct around it gives to a variable or a parameter.
    pub label: Option<Name>,
}

/// An export's hits, with what it says of itself.
#[derive(Default)]
pub(super) struct ExportHits<'a> {
    pub hits: Vec<Hit>,
    /// Whether it names a generated class, as a Blueprint does.
    pub is_blueprint: bool,
    pub actor_label: Option<RawString<'a>>,
    /// The object that a node is about, such as the class of a cast.
    pub subject: i32,
    /// The function, variable or event that a node is about.
    pub member: Option<Name>,
}

/// One step of the path to a value.
#[derive(Clone)]
pub(super) enum Step<'a> {
    Member(Name),
    Word(Cow<'a, str>),
    Item(usize),
}

pub(super) struct HitReader<'a> {
    pub objects: &'a Objects,
    pub tags: TagReader<'a>,
    pub targets: &'a Targets<'a>,
    limit: &'a ExpansionLimit,
    /// Why the package is refused, once its paths have passed the limit.
    refusal: Option<FormatError>,
    /// The export that is being read.
    pub object: i32,
    pub found: ExportHits<'a>,
    pub origin: Origin,
    pub path: Vec<Step<'a>>,
    steps_left: usize,
}

impl<'a> HitReader<'a> {
    pub fn new(
        objects: &'a Objects,
        tags: TagReader<'a>,
        targets: &'a Targets<'a>,
        limit: &'a ExpansionLimit,
    ) -> Self {
        Self {
            objects,
            tags,
            targets,
            limit,
            refusal: None,
            object: 0,
            found: ExportHits::default(),
            origin: Origin::Value,
            path: Vec::new(),
            steps_left: 0,
        }
    }

    pub fn read_export(&mut self, object: i32, bytes: &'a [u8]) -> Result<ExportHits<'a>> {
        let export = &self.objects.exports[object as usize - 1];
        self.object = object;
        self.add_from_header(export.class, Origin::Class, Some("(class)"));
        self.add_from_header(export.parent, Origin::Parent, Some("(parent)"));
        if self.objects.is_tagged {
            let data = &bytes[export.data.start as usize..export.data.end as usize];
            self.steps_left = MIN_STEPS + MAX_STEPS_PER_BYTE * data.len();
            self.origin = Origin::Value;
            // The hits before a part that is not understood were each checked, and so they stay.
            let _ = self.read_data(&mut Cursor::at(data, "exports", export.data.start));
            self.path.clear();
        }

        let listed = self.objects.dependencies.get(export.dependencies.clone()).unwrap_or_default();
        let named = [
            (export.outer, Origin::Outer, Some("(outer)")),
            (export.template, Origin::Template, Some("(template)")),
        ];
        let mut explained = None;
        for (other, origin, path) in named
            .into_iter()
            .chain(listed.iter().map(|&other| (other, Origin::DependencyList, None)))
        {
            let Some(target) = self.targets.of_object(other) else { continue };
            let hard_targets = || {
                foldhash::HashSet::from_iter(
                    self.found.hits.iter().filter(|hit| !hit.soft).map(|hit| hit.target),
                )
            };
            if explained.get_or_insert_with(hard_targets).insert(target) {
                self.add_from_header(other, origin, path);
            }
        }
        let found = std::mem::take(&mut self.found);
        self.refusal.take().map_or(Ok(found), Err)
    }

    fn read_data(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        self.tags.start_export(cursor)?;
        self.read_tags(cursor)?;
        if !self.objects.stem(self.object).starts_with("Default__") {
            let _guid =
                cursor.bool().and_then(|has_guid| cursor.take(if has_guid { 16 } else { 0 }))?;
            self.read_tail(cursor)?;
        }
        Ok(())
    }

    fn add_from_header(&mut self, object: i32, origin: Origin, path: Option<&str>) {
        if let Some(target) = self.targets.of_object(object) {
            self.found.hits.push(Hit {
                target,
                origin,
                soft: false,
                path: path.map(str::to_owned),
                label: None,
            });
        }
    }

    /// Adds a hit at the current path.
    pub fn add(&mut self, target: usize, soft: bool) {
        if self.refusal.is_some() {
            return;
        }
        let (mut path, mut origin) = (String::new(), self.origin);
        for step in &self.path {
            let word = match step {
                Step::Member(name) => self.objects.names.get(*name),
                Step::Word(word) => Cow::Borrowed(&**word),
                Step::Item(index) => {
                    let _ = write!(path, "[{index}]");
                    continue;
                }
            };
            if origin == Origin::Value && DERIVED_PROPERTIES.contains(&&*word) {
                origin = Origin::DerivedValue;
            }
            path.extend([if path.is_empty() { "" } else { "." }, without_guid(&word)]);
        }
        self.refusal = self.limit.spend(path.len()).err();
        self.found.hits.push(Hit {
            target,
            origin,
            soft,
            path: Some(path).filter(|path| !path.is_empty()),
            label: None,
        });
    }

    /// Reads an object's index, and adds it if it is a hit.
    #[inline]
    pub fn read_object(&mut self, cursor: &mut Cursor<'_>) -> Result<i32> {
        let object = self.skip_object(cursor)?;
        if let Some(target) = self.targets.of_object(object) {
            self.add(target, false);
        }
        Ok(object)
    }

    /// Reads an object's index that is no reference of the user's making.
    #[inline]
    pub fn skip_object(&self, cursor: &mut Cursor<'_>) -> Result<i32> {
        let object = cursor.i32()?;
        if self.objects.is_valid(object) {
            Ok(object)
        } else {
            Err(cursor.error("no object has this index"))
        }
    }

    /// Adds each path that a text spells, if the header lists its package.
    pub fn add_spelled_paths(&mut self, text: &str, is_soft_pin: bool) {
        for word in
            text.split(['"', '\'', '(', ')', ',', '=', ' ']).filter(|word| word.starts_with('/'))
        {
            if let Some(target) =
                self.targets.of_path(word).filter(|&target| self.targets.is_listed(target))
            {
                self.add(target, is_soft_pin || !self.targets.listings[target].as_hard);
            }
        }
    }

    /// Runs `read` one step further down the path.
    #[inline]
    pub fn below<T>(
        &mut self,
        step: Step<'a>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let depth = self.path.len();
        self.path.push(step);
        let outcome = read(self);
        self.path.truncate(depth);
        outcome
    }

    /// Runs `read`, and takes its hits back if it fails.
    #[inline]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let (count, depth, origin) = (self.found.hits.len(), self.path.len(), self.origin);
        let outcome = read(self).ok();
        if outcome.is_none() {
            self.found.hits.truncate(count);
        }
        self.path.truncate(depth);
        self.origin = origin;
        outcome
    }

    /// To be called for each value. It fails past the limits of depth and of work.
    #[inline]
    pub fn count_step(&mut self, cursor: &Cursor<'_>, depth: usize) -> Result<()> {
        if self.steps_left == 0 || depth.max(self.path.len()) > MAX_DEPTH {
            return Err(cursor.error("its values nest too deeply"));
        }
        self.steps_left -= 1;
        Ok(())
    }
}
