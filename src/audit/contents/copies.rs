//! Finds the packages that hold the same texture, sound or mesh under different names.
//!
//! A *fingerprint* covers all that costs nothing more to read: the inline data, and the sizes of the
//! rest. Only where fingerprints agree are the bulk files compared, by their stored hashes if possible.

use std::hash::{Hash, Hasher};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Lod, PackageContents};
use crate::format::contents::BulkFile;
use crate::mount::{File, PackageFiles};
use crate::problem::{Problem, Problems};
use crate::registry::PackageId;
use crate::{Error, Progress, Result};

/// Two or more packages whose textures, sounds, meshes and bulk files are the same, byte for byte.
/// Their properties may differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Copies {
    /// Ascending.
    pub(super) packages: Vec<u32>,
    /// What each of them has in common with the others, before any compression by a container.
    pub bytes: u64,
}

impl Copies {
    pub fn packages(&self) -> impl ExactSizeIterator<Item = PackageId> {
        self.packages.iter().copied().map(PackageId)
    }

    /// The bytes of all but one.
    pub fn repeated_bytes(&self) -> u64 {
        self.bytes.saturating_mul(self.packages.len().saturating_sub(1) as u64)
    }
}

#[derive(Default)]
pub(super) struct Fingerprinter(blake3::Hasher);

impl Hasher for Fingerprinter {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finalize().as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes)
    }
}

/// A package that may have a copy.
pub(super) struct Candidate<'a> {
    fingerprint: [u8; 32],
    package: PackageId,
    bytes: u64,
    bulk_files: Vec<File<'a>>,
}

impl Fingerprinter {
    /// To be called once it has had the data in the exports. `None` unless all of the package's data
    /// is understood and at hand.
    pub fn into_candidate<'a>(
        mut self,
        package: PackageId,
        contents: &PackageContents,
        files: &PackageFiles<'a>,
    ) -> Result<Option<Candidate<'a>>> {
        let is_read_whole =
            |lods: &[Lod]| !lods.is_empty() && lods.iter().all(|lod| lod.bytes.is_some());
        let is_understood = contents.unknown_textures.is_empty()
            && contents.unknown_sounds.is_empty()
            && contents.meshes.iter().all(|mesh| is_read_whole(&mesh.lods));
        if !is_understood || contents.absent_bytes > 0 || contents.payloads().next().is_none() {
            return Ok(None);
        }
        let (mut bytes, tail_start) = (0, contents.header_bytes + contents.export_bytes());
        let mut left_in_tail = contents.tail_bytes;
        for payload in contents.payloads() {
            (payload.file, payload.bytes).hash(&mut self);
            if payload.file != BulkFile::INLINE {
                payload.offset.hash(&mut self);
                continue;
            }
            bytes += payload.bytes;
            if payload.offset >= tail_start {
                // Data that overlaps would be read many times over.
                let Some(left) = left_in_tail.checked_sub(payload.bytes) else { return Ok(None) };
                left_in_tail = left;
                files.stream(payload, &mut |piece| {
                    self.write(piece);
                    Ok(())
                })?;
            }
        }
        contents.textures.iter().for_each(|one| (one.chain, one.is_cube).hash(&mut self));
        contents.bulk_files.hash(&mut self);
        Ok(Some(Candidate {
            fingerprint: self.0.finalize().into(),
            package,
            bytes: contents.bulk_files.values().copied().fold(bytes, u64::saturating_add),
            bulk_files: contents.bulk_files.keys().filter_map(|&file| files.bulk(file)).collect(),
        }))
    }
}

/// The groups of copies, those that repeat the most bytes first.
pub(super) fn find(
    mut candidates: Vec<Candidate<'_>>,
    problems: &mut Problems,
    progress: &Progress,
) -> Result<Vec<Copies>> {
    candidates.par_sort_unstable_by_key(|one| (one.fingerprint, one.package));
    let alike = candidates.chunk_by(|a, b| a.fingerprint == b.fingerprint);
    let alike: Vec<_> = alike.filter(|group| group.len() > 1).collect();
    progress.begin("Comparing similar packages", alike.len() as u64)?;
    let confirmed: Vec<_> = alike
        .into_par_iter()
        .map(|group| progress.advance(1).and_then(|()| confirm(group, progress)))
        .collect();
    let mut all = Vec::new();
    for result in confirmed {
        match result {
            Ok(copies) => all.extend(copies),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => problems.add(&Problem::of(&error).after("Not checked for copies: ")),
        }
    }
    all.sort_by_key(|copies| (std::cmp::Reverse(copies.repeated_bytes()), copies.packages[0]));
    Ok(all)
}

/// Splits a group with one fingerprint by the content of its bulk files.
fn confirm(group: &[Candidate<'_>], progress: &Progress) -> Result<Vec<Copies>> {
    let mut keyed: Vec<_> = group.iter().map(|one| (Vec::new(), one.package.0)).collect();
    for at in 0..group[0].bulk_files.len() {
        let files: Vec<_> = group.iter().filter_map(|one| one.bulk_files.get(at)).collect();
        if files.len() < group.len() {
            // One has been deleted since it was measured.
            return Ok(Vec::new());
        }
        for ((key, _), part) in keyed.iter_mut().zip(File::content_keys(&files, progress)?) {
            key.push(part);
        }
    }
    keyed.sort_unstable();
    let same = keyed.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1);
    let copies = |same: &[(_, u32)]| Copies {
        packages: same.iter().map(|(_, package)| *package).collect(),
        bytes: group[0].bytes,
    };
    Ok(same.map(copies).collect())
}
