//! The selected texture as the baseline has it and as it is now, above the details.

use egui::{Ui, Vec2};

use crate::audit::contents::pictures::is_texture;
use crate::picture::PictureOptions;
use crate::ui::kit::{note, widgets};
use crate::ui::state::{Preview, Question, ViewContext};

#[derive(Default)]
pub(super) struct BeforeAfter {
    /// The baseline that the first preview reads from.
    revision: usize,
    previews: [Preview; 2],
}

impl BeforeAfter {
    /// Draws nothing unless the selection is a texture that both builds have. Returns whether it drew.
    pub fn show(&mut self, ui: &mut Ui, shared: &ViewContext<'_>) -> bool {
        if self.revision != shared.baseline.revision {
            *self = Self { revision: shared.baseline.revision, ..Self::default() };
        }
        let new = &shared.session.build;
        let selected = shared.selection.focus().and_then(|node| node.package(new));
        let sides = selected.filter(|&package| is_texture(new, package)).and_then(|package| {
            let old = shared.baseline.build()?;
            let earlier = old.registry().find(&new.registry().name(package))?;
            let sides = [("Before", old, earlier), ("After", new, package)];
            sides
                .iter()
                .all(|(_, build, package)| build.registry().is_cooked(*package))
                .then_some(sides)
        });
        let Some(sides) = sides else { return false };

        ui.add_space(6.0);
        ui.columns(2, |columns| {
            for ((ui, preview), (title, build, package)) in
                columns.iter_mut().zip(&mut self.previews).zip(sides)
            {
                let side = ui.available_width();
                // Naming the texture rules out the editor's thumbnail, which is today's for both builds.
                let options = PictureOptions { texture: Some(0), ..PictureOptions::default() };
                preview.update(shared.workers, build, Question::new(ui, package, options, side));
                widgets::caption(ui, title);
                preview.paint(ui, Vec2::splat(side), None, title);
                preview.decoded.iter().for_each(|decoded| note(ui, &decoded.caption()));
            }
        });
        for (preview, (title, ..)) in self.previews.iter().zip(sides) {
            if let Some(cause) = &preview.failure {
                note(ui, &format!("No picture {}: {cause}.", title.to_lowercase()));
            }
        }
        true
    }
}
