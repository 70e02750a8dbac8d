//! Turns a file's one list of nodes into typed graphs over packages, ids and chunks.

use std::sync::Arc;

use super::package_index::PackageIndex;
use super::shared_edges::Merged;
use super::{Adjacency, Edges, PackageId, Primaries, PrimaryIndex, SharedEdges};
use crate::format::Result;
use crate::format::registry::{EdgeKind, NodeKey, Nodes};
use crate::name::{Name, NameTable, PrimaryAssetId};

/// Who manages what. Flags are those of [`edge`](super::edge).
#[derive(Debug)]
pub(crate) struct ManageGraph {
    /// From a primary asset to the packages that it manages, but for the edges in `shared`. It has all
    /// that are [direct](super::edge::DIRECT). For the others, use [`Self::managed`] and its like.
    pub listed: Edges,
    /// A recorded graph has none of these.
    pub shared: SharedEdges,
    /// From a primary asset to those whose own package it manages.
    pub children: Edges,
    /// Chunks with the primary assets assigned to them, sorted and distinct.
    pub chunks: Vec<(i32, PrimaryIndex)>,
}

impl Default for ManageGraph {
    fn default() -> Self {
        let none = || Adjacency::from_edges(Vec::new()).into();
        Self {
            listed: none(),
            shared: SharedEdges::default(),
            children: none(),
            chunks: Vec::new(),
        }
    }
}

impl ManageGraph {
    /// By primary asset, for `count` of them: the sum of the known sizes of its packages.
    pub fn sizes(&self, registry: &super::Registry, count: usize) -> Vec<Option<u64>> {
        let add = |a: Option<u64>, b| [a, b].into_iter().flatten().reduce(u64::saturating_add);
        let of_listed = |primary| {
            registry.total_size(self.listed.forward.targets(primary).iter().copied().map(PackageId))
        };
        let mut sums = Vec::from_iter((0..count as u32).map(of_listed));
        let give = |primary: u32, part| sums[primary as usize] = add(sums[primary as usize], part);
        self.shared.add_up(|package| registry.size(PackageId(package)), add, give);
        sums
    }

    pub fn edge_count(&self) -> usize {
        self.package_edge_count() + self.children.forward.edge_count() + self.chunks.len()
    }

    pub fn package_edge_count(&self) -> usize {
        self.listed.forward.edge_count() + self.shared.edge_count()
    }

    /// Ascending.
    pub fn managed(&self, primary: u32) -> impl ExactSizeIterator<Item = u32> {
        Merged::new(
            self.listed.forward.targets(primary).iter().copied(),
            self.shared.packages(primary),
        )
    }

    /// Ascending.
    pub fn managers(&self, package: u32) -> impl ExactSizeIterator<Item = u32> {
        Merged::new(
            self.listed.backward().targets(package).iter().copied(),
            self.shared.managers(package),
        )
    }

    /// Those of one edge to a package, if there is such an edge.
    pub fn flags(&self, primary: u32, package: u32) -> Option<u8> {
        self.listed.forward.flags(primary, package).or_else(|| self.shared.flags(primary, package))
    }
}

#[derive(Debug)]
pub(crate) struct Graph {
    /// Nodes as stored.
    pub node_count: usize,
    /// From a package to the packages that it refers to.
    pub references: Edges,
    /// From a package to entries of `searchable_names`.
    pub name_references: Edges,
    pub searchable_names: Vec<String>,
    pub recorded: Arc<ManageGraph>,
    /// Edges between kinds of node that no known engine joins. They are left out.
    pub unplaced_edges: usize,
}

#[derive(Clone, Copy)]
enum NodeSlot {
    Package(PackageId),
    Primary(PrimaryIndex),
    Chunk(i32),
    Searchable(u32),
}

/// What each stored node turned out to be.
pub(super) struct PlacedNodes<'a> {
    nodes: &'a Nodes,
    slots: Vec<NodeSlot>,
    searchable_names: Vec<String>,
}

/// `Package.Object::Value`, as the editor prints it.
fn searchable_name(parts: [Option<Name>; 3], names: &NameTable) -> String {
    let parts = ["", ".", "::"].into_iter().zip(parts);
    parts.filter_map(|(mark, part)| Some(format!("{mark}{}", names.get(part?)))).collect()
}

