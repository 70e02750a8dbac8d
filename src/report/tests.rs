//! Text from a build stays text in every export.

use super::{
    FindingsAnswer, GroupsAnswer, SavingAnswer, TableAnswer, VerdictsAnswer, WhyAnswer, *,
};
use crate::audit::names::packages_named;
use crate::audit::{Budget, Cells, Column, Findings, GroupBy, Node, Patch, Saving};
use crate::fixture::{self, HARD, KB};
use crate::format::pak_file_rules::PakFileRules;
use crate::manage::Mode;
use crate::{Build, Progress, audit};

const NAMES: [&str; 4] = ["=1+1", "<script>alert(1)<", "a|b", "\u{1b}[2J@team"];

/// The names are packages, folders, classes and tags, large and duplicated enough to show everywhere.
fn hostile() -> Build {
    let mut cook = fixture::shooter();
    for name in NAMES {
        let package = format!("/Game/{name}/{name}");
        cook.add(&package, name, 5000 * KB)
            .chunks(&[1, 2])
            .tag("Note", name)
            .edges("Menu", HARD, &package);
    }
    cook.open(Mode::Auto)
}

fn written(write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn budget() -> Budget {
    Budget::parse("total = '1 MB'\nforbidden = ['=1+1', 'a?b', '?script?*']").unwrap()
}

fn answers(format: Format) -> [String; 7] {
    let (build, old) = (&hostile(), &fixture::shooter().open(Mode::Auto));
    let rows: Vec<Node> = build.registry().packages().map(Node::Package).collect();
    let package = |name| audit::find(build, name).unwrap().package(build).unwrap();
    let (sum, columns) = (package("=1+1"), [Column::NAME, Column::CLASS, Column::of_tag("Note")]);
    [
        written(|out| {
            TableAnswer {
                build,
                rows: &rows,
                cells: Vec::from_iter(columns.iter().map(|column| Cells::new(build, column))),
            }
            .write(out, format)
        }),
        written(|out| {
            GroupsAnswer(&audit::group(build, &rows, GroupBy::Class, &Progress::default()).unwrap())
                .write(out, format)
        }),
        written(|out| {
            WhyAnswer {
                build,
                package: sum,
                why: &audit::why(build, sum, 0),
                places: &Default::default(),
            }
            .write(out, format)
        }),
        written(|out| {
            SavingAnswer {
                build,
                saving: &Saving::of(build, &[package("Menu")]).unwrap(),
                unloading: None,
            }
            .write(out, format)
        }),
        written(|out| {
            FindingsAnswer { build, findings: &Findings::so_far(build) }.write(out, format)
        }),
        written(|out| Patch::of(old, build, &Progress::default()).unwrap().write(out, format)),
        written(|out| {
            VerdictsAnswer { build, verdicts: &budget().checked(build, None) }.write(out, format)
        }),
    ]
}

fn report() -> Report {
    let (build, old, progress) =
        (hostile(), fixture::shooter().open(Mode::Auto), &Progress::default());
    let (patch, verdicts) =
        (Patch::of(&old, &build, progress).unwrap(), budget().checked(&build, Some(&old)));
    Report::of("<script>", &build, Some((&old, &patch)), Some(&verdicts), progress).unwrap()
}

#[test]
fn no_cell_of_a_csv_is_a_formula() {
    for answer in answers(Format::Csv) {
        assert!(answer.contains("=1+1") && !answer.contains('\u{1b}'), "{answer}");
        for record in csv::Reader::from_reader(answer.as_bytes()).records() {
            assert!(
                !record.unwrap().iter().any(|cell| cell.starts_with(['=', '+', '@'])),
                "{answer}"
            );
        }
    }
}

#[test]
fn tables_and_json_carry_no_terminal_escape() {
    for answer in answers(Format::Table).into_iter().chain(answers(Format::Json)) {
        assert!(answer.contains("=1+1") && !answer.contains('\u{1b}'), "{answer}");
    }
}

#[test]
fn html_and_its_charts_hold_no_markup_from_the_build() {
    let (report, folder) = (report(), tempfile::tempdir().unwrap());
    report.save_charts(&folder).unwrap();
    let svg = std::fs::read_to_string(folder.path().join("classes.svg")).unwrap();
    for page in [written(|out| report.write_html(out)), svg] {
        assert!(page.contains("&lt;script&gt;alert(1)&lt;") && page.contains("<svg"));
        assert!(!page.contains("<script") && !page.contains('\u{1b}'));
    }
    assert!(std::fs::read(folder.path().join("classes.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn markdown_keeps_its_columns_and_mentions_nobody() {
    let page = written(|out| report().write_markdown(out, None));
    assert!(page.contains(r"| a\|b |") && page.contains(r"\<script\>alert(1)\<"), "{page}");
    assert!(!page.contains("<script>") && !page.contains("@team"));
    for table in page.split("\n\n").filter(|block| block.starts_with('|')) {
        let bars = |line: &str| line.replace(r"\|", "").matches('|').count();
        assert!(
            table.lines().all(|line| Some(bars(line)) == table.lines().next().map(bars)),
            "{table}"
        );
    }
}

#[test]
fn a_folder_is_handed_to_the_editor_as_a_collection_or_as_rules_for_just_its_files() {
    let build = fixture::shooter().add("/Feature/T_Own", "Texture2D", KB).open(Mode::Auto);
    let text = |form: Handoff, name| {
        form.bytes(&build, &packages_named(&build, name).unwrap())
            .map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let collection = text(Handoff::Collection, "/Game/Weapons").unwrap();
    let expected = "^FileVersion:2\nType:Static\nGuid:[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}\nParentGuid:[-0]{36}\n\n\
                    /Game/Weapons/Rifle.Rifle\n/Game/Weapons/T_Rifle.T_Rifle\n$";
    assert!(
        regex::bytes::Regex::new(expected).unwrap().is_match(collection.as_bytes()),
        "{collection}"
    );

    let rules =
        PakFileRules::read(&[&text(Handoff::PakRules, "/Game/Weapons").unwrap()], "Windows", false)
            .unwrap();
    let files = ["Game/Content/Weapons/T_Rifle.ubulk", "Game/Content/Weapons/Rifle2.uasset"];
    assert_eq!(files.map(|file| rules.rule_for(file).is_some()), [true, false]);
    assert_eq!(
        text(Handoff::Uproject, "feature").unwrap(),
        "{ \"Name\": \"Feature\", \"Enabled\": false }\n"
    );
    assert!(text(Handoff::Uproject, "T_Logo").is_err());
}

#[test]
fn a_summary_fits_a_comment_and_its_causes_add_up() {
    use crate::audit::{Budget, Patch};
    use crate::fixture::Cook;
    let (mut cook, progress) = (Cook::new(""), &crate::Progress::default());
    let old = cook.add("/Game/Old", "Texture2D", 1).open(crate::manage::Mode::Auto);
    let mut text = "[folders]\n".to_owned();
    for number in 1..=900 {
        let folder = format!("/Game/{}{number}", "Long".repeat(20));
        cook.add(
            &format!("{folder}/T{number}"),
            "Texture2D",
            if number <= 3 { 1 << 20 } else { 2048 },
        );
        text += &format!("'{folder}' = '1 KB'\n");
    }
    let new = cook.open(crate::manage::Mode::Auto);
    let (patch, verdicts) = (
        Patch::of(&old, &new, progress).unwrap(),
        Budget::parse(&text).unwrap().checked(&new, None),
    );
    let mut written = Vec::new();
    super::Report::of("Game", &new, Some((&old, &patch)), Some(&verdicts), progress)
        .unwrap()
        .write_summary(&mut written, None)
        .unwrap();
    let written = String::from_utf8(written).unwrap();
    assert!(
        written.len() < 65_536
            && written.contains("too long for a comment")
            && written.ends_with("</details>\n")
    );
    assert!(
        written.contains("| +1.0 MB | T1 added, and no reference leads to it |"),
        "{}",
        &written[..2500]
    );
    assert!(
        written.contains("| +1.8 MB | 897 other causes |")
            && written.contains("Change in disk size: +4.8 MB")
    );
}
