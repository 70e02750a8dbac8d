//! The Asset Manager's settings, read from ini files laid over the engine's defaults.

use std::collections::{BTreeMap, HashMap};

use super::config::Config;
use super::{CookRule, PartialRules};
use crate::format::ini::{self, Value};
use crate::name::{ObjectPath, PrimaryAssetId, fold};

const MANAGER: &str = "/Script/Engine.AssetManagerSettings";
const PACKAGING: &str = "/Script/UnrealEd.ProjectPackagingSettings";
const CHUNK_TREE: &str = "/Script/UnrealEd.ChunkDependencyInfo";

const TYPES: &str = "PrimaryAssetTypesToScan";
const EXCLUDED: &str = "DirectoriesToExclude";
const ASSET_RULES: &str = "PrimaryAssetRules";
const CUSTOM_RULES: &str = "CustomPrimaryAssetRules";
const GENERATE_CHUNKS: &str = "bGenerateChunks";
const GENERATE_NO_CHUNKS: &str = "bGenerateNoChunks";
const CHUNK_PARENTS: &str = "DependencyArray";

const WANTED: &[(&str, &[&str])] = &[
    (MANAGER, &[TYPES, EXCLUDED, ASSET_RULES, CUSTOM_RULES]),
    (PACKAGING, &[GENERATE_CHUNKS, GENERATE_NO_CHUNKS]),
    (CHUNK_TREE, &[CHUNK_PARENTS]),
];

/// The two types that every project starts with.
const ENGINE_DEFAULTS: &str = "\
[/Script/Engine.AssetManagerSettings]
@PrimaryAssetTypesToScan=PrimaryAssetType
+PrimaryAssetTypesToScan=(PrimaryAssetType=Map,AssetBaseClass=/Script/Engine.World,bIsEditorOnly=True,
  Directories=((Path=/Game/Maps)))
+PrimaryAssetTypesToScan=(PrimaryAssetType=PrimaryAssetLabel,bIsEditorOnly=True,
  AssetBaseClass=/Script/Engine.PrimaryAssetLabel,Directories=((Path=/Game)))
";

/// The text of a file that holds settings.
#[derive(Clone, Debug)]
pub(crate) struct SettingsFile {
    /// The path as a user knows it.
    pub path: String,
    pub text: String,
    /// Whether it is a cook's `CookedIniVersion.txt` rather than an ini file.
    pub is_cooked_list: bool,
}

/// A primary asset type, and where its assets are looked for.
#[derive(Clone, Debug)]
pub(crate) struct AssetType {
    pub name: String,
    pub directories: Vec<String>,
    /// Package names.
    pub specific_assets: Vec<String>,
    pub rules: PartialRules,
}

/// Rules for the assets of one type whose path holds `directory`.
#[derive(Clone, Debug)]
pub(crate) struct CustomRule {
    pub asset_type: String,
    pub directory: String,
    pub rules: PartialRules,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub types: Vec<AssetType>,
    pub excluded_directories: Vec<String>,
    pub asset_rules: HashMap<PrimaryAssetId, PartialRules>,
    pub custom_rules: Vec<CustomRule>,
    pub generate_chunks: bool,
    /// The parent of each chunk whose parent is not chunk 0.
    pub chunk_parents: BTreeMap<i32, i32>,
}

impl Settings {
    /// Later files lie over earlier ones. Also returns a message for each line that was ignored.
    pub fn read(files: &[SettingsFile]) -> (Self, Vec<String>) {
        let mut config = Config::default();
        config.apply("the engine's defaults", ini::parse(ENGINE_DEFAULTS, WANTED));
        for file in files {
            let parse = if file.is_cooked_list { ini::parse_cooked_settings } else { ini::parse };
            config.apply(&file.path, parse(&file.text, WANTED));
        }
        let mut reader = Reader { problems: std::mem::take(&mut config.problems), config: &config };
        let [generate, generate_none] = [GENERATE_CHUNKS, GENERATE_NO_CHUNKS]
            .map(|key| reader.list(PACKAGING, key, flag).pop() == Some(true));
        let settings = Self {
            types: reader.list(MANAGER, TYPES, asset_type),
            excluded_directories: reader.list(MANAGER, EXCLUDED, |value| Ok(directory(value))),
            asset_rules: reader.list(MANAGER, ASSET_RULES, asset_rule).into_iter().collect(),
            custom_rules: reader.list(MANAGER, CUSTOM_RULES, custom_rule),
            generate_chunks: generate && !generate_none,
            chunk_parents: reader
                .list(CHUNK_TREE, CHUNK_PARENTS, chunk_parent)
                .into_iter()
                .collect(),
        };
        (settings, reader.problems)
    }

    pub fn asset_type(&self, name: &str) -> Option<&AssetType> {
        self.types.iter().rfind(|known| known.name.eq_ignore_ascii_case(name))
    }
}

struct Reader<'a> {
    config: &'a Config,
    problems: Vec<String>,
}

type Parsed<T> = Result<T, String>;

impl Reader<'_> {
    fn list<T>(
        &mut self,
        section: &'static str,
        key: &str,
        read: impl Fn(&Value) -> Parsed<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for item in self.config.items(section, key) {
            match read(&item.value) {
                Ok(value) => values.push(value),
                Err(cause) => self
                    .problems
                    .push(format!("{}: {key}: {cause}; the line is ignored", item.origin)),
            }
        }
        values
    }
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

fn asset_type(value: &Value) -> Parsed<AssetType> {
    let package = |asset: &Value| ObjectPath::parse(asset.text()).package.to_owned();
    Ok(AssetType {
        name: required(value, "PrimaryAssetType")?.to_owned(),
        directories: value
            .elements("Directories")
            .into_iter()
            .map(directory)
            .filter(|path| !path.is_empty())
            .collect(),
        specific_assets: value.elements("SpecificAssets").into_iter().map(package).collect(),
        rules: rules(value)?,
    })
}

/// The id is `"Type:Name"`, or in older files a struct of the two parts.
fn asset_rule(value: &Value) -> Parsed<(PrimaryAssetId, PartialRules)> {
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
    Ok((id.ok_or("PrimaryAssetId should be \"Type:Name\"")?, rules(value)?))
}

fn custom_rule(value: &Value) -> Parsed<CustomRule> {
    let asset_type = value.field("PrimaryAssetType").and_then(|parts| text(parts, "Name"));
    Ok(CustomRule {
        asset_type: asset_type.map_or_else(|| required(value, "PrimaryAssetType"), Ok)?.to_owned(),
        directory: value.field("FilterDirectory").map(directory).unwrap_or_default(),
        rules: rules(value)?,
    })
}

fn chunk_parent(value: &Value) -> Parsed<(i32, i32)> {
    Ok((number(value, "ChunkID")?.unwrap_or(0), number(value, "ParentChunkID")?.unwrap_or(0)))
}
