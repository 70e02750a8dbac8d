//! The status bar: counts, the size of the selection, progress, the management source and warnings.

use std::time::{Duration, Instant};

use egui::{Button, Label, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use crate::audit::{contents, details, shaders};
use crate::manage::{Mode, Source};
use crate::registry::Total;
use crate::report::{counted, grouped, number};
use crate::ui::kit::{Job, facts, glyph, palette, widgets};
use crate::ui::state::{Action, Command, ViewContext, command_button};

const REMARK_TIME: Duration = Duration::from_secs(8);
/// Work that ends sooner shows no spinner, which would only flicker.
const SPINNER_DELAY: Duration = Duration::from_millis(200);
const MAX_WARNINGS_SHOWN: usize = 200;

#[derive(Default)]
pub(super) struct StatusBar {
    /// How many nodes were selected, and their packages.
    footprint: Job<u64, (usize, Total)>,
    /// The bytes of the shaders that only those packages use.
    shader_bytes: Job<u64, u64>,
    remark: Option<(String, Instant)>,
    busy_since: Option<Instant>,
}

impl StatusBar {
    pub fn say(&mut self, remark: String) {
        self.remark = Some((remark, Instant::now()));
    }

    /// `counts` is what the current view says about itself.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>, counts: &str) {
        shared.ask_about_selection(&mut self.footprint, |build, nodes, _| {
            Ok((nodes.len(), details::footprint(build, nodes)))
        });
        if shaders::known(&shared.session.build).is_some() {
            self.shader_bytes.retry();
        }
        if !shared.selection.nodes().is_empty() && !self.shader_bytes.is_stopped() {
            shared.ask_about_selection(&mut self.shader_bytes, details::shader_footprint);
        }
        let revision = shared.selection.revision();
        ui.horizontal(|ui| {
            ui.label(counts);
            self.selection(ui, revision);
            widgets::at_right(ui, |ui| {
                warnings(ui, shared);
                management(ui, shared);
                match shared.workers.progress() {
                    Some(progress) => {
                        command_button(ui, Command::Cancel, true, shared.actions);
                        widgets::progress_bar(ui, &progress, 140.0);
                        widgets::line(ui, progress.stage());
                    }
                    None => self.activity(ui, shared.workers.is_busy()),
                }
            });
        });
    }

    fn selection(&self, ui: &mut Ui, revision: u64) {
        let (selected, Total { count, bytes }) =
            self.footprint.answer().copied().unwrap_or_default();
        if selected > 0 {
            let size = bytes.map_or_else(
                || if count == 0 { "not cooked" } else { "size unknown" }.to_owned(),
                number::size,
            );
            let packages = if count == selected || count == 0 {
                String::new()
            } else {
                format!(" in {}", counted(count, "package"))
            };
            let shaders = match self.shader_bytes.answer_to(&revision) {
                Some(&bytes) if bytes > 0 => {
                    format!(", and {} of shaders", number::size(bytes))
                }
                _ => String::new(),
            };
            ui.separator();
            ui.label(format!("{} selected: {size}{packages}{shaders}", grouped(selected as u64)))
                .on_hover_text(
                    "The selection with all that it manages. A shared package is counted once. The shaders are those that only it uses, which would leave with it.",
                );
        }
    }

    fn activity(&mut self, ui: &mut Ui, busy: bool) {
        self.busy_since = busy.then(|| self.busy_since.unwrap_or_else(Instant::now));
        match self.busy_since.map(|since| SPINNER_DELAY.checked_sub(since.elapsed())) {
            Some(Some(wait)) => ui.ctx().request_repaint_after(wait),
            Some(None) => _ = ui.spinner(),
            None => {}
        }
        if let Some((remark, left)) = self
            .remark
            .as_ref()
            .and_then(|(remark, since)| Some((remark, REMARK_TIME.checked_sub(since.elapsed())?)))
        {
            widgets::line(ui, widgets::foreign(remark).color(palette(ui).accent));
            ui.ctx().request_repaint_after(left);
        }
    }
}

fn warnings(ui: &mut Ui, shared: &ViewContext<'_>) {
    let (of_build, of_packages) =
        (shared.session.build.warnings(), contents::warnings(&shared.session.build));
    let count = of_build.len() + of_packages.len();
    if count == 0 {
        return;
    }
    let warnings = of_build.iter().map(ToString::to_string).chain(of_packages.iter().cloned());
    let [icon, label] = [glyph(Icon::TriangleAlert), counted(count, "warning")]
        .map(|text| RichText::new(text).color(palette(ui).warning));
    widgets::popup(
        &ui.add(Button::new((icon, label)).frame_when_inactive(false)).accessible_name("Warnings"),
        |ui| {
            ui.set_width(520.0);
            ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                for (index, warning) in warnings.take(MAX_WARNINGS_SHOWN).enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    let text = Label::new(widgets::foreign(&warning));
                    widgets::unstretched(ui, |ui| ui.add(text.wrap().selectable(true)));
                }
                if count > MAX_WARNINGS_SHOWN {
                    ui.weak("`cookscope info` lists the rest.");
                }
            });
        },
    );
}

fn management(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let (management, current) = (shared.session.build.management(), &shared.session.options);
    let extras = [
        (current.all_maps, ", every map"),
        (management.what_if().is_some(), ", what-if"),
        (management.what_if().is_none() && management.chunks_are_predicted(), ", chunks predicted"),
    ];
    let extras: String = extras
        .iter()
        .filter(|extra| extra.0 && management.source() == Source::Computed)
        .map(|extra| extra.1)
        .collect();
    let assumed = match management.assumed_count() {
        0 => String::new(),
        count => format!(", {} as if registered", crate::report::number::counted(count, "map")),
    };
    let label = format!("Management: {}{extras}{assumed}", management.source().as_str());
    let button = ui
        .add(Button::new((glyph(Icon::Workflow), &label)).frame_when_inactive(false))
        .accessible_name(&label);
    widgets::popup(&button.on_hover_text("Where the management graph comes from"), |ui| {
        ui.set_width(330.0);
        if management.source() == Source::Unavailable {
            widgets::wrapped(ui, crate::Cause::Graph.explanation());
            return;
        }
        if management.what_if().is_some() {
            widgets::wrapped(
                ui,
                "A what-if is always computed. Reset it to see what the cooker recorded.",
            );
            ui.separator();
        }
        let mut options = current.clone();
        for (mode, label, help) in [
            (
                Mode::Auto,
                "Automatic",
                "Recorded if the cook has any manage edges, otherwise computed.",
            ),
            (Mode::Recorded, "Recorded", "The manage edges that the cooker wrote."),
            (
                Mode::Computed,
                "Computed",
                "Rebuilt from today's settings and labels, with chunks predicted.",
            ),
        ] {
            ui.radio_value(&mut options.management, mode, label);
            facts::note(ui, help);
        }
        ui.separator();
        let look = Command::AllMaps.look();
        if ui.checkbox(&mut options.all_maps, look.label).on_hover_text(look.tooltip).changed()
            && options.all_maps
        {
            shared.actions.push(Command::AllMaps.into());
            ui.close();
        } else if options != *current {
            options.all_maps &= options.management != Mode::Recorded;
            shared.actions.push(Action::SetOptions(options.into()));
            ui.close();
        }
    });
}
