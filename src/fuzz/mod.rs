//! Feeds arbitrary bytes to every parser, and uses whatever comes out. `.ci/fuzz/` runs these
//! under libFuzzer, and the tests run them on cut and changed seeds.

#[cfg(test)]
mod limits;
mod probe;
#[cfg(test)]
pub(crate) mod seeds;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use probe::Ask;

use crate::audit::{self, Budget, Column, Query, Source, Table};
use crate::fixture::{self, Files};
use crate::format::descriptor::{self, Descriptor};
use crate::format::ini::IniFile;
use crate::format::iostore::write::TocWriter;
use crate::format::iostore::{self};
use crate::format::pak_file_rules::PakFileRules;
use crate::format::{package, text};
use crate::loader::SoftObjectPath;
use crate::manage::{Edits, GameFeature, LabelAsset, Mode};
use crate::mount::{Key, MountEngine, MountOptions};
use crate::name::{PrimaryAssetId, fold};
use crate::{Build, OpenOptions, picture};

/// Stands between the files of an input that has several.
const SEPARATOR: &[u8] = b"<next>";
const CHUNK_PACKAGE: &str = "/Game/A";

static SHOOTER: LazyLock<Build> = LazyLock::new(|| fixture::shooter().open(Mode::Auto));

/// The most memory that an input of this length may have in use at once.
pub fn memory_bound(length: usize) -> u64 {
    (16 << 20) + 1024 * length as u64
}

fn parts<const N: usize>(mut bytes: &[u8]) -> [&[u8]; N] {
    std::array::from_fn(|_| {
        let (part, rest) =
            bytes.split_at(memchr::memmem::find(bytes, SEPARATOR).unwrap_or(bytes.len()));
        bytes = rest.get(SEPARATOR.len()..).unwrap_or_default();
        part
    })
}

fn files<const N: usize>(files: [(&str, &[u8]); N]) -> Files {
    files.map(|(path, bytes)| (path.to_owned(), bytes.to_vec())).into()
}

/// The shooter's files, with one more or one replaced.
fn shooter_with(path: &str, bytes: &[u8]) -> Files {
    static FILES: LazyLock<Files> = LazyLock::new(|| fixture::shooter().files("Windows"));
    [FILES.clone(), files([(path, bytes)])].concat()
}

// Each target returns whether the input was accepted.

/// An asset registry.
pub fn registry(bytes: &[u8]) -> bool {
    let path = "Saved/Cooked/Windows/Game/Metadata/DevelopmentAssetRegistry.bin";
    probe::project(shooter_with(path, bytes), Ask::FiguresAndRules)
}

/// A pak, with its compressed and encrypted data.
pub fn pak(bytes: &[u8]) -> bool {
    probe::project(files([("Game/Content/Paks/pakchunk0-Windows.pak", bytes)]), Ask::Files)
}

/// A `.utoc` and two partitions.
pub fn iostore(bytes: &[u8]) -> bool {
    let [toc, first, second] = parts(bytes);
    probe::project(files([("A.utoc", toc), ("A.ucas", first), ("A_s1.ucas", second)]), Ask::Files)
}

/// A zip file, under the name of each kind of archive.
pub fn archive(bytes: &[u8]) -> bool {
    let opens = |name| probe::project(files([(name, bytes)]), Ask::Download(bytes.len() as u64));
    ["A.zip", "A.obb", "A.aab", "A.ipa"].map(opens).contains(&true)
}

/// A `.uasset`, cooked or not, with a label's or a Game Feature's properties.
pub fn package(bytes: &[u8]) -> bool {
    let _ = LabelAsset::read(bytes, CHUNK_PACKAGE, String::new());
    let _ = GameFeature::read(bytes, CHUNK_PACKAGE, String::new(), &|root| root == "Game");
    package::read(bytes).is_ok()
        && probe::project(
            files([("Game.uproject", b"{}"), ("Content/A.uasset", bytes)]),
            Ask::Figures,
        )
}

