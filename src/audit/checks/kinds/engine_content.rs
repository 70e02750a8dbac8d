//! The few engine assets that only an optional feature uses.
//!
//! Step `engine_content`: Leave out the default bloom kernel, the display calibration pictures or the colour
//! calibrator, with a pak rule. Not for: Any other engine content, since the engine crashes without much of it; a
//! project that is staged without paks; the kernel, if a package or the code turns on convolution bloom.

use wildmatch::WildMatch;

use crate::Result;
use crate::audit::checks::cases::named;
use crate::audit::checks::evidence::code::Code;
use crate::audit::checks::evidence::name_tables::BloomUse;
use crate::audit::checks::{
    Check, Edit, Fix, Ledger, ProjectFile, Proposal, SideEffect, Step, StepKind, needs,
};
use crate::build::staging_rules::is_staged_without_paks;
use crate::manage::FileKind;
use crate::registry::PackageId;
use crate::size_text::counted;

pub(super) static CHECK: Check = Check {
    needs: &[needs::graph, needs::finished_cook],
    fixes: &[Fix { kind: STEP, order: 25, measures: Fix::ANY_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "engine_content", title: "Optional engine content" };

const BLOOM_KERNEL: &str = "BloomKernel";

struct OptionalContent {
    /// Also the end of its section's name.
    name: &'static str,
    title: &'static str,
    /// Below `/Engine`, which is `Engine/Content` on disk.
    pattern: &'static str,
    risk: &'static str,
}

/// The engine crashes without much of its content, so nothing else is ever proposed. The engine
/// itself leaves the first two out on phones, and shipped projects leave out all three.
const OPTIONAL: [OptionalContent; 3] = [
    OptionalContent {
        name: BLOOM_KERNEL,
        title: "Leave out the engine's default bloom kernel",
        pattern: "EngineMaterials/DefaultBloomKernel",
        risk: "Only convolution bloom uses it, and the standard bloom does not. Check that no post \
               process volume or camera has its bloom Method set to Convolution without a kernel of its own.",
    },
    OptionalContent {
        name: "Calibration",
        title: "Leave out the engine's display calibration pictures",
        pattern: "EngineMaterials/*DefaultCalibration*",
        risk: "Only the show flags that visualize display calibration use them. Check any screen of \
               the game that calibrates HDR or brightness.",
    },
    OptionalContent {
        name: "ColorCalibrator",
        title: "Leave out the editor's colour calibrator",
        pattern: "EditorMeshes/ColorCalibrator/*",
        risk: "It is a prop for checking the lighting in the editor. Check that no code spawns it.",
    },
];

/// What turns on convolution bloom, if anything does. What could not be looked into is told as not checked.
fn bloom_user(ledger: &mut Ledger<'_>) -> Result<Option<String>> {
    let build = ledger.build;
    let found = BloomUse::read(build, ledger.progress)?;
    let users = Vec::from_iter(found.users.iter().copied().filter(|&one| ledger.stays(one)));
    if !users.is_empty() {
        return Ok(Some(named(build, &users)));
    }
    if let Some(file) = &Code::read(build, ledger.progress)?.with_convolution_bloom {
        return Ok(Some(file.clone()));
    }
    if let unread @ 1.. = found.unread.iter().filter(|&&one| ledger.stays(one)).count() {
        let reason = format!(
            "Convolution bloom was not looked for in {}, so check those before you leave out its kernel. It needs their editor files in Content.",
            counted(unread, "package")
        );
        ledger.could_not_check(STEP, reason);
    }
    Ok(None)
}

fn proposal(
    ledger: &mut Ledger<'_>,
    engines: &[PackageId],
    content: &OptionalContent,
) -> Result<Option<Proposal>> {
    let (build, &OptionalContent { name, title, pattern, risk }) = (ledger.build, content);
    let matcher = WildMatch::new_case_insensitive(&format!("/Engine/{pattern}"));
    let members = Vec::from_iter(
        engines.iter().copied().filter(|&one| matcher.matches(&build.registry().name(one))),
    );
    let is_used = |&package: &PackageId| {
        !ledger.may_remove(package) || ledger.users(package).any(|from| !members.contains(&from))
    };
    if members.is_empty() || members.iter().any(is_used) {
        return Ok(None);
    }
    let rows = members.iter().map(|&package| ledger.removal(package)).collect();
    let mut step = Step::new(STEP, name, title.to_owned(), rows);
    let game_inis = build
        .management()
        .settings_files()
        .iter()
        .filter(|file| matches!(file.kind, FileKind::Main | FileKind::CookedList));
    let obstacle = if !build.has_shipped_sizes()
        && is_staged_without_paks(&build.files, build.info(), &Vec::from_iter(game_inis))
    {
        Some(
            "Only a pak rule can leave that out, and this project is staged without paks."
                .to_owned(),
        )
    } else if name == BLOOM_KERNEL {
        bloom_user(ledger)?
            .map(|user| format!("Convolution bloom uses it, and {user} turns that on."))
    } else {
        None
    };
    if let Some(reason) = obstacle {
        ledger.spare(
            format!("the engine's {}", named(build, &members)),
            step.saved.counted(),
            reason,
        );
        return Ok(None);
    }
    step.how =
        "Add this section to Config/DefaultPakFileRules.ini, and make the file if there is none. \
                It acts when the paks are made, so the cooked folder keeps these files."
            .to_owned();
    let ending = if pattern.ends_with('*') { "" } else { ".*" };
    let lines = format!(
        "bExcludeFromPaks=true\nbOverrideChunkManifest=true\n+Files=\".../Engine/Content/{pattern}{ending}\""
    );
    step.edits = Edit::lines(ProjectFile::PakRules, &format!("Exclude{name}"), &lines);
    step.risk = format!("{risk} The log may warn at startup that it is missing.");
    Ok(Some(Proposal {
        min_bytes: ledger.min_risky_bytes,
        ..Proposal::new(step, SideEffect::None)
    }))
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let engines =
        Vec::from_iter(ledger.remaining().filter(|&package| ledger.is_engine_content(package)));
    OPTIONAL.iter().filter_map(|content| proposal(ledger, &engines, content).transpose()).collect()
}

/// The title of the step that leaves a package of the engine out, if it can do without.
pub(crate) fn step_for(package: &str) -> Option<&'static str> {
    let holds = |content: &&OptionalContent| {
        WildMatch::new_case_insensitive(&format!("/Engine/{}", content.pattern)).matches(package)
    };
    OPTIONAL.iter().find(holds).map(|content| content.title)
}
