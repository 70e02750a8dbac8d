//! The cells in which a rule is changed.

use egui::{Button, Checkbox, Key, Response, RichText, TextEdit, Ui, vec2};

use crate::manage::{CookRule, RuleEdit, RuleSource, RuleSources, Rules};
use crate::ui::kit::grid::ROW_HEIGHT;
use crate::ui::kit::{Row, foreign, palette, widgets};

/// The number that is being typed, and the name of its cell.
pub(super) struct Typing {
    cell: String,
    text: String,
    is_new: bool,
}

/// Whose rules a row shows.
pub(super) struct Subject<'a> {
    pub name: &'a str,
    pub rules: Rules,
    pub sources: &'a RuleSources,
    /// For an asset, its type's: what comes from there is shown faintly.
    pub inherited: Option<(Rules, &'a RuleSources)>,
    /// The cook rules that this engine has.
    pub cook_rules: &'a [CookRule],
}

fn look(ui: &Ui, text: &str, source: &RuleSource, inherited: Option<&RuleSource>) -> RichText {
    let palette = palette(ui);
    RichText::new(text).color(match source {
        RuleSource::WhatIf => palette.accent,
        _ if *source == RuleSource::Default || Some(source) == inherited => palette.weak,
        _ => palette.text,
    })
}

fn button(ui: &mut Ui, text: RichText, name: &str, source: &RuleSource) -> Response {
    ui.spacing_mut().button_padding.y = 0.0;
    let fill = if *source == RuleSource::WhatIf {
        palette(ui).tinted(palette(ui).accent)
    } else {
        palette(ui).panel
    };
    let button = Button::new(text)
        .fill(fill)
        .min_size(vec2(ui.available_width(), ROW_HEIGHT - 4.0))
        .truncate();
    ui.add(button)
        .accessible_name(name)
        .on_hover_text(foreign(&format!("Set by: {source}. Click to change it.")))
}

/// Returns a number that was entered; an empty field unsets it.
fn number(
    ui: &mut Ui,
    cell: String,
    value: Option<u32>,
    text: impl FnOnce(&Ui, &str) -> RichText,
    source: &RuleSource,
    typing: &mut Option<Typing>,
) -> Option<Option<u32>> {
    let shown = value.map(|value| value.to_string());
    let Some(state) = typing.as_mut().filter(|typing| typing.cell == cell) else {
        if button(ui, text(ui, shown.as_deref().unwrap_or("–")), &cell, source).clicked() {
            *typing = Some(Typing { cell, text: String::new(), is_new: true });
        }
        return None;
    };
    let edit = TextEdit::singleline(&mut state.text)
        .hint_text(shown.unwrap_or_default())
        .align(egui::Align2::RIGHT_CENTER)
        .margin(egui::Margin::symmetric(4, 1))
        .char_limit(9);
    let field = widgets::field(ui, edit.desired_width(ui.available_width()), &cell);
    // A minus stands for the engine's -1.
    state.text.retain(|c| c.is_ascii_digit() || c == '-');
    if std::mem::take(&mut state.is_new) {
        field.request_focus();
    } else if !field.has_focus() {
        let typed = typing.take()?.text;
        let is_given_up = typed.is_empty() || ui.input(|input| input.key_pressed(Key::Escape));
        return Some(typed.parse().ok()).filter(|new| !is_given_up && *new != value);
    } else {
        field.show_tooltip_text("Type a number, or - to unset it");
    }
    None
}

/// Fills four cells, and returns what was changed in them.
pub(super) fn rules(
    row: &mut Row<'_, '_>,
    subject: &Subject<'_>,
    typing: &mut Option<Typing>,
) -> RuleEdit {
    let Subject { name, rules, sources, inherited, cook_rules } = *subject;
    let (of_type, mut edit) = (inherited.map(|(_, sources)| sources), RuleEdit::default());
    row.cell(|ui| {
        let text =
            |ui: &Ui, text: &str| look(ui, text, &sources.priority, of_type.map(|of| &of.priority));
        edit.priority = number(
            ui,
            format!("Priority of {name}"),
            Some(rules.priority),
            text,
            &sources.priority,
            typing,
        );
    });
    row.cell(|ui| {
        let text =
            |ui: &Ui, text: &str| look(ui, text, &sources.chunk, of_type.map(|of| &of.chunk));
        edit.chunk = number(
            ui,
            format!("Chunk of {name}"),
            rules.chunk.map(i32::unsigned_abs),
            text,
            &sources.chunk,
            typing,
        );
    });
    row.cell(|ui| {
        let text = look(
            ui,
            rules.cook_rule.map_or("–", CookRule::label),
            &sources.cook_rule,
            of_type.map(|of| &of.cook_rule),
        );
        widgets::popup(
            &button(ui, text, &format!("Cook rule of {name}"), &sources.cook_rule),
            |ui| {
                for choice in [None].into_iter().chain(cook_rules.iter().copied().map(Some)) {
                    let item = Button::selectable(
                        choice == rules.cook_rule,
                        choice.map_or("Unset", CookRule::name),
                    )
                    .wrap_mode(egui::TextWrapMode::Extend);
                    if ui.add(item).on_hover_text(meaning(choice, inherited.is_some())).clicked() {
                        edit.cook_rule = (choice != rules.cook_rule).then_some(choice);
                        ui.close();
                    }
                }
            },
        );
    });
    row.cell(|ui| {
        let mut recursive = rules.recursive;
        let tick = ui
            .add_enabled(
                inherited.is_none_or(|(rules, _)| rules.recursive),
                Checkbox::without_text(&mut recursive),
            )
            .accessible_name(format!("Recursion of {name}"));
        let tick = tick
            .on_hover_text(foreign(&format!("Set by: {}", sources.recursive)))
            .on_disabled_hover_text(
                "Its type is not recursive, and an asset cannot turn that back on.",
            );
        edit.recursive = tick.changed().then_some(recursive);
        if sources.recursive == RuleSource::WhatIf {
            ui.label(RichText::new("edited").small().color(palette(ui).accent));
        }
    });
    edit
}

fn meaning(rule: Option<CookRule>, is_asset: bool) -> &'static str {
    match rule {
        None if is_asset => "Its type's rule holds.",
        None => "Cooked if something needs it.",
        Some(CookRule::NeverCook) => "Left out of every build.",
        Some(CookRule::ProductionNeverCook) => {
            "Left out of production builds. Older engines call it DevelopmentCook."
        }
        Some(CookRule::DevelopmentAlwaysProductionNeverCook) => {
            "In every development build and no production build."
        }
        Some(CookRule::DevelopmentAlwaysProductionUnknownCook) => {
            "In every development build, and in production if something needs it."
        }
        Some(CookRule::AlwaysCook) => "In every build.",
    }
}