/// A cooked package's header, exports and bulk data: as loose files, and as the chunks of an IoStore container.
pub fn inside(bytes: &[u8]) -> bool {
    let ([header, exports, bulk], id) = (parts(bytes), iostore::package_id(CHUNK_PACKAGE));
    let mut loose = fixture::Cook::new("");
    loose.add(CHUNK_PACKAGE, "Texture2D", bytes.len() as i64);
    for (extension, bytes) in [("uasset", header), ("uexp", exports), ("ubulk", bulk)] {
        loose.file(&format!("Saved/Cooked/Windows/Game/Content/A.{extension}"), bytes);
    }
    let in_container = |(version, kind)| {
        let mut writer = TocWriter::new(version, "None");
        writer
            .package(CHUNK_PACKAGE, &[header, exports].concat(), &[])
            .chunk(id, kind, "A.ubulk", bulk);
        writer.finish("A", "../../../Game/Content/")
    };
    let forms = [loose.files("Windows"), in_container((8, 2)), in_container((3, 3))];
    forms.map(|files| probe::inside(files, CHUNK_PACKAGE)).contains(&true)
}

/// A whole package, of the editor or of a cook, in which to find the places of all its references.
pub fn places(bytes: &[u8]) -> bool {
    let imported = ["/Game/B", "/Game/C"].map(String::from);
    let native = |index| {
        ["Function", "DataTable", "BlueprintGeneratedClass"].get(index as usize % 4).copied()
    };
    let outside = package::OutsideNames { packages: &imported, native: &native };
    let in_container =
        |_| package::Objects::read_zen(bytes, iostore::package_id(CHUNK_PACKAGE), &outside);
    let Ok(objects) = package::Objects::read(bytes).or_else(in_container) else { return false };
    let hard = objects
        .imports
        .iter()
        .filter_map(|import| Some(objects.names.get(import.package?).into_owned()));
    let names =
        std::collections::BTreeSet::from_iter(hard.chain(objects.soft_packages.iter().cloned()));
    _ = package::find_actor_labels(&objects, bytes);
    let found =
        package::find_places(&objects, bytes, &Vec::from_iter(names.iter().map(String::as_str)));
    found
        .map(|lists| lists.iter().for_each(|list| _ = crate::report::places::places_text(list)))
        .is_ok()
}

/// A memory report and an earlier one, beside a build and a budget.
pub fn memreport(bytes: &[u8]) -> bool {
    let [latest, earlier] = parts(bytes)
        .map(|part| audit::measured::MemReport::parse(part).ok().map(std::sync::Arc::new));
    let reports = crate::build::options::Reports { latest, earlier };
    let Some(report) = &reports.latest else { return false };
    let joined = audit::measured::join(&SHOOTER, report, &crate::Progress::default()).unwrap();
    let budget = Budget::parse(
        "[measured]\nprocess = '1 GB'\ntextures.growth = '5%'\nclasses.SoundWave = '1 MB'",
    )
    .unwrap();
    for verdicts in [None, Some(&budget.check_measured(&reports)[..])] {
        probe::write(crate::report::measured::MeasuredAnswer {
            report,
            old: reports.earlier.as_deref(),
            joined: Some(&joined),
            verdicts,
        });
    }
    true
}

/// The chunks inside an IoStore container: a package, the container header and the script objects.
pub fn chunks(bytes: &[u8]) -> bool {
    let ([package, header, scripts], id) = (parts(bytes), iostore::package_id(CHUNK_PACKAGE));
    let accepted = [
        package::zen::read(package, id).is_ok(),
        iostore::package_imports(header).is_ok(),
        iostore::script_names(scripts).is_ok(),
    ];
    let mut writer = TocWriter::new(8, "None");
    writer.chunk(id, 1, "A.uasset", package).chunk(2, 6, "", header).chunk(0, 5, "", scripts);
    accepted == [true; 3]
        && probe::project(writer.finish("A", "../../../Game/Content/"), Ask::Figures)
}

