//! The commands that account for a build's bytes: `size` and `shaders`.

use std::path::Path;

use super::{Failure, Opener, assets, terminal};
use crate::audit::{BuildSize, Shaders};
use crate::mount::FileClass;
use crate::report::{ShadersAnswer, SizeAnswer};

pub(super) fn size(path: &Path, depth: Option<u32>, opener: &Opener<'_>) -> Result<(), Failure> {
    let (_, build) = opener.open(path)?;
    let size = terminal::with_progress(|progress| BuildSize::of(&build, progress))?;
    opener.print(SizeAnswer {
        build: &build,
        size: &size,
        depth: depth.map(|depth| depth as usize),
    })
}

pub(super) fn shaders(
    path: &Path,
    asset: Option<&str>,
    opener: &Opener<'_>,
) -> Result<(), Failure> {
    if FileClass::of_path(&path.to_string_lossy()) == FileClass::ShaderLibrary {
        if asset.is_some() {
            return Err("to look at one asset's shaders, give the build and not a library".into());
        }
        let shaders = terminal::with_progress(|progress| Shaders::of_library(path, progress))?;
        return opener.print(ShadersAnswer { build: None, shaders: &shaders, only: None });
    }
    let (_, build) = opener.open(path)?;
    let package = asset.map(|asset| assets::package(&build, asset)).transpose()?;
    let shaders = terminal::with_progress(|progress| build.shaders(progress))?;
    let Some(package) = package else {
        return opener.print(ShadersAnswer { build: Some(&build), shaders, only: None });
    };
    let only = shaders.of_package(package).ok_or_else(|| {
        let name = build.registry().name(package);
        Failure::Message(format!(
            "no shaders were found for {name}. A material instance usually uses those of its parent"
        ))
    })?;
    opener.print(ShadersAnswer { build: Some(&build), shaders, only: Some(only) })
}
