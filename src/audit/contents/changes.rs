//! Which parts of a package differ between two builds.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{PackageContents, Sources, reader};
use crate::format::contents::{BulkFile, Payload};
use crate::mount::PackageFiles;
use crate::name::PackageName;
use crate::{Build, Progress, Result};

/// A header, an export, a mip, a LOD or a sound's audio whose bytes are not the same in both builds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ChangedPart {
    pub name: String,
    /// `None` where that build does not have the part.
    pub old_bytes: Option<u64>,
    pub new_bytes: Option<u64>,
}

/// The size and hash of each part, by its name and by how many earlier parts have that name.
type Digests = BTreeMap<(String, usize), (u64, blake3::Hash)>;

/// The largest first. It reads all of the package in both builds.
pub(crate) fn changes(
    old: &Build,
    new: &Build,
    package: &str,
    progress: &Progress,
) -> Result<Vec<ChangedPart>> {
    let (old, new) = (Sources::of(old, progress)?, Sources::of(new, progress)?);
    let (old, new) = (digests(old, package)?, digests(new, package)?);
    let only_old = old.keys().filter(|key| !new.contains_key(*key));
    let differing = new.keys().chain(only_old).filter(|key| old.get(*key) != new.get(*key));
    let mut parts = Vec::from_iter(differing.map(|key| ChangedPart {
        name: key.0.clone(),
        old_bytes: old.get(key).map(|digest| digest.0),
        new_bytes: new.get(key).map(|digest| digest.0),
    }));
    parts.sort_by_key(|part| Reverse(part.old_bytes.max(part.new_bytes)));
    Ok(parts)
}

/// What the `described` payloads, which are sorted, leave of a range of one file.
fn rest(file: BulkFile, range: Range<u64>, described: &[Payload]) -> Vec<Payload> {
    let first = described.partition_point(|one| (one.file, one.offset) < (file, range.start));
    let within =
        described[first..].iter().take_while(|one| one.file == file && one.offset < range.end);
    let (mut gaps, mut offset) = (Vec::new(), range.start);
    for taken in within.map(Payload::range).chain(std::iter::once(range.end..range.end)) {
        gaps.extend((taken.start > offset).then(|| Payload {
            file,
            place: file.place,
            offset,
            bytes: taken.start - offset,
        }));
        offset = offset.max(taken.end);
    }
    gaps
}

/// The parts of a package with where each lies. Together they are all of its bytes.
fn parts(contents: &PackageContents, inline_bytes: u64) -> Vec<(String, Vec<Payload>)> {
    let is_there = |one: &&Payload| {
        one.file == BulkFile::INLINE || contents.bulk_files.contains_key(&one.file)
    };
    let mut parts = Vec::from_iter(contents.pieces().into_iter().map(|piece| {
        let name = match &contents.exports[piece.export_index].name {
            export if export == PackageName(&contents.package).short_name() => piece.lasting_name,
            export => format!("{export}: {}", piece.lasting_name),
        };
        (name, Vec::from_iter(piece.payloads.iter().filter(is_there).copied()))
    }));
    let mut described = Vec::from_iter(parts.iter().flat_map(|part| &part.1).copied());
    described.sort_by_key(|one| (one.file, one.offset));
    let inline = |range| rest(BulkFile::INLINE, range, &described);
    parts.push(("Header".to_owned(), inline(0..contents.header_bytes)));
    parts.extend(contents.exports.iter().map(|export| {
        (format!("Export {}", export.name), inline(export.start..export.start + export.bytes))
    }));
    parts.push(("Tail".to_owned(), inline(inline_bytes - contents.tail_bytes..inline_bytes)));
    let bulk =
        contents.bulk_files.iter().flat_map(|(&file, &bytes)| rest(file, 0..bytes, &described));
    parts.push(("Other bulk data".to_owned(), bulk.collect()));
    parts.retain(|part| !part.1.is_empty());
    parts
}

fn digest(files: &mut PackageFiles<'_>, payloads: &[Payload]) -> Result<(u64, blake3::Hash)> {
    /// Up to this size a payload is read through the window that its neighbours share.
    const SMALL_BYTES: u64 = 1 << 20;
    let mut hasher = blake3::Hasher::new();
    for payload in payloads {
        if payload.file == BulkFile::INLINE && payload.bytes <= SMALL_BYTES {
            hasher.update(files.inline(payload.range())?);
            continue;
        }
        files.stream(payload, &mut |piece| {
            hasher.update(piece);
            Ok(())
        })?;
    }
    Ok((hasher.count(), hasher.finalize()))
}

fn digests(sources: &Sources, package: &str) -> Result<Digests> {
    let (mut files, source) = sources.open(package)?;
    let contents = reader::contents(&mut files, source, package, &mut |_| {})?;
    let (mut digests, mut seen) = (Digests::new(), BTreeMap::new());
    for (name, payloads) in parts(&contents, files.inline_bytes()) {
        let earlier = seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
        digests.insert((name, *earlier), digest(&mut files, &payloads)?);
    }
    if let Some(font) = files.font() {
        digests.insert(("Font file".to_owned(), 0), (font.size(), blake3::hash(&font.read()?)));
    }
    Ok(digests)
}
