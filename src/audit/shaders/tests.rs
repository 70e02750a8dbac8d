//! Tests of attributing shaders, on small builds whose figures are worked out by hand.

use super::*;
use crate::audit::{Column, Saving};
use crate::fixture::{self, Cook, Files, cell};
use crate::format::iostore::ChunkId;
use crate::format::iostore::write::TocWriter;
use crate::format::shader::write::{self, MapDraft, ShaderDraft, map_hash};
use crate::{Build, Progress};

const COOK: &str = "Saved/Cooked/Windows/Game";
const LIBRARY: &str = "ShaderArchive-Game-PCD3D_SM6-PCD3D_SM6.ushaderbytecode";
const PAKS: &str = "Saved/StagedBuilds/Windows/Game/Content/Paks";

type Materials = Vec<(String, MapDraft)>;

fn shader(number: u64, stage: u8, bytes: u32) -> ShaderDraft {
    ShaderDraft { number, stage, bytes }
}

/// All three share a vertex shader of 100 bytes. `B` and `C` have the same map.
fn three_materials() -> Materials {
    let (shared, twin) = (shader(1, 0, 100), shader(3, 3, 51));
    [("A", vec![shared, shader(2, 3, 1000)]), ("B", vec![shared, twin]), ("C", vec![shared, twin])]
        .map(|(name, map)| (format!("/Game/{name}"), map))
        .into()
}

fn maps(materials: &Materials) -> Vec<MapDraft> {
    let mut seen = foldhash::HashSet::default();
    materials.iter().map(|(_, map)| map.clone()).filter(|map| seen.insert(map.clone())).collect()
}

fn library(materials: &Materials) -> Vec<u8> {
    let (tables, code) = write::library_tables(&maps(materials));
    [tables, vec![7; code]].concat()
}

fn open(materials: &Materials, files: Files) -> Build {
    let mut cook = Cook::new("");
    materials.iter().for_each(|(name, _)| _ = cook.add(name, "Material", 10));
    cook.add("/Game/T", "Texture2D", 10).edges("T", fixture::HARD, "/Script/Engine");
    cook.other_files.extend(files);
    fixture::opened(cook.files("Windows"))
}

fn loose_files(materials: &Materials) -> Files {
    let info = write::asset_info(materials.iter().map(|(name, map)| (map, name.as_str())));
    vec![
        (format!("{COOK}/Content/{LIBRARY}"), library(materials)),
        (format!("{COOK}/Metadata/ShaderLibrarySource/{LIBRARY}"), library(materials)),
        (format!("{COOK}/Content/ShaderAssetInfo-Game-PCD3D_SM6-PCD3D_SM6.assetinfo.json"), info),
    ]
}

fn loose(materials: &Materials) -> Build {
    open(materials, loose_files(materials))
}

/// `exports` gives the bytes of a material's `.uexp`.
fn in_pak(
    materials: &Materials,
    exports: fn(&MapDraft) -> Vec<u8>,
    library: Option<Vec<u8>>,
) -> Build {
    let files = materials.iter().flat_map(|(name, map)| {
        let stem = name.replace("/Game/", "Game/Content/");
        [
            (format!("{stem}.uasset"), vec![1; 9]),
            (format!("{stem}.uexp"), [vec![5; 33], exports(map)].concat()),
        ]
    });
    let files = Vec::from_iter(
        files.chain(library.map(|library| (format!("Game/Content/{LIBRARY}"), library))),
    );
    let mut writer =
        crate::format::pak::write::PakWriter::new(crate::format::pak::Version::new(11), "None");
    files.iter().for_each(|(path, bytes)| _ = writer.add(path, bytes));
    open(materials, vec![(format!("{PAKS}/pakchunk0-Windows.pak"), writer.finish("../../../"))])
}

fn iostore_files(materials: &Materials) -> Files {
    let ((tables, groups), mut writer) =
        (write::iostore_library(&maps(materials)), TocWriter::new(8, "None"));
    writer.chunk(77, 8, LIBRARY, &tables);
    writer.chunks.extend(
        groups.into_iter().map(|(id, bytes)| (ChunkId(id), String::new(), vec![7; bytes as usize])),
    );
    for (name, map) in materials {
        writer
            .package(name, &[0; 10], &["/Game/T"])
            .shader_maps
            .push((name.clone(), map_hash(map)));
    }
    writer.finish(&format!("{PAKS}/pakchunk0-Windows"), "../../../Game/Content/")
}

