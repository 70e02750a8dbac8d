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
use crate::Build;
use crate::audit::details::{BundleDetails, Details};
use crate::audit::{Node, Source};
use crate::manage::{self, RuleSource};
use crate::name::ObjectPath;
use crate::registry::PrimaryIndex;
use crate::report::{counted, grouped, number};
use crate::ui::kit::{Job, and_more, fact, facts, foreign, palette, section, widgets};
use crate::ui::state::{Action, Command, ViewContext, command_button, command_icon};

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
    build: super::build_panel::BuildPanel,
}

impl DetailsPanel {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>, with_picture: bool) {
        let focus = shared.selection.focus();
        if let Some(node) = focus {
            shared.ask(&mut self.loading, node, |build, &node, progress| {
                super::costs::prepare(build, node, progress)?;
                Ok(Arc::new(Details::of(build, node)))
            });
        }
        self.why.update(shared);
        self.shaders.update(shared);
        self.contents.update(shared);
        self.memory.update(shared);
        let shown = self.loading.answer().cloned();
        facts::panel(ui, shared.selection.revision(), |ui| {
            match shown.as_ref().filter(|_| focus.is_some()) {
                _ if shared.selection.nodes().len() > 1 => {
                    self.several.show(ui, shared);
                    self.memory.show_references(ui, shared);
                    self.why.show(ui, shared);
                    self.memory.show(ui, shared);
                }
                Some(details) => about_node(ui, details, self, with_picture, shared),
                None => self.build.show(ui, shared),
            }
        });
    }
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
    let has_figures = node.class(build).is_some() || node.primary(build).is_some();
    if let Node::Chunk(chunk) = node {
        let total = build.management().chunk_totals().get(&chunk).copied().unwrap_or_default();
        section(ui, "What it costs");
        fact(ui, "Disk", &number::size_or_dash(total.bytes));
        fact(ui, "Packages", &grouped(total.count as u64));
    } else if has_figures {
        super::costs::show(ui, build, node, panels.memory.fully_streamed(shared));
    }
    panels.why.show(ui, shared);
    panels.memory.show_references(ui, shared);
    if with_picture {
        panels.preview.show(ui, shared, node);
    }
    if has_figures {
        super::costs::show_other_figures(ui, build, details);
    }
    panels.contents.show(ui, shared, node);
    panels.memory.show(ui, shared);
    panels.shaders.show(ui, node);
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
