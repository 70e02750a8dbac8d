//! The three sizes of a build, and the tree that explains every byte of it.

use std::borrow::Cow;

use super::size_tree::SizeTree;
use crate::project::size::{Coverage, SizeParts};
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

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
    /// The packages, before compression; `None` if the registry has no sizes.
    pub cooked_bytes: Option<u64>,
    /// All that the containers take; `None` if there are none.
    pub shipped_bytes: Option<u64>,
    /// Every file that a player gets, without debug symbols and staging manifests. For an app package
    /// it is the file itself. It is `None` for a build that was neither staged nor packaged.
    pub install_bytes: Option<u64>,
    /// What limits these figures, in sentences.
    pub notes: Vec<String>,
    /// Whether the install size counts something that is not there, or lacks something.
    pub(crate) is_install_uncertain: bool,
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
        Ok(Self::new(build, build.size_parts(progress)?))
    }

    /// `None` if reading the build's files has been cancelled.
    pub(crate) fn unless_stopped(build: &Build) -> Option<Self> {
        Some(Self::new(build, build.size_parts_unless_stopped()?))
    }

    fn new(build: &Build, parts: &SizeParts) -> Self {
        let (registry, shipped_bytes) = (build.registry(), build.container_bytes());
        let is_older_snapshot = parts.coverage == Coverage::Cooked && build.has_shipped_sizes();
        let older = is_older_snapshot.then(|| "This snapshot does not hold the size tree of its containers. Make a new one from the build.".to_owned());
        Self {
            coverage: parts.coverage,
            cooked_bytes: registry
                .has_sizes()
                .then(|| registry.total_size(registry.packages()).unwrap_or(0)),
            shipped_bytes,
            install_bytes: parts.install_bytes,
            notes: parts.notes.iter().cloned().chain(older).collect(),
            is_install_uncertain: !parts.gaps.is_empty(),
            tree: SizeTree::of_parts(parts),
        }
    }

    /// The top of the tree.
    pub fn all(&self) -> SizePart<'_> {
        SizePart { tree: &self.tree, branch: 0 }
    }

    /// The bytes of the whole tree; `None` if the build tells no size at all.
    pub fn total_bytes(&self) -> Option<u64> {
        Some(self.all().bytes())
            .filter(|_| self.coverage != Coverage::Cooked || self.cooked_bytes.is_some())
    }
}

impl<'a> SizePart<'a> {
    /// Such as `Shaders`, a folder, a file or an asset. `build` is the one that was measured.
    pub fn name(self, build: &'a Build) -> Cow<'a, str> {
        self.tree.name(build, self.branch)
    }

    /// Its size.
    pub fn bytes(self) -> u64 {
        self.tree.branches[self.branch].bytes
    }

    /// Whether some of its bytes were scaled inside a compressed archive, or lie in an absent `.ucas`.
    pub fn is_estimate(self) -> bool {
        self.tree.branches[self.branch].is_estimate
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
