//! What the selected node costs, and its other figures, in the details panel.

use egui::{RichText, Ui};

use crate::audit::details::Details;
use crate::audit::figure::Figure;
use crate::audit::measured::MEASURED;
use crate::audit::memory::figures::{EXCLUSIVE_FULLY_STREAMED, FULLY_STREAMED};
use crate::audit::table::disk::{DISK, EXCLUSIVE_DISK};
use crate::audit::table::shipped::{EXCLUSIVE_SHIPPED, SHIPPED};
use crate::audit::{Cell, Cells, Column, Node};
use crate::registry::Origin;
use crate::report::{Unit, cell_text, column_name, grouped, left_out_text, number};
use crate::ui::kit::facts::{self, fact, section, two_values};
use crate::ui::kit::theme::palette;
use crate::{Build, Cause, Progress, Value};

/// Disk and download, each with all that a primary asset manages and alone.
const PAIRS: [[&Figure; 2]; 2] = [[&DISK, &EXCLUSIVE_DISK], [&SHIPPED, &EXCLUSIVE_SHIPPED]];

fn other_columns() -> impl Iterator<Item = Column> {
    let is_other = |figure: &Figure| {
        figure.pass.is_none() && PAIRS.as_flattened().iter().all(|paired| paired.key != figure.key)
    };
    Column::built_in()
        .filter(move |column| column.figure().is_some_and(is_other))
        .chain([Column::COOK_RULE, Column::CHUNKS])
}

/// Reading a figure for the first time works it out for the whole build, so that is done ahead of drawing.
pub(super) fn prepare(build: &Build, node: Node, progress: &Progress) -> crate::Result<()> {
    for column in PAIRS.into_iter().flatten().map(Column::of_figure).chain(other_columns()) {
        Cells::new(build, &column).get(build, node);
    }
    Column::of_figure(&MEASURED).read(build, progress)
}

/// One line for each question that the build can answer. `loaded` is the node's memory with all that it loads.
pub(super) fn show(ui: &mut Ui, build: &Build, node: Node, loaded: Option<Value>) {
    let of = |figure: &Figure| figure.reader(build).of_row(node);
    let mut lines = Vec::from(PAIRS.map(|pair| (pair[0], pair.map(of))));
    lines.extend(loaded.map(|loaded| (&FULLY_STREAMED, [loaded, of(&EXCLUSIVE_FULLY_STREAMED)])));
    lines.push((&MEASURED, [Value::Blank, of(&MEASURED)]));
    lines.retain(|(_, values)| values.iter().any(|value| value.number().is_some()));

    ui.add_space(6.0);
    ui.separator();
    let heading = |text: &str| RichText::new(text).small().weak();
    let titles = if lines.is_empty() { ["", ""] } else { ["In all", "Exclusive"] };
    two_values(ui, heading("WHAT IT COSTS").extra_letter_spacing(0.6), titles.map(heading));
    for (figure, values) in lines {
        let [all, own] = values.map(|value| {
            if value == Value::Blank { String::new() } else { number::marked_size(value) }
        });
        let help = values
            .into_iter()
            .find_map(number::status_text)
            .unwrap_or_else(|| figure.help.to_owned());
        let name = RichText::new(column_name(build, &Column::of_figure(figure))).weak();
        two_values(ui, name, [RichText::new(all).strong(), own.into()]).on_hover_text(help);
    }

    let package = node.package(build);
    match of(&DISK) {
        _ if package.is_some_and(|package| !build.registry().is_cooked(package)) => {
            ui.label(
                RichText::new(Cause::NotCooked.explanation()).small().color(palette(ui).warning),
            );
        }
        Value::Unknown(cause) => facts::note(ui, cause.explanation()),
        _ => {}
    }
    if let Some(sentence) = package.and_then(|package| left_out_text(build, package)) {
        facts::note(ui, &sentence);
    }
}

/// Those that are known.
pub(super) fn show_other_figures(ui: &mut Ui, build: &Build, details: &Details) {
    let mut rows = Vec::new();
    for column in other_columns() {
        let cells = Cells::new(build, &column);
        let (cell, value) =
            (cells.get(build, details.node), cells.value(build, details.node).unwrap_or_default());
        let (name, text) =
            (column_name(build, &column).to_string(), cell_text(&cell, Unit::Kilobytes));
        let (name, text) = match cell {
            Cell::Blank | Cell::Unknown(_) | Cell::Chunks([]) => continue,
            Cell::Bytes(_) => (name, number::marked_size(value)),
            Cell::Count(_) => (name, number::marked(value, grouped)),
            // Beside counts, a bare 0 would read as "none".
            Cell::Chunks([_]) => ("Stored in".to_owned(), format!("chunk {text}")),
            Cell::Chunks(_) => ("Stored in".to_owned(), format!("chunks {text}")),
            _ => (name, text),
        };
        rows.push((
            name,
            text,
            number::status_text(value).unwrap_or_else(|| column.help().to_owned()),
        ));
    }
    if build.registry().has_graph() && matches!(details.node, Node::Package(_)) {
        let help = "Packages, by hard and soft references that exist in the cooked game.";
        let counts = ["Referencers", "Dependencies"].into_iter().zip(details.reference_counts);
        rows.extend(
            counts.map(|(name, count)| (name.to_owned(), grouped(count as u64), help.to_owned())),
        );
    }
    if !rows.is_empty() {
        section(ui, "In this build");
    }
    for (name, text, help) in rows {
        fact(ui, &name, &text).on_hover_text(help);
    }
    if build.registry().size_origin() != Some(Origin::Source)
        && details.node.package(build).is_some_and(|package| build.registry().is_derived(package))
    {
        facts::note(ui, "Derived from the package's own files, which list hard references only.");
    }
}
