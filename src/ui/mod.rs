//! The window. Widgets draw and emit actions; the library does all the arithmetic.
//!
//! It has four layers, each of which uses only those before it: `kit`, `state`, `views` and `shell`.

#[cfg(feature = "bench")]
pub(crate) mod driver;
mod kit;
mod shell;
mod state;
#[cfg(test)]
mod tests;
mod views;

use std::path::PathBuf;

use crate::OpenOptions;

const TITLE: &str = "cookscope";
const FIRST_SIZE: egui::Vec2 = egui::vec2(1440.0, 860.0);
const ICON: &[u8] = include_bytes!("../../assets/icon.png");

/// What to open at the start.
#[derive(Debug, Default)]
pub(crate) struct Launch {
    /// With none, the last project, or else the sample.
    pub path: Option<PathBuf>,
    pub platform: Option<String>,
    pub options: OpenOptions,
}

/// For an error that comes before there is a window.
pub(crate) fn show_error(message: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(TITLE);
    dialog.set_description(message).show();
}

/// Shows the window until it is closed.
pub(crate) fn run(launch: Launch) -> eframe::Result {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(TITLE)
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size(FIRST_SIZE)
        .with_min_inner_size([900.0, 540.0])
        .with_drag_and_drop(true);
    let store = state::prefs::Store::at(
        eframe::storage_dir(TITLE).map(|folder| folder.join("settings.json")),
    );
    let create = |context: &eframe::CreationContext<'_>| {
        Ok(Box::new(shell::app::App::new(&context.egui_ctx, store, launch)) as Box<dyn eframe::App>)
    };
    eframe::run_native(
        TITLE,
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(create),
    )
}
