//! Labels: as the project's label assets have them, as the cook shows them, and as edits change them.

use foldhash::HashMap;

use super::inferred_labels::LabelInference;
use crate::FormatError;
use crate::format::package::{self, Property};
use crate::manage::rules::PartialRules;
use crate::manage::rules::source::RuleSource;
use crate::manage::what_if::edits::{Edits, Members};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId};
use crate::registry::{PackageId, Primaries, PrimaryIndex, Registry, edge};

const NEW_LABEL: PartialRules =
    PartialRules { priority: Some(0), chunk: None, non_recursive: true, cook_rule: None };

/// What a label asset of the project says.
#[derive(Clone, Debug)]
pub(crate) struct LabelAsset {
    /// As shown to a user.
    pub(crate) file: String,
    pub(crate) rules: PartialRules,
    pub(crate) members: Members,
}

pub(crate) type LabelAssets = HashMap<PrimaryAssetId, LabelAsset>;

impl LabelAsset {
    /// `bytes` is the uncooked file of `package`.
    pub fn read(bytes: &[u8], package: &str, file: String) -> Result<Self, FormatError> {
        let properties = package::asset_properties(bytes, &["PrimaryAssetRules"])?;
        let rules = match properties.get("Rules") {
            Some(Property::Struct(stored)) => NEW_LABEL.with_saved(stored),
            _ => NEW_LABEL,
        };
        let has_directory = properties.is_true("bLabelAssetsInMyDirectory");
        let members = Members {
            directory: has_directory.then(|| PackageName(package).folder().to_owned()),
            assets: ["ExplicitAssets", "ExplicitBlueprints"]
                .map(|list| properties.packages(list))
                .concat(),
        };
        Ok(Self { file, rules, members })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub rules: PartialRules,
    pub source: RuleSource,
    /// `None` if its members are those of its bundles in the registry.
    pub members: Option<Vec<PackageId>>,
    /// Whether an edit gave it its members. It is then registered even outside the folders that are
    /// scanned for labels.
    pub has_edited_members: bool,
    /// False for one that a what-if adds.
    pub is_in_project: bool,
}

fn packages_of(registry: &Registry, Members { directory, assets }: &Members) -> Vec<PackageId> {
    // Generated packages appear during the cook, after labels are applied.
    let is_inside = |package: &PackageId| {
        let name = registry.name(*package);
        directory.as_ref().is_some_and(|directory| {
            PackageName(&name).is_under(directory) && !PackageName(&name).is_generated()
        })
    };
    let inside = registry
        .packages()
        .take(if directory.is_some() { usize::MAX } else { 0 })
        .filter(is_inside);
    inside
        .chain(assets.iter().filter_map(|asset| registry.find(ObjectPath::parse(asset).package)))
        .collect()
}

pub(crate) fn of_project(
    registry: &Registry,
    primaries: &Primaries,
    assets: &LabelAssets,
) -> HashMap<PrimaryIndex, Label> {
    let inference = LabelInference::new(registry);
    let describe = |primary: PrimaryIndex| {
        let package = primaries.package(primary);
        let (rules, source, members) = match assets.get(primaries.id(primary)) {
            Some(asset) => {
                // A collection is kept outside the label, so its members come from the registry.
                let collected = package
                    .into_iter()
                    .flat_map(|package| registry.bundles(package))
                    .filter(|bundle| bundle.name.eq_ignore_ascii_case("Collection"));
                let assets = asset
                    .members
                    .assets
                    .iter()
                    .cloned()
                    .chain(collected.flat_map(|bundle| bundle.paths))
                    .collect();
                (
                    asset.rules,
                    RuleSource::Label { file: asset.file.clone() },
                    Some(packages_of(registry, &Members { assets, ..asset.members.clone() })),
                )
            }
            // The cooker did not treat this asset as a label, so the registry has nothing to infer
            // its rules from.
            None if primary.index() >= registry.primaries.len() => {
                (NEW_LABEL, RuleSource::Inferred, None)
            }
            // A label that was pruned from the registry has left only its edges.
            None => {
                let direct = registry
                    .graph
                    .recorded
                    .listed
                    .forward
                    .edges(primary.0)
                    .filter(|(_, flags)| flags & edge::DIRECT != 0);
                (
                    inference.rules(primary),
                    RuleSource::Inferred,
                    package
                        .is_none()
                        .then(|| direct.map(|(member, _)| PackageId(member)).collect()),
                )
            }
        };
        (primary, Label { rules, source, members, has_edited_members: false, is_in_project: true })
    };
    primaries
        .indices()
        .filter(|&primary| primaries.id(primary).is_a(PrimaryAssetId::LABEL))
        .map(describe)
        .collect()
}

/// Applies the edits to labels. Returns the reason for each one that was ignored.
pub(crate) fn edit(
    registry: &Registry,
    primaries: &mut Primaries,
    labels: &mut HashMap<PrimaryIndex, Label>,
    edits: &Edits,
    source: &RuleSource,
) -> Vec<String> {
    let mut problems = Vec::new();
    let by_id = edits
        .assets
        .iter()
        .filter(|edit| edit.id.is_a(PrimaryAssetId::LABEL))
        .map(|edit| (edit.id.name(), None, edit.rules));
    for (name, members, rules) in edits
        .labels
        .iter()
        .map(|edit| (edit.name.as_str(), edit.members.as_ref(), edit.rules))
        .chain(by_id)
    {
        let id = PrimaryAssetId::new(PrimaryAssetId::LABEL, name);
        if members.is_none() && primaries.find(&id).is_none() {
            problems
                .push(format!("this build has no label {name}, and the edit gives it no members"));
            continue;
        }
        let new = || Label {
            rules: NEW_LABEL,
            source: source.clone(),
            members: None,
            has_edited_members: true,
            is_in_project: *source != RuleSource::WhatIf,
        };
        let label = labels.entry(primaries.insert(id, None)).or_insert_with(new);
        (label.rules, label.source) = (rules.over(label.rules), source.clone());
        if let Some(members) = members {
            let missing = members
                .assets
                .iter()
                .filter(|asset| registry.find(ObjectPath::parse(asset).package).is_none());
            problems
                .extend(missing.map(|asset| {
                    format!("this build has no package {asset} for the label {name}")
                }));
            let empty = members.directory.as_ref().filter(|&directory| {
                !registry
                    .packages()
                    .any(|package| PackageName(&registry.name(package)).is_under(directory))
            });
            problems.extend(empty.map(|directory| {
                format!("this build has nothing in {directory} for the label {name}")
            }));
            (label.members, label.has_edited_members) =
                (Some(packages_of(registry, members)), true);
        }
    }
    problems
}