/// The same in Unreal Engine 4, where the script objects and their names are two chunks.
pub fn ue4_chunks(bytes: &[u8]) -> bool {
    let ([package, header, scripts, names], id) =
        (parts(bytes), iostore::package_id(CHUNK_PACKAGE));
    let accepted = [
        package::zen_ue4::read(package, id).is_ok(),
        iostore::ue4_script_names(scripts, names).is_ok(),
    ];
    let mut writer = TocWriter::new(3, "None");
    writer
        .chunk(id, 2, "A.uasset", package)
        .chunk(2, 10, "", header)
        .chunk(0, 7, "", scripts)
        .chunk(0, 8, "", names);
    accepted == [true; 2]
        && probe::project(writer.finish("A", "../../../Game/Content/"), Ask::Figures)
}

/// A shader library, its asset info, its stable keys, and the exports of a material.
pub fn shaders(bytes: &[u8]) -> bool {
    let [library, info, keys, exports] = parts(bytes);
    let extension = if library.starts_with(&[1]) || library.starts_with(&[2]) {
        "ushaderbytecode"
    } else {
        "metalmap"
    };
    let mut all = shooter_with(
        &format!("Saved/Cooked/Windows/Game/Content/ShaderArchive-Game-PCD3D_SM6.{extension}"),
        library,
    );
    all.extend(files([
        ("Saved/Cooked/Windows/Game/Content/ShaderAssetInfo-Game-PCD3D_SM6.assetinfo.json", info),
        (
            "Saved/Cooked/Windows/Game/Metadata/PipelineCaches/ShaderStableInfo-Game-PCD3D_SM6.shk",
            keys,
        ),
    ]));
    let _ =
        (crate::format::shader::inline::find(exports), iostore::package_shader_maps(exports, 20));
    probe::shaders(&fixture::opened(all))
}

/// A mip: a line with its pixel format, a byte each for its width and height, and its blocks.
pub fn mip(bytes: &[u8]) -> bool {
    let (format, rest) = bytes.split_at(memchr::memchr(b'\n', bytes).unwrap_or(0));
    let [_, width, height, ref blocks @ ..] = *rest else { return false };
    let size = [width, height].map(u32::from);
    let decoded = picture::decode(&String::from_utf8_lossy(format), size, blocks);
    decoded.map(|picture| picture.shrunk_to(3)).is_ok()
}

/// An uncooked package's thumbnail.
pub fn thumbnail(bytes: &[u8]) -> bool {
    let found = package::thumbnails::find(bytes, "A").ok().flatten();
    found.is_some_and(|thumbnail| picture::thumbnail::decode(&thumbnail).is_ok())
}

/// `DefaultPakFileRules.ini`.
pub fn pak_rules(bytes: &[u8]) -> bool {
    let rules = PakFileRules::read(&[&String::from_utf8_lossy(bytes)], "Windows", true);
    rules.is_ok_and(|rules| rules.excludes_anything())
        && probe::project(shooter_with("Config/DefaultPakFileRules.ini", bytes), Ask::Figures)
}

/// A staging manifest. No path that it gives may leave its folder.
pub fn manifest(bytes: &[u8]) -> bool {
    let paths = Vec::from_iter(crate::format::manifest::paths(&String::from_utf8_lossy(bytes)));
    assert!(paths.iter().all(|path| !path.starts_with('/') && !path.contains("../")));
    !paths.is_empty()
}

/// `CookMetadata.ucookmeta`, and the plan that goes by its plugins.
pub fn cook_metadata(bytes: &[u8]) -> bool {
    let mut cook = fixture::shooter();
    cook.add("/ControlRig/M_Gizmo", "Material", 1 << 24)
        .file("Saved/Cooked/Windows/Game/Metadata/CookMetadata.ucookmeta", bytes);
    crate::format::cook_metadata::plugins(bytes).is_ok()
        && audit::plan::Plan::of(&cook.open(Mode::Auto), &Default::default(), &Default::default())
            .is_ok()
}

/// An ini file or a `.uproject` that a plan edits. Afterwards it must say what was asked for.
pub fn edited_file(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    if let Some(edited) = descriptor::with_plugin(&text, "A", false) {
        let _ = Descriptor::parse(edited.as_bytes());
        return true;
    }
    let mut file = IniFile::new(&text);
    assert_eq!(file.text(), text);
    for line in ["A=1", "+B=(C=\"2\")", "-B=3"] {
        file.set("S", line);
        assert!(IniFile::new(&file.text()).has("S", line));
    }
    text.contains("[S]")
}

