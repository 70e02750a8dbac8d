//! A cook that took all of `Content`, because the project lists no maps.
//!
//! Step `cook_list`: List the maps, so that the cooker stops taking all of `Content`. Not for: A project that has a
//! list; a DLC; a cook with fewer than 4 packages that nothing asks for.

use std::collections::BTreeSet;

use crate::audit::checks::cases::{is_starter_content, named};
use crate::audit::checks::evidence::code::Code;
use crate::audit::checks::evidence::name_tables::NamedMaps;
use crate::audit::checks::evidence::settings::BuildSettings;
use crate::audit::checks::{Check, Edit, Fix, Ledger, Proposal, SideEffect, Step, StepKind, needs};
use crate::audit::links::reasons::CookEvidence;
use crate::manage::CookReason;
use crate::manage::keys::{ALWAYS_COOKED, MAPS_TO_COOK};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId, fold};
use crate::registry::{PackageId, edge};
use crate::size_text::{counted, listed};
use crate::{Build, Cause, Result};

pub(super) static CHECK: Check = Check {
    fixes: &[Fix { kind: STEP, order: 10, measures: Fix::ANY_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "cook_list", title: "The list of maps to cook" };

/// No cook with a list of maps had more than one package that nothing asks for or refers to.
const MIN_STRAYS: usize = 4;

/// The engine loads much of these at startup, whatever refers to it.
const STARTUP_FOLDERS: [&str; 6] = [
    "/Engine/BasicShapes",
    "/Engine/EngineDebugMaterials",
    "/Engine/EngineFonts",
    "/Engine/EngineMaterials",
    "/Engine/EngineResources",
    "/Engine/EngineSounds",
];
/// Parts of the paths of the maps that come with samples and asset packs.
const SAMPLE_WORDS: [&str; 8] = [
    "StarterContent",
    "Demo",
    "Overview",
    "Showcase",
    "Example",
    "Sample",
    "Preview",
    "Developers",
];

fn is_map(build: &Build, package: PackageId) -> bool {
    build.class_of(package) == "World" && build.registry().owning_package(package).is_none()
}

/// Whether the project has told the Asset Manager of a package, so that the game may ask for it by
/// its id. Every project registers its maps and labels for the editor, which says nothing.
fn is_managed_on_purpose(build: &Build, package: PackageId) -> bool {
    let management = build.management();
    let is_for_the_game = |primary| {
        let known = management.settings().asset_type(management.id(primary).asset_type());
        management.is_registered(primary) && known.is_some_and(|known| !known.is_editor_only)
            || management.rules(primary).chunk.is_some()
    };
    management.primary_of(package).is_some_and(is_for_the_game)
        || build.registry().chunks(package).iter().any(|&chunk| chunk != 0)
}

/// Finds what the game can get to, from what its settings and its code start with.
struct Walk<'a, 'b> {
    ledger: &'b Ledger<'a>,
    /// Both are by package.
    is_own: Vec<bool>,
    reached: Vec<bool>,
    /// Reached packages whose names have not been looked through.
    pending: Vec<PackageId>,
    /// Reached packages that could name a map, and whose headers are not at hand.
    unread: Vec<PackageId>,
    /// How many such packages were read.
    read: usize,
}

impl<'a, 'b> Walk<'a, 'b> {
    fn new(ledger: &'b Ledger<'a>) -> Result<Self> {
        let registry = ledger.build.registry();
        let evidence = CookEvidence::read(ledger.build, ledger.progress)?;
        let is_own = |package| {
            !ledger.is_engine_content(package)
                && !evidence.is_outside_project(&registry.name(package))
        };
        let (is_own, reached) =
            (registry.packages().map(is_own).collect(), vec![false; registry.packages().len()]);
        Ok(Self { ledger, is_own, reached, pending: Vec::new(), unread: Vec::new(), read: 0 })
    }

    /// The project's cooked packages that have not been reached.
    fn unreached(&self) -> impl Iterator<Item = PackageId> {
        self.ledger
            .remaining()
            .filter(|package| self.is_own[package.index()] && !self.reached[package.index()])
    }

    /// The cooker follows a redirector and an external actor, although it writes neither.
    fn follow_references(&mut self, mut starts: Vec<PackageId>) {
        let registry = self.ledger.build.registry();
        while !starts.is_empty() {
            let found = self.ledger.reach(&mut self.reached, std::mem::take(&mut starts), |_| true);
            for &from in &found {
                let in_game = registry
                    .graph
                    .references
                    .forward
                    .edges(from.0)
                    .filter(|(_, flags)| flags & edge::GAME != 0);
                let is_new = |to: &PackageId| self.reached.get(to.index()) == Some(&false);
                starts.extend(in_game.map(|(to, _)| PackageId(to)).filter(is_new));
            }
            self.pending.extend(found);
        }
    }

    fn follow_names(&mut self, named: &NamedMaps) {
        while let Some(package) = self.pending.pop() {
            match named.by_package.get(&package) {
                Some(Some(maps)) => {
                    self.read += 1;
                    self.follow_references(maps.clone());
                }
                Some(None) if self.is_own[package.index()] => self.unread.push(package),
                Some(None) | None => {}
            }
        }
    }

    /// An unread package could name any map, so all that the project has made or bought are reached.
    /// Only those of the Starter Content are not.
    fn reach_all_own_maps(&mut self, named: &NamedMaps) {
        let build = self.ledger.build;
        let is_own_map = |&one: &PackageId| {
            is_map(build, one) && !is_starter_content(build.registry().folder(one))
        };
        self.follow_references(self.unreached().filter(is_own_map).collect());
        self.follow_names(named);
    }

    /// Reaches what must stay although the cooker would not find it: what the user keeps, what code
    /// loads by its path, and what the Asset Manager is to load or to put into a chunk. A map is listed.
    /// Anything else needs its whole folder cooked, and those folders are returned.
    fn follow_wishes(&mut self, code: &Code, named: &NamedMaps) -> BTreeSet<&'a str> {
        let (ledger, build, registry) =
            (self.ledger, self.ledger.build, self.ledger.build.registry());
        let paths = Vec::from_iter(
            code.strings
                .iter()
                .map(|string| ObjectPath::parse(string).package)
                .filter(|path| path.starts_with('/')),
        );
        let in_code =
            foldhash::HashSet::from_iter(paths.iter().filter_map(|path| registry.find(path)));
        let folders_in_code = foldhash::HashSet::from_iter(
            paths
                .iter()
                .map(|path| path.trim_end_matches('/'))
                .filter(|path| path.matches('/').count() > 1),
        );
        let is_wished = |&package: &PackageId| {
            let management = build.management();
            ledger.is_kept(package)
                || in_code.contains(&package)
                || !management.settings_naming(package).is_empty()
                || !folders_in_code.is_empty()
                    && folders_in_code.contains(&*registry.folder(package).to_lowercase())
                || is_managed_on_purpose(build, package)
        };
        let mut maps =
            Vec::from_iter(code.strings.iter().flat_map(|string| named.called(string)).copied());
        maps.extend(self.unreached().filter(|&package| is_map(build, package)).filter(is_wished));
        self.follow_references(maps);
        self.follow_names(named);

        let mut folders = BTreeSet::from_iter(
            self.unreached().filter(is_wished).map(|package| registry.folder(package)),
        );
        let all = folders.clone();
        folders.retain(|folder| {
            !crate::mount::ancestors(folder).skip(1).any(|above| all.contains(above))
        });
        let is_inside = |&package: &PackageId| {
            crate::mount::ancestors(registry.folder(package)).any(|above| folders.contains(above))
        };
        self.follow_references(self.unreached().filter(is_inside).collect());
        self.follow_names(named);
        folders
    }

    /// The unreached packages of the project, and those of the engine that only they refer to.
    fn leaving(mut self) -> Vec<PackageId> {
        let (ledger, registry) = (self.ledger, self.ledger.build.registry());
        let mut may_leave = vec![false; self.reached.len()];
        let candidates =
            ledger.reach(&mut may_leave, self.unreached(), |to| !self.reached[to.index()]);
        let is_loaded_at_startup = |package| {
            STARTUP_FOLDERS
                .iter()
                .any(|folder| PackageName(&registry.name(package)).is_under(folder))
        };
        let is_staying = |&package: &PackageId| {
            !self.is_own[package.index()]
                && (!may_leave[package.index()]
                    || ledger.is_kept(package)
                    || is_loaded_at_startup(package))
        };
        let staying = Vec::from_iter(ledger.remaining().filter(is_staying));
        ledger.reach(&mut self.reached, staying, |_| true);
        candidates
            .into_iter()
            .filter(|&package| ledger.stays(package) && !self.reached[package.index()])
            .collect()
    }
}

/// Every map that leaves, the project's own before those of samples.
fn leaving_maps(build: &Build, leaving: &[PackageId]) -> String {
    let mut maps = Vec::from_iter(
        leaving
            .iter()
            .filter(|&&one| is_map(build, one) && !build.is_engine_content(one))
            .map(|&map| build.registry().name(map)),
    );
    maps.sort_by_cached_key(|name| {
        (SAMPLE_WORDS.iter().any(|word| fold::contains(name, word)), name.to_lowercase())
    });
    match maps.len() {
        0 => "No map leaves.".to_owned(),
        count => format!(
            "This takes {} out of the game: {}.",
            counted(count, "map"),
            listed(&Vec::from_iter(maps.iter().map(AsRef::as_ref)))
        ),
    }
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let (build, registry) = (ledger.build, ledger.build.registry());
    let settings = BuildSettings::of(build);
    let has_list = !build.management().settings().maps_to_cook.is_empty()
        && !settings.is_or_was_on("bCookAll");
    // A list that the cook's own settings lack is newer than the cook, and the step has only what that list lacks.
    if build.info().is_dlc() || has_list && !settings.was_cooked_without(MAPS_TO_COOK) {
        return Ok(Vec::new());
    }
    if let Some(lack) = needs::all_references(build).or_else(|| needs::start_settings(build)) {
        ledger.could_not_check(STEP, lack);
        return Ok(Vec::new());
    }
    let mut walk = Walk::new(ledger)?;
    let mut starts = build.management().requested_packages();
    // The cooker does not read the code, so what only that names is a wish.
    starts.retain(|&package| {
        let lines = build.management().settings_naming(package);
        lines.is_empty() || lines.iter().any(|line| line.reason != CookReason::Code)
    });
    walk.follow_references(starts);
    let is_stray = |&package: &PackageId| {
        !is_map(build, package)
            && registry.needed_by(package).next().is_none()
            && !is_managed_on_purpose(build, package)
            && build.class_of(package) != PrimaryAssetId::LABEL
    };
    if walk.unreached().filter(is_stray).take(MIN_STRAYS).count() < MIN_STRAYS {
        return Ok(Vec::new());
    }
    if !registry
        .cooked_maps()
        .iter()
        .any(|map| walk.is_own[map.index()] && walk.reached[map.index()])
    {
        let reason = "The cook took content that nothing refers to, but the settings name none of the project's maps. Set the Game Default Map.";
        ledger.could_not_check(STEP, reason);
        return Ok(Vec::new());
    }
    let (names, code) =
        (NamedMaps::read(build, ledger.progress)?, Code::read(build, ledger.progress)?);
    walk.follow_names(names);
    let folders = walk.follow_wishes(code, names);
    let unread = (!walk.unread.is_empty()).then(|| {
        format!(
            "A map can be opened by its name, and the names in {} were not read. It needs their cooked files, or the editor's in Content.",
            named(build, &walk.unread)
        )
    });
    if let Some(lack) = &unread {
        if walk.unread.len() >= walk.read {
            ledger.could_not_check(
                STEP,
                format!("The cook took content that nothing refers to. {lack}"),
            );
            return Ok(Vec::new());
        }
        walk.reach_all_own_maps(names);
    }
    if registry.unread_cells()[0].cells().any(|cell| walk.reached[cell.index()]) {
        ledger.could_not_check(STEP, Cause::UnreadCells.explanation());
        return Ok(Vec::new());
    }

    let is_listed = |map: &PackageId| walk.is_own[map.index()] && walk.reached[map.index()];
    let maps = BTreeSet::from_iter(
        registry.cooked_maps().into_iter().filter(is_listed).map(|map| registry.name(map)),
    );
    let lists = Edit::listing(MAPS_TO_COOK, "FilePath", &maps).zip(Edit::listing(
        ALWAYS_COOKED,
        "Path",
        &folders,
    ));
    let leaving = walk.leaving();
    let Some((map_lines, folder_lines)) = lists else {
        ledger.could_not_check(STEP, "The name of a map or a folder has a quote or a line break, which no ini line can hold.");
        return Ok(Vec::new());
    };
    let title = format!(
        "Cook only what the game's {} can reach",
        if maps.len() == 1 { "map".to_owned() } else { counted(maps.len(), "map") }
    );
    let mut step = Step::new(
        STEP,
        "maps",
        title,
        leaving.iter().map(|&package| ledger.removal(package)).collect(),
    );
    step.how = "The cooker took all of Content, whether or not the game uses it. List the maps under Project Settings > Packaging, \
                or add this to Config/DefaultGame.ini."
        .to_owned();
    if !folders.is_empty() {
        step.how += " The folders hold what no map refers to, and what you keep, code names or the Asset Manager can load.";
    }
    step.edits = [Edit::packaging("bCookAll=False"), map_lines, folder_lines].concat();
    step.risk = format!(
        "{} Open Level fails on a map that is not listed, also on one that you add later. A name that the game puts together, or reads \
         from a file or a server, cannot be found, and nor can an asset that it loads by such a path. Protect those, and play every level.",
        leaving_maps(build, &leaving)
    );
    if let Some(lack) = unread {
        step.risk +=
            " Some packages were not read, so every map outside the Starter Content is listed.";
        ledger.could_not_check(
            STEP,
            format!("Which of the project's own maps could leave is not known. {lack}"),
        );
    }
    if code.is_missing {
        step.risk += " The project's C++ was not read, so check which maps and assets it names.";
    }
    step.mark_as_modelled("It is all that neither references nor the names of maps lead to. One real cook came out 5% below such a figure.");
    Ok(vec![Proposal {
        min_bytes: ledger.min_risky_bytes,
        ..Proposal::new(step, SideEffect::Uncooks)
    }])
}
