//! A picture of what is in memory, and why.

use serde::Serialize;

use super::LoadState;

/// What a [`StreamableManager`](super::StreamableManager) has in memory at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Residency {
    /// The active handles that asked for assets, the oldest first. Combined ones are left out.
    pub handles: Vec<ActiveHandle>,
    /// The largest first.
    pub packages: Vec<ResidentPackage>,
}

/// A handle in a [`Residency`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ActiveHandle {
    /// As given in its options. The asset manager gives the id and its bundles.
    pub name: String,
    /// Where it stands.
    pub state: LoadState,
    /// How many packages it holds, dependencies included.
    pub packages: usize,
    /// The sum of their known sizes; `None` if it holds some, and none is known.
    pub bytes: Option<u64>,
    /// The same for those that nothing else holds, which releasing it would free.
    pub exclusive_bytes: Option<u64>,
}

/// A package in a [`Residency`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ResidentPackage {
    /// Its long name.
    pub name: String,
    /// `None` if an estimate has no size for it.
    pub bytes: Option<u64>,
    /// The container that it was read from.
    pub container: Option<String>,
    /// With none, it goes at the next tick.
    pub holders: Vec<Holder>,
}

/// One thing that keeps a package in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holder {
    /// A place in [`Residency::handles`]; `None` for a program's [`Loaded`](super::Loaded).
    pub handle: Option<usize>,
    /// The place in [`Residency::packages`] of the package that imports it on the shortest way
    /// from there; `None` if it was asked for itself.
    pub via: Option<usize>,
}

impl Residency {
    /// The sum of the known sizes; `None` if there are packages, and none is known.
    pub fn bytes(&self) -> Option<u64> {
        total(self.packages.iter().map(|package| package.bytes))
    }

    /// The places of the packages from one that a handle asked for down to this one.
    pub fn chain(&self, package: usize, handle: Option<usize>) -> Vec<usize> {
        let via = |&at: &usize| {
            self.packages[at].holders.iter().find(|holder| holder.handle == handle)?.via
        };
        let mut chain: Vec<usize> = std::iter::successors(Some(package), via).collect();
        chain.reverse();
        chain
    }
}

/// The sum of the known sizes. That of no sizes at all is 0.
pub(crate) fn total(sizes: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    let mut sizes = sizes.peekable();
    let empty = sizes.peek().is_none().then_some(0);
    sizes.flatten().reduce(u64::saturating_add).or(empty)
}