fn shaders(build: &Build) -> &Shaders {
    build.shaders(&Progress::default()).unwrap()
}

fn figures(build: &Build) -> Vec<(&str, [u64; 3])> {
    let packages = shaders(build).packages().into_iter();
    packages
        .map(|package| {
            (
                &*package.name,
                [package.inclusive_bytes, package.exclusive_bytes, package.share_bytes],
            )
        })
        .collect()
}

fn column(key: &str) -> Column {
    key.parse().unwrap()
}

#[test]
fn every_source_of_ties_gives_the_same_figures() {
    let materials = &three_materials();
    let searched = in_pak(materials, |map| map_hash(map).into(), Some(library(materials)));
    for build in [loose(materials), searched, open(materials, iostore_files(materials))] {
        // 100 is 34 + 33 + 33, and 51 is 26 + 25.
        assert_eq!(
            figures(&build),
            [("/Game/A", [1100, 1000, 1034]), ("/Game/B", [151, 0, 59]), ("/Game/C", [151, 0, 58])]
        );
        assert_eq!(
            (
                shaders(&build).attributed_bytes(),
                shaders(&build)
                    .caveats()
                    .iter()
                    .any(|caveat| caveat.limits(crate::caveat::Input::ShaderUsers))
            ),
            (1151, false)
        );
        assert_eq!(figures(&fixture::through_snapshot(&build)), figures(&build));
        let stages = shaders(&build).portions(build.registry().find("/Game/A").unwrap());
        assert_eq!(
            Vec::from_iter(stages.iter().map(|part| (part.stage, part.bytes))),
            [("Pixel", 1000), ("Vertex", 100)]
        );
        assert_eq!(["A", "T"].map(|name| cell(&build, name, column("shader_bytes"))), ["1100", ""]);
    }
    assert_eq!(shaders(&loose(materials)).total_bytes(), library(materials).len() as u64);
}

#[test]
fn a_cut_saves_the_shaders_that_only_its_packages_use() {
    let build = loose(&three_materials());
    build.shaders(&Progress::default()).unwrap();
    let saved = |names: &[&str]| {
        let packages =
            Vec::from_iter(names.iter().map(|name| build.registry().find(name).unwrap()));
        Saving::of(&build, &packages).unwrap().shader_bytes
    };
    assert_eq!([saved(&["/Game/B"]), saved(&["/Game/B", "/Game/C"])], [Some(0), Some(51)]);
}

#[test]
fn inline_code_is_a_part_of_its_package_and_not_of_the_total() {
    let build = in_pak(&three_materials(), |map| write::inline_map(map), None);
    let inline =
        Vec::from_iter(shaders(&build).packages().into_iter().map(|package| package.inline_bytes));
    assert_eq!((inline, shaders(&build).total_bytes()), (vec![1100, 151, 151], 0));
    assert_eq!(shaders(&build).repeated_inline_bytes(), 251);
}

#[test]
fn without_the_ucas_the_total_is_known_and_no_material_shows_0() {
    let materials = &three_materials();
    let mut files = iostore_files(materials);
    files.retain(|(path, _)| !path.ends_with(".ucas"));
    let (build, tables) = (open(materials, files), write::iostore_library(&maps(materials)).0);
    assert_eq!(shaders(&build).unattributed().unread, 1151 + tables.len() as u64);
    let (cells, material) = (
        crate::audit::Cells::new(&build, &column("shader_bytes")),
        crate::audit::find(&build, "A").unwrap(),
    );
    assert_eq!(cells.get(&build, material), crate::audit::Cell::Unknown(crate::Cause::Shaders));
}

