//! One file of settings, and which sections the engine reads from it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::keys::{CHUNK_TREE, MANAGER, PACKAGING, RULE_KEYS};
use crate::format::ini::{self, IsWanted, Line, Problem};
use crate::format::source_code;
use crate::manage::rules::source::RuleSource;

const GAME_MAPS: &str = "/Script/EngineSettings.GameMapsSettings";

/// Sections that the engine looks for in one family of files only, by the end of their names.
const SECTION_FILES: &[(&str, &str)] =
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
    /// The same beside the project's own `DefaultGame.ini`. It can only name assets.
    ListOfNames,
    /// A file of the project's C++. Its text has only the paths that it names, each on its own line.
    Code,
    /// The lines that make some edits.
    Edits(RuleSource),
}

impl FileKind {
    /// Whether the Asset Manager's rules can come from such a file.
    pub(crate) fn has_rules(&self) -> bool {
        !matches!(self, Self::Other | Self::ListOfNames | Self::Code)
    }

    pub(crate) fn is_cooks_list(&self) -> bool {
        matches!(self, Self::CookedList | Self::ListOfNames)
    }
}

impl SettingsFile {
    /// A source file, if it names any asset.
    pub(crate) fn of_code(path: String, code: &str) -> Option<Self> {
        let named = source_code::named_packages(code);
        let mut lines = vec![String::new(); named.last()?.0];
        named.into_iter().for_each(|(line, package)| lines[line - 1] += &format!("\"{package}\" "));
        Some(Self { path, text: lines.join("\n"), kind: FileKind::Code })
    }

    /// The family of files that a section belongs in, if this file is not one of them.
    fn expected_file(&self, section: &str) -> Option<&'static str> {
        let family = match self.kind {
            FileKind::Main | FileKind::Later | FileKind::Edits(_) => "Game",
            FileKind::Engine => "Engine",
            FileKind::Other => "",
            FileKind::CookedList | FileKind::ListOfNames | FileKind::Code => return None,
        };
        let (_, expected) =
            SECTION_FILES.iter().find(|(name, _)| name.eq_ignore_ascii_case(section))?;
        (*expected != family).then_some(expected)
    }

    /// The entries that pass a test, from the sections that the engine reads in this file.
    pub(crate) fn entries(&self, is_wanted: IsWanted<'_>) -> Vec<Result<Line, Problem>> {
        let is_read = |section: &str, key: &str| {
            is_wanted(section, key) && self.expected_file(section).is_none()
        };
        match self.kind {
            FileKind::CookedList | FileKind::ListOfNames => {
                ini::parse_cooked_settings(&self.text, &is_read)
            }
            FileKind::Code => Vec::new(),
            _ => ini::parse_where(&self.text, &is_read),
        }
    }

    /// The entries that the Asset Manager's rules come from.
    pub(crate) fn rule_entries(&self) -> Vec<Result<Line, Problem>> {
        if !self.kind.has_rules() {
            return Vec::new();
        }
        self.entries(&|section, key| ini::is_listed(RULE_KEYS, section, key))
    }

    /// A warning for each section whose entries would change the figures, if they stood in the right file.
    pub(crate) fn misplaced_sections(&self) -> Vec<String> {
        if self.kind.is_cooks_list() || self.kind == FileKind::Code {
            return Vec::new();
        }
        let warnings = RefCell::new(BTreeSet::new());
        ini::parse_where(&self.text, &|section, key| {
            let matters =
                ini::is_listed(RULE_KEYS, section, key) || section.eq_ignore_ascii_case(GAME_MAPS);
            if let Some(expected) = self.expected_file(section).filter(|_| matters) {
                warnings.borrow_mut().insert(format!(
                    "{}: the engine does not read [{section}] from this file, so it has no effect. Move it to Default{expected}.ini",
                    self.path
                ));
            }
            false
        });
        warnings.into_inner().into_iter().collect()
    }
}
