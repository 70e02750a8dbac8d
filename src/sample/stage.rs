//! Stages the sample's cooked packages: into paks with chunks, a patch and DLC, and into an Android package.

use std::collections::BTreeSet;
use std::io::{self, Write};

use rayon::prelude::*;
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::body::Supplies;
use super::cook::{Cooked, PLATFORMS, Package, Platform};
use super::filler::Filler;
use super::pictures::Painter;
use super::{DLC, DLC_FILE, GAME_INI, NAME, PROJECT_FILE, shaders};
use crate::format::pak::Version;
use crate::format::pak::write::PakWriter;
use crate::format::shader::write::{MapDraft, library_tables};
use crate::mount::path::ROOT;

const STAGED: &str = "Saved/StagedBuilds/Windows";
/// Each with its size on Windows.
const MOVIES: [(&str, usize); 2] = [("Intro", 5_200_000), ("Credits", 1_900_000)];

/// `/Game/A/B` as `Saltmarsh/Content/A/B`.
fn file_stem(package: &str) -> String {
    match package[1..].split_once('/').unwrap_or_default() {
        ("Game", rest) => format!("{NAME}/Content/{rest}"),
        ("Engine", rest) => format!("Engine/Content/{rest}"),
        (plugin, rest) => format!("{NAME}/Plugins/{plugin}/Content/{rest}"),
    }
}

/// A pak of these packages, and of other files by path.
fn pak<'a>(
    supplies: Supplies<'_>,
    packages: impl Iterator<Item = &'a Package>,
    others: &[(String, Vec<u8>)],
    below: &str,
) -> Vec<u8> {
    let mut writer = PakWriter::new(Version::new(11), "Zlib");
    writer.alignment = 2048;
    let mut add = |path: &str, content: &[u8]| {
        _ = writer.add(path.strip_prefix(below).unwrap_or(path), content)
    };
    for package in packages {
        let (stem, files) = (file_stem(&package.name), package.files(Some(supplies)));
        let extension = if package.asset.class.ends_with(".World") { "umap" } else { "uasset" };
        for (extension, bytes) in files.by_extension(extension) {
            add(&format!("{stem}.{extension}"), &bytes);
        }
    }
    others.iter().for_each(|(path, content)| add(path, content));
    writer.finish(&format!("{ROOT}{below}"))
}

/// A library in `folder` with these maps.
fn library(
    filler: &Filler,
    platform: &Platform,
    folder: &str,
    name: &str,
    maps: &[MapDraft],
) -> (String, Vec<u8>) {
    let ((tables, code_bytes), format) = (library_tables(maps), platform.shader_format);
    let path = format!("{folder}/Content/ShaderArchive-{name}-{format}-{format}.ushaderbytecode");
    (path, [tables, filler.bytes("SoundWave", code_bytes)].concat())
}

fn maps<'a>(packages: impl Iterator<Item = &'a Package>) -> Vec<MapDraft> {
    packages
        .filter(|package| !package.shaders.is_empty())
        .map(|package| shaders::map_of(&package.shaders))
        .collect()
}

fn chunk_library(filler: &Filler, cooked: &Cooked, chunk: i32) -> (String, Vec<u8>) {
    let members = cooked.packages.iter().filter(|package| package.chunks.contains(&chunk));
    library(filler, &PLATFORMS[0], NAME, &format!("{NAME}_Chunk{chunk}"), &maps(members))
}

/// What the first pak of any game holds beside its packages.
fn startup_files(
    filler: &Filler,
    platform: &Platform,
    registry: Vec<u8>,
) -> Vec<(String, Vec<u8>)> {
    vec![
        (format!("{NAME}/AssetRegistry.bin"), registry),
        (format!("{NAME}/{NAME}.uproject"), PROJECT_FILE.into()),
        (format!("{NAME}/Config/DefaultGame.ini"), GAME_INI.into()),
        library(filler, platform, NAME, "Global", &[shaders::global_map(platform.shader_percent)]),
        (
            format!("Engine/GlobalShaderCache-{}.bin", platform.shader_format),
            filler.bytes("", 320 << 10),
        ),
        (format!("{NAME}/Content/Localization/Game/de/Game.locres"), filler.bytes("", 180 << 10)),
        (format!("{NAME}/Content/Localization/Game/ja/Game.locres"), filler.bytes("", 220 << 10)),
    ]
}

