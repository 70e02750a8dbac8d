//! Tells a build's platform and kind from the folders that it lies in.

use std::cmp::Reverse;

use serde::Serialize;

use crate::mount::path;
use crate::name::fold;

const UNKNOWN: &str = "Unknown";

/// Beginnings of the names that the engine gives to platform folders.
const PLATFORMS: &[&str] = &[
    "Windows", "Win64", "Win32", "WinGDK", "Linux", "Mac", "Android", "IOS", "TVOS", "VisionOS",
    "PS4", "PS5", "Switch", "XboxOne", "XSX", "XB1", "HoloLens", "HTML5", "Stadia",
];
/// Endings that tell the target of a cook, not its platform.
const TARGETS: &[&str] =
    &["NoEditor", "Server", "Client", "CookedEditor", "CookedCooker", "Editor"];

/// What sort of output a build is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BuildKind {
    /// The latest cook, under `Saved/Cooked`.
    Cook,
    /// A copy kept under `Releases` as the base for patches.
    Release,
    /// A staged build, under `Saved/StagedBuilds`.
    Staged,
    /// A packaged game anywhere else.
    Packaged,
    /// A registry, or loose cooked files, anywhere else.
    Loose,
    /// A cook made inside the editor, under `Saved/EditorCooked`.
    EditorCook,
    /// A plugin or mod cooked on its own.
    Dlc,
    /// Paks or IoStore containers outside a game.
    Containers,
    /// Uncooked content, as the editor saved it.
    Editor,
    /// A snapshot of any of these.
    Snapshot,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub platform: String,
    pub kind: BuildKind,
    /// The release's version or the plugin's name.
    pub variant: Option<String>,
    /// The folder's path in the game, such as `MyGame` or `MyGame/Plugins/Maps`.
    pub place: String,
}

fn is_platform(name: &str) -> bool {
    PLATFORMS.iter().filter_map(|platform| fold::strip_prefix(name, platform)).any(|rest| {
        rest.is_empty()
            || rest.starts_with('_')
            || TARGETS
                .iter()
                .chain(&["Arm64", "AArch64"])
                .any(|t| fold::strip_prefix(rest, t).is_some())
    })
}

/// `Android_ASTC` for `pakchunk1-Android_ASTC_0_P.pak`.
fn platform_in_name(file: &str) -> Option<&str> {
    let stem = path::stem(path::file_name(file));
    let stem = fold::strip_suffix(stem, "_P").map_or(stem, |rest| {
        rest.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_')
    });
    stem.rsplit_once('-').map(|(_, platform)| platform).filter(|platform| is_platform(platform))
}

/// `Windows` for `WindowsNoEditor`, `Android` for `Android_ASTC`: the name in settings files.
pub(super) fn settings_platform(platform: &str) -> &str {
    let platform = platform.split('_').next().unwrap_or(platform);
    TARGETS.iter().find_map(|target| fold::strip_suffix(platform, target)).unwrap_or(platform)
}

impl Layout {
    /// `folder` is the one that holds `AssetRegistry.bin`, or would.
    pub fn of(folder: &str) -> Self {
        let parts: Vec<&str> = folder.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
        let marked = (0..parts.len()).rev().find_map(|at| {
            let (kind, platform_at) = match parts[at].to_ascii_lowercase().as_str() {
                "cooked" => (BuildKind::Cook, at + 1),
                "stagedbuilds" => (BuildKind::Staged, at + 1),
                "editorcooked" => (BuildKind::EditorCook, at + 1),
                "releases" => (BuildKind::Release, at + 2),
                _ => return None,
            };
            // People have folders of their own called Releases, with whole packaged games in them.
            let fits = kind != BuildKind::Release
                || platform_at + 1 == parts.len()
                || parts.get(platform_at).is_some_and(|p| is_platform(p));
            (fits && platform_at < parts.len()).then_some((kind, platform_at))
        });
        let own_name = parts.last().copied().unwrap_or("Game").to_owned();
        let guessed =
            || Some((BuildKind::Loose, parts.iter().rposition(|part| is_platform(part))?));
        let Some((kind, at)) = marked.or_else(guessed) else {
            return Self {
                platform: UNKNOWN.to_owned(),
                kind: BuildKind::Loose,
                variant: None,
                place: own_name,
            };
        };
        let (platform, inside) = (parts[at].to_owned(), &parts[at + 1..]);
        match inside {
            [above @ .., plugin]
                if above.iter().any(|part| fold::is_any(part, &["Plugins", "Mods"])) =>
            {
                Self {
                    platform,
                    kind: BuildKind::Dlc,
                    variant: Some((*plugin).to_owned()),
                    place: inside.join("/"),
                }
            }
            _ => Self {
                platform,
                kind,
                variant: (kind == BuildKind::Release).then(|| parts[at - 1].to_owned()),
                place: own_name,
            },
        }
    }

