//! What the rules give: chunk sizes before and after, the cooks, and the packages that moved.

use std::sync::Arc;

use egui::{Align, Layout, Panel, RichText, Role, Ui};
use lucide_icons::Icon;

use super::Model;
use crate::audit;
use crate::audit::checks::kinds::cross_chunk;
use crate::audit::{Amount, Change, Moved, Node, Source};
use crate::report::{
    agreement_text, chunk_list, counted, cross_chunk_text, crossing_note, difference, grouped,
    number, size_or_dash as size,
};
use crate::ui::kit::{Heading, Table, facts, foreign, glyph, palette, theme, widgets};
use crate::ui::state::{Action, ViewContext, node_menu};

const MAX_CROSSINGS: usize = 20;
const CROSSINGS_HEIGHT: f32 = 64.0;

pub(super) fn show(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    model: &Model,
    [chunks, moved]: [&mut Table; 2],
) {
    Panel::bottom("agreement").frame(theme::bar(ui, 2)).show(ui, |ui| {
        let (agreement, palette) = (model.effect.agreement, palette(ui));
        let (icon, colour) = if agreement.is_some_and(|agreement| agreement.is_complete()) {
            (Icon::Check, palette.weak)
        } else {
            (Icon::Info, palette.warning)
        };
        ui.horizontal(|ui| {
            ui.colored_label(colour, glyph(icon));
            widgets::line(ui, RichText::new(agreement_text(agreement)).weak()).on_hover_text(
                "Before and after are both computed, so only the edits' effect shows. \
                 The cooker also knows what is loaded at startup, \
                 what game code changes, and packages that it pruned.",
            );
        });
    });
    if !model.effect.new_cross_chunk.is_empty() {
        let frame = theme::bar(ui, 3).fill(palette(ui).tinted(palette(ui).warning));
        Panel::top("cross-chunk").frame(frame).show(ui, |ui| new_cross_chunk(ui, shared, model));
    }
    let width = (ui.available_width() / 2.0).max(470.0);
    Panel::left("chunks")
        .frame(theme::canvas(ui))
        .resizable(false)
        .exact_size(width)
        .show(ui, |ui| totals(ui, shared, model, chunks));
    if ui.available_width() > 200.0 {
        moves(ui, shared, model, moved);
    }
}

fn new_cross_chunk(ui: &mut Ui, shared: &mut ViewContext<'_>, Model { build, effect, .. }: &Model) {
    let crossing = &effect.new_cross_chunk;
    ui.horizontal(|ui| {
        ui.colored_label(palette(ui).warning, glyph(Icon::TriangleAlert));
        widgets::at_right(ui, |ui| {
            if widgets::button(ui, Icon::Table, "List them", true).clicked() {
                let names = crossing
                    .iter()
                    .map(|one| build.registry().name(one.evidence.package).into_owned());
                shared.actions.push(Action::ListOnly(Source::Named(names.collect())));
            }
            widgets::at_left(ui, |ui| {
                widgets::line(ui, cross_chunk_text(crossing.len()))
                    .on_hover_text(cross_chunk::ADVICE);
            });
        });
    });
    egui::ScrollArea::vertical().max_height(CROSSINGS_HEIGHT).show(ui, |ui| {
        for one in crossing.iter().take(MAX_CROSSINGS) {
            let name = Node::Package(one.evidence.package).short_name(build);
            widgets::line(
                ui,
                foreign(&format!("{name} is {}", crossing_note(effect, one))).small(),
            );
        }
        facts::and_more(ui, crossing.len(), MAX_CROSSINGS);
    });
}

