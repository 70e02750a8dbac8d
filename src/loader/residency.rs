//! A picture of what is in memory, and why.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

use super::LoadState;
use super::requests::State;
use crate::name::fold;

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
    pub(super) fn of(state: &mut State) -> Self {
        let mut resident: Vec<_> = state.graph.resident().collect();
        resident.sort_by(|(_, a), (_, b)| {
            Reverse(a.size).cmp(&Reverse(b.size)).then_with(|| fold::cmp(&a.name, &b.name))
        });
        let places: HashMap<_, _> =
            resident.iter().zip(0..).map(|(&(slot, _), at)| (slot, at)).collect();
        let pinned: Vec<_> = resident
            .iter()
            .map(|&(slot, _)| slot)
            .filter(|&slot| state.graph.is_pinned(slot))
            .collect();
        let mut packages: Vec<ResidentPackage> = resident
            .into_iter()
            .map(|(_, identity)| ResidentPackage {
                name: identity.name.clone(),
                bytes: identity.size,
                container: identity.container.clone(),
                holders: Vec::new(),
            })
            .collect();

        let mut records: Vec<_> = state
            .records
            .iter()
            .filter(|(_, record)| record.is_active() && !record.assets.is_empty())
            .collect();
        records.sort_unstable_by_key(|(id, _)| **id);
        let roots =
            records.iter().zip(0..).map(|((_, record), at)| (Some(at), record.slots().collect()));
        let mut held = vec![Vec::new(); records.len()];
        for (handle, roots) in roots.chain([(None, pinned)]) {
            state.graph.walk(roots, |_, slot, by| {
                if let Some(&at) = places.get(&slot) {
                    let via = by.and_then(|by| places.get(&by).copied());
                    let package: &mut ResidentPackage = &mut packages[at];
                    package.holders.push(Holder { handle, via });
                    handle.inspect(|&handle: &usize| held[handle].push(at));
                }
                true
            });
        }
        let handles = records.iter().zip(held).map(|((_, record), held)| {
            let held = || held.iter().map(|&at| &packages[at]);
            ActiveHandle {
                name: record.name.clone(),
                state: record.state(),
                packages: held().count(),
                bytes: total(held()),
                exclusive_bytes: total(held().filter(|package| package.holders.len() == 1)),
            }
        });
        Self { handles: handles.collect(), packages }
    }

    /// The sum of the known sizes; `None` if there are packages, and none is known.
    pub fn bytes(&self) -> Option<u64> {
        total(self.packages.iter())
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

pub(crate) fn total<'a>(packages: impl Iterator<Item = &'a ResidentPackage>) -> Option<u64> {
    let mut packages = packages.peekable();
    let empty = packages.peek().is_none().then_some(0);
    packages.filter_map(|package| package.bytes).reduce(u64::saturating_add).or(empty)
}
