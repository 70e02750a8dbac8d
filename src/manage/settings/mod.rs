//! The Asset Manager's settings, read from ini files laid over the engine's defaults.

mod config;
pub(super) mod file;
pub(super) mod game_features;
pub(crate) mod keys;
pub(super) mod named_assets;
mod redact;
pub(super) mod redirects;
pub(super) mod scan;
mod typos;

use std::collections::{BTreeMap, HashMap};

use config::{Config, Item};
use file::{FileKind, SettingsFile};
use keys::{
    ALWAYS_COOKED, ASSET_RULES, CHUNK_PARENTS, CHUNK_TREE, CUSTOM_RULES, EXCLUDED, GENERATE_CHUNKS,
    GENERATE_NO_CHUNKS, GUESS, ID_REDIRECTS, MANAGER, MAPS_TO_COOK, NEVER_COOKED, ONLY_PRODUCTION,
    PACKAGING, PATH_REDIRECTS, RULE_KEYS, TYPE_REDIRECTS, TYPES,
};
use redirects::Redirects;
use serde::{Deserialize, Serialize};

use super::rules::source::RuleSource;
use super::rules::{CookRule, CookTarget, PartialRules};
use crate::format::ini::{self, Value};
use crate::name::{ObjectPath, PrimaryAssetId, fold};
use crate::problem::{self, Problem};
use crate::registry::Registry;

const DEFAULTS_NAME: &str = "the engine's defaults";
/// The two types that every project starts with, spelt so that a `-` line removes them in the engine.
const ENGINE_DEFAULTS: &str = r#"[/Script/Engine.AssetManagerSettings]
@PrimaryAssetTypesToScan=PrimaryAssetType
+PrimaryAssetTypesToScan=(PrimaryAssetType="Map",AssetBaseClass=/Script/Engine.World,
  bHasBlueprintClasses=False,bIsEditorOnly=True,Directories=((Path="/Game/Maps")),SpecificAssets=,
  Rules=(Priority=-1,ChunkId=-1,bApplyRecursively=True,CookRule=Unknown))
+PrimaryAssetTypesToScan=(PrimaryAssetType="PrimaryAssetLabel",AssetBaseClass=/Script/Engine.PrimaryAssetLabel,
  bHasBlueprintClasses=False,bIsEditorOnly=True,Directories=((Path="/Game")),SpecificAssets=,
  Rules=(Priority=-1,ChunkId=-1,bApplyRecursively=True,CookRule=Unknown))
"#;

/// Where an entry was written, and its exact text, which a `-` line needs in order to remove it.
#[derive(Clone, Debug)]
pub(crate) struct IniEntry {
    pub source: RuleSource,
    pub text: String,
}

/// Where the assets of a type are looked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Scan {
    /// Such as `/Script/Engine.Texture2D`. Subclasses count.
    pub base_class: String,
    /// Whether the assets are Blueprints of that class, and not instances of it.
    pub blueprints: bool,
    /// Folders such as `/Game/Weapons`, with their subfolders.
    pub directories: Vec<String>,
    /// Packages or object paths outside those folders.
    pub specific_assets: Vec<String>,
}

/// A primary asset type, and where its assets are looked for.
#[derive(Clone, Debug)]
pub(crate) struct AssetType {
    pub name: String,
    pub scan: Scan,
    /// Where Game Features look for it besides.
    pub feature_scans: Vec<Scan>,
    pub is_editor_only: bool,
    pub rules: PartialRules,
    pub written: IniEntry,
}

impl AssetType {
    pub fn scans(&self) -> impl Iterator<Item = &Scan> {
        [&self.scan].into_iter().chain(&self.feature_scans)
    }
}

/// Rules for the assets of one type whose path holds `directory`.
#[derive(Clone, Debug)]
pub(crate) struct CustomRule {
    pub asset_type: String,
    pub directory: String,
    pub rules: PartialRules,
    pub written: IniEntry,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub types: Vec<AssetType>,
    pub excluded_directories: Vec<String>,
    /// The last entry for an id wins.
    pub asset_rules: HashMap<PrimaryAssetId, Vec<(PartialRules, IniEntry)>>,
    pub custom_rules: Vec<CustomRule>,
    pub guesses_ids: bool,
    pub redirects: Redirects,
    /// Which of the two the project's own cook is.
    pub target: CookTarget,
    pub maps_to_cook: Vec<String>,
    pub always_cooked: Vec<String>,
    pub never_cooked: Vec<String>,
    pub generate_chunks: bool,
    /// The parent of each chunk whose parent is not chunk 0.
    pub chunk_parents: BTreeMap<i32, i32>,
    /// The paths of the files that lie over `DefaultGame.ini`.
    pub later_files: Vec<String>,
}

