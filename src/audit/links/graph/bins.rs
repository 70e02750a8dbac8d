//! Puts the many packages that a primary asset manages together by class or by folder.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::Build;
use crate::audit::Reference;
use crate::audit::table::group::top_folder;

/// Each bin's name and members. The largest bins come first, and the members keep their order.
pub(super) fn of(
    build: &Build,
    references: &[Reference],
    by_folder: bool,
) -> Vec<(String, Vec<Reference>)> {
    let mut bins = BTreeMap::<String, Vec<Reference>>::new();
    for reference in references {
        let name = if by_folder {
            top_folder(&reference.node.full_name(build)).to_owned()
        } else {
            reference.node.kind_label(build).into_owned()
        };
        bins.entry(name).or_default().push(*reference);
    }
    let mut bins = Vec::from_iter(bins);
    bins.sort_by_cached_key(|(_, members)| {
        Reverse(
            members
                .iter()
                .filter_map(|member| member.node.bytes(build))
                .fold(0, u64::saturating_add),
        )
    });
    bins
}
