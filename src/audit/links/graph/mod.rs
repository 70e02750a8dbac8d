//! The part of the reference graph around a selection, arranged in columns and rows.
//!
//! Each side is a tree in which a node appears once, at its shortest distance. Other references
//! between shown nodes are kept as secondary edges, so cycles neither loop nor vanish.

mod bins;
mod rows;
mod weights;

use foldhash::{HashMap, HashSet};
use weights::Weights;

use crate::audit::links::places::Edge;
use crate::audit::links::references::{largest_first, neighbours};
use crate::audit::{Kinds, Node, Reference, ReferenceKind, Side};
use crate::registry::{Implied, Total};
use crate::{Build, Value};

/// How many selected nodes stand in the middle.
pub(crate) const MAX_CENTRES: usize = 24;
/// Once a side has this many nodes, the rest stay folded unless the user opens them.
const MAX_NODES: usize = 1500;
const MAX_CHAIN_LENGTH: usize = 40;

/// References that share one breadth limit. Managers are large and would crowd other referencers
/// out, so beside those they have a limit of their own, a third as high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Group {
    pub side: Side,
    /// `None` for the selection.
    pub parent: Option<Node>,
    pub management: bool,
    /// For the managed packages of one class or folder: the largest of them.
    pub bin: Option<Node>,
}

