//! Finds a game's plugins, decides which are enabled, and mounts their content.

use super::disk::{DirEntry, join};
use super::order::MountTrigger;
use super::{MountEngine, Plugin, path};
use crate::format::descriptor::{self, Descriptor};
use crate::name::{self, fold};
use crate::problem::Problem;
use crate::{Error, FormatError, Progress, Result};

fn is_engine_plugin(file: &str) -> bool {
    fold::strip_prefix(file, "Engine/").is_some()
}

pub(super) fn name_of(file: &str) -> &str {
    path::stem(path::file_name(file))
}

impl MountEngine {
    /// The plugins that were found at startup, enabled or not.
    pub fn plugins(&self) -> &[Plugin] {
        &self.plugins
    }

    /// Loads a plugin that was found but not loaded: registers its root and mounts its containers.
    pub fn load_plugin(&mut self, name: &str, progress: &Progress) -> Result<()> {
        let at = self
            .plugins
            .iter()
            .position(|plugin| plugin.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::NotFound {
                what: "plugin",
                name: name.to_owned(),
                suggestions: name::nearest(
                    name,
                    self.plugins.iter().map(|plugin| plugin.name.clone()),
                    String::clone,
                ),
            })?;
        self.load(at, true, progress)
    }

    fn load(&mut self, at: usize, with_containers: bool, progress: &Progress) -> Result<()> {
        let plugin = self.plugins[at].clone();
        (self.plugins[at].enabled, self.plugins[at].loaded) = (true, true);
        if plugin.loaded || !plugin.has_content {
            return Ok(());
        }
        if let Some((files, folder)) = self
            .container_folder(&plugin.folder)
            .filter(|_| with_containers && !self.options.no_containers)
        {
            let found = self.containers_in(&files, &folder, MountTrigger::Plugin, progress)?;
            self.mount_all(found, progress)?;
        }
        self.register_root(&plugin.name, &join(&plugin.folder, "Content"));
        Ok(())
    }

    /// `<Plugin>/Content/Paks/<Platform>`, if it is there.
    fn container_folder(&self, plugin: &str) -> Option<(super::FileSystem, String)> {
        let platform = &self.install.as_ref()?.platform;
        let (files, paks) = self.real_path(&join(plugin, "Content/Paks"))?;
        let fits = |entry: &DirEntry| {
            entry.is_folder && (entry.name.eq_ignore_ascii_case(platform) || platform == "Unknown")
        };
        let found = files.list(&paks).ok()?.into_iter().find(fits)?;
        Some((files.clone(), join(&paks, &found.name)))
    }

    pub(crate) fn load_plugins(
        &mut self,
        with_containers: bool,
        progress: &Progress,
    ) -> Result<()> {
        let project_file =
            self.files_in(&self.project, "uproject", false, progress)?.into_iter().next();
        let project =
            project_file.as_ref().and_then(|file| self.read_json(file, Descriptor::parse));
        self.project_file = project_file.zip(project.clone());
        let project = project.unwrap_or_default();
        let found = self.discover_plugins(&project, progress)?;

        let is_enabled = |(file, descriptor): &(String, Descriptor)| {
            project
                .enables(name_of(file))
                .or(descriptor.enabled_by_default)
                .unwrap_or(!is_engine_plugin(file))
        };
        let mut enabled: Vec<bool> = found.iter().map(is_enabled).collect();
        let mut unvisited: Vec<usize> = (0..found.len()).filter(|&at| enabled[at]).collect();
        while let Some(at) = unvisited.pop() {
            for needed in found[at].1.plugins.iter().filter(|needed| needed.enabled) {
                let other = found
                    .iter()
                    .position(|(file, _)| name_of(file).eq_ignore_ascii_case(&needed.name));
                unvisited
                    .extend(other.filter(|&other| !std::mem::replace(&mut enabled[other], true)));
            }
        }
        for ((file, descriptor), enabled) in found.into_iter().zip(enabled) {
            let (name, folder) = (name_of(&file).to_owned(), path::folder(&file).to_owned());
            let (has_content, waits) =
                (descriptor.can_contain_content, descriptor.explicitly_loaded);
            self.plugins.push(Plugin {
                name,
                folder,
                has_content,
                enabled,
                loaded: false,
                descriptor,
            });
            if enabled && !waits {
                self.load(self.plugins.len() - 1, with_containers, progress)?;
            }
        }
        Ok(())
    }

