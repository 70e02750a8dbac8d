//! Scans for a type at start-up, and loads a zone theme with or without its Menu bundle.

mod common;

use cookscope::loader::{AssetManager, LoadOptions, StartupHooks};
use cookscope::manage::Scan;
use cookscope::name::PrimaryAssetId;

struct Game;

impl StartupHooks for Game {
    fn start_initial_loading(&self, assets: &AssetManager) {
        let mut scan = Scan::default();
        (scan.base_class, scan.directories) = ("ZoneThemeData".into(), vec!["/Game/World".into()]);
        println!("Found {} zone themes", assets.scan_paths("ZoneTheme", &scan));
    }
}

fn main() -> cookscope::Result<()> {
    let assets = common::start()?;
    assets.start(Game);
    let theme = [PrimaryAssetId::new("ZoneTheme", "DA_Coast")];

    for (moment, bundles) in [("In the menu", &["Menu"][..]), ("In a zone", &[])] {
        assets.load(&theme, bundles, LoadOptions::new()).wait();
        let has_tile =
            common::show(&assets, moment).iter().any(|name| name.ends_with("Coast_Tile"));
        assert_eq!(has_tile, !bundles.is_empty());
    }
    Ok(())
}
