//! The Overview: totals, a plan, where the bytes are, the findings, and a budget. Every line leads to its rows.

mod budget;
mod findings;
mod line;
mod measured;
mod plan;
mod plan_chart;
mod plan_step;
mod size;
mod textures;

use egui::{RichText, ScrollArea, Ui, vec2};
use line::{LINE_HEIGHT, Line, line};

use super::View;
use crate::audit::size::overview::{Overview, Share};
use crate::audit::{GroupBy, Node};
use crate::report::{counted, grouped, size_or_dash};
use crate::ui::kit::{Job, facts, palette, widgets};
use crate::ui::state::{Action, Command, ViewContext, command_button, node_menu, save_buttons};

const MAX_SHARES: usize = 7;
/// A narrower view has one column.
const TWO_COLUMNS: f32 = 760.0;

#[derive(Default)]
pub(super) struct OverviewView {
    overview: Job<(), Overview>,
    budget: budget::BudgetPanel,

    plan: plan::PlanPanel,
    size: size::SizePanel,
    measured: measured::MeasuredPanel,
    textures: textures::TexturesPage,
}

fn package_line(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    node: Node,
    note: &str,
    bytes: Option<u64>,
    largest: Option<u64>,
) {
    let build = &shared.session.build;
    let (colour, name) = (Some(palette(ui).node(build, node)), &node.short_name(build));
    let response =
        line(ui, Line { colour, name, note, size: &size_or_dash(bytes), bytes, largest });
    if response.clicked() {
        shared.selection.only(node);
        shared.actions.extend(
            widgets::is_double_click(&response, node).then(|| Action::Audit([node].into())),
        );
    }
    node_menu::attach(&response, node, shared);
}

impl View for OverviewView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        if shared.place.shows_textures {
            return self.textures.update(shared);
        }
        self.measured.update(shared);
        let baseline = shared.baseline;
        shared.ask(&mut self.overview, (), |build, (), _| Ok(Overview::of(build)));
        self.budget.update(shared, baseline);
        self.size.update(shared);

        self.plan.update(shared);
    }

    fn status(&self) -> String {
        let counts = [(self.plan.step_count(), "step"), (self.plan.finding_count(), "finding")];
        Vec::from_iter(counts.into_iter().filter_map(|(count, noun)| Some(counted(count?, noun))))
            .join(", ")
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let baseline = shared.baseline;
        ui.horizontal(|ui| {
            for (is_textures, title) in [(false, "Plan"), (true, "Smaller Textures")] {
                let tab = ui.add(egui::Button::selectable(
                    shared.place.shows_textures == is_textures,
                    title,
                ));
                if tab.accessible_name(format!("Page {title}")).clicked() {
                    shared.place.shows_textures = is_textures;
                }
            }
            ui.add_space(8.0);
            if shared.place.shows_textures {
                command_button(ui, Command::ChangeTextures, true, shared.actions);
                return crate::ui::state::what_if_buttons(ui, shared);
            }
            self.measured.menu(ui, shared);
            command_button(ui, Command::CheckBudget, true, shared.actions);
            ui.add_space(8.0);
            baseline.picker(ui, shared.session, shared.actions);
            save_buttons(ui, shared.actions);
        });
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        if shared.place.shows_textures {
            return self.textures.show(ui, shared);
        }
        let baseline = shared.baseline;
        let Some(overview) = self.overview.answer() else {
            return widgets::empty_state(ui, "Looking the build over", "", |ui| drop(ui.spinner()));
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            egui::Frame::NONE.inner_margin(egui::Margin::symmetric(16, 12)).show(ui, |ui| {
                self.size.headline(ui, shared);
                let count = if ui.available_width() >= TWO_COLUMNS { 2 } else { 1 };
                ui.spacing_mut().item_spacing.x = 26.0;
                ui.columns(count, |columns| {
                    columns.iter_mut().for_each(|column| {
                        (column.spacing_mut().item_spacing, column.spacing_mut().interact_size.y) =
                            (vec2(6.0, 2.0), LINE_HEIGHT);
                    });
                    self.budget.show(&mut columns[0], shared, baseline);
                    columns[0].with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                        self.plan.show(ui, shared, self.size.has_install_size())
                    });

                    self.measured.show(&mut columns[count - 1], shared);
                    self.size.parts(&mut columns[count - 1], shared);
                    sizes(&mut columns[count - 1], shared, overview);
                });
            });
        });
    }

    fn needs_baseline(&self) -> bool {
        true
    }
}

fn sizes(ui: &mut Ui, shared: &mut ViewContext<'_>, overview: &Overview) {
    let build = shared.session.build.clone();
    for (by, shares) in [
        (GroupBy::Class, &overview.classes),
        (GroupBy::Folder, &overview.folders),
        (GroupBy::Chunk, &overview.chunks),
    ] {
        if shares.len() < 2 {
            continue;
        }
        facts::section(ui, &format!("Disk size, by {}", by.key()));
        let mut largest: Vec<&Share> = shares.iter().collect();
        largest.sort_by_key(|share| {
            std::cmp::Reverse(share.amount.bytes.filter(|_| shares.len() > MAX_SHARES))
        });
        let most = shares.iter().filter_map(|share| share.amount.bytes).max();
        for Share { name, amount, rows } in largest.into_iter().take(MAX_SHARES) {
            let colour = (by == GroupBy::Class).then(|| palette(ui).class(name));
            let response = line(
                ui,
                Line {
                    colour,
                    name,
                    note: "",
                    size: &size_or_dash(amount.bytes),
                    bytes: amount.bytes,
                    largest: most,
                },
            )
            .on_hover_text(counted(amount.packages, "package"));
            shared.actions.extend(response.clicked().then(|| Action::ListOnly(rows.clone())));
        }
        if shares.len() > MAX_SHARES {
            ui.label(
                RichText::new(format!(
                    "and {} more in the Size Map",
                    grouped((shares.len() - MAX_SHARES) as u64)
                ))
                .small()
                .weak(),
            );
        }
    }
    if let Some(&first) = overview.largest.first() {
        facts::section(ui, "The largest on disk");
        for &package in overview.largest.iter().take(MAX_SHARES) {
            package_line(
                ui,
                shared,
                Node::Package(package),
                "",
                build.registry().size(package),
                build.registry().size(first),
            );
        }
    }
}
