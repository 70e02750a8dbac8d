//! The insides of an opened build's packages: one on demand, or all of them in one pass.

use super::pass::Unread;
use super::{Contents, Nanite, PackageContents, PackageSummary, Sources, tags};
use crate::audit::figure::Pass;
use crate::caveat::Input;
use crate::format::registry::Version;
use crate::registry::{Origin, PackageId};
use crate::{Build, BuildKind, Cause, Progress, Result};

pub(crate) static PASS: Pass = Pass {
    run: |build, progress| read(build, progress).map(drop),
    has_run: |build| known(build).is_some(),
};

impl Build {
    /// What a cooked package holds. It reads the header, and the exports that are textures, sounds or
    /// meshes. Of bulk data it reads only the end of a streamed Ogg sound, which states its length.
    ///
    /// It fails if the package's bytes are not at hand, as with a snapshot or a registry alone.
    pub fn inspect(&self, package: PackageId) -> Result<PackageContents> {
        inspect(self, package, &Progress::default())
    }
}

pub(crate) fn inspect(
    build: &Build,
    package: PackageId,
    progress: &Progress,
) -> Result<PackageContents> {
    let mut contents = Sources::of(build, progress)?.inspect(&build.registry().name(package))?;
    let is_engine_4 =
        build.registry().version().is_some_and(|version| version < Version::PACKAGE_VERSIONS.0);
    if let [mesh] = &mut contents.meshes[..] {
        mesh.nanite = match tags::nanite_triangles(build, package) {
            Some(count) => Nanite::Triangles(count),
            None if is_engine_4 || tags::tagged_triangles(build, package).is_some() => {
                Nanite::Unused
            }
            None => mesh.nanite,
        };
    }
    Ok(contents)
}

/// Whether the files that [`inspect`] would read are at hand.
pub(crate) fn has_bytes(build: &Build, package: PackageId, progress: &Progress) -> Result<bool> {
    Ok(!build.is_snapshot()
        && Sources::of(build, progress)?.find(&build.registry().name(package)).is_some())
}

/// A summary of every package. The first call reads them all, but for their bulk data.
pub(crate) fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Contents> {
    let registry = build.registry();
    build.content.cache.get_or_read(progress, || {
        let mut contents = match build.info().kind {
            BuildKind::Snapshot => Contents::unread(registry, Unread::NotInSnapshot),
            BuildKind::Editor => Contents::unread(registry, Unread::NotCooked),
            kind => {
                // A cook inside the editor can record sizes that match no file.
                let trusts_sizes = kind != BuildKind::EditorCook
                    && registry.size_origin() == Some(Origin::Recorded);
                Contents::read(Sources::of(build, progress)?, registry, trusts_sizes, progress)?
            }
        };
        contents.reword_warnings(|warning| build.local_paths.shorten(warning));
        Ok(noted(build, contents))
    })
}

pub(crate) fn known(build: &Build) -> Option<&Contents> {
    build.content.cache.get()
}

/// Gives a snapshot the summaries that it has stored.
pub(crate) fn restore(build: &Build, contents: Contents) {
    build.content.cache.get_or_make(|| noted(build, contents));
}

/// Tells the build's inventory which packages are not whole inside.
fn noted(build: &Build, contents: Contents) -> Contents {
    let inventory = &build.content.inventory;
    let of_containers = build.first_cause(&[Input::ContainerData, Input::Containers]);
    let fault = |package| {
        let (on_opening, found) =
            (inventory.fault(package), contents.against_registry.faults.get(&package).copied());
        match contents.of(package) {
            _ if build.takes_no_room(package) => on_opening,
            // The package was read from the loose cook, where the containers lack it.
            Ok(_) if on_opening == Some(Cause::NotShipped) => found,
            Err(Unread::NoFiles) => on_opening.or(of_containers).or(found),
            Err(Unread::Failed) => on_opening.or(found).or(Some(Cause::Unreadable)),
            _ => on_opening.or(found),
        }
    };
    inventory.faults_inside.get_or_init(|| build.registry().packages().map(fault).collect());
    contents
}

/// What the pass has kept of one package.
pub(crate) fn summary(build: &Build, package: PackageId) -> Result<&PackageSummary, Cause> {
    let contents = known(build).ok_or(Cause::NotRead)?;
    contents.of(package).map_err(|unread| match unread {
        Unread::NotCooked => Cause::NotCooked,
        Unread::NoFiles => Cause::PackageFiles,
        Unread::Failed => {
            contents.against_registry.faults.get(&package).copied().unwrap_or(Cause::Unreadable)
        }
        Unread::NotInSnapshot => Cause::NotInSnapshot,
    })
}

/// One warning for each reason for which the pass could not read packages. There is none until it has run.
pub(crate) fn warnings(build: &Build) -> &[String] {
    known(build).map_or(&[], Contents::warnings)
}
