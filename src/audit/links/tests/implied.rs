//! References and roots that no registry stores: World Partition, localized copies and settings.

use std::collections::BTreeSet;

use super::names;
use crate::audit::links::retained::retained_bytes;
use crate::audit::*;
use crate::fixture::{
    Cook, EDITOR_ONLY, HARD, KB, SOFT, WINDOWS_REGISTRY, cell, names_of, package, warnings,
};
use crate::format::iostore::write::TocWriter;
use crate::format::package;
use crate::format::registry::edge;
use crate::manage::Mode;
use crate::registry::Implied;
use crate::{Build, OpenOptions, fixture};

const CELLS: &str = "Saved/Cooked/Windows/Game/Content/Maps/Open/_Generated_";
const GAME_MAPS: &str = "[/Script/EngineSettings.GameMapsSettings]";

fn chain(build: &Build, name: &str) -> Vec<(String, Option<Implied>)> {
    let links = why(build, package(build, name), 0).chain;
    links.iter().map(|link| (names(build, &[link.package]), link.implied)).collect()
}

fn link(name: &str, implied: impl Into<Option<Implied>>) -> (String, Option<Implied>) {
    (name.to_owned(), implied.into())
}

/// What surely leaves with a package, and what may.
fn cut(build: &Build, name: &str) -> [String; 2] {
    let saving = Saving::of(build, &[package(build, name)]).unwrap();
    assert_eq!(saving.total.bytes, retained_bytes(build, package(build, name)), "{name}");
    [&saving.packages, &saving.uncertain].map(|packages| names(build, packages))
}

/// Open (10) has the cells North (40) and South (30), for which the registry has no references.
/// Menu (5) → Door (20) → Wood (200). Tree (100) has no referencer.
fn partitioned() -> Cook {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Open", "World", 10 * KB).add("/Game/Maps/Menu", "World", 5 * KB);
    cook.add("/Game/Maps/Open/_Generated_/North", "World", 40 * KB);
    cook.add("/Game/Maps/Open/_Generated_/South", "World", 30 * KB);
    cook.add("/Game/Door", "Blueprint", 20 * KB).add("/Game/Wood", "Texture2D", 200 * KB);
    cook.add("/Game/Tree", "StaticMesh", 100 * KB);
    cook.edges("Menu", HARD, "Door").edges("Door", HARD, "Wood");
    cook
}

fn with_cell_headers() -> Cook {
    let mut cook = partitioned();
    cook.file(
        &format!("{CELLS}/North.umap"),
        fixture::cooked("North", "World", &["hard /Game/Tree", "hard /Game/Maps/Open"]),
    );
    cook.file(
        &format!("{CELLS}/South.umap"),
        fixture::cooked("South", "World", &["hard /Game/Wood"]),
    );
    cook
}

#[test]
fn a_map_owns_its_cells_and_what_their_headers_import() {
    let build = with_cell_headers().open(Mode::Auto);
    for build in [fixture::through_snapshot(&build), build] {
        assert_eq!(
            chain(&build, "Tree"),
            [link("Open", None), link("North", Implied::Cell), link("Tree", Implied::CellImport)]
        );
        assert_eq!(cut(&build, "/Game/Maps/Open"), ["Tree North South Open", ""]);
        assert_eq!(cut(&build, "Menu"), ["Door Menu", ""]);
        assert_eq!(
            names_of(
                &build,
                &Query { include_uncooked: true, ..Query::new([Source::Type("Map".into())]) }
            ),
            "Open Menu"
        );
        assert_eq!(cell(&build, "/Game/Maps/Open", Column::DiskBytes), (380 * KB).to_string());
        assert_eq!(warnings(&build), [""; 0]);
        let users = references(&build, find(&build, "Tree").unwrap(), Side::Referencers, 1);
        assert_eq!(
            (users[0].implied, Summary::of(&build).edges.hard),
            (Some(Implied::CellImport), 2)
        );
    }
}

#[test]
fn cells_in_an_early_iostore_get_their_imports_from_the_container_header() {
    let mut writer = TocWriter::new(3, "None");
    for (cell, import) in [("North", "/Game/Tree"), ("South", "/Game/Wood")] {
        let name = format!("/Game/Maps/Open/_Generated_/{cell}");
        writer.package(
            &name,
            &package::write::zen_ue4(&name, "/Script/Engine.World", &[]),
            &[import],
        );
    }
    let header = writer.header();
    let mut cook = partitioned();
    cook.other_files = writer
        .chunk(1, 6, "", &header)
        .finish("Saved/StagedBuilds/Windows/Game/Content/Paks/A", "../../../Game/Content/");
    assert_eq!(cut(&cook.open(Mode::Auto), "/Game/Maps/Open"), ["Tree North South Open", ""]);
}

