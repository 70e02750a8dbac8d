//! Copies assets out of a registry that was read. Each name and each tag value is decoded and
//! looked up once, however many assets use it.

use foldhash::HashMap;

use super::{Writer, write_bundles, write_row_end};
use crate::format::registry::{TagRange, TagStore, Version};
use crate::name::{Name, NameTable, fold};

const NOT_COPIED: u32 = u32::MAX;

/// An asset in the terms of the registry that it comes from.
pub(crate) struct SourceAsset<'a> {
    pub package: Name,
    pub name: Name,
    /// Its short name.
    pub class: &'a str,
    pub tags: TagRange,
    pub bundles: Vec<(String, Vec<String>)>,
    pub chunks: &'a [i32],
}

pub(crate) struct AssetCopier<'a> {
    writer: &'a mut Writer,
    names: &'a NameTable,
    tags: &'a TagStore,
    /// The keys of the tags that are not copied, ascending.
    left_out: Vec<Name>,
    none: Name,
    classes: HashMap<&'a str, Name>,
    /// By entry of `names`, its index in the copy.
    new_names: Vec<u32>,
    /// By kind of value and by index, the value in the copy.
    new_values: [Vec<u32>; 8],
    pairs: Vec<(Name, u32)>,
}

impl<'a> AssetCopier<'a> {
    /// `writer` is for a development registry of a version that has no object paths.
    pub fn new(
        writer: &'a mut Writer,
        names: &'a NameTable,
        tags: &'a TagStore,
        left_out_tags: &[&str],
    ) -> Self {
        assert!(writer.version >= Version::NO_OBJECT_PATH && !writer.filtered);
        let is_left_out = |&index: &u32| fold::is_any(names.entry(index as usize), left_out_tags);
        let left_out = (0..names.len() as u32).filter(is_left_out);
        Self {
            left_out: left_out.map(|index| Name { index, number: 0 }).collect(),
            none: writer.names.intern("None"),
            classes: HashMap::default(),
            new_names: vec![NOT_COPIED; names.len()],
            new_values: Default::default(),
            pairs: Vec::new(),
            writer,
            names,
            tags,
        }
    }

    #[inline]
    fn name(&mut self, name: Name) -> Name {
        let index = &mut self.new_names[name.index as usize];
        if *index == NOT_COPIED {
            *index = self.writer.names.append(self.names.entry(name.index as usize));
        }
        Name { index: *index, ..name }
    }

    /// The folder and the class's module are written as `None`, since the reader skips both.
    pub fn copy(&mut self, asset: &SourceAsset<'a>) {
        let (package, name) = (self.name(asset.package), self.name(asset.name));
        self.pairs.clear();
        for (key, value) in self.tags.pairs(asset.tags) {
            if self.left_out.binary_search(&key).is_ok() {
                continue;
            }
            let (key, (kind, index)) = (self.name(key), value.split());
            let values = &mut self.new_values[kind as usize];
            if index >= values.len() {
                values.resize(index + 1, NOT_COPIED);
            }
            if values[index] == NOT_COPIED {
                values[index] = self.writer.tags.value(&self.tags.decode(value, self.names));
            }
            self.pairs.push((key, values[index]));
        }
        let Writer { version, names, tags, assets, .. } = self.writer;
        let class = *self.classes.entry(asset.class).or_insert_with(|| names.intern(asset.class));
        let out = &mut assets.add(*version, names);
        let (folder, module, outer) = (self.none, self.none, self.none);
        out.interned(folder).interned(module).interned(class);
        out.interned(package).interned(name).interned(outer);
        tags.write_handle(out, &self.pairs);
        write_bundles(out, &asset.bundles);
        write_row_end(out, asset.chunks);
    }
}