#[test]
fn a_damaged_library_costs_one_note_that_names_it() {
    let materials = &three_materials();
    let mut files = loose_files(materials);
    files[0].1.pop();
    let build = open(materials, files);
    assert!(
        shaders(&build)
            .caveats()
            .iter()
            .any(|caveat| caveat.limits(crate::caveat::Input::ShaderUsers))
            && shaders(&build)
                .caveats()
                .iter()
                .any(|note| note.message().contains(LIBRARY)
                    && note.message().contains("do not add up"))
    );
}

#[test]
fn stable_keys_say_what_the_shaders_are_for() {
    let materials = &three_materials();
    let [vertex, pixel] = materials[0].1[..] else { unreachable!() };
    let keys = write::stable_keys(&[
        (vertex, ["/Game/A", "BasePassVS", "High", "Local"]),
        (vertex, ["/Game/A", "BasePassVS", "Low", "Local"]),
        (pixel, ["/Game/A", "BasePassPS", "High", "Skin"]),
    ]);
    let keys =
        (format!("{COOK}/Metadata/PipelineCaches/ShaderStableInfo-Game-PCD3D_SM6.shk"), keys);
    let build = open(materials, [loose_files(materials), vec![keys]].concat());
    let purposes = shaders(&build).purposes(build.registry().find("/Game/A").unwrap()).unwrap();
    let pairs = |pairs: [(&str, u64); 2]| pairs.map(|(name, bytes)| (name.to_owned(), bytes));
    assert_eq!(purposes.vertex_factories, pairs([("Skin", 1000), ("Local", 100)]));
    assert_eq!(purposes.quality_levels, pairs([("High", 1100), ("Low", 100)]));
}

#[test]
fn a_path_from_the_cooking_machine_keeps_nothing_above_its_content_folder() {
    let mut users = users::Users::new(None);
    for path in [
        r"C:\Users\someone\Proj\Content\Art\M.uasset",
        "../../Proj/Plugins/Fx/Content/M.uasset",
        "../Engine/Content/M.uasset",
    ] {
        users.id_of_asset(path);
    }
    assert_eq!(users.names, ["/Game/Art/M", "/Fx/M", "/Engine/M"]);
}

#[test]
fn a_patch_tells_new_shaders_from_a_library_that_was_only_reordered() {
    let (old, mut new) = (three_materials(), three_materials());
    let patch = |old: &Build, new: &Build| {
        ShaderPatch::of(old, new, &Progress::default()).unwrap().unwrap()
    };
    assert_eq!(patch(&loose(&old), &loose(&old)), ShaderPatch::default());
    new.reverse();
    let (reordered, size) = (patch(&loose(&old), &loose(&new)), library(&new).len() as u64);
    assert_eq!(
        [reordered.whole_bytes, reordered.least_bytes, reordered.reordered_index_bytes],
        [size, size - 1151, size - 1151]
    );
    new.push(("/Game/D".to_owned(), vec![shader(4, 5, 70)]));
    let grown = patch(&open(&old, iostore_files(&old)), &open(&new, iostore_files(&new)));
    assert_eq!(
        (grown.packages, grown.whole_bytes - grown.index_bytes),
        (vec![("/Game/D".to_owned(), 70)], 70)
    );
}

#[test]
fn the_libraries_tables_explain_every_shader_byte_that_the_containers_differ_by() {
    use crate::audit::{Patch, PatchCause};

    let (old, mut new) = (three_materials(), three_materials());
    new.push(("/Game/D".to_owned(), vec![shader(4, 5, 70)]));
    let [old, new] = [old, new].map(|materials| open(&materials, iostore_files(&materials)));
    let patch = Patch::of(&old, &new, &Progress::default()).unwrap();
    let causes = [PatchCause::NewShaders, PatchCause::OtherShaderData];
    assert_eq!(causes.map(|cause| patch.bytes_of(cause)), [Some(70), Some(0)]);
    let material = patch.items.iter().filter(|item| item.name == "/Game/D");
    assert_eq!(Vec::from_iter(material.map(|item| item.shader_bytes)), [70]);
}