#[test]
fn no_saving_is_promised_that_an_unread_cell_could_undo() {
    let build = partitioned().open(Mode::Auto);
    for build in [fixture::through_snapshot(&build), build] {
        assert!(warnings(&build)[0].contains("2 World Partition cells"), "{:?}", warnings(&build));
        assert_eq!(cut(&build, "Menu"), ["Menu", "Wood Door"]);
        assert_eq!(cut(&build, "/Game/Maps/Open"), ["North South Open", ""]);
        let both = ["Menu", "/Game/Maps/Open"].map(|name| package(&build, name));
        assert_eq!(
            names(&build, &Saving::of(&build, &both).unwrap().packages),
            "Wood North South Door Open Menu"
        );
        assert_eq!(Findings::so_far(&build).found, []);
    }
}

#[test]
fn the_cells_of_an_engine_map_cannot_hold_the_games_content() {
    let mut cook = fixture::shooter();
    cook.add("/Engine/Maps/Open", "World", KB).add(
        "/Engine/Maps/Open/_Generated_/Cell",
        "World",
        KB,
    );
    cook.add("/Engine/Art/T_Grid", "Texture2D", KB).edges("Menu", HARD, "T_Grid");
    assert_eq!(cut(&cook.open(Mode::Auto), "Menu"), ["T_Logo Menu", "T_Grid"]);
}

#[test]
fn recorded_management_gives_a_registered_map_its_cells() {
    let mut cook = with_cell_headers();
    cook.edges("Map:/Game/Maps/Open", edge::DIRECT, "Open").edges(
        "Map:/Game/Maps/Open",
        0,
        "Tree Wood",
    );
    cook.edges("Menu", SOFT, "Open").edges("Map:/Game/Maps/Menu", edge::DIRECT, "Menu");
    let build = cook.edges("Map:/Game/Maps/Menu", 0, "Door Wood Open").open(Mode::Auto);
    assert_eq!(cell(&build, "North", Column::MANAGERS), "Map:/Game/Maps/Open");
    assert!(Effect::of(&build, &Default::default()).unwrap().agreement.unwrap().is_complete());
}

#[test]
fn a_registry_given_by_name_is_shown_as_stored() {
    let mut cook = with_cell_headers();
    cook.file(
        "Config/DefaultEngine.ini",
        format!("{GAME_MAPS}\nGameInstanceClass=/Game/Door.Door_C"),
    );
    let build =
        fixture::open_by_name(cook.files("Windows"), WINDOWS_REGISTRY, &OpenOptions::default());
    for build in [fixture::through_snapshot(&build), build] {
        assert_eq!(chain(&build, "Tree"), [link("Tree", None)]);
        assert_eq!(cut(&build, "Menu"), ["Wood Door Menu", ""]);
        assert_eq!(
            names_of(&build, &Query::new([Source::Type("Map".into())])),
            "Menu North South Open"
        );
    }
}

const ACTOR: &str = "/Game/__ExternalActors__/Maps/Open/A/BC/DEF";

#[test]
fn an_uncooked_map_leads_through_its_external_actors_to_what_they_place() {
    let uncooked = |package: &str, class, references| {
        let extension = if class == "World" { "umap" } else { "uasset" };
        (
            format!("Content/{}.{extension}", &package["/Game/".len()..]),
            fixture::header(package, class, references, &[], false),
        )
    };
    let files = vec![
        ("Game.uproject".to_owned(), b"{}".to_vec()),
        uncooked("/Game/Maps/Open", "World", &[]),
        uncooked(ACTOR, "StaticMeshActor", &["editor /Game/Ramp", "editor /Game/Maps/Open"]),
        uncooked("/Game/Ramp", "StaticMesh", &[]),
    ];
    let build = fixture::opened(files);
    assert_eq!(
        chain(&build, "Ramp"),
        [
            link("Open", None),
            link("DEF", Implied::ExternalActor),
            link("Ramp", Implied::PlacedByActor)
        ]
    );
    assert_eq!(cell(&build, "Ramp", Column::MANAGERS), "Map:/Game/Maps/Open");
}

