//! The Size Map's choices: whose bytes, grouped by what, and by which size.

use std::sync::Arc;

use egui::{Button, Ui};
use lucide_icons::Icon;

use super::question::assets_text;
use crate::audit::{GroupBy, Measure};
use crate::report::text;
use crate::ui::kit::widgets::{self, dropdown};
use crate::ui::state::{MapPlace, MapSubject};

/// Returns the place that the user has picked.
pub(super) fn show(ui: &mut Ui, current: &MapPlace, has_report: bool) -> Option<MapPlace> {
    let (place, mut picked) = (current.outside(), None);
    let whole = ui.add(Button::selectable(place.subject == MapSubject::WholeBuild, "Whole build"));
    let help = "Every byte that a player downloads: content, shaders, movies, binaries and more";
    if whole.on_hover_text(help).clicked() {
        picked = Some(MapPlace::in_whole_build([]));
    }
    ui.add_space(10.0);
    ui.weak("Packages by");
    let grouped = |by| {
        let subject =
            if place.shows_packages() { place.subject.clone() } else { MapSubject::Packages };
        MapPlace { subject, by, measure: place.measure, zoom: Arc::default() }
    };
    let is_picked = |by| place.shows_packages() && place.by == by;
    for by in GroupBy::ALL {
        let button = ui.add(Button::selectable(is_picked(by), by.title()));
        if button.accessible_name(format!("By {}", by.title())).on_hover_text(by.help()).clicked() {
            picked = Some(grouped(by));
        }
    }
    let of_textures = GroupBy::OF_TEXTURES.into_iter().find(|&by| is_picked(by));
    let menu = dropdown(ui, Icon::Image, of_textures.map_or("Textures", GroupBy::title));
    widgets::popup(&menu.accessible_name("Group textures"), |ui| {
        for by in GroupBy::OF_TEXTURES {
            if ui
                .radio(is_picked(by), format!("By {}", by.title()))
                .on_hover_text(by.help())
                .clicked()
            {
                picked = Some(grouped(by));
                ui.close();
            }
        }
    });
    if place.shows_packages() {
        let menu = dropdown(ui, Icon::Ruler, place.measure.title());
        widgets::popup(
            &menu.accessible_name("Size to draw").on_hover_text("Which size to draw"),
            |ui| {
                for measure in Measure::OF_COLUMNS
                    .into_iter()
                    .filter(|&measure| has_report || measure != Measure::Measured)
                {
                    let choice = ui.radio(place.measure == measure, measure.title());
                    if choice.on_hover_text(measure.figure().help).clicked() {
                        picked = Some(MapPlace { measure, ..place.clone() });
                        ui.close();
                    }
                }
            },
        );
    }
    if let MapSubject::LoadedBy(names) = &place.subject {
        let label = format!("Loaded with {}", text::shortened(&assets_text(names), 20));
        if widgets::button(ui, Icon::X, &label, true)
            .on_hover_text("Draw all packages again")
            .clicked()
        {
            picked = Some(MapPlace { subject: MapSubject::Packages, ..grouped(place.by) });
        }
    }
    picked
}
