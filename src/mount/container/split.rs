//! Accounts for every byte of a container.

use std::iter::Sum;

use serde::Serialize;

use super::{Body, Container};
use crate::format::crypto::padded;
use crate::mount::FileClass;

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

    fn part(&mut self, class: FileClass) -> &mut u64 {
        match class {
            FileClass::Package => &mut self.packages,
            FileClass::ContainerHeader => &mut self.indexes,
            _ if class.holds_shaders() => &mut self.shaders,
            _ => &mut self.other,
        }
    }
}

/// What a stretch of a container's bytes holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::mount) enum Holds {
    File(usize),
    Index,
    Padding,
}

/// Goes through a file on disk by its spans of offset, length and content, and gives each byte once.
/// A missing file ends with its last span.
fn cover(mut spans: Vec<(u64, u64, Holds)>, size: Option<u64>, take: &mut dyn FnMut(Holds, u64)) {
    spans.sort_unstable();
    let (mut covered, mut padding) = (0, 0);
    for (offset, length, holds) in spans {
        let [start, end] = [offset, offset.saturating_add(length)]
            .map(|at| at.min(size.unwrap_or(u64::MAX)).max(covered));
        padding += start - covered;
        take(holds, end - start);
        covered = end;
    }
    take(Holds::Padding, padding + size.map_or(0, |size| size - covered));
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
        self.account(&mut |holds, bytes| match holds {
            Holds::File(file) => {
                *split.part(FileClass::of_stored(self.file_path(file), self.chunk(file))) += bytes
            }
            Holds::Index => split.indexes += bytes,
            Holds::Padding => split.padding += bytes,
        });
        split
    }

    /// Hands each of its bytes to `take` once. A file may come in several pieces.
    pub(in crate::mount) fn account(&self, take: &mut dyn FnMut(Holds, u64)) {
        match &self.body {
            Body::Pak(pak) => {
                let stored = pak.entries.iter().enumerate().filter(|(_, entry)| !entry.deleted);
                let files = stored.map(|(file, entry)| {
                    (entry.offset, entry.disk_bytes(pak.footer.version), Holds::File(file))
                });
                let index =
                    pak.index_parts.iter().map(|part| (part.offset, part.size, Holds::Index));
                let footer = (pak.file.size - pak.footer.length, pak.footer.length, Holds::Index);
                cover(files.chain(index).chain([footer]).collect(), Some(pak.file.size), take);
            }
            Body::IoStore(store) => {
                let mut spans = vec![Vec::new(); store.parts.len()];
                for chunk in 0..self.len() {
                    for block in store.toc.block_span(chunk).map(|block| store.toc.block(block)) {
                        spans[block.partition].push((
                            block.offset,
                            padded(block.stored_size.into()),
                            Holds::File(chunk),
                        ));
                    }
                }
                take(Holds::Index, store.file.size);
                let short = store.short_parts();
                for (spans, part) in spans.into_iter().zip(&store.parts) {
                    let whole = part.as_ref().ok().filter(|part| !short.contains(&part.name()));
                    cover(spans, whole.map(|part| part.size), take);
                }
            }
            Body::Folder(folder) => folder
                .sizes
                .iter()
                .enumerate()
                .for_each(|(file, &size)| take(Holds::File(file), size)),
        }
    }
}
