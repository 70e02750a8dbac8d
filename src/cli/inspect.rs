//! The command `inspect`, which looks inside packages.

use clap::Args;

use super::{Failure, Opener, Target, assets, terminal};
use crate::Build;
use crate::audit::contents;
use crate::report::ContentsAnswer;

#[derive(Debug, Args)]
pub(super) struct Inspect {
    #[command(flatten)]
    target: Target,
    /// Packages, object paths, Type:Name or unique short names
    #[arg(value_name = "ASSET", required = true)]
    assets: Vec<String>,
    /// Also say what each texture would save if no side had more than N pixels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    cap: Option<u32>,
    #[command(flatten)]
    png: super::png::Png,
}

pub(super) fn run(arguments: &Inspect, opener: &Opener<'_>) -> Result<(), Failure> {
    let (_, build) = opener.open(&arguments.target.path)?;
    if let Some(saved) = arguments.png.save(&build, &arguments.assets, opener) {
        return saved;
    }
    let inspect = |asset: &String| Ok(build.inspect(assets::package(&build, asset)?)?);
    let packages = arguments.assets.iter().map(inspect).collect::<Result<Vec<_>, Failure>>()?;
    opener.print(ContentsAnswer { packages: &packages, cap: arguments.cap })
}

/// Looks into every package, with progress, and warns of those that could not be read.
pub(super) fn read_contents(build: &Build) -> crate::Result<()> {
    let contents = terminal::with_progress(|progress| contents::read(build, progress))?;
    contents.warnings().iter().for_each(|warning| terminal::say("warning", warning));
    Ok(())
}
