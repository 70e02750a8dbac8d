//! Estimates a patch from the packages that differ, where a build has no containers to compare.

use foldhash::HashSet;

use super::side::Side;
use super::{Patch, PatchCause, PatchItem};
use crate::audit::Diff;
use crate::{Cause, Value};

pub(super) fn estimate(diff: &Diff, sides: &[Side<'_>; 2]) -> Patch {
    let mut patch = Patch {
        whole: Value::known_or(diff.patch_bytes, || Cause::Sizes)
            .estimated(Some(Cause::Containers)),
        is_compressed: diff.patch_is_compressed,
        ..Patch::default()
    };
    let reason = sides.iter().find_map(Side::lack_of_containers);
    let reason = reason.as_deref().unwrap_or("the old build is a DLC");
    patch.lacks(Cause::Containers, match diff.patch_bytes {
        Some(_) => format!(
            "The patch is estimated from the registries, because {reason}. Each package counts whole."
        ),
        None => format!("The patch is unknown, because {reason} and a registry has no sizes."),
    });
    let lists = [
        (&diff.added, PatchCause::AddedPackages),
        (&diff.changed, PatchCause::ChangedPackages),
        (&diff.moved, PatchCause::MovedPackages),
    ];
    let mut seen = HashSet::default();
    for (list, cause) in lists {
        for difference in list.iter().filter(|difference| seen.insert(&difference.package)) {
            let name = difference.package.clone();
            match difference.patch_bytes.filter(|_| diff.patch_bytes.is_some()) {
                Some(bytes) => patch.items.push(PatchItem::new(name, cause, bytes)),
                None => patch.uncounted.push(name),
            }
        }
    }
    patch
}
