//! The three sizes of a build, and the tree that explains every byte of it.

use std::borrow::Cow;

use super::parts::Coverage;
use super::tree::SizeTree;
use crate::registry::PackageId;
use crate::{Build, Cause, Caveat, Progress, Result, Value};

/// What a build takes, from the whole download down to single files and packages.
///
/// ```
/// use cookscope::audit::BuildSize;
///
/// let project = cookscope::sample::project()?;
/// let build = project.open(&project.builds()[0], &Default::default(), &Default::default())?;
/// let size = BuildSize::of(&build, &Default::default())?;
/// assert_eq!(size.all().parts().map(|part| part.bytes()).sum::<u64>(), size.all().bytes());
/// assert!(size.all().parts().any(|part| part.name(&build) == "Movies"));
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct BuildSize {
    /// What [the tree](Self::all) counts.
    pub coverage: Coverage,
    /// The packages, before compression.
    pub cooked: Value,
    /// All that the containers take.
    pub shipped: Value,
    /// Every file that one player gets, without debug symbols and staging manifests. A zip counts
    /// unpacked, and an app package as it is downloaded.
    pub install: Value,
    /// What limits these figures, beyond the build's [warnings](Build::warnings).
    pub caveats: Vec<Caveat>,
    pub(crate) tree: SizeTree,
}

/// One part of a [`BuildSize`]. Its own parts add up to it exactly.
#[derive(Clone, Copy, Debug)]
pub struct SizePart<'a> {
    tree: &'a SizeTree,
    branch: usize,
}

impl BuildSize {
    /// Lists the build's files and reads its [shaders](Build::shaders). Later calls reuse both.
    pub fn of(build: &Build, progress: &Progress) -> Result<Self> {
        let parts = super::tally::read(build, progress)?;
        let is_older_snapshot = parts.coverage == Coverage::Cooked && build.has_shipped_sizes();
        let older = is_older_snapshot.then(|| Caveat::new(Cause::NotInSnapshot, "This snapshot does not hold the size tree of its containers. Make a new one from the build."));
        Ok(Self {
            coverage: parts.coverage,
            cooked: build.cooked_total(),
            shipped: build.shipped_total(),
            install: parts.install,
            caveats: parts.caveats.iter().cloned().chain(older).collect(),
            tree: SizeTree::of_parts(parts),
        })
    }

    /// The top of the tree.
    pub fn all(&self) -> SizePart<'_> {
        SizePart { tree: &self.tree, branch: 0 }
    }

    /// The bytes of the whole tree; `None` if the build tells no size at all.
    pub fn total_bytes(&self) -> Option<u64> {
        Some(self.all().bytes())
            .filter(|_| self.coverage != Coverage::Cooked || self.cooked.number().is_some())
    }
}

impl<'a> SizePart<'a> {
    /// Such as `Shaders`, a folder, a file or an asset. `build` is the one that was measured.
    pub fn name(self, build: &'a Build) -> Cow<'a, str> {
        self.tree.name(build, self.branch)
    }

    /// Its size.
    pub fn bytes(self) -> u64 {
        self.size().counted()
    }

    /// The same with its status. It is an estimate inside a compressed archive or an absent `.ucas`.
    pub fn size(self) -> Value {
        self.tree.branches[self.branch].size
    }

    /// The package whose own bytes, or whose share of the shaders, it is.
    pub fn package(self) -> Option<PackageId> {
        self.tree.branches[self.branch].package
    }

    /// What it is made of, the largest first.
    pub fn parts(self) -> impl ExactSizeIterator<Item = Self> {
        self.tree.children(self.branch).iter().map(move |&branch| Self { branch, ..self })
    }

    /// The largest file or package in it.
    pub(crate) fn largest_leaf(self) -> Self {
        Self { branch: self.tree.largest_leaf(self.branch), ..self }
    }
}