#[test]
fn in_a_cook_the_map_stands_in_for_its_uncooked_actors() {
    let mut cook = partitioned();
    let build =
        cook.add(ACTOR, "StaticMeshActor", -1).edges("DEF", EDITOR_ONLY, "Tree").open(Mode::Auto);
    assert_eq!(chain(&build, "Tree"), [link("Open", None), link("Tree", Implied::PlacedByActor)]);
    assert_eq!(cut(&build, "Menu"), ["Wood Door Menu", ""]);
    assert_eq!(warnings(&build), [""; 0]);
}

#[test]
fn a_localized_copy_ships_and_leaves_with_its_source() {
    let mut cook = fixture::shooter();
    cook.add("/Game/L10N/fr/Art/T_Logo", "Texture2D", 70 * KB).add(
        "/Game/L10N/fr/Art/T_Orphan",
        "Texture2D",
        KB,
    );
    let copy = "/Game/L10N/fr/Art/T_Logo";
    for mode in [Mode::Recorded, Mode::Computed] {
        let build = cook.open(mode);
        assert_eq!(
            chain(&build, copy),
            [link("Menu", None), link("T_Logo", None), link("T_Logo", Implied::LocalizedCopy)]
        );
        assert_eq!(
            retained_bytes(&build, package(&build, "/Game/Art/T_Logo")),
            Some(150 * KB as u64)
        );
        assert_eq!(cell(&build, copy, Column::MANAGERS), "Map:/Game/Maps/Menu");
        assert_eq!(chain(&build, "T_Orphan").len(), 1);
    }
}

fn settings_of(build: &Build, name: &str) -> Vec<String> {
    let settings = why(build, package(build, name), 0).settings.into_iter();
    settings
        .map(|line| {
            format!("{} {}:{}", line.key, line.file.trim_start_matches("memory/"), line.line)
        })
        .collect()
}

#[test]
fn a_setting_that_names_an_asset_is_its_reason_and_keeps_it() {
    let mut cook = fixture::shooter();
    cook.ini += "[/Script/UnrealEd.ProjectPackagingSettings]\n+MapsToCook=(FilePath=\"Docks\")\n\
                 +DirectoriesToAlwaysCook=(Path=\"Weapons\")\n+DirectoriesToNeverCook=(Path=\"/Game/Art/T_Water\")";
    cook.file(
        "Config/DefaultEngine.ini",
        format!(
            "{GAME_MAPS}\nGameDefaultMap=/Game/Maps/Docks.Docks\nEditorStartupMap=/Game/Maps/Arena.Arena\n\
             [CoreRedirects]\n+ObjectRedirects=(OldName=/Game/Art/SM_Wall,NewName=/Game/Art/M_Stone)\n\
             [/Script/Game.Look]\n+Skins=(Icon=Texture2D'\"/Game/Art/T_Logo.T_Logo\"',ExcludedIcon=/Game/Art/T_Stone)"
        ),
    );
    cook.file(
        "Config/Windows/WindowsEngine.ini",
        format!("{GAME_MAPS}\nGameDefaultMap=/Game/Maps/Menu?listen"),
    );
    cook.file(
        "Config/DefaultInput.ini",
        "[/Script/Engine.InputSettings]\nDefaultTouchInterface=/Game/Art/T_Unused.T_Unused",
    );
    cook.file("Config/DefaultEditor.ini", "[Preview]\nMesh=/Game/Art/SM_Wall");
    let build = cook.open(Mode::Auto);

    assert_eq!(settings_of(&build, "Menu"), ["GameDefaultMap Config/Windows/WindowsEngine.ini:2"]);
    assert_eq!(settings_of(&build, "Docks"), ["MapsToCook Config/DefaultGame.ini:4"]);
    assert_eq!(
        settings_of(&build, "T_Rifle"),
        ["DirectoriesToAlwaysCook Config/DefaultGame.ini:5"]
    );
    assert_eq!(settings_of(&build, "T_Logo"), ["Skins Config/DefaultEngine.ini:7"]);
    assert_eq!(
        settings_of(&build, "T_Unused"),
        ["DefaultTouchInterface Config/DefaultInput.ini:2"]
    );
    for build in [fixture::through_snapshot(&build), build] {
        assert_eq!(
            names(&build, &build.management().named_packages()),
            "Docks Menu Rifle T_Logo T_Rifle T_Unused"
        );
        assert_eq!(cut(&build, "Menu"), ["Menu", ""]);
    }
}

/// A random cook with cells, localized copies and settings, and its rules applied as they are worded.
struct Model {
    /// Packages 0 and 1 are maps, 2 and 3 cells of map 0, 4 a cell of map 1, and 5 a copy of 6.
    count: usize,
    edges: Vec<(usize, usize)>,
    named: BTreeSet<usize>,
    unread_cells: Vec<usize>,
}

