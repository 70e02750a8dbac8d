//! What the benchmarks need from inside: generators of large inputs, and a window without a screen.

mod inside;
mod paks;
mod project;
mod shaders;

pub use inside::{look_inside, read_headers_and_exports, write_media};
pub use paks::{write_many_files, write_movie, write_noise, write_packages};
pub use project::{Facts, write_project};
pub use shaders::write_shader_cook;

pub use crate::ui::driver::Window;
