//! The set of mounts, and the ways to change it.

use std::cmp::Reverse;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::container::{Container, Keyring, pair_of, toc_of};
use super::disk::FileSystem;
use super::install::Install;
use super::order::MountTrigger;
use super::shared_index::SharedIndex;
use super::{
    ContainerKind, Key, Mount, MountEvent, MountOptions, MountPolicy, Plugin, RootPaths, path,
};
use crate::name::{self, fold};
use crate::problem::Problem;
use crate::{Error, Progress, Result};

/// A game's file system. A clone is cheap, shares the open indexes, and changes on its own.
#[derive(Clone, Debug)]
pub struct MountEngine {
    pub(super) options: MountOptions,
    /// Whether its loose packages are all among the mounts.
    pub(super) is_listed: bool,
    pub(super) project: String,
    /// Where its loose files are.
    pub(super) install: Option<Install>,
    /// The best first.
    pub(super) mounts: Vec<Mount>,
    pub(super) index: Arc<SharedIndex>,
    pub(super) unmounted: Vec<Mount>,
    /// Containers that wait for their key.
    pub(super) locked: Vec<Candidate>,
    pub(super) roots: RootPaths,
    pub(super) plugins: Vec<Plugin>,
    /// The path and the content of the `.uproject`; `None` if none was read.
    pub(crate) project_file: Option<(String, crate::format::descriptor::Descriptor)>,
    pub(super) problems: Vec<Problem>,
    /// The containers that could not be mounted, and the folders and files that could not be listed.
    pub(super) unread: Vec<String>,
    pub(super) keys: Keyring,
    listeners: Listeners,
    sequence: u64,
}

/// A container that is to be mounted.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub files: FileSystem,
    pub file: String,
    /// Its path from the root of the game, which decides its mount order.
    pub game_path: String,
    pub trigger: MountTrigger,
    pub mount_point: Option<String>,
}

type Listener = Box<dyn Fn(&MountEngine, &MountEvent) + Send + Sync>;

#[derive(Default)]
struct Listeners(Vec<Listener>);

/// A clone of an engine changes independently, so it starts with no listeners.
impl Clone for Listeners {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Listeners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} listeners", self.0.len())
    }
}

impl MountEngine {
    /// An engine with nothing mounted and no loose files, for the project with this name.
    pub fn new(project: &str, options: &MountOptions) -> Self {
        let keys = Keyring::default();
        options.keys.iter().for_each(|key| keys.add(key.clone()));
        Self {
            options: options.clone(),
            project: project.to_owned(),
            install: None,
            mounts: Vec::new(),
            index: Arc::default(),
            unmounted: Vec::new(),
            locked: Vec::new(),
            roots: RootPaths::new(project),
            plugins: Vec::new(),
            project_file: None,
            is_listed: false,
            problems: Vec::new(),
            unread: Vec::new(),
            keys,
            listeners: Listeners::default(),
            sequence: 0,
        }
    }

    /// The name of the folder beside `Engine` that holds the game.
    pub fn project(&self) -> &str {
        &self.project
    }

    /// The rules that it orders containers by.
    pub fn policy(&self) -> MountPolicy {
        self.options.policy
    }

    /// What is mounted, the highest order first, and within an order the winner of a tie first.
    pub fn mounts(&self) -> &[Mount] {
        &self.mounts
    }

    /// What was unmounted and can be mounted again by [`Self::remount`].
    pub(crate) fn unmounted(&self) -> &[Mount] {
        &self.unmounted
    }

    /// The paths of the containers that were put aside until their key comes.
    pub fn locked(&self) -> Vec<String> {
        self.locked.iter().map(|waiting| waiting.files.describe(&waiting.file)).collect()
    }

    pub(crate) fn locked_count(&self) -> usize {
        self.locked.len()
    }

    /// Whether any pak or IoStore container is mounted.
    pub fn has_containers(&self) -> bool {
        self.mounts.iter().any(|mount| mount.kind() != ContainerKind::Folder)
    }

