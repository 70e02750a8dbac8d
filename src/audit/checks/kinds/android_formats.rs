//! An Android cook that stores each texture in several formats.
//!
//! Step `android_formats`: Keep only ASTC of a texture's formats.

use crate::Result;
use crate::audit::Measure;
use crate::audit::checks::evidence::settings::ANDROID;
use crate::audit::checks::{
    Check, Edit, Fix, Ledger, ProjectFile, Proposal, SideEffect, Step, StepKind,
};
use crate::audit::contents::{TextureSummary, has_pixel_class};
use crate::name::fold;
use crate::size_text::counted;

pub(super) static CHECK: Check = Check {
    fixes: &[Fix { kind: STEP, order: 65, measures: Fix::ANY_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "android_formats", title: "Android texture formats" };

fn is_astc(texture: &TextureSummary) -> bool {
    texture.format().name().contains("ASTC")
}

/// The mips of the formats that a texture has beside ASTC. Each texture's formats follow one another.
fn bytes_beside_astc(textures: &[TextureSummary]) -> u64 {
    let by_texture = textures
        .chunk_by(|_, next| !next.is_first_format)
        .filter(|formats| formats.iter().any(is_astc));
    by_texture
        .flatten()
        .filter(|format| !is_astc(format))
        .map(TextureSummary::bytes)
        .fold(0, u64::saturating_add)
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let build = ledger.build;
    let (mut rows, mut unread) = (Vec::new(), 0);
    for package in ledger.remaining() {
        let Ok(summary) = ledger.contents.of(package) else {
            unread += usize::from(has_pixel_class(build, package));
            continue;
        };
        let extra = bytes_beside_astc(summary.textures());
        if let Some(cooked) = build
            .registry()
            .size(package)
            .filter(|&cooked| extra > 0 && cooked > extra && !ledger.is_kept(package))
        {
            let saved = u128::from(ledger.left(package)) * u128::from(extra) / u128::from(cooked);
            rows.push(ledger.reduction(package, saved as u64));
        }
    }
    if unread > 0 && (!rows.is_empty() || fold::contains(&build.info().platform, "Multi")) {
        let reason = format!(
            "The files of {} are absent, so their formats are in no figure. Open the project with all its cooked files.",
            counted(unread, "texture")
        );
        ledger.could_not_check(STEP, reason);
    }
    let mut step =
        Step::new(STEP, "ASTC", "Keep only the ASTC format of each texture".to_owned(), rows);
    step.how = "Package for Android (ASTC), or add this to Config/DefaultEngine.ini.".to_owned();
    step.edits = Edit::lines(
        ProjectFile::EngineIni,
        ANDROID,
        "bMultiTargetFormat_DXT=False\nbMultiTargetFormat_ETC2=False",
    );
    step.risk =
        "Phones without ASTC need a build of their own. Check what your players have.".to_owned();
    if ledger.package_measure != Measure::Cooked {
        step.mark_as_modelled("Each format is taken to compress as well as the others.");
    }
    Ok(vec![Proposal::new(step, SideEffect::None)])
}
