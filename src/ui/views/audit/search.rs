//! The strip above the table: the search box, and a chip for each thing that was added.

use egui::{Button, Frame, Grid, Key, Margin, RichText, TextEdit, Ui};
use lucide_icons::Icon;

use super::Listing;
use crate::audit::{Source, search_examples};
use crate::name::PackageName;
use crate::report::{counted, grouped, text};
use crate::ui::kit::{glyph, palette, theme, widgets};
use crate::ui::state::{Action, ViewContext};

/// Earlier steps are summed up, so that the chips never push the table away.
const MAX_CHIPS: usize = 8;

#[derive(Default)]
pub(super) struct Search {
    pub wants_focus: bool,
    /// Why the search as typed cannot run.
    pub mistake: Option<String>,
}

impl Search {
    /// Returns whether the user left the box for the table.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shared: &mut ViewContext<'_>,
        listing: Option<&Listing>,
    ) -> bool {
        let unmatched = listing
            .filter(|listing| !listing.table.rows().is_empty())
            .and_then(|listing| listing.table.unmatched().first());
        let remarks = [
            (self.mistake.as_deref(), palette(ui).error),
            (unmatched.map(String::as_str), palette(ui).warning),
            (crate::audit::table::filter::remark(&shared.place.query.filter), palette(ui).weak),
        ];
        // It lies below the table, so that it moves no row as it comes and goes.
        if let Some((message, colour)) =
            remarks.into_iter().find_map(|(message, colour)| Some((message?, colour)))
        {
            let panel =
                egui::Panel::bottom("search remark").frame(theme::bar(ui, 5)).resizable(false);
            panel.show(ui, |ui| widgets::wrapped(ui, widgets::foreign(message).color(colour)));
        }
        let strip = Frame::NONE.inner_margin(Margin::symmetric(theme::GUTTER, 7)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                let entered = self.field(ui, &mut shared.place.query.filter);
                let help = widgets::icon_button(ui, Icon::CircleQuestionMark, "Search help");
                widgets::popup(&help.on_hover_text("What can be searched for"), syntax_help);
                chips(ui, shared, listing);
                entered
            })
        });
        strip.inner.inner
    }

    fn field(&mut self, ui: &mut Ui, filter: &mut String) -> bool {
        let outline = if self.mistake.is_some() { palette(ui).error } else { palette(ui).hovered };
        let field = ui.scope(|ui| {
            let visuals = ui.visuals_mut();
            (visuals.widgets.inactive.bg_stroke.color, visuals.widgets.hovered.bg_stroke.color) =
                (outline, outline);
            visuals.selection.stroke.color =
                if self.mistake.is_some() { outline } else { visuals.hyperlink_color };
            let edit = TextEdit::singleline(filter)
                .id(egui::Id::unique("audit search"))
                .hint_text("Search, or try  class:Texture2D size>1MB -Engine")
                .prefix(RichText::new(glyph(Icon::Search)).weak());
            ui.add(edit.margin(theme::FIELD_MARGIN).desired_width(380.0)).accessible_name("Search")
        });
        let field = field.inner;
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        let entered = field.has_focus() && pressed(Key::ArrowDown)
            || field.lost_focus() && pressed(Key::Enter);
        if entered {
            field.surrender_focus();
        }
        entered
    }
}

fn syntax_help(ui: &mut Ui) {
    widgets::caption(ui, "Every term must hold");
    Grid::new("syntax").spacing([18.0, 0.0]).show(ui, |ui| {
        for (term, meaning) in search_examples() {
            ui.label(RichText::new(term).monospace().color(palette(ui).accent));
            ui.label(meaning);
            ui.end_row();
        }
    });
}

fn describe(source: &Source) -> String {
    let few = |names: &[String], noun: &str| match names {
        [one] => PackageName(one).short_name().to_owned(),
        _ => counted(names.len(), noun),
    };
    match source {
        Source::All => "All packages".to_owned(),
        Source::PrimaryAssets => "Primary assets".to_owned(),
        Source::Unmanaged => "Not managed".to_owned(),
        Source::Type(name) => format!("Type {name}"),
        Source::Class(name) => format!("Class {name}"),
        Source::Folder { folder, .. } => format!("Folder {folder}"),
        Source::Chunk(chunk) => format!("Chunk {chunk}"),
        Source::ManagedBy(names) => format!("Managed by {}", few(names, "primary asset")),
        Source::Named(names) => few(names, "picked asset"),
        Source::Without(names) => format!("Without {}", few(names, "row")),
    }
}

fn chips(ui: &mut Ui, shared: &mut ViewContext<'_>, listing: Option<&Listing>) {
    let query = &mut shared.place.query;
    let earlier = query.sources.len().saturating_sub(MAX_CHIPS);
    if earlier > 0 {
        ui.weak(counted(earlier, "earlier step"));
    }
    for source in &query.sources[earlier..] {
        let label = describe(source);
        let chip = Button::new((
            text::shortened(&label, 40).as_ref(),
            RichText::new(glyph(Icon::X)).small().weak(),
        ))
        .corner_radius(12);
        let chip = ui
            .add(chip.fill(palette(ui).tinted(palette(ui).accent)))
            .accessible_name(format!("Take back {label}"));
        shared.actions.extend(
            chip.on_hover_text("Click to take this back")
                .clicked()
                .then(|| Action::DropSource(source.clone())),
        );
    }
    let hidden = listing.map_or(0, |listing| listing.table.hidden_uncooked());
    if hidden > 0 || query.include_uncooked {
        let label = if hidden > 0 {
            format!("Show {} of these that were not cooked", grouped(hidden as u64))
        } else {
            "Show those that were not cooked".to_owned()
        };
        ui.add_space(4.0);
        ui.checkbox(&mut query.include_uncooked, RichText::new(label).weak())
            .on_hover_text(crate::Cause::NotCooked.explanation());
    }
}
