//! What the dependencies in a graph bring into memory.

use std::cmp::Reverse;

use super::Request;
use crate::audit::links::places::Edge;
use crate::audit::memory::loads::{Loads, Weight};
use crate::audit::memory::ranking::Ranking;
use crate::audit::{Node, Reference, ReferenceKind};
use crate::{Build, Value};

/// All its figures are of fully streamed memory.
pub(super) struct Weights<'a> {
    build: &'a Build,
    loads: Loads,
    /// Of what the middle of the graph loads.
    ranking: Ranking,
}

impl<'a> Weights<'a> {
    /// `None` until the packages have been looked into, and for a graph without references between packages.
    pub fn new(build: &'a Build, request: &Request) -> Option<Self> {
        let loads = Loads::known(build)
            .filter(|_| request.kinds.hard || request.kinds.soft)?
            .without(&request.soft);
        Some(Self {
            build,
            ranking: Ranking::new(build, &loads, &Node::packages(build, &request.centre)),
            loads,
        })
    }

    /// The memory of a package with all that it loads, if anything is known of that.
    pub fn of_node(&self, node: Node) -> Option<Value> {
        let Node::Package(package) = node else { return None };
        Some(self.loads.total(self.build, package, Weight::FullyStreamed))
            .filter(|total| total.counted() > 0)
    }

    /// The same for several, with each package counted once.
    pub fn of_all(&self, nodes: &[Node]) -> Option<Value> {
        Some(self.loads.memory_of(self.build, &Node::packages(self.build, nodes)).fully_streamed)
            .filter(|total| total.counted() > 0)
    }

    pub fn kept_by(&self, edge: Edge) -> Option<Value> {
        Some(self.ranking.saving(edge)?.fully_streamed).filter(|kept| kept.number().is_some())
    }

    /// Puts the references to packages that bring the most first. Management stays last, in its order.
    pub fn sort(&self, references: &mut [Reference]) {
        let count = references.partition_point(|reference| reference.kind != ReferenceKind::Manage);
        let packages =
            references[..count].iter().filter_map(|reference| reference.node.package(self.build));
        self.loads.prepare(self.build, Weight::FullyStreamed, packages);
        references[..count].sort_by_cached_key(|reference| {
            Reverse(self.of_node(reference.node).map(Value::counted))
        });
    }
}
