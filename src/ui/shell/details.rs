//! The details panel: all about the selected node, about several together, or about the build when nothing is selected.

use std::sync::Arc;

use egui::{CollapsingHeader, RichText, Ui};
use lucide_icons::Icon;

use super::contents_panel::ContentsPanel;
use super::memory_panel::MemoryPanel;
use super::node_link::link;
use super::preview_panel::PreviewPanel;
use super::selection_panel::SelectionPanel;
use super::shader_panel::ShaderPanel;
use super::why::WhyPanel;
use crate::audit::details::{BundleDetails, Details};
use crate::audit::{Cell, Cells, Column, Node, Source};
use crate::manage::{self, RuleSource};
use crate::name::ObjectPath;
use crate::registry::{Origin, PrimaryIndex};
use crate::report::{Unit, cell_text, column_name, counted, grouped, left_out_text, number};
use crate::ui::kit::{Job, and_more, fact, facts, foreign, palette, section, widgets};
use crate::ui::state::{Action, Command, ViewContext, command_button, command_icon};
use crate::{Build, Cause};

/// Longer lists end in a count; the other views show all.
const MAX_LISTED: usize = 12;

#[derive(Default)]
pub(super) struct DetailsPanel {
    loading: Job<Node, Arc<Details>>,
    preview: PreviewPanel,
    why: WhyPanel,
    shaders: ShaderPanel,
    contents: ContentsPanel,
    memory: MemoryPanel,
    several: SelectionPanel,
}

impl DetailsPanel {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>, with_picture: bool) {
        let focus = shared.selection.focus();
        if let Some(node) = focus {
            shared.ask(&mut self.loading, node, |build, &node, _| {
                // Reading a figure for the first time works it out for the whole build.
                for column in listed_columns() {
                    Cells::new(build, &column).get(build, node);
                }
                Ok(Arc::new(Details::of(build, node)))
            });
        }
        self.why.update(shared);
        self.shaders.update(shared);
        self.contents.update(shared);
        self.memory.update(shared);
        let shown = self.loading.answer().cloned();
        facts::panel(ui, |ui| match shown.as_ref().filter(|_| focus.is_some()) {
            _ if shared.selection.nodes().len() > 1 => {
                self.several.show(ui, shared);
                self.memory.show_references(ui, shared);
                self.why.show(ui, shared);
                self.memory.show(ui, shared);
            }
            Some(details) => about_node(ui, details, self, with_picture, shared),
            None => super::build_panel::show(ui, shared),
        });
    }
}

/// The columns that the panel lists for a node.
fn listed_columns() -> impl Iterator<Item = Column> {
    let figures =
        Column::built_in().filter(|column| column.figure().is_some() && column.pass().is_none());
    figures.chain([Column::COOK_RULE, Column::CHUNKS])
}

fn about_node(
    ui: &mut Ui,
    details: &Details,
    panels: &mut DetailsPanel,
    with_picture: bool,
    shared: &mut ViewContext<'_>,
) {
    let (build, node) = (&shared.session.build, details.node);
    facts::title(ui, &node.short_name(build));
    ui.horizontal(|ui| {
        widgets::swatch(ui, palette(ui).node(build, node));
        widgets::line(ui, foreign(&node.kind_label(build)));
    });
    facts::path(ui, &node.full_name(build));
    ui.add_space(4.0);
    shortcuts(ui, node, shared);
    if with_picture {
        panels.preview.show(ui, shared, node);
    }

    panels.memory.show_references(ui, shared);
    if let Node::Chunk(chunk) = node {
        let total = build.management().chunk_totals().get(&chunk).copied().unwrap_or_default();
        section(ui, "Figures");
        fact(ui, "Packages", &grouped(total.count as u64));
        fact(ui, "Disk", &total.bytes.map_or_else(|| "—".to_owned(), number::size));
    } else if node.class(build).is_some() || node.primary(build).is_some() {
        figures(ui, build, details);
    }
    panels.contents.show(ui, shared, node);
    panels.memory.show(ui, shared);
    panels.shaders.show(ui, node);
    panels.why.show(ui, shared);
    if let Some(primary) = node.primary(build) {
        rules(ui, build, primary);
    }
    if node.class(build).is_some() && build.registry().has_graph() {
        section(
            ui,
            if details.managers.is_empty() { "Managed by" } else { "Managed by, with priority" },
        );
        for &manager in details.managers.iter().take(MAX_LISTED) {
            link(
                ui,
                shared,
                Node::Primary(manager),
                &build.management().rules(manager).priority.to_string(),
            );
        }
        and_more(ui, details.managers.len(), MAX_LISTED);
        if details.managers.is_empty() {
            ui.weak("No primary asset. That does not make it unused: code and settings can load it too.");
        }
    }
    crate::ui::shell::reasons::show(ui, &details.explanation);
    if !details.bundles.is_empty() {
        section(ui, "Bundles");
        details
            .bundles
            .iter()
            .enumerate()
            .for_each(|(index, members)| bundle(ui, shared, index, members));
    }
    if !details.tags.is_empty() {
        section(ui, "Tags");
        details.tags.iter().for_each(|(key, value)| drop(fact(ui, key, value)));
    }
}

