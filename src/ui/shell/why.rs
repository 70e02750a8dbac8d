//! Why the selection ships and what cutting it saves, in the details panel; and what cutting one
//! reference does, in a dialog.

use std::sync::Arc;

use egui::{Label, RichText, Ui};

use super::node_link::link;
use crate::audit::links::places::Places;
use crate::audit::links::reasons;
use crate::audit::links::uncooked::Uncooked;
use crate::audit::links::why::edges_of;
use crate::audit::{self, Link, Node, ReferenceKind, Saving, Why, shaders};
use crate::mount::path;
use crate::registry::{Implied, PackageId};
use crate::report::{
    UPPER_BOUND, absence_text, chain_text, grouped, link_places, places_text, reason_text,
    remedy_text, saving_caveats, saving_text, uncooked_text,
};
use crate::ui::kit::{Job, note, palette, section, widgets};
use crate::ui::state::{Action, ViewContext, place_list};
use crate::{Build, Progress};

const MORE_CHAINS: usize = 8;
/// A longer chain shows its two ends.
const MAX_LINKS: usize = 14;

struct Answer {
    /// For a single package.
    why: Option<Why>,
    /// For two: from one to the other, or else back.
    path: Option<Option<Vec<Link>>>,
    /// For the links of the first chain, or of the path.
    places: Places,
    count: usize,
    saving: Saving,
    caveats: Vec<String>,
    has_all_chains: bool,
    /// For a single package that is not cooked: why not, in words.
    absence: Option<String>,
    /// For one that is: what to change so that it leaves.
    remedy: Option<String>,
}

#[derive(Default)]
pub(super) struct WhyPanel {
    /// The selection's revision, whether it is expanded, and whether the shaders have been read.
    asking: Job<(u64, bool, bool), Option<Answer>>,
    /// The selection for which more chains were asked.
    expanded: Option<u64>,
}

fn answer(
    build: &Build,
    selection: &[Node],
    has_all_chains: bool,
    progress: &Progress,
) -> crate::Result<Option<Answer>> {
    let packages: Vec<PackageId> = selection
        .iter()
        .filter(|node| !node.is_native(build))
        .filter_map(|node| node.package(build))
        .collect();
    if packages.is_empty() {
        return Ok(None);
    }
    reasons::read(build, progress)?;
    let (why, path) = match packages[..] {
        [only] => {
            (Some(audit::why(build, only, if has_all_chains { MORE_CHAINS } else { 1 })), None)
        }
        [a, b] => (None, Some(audit::path(build, a, b).or_else(|| audit::path(build, b, a)))),
        _ => (None, None),
    };
    // The answer does not wait for the shaders. It is asked for again once they are read.
    let Ok(saving) = Saving::of(build, &packages) else { return Ok(None) };
    let uncooked = why
        .as_ref()
        .filter(|_| !build.registry().ships(packages[0]))
        .and_then(|_| Uncooked::of(build, &build.registry().name(packages[0]), progress).ok());
    let shown = why.as_ref().map(|why| &why.chain).or(path.as_ref().and_then(Option::as_ref));
    let edges = shown.into_iter().flat_map(|chain| {
        edges_of(chain).zip(1..).filter(|&(_, at)| is_shown(at, chain.len())).map(|(edge, _)| edge)
    });
    Ok(Some(Answer {
        places: Places::read(build, edges, progress)?,
        absence: uncooked.as_ref().map(uncooked_text),
        remedy: why.as_ref().and_then(|why| remedy_text(build, why, file_name)),
        why,
        path,
        count: packages.len(),
        caveats: saving_caveats(build, &saving),
        saving,
        has_all_chains,
    }))
}

/// Whether a link lies at one of the two ends that a long chain shows.
fn is_shown(at: usize, length: usize) -> bool {
    at < MAX_LINKS / 2 || at + MAX_LINKS / 2 >= length
}

