//! The keys under which JSON has the inside of a package.

use serde::Serialize;

use crate::audit::{Mesh, PackageContents, Sound, Texture};

#[derive(Serialize)]
pub(super) struct PackageJson<'a> {
    package: &'a str,
    bytes: u64,
    header_bytes: u64,
    tail_bytes: u64,
    bulk_bytes: u64,
    absent_bytes: u64,
    exports: Vec<ExportJson<'a>>,
    textures: Vec<TextureJson<'a>>,
    unknown_textures: &'a [String],
    sounds: Vec<SoundJson<'a>>,
    unknown_sounds: &'a [String],
    meshes: Vec<MeshJson<'a>>,
}

#[derive(Serialize)]
struct ExportJson<'a> {
    name: &'a str,
    class: Option<&'a str>,
    bytes: u64,
}

#[derive(Serialize)]
struct TextureJson<'a> {
    export: &'a str,
    format: &'static str,
    width: u32,
    height: u32,
    layers: u32,
    cube: bool,
    r#virtual: bool,
    mips: Vec<MipJson>,
    resident_bytes: u64,
    streamed_bytes: u64,
    optional_bytes: u64,
    saved_bytes: Option<u64>,
    saved_exact: Option<bool>,
}

#[derive(Serialize)]
struct MipJson {
    width: u32,
    height: u32,
    bytes: u64,
    place: &'static str,
}

#[derive(Serialize)]
struct SoundJson<'a> {
    export: &'a str,
    codec: &'static str,
    chunks: usize,
    inline_bytes: u64,
    streamed_bytes: u64,
    channels: Option<u32>,
    rate: Option<u32>,
    frames: Option<u64>,
}

#[derive(Serialize)]
struct MeshJson<'a> {
    export: &'a str,
    lods: Vec<LodJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nanite_triangles: Option<u64>,
}

#[derive(Serialize)]
struct LodJson {
    vertices: u32,
    triangles: Option<u32>,
    bytes: Option<u64>,
}

impl<'a> PackageJson<'a> {
    pub fn of(contents: &'a PackageContents, cap: Option<u32>) -> Self {
        let exports = contents.exports.iter().map(|export| ExportJson {
            name: &export.name,
            class: export.class.as_deref(),
            bytes: export.bytes,
        });
        Self {
            package: &contents.package,
            bytes: contents.bytes,
            header_bytes: contents.header_bytes,
            tail_bytes: contents.tail_bytes,
            bulk_bytes: contents.bulk_bytes,
            absent_bytes: contents.absent_bytes,
            exports: exports.collect(),
            textures: contents.textures.iter().map(|one| texture(one, cap)).collect(),
            unknown_textures: &contents.unknown_textures,
            sounds: contents.sounds.iter().map(sound).collect(),
            unknown_sounds: &contents.unknown_sounds,
            meshes: contents.meshes.iter().map(mesh).collect(),
        }
    }
}

fn texture(texture: &Texture, cap: Option<u32>) -> TextureJson<'_> {
    let saving = cap.and_then(|cap| texture.saved_at(cap));
    let mips = texture.mips.iter().map(|mip| MipJson {
        width: mip.width,
        height: mip.height,
        bytes: mip.bytes,
        place: mip.place.key(),
    });
    TextureJson {
        export: &texture.export,
        format: texture.format.name(),
        width: texture.width,
        height: texture.height,
        layers: texture.layers,
        cube: texture.is_cube,
        r#virtual: texture.is_virtual,
        mips: mips.collect(),
        resident_bytes: texture.resident_bytes,
        streamed_bytes: texture.streamed_bytes,
        optional_bytes: texture.optional_bytes,
        saved_bytes: saving.map(|saving| saving.bytes.counted()),
        saved_exact: saving.map(|saving| !saving.bytes.is_partial()),
    }
}

fn sound(sound: &Sound) -> SoundJson<'_> {
    SoundJson {
        export: &sound.export,
        codec: sound.codec,
        chunks: sound.chunks,
        inline_bytes: sound.inline_bytes,
        streamed_bytes: sound.streamed_bytes,
        channels: sound.channels,
        rate: sound.rate,
        frames: sound.frames,
    }
}

fn mesh(mesh: &Mesh) -> MeshJson<'_> {
    let lods = mesh.lods.iter().map(|lod| LodJson {
        vertices: lod.vertices,
        triangles: lod.triangles,
        bytes: lod.bytes,
    });
    let nanite_triangles = if let crate::audit::contents::Nanite::Triangles(count) = mesh.nanite {
        Some(count)
    } else {
        None
    };
    MeshJson { export: &mesh.export, lods: lods.collect(), nanite_triangles }
}
