//! Looks through the exports of packages for the hashes of shader maps, and for inline code.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::format::shader::{ShaderHash, inline};
use crate::mount::{MountEngine, PackageFiles};
use crate::name::fold;
use crate::registry::{PackageId, Registry, UNKNOWN_CLASS};
use crate::{Error, Progress, Result};

/// How much of one package is searched. Only a map with a large landscape comes near it.
const MAX_EXPORT_BYTES: u64 = 512 << 20;
/// The bits of a hash by which most places in a file are ruled out at once.
const FILTER_BITS: u32 = 22;

/// Whether an asset of this class usually has shaders of its own.
pub(crate) fn may_have_shaders(class: &str) -> bool {
    let is_material = class.contains("Material")
        && !["MaterialFunction", "MaterialParameter", "PhysicalMaterial"]
            .iter()
            .any(|other| class.starts_with(other));
    is_material
        || ["NiagaraSystem", "NiagaraEmitter", "NiagaraScript", "OptimusDeformer", UNKNOWN_CLASS]
            .contains(&class)
}

/// Whether an asset of this class is large, and never has any.
pub(super) fn never_has_shaders(class: &str) -> bool {
    ["Texture", "Mesh", "Sound", "AnimSequence", "Font", "MapBuildData"]
        .iter()
        .any(|word| fold::contains(class, word))
}

/// The hashes to look for.
pub(super) struct Needles {
    /// By their first 8 bytes, each with its length.
    hashes: HashMap<[u8; 8], (ShaderHash, usize)>,
    filter: Vec<u64>,
}

fn filter_bit(start: &[u8; 8]) -> usize {
    (u64::from_le_bytes(*start) % (1 << FILTER_BITS)) as usize
}

impl Needles {
    pub fn new(hashes: impl Iterator<Item = (ShaderHash, usize)>) -> Self {
        let keyed = hashes.map(|(hash, width)| (std::array::from_fn(|at| hash[at]), (hash, width)));
        let hashes: HashMap<[u8; 8], _> = keyed.filter(|(start, _)| *start != [0; 8]).collect();
        let mut filter = vec![0; if hashes.is_empty() { 0 } else { (1 << FILTER_BITS) / 64 }];
        hashes.keys().map(filter_bit).for_each(|bit| filter[bit / 64] |= 1 << (bit % 64));
        Self { hashes, filter }
    }

    pub fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    fn find_in(&self, bytes: &[u8]) -> Vec<ShaderHash> {
        let starts = bytes.array_windows::<8>().enumerate().take(if self.is_empty() {
            0
        } else {
            usize::MAX
        });
        let likely = starts.filter(|(_, start)| {
            self.filter[filter_bit(start) / 64] >> (filter_bit(start) % 64) & 1 == 1
        });
        let found = likely.filter_map(|(at, start)| {
            self.hashes.get(start).filter(|(hash, width)| bytes[at..].starts_with(&hash[..*width]))
        });
        found.map(|(hash, _)| *hash).collect()
    }
}

/// What one package holds.
pub(super) struct Found {
    pub package: PackageId,
    pub maps: Vec<ShaderHash>,
    /// Each shader with its size.
    pub inline: Vec<(ShaderHash, u64)>,
}

/// Returns the packages that hold something, and the errors of those that are there but cannot be read.
pub(super) fn search(
    engine: &MountEngine,
    registry: &Registry,
    packages: &[PackageId],
    needles: &Needles,
    progress: &Progress,
) -> Result<(Vec<Found>, Vec<Error>)> {
    progress.begin("Looking for shaders in packages", packages.len() as u64)?;
    let look_into = |package: PackageId| -> Result<Option<Found>> {
        let Some(files) = PackageFiles::find(engine, &registry.name(package)) else {
            return Ok(None);
        };
        let exports = files.exports_file().read_start(MAX_EXPORT_BYTES)?;
        let maps = needles.find_in(&exports);
        let inline = if maps.is_empty() { inline::find(&exports) } else { Vec::new() };
        Ok((!maps.is_empty() || !inline.is_empty()).then_some(Found { package, maps, inline }))
    };
    let results: Vec<_> = packages
        .par_iter()
        .map(|&package| progress.advance(1).map(|()| look_into(package)))
        .collect::<Result<_>>()?;
    let mut errors = Vec::new();
    let found = results
        .into_iter()
        .filter_map(|result| result.map_err(|error| errors.push(error)).ok()?)
        .collect();
    Ok((found, errors))
}