/// An apk with the game inside it, as an obb that holds one pak.
pub(super) fn android_package(painter: &Painter, cooked: &Cooked) -> io::Result<(String, Vec<u8>)> {
    let (filler, platform) = (&Filler::new(), &PLATFORMS[1]);
    let mut others = startup_files(filler, platform, cooked.runtime_in_one_chunk());
    others.push(library(filler, platform, NAME, NAME, &maps(cooked.packages.iter())));
    let zip = |members: &[(String, CompressionMethod, Vec<u8>)]| -> io::Result<Vec<u8>> {
        let mut writer = ZipWriter::new(io::Cursor::new(Vec::new()));
        for (name, method, content) in members {
            writer.start_file(name, SimpleFileOptions::default().compression_method(*method))?;
            writer.write_all(content)?;
        }
        Ok(writer.finish()?.into_inner())
    };
    let obb = zip(&[
        (
            format!("{NAME}/Content/Paks/{NAME}-{}.pak", platform.name),
            Stored,
            pak(Supplies { painter, filler }, cooked.packages.iter(), &others, ""),
        ),
        (
            format!("{NAME}/Content/Movies/Intro.mp4"),
            Stored,
            filler.bytes("SoundWave", MOVIES[0].1 / 4),
        ),
    ])?;
    let apk = zip(&[
        ("AndroidManifest.xml".to_owned(), Deflated, filler.bytes("", 9_000)),
        ("classes.dex".to_owned(), Deflated, filler.bytes("", 300_000)),
        ("lib/arm64-v8a/libUnreal.so".to_owned(), Stored, filler.bytes("", 6_000_000)),
        ("assets/main.obb.png".to_owned(), Stored, obb),
    ])?;
    Ok((format!("Packaged/{}/{NAME}-arm64.apk", platform.name), apk))
}

/// The game as it launched, a patch that brings it up to `latest`, and the DLC.
pub(super) fn stage(
    painter: &Painter,
    launch: &Cooked,
    latest: &Cooked,
    dlc: &Cooked,
) -> Vec<(String, Vec<u8>)> {
    let filler = &Filler::new();
    let supplies = Supplies { painter, filler };
    let (paks, registry) =
        (format!("{STAGED}/{NAME}/Content/Paks"), format!("{NAME}/AssetRegistry.bin"));
    let chunks: BTreeSet<i32> =
        launch.packages.iter().flat_map(|package| package.chunks.iter().copied()).collect();
    let chunk_pak = |chunk: i32| {
        let mut others = vec![chunk_library(filler, launch, chunk)];
        if chunk == 0 {
            others.extend(startup_files(filler, &PLATFORMS[0], launch.runtime.clone()));
        }
        let members = launch.packages.iter().filter(|package| package.chunks.contains(&chunk));
        (format!("{paks}/pakchunk{chunk}-Windows.pak"), pak(supplies, members, &others, ""))
    };
    let mut files: Vec<_> = chunks.par_iter().copied().map(chunk_pak).collect();

    let shipped = foldhash::HashSet::from_iter(launch.packages.iter().map(|package| package.hash));
    let changed = latest.packages.iter().filter(|package| !shipped.contains(&package.hash));
    let libraries = chunks
        .iter()
        .map(|&chunk| [launch, latest].map(|cooked| chunk_library(filler, cooked, chunk)));
    let mut others = Vec::from_iter(libraries.filter(|[old, new]| old != new).map(|[_, new]| new));
    others.push((registry, latest.runtime.clone()));
    files.push((
        format!("{paks}/pakchunk0-Windows_0_P.pak"),
        pak(supplies, changed, &others, &format!("{NAME}/")),
    ));

    let plugin = format!("{NAME}/Plugins/{DLC}");
    let plugin_pak = pak(
        supplies,
        dlc.packages.iter(),
        &[
            (format!("{plugin}/AssetRegistry.bin"), dlc.runtime.clone()),
            library(filler, &PLATFORMS[0], &plugin, DLC, &maps(dlc.packages.iter())),
        ],
        &format!("{plugin}/"),
    );
    files.push((
        format!("{STAGED}/{plugin}/Content/Paks/Windows/{DLC}{NAME}-Windows.pak"),
        plugin_pak,
    ));
    files.push((format!("{STAGED}/{plugin}/{DLC}.uplugin"), DLC_FILE.into()));
    files.extend(MOVIES.map(|(name, bytes)| {
        (format!("{STAGED}/{NAME}/Content/Movies/{name}.mp4"), filler.bytes("SoundWave", bytes))
    }));
    // These two only have the names and the sizes of a program and its symbols.
    let program = format!("{STAGED}/{NAME}/Binaries/Win64/{NAME}-Win64-Shipping");
    files.extend(
        [("exe", 9_400_000), ("pdb", 2_100_000)]
            .map(|(extension, bytes)| (format!("{program}.{extension}"), filler.bytes("", bytes))),
    );
    files
}
