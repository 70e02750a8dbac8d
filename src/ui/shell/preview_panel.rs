//! The picture of the selection in the details panel, with a choice of texture, mip, layer and channels.

use egui::{Button, ComboBox, Slider, Ui, vec2};

use crate::audit::contents::pictures::MipSource;
use crate::audit::{Mip, Node, Place, Texture};
use crate::picture::PictureOptions;
use crate::registry::PackageId;
use crate::ui::kit::pictures::Channels;
use crate::ui::kit::{foreign, note, widgets};
use crate::ui::state::{Preview, Question, ViewContext};

/// The picture's height as a share of the panel's width, and at most as a share of the window's height.
const HEIGHT_SHARES: [f32; 2] = [0.75, 0.3];
const CUBE_FACES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];
const CHANNELS: [(&str, &str); 4] = [("R", "Red"), ("G", "Green"), ("B", "Blue"), ("A", "Alpha")];

#[derive(Default)]
pub(super) struct PreviewPanel {
    preview: Preview,
    package: Option<PackageId>,
    options: PictureOptions,
    /// `None` until the user chooses.
    channels: Option<Channels>,
}

impl PreviewPanel {
    pub fn show(&mut self, ui: &mut Ui, shared: &ViewContext<'_>, node: Node) {
        let build = &shared.session.build;
        let Some(package) = node.package(build) else { return };
        if self.package.replace(package) != Some(package) {
            (self.options, self.channels) = (PictureOptions::default(), None);
        }
        let (width, [of_width, of_window]) = (ui.available_width(), HEIGHT_SHARES);
        let size =
            vec2(width, (width * of_width).min(ui.ctx().content_rect().height() * of_window));
        self.preview.update(
            shared.workers,
            build,
            Question::new(ui, package, self.options, size.y),
        );

        if self.preview.decoded.is_some() {
            ui.add_space(6.0);
            self.preview.paint(ui, size, self.channels, "Preview");
        }

        match self.preview.decoded.as_ref().map(|decoded| (decoded, &decoded.found.source)) {
            Some((decoded, Some(source))) => {
                let mut channels = self.channels.unwrap_or(decoded.usual_channels());
                ui.horizontal(|ui| {
                    mip_menu(ui, source, &mut self.options);
                    if channel_switches(ui, &mut channels, decoded.has_alpha) {
                        self.channels = Some(channels);
                    }
                });
                layer_slider(ui, source, &mut self.options);
                texture_menu(ui, source, &mut self.options);
            }
            Some((_, None)) => note(ui, "The editor's thumbnail, from the uncooked asset."),
            None => {}
        }
        if let Some(cause) = &self.preview.failure {
            note(ui, &format!("No picture: {cause}."));
        }
    }
}

fn mip_name(level: usize, mip: &Mip) -> String {
    format!("Mip {level}: {}x{}", mip.width, mip.height)
}

fn mip_menu(ui: &mut Ui, source: &MipSource, options: &mut PictureOptions) {
    let mips = &source.texture().mips;
    let shown = options.mip.filter(|&level| level < mips.len()).unwrap_or(source.level);
    let menu = ComboBox::from_id_salt("mip").selected_text(mip_name(shown, &mips[shown]));
    let menu = menu.height(440.0).show_ui(ui, |ui| {
        for (level, mip) in mips.iter().enumerate() {
            let place = match mip.place {
                Place::Inline => "resident",
                Place::Optional => "optional",
                _ => "streamed",
            };
            let name = mip_name(level, mip);
            let item = Button::selectable(level == shown, name.as_str()).shortcut_text(place);
            if ui.add(item).accessible_name(name).clicked() {
                (options.mip, options.layer) = (Some(level), options.layer.min(mip.layers - 1));
            }
        }
    });
    menu.response.accessible_name("Mip level").on_hover_text("The mip that is shown");
}

/// Returns whether one was switched.
fn channel_switches(ui: &mut Ui, channels: &mut Channels, has_alpha: bool) -> bool {
    let before = *channels;
    widgets::at_right(ui, |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 6.0);
        for (at, (letter, name)) in CHANNELS.into_iter().enumerate().rev() {
            let switch = ui
                .add_enabled(at < 3 || has_alpha, Button::selectable(channels[at], letter))
                .accessible_name(format!("{name} channel"))
                .on_hover_text(format!(
                    "Show or hide {}. Right-click to see it alone, in grey.",
                    name.to_lowercase()
                ))
                .on_disabled_hover_text("This mip is opaque.");
            if switch.secondary_clicked() {
                *channels = std::array::from_fn(|channel| channel == at);
            }
            channels[at] ^= switch.clicked();
        }
    });
    *channels != before
}

fn layer_slider(ui: &mut Ui, source: &MipSource, options: &mut PictureOptions) {
    let (layers, is_cube) = (source.mip().layers, source.texture().is_cube);
    if layers < 2 {
        return;
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 112.0;
        let slider = Slider::new(&mut options.layer, 0..=layers - 1).show_value(false);
        if ui.add(slider).accessible_name("Layer").changed() {
            // A volume's other mips have other layers.
            options.mip.get_or_insert(source.level);
        }
        ui.weak(match options.layer {
            face if is_cube && layers == 6 => format!("Face {}", CUBE_FACES[face as usize % 6]),
            layer => format!("Layer {layer} of 0-{}", layers - 1),
        });
    });
}

/// For light maps, and for a cook with several formats.
fn texture_menu(ui: &mut Ui, source: &MipSource, options: &mut PictureOptions) {
    let textures = &source.textures;
    if textures.len() < 2 {
        return;
    }
    let has_one_export =
        textures.iter().all(|other| other.export_index == textures[0].export_index);
    let name = |texture: &Texture| {
        if has_one_export {
            texture.format.to_string()
        } else {
            format!("{}, {}", texture.export, texture.format)
        }
    };
    let shown = options.texture.filter(|&index| index < textures.len()).unwrap_or(source.index);
    let menu = ComboBox::from_id_salt("texture").selected_text(foreign(&name(&textures[shown])));
    let menu = menu.width(ui.available_width()).truncate().show_ui(ui, |ui| {
        for (index, texture) in textures.iter().enumerate() {
            if ui.add(Button::selectable(index == shown, foreign(&name(texture)))).clicked() {
                *options = PictureOptions { texture: Some(index), ..PictureOptions::default() };
            }
        }
    });
    let help = format!("One of the package's {} textures and formats", textures.len());
    menu.response.accessible_name("Texture shown").on_hover_text(help);
}
