//! Shader libraries, and the files and bytes that tie their shaders to packages.
//!
//! A *shader* is one compiled program, and a *shader map* is the shaders of one material in one format.
//! A *library* stores each distinct shader once, and lists the maps.

pub(crate) mod asset_info;
pub(crate) mod inline;
pub(crate) mod library;
mod library_name;
pub(crate) mod stable_keys;
pub(crate) mod write;

pub(crate) use library_name::LibraryName;

/// Names a shader or a shader map. A hash of 8 bytes is followed by zeros.
pub(crate) type ShaderHash = [u8; 20];

/// The lengths that a hash can have. Unreal Engine 5.8 shortened it, and no version number says so.
pub(crate) const HASH_WIDTHS: [usize; 2] = [20, 8];

pub(crate) fn padded_hash(bytes: &[u8]) -> ShaderHash {
    let (mut hash, length) = ([0; 20], bytes.len().min(20));
    hash[..length].copy_from_slice(&bytes[..length]);
    hash
}

/// What kind of program the engine's number for a shader stage means.
pub(crate) fn stage_name(stage: u8) -> &'static str {
    match stage {
        0 => "Vertex",
        1 | 2 => "Mesh or tessellation",
        3 => "Pixel",
        4 => "Geometry",
        5 => "Compute",
        6..=9 => "Ray tracing",
        _ => "Other",
    }
}
