//! What edits to textures save.

use crate::audit::textures::effect::{Reductions, TextureEffect};
use crate::fixture::media::{streaming_texture, texture};
use crate::fixture::{self, Cook, HARD, KB, SOFT};
use crate::manage::{Edits, Mode, Source, TextureEdit};
use crate::{Build, OpenOptions, Progress};

fn effect(build: &Build, edits: &[TextureEdit]) -> TextureEffect {
    TextureEffect::of(build, edits, &Progress::default()).unwrap()
}

fn cap(assets: &[&str], side: u32) -> TextureEdit {
    let assets = assets.iter().map(|&name| name.to_owned()).collect();
    TextureEdit { assets, max_size: Some(side), ..TextureEdit::default() }
}

#[test]
fn a_texture_edit_lowers_the_build_and_each_map_that_loads_the_texture() {
    let mut cook = Cook::new("");
    cook.add_cooked("/Game/Art/T_Wall", "Texture2D", streaming_texture(1024, 1));
    cook.add_cooked("/Game/UI/T_Menu", "Texture2D", texture(&["PF_B8G8R8A8"], 256, 1, 256, 2));
    cook.tag("LODGroup", "TEXTUREGROUP_UI");
    cook.add("/Game/Arena", "World", KB).add("/Game/Menu", "World", KB).add(
        "/Game/Empty",
        "World",
        KB,
    );
    cook.edges("Arena", HARD, "T_Wall T_Menu")
        .edges("Menu", HARD, "T_Menu")
        .edges("Empty", SOFT, "T_Wall");
    let build = cook.open(Mode::Auto);
    let compress =
        TextureEdit { group: Some("ui".to_owned()), compress: true, ..TextureEdit::default() };
    let effect =
        effect(&build, &[cap(&["/Game/Art"], 512), cap(&["T_Wall", "T_Wal"], 256), compress]);
    // T_Wall loses streamed mips of 512 and 128 KB, and T_Menu 192 of its 256 KB, which are inline.
    let saved = |sizes: &Reductions| sizes.map(|size| size.saved.map(|bytes| bytes >> 10));
    let [both, menu] = [832, 192].map(|all| [Some(all), None, Some(192), Some(all)]);
    assert_eq!(saved(&effect.total), both);
    let maps = effect
        .maps
        .iter()
        .map(|(map, sizes)| (build.registry().name(*map).into_owned(), saved(sizes)));
    assert_eq!(
        Vec::from_iter(maps),
        [("/Game/Arena".to_owned(), both), ("/Game/Menu".to_owned(), menu)]
    );
    assert!(
        effect.estimated == 0
            && effect.caveats.len() == 1
            && effect.caveats[0].message().contains("T_Wal")
    );
}

#[test]
fn a_cap_saves_what_a_cook_of_the_smaller_texture_lacks() {
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..20 {
        let format = ["PF_DXT1", "PF_BC5", "PF_ASTC_6x6", "PF_B8G8R8A8"][random.usize(..4)];
        let (side, limit, inline) =
            (1 << random.u32(2..9), 1 << random.u32(0..9), 1 << random.u32(0..7));
        let [large, small] = [side, u32::min(side, limit)].map(|side| {
            let mut cook = Cook::new("");
            cook.add_cooked("/Game/T", "Texture2D", texture(&[format], side, u32::MAX, inline, 1))
                .open(Mode::Auto)
        });
        let [before, after] = [&large, &small].map(|build| {
            build.inspect(build.registry().find("/Game/T").unwrap()).unwrap().textures.remove(0)
        });
        let [disk, _, resident, _] = effect(&large, &[cap(&[], limit)]).total;
        assert_eq!(disk.saved, Some(before.bytes() - after.bytes()));
        assert_eq!(resident.saved, Some(before.resident_bytes - after.resident_bytes));
    }
}

#[test]
fn the_frozen_version_2_what_if_opens_whole_and_texture_edits_alone_leave_management_recorded() {
    let frozen = include_str!("../../../tests/fixtures/what-if-v2.json");
    let (mut edits, folder) =
        (Edits::parse(frozen.as_bytes()).unwrap(), tempfile::tempdir().unwrap());
    let described = Vec::from_iter(edits.textures.iter().map(ToString::to_string));
    assert_eq!(described, ["cap /Game/Art and 1 more at 256", "compress all textures in group UI"]);
    edits.save(folder.path().join("A")).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("A")).unwrap(), frozen.replace('\r', ""));

    let source = |edits: &Edits| {
        let options = OpenOptions { what_if: Some(edits.clone()), ..OpenOptions::default() };
        fixture::shooter().open_with(&options).management().source()
    };
    assert_eq!(source(&edits), Source::Computed);
    edits.assets.clear();
    assert_eq!(source(&edits), Source::Recorded);
}

#[test]
fn a_lower_bound_loses_only_the_savings_that_it_counts() {
    let mut cook = Cook::new("");
    cook.add_importing(
        "/Game/Maps/Cave",
        "World",
        crate::format::contents::write::ExportWriter::opaque(vec![1; 5000]),
        &["/Game/T_Unread"],
    );
    cook.add("/Game/T_Unread", "Texture2D", 11 << 20)
        .tag("Dimensions", "4096x4096")
        .tag("Format", "DXT1");
    cook.tag("MipGenSettings", "TMGS_NoMipmaps").edges("Cave", HARD, "T_Unread");
    let edit = TextureEdit { max_size: Some(256), ..TextureEdit::default() };
    let effect = TextureEffect::of(&cook.open(Mode::Auto), &[edit], &Progress::default()).unwrap();
    let [disk, _, resident, _] = effect.maps[0].1;
    assert!(disk.after().counted() < 1 << 20 && resident.before.is_partial());
    assert!(resident.after().number().is_none_or(|bytes| bytes >= 5000), "{resident:?}");
}
