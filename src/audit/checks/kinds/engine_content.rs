//! The few engine assets that only an optional feature uses.

use wildmatch::WildMatch;

use crate::audit::checks::{
    Check, Fix, Ledger, Lines, Proposal, SideEffect, Step, StepKind, needs,
};
use crate::registry::PackageId;

pub(super) static CHECK: Check = Check {
    needs: &[needs::graph],
    fixes: &[Fix { kind: STEP, harm: 20, propose }],
    ..Check::EMPTY
};

const STEP: StepKind =
    StepKind { key: "engine_content", title: "Optional engine content", class: "Mesh" };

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
        name: "BloomKernel",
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

fn proposal(
    ledger: &Ledger<'_>,
    engines: &[PackageId],
    content: &OptionalContent,
) -> Option<Proposal> {
    let (registry, &OptionalContent { name, title, pattern, risk }) =
        (ledger.build.registry(), content);
    let matcher = WildMatch::new_case_insensitive(&format!("/Engine/{pattern}"));
    let members =
        Vec::from_iter(engines.iter().copied().filter(|&one| matcher.matches(&registry.name(one))));
    let is_used = |&package: &PackageId| {
        !ledger.may_remove(package)
            || registry
                .needed_by(package)
                .any(|from| ledger.stays(from) && !members.contains(&from))
    };
    if members.iter().any(is_used) {
        return None;
    }
    let rows = members.iter().map(|&package| ledger.removal(package)).collect();
    let mut step = Step::new(STEP, name, title.to_owned(), rows);
    step.how =
        "Add this section to Config/DefaultPakFileRules.ini, and make the file if there is none. \
                It acts when the build is staged, so the cooked folder keeps these files."
            .to_owned();
    let ending = if pattern.ends_with('*') { "" } else { ".*" };
    let text = format!(
        "[Exclude{name}]\nbExcludeFromPaks=true\nbOverrideChunkManifest=true\n+Files=\".../Engine/Content/{pattern}{ending}\""
    );
    step.lines = Some(Lines { file: "Config/DefaultPakFileRules.ini", text });
    step.risk = format!("{risk} The log may warn at startup that it is missing.");
    Some(Proposal { step, effect: SideEffect::None })
}

fn propose(ledger: &mut Ledger<'_>) -> Vec<Proposal> {
    let engines =
        Vec::from_iter(ledger.remaining().filter(|&package| ledger.is_engine_content(package)));
    OPTIONAL.iter().filter_map(|content| proposal(ledger, &engines, content)).collect()
}

/// The title of the step that leaves a package of the engine out, if it can do without.
pub(crate) fn step_for(package: &str) -> Option<&'static str> {
    let holds = |content: &&OptionalContent| {
        WildMatch::new_case_insensitive(&format!("/Engine/{}", content.pattern)).matches(package)
    };
    OPTIONAL.iter().find(holds).map(|content| content.title)
}