/// A program or a movie, for the length that it states.
pub fn stated_length(bytes: &[u8]) -> bool {
    crate::format::stated_length::of_bytes(bytes).is_some()
}

/// A file of C++. What is kept of it must name the same packages.
pub fn source_code(bytes: &[u8]) -> bool {
    let code = String::from_utf8_lossy(bytes);
    let Some(kept) = crate::manage::SettingsFile::of_code(String::new(), &code) else {
        return false;
    };
    let named = crate::format::source_code::named_packages;
    assert_eq!(named(&kept.text), named(&code));
    true
}

/// `Crypto.json` or `DefaultCrypto.ini`.
pub fn key_file(bytes: &[u8]) -> bool {
    crate::format::key_file::keys(bytes).is_ok()
}

/// `DefaultGame.ini`, or a cook's list of settings.
pub fn ini(bytes: &[u8]) -> bool {
    if !bytes.starts_with(b"[UsedSettings]") {
        return probe::project(shooter_with("Config/DefaultGame.ini", bytes), Ask::Rules(None));
    }
    let mut files = shooter_with("Saved/Cooked/Windows/Game/Metadata/CookedIniVersion.txt", bytes);
    files.retain(|(path, _)| !path.starts_with("Config"));
    probe::project(files, Ask::Rules(None))
}

/// A snapshot's sections, or the head and body of version 1, before they are packed and get their checksums.
pub fn snapshot(bytes: &[u8]) -> bool {
    let mut sections = parts::<14>(bytes).to_vec();
    sections.truncate(1 + memchr::memmem::find_iter(bytes, SEPARATOR).count());
    crate::snapshot::write::seal(&sections).is_ok_and(|file| probe::snapshot(&file))
}

/// A what-if, a budget, or a project's or plugin's descriptor.
pub fn document(bytes: &[u8]) -> bool {
    if let Ok(edits) = Edits::parse(bytes) {
        return probe::project(fixture::shooter().files("Windows"), Ask::Rules(Some(edits)));
    }
    if let Ok(budget) = text::decode_file(bytes).and_then(|text| Budget::parse(&text)) {
        probe::budget(&SHOOTER, &budget);
        return true;
    }
    let pak = fixture::pak(
        "Game/Content/Paks/A.pak",
        &[
            ("Game/Game.uproject", bytes),
            ("Game/Plugins/Game.upluginmanifest", bytes),
            ("Game/Mods/A/A.uplugin", bytes),
        ],
    );
    (Descriptor::parse(bytes).is_ok() || descriptor::parse_manifest(bytes).is_ok())
        && probe::project(vec![pak], Ask::Files)
}

/// A download manifest, or what a user types: a search, a name, a target, a key or a console command.
pub fn text(bytes: &[u8]) -> bool {
    #[cfg(feature = "download")]
    if crate::loader::download::Manifest::parse(bytes)
        .is_ok_and(|manifest| !manifest.files.is_empty())
    {
        return true;
    }
    let Ok(text) = str::from_utf8(bytes) else { return false };
    let _ = (text.parse::<Key>(), text.parse::<Column>(), PrimaryAssetId::parse(text));
    let _ = (text.parse::<audit::plan::Target>(), audit::names::packages_named(&SHOOTER, text));
    let path = SoftObjectPath::new(text);
    let _ = (path.package(), path.asset(), path.sub_object(), audit::find(&SHOOTER, text));
    // `Mount` would read the real disk.
    if fold::strip_prefix(text.replace('"', " ").trim_start(), "mount").is_none() {
        let _ = MountEngine::new("Game", &MountOptions::default()).run_console(text);
    }
    Table::new(&SHOOTER, &Query { filter: text.to_owned(), ..Query::new([Source::All]) }).is_ok()
}

fn options(management: Mode, what_if: Option<Edits>) -> OpenOptions {
    let mounting = MountOptions { keys: vec![fixture::KEY.into()], ..MountOptions::default() };
    OpenOptions { management, what_if, mounting, ..OpenOptions::default() }
}
