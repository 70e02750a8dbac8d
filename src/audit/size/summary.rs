//! A build in a few numbers.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::caveat::Input;
use crate::registry::{Origin, edge};
use crate::{Build, Caveat, Value};

/// Distinct pairs of nodes, by the kind of edge between them. Editor-only edges count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct EdgeCounts {
    /// Package references of which at least one is hard.
    pub hard: usize,
    /// All other package references.
    pub soft: usize,
    /// References to searchable names.
    pub name: usize,
    /// Edges of the management graph in use, those from chunks included.
    pub manage: usize,
}

/// What a build holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    /// The registry's format version; `None` if there is no registry file.
    pub registry_version: Option<u32>,
    /// Where the sizes come from; `None` if there are none.
    pub sizes: Option<Origin>,
    /// Where the references come from; `None` if there are none.
    pub references: Option<Origin>,
    /// Asset rows. A Blueprint can have two.
    pub assets: usize,
    /// Packages that hold an asset, cooked or not.
    pub packages: usize,
    /// Those of them that were cooked.
    pub cooked_packages: usize,
    /// Nodes of the dependency graph, as stored.
    pub dependency_nodes: usize,
    pub edges: EdgeCounts,
    /// Package references that the game has although the registry does not say so.
    pub implied_references: usize,
    /// The cooked bytes of all packages.
    pub cooked: Value,
    /// The bytes of these packages in the mounted containers; `None` if none is mounted.
    pub total_shipped_bytes: Option<u64>,
    /// How many cooked packages those containers hold. With only a patch mounted, it is few.
    pub shipped_packages: Option<usize>,
    /// The build's shipped size: [all that its containers take](Build::shipped_total).
    pub shipped: Value,
    /// Why that may be too low: containers that are missing, damaged, locked or stale.
    pub container_caveats: Vec<Caveat>,
    /// How many cooked packages staging [leaves out](Build::left_out_by).
    pub left_out_packages: usize,
    /// Their cooked bytes; `None` if there are none, or they have no sizes.
    pub left_out_bytes: Option<u64>,
    /// Asset rows by the short name of their class.
    pub classes: BTreeMap<String, usize>,
}

impl Summary {
    pub fn of(build: &Build) -> Self {
        let registry = build.registry();
        let mut counts = vec![0; registry.class_names().len()];
        for asset in registry.packages().flat_map(|package| registry.assets(package)) {
            counts[asset.class_index()] += 1;
        }
        let references = registry.graph.references.forward.all_flags();
        let count = |is_counted: fn(u8) -> bool| {
            references.iter().filter(|&&flags| is_counted(flags)).count()
        };
        let cooked = || registry.cooked_packages();
        Self {
            registry_version: registry.version(),
            sizes: registry.size_origin(),
            references: registry.reference_origin(),
            total_shipped_bytes: build.has_shipped_sizes().then(|| {
                registry.packages().filter_map(|package| build.shipped_bytes(package)).sum()
            }),
            shipped_packages: build.has_shipped_sizes().then(|| {
                cooked()
                    .filter(|&package| {
                        build.shipped_bytes(package).is_some()
                            && build.left_out_by(package).is_none()
                    })
                    .count()
            }),
            shipped: build.shipped_total(),
            container_caveats: build
                .warnings()
                .iter()
                .filter(|one| one.limits(Input::Containers) || one.limits(Input::ContainerData))
                .cloned()
                .collect(),
            left_out_packages: build.content.left_out.len(),
            left_out_bytes: registry.total_size(build.content.left_out.keys().copied()),
            assets: registry.asset_count(),
            packages: registry.packages().len(),
            cooked_packages: cooked().count(),
            dependency_nodes: registry.graph.node_count,
            implied_references: count(|flags| flags & edge::IMPLIED_BY != 0),
            edges: EdgeCounts {
                hard: count(|flags| flags & (edge::HARD | edge::NOT_STORED) == edge::HARD),
                soft: count(|flags| flags & (edge::HARD | edge::NOT_STORED) == 0),
                name: registry.graph.name_references.forward.edge_count(),
                manage: build.management().graph.edge_count(),
            },
            cooked: build.cooked_total(),
            classes: registry.class_names().iter().cloned().zip(counts).collect(),
        }
    }
}
