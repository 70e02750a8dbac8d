//! Estimates a patch from the packages that differ, where a build has no containers to compare.

use foldhash::HashSet;

use super::{Patch, PatchCause, PatchItem, Side};
use crate::audit::Diff;
use crate::audit::compare::lists::Difference;
use crate::{Build, Cause, Value};

/// An added or changed package counts whole, once for each of its chunks. A moved one counts once for
/// each chunk that is new to it.
pub(super) fn estimate(diff: &Diff, sides: &[Side<'_>; 2], new: &Build) -> Patch {
    let (registry, has_sizes) = (new.registry(), diff.disk_bytes_delta.is_some());
    // Stale or partial containers would mix two kinds of size.
    let is_stored = |id| {
        !registry.is_cooked(id) || new.winning_bytes(id).is_some() || registry.size(id) == Some(0)
    };
    let is_compressed = new.has_shipped_sizes() && registry.packages().all(is_stored);
    let whole =
        Value::known_or(has_sizes.then_some(0), || Cause::Sizes).estimated(Some(Cause::Containers));
    let mut patch = Patch { whole, is_compressed, ..Patch::default() };
    let reason = sides.iter().find_map(Side::lack_of_containers);
    let reason = reason.as_deref().unwrap_or("the old build is a DLC");
    patch.lacks(Cause::Containers, if has_sizes { format!(
            "The patch is estimated from the registries, because {reason}. Each package counts whole.") } else { format!("The patch is unknown, because {reason} and a registry has no sizes.")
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
            let Difference { old_chunks, new_chunks, .. } = difference;
            let copies = match cause {
                PatchCause::MovedPackages => {
                    new_chunks.iter().filter(|chunk| !old_chunks.contains(chunk)).count()
                }
                _ => new_chunks.len().max(1),
            };
            let stored =
                registry.find(&name).filter(|_| is_compressed).and_then(|id| new.winning_bytes(id));
            let each = stored.or(difference.new_bytes).or((copies == 0).then_some(0));
            match each.filter(|_| has_sizes).map(|each| each.saturating_mul(copies as u64)) {
                Some(bytes) => patch.items.push(PatchItem::new(name, cause, bytes)),
                None => patch.uncounted.push(name),
            }
        }
    }
    patch
}
