//! Reads one package: its header, and then only the exports that can hold a texture, a sound or a mesh.

use parking_lot::Mutex;

use super::{Export, Mesh, PackageContents, Place, Sound};
use crate::build::package_check::{
    SUMMARY_BYTES, TEXTURE_CLASSES, bulk_fault, bulk_sizes, read_header,
};
use crate::format::contents::{self, BulkFile, ExportBytes, Payload, sound, texture};
use crate::format::package::{ExportClass, Layout};
use crate::mount::PackageFiles;
use crate::mount::package_files::MAX_READ_BYTES;
use crate::registry::{Headers, Registry, UNKNOWN_CLASS, size_reader};
use crate::{FormatError, Result};

/// How far an export of a class that is not among [`TEXTURE_CLASSES`] is searched for pixels.
const PROBE_BYTES: u64 = 4 << 10;
/// Larger exports are held by one thread at a time, so that memory does not grow with the cores.
const LARGE_EXPORT_BYTES: u64 = 8 << 20;
static LARGE_EXPORT: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
enum Kind {
    Texture { by_class: bool },
    Sound,
    Mesh { is_static: bool },
}

fn layout(files: &mut PackageFiles<'_>) -> Result<Layout> {
    let layout = read_header(files)?;
    match (layout.exports_end(), files.inline_bytes()) {
        (end, size) if end <= size => Ok(layout),
        _ if files.lacks_exports(layout.header_bytes) => Err(files.refused("its .uexp is missing")),
        _ if files.has_lfs_pointer() => Err(files.header.refused()(FormatError::lfs_pointer())),
        (end, size) => Err(files.refused(format!(
            "it is cut short: its exports end at byte {end} of {size}. Cook or stage again"
        ))),
    }
}

/// What the cooked header of a package imports, if that can be told.
pub(crate) fn imports(
    files: &mut PackageFiles<'_>,
    source: &Headers,
    registry: &Registry,
) -> Option<Vec<String>> {
    let header = files.header.clone();
    let size =
        size_reader(&header)(files.inline(0..SUMMARY_BYTES.min(header.size())).ok()?).ok()?;
    let parsed =
        source.parse(&header, files.inline(0..header.size().min(size as u64)).ok()?).ok()?;
    source.imports(&header, parsed, registry)
}

/// Reads no bulk data. `on_data` is given the inline data of each texture, sound and mesh.
pub(super) fn contents(
    files: &mut PackageFiles<'_>,
    source: &Headers,
    package: &str,
    on_data: &mut dyn FnMut(&[u8]),
) -> Result<PackageContents> {
    let layout = layout(files)?;
    let (inline_bytes, bulk) = (files.inline_bytes(), bulk_sizes(files, &layout));
    let file_size = |file: BulkFile| match file.place {
        Place::Inline => Some(inline_bytes),
        _ => bulk.get(&file).copied(),
    };
    let mut contents = parts(files, source, &layout, package, bulk.values().copied());
    let has_formats = layout.names_starting(&[texture::FORMAT_PREFIX]).next().is_some();
    let has_codecs = layout.names_starting(&sound::CODECS).next().is_some();

    let mut in_file_order: Vec<_> = layout.exports.iter().enumerate().collect();
    in_file_order.sort_by_key(|(_, entry)| entry.start);
    for (index, entry) in in_file_order {
        let start = entry.start..entry.start + entry.bytes.min(PROBE_BYTES);
        let kind = match contents.exports[index].class.as_deref().unwrap_or_default() {
            "StaticMesh" => Kind::Mesh { is_static: true },
            "SkeletalMesh" => Kind::Mesh { is_static: false },
            "SoundWave" if has_codecs => Kind::Sound,
            _ if !has_formats => continue,
            class if TEXTURE_CLASSES.contains(&class) => Kind::Texture { by_class: true },
            _ if texture::names_a_format(files.inline(start)?) => Kind::Texture { by_class: false },
            _ => continue,
        };
        if entry.bytes > MAX_READ_BYTES {
            note_unknown(&mut contents, kind, index);
            continue;
        }
        let turn = (entry.bytes > LARGE_EXPORT_BYTES).then(|| LARGE_EXPORT.lock());
        let bytes = files.inline(entry.start..entry.start + entry.bytes)?;
        let export = ExportBytes { bytes, entry, layout: &layout, file_size: &file_size };
        let payloads = look_into(&mut contents, kind, &export, index);
        payloads.iter().filter_map(|payload| export.inline_bytes(payload)).for_each(&mut *on_data);
        if turn.is_some() {
            files.forget();
        }
    }
    contents.textures.sort_by_key(|texture| texture.export_index);
    contents.sounds.sort_by_key(|sound| sound.export_index);
    contents.meshes.sort_by_key(|mesh| mesh.export_index);

    let listed = layout.bulk_table.iter().map(|one| (BulkFile::of(one), one.bytes.max(0) as u64));
    let found = contents.payloads().map(|payload| (payload.file, payload.bytes));
    let absent = listed.chain(found.filter(|_| layout.bulk_table.is_empty()));
    let absent = absent.filter(|(file, _)| file_size(*file).is_none());
    contents.absent_bytes = absent.fold(0, |sum, (_, bytes)| bytes.saturating_add(sum));
    // What was understood of an older package has been checked against its files already.
    let is_checked = layout.bulk_table.is_empty()
        && contents.absent_bytes == 0
        && contents.unknown_textures.is_empty()
        && contents.unknown_sounds.is_empty()
        && bulk.is_empty() != contents.payloads().any(|payload| payload.file != BulkFile::INLINE);
    if !is_checked {
        contents.fault = bulk_fault(files, &layout);
    }
    contents.bulk_files = bulk;
    Ok(contents)
}

