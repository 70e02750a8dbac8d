//! The engine's plugins that the game does not use.

use std::collections::{BTreeMap, BTreeSet};

use crate::Build;
use crate::audit::checks::ledger::is_projects;
use crate::audit::checks::{
    Check, Fix, Ledger, Lines, Proposal, SideEffect, Step, StepKind, needs,
};
use crate::name::{PackageName, fold};
use crate::registry::{Origin, PackageId, edge};
use crate::size_text::listed;

pub(super) static CHECK: Check = Check {
    needs: &[needs::graph],
    fixes: &[Fix { kind: STEP, harm: 10, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "plugin", title: "Unused plugins", class: "Blueprint" };

/// The engine's plugins whose content is in many cooks, and what a game loses without each.
#[rustfmt::skip]
const PURPOSES: &[(&str, &str)] = &[
    ("AppleARKit", "is for augmented reality on iOS"),
    ("ARUtilities", "is for augmented reality"),
    ("AudioWidgets", "has knobs, sliders and meters for audio interfaces, and the MetaSound editor needs it"),
    ("Bridge", "imports Megascans in the editor"),
    ("CameraCalibrationCore", "is for lens distortion in virtual production"),
    ("ControlRig", "runs Control Rigs, and IK Rig and other animation plugins need it"),
    ("ControlRigSpline", "adds splines to Control Rig"),
    ("DatasmithContent", "has the base materials of Datasmith imports"),
    ("DeformerGraph", "deforms meshes on the GPU"),
    ("HairStrands", "renders grooms"),
    ("Interchange", "imports glTF, FBX and other files, in the editor too"),
    ("InterchangeAssets", "has the base materials that imported glTF and FBX files get"),
    ("Landmass", "has brushes for sculpting landscapes in the editor"),
    ("MediaCompositing", "plays video in Sequencer"),
    ("MediaPlate", "plays video on a mesh"),
    ("MeshModelingToolset", "has the editor's modeling tools"),
    ("MovieRenderPipeline", "renders films with the Movie Render Queue"),
    ("NNEDenoiser", "denoises pictures from the path tracer"),
    ("OculusVR", "runs the game on Oculus headsets"),
    ("OpenXR", "runs the game on VR headsets"),
    ("Paper2D", "draws sprites and tile maps"),
    ("PCG", "generates content procedurally"),
    ("SpeedTreeImporter", "imports SpeedTree models in the editor"),
    ("SunPosition", "places the sun by date and place"),
    ("Water", "draws oceans, lakes and rivers"),
];

/// The engine's code loads their content for features that nearly every game has: the compression
/// of animations, and the defaults of particle systems.
const NEVER_PROPOSED: [&str; 3] = ["Engine", "ACLPlugin", "Niagara"];

/// The editor imports files with these, so they stay enabled and only their content is left out.
const NEEDED_BY_EDITOR: [&str; 2] = ["Interchange", "InterchangeAssets"];

/// A game for headsets refers to none of these plugins, but to the engine's own modules for them.
const HEADSET_PLUGINS: [&str; 2] = ["OculusVR", "OpenXR"];
const HEADSET_MODULES: [&str; 2] = ["HeadMountedDisplay", "XRBase"];

/// These have their own folders always cooked. The editor copies those lines into the project's
/// `DefaultGame.ini`, where they are no wish of the project's.
const ALWAYS_COOKED_BY_DEFAULT: [&str; 3] = ["Interchange", "InterchangeAssets", "NNEDenoiser"];
const ALWAYS_COOK: &str = "DirectoriesToAlwaysCook";

/// The entries of a `.uproject` that disable these plugins.
pub(crate) fn disabling_lines(plugins: &[&str]) -> String {
    let entry =
        |name: &&str| format!("{{ \"Name\": {}, \"Enabled\": false }}", serde_json::json!(name));
    plugins.iter().map(entry).collect::<Vec<_>>().join(",\n")
}

/// By root.
type Plugins<'a> = BTreeMap<&'a str, Vec<PackageId>>;

fn root_of<'a>(ledger: &Ledger<'a>, package: PackageId) -> &'a str {
    PackageName(ledger.build.registry().folder(package)).root()
}

