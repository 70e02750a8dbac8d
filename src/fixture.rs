//! Small cooks for tests, spelt out so that expected values can be worked out by hand.

#[cfg(test)]
pub mod apps;
#[cfg(test)]
pub mod builds;
pub mod game;
pub mod media;
#[cfg(test)]
pub mod pictures;
#[cfg(test)]
pub mod projects;

use crate::audit::{self, Column, Node, Query, Table};
use crate::format::package::{self, Dependency, HeaderAsset};
use crate::format::pak::write::PakWriter;
use crate::format::pak::{self};
use crate::format::registry::write::{AssetDraft, Draft, EdgeDraft, NodeDraft, RecordDraft};
use crate::format::registry::{Version, edge};
use crate::manage::Mode;
use crate::mount::{FileSystem, MemorySource};
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::PackageId;
use crate::snapshot::write::encoded_sections;
use crate::{Build, OpenOptions, Progress, Project};

pub const HARD: u8 = edge::HARD | edge::GAME | edge::BUILD;
pub const SOFT: u8 = edge::GAME | edge::BUILD;
pub const EDITOR_ONLY: u8 = edge::HARD | edge::BUILD;
pub const KB: i64 = 1024;

/// Packages are added by long name, and after that known by short name.
#[derive(Clone)]
pub struct Cook {
    pub draft: Draft,
    pub version: Version,
    pub ini: String,
    /// More files of the project, such as `Config/DefaultEngine.ini`.
    pub other_files: Files,
}

impl Cook {
    /// `lines` go into the Asset Manager's section.
    pub fn new(lines: &str) -> Self {
        Self {
            draft: Draft::default(),
            version: Version(17),
            ini: format!("[/Script/Engine.AssetManagerSettings]\n{lines}\n"),
            other_files: Files::new(),
        }
    }

    /// Maps and labels get their ids, as they do in a real cook.
    pub fn add(&mut self, package: &str, class: &str, disk_size: i64) -> &mut Self {
        let name = PackageName(package).short_name();
        self.draft.assets.push(AssetDraft {
            package: package.to_owned(),
            name: name.to_owned(),
            class: format!("/Script/Engine.{class}"),
            chunks: if disk_size < 0 { vec![] } else { vec![0] },
            ..AssetDraft::default()
        });
        self.draft.records.push(RecordDraft {
            package: package.to_owned(),
            disk_size,
            cooked_hash: None,
        });
        match class {
            "World" => self.id(PrimaryAssetId::MAP, package),
            PrimaryAssetId::LABEL => self.id(class, name),
            _ => self,
        }
    }

    /// The asset that was added last.
    pub fn last(&mut self) -> &mut AssetDraft {
        self.draft.assets.last_mut().unwrap()
    }

    pub fn tag(&mut self, key: &str, value: &str) -> &mut Self {
        self.last().tags.push((key.to_owned(), value.to_owned()));
        self
    }

    pub fn id(&mut self, asset_type: &str, name: &str) -> &mut Self {
        self.tag("PrimaryAssetType", asset_type).tag("PrimaryAssetName", name)
    }

    pub fn chunks(&mut self, chunks: &[i32]) -> &mut Self {
        self.last().chunks = chunks.to_vec();
        self
    }

    pub fn bundle(&mut self, name: &str, members: &str) -> &mut Self {
        let paths = members
            .split(' ')
            .map(|member| format!("{}.{member}", self.long_name(member)))
            .collect();
        self.last().bundles.push((name.to_owned(), paths));
        self
    }

    fn long_name(&self, short: &str) -> String {
        self.draft
            .assets
            .iter()
            .find(|asset| asset.name == short)
            .map_or(short, |asset| &asset.package)
            .to_owned()
    }

    /// An edge from `from` to each of the space-separated `targets`. `Type:Name` is an id.
    pub fn edges(&mut self, from: &str, flags: u8, targets: &str) -> &mut Self {
        let node = |name: &str| {
            PrimaryAssetId::parse(name)
                .map_or_else(|| NodeDraft::Package(self.long_name(name)), NodeDraft::Id)
        };
        let edges: Vec<_> = targets
            .split(' ')
            .map(|to| EdgeDraft { from: node(from), to: node(to), flags })
            .collect();
        self.draft.edges.extend(edges);
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.draft.encode(self.version, false)
    }

    pub fn file(&mut self, path: &str, content: impl AsRef<[u8]>) -> &mut Self {
        self.other_files.push((path.to_owned(), content.as_ref().to_vec()));
        self
    }

    pub fn files(&self, platform: &str) -> Vec<(String, Vec<u8>)> {
        let standard_files = [
            ("Game.uproject".to_owned(), b"{}".to_vec()),
            ("Config/DefaultGame.ini".to_owned(), self.ini.clone().into()),
            (
                format!("Saved/Cooked/{platform}/Game/Metadata/DevelopmentAssetRegistry.bin"),
                self.bytes(),
            ),
        ];
        [&standard_files[..], &self.other_files].concat()
    }

