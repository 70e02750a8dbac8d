//! Reads what the cooked headers of maps and World Partition cells import.

use rayon::prelude::*;

use crate::mount::{MountEngine, PackageFiles};
use crate::problem::Problem;
use crate::registry::{Headers, PackageId, Registry};
use crate::{Progress, Result};

/// The imports of each of `maps` whose header is in one of `sources`, which are tried in order.
/// A header that is there but cannot be read is added to `problems`.
pub(super) fn imports(
    mut maps: Vec<PackageId>,
    registry: &Registry,
    sources: &[&MountEngine],
    problems: &mut Vec<Problem>,
    progress: &Progress,
) -> Result<Vec<(PackageId, Vec<String>)>> {
    let mut found = Vec::new();
    for source in sources {
        if maps.is_empty() {
            break;
        }
        progress.begin("Reading the headers of maps", maps.len() as u64)?;
        let headers = Headers::new(source);
        let read = |&map: &PackageId| -> Result<Option<Vec<String>>> {
            let Some(PackageFiles { header: file, .. }) =
                PackageFiles::find(source, &registry.name(map))
            else {
                return Ok(None);
            };
            Ok(headers.imports(&file, headers.read(&file)?, registry))
        };
        let all: Vec<_> = maps
            .par_iter()
            .map(|map| progress.advance(1).map(|()| read(map)))
            .collect::<Result<_>>()?;
        for (map, imports) in std::mem::take(&mut maps).into_iter().zip(all) {
            match imports.map_err(|error| problems.push(Problem::of(&error))) {
                Ok(Some(imports)) => found.push((map, imports)),
                Ok(None) | Err(()) => maps.push(map),
            }
        }
    }
    Ok(found)
}
