//! The patch from one build to another: what a `_P` container would hold, and why.

mod blocks;
mod by_content;
mod by_registry;
mod cause;
mod listed;
mod loose;
mod owner;
mod real;
mod shaders;
mod side;

use std::cmp::Reverse;

pub(crate) use blocks::changed_block_bytes;
pub use cause::{PatchCause, PatchItem, PatchPart};
use owner::Owners;
pub use real::{RealItem, RealPatch};
use side::Side;

use super::lists::Diff;
use crate::name::fold;
use crate::{Build, Cause, Caveat, Error, Progress, Result, Value};

/// How the two builds of a [`Patch`] were compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatchBasis {
    /// File by file, in both builds' containers. A partial figure is then a lower bound.
    Content,
    /// By the sizes and hashes of whole packages, because a build has no containers. It is an estimate.
    #[default]
    Registries,
}

/// What a player who has one build must download to get another.
///
/// ```
/// use cookscope::audit::{Patch, PatchCause};
///
/// let (project, progress) = (cookscope::sample::project()?, &Default::default());
/// let open = |id| project.open(project.find_build(id)?, &Default::default(), progress);
/// let patch = Patch::of(&open("Windows@1.0")?, &open("Windows")?, progress)?;
/// assert_eq!(patch.items[0].name, "/Game/Developers/Scratch/T_Placeholder_2K");
/// assert!(patch.bytes_of(PatchCause::AddedPackages) > patch.bytes_of(PatchCause::ChangedPackages));
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch {
    /// The stored size of every file or chunk that is new or differs: what `_P` containers would hold,
    /// and the programs and movies beside them. If it is not exact, the [caveats](Self::caveats) say why.
    pub whole: Value,
    /// How the builds were compared.
    pub basis: PatchBasis,
    /// Whether the sizes are those in the new build's containers, and not cooked ones.
    pub is_compressed: bool,
    /// The most that a store needs: the 1 MiB blocks of the new build's containers that the old
    /// build's lack, and the files outside them that differ. `None` until
    /// [`Self::with_blocks`], and unless both builds' bytes are at hand.
    pub block_bytes: Option<u64>,
    /// What shader libraries and their code take of the patch, if that is known.
    pub shader_bytes: Option<u64>,
    /// The same if only the new shaders and the tables that differ are sent.
    pub least_shader_bytes: Option<u64>,
    /// What it holds, the largest first. They add up to the whole, and a package appears once.
    pub items: Vec<PatchItem>,
    /// The packages that differ, but whose part of the patch is unknown. Sorted.
    pub uncounted: Vec<String>,
    /// The `_P` containers that the new build has and the old one has not.
    pub real: Option<RealPatch>,
    /// What limits the figures.
    pub caveats: Vec<Caveat>,
    /// Whether the files outside the containers were compared.
    has_loose_files: bool,
    /// Why the blocks cannot be compared, as the end of a sentence.
    pub(crate) block_obstacle: Option<String>,
    /// The package lists as people are shown them, with this patch's sizes.
    pub(crate) listed: Diff,
    causes: Vec<(PatchCause, u64)>,
}

impl Patch {
    /// Reads indexes, hashes and shader tables, but a file's content only if no hash can decide.
    /// It fails only if it is cancelled: what cannot be read makes it partial.
    pub fn of(old: &Build, new: &Build, progress: &Progress) -> Result<Self> {
        Self::from_diff(&Diff::of(old, new), old, new, progress)
    }

    /// The same where the packages have been compared already.
    pub(crate) fn from_diff(
        diff: &Diff,
        old: &Build,
        new: &Build,
        progress: &Progress,
    ) -> Result<Self> {
        let (sides, owners) = ([Side::of(old, "old"), Side::of(new, "new")], Owners::of(new));
        // Taking a DLC away sends nothing, though its containers have none of the base game's files.
        let removes_dlc = old.info().is_dlc() && !new.info().is_dlc();
        let (mut patch, changed_containers) =
            if sides.iter().all(Side::has_containers) && !removes_dlc {
                by_content::compare(diff, &sides, &owners, progress)?
            } else {
                (by_registry::estimate(diff, &sides, new), Default::default())
            };
        let has_shader_causes = shaders::explain(&mut patch, &sides, progress)?;
        patch.real = RealPatch::of(old, new, &changed_containers, &owners);
        patch.block_obstacle = sides.iter().find_map(Side::block_obstacle);
        loose::compare(&mut patch, old, new, progress)?;
        patch.sum_up(has_shader_causes);
        patch.listed = listed::priced(diff, &patch, old, new);
        Ok(patch)
    }

