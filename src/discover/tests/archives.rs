//! Builds inside zip files and app packages.

use zip::CompressionMethod::{Deflated, Stored};

use crate::fixture::apps::{apk, obb, owned, pak_of};
use crate::fixture::projects::*;
use crate::fixture::{Files, on_disk, zip};
use crate::mount::{FileSystem, MemorySource};
use crate::{Build, Error, OpenOptions, Progress, Project, Result, fixture, mount};

fn by_name(files: &Files, file: &str) -> Result<Project> {
    let files = FileSystem::new(MemorySource::new("memory", files.clone()));
    Project::of_file(files, file.to_owned(), &Progress::default())
}

fn first(project: &Project) -> Build {
    open(project, &project.builds()[0].id, &OpenOptions::default())
}

fn packages(project: &Project) -> String {
    let build = first(project);
    let registry = build.registry();
    let mut names = Vec::from_iter(registry.packages().map(|id| registry.name(id).to_lowercase()));
    names.sort();
    names.join(" ").replace("/game/", "")
}

/// Why an archive of these bytes does not open.
fn refusal(bytes: Vec<u8>) -> String {
    let opened = by_name(&owned([("Bad.zip", bytes)]), "Bad.zip").and_then(|project| {
        project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default())
    });
    let message = opened.unwrap_err().to_string();
    assert!(message.contains("memory/Bad.zip"), "{message}");
    message
}

/// Changes a field of the last entry in the central directory.
fn with_field(mut archive: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let entry = memchr::memmem::rfind(&archive, b"PK\x01\x02").unwrap();
    archive[entry + offset..][..value.len()].copy_from_slice(value);
    archive
}

const FLAGS: usize = 8;
const METHOD: usize = 10;
const CRC32: usize = 16;
const SIZE: usize = 24;
const HEADER_OFFSET: usize = 42;

#[test]
fn each_kind_of_archive_opens_with_its_platform() {
    let main = obb("pakchunk0-Android_ASTC", "A");
    let lower_case = "Payload/Game.app/cookeddata/game/content/paks/pakchunk0-ios.pak";
    let files = owned([
        ("obb/main.1.com.a.obb", main.clone()),
        ("Game.apk", zip(Stored, &[("assets/main.obb.png", &main)])),
        ("Game.aab", zip(Deflated, &[("obbassets/assets/main.obb.png", &main)])),
        ("Plain.apk", zip(Stored, &[("assets/main.obb.png", obb("Game", "A"))])),
        ("Game.ipa", zip(Deflated, &[(lower_case, pak_of("A"))])),
        ("Deep.zip", zip(Deflated, &[(r"a\b\Linux\Game\Content\Paks\A.pak", pak_of("A"))])),
        ("Mac.zip", obb("A", "A")),
        ("Game-Linux.zip", obb("A", "A")),
        ("Renamed.download", obb("A", "A")),
        ("Nested.zip", zip(Deflated, &[("Inner.zip", zip(Deflated, &[("main.obb", &main)]))])),
        (
            "Mod-1.2.zip",
            zip(
                Deflated,
                &[("Maps.uplugin", b"{}".to_vec()), ("Content/Paks/Windows/A.pak", pak_of("A"))],
            ),
        ),
    ]);
    for (file, id) in [
        ("obb/main.1.com.a.obb", "Android_ASTC@packaged"),
        ("Game.apk", "Android_ASTC@packaged"),
        ("Game.aab", "Android_ASTC@packaged"),
        ("Plain.apk", "Android@packaged"),
        ("Game.ipa", "IOS@packaged"),
        ("Deep.zip", "Linux@packaged"),
        ("Mac.zip", "Mac@packaged"),
        ("Game-Linux.zip", "Linux@packaged"),
        ("Renamed.download", "Unknown@packaged"),
        ("Nested.zip", "Android_ASTC@packaged"),
        ("Mod-1.2.zip", "Windows+Maps"),
    ] {
        let project = by_name(&files, file).unwrap();
        assert_eq!([ids(&project), packages(&project)], [id, "a"], "{file}");
    }
}

