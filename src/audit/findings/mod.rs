//! What is probably wrong with a build, each with its evidence and a fix.

mod chunks;
pub(super) mod content;
pub(super) mod copies;
mod not_checked;
mod references;
mod textures;

use std::cmp::Reverse;

use serde::Serialize;

pub(super) use chunks::crossing;
pub(super) use not_checked::why_not_checked;
pub use not_checked::{NotChecked, not_checked};

use super::Node;
use crate::Build;
use crate::contents::Contents;
use crate::name::PackageName;
use crate::registry::PackageId;

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// Packages that are stored in several chunks.
    Duplicated,
    /// Hard references into a chunk that may not be installed.
    CrossChunk,
    /// Packages that the game refers to, but that were not cooked.
    NotCooked,
    /// NeverCook, Developers or editor content that shipped.
    Unwanted,
    /// Packages with the same content.
    Identical,
    /// Oversized or uncompressed textures.
    Textures,
    /// Hard references that each drag in much.
    HeavyReferences,
    /// Large textures that have no mips, or keep all of them in memory.
    NeverStreams,
}

impl FindingKind {
    /// What it is, in a few words.
    pub fn title(self) -> &'static str {
        match self {
            Self::Duplicated => "Stored in several chunks",
            Self::CrossChunk => "Needed from a chunk that may not be installed",
            Self::NotCooked => "Referenced but not cooked",
            Self::Unwanted => "Shipped, but not meant to",
            Self::Identical => "Identical packages",
            Self::Textures => "Oversized or uncompressed textures",
            Self::HeavyReferences => "Hard references that drag in the most",
            Self::NeverStreams => "Large textures that never stream",
        }
    }

    /// What to do about it.
    pub fn fix(self) -> &'static str {
        match self {
            Self::Duplicated => {
                "Give shared content a label with a higher priority and a chunk that the others depend on. Try it in the Rules view first."
            }
            Self::CrossChunk => {
                "Make the reference soft, move the package to the referencer's chunk, or make its chunk a parent of that one."
            }
            Self::NotCooked => {
                "Restore the package, take it out of what is never cooked, or clear the reference."
            }
            Self::Unwanted => {
                "Replace it in the packages that refer to it, or move it to a proper folder if it is meant to ship."
            }
            Self::Identical => "Keep one, and use Replace References in the editor on the others.",
            Self::Textures => {
                "Set a Maximum Texture Size or a compressed format. Sides that are not multiples of 4 cannot be compressed."
            }
            Self::HeavyReferences => {
                "Check that each is meant. Removing it saves these bytes on disk; making it soft keeps them out of memory until needed."
            }
            Self::NeverStreams => {
                "All of each is in memory while it is loaded. Give it mips and sides that are powers of two, and untick Never Stream. If it is for the interface, make it smaller."
            }
        }
    }
}

/// One package of a [`Finding`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence {
    /// Which one.
    pub package: PackageId,
    /// The bytes at stake; `None` if they are unknown.
    pub bytes: Option<u64>,
    /// What is wrong with it.
    pub note: String,
}

/// All the packages with one kind of fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The fault.
    pub kind: FindingKind,
    /// The sum over the evidence.
    pub bytes: Option<u64>,
    /// The largest first. There is always some.
    pub evidence: Vec<Evidence>,
}

/// The findings of a build, by the bytes at stake. The first call looks into every package.
///
/// A check that lacks its data finds nothing, and [`not_checked`] lists it.
pub fn findings(build: &Build) -> Vec<Finding> {
    findings_with(build, build.contents_unless_stopped())
}

/// Those that come without a look into any package.
pub(crate) fn findings_from_registry(build: &Build) -> Vec<Finding> {
    findings_with(build, None)
}

fn findings_with(build: &Build, contents: Option<&Contents>) -> Vec<Finding> {
    let all = [
        (FindingKind::Duplicated, chunks::duplicated(build)),
        (FindingKind::CrossChunk, crossing(build, build.management())),
        (FindingKind::NotCooked, references::not_cooked(build)),
        (FindingKind::Unwanted, content::unwanted(build)),
        (FindingKind::Identical, copies::identical(build, contents)),
        (FindingKind::Textures, textures::oversized(build, contents)),
        (FindingKind::NeverStreams, textures::never_streaming(build, contents)),
        (FindingKind::HeavyReferences, references::heavy(build)),
    ];
    let finding = |(kind, mut evidence): (_, Vec<Evidence>)| {
        evidence.sort_by_cached_key(|item| {
            (Reverse(item.bytes), build.registry().name(item.package).to_ascii_lowercase())
        });
        Finding {
            kind,
            bytes: evidence.iter().filter_map(|item| item.bytes).reduce(u64::saturating_add),
            evidence,
        }
    };
    let mut found: Vec<Finding> =
        all.into_iter().filter(|(_, evidence)| !evidence.is_empty()).map(finding).collect();
    found.sort_by_key(|finding| Reverse(finding.bytes));
    found
}

/// The table rows that stand for some packages. One that is missing has none, so its referencers do.
pub(crate) fn rows_for(build: &Build, packages: &[PackageId]) -> Vec<Node> {
    let registry = build.registry();
    let rows = |&package: &PackageId| {
        if registry.ships(package) { vec![package] } else { registry.needed_by(package).collect() }
    };
    packages.iter().flat_map(rows).map(Node::Package).collect()
}

fn cooked(build: &Build) -> impl Iterator<Item = PackageId> {
    build.registry().packages().filter(|&package| build.registry().is_cooked(package))
}

/// A project cannot change it, so it would only be noise.
fn is_engines(build: &Build, package: PackageId) -> bool {
    build.is_engine_content(package)
}

fn short_name(build: &Build, package: PackageId) -> String {
    PackageName(&build.registry().name(package)).short_name().to_owned()
}

/// Such as `BP_Door and 3 more`.
fn named(build: &Build, packages: &[PackageId]) -> String {
    let first =
        packages.iter().map(|&package| short_name(build, package)).min().unwrap_or_default();
    if packages.len() > 1 { format!("{first} and {} more", packages.len() - 1) } else { first }
}
