//! `.uproject`, `.uplugin` and `.upluginmanifest` files: the few fields that decide what is mounted.

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{FormatError, Result, text};

/// A project's or a plugin's descriptor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Descriptor {
    /// Such as `5.3`, or the id of an engine that was built from source.
    pub engine_association: Option<String>,
    /// The names of its C++ modules.
    pub modules: Vec<String>,
    pub enabled_by_default: Option<bool>,
    pub can_contain_content: bool,
    pub explicitly_loaded: bool,
    pub plugins: Vec<PluginReference>,
    pub additional_plugin_directories: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PluginReference {
    pub name: String,
    pub enabled: bool,
}

#[derive(Debug)]
pub(crate) struct ManifestEntry {
    pub file: String,
    pub descriptor: Descriptor,
}

impl Descriptor {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(Self::of(&parse_object(bytes, "descriptor")?))
    }

    /// Whether it enables or disables a plugin; `None` if it does not list it.
    pub fn enables(&self, plugin: &str) -> Option<bool> {
        let listed = self.plugins.iter().find(|listed| listed.name.eq_ignore_ascii_case(plugin));
        listed.map(|listed| listed.enabled)
    }

    fn of(object: &Value) -> Self {
        let reference = |plugin: &Value| {
            let name = field(plugin, "Name")?.as_str()?.to_owned();
            Some(PluginReference { name, enabled: flag(plugin, "Enabled") == Some(true) })
        };
        let text = |object: &Value, key| Some(field(object, key)?.as_str()?.to_owned());
        Self {
            engine_association: text(object, "EngineAssociation"),
            modules: items(object, "Modules").filter_map(|module| text(module, "Name")).collect(),
            enabled_by_default: flag(object, "EnabledByDefault"),
            can_contain_content: flag(object, "CanContainContent") == Some(true),
            explicitly_loaded: flag(object, "ExplicitlyLoaded") == Some(true),
            plugins: items(object, "Plugins").filter_map(reference).collect(),
            additional_plugin_directories: items(object, "AdditionalPluginDirectories")
                .filter_map(|folder| folder.as_str().map(str::to_owned))
                .collect(),
        }
    }
}

/// The text of a `.uproject` that enables or disables a plugin, and is otherwise laid out as before.
/// `None` if the text is no descriptor.
pub(crate) fn with_plugin(text: &str, plugin: &str, is_enabled: bool) -> Option<String> {
    let json = text.trim_start_matches('\u{FEFF}');
    // This also refuses a nesting too deep for the editing parser.
    parse_object(json.as_bytes(), "descriptor").ok()?;
    let root = CstRootNode::parse(json, &Default::default()).ok()?;
    let property = |object: &CstObject, key: &str| {
        let is_it = |one: &CstObjectProp| {
            one.decoded_name().is_some_and(|name| name.eq_ignore_ascii_case(key))
        };
        object.properties().into_iter().rfind(is_it)
    };
    let project = root.object_value()?;
    let plugins = match property(&project, "Plugins") {
        Some(plugins) => plugins.array_value_or_set(),
        None => project.array_value_or_set("Plugins"),
    };
    let is_its_entry = |entry: &CstObject| {
        let name = property(entry, "Name")
            .and_then(|name| name.value()?.as_string_lit()?.decoded_value().ok());
        name.is_some_and(|name| name.eq_ignore_ascii_case(plugin))
    };
    let enabled = CstInputValue::Bool(is_enabled);
    match plugins.elements().iter().filter_map(CstNode::as_object).find(is_its_entry) {
        Some(entry) => match property(&entry, "Enabled") {
            Some(old) => old.set_value(enabled),
            None => _ = entry.append("Enabled", enabled),
        },
        None => {
            let name = CstInputValue::String(plugin.to_owned());
            plugins.append(CstInputValue::Object(vec![
                ("Name".into(), name),
                ("Enabled".into(), enabled),
            ]));
        }
    }
    Some(format!("{}{root}", &text[..text.len() - json.len()]))
}

/// The plugins that a `.upluginmanifest` lists.
pub(crate) fn parse_manifest(bytes: &[u8]) -> Result<Vec<ManifestEntry>> {
    let entry = |plugin: &Value| {
        Some(ManifestEntry {
            file: field(plugin, "File")?.as_str()?.to_owned(),
            descriptor: field(plugin, "Descriptor").map(Descriptor::of).unwrap_or_default(),
        })
    };
    Ok(items(&parse_object(bytes, "plugin manifest")?, "Contents").filter_map(entry).collect())
}

/// Reads JSON as the engine does: of a repeated key, the last value counts.
pub(super) fn parse_object(bytes: &[u8], what: &str) -> Result<Value> {
    Some(parse_json(bytes, what)?)
        .filter(Value::is_object)
        .ok_or_else(|| FormatError::refused(format!("not a valid {what}: it is no JSON object")))
}

/// The engine finds a key in any letter case.
pub(super) fn field<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let mut fields = object.as_object()?.iter();
    fields.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

pub(super) fn items<'a>(object: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    field(object, key).and_then(Value::as_array).into_iter().flatten()
}

/// It also takes `"true"` and `1`.
fn flag(object: &Value, key: &str) -> Option<bool> {
    match field(object, key)? {
        Value::Bool(flag) => Some(*flag),
        Value::String(text) => Some(text.eq_ignore_ascii_case("true")),
        Value::Number(number) => Some(number.as_f64() != Some(0.0)),
        _ => None,
    }
}

/// Such files are edited by hand, so comments, trailing commas and line breaks in text are allowed.
pub(crate) fn parse_json<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    serde_json_lenient::from_str_lenient(&text::decode_file(bytes)?)
        .map_err(|error| FormatError::refused(format!("not a valid {what}: {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descriptor_is_read_as_people_edit_it() {
        let text = r#"{"Description": "two
            lines", "Modules": [{"Name": "A",},], "CanContainContent": false, "Plugins": [],
            "CanContainContent": true, "enabledByDefault": "false",
            "Plugins": [{"Name": "B", "Enabled": true},],}"#;
        let descriptor = Descriptor::parse(text.as_bytes()).unwrap();
        assert!(descriptor.can_contain_content);
        assert_eq!(descriptor.enabled_by_default, Some(false));
        let plugins =
            descriptor.plugins.iter().map(|plugin| (plugin.name.as_str(), plugin.enabled));
        assert_eq!(plugins.collect::<Vec<_>>(), [("B", true)]);
        assert!(Descriptor::parse(b"[1]").is_err());
    }
}
