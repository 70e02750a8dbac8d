//! The insides of an opened build's packages, which are read when they are asked for.

use super::info::Storage;
use super::{Build, BuildKind};
use crate::contents::Nanite;
use crate::contents::{
    self, ChangedPart, Contents, PackageContents, PackageSummary, Sources, Texture, Unread,
};
use crate::registry::PackageId;
use crate::{Cause, Error, Progress, Result};

impl Build {
    /// What a cooked package holds. It reads the header, and the exports that are textures, sounds or
    /// meshes. Of bulk data it reads only the end of a streamed Ogg sound, which states its length.
    ///
    /// It fails if the package's bytes are not at hand, as with a snapshot or a registry alone.
    pub fn inspect(&self, package: PackageId) -> Result<PackageContents> {
        let mut contents = self.package_sources()?.inspect(&self.registry().name(package))?;
        let is_engine_4 = self
            .registry()
            .version()
            .is_some_and(|version| version < crate::format::registry::Version::PACKAGE_VERSIONS.0);
        if let [mesh] = &mut contents.meshes[..] {
            mesh.nanite = match self.nanite_triangles(package) {
                Some(count) => Nanite::Triangles(count),
                None if is_engine_4 || self.tagged_triangles(package).is_some() => Nanite::Unused,
                None => mesh.nanite,
            };
        }
        Ok(contents)
    }

    /// Whether the file that [`Self::inspect`] would read is at hand.
    pub(crate) fn has_package_bytes(&self, package: PackageId) -> bool {
        self.package_sources().is_ok_and(|sources| sources.has(&self.registry().name(package)))
    }

    /// The bytes of the mip at `level` of a texture that [`Self::inspect`] gave, with all its layers.
    pub(crate) fn read_mip(
        &self,
        package: PackageId,
        texture: &Texture,
        level: usize,
    ) -> Result<Vec<u8>> {
        self.package_sources()?.read_mip(&self.registry().name(package), texture, level)
    }

    /// A summary of every package. The first call reads them all, but for their bulk data.
    pub(crate) fn contents(&self, progress: &Progress) -> Result<&Contents> {
        self.content.contents.run(progress, || self.read_contents(progress))
    }

    /// The same, or `None` if reading them has been cancelled.
    pub(crate) fn contents_unless_stopped(&self) -> Option<&Contents> {
        self.content.contents.run_once(|progress| self.read_contents(progress))
    }

    /// What that pass has kept of one package.
    pub(crate) fn package_summary(
        &self,
        package: PackageId,
    ) -> std::result::Result<&PackageSummary, Cause> {
        let contents = self.contents_unless_stopped().ok_or(Cause::Cancelled)?;
        contents.of(package).map_err(|unread| match unread {
            Unread::NotCooked => Cause::NotCooked,
            Unread::NoFiles => Cause::PackageFiles,
            Unread::Failed => {
                contents.against_registry.faults.get(&package).copied().unwrap_or(Cause::Unreadable)
            }
            Unread::NotInSnapshot => Cause::NotInSnapshot,
        })
    }

    /// The parts of a package that differ from those in an earlier build, the largest first.
    pub(crate) fn changes_inside(&self, old: &Self, package: &str) -> Result<Vec<ChangedPart>> {
        contents::changes(old.package_sources()?, self.package_sources()?, package)
    }

    /// Whether [`Self::contents_unless_stopped`] would answer at once.
    pub(crate) fn has_settled_contents(&self) -> bool {
        self.content.contents.is_settled()
    }

    /// One for each reason for which the pass could not read packages. None until it has run.
    pub(crate) fn contents_warnings(&self) -> &[String] {
        let contents = self.has_settled_contents().then(|| self.contents_unless_stopped());
        contents.flatten().map_or(&[], Contents::warnings)
    }

    fn read_contents(&self, progress: &Progress) -> Result<Contents> {
        match self.info().kind {
            BuildKind::Snapshot => Ok(Contents::unread(self.registry(), Unread::NotInSnapshot)),
            BuildKind::Editor => Ok(Contents::unread(self.registry(), Unread::NotCooked)),
            kind => {
                // A cook inside the editor can record sizes that match no file.
                let trusts_sizes = kind != BuildKind::EditorCook
                    && self.registry().size_origin() == Some(crate::registry::Origin::Recorded);
                let mut contents = Contents::read(
                    self.package_sources()?,
                    self.registry(),
                    trusts_sizes,
                    progress,
                )?;
                contents.reword_warnings(|warning| self.local_paths.shorten(warning));
                Ok(contents)
            }
        }
    }

    pub(crate) fn package_sources(&self) -> Result<&Sources> {
        if self.is_snapshot() {
            return Err(Error::Refused {
                path: self.info().path.clone(),
                cause: "a snapshot holds no package's bytes. Open the build itself".to_owned(),
            });
        }
        let content = &self.content;
        if let Some(sources) = content.package_sources.get() {
            return Ok(sources);
        }
        let mounts_are_the_cook = matches!(self.info().storage, Storage::Cooked { .. })
            && !self.mounts().has_containers();
        let cook = content.loose_cook.as_ref().filter(|_| !mounts_are_the_cook);
        let sources = Sources::new(self.mounts(), cook)?;
        Ok(content.package_sources.get_or_init(|| sources))
    }
}