impl Settings {
    /// Later files lie over earlier ones. Also returns a message for each line that was ignored.
    pub fn read(files: &[SettingsFile]) -> (Self, Vec<String>) {
        let mut config = Config::default();
        config.apply(DEFAULTS_NAME, ini::parse(ENGINE_DEFAULTS, RULE_KEYS));
        for file in files {
            config.apply(&file.path, file.rule_entries());
        }
        let mut reader =
            Reader { problems: std::mem::take(&mut config.problems), config: &config, files };
        let switches = [
            (PACKAGING, GENERATE_CHUNKS),
            (PACKAGING, GENERATE_NO_CHUNKS),
            (MANAGER, GUESS),
            (MANAGER, ONLY_PRODUCTION),
        ];
        let [generate, generate_none, guess, only_production] =
            switches.map(|(section, key)| reader.list(section, key, flag).pop());
        let [ids, types, paths] = [ID_REDIRECTS, TYPE_REDIRECTS, PATH_REDIRECTS]
            .map(|key| reader.list(MANAGER, key, redirect));
        let mut asset_rules = HashMap::<_, Vec<_>>::new();
        for (id, entry) in reader.entries(MANAGER, ASSET_RULES, asset_rule) {
            asset_rules.entry(id).or_default().push(entry);
        }
        let settings = Self {
            types: reader.entries(MANAGER, TYPES, asset_type),
            excluded_directories: reader.list(MANAGER, EXCLUDED, |value| Ok(directory(value))),
            asset_rules,
            custom_rules: reader.entries(MANAGER, CUSTOM_RULES, custom_rule),
            guesses_ids: guess != Some(false),
            redirects: Redirects::new(ids, types, paths),
            target: if only_production == Some(true) {
                CookTarget::Production
            } else {
                CookTarget::Development
            },
            maps_to_cook: reader.list(PACKAGING, MAPS_TO_COOK, |value| {
                Ok(ObjectPath::parse(text(value, "FilePath").unwrap_or(value.text()))
                    .package
                    .to_owned())
            }),
            always_cooked: reader
                .list(PACKAGING, ALWAYS_COOKED, |value| Ok(content_folder(value)))
                .into_iter()
                .flatten()
                .collect(),
            never_cooked: reader
                .list(PACKAGING, NEVER_COOKED, |value| Ok(content_folder(value)))
                .into_iter()
                .flatten()
                .collect(),
            generate_chunks: generate == Some(true) && generate_none != Some(true),
            chunk_parents: reader
                .list(CHUNK_TREE, CHUNK_PARENTS, chunk_parent)
                .into_iter()
                .collect(),
            later_files: files
                .iter()
                .filter(|file| file.kind == FileKind::Later)
                .map(|file| file.path.clone())
                .collect(),
        };
        let encoding_problem =
            |file: &SettingsFile| Problem::of_encoding(&file.path, file.text.as_bytes());
        reader.problems.extend(
            files
                .iter()
                .filter(|file| file.kind != FileKind::ListOfNames)
                .filter_map(encoding_problem),
        );
        let misplaced = files.iter().flat_map(SettingsFile::misplaced_sections);
        (settings, problem::summarize(&reader.problems).into_iter().chain(misplaced).collect())
    }

    pub fn asset_type(&self, name: &str) -> Option<&AssetType> {
        self.types.iter().rfind(|known| known.name.eq_ignore_ascii_case(name))
    }

    /// A cooker switch turns chunks on without the setting, and the cook shows when it did.
    pub fn is_chunking(&self, registry: &Registry) -> bool {
        self.generate_chunks || registry.is_chunked()
    }
}

struct Reader<'a> {
    config: &'a Config,
    files: &'a [SettingsFile],
    problems: Vec<Problem>,
}

type Parsed<T> = Result<T, String>;

impl Reader<'_> {
    fn list<T>(
        &mut self,
        section: &'static str,
        key: &'static str,
        read: impl Fn(&Value) -> Parsed<T>,
    ) -> Vec<T> {
        self.entries(section, key, |value, _| read(value))
    }

    fn entries<T>(
        &mut self,
        section: &'static str,
        key: &'static str,
        read: impl Fn(&Value, IniEntry) -> Parsed<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for item in self.config.items(section, key) {
            let mut note = |cause: String| {
                self.problems.push(Problem::new("line", &item.origin, format!("{key}: {cause}")))
            };
            typos::in_entry(&item.value).into_iter().for_each(&mut note);
            match read(&item.value, written(self.files, key, item)) {
                Ok(value) => values.push(value),
                Err(cause) => note(format!("{cause}; the line is ignored")),
            }
        }
        values
    }
}

fn written(
    files: &[SettingsFile],
    key: &'static str,
    Item { text, origin, .. }: &Item,
) -> IniEntry {
    let source = match files.iter().find(|file| *file.path == *origin.file).map(|file| &file.kind) {
        None => RuleSource::Default,
        Some(FileKind::Edits(source)) => source.clone(),
        Some(_) => RuleSource::Setting { key, file: origin.file.to_string(), line: origin.line },
    };
    IniEntry { source, text: text.clone() }
}

/// The text of a field; `None` if it is missing or blank.
fn text<'a>(value: &'a Value, field: &str) -> Option<&'a str> {
    value.field(field).map(|field| field.text().trim()).filter(|text| !text.is_empty())
}

