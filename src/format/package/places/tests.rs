//! Places in packages that the tests write.

use super::{Place, PlaceKind, find_places};
use crate::format::package::Objects;
use crate::format::package::write_editor::{EditorPackage, Member, Pin, Stored};
use crate::format::write_le::WriteLe;

const TARGET: &str = "/Game/BP_Boss";
const CLASS: &str = "/Game/BP_Boss.BP_Boss_C";
const BOSS: Stored<'_> = Stored::Object(CLASS);
const DATA: &str = "/Script/Engine.DataAsset";

fn finished(file: &EditorPackage) -> Vec<u8> {
    file.finish("/Game/A", DATA, Vec::new())
}

fn places(bytes: &[u8]) -> Vec<Place> {
    find_places(&Objects::read(bytes).unwrap(), bytes, &[TARGET]).unwrap().remove(0)
}

/// The paths of the places in the one export of a package.
fn paths(mut file: EditorPackage, members: &[Member<'_>]) -> Vec<String> {
    file.export(DATA, 0, "A", members, &[]);
    places(&finished(&file)).into_iter().filter_map(|place| place.property).collect()
}

/// A Blueprint with a parent, a variable, a component, and two nodes in a collapsed graph.
fn blueprint() -> Vec<u8> {
    let mut file = EditorPackage::new();
    let variable = [("VarName", Stored::Name("Enemy")), ("VarType", Stored::PinType(CLASS))];
    let members = [
        ("ParentClass", BOSS),
        ("GeneratedClass", Stored::Object("")),
        ("NewVariables", Stored::Array(&[Stored::Struct("BPVariableDescription", &variable)])),
    ];
    let asset = file.export("/Script/Engine.Blueprint", 0, "A", &members, &[]);
    file.export(
        "/Script/Engine.ChildActorComponent",
        0,
        "Guard_GEN_VARIABLE",
        &[("ChildActorClass", BOSS)],
        &[],
    );
    let events = file.export("/Script/Engine.EdGraph", asset, "EventGraph", &[], &[]);
    let collapsed =
        file.export("/Script/BlueprintGraph.K2Node_Composite", events, "Composite", &[], &[0; 4]);
    let graph = file.export("/Script/Engine.EdGraph", collapsed, "Damage", &[], &[]);
    file.node("K2Node_DynamicCast", graph, &[("TargetType", BOSS)], &[]);
    let class = Pin { name: "Class", class: "/Script/Engine.Actor", default: CLASS };
    file.node("K2Node_SpawnActorFromClass", graph, &[], &[class]);
    file.export("/Script/Engine.BlueprintGeneratedClass", 0, "A_C", &[("Cached", BOSS)], &[]);
    finished(&file)
}

/// An actor with a label, and a component of it.
fn map() -> Vec<u8> {
    let mut file = EditorPackage::new();
    let world = file.export("/Script/Engine.World", 0, "A", &[], &[]);
    let level = file.export("/Script/Engine.Level", world, "PersistentLevel", &[], &[]);
    let label = Vec::new().string("Final boss").clone();
    let actor = file.export(
        CLASS,
        level,
        "BP_Boss_C_7",
        &[("ActorLabel", Stored::Raw(&["StrProperty"], 0, &label))],
        &[],
    );
    let members = [("Next", Stored::SoftPath(CLASS))];
    file.export("/Script/Engine.SceneComponent", actor, "Root", &members, &[]);
    finished(&file)
}

fn table() -> Vec<u8> {
    let (mut file, mut rows) = (EditorPackage::new(), Vec::new());
    let member = "Foes_4_0123456789ABCDEF0123456789ABCDEF";
    rows.count(2).u64(file.name("Easy")).raw(&file.tags(&[]));
    rows.u64(file.name("Hard"))
        .raw(&file.tags(&[(member, Stored::Map(&[[Stored::Name("Last"), BOSS]]))]));
    file.export("/Script/Engine.DataTable", 0, "A", &[], &rows);
    finished(&file)
}

pub(crate) fn of_each_kind() -> [Vec<u8>; 3] {
    [blueprint(), map(), table()]
}

#[test]
fn a_blueprint_names_its_parent_variable_component_and_nodes_and_hides_what_is_compiled() {
    let places = places(&blueprint());
    let seen = places.iter().map(|place| {
        (place.kind, place.title.as_deref(), place.graph.as_deref(), place.property.as_deref())
    });
    let graph = Some("EventGraph/Damage");
    assert_eq!(
        Vec::from_iter(seen),
        [
            (PlaceKind::Parent, None, None, None),
            (PlaceKind::Variable, Some("Enemy"), None, Some("Enemy")),
            (PlaceKind::Component, Some("Guard"), None, Some("ChildActorClass")),
            (PlaceKind::Node, Some("Cast To BP_Boss"), graph, Some("TargetType")),
            (PlaceKind::Node, Some("SpawnActor BP_Boss"), graph, Some("Pins.Class.Default")),
        ]
    );
}

#[test]
fn a_map_names_the_actor_by_its_label_and_tells_soft_from_hard() {
    let places = places(&map());
    let seen =
        places.iter().map(|place| (place.actor.as_deref(), place.property.as_deref(), place.soft));
    let actor = Some("Final boss");
    assert_eq!(
        Vec::from_iter(seen),
        [(actor, Some("(class)"), false), (actor, Some("Next"), true)]
    );
}

#[test]
fn a_table_names_the_row_and_the_member_without_its_guid() {
    let [place] = &places(&table())[..] else { panic!("one place is expected") };
    assert_eq!(
        (place.kind, place.property.as_deref()),
        (PlaceKind::Row, Some("Hard.Foes[0].Value"))
    );
}

#[test]
fn a_path_leads_through_structs_arrays_and_maps() {
    let members = [
        ("Brush", Stored::Struct("SlateBrush", &[("ResourceObject", BOSS)])),
        (
            "Materials",
            Stored::Array(&[Stored::Object(""), Stored::Object("/Game/Other.Other"), BOSS]),
        ),
        ("Costs", Stored::Map(&[[BOSS, Stored::Name("Gold")]])),
    ];
    assert_eq!(
        paths(EditorPackage::new(), &members),
        ["Brush.ResourceObject", "Materials[2]", "Costs[0].Key"]
    );
}

#[test]
fn bytes_that_only_look_like_the_index_give_no_place() {
    let mut file = EditorPackage::new();
    let index = file.import(CLASS).to_le_bytes();
    let members = [
        ("Number", Stored::Raw(&["IntProperty"], 0, &index)),
        ("Native", Stored::Raw(&["StructProperty", "Unheard"], 0, &index)),
        ("TooLong", Stored::Raw(&["ObjectProperty"], 0, &[index, [0; 4]].concat())),
        ("Real", Stored::Raw(&["ObjectProperty"], 0, &index)),
    ];
    assert_eq!(paths(file, &members), ["Real"]);
}

#[test]
fn values_past_the_limit_of_depth_are_passed_over() {
    let nested = |depth| {
        let mut file = EditorPackage::new();
        let mut inner = file.tags(&[("Deep", BOSS)]);
        for _ in 0..depth {
            inner = file.tags(&[("In", Stored::Raw(&["StructProperty", "Box2"], 0, &inner))]);
        }
        paths(
            file,
            &[("Top", Stored::Raw(&["StructProperty", "Box2"], 0, &inner)), ("After", BOSS)],
        )
    };
    assert_eq!(nested(60), [format!("Top.{}Deep", "In.".repeat(60)), "After".to_owned()]);
    assert_eq!(nested(5000), ["After"]);
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let bytes = blueprint();
    let error = find_places(&Objects::read(&bytes).unwrap(), &bytes[..bytes.len() - 9], &[TARGET]);
    assert!(error.unwrap_err().to_string().contains("exports"));
}
