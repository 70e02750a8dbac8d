//! A pak of many packages that import each other, for benchmarks.

use std::path::Path;

use super::stage::Filler;
use crate::format::package::{self, Dependency, HeaderAsset};
use crate::format::pak::{Version, write::PakWriter};
use crate::mount::path::ROOT;
use crate::{Result, save};

/// Writes `/Game/P0` and so on for a project called `Game`, with Zlib. Each has up to 6 imports, some
/// of which close cycles, and between half and one and a half times `mean_bytes` of exports.
pub fn write_packages(path: &Path, count: usize, mean_bytes: usize) -> Result<()> {
    let (mut writer, filler) = (PakWriter::new(Version::new(11), "Zlib"), Filler::new());
    let mut dice = fastrand::Rng::with_seed(1);
    for number in 0..count {
        let imports = (0..dice.usize(..=6)).map(|_| Dependency {
            package: format!("/Game/P{}", dice.usize(number.saturating_sub(5)..count)),
            hard: true,
            in_game: true,
        });
        let asset = HeaderAsset {
            name: format!("P{number}"),
            class: "/Script/Engine.StaticMesh".to_owned(),
            tags: Vec::new(),
        };
        let header = package::write::header(
            &format!("/Game/P{number}"),
            &asset,
            &Vec::from_iter(imports),
            true,
        );
        writer.add(&format!("Game/Content/P{number}.uasset"), &header);
        let exports = filler.bytes("Texture2D", mean_bytes / 2 + dice.usize(..=mean_bytes));
        writer.add(&format!("Game/Content/P{number}.uexp"), &exports);
    }
    save::save(path, |out| out.write_all(&writer.finish(ROOT)))
}
