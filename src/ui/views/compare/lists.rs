//! The lists of the Packages page: subtotals, and the packages that differ.

use egui::{Button, RichText, Role, Ui, WidgetInfo};

use super::{KINDS, Narrowing, by_kind};
use crate::audit::{Diff, Facet, Node};
use crate::name::PackageName;
use crate::report::number::{signed, size_or_dash};
use crate::report::{addition_text, move_text};
use crate::ui::kit::list::{self, Heading};
use crate::ui::kit::scroll::Scroll;
use crate::ui::kit::theme::{self, palette};
use crate::ui::kit::widgets::{self, foreign};
use crate::ui::state::context::ViewContext;
use crate::ui::state::node_menu;

fn sizes() -> [Heading; 2] {
    [
        Heading::number("Change", 84.0, "In cooked size."),
        Heading::number("Patch", 78.0, "What its own files add to the patch, without shaders."),
    ]
}

pub(super) fn subtotals(ui: &mut Ui, diff: &Diff, narrowing: &mut Narrowing, scroll: &mut Scroll) {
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
                    ui.ctx().request_repaint();
                }
            }
        });
    });
    let subtotals = diff.subtotals(narrowing.facet);
    let headings = [
        &[Heading::stretching(
            narrowing.facet.title(),
            "Click one to list only its packages, and again to list all.",
        )][..],
        &sizes(),
    ]
    .concat();
    let largest =
        subtotals.iter().filter_map(|subtotal| subtotal.patch_bytes).max().unwrap_or(0).max(1);
    list::show(ui, "subtotals", &headings, subtotals.len(), scroll, |row, index| {
        let (subtotal, is_picked) =
            (&subtotals[index], narrowing.group.as_ref() == Some(&subtotals[index].name));
        row.highlight(is_picked);
        row.text(foreign(&subtotal.name));
        row.text(signed(subtotal.bytes_delta));
        row.measure(
            size_or_dash(subtotal.patch_bytes),
            subtotal.patch_bytes.unwrap_or(0) as f64 / largest as f64,
        );
        if row.response.clicked() {
            narrowing.group = (!is_picked).then(|| subtotal.name.clone());
            row.response.ctx.request_repaint();
        }
    });
}

pub(super) fn packages(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    diff: &Diff,
    rows: &[(usize, usize)],
    scroll: &mut Scroll,
) {
    let what = Heading::stretching(
        "What happened",
        "For an added package, the new reference that leads to it.",
    );
    let headings =
        [&[Heading::stretching("Package", "The largest first.")][..], &sizes(), &[what]].concat();
    let (lists, build) = (by_kind(diff), shared.session.build.clone());
    let largest = rows.first().map_or(1, |&(kind, at)| lists[kind][at].weight().max(1));
    list::show(ui, "differences", &headings, rows.len(), scroll, |row, index| {
        let (kind, difference) = (KINDS[rows[index].0], &lists[rows[index].0][rows[index].1]);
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
        row.measure(
            size_or_dash(difference.patch_bytes),
            difference.patch_bytes.unwrap_or(0) as f64 / largest as f64,
        );
        let more = match rows[index].0 {
            0 => addition_text(difference),
            _ => move_text(difference).unwrap_or_default(),
        };
        row.cell(|ui| {
            ui.label(RichText::new(kind));
            widgets::line(ui, foreign(&more).weak());
        });
        row.response
            .widget_info(|| WidgetInfo::labeled(Role::ListItem, true, format!("{kind} {name}")));
        if let Some(node) = node {
            if row.response.clicked() {
                shared.selection.only(node);
            }
            node_menu::attach(&row.response, node, shared);
        }
    });
}
