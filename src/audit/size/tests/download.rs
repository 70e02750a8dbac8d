//! Which files count as a build's download, and that their bytes add up.

use zip::CompressionMethod::{Deflated, Stored};

use crate::audit::size::download::Download;
use crate::fixture::apps::{apk, obb, owned, pak_of};
use crate::fixture::projects::*;
use crate::fixture::{Files, zip};
use crate::{OpenOptions, Progress, fixture, mount};

fn download(files: Files, id: &str) -> Option<Download> {
    let build = open(&fixture::in_memory(files), id, &OpenOptions::default());
    crate::audit::size::download::download(&build, &Progress::default()).unwrap()
}

fn total(download: &Download) -> u64 {
    download.files.iter().map(|file| file.bytes.counted()).sum()
}

fn paths(download: &Download) -> Vec<&str> {
    download.files.iter().map(|file| file.path.as_str()).collect()
}

/// These files under `top`. A pak is a real one, and any other file has 10 bytes.
fn under(top: &str, paths: &[&str]) -> Files {
    let content = |path: &str| if path.ends_with(".pak") { pak_of("A") } else { vec![b' '; 10] };
    paths.iter().map(|path| (mount::join(top, path), content(path))).collect()
}

const GAME: &[&str] = &[
    "Engine/Binaries/A.dll",
    "Game.exe",
    "Game/.hidden/Note",
    "Game/Content/Paks/A.pak",
    "Manifest_UFSFiles_Win64.txt",
];

#[test]
fn a_packaged_folder_counts_every_file_but_other_builds() {
    let own = [GAME, &["Redist/Setup.exe", "Soundtrack.zip"]].concat();
    let mut files = under("Builds/Store", &own);
    files.extend(under("Builds/Store/Old", GAME));
    files.extend(owned([("Builds/Store/Copy.zip", obb("A", "A")), ("Builds/Notes", vec![1])]));
    let download = download(files, "Windows@packaged").unwrap();
    assert_eq!(paths(&download), own);
    assert_eq!(total(&download), 60 + pak_of("A").len() as u64);
    assert!(!download.is_app_package && download.caveats.is_empty());
}

#[test]
fn a_game_among_other_things_counts_only_its_own_files() {
    for (top, neighbour) in [("Downloads", "Taxes.pdf"), ("Two", "Other/Content/Paks/A.pak")] {
        let download = download(under(top, &[GAME, &[neighbour]].concat()), "Windows@packaged");
        assert_eq!(paths(download.as_ref().unwrap()), GAME);
        assert!(download.unwrap().caveats[0].message().contains("holds more than this game"));
    }
    let files = under("Stuff", &["Game/Content/Paks/A.pak", "Holiday.mp4"]);
    assert_eq!(paths(&download(files, "Unknown@packaged").unwrap()), ["Game/Content/Paks/A.pak"]);
}

#[test]
fn a_cook_has_the_download_of_its_staged_build_and_a_dlc_its_own_folder() {
    let mut files = fixture::shooter().files("Windows");
    assert!(download(files.clone(), "Windows").is_none());
    files.extend(under("Saved/StagedBuilds/Windows", GAME));
    for id in ["Windows", "Windows@staged"] {
        assert_eq!(paths(&download(files.clone(), id).unwrap()), GAME);
    }
    let dlc = ["Content/Paks/Windows/Maps.pak", "Resources/Icon.png"];
    files.extend(under("Plugins/Maps/Saved/StagedBuilds/Windows/Game/Plugins/Maps", &dlc));
    assert_eq!(paths(&download(files, "Windows+Maps").unwrap()), dlc);
}

#[test]
fn bare_containers_a_release_and_a_project_with_paks_have_no_download() {
    for (paths, id) in [
        (&["Windows/A.pak"][..], "Windows@containers"),
        (&["Releases/1.0/Windows/A.pak"], "Windows@1.0"),
        (&["Game/Game.uproject", "Game/Content/Paks/A.pak"], "Unknown@packaged"),
    ] {
        assert!(download(under("", paths), id).is_none(), "{id}");
    }
}

