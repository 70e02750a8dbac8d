//! The system's file dialogs, and the window's own modal ones.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Id, Key, Modal, RichText, Ui};
use rfd::FileDialog;

use super::forms::Form;
use crate::report::{Format, text};
use crate::ui::kit::theme;
use crate::ui::state::{Action, Browsing};

/// Nobody cancels a dialog this fast, so there was none.
const NO_DIALOG: Duration = Duration::from_millis(300);
const WIDTH: f32 = 520.0;

/// Blocks until the user has chosen, so it must run in the background.
fn ask(
    dialog: impl FnOnce() -> Option<PathBuf>,
    action: impl FnOnce(PathBuf) -> Action,
    instead: &str,
) -> Option<Action> {
    let start = Instant::now();
    dialog().map(action).or_else(|| {
        let message = format!("This desktop offers no file dialog. Install xdg-desktop-portal or zenity, or {instead}.");
        (cfg!(target_os = "linux") && start.elapsed() < NO_DIALOG).then_some(Action::Fail(message))
    })
}

pub(super) fn pick_folder() -> Option<Action> {
    ask(
        || FileDialog::new().set_title("Open a project or cooked folder").pick_folder(),
        Action::Open,
        "use Open Path",
    )
}

pub(super) fn pick_file() -> Option<Action> {
    let plain = ["uproject", "uplugin", "bin", "pak", "utoc", crate::snapshot::EXTENSION];
    let dialog =
        FileDialog::new().set_title("Open a project, registry, container or app").add_filter(
            "Projects, registries, containers, zips, apps and snapshots",
            &[&plain, crate::mount::path::ARCHIVE_EXTENSIONS].concat(),
        );
    ask(|| dialog.pick_file(), Action::for_path, "use Open Path")
}

pub(super) fn browse(wanted: Browsing) -> Option<Action> {
    let dialog = || match wanted {
        Browsing::Folder => FileDialog::new().pick_folder(),
        Browsing::Container => {
            FileDialog::new().add_filter("Containers", &["pak", "utoc"]).pick_file()
        }
        Browsing::AnyFile => FileDialog::new().pick_file(),
        Browsing::NewFile(name) => FileDialog::new().set_file_name(name).save_file(),
    };
    ask(dialog, Action::Browsed, "type the path")
}

pub(super) fn safe_stem(stem: &str) -> String {
    stem.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "_")
}

pub(super) fn pick_export(stem: &str, format: Format) -> Option<Action> {
    let extension = if format == Format::Json { "json" } else { "csv" };
    let stem = safe_stem(stem);
    let dialog = FileDialog::new()
        .set_title("Export the table")
        .set_file_name(format!("{stem}.{extension}"));
    let dialog = dialog.add_filter(extension.to_uppercase(), &[extension]);
    ask(|| dialog.save_file(), |path| Action::Export(path, format), "export with `cookscope audit`")
}

#[derive(Default)]
pub(super) struct Dialogs {
    /// Shown one at a time, the oldest first.
    pub failures: Vec<String>,
    pub form: Option<Form>,
    /// The ini lines that were just put on the clipboard.
    pub copied: Option<String>,
    pub cut: Option<Box<crate::ui::state::cut::Cut>>,
    pub leaving: Option<super::leaving::Leaving>,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        !self.failures.is_empty()
            || self.form.is_some()
            || self.copied.is_some()
            || self.cut.is_some()
            || self.leaving.is_some()
    }

    pub fn show(&mut self, context: &egui::Context, actions: &mut Vec<Action>) {
        if let Some(message) = self.failures.first() {
            if modal(context, "That did not work", |ui| failure(ui, message)) {
                self.failures.remove(0);
            }
        } else if let Some(leaving) = &self.leaving {
            if modal(context, "Save the what-if?", |ui| leaving.show(ui, actions)) {
                self.leaving = None;
            }
        } else if let Some(form) = &mut self.form
            && modal(context, form.title(), |ui| form.show(ui, actions))
        {
            self.form = None;
        } else if let Some(lines) = &self.copied
            && modal(context, "Copied to the clipboard", |ui| copied(ui, lines))
        {
            self.copied = None;
        } else if let Some(cut) = &self.cut
            && modal(context, "If this reference is cut", |ui| cut.show(ui, actions))
        {
            self.cut = None;
        }
    }
}

/// Returns whether it should close.
fn modal(context: &egui::Context, title: &str, content: impl FnOnce(&mut Ui) -> bool) -> bool {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(18);
    let shown = Modal::new(Id::unique(title)).frame(frame).show(context, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new(title).size(theme::TITLE_SIZE).strong());
        content(ui)
    });
    shown.inner || shown.should_close()
}

fn failure(ui: &mut Ui, message: &str) -> bool {
    for paragraph in message.split("\n\n") {
        ui.add(egui::Label::new(text::printable(paragraph)).selectable(true));
    }
    close_button(ui)
}

fn copied(ui: &mut Ui, lines: &str) -> bool {
    egui::Frame::new()
        .fill(theme::palette(ui).canvas)
        .inner_margin(8)
        .corner_radius(theme::RADIUS)
        .show(ui, |ui| {
            egui::ScrollArea::vertical().max_height(320.0).auto_shrink([false, true]).show(
                ui,
                |ui| {
                    let text = if lines.is_empty() {
                        "These edits change nothing in this build."
                    } else {
                        lines.trim_end()
                    };
                    ui.add(
                        egui::Label::new(RichText::new(text).monospace().size(theme::SMALL_SIZE))
                            .wrap()
                            .selectable(true),
                    );
                },
            );
        });
    close_button(ui)
}

fn close_button(ui: &mut Ui) -> bool {
    ui.button("Close").clicked()
        || ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter))
}
