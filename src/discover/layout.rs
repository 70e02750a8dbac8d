//! Tells a build's platform and kind from the folders that it lies in.

use std::cmp::Reverse;

use serde::Serialize;

use super::folders::{self, platform_folder};
use crate::mount::{self, FileSystem, path};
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
pub(crate) struct Layout {
    pub platform: String,
    pub kind: BuildKind,
    /// The release's version or the plugin's name.
    pub variant: Option<String>,
    /// The folder's path in the game, such as `MyGame` or `MyGame/Plugins/Maps`.
    pub place: String,
}

pub(super) fn is_platform(name: &str) -> bool {
    PLATFORMS.iter().filter_map(|platform| fold::strip_prefix(name, platform)).any(|rest| {
        rest.is_empty()
            || rest.starts_with('_')
            || TARGETS
                .iter()
                .chain(&["Arm64", "AArch64"])
                .any(|t| fold::strip_prefix(rest, t).is_some())
    })
}

/// The names in a path, where `Windows.zip` stands for the folder `Windows`.
fn parts_of(folder: &str) -> impl DoubleEndedIterator<Item = &str> {
    let parts = folder.split(['/', '\\']).filter(|part| !part.is_empty());
    parts.map(|part| if path::is_archive(part) { path::stem(part) } else { part })
}

/// `Android_ASTC` for `pakchunk1-Android_ASTC_0_P.pak`.
fn platform_in_name(file: &str) -> Option<&str> {
    let stem = path::container_stem(path::file_name(file));
    let stem = fold::strip_suffix(stem, "_P").map_or(stem, |rest| {
        rest.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_')
    });
    stem.rsplit_once('-').map(|(_, platform)| platform).filter(|platform| is_platform(platform))
}

/// `Windows` for `WindowsNoEditor`, `Android` for `Android_ASTC`: the name in settings files.
pub(crate) fn settings_platform(platform: &str) -> &str {
    let platform = platform.split('_').next().unwrap_or(platform);
    TARGETS.iter().find_map(|target| fold::strip_suffix(platform, target)).unwrap_or(platform)
}

/// Whether it is a dedicated server's or a client-only cook, which holds less than the game.
pub(crate) fn is_server_or_client(platform: &str) -> bool {
    ["Server", "Client"].iter().any(|target| fold::contains(platform, target))
}

/// Whether two builds are for one platform, as far as their names tell. Unreal Engine 5 dropped the
/// `NoEditor` from them.
pub(crate) fn is_same_platform(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| fold::strip_suffix(name, "NoEditor").unwrap_or(name));
    a.eq_ignore_ascii_case(b) || a == UNKNOWN || b == UNKNOWN
}

/// `Windows` for a game with `Manifest_UFSFiles_Win64.txt` beside it.
pub(super) fn platform_in_manifests(beside: &[mount::DirEntry]) -> Option<&str> {
    let platform = beside.iter().find_map(|entry| {
        let name = fold::strip_suffix(fold::strip_prefix(&entry.name, "Manifest_")?, ".txt")?;
        let (_, platform) =
            name.split_once('_').filter(|(list, _)| fold::strip_suffix(list, "Files").is_some())?;
        Some(platform)
    })?;
    Some(if fold::is_any(platform, &["Win64", "Win32"]) { "Windows" } else { platform })
}

impl Layout {
    /// What the path says of a build's folder, corrected by the files in and beside it.
    pub fn of_folder(files: &FileSystem, folder: &str) -> Self {
        let mut layout = Self::of(&files.describe(folder));
        if platform_folder(folder).is_some()
            || layout.kind == BuildKind::Release
            || folder.is_empty()
        {
            return layout;
        }
        let beside = files.list(path::folder(folder)).unwrap_or_default();
        if layout.kind == BuildKind::Dlc && is_game(files, folder) {
            (layout.kind, layout.variant) = (BuildKind::Loose, None);
            layout.place = path::file_name(folder).to_owned();
        }
        // The folder's own name can say more, such as `WindowsServer`.
        if !is_platform(path::file_name(path::folder(folder))) {
            layout.platform = platform_in_manifests(&beside).map_or(layout.platform, str::to_owned);
        }
        layout
    }

