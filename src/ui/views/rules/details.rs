//! The details panel of the Rules view: a type, or how the view works.

use egui::Ui;

use crate::audit::rules::rule_list::TypeRow;
use crate::manage::RuleSource;
use crate::name::ObjectPath;
use crate::report::grouped;
use crate::ui::kit::facts::title;
use crate::ui::kit::{fact, facts, foreign, section, widgets};

const HELP: [(&str, &str); 4] = [
    (
        "Try",
        "Change a rule, or add a type or a label. Every view then shows the result. No file of the project changes.",
    ),
    (
        "Priority",
        "A higher one claims shared packages first. Give shared content a high priority and a chunk of its own to stop it shipping twice.",
    ),
    (
        "Chunks",
        "A package goes into the chunk of each asset that manages it, or of a label above that. Chunk 0 beats all others.",
    ),
    (
        "Keep",
        "Copy as ini gives the lines for the project. Save writes a file that the command line applies with --what-if.",
    ),
];

pub(super) fn show(ui: &mut Ui, picked: Option<&TypeRow>) {
    facts::panel(ui, picked.map(|row| &row.name), |ui| match picked {
        Some(row) => about_type(ui, row),
        None => {
            title(ui, "What if?");
            for (heading, text) in HELP {
                section(ui, heading);
                widgets::wrapped(ui, text);
            }
        }
    });
}

fn about_type(ui: &mut Ui, row: &TypeRow) {
    title(ui, &row.name);
    ui.weak("Primary asset type");
    section(ui, "Assets");
    fact(ui, "With this type", &grouped(row.assets.len() as u64));
    fact(
        ui,
        "Registered",
        &grouped(row.assets.iter().filter(|asset| asset.registered).count() as u64),
    );
    let Some(settings) = &row.settings else { return };
    section(ui, "Looked for in");
    settings
        .scan
        .directories
        .iter()
        .chain(&settings.scan.specific_assets)
        .for_each(|path| drop(widgets::wrapped(ui, foreign(path))));
    let base_class = ObjectPath::parse(&settings.scan.base_class).short_name();
    fact(
        ui,
        if settings.scan.blueprints { "Blueprints of" } else { "Base class" },
        if base_class.is_empty() { "none given" } else { base_class },
    );
    ui.weak("Right-click the type to change this.");

    let sources = &settings.sources;
    let mut written = Vec::new();
    for source in [&sources.priority, &sources.chunk, &sources.cook_rule, &sources.recursive] {
        written.extend(
            (*source != RuleSource::Default && !written.contains(&source)).then_some(source),
        );
    }
    section(ui, "Rules set by");
    written.iter().for_each(|source| facts::path(ui, &source.to_string()));
    if written.is_empty() {
        facts::path(ui, &RuleSource::Default.to_string());
    }
}
