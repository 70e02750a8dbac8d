//! One asset of a registry: its class, tags and bundles.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Registry;
use crate::format::ini::Value;
use crate::format::registry::AssetRow;
use crate::name::{Name, NameTable};

/// A registry's classes by short name. Classes of one name in different modules count as one.
#[derive(Debug)]
pub(super) struct Classes {
    pub names: Vec<String>,
    /// For each class of the file, its place in `names`.
    name_indices: Vec<u32>,
}

impl Classes {
    pub fn new(stored: &[Name], table: &NameTable) -> Self {
        let (mut names, mut seen) = (Vec::new(), HashMap::default());
        let name_indices = stored.iter().map(|&name| {
            let name = table.get(name).into_owned();
            *seen.entry(name.to_ascii_lowercase()).or_insert_with(|| {
                names.push(name);
                names.len() as u32 - 1
            })
        });
        Self { name_indices: name_indices.collect(), names }
    }

    pub fn of(&self, row: &AssetRow) -> &str {
        &self.names[self.name_indices[row.class as usize] as usize]
    }
}

/// A named list of assets that a primary asset loads together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Bundle {
    /// Such as `Menu`.
    pub name: String,
    /// Object paths, such as `/Game/UI/T_Icon.T_Icon`.
    pub paths: Vec<String>,
}

/// A tag's key, looked up once for use on many assets.
#[derive(Clone, Debug)]
pub(crate) struct TagKey(pub(super) Vec<Name>);

impl TagKey {
    /// Whether the registry has no such name at all.
    pub fn is_unknown(&self) -> bool {
        self.0.is_empty()
    }
}

/// An asset in a package. Most packages hold one; a Blueprint's also holds its class.
#[derive(Clone, Copy, Debug)]
pub struct Asset<'a> {
    pub(super) registry: &'a Registry,
    pub(super) index: u32,
}

impl<'a> Asset<'a> {
    pub(super) fn row(self) -> &'a AssetRow {
        &self.registry.rows[self.index as usize]
    }

    /// The asset's own name, without its package.
    pub fn name(self) -> Cow<'a, str> {
        self.registry.names.get(self.row().name)
    }

    /// The long name of its package.
    pub fn package_name(self) -> Cow<'a, str> {
        self.registry.names.get(self.row().package)
    }

    pub(crate) fn index(self) -> u32 {
        self.index
    }

    /// The short name of its class, such as `Texture2D`.
    pub fn class(self) -> &'a str {
        self.registry.classes.of(self.row())
    }

    /// The place of its class in [`Registry::class_names`].
    pub(crate) fn class_index(self) -> usize {
        self.registry.classes.name_indices[self.row().class as usize] as usize
    }

    /// Its tags as keys and values, in stored order.
    pub fn tags(self) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)> {
        let Registry { tags, names, .. } = self.registry;
        tags.pairs(self.row().tags)
            .map(move |(key, value)| (names.get(key), tags.decode(value, names)))
    }

    /// The value of one tag. The key's letter case is ignored.
    pub fn tag(self, key: &str) -> Option<Cow<'a, str>> {
        self.tag_among(&self.registry.tag_key(key).0)
    }

    pub(super) fn tag_among(self, keys: &[Name]) -> Option<Cow<'a, str>> {
        self.registry.tags.find(self.row().tags, keys, &self.registry.names)
    }

    /// Its bundles, in stored order.
    pub fn bundles(self) -> Vec<Bundle> {
        let Registry { bundles, names, bundle_tag, .. } = self.registry;
        if let Some(text) = self.tag_among(bundle_tag) {
            return bundles_from_tag(&text);
        }
        let first = bundles.partition_point(|bundle| bundle.asset < self.index);
        let of_asset = bundles[first..].iter().take_while(|bundle| bundle.asset == self.index);
        of_asset
            .map(|bundle| Bundle {
                name: names.get(bundle.name).into_owned(),
                paths: bundle.paths(names),
            })
            .collect()
    }
}

/// Older files and uncooked packages print bundles into a tag.
pub(super) fn bundles_from_tag(text: &str) -> Vec<Bundle> {
    let Ok(value) = Value::parse(text) else {
        return Vec::new();
    };
    let read = |bundle: &Value| Bundle {
        name: bundle.field("BundleName").map_or("", Value::text).to_owned(),
        paths: ["BundleAssets", "AssetPaths"]
            .map(|field| bundle.elements(field))
            .into_iter()
            .find(|paths| !paths.is_empty())
            .into_iter()
            .flatten()
            .map(|path| path.text().to_owned())
            .collect(),
    };
    value.elements("Bundles").into_iter().map(read).collect()
}