    /// `folder` is the one that holds `AssetRegistry.bin`, or would.
    pub fn of(folder: &str) -> Self {
        let parts: Vec<&str> = parts_of(folder).collect();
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
                if above.iter().skip(1).any(|part| fold::is_any(part, &["Plugins", "Mods"])) =>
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

    /// The game in an app package. The names of its containers or of the folders around it may tell
    /// more than the kind of package, such as the texture format.
    pub fn of_app(folder: &str, is_ios: bool, containers: &[String]) -> Self {
        let families: &[&str] = if is_ios { &["IOS", "TVOS", "VisionOS"] } else { &["Android"] };
        let in_names = containers.iter().filter_map(|file| platform_in_name(file));
        let in_path = parts_of(folder).rev().filter(|part| is_platform(part));
        // An ipa has its names in lower case.
        let respelt = |name: &str| {
            let with = |family| Some(format!("{family}{}", fold::strip_prefix(name, family)?));
            families.iter().copied().find_map(with)
        };
        let platform = in_names.chain(in_path).find_map(respelt);
        Self {
            platform: platform.unwrap_or_else(|| families[0].to_owned()),
            kind: BuildKind::Packaged,
            variant: None,
            place: path::file_name(folder).to_owned(),
        }
    }

    /// Takes `Linux` from a name such as `Game-Linux.zip`, if nothing else has told the platform.
    pub fn take_platform_from_name(&mut self, archive: &str) {
        if let Some(platform) = platform_in_name(archive).filter(|_| self.platform == UNKNOWN) {
            self.platform = platform.to_owned();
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
    pub fn of_containers(
        files: &FileSystem,
        folder: &str,
        is_installed: bool,
        containers: &[String],
    ) -> Self {
        let mut layout = Self::of_folder(files, folder);
        let own_name =
            path::file_name(files.describe(folder).trim_end_matches(['/', '\\'])).to_owned();
        let is_plugin = is_installed && is_plugin(files, folder, containers);
        if layout.kind == BuildKind::Loose {
            layout.platform = containers
                .iter()
                .find_map(|file| {
                    platform_in_name(file)
                        .or_else(|| platform_subfolder(file).filter(|_| is_plugin))
                })
                .map_or(layout.platform, str::to_owned);
            (layout.kind, layout.variant) = match is_installed {
                true if is_plugin => (BuildKind::Dlc, Some(own_name)),
                true => (BuildKind::Packaged, None),
                false => {
                    (BuildKind::Containers, Some(own_name).filter(|name| *name != layout.platform))
                }
            };
        } else if is_plugin && layout.kind != BuildKind::Release {
            (layout.kind, layout.variant) = (BuildKind::Dlc, Some(own_name));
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

/// `Windows` for `Content/Paks/Windows/Dlc.pak`, which is where a plugin's containers are staged.
fn platform_subfolder(container: &str) -> Option<&str> {
    let folder = path::folder(container);
    let is_in_paks = path::file_name(path::folder(folder)).eq_ignore_ascii_case("Paks");
    Some(path::file_name(folder)).filter(|name| is_in_paks && is_platform(name))
}

/// Whether a folder is a game's own: it has a project file, or stands beside the engine.
fn is_game(files: &FileSystem, folder: &str) -> bool {
    let entries = files.list(folder).unwrap_or_default();
    let is_beside_engine =
        !folder.is_empty() && files.has_folder(&mount::join(path::folder(folder), "Engine"));
    !folders::has_plugin_file(&entries)
        && (folders::project_file(&entries).is_some() || is_beside_engine)
}

/// Whether the containers in a folder's `Content/Paks` are a plugin's. The names of the folders above
/// it do not tell, since people keep whole games in folders called `Mods`.
fn is_plugin(files: &FileSystem, folder: &str, containers: &[String]) -> bool {
    let lies_in_game = || {
        let above = mount::ancestors(folder).skip(1).take(3);
        let mut owners =
            above.filter(|above| fold::is_any(path::file_name(above), &["Plugins", "Mods"]));
        owners.any(|plugins| files.has_folder(&mount::join(path::folder(plugins), "Content/Paks")))
    };
    !is_game(files, folder)
        && (folders::has_plugin_file(&files.list(folder).unwrap_or_default())
            || containers.iter().all(|file| platform_subfolder(file).is_some())
            || lies_in_game())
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
