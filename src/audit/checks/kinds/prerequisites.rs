//! The installer of the Visual C++ runtime and of DirectX.
//!
//! Step `prerequisites`: Leave out the installer of the Visual C++ runtime.

use crate::Result;
use crate::audit::checks::evidence::installed_files::has_part;
use crate::audit::checks::{Check, Edit, Fix, Ledger, Proposal, SideEffect, Step, StepKind};

pub(super) static CHECK: Check = Check {
    fixes: &[Fix { kind: STEP, order: 22, measures: Fix::INSTALL_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "prerequisites", title: "The installer of prerequisites" };

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let mut step = Step::new(
        STEP,
        "installer",
        "Leave out the installer of prerequisites".to_owned(),
        Vec::new(),
    );
    step.files = ledger.whole_files(STEP, |file| has_part(file, "Engine/Extras/Redist"))?;
    step.how = "Untick Include Prerequisites Installer under Project Settings > Packaging, or add this to Config/DefaultGame.ini.".to_owned();
    step.edits = Edit::packaging("IncludePrerequisites=False");
    step.risk = "The game does not start without the Visual C++ runtime. Have your store install it, or set \
                 IncludeAppLocalPrerequisites=True, whose files are not in the figure. Start the game on a fresh Windows."
        .to_owned();
    Ok(vec![Proposal::new(step, SideEffect::None)])
}