    pub fn editor() -> Self {
        Self {
            platform: "Editor".to_owned(),
            kind: BuildKind::Editor,
            variant: None,
            place: String::new(),
        }
    }

    /// `is_installed` says that the containers are in `folder`'s own `Content/Paks`.
    pub fn of_containers(folder: &str, is_installed: bool, containers: &[String]) -> Self {
        let mut layout = Self::of(folder);
        let own_name = path::file_name(folder.trim_end_matches(['/', '\\'])).to_owned();
        let is_plugin = is_installed
            && folder
                .split(['/', '\\'])
                .rev()
                .skip(1)
                .take(3)
                .any(|part| fold::is_any(part, &["Plugins", "Mods"]));
        if layout.kind == BuildKind::Loose {
            layout.platform = containers
                .iter()
                .find_map(|file| platform_in_name(file))
                .map_or(layout.platform, str::to_owned);
            (layout.kind, layout.variant) = match is_installed {
                true if is_plugin => (BuildKind::Dlc, Some(own_name)),
                true => (BuildKind::Packaged, None),
                false => {
                    (BuildKind::Containers, Some(own_name).filter(|name| *name != layout.platform))
                }
            };
        } else if !is_installed && layout.kind != BuildKind::Release {
            (layout.kind, layout.variant) =
                (BuildKind::Containers, Some(own_name).filter(|name| *name != layout.platform));
        }
        layout
    }

    /// What `--platform` calls it.
    pub fn id(&self) -> String {
        let Self { platform, kind, variant, .. } = self;
        match (kind, variant) {
            (BuildKind::Dlc, Some(plugin)) => format!("{platform}+{plugin}"),
            (_, Some(version)) => format!("{platform}@{version}"),
            (BuildKind::Staged, _) => format!("{platform}@staged"),
            (BuildKind::Packaged, _) => format!("{platform}@packaged"),
            (BuildKind::Containers, _) => format!("{platform}@containers"),
            (BuildKind::EditorCook, _) => format!("{platform}@editor"),
            _ => platform.clone(),
        }
    }

    /// Builds that people most likely want come first: the latest, for the Windows game.
    pub fn order(&self) -> impl Ord + use<> {
        let release =
            self.variant.as_deref().filter(|_| self.kind == BuildKind::Release).unwrap_or_default();
        let numbers: Vec<u64> =
            release.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok()).collect();
        let platform = self.platform.to_ascii_lowercase();
        (
            self.kind,
            Reverse(numbers),
            platform.contains("server"),
            !platform.starts_with("win"),
            self.id().to_ascii_lowercase(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_give_the_kind_and_the_id() {
        for (folder, kind, id) in [
            ("P/Saved/Cooked/Android_ASTC/P", BuildKind::Cook, "Android_ASTC"),
            (r"D:\Releases\P\saved\cooked\NewConsole\P", BuildKind::Cook, "NewConsole"),
            ("P/Releases/1.0/Windows", BuildKind::Release, "Windows@1.0"),
            ("P/Saved/StagedBuilds/Linux/P", BuildKind::Staged, "Linux@staged"),
            ("P/Plugins/X/Saved/Cooked/Windows/P/Plugins/X", BuildKind::Dlc, "Windows+X"),
            ("Plugins/Host/Saved/Cooked/Windows/Host", BuildKind::Cook, "Windows"),
            ("Mod/Saved/Cooked/LinuxServer/Game/Mods/M", BuildKind::Dlc, "LinuxServer+M"),
            ("Packaged/WindowsNoEditor/P", BuildKind::Loose, "WindowsNoEditor"),
            ("Releases/Nightly/Machines/Macros", BuildKind::Loose, "Unknown"),
        ] {
            let layout = Layout::of(folder);
            assert_eq!((layout.kind, layout.id().as_str()), (kind, id), "{folder}");
        }
    }

    #[test]
    fn releases_sort_by_number_newest_first() {
        let [old, new] =
            ["1.9", "1.10"].map(|version| Layout::of(&format!("Releases/{version}/Windows")));
        assert!(new.order() < old.order());
    }

    #[test]
    fn settings_use_the_plain_platform_name() {
        assert_eq!(
            ["WindowsNoEditor", "Android_ASTCClient", "LinuxServer"].map(settings_platform),
            ["Windows", "Android", "Linux"]
        );
    }
}
