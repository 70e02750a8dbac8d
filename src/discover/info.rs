//! What is known of a build before it is opened.

use std::time::SystemTime;

use super::Headline;
use super::app_files::AppFiles;
use super::layout::Layout;
use crate::BuildKind;
use crate::format::registry::Version;

/// A build that was found but not yet opened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildInfo {
    /// Its name within the project: `Windows`, `Windows@1.0` for a release, `Windows@staged`,
    /// `Windows+Maps` for DLC, or `Editor`.
    pub id: String,
    /// The cooked platform, such as `Android_ASTC`. `Unknown` if nothing tells.
    pub platform: String,
    /// What sort of output it is.
    pub kind: BuildKind,
    /// The release's version, the plugin's name, or the folder of some containers.
    pub variant: Option<String>,
    /// Where it is, as shown to a user: its registry if that is a file, or else its folder.
    pub path: String,
    /// Whether its registry is a file of its own, and not in a container or absent.
    pub has_registry_file: bool,
    /// Whether that is a development registry. An older file does not say, so its name decides, or
    /// once it is open its content.
    pub is_development: bool,
    /// That registry's format version; `None` if there is no such file or it cannot be read.
    pub registry_version: Option<u32>,
    /// How many `.pak` and `.utoc` files were found for it.
    pub containers: usize,
    /// When its registry, or else its newest container, was written.
    pub modified: Option<SystemTime>,
    /// Whether it is only a registry in the folder of a platform that was never cooked, beside a
    /// platform that was. Unreal Engine 4 leaves those behind.
    pub is_leftover: bool,
    /// For a snapshot, its label and totals. It is empty for other builds and for older snapshots.
    pub(crate) headline: Box<Headline>,
    /// Whether the path that was opened is this build's own, and not a project's that happens to have it.
    pub(crate) is_named_by_path: bool,
    /// Whether it is a registry file that was given by name, and is shown as it is stored.
    pub(crate) is_bare_registry: bool,
    /// Whether its packages went to the Zen server.
    pub(crate) is_in_zen_store: bool,
    /// Why its registry file was passed over, and the packages stand in for it.
    pub(crate) unsupported_registry: Option<String>,
    /// Where its folder holds loose cooked files: that folder's path in the game.
    pub(crate) cooked_place: Option<String>,
    /// An app that must be unpacked before more is known of it.
    pub(crate) packed_app: Option<Box<AppFiles>>,
    /// Whether it was found in an archive, beside builds that are in none.
    pub(crate) is_extra_archive: bool,
    /// Paths in the project's file system.
    pub(crate) registry: Option<String>,
    pub(crate) folder: String,
    pub(crate) storage: Storage,
}

/// Where a build's packages are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Nowhere,
    /// A game's own folder, to be started. A cook owns what is staged there except the DLC.
    Game {
        folder: String,
        with_dlc: bool,
    },
    Containers(Vec<String>),
    /// The build's folder holds loose cooked files, and has this path in the game.
    Cooked {
        place: String,
    },
    /// A snapshot file, which has no packages.
    Snapshot {
        file: String,
        of_dlc: bool,
    },
    /// The build's folder is a project with uncooked content and plugins.
    Project,
    /// A folder of packages, and its path in the game.
    Content {
        folder: String,
        place: String,
    },
}

impl BuildInfo {
    /// A build with no registry and no containers, in a folder that is shown as `path`.
    pub(crate) fn new(layout: &Layout, path: String, folder: &str, storage: Storage) -> Self {
        Self {
            id: layout.id(),
            platform: layout.platform.clone(),
            kind: layout.kind,
            variant: layout.variant.clone(),
            path,
            has_registry_file: false,
            is_development: false,
            registry_version: None,
            containers: 0,
            modified: None,
            is_leftover: false,
            headline: Box::default(),
            is_named_by_path: true,
            is_bare_registry: false,
            is_in_zen_store: false,
            unsupported_registry: None,
            cooked_place: if let Storage::Cooked { place } = &storage {
                Some(place.clone())
            } else {
                None
            },
            packed_app: None,
            is_extra_archive: false,
            registry: None,
            folder: folder.to_owned(),
            storage,
        }
    }

    pub(super) fn set_layout(&mut self, layout: &Layout) {
        (self.id, self.platform) = (layout.id(), layout.platform.clone());
        (self.kind, self.variant) = (layout.kind, layout.variant.clone());
    }

    /// What a snapshot was called when it was written, such as a changelist.
    pub fn label(&self) -> Option<&str> {
        self.headline.label.as_deref()
    }

    /// Whether no registry file was found for it, not even one that is too old to be read.
    pub(crate) fn lacks_registry(&self) -> bool {
        !self.has_registry_file && self.unsupported_registry.is_none()
    }

    pub(crate) fn is_unreadable(&self) -> bool {
        self.has_registry_file && self.registry_version.is_none()
    }

    pub(crate) fn is_dlc(&self) -> bool {
        self.kind == BuildKind::Dlc
            || matches!(self.storage, Storage::Snapshot { of_dlc: true, .. })
    }

    /// Its kind in a word or two, such as `release 1.0`.
    pub(crate) fn kind_label(&self) -> String {
        let kind = match self.kind {
            BuildKind::Cook | BuildKind::EditorCook if self.is_leftover => "leftover, never cooked",
            BuildKind::Cook => "cook",
            BuildKind::Release => "release",
            BuildKind::Staged => "staged build",
            BuildKind::Packaged => "packaged game",
            BuildKind::Loose if self.has_registry_file => "registry file",
            BuildKind::Loose => "cooked files",
            BuildKind::EditorCook => "editor cook",
            BuildKind::Dlc => "plugin",
            BuildKind::Containers => "containers",
            BuildKind::Editor => "uncooked content",
            BuildKind::Snapshot => "snapshot of",
        };
        self.variant.as_ref().map_or_else(|| kind.to_owned(), |variant| format!("{kind} {variant}"))
    }

    /// The releases that write its registry, such as `UE 5.2-5.5`.
    pub(crate) fn engine_label(&self) -> Option<String> {
        let releases = Version(self.registry_version?).engine_releases();
        (!releases.is_empty()).then(|| format!("UE {releases}"))
    }

    /// Such as `development registry v17, UE 5.2-5.5, 3 containers`.
    pub(crate) fn content_label(&self) -> String {
        if self.packed_app.is_some() {
            return "compressed, unpacked when it is opened".to_owned();
        }
        let sort = if self.is_development { "development" } else { "runtime" };
        let registry = match self.registry_version {
            Some(version) => Some(format!("{sort} registry v{version}")),
            None => self.has_registry_file.then(|| "unreadable registry".to_owned()),
        };
        let containers = (self.containers > 0).then(|| {
            format!("{} container{}", self.containers, if self.containers == 1 { "" } else { "s" })
        });
        let parts: Vec<String> =
            registry.into_iter().chain(self.engine_label()).chain(containers).collect();
        if parts.is_empty() { "read from package headers".to_owned() } else { parts.join(", ") }
    }

    pub(crate) fn description(&self) -> String {
        let label = self.label().map(|label| format!(" labelled \"{label}\"")).unwrap_or_default();
        format!("{}{label}, {}", self.kind_label(), self.content_label())
    }
}
