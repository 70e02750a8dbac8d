//! What refers to a node, and what it refers to.

use std::cmp::Reverse;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::Build;
use crate::audit::{Node, SearchableName};
use crate::name::fold;
use crate::registry::{Edges, Implied, PackageId, PrimaryIndex, edge};

/// A direction along references.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// What refers to a node, or manages it.
    Referencers,
    /// What a node refers to, or manages.
    Dependencies,
}

/// How one node refers to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReferenceKind {
    /// Loading the one loads the other.
    Hard,
    /// The other is cooked with it, but loaded only on request.
    Soft,
    /// It uses a searchable name.
    Name,
    /// A primary asset manages a package or another primary asset, or a chunk holds one.
    Manage,
}

impl ReferenceKind {
    /// `hard`, `soft`, `name` or `manage`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Hard => "hard",
            Self::Soft => "soft",
            Self::Name => "name",
            Self::Manage => "manage",
        }
    }
}

/// One edge, seen from the node at which it was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// The node at the far end.
    pub node: Node,
    /// The node at the near end.
    pub via: Node,
    /// How they are joined.
    pub kind: ReferenceKind,
    /// Whether the reference is gone in the cooked game.
    pub editor_only: bool,
    /// Why the one leads to the other, if the registry does not store the reference.
    pub implied: Option<Implied>,
    /// 1 for an edge of the starting node itself.
    pub depth: usize,
}

/// Which references to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Kinds {
    pub hard: bool,
    pub soft: bool,
    pub editor_only: bool,
    pub management: bool,
    pub names: bool,
    pub native: bool,
}

impl Kinds {
    pub const ALL: Self = Self {
        hard: true,
        soft: true,
        editor_only: true,
        management: true,
        names: true,
        native: true,
    };
}

/// A node's own edges on one side: package references, then management, each largest first.
pub(in crate::audit) fn neighbours(
    build: &Build,
    via: Node,
    side: Side,
    kinds: Kinds,
) -> Vec<Reference> {
    let (graph, managed) = (&build.registry().graph, &build.management().graph);
    let mut found = Vec::new();
    let mut add = |node, kind, editor_only| {
        let implied = match (via, node, side) {
            (Node::Package(from), Node::Package(to), Side::Dependencies)
            | (Node::Package(to), Node::Package(from), Side::Referencers) => {
                build.registry().implied(from, to)
            }
            _ => None,
        };
        found.push(Reference { node, via, kind, editor_only, implied, depth: 1 });
    };
    let follow = |edges: &Edges, from: u32, wanted: bool| -> Vec<(u32, u8)> {
        match side {
            _ if !wanted => Vec::new(),
            Side::Dependencies => edges.forward.edges(from).collect(),
            Side::Referencers => edges.backward().edges(from).collect(),
        }
    };
    let (down, up) = (side == Side::Dependencies, side == Side::Referencers);
    let (package, primary) =
        (|id| Node::Package(PackageId(id)), |id| Node::Primary(PrimaryIndex(id)));
    let name = |id| Node::Name(SearchableName(id));
    let (manage, search) = (ReferenceKind::Manage, ReferenceKind::Name);
    match via {
        Node::Package(PackageId(id)) => {
            for (other, flags) in follow(&graph.references, id, kinds.hard || kinds.soft) {
                let editor_only = flags & edge::GAME == 0;
                // A reference can be hard in the editor and soft in the game.
                let hard =
                    flags & if kinds.editor_only { edge::HARD } else { edge::HARD_IN_GAME } != 0;
                let wanted = (kinds.editor_only || !editor_only)
                    && if hard { kinds.hard } else { kinds.soft };
                if wanted && (kinds.native || !package(other).is_native(build)) {
                    add(
                        package(other),
                        if hard { ReferenceKind::Hard } else { ReferenceKind::Soft },
                        editor_only,
                    );
                }
            }
            follow(&graph.name_references, id, kinds.names && down)
                .into_iter()
                .for_each(|e| add(name(e.0), search, false));
            if kinds.management && up {
                build
                    .management()
                    .managers(PackageId(id))
                    .for_each(|manager| add(Node::Primary(manager), manage, false));
            }
        }
        Node::Primary(manager) => {
            if kinds.management && down {
                build
                    .management()
                    .managed(manager)
                    .for_each(|id| add(Node::Package(id), manage, false));
            }
            follow(&managed.children, manager.0, kinds.management)
                .into_iter()
                .for_each(|e| add(primary(e.0), manage, false));
            let chunks =
                managed.chunks.iter().filter(|edge| kinds.management && up && edge.1 == manager);
            chunks.for_each(|edge| add(Node::Chunk(edge.0), manage, false));
        }
        Node::Chunk(chunk) => {
            let members =
                managed.chunks.iter().filter(|edge| kinds.management && down && edge.0 == chunk);
            members.for_each(|edge| add(Node::Primary(edge.1), manage, false));
        }
        Node::Name(SearchableName(id)) => {
            follow(&graph.name_references, id, kinds.names && up)
                .into_iter()
                .for_each(|e| add(package(e.0), search, false));
        }
    }
    largest_first(build, &mut found);
    found
}

/// Keeps the order of references to one and the same node.
pub(in crate::audit) fn largest_first(build: &Build, references: &mut Vec<Reference>) {
    let key = |r: Reference| {
        (
            (r.kind == ReferenceKind::Manage, Reverse(r.node.bytes(build))),
            r.node.full_name(build),
            r,
        )
    };
    let mut keyed: Vec<_> = references.drain(..).map(key).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| fold::cmp(&a.1, &b.1)));
    references.extend(keyed.into_iter().map(|(.., reference)| reference));
}

/// Every reference of `start` on one side, and what is first reached within `depth` steps.
///
/// Nearer ones come first. Beyond the first step a node is listed once, so cycles end.
pub fn references(build: &Build, start: Node, side: Side, depth: usize) -> Vec<Reference> {
    let mut found =
        if depth == 0 { Vec::new() } else { neighbours(build, start, side, Kinds::ALL) };
    let mut seen: HashSet<Node> =
        found.iter().map(|reference| reference.node).chain([start]).collect();
    let mut next = 0;
    while let Some(&from) = found.get(next).filter(|from| from.depth < depth) {
        let onward = neighbours(build, from.node, side, Kinds::ALL)
            .into_iter()
            .filter(|reference| seen.insert(reference.node));
        found.extend(onward.map(|reference| Reference { depth: from.depth + 1, ..reference }));
        next += 1;
    }
    found
}
