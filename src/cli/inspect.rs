//! The command that looks inside packages: `inspect`.

use std::io::Write;

use clap::Args;

use super::opened::Opener;
use super::options::Target;
use super::{Failure, insight};
use crate::report;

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

pub(super) fn run(
    out: &mut dyn Write,
    arguments: &Inspect,
    opener: &Opener<'_>,
) -> Result<(), Failure> {
    let (_, build) = opener.open(&arguments.target.path)?;
    if let Some(saved) = arguments.png.save(&build, &arguments.assets, opener) {
        return saved;
    }
    let inspect = |asset: &String| Ok(build.inspect(insight::package(&build, asset)?)?);
    let packages = arguments.assets.iter().map(inspect).collect::<Result<Vec<_>, Failure>>()?;
    Ok(report::write_contents(out, &packages, arguments.cap, opener.shared.format())?)
}
