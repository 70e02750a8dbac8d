//! Finds items without loading them, loads them in the background, and grants them in a callback.

use std::sync::mpsc;

use cookscope::loader::{LoadOptions, Package, SoftPtr, StreamableManager};
use cookscope::registry::AssetFilter;

/// The program's own type, which its decoder makes.
struct Item {
    name: String,
}

fn main() -> cookscope::Result<()> {
    let project = cookscope::sample::project()?;
    let build = project.open(&project.builds()[0], &Default::default(), &Default::default())?;
    let manager = StreamableManager::with_decoder(build.shared_mounts(), 2, |package: Package| {
        Ok(match package.assets.iter().find(|asset| asset.class == "WeaponData") {
            Some(asset) => Box::new(Item { name: asset.name.clone() }),
            None => Box::new(package),
        })
    });

    let weapons = build.registry().query(&AssetFilter::new().class("WeaponData"));
    let items: Vec<SoftPtr<Item>> = weapons.into_iter().take(3).map(SoftPtr::new).collect();
    let (grant, granted) = mpsc::channel();
    // The assets are held until the callback returns, so the handle need not be kept.
    let options =
        LoadOptions::new().on_complete(move |handle| _ = grant.send(handle.assets::<Item>()));
    manager.request(&items, options)?;

    let inventory = loop {
        manager.tick();
        if let Ok(inventory) = granted.recv_timeout(std::time::Duration::from_millis(16)) {
            break inventory;
        }
    };
    inventory.iter().flatten().for_each(|item| println!("Granted {}", item.name));
    assert!(items.iter().all(|item| item.get(&manager).is_some()));

    drop(inventory);
    manager.tick();
    assert!(items.iter().all(|item| item.get(&manager).is_none()));
    Ok(())
}
