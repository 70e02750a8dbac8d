//! Writes a synthetic cook with very many shaders.

use std::path::Path;

use crate::format::registry::Version;
use crate::format::registry::write::{AssetDraft, Draft, RecordDraft};
use crate::format::shader::write::{self, MapDraft, ShaderDraft};
use crate::{Result, save};

/// Each material has these shaders to itself. It also shares some with its family, and some with all.
const OWN_SHADERS: u64 = 20;
const FAMILY_SIZE: u64 = 50;
const SHARED_SHADERS: u64 = 4;
const SHADER_BYTES: u32 = 100;

/// Writes a cook of this many materials, each with a map of its own, and returns how many distinct
/// shaders its library has and their bytes.
pub fn write_shader_cook(folder: &Path, materials: u64) -> Result<(u64, u64)> {
    let names = Vec::from_iter(
        (0..materials).map(|number| format!("/Game/Materials/Set{}/M_{number}", number / 500)),
    );
    let shaders = |owner: u64, count: u64| {
        (0..count).map(move |at| ShaderDraft {
            number: owner << 8 | at,
            stage: (at % 2 * 3) as u8,
            bytes: SHADER_BYTES,
        })
    };
    let map = |material: u64| -> MapDraft {
        let shared = [materials + material / FAMILY_SIZE, 2 * materials]
            .into_iter()
            .flat_map(|owner| shaders(owner, SHARED_SHADERS));
        shaders(material, OWN_SHADERS).chain(shared).collect()
    };
    let maps = Vec::from_iter((0..materials).map(map));
    let mut draft = Draft::default();
    for name in &names {
        let (short, class) =
            (crate::mount::path::file_name(name).to_owned(), "/Script/Engine.Material".to_owned());
        draft.assets.push(AssetDraft {
            package: name.clone(),
            name: short,
            class,
            tags: Vec::new(),
            bundles: Vec::new(),
            chunks: vec![0],
        });
        draft.records.push(RecordDraft {
            package: name.clone(),
            disk_size: 9_000,
            cooked_hash: None,
        });
    }
    let (tables, code_bytes) = write::library_tables(&maps);
    let files = [
        ("Metadata/DevelopmentAssetRegistry.bin", draft.encode(Version(17), false)),
        (
            "Content/ShaderArchive-Large-PCD3D_SM6-PCD3D_SM6.ushaderbytecode",
            [tables, vec![0; code_bytes]].concat(),
        ),
        (
            "Content/ShaderAssetInfo-Large-PCD3D_SM6-PCD3D_SM6.assetinfo.json",
            write::asset_info(maps.iter().zip(names.iter().map(String::as_str))),
        ),
    ];
    for (path, bytes) in files {
        save::save(&folder.join("Saved/Cooked/Windows/Large").join(path), |out| {
            out.write_all(&bytes)
        })?;
    }
    Ok((code_bytes as u64 / u64::from(SHADER_BYTES), code_bytes as u64))
}
