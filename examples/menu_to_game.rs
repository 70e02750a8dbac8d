//! Moves everything that was loaded for the menu to its state for the game.

mod common;

use cookscope::loader::{BundleQuery, LoadOptions};

fn main() -> cookscope::Result<()> {
    let assets = common::start()?;
    let heroes = assets.ids("Hero");
    assets.load(&heroes, &["Menu"], LoadOptions::new()).wait();
    common::show(&assets, "Every hero in the menu");

    // Two were picked, and the others can go.
    assets.unload(&heroes[2..]);
    assets.change_matching_bundle_state(&["Game"], &["Menu"], LoadOptions::new()).wait();
    let resident = common::show(&assets, "Two heroes in the game");

    let playing =
        assets.with_bundle_state(&BundleQuery { required: &["Game"], ..Default::default() });
    assert_eq!(playing, heroes[..2]);
    assert!(!resident.iter().any(|name| name.ends_with("Portrait")));
    Ok(())
}
