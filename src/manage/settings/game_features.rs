//! The primary asset types that a Game Feature plugin asks the Asset Manager to scan for.

use super::{AssetType, IniEntry, Scan, Settings};
use crate::FormatError;
use crate::format::package::{self, Properties, Property};
use crate::manage::rules::PartialRules;
use crate::manage::rules::source::RuleSource;
use crate::name::PackageName;

/// The type of a feature's own data asset.
const DATA_TYPE: &str = "GameFeatureData";

/// What the `GameFeatureData` asset of one plugin says.
#[derive(Clone, Debug)]
pub(crate) struct GameFeature {
    /// As shown to a user.
    pub(crate) file: String,
    pub(crate) package: String,
    pub(crate) types: Vec<FeatureType>,
}

#[derive(Clone, Debug)]
pub(crate) struct FeatureType {
    pub name: String,
    pub scan: Scan,
    pub is_editor_only: bool,
    pub rules: PartialRules,
}

impl GameFeature {
    /// `bytes` is the uncooked file of `package`. `is_root` tells the roots of the project.
    pub fn read(
        bytes: &[u8],
        package: &str,
        file: String,
        is_root: &dyn Fn(&str) -> bool,
    ) -> Result<Self, FormatError> {
        let structs = ["PrimaryAssetTypeInfo", "DirectoryPath", "PrimaryAssetRules"];
        let properties = package::asset_properties(bytes, &structs)?;
        let plugin_root = PackageName(package).root();
        // A folder is given from the plugin's own root, unless it starts with a root itself.
        let folder = |path: &str| {
            let path = format!("/{}", path.trim_matches('/'));
            if is_root(PackageName(&path).root()) { path } else { format!("/{plugin_root}{path}") }
        };
        let asset_type = |entry: &Properties| {
            let folders =
                entry.structs("Directories").iter().filter_map(|folder| folder.text("Path"));
            let scan = Scan {
                base_class: entry
                    .text("AssetBaseClass")
                    .filter(|class| class.starts_with('/'))
                    .unwrap_or_default()
                    .to_owned(),
                blueprints: entry.is_true("bHasBlueprintClasses"),
                directories: folders.filter(|path| !path.is_empty()).map(folder).collect(),
                specific_assets: entry.packages("SpecificAssets").to_vec(),
            };
            let rules = match entry.get("Rules") {
                Some(Property::Struct(stored)) => PartialRules::default().with_saved(stored),
                _ => PartialRules::default(),
            };
            let name = entry.text("PrimaryAssetType")?.to_owned();
            Some(FeatureType { name, scan, is_editor_only: entry.is_true("bIsEditorOnly"), rules })
        };
        let types =
            properties.structs("PrimaryAssetTypesToScan").iter().filter_map(asset_type).collect();
        Ok(Self { file, package: package.to_owned(), types })
    }
}

impl Settings {
    /// A type that the project lists keeps its rules, and is looked for in the feature's folders too.
    pub(crate) fn add_game_feature(&mut self, feature: &GameFeature) {
        let data = FeatureType {
            name: DATA_TYPE.to_owned(),
            scan: Scan { specific_assets: vec![feature.package.clone()], ..Scan::default() },
            is_editor_only: false,
            rules: PartialRules::default(),
        };
        for FeatureType { name, scan, is_editor_only, rules } in
            feature.types.iter().cloned().chain([data])
        {
            match self.types.iter_mut().rfind(|known| known.name.eq_ignore_ascii_case(&name)) {
                Some(known) => known.feature_scans.push(scan),
                None => self.types.push(AssetType {
                    name,
                    scan: Scan {
                        directories: Vec::new(),
                        specific_assets: Vec::new(),
                        ..scan.clone()
                    },
                    feature_scans: vec![scan],
                    is_editor_only,
                    rules,
                    written: IniEntry {
                        source: RuleSource::GameFeature { file: feature.file.clone() },
                        text: String::new(),
                    },
                }),
            }
        }
    }
}