#[test]
fn an_apk_its_obbs_and_their_folder_open_one_merged_game() {
    let files = owned([
        ("Game.apk", apk("com.A")),
        ("Other.apk", apk("com.A.other")),
        ("main.3.com.A.obb", obb("pakchunk0", "A")),
        ("patch.4.com.A.obb", obb("pakchunk1_P", "B")),
        ("overflow1.3.com.A.obb", obb("pakchunk2", "C")),
    ]);
    let named = ["Game.apk", "main.3.com.A.obb", "patch.4.com.A.obb"];
    let named = named.map(|file| by_name(&files, file).unwrap());
    for project in named.into_iter().chain([fixture::in_memory(files.clone())]) {
        assert_eq!([ids(&project), packages(&project)], ["Android@packaged", "a b c"]);
        let build = first(&project);
        let patch = &build.mounts().mounts()[0];
        assert_eq!(patch.path(), "memory/patch.4.com.A.obb/Game/Content/Paks/pakchunk1_P.pak");
        assert_eq!(Vec::from_iter(build.mounts().mounts().iter().map(|m| m.order())), [103, 3, 3]);
    }
    let error = by_name(&files, "Other.apk").unwrap_err().to_string();
    assert!(error.contains("no .obb of this app"), "{error}");
}

#[test]
fn obbs_of_two_versions_are_not_merged_and_their_apk_does_not_guess() {
    let files = owned([
        ("Game.apk", apk("com.a")),
        ("main.1.com.a.obb", obb("pakchunk0", "A")),
        ("patch.1.com.a.obb", obb("pakchunk1", "B")),
        ("main.2.com.a.obb", obb("pakchunk0", "C")),
    ]);
    assert_eq!(packages(&by_name(&files, "main.1.com.a.obb").unwrap()), "a b");
    assert_eq!(packages(&by_name(&files, "main.2.com.a.obb").unwrap()), "c");
    let error = by_name(&files, "Game.apk").unwrap_err().to_string();
    assert!(error.ends_with("Open one of main.1.com.a.obb, main.2.com.a.obb"), "{error}");
    let folder = fixture::in_memory(files);
    assert_eq!([ids(&folder), packages(&folder)], ["Android@packaged Android@packaged#2", "c"]);
}

#[test]
fn asset_packs_are_mounted_and_a_browsers_pak_is_not() {
    let members = [
        ("base/assets/main.obb.png", obb("pakchunk0", "A")),
        ("base/assets/resources.pak", vec![5; 300]),
        ("later/assets/pakchunk1-Android_ETC2.pak", pak_of("B")),
    ];
    let project = by_name(&owned([("Game.aab", zip(Deflated, &members))]), "Game.aab").unwrap();
    assert_eq!([ids(&project), packages(&project)], ["Android_ETC2@packaged", "a b"]);
    assert_eq!(first(&project).mounts().warnings(), [""; 0]);
}

#[test]
fn a_project_lists_its_apps_and_zipped_games_and_nothing_else() {
    let mut files = fixture::shooter().files("Windows");
    let inside = [("assets/main.obb.png", obb("pakchunk0", "A"))];
    files.extend(owned([
        ("Packaged/Android_ASTC/Game-arm64.apk", zip(Stored, &inside)),
        ("Packaged/Linux.zip", obb("A", "A")),
        ("Backup.zip", zip(Deflated, &fixture::shooter().files("Mac"))),
        ("Tools/Browser.zip", zip(Deflated, &[("locales/en-US.pak", "text")])),
        ("Tools/Browser.apk", zip(Deflated, &[("assets/resources.pak", "text")])),
        ("Tools/Damaged.zip", b"PK\x03\x04 and no more".to_vec()),
    ]));
    let project = fixture::in_memory(files);
    assert_eq!(ids(&project), "Windows Android_ASTC@packaged Linux@packaged");
    assert!(project.warnings.is_empty(), "{:?}", project.warnings);
}

#[test]
fn a_search_reads_only_a_few_large_zips_and_none_beside_other_builds() {
    let mut members = Vec::from_iter((0..300).map(|at| (format!("{at:0900}"), Vec::new())));
    members.push(("Game/Content/Paks/A.pak".to_owned(), pak_of("A")));
    let large = zip(Stored, &members);
    let zips = Vec::from_iter((1..=9).map(|number| (format!("{number}.zip"), large.clone())));
    let alone = fixture::in_memory(zips.clone());
    assert_eq!(alone.builds().len(), 8);
    assert!(alone.warnings[0].to_string().contains("9.zip: it has too many members"));
    let project = fixture::in_memory([zips, fixture::shooter().files("Windows")].concat());
    assert_eq!((ids(&project).as_str(), project.warnings.len()), ("Windows", 0));
}

