//! The commands that follow references: `why` and `cut`.

use clap::Subcommand;

use super::assets::{package, packages};
use super::{Failure, Opener, Target, terminal};
use crate::audit::links::places::Places;
use crate::audit::links::uncooked::Uncooked;
use crate::audit::links::{reasons, uncooked};
use crate::audit::{Saving, Why};
use crate::report::{SavingAnswer, UncookedAnswer, WhyAnswer, unloading_text};
use crate::{Build, Error, audit};

#[derive(Debug, Subcommand)]
pub(super) enum Links {
    /// Say why an asset ships, by the shortest chain of references from a root, or why it is not cooked
    Why {
        #[command(flatten)]
        target: Target,
        /// A package, an object path, Type:Name or a unique short name, in any letter case
        asset: String,
        /// Also give up to N chains through its other referencers
        #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "from")]
        others: usize,
        /// Give the chain from this asset instead
        #[arg(long, value_name = "ASSET")]
        from: Option<String>,
    },
    /// Say what removing assets saves, or with --from what cutting one reference does
    Cut {
        #[command(flatten)]
        target: Target,
        /// Assets, folders, plugins or patterns
        #[arg(value_name = "ASSET", required = true)]
        assets: Vec<String>,
        /// Keep the asset, and cut only this one's reference to it
        #[arg(long, value_name = "ASSET")]
        from: Option<String>,
    },
}

/// Why an asset is not in the cook, if it is not. It may be one that only the project's `Content` has.
fn why_not_cooked(build: &Build, asset: &str) -> crate::Result<Option<Uncooked>> {
    let registry = build.registry();
    terminal::with_progress(|progress| {
        let name = match audit::find_exactly(build, asset).map(|node| node.package(build)) {
            Ok(package) => {
                package.filter(|&one| !registry.ships(one)).map(|one| registry.name(one))
            }
            Err(Error::NotFound { .. }) => uncooked::find(build, asset, progress)?.map(Into::into),
            Err(_) => None,
        };
        let name = name.filter(|name| !crate::name::PackageName(name).is_native());
        name.map(|name| Uncooked::of(build, &name, progress)).transpose()
    })
}

pub(super) fn run(command: &Links, opener: &Opener<'_>) -> Result<(), Failure> {
    match command {
        Links::Why { target, asset, others, from } => {
            let build = &opener.open(&target.path)?.1;
            audit::need_graph(build)?;
            if let Some(uncooked) = why_not_cooked(build, asset)? {
                let why = build
                    .registry()
                    .find(&uncooked.package)
                    .map(|package| audit::why(build, package, 0));
                return opener.print(UncookedAnswer {
                    build,
                    uncooked: &uncooked,
                    why: &why.unwrap_or_default(),
                });
            }
            let to = package(build, asset)?;
            terminal::with_progress(|progress| reasons::read(build, progress))?;
            let why = match from {
                Some(from) if build.registry().ships(to) => Why::of_chain(
                    build,
                    audit::path(build, package(build, from)?, to).unwrap_or_default(),
                ),
                _ => audit::why(build, to, *others),
            };
            let places =
                &terminal::with_progress(|progress| Places::read(build, why.edges(), progress))?;
            super::memory::warn_of(places);
            opener.print(WhyAnswer { build, package: to, why: &why, places })?;
        }
        Links::Cut { target, assets, from } => {
            let build = &opener.open(&target.path)?.1;
            let packages = packages(build, assets)?;
            audit::need_graph(build)?;
            terminal::with_progress(|progress| build.shaders(progress))?;
            let (saving, unloading) = match (from, &packages[..]) {
                (None, _) => (Saving::of(build, &packages)?, None),
                (Some(from), &[to]) => {
                    let from = package(build, from)?;
                    (
                        Saving::of_reference(build, from, to)?,
                        terminal::with_progress(|progress| {
                            unloading_text(build, (from, to), progress)
                        })?,
                    )
                }
                _ => return Err("--from cuts one reference, so name one asset".into()),
            };
            opener.print(SavingAnswer { build, saving: &saving, unloading })?;
        }
    }
    Ok(())
}
