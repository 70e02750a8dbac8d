//! A synthetic packaged game in many IoStore containers, with shaders.

use std::ops::Range;
use std::path::Path;

use super::game::{Game, ITEM_CLASS, NAME, write_file};
use crate::Result;
use crate::format::iostore::write::{TocWriter, script_objects};
use crate::format::iostore::{ChunkId, package_id};
use crate::format::package::write::zen;
use crate::format::shader::write::{MapDraft, ShaderDraft, iostore_library, map_hash};
use crate::mount::path::ROOT;

/// A container has this much art, an item, bulk data for its textures, a shader group for each
/// material and one for all of them, a shader library and a header.
const ART: u32 = 5_712;
/// That makes 10,000.
pub const CHUNKS_IN_A_CONTAINER: u32 = ART + 1 + ART / 2 + ART / 4 + 1 + 2;
const BULK_KIND: u8 = 2;
const SCRIPT_OBJECTS_KIND: u8 = 5;
const LIBRARY_KIND: u8 = 8;
const SHADER_BYTES: u32 = 40;
const OWN_SHADERS: u64 = 6;

/// Writes a game of this many containers, and returns the bytes of its shaders' code.
pub fn write_iostore_game(folder: &Path, containers: u32) -> Result<u64> {
    let (mut game, paks) = (Game::new(), folder.join(format!("{NAME}/Content/Paks")));
    let (mut first_meshes, mut code_bytes) = (None, 0);
    for chunk in 0..containers {
        let (first, home) = (game.len(), format!("/Game/Zone{chunk}"));
        let meshes = game.add_art(&home, ART);
        let shared = first_meshes.get_or_insert(meshes.clone()).clone().take(20);
        game.add(format!("{home}/DA_Zone{chunk}"), ITEM_CLASS, meshes.chain(shared).collect());
        let (mut writer, bytes) = container(&game, chunk, first..game.len());
        code_bytes += bytes;
        let stem = format!("pakchunk{chunk}-Windows");
        write_file(&paks.join(format!("{stem}.pak")), &game.pak(0..0, []))?;
        for (name, bytes) in writer.finish(&stem, &format!("{ROOT}{NAME}/Content/")) {
            write_file(&paks.join(name), &bytes)?;
        }
    }
    let mut global = TocWriter::new(8, "None");
    global
        .chunk(0, SCRIPT_OBJECTS_KIND, "", &script_objects(&["/Script/Engine.ItemData"]))
        .container_id = 0;
    for (name, bytes) in global.finish("global", ROOT) {
        write_file(&paks.join(name), &bytes)?;
    }
    let registry = ("AssetRegistry.bin".to_owned(), game.runtime_registry(0..game.len()));
    let pak = game.pak(0..0, Game::project_files().chain([registry]));
    write_file(&paks.join("pakchunk0-Windows.pak"), &pak).map(|()| code_bytes)
}

/// Also returns the bytes of its shaders' code.
fn container(game: &Game, chunk: u32, packages: Range<u32>) -> (TocWriter, u64) {
    let (mut writer, mut maps) = (TocWriter::new(8, "None"), Vec::<MapDraft>::new());
    let shader = |owner: u32, at: u64| ShaderDraft {
        number: u64::from(owner) << 8 | at,
        stage: at as u8 % 2 * 3,
        bytes: SHADER_BYTES,
    };
    for number in packages.clone() {
        let package = &game.packages[number as usize];
        let imports = package.imports.iter().map(|&to| game.packages[to as usize].name.as_str());
        let (name, imports) = (&package.name, Vec::from_iter(imports));
        writer.package(
            name,
            &zen(name, &format!("/Script/Engine.{}", package.class), &imports),
            &imports,
        );
        if package.class == "Texture2D" {
            let path = format!("{}.ubulk", name.trim_start_matches("/Game/"));
            writer.chunk(package_id(name), BULK_KIND, &path, &[number as u8; 256]);
        } else if package.class == "Material" {
            let own = (0..OWN_SHADERS).map(|at| shader(number, at));
            maps.push(own.chain([shader(packages.start, 0)]).collect());
            writer.shader_maps.push((name.clone(), map_hash(&maps[maps.len() - 1])));
        }
    }
    let (library, groups) = iostore_library(&maps);
    let path = format!("ShaderArchive-{NAME}_Chunk{chunk}-PCD3D_SM6-PCD3D_SM6.ushaderbytecode");
    writer.chunk(chunk.into(), LIBRARY_KIND, &path, &library);
    let code =
        groups.iter().map(|&(id, bytes)| (ChunkId(id), String::new(), vec![0; bytes as usize]));
    writer.chunks.extend(code);
    writer.container_id = 1 + u64::from(chunk);
    (writer, groups.iter().map(|&(_, bytes)| u64::from(bytes)).sum())
}
