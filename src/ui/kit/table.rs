//! A table of rows that are in memory. A click on a heading sorts it, and its columns can be resized.

use std::cmp::Reverse;
use std::ops::Range;

use egui::{Response, RichText, Role, Ui, WidgetInfo};
use egui_extras::TableRow;

use super::grid::{self, Grid};
use super::scroll::BAR_WIDTH;
use super::{Scroll, widgets};

/// Columns are dropped from the right before a stretching one gets less than this.
const MIN_STRETCH: f32 = 150.0;

/// Sorts the places of some rows, downwards if it is told to.
type Sorter<'a> = Box<dyn Fn(&mut [usize], bool) + 'a>;

pub(crate) struct Heading<'a> {
    title: String,
    help: &'static str,
    /// With its margins. `None` shares what the other columns leave.
    width: Option<f32>,
    is_number: bool,
    sorter: Option<Sorter<'a>>,
}

impl<'a> Heading<'a> {
    pub fn text(title: impl Into<String>, width: f32, help: &'static str) -> Self {
        Self { title: title.into(), help, width: Some(width), is_number: false, sorter: None }
    }

    pub fn number(title: impl Into<String>, width: f32, help: &'static str) -> Self {
        Self { is_number: true, ..Self::text(title, width, help) }
    }

    pub fn stretching(title: impl Into<String>, help: &'static str) -> Self {
        Self { width: None, ..Self::text(title, 0.0, help) }
    }

    /// Lets the table be sorted by this column. `key` is given the place of a row.
    pub fn sorted_by<K: Ord>(self, key: impl Fn(usize) -> K + 'a) -> Self {
        let sorter = move |rows: &mut [usize], descending| {
            if descending {
                rows.sort_by_cached_key(|&row| Reverse(key(row)))
            } else {
                rows.sort_by_cached_key(|&row| key(row))
            }
        };
        Self { sorter: Some(Box::new(sorter)), ..self }
    }

    /// The same for a name, without regard to case.
    pub fn sorted_by_name<T: AsRef<str>>(self, name: impl Fn(usize) -> T + 'a) -> Self {
        self.sorted_by(move |row| name(row).as_ref().to_lowercase())
    }
}

/// One row, whose cells are filled from left to right.
pub(crate) struct Row<'a, 'b> {
    cells: TableRow<'a, 'b>,
    /// Whether each column that has room is one of numbers.
    are_numbers: &'b [bool],
    first_cell: Option<Response>,
}

impl Row<'_, '_> {
    /// Call it before any cell.
    pub fn highlight(&mut self, selected: bool) {
        self.cells.set_selected(selected);
    }

    pub fn cell<R>(&mut self, content: impl FnOnce(&mut Ui) -> R) {
        if let Some(&is_number) = self.are_numbers.get(self.cells.col_index()) {
            let (_, response) =
                self.cells.col(|ui| drop(ui.with_layout(grid::aligned(is_number), content)));
            self.first_cell.get_or_insert(response);
        }
    }

    pub fn text(&mut self, text: impl Into<RichText>) {
        self.cell(|ui| widgets::line(ui, text));
    }

    /// A number over a thin bar that shows `bytes` as a share of `largest`.
    pub fn measure(&mut self, text: impl Into<RichText>, bytes: Option<u64>, largest: u64) {
        self.cell(|ui| {
            widgets::bar_behind(ui, bytes.unwrap_or(0) as f64 / largest.max(1) as f64);
            widgets::line(ui, text);
        });
    }

    /// Of the cells so far.
    pub fn response(&self) -> Response {
        self.cells.response()
    }

    /// Names the row for a screen reader, and gives its response.
    pub fn named(&self, role: Role, name: &str) -> Response {
        if let Some(cell) = &self.first_cell {
            cell.widget_info(|| WidgetInfo::labeled(role, true, name));
        }
        self.response()
    }
}

/// How the user has scrolled and sorted one table. Rows go by their places in the caller's list.
#[derive(Default)]
pub(crate) struct Table {
    scroll: Scroll,
    /// A column, and whether it descends. With none, the rows are in the caller's order.
    sort: Option<(usize, bool)>,
    /// The sorted places. It is empty until it is needed.
    order: Vec<usize>,
    /// A row to bring into view.
    wanted: Option<usize>,
}

impl Table {
    /// Call it when the rows have changed.
    pub fn refresh(&mut self) {
        self.order.clear();
    }

    /// The same, and it scrolls to the top or to a row.
    pub fn restart(&mut self, reveal: Option<usize>) {
        self.refresh();
        self.scroll.restart(None);
        self.wanted = reveal;
    }

    pub fn reveal(&mut self, row: usize) {
        self.wanted = Some(row);
    }

    fn row_on(&self, line: usize) -> usize {
        self.order.get(line).copied().unwrap_or(line)
    }

    fn line_of(&self, row: usize) -> usize {
        self.order.iter().position(|&other| other == row).unwrap_or(row)
    }