const PARTS: [(usize, usize); 4] = [(0, 2), (0, 3), (1, 4), (6, 5)];

fn model_name(number: usize) -> String {
    match number {
        2..=4 => format!("/Game/P{}/_Generated_/P{number}", number / 4),
        5 => "/Game/L10N/de/P6".to_owned(),
        _ => format!("/Game/P{number}"),
    }
}

impl Model {
    fn new(seed: u64) -> (Self, Build) {
        let (mut random, mut cook) = (fastrand::Rng::with_seed(seed), Cook::new(""));
        let count = random.usize(8..20);
        (0..count).for_each(|at| {
            _ = cook.add(&model_name(at), if at < 5 { "World" } else { "Material" }, 1 << at)
        });
        let is_part = |at: &usize| (2..=5).contains(at);
        let mut edges: Vec<_> = (0..random.usize(1..2 * count))
            .map(|_| (random.usize(..count), random.usize(..count)))
            .collect();
        edges.retain(|(from, to)| from != to && !is_part(to));
        let unread_cells: Vec<usize> = (2..=4).filter(|_| random.u8(..4) == 0).collect();
        edges.retain(|(from, _)| !unread_cells.contains(from));
        cook.edges("/Game/P0", HARD, "/Script/Engine");
        for &(from, to) in edges.iter().filter(|(from, _)| !(2..=4).contains(from)) {
            cook.edges(&model_name(from), HARD, &model_name(to));
        }
        for cell in (2..=4).filter(|cell| !unread_cells.contains(cell)) {
            let imports: Vec<_> = edges
                .iter()
                .filter(|edge| edge.0 == cell)
                .map(|edge| format!("hard {}", model_name(edge.1)))
                .collect();
            let header = fixture::cooked(
                "Cell",
                "World",
                &Vec::from_iter(imports.iter().map(String::as_str)),
            );
            cook.file(
                &format!(
                    "Saved/Cooked/Windows/Game/Content{}.umap",
                    &model_name(cell)["/Game".len()..]
                ),
                header,
            );
        }
        let named: BTreeSet<usize> = (6..count).filter(|_| random.u8(..6) == 0).collect();
        cook.ini.extend(named.iter().map(|&at| format!("[Game]\n+Start={}\n", model_name(at))));
        edges.extend(PARTS);
        (Self { count, edges, named, unread_cells }, cook.open(Mode::Auto))
    }

    fn reach(
        &self,
        starts: impl IntoIterator<Item = usize>,
        without: Option<usize>,
    ) -> BTreeSet<usize> {
        let (mut reached, mut open) = (BTreeSet::new(), Vec::from_iter(starts));
        while let Some(from) = open.pop() {
            if Some(from) != without && reached.insert(from) {
                open.extend(self.edges.iter().filter(|edge| edge.0 == from).map(|edge| edge.1));
            }
        }
        reached
    }

    /// What leaves with a package, whatever the unread cells turn out to refer to.
    fn leaving(&self, removed: usize, roots: &[usize]) -> BTreeSet<usize> {
        let mut kept = self.reach(roots.iter().copied(), Some(removed));
        if self.unread_cells.iter().any(|cell| kept.contains(cell)) {
            kept = self.reach((0..self.count).filter(|at| !(2..=5).contains(at)), Some(removed));
        }
        &BTreeSet::from_iter(0..self.count) - &kept
    }
}

#[test]
fn why_cut_and_retained_size_agree_with_brute_force_on_random_partitioned_cooks() {
    for seed in 0..300 {
        let (model, build) = Model::new(seed);
        let id = |at: usize| build.registry().find(&model_name(at)).unwrap();
        let roots: Vec<usize> =
            (0..model.count).filter(|&at| build.retention().is_root(id(at))).collect();
        assert!([0, 1].iter().chain(&model.named).all(|root| roots.contains(root)), "seed {seed}");
        assert!(PARTS.iter().all(|(_, part)| !roots.contains(part)), "seed {seed}");
        for at in 0..model.count {
            // Each package's size is one bit, so a sum tells which are in it.
            let expected = model.leaving(at, &roots).iter().map(|left| 1_u64 << left).sum();
            let saved = Saving::of(&build, &[id(at)]).unwrap().total.bytes;
            assert_eq!(
                [saved, retained_bytes(&build, id(at))],
                [Some(expected); 2],
                "seed {seed}, package {at}"
            );
            let chain = why(&build, id(at), 0).chain;
            assert!(build.retention().is_root(chain[0].package), "seed {seed}, package {at}");
        }
    }
}
