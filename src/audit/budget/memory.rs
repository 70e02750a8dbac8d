//! Applies a budget's limits on memory.

use super::checker::{hint, verdict};
use super::file::{Limit, MemoryLimit};
use super::{Checker, Scope, Status, Verdict, names};
use crate::audit::{Measure, Node};
use crate::name::{ObjectPath, PrimaryAssetId, fold};
use crate::registry::PackageId;
use crate::{Build, Result};

/// Up to this many loads are each read alone, which is then quicker than a pass over the whole build.
const FEW: usize = 8;

impl MemoryLimit {
    pub(super) fn limit_on(&self, measure: Measure) -> Option<Limit> {
        if measure == Measure::Resident { self.resident } else { self.fully_streamed }
    }

    /// The cooked packages that it names. A type alone stands for the project's assets of that type.
    fn packages(&self, build: &Build) -> Vec<PackageId> {
        let (registry, wanted) = (build.registry(), self.assets.trim());
        let is_of_type = |&package: &PackageId| {
            let primary = Node::Package(package).primary(build);
            let is_map = wanted.eq_ignore_ascii_case(PrimaryAssetId::MAP)
                && build.class_of(package) == "World"
                && !crate::name::PackageName(&registry.name(package)).is_generated();
            (is_map || primary.is_some_and(|primary| build.management().id(primary).is_a(wanted)))
                && !build.is_engine_content(package)
        };
        let mut found = Vec::from_iter(registry.packages().filter(is_of_type));
        if found.is_empty() {
            found = names::matching(build, wanted);
        }
        found.retain(|&package| !build.takes_no_room(package));
        found.sort_by_cached_key(|&package| registry.name(package));
        found
    }

    /// A verdict for each of its assets, by the checker's measure.
    pub(super) fn verdicts(
        &self,
        build: &Build,
        checker: &Checker<'_>,
        measure: Measure,
    ) -> Result<Vec<Verdict>> {
        let Some(limit) = self.limit_on(measure) else { return Ok(Vec::new()) };
        let class =
            self.class.as_deref().map(|class| ObjectPath::parse(class).short_name().to_owned());
        let texture_group =
            self.texture_group.as_deref().map(str::trim).map(|group| {
                fold::strip_prefix(group, "TEXTUREGROUP_").unwrap_or(group).to_owned()
            });
        let part = [("class", &class), ("texture group", &texture_group)].into_iter();
        let part: String =
            part.filter_map(|(what, name)| Some(format!(", {what} {}", name.as_ref()?))).collect();
        let rule =
            |asset: &str| format!("{} memory of {asset}{part}", measure.title().to_lowercase());

        let mut verdicts = Vec::new();
        let names = Vec::from_iter(
            self.packages(build)
                .into_iter()
                .map(|package| build.registry().name(package).into_owned()),
        );
        let mut ahead = if part.is_empty() && names.len() > FEW {
            checker.read_loads(&names)?
        } else {
            Vec::new()
        }
        .into_iter();
        for package in names {
            let name = rule(&package);
            let scope = Scope::Loaded {
                package,
                class: class.clone(),
                texture_group: texture_group.clone(),
            };
            verdicts.extend(checker.sizes_from(
                name,
                &scope,
                limit,
                ahead.next().unwrap_or_default(),
            )?);
        }
        // An asset that loads nothing of the class or group keeps the limit.
        if verdicts.iter().any(|verdict| verdict.status != Status::Unmatched) {
            verdicts.retain(|verdict| verdict.status != Status::Unmatched);
        }
        if verdicts.is_empty() {
            let management = build.management();
            let types =
                management.primary_assets().map(|one| management.id(one).asset_type().to_owned());
            let note = format!("no cooked asset matches{}", hint(&self.assets, types));
            verdicts.push(verdict(rule(&self.assets), Status::Unmatched, note));
        }
        Ok(verdicts)
    }
}