#[test]
fn a_search_lists_a_compressed_app_and_unpacks_it_only_when_it_is_opened() {
    let inside = [("base/assets/main.obb.png", obb("pakchunk0-Android_ASTC", "A"))];
    let project = fixture::in_memory(owned([("Game.aab", zip(Deflated, &inside))]));
    assert!(project.files.archive_folder("Game.aab").is_none());
    assert_eq!([ids(&project), packages(&project)], ["Android@packaged", "a"]);
    let info = first(&project).info().clone();
    assert_eq!([info.id, info.platform], ["Android@packaged", "Android_ASTC"]);
}

#[test]
fn a_damaged_obb_is_named_and_the_rest_of_its_set_is_not_shown_as_the_game() {
    let mut files = fixture::shooter().files("Windows");
    files.extend(owned([("main.1.a.obb", obb("A", "A")), ("patch.1.a.obb", vec![0; 99])]));
    let project = fixture::in_memory(files);
    assert_eq!(ids(&project), "Windows");
    assert!(project.warnings[0].to_string().contains("patch.1.a.obb: it is not a zip archive"));
}

#[test]
fn a_path_may_lead_into_an_archive_which_is_never_an_output() {
    let members =
        [("Windows/Game/Content/Paks/A.pak", pak_of("A")), ("Android/main.1.a.obb", obb("B", "B"))];
    let folder = on_disk(owned([("All.zip", zip(Deflated, &members))]));
    let archive = folder.path().join("All.zip");
    let project = discover(&archive);
    assert_eq!(packages(&project), "a");
    assert!(project.warnings[0].to_string().contains("main.1.a.obb: it is compressed"));
    assert_eq!(packages(&discover(archive.join("Android/main.1.a.obb"))), "b");
    assert_eq!(packages(&discover(archive.join("Android"))), "b");
    assert!(Project::discover(archive.join("Gone"), &Progress::default()).is_err());

    let alias = folder.path().join("report.csv");
    std::fs::hard_link(&archive, &alias).unwrap();
    assert!(
        project.refuse_as_output(&archive).is_err() && project.refuse_as_output(&alias).is_err()
    );

    let watched = first(&project).mounts().mounts()[0].index_file().cloned().unwrap();
    assert!(!watched.has_changed());
    std::fs::write(&archive, "replaced").unwrap();
    assert!(watched.has_changed());
}

#[test]
fn a_member_reads_the_same_in_any_order_stored_deflated_or_unpacked() {
    let content = Vec::from_iter((0..3_000_000_u32).map(|at| (at % 251) as u8));
    let progress = &Progress::default();
    for (method, is_unpacked) in [(Stored, false), (Deflated, false), (Deflated, true)] {
        let members = [("A.pak", pak_of("A")), ("Movie.mp4", content.clone())];
        let project = by_name(&owned([("A.zip", zip(method, &members))]), "A.zip").unwrap();
        let both = ["A.zip/A.pak", "A.zip/movie.MP4"].map(|path| project.files.open(path).unwrap());
        if is_unpacked {
            mount::unpack(&both, progress).unwrap();
        }
        let mut reader = both[1].reader();
        for at in [2_000_000, 7, 2_999_900, 1_048_570] {
            assert_eq!(reader.part("data", at as u64, 100).unwrap(), content[at..at + 100]);
        }
        assert!(both[1].read_all(u64::MAX, progress).unwrap() == content);
        assert_eq!(both[1].needs_unpacking(), method == Deflated && !is_unpacked);
    }
}

#[test]
fn unpacking_reports_progress_and_keeps_nothing_on_cancel() {
    let files = owned([("A.zip", zip(Deflated, &[("A.pak", pak_of("A"))]))]);
    let pak = [by_name(&files, "A.zip").unwrap().files.open("A.zip/A.pak").unwrap()];
    let (cancelled, progress) = (Progress::default(), Progress::default());
    cancelled.cancel();
    assert!(matches!(mount::unpack(&pak, &cancelled), Err(Error::Cancelled)));
    assert!(pak[0].needs_unpacking());
    mount::unpack(&pak, &progress).unwrap();
    assert_eq!((progress.stage(), progress.fraction()), ("Unpacking the archive", Some(1.0)));
}

