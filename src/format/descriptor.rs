//! `.uproject`, `.uplugin` and `.upluginmanifest` files: the few fields that decide what is mounted.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{FormatError, Result, text};

/// A project's or a plugin's descriptor.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub(crate) struct Descriptor {
    pub enabled_by_default: Option<bool>,
    pub can_contain_content: bool,
    pub explicitly_loaded: bool,
    pub plugins: Vec<PluginReference>,
    pub additional_plugin_directories: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub(crate) struct PluginReference {
    pub name: String,
    pub enabled: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub(crate) struct Manifest {
    pub contents: Vec<ManifestEntry>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct ManifestEntry {
    pub file: String,
    #[serde(default)]
    pub descriptor: Descriptor,
}

pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    parse_json(bytes, "descriptor")
}

/// Such files are edited by hand, so comments and trailing commas are allowed.
pub(crate) fn parse_json<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    serde_json_lenient::from_str(&text::decode_file(bytes)?)
        .map_err(|error| FormatError::refused(format!("not a valid {what}: {error}")))
}
