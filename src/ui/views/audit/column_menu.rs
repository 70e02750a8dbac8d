//! What the Columns menu lists: the columns under the question that each answers, and then the rare ones.

use super::picker::Choice;
use crate::audit::Column;
use crate::report::{column_title, counted};
use crate::ui::state::ViewContext;

/// Each question, with the keys of its columns and a line on each.
#[rustfmt::skip]
const QUESTIONS: [(&str, &[(&str, &str)]); 4] = [
    ("What does it take on disk?", &[
        ("disk_bytes", "With all that it manages"),
        ("exclusive_disk_bytes", "The package alone"),
        ("retained_bytes", "What would leave the build with it"),
    ]),
    ("What does a player download?", &[
        ("managed_shipped_bytes", "Compressed, with all that it manages"),
        ("shipped_bytes", "Compressed, the package alone"),
    ]),
    ("What does it take in memory?", &[
        ("fully_streamed_bytes", "At most, with all that it loads"),
        ("exclusive_fully_streamed_bytes", "At most, the package alone"),
        ("resident_bytes", "At least, with all that it loads"),
        ("measured_bytes", "On a device, from a memory report"),
    ]),
    ("What is it, and who uses it?", &[
        ("class", "The class of its main asset"),
        ("total_usage", "How many primary assets use it"),
        ("chunks", "The chunks that hold a copy"),
        ("path", "Its folder"),
    ]),
];

/// `tags` are those of the table's rows, with how many rows have each.
pub(super) fn choices(shared: &ViewContext<'_>, tags: &[(String, usize)]) -> Vec<Choice<Column>> {
    let shown = shared.prefs.shown_columns();
    let choice = |column: Column, heading, note: String, is_rare: bool| Choice {
        name: column_title(&shared.session.build, &column, shared.prefs.unit),
        note,
        checked: Some(shown.contains(&column)),
        heading,
        help: column.help(),
        is_folded: is_rare && !shown.contains(&column),
        ..Choice::of(column)
    };
    let usual = QUESTIONS.iter().flat_map(|&(question, columns)| {
        columns.iter().map(move |&(key, line)| (question, key, line))
    });
    let mut all = Vec::from_iter(usual.filter_map(|(question, key, line)| {
        Some(choice(key.parse().ok()?, question, line.to_owned(), false))
    }));
    let rare = Vec::from_iter(
        Column::built_in().skip(1).filter(|column| all.iter().all(|known| known.value != *column)),
    );
    let first_words =
        |column: &Column| column.help().split(['.', ':']).next().unwrap_or_default().to_owned();
    all.extend(
        rare.into_iter()
            .map(|column| choice(column.clone(), "More columns", first_words(&column), true)),
    );

    let strays = shown
        .iter()
        .filter_map(Column::tag)
        .filter(|&tag| tags.iter().all(|(known, _)| known != tag));
    let tags = strays.map(|tag| (tag, 0)).chain(tags.iter().map(|(tag, rows)| (&**tag, *rows)));
    all.extend(tags.map(|(tag, rows)| {
        choice(
            Column::of_tag(tag),
            "Registry tags",
            format!("tag of {}", counted(rows, "row")),
            true,
        )
    }));
    all
}

#[test]
fn every_key_of_the_menu_is_a_column() {
    assert!(
        QUESTIONS
            .iter()
            .flat_map(|question| question.1)
            .all(|(key, _)| key.parse::<Column>().is_ok())
    );
}
