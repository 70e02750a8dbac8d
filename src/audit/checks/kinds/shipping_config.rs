//! A game that was packaged with its Development program.
//!
//! Step `shipping_config`: Package a Windows game as Shipping. Not for: A program whose name ends in `-Shipping` or
//! `-Test`.

use crate::Result;
use crate::audit::checks::evidence::engine_version::EngineVersion;
use crate::audit::checks::evidence::installed_files::{
    Configuration, InstalledFiles, has_part, is_game_program,
};
use crate::audit::checks::{Check, Edit, Fix, Ledger, Proposal, SideEffect, Step, StepKind};
use crate::mount::path;

pub(super) static CHECK: Check = Check {
    fixes: &[Fix { kind: STEP, order: 1, measures: Fix::INSTALL_SIZE, propose }],
    ..Check::EMPTY
};

pub(super) const STEP: StepKind =
    StepKind { key: "shipping_config", title: "The Shipping configuration" };

/// How much smaller the Shipping program is, between projects of one engine version: in 4.27, 5.1
/// and 5.3 to 5.5, and in 5.0.
const PERCENT_SMALLER: u64 = 52;
const PERCENT_SMALLER_IN_5_0: u64 = 38;

/// What only a Development build stages.
const DEBUG_PARTS: [&str; 3] =
    ["Engine/Binaries/ThirdParty/Vulkan", "WinPixEventRuntime.dll", "Engine/Content/SlateDebug"];
const DEBUG_PART_BEFORE_5_4: &str = "d3d12SDKLayers.dll";

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    if InstalledFiles::read(ledger.build, ledger.progress)?.configuration()
        != Some(Configuration::Development)
    {
        return Ok(Vec::new());
    }
    // The rates were measured on Windows only.
    let programs = ledger
        .whole_files(STEP, |file| is_game_program(file) && path::has_extension(file, "exe"))?;
    let Some(mut program) = programs.into_iter().max_by_key(|file| file.saved_bytes) else {
        return Ok(Vec::new());
    };
    let version = EngineVersion::of(ledger.build);
    let is_5_0 = version.is_at_least((5, 0)) && version.is_before((5, 1));
    let percent = if is_5_0 { PERCENT_SMALLER_IN_5_0 } else { PERCENT_SMALLER };
    program.saved_bytes = program.saved_bytes / 100 * percent;

    let is_for_debugging = |file: &str| {
        DEBUG_PARTS.iter().any(|part| has_part(file, part))
            || version.is_before((5, 4)) && has_part(file, DEBUG_PART_BEFORE_5_4)
    };
    let mut step =
        Step::new(STEP, "Shipping", "Package the game as Shipping".to_owned(), Vec::new());
    step.files = ledger.whole_files(STEP, is_for_debugging)?;
    step.files.push(program);
    step.how = "Set Build Configuration to Shipping under Project Settings > Packaging, or add this to Config/DefaultGame.ini. \
                In Unreal Engine 5, also choose Shipping in the Platforms menu."
        .to_owned();
    step.edits = Edit::packaging("BuildConfiguration=PPBC_Shipping");
    step.risk = "A Shipping build has no console, no log and no debug drawing, and Print String shows nothing. Play it through once.".to_owned();
    step.mark_as_modelled(format!(
        "The program is taken to shrink by {percent}%, as between real projects of one engine version. The debug libraries count whole."
    ));
    Ok(vec![Proposal::new(step, SideEffect::None)])
}
