//! The libraries that the engine's unused plugins stage beside the game's program.
//!
//! Step `plugin_binaries`: Disable OpenImageDenoise, NNERuntimeORT, OculusVR or SteamVR, to leave out its
//! libraries. Not for: A plugin that is used or asked for; the project's own plugins; a DLC.

use crate::Result;
use crate::audit::checks::evidence::installed_files::{InstalledFiles, has_part};
use crate::audit::checks::known_plugins::{KNOWN, KnownPlugin};
use crate::audit::checks::plugin_use::{Obstacle, PluginUse};
use crate::audit::checks::{Check, Fix, Ledger, Proposal, SideEffect, Step, StepKind, needs};

pub(super) static CHECK: Check = Check {
    needs: &[needs::whole_game],
    fixes: &[Fix { kind: STEP, order: 21, measures: Fix::INSTALL_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "plugin_binaries", title: "Programs of unused plugins" };

/// One of the project's own plugins can bring a library of the same name.
fn is_in_own_plugin(file: &str) -> bool {
    has_part(file, "Plugins") && !has_part(file, "Engine/Plugins")
}

fn proposal(
    ledger: &mut Ledger<'_>,
    uses: &PluginUse<'_>,
    plugin: &'static KnownPlugin,
) -> Result<Option<Proposal>> {
    let installed = InstalledFiles::read(ledger.build, ledger.progress)?;
    let is_part = |file: &str, part: &str| has_part(file, part) && !is_in_own_plugin(file);
    let is_its = |file: &str| plugin.binaries.iter().any(|part| is_part(file, part));
    // The first is the plugin's own. The others could be another's without it.
    let mut staged = installed.files.iter().map(|(file, _)| file).chain(&installed.absent);
    if !plugin.binaries.first().is_some_and(|own| staged.any(|file| is_part(file, own))) {
        return Ok(None);
    }
    let name = plugin.name;
    let removal = match uses.removal(ledger, plugin) {
        Ok(removal) => removal,
        Err(Obstacle::IsUsed) => return Ok(None),
        Err(Obstacle::NotChecked(lack)) => {
            ledger.could_not_check(STEP, lack);
            return Ok(None);
        }
        Err(Obstacle::IsKept(reason)) => {
            let bytes = installed
                .files
                .iter()
                .filter(|(file, _)| is_its(file))
                .map(|(_, bytes)| bytes)
                .sum();
            ledger.spare(format!("the libraries of the {name} plugin"), bytes, reason);
            return Ok(None);
        }
    };
    let mut step = Step::new(
        STEP,
        name,
        format!("Disable the {name} plugin, whose libraries are installed"),
        Vec::new(),
    );
    step.files = ledger.whole_files(STEP, is_its)?;
    uses.describe(ledger, &removal, &mut step)?;
    if name == "NNERuntimeORT"
        && installed.files.iter().any(|(file, _)| is_part(file, "DirectML.dll"))
    {
        step.risk += " DirectML.dll probably leaves with it too, and is not in the figure.";
    }
    Ok(Some(Proposal {
        min_bytes: ledger.min_risky_bytes,
        ..Proposal::new(step, SideEffect::None)
    }))
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let uses = PluginUse::read(ledger)?;
    KNOWN.iter().filter_map(|plugin| proposal(ledger, &uses, plugin).transpose()).collect()
}