    /// Each `.uplugin` with its descriptor, one for each name.
    fn discover_plugins(
        &mut self,
        project: &Descriptor,
        progress: &Progress,
    ) -> Result<Vec<(String, Descriptor)>> {
        let project_plugins = format!("{}/Plugins", self.project);
        let manifests = self.files_in(&project_plugins, "upluginmanifest", false, progress)?;
        let mut found = Vec::new();
        for manifest in &manifests {
            let entries = self.read_json(manifest, descriptor::parse_manifest).unwrap_or_default();
            found.extend(
                entries
                    .into_iter()
                    .map(|entry| (path::from_root(&entry.file).into_owned(), entry.descriptor)),
            );
        }
        let mut folders = if manifests.is_empty() {
            vec!["Engine/Plugins".to_owned(), project_plugins.clone()]
        } else {
            Vec::new()
        };
        folders.push(format!("{}/Mods", self.project));
        folders.extend(project.additional_plugin_directories.iter().map(|folder| {
            match folder.strip_prefix("../") {
                Some(beside) => beside.to_owned(),
                None => join(&self.project, folder.trim_start_matches("./")),
            }
        }));
        for folder in folders {
            for file in self.files_in(&folder, "uplugin", true, progress)? {
                found.extend(
                    self.read_json(&file, Descriptor::parse).map(|descriptor| (file, descriptor)),
                );
            }
        }
        if !manifests.is_empty() {
            let is_unseen = |file: &String| {
                found.iter().all(|(known, _)| !name_of(known).eq_ignore_ascii_case(name_of(file)))
                    && self.container_folder(path::folder(file)).is_some()
            };
            let unseen: Vec<String> = self
                .files_in(&project_plugins, "uplugin", true, progress)?
                .into_iter()
                .filter(is_unseen)
                .collect();
            let cause = "it is in no .upluginmanifest, so the game does not mount its containers. \
                         Package it with -DLCPakPluginFile, or put it under Mods.";
            self.problems.extend(unseen.iter().map(|file| Problem::new("plugin", file, cause)));
        }

        found.sort_by_key(|(file, _)| is_engine_plugin(file));
        let mut names = foldhash::HashSet::default();
        found.retain(|(file, _)| names.insert(name_of(file).to_ascii_lowercase()));
        Ok(found)
    }

    fn read_json<T>(
        &mut self,
        file: &str,
        parse: fn(&[u8]) -> std::result::Result<T, FormatError>,
    ) -> Option<T> {
        let file = self.find(file)?;
        let read = file.read_small().and_then(|bytes| {
            let parsed = parse(&bytes).map_err(file.refused())?;
            Ok((parsed, Problem::of_encoding(file.describe(), &bytes)))
        });
        let read = read.map(|(parsed, encoding_problem)| {
            self.problems.extend(encoding_problem);
            parsed
        });
        read.map_err(|error| self.problems.push(Problem::of(&error).after("Passed over: "))).ok()
    }

    /// Files with an extension, mounted or loose. A deep search goes no further where it finds one.
    pub(crate) fn files_in(
        &self,
        folder: &str,
        extension: &str,
        deep: bool,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let (folder, wanted) =
            (path::as_folder(folder), |file: &str| path::has_extension(file, extension));
        let mut found = self.mounted_files(wanted);
        found.retain(|file| {
            fold::strip_prefix(file, &folder).is_some_and(|rest| deep || !rest.contains('/'))
        });
        if let Some((files, real)) = self.real_path(&folder) {
            let (loose, _) = files.walk(
                &real,
                |entries| deep && !entries.iter().any(|entry| wanted(&entry.name)),
                progress,
            )?;
            found.extend(
                loose
                    .iter()
                    .filter(|file| wanted(file))
                    .map(|file| format!("{folder}{}", &file[path::as_folder(&real).len()..])),
            );
        }
        let descriptor_folders: foldhash::HashSet<String> =
            found.iter().map(|file| path::folder(file).to_ascii_lowercase()).collect();
        found.retain(|file| {
            !super::ancestors(&file.to_ascii_lowercase())
                .skip(2)
                .any(|above| descriptor_folders.contains(above))
        });
        found.sort_by(|a, b| fold::cmp(a, b));
        found.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        Ok(found)
    }
}
