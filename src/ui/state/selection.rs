//! The one selection that all views share.

use std::sync::Arc;

use foldhash::HashSet;

use crate::audit::Node;

#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    nodes: Arc<[Node]>,
    /// By package. Filling a hash set with millions would drop frames.
    packages: Vec<bool>,
    others: HashSet<Node>,
    focus: Option<Node>,
    revision: u64,
}

impl Selection {
    pub fn nodes(&self) -> &Arc<[Node]> {
        &self.nodes
    }

    pub fn contains(&self, node: Node) -> bool {
        match node {
            Node::Package(package) => self.packages.get(package.index()) == Some(&true),
            other => self.others.contains(&other),
        }
    }

    /// The node that was picked last, which the details panel shows.
    pub fn focus(&self) -> Option<Node> {
        self.focus
    }

    /// Changes whenever the selection does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn set(&mut self, nodes: &[Node], focus: Option<Node>) {
        self.packages.clear();
        self.others.clear();
        for &node in nodes {
            if let Node::Package(package) = node {
                self.packages.resize(self.packages.len().max(package.index() + 1), false);
                self.packages[package.index()] = true;
            } else {
                self.others.insert(node);
            }
        }
        self.nodes = nodes.into();
        self.focus = focus.filter(|&node| self.contains(node)).or(nodes.first().copied());
        self.revision += 1;
    }

    pub fn only(&mut self, node: Node) {
        self.set(&[node], None);
    }

    pub fn clear(&mut self) {
        self.set(&[], None);
    }

    pub fn toggle(&mut self, node: Node) {
        let others = self.nodes.iter().copied().filter(|&other| other != node);
        let nodes: Vec<Node> = others.chain((!self.contains(node)).then_some(node)).collect();
        self.set(&nodes, nodes.last().copied());
    }
}
