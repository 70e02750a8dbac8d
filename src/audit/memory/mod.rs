//! What some assets bring into memory, split by class and by texture group.

pub(crate) mod figures;
pub(crate) mod heaviest;
pub(crate) mod load;
mod load_groups;
pub(crate) mod load_simulation;
pub(crate) mod loads;
pub(crate) mod ranking;
pub(crate) mod softness;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use loads::{Loads, first_unknown_import};

use super::contents::figures::has_pixel_class;
use super::contents::tags;
use super::figure::Figure;
use super::figure::cell::UNKNOWN;
use super::{Node, contents};
use crate::registry::PackageId;
use crate::{Build, Cause, Progress, Result, Value};

/// The memory of some packages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MemoryUse {
    pub packages: usize,
    pub resident: Value,
    pub fully_streamed: Value,
}

/// The memory of each package alone.
pub(super) struct OwnMemory<'a> {
    build: &'a Build,
    resident: Arc<[Value]>,
    fully_streamed: Arc<[Value]>,
}

impl<'a> OwnMemory<'a> {
    /// The packages must have been looked into.
    pub fn new(build: &'a Build) -> Self {
        let [resident, fully_streamed] =
            [&figures::EXCLUSIVE_RESIDENT, &figures::EXCLUSIVE_FULLY_STREAMED].map(|figure| {
                let reader = figure.reader(build);
                super::figure::of_each_package(build, figure.key, |package| reader.term(package))
            });
        Self { build, resident, fully_streamed }
    }

    pub fn of(&self, package: PackageId) -> MemoryUse {
        if self.build.takes_no_room(package) {
            return MemoryUse::default();
        }
        let term = |terms: &[Value], figure: &Figure| {
            terms
                .get(package.index())
                .copied()
                .unwrap_or_else(|| figure.reader(self.build).term(package))
        };
        MemoryUse {
            packages: 1,
            resident: term(&self.resident, &figures::EXCLUSIVE_RESIDENT),
            fully_streamed: term(&self.fully_streamed, &figures::EXCLUSIVE_FULLY_STREAMED),
        }
    }
}

impl MemoryUse {
    pub const NOTHING: Self =
        Self { packages: 0, resident: Value::Known(0), fully_streamed: Value::Known(0) };

    /// The larger of its two figures, as far as they are known.
    pub fn bytes(&self) -> u64 {
        self.fully_streamed.counted().max(self.resident.counted())
    }

    fn add(&mut self, other: Self) {
        self.packages += other.packages;
        self.resident += other.resident;
        self.fully_streamed += other.fully_streamed;
    }

    fn rank(&self) -> Reverse<[Option<u64>; 2]> {
        Reverse([self.fully_streamed.number(), self.resident.number()])
    }
}

/// Each list has the largest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub total: MemoryUse,
    /// They add up to the total.
    pub classes: Vec<(String, MemoryUse)>,
    /// Only textures are in these.
    pub texture_groups: Vec<(String, MemoryUse)>,
    pub packages: Vec<(PackageId, MemoryUse)>,
}

/// The texture group under which a package's memory is listed. `None` if it is no texture.
pub(super) fn texture_group_name(build: &Build, package: PackageId) -> Option<Cow<'static, str>> {
    tags::texture_group(build, package)
        .or_else(|| has_pixel_class(build, package).then(|| UNKNOWN.into()))
}

impl Memory {
    /// Of these assets and all that they reach by hard references, each package once.
    pub fn loaded_by(
        build: &Build,
        loads: &Loads,
        assets: &[PackageId],
        progress: &Progress,
    ) -> Result<Self> {
        let packages = loads.with(build, assets);
        let mut memory = Self::of_packages(build, &packages, progress)?;
        let gap = match () {
            _ if packages.is_empty() => Some(Cause::NotCooked),
            _ if !build.registry().has_graph() => Some(Cause::Graph),
            _ => first_unknown_import(build, packages.iter().copied()),
        };
        let gap = gap.map_or(Value::Blank, Value::Unknown);
        memory.total.add(MemoryUse { packages: 0, resident: gap, fully_streamed: gap });
        Ok(memory)
    }

    /// Of just these packages.
    pub fn of_packages(build: &Build, packages: &[PackageId], progress: &Progress) -> Result<Self> {
        contents::read(build, progress)?;
        let own_memory = OwnMemory::new(build);
        let (mut memory, mut classes, mut groups) =
            <(Self, BTreeMap<_, _>, BTreeMap<_, _>)>::default();
        for &package in packages {
            let own = MemoryUse { packages: 1, ..own_memory.of(package) };
            let class = Node::Package(package).class(build).unwrap_or(UNKNOWN);
            MemoryUse::add(classes.entry(Cow::Borrowed(class)).or_default(), own);
            if let Some(group) = texture_group_name(build, package) {
                MemoryUse::add(groups.entry(group).or_default(), own);
            }
            memory.total.add(own);
            memory.packages.push((package, own));
        }
        let listed = |shares: BTreeMap<Cow<'_, str>, MemoryUse>| {
            let mut shares =
                Vec::from_iter(shares.into_iter().map(|(name, one)| (name.into_owned(), one)));
            shares.sort_by_key(|(_, share)| share.rank());
            shares
        };
        memory.packages.sort_by_key(|(_, own)| own.rank());
        Ok(Self { classes: listed(classes), texture_groups: listed(groups), ..memory })
    }

    /// Why a figure of the total is unknown or too low.
    pub fn cause(&self) -> Option<Cause> {
        self.total.resident.cause().or(self.total.fully_streamed.cause())
    }
}
