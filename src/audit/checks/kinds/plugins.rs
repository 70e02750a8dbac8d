//! The content of the engine's plugins that the game does not use.
//!
//! Step `plugin`: Disable one of the engine's plugins, or stop cooking Interchange. Not for: A plugin that is used,
//! asked for or unknown; a DLC.

use crate::Result;
use crate::audit::checks::known_plugins::known;
use crate::audit::checks::plugin_use::{Obstacle, PluginUse, Removal, stop_always_cooking};
use crate::audit::checks::{Check, Edit, Fix, Ledger, Proposal, SideEffect, Step, StepKind, needs};
use crate::name::fold;
use crate::size_text::listed;

pub(super) static CHECK: Check = Check {
    needs: &[needs::whole_game, needs::finished_cook],
    fixes: &[Fix { kind: STEP, order: 20, measures: Fix::ANY_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "plugin", title: "Unused plugins" };

/// The engine's code loads their content for features that nearly every game has: the compression
/// of animations, and the defaults of particle systems.
const NEVER_PROPOSED: [&str; 3] = ["Engine", "ACLPlugin", "Niagara"];

/// The editor imports files with these, so they stay enabled and only their content is left out.
const NEEDED_BY_EDITOR: [&str; 2] = ["Interchange", "InterchangeAssets"];

fn disabling(ledger: &Ledger<'_>, uses: &PluginUse<'_>, removal: &Removal) -> Result<Proposal> {
    let name = removal.disabled[0].name;
    let packages = removal.disabled.iter().flat_map(|one| uses.content(ledger, one.name));
    let rows = packages.map(|package| ledger.removal(package)).collect();
    let mut step = Step::new(STEP, name, format!("Disable the {name} plugin"), rows);
    uses.describe(ledger, removal, &mut step)?;
    let min_bytes = ledger.min_risky_bytes * removal.disabled.len() as u64;
    Ok(Proposal { min_bytes, ..Proposal::new(step, SideEffect::Uncooks) })
}

/// How many plugins a step would have to disable at least. Those whose dependents vary have had four or more.
fn fewest_lines(plugin: &str) -> u64 {
    1 + known(plugin).and_then(|plugin| plugin.dependents).map_or(4, <[_]>::len) as u64
}

fn not_cooking_importers(
    ledger: &mut Ledger<'_>,
    uses: &PluginUse<'_>,
) -> Result<Option<Proposal>> {
    let mut names = Vec::from_iter(
        NEEDED_BY_EDITOR.into_iter().filter(|name| !uses.content(ledger, name).is_empty()),
    );
    // One of them can use the other.
    while let Some(at) = names.iter().position(|name| {
        uses.is_asked_for(ledger, name) || !uses.users(ledger, name, &names, false).is_empty()
    }) {
        names.remove(at);
    }
    if names.is_empty() {
        return Ok(None);
    }
    if let Some(lack) = PluginUse::unread_references(ledger) {
        ledger.could_not_check(STEP, lack);
        return Ok(None);
    }
    let packages = names.iter().flat_map(|name| uses.content(ledger, name));
    let title = format!(
        "Stop cooking the {} {}",
        listed(&names),
        if names.len() == 1 { "plugin" } else { "plugins" }
    );
    let mut step = Step::new(
        STEP,
        &names.join("+"),
        title,
        packages.map(|package| ledger.removal(package)).collect(),
    );
    step.how = "The editor needs it to import files, so leave it enabled. Add this to Config/DefaultGame.ini.".to_owned();
    step.edits =
        Edit::never_cooking(names.iter().map(|name| format!("/{name}"))).unwrap_or_default();
    stop_always_cooking(ledger, &names, &mut step)?;
    step.risk = "This is the base materials that imported glTF and FBX files get, and nothing that stays in the build refers to \
                 them. An asset that you import later may, so take the line out if its material turns grey. Try any part of the \
                 game that imports files while it runs."
        .to_owned();
    Ok(Some(Proposal {
        min_bytes: ledger.min_risky_bytes,
        ..Proposal::new(step, SideEffect::Uncooks)
    }))
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let uses = PluginUse::read(ledger)?;
    let mut removals = Vec::new();
    for name in uses.with_content(ledger) {
        let bytes = uses
            .content(ledger, name)
            .into_iter()
            .map(|package| ledger.left(package))
            .fold(0, u64::saturating_add);
        if bytes == 0
            || fold::is_any(name, &NEVER_PROPOSED)
            || fold::is_any(name, &NEEDED_BY_EDITOR)
        {
            continue;
        }
        let outcome = match known(name) {
            Some(plugin) => uses.removal(ledger, plugin),
            None if uses.is_asked_for(ledger, name) || !uses.users(ledger, name, &[name], true).is_empty() => Err(Obstacle::IsUsed),
            None => Err(Obstacle::IsKept(
                "No asset is known to refer to it, but a plugin can work without that, or enable another. Disable it only if you know what it is for.".to_owned(),
            )),
        };
        match outcome {
            Ok(removal) => removals.push(removal),
            Err(Obstacle::IsKept(reason)) => {
                ledger.spare(format!("the content of the {name} plugin"), bytes, reason)
            }
            Err(Obstacle::NotChecked(lack))
                if bytes >= ledger.min_risky_bytes * fewest_lines(name) =>
            {
                ledger.could_not_check(STEP, lack)
            }
            Err(Obstacle::NotChecked(_) | Obstacle::IsUsed) => {}
        }
    }
    let mut proposals = Vec::from_iter(not_cooking_importers(ledger, &uses)?);
    for removal in &removals {
        let name = removal.disabled[0].name;
        let goes_with_another =
            removals.iter().any(|other| other.disabled[1..].iter().any(|one| one.name == name));
        if !goes_with_another {
            proposals.push(disabling(ledger, &uses, removal)?);
        }
    }
    Ok(proposals)
}

/// How to leave out the content of one of the engine's plugins, unless nearly every game needs it.
pub(crate) fn way_to_drop(plugin: &str) -> Option<String> {
    if fold::is_any(plugin, &NEVER_PROPOSED) {
        None
    } else if fold::is_any(plugin, &NEEDED_BY_EDITOR) {
        Some(format!(
            "add /{plugin} to DirectoriesToNeverCook, if no imported asset uses it. The editor needs the plugin itself"
        ))
    } else {
        Some(format!("disable the {plugin} plugin, if the project does not use it"))
    }
}
