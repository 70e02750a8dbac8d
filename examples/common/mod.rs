//! Starts an asset manager on the synthetic sample. For a real game, use `Project::discover`.

use cookscope::loader::{AssetManager, StreamableManager};

pub fn start() -> cookscope::Result<AssetManager> {
    let project = cookscope::sample::project()?;
    let build = project.open(&project.builds()[0], &Default::default(), &Default::default())?;
    Ok(build.asset_manager(StreamableManager::new(build.shared_mounts(), 2)))
}

/// Ends the frame, prints what is in memory, and returns the packages' names.
pub fn show(assets: &AssetManager, moment: &str) -> Vec<String> {
    assets.tick();
    let packages = assets.streamable().residency().packages;
    println!(
        "{moment}: {} packages, {} KB",
        packages.len(),
        assets.streamable().resident_bytes() / 1024
    );
    packages.into_iter().map(|package| package.name).collect()
}
