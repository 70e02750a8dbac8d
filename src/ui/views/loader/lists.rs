//! The Loader view's three lists: what can be loaded, the handles, and what is resident.

use egui::{RichText, Role, Ui, WidgetInfo};

use super::Picture;
use crate::audit::Node;
use crate::name::{PackageName, fold};
use crate::report::number::{Unit, counted, grouped};
use crate::report::{handle_name, holders_text};
use crate::ui::kit::list::{self, Heading, Row};
use crate::ui::kit::scroll::Scroll;
use crate::ui::kit::theme::palette;
use crate::ui::kit::widgets::{self, foreign};
use crate::ui::state::action::Command;
use crate::ui::state::context::ViewContext;
use crate::ui::state::node_menu;

fn size(row: &mut Row<'_>, bytes: Option<u64>, largest: Option<u64>, unit: Unit) {
    let share = bytes.unwrap_or(0) as f64 / largest.unwrap_or(0).max(1) as f64;
    row.measure(
        bytes.map_or_else(|| RichText::new("—").weak(), |bytes| unit.format(bytes).into()),
        share,
    );
}

pub(super) fn assets(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    picture: &Picture,
    search: &str,
    scroll: &mut Scroll,
) {
    let shown: Vec<_> = picture
        .catalogue
        .assets
        .iter()
        .filter(|(id, _)| fold::contains(id.as_str(), search))
        .collect();
    let nodes = |rows: &[&(_, _)]| {
        rows.iter().map(|&&(_, package)| Node::Package(package)).collect::<Vec<_>>()
    };
    if shared.has_keyboard
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::A))
    {
        shared.selection.set(&nodes(&shown), None);
    }
    let headings = [
        Heading::stretching(
            counted(shown.len(), "primary asset"),
            "Click to select, with Ctrl or Shift for several. Double-click to load.",
        ),
        Heading::text("Loaded with", 104.0, "The bundles that it has now."),
    ];
    let place =
        |focus: Node| shown.iter().position(|(_, package)| Node::Package(*package) == focus);
    list::show(ui, "loadable", &headings, shown.len(), scroll, |row, index| {
        let (id, node) = (&shown[index].0, Node::Package(shown[index].1));
        row.highlight(shared.selection.contains(node));
        row.cell(|ui| {
            widgets::swatch(ui, palette(ui).node(&shared.session.build, node));
            widgets::line(ui, foreign(PackageName(id.name()).short_name()));
            widgets::line(ui, foreign(id.asset_type()).weak());
        });
        let state = picture.states.get(&node).map(|bundles| {
            if bundles.is_empty() { "no bundle".to_owned() } else { bundles.join("+") }
        });
        row.cell(|ui| {
            drop(widgets::line(ui, foreign(&state.unwrap_or_default()).color(palette(ui).accent)))
        });
        row.response.widget_info(|| WidgetInfo::labeled(Role::ListItem, true, id.as_str()));
        if row.response.clicked() {
            let (modifiers, focus) =
                (row.response.ctx.input(|input| input.modifiers), shared.selection.focus());
            match focus.and_then(place).filter(|_| modifiers.shift) {
                Some(from) => {
                    shared.selection.set(&nodes(&shown[from.min(index)..=from.max(index)]), focus)
                }
                None if modifiers.command => shared.selection.toggle(node),
                None => shared.selection.only(node),
            }
            shared.actions.extend(
                widgets::is_double_click(&row.response, node).then(|| Command::Load.into()),
            );
            widgets::release_keyboard(&row.response.ctx);
        }
        node_menu::attach(&row.response, node, shared);
    });
}

pub(super) fn handles(
    ui: &mut Ui,
    shared: &ViewContext<'_>,
    picture: &Picture,
    scroll: &mut Scroll,
) {
    let (handles, unit) = (&picture.holdings.handles, shared.prefs.unit);
    let totals = &picture.holdings.totals.handles;
    let headings = [
        Heading::stretching(
            counted(handles.len(), "active handle"),
            "Each loaded asset has one, for itself and its bundles.",
        ),
        Heading::number(
            unit.title("Holds"),
            92.0,
            "All that it keeps in memory, with hard dependencies.",
        ),
        Heading::number(
            unit.title("Alone"),
            92.0,
            "What no other handle holds, which unloading it would free.",
        ),
        Heading::number("Packages", 80.0, "How many it holds."),
    ];
    let largest = totals.iter().filter_map(|handle| handle.bytes).max();
    list::show(ui, "handles", &headings, handles.len(), scroll, |row, index| {
        row.text(foreign(handle_name(&handles[index].0)));
        size(row, totals[index].bytes, largest, unit);
        size(row, totals[index].exclusive_bytes, largest, unit);
        row.text(RichText::new(grouped(totals[index].packages as u64)).weak());
    });
}

pub(super) fn resident(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    picture: &Picture,
    scroll: &mut Scroll,
) {
    let (holdings, unit, build) =
        (&picture.holdings, shared.prefs.unit, shared.session.build.clone());
    let headings = [
        Heading::stretching(
            counted(holdings.packages.len(), "resident package"),
            "The largest first. \"new\" marks what the last step brought.",
        ),
        Heading::number(
            unit.title("Size"),
            82.0,
            "Its header and exports. Streamed bulk data is left out where the files are known.",
        ),
        Heading::stretching(
            "Held by",
            "A handle, and the package that imports this one. Click a row for all of them.",
        ),
    ];
    let largest = holdings.by_size.first().and_then(|&place| holdings.packages[place].bytes);
    list::show(ui, "resident", &headings, holdings.packages.len(), scroll, |row, index| {
        let index = holdings.by_size[index];
        let package = &holdings.packages[index];
        let (name, node) = (
            PackageName(&package.name).short_name(),
            build.registry().find(&package.name).map(Node::Package),
        );
        row.highlight(node.is_some_and(|node| shared.selection.contains(node)));
        row.cell(|ui| {
            widgets::swatch(
                ui,
                node.map_or(palette(ui).weak, |node| palette(ui).node(&build, node)),
            );
            widgets::line(ui, foreign(name));
            if picture.is_new[index] {
                ui.label(RichText::new("new").small().color(palette(ui).accent));
            }
        });
        size(row, package.bytes, largest, unit);
        row.text(foreign(&holders_text(holdings, index)).weak());
        row.response
            .widget_info(|| WidgetInfo::labeled(Role::ListItem, true, format!("Resident {name}")));
        if let Some(node) = node {
            if row.response.clicked() {
                shared.selection.only(node);
            }
            node_menu::attach(&row.response, node, shared);
        }
    });
}
