//! A build's bytes as a tree, for the size map.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use super::group::{self, GroupBy};
use crate::audit::{Measure, Node};
use crate::caveat::Input;
use crate::contents::PackageContents;
use crate::name::{PackageName, PrimaryAssetId};
use crate::project::size::SizeParts;
use crate::registry::PackageId;
use crate::{Build, Value};

#[derive(Debug)]
pub(crate) struct Branch {
    /// Empty where it is named after its package.
    name: Box<str>,
    /// For a leaf and for an owner.
    pub package: Option<PackageId>,
    pub parent: usize,
    pub size: Value,
    pub packages: usize,
    /// The package of its largest leaf.
    pub largest: Option<PackageId>,
    children: Range<usize>,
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
    /// All but the first, by parent and then the largest first.
    sorted: Vec<usize>,
    /// Whether its leaves are also files and shaders, so that a count of packages would mislead.
    pub has_files: bool,
}

struct Builder {
    branches: Vec<Branch>,
    named: HashMap<(usize, String), usize>,
}

impl Builder {
    fn push(
        &mut self,
        parent: usize,
        name: &str,
        package: Option<PackageId>,
        size: Value,
    ) -> usize {
        let bytes = size.number().unwrap_or(0);
        let (largest, packages) =
            (package.filter(|_| bytes > 0), usize::from(bytes > 0 && package.is_some()));
        self.branches.push(Branch {
            name: name.into(),
            package,
            parent,
            size,
            packages,
            largest,
            children: 0..0,
        });
        self.branches.len() - 1
    }

    fn below<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> usize {
        names.into_iter().fold(0, |parent, name| {
            let key = (parent, name.to_ascii_lowercase());
            self.named.get(&key).copied().unwrap_or_else(|| {
                let branch = self.push(parent, name, None, Value::Blank);
                *self.named.entry(key).or_insert(branch)
            })
        })
    }

    fn add_owners(&mut self, build: &Build, size: impl Fn(PackageId) -> Value) {
        let (registry, retention) = (build.registry(), build.retention());
        let (mut owns, mut branch) =
            (vec![false; registry.packages().len()], vec![0; registry.packages().len()]);
        retention
            .order
            .iter()
            .filter_map(|&package| retention.owner(package))
            .for_each(|owner| owns[owner.index()] = true);
        for &package in &retention.order {
            let mut parent = match retention.owner(package) {
                Some(owner) => branch[owner.index()],
                None if retention.is_root(package) => 0,
                None => self.below([group::SHARED]),
            };
            if owns[package.index()] {
                parent = self.push(parent, "", Some(package), Value::Blank);
                branch[package.index()] = parent;
            }
            self.push(parent, "", Some(package), size(package));
        }
    }

    fn add(
        &mut self,
        build: &Build,
        by: GroupBy,
        measure: Measure,
        package: PackageId,
        size: Value,
    ) {
        let (name, class) = (
            build.registry().name(package),
            Node::Package(package).class(build).unwrap_or_default(),
        );
        let parent = match by {
            GroupBy::Folder => self.below(PackageName(&name).folder().split('/').skip(1)),
            GroupBy::Class => self.below([class, group::top_folder(&name)]),
            GroupBy::Chunk if !build.management().chunks(package).is_empty() => {
                for &chunk in build.management().chunks(package) {
                    let parent =
                        self.below([&*group::chunk_name(&[chunk]), group::top_folder(&name)]);
                    self.push(
                        parent,
                        "",
                        Some(package),
                        size.map(|bytes| bytes / measure.copies(build, package)),
                    );
                }
                return;
            }
            GroupBy::Chunk => self.below([&*group::chunk_name(&[]), group::top_folder(&name)]),
            GroupBy::Reason => {
                self.below([group::reason_name(build, package), group::top_folder(&name)])
            }
            _ => {
                let manager = group::manager_name(build, package);
                match PrimaryAssetId::parse(manager) {
                    Some(id) => self.below([id.asset_type(), PackageName(id.name()).short_name()]),
                    None => self.below([manager, group::top_folder(&name)]),
                }
            }
        };
        self.push(parent, "", Some(package), size);
    }
}

/// The names of the branches that lead to a cooked package in the tree by owner, with its own.
pub(crate) fn owner_names(build: &Build, package: PackageId) -> Vec<String> {
    let retention = build.retention();
    let way: Vec<_> = std::iter::successors(Some(package), |&step| retention.owner(step)).collect();
    let shared =
        way.last().filter(|&&top| !retention.is_root(top)).map(|_| group::SHARED.to_owned());
    let names = way.iter().rev().map(|&step| Node::Package(step).short_name(build).into_owned());
    shared.into_iter().chain(names).collect()
}

