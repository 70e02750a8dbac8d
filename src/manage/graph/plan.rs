//! Lays the project's settings and labels, the game's hooks and a what-if over each other.

use std::sync::Arc;

use foldhash::HashMap;

use super::labels::{Label, LabelAssets};
use super::registration::Registration;
use super::{labels, registration};
use crate::manage::hooks::GameHooks;
use crate::manage::rules::Rules;
use crate::manage::rules::source::{Layer, RuleSource};
use crate::manage::settings::file::{FileKind, SettingsFile};
use crate::manage::settings::game_features::GameFeature;
use crate::manage::settings::named_assets::NamedAssets;
use crate::manage::settings::{Settings, scan};
use crate::manage::what_if::edits::Edits;
use crate::manage::what_if::export;
use crate::manage::what_if::export::IniLines;
use crate::name::{self, PrimaryAssetId};
use crate::registry::{Primaries, PrimaryIndex, Registry};

/// The inputs to computing management, besides the registry and a what-if.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub files: Vec<SettingsFile>,
    pub label_assets: Arc<LabelAssets>,
    pub game_features: Arc<[GameFeature]>,
    pub hooks: GameHooks,
    /// The build records no chunks, so they are predicted unless the recorded ones are asked for.
    pub lacks_chunks: bool,
    /// Registers every map, wherever it lies.
    pub all_maps: bool,
}

/// Which primary assets there are, and by which rules.
#[derive(Debug)]
pub(crate) struct Plan {
    pub settings: Settings,
    pub named: NamedAssets,
    pub labels: HashMap<PrimaryIndex, Label>,
    /// By primary asset.
    pub registered: Vec<Option<Registration>>,
    /// The ini lines that would apply the what-if to the project.
    pub ini: Vec<IniLines>,
    pub problems: Vec<String>,
    /// The first of those that is about an edit which does nothing.
    pub idle_edit: Option<String>,
}

impl Plan {
    /// With `may_guess`, assets without an id get one where a type's scan finds them.
    pub fn new(
        registry: &Registry,
        inputs: &Inputs,
        what_if: Option<&Edits>,
        may_guess: bool,
    ) -> (Self, Primaries) {
        let mut hook_edits = Edits::default();
        if let Some(hooks) = &inputs.hooks.0 {
            hooks.scan(registry, &mut hook_edits);
            hooks.apply_labels(registry, &mut hook_edits);
        }
        let layers = [(Some(&hook_edits), RuleSource::Hook), (what_if, RuleSource::WhatIf)];
        let layers = || {
            layers.iter().filter_map(|(edits, source)| {
                Some((edits.filter(|edits| !edits.is_empty())?, source))
            })
        };
        let idle_edit = std::cell::OnceCell::new();
        let ignored_edit = |source: &RuleSource, why: String| {
            let problem = format!("An edit of {source} does nothing: {why}");
            idle_edit.get_or_init(|| problem.clone());
            problem
        };

        let mut files = inputs.files.clone();
        let read = |files: &[SettingsFile]| {
            let (mut settings, problems) = Settings::read(files);
            inputs.game_features.iter().for_each(|feature| settings.add_game_feature(feature));
            (settings, problems)
        };
        let ((mut settings, mut problems), mut ini) = (read(&files), Vec::new());
        for (edits, source) in layers() {
            let with_all_maps = inputs.all_maps && *source == RuleSource::WhatIf;
            let export = export::lines(edits, with_all_maps, &settings, registry);
            files.extend(export.files.iter().map(|lines| SettingsFile {
                path: source.to_string(),
                text: lines.text.clone(),
                kind: FileKind::Edits(source.clone()),
            }));
            problems.extend(export.problems.into_iter().map(|why| ignored_edit(source, why)));
            problems.extend((export.maps_left_out > 0).then(|| {
                format!(
                    "DirectoriesToExclude hides {} of the maps, so the ini lines cannot make them primary assets as they are here",
                    export.maps_left_out
                )
            }));
            settings = read(&files).0;
            ini = if *source == RuleSource::WhatIf { export.files } else { ini };
        }

        let mut primaries = registry.primaries.clone();
        let maps: Vec<_> =
            if inputs.all_maps { scan::maps(registry).collect() } else { Vec::new() };
        for &map in maps.iter().filter(|&&map| registry.primaries.of_package(map).is_none()) {
            primaries
                .insert(PrimaryAssetId::new(PrimaryAssetId::MAP, &registry.name(map)), Some(map));
        }
        if may_guess {
            registration::guess_ids(registry, &mut primaries, &settings);
        }
        let mut labels = labels::of_project(registry, &primaries, &inputs.label_assets);
        for (edits, source) in layers() {
            problems.extend(
                labels::edit(registry, &mut primaries, &mut labels, edits, source)
                    .into_iter()
                    .map(|why| ignored_edit(source, why)),
            );
        }
        let mut registered =
            registration::register(registry, &primaries, &settings, &labels, &mut problems);
        registration::register_maps(registry, &primaries, &maps, &mut registered);
        let named = match registry.is_as_stored() {
            true => NamedAssets::default(),
            false => NamedAssets::read(&inputs.files, &settings.redirects, registry),
        };

        for (edits, source) in layers() {
            for edit in edits.types.iter().filter(|edit| edit.scan.is_some()) {
                if !primaries.indices().any(|primary| {
                    registered[primary.index()].is_some() && primaries.id(primary).is_a(&edit.name)
                }) {
                    problems.push(ignored_edit(source, format!("no asset without an id of another type fits the folders and base class of {}", edit.name)));
                }
            }
            for id in edits.assets.iter().map(|edit| &edit.id) {
                let why = match primaries.find(id) {
                    Some(primary) if registered[primary.index()].is_some() => continue,
                    Some(_) => format!("{id} is outside the folders that are scanned for its type"),
                    None => {
                        let near = name::nearest(
                            id.as_str(),
                            primaries.indices().map(|primary| primaries.id(primary)),
                            |id| id.as_str(),
                        );
                        format!(
                            "this build has no {id}{}",
                            near.first()
                                .map(|near| format!(". Did you mean {near}?"))
                                .unwrap_or_default()
                        )
                    }
                };
                problems.push(ignored_edit(source, why));
            }
        }
        let idle_edit = idle_edit.into_inner();
        (Self { settings, named, labels, registered, ini, problems, idle_edit }, primaries)
    }

    /// A primary asset's one override, and its type's rules.
    pub fn layers(
        &self,
        registry: &Registry,
        primaries: &Primaries,
        primary: PrimaryIndex,
    ) -> [Option<Layer<'_>>; 2] {
        let (id, settings) = (primaries.id(primary), &self.settings);
        let custom = || {
            scan::custom_rule_for(registry, settings, id, primaries.package(primary))
                .map(|custom| (custom.rules, &custom.written.source))
        };
        let asset_rule = || {
            settings.asset_rules.get(id)?.last().map(|(rules, written)| (*rules, &written.source))
        };
        let asset_override = self
            .labels
            .get(&primary)
            .map(|label| (label.rules, &label.source))
            .or_else(custom)
            .or_else(asset_rule);
        [
            asset_override,
            settings.asset_type(id.asset_type()).map(|known| (known.rules, &known.written.source)),
        ]
    }

    pub fn rules(
        &self,
        registry: &Registry,
        primaries: &Primaries,
        primary: PrimaryIndex,
    ) -> Rules {
        let [asset_override, of_type] = self
            .layers(registry, primaries, primary)
            .map(|layer| layer.map(|(rules, _)| rules).unwrap_or_default());
        asset_override.over(of_type)
    }
}
