//! The package lists that people are shown beside a patch, so that its figures and theirs agree.

use foldhash::{HashMap, HashSet};

use super::{Patch, PatchBasis, PatchCause, PatchPart};
use crate::Build;
use crate::audit::compare::diff::difference;
use crate::audit::{Diff, Difference};

impl Diff {
    /// Lists each package once, and leaves the size in the patch unknown for all but removed ones.
    pub(crate) fn unpriced(&self) -> Self {
        self.clone().priced_by(|_| None)
    }

    fn priced_by(mut self, bytes: impl Fn(&Difference) -> Option<u64>) -> Self {
        let changed: HashSet<&str> = self.changed.iter().map(|one| one.package.as_str()).collect();
        self.moved.retain(|difference| !changed.contains(difference.package.as_str()));
        for difference in self.added.iter_mut().chain(&mut self.changed).chain(&mut self.moved) {
            difference.patch_bytes = bytes(difference);
        }
        self.removed.iter_mut().for_each(|removed| removed.patch_bytes = Some(0));
        self.sum_up();
        self
    }
}

/// Gives each package its own bytes in the patch, and adds those whose change only their files show.
pub(super) fn priced(diff: &Diff, patch: &Patch, old: &Build, new: &Build) -> Diff {
    let packages = || patch.items.iter().filter(|item| item.cause.part() == PatchPart::Packages);
    let mut listed = diff.clone();
    if patch.basis == PatchBasis::Content {
        if let Some(at) = listed.caveat_on_hashes.take() {
            listed.caveats.remove(at);
        }
        let known: HashSet<&str> =
            diff.added.iter().chain(&diff.changed).map(|one| one.package.as_str()).collect();
        let unseen = packages().filter(|item| {
            item.cause == PatchCause::ChangedPackages && !known.contains(&*item.name)
        });
        listed.changed.extend(unseen.filter_map(|item| {
            let [from, to] = [old, new].map(|build| (build, build.registry().find(&item.name)));
            difference(from, to)
        }));
    }
    let own_bytes: HashMap<&str, u64> =
        packages().map(|item| (&*item.name, item.bytes - item.shader_bytes)).collect();
    let uncounted: HashSet<&str> = patch.uncounted.iter().map(String::as_str).collect();
    listed.priced_by(|Difference { package, .. }| {
        let bytes = own_bytes.get(package.as_str()).copied().unwrap_or(0);
        (!uncounted.contains(package.as_str())).then_some(bytes)
    })
}