fn chain(ui: &mut Ui, shared: &mut ViewContext<'_>, links: &[Link], places: &Places) {
    for (at, step) in links.iter().enumerate() {
        if is_shown(at, links.len()) {
            // The place lies in the package above, and so it stands between the two.
            if let Some(text) = places_text(link_places(places, links, at)) {
                let label = ui
                    .indent(at, |ui| widgets::wrapped(ui, widgets::foreign(&text).small().weak()))
                    .inner;
                label.on_hover_ui(|ui| place_list::show(ui, link_places(places, links, at)));
            }
            link(
                ui,
                shared,
                Node::Package(step.package),
                step.implied
                    .map(Implied::label)
                    .or(step.kind.map(ReferenceKind::as_str))
                    .unwrap_or_default(),
            );
        } else if at == MAX_LINKS / 2 {
            ui.weak(format!("… {} more", grouped((links.len() - MAX_LINKS) as u64)));
        }
    }
}

impl WhyPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let revision = shared.selection.revision();
        let is_expanded = self.expanded == Some(revision);
        let question = (revision, is_expanded, shaders::known(&shared.session.build).is_some());
        let selection = shared.selection.nodes().clone();
        shared.ask(&mut self.asking, question, move |build, _, progress| {
            answer(build, &selection, is_expanded, progress)
        });
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let Some(Some(Answer {
            why,
            path,
            places,
            count,
            saving,
            caveats,
            has_all_chains,
            absence,
            remedy,
        })) = self.asking.success()
        else {
            return;
        };
        let build = shared.session.build.clone();
        match (why, path) {
            (Some(why), _) if why.chain.is_empty() => {
                section(ui, "Why it is not cooked");
                note(ui, absence.as_deref().unwrap_or(absence_text(why)));
                chain(ui, shared, &why.referencers, places);
                return;
            }
            (Some(why), _) => {
                let is_staged =
                    why.chain.last().is_none_or(|step| build.left_out_by(step.package).is_none());
                section(ui, if is_staged { "Why it ships" } else { "Why it is cooked" });
                chain(ui, shared, &why.chain, places);
                note(
                    ui,
                    &format!(
                        "{} is a root: {}.",
                        Node::Package(why.chain[0].package).short_name(&build),
                        reason_text(&build, why, file_name)
                    ),
                );
                remedy.iter().for_each(|sentence| note(ui, sentence));
                if *has_all_chains {
                    why.others.iter().for_each(|other| {
                        note(ui, &format!("Also: {}", chain_text(&build, other, None)))
                    });
                } else if !why.others.is_empty() && ui.small_button("Other chains").clicked() {
                    self.expanded = Some(shared.selection.revision());
                }
            }
            (None, Some(path)) => {
                section(ui, "Path between the two");
                match path {
                    Some(links) => chain(ui, shared, links, places),
                    None => note(ui, "Neither leads to the other in the game."),
                }
            }
            (None, None) => {}
        }
        if *count > 1 || saving.packages.len() > 1 || !saving.uncertain.is_empty() {
            section(
                ui,
                &if *count > 1 {
                    format!("If these {} are cut", grouped(*count as u64))
                } else {
                    "If it is cut".to_owned()
                },
            );
            let label = Label::new(RichText::new(saving_text(saving)).color(palette(ui).accent))
                .wrap()
                .sense(egui::Sense::click());
            if ui
                .add(label)
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .on_hover_text(format!("Click to list them. {UPPER_BOUND}"))
                .clicked()
            {
                shared.actions.push(Action::Audit(nodes(&saving.packages)));
            }
            caveats.iter().for_each(|sentence| note(ui, sentence));
            if caveats.is_empty() {
                note(ui, "At most; code can keep some.");
            }
        }
    }
}

fn nodes(packages: &[PackageId]) -> Arc<[Node]> {
    packages.iter().copied().map(Node::Package).collect()
}

fn file_name(file: &str) -> &str {
    path::file_name(path::without_container(file))
}
