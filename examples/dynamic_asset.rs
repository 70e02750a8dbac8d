//! Makes a primary asset from data that a server sent, and loads it.

mod common;

use cookscope::loader::{BundleData, LoadOptions, SoftObjectPath};
use cookscope::name::PrimaryAssetId;

fn main() -> cookscope::Result<()> {
    let assets = common::start()?;
    let downloaded = serde_json::json!({
        "name": "North Shore",
        "tiles": [
            { "x": 0, "theme": "/Game/World/Coast/DA_Coast.DA_Coast" },
            { "x": 1, "theme": "/Game/World/Arctic/DA_Arctic.DA_Arctic" },
        ],
    });

    let mut bundles = BundleData::default();
    bundles.extract("Menu", &downloaded)?;
    // The themes are primary assets, so their own Menu bundles join this one.
    assets.expand_bundle_data(&mut bundles);
    let theater = [PrimaryAssetId::new("Theater", "NorthShore")];
    assets.add_dynamic_asset(theater[0].clone(), SoftObjectPath::default(), bundles)?;

    assets.load(&theater, &["Menu"], LoadOptions::new()).wait();
    assert!(common::show(&assets, "Loaded").iter().any(|name| name.ends_with("Arctic_Tile")));
    assets.unload(&theater);
    assert!(common::show(&assets, "Unloaded").is_empty());
    Ok(())
}
