//! What differs between two builds. Packages are matched by name.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::lists::{Diff, Difference, NewReference};
use crate::audit::links::why::kind_of;
use crate::audit::{Measure, Node};
use crate::caveat::Input;
use crate::name::PackageName;
use crate::registry::PackageId;
use crate::{Build, Cause, Caveat};

pub(super) const NO_HASHES: &str =
    "There are no cooked hashes to compare, so a change that keeps the size is not seen.";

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
) -> Option<Difference> {
    let (build, package) = new.1.map(|id| (new.0, id)).or(old.1.map(|id| (old.0, id)))?;
    let [(old_bytes, old_chunks), (new_bytes, new_chunks)] = [old, new].map(|(build, id)| {
        (
            id.and_then(|id| build.registry().size(id)),
            id.map_or(Vec::new(), |id| build.management().chunks(id).to_vec()),
        )
    });
    Some(Difference {
        package: build.registry().name(package).into_owned(),
        class: Node::Package(package).class(build).unwrap_or_default().to_owned(),
        patch_bytes: None,
        old_bytes,
        new_bytes,
        old_chunks,
        new_chunks,
        reason: None,
        moved_from: None,
        removal: None,
    })
}

impl Diff {
    /// Compares the cooked packages of two builds. Where just one is a DLC, it is laid over the other.
    pub fn of(old: &Build, new: &Build) -> Self {
        let (before, after) = (old.registry(), new.registry());

        let (mut diff, mut added, mut has_hashes) = (Self::default(), Vec::new(), false);
        let has_sizes = Measure::Cooked.is_known(old) && Measure::Cooked.is_known(new);
        let entry = |from, to| difference((old, from), (new, to));
        // A DLC lies over its base game, so what only the base has is there on both sides.
        let [old_is_dlc, new_is_dlc] = [old, new].map(|build| build.info().is_dlc());
        let (keeps_old, keeps_new) = (new_is_dlc && !old_is_dlc, old_is_dlc && !new_is_dlc);
        let (mut changed, mut moved) = (Vec::new(), Vec::new());
        for package in after.cooked_packages() {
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
            if is_changed {
                changed.extend(entry(Some(twin), Some(package)));
            }
            if from != to && !from.is_empty() && !to.is_empty() {
                moved.extend(entry(Some(twin), Some(package)));
            }
        }
        let removed = Vec::from_iter(
            before.cooked_packages().filter(|&id| !keeps_old && twin(old, id, new).is_none()),
        );
        let causes = super::removals::causes(old, new, &removed);
        let removed = removed
            .iter()
            .zip(causes)
            .filter_map(|(&id, removal)| Some(Difference { removal, ..entry(Some(id), None)? }))
            .collect();
        let mut reasons = if after.has_graph() { reasons(new, &added) } else { HashMap::default() };
        let added = added
            .iter()
            .filter_map(|id| {
                Some(Difference { reason: reasons.remove(id), ..entry(None, Some(*id))? })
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
        // With sizes, only the note on a DLC comes before that on hashes.
        diff.caveat_on_hashes =
            (has_sizes && !has_hashes).then_some(usize::from(keeps_old || keeps_new));
        diff.caveats.extend(
            notes
                .into_iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, note)| Caveat::new(Cause::Other, note)),
        );
        diff.note_renames();
        diff.sum_up();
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
        let moves = HashMap::from_iter(self.added.iter().filter_map(|new| {
            Some((new.moved_from.as_deref()?, PackageName(&new.package).folder()))
        }));
        for old in &mut self.removed {
            if let Some(folder) = moves.get(&*old.package) {
                old.removal = Some(format!("moved to {folder}"));
            }
        }
    }
}
