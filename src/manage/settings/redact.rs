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
        if self.kind == FileKind::Code {
            let quoted = |line| {
                named
                    .iter()
                    .filter(|asset| asset.setting.line == line)
                    .map(|asset| format!("\"{}\" ", asset.path))
                    .collect()
            };
            return (1..=original.len()).map(quoted).collect::<Vec<String>>().join("\n");
        }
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
                FileKind::CookedList | FileKind::ListOfNames => {
                    format!("Game:{section}:{}:1", setting.key)
                }
                _ => format!(".{}", setting.key),
            };
            // In a snapshot two files can have one name, so the line may be the other's.
            if let Some(line) = kept.get_mut(setting.line - 1) {
                *line = format!("{start}=({})", paths.join(","));
            }
        }
        for line in self.rule_entries().into_iter().flatten() {
            let original_line = original[line.number - 1];
            let start = original_line.split('=').next().unwrap_or(original_line);
            // The cook's list can give a file by a path through the user's home folder.
            let start = match start.rmatch_indices(':').nth(2).filter(|_| self.kind.is_cooks_list())
            {
                Some((at, _)) => format!("Game{}", &start[at..]),
                None => start.to_owned(),
            };
            kept[line.number - 1] = format!("{start}={}", line.text);
        }
        let kept = kept.iter().map(|line| without_disk_paths(line)).collect::<Vec<_>>();
        kept.join("\n").trim_end().to_owned()
    }
}

/// Older editors write a map or a folder as a path on disk. Only its part from `Content` on is read.
fn without_disk_paths(line: &str) -> String {
    let shorten = |text: &str| {
        let path = text.replace('\\', "/");
        let is_on_disk = path.find(":/") == Some(1)
            || ["../", "/Users/", "/home/"].iter().any(|start| path.starts_with(start));
        match fold::find(&path, "Content/") {
            _ if !is_on_disk => text.to_owned(),
            Some(at) => path[at..].to_owned(),
            None => path.rsplit('/').next().unwrap_or_default().to_owned(),
        }
    };
    let parts = line.split('"').enumerate();
    let parts = parts.map(|(at, part)| if at % 2 == 1 { shorten(part) } else { part.to_owned() });
    parts.collect::<Vec<_>>().join("\"")
}
