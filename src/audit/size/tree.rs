//! A build's bytes as a tree, for the size map.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::SizeParts;
use super::parts::{Part, PartsBuilder};
use crate::audit::figure::cell::UNKNOWN;
use crate::audit::links::reasons;
use crate::audit::table::group;
use crate::audit::{GroupBy, Measure, Node, PackageContents};
use crate::caveat::Input;
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::{LoadTree, PackageId};
use crate::{Build, Progress, Result, Value};

#[derive(Debug)]
pub(crate) struct Branch {
    /// For a leaf and for an owner.
    pub package: Option<PackageId>,
    pub parent: u32,
    pub size: Value,
    pub packages: u32,
    /// The package of its largest leaf.
    pub largest: Option<PackageId>,
    children: Range<u32>,
}

impl Branch {
    pub fn bytes(&self) -> u64 {
        self.size.counted()
    }
}

/// Branch 0 is the whole, and each comes after its parent. Packages without bytes are left out.
#[derive(Debug)]
pub(crate) struct SizeTree {
    pub branches: Vec<Branch>,
    /// Of the few branches that are not named after their package.
    names: HashMap<usize, Box<str>>,
    /// All but the first, by parent and then the largest first.
    sorted: Vec<usize>,
    /// Whether its leaves are also files and shaders, so that a count of packages would mislead.
    pub has_files: bool,
}

fn add_by_owner(tree: &mut PartsBuilder, build: &Build, size: impl Fn(PackageId) -> Value) {
    let (count, retention) = (build.registry().packages().len(), build.retention());
    let (mut owns, mut group_of) = (vec![false; count], vec![0; count]);
    for owner in retention.order.iter().filter_map(|&package| retention.owner(package)) {
        owns[owner.index()] = true;
    }
    for &package in &retention.order {
        let mut parent = match retention.owner(package) {
            Some(owner) => group_of[owner.index()],
            None if retention.is_root(package) => 0,
            None => tree.group([group::SHARED]),
        };
        if owns[package.index()] {
            parent = tree.add_package(parent, package, Value::Blank);
            group_of[package.index()] = parent;
        }
        tree.add_package(parent, package, size(package));
    }
}

fn add(
    tree: &mut PartsBuilder,
    build: &Build,
    by: GroupBy,
    measure: Measure,
    package: PackageId,
    size: Value,
) {
    let (name, chunks) = (build.registry().name(package), build.management().chunks(package));
    let folder = group::top_folder(&name);
    let parent = match by {
        GroupBy::Folder => tree.group(PackageName(&name).folder().split('/')),
        GroupBy::Class => {
            tree.group([Node::Package(package).class(build).unwrap_or(UNKNOWN), folder])
        }
        GroupBy::Chunk if !chunks.is_empty() => {
            for &chunk in chunks {
                let parent = tree.group([&*group::chunk_name(&[chunk]), folder]);
                tree.add_package(
                    parent,
                    package,
                    size.map(|bytes| bytes / measure.copies(build, package)),
                );
            }
            return;
        }
        GroupBy::Chunk => tree.group([&*group::chunk_name(&[]), folder]),
        GroupBy::Reason => tree.group([reasons::reason_name(build, package), folder]),
        _ => {
            let manager = group::manager_name(build, package);
            match PrimaryAssetId::parse(manager) {
                Some(id) => tree.group([id.asset_type(), PackageName(id.name()).short_name()]),
                None => tree.group([manager, folder]),
            }
        }
    };
    tree.add_package(parent, package, size);
}

impl SizeTree {
    /// A tree of all packages, or `only` of these. By chunk, a package counts in each of its chunks.
    pub fn of_packages(
        build: &Build,
        by: GroupBy,
        measure: Measure,
        only: Option<&[PackageId]>,
        progress: &Progress,
    ) -> Result<Self> {
        by.read(build, progress)?;
        let (registry, sizes, mut builder) =
            (build.registry(), measure.read(build, progress)?, PartsBuilder::new("All"));
        let mut is_wanted = vec![only.is_none(); registry.package_limit()];
        only.into_iter().flatten().for_each(|package| is_wanted[package.index()] = true);
        let size = |package: PackageId| {
            if is_wanted[package.index()] { sizes.term(package) } else { Value::Blank }
        };
        if by == GroupBy::Owner && registry.has_graph() {
            add_by_owner(&mut builder, build, size);
        } else if sizes.lacking.is_none() {
            let names = group::TextureNames::new(build, by);
            let sized = registry.packages().map(|package| (package, size(package)));
            for (package, size) in sized.filter(|(_, size)| *size != Value::Blank) {
                match &names {
                    Some(names) => {
                        let name = registry.name(package);
                        let parent =
                            builder.group([&*names.of(build, package), group::top_folder(&name)]);
                        builder.add_package(parent, package, size);
                    }
                    None => add(&mut builder, build, by, measure, package, size),
                }
            }
        }
        let (mut tree, unlisted) = (Self::summed(&builder.parts), build.cause(Input::Packages));
        for group in tree.branches.iter_mut().filter(|branch| !branch.children.is_empty()) {
            group.size = group.size.at_least(unlisted);
        }
        Ok(tree)
    }

