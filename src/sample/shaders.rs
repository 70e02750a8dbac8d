//! The sample's shaders: what each material compiles to, and the libraries and side files that hold them.

use super::NAME;
use super::library::Asset;
use crate::format::shader::write::{self, MapDraft, ShaderDraft};

const VERTEX: u8 = 0;
const PIXEL: u8 = 3;
const COMPUTE: u8 = 5;

/// Each with its stage, its usual size, and whether materials of one vertex factory share it.
const SHADER_TYPES: [(&str, u8, u32, bool); 5] = [
    ("TDepthOnlyVS", VERTEX, 1_400, true),
    ("TShadowDepthVS", VERTEX, 1_900, true),
    ("TBasePassVS", VERTEX, 2_600, false),
    ("TBasePassPS", PIXEL, 9_000, false),
    ("TBasePassPSSkylight", PIXEL, 11_000, false),
];
const STATIC_FACTORIES: &[&str] = &[
    "FLocalVertexFactory",
    "FInstancedStaticMeshVertexFactory",
    "FSplineMeshVertexFactory",
    "FNaniteVertexFactory",
];
const SKINNED_FACTORIES: &[&str] =
    &["FLocalVertexFactory", "TGPUSkinVertexFactory", "TGPUSkinMorphVertexFactory"];

/// A shader with its type, its quality level and its vertex factory.
#[derive(Clone, Copy)]
pub(super) struct Compiled(ShaderDraft, [&'static str; 3]);

fn number(words: &[&str]) -> u64 {
    cityhasher::hash(words.join(" "))
}

/// The shaders of an asset, if it has any of its own. An instance has them only if it sets a static switch.
pub(super) fn compile(asset: &Asset, percent: u32) -> Vec<Compiled> {
    let name = asset.package.as_str();
    let is_skinned = name.ends_with("Character") || name.contains("/Heroes/");
    let all_factories = if is_skinned { SKINNED_FACTORIES } else { STATIC_FACTORIES };
    let (factories, qualities): (&[_], &[_]) = match asset.class.rsplit('.').next() {
        Some("Material") if name.ends_with("Sky") => (&all_factories[..1], &["Num"]),
        Some("Material") if name.ends_with("Particle") => {
            (&["FNiagaraSpriteVertexFactory"], &["Low", "High"])
        }
        Some("Material") if name.contains("/Shared/") => {
            (all_factories, &["Low", "Medium", "High", "Epic"])
        }
        Some("Material") => (all_factories, &["Num"]),
        Some("MaterialInstanceConstant") if number(&[name]).is_multiple_of(12) => {
            (&all_factories[..2], &["Low", "High"])
        }
        _ => return Vec::new(),
    };
    let mut shaders = Vec::new();
    for (&factory, &quality) in
        factories.iter().flat_map(|factory| qualities.iter().map(move |quality| (factory, quality)))
    {
        for (shader_type, stage, bytes, is_shared) in SHADER_TYPES {
            let number = if is_shared {
                number(&[shader_type, factory])
            } else {
                number(&[shader_type, factory, quality, name])
            };
            let bytes = (bytes + (number % u64::from(bytes)) as u32) * percent / 100;
            shaders.push(Compiled(
                ShaderDraft { number, stage, bytes },
                [shader_type, quality, factory],
            ));
        }
    }
    shaders
}

/// Each distinct shader once.
pub(super) fn map_of(compiled: &[Compiled]) -> MapDraft {
    let mut seen = foldhash::HashSet::default();
    compiled.iter().map(|compiled| compiled.0).filter(|shader| seen.insert(shader.number)).collect()
}

/// The engine's own shaders.
pub(super) fn global_map(percent: u32) -> MapDraft {
    let stages = [COMPUTE, PIXEL, COMPUTE, VERTEX].into_iter().cycle();
    (0..160)
        .zip(stages)
        .map(|(number, stage)| ShaderDraft {
            number,
            stage,
            bytes: (3_000 + number as u32 * 97 % 9_000) * percent / 100,
        })
        .collect()
}

/// The asset info and the stable keys in a cook's folder, from each material's name and shaders.
pub(super) fn side_files(
    folder: &str,
    format: &str,
    materials: &[(&str, &[Compiled])],
) -> [(String, Vec<u8>); 2] {
    let maps = Vec::from_iter(materials.iter().map(|&(name, compiled)| (map_of(compiled), name)));
    let rows = materials.iter().flat_map(|&(name, compiled)| {
        compiled.iter().map(move |&Compiled(shader, [shader_type, quality, factory])| {
            (shader, [name, shader_type, quality, factory])
        })
    });
    [
        (
            format!("{folder}/Content/ShaderAssetInfo-{NAME}-{format}-{format}.assetinfo.json"),
            write::asset_info(maps.iter().map(|(map, name)| (map, *name))),
        ),
        (
            format!("{folder}/Metadata/PipelineCaches/ShaderStableInfo-{NAME}-{format}.shk"),
            write::stable_keys(&Vec::from_iter(rows)),
        ),
    ]
}
