//! `ShaderAssetInfo-*.assetinfo.json`, in which a cook lists the assets that use each shader map.

use std::borrow::Cow;

use serde::Deserialize;

use super::{ShaderHash, padded_hash};
use crate::FormatError;
use crate::format::Result;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct AssetInfo<'a> {
    #[serde(borrow)]
    shader_code_to_assets: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Entry<'a> {
    #[serde(borrow)]
    shader_map_hash: Cow<'a, str>,
    assets: Vec<String>,
}

/// Each map with its assets. Those are package names, or in version 1 paths on the machine that cooked.
pub(crate) fn read(text: &str) -> Result<Vec<(ShaderHash, Vec<String>)>> {
    let refused = |cause: &dyn std::fmt::Display| {
        FormatError::refused(format!("not a list of shader maps ({cause})"))
    };
    let info: AssetInfo<'_> = serde_json::from_str(text).map_err(|error| refused(&error))?;
    let entry = |Entry { shader_map_hash, mut assets }: Entry<'_>| {
        assets.retain(|asset| asset != "None");
        Ok((padded_hash(&hex::decode(&*shader_map_hash).map_err(|error| refused(&error))?), assets))
    };
    info.shader_code_to_assets.into_iter().map(entry).collect()
}
