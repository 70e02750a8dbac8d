//! Reads what World Partition cells import, where the registry does not say.

use std::cell::LazyCell;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::format::iostore::package_id;
use crate::mount::MountEngine;
use crate::problem::Problem;
use crate::registry::{Headers, PackageId, Registry};
use crate::{Progress, Result};

/// The imports of each of `cells` whose header is in one of `sources`, which are tried in order.
/// A header that is there but cannot be read is added to `problems`.
pub(super) fn imports(
    mut cells: Vec<PackageId>,
    registry: &Registry,
    sources: &[&MountEngine],
    problems: &mut Vec<Problem>,
    progress: &Progress,
) -> Result<Vec<(PackageId, Vec<String>)>> {
    let mut found = Vec::new();
    for source in sources {
        if cells.is_empty() {
            break;
        }
        progress.begin("Reading World Partition cells", cells.len() as u64)?;
        let headers = Headers::new(source);
        let read = |&cell: &PackageId| {
            let file = source.find_package(&registry.name(cell)).filter(|file| file.has_data());
            progress.advance(1).map(|()| file.map(|file| headers.read(&file)))
        };
        let all: Vec<_> = cells.par_iter().map(read).collect::<Result<_>>()?;

        // Before 5.3 a package in IoStore names no imports. The container header has their ids.
        let listed = LazyCell::new(|| headers.container_imports(&mut Vec::new()));
        let names = LazyCell::new(|| -> HashMap<u64, PackageId> {
            registry
                .packages()
                .map(|package| (package_id(&registry.name(package)), package))
                .collect()
        });
        let by_ids = |cell: PackageId| {
            let ids = listed.get(&package_id(&registry.name(cell)))?;
            Some(
                ids.iter()
                    .filter_map(|id| Some(registry.name(*names.get(id)?).into_owned()))
                    .collect(),
            )
        };
        for (cell, header) in std::mem::take(&mut cells).into_iter().zip(all) {
            let header = header
                .and_then(|read| read.map_err(|error| problems.push(Problem::of(&error))).ok());
            let imports = header.filter(|parsed| parsed.header.is_cooked).and_then(|parsed| {
                let named: Vec<String> =
                    parsed.header.dependencies.into_iter().map(|to| to.package).collect();
                if named.is_empty() && parsed.name.is_some() { by_ids(cell) } else { Some(named) }
            });
            match imports {
                Some(imports) => found.push((cell, imports)),
                None => cells.push(cell),
            }
        }
    }
    Ok(found)
}
