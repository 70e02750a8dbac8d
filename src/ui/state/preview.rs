//! One package's picture at the size of a panel, decoded in the background.

use std::sync::Arc;

use egui::load::SizedTexture;
use egui::{Response, Role, Sense, TextureHandle, Ui, Vec2, WidgetInfo};

use crate::audit::contents::pictures::{FoundPicture, find_picture};
use crate::picture::PictureOptions;
use crate::registry::PackageId;
use crate::ui::kit::pictures::{self, Channels};
use crate::ui::kit::{Job, Workers, palette, theme};
use crate::{Build, Error, Progress, Result};

const MAX_PIXELS_A_SIDE: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Question {
    pub package: PackageId,
    pub options: PictureOptions,
    /// The side in pixels to which a larger picture is shrunk.
    side: usize,
}

impl Question {
    /// For a square of so many points.
    pub fn new(ui: &Ui, package: PackageId, options: PictureOptions, points: f32) -> Self {
        let pixels = (points * ui.pixels_per_point()) as usize;
        Self { package, options, side: pixels.next_power_of_two().min(MAX_PIXELS_A_SIDE) }
    }
}

pub(crate) struct Decoded {
    pub found: FoundPicture,
    pub has_alpha: bool,
    uses_alpha: bool,
}

impl Decoded {
    /// All, unless alpha would hide the whole picture.
    pub fn usual_channels(&self) -> Channels {
        [true, true, true, self.uses_alpha]
    }

    /// Such as `BC7, 512x512`, with the size of the whole texture.
    pub fn caption(&self) -> String {
        self.found.source.as_ref().map_or("The editor's thumbnail".to_owned(), |source| {
            let texture = source.texture();
            format!("{}, {}x{}", texture.format, texture.width, texture.height)
        })
    }
}

#[derive(Default)]
pub(crate) struct Preview {
    asking: Job<Question, Option<Decoded>>,
    package: Option<PackageId>,
    /// It stays while another mip of the same package is decoded, and when that fails.
    pub decoded: Option<Decoded>,
    /// Why the last question has no picture.
    pub failure: Option<String>,
    texture: Option<(Channels, TextureHandle)>,
}

fn decode(build: &Build, question: &Question, progress: &Progress) -> Result<Option<Decoded>> {
    let Question { package, options, side } = *question;
    let found = find_picture(build, package, &options, side as u32, progress)?;
    Ok(found.map(|FoundPicture { picture, source }| {
        let picture = picture.shrunk_to(side);
        let (has_alpha, uses_alpha) = (picture.has_alpha(), pictures::uses_alpha(&picture));
        Decoded { found: FoundPicture { picture, source }, has_alpha, uses_alpha }
    }))
}

impl Preview {
    /// `build` must be the same in every call.
    pub fn update(&mut self, workers: &Workers, build: &Arc<Build>, question: Question) {
        if self.package.replace(question.package) != Some(question.package) {
            (self.decoded, self.failure, self.texture) = (None, None, None);
        }
        let is_about_package =
            self.asking.question().is_some_and(|asked| asked.package == question.package);
        match self.asking.take().filter(|_| is_about_package) {
            Some(Ok(decoded)) => (self.decoded, self.failure, self.texture) = (decoded, None, None),
            // The panel already names the package.
            Some(Err(Error::Refused { cause, .. })) => self.failure = Some(cause),
            Some(Err(Error::Format { path, source }))
                if path == build.registry().name(question.package) =>
            {
                self.failure = Some(source.to_string())
            }
            Some(Err(error)) => self.failure = Some(error.to_string()),
            None => {}
        }
        if self.asking.is_due(&question) {
            let build = build.clone();
            self.asking.start(workers, question, move |question, progress| {
                decode(&build, question, progress)
            });
        }
    }

    /// Draws the picture, or the empty room for it. `name` is what a screen reader says.
    pub fn paint(
        &mut self,
        ui: &mut Ui,
        size: Vec2,
        channels: Option<Channels>,
        name: &str,
    ) -> Response {
        let (space, response) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter().rect_filled(space, theme::RADIUS, palette(ui).canvas);
        if let Some(decoded) = self.decoded.as_ref().filter(|_| self.failure.is_none()) {
            let channels = channels.unwrap_or(decoded.usual_channels());
            self.texture.take_if(|(shown, _)| *shown != channels);
            let (_, texture) = self.texture.get_or_insert_with(|| {
                let image = pictures::with_channels(&decoded.found.picture, channels);
                (channels, ui.ctx().load_texture("preview", image, pictures::FILTER))
            });
            let rect = pictures::fitted(texture.resolution_vec2(), space);
            if decoded.has_alpha && channels[3] {
                pictures::chequerboard(ui.painter(), rect);
            }
            pictures::paint(ui.painter(), SizedTexture::from_handle(texture), space);
            let label = || format!("{name}: {}", decoded.caption());
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, label()));
        }
        response
    }
}