    /// Mounts a `.pak` or a `.utoc`, and the other of the pair if it is there. It registers no root.
    ///
    /// With no `priority`, the container's folder decides. `mount_point` replaces its own. One that
    /// lacks its key fails with [`Error::Key`], and is mounted when [`Self::add_key`] brings that.
    pub fn mount(
        &mut self,
        container: impl AsRef<Path>,
        priority: Option<i32>,
        mount_point: Option<&str>,
    ) -> Result<()> {
        let (files, mut file) = self.locate(container.as_ref());
        if path::has_extension(&file, "ucas") {
            file = toc_of(&files, &file);
        }
        let name = files.open(&file)?.name();
        if self.mounts.iter().any(|mount| mount.path() == name) {
            return Err(Error::Refused {
                path: name,
                cause: "it is mounted already; unmount it first".to_owned(),
            });
        }
        let candidate = |file: String| Candidate {
            game_path: self.game_path_of(&files.describe_place(&file)),
            files: files.clone(),
            file,
            trigger: MountTrigger::Manual(priority),
            mount_point: mount_point.map(str::to_owned),
        };
        let is_new =
            |file: &String| self.mounts.iter().all(|mount| mount.path() != files.describe(file));
        let pair: Vec<Candidate> =
            pair_of(&files, &file).into_iter().filter(is_new).map(candidate).collect();
        match pair
            .iter()
            .map(|one| Container::open(&files, &one.file, &self.keys))
            .collect::<Result<Vec<_>>>()
        {
            Ok(opened) => pair
                .iter()
                .zip(opened)
                .for_each(|(one, container)| self.mount_opened(one, container)),
            Err(error @ Error::Key { .. }) => {
                self.locked.retain(|waiting| pair.iter().all(|one| one.file != waiting.file));
                self.locked.extend(pair);
                return Err(error);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Lists a folder of loose files and mounts it, below every container.
    pub fn mount_folder(
        &mut self,
        folder: impl AsRef<Path>,
        mount_point: &str,
        progress: &Progress,
    ) -> Result<()> {
        let (files, folder) = self.locate(folder.as_ref());
        if files.list(&folder)?.is_empty() {
            return Err(Error::Refused {
                path: files.describe(&folder),
                cause: "no such folder, or it is empty".to_owned(),
            });
        }
        self.add_folder(&files, &folder, mount_point, true, progress)
    }

    pub(crate) fn add_folder(
        &mut self,
        files: &FileSystem,
        folder: &str,
        mount_point: &str,
        is_manual: bool,
        progress: &Progress,
    ) -> Result<()> {
        let (container, problems) = Container::scan(files, folder, progress)?;
        problems.iter().for_each(|error| self.note_unread(error, ""));
        if container.len() > 0 {
            self.insert(Mount::new(container, 0, Some(mount_point), is_manual));
        }
        Ok(())
    }

    pub(super) fn mount_opened(&mut self, candidate: &Candidate, container: Container) {
        let is_global = path::file_name(&candidate.file).eq_ignore_ascii_case("global.utoc");
        let order = if is_global {
            0
        } else {
            self.options.policy.order(&self.project, &candidate.game_path, candidate.trigger)
        };
        let is_manual = matches!(candidate.trigger, MountTrigger::Manual(_));
        self.insert(Mount::new(container, order, candidate.mount_point.as_deref(), is_manual));
    }

    fn insert(&mut self, mut mount: Mount) {
        self.sequence += 1;
        mount.sequence = self.sequence;
        let path = mount.path().to_owned();
        self.unmounted.retain(|other| other.path() != path);
        let earlier_pak_wins = self.options.policy == MountPolicy::Engine;
        let rank = |mount: &Mount| {
            let age = if mount.kind() == ContainerKind::Pak && earlier_pak_wins {
                mount.sequence
            } else {
                !mount.sequence
            };
            (mount.kind() == ContainerKind::Folder, Reverse(mount.order), mount.kind(), age)
        };
        let at = self.mounts.partition_point(|other| rank(other) < rank(&mount));
        self.mounts.insert(at, mount);
        self.index = Arc::default();
        self.notify_listeners(&MountEvent::Mounted(path));
    }

    /// Unmounts a container, and the other of its pair. A file name is enough if only one has it.
    pub fn unmount(&mut self, container: impl AsRef<Path>) -> Result<()> {
        let named = self.named(&self.mounts, container.as_ref(), "mounted container")?.clone();
        let removed: Vec<Mount> =
            self.mounts.extract_if(.., |mount| mount.is_paired_with(&named)).collect();
        self.index = Arc::default();
        for mount in removed {
            self.notify_listeners(&MountEvent::Unmounted(mount.path().to_owned()));
            self.unmounted.push(mount);
        }
        Ok(())
    }

    /// Mounts what was unmounted, at its old order. For ties it is a new mount.
    pub(crate) fn remount(&mut self, container: &Path) -> Result<()> {
        let named = self.named(&self.unmounted, container, "unmounted container")?.clone();
        let restored: Vec<Mount> =
            self.unmounted.extract_if(.., |mount| mount.is_paired_with(&named)).collect();
        restored.into_iter().for_each(|mount| self.insert(mount));
        Ok(())
    }

    pub(super) fn named<'a>(
        &self,
        among: &'a [Mount],
        container: &Path,
        what: &'static str,
    ) -> Result<&'a Mount> {
        let (files, file) = self.locate(container);
        let (full, name) = (files.describe(&file), container.to_string_lossy().into_owned());
        if let Some(mount) = among.iter().find(|mount| mount.path() == full || mount.path() == name)
        {
            return Ok(mount);
        }
        match among
            .iter()
            .filter(|mount| fold::is_any(&name, &[mount.name(), path::stem(mount.name())]))
            .collect::<Vec<_>>()[..]
        {
            [] => {
                let suggestions = name::nearest(
                    path::file_name(&name),
                    among.iter().map(|mount| mount.name().to_owned()),
                    String::clone,
                );
                Err(Error::NotFound { what, name, suggestions })
            }
            [first, ref rest @ ..] if rest.iter().all(|other| other.is_paired_with(first)) => {
                Ok(first)
            }
            ref several => Err(Error::Ambiguous {
                what,
                name,
                matches: several.iter().map(|mount| mount.path().to_owned()).collect(),
            }),
        }
    }

    /// Adds a key, and mounts the containers that were waiting for it. Returns how many they were.
    pub fn add_key(&mut self, key: Key) -> usize {
        self.keys.add(key);
        let (waiting, before) = (std::mem::take(&mut self.locked), self.mounts.len());
        for candidate in waiting {
            let opened = Container::open(&candidate.files, &candidate.file, &self.keys);
            self.mount_or_defer(candidate, opened);
        }
        self.mounts.len() - before
    }

    /// Mounts a container, puts it aside, or notes why it cannot be mounted. Returns the error.
    pub(super) fn mount_or_defer(
        &mut self,
        candidate: Candidate,
        opened: Result<Container>,
    ) -> Option<Error> {
        let error = opened.map(|container| self.mount_opened(&candidate, container)).err()?;
        match error {
            Error::Key { .. } => self.locked.push(candidate),
            _ => self.note_unread(&error, "Not mounted: "),
        }
        Some(error)
    }

    pub(super) fn note_unread(&mut self, error: &Error, prefix: &str) {
        self.problems.push(Problem::of(error).after(prefix));
        self.unread.extend(error.path().map(str::to_owned));
    }

    /// Its package roots.
    pub fn roots(&self) -> &RootPaths {
        &self.roots
    }

    /// Gives the files in `folder` package names under `root`, such as `/MyPlugin/`.
    pub fn register_root(&mut self, root: &str, folder: &str) {
        let root = self.roots.register(root, folder);
        self.notify_listeners(&MountEvent::RootRegistered(root));
    }

    /// Takes a root away. Returns whether there was one of that name.
    pub fn unregister_root(&mut self, root: &str) -> bool {
        self.roots
            .unregister(root)
            .map(|root| self.notify_listeners(&MountEvent::RootUnregistered(root)))
            .is_some()
    }

    /// Calls `listener` after each change from now on, on the thread that makes it.
    pub fn on_event(&mut self, listener: impl Fn(&Self, &MountEvent) + Send + Sync + 'static) {
        self.listeners.0.push(Box::new(listener));
    }

    fn notify_listeners(&self, event: &MountEvent) {
        self.listeners.0.iter().for_each(|listener| listener(self, event));
    }
}
