//! A synthetic game that is put together package by package, and written in the forms that games take.

use std::ops::Range;
use std::path::Path;

use crate::format::package::{self, Dependency, HeaderAsset};
use crate::format::pak::{self, write::PakWriter};
use crate::format::registry::write::{AssetDraft, NodeDraft, RecordDraft, Writer};
use crate::format::registry::{Version, edge};
use crate::mount::path::ROOT;
use crate::name::PackageName;
use crate::{Result, save};

/// The project's name.
pub(super) const NAME: &str = "Large";
pub(super) const ITEM_CLASS: &str = "ItemData";
const GAME_INI: &str = r#"[/Script/Engine.AssetManagerSettings]
+PrimaryAssetTypesToScan=(PrimaryAssetType="Item",AssetBaseClass=/Script/Engine.ItemData,Directories=((Path="/Game")))
"#;
const EXPORT_BYTES: usize = 240;

pub(super) struct Package {
    pub name: String,
    pub class: &'static str,
    pub imports: Vec<u32>,
}

pub(super) struct Game {
    pub packages: Vec<Package>,
    pub dice: fastrand::Rng,
}

/// The size that a development registry records for the package with this number.
pub(super) fn recorded_bytes(number: u32) -> u64 {
    2_000 + u64::from(number) * 7_919 % 90_000
}

pub(super) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    save::save(path, |out| out.write_all(bytes))
}

impl Game {
    pub fn new() -> Self {
        Self { packages: Vec::new(), dice: fastrand::Rng::with_seed(1) }
    }

    pub fn len(&self) -> u32 {
        self.packages.len() as u32
    }

    pub fn add(&mut self, name: String, class: &'static str, mut imports: Vec<u32>) -> u32 {
        imports.sort_unstable();
        imports.dedup();
        imports.retain(|&import| import != self.len());
        self.packages.push(Package { name, class, imports });
        self.len() - 1
    }

    /// Adds `count` packages, a multiple of 4: textures, materials and meshes. Returns the meshes,
    /// which lead to all the others.
    pub fn add_art(&mut self, folder: &str, count: u32) -> Range<u32> {
        let mut below = 0..0;
        let layers = [("T", "Texture2D", 2), ("M", "Material", 1), ("SM", "StaticMesh", 1)];
        for (prefix, class, quarters) in layers {
            let (start, width) = (self.len(), count / 4 * quarters);
            for at in 0..width {
                let mut imports =
                    Vec::from_iter(below.clone().skip(at as usize).step_by(width as usize));
                imports.extend((0..3).filter_map(|_| self.dice.choice(below.clone())));
                self.add(
                    format!("{folder}/{class}{}/{prefix}_{}", at / 400, self.len()),
                    class,
                    imports,
                );
            }
            below = start..self.len();
        }
        below
    }

    fn asset(&self, number: u32) -> AssetDraft {
        let Package { name: package, class, .. } = &self.packages[number as usize];
        let name = PackageName(package).short_name().to_owned();
        let tags = match *class {
            ITEM_CLASS => vec![("PrimaryAssetType", "Item"), ("PrimaryAssetName", &name)],
            "Texture2D" => vec![("Dimensions", "4096x4096")],
            _ => Vec::new(),
        };
        AssetDraft {
            tags: tags.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
            package: package.clone(),
            name,
            class: format!("/Script/Engine.{class}"),
            bundles: Vec::new(),
            chunks: vec![0],
        }
    }

    /// The registry that ships, with these packages.
    pub fn runtime_registry(&self, packages: Range<u32>) -> Vec<u8> {
        let mut writer = Writer::new(Version(17), true);
        packages.for_each(|number| writer.asset(&self.asset(number)));
        writer.finish()
    }

    /// A project whose cook has only a development registry, with no manage edges.
    pub fn write_cook(&self, folder: &Path) -> Result<()> {
        let mut writer = Writer::new(Version(17), false);
        for (number, Package { name, imports, .. }) in (0..).zip(&self.packages) {
            writer.asset(&self.asset(number));
            let hard = imports.iter().map(|&to| (to, edge::HARD | edge::GAME | edge::BUILD));
            writer
                .node(&NodeDraft::Package(name.clone()), &[hard.collect(), Vec::new(), Vec::new()]);
            let disk_size = recorded_bytes(number).cast_signed();
            writer.record(&RecordDraft { package: name.clone(), disk_size, cooked_hash: None });
        }
        let registry = format!("Saved/Cooked/Windows/{NAME}/Metadata/DevelopmentAssetRegistry.bin");
        write_file(&folder.join(registry), &writer.finish())?;
        Self::project_files().try_for_each(|(path, bytes)| write_file(&folder.join(path), &bytes))
    }

    /// By path in the project's folder.
    pub fn project_files() -> impl Iterator<Item = (String, Vec<u8>)> {
        let descriptor = (format!("{NAME}.uproject"), b"{}".to_vec());
        [descriptor, ("Config/DefaultGame.ini".to_owned(), GAME_INI.into())].into_iter()
    }

    /// An uncompressed pak of some packages, and of other files by their path in the project's folder.
    pub fn pak(
        &self,
        packages: Range<u32>,
        others: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Vec<u8> {
        let mut writer = PakWriter::new(pak::Version::new(11), "None");
        for number in packages {
            let AssetDraft { package, name, class, .. } = self.asset(number);
            let hard = |&to: &u32| Dependency {
                package: self.packages[to as usize].name.clone(),
                hard: true,
                in_game: true,
            };
            let imports = Vec::from_iter(self.packages[number as usize].imports.iter().map(hard));
            let stem = match package[1..].split_once('/').unwrap_or_default() {
                ("Game", rest) => format!("Content/{rest}"),
                (plugin, rest) => format!("Plugins/{plugin}/Content/{rest}"),
            };
            let asset = HeaderAsset { name, class, tags: Vec::new() };
            writer.add(
                &format!("{stem}.uasset"),
                &package::write::header(&package, &asset, &imports, true),
            );
            writer.add(&format!("{stem}.uexp"), &[1; EXPORT_BYTES]);
        }
        others.into_iter().for_each(|(path, bytes)| _ = writer.add(&path, &bytes));
        writer.finish(&format!("{ROOT}{NAME}/"))
    }
}
