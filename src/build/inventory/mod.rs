//! Sets what a build says it holds against the files that are there.
//!
//! The result is a list of [caveats](Caveat), each with the inputs that it limits, and the fault of
//! each package whose files are not whole. `build/status.rs` turns both into the status of a figure.
//! Sizes decide, since a copy or a checkout resets dates.

mod containers;
mod cook;
mod loose;
mod manifests;

use std::sync::OnceLock;

use foldhash::HashMap;
pub(crate) use loose::{caveats_about_files, fault_of_file};

use super::staging_rules::LeftOut;
use crate::caveat::Input;
use crate::mount::{FileSystem, MountEngine, StoredPackage, StoredPackages};
use crate::registry::{PackageId, Registry};
use crate::size_text::counted;
use crate::{BuildInfo, Cause, Caveat, Progress, Result};

#[derive(Debug, Default)]
pub(crate) struct Inventory {
    pub caveats: Vec<Caveat>,
    /// The packages with a file that is absent, cut short, a Git LFS pointer or stale.
    pub faults: HashMap<PackageId, Cause>,
    /// By package, once all have been looked into: what keeps its inside from being known whole.
    pub faults_inside: OnceLock<Vec<Option<Cause>>>,
    /// The caveats about the shaders, once those have been read.
    pub of_shaders: OnceLock<Vec<Caveat>>,
}

/// The files of a build's packages in one set of mounts.
pub(crate) struct MatchedFiles<'a> {
    pub mounts: &'a MountEngine,
    pub stored: &'a StoredPackages,
    /// By package, or empty if no file of any is at hand.
    pub matched: &'a [Option<&'a StoredPackage>],
}

/// What an inventory is taken of.
pub(crate) struct Holdings<'a> {
    pub files: &'a FileSystem,
    pub info: &'a BuildInfo,
    pub registry: &'a Registry,
    pub left_out: &'a LeftOut,
    /// What the game would read.
    pub mounted: MatchedFiles<'a>,
    /// What gave the sizes that no registry records: the same files, or else the loose cook.
    pub measured: MatchedFiles<'a>,
}

impl Inventory {
    pub fn take(holdings: &Holdings<'_>, progress: &Progress) -> Result<Self> {
        let mut inventory = Self::default();
        inventory.caveats.extend(cook::unfinished(holdings.files, holdings.info));
        containers::compare(holdings, &mut inventory);
        inventory.caveats.extend(holdings.mounted.mounts.caveats());
        manifests::compare(holdings, &mut inventory, progress)?;
        loose::check_packages(holdings, &mut inventory, progress)?;
        containers::mark_fonts(holdings, &mut inventory);
        Ok(inventory)
    }

    #[inline]
    pub fn fault(&self, package: PackageId) -> Option<Cause> {
        self.faults.get(&package).copied()
    }

    /// What keeps the inside of a package from being known whole, as far as that has been seen.
    pub fn fault_inside(&self, package: PackageId) -> Option<Cause> {
        match self.faults_inside.get().and_then(|faults| faults.get(package.index())) {
            Some(&fault) => fault,
            None => self.fault(package),
        }
    }

    /// Says that no registry lists the build's packages, so that it lacks whatever its containers lack.
    pub fn lists_only_what_containers_hold(&mut self) {
        for caveat in &mut self.caveats {
            if caveat.limits(Input::Containers) || caveat.limits(Input::ContainerData) {
                *caveat = caveat.clone().limiting(&[Input::Packages]);
            }
        }
    }
}

/// Such as `3 packages are cut short (such as /Game/A)`.
fn counted_with_example(count: usize, noun: &str, words: &str, example: &str) -> String {
    format!(
        "{} {words} ({}{example})",
        counted(count, noun),
        if count > 1 { "such as " } else { "" }
    )
}
