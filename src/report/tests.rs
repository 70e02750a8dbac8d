//! Text from a build stays text in every export.

use super::*;
use crate::Build;
use crate::audit::{self, Budget, Column, Diff, GroupBy, Node, Saving};
use crate::fixture::{self, HARD, KB};
use crate::manage::Mode;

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
    let (sum, columns) =
        (package("=1+1"), [Column::Name, Column::Class, Column::Tag("Note".into())]);
    [
        written(|out| write_table(out, build, &rows, &columns, format)),
        written(|out| write_groups(out, &audit::group(build, &rows, GroupBy::Class), format)),
        written(|out| write_why(out, build, sum, &audit::why(build, sum, 0), format)),
        written(|out| {
            write_saving(out, build, &Saving::of(build, &[package("Menu")]).unwrap(), format)
        }),
        written(|out| write_findings(out, build, &audit::findings(build), format)),
        written(|out| write_diff(out, &Diff::of(old, build), format)),
        written(|out| write_verdicts(out, build, &budget().check(build, None), format)),
    ]
}

fn report() -> Report {
    Report::new("<script>", &hostile(), Some(&fixture::shooter().open(Mode::Auto)), Some(&budget()))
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
