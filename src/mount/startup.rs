//! What a game mounts when it starts.

use std::path::Path;

use rayon::prelude::*;
use wildmatch::WildMatch;

use super::container::Container;
use super::disk::{FileSystem, join, unpack};
use super::engine::Candidate;
use super::install::Install;
use super::order::MountTrigger;
use super::{MountEngine, MountOptions, RootPaths, path};
use crate::name::fold;
use crate::{Error, Progress, Result};

impl MountEngine {
    /// Starts a game as its executable would: mounts the startup folders, finds the plugins,
    /// registers their roots and mounts their containers.
    ///
    /// `game` is the folder that holds `Content`, beside `Engine`. `platform` names the plugins'
    /// `Content/Paks/<Platform>` and the sandbox. A bad container is a [warning](Self::warnings),
    /// unless no other could be mounted.
    pub fn start(
        game: impl AsRef<Path>,
        platform: &str,
        options: &MountOptions,
        progress: &Progress,
    ) -> Result<Self> {
        let game = game.as_ref();
        game.read_dir()
            .map_err(|source| Error::Read { path: game.display().to_string(), source })?;
        let (files, folder) = FileSystem::around(game);
        let mut engine = Self::before_mounting(
            &files,
            Some(&folder),
            path::file_name(&folder),
            platform,
            options,
        );
        let failure = engine.mount_startup_folders(progress)?;
        engine.enter_sandbox();
        engine.load_plugins(true, progress)?;
        failure.filter(|_| !engine.has_containers()).map_or(Ok(engine), Err)
    }

    /// An engine with loose files in `folder`, if any, and nothing mounted.
    pub(crate) fn before_mounting(
        files: &FileSystem,
        folder: Option<&str>,
        project: &str,
        platform: &str,
        options: &MountOptions,
    ) -> Self {
        let install = Install {
            files: files.clone(),
            folder: folder.map(str::to_owned),
            game_path: String::new(),
            platform: platform.to_owned(),
            sandbox: None,
        };
        let mut engine = Self::new(project, options);
        engine.install = Some(install);
        engine
    }

    fn enter_sandbox(&mut self) {
        let cooked = self.install.as_ref().and_then(|install| {
            self.real_path(&format!("{}/Saved/Cooked/{}", self.project, install.platform))
        });
        let usual = cooked
            .filter(|(files, folder)| files.list(folder).is_ok_and(|entries| !entries.is_empty()))
            .map(|(files, folder)| (files.clone(), folder));
        let sandbox = self
            .options
            .sandbox
            .as_deref()
            .map(FileSystem::around)
            .or(usual)
            .filter(|_| !self.has_containers());
        if let Some(install) = &mut self.install {
            install.sandbox = sandbox;
        }
    }

    /// Returns the first reason for which a container was not mounted.
    pub(crate) fn mount_startup_folders(&mut self, progress: &Progress) -> Result<Option<Error>> {
        let project = &self.project;
        let usual = [
            format!("{project}/Content/Paks"),
            format!("{project}/Saved/Paks"),
            format!("{project}/Saved/Content/Paks"),
            "Engine/Content/Paks".to_owned(),
        ];
        let usual = usual
            .iter()
            .filter_map(|folder| self.real_path(folder))
            .map(|(files, folder)| (files.clone(), folder));
        let folders: Vec<_> = usual
            .chain(self.options.extra_folders.iter().map(|folder| FileSystem::around(folder)))
            .collect();
        let mut found = Vec::new();
        for (files, folder) in folders {
            found.extend(self.containers_in(&files, &folder, MountTrigger::Startup, progress)?);
        }

        let MountOptions { only, wildcard, skip_optional, no_containers, .. } = &self.options;
        let name = |candidate: &Candidate| {
            path::file_name(path::container_stem(&candidate.file)).to_ascii_lowercase()
        };
        let pattern = wildcard
            .as_deref()
            .map(|pattern| WildMatch::new_case_insensitive(pattern.trim_end_matches(".pak")));
        let pattern = pattern
            .filter(|pattern| found.iter().any(|candidate| pattern.matches(&name(candidate))));
        let is_wanted = |name: &str| {
            (only.is_empty() || only.iter().any(|listed| listed.eq_ignore_ascii_case(name)))
                && pattern.as_ref().is_none_or(|pattern| pattern.matches(name))
                && !(*skip_optional && name.contains("optional"))
        };
        found.retain(|candidate| {
            !no_containers && (name(candidate) == "global" || is_wanted(&name(candidate)))
        });
        self.mount_all(found, progress)
    }

