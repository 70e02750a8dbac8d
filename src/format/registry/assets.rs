//! The asset table.

use std::borrow::Borrow;
use std::hash::Hash;

use foldhash::HashMap;
use rayon::prelude::*;

use super::reader::Reader;
use super::stream::Stream;
use super::tags::InlineTags;
use super::{TagRange, TagStore, Version};
use crate::format::{ExpansionLimit, Result};
use crate::name::{Name, NameTable};

/// Five names, the tag handle, two counts and the flags.
const MIN_ROW_BYTES: usize = 36;

#[derive(Clone, Copy, Debug)]
pub(crate) struct AssetRow {
    pub package: Name,
    pub name: Name,
    pub tags: TagRange,
    /// Index into [`Assets::classes`].
    pub class: u32,
    /// Index into [`Assets::chunk_lists`].
    pub chunks: u32,
}

#[derive(Debug)]
pub(crate) struct BundleRow {
    /// Index of the asset that it belongs to.
    pub asset: u32,
    pub name: Name,
    paths: Vec<BundlePath>,
}

#[derive(Debug)]
struct BundlePath {
    /// The package; in older files, the whole object path.
    first: Name,
    asset: Option<Name>,
    sub_object: Box<str>,
}

impl BundleRow {
    /// Its object paths.
    pub fn paths(&self, names: &NameTable) -> Vec<String> {
        let print = |path: &BundlePath| {
            let mut text = names.get(path.first).into_owned();
            if let Some(asset) =
                path.asset.map(|name| names.get(name)).filter(|name| name != "None")
            {
                text.extend([".", &asset]);
            }
            if !path.sub_object.is_empty() {
                text.extend([":", &path.sub_object]);
            }
            text
        };
        self.paths.iter().map(print).collect()
    }
}

#[derive(Debug)]
pub(crate) struct Assets {
    pub rows: Vec<AssetRow>,
    /// Short names.
    pub classes: Vec<Name>,
    pub chunk_lists: Vec<Vec<i32>>,
    /// In the order of their assets. Empty in files that keep bundles in a tag.
    pub bundles: Vec<BundleRow>,
}

impl Assets {
    /// Charges the expanded text of all rows and their bundles against the limit.
    pub(super) fn check_expansion(
        &self,
        names: &NameTable,
        tags: &TagStore,
        expansion_limit: &ExpansionLimit,
    ) -> Result<()> {
        let bytes_of = |row: &AssetRow| -> usize {
            let row_names = [row.package, row.name, self.classes[row.class as usize]];
            let pairs = tags
                .pairs(row.tags)
                .map(|(key, value)| 1 + names.bytes_of(key) + tags.bytes_of(value, names));
            row_names.into_iter().map(|name| names.bytes_of(name)).chain(pairs).sum()
        };
        (self.rows.par_chunks(256))
            .try_for_each(|rows| expansion_limit.spend(rows.iter().map(bytes_of).sum()))?;
        self.bundles.iter().try_for_each(|bundle| {
            let paths =
                bundle.paths.iter().flat_map(|path| [Some(path.first), path.asset]).flatten();
            expansion_limit.spend(paths.chain([bundle.name]).map(|name| names.bytes_of(name)).sum())
        })
    }
}

/// Where an asset's tags are.
pub(super) enum Tags<'a> {
    Stored(&'a TagStore),
    Inline(&'a mut InlineTags),
}

/// Numbers distinct values in the order in which they first appear.
struct Distinct<T> {
    values: Vec<T>,
    indices: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    fn new() -> Self {
        Self { values: Vec::new(), indices: HashMap::default() }
    }

    #[inline]
    fn index<Q: Eq + Hash + ToOwned<Owned = T> + ?Sized>(&mut self, value: &Q) -> u32
    where
        T: Borrow<Q>,
    {
        self.indices.get(value).copied().unwrap_or_else(|| {
            self.indices.insert(value.to_owned(), self.values.len() as u32);
            self.values.push(value.to_owned());
            self.values.len() as u32 - 1
        })
    }
}

pub(super) fn read(stream: &mut Stream<'_>, mut tags: Tags<'_>, has_outer: bool) -> Result<Assets> {
    stream.section = "asset table";
    let count = stream.count(MIN_ROW_BYTES)?;
    let (mut rows, mut bundles) = (Vec::with_capacity(count), Vec::new());
    let (mut classes, mut chunk_lists) = (Distinct::new(), Distinct::<Vec<[u8; 4]>>::new());
    stream.each(count, |reader, asset| {
        if reader.version < Version::NO_OBJECT_PATH {
            let _object_path = reader.name()?;
        }
        let _folder = reader.name()?;
        let class = reader.class()?.name;
        let (package, name) = (reader.name()?, reader.name()?);
        if has_outer {
            let _outer = reader.name()?;
        }
        let tags = match &mut tags {
            Tags::Inline(inline) => inline.read_range(reader)?,
            Tags::Stored(store) => store.read_range(reader)?,
        };
        let bundle_count = if reader.version >= Version::TAG_STORE { reader.count(8)? } else { 0 };
        let mut own_bundles = Vec::new();
        for _ in 0..bundle_count {
            own_bundles.push(read_bundle(reader, asset as u32)?);
        }
        let (chunks, _package_flags) = (reader.list::<4>()?, reader.u32()?);
        let (class, chunks) = (classes.index(&class), chunk_lists.index(chunks));
        rows.push(AssetRow { package, name, tags, class, chunks });
        bundles.append(&mut own_bundles);
        Ok(())
    })?;
    let decode = |list: Vec<[u8; 4]>| list.into_iter().map(i32::from_le_bytes).collect();
    let chunk_lists = chunk_lists.values.into_iter().map(decode).collect();
    Ok(Assets { rows, classes: classes.values, chunk_lists, bundles })
}

fn read_bundle(reader: &mut Reader<'_>, asset: u32) -> Result<BundleRow> {
    let (name, count) = (reader.name()?, reader.count(8)?);
    let paths = reader.repeat(count, |r| {
        Ok(BundlePath {
            first: r.name()?,
            asset: (r.version >= Version::NO_OBJECT_PATH).then(|| r.name()).transpose()?,
            sub_object: r.string()?.decode().into(),
        })
    })?;
    Ok(BundleRow { asset, name, paths })
}