/// Picks from a pair that has one value for each side.
fn of_side<T>(side: Side, [referencers, dependencies]: [T; 2]) -> T {
    match side {
        Side::Referencers => referencers,
        Side::Dependencies => dependencies,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub centre: Vec<Node>,
    pub kinds: Kinds,
    /// For referencers, then for dependencies.
    pub depths: [usize; 2],
    pub breadth: usize,
    /// How many more than `breadth` to show of a group.
    pub expanded: HashMap<Group, usize>,
    /// Whether to follow the chain that explains a single centre, whatever the depth and breadth.
    pub with_chain: bool,
    /// The hard references to take as soft.
    pub soft: Vec<Edge>,
    /// Whether many managed packages are put together by folder, and not by class.
    pub bins_by_folder: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Node {
        node: Node,
        bytes: Option<u64>,
        /// For a package in the middle or among the dependencies: its memory with all that it loads.
        loads: Option<Value>,
        /// Whether it lies on a cycle through the selection, as far as is shown.
        cyclic: bool,
        /// Whether the reference that placed it is gone in the cooked game.
        editor_only: bool,
        /// Why its link is there, if the registry does not store that.
        implied: Option<Implied>,
    },
    /// What the breadth limit left out, or the managed packages of one class or folder.
    More {
        group: Group,
        hidden: Vec<Node>,
        total: Total,
        /// For dependencies: the memory of all of them with all that they load, each package once.
        loads: Option<Value>,
        /// The class or folder.
        title: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Item {
    pub content: Content,
    /// 0 in the middle, negative for referencers.
    pub column: i32,
    /// 0 in the middle; neighbours in a column are at least 1 apart.
    pub row: f32,
}

/// From the item that refers to the item that is referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    /// `None` for the link to a [`Content::More`].
    pub kind: Option<ReferenceKind>,
    pub editor_only: bool,
    /// Whether it leads to a node that is placed by another edge.
    pub secondary: bool,
    /// For a hard reference in the load of the middle: the memory that only it keeps loaded.
    pub keeps: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Graph {
    pub items: Vec<Item>,
    pub links: Vec<Link>,
    /// The selection's own referencers and dependencies, shown or not.
    pub direct: [Vec<Node>; 2],
    /// From the centre up to a root. All of it is shown.
    pub chain: Vec<Node>,
}

impl Graph {
    pub fn new(build: &Build, request: &Request) -> Self {
        let (mut graph, weights) = (Self::default(), Weights::new(build, request));
        let centre = &request.centre[..request.centre.len().min(MAX_CENTRES)];
        for (position, &node) in centre.iter().enumerate() {
            let loads = weights
                .as_ref()
                .filter(|_| request.kinds.hard)
                .and_then(|weights| weights.of_node(node));
            let item = graph.push(node_content(build, node, None, loads), 0);
            graph.items[item].row = position as f32 - (centre.len() - 1) as f32 / 2.0;
        }
        if let (&[Node::Package(only)], true) = (centre, request.with_chain) {
            graph.chain.extend(
                crate::audit::why(build, only, 0)
                    .chain
                    .iter()
                    .rev()
                    .take(MAX_CHAIN_LENGTH)
                    .map(|link| Node::Package(link.package)),
            );
        }
        let [left, right] = [Side::Referencers, Side::Dependencies].map(|side| {
            let placed = centre.iter().copied().zip(0..).collect();
            let mut grower = Grower {
                build,
                request,
                side,
                weights: weights.as_ref().filter(|_| side == Side::Dependencies),
                graph: &mut graph,
                placed,
                children: HashMap::default(),
            };
            grower.grow(centre);
            grower.placed
        });
        for (node, &item) in left.iter().filter(|(_, item)| **item >= centre.len()) {
            for item in right.get(node).into_iter().flat_map(|&other| [item, other]) {
                if let Content::Node { cyclic, .. } = &mut graph.items[item].content {
                    *cyclic = true;
                }
            }
        }
        graph
    }

    fn push(&mut self, content: Content, column: i32) -> usize {
        self.items.push(Item { content, column, row: 0.0 });
        self.items.len() - 1
    }

    /// The two packages that a link joins, if it is a reference between packages.
    pub fn edge_of(&self, link: &Link) -> Option<Edge> {
        match [link.from, link.to].map(|end| &self.items[end].content) {
            [
                &Content::Node { node: Node::Package(from), .. },
                &Content::Node { node: Node::Package(to), .. },
            ] => Some((from, to)),
            _ => None,
        }
    }

    /// Every node in it, with those behind "N more".
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.items
            .iter()
            .flat_map(|item| match &item.content {
                Content::Node { node, .. } => std::slice::from_ref(node),
                Content::More { hidden, .. } => hidden,
            })
            .copied()
    }
}

fn node_content(
    build: &Build,
    node: Node,
    link: Option<&Reference>,
    loads: Option<Value>,
) -> Content {
    let (editor_only, implied) =
        link.map_or((false, None), |link| (link.editor_only, link.implied));
    Content::Node { node, bytes: node.bytes(build), loads, cyclic: false, editor_only, implied }
}

fn edge_of(reference: &Reference, side: Side) -> Option<Edge> {
    let (Node::Package(near), Node::Package(far)) = (reference.via, reference.node) else {
        return None;
    };
    Some(of_side(side, [(far, near), (near, far)]))
}

/// Builds one side.
struct Grower<'a> {
    build: &'a Build,
    request: &'a Request,
    side: Side,
    /// Only the dependencies are weighed, and only once the packages have been looked into.
    weights: Option<&'a Weights<'a>>,
    graph: &'a mut Graph,
    placed: HashMap<Node, usize>,
    /// The items that each item placed; `None` is the selection.
    children: HashMap<Option<usize>, Vec<usize>>,
}

impl Grower<'_> {
    fn grow(&mut self, centre: &[Node]) {
        let first = self.graph.items.len();
        let depth = of_side(self.side, self.request.depths) as i32;
        if depth > 0 && !centre.is_empty() {
            self.expand(None, centre, 1);
        }
        // Items are added level by level, so this walks them breadth first.
        let mut next = first;
        while let Some(Item { content, column, .. }) = self.graph.items.get(next) {
            if let &Content::Node { node, .. } = content
                && (column.abs() < depth || self.next_in_chain(node).is_some())
            {
                self.expand(Some(next), &[node], column.abs() + 1);
            }
            next += 1;
        }
        rows::assign(&mut self.graph.items, first, &self.children);
        rows::stack_beyond(&mut self.graph.items[first..], depth.max(1));
    }

    fn next_in_chain(&self, node: Node) -> Option<Node> {
        let mut rest = self.graph.chain.iter().skip_while(|&&step| step != node);
        rest.nth(1).copied().filter(|_| self.side == Side::Referencers)
    }

    fn expand(&mut self, parent: Option<usize>, nodes: &[Node], distance: i32) {
        let Self { build, request, side, .. } = *self;
        let mut references: Vec<Reference> =
            nodes.iter().flat_map(|&node| neighbours(build, node, side, request.kinds)).collect();
        references.retain(|reference| reference.node != reference.via);
        if nodes.len() > 1 {
            largest_first(build, &mut references);
        }
        for reference in &mut references {
            if edge_of(reference, side).is_some_and(|edge| request.soft.contains(&edge)) {
                reference.kind = ReferenceKind::Soft;
            }
        }
        if let Some(weights) = self.weights {
            weights.sort(&mut references);
        }
        let next = self.next_in_chain(nodes[0]);
        if let Some(at) = references.iter().position(|reference| Some(reference.node) == next) {
            let start = references[..at]
                .iter()
                .rposition(|reference| reference.kind == ReferenceKind::Manage)
                .map_or(0, |last| last + 1);
            references[start..=at].rotate_right(1);
        }
        if distance > of_side(side, request.depths) as i32 {
            references.retain(|reference| Some(reference.node) == next);
        }
        if parent.is_none() {
            let mut seen = HashSet::default();
            *of_side(side, self.graph.direct.each_mut()) = references
                .iter()
                .map(|reference| reference.node)
                .filter(|&node| seen.insert(node))
                .collect();
        }
        let column = if side == Side::Referencers { -distance } else { distance };
        let all = references.len();
        let is_management = |reference: &Reference| reference.kind == ReferenceKind::Manage;
        for references in references.chunk_by(|a, b| is_management(a) == is_management(b)) {
            let group = Group {
                side,
                parent: parent.map(|_| nodes[0]),
                management: is_management(&references[0]),
                bin: None,
            };
            let breadth = match request.breadth {
                _ if self.placed.len() >= MAX_NODES => 0,
                breadth if group.management && references.len() < all => (breadth / 3).max(1),
                breadth => breadth,
            };
            let are_packages =
                references.iter().all(|reference| matches!(reference.node, Node::Package(_)));
            if group.management
                && side == Side::Dependencies
                && are_packages
                && references.len() > 2 * request.breadth
            {
                self.place_in_bins(parent, group, references, column, breadth);
            } else {
                self.place(parent, group, references, column, breadth, None);
            }
        }
    }

    /// Shows managed packages by class or by folder, the largest bins first. A click opens one.
    fn place_in_bins(
        &mut self,
        parent: Option<usize>,
        group: Group,
        references: &[Reference],
        column: i32,
        breadth: usize,
    ) {
        let mut bins = bins::of(self.build, references, self.request.bins_by_folder);
        let room = breadth.saturating_add(self.request.expanded.get(&group).copied().unwrap_or(0));
        let rest =
            bins.split_off(if bins.len() > room.saturating_add(1) { room } else { bins.len() });
        for (title, members) in bins {
            let bin = Group { bin: Some(members[0].node), ..group };
            self.place(parent, bin, &members, column, usize::from(members.len() == 1), Some(title));
        }
        let hidden = rest
            .iter()
            .flat_map(|(_, members)| members)
            .filter(|member| !self.placed.contains_key(&member.node));
        self.fold(parent, group, &Vec::from_iter(hidden), column, None);
    }

    fn place(
        &mut self,
        parent: Option<usize>,
        group: Group,
        references: &[Reference],
        column: i32,
        breadth: usize,
        title: Option<String>,
    ) {
        let mut room =
            breadth.saturating_add(self.request.expanded.get(&group).copied().unwrap_or(0));
        // "1 more" would take the very place that the node needs.
        if room > 0
            && references
                .iter()
                .filter(|reference| !self.placed.contains_key(&reference.node))
                .count()
                == room.saturating_add(1)
        {
            room += 1;
        }
        let first_new = self.graph.items.len();
        let mut hidden = Vec::new();
        for reference in references {
            let via = self.placed[&reference.via];
            if room > 0 && !self.placed.contains_key(&reference.node) {
                room -= 1;
                let loads = self
                    .weights
                    .filter(|_| !group.management)
                    .and_then(|weights| weights.of_node(reference.node));
                let item = self.add_child(
                    parent,
                    node_content(self.build, reference.node, Some(reference), loads),
                    column,
                );
                self.placed.insert(reference.node, item);
            }
            match self.placed.get(&reference.node) {
                Some(&item) => self.link(via, item, Some(reference), item < first_new),
                None => hidden.push(reference),
            }
        }
        self.fold(parent, group, &hidden, column, title);
    }

    /// Adds the one item that stands for these references, if there are any.
    fn fold(
        &mut self,
        parent: Option<usize>,
        group: Group,
        references: &[&Reference],
        column: i32,
        title: Option<String>,
    ) {
        if references.is_empty() {
            return;
        }
        let mut hidden = Vec::from_iter(references.iter().map(|reference| reference.node));
        hidden.dedup();
        let vias = std::collections::BTreeSet::from_iter(
            references.iter().map(|reference| self.placed[&reference.via]),
        );
        // Managers overlap, so only packages have a sum that means something.
        let size =
            |node: &Node| node.bytes(self.build).filter(|_| matches!(node, Node::Package(_)));
        let total = hidden.iter().map(size).collect();
        let loads =
            self.weights.filter(|_| !group.management).and_then(|weights| weights.of_all(&hidden));
        let item =
            self.add_child(parent, Content::More { group, hidden, total, loads, title }, column);
        vias.into_iter().for_each(|via| self.link(via, item, None, false));
    }

    fn add_child(&mut self, parent: Option<usize>, content: Content, column: i32) -> usize {
        let item = self.graph.push(content, column);
        self.children.entry(parent).or_default().push(item);
        item
    }

    fn link(&mut self, near: usize, far: usize, reference: Option<&Reference>, secondary: bool) {
        let (from, to) = if self.side == Side::Dependencies { (near, far) } else { (far, near) };
        let (kind, editor_only) =
            (reference.map(|r| r.kind), reference.is_some_and(|r| r.editor_only));
        let edge = reference.and_then(|reference| edge_of(reference, self.side));
        let keeps = self.weights.zip(edge).and_then(|(weights, edge)| weights.kept_by(edge));
        self.graph.links.push(Link { from, to, kind, editor_only, secondary, keeps });
    }
}
