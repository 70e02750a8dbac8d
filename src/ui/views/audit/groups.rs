//! The table's rows in groups, each under a line with its subtotals.

use egui::{Align, Layout, RichText, Role, WidgetInfo};
use egui_extras::TableRow;
use lucide_icons::Icon;

use crate::audit::{Cells, Column, Group, Measure, Node};
use crate::report::number::{self, Unit, counted};
use crate::report::partial_explanation;
use crate::ui::kit::widgets::{self, foreign, glyph};

/// A line of the table.
pub(super) enum Line<'a> {
    /// With whether it is unfolded.
    Heading(&'a Group, bool),
    Row(usize),
}

/// Each group with the number of rows that are shown before it, and whether it is unfolded.
#[derive(Default)]
pub(super) struct Groups(Vec<(Group, usize, bool)>);

impl Groups {
    /// Also returns the rows of those that are unfolded.
    pub fn new(groups: Vec<Group>, unfolded: &[String]) -> (Self, Vec<Node>) {
        let mut rows = Vec::new();
        let placed = groups.into_iter().map(|mut group| {
            let (before, is_open) = (rows.len(), unfolded.contains(&group.name));
            rows.extend(std::mem::take(&mut group.rows).into_iter().filter(|_| is_open));
            (group, before, is_open)
        });
        (Self(placed.collect()), rows)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn line_of(&self, row: usize) -> usize {
        row + self.0.partition_point(|&(_, before, _)| before <= row)
    }

    pub fn line(&self, line: usize) -> Line<'_> {
        let (mut headings, mut beyond) = (0, self.0.len());
        while headings < beyond {
            let middle = headings.midpoint(beyond);
            if self.0[middle].1 + middle <= line { headings = middle + 1 } else { beyond = middle }
        }
        match headings.checked_sub(1).map(|last| &self.0[last]) {
            Some((group, before, is_open)) if before + headings - 1 == line => {
                Line::Heading(group, *is_open)
            }
            _ => Line::Row(line - headings),
        }
    }
}

/// Returns whether it was clicked. Only a package's own bytes add up, so Disk has no subtotal.
pub(super) fn draw_heading(
    mut row: TableRow<'_, '_>,
    columns: &[(Cells, u64)],
    group: &Group,
    is_open: bool,
    unit: Unit,
) -> bool {
    for (cells, _) in columns {
        row.col(|ui| {
            let measure =
                Measure::all().find(|measure| Column::of_figure(measure.figure()) == cells.column);
            if let Some(measure) = measure {
                let sum = group.sum(measure);
                let text = RichText::new(number::sum(sum, |bytes| unit.format(bytes))).strong();
                let label = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    widgets::line(ui, text)
                });
                if let Some(missing) =
                    sum.filter(|sum| sum.is_partial()).and_then(|sum| sum.missing())
                {
                    label.inner.on_hover_text(partial_explanation(missing));
                }
            }
            match cells.column {
                Column::Class => drop(ui.weak(counted(group.total.packages, "row"))),
                Column::Name => {
                    ui.weak(glyph(if is_open { Icon::ChevronDown } else { Icon::ChevronRight }));
                    widgets::line(
                        ui,
                        foreign(group.name.strip_prefix("/Game/").unwrap_or(&group.name)).strong(),
                    );
                }
                _ => {}
            }
        });
    }
    row.response()
        .widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, format!("Group {}", group.name)));
    row.response().clicked()
}