/// All that the header and the sizes of the files tell.
fn parts(
    files: &PackageFiles<'_>,
    source: &Headers,
    layout: &Layout,
    package: &str,
    bulk_sizes: impl Iterator<Item = u64>,
) -> PackageContents {
    let exports = layout.exports.iter().map(|entry| Export {
        name: entry.name.clone(),
        class: match &entry.class {
            ExportClass::Named(name) => Some(name.clone()),
            ExportClass::Script(index) => Some(source.class_name(*index))
                .filter(|name| *name != UNKNOWN_CLASS)
                .map(str::to_owned),
            ExportClass::Imported => None,
        },
        bytes: entry.bytes,
        start: entry.start,
    });
    let exports: Vec<Export> = exports.collect();
    let is_font = exports.iter().any(|export| export.class.as_deref() == Some("FontFace"));
    let font = is_font.then(|| files.font()).flatten().map(|file| file.size());
    let bulk_bytes = bulk_sizes.chain(font).fold(0, u64::saturating_add);
    PackageContents {
        package: package.to_owned(),
        bytes: files.inline_bytes().saturating_add(bulk_bytes),
        header_bytes: layout.header_bytes,
        tail_bytes: files.inline_bytes() - layout.exports_end(),
        bulk_bytes,
        exports,
        ..PackageContents::default()
    }
}

fn note_unknown(contents: &mut PackageContents, kind: Kind, export_index: usize) {
    let export = contents.exports[export_index].name.clone();
    match kind {
        Kind::Texture { .. } => contents.unknown_textures.push(export),
        Kind::Sound => contents.unknown_sounds.push(export),
        Kind::Mesh { .. } => contents.meshes.push(Mesh {
            export,
            export_index,
            lods: Vec::new(),
            nanite: super::Nanite::Unknown,
        }),
    }
}

/// Adds what an export holds, and returns where the data of that lies.
fn look_into(
    contents: &mut PackageContents,
    kind: Kind,
    export: &ExportBytes<'_>,
    export_index: usize,
) -> Vec<Payload> {
    let mut payloads = Vec::new();
    match kind {
        Kind::Texture { by_class } => match texture::read(export, export_index) {
            Some(Ok(textures)) => {
                payloads.extend(textures.iter().flat_map(|texture| &texture.payloads));
                contents.textures.extend(textures);
            }
            // A server's textures have no pixels, and other classes may name a format in a text.
            None if !by_class || !texture::names_a_format(export.bytes) => {}
            _ => note_unknown(contents, kind, export_index),
        },
        Kind::Sound => match sound::read(export, export_index) {
            Some(mut sound) => {
                complete_sound(&mut sound, |payload| export.inline_bytes(payload).map(Vec::from));
                payloads.clone_from(&sound.payloads);
                contents.sounds.push(sound);
            }
            None => note_unknown(contents, kind, export_index),
        },
        Kind::Mesh { is_static } => {
            let lods = contents::lods(export, is_static);
            payloads.extend(lods.iter().map(|lod| lod.payload));
            contents.meshes.push(Mesh {
                export: export.entry.name.clone(),
                export_index,
                lods,
                nanite: if is_static { super::Nanite::Unknown } else { super::Nanite::Unused },
            });
        }
    }
    payloads
}

/// Finds a sound's channels, rate and length, as far as `read` gives the bytes that state them.
pub(super) fn complete_sound(sound: &mut Sound, read: impl Fn(&Payload) -> Option<Vec<u8>>) {
    let start = sound
        .audio
        .first()
        .and_then(|first| read(&Payload { bytes: first.bytes.min(sound::HEADER_BYTES), ..*first }));
    if !start.is_some_and(|start| sound.read_start(&start)) {
        return;
    }
    let mut end = Vec::new();
    // The last page can start in the chunk before the last.
    for chunk in sound.audio.iter().rev().take(2) {
        let bytes = chunk.bytes.min(sound::MAX_PAGE_BYTES - end.len() as u64);
        let last = Payload { offset: chunk.range().end - bytes, bytes, ..*chunk };
        let Some(earlier) = read(&last) else { return };
        end.splice(..0, earlier);
    }
    sound.read_end(&end);
}
