//! What differs between two builds. Packages are matched by name.

use std::collections::VecDeque;

use foldhash::HashMap;
use serde::Serialize;

use super::subtotals::UnknownBytes;
use crate::audit::links::why::kind_of;
use crate::audit::{Measure, Node, ReferenceKind, Shift};
use crate::caveat::Input;
use crate::name::PackageName;
use crate::registry::PackageId;
use crate::{Build, Cause, Caveat};

pub(super) const NO_HASHES: &str =
    "There are no cooked hashes to compare, so a change that keeps the size is not seen.";

/// One cooked package that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
    /// What it adds to a patch; `None` if its size is unknown.
    pub patch_bytes: Option<u64>,
    /// For an added package: the new reference that leads to it. `None` if it is a root itself.
    pub reason: Option<NewReference>,
    /// For an added package: the removed one of the same name and class, if there is just one.
    pub moved_from: Option<String>,
}

/// A reference that the old build did not follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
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
    /// An estimate: each added or changed package whole, once for each of its chunks, and each other
    /// package once for each chunk that is new to it. Shaders and other files are not counted:
    /// [`Patch`](crate::audit::Patch) has those.
    pub patch_bytes: Option<u64>,
    /// Whether that goes by sizes in the new build's containers, and not by cooked ones.
    pub patch_is_compressed: bool,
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
}

impl Difference {
    /// By how much it grew; `None` if it has no size.
    pub fn bytes_delta(&self) -> Option<i64> {
        self.old_bytes.or(self.new_bytes)?;
        Some(self.new_bytes.unwrap_or(0).cast_signed() - self.old_bytes.unwrap_or(0).cast_signed())
    }
}

fn twin(from: &Build, package: PackageId, to: &Build) -> Option<PackageId> {
    to.registry().find(&from.registry().name(package)).filter(|&twin| to.registry().ships(twin))
}

/// For each added package, the reference by which the nearest old package or new root leads to it.
pub(crate) fn reasons(new: &Build, added: &[PackageId]) -> HashMap<PackageId, NewReference> {
    let (registry, is_added) =
        (new.registry(), foldhash::HashSet::from_iter(added.iter().copied()));
    let (mut entries, mut open) = (HashMap::default(), VecDeque::new());
    let has_old = |&to: &PackageId| {
        registry
            .needed_by(to)
            .filter(|from| !is_added.contains(from))
            .min_by_key(|&from| registry.name(from))
            .map(|from| (from, to))
    };
    let roots = added.iter().filter(|&&root| new.retention().is_root(root));
    let from_roots = roots.flat_map(|&root| registry.needs(root).map(move |to| (root, to)));
    // What an old package newly refers to is explained by that, even if a new root needs it too.
    for starts in [added.iter().filter_map(has_old).collect::<Vec<_>>(), from_roots.collect()] {
        open.extend(starts.into_iter().map(|entry| (entry.1, entry)));
        while let Some((package, entry)) = open.pop_front() {
            if is_added.contains(&package)
                && !new.retention().is_root(package)
                && !entries.contains_key(&package)
            {
                entries.insert(package, entry);
                open.extend(registry.needs(package).map(|next| (next, entry)));
            }
        }
    }
    let named = |(from, to)| NewReference {
        from: registry.name(from).into_owned(),
        to: registry.name(to).into_owned(),
        kind: kind_of(registry, from, to),
    };
    entries.into_iter().map(|(package, entry)| (package, named(entry))).collect()
}

pub(super) fn difference(
    old: (&Build, Option<PackageId>),
    new: (&Build, Option<PackageId>),
    is_changed: bool,
    is_compressed: bool,
) -> Option<Difference> {
    let (build, package) = new.1.map(|id| (new.0, id)).or(old.1.map(|id| (old.0, id)))?;
    let [(old_bytes, old_chunks), (new_bytes, new_chunks)] = [old, new].map(|(build, id)| {
        (
            id.and_then(|id| build.registry().size(id)),
            id.map_or(Vec::new(), |id| build.management().chunks(id).to_vec()),
        )
    });
    let copies = match new.1 {
        None => 0,
        Some(_) if is_changed => new_chunks.len().max(1),
        Some(_) => new_chunks.iter().filter(|chunk| !old_chunks.contains(chunk)).count(),
    };
    let each = new.1.and_then(|id| new.0.winning_bytes(id)).filter(|_| is_compressed).or(new_bytes);
    Some(Difference {
        package: build.registry().name(package).into_owned(),
        class: Node::Package(package).class(build).unwrap_or_default().to_owned(),
        patch_bytes: each
            .or((copies == 0).then_some(0))
            .map(|each| each.saturating_mul(copies as u64)),
        old_bytes,
        new_bytes,
        old_chunks,
        new_chunks,
        reason: None,
        moved_from: None,
    })
}

