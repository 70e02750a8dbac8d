//! Histories over folders of small snapshots.

use std::fs;
use std::time::Duration;

use super::stack::{Stack, StackBy};
use super::*;
use crate::audit::Budget;
use crate::fixture::{self, Cook, KB};

/// Saves a cook as `name`, dated `day` days after 1970.
fn save(folder: &Path, name: &str, cook: &Cook, platform: &str, day: u64) {
    let (project, progress) = (fixture::on_disk(cook.files(platform)), &Progress::default());
    let registry = project.path().join(fixture::WINDOWS_REGISTRY.replace("Windows", platform));
    let date = SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400);
    fs::File::options().write(true).open(registry).unwrap().set_modified(date).unwrap();
    let project = Project::discover(project.path(), progress).unwrap();
    let build = project.open(&project.builds()[0], &OpenOptions::default(), progress).unwrap();
    build.save_labelled_snapshot("Game", None, folder.join(name)).unwrap();
}

/// The shooter, then with a texture of 500 KB, then with that at 200 KB.
fn three_nights() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "c.cookscope", &fixture::shooter(), "Windows", 1);
    save(
        folder.path(),
        "b",
        fixture::shooter().add("/Game/T_New", "Texture2D", 500 * KB),
        "Windows",
        2,
    );
    save(
        folder.path(),
        "a.COOKSCOPE",
        fixture::shooter().add("/Game/T_New", "Texture2D", 200 * KB),
        "Windows",
        3,
    );
    folder
}

fn sizes(history: &History) -> Vec<(&str, Option<u64>)> {
    history
        .builds
        .iter()
        .map(|build| (build.label.as_str(), build.cooked.exact().map(|bytes| bytes >> 10)))
        .collect()
}

#[test]
fn a_folder_goes_by_date_and_names_what_it_skips() {
    let (folder, progress) = (three_nights(), &Progress::default());
    let file = |name: &str| folder.path().join(name);
    save(folder.path(), "phone.cookscope", &fixture::shooter(), "Android", 4);
    let whole = fs::read(file("b")).unwrap();
    fs::write(file("cut.cookscope"), &whole[..whole.len() - 1]).unwrap();
    fs::write(file("notes.txt"), "no snapshot").unwrap();

    let history = History::of(&[folder.path()], None, progress).unwrap();
    assert_eq!(sizes(&history), [("c", Some(2152)), ("b", Some(2652)), ("a", Some(2352))]);
    assert_eq!((history.skipped.len(), history.builds[0].shipped.number()), (2, None));
    assert!(history.skipped[0].contains("cut.cookscope: the snapshot is damaged or cut short"));
    assert!(
        history.skipped[1]
            .ends_with("phone.cookscope: it is a build for Android, and not for Windows")
    );

    let named =
        History::of(&[file("phone.cookscope"), file("b"), file("c.cookscope")], None, progress)
            .unwrap();
    assert_eq!(sizes(&named), [("phone", Some(2152)), ("b", Some(2652)), ("c", Some(2152))]);
    let error = History::of(&[folder.path()], Some("Mac"), progress).unwrap_err();
    assert!(error.to_string().contains("no snapshot is left"));
}

#[test]
fn a_snapshot_of_version_1_gets_its_totals_from_its_registry() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/snapshot-v1.cookscope");
    let history = History::of(&[file], None, &Progress::default()).unwrap();
    let total = crate::audit::Summary::of(&history.builds[0].open(&Progress::default()).unwrap())
        .cooked
        .exact();
    assert!(total > Some(0) && history.builds[0].cooked.exact() == total);
}

#[test]
fn an_asset_has_its_size_in_each_build_and_the_one_that_first_shipped_it() {
    let (folder, progress) = (three_nights(), &Progress::default());
    let history = History::of(&[folder.path()], None, progress).unwrap();
    let asset = history.of_asset("t_new", progress).unwrap();
    let stack = Stack::of_asset(&history, &asset);
    assert_eq!((asset.package.as_str(), asset.first_shipped()), ("/Game/T_New", Some(1)));
    assert_eq!([0, 1, 2].map(|at| stack.height(at)), [0, 500 << 10, 200 << 10].map(Some));
    assert!(history.of_asset("T_Neww", progress).unwrap_err().to_string().contains("T_New"));
}

#[test]
fn in_any_history_each_column_adds_up_to_its_build_and_fits_the_chart() {
    let (mut random, folder) = (fastrand::Rng::with_seed(15), tempfile::tempdir().unwrap());
    for day in 0..8 {
        let mut cook = Cook::new("");
        for number in 0..25 {
            cook.add(
                &format!("/Game/P{number}"),
                &format!("Class{}", random.u8(..14)),
                random.i64(1..1 << (4 * day + 4)),
            );
            cook.chunks(&[random.i32(..12).rem_euclid(12)]);
        }
        save(folder.path(), &format!("{day}.cookscope"), &cook, "Windows", day);
    }
    let history = History::of(&[folder.path()], None, &Progress::default()).unwrap();
    for by in StackBy::ALL {
        let stack = Stack::of(&history, by, Some(&Budget::parse("total = \"900 GB\"").unwrap()));
        for (at, build) in history.builds.iter().enumerate() {
            assert_eq!(stack.height(at), build.cooked.exact(), "{by:?}");
        }
        assert!(stack.layers.len() <= 8 && stack.scale()[1] > 900 << 30);
        assert_eq!(
            stack.budget.map(|line| (line.limit_bytes, line.totals.len())),
            Some((900 << 30, 0))
        );
    }
}
