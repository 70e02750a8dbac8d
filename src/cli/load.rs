//! The `load` command.

use std::path::PathBuf;

use clap::Args;

use super::{Failure, terminal};
use crate::audit::Node;
use crate::audit::memory::load_simulation;
use crate::audit::memory::load_simulation::{LoadSimulation, Step};
use crate::report::{self, Answer, Format};
use crate::{Build, Error, name};

#[derive(Debug, Args)]
pub(super) struct Load {
    /// A project, a packaged game, a cooked or release folder, a registry, a container, a snapshot, or a zip, obb, apk, aab or ipa
    pub path: PathBuf,
    /// Primary assets or any others: Type:Name, a package, an object path or a unique short name
    #[arg(value_name = "ASSET", required_unless_present = "types")]
    assets: Vec<String>,
    /// Also load every primary asset of a type
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,
    /// The bundles to load them with
    #[arg(long = "bundle", value_name = "NAME,...", value_delimiter = ',')]
    bundles: Vec<String>,
    /// Then change to these bundles, or with "" to none; may be repeated
    #[arg(long, value_name = "NAME,...")]
    then: Vec<String>,
    /// Unload everything at the end
    #[arg(long)]
    unload: bool,
    /// Go by the registry, even if the packages can be read
    #[arg(long)]
    estimate: bool,
}

fn names<'a>(list: impl Iterator<Item = &'a str>) -> Vec<String> {
    list.map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

pub(super) fn run(build: &Build, arguments: &Load, format: Format) -> Result<(), Failure> {
    let (mut packages, primary) = (Vec::new(), load_simulation::primary_assets(build));
    for name in &arguments.assets {
        packages.push(super::assets::package(build, name)?);
    }
    for wanted in &arguments.types {
        let known = packages.len();
        packages
            .extend(primary.iter().filter(|(id, _)| id.is_a(wanted)).map(|(_, package)| package));
        if packages.len() == known {
            let types: std::collections::BTreeSet<String> =
                primary.iter().map(|(id, _)| id.asset_type().to_owned()).collect();
            let suggestions = name::nearest(wanted, types, String::clone);
            return Err(Error::NotFound {
                what: "type of cooked primary assets",
                name: wanted.clone(),
                suggestions,
            }
            .into());
        }
    }
    let mut simulation = LoadSimulation::new(build, arguments.estimate)?;
    let mut run = |step: Step| {
        terminal::with_progress(|progress| {
            simulation.run(build, &step, progress).map(|()| simulation.states(build))
        })
    };
    let loaded =
        run(Step::Load(packages.clone(), names(arguments.bundles.iter().map(String::as_str))))?;
    let later = arguments.then.iter().map(|bundles| Step::Change(names(bundles.split(','))));
    later
        .chain(arguments.unload.then_some(Step::UnloadAll))
        .try_for_each(|step| run(step).map(drop))?;

    let mut said = foldhash::HashSet::default();
    for warning in simulation
        .outcomes
        .iter()
        .flat_map(|outcome| &outcome.warnings)
        .filter(|&warning| said.insert(warning))
    {
        terminal::say("warning", warning);
    }
    if simulation.is_from_registry {
        terminal::say("note", report::ESTIMATE_NOTE);
    }
    terminal::print(|out| simulation.write(out, format))?;
    let is_from_registry = simulation.is_from_registry;
    // The process is about to end. To free each package of a large load would take a tenth of its time.
    std::mem::forget(simulation);
    match packages.iter().find(|&&package| !loaded.contains_key(&Node::Package(package))) {
        Some(&failed) => {
            let way_out = if is_from_registry {
                "it was not cooked"
            } else {
                "--estimate goes by the registry instead"
            };
            Err(Failure::Message(format!(
                "{} did not load; {way_out}",
                build.registry().name(failed)
            )))
        }
        None => Ok(()),
    }
}
