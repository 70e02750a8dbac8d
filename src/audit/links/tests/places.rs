//! Places in maps whose actors have files of their own.

use crate::audit::links::places::Places;
use crate::fixture::{self, Cook, HARD, package};
use crate::format::package::write_editor::{EditorPackage, Stored};
use crate::format::write_le::WriteLe;
use crate::manage::Mode;
use crate::{Build, Progress};

const MAP: &str = "/Game/Open";
const CELL: &str = "/Game/Open/_Generated_/North";
const BOSS: &str = "/Game/BP_Boss.BP_Boss_C";
const ACTORS: &str = "Content/__ExternalActors__/Open";

/// A map with these actors of the boss's class, each with its object name and any label.
fn level(actors: &[(&str, Option<&str>)]) -> Vec<u8> {
    let mut file = EditorPackage::new();
    let world = file.export("/Script/Engine.World", 0, "Open", &[], &[]);
    let level = file.export("/Script/Engine.Level", world, "PersistentLevel", &[], &[]);
    for (name, label) in actors {
        let label = label.map(|label| Vec::new().string(label).clone());
        let tag = label.as_ref().map(|text| ("ActorLabel", Stored::Raw(&["StrProperty"], 0, text)));
        file.export(BOSS, level, name, tag.as_slice(), &[]);
    }
    file.finish(MAP, "/Script/Engine.World", Vec::new())
}

/// The cook has one boss in the map and two in a cell. `Content` has the labels of the first two.
fn partitioned() -> Cook {
    let mut cook = Cook::new("");
    cook.add(MAP, "World", 10).add(CELL, "World", 10).add("/Game/BP_Boss", "Blueprint", 10);
    cook.edges("Open", HARD, "BP_Boss").edges("North", HARD, "BP_Boss");
    let cooked = "Saved/Cooked/Windows/Game/Content/Open";
    cook.file(&format!("{cooked}.umap"), level(&[("Boss_UAID_A", None)]));
    let in_cell = level(&[("Boss_UAID_B", None), ("Boss_UAID_C", None)]);
    cook.file(&format!("{cooked}/_Generated_/North.umap"), in_cell);
    cook.file(&format!("{ACTORS}/0/AB/X.uasset"), level(&[("Boss_UAID_A", Some("Gate boss"))]));
    cook.file(&format!("{ACTORS}/1/CD/Y.uasset"), level(&[("Boss_UAID_B", Some("Cave boss"))]));
    cook
}

fn actors_and_warnings(build: &Build, holder: &str) -> (Vec<String>, Vec<String>) {
    let edge = (package(build, holder), package(build, "BP_Boss"));
    let places = Places::read(build, [edge], &Progress::default()).unwrap();
    let actors = places.of(edge).iter().filter_map(|place| place.actor.clone());
    (actors.collect(), places.warnings().cloned().collect())
}

#[test]
fn an_actor_in_a_cooked_map_or_cell_has_the_label_from_its_own_file() {
    let build = partitioned().open(Mode::Auto);
    assert_eq!(actors_and_warnings(&build, MAP), (vec!["Gate boss".to_owned()], vec![]));
    assert_eq!(actors_and_warnings(&build, CELL).0, ["Cave boss", "Boss_UAID_C"]);
}

#[test]
fn the_registry_gives_the_label_of_an_actor_whose_file_is_gone() {
    let mut cook = partitioned();
    for (map, label) in [("Open", "Lost boss"), ("Other", "Boss of another map")] {
        let actor = format!("/Game/__ExternalActors__/{map}/3/GH/W");
        cook.add(&actor, "Actor", -1).tag("ActorLabel", label).edges(&actor, HARD, "BP_Boss");
        cook.last().name = "Boss_UAID_C".to_owned();
    }
    assert_eq!(actors_and_warnings(&cook.open(Mode::Auto), CELL).0, ["Cave boss", "Lost boss"]);
}

#[test]
fn a_place_in_the_maps_own_file_does_not_hide_its_external_actors() {
    let both = level(&[("Inner", None), ("Boss_UAID_A", None)]);
    let mut files = partitioned().files("Windows");
    files.iter_mut().find(|(path, _)| path.ends_with("Open.umap")).unwrap().1 = both;
    files.push(("Content/Open.umap".to_owned(), level(&[("Inner", Some("Inner boss"))])));
    assert_eq!(actors_and_warnings(&fixture::opened(files), MAP).0, ["Inner boss", "Gate boss"]);
}

#[test]
fn a_damaged_actor_costs_a_warning_only_where_a_label_is_lacking() {
    let mut cook = partitioned();
    let build = cook.file(&format!("{ACTORS}/2/EF/Z.uasset"), "damaged").open(Mode::Auto);
    assert_eq!(actors_and_warnings(&build, MAP).1, [""; 0]);
    let (actors, warnings) = actors_and_warnings(&build, CELL);
    assert_eq!(actors, ["Cave boss", "Boss_UAID_C"]);
    assert!(matches!(&warnings[..], [only] if only.contains("Z.uasset")), "{warnings:?}");
}
