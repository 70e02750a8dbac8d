//! The list of types and their primary assets, each with its rules.

use std::sync::Arc;

use egui::{RichText, Role, Ui};
use lucide_icons::Icon;

use super::cells::{self, Subject};
use super::{Model, RulesView};
use crate::audit::rules::rule_list::{AssetRow, TypeRow};
use crate::audit::{self, Change, Column, Node};
use crate::manage::{CookRule, Edits, RuleEdit, RuleSource, Rules};
use crate::name::{PackageName, PrimaryAssetId, fold};
use crate::report::{Unit, column_title, difference, grouped};
use crate::ui::kit::{Heading, Row, foreign, glyph, palette, widgets};
use crate::ui::state::{Action, Command, ViewContext, command_item};

/// In a project with no more primary assets than this, every type starts unfolded.
const FEW_ASSETS: usize = 12;

#[derive(Clone, Copy)]
enum Line<'a> {
    /// With whether it is unfolded.
    Type(&'a TypeRow, bool),
    Asset(&'a TypeRow, &'a AssetRow),
}

impl<'a> Line<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Type(listed, _) => &listed.name,
            Self::Asset(_, listed) => PackageName(listed.id.name()).short_name(),
        }
    }

    fn rules(self) -> Option<Rules> {
        match self {
            Self::Type(listed, _) => listed.settings.as_ref().map(|settings| settings.rules),
            Self::Asset(_, listed) => listed.registered.then_some(listed.rules),
        }
    }

    fn disk_bytes(self) -> Change<Option<u64>> {
        match self {
            Self::Type(listed, _) => listed.disk_bytes,
            Self::Asset(_, listed) => listed.disk_bytes,
        }
    }
}

fn lines<'a>(model: &'a Model, view: &RulesView) -> Vec<Line<'a>> {
    let search = view.search.trim();
    let starts_open = !search.is_empty()
        || model.types.iter().map(|row| row.assets.len()).sum::<usize>() <= FEW_ASSETS;
    let mut lines = Vec::new();
    for row in &model.types {
        let mut assets =
            row.assets.iter().filter(|asset| fold::contains(asset.id.as_str(), search)).peekable();
        if assets.peek().is_some() || fold::contains(&row.name, search) {
            let is_open = starts_open != view.toggled.contains(&row.name);
            lines.push(Line::Type(row, is_open));
            lines.extend(
                is_open
                    .then_some(assets)
                    .into_iter()
                    .flatten()
                    .map(|asset| Line::Asset(row, asset)),
            );
        }
    }
    lines
}

pub(super) fn show(ui: &mut Ui, shared: &mut ViewContext<'_>, model: &Model, view: &mut RulesView) {
    let unit = shared.prefs.unit;
    let lines = lines(model, view);
    let headings = [
        Heading::stretching(
            "Types and primary assets",
            "An asset has its type's rules, except where it has its own. Faint values are inherited or defaults.").sorted_by_name(|row| lines[row].name()),
        Heading::number(
            "Priority",
            78.0,
            "Higher priorities claim shared packages first, and lower ones then do not manage those.").sorted_by(|row| lines[row].rules().map(|rules| rules.priority)),
        Heading::number(
            "Chunk",
            78.0,
            "The chunk for all that it manages. A package in chunk 0 is in no other.").sorted_by(|row| lines[row].rules().map(|rules| rules.chunk)),
        Heading::text(
            "Cook Rule",
            170.0,
            "Whether it must or must not be cooked, in development and in production builds.",
        ),
        Heading::text("Recursive", 84.0, "Whether it also manages what its own packages refer to."),
        Heading::number(
            column_title(&model.build, &Column::DiskBytes, unit),
            96.0,
            "All that it manages, as computed. For a type, each package counts once.").sorted_by(|row| lines[row].disk_bytes().after),
        Heading::number("Change", 88.0, "What the what-if adds or takes away."),
    ];

    if lines.is_empty() {
        return widgets::empty_state(
            ui,
            "No match",
            "No type or primary asset matches the search.",
            |_| {},
        );
    }
    let has_all = model.build.management().has_new_cook_rules();
    let cook_rules: Vec<CookRule> = CookRule::ALL
        .into_iter()
        .filter(|&rule| has_all || rule != CookRule::DevelopmentAlwaysProductionUnknownCook)
        .collect();
    let largest = model.types.iter().filter_map(|row| row.disk_bytes.after).max().unwrap_or(0);
    let mut table = std::mem::take(&mut view.tables[0]);
    let depth = |row: usize| usize::from(matches!(lines[row], Line::Asset(..)));
    table.show_tree(ui, "rules", &headings, lines.len(), &depth, |row, index| {
        let edit = match lines[index] {
            Line::Type(listed, is_open) => {
                type_line(row, shared, view, listed, is_open, &cook_rules)
            }
            Line::Asset(of_type, listed) => {
                asset_line(row, shared, view, (of_type, listed), &cook_rules)
            }
        };
        sizes(row, lines[index].disk_bytes(), largest, unit);
        if edit != RuleEdit::default() {
            let mut edits = shared.what_if.current.clone();
            let rules = match lines[index] {
                Line::Type(listed, _) => edits.asset_type(&listed.name),
                Line::Asset(_, listed) => edits.asset(&listed.id),
            };
            *rules = edit.after(*rules);
            shared.actions.push(Action::SetEdits(edits));
        }
        menu(row, shared, lines[index]);
    });
    view.tables[0] = table;
}

