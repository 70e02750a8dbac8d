//! Paks of many packages or files.

use std::path::Path;

use crate::format::package::{self, Dependency, HeaderAsset};
use crate::format::pak::Version;
use crate::format::pak::write::PakWriter;
use crate::mount::path::ROOT;
use crate::sample::filler::Filler;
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

/// Writes a pak that holds one uncompressed movie of zeros.
pub fn write_movie(path: &Path, number: usize, bytes: usize) -> Result<()> {
    let mut writer = PakWriter::new(Version::new(11), "None");
    writer.add(&format!("Game/Content/Movies/M{number}.mp4"), &vec![0; bytes]);
    save::save(path, |out| out.write_all(&writer.finish(ROOT)))
}

/// Writes a pak of tiny files, 50 in a folder, and returns their paths.
pub fn write_many_files(path: &Path, count: usize) -> Result<Vec<String>> {
    let (mut writer, mut dice) =
        (PakWriter::new(Version::new(11), "None"), fastrand::Rng::with_seed(1));
    let name = |number: usize| {
        let (folder, ending) = (number / 50, ["uasset", "uexp"][number % 2]);
        format!(
            "Game/Content/Region{}/Set{folder}/A_{:012x}_Asset.{ending}",
            folder % 40,
            dice.u64(..1 << 48)
        )
    };
    let paths: Vec<String> = (0..count).map(name).collect();
    paths.iter().for_each(|path| _ = writer.add(path, b"cookscope"));
    save::save(path, |out| out.write_all(&writer.finish(ROOT))).map(|()| paths)
}

/// Writes an uncompressed pak with a file of noise for each seed. Equal seeds give equal files.
pub fn write_noise(path: &Path, folder: &str, seeds: &[u64], file_bytes: usize) -> Result<()> {
    let (mut writer, mut content) = (PakWriter::new(Version::new(11), "None"), vec![0; file_bytes]);
    for (number, &seed) in seeds.iter().enumerate() {
        fastrand::Rng::with_seed(seed).fill(&mut content);
        writer.add(&format!("Game/Content/{folder}/Noise{number}.bin"), &content);
    }
    save::save(path, |out| out.write_all(&writer.finish(ROOT)))
}