/// The roots that refer to a plugin's content, or to the code that is named after it.
fn users<'a>(
    ledger: &Ledger<'a>,
    plugin: &str,
    packages: &[PackageId],
    modules: &[PackageId],
) -> BTreeSet<&'a str> {
    let registry = ledger.build.registry();
    let is_its = |module: &&PackageId| {
        let name = registry.name(**module);
        let name = PackageName(&name).short_name();
        fold::strip_prefix(name, plugin).is_some()
            || fold::is_any(plugin, &HEADSET_PLUGINS) && fold::is_any(name, &HEADSET_MODULES)
    };
    let edges = packages
        .iter()
        .chain(modules.iter().filter(is_its))
        .flat_map(|package| registry.graph.references.backward().edges(package.0));
    let in_game =
        edges.filter(|(_, flags)| flags & edge::GAME != 0).map(|(from, _)| PackageId(from));
    let roots = in_game.filter(|&from| ledger.stays(from)).map(|from| root_of(ledger, from));
    roots.filter(|&root| root != plugin).collect()
}

fn is_asked_for(ledger: &Ledger<'_>, plugin: &str, package: PackageId) -> bool {
    let lines = ledger.build.management().settings_naming(package);
    let is_default = |key: &str| {
        key.eq_ignore_ascii_case(ALWAYS_COOK) && fold::is_any(plugin, &ALWAYS_COOKED_BY_DEFAULT)
    };
    let is_for_headsets = fold::is_any(plugin, &HEADSET_PLUGINS)
        && project_enables_plugin(ledger.build, plugin) == Some(true);
    is_for_headsets
        || ledger.is_kept(package)
        || lines.iter().any(|line| is_projects(line) && !is_default(&line.key))
}

/// Sets of plugins that only each other refer to, and that can so leave together.
fn unused<'a>(ledger: &Ledger<'a>, plugins: &Plugins<'a>) -> Vec<Vec<&'a str>> {
    let registry = ledger.build.registry();
    let without_assets =
        (registry.packages().len() as u32..registry.package_limit() as u32).map(PackageId);
    let modules =
        Vec::from_iter(without_assets.filter(|&one| PackageName(&registry.name(one)).is_native()));
    let mut candidates: BTreeMap<&str, BTreeSet<&str>> = plugins
        .iter()
        .filter(|(name, packages)| !packages.iter().any(|&one| is_asked_for(ledger, name, one)))
        .map(|(&name, packages)| (name, users(ledger, name, packages, &modules)))
        .collect();
    while let Some(used) = candidates
        .iter()
        .find(|(_, users)| users.iter().any(|user| !candidates.contains_key(user)))
        .map(|(&name, _)| name)
    {
        candidates.remove(used);
    }
    let mut sets: Vec<BTreeSet<&str>> = Vec::new();
    for (name, mut set) in candidates {
        set.insert(name);
        let touching: Vec<_> = sets.extract_if(.., |other| !other.is_disjoint(&set)).collect();
        sets.push(touching.into_iter().flatten().chain(set).collect());
    }
    sets.into_iter().map(Vec::from_iter).collect()
}

/// What the plugin is for, and what enables it.
fn describe(ledger: &Ledger<'_>, plugin: &str) -> String {
    let purpose = PURPOSES.iter().find(|(name, _)| name.eq_ignore_ascii_case(plugin));
    let purpose = purpose.map_or("is not one that cookscope knows", |(_, purpose)| purpose);
    let enabled_by = match project_enables_plugin(ledger.build, plugin) {
        Some(true) => "The .uproject enables it, so someone may have wanted it.",
        Some(false) => {
            "The .uproject does not ask for it: the engine's default or another plugin enables it."
        }
        None => "The .uproject was not found, so what enables it is not known.",
    };
    format!("{plugin} {purpose}. {enabled_by}")
}