impl Diff {
    /// Compares the cooked packages of two builds. Where just one is a DLC, it is laid over the other.
    pub fn of(old: &Build, new: &Build) -> Self {
        let (before, after) = (old.registry(), new.registry());
        let cooked = |build: &Build| {
            build
                .registry()
                .packages()
                .filter(|&id| build.registry().is_cooked(id))
                .collect::<Vec<_>>()
        };
        let (mut diff, mut added, mut has_hashes) = (Self::default(), Vec::new(), false);
        // Stale or partial containers would mix two kinds of size.
        diff.patch_is_compressed = new.has_shipped_sizes()
            && cooked(new)
                .iter()
                .all(|&id| new.winning_bytes(id).is_some() || after.size(id) == Some(0));
        let has_sizes = Measure::Cooked.is_known(old) && Measure::Cooked.is_known(new);
        let entry = |from, to, is_changed| {
            difference((old, from), (new, to), is_changed, diff.patch_is_compressed)
        };
        // A DLC lies over its base game, so what only the base has is there on both sides.
        let [old_is_dlc, new_is_dlc] = [old, new].map(|build| build.info().is_dlc());
        let (keeps_old, keeps_new) = (new_is_dlc && !old_is_dlc, old_is_dlc && !new_is_dlc);
        let (mut changed, mut moved) = (Vec::new(), Vec::new());
        for package in cooked(new) {
            let Some(twin) = twin(new, package, old) else {
                added.extend((!keeps_new).then_some(package));
                continue;
            };
            let hashes = before.cooked_hash(twin).zip(after.cooked_hash(package));
            has_hashes |= hashes.is_some();
            let is_changed =
                before.size(twin).zip(after.size(package)).is_some_and(|(a, b)| a != b)
                    || hashes.is_some_and(|(a, b)| a != b);
            let [from, to] = [old.management().chunks(twin), new.management().chunks(package)];
            changed.extend(is_changed.then(|| entry(Some(twin), Some(package), true)).flatten());
            moved.extend(
                (from != to && !from.is_empty() && !to.is_empty())
                    .then(|| entry(Some(twin), Some(package), is_changed))
                    .flatten(),
            );
        }
        let removed = cooked(old)
            .into_iter()
            .filter(|&id| !keeps_old && twin(old, id, new).is_none())
            .filter_map(|id| entry(Some(id), None, false))
            .collect();
        let mut reasons = if after.has_graph() { reasons(new, &added) } else { HashMap::default() };
        let added = added
            .iter()
            .filter_map(|id| {
                Some(Difference { reason: reasons.remove(id), ..entry(None, Some(*id), true)? })
            })
            .collect();
        (diff.added, diff.removed, diff.changed, diff.moved) = (added, removed, changed, moved);

        let total = |build: &Build, other: &Build, is_base: bool| {
            let counted = build
                .registry()
                .packages()
                .filter(|&id| !is_base || twin(build, id, other).is_some());
            Measure::Cooked.reader(build).sum(counted).number().unwrap_or(0).cast_signed()
        };
        diff.disk_bytes_delta = has_sizes
            .then(|| total(new, old, keeps_new).saturating_sub(total(old, new, keeps_old)));
        let notes = [
            (
                keeps_old || keeps_new,
                "One build is a DLC, which lies over its base game. This compares the game with and without it.",
            ),
            (!has_sizes, "One build has no sizes, so changed packages cannot be told."),
            (has_sizes && !has_hashes, NO_HASHES),
            (
                has_sizes && before.size_origin() != after.size_origin(),
                "The two builds measure sizes in different ways, so packages can differ for that alone.",
            ),
            (
                has_sizes && ([old, new].iter().any(|build| build.cause(Input::Sizes).is_some())),
                "The size of some cooked packages is unknown, so the totals leave them out.",
            ),
            (
                old.cause(Input::Packages).is_some(),
                "The old build was not read whole, so a package that seems added may have been in it.",
            ),
            (
                new.cause(Input::Packages).is_some(),
                "The new build was not read whole, so a package that seems removed may be in it.",
            ),
            (
                !after.has_graph(),
                "The new build has no references, so the reasons for additions are unknown.",
            ),
        ];
        diff.caveats.extend(
            notes
                .into_iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, note)| Caveat::new(Cause::Other, note)),
        );
        diff.note_renames();
        diff.sum_up(has_sizes, UnknownBytes::AreLeftOut);
        diff
    }

    /// Whether no package differs.
    pub fn is_empty(&self) -> bool {
        [&self.added, &self.removed, &self.changed, &self.moved].iter().all(|list| list.is_empty())
    }

    fn note_renames(&mut self) {
        let key = |difference: &Difference| {
            format!("{} {}", difference.class, PackageName(&difference.package).short_name())
                .to_ascii_lowercase()
        };
        let mut gone: HashMap<String, Option<&str>> = HashMap::default();
        for difference in &self.removed {
            gone.entry(key(difference))
                .and_modify(|only| *only = None)
                .or_insert(Some(&difference.package));
        }
        self.added.iter_mut().for_each(|difference| {
            difference.moved_from = gone.get(&key(difference)).copied().flatten().map(str::to_owned)
        });
    }
}
