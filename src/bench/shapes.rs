//! The shapes that large games have, and that a project of many alike districts lacks.

use std::ops::Range;
use std::path::Path;

use super::game::{Game, ITEM_CLASS, NAME, recorded_bytes, write_file};
use crate::Result;

/// The packages that every item, plugin or chunk draws on.
const CORE: u32 = 5_000;

/// Half of `count` packages are Blueprints in one cycle of hard references, and those lead to all
/// the others. Returns the bytes that load with any Blueprint.
pub fn write_cycle(folder: &Path, count: u32) -> Result<u64> {
    let mut game = Game::new();
    let meshes = game.add_art("/Game/Art", count / 2);
    let ring = game.len()..count;
    for (number, mesh) in ring.clone().zip(meshes.cycle()) {
        let next = if number + 1 == ring.end { ring.start } else { number + 1 };
        let mut imports = vec![next, mesh];
        imports.extend((0..4).map(|_| game.dice.u32(ring.clone())));
        game.add(format!("/Game/Logic/Set{}/BP_{number}", number / 400), "Blueprint", imports);
    }
    game.write_cook(folder).map(|()| (0..count).map(recorded_bytes).sum())
}

/// Items that each have four packages of their own, and that all lead to one core. Returns the bytes
/// that the largest manages.
pub fn write_shared_core(folder: &Path, items: u32) -> Result<u64> {
    let (mut game, mut largest) = (Game::new(), 0);
    let meshes = game.add_art("/Game/Core", CORE);
    let character = game.add("/Game/Core/BP_Character".to_owned(), "Blueprint", meshes.collect());
    for number in 0..items {
        let (first, home) = (game.len(), format!("/Game/Items/Set{}/Item{number}", number / 100));
        let mesh = game.add_art(&home, 4).start;
        game.add(format!("{home}/DA_Item{number}"), ITEM_CLASS, vec![mesh, character]);
        largest = largest.max((first..game.len()).map(recorded_bytes).sum());
    }
    game.write_cook(folder).map(|()| largest + (0..=character).map(recorded_bytes).sum::<u64>())
}

/// Adds art, and an item that uses it and some of the core. Returns all that it added.
fn add_feature(game: &mut Game, folder: &str, count: u32, core_meshes: &Range<u32>) -> Range<u32> {
    let first = game.len();
    let mut imports = Vec::from_iter(game.add_art(folder, count));
    imports.extend((0..5).map(|_| game.dice.u32(core_meshes.clone())));
    game.add(format!("{folder}/DA_{first}"), ITEM_CLASS, imports);
    first..game.len()
}

/// A packaged game whose plugins each have 1,001 packages, a pak and a registry. Returns its
/// number of packages.
pub fn write_plugins(folder: &Path, plugins: u32) -> Result<u64> {
    let (mut game, home) = (Game::new(), folder.join(NAME));
    let (core_meshes, mut startup_files) = (game.add_art("/Game/Core", CORE), Vec::new());
    for plugin in (0..plugins).map(|number| format!("Feature{number}")) {
        let packages = add_feature(&mut game, &format!("/{plugin}/Art"), 1_000, &core_meshes);
        let descriptor = br#"{"CanContainContent": true}"#.to_vec();
        startup_files.push((format!("Plugins/{plugin}/{plugin}.uplugin"), descriptor));
        let registry = game.runtime_registry(packages.clone());
        let pak = game.pak(packages, [(format!("Plugins/{plugin}/AssetRegistry.bin"), registry)]);
        write_file(
            &home.join(format!("Plugins/{plugin}/Content/Paks/Windows/{plugin}-Windows.pak")),
            &pak,
        )?;
    }
    startup_files.push(("AssetRegistry.bin".to_owned(), game.runtime_registry(0..CORE)));
    let pak = game.pak(0..CORE, startup_files.into_iter().chain(Game::project_files()));
    write_file(&home.join("Content/Paks/pakchunk0-Windows.pak"), &pak).map(|()| game.len().into())
}

/// A cook that is staged as paks of 401 packages, every tenth with a patch. Returns the number of
/// packages that its items load outside the core.
pub fn write_containers(folder: &Path, chunks: u32) -> Result<u64> {
    let mut game = Game::new();
    let paks = folder.join(format!("Saved/StagedBuilds/Windows/{NAME}/Content/Paks"));
    let core_meshes = game.add_art("/Game/Core", CORE);
    for chunk in 1..=chunks {
        let packages =
            add_feature(&mut game, &format!("/Game/Packs/Pack{chunk}"), 400, &core_meshes);
        if chunk % 10 == 0 {
            let patch = game.pak(packages.start..packages.start + 50, []);
            write_file(&paks.join(format!("pakchunk{chunk}-Windows_0_P.pak")), &patch)?;
        }
        write_file(&paks.join(format!("pakchunk{chunk}-Windows.pak")), &game.pak(packages, []))?;
    }
    write_file(&paks.join("pakchunk0-Windows.pak"), &game.pak(0..CORE, Game::project_files()))?;
    game.write_cook(folder).map(|()| (game.len() - CORE).into())
}