#[test]
fn an_unsafe_path_is_refused() {
    for name in ["../A.pak", r"Game\..\..\A.pak", "/etc/A.pak", r"C:\A.pak", r"\\host\A.pak"] {
        let message = refusal(zip(Stored, &[(name, pak_of("A"))]));
        assert!(message.contains(&format!("\"{name}\" has an unsafe path")), "{message}");
    }
    assert!(refusal(zip(Stored, &[("a/".repeat(600) + "A.pak", "")])).contains("1,024 bytes"));
}

#[test]
fn an_encrypted_member_is_refused() {
    let message = refusal(with_field(obb("A", "A"), FLAGS, &[1]));
    assert!(message.contains("Paks/A.pak\" is encrypted"), "{message}");
}

#[test]
fn nesting_past_four_deep_is_refused() {
    let nested =
        |depth| (1..depth).fold(obb("A", "A"), |inner, _| zip(Deflated, &[("B.zip", inner)]));
    assert_eq!(packages(&by_name(&owned([("A.zip", nested(4))]), "A.zip").unwrap()), "a");
    let message = refusal(nested(5));
    assert!(message.contains("B.zip/B.zip/B.zip/B.zip: archives are nested past"), "{message}");
}

#[test]
fn expansion_past_the_limit_is_refused_and_nesting_does_not_raise_it() {
    // Each is about 100 KB and claims 100 MB. The limit for that is 64 MiB + 20 MB.
    let claiming = |content: Vec<u8>| {
        with_field(zip(Deflated, &[("A.pak", content)]), SIZE, &100_000_000_u32.to_le_bytes())
    };
    let noise = |length| Vec::from_iter(std::iter::repeat_with(|| fastrand::u8(..)).take(length));
    let message = refusal(claiming(noise(100_000)));
    assert!(message.contains("\"A.pak\", which is past the limit of 200 times"), "{message}");

    // With 200 KB it is within the limit, but not if it has only half of another archive's.
    let inner = claiming(noise(200_000));
    assert!(by_name(&owned([("A.zip", inner.clone())]), "A.zip").is_ok());
    let message = refusal(zip(Stored, &[("B.zip", inner), ("Filler", noise(200_000))]));
    assert!(message.contains("B.zip: it would unpack to 100000000 bytes"), "{message}");
}

#[test]
fn damage_is_refused_with_its_cause() {
    let deflated = || zip(Deflated, &[("A.pak", pak_of("A"))]);
    let two = zip(Stored, &[("A.pak", pak_of("A")), ("B.pak", pak_of("B"))]);
    let size = pak_of("A").len() as u32;
    for (bytes, cause) in [
        (deflated()[..200].to_vec(), "damaged or cut short"),
        (Vec::new(), "not a zip archive"),
        (with_field(two, HEADER_OFFSET, &[9, 0, 0, 0]), "\"A.pak\" overlaps"),
        (with_field(obb("A", "A"), SIZE, &[1, 0, 0, 0]), "sizes that contradict"),
        (with_field(deflated(), CRC32, &[0; 4]), "A.pak: its data does not match"),
        (with_field(deflated(), SIZE, &(size - 1).to_le_bytes()), "A.pak: its data does not match"),
        (
            with_field(deflated(), SIZE, &(size + 1).to_le_bytes()),
            "A.pak: its data cannot be inflated",
        ),
        (with_field(deflated(), METHOD, &[9]), "A.pak: it is compressed with Deflate64"),
        ([b"XX", &deflated()[2..]].concat(), "A.pak: its header is not"),
        (zip(Deflated, &[("Notes.txt", "text")]), "no build was found"),
    ] {
        let message = refusal(bytes);
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn archives_from_other_writers_open() {
    for (name, bytes) in [
        (
            "Streamed.zip",
            &include_bytes!("../../../tests/fixtures/archives/python-streamed.zip")[..],
        ),
        ("Zip64.zip", include_bytes!("../../../tests/fixtures/archives/info-zip-zip64.zip")),
    ] {
        let project = by_name(&owned([(name, bytes.to_vec())]), name).unwrap();
        let mounts = first(&project).mounts().clone();
        assert_eq!(
            mounts.open("Game/Notes.txt").unwrap().read().unwrap(),
            b"cookscope ".repeat(20)
        );
    }
}
