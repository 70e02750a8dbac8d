//! `inspect --png`, which saves an asset's picture.

use std::path::PathBuf;

use clap::Args;

use super::{Failure, Opener, assets, terminal};
use crate::audit::contents::pictures::expect_picture;
use crate::picture::PictureOptions;
use crate::{Build, save};

#[derive(Debug, Args)]
pub(super) struct Png {
    /// Save one asset's picture instead: its texture, or else the editor's thumbnail from Content
    #[arg(long, value_name = "FILE", conflicts_with = "cap")]
    png: Option<PathBuf>,
    /// The mip to save, from 0 [default: the largest that is in the build]
    #[arg(long, value_name = "N", requires = "png")]
    mip: Option<usize>,
    /// The face of a cube, or the slice of an array or a volume, from 0
    #[arg(long, value_name = "N", requires = "png")]
    layer: Option<u32>,
    /// Which of several textures or formats, from 0, in the order that `inspect` lists them
    #[arg(long, value_name = "N", requires = "png")]
    texture: Option<usize>,
}

impl Png {
    /// `None` if no picture was asked for.
    pub fn save(
        &self,
        build: &Build,
        assets: &[String],
        opener: &Opener<'_>,
    ) -> Option<Result<(), Failure>> {
        let path = self.png.as_ref()?;
        let [asset] = assets else {
            return Some(Err("--png saves one picture; name one asset".into()));
        };
        let options =
            PictureOptions { texture: self.texture, mip: self.mip, layer: self.layer.unwrap_or(0) };
        Some(save_picture(build, asset, &options, path, opener))
    }
}

fn save_picture(
    build: &Build,
    asset: &str,
    options: &PictureOptions,
    path: &std::path::Path,
    opener: &Opener<'_>,
) -> Result<(), Failure> {
    let package = assets::package(build, asset)?;
    let found =
        terminal::with_progress(|progress| expect_picture(build, package, options, progress))?;
    opener.prepare_to_write(path)?;
    save::save(path, |out| found.picture.write_png(out))?;
    let what = found.source.map_or("the editor's thumbnail".to_owned(), |source| {
        let (texture, layers) = (source.texture(), source.mip().layers);
        let layer = if layers > 1 { format!("layer {} of ", source.layer) } else { String::new() };
        format!("{layer}mip {} of {} ({})", source.level, texture.export, texture.format)
    });
    let (width, height) = (found.picture.width(), found.picture.height());
    terminal::say("note", &format!("saved {what}, {width}x{height}, as {}", path.display()));
    Ok(())
}
