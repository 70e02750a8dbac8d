//! What the details panel shows while nothing is selected: the build's size, and what to look at in it.

use std::cmp::Reverse;

use egui::{Align, Layout, Ui};
use lucide_icons::Icon;

use super::node_link::link_for;
use crate::audit::memory::heaviest::by_load;
use crate::audit::memory::loads::{Loads, Weight};
use crate::audit::memory::softness::is_blueprint;
use crate::audit::{Node, contents};
use crate::registry::{Origin, PackageId};
use crate::report::{grouped, left_out_amount, number, shipped_caveat, shipped_explanation};
use crate::ui::kit::Job;
use crate::ui::kit::facts::{self, fact, section};
use crate::ui::kit::widgets::{self, foreign};
use crate::ui::state::{Action, MapPlace, ViewContext, ViewId};
use crate::{Build, BuildKind, Progress, Value};

const MAX_LISTED: usize = 4;
const MAX_MAPS: usize = 2;
/// In a larger build, looking into every package waits until the user asks.
const SMALL_BUILD_PACKAGES: usize = 10_000;

type Listed = Vec<(PackageId, Value)>;

#[derive(Default)]
pub(super) struct BuildPanel {
    largest: Job<(), Listed>,
    heaviest: Job<(), Listed>,
    wants_heaviest: bool,
}

fn largest(build: &Build, (): &(), _: &Progress) -> crate::Result<Listed> {
    let (registry, mut largest) = (build.registry(), std::collections::BinaryHeap::new());
    for (package, size) in
        registry.cooked_packages().filter_map(|package| Some((package, registry.size(package)?)))
    {
        largest.push((Reverse(size), package));
        if largest.len() > MAX_LISTED {
            largest.pop();
        }
    }
    Ok(largest
        .into_sorted_vec()
        .into_iter()
        .map(|(_, package)| (package, build.cooked_size(package)))
        .collect())
}

fn heaviest(build: &Build, (): &(), progress: &Progress) -> crate::Result<Listed> {
    let loads = Loads::read(build, progress)?;
    let (blueprints, maps): (Vec<_>, Vec<_>) =
        by_load(build, loads).into_iter().partition(|&asset| is_blueprint(build, asset));
    let assets = maps.into_iter().take(MAX_MAPS).chain(blueprints.into_iter().take(MAX_LISTED));
    let weighed = assets.map(|asset| (asset, loads.total(build, asset, Weight::FullyStreamed)));
    let mut listed = Vec::from_iter(weighed.filter(|(_, memory)| memory.counted() > 0));
    listed.sort_by_key(|(_, memory)| Reverse(memory.counted()));
    Ok(listed)
}

fn list(ui: &mut Ui, shared: &mut ViewContext<'_>, title: &str, listed: &Listed) {
    if !listed.is_empty() {
        section(ui, title);
    }
    for &(package, size) in listed {
        link_for(ui, shared, Node::Package(package), &number::marked_size(size), Some("Look at"));
    }
}

fn sizes(ui: &mut Ui, shared: &ViewContext<'_>) {
    let (build, summary) = (&shared.session.build, &shared.session.summary);
    let is_source = build.info().kind == BuildKind::Editor || summary.sizes == Some(Origin::Source);
    let title = match summary.sizes {
        _ if is_source => "Source size",
        Some(Origin::Derived) => "Disk size, derived",
        _ => "Disk size",
    };
    fact(ui, title, &number::marked_size(summary.cooked));
    if summary.shipped.number().is_some() {
        fact(ui, "Shipped size", &number::marked_size(summary.shipped))
            .on_hover_text(foreign(&shipped_explanation(summary)));
    }
    if let Some(caveat) = shipped_caveat(summary) {
        ui.with_layout(Layout::top_down(Align::Max), |ui| facts::note(ui, &caveat));
    }
    fact(ui, "Packages", &grouped(summary.cooked_packages as u64));
    if let (Some(Origin::Recorded), count @ 1..) =
        (summary.sizes, summary.packages - summary.cooked_packages)
    {
        fact(ui, "Not cooked, in the whole build", &grouped(count as u64))
            .on_hover_text(crate::Cause::NotCooked.explanation());
    }
    if let Some(amount) = left_out_amount(summary) {
        fact(ui, "Cooked, not staged", &grouped(summary.left_out_packages as u64))
            .on_hover_text(amount);
    }
}

impl BuildPanel {
    fn show_heaviest(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        const TITLE: &str = "What loads the most";
        let build = &shared.session.build;
        self.wants_heaviest |= build.registry().packages().len() <= SMALL_BUILD_PACKAGES
            || contents::known(build).is_some();
        if self.wants_heaviest {
            shared.ask(&mut self.heaviest, (), heaviest);
        }
        if let Some(listed) = self.heaviest.answer() {
            return list(ui, shared, TITLE, listed);
        }
        section(ui, TITLE);
        if self.wants_heaviest {
            self.heaviest.explain(ui, "Looking inside the packages…");
        } else {
            self.wants_heaviest =
                widgets::button(ui, Icon::Search, "Look into every package", true).clicked();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        shared.ask(&mut self.largest, (), largest);
        let build = &shared.session.build;
        facts::title(ui, &build.info().platform);
        sizes(ui, shared);
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let breakdown = widgets::button(ui, Icon::LayoutDashboard, "Where the bytes go", true);
            if breakdown
                .on_hover_text(
                    "Show the whole build in the Size Map, with its shaders, movies and binaries",
                )
                .clicked()
            {
                shared.actions.push(Action::ShowMap(MapPlace::in_whole_build([])));
            }
            if shared.place.view != ViewId::OVERVIEW
                && widgets::button(ui, Icon::Scissors, "What to cut", true).clicked()
            {
                shared.actions.push(Action::Show(ViewId::OVERVIEW));
            }
        });
        if let Some(listed) = self.largest.answer() {
            list(ui, shared, "The largest on disk", listed);
        }
        if build.registry().has_graph() {
            self.show_heaviest(ui, shared);
        }
        ui.add_space(6.0);
        facts::note(ui, "Select an asset to see what it costs and why it ships.");
        facts::folding(ui, "Read from", "read from", false, |ui| {
            let folder = (!build.info().has_registry_file).then_some(&build.info().path);
            folder
                .into_iter()
                .chain(build.registry_files())
                .chain(build.settings_files())
                .for_each(|path| facts::path(ui, path));
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Cook, HARD, short_names};
    use crate::manage::Mode;

    #[test]
    fn maps_and_blueprints_are_listed_together_by_their_load() {
        let mut cook = Cook::new("");
        cook.add("/Game/Menu", "World", 10).add("/Game/Arena", "World", 900);
        cook.add("/Game/Boss", "Blueprint", 10).add("/Game/Mesh", "SkeletalMesh", 500);
        let build = cook.edges("Boss", HARD, "Mesh").open(Mode::Auto);
        let listed = heaviest(&build, &(), &Progress::default()).unwrap();
        let nodes = listed.iter().map(|&(package, _)| Node::Package(package));
        assert_eq!(short_names(&build, nodes), "Arena Boss Menu");
    }
}
