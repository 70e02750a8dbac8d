//! The what-if's texture edits, and what they do to the build and to each map.

use egui::{Button, Panel, RichText, Role, Ui};
use lucide_icons::Icon;

use crate::audit::Node;
use crate::audit::textures::effect::{SIZES, TextureEffect};
use crate::manage::TextureEdit;
use crate::report::{reduction_text, text, texture_effect_text};
use crate::ui::kit::{Heading, Job, Table, foreign, glyph, palette, theme, widgets};
use crate::ui::state::{Action, Command, ViewContext, command_button, node_menu};

#[derive(Default)]
pub(super) struct TexturesPage {
    effect: Job<Vec<TextureEdit>, TextureEffect>,
    table: Table,
}

fn edits(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    for (at, edit) in shared.what_if.current.textures.iter().enumerate() {
        let words = edit.to_string();
        let chip = ui.add(
            Button::new((
                &*widgets::elided_in_middle(ui, &text::shortened(&words, 300)),
                glyph(Icon::X),
            ))
            .corner_radius(12),
        );
        if chip.accessible_name(format!("Take back {words}")).clicked() {
            let mut edits = shared.what_if.current.clone();
            edits.textures.remove(at);
            shared.actions.push(Action::SetEdits(edits));
        }
    }
}

impl TexturesPage {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let edits = &shared.what_if.current.textures;
        if !edits.is_empty()
            && shared.ask(&mut self.effect, edits.clone(), |build, edits, progress| {
                TextureEffect::of(build, edits, progress)
            })
        {
            self.table.refresh();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        if shared.what_if.current.textures.is_empty() {
            let hint = "Cap or compress a selection, a folder or a texture group, and see what that does to the build and to each map.";
            return widgets::empty_state(ui, "What if textures were smaller?", hint, |ui| {
                command_button(ui, Command::ChangeTextures, true, shared.actions)
            });
        }
        Panel::top("texture edits").frame(theme::bar(ui, 8)).resizable(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| edits(ui, shared));
            match self.effect.success() {
                None => self.effect.explain(ui, "Looking inside the packages…"),
                Some(effect) => {
                    ui.label(RichText::new(texture_effect_text(effect)).strong());
                    crate::caveat::messages(&effect.caveats).into_iter().for_each(|note| {
                        drop(ui.colored_label(palette(ui).warning, foreign(note)))
                    });
                }
            }
        });
        let (build, Some(effect)) = (&*shared.session.build, self.effect.success()) else { return };
        let name = Heading::stretching(
            "Before › after",
            "The whole build, then each map with all that it loads, then each texture.",
        );
        let on = |row: usize| {
            row.checked_sub(1).map(|at| {
                effect.maps.get(at).unwrap_or_else(|| &effect.textures[at - effect.maps.len()])
            })
        };
        let mut headings =
            vec![name.sorted_by(|row| on(row).map(|line| Node::Package(line.0).short_name(build)))];
        for (at, measure) in SIZES.into_iter().enumerate() {
            headings.push(Heading::number(measure.title(), 160.0, "").sorted_by(move |row| {
                on(row).map_or(effect.total, |line| line.1)[at].before.number()
            }));
        }
        let count = 1 + effect.maps.len() + effect.textures.len();
        self.table.show(ui, "texture effect", &headings, count, |row, index| {
            let line = on(index);
            let node = line.map(|(package, _)| Node::Package(*package));
            let name = node.map_or("Whole build".into(), |node| node.short_name(build));
            row.highlight(node.is_some_and(|node| shared.selection.contains(node)));
            row.cell(|ui| {
                node.into_iter()
                    .for_each(|node| widgets::swatch(ui, palette(ui).node(build, node)));
                widgets::line(
                    ui,
                    if node.is_some() { foreign(&name) } else { foreign(&name).strong() },
                );
                if (1..=effect.maps.len()).contains(&index) {
                    widgets::line(ui, RichText::new("with all that it loads").weak());
                }
            });
            line.map_or(effect.total, |(_, sizes)| *sizes)
                .into_iter()
                .for_each(|size| row.text(reduction_text(size)));
            let response = row.named(Role::ListItem, &format!("Smaller {name}"));
            node_menu::select_on_click(&response, node, shared);
        });
    }
}
