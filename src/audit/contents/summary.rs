//! The little that is kept of each package once all have been read. Snapshots store these types.

use serde::{Deserialize, Serialize};

use super::{Mesh, Mip, PackageContents, PixelFormat, Place, Sound, Texture};
use crate::format::contents::sound::CODECS;
use crate::format::contents::{MipChain, Saving};
use crate::{Cause, Value};

/// One package. All sizes are those before any compression by a container.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PackageSummary {
    /// Its header, exports and tail. Of a texture's formats only the first counts.
    pub resident_bytes: u64,
    /// Its bulk data, again of one format. What it refers to in absent files counts too.
    pub bulk_bytes: u64,
    media: Option<Box<Media>>,
}

/// Most packages have none of this.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Media {
    textures: Box<[TextureSummary]>,
    unknown_textures: u32,
    sound: Option<SoundSummary>,
    unknown_sounds: u32,
    mesh: Option<MeshSummary>,
    lacks_bulk_files: bool,
}

/// A texture in one format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TextureSummary {
    chain: MipChain,
    pub is_cube: bool,
    /// How many formats its texture has, this one included.
    pub formats: u8,
    /// Whether it is the format that counts for memory.
    pub is_first_format: bool,
    pub resident_bytes: u64,
    pub streamed_bytes: u64,
    pub optional_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SoundSummary {
    /// Its place in [`CODECS`].
    codec: u8,
    pub channels: Option<u32>,
    pub rate: Option<u32>,
    /// Not known for streamed Ogg, which states it only in its bulk data.
    pub milliseconds: Option<u64>,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MeshSummary {
    /// 0 if none was found, and then the next two are not known.
    pub lods: u32,
    /// Of the finest LOD.
    pub vertices: Option<u32>,
    /// Of the finest LOD, and only for a static mesh.
    pub triangles: Option<u32>,
}

impl PackageSummary {
    pub(super) fn of(contents: &PackageContents) -> Self {
        let unused = contents.textures_by_export().flat_map(|formats| &formats[1..]);
        let at_end = contents.streamed_tail_bytes();
        let (mut resident_bytes, mut bulk_bytes) = (
            contents.bytes - contents.bulk_bytes - at_end,
            (contents.bulk_bytes + at_end).saturating_add(contents.absent_bytes),
        );
        for texture in unused {
            resident_bytes = resident_bytes.saturating_sub(texture.resident_bytes);
            bulk_bytes = bulk_bytes.saturating_sub(texture.bytes() - texture.resident_bytes);
        }
        let textures = contents.textures_by_export().flat_map(|formats| {
            (0..formats.len()).map(|at| TextureSummary::of(&formats[at], formats.len(), at == 0))
        });
        let sounds = contents.sounds.iter().map(SoundSummary::of);
        let media = Media {
            textures: textures.collect(),
            unknown_textures: contents.unknown_textures.len() as u32,
            sound: sounds.max_by_key(|sound| sound.bytes),
            unknown_sounds: contents.unknown_sounds.len() as u32,
            mesh: contents.meshes.iter().map(MeshSummary::of).max_by_key(|mesh| mesh.vertices),
            lacks_bulk_files: contents.absent_bytes > 0,
        };
        let media = (media != Media::default()).then(|| Box::new(media));
        Self { resident_bytes, bulk_bytes, media }
    }

    /// Every format of every texture. All of them take room on disk.
    pub fn textures(&self) -> &[TextureSummary] {
        self.media.as_ref().map_or(&[], |media| &media.textures)
    }

    /// Its largest texture, in the format that counts.
    pub fn main_texture(&self) -> Option<&TextureSummary> {
        let counted = self.textures().iter().filter(|texture| texture.is_first_format);
        counted.rev().max_by_key(|texture| texture.bytes())
    }

    /// How many of its exports have pixels that are not understood. All their formats are in its bytes.
    pub fn unknown_textures(&self) -> u32 {
        self.media.as_ref().map_or(0, |media| media.unknown_textures)
    }

    /// Its largest sound.
    pub fn sound(&self) -> Option<&SoundSummary> {
        self.media.as_ref()?.sound.as_ref()
    }

    /// Its mesh with the most vertices.
    pub fn mesh(&self) -> Option<&MeshSummary> {
        self.media.as_ref()?.mesh.as_ref()
    }

    /// Whether it has a texture or a sound, and all of that was compared with those of other packages.
    pub fn has_comparable_data(&self) -> bool {
        self.media.as_ref().is_some_and(|media| {
            (!media.textures.is_empty() || media.sound.is_some())
                && media.unknown_textures + media.unknown_sounds == 0
                && !media.lacks_bulk_files
        })
    }
}

impl TextureSummary {
    /// Such as `2048x2048 B8G8R8A8`.
    pub fn description(&self) -> String {
        let (width, height) = self.size();
        format!("{width}x{height} {}", self.format())
    }

    fn of(texture: &Texture, formats: usize, is_first_format: bool) -> Self {
        Self {
            chain: texture.chain,
            is_cube: texture.is_cube,
            formats: formats as u8,
            is_first_format,
            resident_bytes: texture.resident_bytes,
            streamed_bytes: texture.streamed_bytes,
            optional_bytes: texture.optional_bytes,
        }
    }

    pub fn format(&self) -> PixelFormat {
        self.chain.format
    }

    /// Its cooked width and height.
    pub fn size(&self) -> (u32, u32) {
        (self.chain.width, self.chain.height)
    }

    pub fn is_virtual(&self) -> bool {
        self.chain.count == 0
    }

    /// The largest first. A virtual texture has none.
    pub fn mips(&self) -> impl ExactSizeIterator<Item = Mip> + use<> {
        self.chain.mips()
    }

    /// What it would save in another `format`, and with no side above `cap`.
    pub fn saved_by(&self, format: Option<PixelFormat>, cap: Option<u32>) -> Saving {
        let chain = MipChain { format: format.unwrap_or(self.chain.format), ..self.chain };
        let Some(capped) = chain.saved_at(cap.unwrap_or(u32::MAX)) else {
            // The tiles of a virtual texture shrink about as its largest mip does.
            let whole = |chain: MipChain| MipChain { count: 1, ..chain };
            let first = |chain: MipChain| whole(chain).mips().map(|mip| mip.bytes).sum::<u64>();
            let dropped = whole(chain).saved_at(cap.unwrap_or(u32::MAX)).unwrap_or_default().bytes;
            let left = (first(chain) - dropped.counted()) as f64 / first(self.chain).max(1) as f64;
            let bytes = (self.bytes() as f64 * (1.0 - left)) as u64;
            return Saving {
                bytes: Value::Known(bytes).estimated((bytes > 0).then_some(Cause::Modelled)),
                resident_bytes: 0,
            };
        };
        let mut saving = capped;
        for (old, new) in self.mips().zip(chain.mips()) {
            let less = old.bytes.saturating_sub(new.bytes);
            saving.bytes += Value::Known(less);
            if old.place == Place::Inline {
                saving.resident_bytes = saving.resident_bytes.saturating_add(less);
            }
        }
        saving
    }

    /// In all places.
    pub fn bytes(&self) -> u64 {
        self.resident_bytes.saturating_add(self.streamed_bytes).saturating_add(self.optional_bytes)
    }
}

impl SoundSummary {
    fn of(sound: &Sound) -> Self {
        Self {
            codec: CODECS.iter().take_while(|codec| **codec != sound.codec).count() as u8,
            channels: sound.channels,
            rate: sound.rate,
            milliseconds: sound.seconds().map(|seconds| (seconds * 1000.0).round() as u64),
            bytes: sound.inline_bytes.saturating_add(sound.streamed_bytes),
        }
    }
}

impl MeshSummary {
    fn of(mesh: &Mesh) -> Self {
        Self {
            lods: mesh.lods.len() as u32,
            vertices: mesh.lods.first().map(|lod| lod.vertices),
            triangles: mesh.lods.first().and_then(|lod| lod.triangles),
        }
    }
}