fn proposal(ledger: &Ledger<'_>, names: &[&str], plugins: &Plugins<'_>) -> Proposal {
    let registry = ledger.build.registry();
    let packages = || names.iter().flat_map(|name| &plugins[name]).copied();
    let noun = if names.len() == 1 { "plugin" } else { "plugins" };
    let stays_enabled = names.iter().any(|name| fold::is_any(name, &NEEDED_BY_EDITOR));
    let title = format!(
        "{} the {} {noun}",
        if stays_enabled { "Stop cooking" } else { "Disable" },
        listed(names)
    );
    let rows = packages().map(|package| ledger.removal(package)).collect();
    let mut step = Step::new(STEP, &names.join("+"), title, rows);

    step.how = "Add this to \"Plugins\" in the .uproject, in place of any entry of the same name."
        .to_owned();
    step.lines = Some(Lines { file: Lines::PROJECT_FILE, text: disabling_lines(names) });
    if stays_enabled {
        step.how = "The editor needs it to import files, so leave it enabled. Add this to Config/DefaultGame.ini.".to_owned();
        step.lines = Some(Lines::never_cooking(names.iter().map(|name| format!("/{name}"))));
    }
    let lines = packages().flat_map(|one| ledger.build.management().settings_naming(one));
    if lines.into_iter().any(|line| is_projects(&line)) {
        step.how += &format!(" Also delete its {ALWAYS_COOK} lines from DefaultGame.ini.");
    }

    let may_be_used = |cells: crate::registry::UnreadCells<'_>| {
        cells.cells().next().is_some() && packages().any(|package| cells.may_refer_to(package))
    };
    let evidence = match () {
        _ if registry.reference_origin() == Some(Origin::Derived) => {
            "No hard reference leads to this content. Soft references are not known in this build"
        }
        _ if registry.unread_cells().into_iter().any(may_be_used) => {
            "No known reference leads to this content. Those of the World Partition cells are not known"
        }
        _ => "Nothing else in the build refers to this content",
    };
    let described = names.iter().map(|name| describe(ledger, name)).collect::<Vec<_>>().join(" ");
    let test = if stays_enabled {
        "Cook, and try any part of the game that imports files while it runs."
    } else {
        "A plugin that depends on it keeps it enabled. Open the project, compile, cook and start the game."
    };
    step.risk = format!("{described} {evidence}, but code may still use it. {test}");
    Proposal { step, effect: SideEffect::Uncooks }
}

fn propose(ledger: &mut Ledger<'_>) -> Vec<Proposal> {
    let mut plugins = Plugins::new();
    for package in ledger.remaining().filter(|&package| ledger.is_engine_content(package)) {
        plugins.entry(root_of(ledger, package)).or_default().push(package);
    }
    plugins.retain(|root, _| !fold::is_any(root, &NEVER_PROPOSED));
    unused(ledger, &plugins).iter().map(|names| proposal(ledger, names, &plugins)).collect()
}

/// How to leave out the content of one of the engine's plugins, unless nearly every game needs it.
pub(crate) fn way_to_drop(plugin: &str) -> Option<String> {
    (!fold::is_any(plugin, &NEVER_PROPOSED)).then(|| if fold::is_any(plugin, &NEEDED_BY_EDITOR) { format!("add /{plugin} to DirectoriesToNeverCook, if no imported asset uses it. The editor needs the plugin itself") } else { format!("disable the {plugin} plugin, if the project does not use it") })
}

/// Whether the `.uproject` enables a plugin by name; `None` if none was read.
fn project_enables_plugin(build: &Build, plugin: &str) -> Option<bool> {
    let mut engines = build.content.source_project.files.iter().chain([build.mounts()]);
    let listed = engines.find_map(|engine| engine.listed_plugins.as_ref())?;
    Some(listed.iter().any(|name| name.eq_ignore_ascii_case(plugin)))
}