    pub fn open_with(&self, options: &OpenOptions) -> Build {
        open_files(self.files("Windows"), options)
    }

    pub fn open(&self, management: Mode) -> Build {
        self.open_with(&OpenOptions { management, ..OpenOptions::default() })
    }
}

pub fn in_memory(files: Vec<(String, Vec<u8>)>) -> Project {
    Project::search(FileSystem::new(MemorySource::new("memory", files)), "", &Progress::default())
        .unwrap()
}

/// The first build that these files hold.
pub fn open_files(files: Files, options: &OpenOptions) -> Build {
    let project = in_memory(files);
    project.open(&project.builds()[0], options, &Progress::default()).unwrap()
}

/// The build of one file among these, given by name.
pub fn open_by_name(files: Files, file: &str, options: &OpenOptions) -> Build {
    let (files, progress) =
        (FileSystem::new(MemorySource::new("memory", files)), Progress::default());
    let project = Project::of_file(files, file.to_owned(), &progress).unwrap();
    project.open(&project.builds()[0], options, &progress).unwrap()
}

/// A build as it opens from its snapshot.
pub fn through_snapshot(build: &Build) -> Build {
    let parts = encoded_sections(build, "Game").unwrap();
    let file =
        crate::snapshot::write::seal(&Vec::from_iter(parts.iter().map(Vec::as_slice))).unwrap();
    open_by_name(vec![("A".to_owned(), file)], "A", &OpenOptions::default())
}

pub fn warnings(build: &Build) -> Vec<String> {
    build.warnings().iter().map(ToString::to_string).collect()
}

/// Where [`Cook::files`] puts the registry for Windows.
pub const WINDOWS_REGISTRY: &str =
    "Saved/Cooked/Windows/Game/Metadata/DevelopmentAssetRegistry.bin";