fn totals(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    Model { effect, .. }: &Model,
    table: &mut Table,
) {
    let others = [
        (
            "Duplicated",
            effect.duplicated,
            "Packages in more than one chunk, and the bytes of all copies but the first.",
        ),
        (
            "Needed across chunks",
            effect.cross_chunk,
            "Packages that a hard reference loads from a chunk which may not be installed.",
        ),
        (
            "Development cook",
            effect.development,
            "What such a cook would include. An estimate: what this cook holds for no known reason is taken to stay.",
        ),
        ("Production cook", effect.production, "The same, with bOnlyCookProductionAssets."),
    ];
    let chunks = effect.chunks.iter().map(|(&chunk, &change)| {
        (format!("Chunk {chunk}"), change, Some(chunk), "Click to list its packages.")
    });
    let lines: Vec<(String, Change<Amount>, Option<i32>, &str)> = chunks
        .chain(others.map(|(name, change, help)| (name.to_owned(), change, None, help)))
        .collect();
    let headings = [
        Heading::stretching("Result", "Disk sizes, before compression."),
        Heading::number("Before", 76.0, "As computed from the project.")
            .sorted_by(|row| lines[row].1.before.bytes),
        Heading::number("After", 76.0, "With the what-if.")
            .sorted_by(|row| lines[row].1.after.bytes),
        Heading::number("Change", 84.0, ""),
        Heading::number("Packages", 76.0, "With the what-if.")
            .sorted_by(|row| lines[row].1.after.packages),
    ];
    let largest = effect
        .chunks
        .values()
        .flat_map(|change| [change.before.bytes, change.after.bytes])
        .flatten()
        .max()
        .unwrap_or(0)
        .max(1);
    table.show(ui, "totals", &headings, lines.len(), |row, index| {
        let (name, Change { before, after }, chunk, help) = &lines[index];

        row.cell(|ui| widgets::line(ui, name).on_hover_text(*help));
        for side in [before, after] {
            row.measure(size(side.bytes), chunk.and(side.bytes), largest);
        }
        row.cell(|ui| {
            drop(widgets::line(
                ui,
                RichText::new(difference(before.bytes, after.bytes, number::size))
                    .color(palette(ui).accent),
            ))
        });
        row.text(RichText::new(grouped(after.packages as u64)).weak());
        shared.actions.extend(
            chunk
                .filter(|_| row.response().clicked())
                .map(|chunk| Action::ListOnly(Source::Chunk(chunk))),
        );
    });
}

fn moves(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    Model { build, effect, .. }: &Model,
    table: &mut Table,
) {
    let moved = &effect.moved;
    let headings = [
        Heading::stretching(
            format!("{} moved", counted(moved.len(), "package")),
            "Click one to see why it is where it is.",
        )
        .sorted_by_name(|row| Node::Package(moved[row].package).short_name(build)),
        Heading::number("Size", 78.0, "Its own cooked bytes.")
            .sorted_by(|row| build.registry().size(moved[row].package)),
        Heading::text("Chunks", 150.0, "Before and after.")
            .sorted_by(|row| (&moved[row].before, &moved[row].after)),
    ];
    let space = ui.available_rect_before_wrap();
    table.show(ui, "moved", &headings, moved.len(), |row, index| {
        let Moved { package, before, after } = &moved[index];
        let moved_node = Node::Package(*package);
        let node = if Arc::ptr_eq(build, &shared.session.build) {
            Some(moved_node)
        } else {
            audit::by_full_name(&shared.session.build, &moved_node.full_name(build))
        };
        row.highlight(node.is_some_and(|node| shared.selection.contains(node)));
        row.cell(|ui| {
            widgets::swatch(ui, palette(ui).node(build, moved_node));
            widgets::line(ui, foreign(&moved_node.short_name(build)));
        });
        row.text(size(build.registry().size(*package)));
        row.text(format!(
            "{}  {}  {}",
            chunk_list(before),
            glyph(Icon::ArrowRight),
            chunk_list(after)
        ));
        let response =
            row.named(Role::ListItem, &format!("Moved {}", moved_node.short_name(build)));
        node_menu::select_on_click(&response, node, shared);
    });
    let corner = |ui: &mut Ui, layout| {
        ui.new_child(
            egui::UiBuilder::new().max_rect(space.shrink2(egui::vec2(14.0, 2.0))).layout(layout),
        )
    };
    if moved.is_empty() {
        let hint = if build.management().what_if().is_some() {
            "These edits move no package to another chunk."
        } else {
            "Click a priority, chunk or cook rule above to change it."
        };
        corner(ui, Layout::centered_and_justified(egui::Direction::TopDown)).weak(hint);
    } else {
        let mut ui = corner(ui, Layout::right_to_left(Align::Min));
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().button_padding.y = 2.0;
        let button = ui
            .add(egui::Button::new(glyph(Icon::Table)).frame_when_inactive(false))
            .accessible_name("Audit the moved packages");
        if button.on_hover_text("List these in the Audit view").clicked() {
            shared.actions.push(Action::ListOnly(Source::Named(
                moved
                    .iter()
                    .map(|moved| build.registry().name(moved.package).into_owned())
                    .collect(),
            )));
        }
    }
}