    pub(super) fn containers_in(
        &mut self,
        files: &FileSystem,
        folder: &str,
        trigger: MountTrigger,
        progress: &Progress,
    ) -> Result<Vec<Candidate>> {
        let (found, problems) = files.walk(folder, |_| true, progress)?;
        problems.iter().for_each(|error| self.note_unread(error, ""));
        let candidate = |file: String| Candidate {
            game_path: self.game_path_of(&files.describe_place(&file)),
            files: files.clone(),
            file,
            trigger,
            mount_point: None,
        };
        Ok(found.into_iter().filter(|file| path::is_container(file)).map(candidate).collect())
    }

    /// Mounts containers that lie anywhere as if they were in `Content/Paks`, or in a plugin's.
    pub(crate) fn mount_as_startup(
        &mut self,
        files: &FileSystem,
        containers: &[String],
        are_plugins: bool,
        progress: &Progress,
    ) -> Result<Option<Error>> {
        let candidate = |file: &String| Candidate {
            files: files.clone(),
            file: file.clone(),
            game_path: format!("{}/Content/Paks/{}", self.project, path::file_name(file)),
            trigger: if are_plugins { MountTrigger::Plugin } else { MountTrigger::Startup },
            mount_point: None,
        };
        self.mount_all(containers.iter().map(candidate).collect(), progress)
    }

    /// Reads the indexes in parallel, then mounts in descending order of path.
    pub(super) fn mount_all(
        &mut self,
        mut candidates: Vec<Candidate>,
        progress: &Progress,
    ) -> Result<Option<Error>> {
        candidates.sort_by(|a, b| {
            fold::cmp(&b.game_path, &a.game_path).then_with(|| b.file.cmp(&a.file))
        });
        candidates.dedup_by(|a, b| a.file == b.file);
        let members = candidates.iter().flat_map(|one| one.files.container_members(&one.file));
        unpack(&Vec::from_iter(members), progress)?;
        progress.begin("Mounting containers", candidates.len() as u64)?;
        let open = |one: &Candidate| {
            progress.advance(1).map(|()| Container::open(&one.files, &one.file, &self.keys))
        };
        let opened: Vec<_> = candidates.par_iter().map(open).collect::<Result<_>>()?;

        // The folder may have been renamed, or not be a game's at all, so the project's name is
        // taken from the paths inside the containers.
        let tops: Vec<String> = opened.iter().flatten().filter_map(project_of).collect();
        if let Some(top) = tops.last().filter(|_| {
            self.mounts.is_empty()
                && !tops.iter().any(|top| top.eq_ignore_ascii_case(&self.project))
        }) {
            for candidate in &mut candidates {
                candidate.game_path =
                    fold::strip_prefix(&candidate.game_path, &format!("{}/", self.project))
                        .map_or_else(|| candidate.game_path.clone(), |rest| join(top, rest));
            }
            (self.project, self.roots) = (top.clone(), RootPaths::new(top));
        }
        let failures: Vec<Error> = candidates
            .into_iter()
            .zip(opened)
            .filter_map(|(one, opened)| self.mount_or_defer(one, opened))
            .collect();
        Ok(failures.into_iter().next_back())
    }
}

/// The folder beside `Engine` that a container's files are in.
fn project_of(container: &Container) -> Option<String> {
    let prefix = container.mount_point.strip_prefix(path::ROOT)?;
    let mut paths =
        (0..container.len()).map(|file| container.file_path(file)).filter(|path| !path.is_empty());
    paths.find_map(|path| {
        let (top, _) = if prefix.is_empty() { path } else { prefix }.split_once('/')?;
        (!fold::is_any(top, &["Engine", "..", ""])).then(|| top.to_owned())
    })
}
