//! Textures that were encoded without rate-distortion optimization, which lets them compress better.
//!
//! Step `texture_rdo`: Encode textures with rate-distortion optimization (RDO), which lets them compress better.
//! Not for: Phones; engines before 5.1; uncompressed containers.

use crate::audit::checks::download::has_compressed_containers;
use crate::audit::checks::evidence::engine_version::EngineVersion;
use crate::audit::checks::evidence::settings::{BuildSettings, TEXTURE_ENCODING};
use crate::audit::checks::{
    Check, Edit, Fix, Ledger, ProjectFile, Proposal, SideEffect, Step, StepKind,
};
use crate::audit::contents::{main_texture, tags};
use crate::audit::textures::model::is_texture_asset;
use crate::discover::layout::settings_platform;
use crate::name::fold;
use crate::registry::PackageId;
use crate::{Build, Result};

pub(super) static CHECK: Check = Check {
    fixes: &[Fix { kind: STEP, order: 66, measures: Fix::PACKED_SIZES, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "texture_rdo", title: "Texture encoding" };

/// The low end of the range that the encoder's maker publishes.
const PERCENT_SMALLER: u64 = 20;
/// Block formats take at most 1 byte a pixel, and mips add a third.
const MAX_BLOCK_BYTES_PER_PIXEL: f64 = 1.5;

fn is_block_compressed(build: &Build, package: PackageId) -> bool {
    if let Ok(Some(texture)) = main_texture(build, package) {
        return texture.format().is_compressed();
    }
    let Some(((width, height), bytes)) =
        tags::source_dimensions(build, package).zip(build.registry().size(package))
    else {
        return false;
    };
    (bytes as f64) < MAX_BLOCK_BYTES_PER_PIXEL * f64::from(width) * f64::from(height)
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let (build, settings) = (ledger.build, BuildSettings::of(ledger.build));
    // The encoder does not do the formats of phones.
    let is_desktop =
        fold::is_any(settings_platform(&build.info().platform), &["Windows", "Mac", "Linux"]);
    let applies = is_desktop
        && EngineVersion::of(build).is_at_least((5, 1))
        && has_compressed_containers(build);
    if !applies || settings.switch("bFinalUsesRDO") == Some(true) {
        return Ok(Vec::new());
    }
    let is_open = |&package: &PackageId| {
        !ledger.is_engine_content(package)
            && !ledger.is_kept(package)
            && is_texture_asset(build, package)
            && is_block_compressed(build, package)
    };
    let row = |package| ledger.reduction(package, ledger.left(package) / 100 * PERCENT_SMALLER);
    let rows = Vec::from_iter(
        ledger.remaining().filter(is_open).map(row).filter(|row| row.saved_bytes > 0),
    );
    if !rows.is_empty() && !settings.knows_engine() {
        ledger.could_not_check(
            STEP,
            "Whether RDO is on already is not known. It needs Config/DefaultEngine.ini.",
        );
        return Ok(Vec::new());
    }
    let mut step = Step::new(
        STEP,
        "on",
        "Encode the textures with RDO, so that they compress better".to_owned(),
        rows,
    );
    step.how = "Tick Final Uses RDO under Project Settings > Texture Encoding, or add this to Config/DefaultEngine.ini. To exempt a \
                texture, set its Lossy Compression Amount to none."
        .to_owned();
    step.edits = Edit::lines(
        ProjectFile::EngineIni,
        TEXTURE_ENCODING,
        "bFinalUsesRDO=True\nFinalRDOLambda=30",
    );
    step.risk = "It is lossy, and every texture is encoded again. Look at normal maps and gradients. Memory use does not change.".to_owned();
    step.mark_as_modelled(format!(
        "It is {PERCENT_SMALLER}% of the project's block-compressed textures. That rate is the vendor's, and was not measured here: \
         it is the low end of the 20 to 50% that RAD publishes for Oodle Texture."
    ));
    Ok(vec![Proposal::new(step, SideEffect::None)])
}
