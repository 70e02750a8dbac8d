//! One asset's size in each build of a history.

use super::{History, open};
use crate::audit::Measure;
use crate::caveat::Input;
use crate::{Build, Error, Progress, Result, Value, audit};

/// A package's own sizes in one build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssetSizes {
    /// As cooked.
    pub cooked: Value,
    /// In the containers.
    pub shipped: Value,
}

/// Whether one build has a package.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// It does.
    Cooked(AssetSizes),
    /// It does not.
    Absent,
    /// The snapshot did not open or is incomplete, for this reason.
    Unknown(String),
}

/// A package in each build of a [`History`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssetHistory {
    /// Its long name.
    pub package: String,
    /// One for each of [`History::builds`].
    pub builds: Vec<Presence>,
}

impl AssetHistory {
    /// The place of the earliest build that is known to have it.
    pub fn first_shipped(&self) -> Option<usize> {
        self.builds.iter().position(|one| matches!(one, Presence::Cooked(_)))
    }
}

fn presence(build: &Build, package: &str) -> Presence {
    let registry = build.registry();
    match registry.find(package).filter(|&found| registry.ships(found)) {
        Some(found) => Presence::Cooked(AssetSizes {
            cooked: Measure::Cooked.reader(build).of_package(found),
            shipped: Measure::Shipped.reader(build).of_package(found),
        }),
        None => absence(build),
    }
}

/// A build that was not read whole may have had a package that it does not list.
fn absence(build: &Build) -> Presence {
    match build.cause(Input::Packages) {
        Some(cause) => Presence::Unknown(format!("{}: {}", build.info().path, cause.explanation())),
        None => Presence::Absent,
    }
}

impl History {
    /// It opens every snapshot, one at a time. The latest build that knows `asset` says which
    /// package that is, and it is an error if none does.
    pub fn of_asset(&self, asset: &str, progress: &Progress) -> Result<AssetHistory> {
        progress.begin("Opening the snapshots", self.builds.len() as u64)?;
        let (mut package, mut miss, mut builds) = (None::<String>, None, Vec::new());
        for snapshot in self.builds.iter().rev() {
            let build = match open(&snapshot.path, progress) {
                Ok(build) => build,
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => {
                    builds.push(Presence::Unknown(error.to_string()));
                    continue;
                }
            };
            if package.is_none() {
                let find = if miss.is_none() { audit::find } else { audit::find_exactly };
                match find(&build, asset) {
                    Ok(node) => {
                        package =
                            node.package(&build).map(|one| build.registry().name(one).into_owned())
                    }
                    Err(ambiguous @ Error::Ambiguous { .. }) => return Err(ambiguous),
                    Err(error) => miss = miss.or(Some(error)),
                }
            }
            builds.push(
                package.as_ref().map_or_else(|| absence(&build), |name| presence(&build, name)),
            );
            progress.advance(1)?;
        }
        builds.reverse();
        let unknown =
            || Error::NotFound { what: "asset", name: asset.to_owned(), suggestions: Vec::new() };
        Ok(AssetHistory { package: package.ok_or_else(|| miss.unwrap_or_else(unknown))?, builds })
    }
}
