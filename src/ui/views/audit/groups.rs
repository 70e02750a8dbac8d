//! The table's rows in groups, each under a line with its subtotals.

use egui::{RichText, Role, WidgetInfo};
use egui_extras::TableRow;
use lucide_icons::Icon;

use crate::audit::table::shipped::SHIPPED;
use crate::audit::{Cells, Column, Group, Measure, Node, Query, Source, Table};
use crate::report::{Unit, counted, number};
use crate::ui::kit::{foreign, glyph, widgets};
use crate::{Build, Progress};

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

/// For a plain list of the primary assets, one more row with all that none of them accounts for.
pub(super) fn unmanaged(build: &Build, query: &Query) -> Option<Group> {
    if query.sources != [Source::PrimaryAssets] || !query.filter.is_empty() {
        return None;
    }
    let table =
        Table::unsorted(build, &Query::new([Source::Unmanaged]), &Progress::cancelled()).ok()?;
    let group = (!table.rows().is_empty())
        .then(|| Group::of(build, "Not managed", table.rows().to_vec()))?;
    Some(Group { rows: Vec::new(), ..group })
}

/// How a line with subtotals behaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Folded,
    Unfolded,
    /// The line of [`unmanaged`]. It has no primary assets, so Disk and Shipped add up in it too.
    Unmanaged,
}

/// Returns whether it was clicked. Only a package's own bytes add up, so Disk has no subtotal.
pub(super) fn draw_heading(
    mut row: TableRow<'_, '_>,
    columns: &[&(Cells, u64)],
    group: &Group,
    heading: Heading,
    unit: Unit,
) -> bool {
    for (cells, _) in columns {
        row.col(|ui| {
            let of_column = |measure: &Measure| Column::of_figure(measure.figure()) == cells.column;
            let own = Measure::OF_COLUMNS.into_iter().find(of_column);
            let measure = match own {
                _ if heading != Heading::Unmanaged => own,
                _ if cells.column == Column::DiskBytes => Some(Measure::Cooked),
                _ if cells.column == Column::of_figure(&SHIPPED) => Some(Measure::Shipped),
                Some(Measure::Cooked | Measure::Shipped) => None,
                _ => own,
            };
            if let Some(measure) = measure.filter(|&measure| group.sum(measure).is_some()) {
                let sum = group.sum(measure).unwrap_or_default();
                let text = RichText::new(number::marked(sum, |bytes| unit.format(bytes))).strong();
                let label = widgets::at_right(ui, |ui| widgets::line(ui, text));
                if let Some(status) = number::status_text(sum) {
                    label.inner.on_hover_text(status);
                }
            }
            if cells.column == Column::CLASS {
                ui.weak(counted(group.total.packages, "row"));
            } else if cells.column == Column::NAME {
                ui.weak(glyph(match heading {
                    Heading::Unfolded => Icon::ChevronDown,
                    Heading::Folded => Icon::ChevronRight,
                    Heading::Unmanaged => Icon::ArrowRight,
                }));
                widgets::line(
                    ui,
                    foreign(group.name.strip_prefix("/Game/").unwrap_or(&group.name)).strong(),
                );
            }
        });
    }
    row.response()
        .widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, format!("Group {}", group.name)));
    if heading == Heading::Unmanaged {
        row.response().on_hover_text("All that no primary asset manages. Code and settings can load it too. Click to list it.");
    }
    row.response().clicked()
}
