//! The command `memory`: what assets load, and by which references.

use clap::Args;

use super::failure::Failure;
use super::opened::Opener;
use super::options::Target;
use super::{assets, inspect, terminal};
use crate::Build;
use crate::audit::links::places::{Edge, Places};
use crate::audit::memory::heaviest::HeaviestAssets;
use crate::audit::memory::load::Load;
use crate::audit::memory::ranking::{MAX_REFERENCES, Ranking};
use crate::audit::memory::softness::Softness;
use crate::audit::{self};
use crate::report::{HeaviestAnswer, MemoryAnswer, counted, path_text};

/// How many packages whose places cannot be read are named.
const MAX_WARNINGS: usize = 5;

#[derive(Debug, Args)]
pub(super) struct Memory {
    #[command(flatten)]
    target: Target,
    /// Packages, object paths, Type:Name or unique short names. What they share counts once. With none, the maps and Blueprints that load the most are listed
    #[arg(value_name = "ASSET")]
    assets: Vec<String>,
    /// Give the figures as if the reference from one asset to another were soft. It may be repeated
    #[arg(long, value_name = "FROM=TO", requires = "assets")]
    soft: Vec<String>,
    /// How many assets to list, or with an ASSET how many references
    #[arg(long, value_name = "N", default_value_t = MAX_REFERENCES)]
    limit: usize,
}

pub(super) fn warn_of(places: &Places) {
    places.warnings().take(MAX_WARNINGS).for_each(|warning| terminal::say("warning", warning));
    if let more @ 1.. = places.warnings().len().saturating_sub(MAX_WARNINGS) {
        terminal::say("warning", &format!("The same goes for {}.", counted(more, "more package")));
    }
}

fn edge(build: &Build, text: &str) -> Result<Edge, Failure> {
    let (from, to) = text.split_once('=').ok_or_else(|| {
        Failure::Message(format!("--soft takes two assets, as FROM=TO, and not {text}"))
    })?;
    Ok((assets::package(build, from.trim())?, assets::package(build, to.trim())?))
}

pub(super) fn run(arguments: &Memory, opener: &Opener<'_>) -> Result<(), Failure> {
    let build = &opener.open(&arguments.target.path)?.1;
    let packages = arguments
        .assets
        .iter()
        .map(|asset| assets::package(build, asset))
        .collect::<Result<Vec<_>, _>>()?;
    let mut soft =
        arguments.soft.iter().map(|text| edge(build, text)).collect::<Result<Vec<_>, _>>()?;
    soft.sort_unstable();
    soft.dedup();
    inspect::read_contents(build)?;
    if packages.is_empty() {
        audit::need_graph(build)?;
        let heaviest = &terminal::with_progress(|progress| {
            HeaviestAssets::of(build, arguments.limit, progress)
        })?;
        warn_of(&heaviest.places);
        return opener.print(HeaviestAnswer { build, heaviest });
    }

    let shown = |ranking: &Ranking| ranking.heaviest(arguments.limit, |_| true);
    let load =
        &terminal::with_progress(|progress| Load::of(build, &packages, &soft, shown, progress))?;
    for edge in soft {
        let reference = path_text(build, &[edge.0, edge.1]);
        if !load.soft.contains(&edge) {
            return Err(Failure::Message(format!("{reference} is no hard reference in this load")));
        }
        if let Some(obstacle) = Softness::of(build, edge, load.places.hard(edge)).obstacle() {
            terminal::say("warning", &format!("{reference}: {obstacle}"));
        }
    }
    warn_of(&load.places);
    opener.print(MemoryAnswer { build, load })
}
