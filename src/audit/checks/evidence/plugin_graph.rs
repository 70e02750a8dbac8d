//! Which plugins a build has enabled, and which others each of them enables.

use std::collections::BTreeMap;

use crate::discover::staged_folder;
use crate::format::cook_metadata;
use crate::format::descriptor::Descriptor;
use crate::mount::{self, MountEngine, MountOptions, Plugin};
use crate::name::fold;
use crate::{Build, Error, Progress, Result};

const COOK_METADATA: &str = "Metadata/CookMetadata.ucookmeta";
/// Real files have some tens of KB.
const MAX_METADATA_BYTES: u64 = 16 << 20;

#[derive(Debug, Default)]
pub(crate) struct EnabledPlugin {
    pub name: String,
    /// The names of the plugins that it enables.
    pub needs: Vec<String>,
    /// These two are known only from its descriptor.
    pub modules: Vec<String>,
    pub is_on_by_default: bool,
}

#[derive(Debug, Default)]
pub(crate) struct PluginGraph {
    /// By name, in lower case.
    plugins: BTreeMap<String, EnabledPlugin>,
    /// Whether it has the engine's plugins, and not only the project's.
    pub has_engine_plugins: bool,
}

/// The `.uproject`: that of the project where it is at hand, or else the one that was staged.
pub(crate) fn project_descriptor(build: &Build) -> Option<&Descriptor> {
    let mut engines = build.content.source_project.files.iter().chain([build.mounts()]);
    engines.find_map(|engine| engine.project_file.as_ref()).map(|(_, descriptor)| descriptor)
}

impl PluginGraph {
    pub fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        build.content.cache.get_or_read(progress, || {
            let mut graph = Self::default();
            graph.add_cook_metadata(build, progress)?;
            let loose = loose_staged_build(build, progress)?;
            // Staging copies only the descriptors of enabled plugins.
            for plugin in [build.mounts()].into_iter().chain(&loose).flat_map(MountEngine::plugins)
            {
                graph.has_engine_plugins |= fold::strip_prefix(&plugin.folder, "Engine/").is_some();
                graph.add_descriptor(plugin);
            }
            let own = build.content.source_project.files.iter().flat_map(MountEngine::plugins);
            own.filter(|plugin| plugin.enabled).for_each(|plugin| graph.add_descriptor(plugin));
            Ok(graph)
        })
    }

    /// A file that cannot be read adds nothing, and the steps that need it are then not checked.
    fn add_cook_metadata(&mut self, build: &Build, progress: &Progress) -> Result<()> {
        let mut paths =
            mount::ancestors(&build.info().folder).map(|above| mount::join(above, COOK_METADATA));
        let Some(path) = paths.find(|path| build.files.has_file(path)) else { return Ok(()) };
        let plugins = match build
            .files
            .open(&path)
            .and_then(|file| file.read_all(MAX_METADATA_BYTES, progress))
        {
            Ok(bytes) => cook_metadata::plugins(&bytes).unwrap_or_default(),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(_) => return Ok(()),
        };
        for plugin in &plugins {
            let needs = plugin.dependencies.iter().map(|&at| plugins[usize::from(at)].name.clone());
            self.entry(&plugin.name).needs.extend(needs);
        }
        self.has_engine_plugins = !plugins.is_empty();
        Ok(())
    }

    fn add_descriptor(&mut self, Plugin { name, descriptor, .. }: &Plugin) {
        let plugin = self.entry(name);
        plugin.needs.extend(
            descriptor.plugins.iter().filter(|one| one.enabled).map(|one| one.name.clone()),
        );
        plugin.modules.clone_from(&descriptor.modules);
        plugin.is_on_by_default = descriptor.enabled_by_default == Some(true);
    }

    fn entry(&mut self, name: &str) -> &mut EnabledPlugin {
        let new = || EnabledPlugin { name: name.to_owned(), ..EnabledPlugin::default() };
        self.plugins.entry(name.to_ascii_lowercase()).or_insert_with(new)
    }

    pub fn get(&self, name: &str) -> Option<&EnabledPlugin> {
        self.plugins.get(&name.to_ascii_lowercase())
    }

    /// The enabled plugins that enable this one.
    pub fn dependents(&self, name: &str) -> impl Iterator<Item = &str> {
        let needs_it = move |plugin: &&EnabledPlugin| {
            plugin.needs.iter().any(|one| one.eq_ignore_ascii_case(name))
        };
        self.plugins.values().filter(needs_it).map(|plugin| plugin.name.as_str())
    }
}

/// The plugins of a build that was staged as loose files, if this build is that or its cook.
fn loose_staged_build(build: &Build, progress: &Progress) -> Result<Option<MountEngine>> {
    let info = build.info();
    let own = staged_folder::own_folder(&build.files, info)
        .map(|own| mount::path::folder(own).to_owned());
    let Some(top) = staged_folder::beside_cook(info).or(own).filter(|_| info.containers == 0)
    else {
        return Ok(None);
    };
    let project = mount::path::file_name(&info.folder);
    let game = mount::join(&top, project);
    let mut engine = MountEngine::before_mounting(
        &build.files,
        Some(&game),
        project,
        &info.platform,
        &MountOptions::default(),
    );
    engine.load_plugins(false, progress)?;
    Ok(Some(engine))
}
