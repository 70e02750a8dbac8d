//! One file of settings, and which sections the engine reads from it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::RuleSource;
use super::named_assets::NamedAsset;
use super::settings::{CHUNK_TREE, MANAGER, PACKAGING, WANTED};
use crate::format::ini::{self, IsWanted, Line, Problem};
use crate::name::fold;

const GAME_MAPS: &str = "/Script/EngineSettings.GameMapsSettings";

/// Sections that the engine looks for in one family of files only, by the end of their names.
const HOMES: &[(&str, &str)] =
    &[(MANAGER, "Game"), (PACKAGING, "Game"), (CHUNK_TREE, "Engine"), (GAME_MAPS, "Engine")];

/// The text of a file that holds settings.
#[derive(Clone, Debug)]
pub(crate) struct SettingsFile {
    /// The path as a user knows it.
    pub path: String,
    pub text: String,
    pub kind: FileKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// `DefaultGame.ini`, or what stands in for it.
    Main,
    /// A platform's or a plugin's `Game.ini`, which lies over that one.
    Later,
    /// `DefaultEngine.ini`, or one that lies over it.
    Engine,
    /// Any other file of the game's settings, such as `DefaultInput.ini`. It can only name assets.
    Other,
    /// A cook's `CookedIniVersion.txt`, which lists what it used from all of these.
    CookedList,
    /// The lines that make some edits.
    Edits(RuleSource),
}

impl SettingsFile {
    /// The family of files that a section belongs in, if this file is not one of them.
    fn other_home(&self, section: &str) -> Option<&'static str> {
        let family = match self.kind {
            FileKind::Main | FileKind::Later | FileKind::Edits(_) => "Game",
            FileKind::Engine => "Engine",
            FileKind::Other => "",
            FileKind::CookedList => return None,
        };
        let (_, home) = HOMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(section))?;
        (*home != family).then_some(home)
    }

    /// The entries that pass a test, from the sections that the engine reads in this file.
    pub(super) fn entries(&self, is_wanted: IsWanted<'_>) -> Vec<Result<Line, Problem>> {
        let is_read = |section: &str, key: &str| {
            is_wanted(section, key) && self.other_home(section).is_none()
        };
        match self.kind {
            FileKind::CookedList => ini::parse_cooked_settings(&self.text, &is_read),
            _ => ini::parse_where(&self.text, &is_read),
        }
    }

    /// The entries that the Asset Manager's rules come from.
    pub(super) fn rule_entries(&self) -> Vec<Result<Line, Problem>> {
        self.entries(&|section, key| ini::is_listed(WANTED, section, key))
    }

    /// A warning for each section whose entries would change the figures, if they stood in the right file.
    pub(super) fn misplaced_sections(&self) -> Vec<String> {
        let warnings = RefCell::new(BTreeSet::new());
        ini::parse_where(&self.text, &|section, key| {
            let matters =
                ini::is_listed(WANTED, section, key) || section.eq_ignore_ascii_case(GAME_MAPS);
            if let Some(home) = self.other_home(section).filter(|_| matters) {
                warnings.borrow_mut().insert(format!(
                    "{}: the engine does not read [{section}] from this file, so it has no effect. Move it to Default{home}.ini",
                    self.path
                ));
            }
            false
        });
        warnings.into_inner().into_iter().collect()
    }

    /// Only the entries that are read, each on its old line, and of those in `named` only their
    /// assets. The rest of a file can hold secrets.
    pub(super) fn essence(&self, named: &[NamedAsset]) -> String {
        let original: Vec<&str> = self.text.lines().collect();
        let named: Vec<_> = named.iter().filter(|asset| asset.setting.file == self.path).collect();
        let header = |line: &&str| {
            let Some(name) = line.trim_start().strip_prefix('[') else { return String::new() };
            let name = name.split(']').next().unwrap_or(name).trim();
            let is_kept = WANTED.iter().any(|(section, _)| section.eq_ignore_ascii_case(name))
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
            let own = original[line.number - 1];
            kept[line.number - 1] =
                format!("{}={}", own.split('=').next().unwrap_or(own), line.text);
        }
        kept.join("\n").trim_end().to_owned()
    }
}
