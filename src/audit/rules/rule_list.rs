//! The primary asset types of a build and their assets, each with its rules.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::Build;
use crate::audit::Change;
use crate::manage::{Management, RuleSources, Rules, Scan};
use crate::name::PrimaryAssetId;
use crate::registry::PrimaryIndex;

#[derive(Debug)]
pub(crate) struct TypeRow {
    pub name: String,
    /// `None` for a type that only the tags know. Its assets manage nothing.
    pub settings: Option<TypeSettings>,
    /// All that its assets manage, each package counted once.
    pub disk_bytes: Change<Option<u64>>,
    /// The largest first.
    pub assets: Vec<AssetRow>,
}

#[derive(Debug)]
pub(crate) struct TypeSettings {
    pub scan: Scan,
    pub rules: Rules,
    pub sources: RuleSources,
}

#[derive(Debug)]
pub(crate) struct AssetRow {
    pub id: PrimaryAssetId,
    pub registered: bool,
    pub rules: Rules,
    pub sources: RuleSources,
    pub disk_bytes: Change<Option<u64>>,
}

/// By priority, and then by name. `before` is the baseline, and `after` that or a what-if.
pub(crate) fn types(build: &Build, before: &Management, after: &Management) -> Vec<TypeRow> {
    let mut members: BTreeMap<String, (String, Vec<PrimaryIndex>)> = BTreeMap::new();
    for known in &after.settings().types {
        members.insert(known.name.to_ascii_lowercase(), (known.name.clone(), Vec::new()));
    }
    for primary in after.primary_assets() {
        let name = after.id(primary).asset_type();
        members
            .entry(name.to_ascii_lowercase())
            .or_insert_with(|| (name.to_owned(), Vec::new()))
            .1
            .push(primary);
    }
    let footprint = |management: &Management, name: &str| {
        let mut is_managed = vec![false; build.registry().package_limit()];
        let of_type =
            management.primary_assets().filter(|&primary| management.id(primary).is_a(name));
        of_type
            .flat_map(|primary| management.graph.managed(primary.0))
            .for_each(|package| is_managed[package as usize] = true);
        build
            .registry()
            .total_size(build.registry().packages().filter(|package| is_managed[package.index()]))
    };
    let asset = |primary: PrimaryIndex| AssetRow {
        id: after.id(primary).clone(),
        registered: after.is_registered(primary),
        rules: after.rules(primary),
        sources: after.rule_sources(primary),
        disk_bytes: Change {
            before: before
                .primaries
                .find(after.id(primary))
                .and_then(|same| before.registered_bytes(same)),
            after: after.registered_bytes(primary),
        },
    };
    let row = |(name, primaries): (String, Vec<PrimaryIndex>)| {
        let mut assets: Vec<AssetRow> = primaries.into_iter().map(asset).collect();
        // By the baseline, so that an edit does not move the rows about.
        assets.sort_by(|a, b| {
            b.disk_bytes.before.cmp(&a.disk_bytes.before).then_with(|| a.id.cmp(&b.id))
        });
        let settings = after.settings().asset_type(&name).zip(after.type_rules(&name)).map(
            |(known, (rules, sources))| TypeSettings { scan: known.scan.clone(), rules, sources },
        );
        TypeRow {
            disk_bytes: Change { before: footprint(before, &name), after: footprint(after, &name) },
            name,
            settings,
            assets,
        }
    };
    let mut rows: Vec<TypeRow> = members.into_values().map(row).collect();
    rows.sort_by_cached_key(|row| {
        (
            row.settings.is_none(),
            Reverse(before.type_rules(&row.name).map(|(rules, _)| rules.priority)),
        )
    });
    rows
}
