//! Tests of what follows from a figure's definition.

use super::*;
use crate::audit::figure::{FIGURES, Figure};
use crate::report::{self, Format};
use crate::{Cause, Value};
use crate::{OpenOptions, Project};

#[test]
fn every_figure_is_a_column_that_parses_from_its_key() {
    for figure in FIGURES {
        let column: Column = figure.key.parse().unwrap();
        assert!(std::ptr::eq(column.figure().unwrap(), *figure), "{}", figure.key);
        assert!(!figure.title.is_empty() && figure.help.ends_with('.'), "{}", figure.key);
    }
}

/// Its containers lack the package `B`.
fn half_staged() -> Build {
    let mut cook = Cook::new("");
    cook.add("/Game/Art/A", "Texture2D", 100).add("/Game/Art/B", "Texture2D", 200);
    cook.add("/Game/Audio/C", "SoundWave", 300).add("/Game/Audio/Uncooked", "SoundWave", -1);
    cook.other_files.push(fixture::pak(
        "Saved/StagedBuilds/Windows/Game/Content/Paks/pakchunk0-Windows.pak",
        &[
            ("Game/Content/Art/A.uasset", vec![0; 100]),
            ("Game/Content/Audio/C.uasset", vec![0; 300]),
        ],
    ));
    cook.open(Mode::Auto)
}

#[test]
fn a_subtotal_that_lacks_a_package_is_marked_and_an_uncooked_one_does_not_count() {
    let build = half_staged();
    let rows = Vec::from_iter(build.registry().packages().map(Node::Package));
    let groups = group(&build, &rows, GroupBy::Class);
    let partial = |measure| {
        Vec::from_iter(
            groups.iter().map(|group| (&*group.name, group.sum(measure).unwrap().is_partial())),
        )
    };
    // The container that has `B` may hold another copy of `C`.
    assert_eq!(partial(Measure::SHIPPED), [("SoundWave", true), ("Texture2D", true)]);
    assert_eq!(partial(Measure::COOKED), [("SoundWave", false), ("Texture2D", false)]);
    let written = |format| {
        let mut out = Vec::new();
        report::write_groups(&mut out, &groups, format).unwrap();
        String::from_utf8(out).unwrap()
    };
    assert_eq!(written(Format::Table).matches('≥').count(), 2);
    assert_eq!(written(Format::Json).matches(r#""partial":["shipped_bytes"]"#).count(), 2);
    let tree = |measure| totals::size_tree::SizeTree::new(&build, GroupBy::Folder, measure);
    assert!(
        tree(Measure::SHIPPED).branches[0].size.is_partial()
            && !tree(Measure::COOKED).branches[0].size.is_partial()
    );
}

#[test]
fn a_stored_figure_comes_from_the_snapshot_and_is_unknown_in_an_older_one() {
    static FILE_COUNT: Figure = Figure {
        key: "files",
        of_package: |build, package| {
            let file = build.mounts().find_package(&build.registry().name(package));
            Value::known_or(file.map(|_| 1), || Cause::NotShipped)
        },
        is_stored: true,
        reads: &[],
        ..Figure::USUAL
    };
    let (build, folder) = (half_staged(), tempfile::tempdir().unwrap());
    let values = |figures: &[&Figure]| {
        let path = folder.path().join("A.cookscope");
        build
            .write_snapshot(
                snapshot::sections(&build, "Game", None, figures, crate::project::PACK_SECTION),
                &path,
            )
            .unwrap();
        let project = Project::discover(path, &Default::default()).unwrap();
        let again = project
            .open(&project.builds()[0], &OpenOptions::default(), &Default::default())
            .unwrap();
        ["/Game/Art/A", "/Game/Art/B"]
            .map(|name| FILE_COUNT.reader(&again).of_package(again.registry().find(name).unwrap()))
    };
    assert_eq!(values(&[&FILE_COUNT]), [Value::Known(1), Value::Unknown(Cause::NotShipped)]);
    assert_eq!(values(&[]), [Value::Unknown(Cause::NotInSnapshot); 2]);
}

#[test]
fn the_head_of_a_snapshot_has_its_label_and_totals_without_the_rest() {
    let (build, folder) = (half_staged(), tempfile::tempdir().unwrap());
    let path = folder.path().join("A.cookscope");
    build.save_labelled_snapshot("Game", Some(" CL 1234 "), &path).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let second_section = memchr::memmem::find(&bytes, b"\x08registry").unwrap();
    std::fs::write(&path, &bytes[..second_section]).unwrap();
    let project = Project::discover(&path, &Default::default()).unwrap();
    let (info, part) = (&project.builds()[0], |name: &str, bytes: u64| (name.to_owned(), bytes));
    let staged = build.shipped_total();
    assert!(staged.is_partial());
    assert_eq!(info.label(), Some("CL 1234"));
    assert_eq!(
        info.headline.totals,
        [
            ("disk_bytes", Value::Known(600)),
            ("shipped_bytes", staged),
            ("install_bytes", staged),
            ("shader_bytes", Value::Unknown(Cause::Shaders))
        ]
        .map(|(key, value)| (key.to_owned(), value))
    );
    assert_eq!(
        info.headline.subtotals[0],
        ("class".to_owned(), vec![part("Texture2D", 300), part("SoundWave", 300)])
    );
    let refusal = build.save_labelled_snapshot("Game", Some(&"x".repeat(201)), &path).unwrap_err();
    assert!(refusal.to_string().contains("at most 200 characters"));
}