#[test]
fn an_apk_counts_its_obbs_and_an_obb_only_its_siblings() {
    let files = owned([
        ("Game.apk", apk("com.a")),
        ("main.1.com.a.obb", obb("A", "A")),
        ("patch.1.com.a.obb", obb("A", "B")),
        ("main.1.com.other.obb", obb("A", "C")),
    ]);
    let sizes = |range: std::ops::Range<usize>| files[range].iter().map(|f| f.1.len() as u64).sum();
    for (file, bytes) in [("Game.apk", sizes(0..3)), ("patch.1.com.a.obb", sizes(1..3))] {
        let build = fixture::open_by_name(files.clone(), file, &OpenOptions::default());
        let download =
            crate::audit::size::download::download(&build, &Progress::default()).unwrap().unwrap();
        assert_eq!((total(&download), download.is_app_package), (bytes, true));
        let mounted = build.mounts().mounts()[0].path();
        let pak = download.files.iter().find(|file| file.shown == mounted).unwrap();
        assert_eq!(pak.path, "patch.1.com.a.obb/Game/Content/Paks/A.pak");
        assert_eq!(pak.bytes, crate::Value::Known(pak_of("B").len() as u64));
    }
}

#[test]
fn an_obb_counts_as_itself_however_small_a_zip_makes_it() {
    let members = owned([("Game/Content/Paks/A.pak", pak_of("A")), ("Zeros.bin", vec![0; 9000])]);
    let obb = ("main.1.com.a.obb".to_owned(), zip(Stored, &members));
    let zipped = ("Game.zip".to_owned(), zip(Deflated, std::slice::from_ref(&obb)));
    assert!(zipped.1.len() < obb.1.len());
    let build = fixture::open_by_name(vec![zipped], "Game.zip", &OpenOptions::default());
    let download = crate::audit::size::download::download(&build, &Progress::default()).unwrap();
    assert_eq!(total(&download.unwrap()), obb.1.len() as u64);
}

#[test]
fn the_bytes_add_up_over_random_nested_archives() {
    for seed in 0..60 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut inner = ("Game/Content/Paks/A.pak".to_owned(), pak_of("A"));
        // From the innermost archive outwards: its method, and its other members with their sizes.
        let mut levels = Vec::new();
        for level in 0..dice.usize(1..=4) {
            let mut members = vec![inner];
            for number in 0..dice.usize(..6) {
                let (length, variety) = (dice.usize(..3000), dice.u8(..));
                let content = Vec::from_iter((0..length).map(|_| dice.u8(..=variety)));
                members.push((format!("Extra/{level}-{number}.bin"), content));
            }
            let method = if dice.bool() { Stored } else { Deflated };
            levels.push((method, members[1..].to_vec()));
            dice.shuffle(&mut members);
            inner = (format!("Level{level}.obb"), zip(method, &members));
        }
        let build = fixture::open_by_name(vec![inner.clone()], &inner.0, &OpenOptions::default());
        let download =
            crate::audit::size::download::download(&build, &Progress::default()).unwrap().unwrap();
        assert_eq!(total(&download), inner.1.len() as u64, "seed {seed}");

        let indexes = download.files.iter().filter(|file| file.file.is_none()).count();
        let extras: usize = levels.iter().map(|(_, members)| members.len()).sum();
        assert_eq!((indexes, download.files.len()), (levels.len(), levels.len() + extras + 1));
        for (level, (method, members)) in levels.iter().enumerate() {
            let is_scaled = levels[level + 1..].iter().any(|(method, _)| *method == Deflated);
            for (name, content) in members {
                let end = format!("Level{level}.obb/{name}");
                let file = download.files.iter().find(|file| file.path.ends_with(&end)).unwrap();
                assert_eq!((file.size, file.bytes.is_partial()), (content.len() as u64, is_scaled));
                assert!(
                    is_scaled || *method == Deflated || file.bytes.counted() == file.size,
                    "seed {seed}"
                );
            }
        }
    }
}
