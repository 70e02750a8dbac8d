//! Where the packages of a build are looked for.

use super::{PackageContents, Texture, reader};
use crate::discover::Storage;
use crate::mount::PackageFiles;
use crate::registry::Headers;
use crate::{Build, Error, Progress, Result};

/// The build's mounts, and after them the cook's loose files.
#[derive(Debug)]
pub(crate) struct Sources {
    engines: Vec<Headers>,
}

impl Sources {
    /// The sources of a build. It fails for a snapshot.
    pub fn of<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        if build.is_snapshot() {
            return Err(Error::refused(
                &build.info().path,
                "a snapshot holds no package's bytes. Open the build itself",
            ));
        }
        build.content.cache.get_or_read(progress, || {
            let mut engines = vec![Headers::new(build.mounts())];
            let mounts_are_the_cook = matches!(build.info().storage, Storage::Cooked { .. })
                && !build.mounts().has_containers();
            if let Some(mut cook) = build.content.loose_cook.clone()
                && !mounts_are_the_cook
            {
                cook.assume_loose_plugin_roots(|_, _| None, progress)?;
                engines.push(Headers::new(&cook));
            }
            Ok(Self { engines })
        })
    }

    /// The same sources with their loose files listed, which pays if many packages are looked for.
    pub(super) fn listed(&self, progress: &Progress) -> Result<Self> {
        let list =
            |source: &Headers| Ok(Headers::new(&source.engine().with_packages_listed(progress)?));
        Ok(Self { engines: self.engines.iter().map(list).collect::<Result<_>>()? })
    }

    /// Whether [`Self::find`] is sure to find nothing, as with a cook of which only the registry is kept.
    pub(super) fn is_empty(&self) -> bool {
        !self.engines.iter().any(|source| source.engine().may_have_packages())
    }

    /// A package's files with the reader of their headers, if its bytes are at hand.
    pub fn find(&self, package: &str) -> Option<(PackageFiles<'_>, &Headers)> {
        self.engines
            .iter()
            .find_map(|source| Some((PackageFiles::find(source.engine(), package)?, source)))
    }

    pub(super) fn open(&self, package: &str) -> Result<(PackageFiles<'_>, &Headers)> {
        self.find(package).ok_or_else(|| {
            Error::refused(
                package,
                "its cooked files are not in this build. They are in the cook's folder, or in \
                    the .pak or .ucas files of a staged build",
            )
        })
    }

    pub fn inspect(&self, package: &str) -> Result<PackageContents> {
        let (mut files, source) = self.open(package)?;
        let mut contents = reader::contents(&mut files, source, package, &mut |_| {})?;
        for sound in contents.sounds.iter_mut().filter(|sound| sound.frames.is_none()) {
            // Its length is unknown without the file, and all else stands.
            reader::complete_sound(sound, |payload| files.read(payload).ok());
        }
        Ok(contents)
    }

    /// The bytes of one mip of a texture that [`Self::inspect`] gave, with all its layers.
    pub fn read_mip(&self, package: &str, texture: &Texture, level: usize) -> Result<Vec<u8>> {
        let payload = texture.payloads.get(level).filter(|_| !texture.is_virtual);
        let payload = payload.ok_or_else(|| {
            Error::refused(package, format!("{} has no mip {level}", texture.export))
        })?;
        self.open(package)?.0.read(payload)
    }
}
