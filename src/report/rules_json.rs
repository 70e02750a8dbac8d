//! The JSON of the primary asset types in `cookscope rules`.

use serde::{Serialize, Serializer};

use crate::audit::Change;
use crate::audit::rules::rule_list::{AssetRow, TypeRow, TypeSettings};
use crate::manage::{RuleSources, Rules, Scan};
use crate::name::PrimaryAssetId;

#[derive(Serialize)]
struct TypeJson<'a> {
    name: &'a str,
    settings: Option<SettingsJson<'a>>,
    disk_bytes: Change<Option<u64>>,
    assets: Vec<AssetJson<'a>>,
}

#[derive(Serialize)]
struct SettingsJson<'a> {
    scan: &'a Scan,
    rules: &'a Rules,
    sources: &'a RuleSources,
}

#[derive(Serialize)]
struct AssetJson<'a> {
    id: &'a PrimaryAssetId,
    registered: bool,
    rules: Rules,
    sources: &'a RuleSources,
    disk_bytes: Change<Option<u64>>,
}

pub(super) fn types_json<'a, S: Serializer>(
    types: &'a [TypeRow],
    to: S,
) -> Result<S::Ok, S::Error> {
    let asset = |row: &'a AssetRow| AssetJson {
        id: &row.id,
        registered: row.registered,
        rules: row.rules,
        sources: &row.sources,
        disk_bytes: row.disk_bytes,
    };
    let settings = |TypeSettings { scan, rules, sources }: &'a TypeSettings| SettingsJson {
        scan,
        rules,
        sources,
    };
    to.collect_seq(types.iter().map(|row| TypeJson {
        name: &row.name,
        settings: row.settings.as_ref().map(settings),
        disk_bytes: row.disk_bytes,
        assets: row.assets.iter().map(asset).collect(),
    }))
}