fn sizes(
    row: &mut Row<'_, '_>,
    Change { before, after }: Change<Option<u64>>,
    largest: u64,
    unit: Unit,
) {
    row.measure(
        after.map_or_else(|| RichText::new("—").weak(), |bytes| unit.format(bytes).into()),
        after,
        largest,
    );
    // What manages nothing on one side gains or loses all that it has on the other.
    row.cell(|ui| {
        drop(widgets::line(
            ui,
            RichText::new(difference(before.or(Some(0)), after.or(Some(0)), |bytes| {
                unit.format(bytes)
            }))
            .color(palette(ui).accent),
        ))
    });
}

fn skip_rules(row: &mut Row<'_, '_>, why: &str, help: &str) -> RuleEdit {
    row.cell(|_| {});
    row.cell(|_| {});
    row.cell(|ui| widgets::line(ui, RichText::new(why).weak()).on_hover_text(help));
    row.cell(|_| {});
    RuleEdit::default()
}

fn type_line(
    row: &mut Row<'_, '_>,
    shared: &mut ViewContext<'_>,
    view: &mut RulesView,
    listed: &TypeRow,
    is_open: bool,
    cook_rules: &[CookRule],
) -> RuleEdit {
    row.highlight(view.picked_type.as_ref() == Some(&listed.name));
    row.cell(|ui| {
        ui.weak(glyph(if is_open { Icon::ChevronDown } else { Icon::ChevronRight }));
        widgets::line(ui, foreign(&listed.name).strong());
        ui.weak(grouped(listed.assets.len() as u64));
    });
    let response = row.named(Role::TreeItem, &format!("Type {}", listed.name));
    if response.clicked() {
        if !view.toggled.remove(&listed.name) {
            view.toggled.insert(listed.name.clone());
        }
        view.picked_type = Some(listed.name.clone());
        shared.selection.clear();
    }
    match &listed.settings {
        Some(settings) => cells::rules(
            row,
            &Subject {
                name: &listed.name,
                rules: settings.rules,
                sources: &settings.sources,
                inherited: None,
                cook_rules,
            },
            &mut view.typing,
        ),
        None => skip_rules(
            row,
            "not in the settings",
            "Assets carry ids of this type, but the settings do not scan for it. Use Add Type to try that.",
        ),
    }
}

/// The asset in the open build, which may be newer than the one that is drawn.
fn node(shared: &ViewContext<'_>, id: &PrimaryAssetId) -> Option<Node> {
    let build: &Arc<_> = &shared.session.build;
    audit::by_full_name(build, id.as_str())
        .map(|primary| primary.package(build).map_or(primary, Node::Package))
}

fn asset_line(
    row: &mut Row<'_, '_>,
    shared: &mut ViewContext<'_>,
    view: &mut RulesView,
    (of_type, listed): (&TypeRow, &AssetRow),
    cook_rules: &[CookRule],
) -> RuleEdit {
    let (name, node) = (PackageName(listed.id.name()).short_name(), node(shared, &listed.id));
    row.highlight(node.is_some_and(|node| shared.selection.contains(node)));
    row.cell(|ui| {
        ui.add_space(20.0);
        widgets::line(ui, if listed.registered { foreign(name) } else { foreign(name).weak() });
        if [&listed.sources.priority, &listed.sources.chunk, &listed.sources.recursive]
            .contains(&&RuleSource::Inferred)
        {
            ui.label(RichText::new("inferred").small().weak()).on_hover_text(
                "The label asset was not found. \
                 Its members, chunk and recursion are inferred from the cook; \
                 its priority and cook rule are assumed.",
            );
        }
    });
    let response = row.named(Role::TreeItem, listed.id.as_str());
    if response.clicked() || widgets::right_clicked(&response) {
        shared.selection.set(node.as_slice(), None);
    }
    if !listed.registered {
        return skip_rules(
            row,
            "not scanned",
            "It is outside the folders that are scanned for its type, so it manages nothing.",
        );
    }
    let inherited = of_type.settings.as_ref().map(|settings| (settings.rules, &settings.sources));
    cells::rules(
        row,
        &Subject { name, rules: listed.rules, sources: &listed.sources, inherited, cook_rules },
        &mut view.typing,
    )
}

fn menu(row: &Row<'_, '_>, shared: &mut ViewContext<'_>, line: Line<'_>) {
    widgets::context_menu(&row.response(), false, |ui| {
        let mut without: Edits = shared.what_if.current.clone();
        match line {
            Line::Type(listed, _) => {
                without.types.retain(|edit| !edit.name.eq_ignore_ascii_case(&listed.name));
                if widgets::button(ui, Icon::FolderSearch, "Change Folders…", true).clicked() {
                    let scan = listed
                        .settings
                        .as_ref()
                        .map(|settings| settings.scan.clone())
                        .unwrap_or_default();
                    shared.actions.push(Action::ScanType(listed.name.clone(), scan));
                    ui.close();
                }
            }
            Line::Asset(_, listed) => {
                without.assets.retain(|edit| edit.id != listed.id);
                without.labels.retain(|edit| {
                    !(listed.id.is_a(PrimaryAssetId::LABEL)
                        && edit.name.eq_ignore_ascii_case(listed.id.name()))
                });
                command_item(ui, Command::AuditManaged, true, shared.actions);
                command_item(ui, Command::ViewManagement, true, shared.actions);
            }
        }
        ui.separator();
        if widgets::button(ui, Icon::Undo2, "Revert", without != shared.what_if.current).clicked() {
            shared.actions.push(Action::SetEdits(without));
            ui.close();
        }
    });
}
