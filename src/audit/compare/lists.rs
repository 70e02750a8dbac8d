//! The lists of a comparison, as plain data.

use crate::Caveat;
use crate::audit::ReferenceKind;

/// One cooked package that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Its long name.
    pub package: String,
    /// The class of its main asset.
    pub class: String,
    /// `None` if it is not in that build, or has no size there.
    pub old_bytes: Option<u64>,
    /// The same for the new build.
    pub new_bytes: Option<u64>,
    /// Empty if it is not in that build.
    pub old_chunks: Vec<i32>,
    /// The same for the new build.
    pub new_chunks: Vec<i32>,
    /// What its own files add to the patch. Only the lists of a patch have it.
    pub(crate) patch_bytes: Option<u64>,
    /// For an added package: the new reference that leads to it. `None` if it is a root itself.
    pub reason: Option<NewReference>,
    /// For an added package: the removed one of the same name and class, if there is just one.
    pub moved_from: Option<String>,
    /// For a removed package: why it is gone, if the builds tell.
    pub(crate) removal: Option<String>,
}

/// A reference that the old build did not follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewReference {
    /// A package that both builds have, or else a new root.
    pub from: String,
    /// An added package.
    pub to: String,
    /// Hard or soft.
    pub kind: ReferenceKind,
}

/// What changed from one build to another. Each list has the largest first.
///
/// ```
/// use cookscope::audit::Diff;
///
/// let project = cookscope::sample::project()?;
/// let open = |id| project.open(project.find_build(id)?, &Default::default(), &Default::default());
/// let diff = Diff::of(&open("Windows@1.0")?, &open("Windows")?);
/// assert_eq!(diff.added[0].reason.as_ref().unwrap().from, "/Game/Maps/Refinery");
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// Cooked only in the new build.
    pub added: Vec<Difference>,
    /// Cooked only in the old one.
    pub removed: Vec<Difference>,
    /// With another size or cooked hash.
    pub changed: Vec<Difference>,
    /// In other chunks. These may be changed as well.
    pub moved: Vec<Difference>,
    /// `None` unless both builds have sizes.
    pub disk_bytes_delta: Option<i64>,
    /// By class.
    pub classes: Vec<Shift>,
    /// By the first two parts of the folder.
    pub folders: Vec<Shift>,
    /// By chunk. A package counts in each of its chunks.
    pub chunks: Vec<Shift>,
    /// The added packages by their [reason](Difference::reason).
    pub references: Vec<Shift>,
    /// What limits the comparison.
    pub caveats: Vec<Caveat>,
    /// The place among those of the one that no longer holds once the files themselves are compared.
    pub(in crate::audit::compare) caveat_on_hashes: Option<usize>,
}

impl Difference {
    /// By how much it grew; `None` if it has no size.
    pub fn bytes_delta(&self) -> Option<i64> {
        self.old_bytes.or(self.new_bytes)?;
        Some(self.new_bytes.unwrap_or(0).cast_signed() - self.old_bytes.unwrap_or(0).cast_signed())
    }
}

/// How one folder, class or chunk differs, or what one new reference brings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shift {
    /// Which one.
    pub name: String,
    /// How many of its packages differ.
    pub packages: usize,
    /// By how much it grew; `None` without sizes.
    pub bytes_delta: Option<i64>,
    /// Its part of the patch. Only the lists of a patch have it.
    pub(crate) patch_bytes: Option<u64>,
}
