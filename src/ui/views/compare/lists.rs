//! The lists of the Packages page: subtotals, and the packages that differ.

use egui::{Button, RichText, Role, Ui};

use super::{KINDS, Narrowing, by_kind};
use crate::audit::{Diff, Facet, Node};
use crate::name::PackageName;
use crate::report::{addition_text, move_text, signed, size_or_dash};
use crate::ui::kit::{Heading, Table, foreign, palette, theme, widgets};
use crate::ui::state::{ViewContext, node_menu};

/// `of` gives a row's change and its part of the patch.
fn sizes<'a>(of: impl Fn(usize) -> (Option<i64>, Option<u64>) + Copy + 'a) -> [Heading<'a>; 2] {
    [
        Heading::number("Change", 84.0, "In disk size.").sorted_by(move |row| of(row).0),
        Heading::number("Patch", 78.0, "What its own files add to the patch, without shaders.")
            .sorted_by(move |row| of(row).1),
    ]
}

pub(super) fn subtotals(ui: &mut Ui, diff: &Diff, narrowing: &mut Narrowing, table: &mut Table) {
    egui::Frame::NONE.inner_margin(egui::Margin::symmetric(theme::GUTTER, 4)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for facet in Facet::ALL {
                if ui
                    .add(Button::selectable(narrowing.facet == facet, facet.title()))
                    .accessible_name(format!("By {}", facet.title()))
                    .clicked()
                {
                    (narrowing.facet, narrowing.group) = (facet, None);
                    table.restart(None);
                }
            }
        });
    });
    let subtotals = diff.subtotals(narrowing.facet);
    let [change, patch] = sizes(|row| (subtotals[row].bytes_delta, subtotals[row].patch_bytes));
    let name = Heading::stretching(
        narrowing.facet.title(),
        "Click one to list only its packages, and again to list all.",
    );
    let headings = [name.sorted_by_name(|row| &subtotals[row].name), change, patch];
    let largest =
        subtotals.iter().filter_map(|subtotal| subtotal.patch_bytes).max().unwrap_or(0).max(1);
    table.show(ui, "subtotals", &headings, subtotals.len(), |row, index| {
        let (subtotal, is_picked) =
            (&subtotals[index], narrowing.group.as_ref() == Some(&subtotals[index].name));
        row.highlight(is_picked);
        row.text(foreign(&subtotal.name));
        row.text(signed(subtotal.bytes_delta));
        row.measure(size_or_dash(subtotal.patch_bytes), subtotal.patch_bytes, largest);
        if row.response().clicked() {
            narrowing.group = (!is_picked).then(|| subtotal.name.clone());
        }
    });
}

pub(super) fn packages(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    diff: &Diff,
    rows: &[(usize, usize)],
    table: &mut Table,
) {
    let (lists, build) = (by_kind(diff), shared.session.build.clone());
    let on = |row: usize| &lists[rows[row].0][rows[row].1];
    let [change, patch] = sizes(|row| (on(row).bytes_delta(), on(row).patch_bytes));
    let name = Heading::stretching("Package", "")
        .sorted_by_name(|row| PackageName(&on(row).package).short_name());
    let what = Heading::stretching(
        "What happened",
        "For an added package, the new reference that leads to it. For a removed one, the dropped reference or the changed setting.",
    );
    let headings = [name, change, patch, what.sorted_by(|row| rows[row].0)];
    let largest = rows.first().map_or(1, |&(kind, at)| lists[kind][at].weight().0.max(1));
    table.show(ui, "differences", &headings, rows.len(), |row, index| {
        let (kind, difference) = (KINDS[rows[index].0], on(index));
        let (name, node) = (
            PackageName(&difference.package).short_name(),
            build.registry().find(&difference.package).map(Node::Package),
        );
        row.highlight(node.is_some_and(|node| shared.selection.contains(node)));
        row.cell(|ui| {
            widgets::swatch(ui, palette(ui).class(&difference.class));
            widgets::line(ui, foreign(name)).on_hover_text(foreign(&difference.package));
        });
        row.text(signed(difference.bytes_delta()));
        row.measure(size_or_dash(difference.patch_bytes), difference.patch_bytes, largest);
        let more = match rows[index].0 {
            0 => addition_text(difference),
            1 => crate::report::diff::removal_text(difference),
            _ => move_text(difference).unwrap_or_default(),
        };
        row.cell(|ui| {
            ui.label(RichText::new(kind));
            widgets::line(ui, foreign(&more).weak());
        });
        let response = row.named(Role::ListItem, &format!("{kind} {name}"));
        node_menu::select_on_click(&response, node, shared);
    });
}
