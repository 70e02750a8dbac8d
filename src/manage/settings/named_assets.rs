//! The assets that a project's settings name. The cooker starts from them, so each is a reason to ship.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use super::config::Config;
use super::file::FileKind;
use super::file::SettingsFile;
use super::keys::{ALWAYS_COOKED, MANAGER, MAPS_TO_COOK, PACKAGING};
use super::redirects::Redirects;
use super::{content_folder, scan};
use crate::format::ini::Value;
use crate::format::source_code;
use crate::manage::CookReason;
use crate::name::{ObjectPath, PackageName, fold};
use crate::registry::{PackageId, Registry};
use foldhash::HashSet;

/// A section, key or field with one of these in its name is the editor's, or names assets in order
/// to leave them out or to rename them.
const NOT_A_REQUEST: &[&str] = &[
    "Editor",
    "UnrealEd",
    "StartupActions",
    "Redirect",
    "Exclu",
    "NeverCook",
    "Blacklist",
    "Denylist",
    "Blocklist",
    "Disallow",
    "Ignore",
    "Remap",
];

/// More such words, for the engine's own settings in the cook's list.
const NOT_A_REQUEST_OF_THE_ENGINE: &[&str] = &["Automation", "Preview", "Nativization"];
/// The folders of the user interface, under `[UI]`.
const UI_FOLDERS: &str = "ContentDirectories";

/// A line of a settings file, or of the project's source. It prints as a few words for a user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SettingLine {
    /// Such as `GameDefaultMap`. It is empty for source code.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub key: String,
    /// As shown to a user.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Whose it is: the project's setting, the engine's, or code.
    #[serde(skip)]
    pub reason: CookReason,
}

impl SettingLine {
    /// Whether it names all of a folder.
    pub(crate) fn names_folder(&self) -> bool {
        fold::is_any(&self.key, &[ALWAYS_COOKED, UI_FOLDERS])
    }

    /// Its key, or a word for code.
    pub(crate) fn what(&self) -> &str {
        if self.key.is_empty() { "a string" } else { &self.key }
    }
}

impl fmt::Display for SettingLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}, line {}", self.what(), self.file, self.line)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NamedAsset {
    /// A package, a folder under `DirectoriesToAlwaysCook`, or a map's short name under `MapsToCook`.
    pub path: String,
    pub section: Arc<str>,
    pub setting: SettingLine,
}

#[derive(Debug, Default)]
pub(crate) struct NamedAssets {
    /// By file and line.
    pub all: Vec<NamedAsset>,
    /// Places in `all`.
    pub by_package: HashMap<PackageId, Vec<usize>>,
    pub folders: Vec<usize>,
}

fn is_request(name: &str) -> bool {
    !NOT_A_REQUEST.iter().any(|word| fold::contains(name, word))
}

fn may_name_assets(section: &str, key: &str) -> bool {
    if section.eq_ignore_ascii_case(PACKAGING) {
        return fold::is_any(key, &[MAPS_TO_COOK, ALWAYS_COOKED]);
    }
    // The Asset Manager's paths say where to look, and what it finds has rules of its own.
    !section.eq_ignore_ascii_case(MANAGER) && is_request(section) && is_request(key)
}

/// The package of an object path, also where a map's URL has options after it.
fn package_of(text: &str) -> Option<&str> {
    let package = ObjectPath::parse(text.split('?').next().unwrap_or(text)).package;
    let is_plain = !package.contains(|c: char| c.is_control() || "\"\\".contains(c));
    let has_root = package.strip_prefix('/').is_some_and(|rest| rest.find('/') > Some(0));
    (is_plain && has_root && !PackageName(package).is_native()).then_some(package)
}

fn packages_in(value: &Value, found: &mut Vec<String>) {
    found.extend(package_of(value.text()).map(str::to_owned));
    for (_, field) in value.fields().iter().filter(|(name, _)| is_request(name)) {
        packages_in(field, found);
    }
}

/// Older projects give a map by its file or by its short name.
fn map_to_cook(value: &Value) -> String {
    let path = value.field("FilePath").unwrap_or(value).text().replace('\\', "/");
    let package = ObjectPath::parse(&path).package;
    match fold::find(package, "Content/").filter(|_| !package.starts_with('/')) {
        Some(at) => format!("/Game/{}", &package[at + "Content/".len()..]),
        None => package.to_owned(),
    }
}

/// The packages, or the folder, that one entry names.
fn paths_in(key: &str, value: &Value) -> Vec<String> {
    // A snapshot keeps the paths of a line as a list.
    let only = match value.fields() {
        [(name, only)] if name.is_empty() => only,
        _ => value,
    };
    let mut paths = Vec::new();
    if fold::is_any(key, &[ALWAYS_COOKED, UI_FOLDERS]) {
        paths.extend(content_folder(only));
    } else if key.eq_ignore_ascii_case(MAPS_TO_COOK) {
        paths.push(map_to_cook(only));
    } else {
        packages_in(value, &mut paths);
    }
    paths
}

/// A staged game holds the settings of the engine's plugins too.
fn is_engines_file(path: &str) -> bool {
    let path = path.replace('\\', "/");
    ["Engine/Config/", "Engine/Plugins/", "Engine/Platforms/"]
        .iter()
        .any(|folder| fold::contains(&path, folder))
}

