//! Accounts for every byte of a container.

use std::iter::Sum;

use serde::Serialize;

use super::{Body, Container};
use crate::format::crypto::padded;
use crate::format::iostore::ChunkKind;
use crate::mount::path;
use crate::name::fold;

const SHADER_EXTENSIONS: &[&str] =
    &["ushaderbytecode", "upipelinecache", "metallib", "metalmap", "shk"];

/// A container's bytes on disk, by what they hold. Bytes that several files share count once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ByteSplit {
    /// Headers, exports, bulk data and font faces.
    pub packages: u64,
    /// Shader libraries, shader code and pipeline caches.
    pub shaders: u64,
    /// Every other file: registries, settings, Slate resources, translations.
    pub other: u64,
    /// A pak's index and footer, or a `.utoc` and its container header.
    pub indexes: u64,
    /// Gaps that nothing points into, as left by alignment.
    pub padding: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Category {
    Packages,
    Shaders,
    Other,
    Indexes,
}

impl ByteSplit {
    /// The sum of the five parts.
    pub fn total(&self) -> u64 {
        self.parts().into_iter().fold(0, |total, (_, bytes)| total.saturating_add(bytes))
    }

    /// Each part with its name for people.
    pub(crate) fn parts(&self) -> [(&'static str, u64); 5] {
        [
            ("Packages", self.packages),
            ("Shaders", self.shaders),
            ("Other files", self.other),
            ("Indexes", self.indexes),
            ("Padding", self.padding),
        ]
    }

    fn part(&mut self, category: Category) -> &mut u64 {
        match category {
            Category::Packages => &mut self.packages,
            Category::Shaders => &mut self.shaders,
            Category::Other => &mut self.other,
            Category::Indexes => &mut self.indexes,
        }
    }

    /// Adds a file from its spans of offset, length and use. A missing file ends with its last span.
    fn add_file(&mut self, mut spans: Vec<(u64, u64, Category)>, size: Option<u64>) {
        spans.sort_unstable();
        let mut covered = 0;
        for (offset, length, category) in spans {
            let [start, end] = [offset, offset.saturating_add(length)]
                .map(|at| at.min(size.unwrap_or(u64::MAX)).max(covered));
            self.padding += start - covered;
            *self.part(category) += end - start;
            covered = end;
        }
        self.padding += size.map_or(0, |size| size - covered);
    }
}

impl Sum for ByteSplit {
    fn sum<I: Iterator<Item = Self>>(splits: I) -> Self {
        splits.fold(Self::default(), |a, b| Self {
            packages: a.packages + b.packages,
            shaders: a.shaders + b.shaders,
            other: a.other + b.other,
            indexes: a.indexes + b.indexes,
            padding: a.padding + b.padding,
        })
    }
}

impl Container {
    fn category_of(&self, file: usize) -> Category {
        let path = self.file_path(file);
        let is_cache = || fold::strip_prefix(path::file_name(path), "GlobalShaderCache").is_some();
        match self.chunk(file).map(|(_, kind)| kind) {
            Some(ChunkKind::Package | ChunkKind::Bulk) => Category::Packages,
            Some(ChunkKind::Shaders) => Category::Shaders,
            Some(ChunkKind::ContainerHeader) => Category::Indexes,
            _ if path::is_package_part(path) => Category::Packages,
            _ if fold::is_any(path::extension(path), SHADER_EXTENSIONS) || is_cache() => {
                Category::Shaders
            }
            _ => Category::Other,
        }
    }

    /// The bytes of its files on disk; `None` if one of them is missing.
    pub fn disk_bytes(&self) -> Option<u64> {
        match &self.body {
            Body::Pak(pak) => Some(pak.file.size),
            Body::IoStore(store) => store
                .parts
                .iter()
                .try_fold(store.file.size, |sum, part| Some(sum + part.as_ref().ok()?.size)),
            Body::Folder(folder) => Some(folder.sizes.iter().sum()),
        }
    }

    pub fn byte_split(&self) -> ByteSplit {
        let mut split = ByteSplit::default();
        match &self.body {
            Body::Pak(pak) => {
                let stored = pak.entries.iter().enumerate().filter(|(_, entry)| !entry.deleted);
                let files = stored.map(|(file, entry)| {
                    (entry.offset, entry.disk_bytes(pak.footer.version), self.category_of(file))
                });
                let index =
                    pak.index_parts.iter().map(|part| (part.offset, part.size, Category::Indexes));
                let footer =
                    (pak.file.size - pak.footer.length, pak.footer.length, Category::Indexes);
                split.add_file(files.chain(index).chain([footer]).collect(), Some(pak.file.size));
            }
            Body::IoStore(store) => {
                let mut spans = vec![Vec::new(); store.parts.len()];
                for chunk in 0..self.len() {
                    let category = self.category_of(chunk);
                    for block in store.toc.block_span(chunk).map(|block| store.toc.block(block)) {
                        spans[block.partition].push((
                            block.offset,
                            padded(block.stored_size.into()),
                            category,
                        ));
                    }
                }
                split.indexes = store.file.size;
                for (spans, part) in spans.into_iter().zip(&store.parts) {
                    split.add_file(spans, part.as_ref().ok().map(|part| part.size));
                }
            }
            Body::Folder(folder) => {
                for (file, size) in folder.sizes.iter().enumerate() {
                    *split.part(self.category_of(file)) += size;
                }
            }
        }
        split
    }
}
