//! Decides whether one of the engine's plugins can be disabled, and what that takes.

use std::collections::BTreeMap;

use super::cases::named;
use super::edits::ProjectTexts;
use super::evidence::code::Code;
use super::evidence::engine_version::EngineVersion;
use super::evidence::plugin_graph::{PluginGraph, project_descriptor};
use super::evidence::settings::BuildSettings;
use super::known_plugins::{KnownPlugin, Proof, known};
use super::ledger::is_projects;
use super::{Edit, Ledger, Step, needs};
use crate::Result;
use crate::caveat::Input;
use crate::format::descriptor::Descriptor;
use crate::manage::keys::ALWAYS_COOKED;
use crate::name::{PackageName, fold};
use crate::registry::{PackageId, edge};
use crate::size_text::listed;

/// These have their own folders always cooked. The editor copies those lines into the project's
/// `DefaultGame.ini`, where they are no wish of the project's.
const ALWAYS_COOKED_BY_DEFAULT: [&str; 3] = ["Interchange", "InterchangeAssets", "NNEDenoiser"];
/// Parts of the names of the plugins for headsets and augmented reality.
const HEADSET_WORDS: [&str; 6] = ["XR", "VR", "Oculus", "Pico", "ARKit", "ARCore"];

/// Why a plugin is not disabled.
pub(super) enum Obstacle {
    /// The game uses it, which needs no explaining.
    IsUsed,
    /// A sentence on what else keeps it.
    IsKept(String),
    /// What would have to be read.
    NotChecked(String),
}

/// The plugins that must be disabled together. The first is the one that was asked about.
pub(super) struct Removal {
    pub disabled: Vec<&'static KnownPlugin>,
    /// Plugins that the game uses, and that only those enable.
    enabled: Vec<String>,
}

pub(super) struct PluginUse<'a> {
    graph: &'a PluginGraph,
    code: &'a Code,
    project: Option<&'a Descriptor>,
    /// The packages of each root but `Game` and `Engine`, by its name in lower case.
    content: BTreeMap<String, Vec<PackageId>>,
    /// The C++ modules that packages refer to.
    modules: Vec<(String, PackageId)>,
}

fn root_of<'a>(ledger: &Ledger<'a>, package: PackageId) -> &'a str {
    PackageName(ledger.build.registry().folder(package)).root()
}

impl<'a> PluginUse<'a> {
    pub fn read(ledger: &Ledger<'a>) -> Result<Self> {
        let (build, registry) = (ledger.build, ledger.build.registry());
        let mut content = BTreeMap::<String, Vec<PackageId>>::new();
        for package in registry.packages().filter(|&package| ledger.is_engine_content(package)) {
            let root = root_of(ledger, package);
            if !root.eq_ignore_ascii_case("Engine") {
                content.entry(root.to_ascii_lowercase()).or_default().push(package);
            }
        }
        let mut modules = Vec::new();
        for package in
            (registry.packages().len() as u32..registry.package_limit() as u32).map(PackageId)
        {
            if let Some(module) = fold::strip_prefix(&registry.name(package), "/Script/") {
                modules.push((module.to_owned(), package));
            }
        }
        let (graph, code) =
            (PluginGraph::read(build, ledger.progress)?, Code::read(build, ledger.progress)?);
        Ok(Self { graph, code, project: project_descriptor(build), content, modules })
    }

