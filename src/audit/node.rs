//! The things that tables list and references join: packages, primary asset ids, chunks and names.

use std::borrow::Cow;

use crate::Build;
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::{PackageId, PrimaryIndex};

/// A name that packages refer to without a file behind it, such as a gameplay tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SearchableName(pub(crate) u32);

/// Something in one [`Build`]. Its methods may panic if they are given another build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Node {
    /// A package.
    Package(PackageId),
    /// A primary asset id, as apart from the package that carries it.
    Primary(PrimaryIndex),
    /// A chunk.
    Chunk(i32),
    /// A searchable name.
    Name(SearchableName),
}

impl Node {
    /// The name that [`find`](super::find) takes, and that stays the same across builds.
    pub fn full_name(self, build: &Build) -> Cow<'_, str> {
        match self {
            Self::Package(package) => build.registry().name(package),
            Self::Primary(primary) => build.management().id(primary).as_str().into(),
            Self::Chunk(chunk) => PrimaryAssetId::for_chunk(chunk).to_string().into(),
            Self::Name(name) => {
                build.registry().graph.searchable_names[name.0 as usize].as_str().into()
            }
        }
    }

    /// The name without its path: for a package, that of its main asset.
    pub fn short_name(self, build: &Build) -> Cow<'_, str> {
        match self {
            Self::Package(package) => {
                let path = build.registry().name(package);
                let path = PackageName(&path);
                // Every cell of a partitioned world holds an asset that is named after the world.
                let asset = build.registry().main_asset(package).filter(|_| !path.is_generated());
                asset.map_or_else(|| path.short_name().to_owned().into(), |asset| asset.name())
            }
            Self::Primary(primary) => {
                PackageName(build.management().id(primary).name()).short_name().into()
            }
            Self::Chunk(chunk) => format!("Chunk {chunk}").into(),
            Self::Name(_) => {
                self.full_name(build).rsplit("::").next().unwrap_or_default().to_owned().into()
            }
        }
    }

    /// The package itself, or a primary asset's own package.
    pub fn package(self, build: &Build) -> Option<PackageId> {
        match self {
            Self::Package(package) => Some(package),
            Self::Primary(primary) => build.management().package(primary),
            Self::Chunk(_) | Self::Name(_) => None,
        }
    }

    /// The package of each node that has one.
    pub(crate) fn packages(build: &Build, nodes: &[Self]) -> Vec<PackageId> {
        nodes.iter().filter_map(|node| node.package(build)).collect()
    }

    /// The primary asset itself, or the one that a package holds.
    pub fn primary(self, build: &Build) -> Option<PrimaryIndex> {
        match self {
            Self::Package(package) => build.management().primary_of(package),
            Self::Primary(primary) => Some(primary),
            Self::Chunk(_) | Self::Name(_) => None,
        }
    }

    /// The class of its package's main asset.
    pub(crate) fn class(self, build: &Build) -> Option<&str> {
        Some(build.registry().main_asset(self.package(build)?)?.class())
    }

    pub(crate) fn is_native(self, build: &Build) -> bool {
        matches!(self, Self::Package(package) if PackageName(&build.registry().name(package)).is_native())
    }

    pub(crate) fn is_uncooked(self, build: &Build) -> bool {
        matches!(self, Self::Package(package) if !build.registry().is_cooked(package))
    }

    /// The bytes that it stands for in a graph: a package's own, or all that an id or chunk holds.
    pub(crate) fn bytes(self, build: &Build) -> Option<u64> {
        match self {
            Self::Package(package) => {
                build.registry().size(package).filter(|&size| size > 0 || !self.is_native(build))
            }
            Self::Primary(_) => self.disk_bytes(build),
            Self::Chunk(chunk) => build.management().chunk_totals().get(&chunk)?.bytes,
            Self::Name(_) => None,
        }
    }

    /// For a primary asset that manages packages, their sum. Otherwise the package's own size.
    pub(crate) fn disk_bytes(self, build: &Build) -> Option<u64> {
        match self.primary(build).filter(|&primary| build.management().managed(primary).len() > 0) {
            Some(primary) => build.management().managed_bytes(primary),
            None => build.registry().size(self.package(build)?),
        }
    }

    /// What sort of thing it is, in a word or two.
    pub(crate) fn kind_label(self, build: &Build) -> Cow<'_, str> {
        match self {
            Self::Package(_) if self.is_native(build) => "C++ module".into(),
            Self::Package(_) => self.class(build).unwrap_or("Not in this registry").into(),
            Self::Primary(primary) => {
                format!("{} id", build.management().id(primary).asset_type()).into()
            }
            Self::Chunk(_) => "Chunk".into(),
            Self::Name(_) => "Searchable name".into(),
        }
    }
}

/// The [short name](Node::short_name) of a package.
pub(crate) fn short_name(build: &Build, package: PackageId) -> String {
    Node::Package(package).short_name(build).into_owned()
}
