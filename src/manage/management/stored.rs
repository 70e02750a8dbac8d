//! A project's settings and labels as plain data, for snapshots. These structs are part of that
//! stored format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Management;
use crate::manage::graph::labels::LabelAsset;
use crate::manage::graph::plan::Inputs;
use crate::manage::rules::{CookRule, PartialRules};
use crate::manage::settings::Scan;
use crate::manage::settings::file::{FileKind, SettingsFile};
use crate::manage::settings::game_features::{FeatureType, GameFeature};
use crate::manage::what_if::edits::Members;
use crate::mount::path;
use crate::name::{PrimaryAssetId, fold};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredInputs {
    /// The file's name, what [`SettingsFile::redacted_text`] keeps of it, and its place in [`KINDS`].
    files: Vec<(String, String, u8)>,
    labels: Vec<Label>,
    all_maps: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Label {
    name: String,
    file: String,
    rules: StoredRules,
    directory: Option<String>,
    assets: Vec<String>,
}

/// Version 1 has only the first three.
const KINDS: [FileKind; 7] = [
    FileKind::Main,
    FileKind::Later,
    FileKind::CookedList,
    FileKind::Engine,
    FileKind::Other,
    FileKind::ListOfNames,
    FileKind::Code,
];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredGameFeatures(Vec<Feature>);

#[derive(Debug, Serialize, Deserialize)]
struct Feature {
    file: String,
    package: String,
    types: Vec<ScannedType>,
}

#[derive(Debug, Serialize, Deserialize)]
struct ScannedType {
    name: String,
    base_class: String,
    blueprints: bool,
    directories: Vec<String>,
    specific_assets: Vec<String>,
    is_editor_only: bool,
    rules: StoredRules,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredRules {
    priority: Option<u32>,
    chunk: Option<i32>,
    non_recursive: bool,
    cook_rule: Option<String>,
}

impl From<PartialRules> for StoredRules {
    fn from(PartialRules { priority, chunk, non_recursive, cook_rule }: PartialRules) -> Self {
        Self {
            priority,
            chunk,
            non_recursive,
            cook_rule: cook_rule.map(|rule| rule.name().to_owned()),
        }
    }
}

impl From<StoredRules> for PartialRules {
    fn from(StoredRules { priority, chunk, non_recursive, cook_rule }: StoredRules) -> Self {
        Self {
            priority,
            chunk,
            non_recursive,
            cook_rule: cook_rule.as_deref().and_then(CookRule::parse),
        }
    }
}

/// A file's name, with nothing about the machine that it was on. Any plugin can have a `Game.ini`
/// or an `Engine.ini`, so those keep the plugin's folder.
fn file_name(shown: &str) -> String {
    let path = path::without_container(shown);
    let kept = if fold::is_any(path::file_name(path), &["Game.ini", "Engine.ini"]) { 3 } else { 1 };
    let parts: Vec<&str> = path.split(['/', '\\']).collect();
    parts[parts.len().saturating_sub(kept)..].join("/")
}

impl Management {
    pub(crate) fn stored_inputs(&self) -> StoredInputs {
        let Inputs { files, label_assets, all_maps, .. } = &self.inputs;
        let file = |settings_file: &SettingsFile| {
            (
                file_name(&settings_file.path),
                settings_file.redacted_text(&self.plan.named.all),
                KINDS.iter().take_while(|kind| **kind != settings_file.kind).count() as u8,
            )
        };
        let mut labels: Vec<Label> = label_assets
            .iter()
            .map(|(id, LabelAsset { file, rules, members })| Label {
                name: id.name().to_owned(),
                file: file_name(file),
                rules: (*rules).into(),
                directory: members.directory.clone(),
                assets: members.assets.clone(),
            })
            .collect();
        labels.sort_by(|a, b| a.name.cmp(&b.name));
        StoredInputs { files: files.iter().map(file).collect(), labels, all_maps: *all_maps }
    }

    pub(crate) fn stored_game_features(&self) -> StoredGameFeatures {
        let scanned = |FeatureType { name, scan, is_editor_only, rules }| {
            let Scan { base_class, blueprints, directories, specific_assets } = scan;
            let rules = StoredRules::from(rules);
            ScannedType {
                name,
                base_class,
                blueprints,
                directories,
                specific_assets,
                is_editor_only,
                rules,
            }
        };
        let feature = |GameFeature { file, package, types }| Feature {
            file: file_name(&file),
            package,
            types: types.into_iter().map(scanned).collect(),
        };
        StoredGameFeatures(self.inputs.game_features.iter().cloned().map(feature).collect())
    }
}

impl From<StoredGameFeatures> for Arc<[GameFeature]> {
    fn from(StoredGameFeatures(features): StoredGameFeatures) -> Self {
        let scanned = |stored: ScannedType| {
            let ScannedType { name, base_class, blueprints, directories, specific_assets, .. } =
                stored;
            let scan = Scan { base_class, blueprints, directories, specific_assets };
            FeatureType {
                name,
                scan,
                is_editor_only: stored.is_editor_only,
                rules: stored.rules.into(),
            }
        };
        let feature = |Feature { file, package, types }| GameFeature {
            file,
            package,
            types: types.into_iter().map(scanned).collect(),
        };
        features.into_iter().map(feature).collect()
    }
}

impl From<StoredInputs> for Inputs {
    fn from(StoredInputs { files, labels, all_maps }: StoredInputs) -> Self {
        let file = |(path, text, kind): (String, _, u8)| {
            let kind = match KINDS.get(usize::from(kind)).cloned().unwrap_or(FileKind::Later) {
                // Version 1 does not tell the engine's files from the game's.
                FileKind::Later if fold::strip_suffix(&path, "Engine.ini").is_some() => {
                    FileKind::Engine
                }
                kind => kind,
            };
            SettingsFile { path, text, kind }
        };
        let label = |Label { name, file, rules, directory, assets }| {
            (
                PrimaryAssetId::new(PrimaryAssetId::LABEL, &name),
                LabelAsset { file, rules: rules.into(), members: Members { directory, assets } },
            )
        };
        Self {
            files: files.into_iter().map(file).collect(),
            label_assets: Arc::new(labels.into_iter().map(label).collect()),
            all_maps,
            ..Self::default()
        }
    }
}
