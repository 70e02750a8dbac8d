//! A compressed container of textures, meshes and sounds, and the two passes over it that are compared.

use std::path::Path;

use rayon::prelude::*;

use crate::audit::{PixelFormat, Place, contents};
use crate::format::contents::write::{ExportWriter, TextureData};
use crate::format::package::HeaderAsset;
use crate::format::pak::Version;
use crate::format::pak::write::PakWriter;
use crate::mount::path::ROOT;
use crate::sample::filler::Filler;
use crate::{Build, Progress, Result, save};

/// Writes a Zlib pak for a project called `Game`. Of ten packages, four are streaming textures of 128
/// by 128, two are meshes, one is a sound and three are of another class. No two hold the same data.
pub fn write_media(path: &Path, count: usize) -> Result<()> {
    let (mut writer, filler) = (PakWriter::new(Version::new(11), "Zlib"), Filler::new());
    let format = PixelFormat::named("PF_DXT1").expect("it is listed");
    for number in 0..count {
        let mut data = filler.bytes("Texture2D", 8192);
        data[..8].copy_from_slice(&(number as u64).to_le_bytes());
        let mip = |level: u32| {
            let place = if level == 0 { Place::Streamed } else { Place::Inline };
            (place, &data[..format.bytes_of(128 >> level, 128 >> level) as usize])
        };
        let (class, export) = match number % 10 {
            0..4 => {
                let mips = (0..8).map(mip).collect();
                let texture = TextureData {
                    format,
                    width: 128,
                    height: 128,
                    layers: 1,
                    is_cube: false,
                    mips,
                };
                ("Texture2D", ExportWriter::texture(&[texture]))
            }
            4..6 => {
                let mut fill = |buffer: &mut [u8]| buffer.copy_from_slice(&data[..buffer.len()]);
                ("StaticMesh", ExportWriter::static_mesh(&[(300, 450), (100, 150)], &mut fill))
            }
            6 => ("SoundWave", ExportWriter::sound(1, 48_000, number as u32, &[&data])),
            _ => ("Material", ExportWriter::opaque(data[..4096].to_vec())),
        };
        let (name, class) = (format!("P{number}"), format!("/Script/Engine.{class}"));
        let asset = HeaderAsset { name, class, tags: Vec::new() };
        for (extension, bytes) in
            export.finish(&format!("/Game/P{number}"), &asset, &[]).by_extension("uasset")
        {
            writer.add(&format!("Game/Content/P{number}.{extension}"), &bytes);
        }
    }
    save::save(path, |out| out.write_all(&writer.finish(ROOT)))
}

/// Looks into every package, and returns how many textures, meshes and sounds it understood.
pub fn look_inside(build: &Build) -> Result<usize> {
    let contents = contents::read(build, &Progress::default())?;
    let summaries = build.registry().packages().filter_map(|package| contents.of(package).ok());
    let count = |one: &crate::audit::contents::PackageSummary| {
        let has_lods = one.mesh().is_some_and(|mesh| mesh.lods == 2);
        one.textures().len() + usize::from(has_lods) + usize::from(one.sound().is_some())
    };
    Ok(summaries.map(count).sum())
}

/// Only reads and decompresses every header and all exports, and returns their bytes.
pub fn read_headers_and_exports(build: &Build) -> Result<usize> {
    let files = build.mounts().mounts().iter().flat_map(|mount| mount.files());
    let inline =
        files.filter(|file| file.path_parts().is_some_and(|[_, name]| !name.ends_with(".ubulk")));
    Vec::from_iter(inline).par_iter().map(|file| Ok(file.read()?.len())).sum()
}
