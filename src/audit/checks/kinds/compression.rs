//! Containers that were packed without compression.
//!
//! Step `compression`: Compress the containers. Not for: A build with any compressed block; containers that an app
//! package deflates.

use crate::Result;
use crate::audit::checks::download::has_compressed_containers;
use crate::audit::checks::evidence::engine_version::EngineVersion;
use crate::audit::checks::evidence::installed_files::InstalledFiles;
use crate::audit::checks::evidence::sampling::{self, Method};
use crate::audit::checks::{Check, Edit, Fix, Ledger, Proposal, SideEffect, Step, StepKind};
use crate::mount::{ContainerKind, File, Mount};
use crate::size_text::size;

pub(super) static CHECK: Check = Check {
    fixes: &[Fix { kind: STEP, order: 2, measures: Fix::PACKED_SIZES, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "compression", title: "Compression" };

/// An app package that leaves less than this of the containers has deflated them already.
const MIN_STORED_SHARE: f64 = 0.98;

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let build = ledger.build;
    if build.is_snapshot() {
        ledger
            .could_not_check(STEP, "A snapshot holds no container's bytes. Open the build itself.");
        return Ok(Vec::new());
    }
    if !build.mounts().has_containers() {
        let note = "This build is staged as loose files, which cannot be compressed. With Use Pak File ticked under \
                    Project Settings > Packaging they can, and that is usually the largest saving.";
        ledger.notes.push(note.to_owned());
        return Ok(Vec::new());
    }
    if has_compressed_containers(build)
        || InstalledFiles::read(build, ledger.progress)?.container_scale < MIN_STORED_SHARE
    {
        return Ok(Vec::new());
    }
    // The global container is never compressed.
    let is_packed = |mount: &&Mount| mount.kind() != ContainerKind::Folder && !mount.is_global();
    let files =
        Vec::from_iter(build.mounts().mounts().iter().filter(is_packed).flat_map(Mount::files));
    let all = files
        .iter()
        .map(File::size)
        .fold(0, u64::saturating_add)
        .min(build.shipped_total().counted()) as f64;
    let method = Method::of(build);
    let sample = sampling::of_files(&files, method, ledger.progress)?;
    if let unread @ 1.. = (all * (1.0 - sample.read)).round() as u64 {
        let reason = format!(
            "About {} of the containers could not be read, and is in no figure. It needs their .ucas files and their key.",
            size(unread)
        );
        ledger.could_not_check(STEP, reason);
    }

    let mut step = Step::new(STEP, "on", "Compress the containers".to_owned(), Vec::new());
    step.how = "Tick Create Compressed Cooked Packages under Project Settings > Packaging, or add this to Config/DefaultGame.ini.".to_owned();
    let version = EngineVersion::of(build);
    step.edits = Edit::packaging(if version.is_at_least((5, 0)) {
        "bCompressed=True\nPackageCompressionFormat=Oodle"
    } else if version.is_at_least((4, 27)) && version.is_before((5, 0)) {
        "bCompressed=True\nPakFileCompressionFormats=Oodle"
    } else {
        "bCompressed=True"
    });
    step.risk = "Loading takes more processor time, so time it on your slowest machine. If your store compresses its \
                 downloads, players save disk space, but download little less."
        .to_owned();
    let scaled = if method == Method::Kraken {
        " The result was made 12% smaller, as Oodle Kraken packs real containers."
    } else {
        ""
    };
    step.mark_as_modelled(format!(
        "Up to 256 blocks from all over the containers were compressed with Zlib.{scaled}"
    ));
    let bytes = (all * (sample.read - sample.packed)) as u64;
    Ok(vec![Proposal::new(step, SideEffect::PacksBetter { bytes })])
}
