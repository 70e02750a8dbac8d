//! What the benchmarks need from inside: generators of large inputs, and a window without a screen.

mod game;
mod inside;
mod iostore;
mod paks;
mod places;
mod project;
mod shaders;
mod shapes;

pub use inside::{look_inside, read_headers_and_exports, write_media};
pub use iostore::{CHUNKS_IN_A_CONTAINER, write_iostore_game};
pub use paks::{write_many_files, write_movie, write_noise, write_packages};
pub use places::{find_places_in_large_map, read_large_map, write_large_map};
pub use project::{Facts, Largest, write_project};
pub use shaders::write_shader_cook;
pub use shapes::{write_containers, write_cycle, write_plugins, write_shared_core};

pub use crate::ui::driver::Window;

/// Runs every check, and returns how many found something.
pub fn findings(build: &crate::Build) -> usize {
    crate::audit::Findings::of(build, &crate::Progress::default()).map_or(0, |all| all.found.len())
}

/// The text of a memory report, of whose rows half are textures.
pub fn memory_report(rows: usize) -> String {
    let path = |name: &str, number: usize| {
        format!("/Game/District{}/Art/{name}_{number}.{name}_{number}", number % 97)
    };
    let (textures, objects) = (0..rows / 2)
        .map(|number| {
            let size = number as u64 % 4096;
            (
                (path("T_Wall", number), size, 4 * size),
                ("StaticMesh".to_owned(), path("SM_Wall", number), size),
            )
        })
        .unzip();
    crate::format::memreport::write::ReportDraft {
        map: "/Game/Maps/Large".to_owned(),
        textures,
        objects,
    }
    .text()
}
