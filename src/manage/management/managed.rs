//! What manages what: by the settings, and by the maps that count as if they were registered.

use super::{Management, Source};
use crate::manage::graph::assumed::Base;
use crate::manage::rules::PartialRules;
use crate::name::PrimaryAssetId;
use crate::registry::{Merged, PackageId, PrimaryIndex};

impl Management {
    /// The packages that a primary asset manages, its own and uncooked ones included.
    pub fn managed(&self, primary: PrimaryIndex) -> impl ExactSizeIterator<Item = PackageId> {
        merged(self.graph.managed(primary.0), self.assumed.managed(primary.0)).map(PackageId)
    }

    /// The primary assets that manage a package.
    pub fn managers(&self, package: PackageId) -> impl ExactSizeIterator<Item = PrimaryIndex> {
        merged(self.graph.managers(package.0), self.assumed.managers(package.0)).map(PrimaryIndex)
    }

    /// Those of them that the settings or the cook registered.
    pub(crate) fn registered_managers(
        &self,
        package: PackageId,
    ) -> impl ExactSizeIterator<Item = PrimaryIndex> {
        self.graph.managers(package.0).map(PrimaryIndex)
    }

    pub(crate) fn manages(&self, primary: PrimaryIndex, package: PackageId) -> bool {
        self.graph
            .flags(primary.0, package.0)
            .or_else(|| self.assumed.flags(primary.0, package.0))
            .is_some()
    }

    /// Whether the cooker recorded what a primary asset manages.
    pub(crate) fn is_recorded(&self, primary: PrimaryIndex) -> bool {
        self.source == Source::Recorded && self.graph.managed(primary.0).len() > 0
    }

    /// Whether it is a map that the settings do not register, and that counts as if they did.
    pub fn is_assumed(&self, primary: PrimaryIndex) -> bool {
        self.graph.managed(primary.0).len() == 0 && self.assumed.managed(primary.0).len() > 0
    }

    /// How many maps are [assumed](Self::is_assumed).
    pub(crate) fn assumed_count(&self) -> usize {
        let primaries = self.idle_maps.iter().filter_map(|&map| self.primary_of(map));
        primaries.filter(|&primary| self.is_assumed(primary)).count()
    }

    /// Whether the game has this id too. That of an assumed map may be made up.
    pub(crate) fn is_games_id(&self, primary: PrimaryIndex) -> bool {
        primary.index() < self.own_ids
    }

    /// The project's cooked maps that the settings leave with nothing to manage.
    pub(crate) fn idle_maps(&self) -> &[PackageId] {
        &self.idle_maps
    }

    /// What a package that manages nothing would manage, if it were registered as a primary asset.
    pub(crate) fn would_manage(&self, package: PackageId) -> Vec<PackageId> {
        let of_maps = || self.type_rules(PrimaryAssetId::MAP).map(|(rules, _)| rules);
        let rules = self.primary_of(package).map(|primary| self.rules(primary)).or_else(of_maps);
        let base = Base {
            registry: &self.registry,
            primaries: &self.primaries,
            graph: &self.graph,
            rules: &self.rules,
            idle_maps: &self.idle_maps,
        };
        base.would_manage(
            package,
            rules.unwrap_or_else(|| PartialRules::default().over(PartialRules::default())),
        )
    }

    /// The sum of the known sizes of the packages that a primary asset manages.
    pub(crate) fn managed_bytes(&self, primary: PrimaryIndex) -> Option<u64> {
        let assumed = self
            .cache
            .assumed_bytes
            .get_or_init(|| self.assumed.sizes(&self.registry, self.primaries.len()));
        [self.registered_bytes(primary), assumed[primary.index()]]
            .into_iter()
            .flatten()
            .reduce(u64::saturating_add)
    }

    /// The same by the settings alone.
    pub(crate) fn registered_bytes(&self, primary: PrimaryIndex) -> Option<u64> {
        self.cache
            .registered_bytes
            .get_or_init(|| self.graph.sizes(&self.registry, self.primaries.len()))[primary.index()]
    }

    /// The sum of the priorities of a package's managers; `None` if management is unknown.
    pub fn total_usage(&self, package: PackageId) -> Option<u64> {
        let totals = self.cache.total_usage.get_or_init(|| {
            let mut totals = vec![0; self.registry.package_limit()];
            let weight = |primary: u32| u64::from(self.rules[primary as usize].priority);
            for graph in [&*self.graph, &self.assumed] {
                let listed = graph.listed.forward.iter();
                listed
                    .for_each(|(primary, package, _)| totals[package as usize] += weight(primary));
                graph.shared.hand_down(
                    |shared| shared.managers,
                    |managers| managers.map(weight).sum::<u64>(),
                    |package, sum| totals[package as usize] += sum,
                );
            }
            totals
        });
        (self.source != Source::Unavailable).then(|| totals[package.index()])
    }
}

fn merged<I: ExactSizeIterator<Item = u32>>(first: I, second: I) -> Merged<I, I> {
    let count = second.len();
    Merged::new(first, (second, count))
}
