//! A package's bytes as a small tree, in which the parts of anything add up to it.

use super::{PackageContents, Place};
use crate::format::contents::Payload;

/// Two of the parts at the top.
pub(crate) const EXPORTS: &str = "Exports";
pub(crate) const BULK_DATA: &str = "Bulk data";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub name: String,
    pub bytes: u64,
    /// None, or all of it.
    pub parts: Vec<Part>,
}

impl Part {
    fn leaf(name: impl Into<String>, bytes: u64) -> Self {
        Self { name: name.into(), bytes, parts: Vec::new() }
    }

    /// What `known` leaves over becomes a part that is called `rest`.
    fn split(name: &str, bytes: u64, mut known: Vec<Self>, rest: &str) -> Self {
        match known.iter().try_fold(bytes, |left, part| left.checked_sub(part.bytes)) {
            Some(left) if !known.is_empty() => {
                known.extend((left > 0).then(|| Self::leaf(rest, left)))
            }
            _ => known.clear(),
        }
        Self { parts: known, ..Self::leaf(name, bytes) }
    }
}

/// A mip, the tiles of a virtual texture, a sound's audio or a LOD.
pub(super) struct Piece<'a> {
    pub export_index: usize,
    /// Unique within its export, such as `Mip 0, 512×512`.
    pub name: String,
    /// What it is called when builds are compared. A mip keeps that when those above it are dropped.
    pub lasting_name: String,
    pub payloads: &'a [Payload],
}

impl PackageContents {
    pub(super) fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        let mut add = |export_index, name: String, payloads| {
            let mip_size = name.strip_prefix("Mip ").and_then(|rest| rest.split_once(", "));
            let lasting_name = mip_size.map_or(name.clone(), |(_, size)| format!("Mip {size}"));
            pieces.push(Piece { export_index, name, lasting_name, payloads })
        };
        for formats in self.textures_by_export() {
            for texture in formats {
                let format =
                    if formats.len() > 1 { format!(", {}", texture.format) } else { String::new() };
                if texture.is_virtual {
                    add(texture.export_index, format!("Tiles{format}"), &texture.payloads[..]);
                }
                for (level, mip) in texture.mips.iter().enumerate() {
                    let name = format!("Mip {level}, {}×{}{format}", mip.width, mip.height);
                    add(texture.export_index, name, &texture.payloads[level..=level]);
                }
            }
        }
        for sound in &self.sounds {
            add(sound.export_index, "Audio".to_owned(), &sound.payloads);
        }
        for mesh in &self.meshes {
            // Of a skeletal mesh's LOD only the start is found.
            for (level, lod) in mesh.lods.iter().enumerate().filter(|(_, lod)| lod.bytes.is_some())
            {
                add(mesh.export_index, format!("LOD {level}"), std::slice::from_ref(&lod.payload));
            }
        }
        pieces
    }

    /// The header, the exports, the tail and the bulk data, but for those that are empty.
    pub(crate) fn parts(&self) -> Vec<Part> {
        let (mut in_exports, mut in_bulk) = (vec![Vec::new(); self.exports.len()], Vec::new());
        let pieces = self.pieces();
        let has_one_owner = pieces.iter().all(|piece| piece.export_index == pieces[0].export_index);
        for Piece { export_index, name, payloads, .. } in pieces {
            let export = &self.exports[export_index];
            let bytes_where = |is_there: &dyn Fn(&Payload) -> bool| {
                let there = payloads.iter().filter(|payload| is_there(payload));
                Some(there.fold(0, |sum, payload| payload.bytes.saturating_add(sum)))
                    .filter(|&bytes| bytes > 0)
            };
            let inline = bytes_where(&|payload| {
                payload.place == Place::Inline && payload.offset < export.start + export.bytes
            });
            in_exports[export_index].extend(inline.map(|bytes| Part::leaf(&name, bytes)));
            let name = if has_one_owner { name } else { format!("{}: {name}", export.name) };
            let bulk = bytes_where(&|payload| self.bulk_files.contains_key(&payload.file));
            in_bulk.extend(bulk.map(|bytes| Part::leaf(name, bytes)));
        }
        let exports = self.exports.iter().zip(in_exports).map(|(export, known)| {
            Part::split(&export.name, export.bytes, known, "Properties and other")
        });
        let all = [
            Part::leaf("Header", self.header_bytes),
            Part { parts: exports.collect(), ..Part::leaf(EXPORTS, self.export_bytes()) },
            Part::leaf("Tail", self.tail_bytes),
            Part::split(BULK_DATA, self.bulk_bytes, in_bulk, "Other bulk data"),
        ];
        all.into_iter().filter(|part| part.bytes > 0).collect()
    }
}