    /// Adds [`Self::block_bytes`], for which it reads every byte of both builds' containers.
    /// It fails only if it is cancelled.
    pub fn with_blocks(mut self, old: &Build, new: &Build, progress: &Progress) -> Result<Self> {
        if self.block_obstacle.is_none() {
            match changed_block_bytes(old, new, progress) {
                Ok(bytes) => self.block_bytes = Some(self.with_loose_files(bytes)),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => {
                    self.block_obstacle =
                        Some(old.local_paths.shorten(&new.local_paths.shorten(&error.to_string())))
                }
            }
        }
        Ok(self)
    }

    /// The bytes that one cause brings; `None` if it was not measured. Those that were add up to
    /// [`Self::whole`].
    pub fn bytes_of(&self, cause: PatchCause) -> Option<u64> {
        self.causes.iter().find(|known| known.0 == cause).map(|known| known.1)
    }

    /// The same for all the causes of one part.
    pub(crate) fn bytes_of_part(&self, part: PatchPart) -> Option<u64> {
        let of_part = self.causes.iter().filter(|(cause, _)| cause.part() == part);
        of_part.map(|known| known.1).reduce(u64::saturating_add)
    }

    /// The causes that bring any bytes, the largest first.
    pub(crate) fn causes(&self) -> impl Iterator<Item = (PatchCause, u64)> {
        self.causes.iter().copied().filter(|&(_, bytes)| bytes > 0)
    }

    /// The bytes of the changed blocks, with those of the files outside the containers.
    pub(crate) fn with_loose_files(&self, block_bytes: u64) -> u64 {
        block_bytes.saturating_add(self.bytes_of(PatchCause::LooseFiles).unwrap_or(0))
    }

    /// Records that something is left out.
    fn lacks(&mut self, cause: Cause, message: String) {
        if self.basis == PatchBasis::Content {
            self.whole = self.whole.at_least(Some(cause));
        }
        self.caveats.push(Caveat::new(cause, message));
    }

    fn sum_up(&mut self, has_shader_causes: bool) {
        self.items.retain(|item| item.bytes > 0 && self.whole.number().is_some());
        self.items.sort_by(|a, b| b.bytes.cmp(&a.bytes).then_with(|| fold::cmp(&a.name, &b.name)));
        self.uncounted.sort_by(|a, b| fold::cmp(a, b));
        let is_measured = |cause: &PatchCause| match cause.part() {
            _ if self.whole.number().is_none() => false,
            PatchPart::Packages => true,
            PatchPart::Shaders if *cause == PatchCause::OtherShaderData => {
                self.shader_bytes.is_some()
            }
            PatchPart::Shaders => has_shader_causes,
            PatchPart::OtherFiles => self.basis == PatchBasis::Content,
            PatchPart::LooseFiles => self.has_loose_files,
        };
        let bytes_of = |cause| total(self.items.iter().map(|item| item.bytes_of(cause)));
        let measured = PatchCause::ALL.into_iter().filter(is_measured);
        self.causes = measured.map(|cause| (cause, bytes_of(cause))).collect();
        self.causes.sort_by_key(|&(_, bytes)| Reverse(bytes));
        self.whole = self.whole.map(|_| total(self.items.iter().map(|item| item.bytes)));
    }
}

/// An index can claim any size, so no sum may overflow.
fn total(sizes: impl IntoIterator<Item = u64>) -> u64 {
    sizes.into_iter().fold(0, u64::saturating_add)
}
