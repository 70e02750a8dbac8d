//! The lists of the patch's own pages: its causes and items, and the real patch beside it.

use egui::{Role, Ui};

use super::totals;
use crate::audit::{Node, Patch, PatchCause, PatchItem, PatchPart, RealPatch};
use crate::mount::path;
use crate::name::PackageName;
use crate::report::{beside_real, number, patch_share};
use crate::ui::kit::{Heading, Row, Table, foreign, palette, widgets};
use crate::ui::state::{ViewContext, node_menu};

/// A place among the patch's items, and that item's bytes of the cause that is listed.
pub(super) type ItemRow = (usize, u64);

/// The items with bytes of this cause, or of any. The largest first.
pub(super) fn rows_of(patch: &Patch, cause: Option<PatchCause>) -> Vec<ItemRow> {
    let bytes = |item: &PatchItem| cause.map_or(item.bytes, |cause| item.bytes_of(cause));
    let mut rows: Vec<_> = patch.items.iter().map(bytes).enumerate().collect();
    rows.retain(|&(_, bytes)| bytes > 0);
    rows.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    rows
}

pub(super) fn causes(
    ui: &mut Ui,
    patch: &Patch,
    picked: &mut Option<PatchCause>,
    table: &mut Table,
) {
    let causes: Vec<_> = patch.causes().collect();
    let headings = [
        Heading::stretching(
            "Cause",
            "Click one to list only what it brings, and again to list all.",
        )
        .sorted_by(|row| causes[row].0.title()),
        Heading::number("Patch", 84.0, "The causes add up to the patch.")
            .sorted_by(|row| causes[row].1),
        Heading::number("Share", 58.0, "").sorted_by(|row| causes[row].1),
    ];
    table.show(ui, "causes", &headings, causes.len(), |row, index| {
        let (cause, bytes) = causes[index];
        row.highlight(*picked == Some(cause));
        row.cell(|ui| {
            widgets::swatch(ui, totals::colour(ui, patch, cause));
            widgets::line(ui, cause.title()).on_hover_text(cause.explanation());
        });
        row.measure(number::size(bytes), Some(bytes), causes[0].1);
        row.text(patch_share(patch, bytes));
        if row.response().clicked() {
            *picked = Some(cause).filter(|_| *picked != Some(cause));
        }
    });
}

pub(super) fn items(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    patch: &Patch,
    rows: &[ItemRow],
    table: &mut Table,
) {
    let headings = [
        Heading::stretching("Package or file", "")
            .sorted_by_name(|row| path::file_name(&patch.items[rows[row].0].name)),
        Heading::number("Patch", 84.0, "A material's includes its share of the new shaders.")
            .sorted_by(|row| rows[row].1),
        Heading::stretching("Why", "").sorted_by(|row| patch.items[rows[row].0].cause.title()),
    ];
    table.show(ui, "patch items", &headings, rows.len(), |row, index| {
        let (item, bytes) = (&patch.items[rows[index].0], rows[index].1);
        item_row(row, shared, &item.name, item.is_package, |row| {
            row.measure(number::size(bytes), Some(bytes), rows[0].1);
            row.text(foreign(&reason(item)).weak());
        });
    });
}

fn reason(item: &PatchItem) -> String {
    let event = match item.cause {
        PatchCause::AddedPackages => "Added",
        PatchCause::ChangedPackages => "Changed",
        PatchCause::MovedPackages => "Moved to another chunk",
        PatchCause::NewShaders => return "New shaders".to_owned(),
        PatchCause::OtherFiles | PatchCause::LooseFiles => "New or changed",
        PatchCause::ResentShaders => "Their library file is sent whole",
        PatchCause::ReorderedIndexes => "In another order, or with fewer shaders",
        PatchCause::ShaderIndexes => "They list the new shaders",
        PatchCause::OtherShaderData => "Unreadable, or copied to another chunk",
    };
    match item.shader_bytes {
        0 => event.to_owned(),
        bytes => format!("{event}, and {} of new shaders", number::size(bytes)),
    }
}

pub(super) fn real_parts(ui: &mut Ui, patch: &Patch, real: &RealPatch, table: &mut Table) {
    let headings = [
        Heading::stretching("Part", ""),
        Heading::number("Estimate", 104.0, "As worked out against the baseline."),
        Heading::number("Real", 74.0, "In this build's _P containers."),
    ];
    let rows = beside_real(patch, real);
    table.show(ui, "real parts", &headings, rows.len(), |row, index| {
        let is_total = index == PatchPart::ALL.len() || index == rows.len() - 1;
        for cell in &rows[index] {
            row.text(if is_total { foreign(cell).strong() } else { foreign(cell).weak() });
        }
    });
}

pub(super) fn real_items(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    real: &RealPatch,
    table: &mut Table,
) {
    let headings = [
        Heading::stretching("In the real patch", "")
            .sorted_by_name(|row| path::file_name(&real.items[row].name)),
        Heading::number("Stored", 84.0, "Its compressed size.")
            .sorted_by(|row| real.items[row].bytes),
        Heading::text("Part", 110.0, "").sorted_by(|row| real.items[row].part.title()),
    ];
    table.show(ui, "real items", &headings, real.items.len(), |row, index| {
        let item = &real.items[index];
        item_row(row, shared, &item.name, item.part == PatchPart::Packages, |row| {
            row.measure(number::size(item.bytes), Some(item.bytes), real.items[0].bytes);
            row.text(foreign(item.part.title()).weak());
        });
    });
}

/// A name, and then the `other_cells`. The row of a package selects it when it is clicked.
fn item_row(
    row: &mut Row<'_, '_>,
    shared: &mut ViewContext<'_>,
    name: &str,
    is_package: bool,
    other_cells: impl FnOnce(&mut Row<'_, '_>),
) {
    let build = shared.session.build.clone();
    let node = build.registry().find(name).filter(|_| is_package).map(Node::Package);
    let short = if is_package { PackageName(name).short_name() } else { path::file_name(name) };
    row.highlight(node.is_some_and(|node| shared.selection.contains(node)));
    row.cell(|ui| {
        let class = node.and_then(|node| node.class(&build)).unwrap_or_default();
        widgets::swatch(ui, palette(ui).class(class));
        widgets::line(ui, foreign(short)).on_hover_text(foreign(name));
    });
    other_cells(row);
    let response = row.named(Role::ListItem, &format!("Sent {short}"));
    node_menu::select_on_click(&response, node, shared);
}
