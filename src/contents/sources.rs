//! Where the packages of a build are looked for.

use super::files::PackageFiles;
use super::{PackageContents, Texture, read};
use crate::mount::MountEngine;
use crate::registry::{Headers, Registry};
use crate::{Error, Progress, Result};

/// The build's mounts, and after them the cook's loose files.
#[derive(Debug)]
pub(crate) struct Sources {
    engines: Vec<Headers>,
    /// Whether every loose file is among the mounts.
    is_listed: bool,
}

impl Sources {
    pub fn new(mounts: &MountEngine, cook: Option<&MountEngine>) -> Result<Self> {
        let mut cook = cook.cloned();
        if let Some(cook) = &mut cook {
            cook.assume_loose_plugin_roots(|_, _| None, &Progress::default())?;
        }
        let engines = [mounts].into_iter().chain(&cook).map(Headers::new).collect();
        Ok(Self { engines, is_listed: false })
    }

    /// The same with its loose files listed, which pays if many packages are looked for.
    pub(super) fn listed(&self, progress: &Progress) -> Result<Self> {
        let list = |source: &Headers| {
            let mut engine = source.engine().clone();
            if engine.has_unlisted_files() {
                engine.list_loose_files(progress)?;
            }
            Ok(Headers::new(&engine))
        };
        Ok(Self { engines: self.engines.iter().map(list).collect::<Result<_>>()?, is_listed: true })
    }

    /// Whether [`Self::find`] is sure to find nothing, as with a cook of which only the registry is kept.
    pub(super) fn is_empty(&self) -> bool {
        self.is_listed
            && !self.engines.iter().any(|source| source.engine().may_have_listed_packages())
    }

    /// `None` if its bytes are not at hand.
    pub(super) fn find(&self, package: &str) -> Option<PackageFiles<'_>> {
        let id = Registry::stored_id(package);
        self.engines.iter().find_map(|source| {
            let engine = source.engine();
            let header = engine.find_package_chunk(id).or_else(|| match self.is_listed {
                true => engine.find_listed_package(package),
                false => engine.find_package(package),
            })?;
            header.has_data().then(|| PackageFiles::new(source, header))
        })
    }

    /// What is wrong with the files of a package, if they are at hand.
    pub fn fault(&self, package: &str) -> Option<crate::Cause> {
        read::fault(&mut self.find(package)?)
    }

    /// Whether the bytes of a package are at hand.
    pub fn has(&self, package: &str) -> bool {
        self.find(package).is_some()
    }

    pub(super) fn open(&self, package: &str) -> Result<PackageFiles<'_>> {
        self.find(package).ok_or_else(|| Error::Refused {
            path: package.to_owned(),
            cause: "its cooked files are not in this build. They are in the cook's folder, or in \
                    the .pak or .ucas files of a staged build"
                .to_owned(),
        })
    }

    pub fn inspect(&self, package: &str) -> Result<PackageContents> {
        let mut files = self.open(package)?;
        let mut contents = read::contents(&mut files, package, &mut |_| {})?;
        for sound in contents.sounds.iter_mut().filter(|sound| sound.frames.is_none()) {
            // Its length is unknown without the file, and all else stands.
            read::complete_sound(sound, |payload| files.read(payload).ok());
        }
        Ok(contents)
    }

    /// The bytes of one mip of a texture that [`Self::inspect`] gave, with all its layers.
    pub fn read_mip(&self, package: &str, texture: &Texture, level: usize) -> Result<Vec<u8>> {
        let payload = texture.payloads.get(level).filter(|_| !texture.is_virtual);
        let payload = payload.ok_or_else(|| Error::Refused {
            path: package.to_owned(),
            cause: format!("{} has no mip {level}", texture.export),
        })?;
        self.open(package)?.read(payload)
    }
}
