//! What the details panel shows while nothing is selected: the facts of the whole build.

use egui::{Align, Layout, Ui};
use lucide_icons::Icon;

use crate::BuildKind;
use crate::registry::Origin;
use crate::report::{grouped, left_out_amount, number, shipped_caveat, shipped_explanation};
use crate::ui::kit::theme::FAMILIES;
use crate::ui::kit::{fact, facts, foreign, palette, section, widgets};
use crate::ui::state::{Action, MapPlace, ViewContext};

pub(super) fn show(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let (build, summary) = (&shared.session.build, &shared.session.summary);
    facts::title(ui, &build.info().platform);
    ui.weak("Select an asset to see its details.");
    section(ui, "This build");
    let known = |text: String| if build.registry().has_graph() { text } else { "—".to_owned() };
    let size = number::marked_size;
    let derived = |name: &str, origin| {
        if origin == Some(Origin::Derived) { format!("{name}, derived") } else { name.to_owned() }
    };
    let is_source = build.info().kind == BuildKind::Editor || summary.sizes == Some(Origin::Source);
    fact(
        ui,
        &derived(if is_source { "Source size" } else { "Cooked size" }, summary.sizes),
        &size(summary.cooked),
    );
    fact(ui, "Shipped size", &size(summary.shipped))
        .on_hover_text(foreign(&shipped_explanation(summary)));
    if let Some(caveat) = shipped_caveat(summary) {
        ui.with_layout(Layout::top_down(Align::Max), |ui| facts::note(ui, &caveat));
    }
    fact(
        ui,
        if is_source { "Packages" } else { "Cooked packages" },
        &grouped(summary.cooked_packages as u64),
    );
    if summary.sizes == Some(Origin::Recorded) {
        fact(ui, "Not cooked", &grouped((summary.packages - summary.cooked_packages) as u64));
    }
    if let Some(amount) = left_out_amount(summary) {
        fact(ui, "Cooked, not staged", &grouped(summary.left_out_packages as u64))
            .on_hover_text(amount);
    }
    fact(
        ui,
        &derived("Hard references", summary.references),
        &known(grouped(summary.edges.hard as u64)),
    );
    fact(
        ui,
        "Soft references",
        &if summary.references == Some(Origin::Derived) {
            "—".to_owned()
        } else {
            known(grouped(summary.edges.soft as u64))
        },
    );
    if summary.implied_references > 0 {
        fact(ui, "Implied references", &grouped(summary.implied_references as u64))
            .on_hover_text("To World Partition cells, external actors, what those place, and localized copies. The registry does not store them.");
    }
    fact(ui, "Manage edges", &known(grouped(summary.edges.manage as u64)));
    let chunks = Some(shared.session.chunks.len() as u64).filter(|&count| count > 0);
    fact(ui, "Chunks", &chunks.map_or_else(|| "—".to_owned(), grouped));
    ui.add_space(4.0);
    let breakdown = widgets::button(ui, Icon::LayoutDashboard, "Where the bytes go", true);
    if breakdown
        .on_hover_text(
            "Show the whole build in the Size Map, with its shaders, movies and binaries",
        )
        .clicked()
    {
        shared.actions.push(Action::ShowMap(MapPlace::in_whole_build([])));
    }
    section(ui, "Colours");
    ui.columns(2, |columns| {
        for (index, family) in FAMILIES.iter().enumerate() {
            columns[index % 2].horizontal(|ui| {
                widgets::swatch(ui, palette(ui).family(family));
                widgets::line(ui, family.name);
            });
        }
    });
    section(ui, "Read from");
    let folder = (!build.info().has_registry_file).then_some(&build.info().path);
    folder
        .into_iter()
        .chain(build.registry_files())
        .chain(build.settings_files())
        .for_each(|path| facts::path(ui, path));
}