    /// The row that the arrow, page, Home and End keys lead to from `row`.
    pub fn step(&self, ui: &Ui, row: Option<usize>, rows: usize) -> Option<usize> {
        self.scroll.step(ui, row.map(|row| self.line_of(row)), rows).map(|line| self.row_on(line))
    }

    /// These two rows and all that are shown between them.
    pub fn rows_between(&self, ends: [usize; 2]) -> Vec<usize> {
        let [from, to] = ends.map(|row| self.line_of(row));
        (from.min(to)..=from.max(to)).map(|line| self.row_on(line)).collect()
    }

    /// Fills the rest of `ui` with `count` rows.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        id: &str,
        headings: &[Heading<'_>],
        count: usize,
        draw: impl FnMut(&mut Row<'_, '_>, usize),
    ) {
        self.show_tree(ui, id, headings, count, &|_| 0, draw);
    }

    /// The same for rows that lie inside the last less deep one before them. Siblings are sorted.
    pub fn show_tree(
        &mut self,
        ui: &mut Ui,
        id: &str,
        headings: &[Heading<'_>],
        count: usize,
        depth: &dyn Fn(usize) -> usize,
        mut draw: impl FnMut(&mut Row<'_, '_>, usize),
    ) {
        if let Some((column, descending)) = self.sort
            && self.order.len() != count
            && let Some(sorter) = &headings[column].sorter
        {
            self.order = sorted(0..count, depth, &|rows| sorter(rows, descending));
        }
        if let Some(row) = self.wanted.take() {
            self.scroll.reveal(self.line_of(row));
        }
        let margin = grid::column_margin(ui);
        let widths = Vec::from_iter(
            fitted(headings, ui.available_width() - BAR_WIDTH).map(|width| width - margin),
        );
        let are_numbers =
            Vec::from_iter(headings[..widths.len()].iter().map(|heading| heading.is_number));
        let layout = egui::Id::unique(Vec::from_iter(widths.iter().map(|width| width.to_bits())));
        let (sort, order, mut clicked) = (self.sort, &self.order, None);
        Grid { id, widths, layout, rows: count, scroll: &mut self.scroll }.show(
            ui,
            |mut cells, line| {
                if let Some(line) = line {
                    return draw(
                        &mut Row { cells, are_numbers: &are_numbers, first_cell: None },
                        order.get(line).copied().unwrap_or(line),
                    );
                }
                for (column, heading) in headings[..are_numbers.len()].iter().enumerate() {
                    let descending = sort.filter(|sort| sort.0 == column).map(|sort| sort.1);
                    let response =
                        grid::heading(&mut cells, &heading.title, heading.is_number, descending);
                    if response.clicked() && heading.sorter.is_some() {
                        clicked = Some((column, descending.map_or(heading.is_number, |was| !was)));
                    }
                    if !heading.help.is_empty() {
                        response.on_hover_text(heading.help);
                    }
                }
            },
        );
        if clicked.is_some() {
            self.sort = clicked;
            self.restart(None);
        }
    }
}

/// The places of `rows` with all siblings sorted, each followed by what is inside it.
fn sorted(
    rows: Range<usize>,
    depth: &dyn Fn(usize) -> usize,
    sort: &dyn Fn(&mut [usize]),
) -> Vec<usize> {
    let mut order = Vec::with_capacity(rows.len());
    let siblings = |rows: Range<usize>| {
        let mut siblings =
            Vec::from_iter(rows.clone().filter(|&row| depth(row) == depth(rows.start)));
        sort(&mut siblings);
        siblings.into_iter().rev()
    };
    let mut waiting = Vec::from_iter(siblings(rows.clone()));
    while let Some(row) = waiting.pop() {
        order.push(row);
        let end = (row + 1..rows.end).find(|&next| depth(next) <= depth(row));
        waiting.extend(siblings(row + 1..end.unwrap_or(rows.end)));
    }
    order
}

/// The widths of the columns that have room.
fn fitted(mut headings: &[Heading<'_>], room: f32) -> impl Iterator<Item = f32> {
    let stretch = |headings: &[Heading<'_>]| {
        let fixed: f32 = headings.iter().filter_map(|heading| heading.width).sum();
        let stretching = headings.iter().filter(|heading| heading.width.is_none()).count();
        ((room - fixed - 1.0) / stretching.max(1) as f32).floor()
    };
    while headings.len() > 2 && stretch(headings) < MIN_STRETCH {
        headings = &headings[..headings.len() - 1];
    }
    let stretch = stretch(headings).max(MIN_STRETCH);
    headings.iter().map(move |heading| heading.width.unwrap_or(stretch))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sorted_tree_keeps_each_row_under_its_parent() {
        let rows = [("b", 0), ("z", 1), ("y", 2), ("c", 1), ("a", 0), ("x", 1)];
        let order = sorted(0..6, &|row| rows[row].1, &|some| some.sort_by_key(|&row| rows[row].0));
        assert_eq!(String::from_iter(order.into_iter().map(|row| rows[row].0)), "axbczy");
    }
}