/// Writes files under a new temporary folder.
pub fn on_disk(files: Vec<(String, Vec<u8>)>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// A small shooter with recorded manage edges. Sizes are in whole KB.
///
/// ```text
/// Arena (100) → SM_Wall (50) → M_Stone (10) → T_Stone (400), T_Noise (30)
/// Docks (300) → M_Stone, T_Water (200)           Menu (20) → T_Logo (80), T_Noise
/// Weapon:Rifle (2), priority 5 → T_Rifle (60)    T_Unused (900), T_Editor (not cooked)
/// ```
pub fn shooter() -> Cook {
    let mut cook = Cook::new(
        "+PrimaryAssetTypesToScan=(PrimaryAssetType=Weapon,Directories=((Path=/Game/Weapons)),Rules=(Priority=5,CookRule=AlwaysCook))",
    );
    cook.add("/Game/Maps/Arena", "World", 100 * KB).chunks(&[1]);
    cook.add("/Game/Maps/Docks", "World", 300 * KB).chunks(&[2]);
    cook.add("/Game/Maps/Menu", "World", 20 * KB);
    cook.add("/Game/Weapons/Rifle", "WeaponData", 2 * KB).id("Weapon", "Rifle");
    cook.add("/Game/Art/SM_Wall", "StaticMesh", 50 * KB).chunks(&[1]).tag("Triangles", "900");
    cook.add("/Game/Art/M_Stone", "Material", 10 * KB).chunks(&[2, 1]);
    cook.add("/Game/Art/T_Stone", "Texture2D", 400 * KB)
        .chunks(&[1, 2])
        .tag("Dimensions", "1024x1024");
    cook.add("/Engine/Art/T_Noise", "Texture2D", 30 * KB).tag("Dimensions", "64x64");
    cook.add("/Game/Art/T_Water", "Texture2D", 200 * KB).chunks(&[2]).tag("Dimensions", "512x1024");
    cook.add("/Game/Art/T_Logo", "Texture2D", 80 * KB).tag("Dimensions", "2048x128");
    cook.add("/Game/Weapons/T_Rifle", "Texture2D", 60 * KB).tag("Dimensions", "96x96");
    cook.add("/Game/Art/T_Unused", "Texture2D", 900 * KB);
    cook.add("/Game/Art/T_Editor", "Texture2D", -1);
    cook.edges("Arena", HARD, "SM_Wall /Script/Engine").edges("Arena", EDITOR_ONLY, "T_Editor");
    cook.edges("SM_Wall", HARD, "M_Stone").edges("M_Stone", HARD, "T_Stone T_Noise");
    cook.edges("Docks", HARD, "M_Stone").edges("Docks", SOFT, "T_Water");
    cook.edges("Menu", HARD, "T_Logo T_Noise").edges("Rifle", SOFT, "T_Rifle");
    for (id, standard_files, reached) in [
        ("Map:/Game/Maps/Arena", "Arena", "SM_Wall M_Stone T_Stone T_Noise"),
        ("Map:/Game/Maps/Docks", "Docks", "M_Stone T_Stone T_Noise T_Water"),
        ("Map:/Game/Maps/Menu", "Menu", "T_Logo T_Noise"),
        ("Weapon:Rifle", "Rifle", "T_Rifle"),
    ] {
        cook.edges(id, edge::DIRECT, standard_files).edges(id, 0, reached);
    }
    cook
}

pub fn short_names(build: &Build, nodes: impl IntoIterator<Item = Node>) -> String {
    nodes.into_iter().map(|node| node.short_name(build)).collect::<Vec<_>>().join(" ")
}

pub fn names_of(build: &Build, query: &Query) -> String {
    short_names(
        build,
        Table::read(build, query, &Progress::default()).unwrap().rows().iter().copied(),
    )
}

/// One cell of one asset, as plain text.
pub fn cell(build: &Build, asset: &str, column: Column) -> String {
    let row = audit::find(build, asset).unwrap();
    let cells = audit::Cells::read_all(build, &[column], &[row], &Progress::default()).unwrap();
    cells[0].get(build, row).plain().into_owned()
}

#[cfg(test)]
pub use projects::{discover, first_build, open};

pub type Files = Vec<(String, Vec<u8>)>;

/// An uncompressed pak at the root of the game.
pub fn pak<C: AsRef<[u8]>>(path: &str, files: &[(&str, C)]) -> (String, Vec<u8>) {
    let mut writer = PakWriter::new(pak::Version::new(11), "None");
    files.iter().for_each(|(path, content)| _ = writer.add(path, content.as_ref()));
    (path.to_owned(), writer.finish("../../../"))
}

/// A zip archive whose members all have one method.
pub fn zip(
    method: zip::CompressionMethod,
    members: &[(impl AsRef<str>, impl AsRef<[u8]>)],
) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(method);
    for (path, content) in members {
        writer.start_file(path.as_ref(), options).unwrap();
        std::io::Write::write_all(&mut writer, content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A package's header. Each reference is `hard`, `soft` or `editor`, a space, and a package.
pub fn header(
    package: &str,
    class: &str,
    references: &[&str],
    tags: &[(&str, &str)],
    cooked: bool,
) -> Vec<u8> {
    let tags = tags.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    let asset = HeaderAsset {
        name: PackageName(package).short_name().to_owned(),
        class: format!("/Script/Engine.{class}"),
        tags,
    };
    let dependency = |reference: &&str| {
        let (kind, package) = reference.split_once(' ').unwrap();
        Dependency { package: package.to_owned(), hard: kind != "soft", in_game: kind != "editor" }
    };
    package::write::header(
        package,
        &asset,
        &references.iter().map(dependency).collect::<Vec<_>>(),
        cooked,
    )
}

pub fn cooked(package: &str, class: &str, references: &[&str]) -> Vec<u8> {
    header(package, class, references, &[], true)
}

/// A runtime registry of packages and their classes.
pub fn runtime_registry(packages: &[(&str, &str)]) -> Vec<u8> {
    let mut cook = Cook::new("");
    packages.iter().for_each(|(package, class)| _ = cook.add(package, class, 1));
    Draft { assets: cook.draft.assets, ..Draft::default() }.encode(Version(17), true)
}

pub const KEY: [u8; 32] = [0xA7; 32];

/// A pak whose index and files are encrypted with [`KEY`].
pub fn sealed_pak(path: &str, files: &[(&str, Vec<u8>)]) -> (String, Vec<u8>) {
    let mut writer = PakWriter::new(pak::Version::new(11), "Zlib");
    writer.encryption =
        Some(pak::write::Encryption { key: KEY.into(), counter_mode: false, index: true });
    files.iter().for_each(|(path, content)| _ = writer.add(path, content));
    (path.to_owned(), writer.finish("../../../"))
}

/// A label asset of the project, with whole-number rules, as the editor of 5.4 saves it.
pub fn label_asset(
    package: &str,
    rules: &[(&str, i32)],
    labels_directory: bool,
    explicit: &[&str],
) -> (String, Vec<u8>) {
    (
        format!("Content/{}.uasset", package.trim_start_matches("/Game/")),
        package::write_properties::label(package, rules, labels_directory, explicit),
    )
}

/// The column with this key.
pub(crate) fn keyed(key: &str) -> Column {
    key.parse().unwrap()
}

/// The first build of these files, with the usual options.
pub fn opened(files: Files) -> Build {
    open_files(files, &OpenOptions::default())
}

/// The package of an asset, by any of its names.
pub fn package(build: &Build, asset: &str) -> PackageId {
    audit::find(build, asset).unwrap().package(build).unwrap()
}