    /// What loads with some assets, each package inside the one that alone refers to it. What
    /// several refer to is set apart, inside the nearest package that leads to all of those.
    pub fn of_load(
        build: &Build,
        load: &LoadTree,
        measure: Measure,
        progress: &Progress,
    ) -> Result<Self> {
        let (sizes, mut builder) = (measure.read(build, progress)?, PartsBuilder::new("All"));
        let (mut owns, mut group_of) =
            (vec![false; load.packages.len()], vec![0; load.packages.len()]);
        load.order().filter_map(|member| load.owner(member)).for_each(|owner| owns[owner] = true);
        for member in load.order() {
            let (package, mut parent) =
                (load.packages[member], load.owner(member).map_or(0, |owner| group_of[owner]));
            if !load.is_root(member) && load.keeper(member).is_none() {
                parent = builder.group_in(parent, group::SHARED);
            }
            if owns[member] {
                parent = builder.add_package(parent, package, Value::Blank);
                group_of[member] = parent;
            }
            builder.add_package(parent, package, sizes.term(package));
        }
        Ok(Self::summed(&builder.parts))
    }

    /// The whole build, with all that is no package.
    pub fn of_parts(size: &SizeParts) -> Self {
        Self { has_files: true, ..Self::summed(&size.parts) }
    }

    /// The inside of one package.
    pub fn of_package(contents: &PackageContents) -> Self {
        let mut builder = PartsBuilder::new(PackageName(&contents.package).short_name());
        let mut pending = Vec::from_iter(contents.parts().into_iter().map(|part| (0, part)));
        while let Some((parent, part)) = pending.pop() {
            let size = if part.parts.is_empty() { Value::Known(part.bytes) } else { Value::Blank };
            let branch = builder.push(Part { parent, name: part.name.into(), package: None, size });
            pending.extend(part.parts.into_iter().map(|part| (branch, part)));
        }
        Self { has_files: true, ..Self::summed(&builder.parts) }
    }

    fn summed(parts: &[Part]) -> Self {
        let branch = |part: &Part| {
            let package = part.package.map(PackageId);
            let largest = if part.size.counted() > 0 { package } else { None };
            Branch {
                package,
                parent: part.parent,
                size: part.size,
                packages: u32::from(largest.is_some()),
                largest,
                children: 0..0,
            }
        };
        let mut branches = Vec::from_iter(parts.iter().map(branch));
        let mut largest: Vec<u64> = branches.iter().map(|branch| branch.bytes()).collect();
        for branch in (1..branches.len()).rev() {
            let Branch { parent, size, packages, largest: package, .. } = branches[branch];
            let parent = parent as usize;
            branches[parent].size += size;
            branches[parent].packages += packages;
            if largest[branch] > largest[parent] {
                (largest[parent], branches[parent].largest) = (largest[branch], package);
            }
        }
        drop(largest);
        let mut sorted: Vec<usize> =
            (1..branches.len()).filter(|&branch| branches[branch].bytes() > 0).collect();
        sorted.par_sort_unstable_by_key(|&branch| {
            (branches[branch].parent, Reverse(branches[branch].bytes()), branch)
        });
        for (at, &branch) in (0..).zip(&sorted) {
            let parent = branches[branch].parent as usize;
            let children = &mut branches[parent].children;
            *children = if Range::is_empty(children) { at } else { children.start }..at + 1;
        }
        let named = parts.iter().enumerate().filter(|(_, part)| part.package.is_none());
        let names = named.map(|(branch, part)| (branch, part.name.clone())).collect();
        Self { branches, names, sorted, has_files: false }
    }

    /// The largest first.
    pub fn children(&self, branch: usize) -> &[usize] {
        let Range { start, end } = self.branches[branch].children;
        &self.sorted[start as usize..end as usize]
    }

    pub fn name<'a>(&'a self, build: &'a Build, branch: usize) -> Cow<'a, str> {
        match self.branches[branch].package {
            Some(package) => Node::Package(package).short_name(build),
            None => Cow::Borrowed(&self.names[&branch]),
        }
    }

    /// From the whole down to this one.
    pub fn way_to(&self, branch: usize) -> Vec<usize> {
        let mut way: Vec<usize> = std::iter::successors(Some(branch), |&branch| {
            (branch > 0).then(|| self.branches[branch].parent as usize)
        })
        .collect();
        way.reverse();
        way
    }

    /// The largest leaf below a branch.
    pub fn largest_leaf(&self, branch: usize) -> usize {
        let (mut open, mut largest) = (vec![branch], None::<usize>);
        while let Some(branch) = open.pop() {
            if largest.is_none_or(|largest| {
                self.branches[branch].bytes() > self.branches[largest].bytes()
            }) {
                open.extend(self.children(branch).iter().rev());
                largest = Some(branch).filter(|_| self.children(branch).is_empty()).or(largest);
            }
        }
        largest.unwrap_or(branch)
    }

    pub fn packages_below(&self, branch: usize) -> Vec<Node> {
        let (mut open, mut found) = (vec![branch], Vec::new());
        while let Some(branch) = open.pop() {
            open.extend(self.children(branch));
            found.extend(
                self.branches[branch]
                    .package
                    .filter(|_| self.children(branch).is_empty())
                    .map(Node::Package),
            );
        }
        found
    }
}
