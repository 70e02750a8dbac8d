//! Lists the places of one reference, as in a tooltip.

use egui::Ui;

use crate::audit::links::places::Place;
use crate::report::{place_text, telling_places};
use crate::ui::kit::facts::and_more;
use crate::ui::kit::widgets::{self, foreign};

const MAX_LISTED: usize = 12;

pub(crate) fn show<'a>(ui: &mut Ui, places: impl IntoIterator<Item = &'a Place>) {
    let places = telling_places(places);
    for place in places.iter().take(MAX_LISTED) {
        widgets::wrapped(
            ui,
            foreign(&format!("• {}{}", place_text(place), if place.soft { ", soft" } else { "" })),
        );
    }
    and_more(ui, places.len(), MAX_LISTED);
}
