//! Loads a huge selection under a few handles. A handle for each of 500,000 assets would take more
//! time and memory than the assets do.

use foldhash::HashSet;

use crate::loader::{Handle, LoadOptions, SoftObjectPath, StreamableManager};
use crate::name::PackageName;
use crate::registry::{PackageId, Registry};
use crate::{Progress, Result};

/// Assets that are loaded, each group under one handle.
pub(super) struct LoadGroups {
    /// How many assets a group has at most.
    pub size: usize,
    groups: Vec<(Vec<PackageId>, Handle)>,
}

fn request(
    streamable: &StreamableManager,
    registry: &Registry,
    packages: &[PackageId],
) -> Result<(Vec<PackageId>, Handle)> {
    let first = registry.name(packages[0]);
    let name = match (PackageName(&first).short_name(), packages.len() - 1) {
        (first, 0) => first.to_owned(),
        (first, more) => format!("{first} and {more} more"),
    };
    let paths = packages.iter().map(|&package| SoftObjectPath::from(&*registry.name(package)));
    Ok((packages.to_vec(), streamable.request(paths, LoadOptions::new().name(&name))?))
}

impl LoadGroups {
    pub fn new(size: usize) -> Self {
        Self { size, groups: Vec::new() }
    }

    /// Starts to load those that no group has yet. Returns the new handles.
    pub fn add(
        &mut self,
        streamable: &StreamableManager,
        registry: &Registry,
        mut packages: Vec<PackageId>,
        progress: &Progress,
    ) -> Result<Vec<Handle>> {
        let known = HashSet::from_iter(self.groups.iter().flat_map(|(packages, _)| packages));
        // A name without a root cannot be asked for.
        packages
            .retain(|package| !known.contains(package) && registry.name(*package).starts_with('/'));
        // Neighbours share most of what they import.
        packages.sort_unstable();
        let mut handles = Vec::new();
        for packages in packages.chunks(self.size) {
            progress.advance(0)?;
            let group = request(streamable, registry, packages)?;
            handles.push(group.1.clone());
            self.groups.push(group);
        }
        Ok(handles)
    }

    /// Lets go of some assets. The others of their groups stay.
    pub fn remove(
        &mut self,
        streamable: &StreamableManager,
        registry: &Registry,
        packages: &[PackageId],
    ) -> Result<()> {
        let removed = HashSet::from_iter(packages);
        let is_touched =
            |(packages, _): &mut (Vec<_>, _)| packages.iter().any(|one| removed.contains(one));
        for (mut packages, _old) in Vec::from_iter(self.groups.extract_if(.., is_touched)) {
            packages.retain(|package| !removed.contains(package));
            if !packages.is_empty() {
                self.groups.push(request(streamable, registry, &packages)?);
            }
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.groups.clear();
    }
}