impl SizeTree {
    /// By chunk, a package counts in each of its chunks.
    pub fn new(build: &Build, by: GroupBy, measure: Measure) -> Self {
        Self::of_some(build, by, measure, None)
    }

    /// The same for `only` these packages.
    pub fn of_some(
        build: &Build,
        by: GroupBy,
        measure: Measure,
        only: Option<&[PackageId]>,
    ) -> Self {
        let (registry, mut builder) =
            (build.registry(), Builder { branches: Vec::new(), named: HashMap::default() });
        builder.push(0, "All", None, Value::Blank);
        let sizes = measure.reader(build);
        let mut is_wanted = vec![only.is_none(); registry.package_limit()];
        only.into_iter().flatten().for_each(|package| is_wanted[package.index()] = true);
        let size = |package: PackageId| match is_wanted[package.index()] {
            true => sizes.term(package),
            false => Value::Blank,
        };
        if by == GroupBy::Owner && registry.has_graph() {
            builder.add_owners(build, size);
        } else if sizes.lacking.is_none() {
            let names = group::TextureNames::new(build, by);
            let sized = registry.packages().map(|package| (package, size(package)));
            for (package, size) in sized.filter(|(_, size)| *size != Value::Blank) {
                match &names {
                    Some(names) => {
                        let name = registry.name(package);
                        let parent =
                            builder.below([&*names.of(build, package), group::top_folder(&name)]);
                        builder.push(parent, "", Some(package), size);
                    }
                    None => builder.add(build, by, measure, package, size),
                }
            }
        }
        let (mut tree, unlisted) = (Self::summed(builder.branches), build.cause(Input::Packages));
        for group in tree.branches.iter_mut().filter(|branch| !branch.children.is_empty()) {
            group.size = group.size.at_least(unlisted);
        }
        tree
    }

    /// The whole build, with all that is no package.
    pub fn of_parts(size: &SizeParts) -> Self {
        let mut builder = Builder { branches: Vec::new(), named: HashMap::default() };
        for part in &size.parts {
            builder.push(part.parent as usize, &part.name, part.package.map(PackageId), part.size);
        }
        Self { has_files: true, ..Self::summed(builder.branches) }
    }

    /// The inside of one package.
    pub fn of_package(contents: &PackageContents) -> Self {
        let mut builder = Builder { branches: Vec::new(), named: HashMap::default() };
        builder.push(0, PackageName(&contents.package).short_name(), None, Value::Blank);
        let mut pending = Vec::from_iter(contents.parts().into_iter().map(|part| (0, part)));
        while let Some((parent, part)) = pending.pop() {
            let size = if part.parts.is_empty() { Value::Known(part.bytes) } else { Value::Blank };
            let branch = builder.push(parent, &part.name, None, size);
            pending.extend(part.parts.into_iter().map(|part| (branch, part)));
        }
        Self { has_files: true, ..Self::summed(builder.branches) }
    }

    pub fn empty() -> Self {
        let mut builder = Builder { branches: Vec::new(), named: HashMap::default() };
        builder.push(0, "All", None, Value::Blank);
        Self::summed(builder.branches)
    }

    fn summed(mut branches: Vec<Branch>) -> Self {
        let mut largest: Vec<u64> = branches.iter().map(|branch| branch.bytes()).collect();
        for branch in (1..branches.len()).rev() {
            let Branch { parent, size, packages, largest: package, .. } = branches[branch];
            branches[parent].size += size;
            branches[parent].packages += packages;
            if largest[branch] > largest[parent] {
                (largest[parent], branches[parent].largest) = (largest[branch], package);
            }
        }
        let mut sorted: Vec<usize> =
            (1..branches.len()).filter(|&branch| branches[branch].bytes() > 0).collect();
        sorted.sort_by_cached_key(|&branch| {
            (branches[branch].parent, Reverse(branches[branch].bytes()))
        });
        for (at, &branch) in sorted.iter().enumerate() {
            let parent = branches[branch].parent;
            let children = &mut branches[parent].children;
            *children = if Range::is_empty(children) { at } else { children.start }..at + 1;
        }
        Self { branches, sorted, has_files: false }
    }

    /// The largest first.
    pub fn children(&self, branch: usize) -> &[usize] {
        &self.sorted[self.branches[branch].children.clone()]
    }

    pub fn name<'a>(&'a self, build: &'a Build, branch: usize) -> Cow<'a, str> {
        let Branch { name, package, .. } = &self.branches[branch];
        package.map_or(Cow::Borrowed(name), |package| Node::Package(package).short_name(build))
    }

    /// From the whole down to this one.
    pub fn way_to(&self, branch: usize) -> Vec<usize> {
        let mut way: Vec<usize> = std::iter::successors(Some(branch), |&branch| {
            (branch > 0).then(|| self.branches[branch].parent)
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
