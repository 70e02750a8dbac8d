//! Everything that a build knows about one node, and the size of a selection.

use std::cmp::Reverse;

use super::links::references::neighbours;
use super::{Kinds, Node, Side};
use crate::manage::Explanation;
use crate::name::{ObjectPath, fold};
use crate::registry::{PackageId, PrimaryIndex, Total};
use crate::{Build, Progress, Result};

/// Tags that hold binary data, or that are shown in a better form.
const OPAQUE_TAGS: &[&str] = &["FiBData", "FiB", "AssetBundleData", "ActorMetaData"];

#[derive(Debug)]
pub(crate) struct BundleDetails {
    pub name: String,
    /// Each path, with its package if the registry has it.
    pub members: Vec<(String, Option<PackageId>)>,
    pub total: Total,
}

#[derive(Debug)]
pub(crate) struct Details {
    pub node: Node,
    /// Sorted by key.
    pub tags: Vec<(String, String)>,
    pub bundles: Vec<BundleDetails>,
    /// Highest priority first.
    pub managers: Vec<PrimaryIndex>,
    /// How many packages refer to it, and how many it refers to, in the game.
    pub reference_counts: [usize; 2],
    pub explanation: Explanation,
}

impl Details {
    pub fn of(build: &Build, node: Node) -> Self {
        let (registry, management) = (build.registry(), build.management());
        let package = node.package(build);

        let assets = package.into_iter().flat_map(|package| registry.assets(package));
        let tags = assets
            .flat_map(|asset| asset.tags())
            .filter(|(key, _)| !fold::is_any(key, OPAQUE_TAGS));
        let mut tags: Vec<_> =
            tags.map(|(key, value)| (key.into_owned(), value.into_owned())).collect();
        tags.sort_by(|a, b| fold::cmp(&a.0, &b.0));
        tags.dedup_by(|later, kept| later.0.eq_ignore_ascii_case(&kept.0));

        let bundles = package
            .map(|package| registry.bundles(package))
            .unwrap_or_default()
            .into_iter()
            .map(|bundle| {
                let located = |path: String| {
                    let package = registry.find(ObjectPath::parse(&path).package);
                    (path, package)
                };
                let members: Vec<_> = bundle.paths.into_iter().map(located).collect();
                let total = total_of(build, members.iter().filter_map(|member| member.1).collect());
                BundleDetails { name: bundle.name, members, total }
            });

        let mut managers: Vec<_> =
            package.into_iter().flat_map(|package| management.managers(package)).collect();
        managers.sort_by_key(|&manager| {
            (Reverse(management.rules(manager).priority), management.id(manager))
        });

        let in_game = Kinds {
            editor_only: false,
            management: false,
            names: false,
            native: false,
            ..Kinds::ALL
        };
        let count = |side| {
            package
                .map_or(0, |package| neighbours(build, Node::Package(package), side, in_game).len())
        };
        Self {
            node,
            tags,
            bundles: bundles.collect(),
            managers,
            explanation: package
                .filter(|_| node.class(build).is_some())
                .map(|package| management.explain(package))
                .unwrap_or_default(),
            reference_counts: [Side::Referencers, Side::Dependencies].map(count),
        }
    }
}

fn total_of(build: &Build, mut packages: Vec<PackageId>) -> Total {
    packages.sort_unstable();
    packages.dedup();
    packages.into_iter().map(|package| build.registry().size(package)).collect()
}

/// The cooked packages that these nodes are, manage or hold, each counted once.
pub(crate) fn footprint(build: &Build, nodes: &[Node]) -> Total {
    covered(build, nodes).map(|package| build.registry().size(package)).collect()
}

/// The bytes of the shaders that only those packages use.
pub(crate) fn shader_footprint(build: &Build, nodes: &[Node], progress: &Progress) -> Result<u64> {
    let shaders = build.shaders(progress)?;
    Ok(if shaders.has_ties() { shaders.of_packages(covered(build, nodes))[1] } else { 0 })
}

pub(crate) fn covered<'a>(
    build: &'a Build,
    nodes: &[Node],
) -> impl Iterator<Item = PackageId> + use<'a> {
    let (registry, management) = (build.registry(), build.management());
    let mut counted = vec![false; registry.package_limit()];
    for &node in nodes {
        let managed =
            node.primary(build).into_iter().flat_map(|primary| management.managed(primary));
        managed.chain(node.package(build)).for_each(|package| counted[package.index()] = true);
        if let Node::Chunk(chunk) = node {
            registry.packages().for_each(|package| {
                counted[package.index()] |= management.chunks(package).contains(&chunk)
            });
        }
    }
    registry
        .packages()
        .filter(move |&package| counted[package.index()] && registry.is_cooked(package))
}
