//! Tests of what follows from a figure's definition.

use crate::Progress;
use crate::audit::size::tree::SizeTree;
use crate::audit::*;
use crate::fixture::builds::*;
use crate::report::{Answer, Format, GroupsAnswer};

#[test]
fn every_figure_is_a_column_that_parses_from_its_key() {
    for figure in Column::built_in().filter_map(|column| column.figure()) {
        let column: Column = figure.key.parse().unwrap();
        assert!(std::ptr::eq(column.figure().unwrap(), figure), "{}", figure.key);
        assert!(!figure.title.is_empty() && figure.help.ends_with('.'), "{}", figure.key);
    }
}

#[test]
fn a_subtotal_that_lacks_a_package_is_marked_and_an_uncooked_one_does_not_count() {
    let build = half_staged();
    let rows = Vec::from_iter(build.registry().packages().map(Node::Package));
    let groups = group(&build, &rows, GroupBy::Class, &Progress::default()).unwrap();
    let partial = |measure| {
        Vec::from_iter(
            groups.iter().map(|group| (&*group.name, group.sum(measure).unwrap().is_partial())),
        )
    };
    // The container that has `B` may hold another copy of `C`.
    assert_eq!(partial(Measure::Shipped), [("SoundWave", true), ("Texture2D", true)]);
    assert_eq!(partial(Measure::Cooked), [("SoundWave", false), ("Texture2D", false)]);
    let written = |format| {
        let mut out = Vec::new();
        GroupsAnswer(&groups).write(&mut out, format).unwrap();
        String::from_utf8(out).unwrap()
    };
    assert_eq!(written(Format::Table).matches('≥').count(), 2);
    assert_eq!(written(Format::Json).matches(r#""partial":["shipped_bytes"]"#).count(), 2);
    let tree = |measure| {
        SizeTree::of_packages(&build, GroupBy::Folder, measure, None, &Progress::default()).unwrap()
    };
    assert!(
        tree(Measure::Shipped).branches[0].size.is_partial()
            && !tree(Measure::Cooked).branches[0].size.is_partial()
    );
}

#[test]
fn every_grouping_holds_each_row_once_and_adds_up_to_the_build() {
    for seed in 0..SEEDS {
        let build = random_build(seed);
        let table = Table::new(&build, &Query::new([Source::All])).unwrap();
        for by in GroupBy::ALL {
            let groups = group(&build, table.rows(), by, &Progress::default()).unwrap();
            let rows: Vec<Node> = groups.iter().flat_map(|group| group.rows.clone()).collect();
            assert_eq!(rows.len(), table.rows().len(), "seed {seed}, {by:?}");
            assert!(table.rows().iter().all(|row| rows.contains(row)), "seed {seed}, {by:?}");
            let bytes: u64 = groups.iter().filter_map(|group| group.total.bytes).sum();
            assert_eq!(bytes, cooked_bytes(&build), "seed {seed}, {by:?}");
        }
    }
}
