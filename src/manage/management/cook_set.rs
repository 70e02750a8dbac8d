//! The packages that a development or a production cook would include.

use super::{Management, Source};
use crate::manage::hooks::CookRequests;
use crate::manage::rules::{CookRule, CookTarget};
use crate::manage::settings::scan;
use crate::name::PackageName;
use crate::registry::{Origin, PackageId, edge};

impl Management {
    /// Whether such a cook would include a package; `None` if management is unknown.
    ///
    /// It is an estimate. What code asks for is in no file, so whatever this cook
    /// holds for no known reason is taken to be asked for again.
    pub fn would_cook(&self, package: PackageId, target: CookTarget) -> Option<bool> {
        let cook_set = match target {
            CookTarget::Development => &self.cache.development_cook_set,
            CookTarget::Production => &self.cache.production_cook_set,
        };
        let included = cook_set.get_or_init(|| {
            let mut requests = self.requests(target);
            requests.always.extend(self.before_what_if().unwrap_or(self).other_requests());
            if let Some(hooks) = &self.inputs.hooks.0 {
                hooks.modify_cook(&self.registry, target, &mut requests);
            }
            self.follow(requests)
        });
        (self.source != Source::Unavailable).then(|| included.get(package.index()) == Some(&true))
    }

    /// The cooked packages that a cook rule now excludes, and those that only they refer to. It
    /// does not use the baseline, so a what-if and its exported ini lines give the same result.
    pub(super) fn excluded_by_cook_rules(&self) -> Vec<PackageId> {
        let (registry, target) = (&self.registry, self.plan.settings.target);
        let excludes =
            |rule: Option<CookRule>| rule.and_then(|rule| rule.decides(target)) == Some(false);
        if !self.rules.iter().any(|rules| excludes(rules.cook_rule)) {
            return Vec::new();
        }
        let mut always = self.requests(target).always;
        always.extend(self.other_requests());
        let never =
            registry.packages().filter(|&package| excludes(self.cook_rule(package))).collect();
        let [with_rules, without] = [never, Vec::new()]
            .map(|never| self.follow(CookRequests { always: always.clone(), never }));
        registry
            .packages()
            .filter(|package| without[package.index()] && !with_rules[package.index()])
            .collect()
    }

    fn in_folders<'a>(&'a self, folders: &'a [String]) -> impl Iterator<Item = PackageId> {
        self.registry.packages().filter(move |&package| {
            folders.iter().any(|folder| PackageName(&self.registry.name(package)).is_under(folder))
        })
    }

    /// The packages that the settings name, and those that a cook rule always cooks.
    pub(crate) fn requested_packages(&self) -> Vec<PackageId> {
        self.requests(self.plan.settings.target).always
    }

    /// What the cook rules and the packaging settings ask for.
    fn requests(&self, target: CookTarget) -> CookRequests {
        let settings = &self.plan.settings;
        let decided = |package: PackageId| self.cook_rule(package)?.decides(target);
        // AlwaysCook on an editor-only type adds nothing to the cook.
        let is_runtime_type = |&primary: &_| {
            settings
                .asset_type(self.id(primary).asset_type())
                .is_none_or(|known| !known.is_editor_only)
        };
        let seeds = self
            .primaries
            .indices()
            .filter(is_runtime_type)
            .flat_map(|primary| self.graph.listed.forward.edges(primary.0))
            .filter(|(_, flags)| flags & edge::DIRECT != 0);
        let by_rule =
            seeds.map(|(seed, _)| PackageId(seed)).filter(|&seed| decided(seed) == Some(true));
        let maps = settings.maps_to_cook.iter().filter_map(|map| self.registry.find(map));
        CookRequests {
            always: by_rule
                .chain(maps)
                .chain(self.in_folders(&settings.always_cooked))
                .chain(self.named_packages())
                .collect(),
            never: self
                .registry
                .packages()
                .filter(|&package| decided(package) == Some(false))
                .chain(self.in_folders(&settings.never_cooked))
                .collect(),
        }
    }

    /// By package with assets: whether the requests reach it over references that the game keeps.
    fn follow(&self, CookRequests { always, never }: CookRequests) -> Vec<bool> {
        // A package that is in the registry but was not cooked is editor-only or belongs to another
        // build. It can be cooked now only if a cook rule was what excluded it.
        let baseline = self.before_what_if().unwrap_or(self);
        let was_excluded = |package| {
            baseline.cook_rule(package).and_then(|rule| rule.decides(baseline.plan.settings.target))
                == Some(false)
        };
        let mut may_cook: Vec<bool> = self
            .registry
            .packages()
            .map(|package| self.registry.is_cooked(package) || was_excluded(package))
            .collect();
        never
            .iter()
            .for_each(|package| _ = may_cook.get_mut(package.index()).map(|may| *may = false));

        let (mut included, mut pending) = (
            vec![false; may_cook.len()],
            always.into_iter().map(|package| package.0).collect::<Vec<_>>(),
        );
        while let Some(package) = pending.pop() {
            if may_cook.get(package as usize) == Some(&true)
                && !std::mem::replace(&mut included[package as usize], true)
            {
                pending.extend(
                    self.registry
                        .graph
                        .references
                        .forward
                        .edges(package)
                        .filter(|(_, flags)| flags & edge::GAME != 0)
                        .map(|(target, _)| target),
                );
            }
        }
        included
    }

    /// Guesses what the project requests outside its settings, such as from code: the cooked
    /// packages that no rule or setting explains.
    fn other_requests(&self) -> Vec<PackageId> {
        let registry = &self.registry;
        if registry.size_origin() == Some(Origin::Source) {
            // With no list of maps, the cooker takes all content.
            return registry
                .packages()
                .filter(|_| self.plan.settings.maps_to_cook.is_empty())
                .collect();
        }
        let explained = self.follow(self.requests(self.plan.settings.target));
        let unexplained: Vec<bool> = registry
            .packages()
            .map(|package| registry.is_cooked(package) && !explained[package.index()])
            .collect();
        let maps = scan::maps(registry).filter(|map| unexplained[map.index()]);
        registry
            .graph
            .references
            .sources(&unexplained, edge::GAME)
            .into_iter()
            .map(PackageId)
            .chain(maps)
            .collect()
    }
}
