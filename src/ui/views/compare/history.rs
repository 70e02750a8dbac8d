//! The history above a comparison: the size over a folder of snapshots, and that of the selected asset.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::history_chart;
use crate::audit::Budget;
use crate::history::stack::{OTHERS, Stack, StackBy};
use crate::history::{AssetHistory, History, HistoryBuild};
use crate::report::{change, counted, date_text, first_shipped_text, marked_size, signed};
use crate::ui::kit::{Job, facts, foreign, glyph, palette, widgets};
use crate::ui::state::{Action, ViewContext};
use crate::{Cause, Value};

const LEGEND_WIDTH: f32 = 190.0;
const MAX_SKIPPED_SHOWN: usize = 12;

struct Charted {
    history: Arc<History>,
    stacks: [(StackBy, Stack); 3],
}

#[derive(Default)]
pub(super) struct HistoryPanel {
    /// The question is the folder, and the count of the times that it was asked for.
    charted: Job<(PathBuf, usize), Charted>,
    by: StackBy,
    /// The build that is compared with the one before it.
    jump: Option<usize>,
    asset: Job<String, (AssetHistory, Stack)>,
}

impl HistoryPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let question = shared.picks.history.clone().map(|folder| (folder, shared.picks.checks));
        if self.charted.question().is_some_and(|asked| Some(asked) != question.as_ref()) {
            *self = Self { by: self.by, ..Self::default() };
        }
        let (Some(question), budget) = (question, shared.picks.budget.clone()) else { return };
        shared.ask(&mut self.charted, question, |build, (folder, _), progress| {
            let history =
                History::of(std::slice::from_ref(folder), Some(&build.info().platform), progress)?;
            // The Overview says why a budget cannot be read.
            let budget = budget.and_then(|file| Budget::load(file).ok()).map(|(budget, _)| budget);
            let stacks = StackBy::ALL.map(|by| (by, Stack::of(&history, by, budget.as_ref())));
            Ok(Charted { history: Arc::new(history), stacks })
        });

        let Some(history) = self.charted.answer().map(|charted| charted.history.clone()) else {
            return;
        };
        let package = shared
            .focused_package()
            .filter(|_| shared.selection.nodes().len() == 1 && shared.prefs.details_open);
        let name =
            package.map(|package| shared.session.build.registry().name(package).into_owned());
        if self.asset.question() != name.as_ref() {
            self.asset = Job::default();
        }
        if let Some(name) = name {
            self.asset.ask(shared.workers, name, move |name, progress| {
                let asset = history.of_asset(name, progress)?;
                let stack = Stack::of_asset(&history, &asset);
                Ok((asset, stack))
            });
        }
    }

    /// The two snapshots to compare, in place of the baseline and the open build.
    pub fn jump(&self) -> Option<[HistoryBuild; 2]> {
        let (history, at) = (&self.charted.answer()?.history, self.jump?);
        Some([at - 1, at].map(|at| history.builds[at].clone()))
    }

    fn heading(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        widgets::caption(ui, "History");
        if let Some(Charted { history, .. }) = self.charted.answer() {
            for by in StackBy::ALL {
                let button = ui.add(Button::selectable(self.by == by, format!("By {}", by.key())));
                if button
                    .accessible_name(format!("Stack by {}", by.key()))
                    .on_hover_text(by.title())
                    .clicked()
                {
                    self.by = by;
                }
            }
            if !history.skipped.is_empty() {
                let words = format!(
                    "{} {} skipped",
                    glyph(Icon::TriangleAlert),
                    counted(history.skipped.len(), "file")
                );
                ui.label(RichText::new(words).color(palette(ui).warning)).on_hover_ui(|ui| {
                    history
                        .skipped
                        .iter()
                        .take(MAX_SKIPPED_SHOWN)
                        .for_each(|why| drop(ui.label(foreign(why))));
                });
            }
        }
        widgets::at_right(ui, |ui| {
            let close = widgets::icon_button(ui, Icon::X, "Close the history");
            shared.actions.extend(
                close
                    .on_hover_text("Close the history")
                    .clicked()
                    .then_some(Action::SetHistory(None)),
            );
            match self.jump() {
                Some([old, new]) => {
                    if widgets::button(ui, Icon::Undo2, "Back to the open build", true).clicked() {
                        self.jump = None;
                    }
                    widgets::line(
                        ui,
                        foreign(&format!("Below: from {} to {}", old.label, new.label)).strong(),
                    );
                }
                None => drop(widgets::line(
                    ui,
                    RichText::new("Click a build to compare it with the one before.").weak(),
                )),
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        ui.horizontal(|ui| self.heading(ui, shared));
        let Some(Charted { history, stacks }) = self.charted.answer() else {
            return self.charted.explain(ui, "Reading the snapshots…");
        };
        let Some((_, stack)) = stacks.iter().find(|(by, _)| *by == self.by) else { return };
        let colours = colours(ui, self.by, stack);
        let size = ui.available_size() - vec2(LEGEND_WIDTH, 0.0);
        ui.horizontal_top(|ui| {
            let (response, hovered) = history_chart::show(
                ui,
                stack,
                &notes(history, stack),
                &colours,
                size.max(vec2(120.0, 60.0)),
                self.jump,
            );
            if let Some(at) = hovered {
                if response.clicked() && at > 0 {
                    self.jump = Some(at);
                }
                response.on_hover_ui_at_pointer(|ui| describe(ui, history, stack, at));
            }
            ui.vertical(|ui| legend(ui, self.by, stack, &colours));
        });
    }

    /// The selected asset in each build, for the details panel.
    pub fn show_asset(&self, ui: &mut Ui, shared: &ViewContext<'_>) {
        let (Some(Charted { history, .. }), Some(node)) =
            (self.charted.answer(), shared.selection.focus())
        else {
            return;
        };
        if self.asset.question().is_none() {
            return;
        }
        facts::section(ui, "Its disk size over time");
        match self.asset.answer() {
            Some((asset, stack)) => {
                let colour = palette(ui).node(&shared.session.build, node);
                let size = vec2(ui.available_width(), 110.0);
                if let (response, Some(at)) = history_chart::show(
                    ui,
                    stack,
                    &notes(history, stack),
                    &[colour],
                    size,
                    asset.first_shipped(),
                ) {
                    response.on_hover_ui_at_pointer(|ui| describe(ui, history, stack, at));
                }
                widgets::wrapped(ui, foreign(&first_shipped_text(history, asset)));
            }
            None if self.asset.progress().is_some() => facts::note(ui, "Opening each snapshot…"),
            None if self.asset.is_stopped() => {
                facts::note(ui, "Opening the snapshots was stopped.")
            }
            None => facts::note(ui, "No snapshot that could be opened has it."),
        }
        ui.separator();
    }
}

/// A class has the colour that it has in every view, and a darker one if another has taken that.
fn colours(ui: &Ui, by: StackBy, stack: &Stack) -> Vec<egui::Color32> {
    let (palette, mut colours) = (palette(ui), Vec::new());
    for (name, in_turn) in stack.layers.iter().zip(palette.layers()) {
        let mut colour = match by {
            _ if name == OTHERS => palette.weak,
            StackBy::Class => palette.class(name),
            _ => in_turn,
        };
        for _ in 0..colours.len() {
            if colours.contains(&colour) {
                colour = colour.lerp_to_gamma(palette.canvas, 0.4);
            }
        }
        colours.push(colour);
    }
    colours
}

fn height(history: &History, stack: &Stack, at: usize) -> Value {
    let cause = history.builds[at].is_incomplete().then_some(Cause::Other);
    Value::known_or(stack.height(at), || Cause::NotInSnapshot).at_least(cause)
}

/// Empty for the first build, and where either size is not exact.
fn change_text(history: &History, stack: &Stack, at: usize) -> String {
    let since = at
        .checked_sub(1)
        .and_then(|before| change(height(history, stack, before), height(history, stack, at)));
    since.map(|bytes| signed(Some(bytes))).unwrap_or_default()
}

/// Each build's day, and its change.
fn notes(history: &History, stack: &Stack) -> Vec<[String; 2]> {
    let day = |build| date_text(build).split(' ').next().unwrap_or_default().to_owned();
    history
        .builds
        .iter()
        .enumerate()
        .map(|(at, build)| [day(build), change_text(history, stack, at)])
        .collect()
}

fn describe(ui: &mut Ui, history: &History, stack: &Stack, at: usize) {
    let build = &history.builds[at];
    ui.label(foreign(&build.label).strong());
    ui.weak(date_text(build));
    ui.label(format!(
        "{}  {}",
        marked_size(height(history, stack, at)),
        change_text(history, stack, at)
    ));
}

fn legend(ui: &mut Ui, by: StackBy, stack: &Stack, colours: &[egui::Color32]) {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 15.0);
    widgets::caption(ui, by.title());
    for (name, colour) in stack.legend(colours, palette(ui).error, palette(ui).strong) {
        ui.horizontal(|ui| {
            widgets::swatch(ui, colour);
            widgets::line(ui, foreign(&name).small());
        });
    }
    if stack.layers.is_empty() {
        facts::note(ui, "These snapshots hold no such sizes.");
    }
}