impl<'a> PlacedNodes<'a> {
    /// Adds the packages and ids that only the graph knows.
    pub fn new(
        nodes: &'a Nodes,
        names: &NameTable,
        packages: &mut PackageIndex,
        primaries: &mut Primaries,
    ) -> Result<Self> {
        let (mut slots, mut searchable_names) = (Vec::with_capacity(nodes.len()), Vec::new());
        for node in 0..nodes.len() {
            slots.push(match nodes.key(node)? {
                NodeKey::Package(name) => NodeSlot::Package(packages.intern(names, name)),
                NodeKey::Id { asset_type, name } => {
                    let id = PrimaryAssetId::new(&names.get(asset_type), &names.get(name));
                    id.as_chunk().map_or_else(
                        || NodeSlot::Primary(primaries.insert(id, None)),
                        NodeSlot::Chunk,
                    )
                }
                NodeKey::Searchable(parts) => {
                    searchable_names.push(searchable_name(parts, names));
                    NodeSlot::Searchable(searchable_names.len() as u32 - 1)
                }
            });
        }
        Ok(Self { nodes, slots, searchable_names })
    }

    pub fn into_graph(self) -> Result<Graph> {
        let package = |slot| if let NodeSlot::Package(id) = slot { Some(id.0) } else { None };
        let primary = |slot| if let NodeSlot::Primary(id) = slot { Some(id.0) } else { None };
        let (references, managed) = rayon::join(
            || self.between(EdgeKind::Package, package, package),
            || self.between(EdgeKind::Manage, primary, package),
        );
        let searchable = |slot| if let NodeSlot::Searchable(id) = slot { Some(id) } else { None };
        let names = self.between(EdgeKind::SearchableName, package, searchable)?;
        let (references, managed) = (references?, managed?);

        let (mut children, mut chunks) = (Vec::new(), Vec::new());
        let mut unplaced_edges = references.others.len() + names.others.len();
        for edge in managed.others {
            match edge {
                (NodeSlot::Primary(parent), NodeSlot::Primary(child), flags) => {
                    children.push((parent.0, child.0, flags))
                }
                (NodeSlot::Chunk(chunk), NodeSlot::Primary(primary), _) => {
                    chunks.push((chunk, primary))
                }
                _ => unplaced_edges += 1,
            }
        }
        chunks.sort_unstable();
        chunks.dedup();
        let children = Adjacency::from_edges(children).into();
        Ok(Graph {
            node_count: self.nodes.len(),
            references: references.adjacency.into(),
            name_references: names.adjacency.into(),
            searchable_names: self.searchable_names,
            recorded: Arc::new(ManageGraph {
                listed: managed.adjacency.into(),
                shared: SharedEdges::default(),
                children,
                chunks,
            }),
            unplaced_edges,
        })
    }

    /// Sorts the edges of one kind into those between the wanted sorts of node, and the rest.
    fn between(
        &self,
        kind: EdgeKind,
        source: impl Fn(NodeSlot) -> Option<u32>,
        target: impl Fn(NodeSlot) -> Option<u32>,
    ) -> Result<Sorted> {
        let mut sources: Vec<(Option<u32>, u32)> = (0..self.nodes.len())
            .filter(|&node| self.nodes.has_edges(node, kind))
            .map(|node| (source(self.slots[node]), node as u32))
            .collect();
        sources.sort_unstable();
        let mut adjacency = Adjacency::with_capacity(sources.len(), self.nodes.edge_count(kind));
        let (mut row, mut others) = (Vec::new(), Vec::new());
        // Two nodes are one source when they spell a name in different letter cases.
        for group in sources.chunk_by(|a, b| a.0 == b.0) {
            for &(from, node) in group {
                self.nodes.visit(node as usize, kind, |to, flags| {
                    match from.and(target(self.slots[to])) {
                        Some(to) => row.push((to, flags)),
                        None => others.push((self.slots[node as usize], self.slots[to], flags)),
                    }
                })?;
            }
            if let Some(from) = group[0].0 {
                adjacency.skip_to(from);
                adjacency.push_row(&mut row);
            }
        }
        Ok(Sorted { adjacency, others })
    }
}

struct Sorted {
    adjacency: Adjacency,
    others: Vec<(NodeSlot, NodeSlot, u8)>,
}
