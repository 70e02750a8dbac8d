//! The few Blueprints of the sample that its `Content` folder holds as the editor saves them.

use super::library::{Id, Library};
use crate::format::package::write_editor::{EditorPackage, Pin, Stored};
use crate::name::PackageName;

const FOLDER: &str = "/Game/Gameplay";
pub(super) const KILL_VOLUME: &str = "/Game/Gameplay/BP_KillVolume";
const TRAP: &str = "/Game/Gameplay/BP_Trap";
const TRAP_PLATE: &str = "/Game/Gameplay/Meshes/SM_TrapPlate";
const SPLASH: &str = "/Game/Gameplay/Audio/SC_Splash";
const SUPPLY_DROP: &str = "/Game/Gameplay/BP_SupplyDrop";
/// The hero that the kill volume casts to, and so loads whole.
pub(super) const HERO: &str = "/Game/Heroes/Warden/BP_Warden";
const WEAPON: &str = "/Game/Weapons/Mortar/BP_Mortar";
const ACTOR: &str = "/Script/Engine.Actor";
const BLUEPRINT: &str = "/Script/Engine.Blueprint";

/// Adds their assets, and returns those that a map places.
pub(super) fn add_to(library: &mut Library) -> [Id; 2] {
    let find = |library: &Library, name| {
        Vec::from_iter(library.assets.iter().position(|asset| asset.package == name))
    };
    let plate = library.mesh(FOLDER, "TrapPlate", "StaticMesh", 900, &[]);
    let (trap, splash) =
        (library.blueprint(FOLDER, "BP_Trap", &[plate]), library.cue(FOLDER, "Splash", 2, 3));
    let kill_volume = library.blueprint(
        FOLDER,
        "BP_KillVolume",
        &[vec![trap, splash], find(library, HERO)].concat(),
    );
    [
        kill_volume,
        library.blueprint(FOLDER, "BP_SupplyDrop", &[vec![trap], find(library, WEAPON)].concat()),
    ]
}

fn object(package: &str) -> String {
    format!("{package}.{}", PackageName(package).short_name())
}

fn class(package: &str) -> String {
    object(package) + "_C"
}

/// A Blueprint with an empty event graph, and the index of that.
fn blueprint(package: &str, parent: &str, variables: &[Stored<'_>]) -> (EditorPackage, i32) {
    let mut file = EditorPackage::new();
    let mut members =
        vec![("ParentClass", Stored::Object(parent)), ("GeneratedClass", Stored::Object(""))];
    if !variables.is_empty() {
        members.push(("NewVariables", Stored::Array(variables)));
    }
    let asset = file.export(BLUEPRINT, 0, PackageName(package).short_name(), &members, &[]);
    let graph = file.export("/Script/Engine.EdGraph", asset, "EventGraph", &[], &[]);
    (file, graph)
}

/// Their files, by path.
pub(super) fn files() -> [(String, Vec<u8>); 3] {
    let (mut trap, _) = blueprint(TRAP, ACTOR, &[]);
    let mesh = [("StaticMesh", Stored::Object(&object(TRAP_PLATE)))];
    trap.export("/Script/Engine.StaticMeshComponent", 0, "Plate_GEN_VARIABLE", &mesh, &[]);

    let (mut kill_volume, graph) = blueprint(KILL_VOLUME, &class(TRAP), &[]);
    let (hero, splash) = (&class(HERO), &object(SPLASH));
    let result = Pin { name: "AsBP Warden", class: hero, default: "" };
    kill_volume.node(
        "K2Node_DynamicCast",
        graph,
        &[("TargetType", Stored::Object(hero))],
        &[result],
    );
    let function = [("MemberName", Stored::Name("PlaySound2D"))];
    let sound = Pin { name: "Sound", class: "/Script/Engine.SoundBase", default: splash };
    kill_volume.node(
        "K2Node_CallFunction",
        graph,
        &[("FunctionReference", Stored::Struct("MemberReference", &function))],
        &[sound],
    );

    let weapon = &class(WEAPON);
    let variable = [("VarName", Stored::Name("Dropped")), ("VarType", Stored::PinType(weapon))];
    let (mut supply_drop, graph) =
        blueprint(SUPPLY_DROP, &class(TRAP), &[Stored::Struct("BPVariableDescription", &variable)]);
    supply_drop.node(
        "K2Node_SpawnActorFromClass",
        graph,
        &[],
        &[Pin { name: "Class", class: ACTOR, default: weapon }],
    );

    [(TRAP, trap), (KILL_VOLUME, kill_volume), (SUPPLY_DROP, supply_drop)].map(|(package, file)| {
        (
            format!("{}.uasset", package.replacen("/Game", "Content", 1)),
            file.finish(package, BLUEPRINT, Vec::new()),
        )
    })
}
