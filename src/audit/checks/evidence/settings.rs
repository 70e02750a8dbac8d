//! The project settings that checks go by: as the cook recorded them, or else as the project has them.

use foldhash::HashMap;

use crate::Build;
use crate::manage::FileKind;
use crate::manage::keys::PACKAGING;
use crate::mount::path;
use crate::name::fold;

pub(crate) const TEXTURE_ENCODING: &str = "/Script/Engine.TextureEncodingProjectSettings";
pub(crate) const ANDROID: &str = "/Script/AndroidRuntimeSettings.AndroidRuntimeSettings";
pub(crate) const WINDOWS: &str = "/Script/WindowsTargetPlatform.WindowsTargetSettings";
const GENERAL: &str = "/Script/EngineSettings.GeneralProjectSettings";

/// No two have the same key. A console variable, which starts with `r.`, is read from any section.
const KEYS: &[(&str, &[&str])] = &[
    (
        PACKAGING,
        &[
            "bCompressed",
            "bCookAll",
            "ForDistribution",
            "MapsToCook",
            "PackageCompressionLevel_DebugDevelopment",
            "PackageCompressionLevel_Distribution",
            "PackageCompressionLevel_TestShipping",
            "PakFileCompressionLevel_DebugDevelopment",
            "PakFileCompressionLevel_Distribution",
            "PakFileCompressionLevel_TestShipping",
        ],
    ),
    (TEXTURE_ENCODING, &["bFinalUsesRDO"]),
    (ANDROID, &["bPackageForMetaQuest", "PackageForOculusMobile"]),
    (GENERAL, &["bStartInVR", "bSupportAR"]),
];
const CONSOLE_VARIABLES: [&str; 3] =
    ["r.Lumen.HardwareRayTracing", "r.RayTracing.Shadows", "r.MegaLights.EnableForProject"];

/// The maps are by key, in lower case.
#[derive(Debug, Default)]
pub(crate) struct BuildSettings {
    cooked: HashMap<String, String>,
    own: HashMap<String, String>,
    has_cooks_list: bool,
    has_game_ini: bool,
    has_engine_ini: bool,
    /// Whether the files are the project's. Staging drops keys from those that it packs.
    is_project_at_hand: bool,
}

impl BuildSettings {
    pub fn of(build: &Build) -> &Self {
        build.cache.get_or_make(|| Self::read(build))
    }

    fn read(build: &Build) -> Self {
        let mut settings = Self {
            is_project_at_hand: build.content.source_project.files.is_some(),
            ..Self::default()
        };
        // A snapshot keeps only the lines that name assets or give rules.
        if build.is_snapshot() {
            return settings;
        }
        let is_wanted = |section: &str, key: &str| {
            crate::format::ini::is_listed(KEYS, section, key)
                || fold::is_any(key, &CONSOLE_VARIABLES)
        };
        for file in build.management().settings_files() {
            settings.has_cooks_list |= file.kind.is_cooks_list();
            settings.has_game_ini |= file.kind == FileKind::Main;
            settings.has_engine_ini |= is_engine_ini(&file.path);
            let values =
                if file.kind.is_cooks_list() { &mut settings.cooked } else { &mut settings.own };
            for line in file.entries(&is_wanted).into_iter().flatten() {
                use crate::format::ini::Operator::{Add, AddUnique, Set};
                let key = line.key.to_ascii_lowercase();
                if matches!(line.operator, Set | Add | AddUnique) && !line.text.is_empty() {
                    values.insert(key, line.text.trim_matches('"').to_owned());
                } else {
                    values.remove(&key);
                }
            }
        }
        settings
    }

    /// What the build was made with. Of a list, this is the last value.
    pub fn value(&self, key: &str) -> Option<&str> {
        let key = key.to_ascii_lowercase();
        self.cooked.get(&key).or(self.own.get(&key)).map(String::as_str)
    }

    pub fn switch(&self, key: &str) -> Option<bool> {
        self.value(key).map(is_true)
    }

    /// Whether the build was made with a switch on, or the project has turned it on since.
    pub fn is_or_was_on(&self, key: &str) -> bool {
        let key = key.to_ascii_lowercase();
        [&self.cooked, &self.own]
            .iter()
            .any(|values| values.get(&key).is_some_and(|value| is_true(value)))
    }

    /// Whether the cook recorded its settings, and this one is not among them.
    pub fn was_cooked_without(&self, key: &str) -> bool {
        self.has_cooks_list && !self.cooked.contains_key(&key.to_ascii_lowercase())
    }

    /// Whether a key that is absent from `DefaultGame.ini` has the engine's default.
    pub fn knows_game(&self) -> bool {
        self.has_game_ini || self.has_cooks_list
    }

    /// The same for `DefaultEngine.ini`.
    pub fn knows_engine(&self) -> bool {
        self.has_engine_ini || self.has_cooks_list
    }

    /// The same for the packaging settings.
    pub fn knows_packaging(&self) -> bool {
        self.has_cooks_list || self.has_game_ini && self.is_project_at_hand
    }
}

fn is_true(value: &str) -> bool {
    fold::is_any(value, &["True", "Yes", "On", "1"])
}

/// `file` is a path as it is shown.
pub(crate) fn is_engine_ini(file: &str) -> bool {
    let file = path::without_container(file).replace('\\', "/");
    path::file_name(&file).eq_ignore_ascii_case("DefaultEngine.ini")
}
