//! Strips a settings file down to the entries that are read, so that a snapshot holds no secrets.

use super::file::{FileKind, SettingsFile};
use super::keys::RULE_KEYS;
use super::named_assets::NamedAsset;
use crate::name::fold;

impl SettingsFile {
    /// The file with only the entries that are read, each on its original line. An entry in `named`
    /// keeps only its asset paths. The rest is dropped because it can hold secrets.
    pub(crate) fn redacted_text(&self, named: &[NamedAsset]) -> String {
        let original: Vec<&str> = self.text.lines().collect();
        let named: Vec<_> = named.iter().filter(|asset| asset.setting.file == self.path).collect();
        let header = |line: &&str| {
            let Some(name) = line.trim_start().strip_prefix('[') else { return String::new() };
            let name = name.split(']').next().unwrap_or(name).trim();
            let is_kept = RULE_KEYS.iter().any(|(section, _)| section.eq_ignore_ascii_case(name))
                || named.iter().any(|asset| fold::is_any(name, &[&asset.section]));
            format!("[{}]", if is_kept { name } else { "" })
        };
        let mut kept: Vec<String> = original.iter().map(header).collect();
        for assets in named.chunk_by(|a, b| a.setting.line == b.setting.line) {
            let NamedAsset { section, setting, .. } = assets[0];
            let paths: Vec<String> =
                assets.iter().map(|asset| format!("\"{}\"", asset.path)).collect();
            let start = match self.kind {
                FileKind::CookedList => format!("Game:{section}:{}:1", setting.key),
                _ => format!(".{}", setting.key),
            };
            // In a snapshot two files can have one name, so the line may be the other's.
            if let Some(line) = kept.get_mut(setting.line - 1) {
                *line = format!("{start}=({})", paths.join(","));
            }
        }
        for line in self.rule_entries().into_iter().flatten() {
            let original_line = original[line.number - 1];
            kept[line.number - 1] = format!(
                "{}={}",
                original_line.split('=').next().unwrap_or(original_line),
                line.text
            );
        }
        kept.join("\n").trim_end().to_owned()
    }
}
