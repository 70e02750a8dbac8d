//! A build at a glance.

use std::cmp::Reverse;

use crate::Build;
use crate::audit::table::group;
use crate::audit::{Amount, Group, GroupBy, Node, Partition, Source};
use crate::mount::ByteSplit;
use crate::registry::PackageId;

const MAX_LARGEST_ASSETS: usize = 12;

/// A share of the build, and the rows behind it.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    pub name: String,
    pub amount: Amount,
    pub rows: Source,
}

#[derive(Debug)]
pub(crate) struct Overview {
    /// These two have the largest first.
    pub classes: Vec<Share>,
    pub folders: Vec<Share>,
    /// Ascending. A package counts in each of its chunks.
    pub chunks: Vec<Share>,
    pub largest: Vec<PackageId>,
    pub byte_split: Option<ByteSplit>,
}

impl Overview {
    pub fn of(build: &Build) -> Self {
        let registry = build.registry();
        let cooked: Vec<PackageId> = registry.cooked_packages().collect();
        let rows: Vec<Node> = cooked.iter().copied().map(Node::Package).collect();
        let mut largest: Vec<PackageId> =
            cooked.iter().copied().filter(|&package| registry.size(package).is_some()).collect();
        largest.sort_by_cached_key(|&package| Reverse(registry.size(package)));
        largest.truncate(MAX_LARGEST_ASSETS);

        let shares = |groups: Vec<Group>, source: fn(String) -> Source| {
            groups
                .into_iter()
                .map(|Group { name, total, .. }| Share {
                    rows: source(name.clone()),
                    name,
                    amount: total,
                })
                .collect()
        };
        let classes = Partition::new(build, &cooked, GroupBy::Class);
        let folders = Partition::by_name(build, &cooked, |package| {
            group::top_folder(&registry.name(package)).to_owned().into()
        });
        let chunks =
            build.management().chunk_totals().iter().filter(|(_, total)| total.count > 0).map(
                |(&chunk, total)| Share {
                    name: group::chunk_name(&[chunk]),
                    amount: Amount { packages: total.count, bytes: total.bytes },
                    rows: Source::Chunk(chunk),
                },
            );
        Self {
            classes: shares(classes.groups(build, &rows, &[]), Source::Class),
            // A root's share is only what lies directly in it.
            folders: shares(folders.groups(build, &rows, &[]), |folder| Source::Folder {
                deep: folder.matches('/').count() > 1,
                folder,
            }),
            chunks: chunks.collect(),
            largest,
            byte_split: build.content.container_totals().map(|totals| totals.split),
        }
    }
}
