//! The headline sizes of the Overview, and the top of the size tree under them.

use egui::{Sense, Ui};

use super::Line;
use super::line::line;
use crate::audit::{BuildSize, Node};
use crate::report::{
    coverage_title, grouped, marked_size, shipped_caveat, shipped_explanation, size_or_dash,
};
use crate::ui::kit::{Job, facts, foreign, widgets};
use crate::ui::state::{Action, MapPlace, ViewContext};
use crate::{Build, Progress};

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
    install: crate::Value,
    parts: Vec<TopPart>,
    notes: Vec<String>,
}

#[derive(Default)]
pub(super) struct SizePanel {
    top: Job<(), Top>,
}

fn top(build: &Build, (): &(), progress: &Progress) -> crate::Result<Top> {
    let size = BuildSize::of(build, progress)?;
    let parts = size.all().parts().map(|part| {
        let largest = part.largest_leaf();
        TopPart {
            name: part.name(build).into_owned(),
            bytes: part.bytes(),
            size: marked_size(part.size()),
            largest: largest.name(build).into_owned(),
            package: largest.package().map(Node::Package),
        }
    });
    let total = marked_size(size.all().size());
    Ok(Top {
        title: format!("{}: {total}", coverage_title(size.coverage)),
        install: size.install,
        parts: parts.collect(),
        notes: size.caveats.iter().map(ToString::to_string).collect(),
    })
}

impl SizePanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        shared.ask(&mut self.top, (), top);
    }

    pub fn has_install_size(&self) -> bool {
        self.top.answer().is_some_and(|top| top.install.number().is_some())
    }

    /// The three sizes side by side. A click on the install size opens its tree.
    pub fn headline(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let summary = &shared.session.summary;
        ui.horizontal_wrapped(|ui| {
            let install = match self.top.answer() {
                Some(top) => &marked_size(top.install),
                None if self.top.failure().is_some() => "—",
                None => "…",
            };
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
            widgets::figure(ui, &title, &marked_size(summary.shipped))
                .on_hover_text(foreign(&shipped_explanation(summary)));
            widgets::figure(ui, "Disk size", &marked_size(summary.cooked))
                .on_hover_text("The packages, before compression.");
            widgets::figure(ui, "Packages", &grouped(summary.cooked_packages as u64));
        });
    }

    pub fn parts(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let Some(top) = self.top.answer() else {
            facts::section(ui, "Where the bytes go");
            return self.top.explain(ui, "Measuring…");
        };
        if top.parts.is_empty() {
            return;
        }
        facts::section(ui, &top.title);
        let largest = top.parts.first().map(|part| part.bytes);
        // One more part takes no more room than the line for the rest would.
        let listed = if top.parts.len() == MAX_PARTS + 1 { MAX_PARTS + 1 } else { MAX_PARTS };
        for part in top.parts.iter().take(listed) {
            let response = line(
                ui,
                Line {
                    colour: None,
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
            top.parts.iter().skip(listed).map(|part| part.bytes).reduce(u64::saturating_add)
        {
            let name = format!("{} smaller parts", grouped((top.parts.len() - MAX_PARTS) as u64));
            let rest = Line {
                colour: None,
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
        widgets::unstretched(ui, |ui| top.notes.iter().for_each(|note| facts::note(ui, note)));
    }
}
