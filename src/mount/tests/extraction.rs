//! Extraction stays inside its folder, and spares what is there.

use std::path::Path;

use super::*;

fn extract(game: &Game, folder: &Path, overwrite: Overwrite) -> Extracted {
    Extracted::write(
        &game.engine.listing().matching(""),
        folder,
        overwrite,
        &[],
        &Progress::default(),
    )
    .unwrap()
}

fn files_below(folder: &Path) -> Vec<String> {
    let (files, inside) = FileSystem::around(folder);
    let mut found: Vec<_> = files
        .walk(&inside, |_| true, &Progress::default())
        .unwrap()
        .0
        .iter()
        .map(|file| file[inside.len() + 1..].to_owned())
        .collect();
    found.sort();
    found
}

#[test]
fn no_path_in_a_container_leads_out_of_the_folder() {
    let outer = tempfile::Builder::new().prefix("outer").tempdir().unwrap();
    let absolute = format!("/{}/Absolute.txt", FileSystem::around(outer.path()).1);
    let unsafe_paths = [
        "Game/../../Up.txt",
        "Game/..\\..\\Back.txt",
        "Game/A:stream",
        "Game/NUL.txt",
        "Game/com1",
        "Game/Dot./A",
        "Game/Bell\u{7}",
    ];
    let files: Vec<_> = unsafe_paths
        .into_iter()
        .chain(["Game/Fine.txt", "C:/Drive.txt", &absolute])
        .map(|path| (path, "x"))
        .collect();
    let done = extract(
        &start(vec![pak("Game/Content/Paks/A.pak", &files)]),
        &outer.path().join("Out"),
        Overwrite::Replace,
    );
    assert_eq!((done.files, done.failures.len()), (3, unsafe_paths.len()));
    assert!(done.failures.iter().all(|error| error.to_string().contains("A.pak: not extracted")));
    let written = files_below(outer.path());
    assert!(
        written.len() == 3 && written.iter().all(|file| file.starts_with("Out/")),
        "{written:?}"
    );
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_is_not_followed() {
    let (out, elsewhere) =
        (tempfile::tempdir().unwrap(), fixture::on_disk(vec![text("Kept.txt", "mine")]));
    std::os::unix::fs::symlink(elsewhere.path(), out.path().join("Game")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path().join("Kept.txt"), out.path().join("Top.txt"))
        .unwrap();
    let done = extract(
        &start(vec![pak("Game/Content/Paks/A.pak", &[("Game/A.txt", "x"), ("Top.txt", "x")])]),
        out.path(),
        Overwrite::Replace,
    );
    assert_eq!(
        (done.failures.len(), files_below(elsewhere.path())),
        (2, vec!["Kept.txt".to_owned()])
    );
    assert_eq!(std::fs::read(elsewhere.path().join("Kept.txt")).unwrap(), b"mine");
}

#[test]
fn a_file_that_is_there_is_replaced_only_on_request_and_never_by_damaged_data() {
    let (path, mut bytes) = pak(
        "Game/Content/Paks/A.pak",
        &[("Game/Bad.txt", "new"), ("Game/Good.txt", "new"), ("Game/More.txt", "new")],
    );
    bytes[54] ^= 1;
    let (game, out) = (
        start(vec![(path, bytes)]),
        fixture::on_disk(vec![text("Game/Bad.txt", "old"), text("Game/Good.txt", "old")]),
    );
    let contents = || {
        files_below(out.path())
            .iter()
            .map(|file| std::fs::read_to_string(out.path().join(file)).unwrap())
            .collect::<Vec<_>>()
    };

    let done = extract(&game, out.path(), Overwrite::Never);
    assert_eq!(
        (done.files, done.kept.len(), contents()),
        (1, 2, ["old", "old", "new"].map(str::to_owned).into())
    );
    let done = extract(&game, out.path(), Overwrite::Replace);
    assert_eq!(contents(), ["old", "new", "new"]);
    assert!(done.failures.len() == 1 && done.failures[0].to_string().contains("Game/Bad.txt in"));
}