    /// The engine's plugins that have content in the build, as the registry spells them.
    pub fn with_content(&self, ledger: &Ledger<'a>) -> Vec<&'a str> {
        self.content.values().map(|packages| root_of(ledger, packages[0])).collect()
    }

    /// What is left of a plugin's content.
    pub fn content(&self, ledger: &Ledger<'_>, plugin: &str) -> Vec<PackageId> {
        self.all_content(plugin).iter().copied().filter(|&package| ledger.stays(package)).collect()
    }

    fn all_content(&self, plugin: &str) -> &[PackageId] {
        self.content.get(&plugin.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    pub fn is_enabled_by_project(&self, plugin: &str) -> bool {
        self.project.and_then(|project| project.enables(plugin)) == Some(true)
    }

    /// Whether the user, a setting or the project's code asks for some of a plugin's content.
    pub fn is_asked_for(&self, ledger: &Ledger<'_>, plugin: &str) -> bool {
        let is_default = |key: &str| {
            key.eq_ignore_ascii_case(ALWAYS_COOKED)
                && fold::is_any(plugin, &ALWAYS_COOKED_BY_DEFAULT)
        };
        let is_named = |&package: &PackageId| {
            let lines = ledger.build.management().settings_naming(package);
            ledger.is_kept(package)
                || lines.iter().any(|line| is_projects(line) && !is_default(&line.key))
        };
        let root = format!("/{}/", plugin.to_lowercase());
        self.all_content(plugin).iter().any(is_named)
            || self.code.strings.iter().any(|string| string.contains(&root))
    }

    fn is_module_of(&self, plugin: &str, module: &str) -> bool {
        fold::strip_prefix(module, plugin).is_some()
            || known(plugin).is_some_and(|known| fold::is_any(module, known.modules))
            || self
                .graph
                .get(plugin)
                .is_some_and(|one| one.modules.iter().any(|own| own.eq_ignore_ascii_case(module)))
    }

    /// The packages that use a plugin's content or code, apart from those of the plugins in `leaving`.
    /// With `in_editor`, any reference from the project counts, since its assets must still open.
    pub fn users(
        &self,
        ledger: &Ledger<'_>,
        plugin: &str,
        leaving: &[&str],
        in_editor: bool,
    ) -> Vec<PackageId> {
        let referencers = ledger.build.registry().graph.references.backward();
        let modules = self
            .modules
            .iter()
            .filter(|(name, _)| self.is_module_of(plugin, name))
            .map(|(_, module)| module);
        let mut users = Vec::new();
        for &package in self.all_content(plugin).iter().chain(modules) {
            let counts = |&(from, flags): &(u32, u8)| {
                let is_projects = || {
                    !PackageName(ledger.build.registry().folder(PackageId(from))).is_engines()
                        && !ledger.is_engine_content(PackageId(from))
                };
                flags & edge::GAME != 0 && ledger.stays(PackageId(from))
                    || in_editor && is_projects()
            };
            users.extend(
                referencers.edges(package.0).filter(counts).map(|(from, _)| PackageId(from)),
            );
            users.extend(ledger.users(package));
        }
        users.retain(|&user| !fold::is_any(root_of(ledger, user), leaving));
        users.sort_unstable();
        users.dedup();
        users
    }

    fn is_used(&self, ledger: &Ledger<'_>, plugin: &str, leaving: &[&str]) -> bool {
        // The build rules name each module that the project's code links with.
        let is_linked =
            |string: &String| !string.contains(' ') && self.is_module_of(plugin, string);
        self.is_asked_for(ledger, plugin)
            || self.code.strings.iter().any(is_linked)
            || !self.users(ledger, plugin, leaving, true).is_empty()
    }

    fn is_for_headsets(&self, ledger: &Ledger<'_>) -> bool {
        let settings = BuildSettings::of(ledger.build);
        let mut enabled = self
            .project
            .iter()
            .flat_map(|project| &project.plugins)
            .filter(|plugin| plugin.enabled);
        ["bStartInVR", "bSupportAR", "bPackageForMetaQuest"]
            .iter()
            .any(|key| settings.is_or_was_on(key))
            || settings.value("PackageForOculusMobile").is_some()
            || enabled.any(|plugin| HEADSET_WORDS.iter().any(|word| plugin.name.contains(word)))
    }

    /// What has not been read of the references to a plugin.
    pub fn unread_references(ledger: &Ledger<'_>) -> Option<String> {
        let of_cells =
            || ledger.build.cause(Input::Cells).map(|cause| cause.explanation().to_owned());
        needs::all_references(ledger.build).or_else(of_cells)
    }

    fn lacking_proof(&self, ledger: &Ledger<'_>, plugin: &KnownPlugin) -> Option<String> {
        let settings = BuildSettings::of(ledger.build);
        let knows_headsets = self.project.is_some() && settings.knows_game();
        match plugin.proof {
            Proof::None => None,
            Proof::NotForHeadsets if !knows_headsets => {
                Some("Whether the game is for headsets is not known. It needs the .uproject and Config/DefaultGame.ini.".to_owned())
            }
            Proof::References | Proof::NotForHeadsets => Self::unread_references(ledger),
        }
    }

    /// The plugin, and every plugin that would keep it enabled.
    fn with_dependents(
        &self,
        plugin: &'static KnownPlugin,
    ) -> std::result::Result<Vec<&'static KnownPlugin>, Obstacle> {
        let (mut all, mut next) = (vec![plugin], 0);
        while let Some(&needed) = all.get(next) {
            let mut dependents = Vec::from_iter(self.graph.dependents(needed.name));
            if !self.graph.has_engine_plugins {
                let lack = || {
                    Obstacle::NotChecked(format!(
                        "Which plugins keep {} enabled is not known. It needs the cook's Metadata/CookMetadata.ucookmeta, or the staged .pak.",
                        plugin.name
                    ))
                };
                dependents.extend(needed.dependents.ok_or_else(lack)?);
            }
            for name in dependents {
                let dependent = known(name)
                    .ok_or_else(|| Obstacle::IsKept(format!("The {name} plugin needs it.")))?;
                if all.iter().all(|one| one.name != dependent.name) {
                    all.push(dependent);
                }
            }
            next += 1;
        }
        Ok(all)
    }

    /// The plugins that the game uses, and that would be off once those in `leaving` are.
    fn stranded(&self, ledger: &Ledger<'_>, leaving: &[&str]) -> Vec<String> {
        let (mut off, mut next, mut stranded) = (leaving.to_vec(), 0, Vec::new());
        while let Some(&name) = off.get(next) {
            for needed in self.graph.get(name).into_iter().flat_map(|plugin| &plugin.needs) {
                let stays_on = needed == "Engine"
                    || self.is_enabled_by_project(needed)
                    || self.graph.get(needed).is_some_and(|plugin| plugin.is_on_by_default)
                    || self.graph.dependents(needed).any(|other| !fold::is_any(other, &off));
                if stays_on || fold::is_any(needed, &off) || stranded.contains(needed) {
                    continue;
                }
                if self.is_used(ledger, needed, &off) {
                    stranded.push(needed.clone());
                } else {
                    off.push(needed);
                }
            }
            next += 1;
        }
        stranded
    }

    pub fn removal(
        &self,
        ledger: &Ledger<'_>,
        plugin: &'static KnownPlugin,
    ) -> std::result::Result<Removal, Obstacle> {
        let with_dependents = self.with_dependents(plugin);
        let mut names = vec![plugin.name];
        names.extend(with_dependents.iter().flatten().skip(1).map(|one| one.name));
        if self.is_used(ledger, plugin.name, &names)
            || plugin.proof == Proof::NotForHeadsets && self.is_for_headsets(ledger)
        {
            return Err(Obstacle::IsUsed);
        }
        let disabled = with_dependents?;
        for one in &disabled {
            if self.is_enabled_by_project(one.name) {
                return Err(Obstacle::IsKept(format!(
                    "The .uproject asks for {}. If nobody needs that, take it out there.",
                    one.name
                )));
            }
            if one.name != plugin.name && self.is_used(ledger, one.name, &names) {
                let users = self.users(ledger, one.name, &names, true);
                let user = if users.is_empty() {
                    "the project".to_owned()
                } else {
                    named(ledger.build, &users)
                };
                return Err(Obstacle::IsKept(format!(
                    "The {} plugin needs it, and {user} uses that.",
                    one.name
                )));
            }
        }
        // From Unreal Engine 5 on, no plugin for headsets is on unless something asks for it.
        if plugin.proof == Proof::NotForHeadsets
            && EngineVersion::of(ledger.build).is_at_least((5, 0))
        {
            return Err(Obstacle::IsKept(
                "It is off by default, so the project or one of its plugins asks for it."
                    .to_owned(),
            ));
        }
        match disabled.iter().find_map(|one| self.lacking_proof(ledger, one)) {
            Some(lack) => Err(Obstacle::NotChecked(lack)),
            None => Ok(Removal { enabled: self.stranded(ledger, &names), disabled }),
        }
    }

    /// Gives a step the lines and the words for a removal.
    pub fn describe(&self, ledger: &Ledger<'_>, removal: &Removal, step: &mut Step) -> Result<()> {
        let names = Vec::from_iter(removal.disabled.iter().map(|one| one.name));
        let entry = |name: &str, is_enabled| Edit::Plugin { name: name.to_owned(), is_enabled };
        step.edits.extend(names.iter().map(|name| entry(name, false)));
        step.edits.extend(removal.enabled.iter().map(|name| entry(name, true)));
        step.how =
            "Add this to \"Plugins\" in the .uproject, in place of any entry of the same name."
                .to_owned();
        if self.project.and_then(|project| project.enables(names[0])) == Some(false) {
            step.how += &format!(" The line that disables {} is there already.", names[0]);
        }
        if names.len() > 1 {
            step.how += &format!(" {} would keep {} enabled.", listed(&names[1..]), names[0]);
        }
        if !removal.enabled.is_empty() {
            step.how += &format!(
                " The game uses {}, which would be off otherwise.",
                listed(&Vec::from_iter(removal.enabled.iter().map(String::as_str)))
            );
        }
        stop_always_cooking(ledger, &names, step)?;

        let purposes = removal.disabled.iter().map(|one| format!("{} {}. ", one.name, one.purpose));
        step.risk = purposes.collect::<String>()
            + "No use of it was found. Open the project, cook, and start the game.";
        if self.code.is_missing {
            step.risk +=
                " The project's C++ was not read, so check that it links with none of its modules.";
        }
        if !self.graph.has_engine_plugins {
            step.risk += " The list of enabled plugins was not read, so check that none which you added needs it.";
        }
        let has_compiled_code = self.project.is_some_and(|project| !project.modules.is_empty());
        if !has_compiled_code && removal.disabled.iter().any(|one| one.has_game_code) {
            step.risk += " A project without C++ will then probably need a compiler, such as Visual Studio, to package: \
                          it can no longer use the engine's stock program.";
        }
        Ok(())
    }
}

/// Has a step delete the project's lines that always cook these plugins, if it has any.
pub(super) fn stop_always_cooking(
    ledger: &Ledger<'_>,
    plugins: &[&str],
    step: &mut Step,
) -> Result<()> {
    let deletions =
        plugins.iter().map(|&plugin| Edit::NotAlwaysCooked { plugin: plugin.to_owned() });
    let deletions = ProjectTexts::read(ledger.build, ledger.progress)?.lacking(deletions.collect());
    if !deletions.is_empty() {
        step.how += &format!(" Also delete its {ALWAYS_COOKED} lines from DefaultGame.ini.");
    }
    step.edits.extend(deletions);
    Ok(())
}