fn shortcuts(ui: &mut Ui, node: Node, shared: &mut ViewContext<'_>) {
    let build = &shared.session.build;
    ui.horizontal_wrapped(|ui| {
        let (has_graph, manages) =
            (build.registry().has_graph(), crate::ui::state::node_menu::selection_manages(shared));
        command_button(ui, Command::ViewReferences, has_graph, shared.actions);
        command_icon(ui, Command::AuditManaged, manages, shared.actions);
        command_icon(ui, Command::CopyPaths, true, shared.actions);
        command_button(ui, Command::ViewManagement, has_graph, shared.actions);
        if let Node::Chunk(chunk) = node
            && widgets::button(ui, Icon::Plus, "Add to the table", true).clicked()
        {
            shared.actions.push(Action::Add(Source::Chunk(chunk)));
        }
    });
}

fn figures(ui: &mut Ui, build: &Build, details: &Details) {
    section(ui, "Figures");
    for column in listed_columns() {
        let (column, cells) = (&column, Cells::new(build, &column));
        let (cell, value) =
            (cells.get(build, details.node), cells.value(build, details.node).unwrap_or_default());
        let (value, help) = match cell {
            Cell::Bytes(_) if let Some(status) = number::status_text(value) => {
                (number::marked_size(value), status)
            }
            Cell::Count(_) if let Some(status) = number::status_text(value) => {
                (number::marked(value, grouped), status)
            }
            Cell::Blank | Cell::Chunks([]) => continue,
            Cell::Bytes(bytes) => {
                (number::size(bytes), format!("{} bytes. {}", grouped(bytes), column.help()))
            }
            Cell::Unknown(missing) => {
                (cell_text(&cell, Unit::Kilobytes), missing.explanation().to_owned())
            }
            _ => (cell_text(&cell, Unit::Kilobytes), column.help().to_owned()),
        };
        // Beside counts, a bare 0 would read as "none".
        let (name, value) = match cell {
            Cell::Chunks([_]) => ("Stored in".into(), format!("chunk {value}")),
            Cell::Chunks(_) => ("Stored in".into(), format!("chunks {value}")),
            _ => (column_name(build, column), value),
        };
        fact(ui, &name, &value).on_hover_text(help);
    }
    if build.registry().has_graph() && matches!(details.node, Node::Package(_)) {
        for (name, count) in
            ["Referencers", "Dependencies"].into_iter().zip(details.reference_counts)
        {
            fact(ui, name, &grouped(count as u64)).on_hover_text(
                "Packages, by hard and soft references that exist in the cooked game.",
            );
        }
    }
    if build.registry().size_origin() != Some(Origin::Source)
        && details.node.package(build).is_some_and(|package| build.registry().is_derived(package))
    {
        ui.label(
            RichText::new("Derived from the package's own files, which list hard references only.")
                .small()
                .weak(),
        );
    }
    if let Some(sentence) =
        details.node.package(build).and_then(|package| left_out_text(build, package))
    {
        facts::note(ui, &sentence);
    }
    if details.node.package(build).is_some_and(|package| !build.registry().is_cooked(package)) {
        ui.label(RichText::new(Cause::NotCooked.explanation()).small().color(palette(ui).warning));
    }
}

fn rules(ui: &mut Ui, build: &Build, primary: PrimaryIndex) {
    let management = build.management();
    let (id, rules) = (management.id(primary), management.rules(primary));
    section(ui, "Primary asset");
    fact(ui, "Type", id.asset_type());
    fact(ui, "Name", id.name());
    let note = if management.source() == manage::Source::Unavailable {
        return;
    } else if management.is_assumed(primary) {
        "The project's settings do not register this map. Its figures are computed as if they did."
    } else if management.managed(primary).len() == 0 {
        "It manages nothing here. As a rule that means that it lies outside the folders scanned for its type."
    } else {
        let sources = management.rule_sources(primary);
        let mut rule = |name: &str, value: &str, source: &RuleSource| {
            drop(fact(ui, name, value).on_hover_text(foreign(&format!("Set by: {source}"))))
        };
        rule("Priority", &grouped(rules.priority.into()), &sources.priority);
        rule(
            "Chunk rule",
            &rules.chunk.map_or_else(|| "not set".to_owned(), |chunk| chunk.to_string()),
            &sources.chunk,
        );
        rule("Recursive", if rules.recursive { "yes" } else { "no" }, &sources.recursive);
        if sources.priority != RuleSource::Inferred {
            return;
        }
        "The label asset was not found. Chunk and recursion are inferred from the cook, and the default priority is assumed."
    };
    ui.label(RichText::new(note).small().weak());
}

fn bundle(ui: &mut Ui, shared: &mut ViewContext<'_>, index: usize, bundle: &BundleDetails) {
    let size =
        bundle.total.bytes.map(|bytes| format!(", {}", number::size(bytes))).unwrap_or_default();
    let title =
        foreign(&format!("{}: {}{size}", bundle.name, counted(bundle.members.len(), "asset")));
    let header = CollapsingHeader::new(title)
        .id_salt(("bundle", index))
        .default_open(true)
        .show_unindented(ui, |ui| {
            for (path, package) in bundle.members.iter().take(MAX_LISTED) {
                match *package {
                    Some(package) => link(
                        ui,
                        shared,
                        Node::Package(package),
                        &shared
                            .session
                            .build
                            .registry()
                            .size(package)
                            .map(number::size)
                            .unwrap_or_default(),
                    ),
                    None => {
                        drop(fact(ui, ObjectPath::parse(path).short_name(), "not in this cook"))
                    }
                }
            }
            and_more(ui, bundle.members.len(), MAX_LISTED);
        });
    header.header_response.on_hover_text(
        "The size is that of the listed packages alone, without what they refer to.",
    );
}
