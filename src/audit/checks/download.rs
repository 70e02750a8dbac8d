//! Estimates what a step of a cooked plan saves of the compressed download.

use super::evidence::engine_version::EngineVersion;
use super::evidence::sampling;
use super::evidence::settings::BuildSettings;
use super::{Ledger, Proposal, SideEffect};
use crate::audit::Measure;
use crate::{Build, Result};

/// A sample says too little if less of it than this could be read.
const MIN_READ_SHARE: f64 = 0.5;

/// Whether any file in the build's containers is compressed.
pub(super) fn has_compressed_containers(build: &Build) -> bool {
    build.mounts().mounts().iter().any(|mount| !mount.methods().is_empty())
}

struct Compresses(bool);

fn compresses(build: &Build) -> bool {
    let by_settings = || {
        let settings = BuildSettings::of(build);
        let by_default = settings.knows_packaging() && EngineVersion::of(build).is_at_least((5, 0));
        settings.switch("bCompressed").unwrap_or(by_default)
    };
    let find = || {
        Compresses(if build.mounts().has_containers() {
            has_compressed_containers(build)
        } else {
            by_settings()
        })
    };
    build.cache.get_or_make(find).0
}

/// `None` unless the plan is a cooked one, the project compresses, and the packages' files are at hand.
pub(super) fn saved_by(
    ledger: &Ledger<'_>,
    Proposal { step, effect, .. }: &Proposal,
) -> Result<Option<u64>> {
    let build = ledger.build;
    if ledger.measure != Measure::Cooked || !compresses(build) {
        return Ok(None);
    }
    let saved = Vec::from_iter(step.packages.iter().map(|row| (row.package, row.saved_bytes)));
    let all: u64 = saved.iter().map(|(_, bytes)| bytes).sum();
    let in_containers = |&(package, bytes): &(_, u64)| {
        Some(
            bytes as f64 * build.winning_bytes(package)? as f64
                / build.registry().size(package)?.max(1) as f64,
        )
    };
    let share = match saved.iter().map(in_containers).sum::<Option<f64>>() {
        Some(packed) => packed / all.max(1) as f64,
        None if build.is_snapshot() => return Ok(None),
        None => match sampling::of_packages(build, &saved, ledger.progress)? {
            sample if sample.read < MIN_READ_SHARE => return Ok(None),
            sample => sample.packed / sample.read,
        },
    };
    let bytes = match effect {
        // Plain pixels pack well, and the blocks that replace them are taken not to pack at all.
        SideEffect::ChangesTextures(change) if change.compress => {
            let before: u64 = saved.iter().map(|&(package, _)| ledger.left(package)).sum();
            ((before as f64 * share) as u64).saturating_sub(before - all)
        }
        _ => (all as f64 * share) as u64,
    };
    Ok(Some(bytes.min(all)))
}
