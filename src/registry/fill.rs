//! Fills in the sizes and references that a registry file lacks.

use rayon::prelude::*;

use super::{Adjacency, NO_SIZE, PackageId, Registry};

/// A package as its files or another package's header name it.
#[derive(Clone, Debug)]
pub(super) enum PackageRef {
    /// One with assets. Its id stays the same when more assets are merged in.
    Listed(PackageId),
    Named(Box<str>),
}

/// What was worked out for a package from its files.
#[derive(Debug)]
pub(super) struct Figures {
    pub package: PackageRef,
    pub size: Option<u64>,
    /// Packages with the flags of [`edge`](super::edge).
    pub references: Option<Box<[(PackageRef, u8)]>>,
}

impl Registry {
    /// The package with this name, if it holds an asset.
    pub(super) fn find_listed(&self, name: &str) -> Option<PackageId> {
        self.find(name).filter(|package| package.index() < self.main_asset.len())
    }

    /// `edges` are more references of the packages in `figures`. Those that it does not list are passed over.
    pub(super) fn fill(
        &mut self,
        mut edges: Vec<(u32, u32, u8)>,
        figures: impl Iterator<Item = Figures>,
    ) {
        let mut has_references = false;
        self.derived.resize(self.main_asset.len(), false);
        for Figures { package, size, references } in figures {
            let package = match package {
                PackageRef::Listed(package) => Some(package),
                PackageRef::Named(name) => self.find_listed(&name),
            };
            let Some(package) = package else { continue };
            self.derived[package.index()] = true;
            if let Some(size) = size {
                self.sizes.resize(self.sizes.len().max(self.main_asset.len()), NO_SIZE);
                self.sizes[package.index()] = size.min(i64::MAX as u64).cast_signed();
            }
            has_references |= references.is_some();
            for (target, flags) in references.into_iter().flatten() {
                let target = match target {
                    PackageRef::Listed(target) => target,
                    PackageRef::Named(name) => {
                        self.find(&name).unwrap_or_else(|| self.add_package(&name))
                    }
                };
                edges.extend((target != package).then_some((package.0, target.0, flags)));
            }
        }
        if has_references {
            edges.extend(self.graph.references.forward.iter());
            edges.par_sort_unstable_by_key(|edge| edge.0);
            self.graph.references = Adjacency::from_edges(edges).into();
            self.graph.node_count = self.graph.node_count.max(self.package_limit());
        }
    }
}
