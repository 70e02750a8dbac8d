//! What is in memory, and why the selected package is.

use egui::{Label, Panel, ScrollArea, Ui};

use super::Picture;
use crate::audit::memory::Memory;
use crate::name::PackageName;
use crate::report::handle_name;
use crate::ui::kit::facts;
use crate::ui::kit::widgets::{self, foreign};
use crate::ui::state::context::ViewContext;
use crate::ui::state::memory_table;

const MAX_HOLDERS: usize = 20;

pub(super) fn memory(ui: &mut Ui, memory: &Memory) {
    let height = (ui.available_height() * 0.45).min(400.0);
    Panel::top("loaded").frame(egui::Frame::NONE).resizable(false).exact_size(height).show(
        ui,
        |ui| {
            facts::panel(ui, |ui| {
                widgets::caption(ui, "Memory of all that is loaded");
                memory_table::show(ui, "loaded", memory);
            });
        },
    );
}

pub(super) fn show(ui: &mut Ui, shared: &ViewContext<'_>, picture: &Picture) {
    let Some(&at) = shared.selection.focus().and_then(|focus| picture.places.get(&focus)) else {
        return;
    };
    let (residency, most) = (&picture.residency, ui.available_height() * 0.3);
    let package = &residency.packages[at];
    let height = (44.0
        + 46.0 * package.holders.len() as f32
        + if package.container.is_some() { 18.0 } else { 0.0 })
    .min(most);
    Panel::top("held by").frame(egui::Frame::NONE).resizable(false).exact_size(height).show(
        ui,
        |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space(10.0);
                widgets::caption(ui, "In memory, held by");
                for holder in package.holders.iter().take(MAX_HOLDERS) {
                    widgets::line(
                        ui,
                        foreign(
                            holder
                                .handle
                                .map_or("", |handle| handle_name(&residency.handles[handle].name)),
                        ),
                    );
                    let chain = residency.chain(at, holder.handle);
                    let names: Vec<&str> = chain
                        .iter()
                        .map(|&at| PackageName(&residency.packages[at].name).short_name())
                        .collect();
                    let way = if names.len() > 1 {
                        names.join(" › ")
                    } else {
                        "asked for by name".to_owned()
                    };
                    ui.add(Label::new(foreign(&way).small().weak()).wrap());
                }
                if package.holders.len() > MAX_HOLDERS {
                    ui.weak(format!("and {} more", package.holders.len() - MAX_HOLDERS));
                }
                if let Some(container) = &package.container {
                    widgets::line(ui, foreign(&format!("Read from {container}")).small().weak());
                }
            });
        },
    );
}
