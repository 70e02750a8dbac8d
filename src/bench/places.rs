//! A map of very many exports, and the two passes over it that are compared.

use std::path::Path;

use crate::format::package::write_editor::{EditorPackage, Stored};
use crate::format::package::{Objects, find_places};
use crate::format::write_le::WriteLe;
use crate::{Result, save};

const MESHES: usize = 500;

fn mesh(number: usize) -> String {
    format!("/Game/Meshes/SM_{}x", number % MESHES)
}

/// Writes an editor's map, in which each actor has one mesh component.
pub fn write_large_map(path: &Path, exports: usize) -> Result<()> {
    let mut file = EditorPackage::new();
    let world = file.export("/Script/Engine.World", 0, "Large", &[], &[]);
    let level = file.export("/Script/Engine.Level", world, "PersistentLevel", &[], &[]);
    let vector = Stored::Raw(&["StructProperty", "Vector"], 0, &[0; 24]);
    let guid = Stored::Raw(&["StructProperty", "Guid"], 0, &[1; 16]);
    for number in 0..exports / 2 {
        let label = Vec::new().string(&format!("Rock {number}")).clone();
        let members = [
            ("StaticMeshComponent", Stored::Object("")),
            ("RootComponent", Stored::Object("")),
            ("ActorGuid", guid),
            ("ActorLabel", Stored::Raw(&["StrProperty"], 0, &label)),
            ("FolderPath", Stored::Name("Rocks")),
        ];
        let actor = file.export(
            "/Script/Engine.StaticMeshActor",
            level,
            &format!("Actor{number}"),
            &members,
            &[],
        );
        let body = [("CollisionProfileName", Stored::Name("BlockAll"))];
        let members = [
            ("StaticMesh", Stored::Object(&format!("{}.Mesh", mesh(number)))),
            ("BodyInstance", Stored::Struct("BodyInstance", &body)),
            ("RelativeLocation", vector),
            ("RelativeRotation", vector),
            ("RelativeScale3D", vector),
        ];
        file.export(
            "/Script/Engine.StaticMeshComponent",
            actor,
            "StaticMeshComponent0",
            &members,
            &[0; 24],
        );
    }
    let bytes = file.finish("/Game/Large", "/Script/Engine.World", Vec::new());
    save::save(path, |out| out.write_all(&bytes))
}

fn file_and_header(path: &Path) -> (Vec<u8>, Objects) {
    let bytes = std::fs::read(path).expect("it was written");
    let objects = Objects::read(&bytes).expect("it is whole");
    (bytes, objects)
}

/// Only reads the file and its header, and returns the number of exports.
pub fn read_large_map(path: &Path) -> usize {
    file_and_header(path).1.exports.len()
}

/// Also finds the places of as many meshes as a ranking lists, and returns their number.
pub fn find_places_in_large_map(path: &Path) -> usize {
    let ((bytes, objects), meshes) = (file_and_header(path), Vec::from_iter((0..50).map(mesh)));
    let places = find_places(&objects, &bytes, &Vec::from_iter(meshes.iter().map(String::as_str)));
    places.expect("it is whole").iter().map(Vec::len).sum()
}
