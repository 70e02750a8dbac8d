//! The Loader view's three lists: what can be loaded, the handles, and what is resident.

use egui::{RichText, Role, Ui};

use super::Picture;
use crate::audit::Node;
use crate::name::{PackageName, fold};
use crate::report::{Unit, counted, grouped, handle_name, holders_text};
use crate::ui::kit::{Heading, Row, Table, foreign, palette, widgets};
use crate::ui::state::{Command, LoaderCommand, ViewContext, node_menu};

fn size(row: &mut Row<'_, '_>, bytes: Option<u64>, largest: Option<u64>, unit: Unit) {
    row.measure(
        bytes.map_or_else(|| RichText::new("—").weak(), |bytes| unit.format(bytes).into()),
        bytes,
        largest.unwrap_or(0),
    );
}

pub(super) fn assets(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    picture: &Picture,
    search: &str,
    table: &mut Table,
) {
    let shown: Vec<_> = picture
        .catalogue
        .assets
        .iter()
        .filter(|(id, _)| fold::contains(id.as_str(), search))
        .collect();
    let node_on = |row: usize| Node::Package(shown[row].1);
    if shared.has_keyboard
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::A))
    {
        shared.selection.set(&Vec::from_iter((0..shown.len()).map(node_on)), None);
    }
    let headings = [
        Heading::stretching(
            counted(shown.len(), "primary asset"),
            "Click to select, with Ctrl or Shift for several. Double-click to load.",
        )
        .sorted_by_name(|row| PackageName(shown[row].0.name()).short_name()),
        Heading::text("Loaded with", 104.0, "The bundles that it has now.")
            .sorted_by(|row| picture.states.get(&node_on(row))),
    ];
    let mut clicked = None;
    table.show(ui, "loadable", &headings, shown.len(), |row, index| {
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
        let response = row.named(Role::ListItem, id.as_str());
        if response.clicked() {
            clicked = Some((index, widgets::is_double_click(&response, node)));
        }
        node_menu::attach(&response, node, shared);
    });
    let Some((row, is_double)) = clicked else { return };
    let (modifiers, focus) = (ui.input(|input| input.modifiers), shared.selection.focus());
    match (0..shown.len()).find(|&other| Some(node_on(other)) == focus).filter(|_| modifiers.shift)
    {
        Some(from) => shared
            .selection
            .set(&Vec::from_iter(table.rows_between([from, row]).into_iter().map(node_on)), focus),
        None if modifiers.command => shared.selection.toggle(node_on(row)),
        None => shared.selection.only(node_on(row)),
    }
    if is_double {
        shared.actions.push(Command::Loader(LoaderCommand::Load).into());
    }
    widgets::release_keyboard(ui.ctx());
}

pub(super) fn handles(ui: &mut Ui, shared: &ViewContext<'_>, picture: &Picture, table: &mut Table) {
    let (handles, unit) = (&picture.holdings.handles, shared.prefs.unit);
    let totals = &picture.holdings.totals.handles;
    let headings = [
        Heading::stretching(
            counted(handles.len(), "active handle"),
            "Each loaded asset has one, for itself and its bundles.",
        )
        .sorted_by_name(|row| handle_name(&handles[row].0)),
        Heading::number(
            unit.title("Holds"),
            92.0,
            "All that it keeps in memory, with hard dependencies.",
        )
        .sorted_by(|row| totals[row].bytes),
        Heading::number(
            unit.title("Alone"),
            92.0,
            "What no other handle holds, which unloading it would free.",
        )
        .sorted_by(|row| totals[row].exclusive_bytes),
        Heading::number("Packages", 80.0, "How many it holds.")
            .sorted_by(|row| totals[row].packages),
    ];
    let largest = totals.iter().filter_map(|handle| handle.bytes).max();
    table.show(ui, "handles", &headings, handles.len(), |row, index| {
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
    table: &mut Table,
) {
    let (holdings, unit, build) =
        (&picture.holdings, shared.prefs.unit, shared.session.build.clone());
    let on = |row: usize| &holdings.packages[holdings.by_size[row]];
    let headings = [
        Heading::stretching(
            counted(holdings.packages.len(), "resident package"),
            "\"new\" marks what the last step brought.",
        )
        .sorted_by_name(|row| PackageName(&on(row).name).short_name()),
        Heading::number(
            unit.title("Size"),
            82.0,
            "Its header and exports. Streamed bulk data is left out where the files are known.",
        )
        .sorted_by(|row| on(row).bytes),
        Heading::stretching(
            "Held by",
            "A handle, and the package that imports this one. Click a row for all of them.",
        ),
    ];
    let largest = holdings.by_size.first().and_then(|&place| holdings.packages[place].bytes);
    table.show(ui, "resident", &headings, holdings.packages.len(), |row, index| {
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
        let response = row.named(Role::ListItem, &format!("Resident {name}"));
        node_menu::select_on_click(&response, node, shared);
    });
}
