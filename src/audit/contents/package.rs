//! The inside of one package, as plain data.

use std::collections::BTreeMap;

use super::{Lod, Sound, Texture};
use crate::format::contents::{BulkFile, Payload};

/// What a cooked package holds. All sizes are those before any compression by a container.
///
/// [`bytes`](Self::bytes) is the sum of the header, the exports, the tail and the bulk data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackageContents {
    /// Its long name.
    pub package: String,
    /// All its files or chunks together.
    pub bytes: u64,
    /// Its tables of names, imports and exports.
    pub header_bytes: u64,
    /// What follows the last export. In most packages that is a mark of 4 bytes.
    pub tail_bytes: u64,
    /// Its `.ubulk`, `.uptnl`, `.m.ubulk` and `.ufont`, as far as they are there.
    pub bulk_bytes: u64,
    /// The bulk data that it refers to in files that are not there. It is no part of `bytes`.
    pub absent_bytes: u64,
    /// Its objects, in the order of its table.
    pub exports: Vec<Export>,
    /// One for each export and pixel format.
    pub textures: Vec<Texture>,
    /// The names of the exports that have pixels in a form that is not understood.
    pub unknown_textures: Vec<String>,
    /// One for each sound wave.
    pub sounds: Vec<Sound>,
    /// The names of the sound waves whose audio is in a form that is not understood.
    pub unknown_sounds: Vec<String>,
    /// One for each static or skeletal mesh.
    pub meshes: Vec<Mesh>,
    /// What is wrong with its files, if they are not as long as its header and exports say.
    pub(crate) fault: Option<crate::Cause>,
    /// The size of each bulk file that is there.
    pub(crate) bulk_files: BTreeMap<BulkFile, u64>,
}

/// One object of a package.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// Its own name, without those of the objects that it lies in.
    pub name: String,
    /// `None` in IoStore for a class of another package, and for a rare one without `global.ucas`.
    pub class: Option<String>,
    /// Its inline data included.
    pub bytes: u64,
    /// Counted from the start of the header.
    pub(crate) start: u64,
}

/// A static or skeletal mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mesh {
    /// The name of its export.
    pub export: String,
    /// The place of that export in the package's list.
    pub export_index: usize,
    /// Those that are inline, the finest first. Empty if none was found, as in a server's cook.
    pub lods: Vec<Lod>,
    /// Whether Nanite draws it. The LODs are then those of its fallback.
    pub nanite: Nanite,
}

/// Whether a mesh uses Nanite. Only the registry's tags tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nanite {
    /// It does not.
    Unused,
    /// It may, since no tag tells.
    Unknown,
    /// It does, with this many triangles.
    Triangles(u64),
}

impl PackageContents {
    /// The sum of its exports.
    pub fn export_bytes(&self) -> u64 {
        self.exports.iter().map(|export| export.bytes).sum()
    }

    /// Where the data of its textures, sounds and meshes lies.
    pub(crate) fn payloads(&self) -> impl Iterator<Item = &Payload> {
        let textures = self.textures.iter().flat_map(|texture| &texture.payloads);
        let sounds = self.sounds.iter().flat_map(|sound| &sound.payloads);
        let lods = self.meshes.iter().flat_map(|mesh| &mesh.lods);
        textures.chain(sounds).chain(lods.map(|lod| &lod.payload))
    }

    /// The part of its tail that is streamed, as the large mips of an old cook are.
    pub(crate) fn streamed_tail_bytes(&self) -> u64 {
        let at_end = self.textures.iter().flat_map(|texture| &texture.payloads);
        let at_end =
            at_end.filter(|one| one.file == BulkFile::INLINE && one.place != one.file.place);
        at_end.fold(0, |sum, one| one.bytes.saturating_add(sum)).min(self.tail_bytes)
    }

    /// The formats of each texture. A device loads only one of them.
    pub(crate) fn textures_by_export(&self) -> impl Iterator<Item = &[Texture]> {
        self.textures.chunk_by(|a, b| a.export_index == b.export_index)
    }
}
