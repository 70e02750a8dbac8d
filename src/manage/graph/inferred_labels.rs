//! Infers a label's rules from the traces that it left in the cook.
//!
//! The registry shows a label's chunk and whether it is recursive. Its priority and cook rule are
//! only in the label asset, so the engine's defaults are assumed for those.

use foldhash::HashMap;

use crate::format::registry::Version;
use crate::manage::rules::PartialRules;
use crate::manage::settings::redirects::Redirects;
use crate::manage::settings::scan;
use crate::name::PrimaryAssetId;
use crate::registry::{PackageId, PrimaryIndex, Registry, edge};

pub(crate) struct LabelInference<'a> {
    registry: &'a Registry,
    /// The chunks with a recorded edge to each primary asset.
    chunks: HashMap<PrimaryIndex, Vec<i32>>,
}

impl<'a> LabelInference<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        let mut chunks: HashMap<_, Vec<_>> = HashMap::default();
        for &(chunk, primary) in &registry.graph.recorded.chunks {
            chunks.entry(primary).or_default().push(chunk);
        }
        Self { registry, chunks }
    }

    pub fn rules(&self, label: PrimaryIndex) -> PartialRules {
        PartialRules {
            priority: Some(0),
            chunk: self.chunk(label),
            non_recursive: !self.is_recursive(label),
            cook_rule: None,
        }
    }

    fn chunks_of(&self, primary: PrimaryIndex) -> &[i32] {
        self.chunks.get(&primary).map_or(&[], Vec::as_slice)
    }

    fn chunk(&self, label: PrimaryIndex) -> Option<i32> {
        let Registry { graph, primaries, .. } = self.registry;
        let package = primaries.package(label);
        match *self.chunks_of(label) {
            [only] => Some(only),
            // Some cooks record no chunk edges. The chunk that holds the label's own package is
            // then taken as the label's chunk.
            [] if graph.recorded.chunks.is_empty() => match *self.registry.chunks(package?) {
                [only] if only != 0 => Some(only),
                _ => None,
            },
            // A label also gets an edge from the chunk of each label that manages it.
            ref several => {
                let managers = package.map_or(&[][..], |label_package| {
                    graph.recorded.listed.backward().targets(label_package.0)
                });
                let others = managers.iter().map(|&manager| PrimaryIndex(manager));
                let others = others.filter(|&other| {
                    other != label && primaries.id(other).is_a(PrimaryAssetId::LABEL)
                });
                let inherited: Vec<i32> =
                    others.flat_map(|other| self.chunks_of(other)).copied().collect();
                several.iter().find(|chunk| !inherited.contains(chunk)).or(several.first()).copied()
            }
        }
    }

    fn is_recursive(&self, label: PrimaryIndex) -> bool {
        let mut managed = self.registry.graph.recorded.listed.forward.edges(label.0);
        if self.registry.version >= Version::DIRECT_MANAGE_EDGES {
            return managed.any(|(_, flags)| flags & edge::DIRECT == 0);
        }
        self.registry.primaries.package(label).is_some_and(|package| {
            let seeds = scan::bundle_members(self.registry, package, &Redirects::default());
            managed.any(|(target, _)| target != package.0 && !seeds.contains(&PackageId(target)))
        })
    }
}
