//! Stages the sample's cooked packages into paks: chunks, a patch and DLC.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::cook::{Cooked, Package};
use super::{DLC, DLC_FILE, GAME_INI, NAME, PROJECT_FILE};
use crate::format::pak::Version;
use crate::format::pak::write::{BLOCK_SIZE, PakWriter};
use crate::mount::path::ROOT;

const STAGED: &str = "Saved/StagedBuilds/Windows";
const SHADER_BYTES: [usize; 2] = [3_000_000, 400_000];

/// Stands in for cooked data: noise with long repeats, which compresses about as the real thing does.
pub(crate) struct Filler([Vec<u8>; 3]);

impl Filler {
    pub fn new() -> Self {
        let mut random = fastrand::Rng::with_seed(0xF111);
        Self([20, 36, 84].map(|noise_percent| {
            let mut block = vec![0; BLOCK_SIZE];
            block.chunks_mut(100).for_each(|run| {
                run.iter_mut().take(noise_percent).for_each(|byte| *byte = random.u8(..))
            });
            block
        }))
    }

    pub fn bytes(&self, class: &str, length: usize) -> Vec<u8> {
        let block = &self.0[["Texture2D", "SoundWave"]
            .iter()
            .position(|name| class.ends_with(name))
            .map_or(0, |at| at + 1)];
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            bytes.extend_from_slice(&block[..BLOCK_SIZE.min(length - bytes.len())]);
        }
        bytes
    }
}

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
    filler: &Filler,
    packages: impl Iterator<Item = &'a Package>,
    others: &[(String, &[u8])],
    below: &str,
) -> Vec<u8> {
    let mut writer = PakWriter::new(Version::new(11), "Zlib");
    writer.alignment = 2048;
    let mut add = |path: &str, content: &[u8]| {
        _ = writer.add(path.strip_prefix(below).unwrap_or(path), content)
    };
    for package in packages {
        let (stem, bulk) = (file_stem(&package.name), package.bulk as usize);
        add(
            &format!(
                "{stem}.{}",
                if package.class.ends_with(".World") { "umap" } else { "uasset" }
            ),
            &package.header,
        );
        add(&format!("{stem}.uexp"), &filler.bytes("", package.payload as usize - bulk));
        if bulk > 0 {
            add(&format!("{stem}.ubulk"), &filler.bytes(&package.class, bulk));
        }
    }
    others.iter().for_each(|(path, content)| add(path, content));
    writer.finish(&format!("{ROOT}{below}"))
}

/// The game as it launched, a patch that brings it up to `latest`, and the DLC.
pub(super) fn stage(launch: &Cooked, latest: &Cooked, dlc: &Cooked) -> Vec<(String, Vec<u8>)> {
    let filler = &Filler::new();
    let (paks, registry) =
        (format!("{STAGED}/{NAME}/Content/Paks"), format!("{NAME}/AssetRegistry.bin"));
    let chunks: BTreeSet<i32> =
        launch.packages.iter().flat_map(|package| package.chunks.iter().copied()).collect();
    let chunk_pak = |chunk: i32| {
        let shaders = filler.bytes("", SHADER_BYTES[usize::from(chunk != 0)]);
        let mut others = vec![(
            format!("{NAME}/Content/ShaderArchive-{NAME}_Chunk{chunk}-PCD3D_SM6.ushaderbytecode"),
            &shaders[..],
        )];
        if chunk == 0 {
            others.extend([
                (registry.clone(), &launch.runtime[..]),
                (format!("{NAME}/{NAME}.uproject"), PROJECT_FILE.as_bytes()),
                (format!("{NAME}/Config/DefaultGame.ini"), GAME_INI.as_bytes()),
            ]);
        }
        let members = launch.packages.iter().filter(|package| package.chunks.contains(&chunk));
        (format!("{paks}/pakchunk{chunk}-Windows.pak"), pak(filler, members, &others, ""))
    };
    let mut files: Vec<_> = chunks.into_par_iter().map(chunk_pak).collect();

    let shipped: foldhash::HashSet<_> = launch
        .packages
        .iter()
        .map(|package| (&package.name, &package.header, package.payload))
        .collect();
    let changed = latest
        .packages
        .iter()
        .filter(|package| !shipped.contains(&(&package.name, &package.header, package.payload)));
    files.push((
        format!("{paks}/pakchunk0-Windows_0_P.pak"),
        pak(filler, changed, &[(registry, &latest.runtime)], &format!("{NAME}/")),
    ));

    let plugin = format!("{NAME}/Plugins/{DLC}");
    let plugin_pak = pak(
        filler,
        dlc.packages.iter(),
        &[(format!("{plugin}/AssetRegistry.bin"), &dlc.runtime)],
        &format!("{plugin}/"),
    );
    files.push((
        format!("{STAGED}/{plugin}/Content/Paks/Windows/{DLC}{NAME}-Windows.pak"),
        plugin_pak,
    ));
    files.push((format!("{STAGED}/{plugin}/{DLC}.uplugin"), DLC_FILE.into()));
    files
}