impl NamedAssets {
    /// Later files lie over earlier ones.
    pub fn read(files: &[SettingsFile], redirects: &Redirects, registry: &Registry) -> Self {
        let mut config = Config::default();
        for file in files.iter().filter(|file| !file.kind.is_cooks_list()) {
            config.apply(&file.path, file.entries(&may_name_assets));
        }
        let mut named = Self::default();
        for item in config.all_items() {
            let reason = if is_engines_file(&item.origin.file) {
                CookReason::EngineSetting
            } else {
                CookReason::Setting
            };
            let setting = SettingLine {
                key: item.key.clone(),
                file: item.origin.file.to_string(),
                line: item.origin.line,
                reason,
            };
            let asset =
                |path| NamedAsset { path, section: item.section.clone(), setting: setting.clone() };
            named.all.extend(paths_in(&item.key, &item.value).into_iter().map(asset));
        }
        for file in files {
            if file.kind.is_cooks_list() {
                named.add_cooks_list(file);
            } else if file.kind == FileKind::Code {
                named.add_code(file);
            }
        }
        named.all.sort_by(|a, b| {
            let [a, b] =
                [a, b].map(|one| (one.setting.reason, &one.setting.file, one.setting.line));
            a.cmp(&b)
        });
        named.locate(redirects, registry);
        named
    }

    /// Adds what the project's own files do not name. The list has a setting once for each file that was asked for it.
    fn add_cooks_list(&mut self, list: &SettingsFile) {
        let is_wanted = |section: &str, key: &str| {
            let is_ruled_out =
                |word: &&str| fold::contains(section, word) || fold::contains(key, word);
            may_name_assets(section, key) && !NOT_A_REQUEST_OF_THE_ENGINE.iter().any(is_ruled_out)
        };
        let identity = |key: &str, path: &str| [key, path].map(str::to_ascii_lowercase);
        let mut known: HashSet<_> =
            self.all.iter().map(|one| identity(&one.setting.key, &one.path)).collect();
        for line in list.entries(&is_wanted).into_iter().flatten() {
            for path in paths_in(&line.key, &line.value) {
                // The engine knows nothing of /Game but the usual names of folders for the user interface.
                let is_projects = PackageName(&path).is_under("/Game")
                    && !line.key.eq_ignore_ascii_case(UI_FOLDERS)
                    || line.key.eq_ignore_ascii_case(MAPS_TO_COOK);
                let reason =
                    if is_projects { CookReason::Setting } else { CookReason::EngineSetting };
                if known.insert(identity(&line.key, &path)) {
                    let setting = SettingLine {
                        key: line.key.clone(),
                        file: list.path.clone(),
                        line: line.number,
                        reason,
                    };
                    self.all.push(NamedAsset { path, section: line.section.clone(), setting });
                }
            }
        }
    }

    fn add_code(&mut self, code: &SettingsFile) {
        for (line, package) in source_code::named_packages(&code.text) {
            let setting = SettingLine {
                key: String::new(),
                file: code.path.clone(),
                line,
                reason: CookReason::Code,
            };
            self.all.push(NamedAsset { path: package.to_owned(), section: "".into(), setting });
        }
    }

    /// Resolves the paths to packages. A path that names no package of this build is dropped, since
    /// it could be arbitrary text.
    fn locate(&mut self, redirects: &Redirects, registry: &Registry) {
        let maps = std::cell::LazyCell::new(|| -> HashMap<String, PackageId> {
            let named =
                |map| (PackageName(&registry.name(map)).short_name().to_ascii_lowercase(), map);
            scan::maps(registry).map(named).collect()
        });
        let with_redirect_targets = |package: PackageId| {
            let is_redirector = registry
                .main_asset(package)
                .is_some_and(|asset| asset.class() == "ObjectRedirector");
            let targets = registry
                .graph
                .references
                .forward
                .targets(package.0)
                .iter()
                .map(|&to| PackageId(to));
            targets.filter(move |_| is_redirector).chain([package])
        };
        for asset in std::mem::take(&mut self.all) {
            let found = match &asset.path {
                _ if asset.setting.names_folder() => {
                    self.folders.push(self.all.len());
                    self.all.push(asset);
                    continue;
                }
                path if path.starts_with('/') => registry.find(redirects.package(path)),
                short_name => maps.get(&short_name.to_ascii_lowercase()).copied(),
            };
            let Some(found) = found else { continue };
            for package in with_redirect_targets(found) {
                let indices = self.by_package.entry(package).or_default();
                indices.extend(
                    indices
                        .last()
                        .is_none_or(|&last| {
                            self.all.get(last).is_some_and(|other| other.setting != asset.setting)
                        })
                        .then_some(self.all.len()),
                );
            }
            self.all.push(asset);
        }
    }

    /// A cell, an external actor or a localized copy is cooked with its owner, and not by its folder.
    pub fn folders_with(
        &self,
        registry: &Registry,
        package: PackageId,
    ) -> impl Iterator<Item = usize> {
        self.folders.iter().copied().filter(move |&folder| {
            PackageName(&registry.name(package)).is_under(&self.all[folder].path)
                && registry.owning_package(package).is_none()
        })
    }
}