#[test]
fn the_figures_of_random_libraries_match_a_count_shader_by_shader() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let all = Vec::from_iter(
            (0..12).map(|number| shader(number, random.u8(..6), random.u32(1..900))),
        );
        let mut some = |name| {
            (
                format!("/Game/M{name}"),
                Vec::from_iter(
                    all.iter()
                        .copied()
                        .filter(|shader| shader.number == name || random.u8(..4) == 0),
                ),
            )
        };
        let materials = Vec::from_iter((0..6).map(&mut some));
        let build = if seed % 2 == 0 {
            loose(&materials)
        } else {
            open(&materials, iostore_files(&materials))
        };
        let bytes = |is_counted: &dyn Fn(&[bool]) -> bool| -> u64 {
            let users =
                |shader| Vec::from_iter(materials.iter().map(|(_, map)| map.contains(shader)));
            all.iter()
                .filter(|shader| is_counted(&users(shader)))
                .map(|shader| u64::from(shader.bytes))
                .sum()
        };
        assert_eq!(
            shaders(&build).attributed_bytes(),
            bytes(&|users| users.contains(&true)),
            "seed {seed}"
        );
        for count in 1..=materials.len() {
            let set = Vec::from_iter(
                materials[..count].iter().map(|(name, _)| build.registry().find(name).unwrap()),
            );
            let expected = [
                bytes(&|users| users[..count].contains(&true)),
                bytes(&|users| users[..count].contains(&true) && !users[count..].contains(&true)),
            ];
            assert_eq!(shaders(&build).of_packages(set.iter().copied()), expected, "seed {seed}");
            let last = shaders(&build).of_package(set[count - 1]).unwrap();
            assert_eq!(last.inclusive_bytes, bytes(&|users| users[count - 1]));
            assert!(
                last.exclusive_bytes <= last.share_bytes
                    && last.share_bytes <= last.inclusive_bytes
            );
        }
    }
}

#[test]
fn a_plan_drops_one_of_two_formats_and_prices_it_without_the_shaders_that_an_earlier_step_took() {
    let in_format = |first: u64, bytes: u32| -> Materials {
        let maps = ["/Game/A", "/Game/Developers/B"].into_iter().zip(first..);
        maps.map(|(name, number)| (name.to_owned(), vec![shader(number, 3, bytes)])).collect()
    };
    let formats = [("SM5", in_format(1, 3000)), ("SM6", in_format(5, 7000))];
    let mut writer =
        crate::format::pak::write::PakWriter::new(crate::format::pak::Version::new(11), "None");
    for (format, materials) in &formats {
        writer
            .add(&format!("Game/Content/{}", LIBRARY.replace("SM6", format)), &library(materials));
    }
    for (at, (name, _)) in formats[0].1.iter().enumerate() {
        let stem = name.replace("/Game/", "Game/Content/");
        writer.add(&format!("{stem}.uasset"), &[1; 9]);
        writer.add(
            &format!("{stem}.uexp"),
            &formats.each_ref().map(|(_, all)| map_hash(&all[at].1)).concat(),
        );
    }
    let pak = (format!("{PAKS}/pakchunk0-Windows.pak"), writer.finish("../../../"));
    let steps = |engine_ini: &str, skip: &[&str]| {
        let build = open(
            &formats[0].1,
            vec![pak.clone(), ("Config/DefaultEngine.ini".to_owned(), engine_ini.into())],
        );
        let skip = ["compression:on"].iter().chain(skip).map(|id| (*id).to_owned()).collect();
        let options = crate::audit::plan::PlanOptions { skip, ..Default::default() };
        let plan = crate::audit::plan::Plan::of(&build, &options, &Progress::default()).unwrap();
        Vec::from_iter(
            plan.taken().map(|step| format!("{} {}", step.id, step.shader_bytes.unwrap())),
        )
    };
    assert_eq!(steps("", &[]), ["unwanted:developers 10000", "shader_model:PCD3D_SM6 7000"]);
    let keeping_sm6 = ["unwanted:developers 10000", "shader_format:PCD3D_SM5 3000"];
    assert_eq!(steps("", &["shader_model:PCD3D_SM6"]), keeping_sm6);
    assert_eq!(
        steps("[/Script/Engine.RendererSettings]\nr.Lumen.HardwareRayTracing=True", &[]),
        keeping_sm6
    );
}
