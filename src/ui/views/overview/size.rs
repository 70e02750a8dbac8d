//! The headline sizes of the Overview, and the top of the size tree under them.

use egui::{Sense, Ui};

use super::line::{Line, line};
use crate::audit::{BuildSize, Missing, Node};
use crate::report::number::{grouped, size_or_dash};
use crate::report::{
    coverage_title, estimated_size, install_text, shipped_caveat, shipped_explanation, shipped_size,
};
use crate::ui::kit::facts;
use crate::ui::kit::task::Latest;
use crate::ui::kit::theme::palette;
use crate::ui::kit::widgets::{self, foreign};
use crate::ui::state::action::Action;
use crate::ui::state::context::ViewContext;
use crate::ui::state::map_place::MapPlace;

const MAX_PARTS: usize = 10;

const INSTALL_HELP: &str = "Every file that a player gets: containers, binaries, movies and other loose files, \
without debug symbols. It needs a staged or packaged build, or an app package.";

/// A part at the top of the tree.
struct TopPart {
    name: String,
    bytes: u64,
    size: String,
    /// Its largest file or package, in words.
    largest: String,
    package: Option<Node>,
}

/// The size tree, reduced to what is drawn.
struct Top {
    title: String,
    install: String,
    parts: Vec<TopPart>,
    notes: Vec<String>,
}

#[derive(Default)]
pub(super) struct SizePanel {
    measuring: Latest<(), Option<Top>>,
    /// The inner one is `None` if measuring was cancelled.
    top: Option<Option<Top>>,
}

fn top(build: &crate::Build) -> Option<Top> {
    let size = BuildSize::unless_stopped(build)?;
    let parts = size.all().parts().map(|part| {
        let largest = part.largest_leaf();
        TopPart {
            name: part.name(build).into_owned(),
            bytes: part.bytes(),
            size: estimated_size(part.bytes(), part.is_estimate()),
            largest: largest.name(build).into_owned(),
            package: largest.package().map(Node::Package),
        }
    });
    let total = estimated_size(size.all().bytes(), size.all().is_estimate());
    Some(Top {
        title: format!("{}: {total}", coverage_title(size.coverage)),
        install: install_text(&size),
        parts: parts.collect(),
        notes: size.notes,
    })
}

impl SizePanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let measured = self.measuring.update(shared.workers, (), |()| {
            let build = shared.session.build.clone();
            move || top(&build)
        });
        self.top = measured.or(self.top.take());
    }

    /// The three sizes side by side. A click on the install size opens its tree.
    pub fn headline(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let summary = &shared.session.summary;
        ui.horizontal_wrapped(|ui| {
            let install = self
                .top
                .as_ref()
                .map_or("…", |top| top.as_ref().map_or("—", |top| &top.install));
            let install = widgets::figure(ui, "Install size", install).interact(Sense::CLICK);
            if install
                .on_hover_text(INSTALL_HELP)
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked()
            {
                shared.actions.push(Action::ShowMap(MapPlace::in_whole_build([])));
            }
            let title = shipped_caveat(summary)
                .map_or("Shipped size".to_owned(), |caveat| format!("Shipped size, {caveat}"));
            widgets::figure(ui, &title, &size_or_dash(shipped_size(summary)))
                .on_hover_text(foreign(&shipped_explanation(summary)));
            widgets::figure(ui, "Cooked size", &size_or_dash(summary.total_disk_bytes))
                .on_hover_text("The packages, before compression.");
            widgets::figure(ui, "Packages", &grouped(summary.cooked_packages as u64));
        });
    }

    pub fn parts(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let top = match &self.top {
            Some(Some(top)) if top.parts.is_empty() => return,
            Some(Some(top)) => top,
            unknown => {
                facts::section(ui, "Where the bytes go");
                return facts::note(
                    ui,
                    if unknown.is_some() {
                        Missing::Cancelled.explanation()
                    } else {
                        "Measuring…"
                    },
                );
            }
        };
        facts::section(ui, &top.title);
        let largest = top.parts.first().map(|part| part.bytes);
        for part in top.parts.iter().take(MAX_PARTS) {
            let colour = Some(palette(ui).size_part(&part.name));
            let response = line(
                ui,
                Line {
                    colour,
                    name: &part.name,
                    note: "",
                    size: &part.size,
                    bytes: Some(part.bytes),
                    largest,
                },
            );
            if response
                .on_hover_text(foreign(&format!(
                    "The largest in it is {}. Click to open it in the Size Map.",
                    part.largest
                )))
                .clicked()
            {
                part.package.into_iter().for_each(|package| shared.selection.only(package));
                shared.actions.push(Action::ShowMap(MapPlace::in_whole_build([part.name.clone()])));
            }
        }
        if let Some(bytes) =
            top.parts.iter().skip(MAX_PARTS).map(|part| part.bytes).reduce(u64::saturating_add)
        {
            let name = format!("{} smaller parts", grouped((top.parts.len() - MAX_PARTS) as u64));
            let rest = Line {
                colour: Some(palette(ui).weak),
                name: &name,
                note: "",
                size: &size_or_dash(Some(bytes)),
                bytes: Some(bytes),
                largest,
            };
            shared.actions.extend(
                line(ui, rest).clicked().then(|| Action::ShowMap(MapPlace::in_whole_build([]))),
            );
        }
        ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
            top.notes.iter().for_each(|note| facts::note(ui, note))
        });
    }
}