fn required<'a>(value: &'a Value, field: &str) -> Parsed<&'a str> {
    text(value, field).ok_or_else(|| format!("{field} is missing"))
}

fn flag(value: &Value) -> Parsed<bool> {
    match value.text() {
        text if fold::is_any(text, &["True", "Yes", "On", "1"]) => Ok(true),
        text if fold::is_any(text, &["False", "No", "Off", "0", ""]) => Ok(false),
        text => Err(format!("\"{text}\" is neither True nor False")),
    }
}

/// A negative number means "not set".
fn number(value: &Value, field: &str) -> Parsed<Option<i32>> {
    let parse = |text: &str| {
        text.parse::<i32>().map_err(|_| format!("{field} \"{text}\" is not a whole number"))
    };
    Ok(text(value, field).map(parse).transpose()?.filter(|number| *number >= 0))
}

fn directory(value: &Value) -> String {
    text(value, "Path").unwrap_or(value.text()).to_owned()
}

fn rules(entry: &Value) -> Parsed<PartialRules> {
    let Some(value) = entry.field("Rules") else {
        return Ok(PartialRules::default());
    };
    let cook_rule = text(value, "CookRule").map(|name| name.rsplit("::").next().unwrap_or(name));
    let cook_rule = cook_rule.filter(|name| !name.eq_ignore_ascii_case("Unknown"));
    let cook_rule = cook_rule
        .map(|name| CookRule::parse(name).ok_or_else(|| format!("\"{name}\" is not a cook rule")));
    Ok(PartialRules {
        priority: number(value, "Priority")?.map(i32::unsigned_abs),
        chunk: number(value, "ChunkId")?,
        non_recursive: value.field("bApplyRecursively").map(flag).transpose()? == Some(false),
        cook_rule: cook_rule.transpose()?,
    })
}

/// Older projects give these folders from `Content`.
pub(crate) fn content_folder(value: &Value) -> Option<String> {
    let folder = directory(value);
    (!folder.is_empty())
        .then(|| if folder.starts_with('/') { folder } else { format!("/Game/{folder}") })
}

fn redirect(value: &Value) -> Parsed<(String, String)> {
    Ok((required(value, "Old")?.to_owned(), required(value, "New")?.to_owned()))
}

fn asset_type(value: &Value, written: IniEntry) -> Parsed<AssetType> {
    let switch = |field| Ok::<_, String>(value.field(field).map(flag).transpose()? == Some(true));
    let base_class = text(value, "AssetBaseClass")
        .map(ObjectPath::parse)
        .filter(|class| class.package != "None");
    let scan = Scan {
        base_class: base_class
            .map(|class| {
                if class.asset.is_empty() {
                    class.package.to_owned()
                } else {
                    format!("{}.{}", class.package, class.asset)
                }
            })
            .unwrap_or_default(),
        blueprints: switch("bHasBlueprintClasses")?,
        directories: value
            .elements("Directories")
            .into_iter()
            .map(directory)
            .filter(|path| !path.is_empty())
            .collect(),
        specific_assets: value
            .elements("SpecificAssets")
            .into_iter()
            .map(|asset| asset.text().to_owned())
            .filter(|path| path.contains('/'))
            .collect(),
    };
    Ok(AssetType {
        name: required(value, "PrimaryAssetType")?.to_owned(),
        scan,
        feature_scans: Vec::new(),
        is_editor_only: switch("bIsEditorOnly")?,
        rules: rules(value)?,
        written,
    })
}

/// The id is `"Type:Name"`, or in older files a struct of the two parts.
fn asset_rule(
    value: &Value,
    written: IniEntry,
) -> Parsed<(PrimaryAssetId, (PartialRules, IniEntry))> {
    let from_parts = |id: &Value| {
        let asset_type = id.field("PrimaryAssetType")?;
        Some(PrimaryAssetId::new(
            text(asset_type, "Name").unwrap_or(asset_type.text()),
            text(id, "PrimaryAssetName")?,
        ))
    };
    let id = value
        .field("PrimaryAssetId")
        .and_then(|id| PrimaryAssetId::parse(id.text()).or_else(|| from_parts(id)));
    Ok((id.ok_or("PrimaryAssetId should be \"Type:Name\"")?, (rules(value)?, written)))
}

fn custom_rule(value: &Value, written: IniEntry) -> Parsed<CustomRule> {
    let asset_type = value.field("PrimaryAssetType").and_then(|parts| text(parts, "Name"));
    Ok(CustomRule {
        asset_type: asset_type.map_or_else(|| required(value, "PrimaryAssetType"), Ok)?.to_owned(),
        directory: value.field("FilterDirectory").map(directory).unwrap_or_default(),
        rules: rules(value)?,
        written,
    })
}

fn chunk_parent(value: &Value) -> Parsed<(i32, i32)> {
    Ok((number(value, "ChunkID")?.unwrap_or(0), number(value, "ParentChunkID")?.unwrap_or(0)))
}
