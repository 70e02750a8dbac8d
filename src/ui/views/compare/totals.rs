//! The top of the Compare view: its totals, the patch as a bar of its causes, and the notes.

use egui::{
    Atom, AtomExt, Button, Color32, Label, Rect, RichText, Sense, TextWrapMode, Ui, Vec2, vec2,
};
use lucide_icons::Icon;

use super::Comparison;
use crate::audit::{Patch, PatchBasis, PatchCause};
use crate::report::{counted, number, patch_share, patch_text, signed};
use crate::ui::kit::{Job, Workers, foreign, glyph, palette, widgets};

const MIN_HEIGHT_TO_WRAP: f32 = 720.0;
const SWATCH: Vec2 = Vec2::splat(9.0);
const BLOCKS: &str = "Changed blocks";
const BLOCKS_HELP: &str = "The most that a store needs which cuts the containers into blocks of 1 MiB, \
    and sends those that the player lacks. One that also finds shifted data sends less. \
    Finding the blocks reads every byte of both builds.";

/// A grey, since every hue on this screen stands for a class.
pub(super) fn colour(ui: &Ui, patch: &Patch, cause: PatchCause) -> Color32 {
    palette(ui).shade(patch.causes().into_iter().position(|(other, _)| other == cause).unwrap_or(0))
}

/// Returns the cause that was clicked.
pub(super) fn show(
    ui: &mut Ui,
    comparison: &mut Comparison,
    workers: &Workers,
) -> Option<PatchCause> {
    let [old, new] = comparison.names();
    ui.horizontal(|ui| {
        for (word, name) in [("From", old), ("to", new)] {
            ui.weak(word);
            widgets::line(ui, foreign(name).strong());
        }
    });
    // The figures get a `Ui` of their own, so that too long a row does not widen all that follows.
    let mut figures = ui.new_child(egui::UiBuilder::new());
    figures.horizontal_top(|ui| {
        widgets::figure(ui, "Disk size", &signed(comparison.lists().disk_bytes_delta));
        patch_figures(ui, comparison, workers);
        block_figure(ui, comparison, workers);
    });
    ui.allocate_space(vec2(0.0, figures.min_rect().height()));
    let clicked = comparison.patch().and_then(|patch| causes(ui, patch));
    let about_patch = comparison.patch().into_iter().flat_map(|patch| &patch.caveats);
    // In a low window the lists need the room, and a note that is cut shows in full on hover.
    let is_low = ui.ctx().content_rect().height() < MIN_HEIGHT_TO_WRAP;
    let wrap = if is_low { TextWrapMode::Truncate } else { TextWrapMode::Wrap };
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 18.0;
    for note in about_patch.chain(&comparison.lists().caveats) {
        ui.horizontal_top(|ui| {
            ui.colored_label(palette(ui).warning, glyph(Icon::Info));
            ui.add(Label::new(foreign(note.message()).weak()).wrap_mode(wrap));
        });
    }
    clicked
}

/// Widgets in the place of a figure's number.
fn in_place_of_figure(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui)) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::caption(ui, name);
        ui.horizontal(content);
    });
    ui.add_space(26.0);
}

/// In the place of a figure that a job has yet to give: its progress, or else a button that starts it.
/// Returns whether that was clicked.
fn offer<A>(ui: &mut Ui, job: &Job<(), A>, name: &str, label: &str, help: &str) -> bool {
    let mut is_clicked = false;
    in_place_of_figure(ui, name, |ui| match job.progress() {
        Some(progress) => {
            widgets::progress_bar(ui, progress, 110.0);
            if ui.button("Cancel").accessible_name(format!("Cancel {name}")).clicked() {
                progress.cancel();
            }
        }
        None => {
            is_clicked = widgets::button(ui, Icon::Play, label, true).on_hover_text(help).clicked();
            if let Some(failure) = job.failure().filter(|_| !job.is_stopped()) {
                widgets::line(ui, foreign(&failure.to_string()).color(palette(ui).error));
            }
        }
    });
    is_clicked
}

fn patch_figures(ui: &mut Ui, comparison: &mut Comparison, workers: &Workers) {
    let Some(patch) = comparison.patch() else {
        if offer(
            ui,
            &comparison.patch,
            "Patch",
            "Work it out",
            "Compares the files of the two builds.",
        ) {
            comparison.start_patch(workers);
        }
        return;
    };
    widgets::figure(ui, "Patch", &patch_text(patch)).on_hover_text(match patch.basis {
        PatchBasis::Content => "What _P containers would hold: every file that is new or differs, at its compressed size.",
        PatchBasis::Registries => "Each added or changed package whole, once for each of its chunks. The notes say what is left out.",
    });
    if let Some(real) = &patch.real {
        widgets::figure(ui, "Real patch", &number::size(real.disk_bytes)).on_hover_text(format!(
            "What this build's {} take on disk. They may have been made against another release than the baseline.",
            counted(real.containers.len(), "_P container")
        ));
    }
}

fn block_figure(ui: &mut Ui, comparison: &mut Comparison, workers: &Workers) {
    let Some(patch) = comparison.patch() else { return };
    match (&patch.block_obstacle, comparison.blocks.answer()) {
        (Some(obstacle), _) => {
            in_place_of_figure(ui, BLOCKS, |ui| {
                let unknown = foreign(&format!("Unknown, as {obstacle}")).weak();
                widgets::line(ui, unknown).on_hover_text(BLOCKS_HELP);
            });
        }
        (None, Some(bytes)) => {
            let text = format!("≤ {}", number::size(patch.with_loose_files(*bytes)));
            widgets::figure(ui, BLOCKS, &text).on_hover_text(BLOCKS_HELP);
        }
        (None, None) => {
            if offer(ui, &comparison.blocks, BLOCKS, "Find blocks", BLOCKS_HELP) {
                comparison.start_blocks(workers);
            }
        }
    }
}

/// A bar and its legend.
fn causes(ui: &mut Ui, patch: &Patch) -> Option<PatchCause> {
    let all = patch.whole.number().filter(|&bytes| bytes > 0)?;
    ui.add_space(4.0);
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
    let mut left = bar.left();
    for (cause, bytes) in patch.causes() {
        let right = left + bar.width() * (bytes as f64 / all as f64) as f32;
        ui.painter().rect_filled(
            bar.with_min_x(left).with_max_x(right),
            0,
            colour(ui, patch, cause),
        );
        left = right;
    }
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(18.0, 0.0);
        for (cause, bytes) in patch.causes() {
            // One widget, so that a line never breaks between a swatch and its name.
            let room = Atom::default().atom_size(SWATCH);
            let size = RichText::new(number::size(bytes)).weak();
            let button = Button::new((room, cause.title(), size)).frame(false);
            let help =
                format!("{} of the patch. {}", patch_share(patch, bytes), cause.explanation());
            let entry = ui.add(button.wrap_mode(TextWrapMode::Extend)).on_hover_text(help);
            let centre = entry.rect.left_center() + vec2(SWATCH.x / 2.0, 0.0);
            ui.painter().rect_filled(
                Rect::from_center_size(centre, SWATCH),
                2,
                colour(ui, patch, cause),
            );
            if entry.accessible_name(format!("Show {}", cause.title())).clicked() {
                clicked = Some(cause);
            }
        }
    });
    clicked
}
