//! The lists of the patch's own pages: its causes and items, and the real patch beside it.

use egui::{Role, Ui, WidgetInfo};

use super::totals;
use crate::audit::{Node, Patch, PatchCause, PatchItem, PatchPart, RealPatch};
use crate::mount::path;
use crate::name::PackageName;
use crate::report::number;
use crate::report::{beside_real, patch_share};
use crate::ui::kit::list::{self, Heading, Row};
use crate::ui::kit::scroll::Scroll;
use crate::ui::kit::theme::palette;
use crate::ui::kit::widgets::{self, foreign};
use crate::ui::state::context::ViewContext;
use crate::ui::state::node_menu;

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
    scroll: &mut Scroll,
) {
    let headings = [
        Heading::stretching(
            "Cause",
            "Click one to list only what it brings, and again to list all.",
        ),
        Heading::number("Patch", 84.0, "The causes add up to the patch."),
        Heading::number("Share", 58.0, ""),
    ];
    let causes: Vec<_> = patch.causes().collect();
    list::show(ui, "causes", &headings, causes.len(), scroll, |row, index| {
        let (cause, bytes) = causes[index];
        row.highlight(*picked == Some(cause));
        row.cell(|ui| {
            widgets::swatch(ui, totals::colour(ui, cause));
            widgets::line(ui, cause.title()).on_hover_text(cause.explanation());
        });
        row.measure(number::size(bytes), bytes as f64 / causes[0].1 as f64);
        row.text(patch_share(patch, bytes));
        if row.response.clicked() {
            *picked = Some(cause).filter(|_| *picked != Some(cause));
            row.response.ctx.request_repaint();
        }
    });
}

pub(super) fn items(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    patch: &Patch,
    rows: &[ItemRow],
    scroll: &mut Scroll,
) {
    let headings = [
        Heading::stretching("Package or file", "The largest first."),
        Heading::number("Patch", 84.0, "A material's includes its share of the new shaders."),
        Heading::stretching("Why", ""),
    ];
    list::show(ui, "patch items", &headings, rows.len(), scroll, |row, index| {
        let (item, bytes) = (&patch.items[rows[index].0], rows[index].1);
        name_cell(row, shared, &item.name, item.is_package);
        row.measure(number::size(bytes), bytes as f64 / rows[0].1 as f64);
        row.text(foreign(&reason(item)).weak());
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

pub(super) fn real_parts(ui: &mut Ui, patch: &Patch, real: &RealPatch, scroll: &mut Scroll) {
    let headings = [
        Heading::stretching("Part", ""),
        Heading::number("Estimate", 104.0, "As worked out against the baseline."),
        Heading::number("Real", 74.0, "In this build's _P containers."),
    ];
    let rows = beside_real(patch, real);
    list::show(ui, "real parts", &headings, rows.len(), scroll, |row, index| {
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
    scroll: &mut Scroll,
) {
    let headings = [
        Heading::stretching("In the real patch", "The largest first."),
        Heading::number("Stored", 84.0, "Its compressed size."),
        Heading::text("Part", 110.0, ""),
    ];
    list::show(ui, "real items", &headings, real.items.len(), scroll, |row, index| {
        let item = &real.items[index];
        name_cell(row, shared, &item.name, item.part == PatchPart::Packages);
        row.measure(
            number::size(item.bytes),
            item.bytes as f64 / real.items[0].bytes.max(1) as f64,
        );
        row.text(foreign(item.part.title()).weak());
    });
}

/// Starts a row. That of a package selects it when it is clicked.
fn name_cell(row: &mut Row<'_>, shared: &mut ViewContext<'_>, name: &str, is_package: bool) {
    let build = shared.session.build.clone();
    let node = build.registry().find(name).filter(|_| is_package).map(Node::Package);
    let short = if is_package { PackageName(name).short_name() } else { path::file_name(name) };
    row.highlight(node.is_some_and(|node| shared.selection.contains(node)));
    row.cell(|ui| {
        let class = node.and_then(|node| node.class(&build)).unwrap_or_default();
        widgets::swatch(ui, palette(ui).class(class));
        widgets::line(ui, foreign(short)).on_hover_text(foreign(name));
    });
    row.response.widget_info(|| WidgetInfo::labeled(Role::ListItem, true, format!("Sent {short}")));
    if let Some(node) = node {
        if row.response.clicked() {
            shared.selection.only(node);
        }
        node_menu::attach(&row.response, node, shared);
    }
}
