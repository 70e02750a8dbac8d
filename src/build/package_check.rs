//! Sets the files of one cooked package against the lengths that its header states.

use std::collections::BTreeMap;

use crate::format::contents::{BulkFile, ExportBytes, Payload, Place, sound, texture};
use crate::format::package;
use crate::format::package::{Layout, zen, zen_ue4};
use crate::mount::PackageFiles;
use crate::registry::{MAX_HEADER_BYTES, size_reader};
use crate::{Cause, Result};

/// A header's size is stated within this.
pub(crate) const SUMMARY_BYTES: u64 = 16 << 10;

pub(crate) const TEXTURE_CLASSES: [&str; 11] = [
    "Texture2D",
    "Texture2DArray",
    "TextureCube",
    "TextureCubeArray",
    "VolumeTexture",
    "LightMapTexture2D",
    "LightMapVirtualTexture2D",
    "ShadowMapTexture2D",
    "TextureLightProfile",
    "CurveLinearColorAtlas",
    "VirtualTexture2D",
];

pub(crate) fn read_header(files: &mut PackageFiles<'_>) -> Result<Layout> {
    let header = files.header.clone();
    let start = files.inline(0..SUMMARY_BYTES.min(header.size()))?;
    let size = size_reader(&header)(start).map_err(header.refused())?;
    if header.chunk().is_none() && !package::is_cooked(start) {
        return Err(files.refused("it is not cooked, so what it will hold in a game is not known"));
    }
    if size > MAX_HEADER_BYTES {
        let cause = format!("its header has {size} bytes, and the limit is {MAX_HEADER_BYTES}");
        return Err(files.refused(cause));
    }
    let bytes = files.inline(0..header.size().min(size as u64))?;
    let layout = match header.chunk() {
        None => package::layout(bytes),
        Some(_) if header.is_ue4_package_chunk() => zen_ue4::layout(bytes),
        Some((id, _)) => zen::layout(bytes, id.owner()),
    };
    layout.map_err(header.refused())
}

/// What is wrong with a package's files, by what its header and its exports say of their lengths.
/// A layout that is not understood is no fault of theirs.
pub(crate) fn fault(files: &mut PackageFiles<'_>) -> Option<Cause> {
    if files.has_lfs_pointer() {
        return Some(Cause::LfsPointer);
    }
    let layout = match read_header(files) {
        Ok(layout) => layout,
        Err(error) => {
            let header = files.header.clone();
            let start = files.inline(0..SUMMARY_BYTES.min(header.size())).unwrap_or_default();
            let is_short =
                size_reader(&header)(start).is_ok_and(|size| size as u64 > header.size());
            return (is_short || start.is_empty() || error.cause() == Cause::CutShort)
                .then_some(Cause::CutShort);
        }
    };
    match layout.exports_end() > files.inline_bytes() {
        true if files.lacks_exports(layout.header_bytes) => Some(Cause::Absent),
        true => Some(Cause::CutShort),
        false => bulk_fault(files, &layout),
    }
}

/// The same for its bulk data. A player need not have the optional mips.
pub(crate) fn bulk_fault(files: &mut PackageFiles<'_>, layout: &Layout) -> Option<Cause> {
    let sizes = bulk_sizes(files, layout);
    if sizes.keys().any(|&file| files.bulk(file).is_some_and(|file| file.is_lfs_pointer())) {
        return Some(Cause::LfsPointer);
    }
    let inline_bytes = files.inline_bytes();
    let fault_of = |payload: &Payload| {
        let size = if payload.file == BulkFile::INLINE {
            Some(&inline_bytes)
        } else {
            sizes.get(&payload.file)
        };
        match size {
            Some(&size) => (payload.range().end > size).then_some(Cause::CutShort),
            None => (payload.place != Place::Optional).then_some(Cause::Absent),
        }
    };
    stated_payloads(files, layout).iter().filter(|payload| payload.bytes > 0).find_map(fault_of)
}

/// The bulk data that the header lists, or before 5.2, that its textures and sounds refer to.
fn stated_payloads(files: &mut PackageFiles<'_>, layout: &Layout) -> Vec<Payload> {
    if !layout.bulk_table.is_empty() {
        let in_files = layout.bulk_table.iter().filter_map(Payload::of);
        return in_files.filter(|payload| payload.file != BulkFile::INLINE).collect();
    }
    let mut payloads = Vec::new();
    for (index, entry) in layout.exports.iter().enumerate() {
        let is_sound = entry.is_of("SoundWave");
        if !is_sound && !TEXTURE_CLASSES.iter().any(|class| entry.is_of(class)) {
            continue;
        }
        let Ok(bytes) = files.inline(entry.start..entry.start + entry.bytes) else { continue };
        // No size is given, so that a reference past the end of a file is read too.
        let export = ExportBytes { bytes, entry, layout, file_size: &|_| None };
        if is_sound {
            payloads
                .extend(sound::read(&export, index).into_iter().flat_map(|sound| sound.payloads));
        } else if let Some(Ok(textures)) = texture::read(&export, index) {
            payloads.extend(textures.into_iter().flat_map(|texture| texture.payloads));
        }
    }
    payloads
}

/// The size of each bulk file that is there.
pub(crate) fn bulk_sizes(files: &PackageFiles<'_>, layout: &Layout) -> BTreeMap<BulkFile, u64> {
    let usual = [Place::Streamed, Place::Optional, Place::Mapped];
    let mut wanted = usual.map(|place| BulkFile { place, number: 0 }).to_vec();
    wanted.extend(layout.bulk_table.iter().map(BulkFile::of).filter(|file| file.number > 0));
    wanted.sort_unstable();
    wanted.dedup();
    wanted.into_iter().filter_map(|file| Some((file, files.bulk(file)?.size()))).collect()
}
