//! References that the cooker follows although no registry stores them. They join the stored graph
//! here, each marked with its reason, so that every question about a build sees the same ones.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;

use super::{ManageGraph, Origin, PackageId, Registry, edge};
use crate::mount::ancestors;
use crate::name::PackageName;

const SOFT: u8 = edge::GAME | edge::BUILD;
const HARD: u8 = SOFT | edge::HARD | edge::HARD_IN_GAME;

/// Why one package leads to another, where the registry has no reference that says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Implied {
    /// From a World Partition map to one of its `_Generated_` cells.
    Cell,
    /// From a cell to a package that its cooked header imports.
    CellImport,
    /// From a map to one of its external actors or objects.
    ExternalActor,
    /// To what an external actor places: from the actor, or in a cook from its map.
    PlacedByActor,
    /// From a package to its copy under `L10N`.
    LocalizedCopy,
    /// From a map to a package that its cooked header imports.
    CookedImport,
    /// From a sound cue to a wave, which the registry calls soft and the game loads with the cue.
    CueWave,
}

impl Implied {
    const ALL: [Self; 7] = [
        Self::CookedImport,
        Self::CueWave,
        Self::Cell,
        Self::CellImport,
        Self::ExternalActor,
        Self::PlacedByActor,
        Self::LocalizedCopy,
    ];

    /// Its bits in an edge's flags. Snapshots store them.
    fn bits(self) -> u8 {
        match self {
            Self::Cell => 0x10,
            Self::CellImport => 0x20,
            Self::ExternalActor => 0x30,
            Self::PlacedByActor => 0x40,
            Self::LocalizedCopy => 0x50,
            Self::CookedImport => 0x60,
            Self::CueWave => 0x70,
        }
    }

    pub(crate) fn of(flags: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|reason| reason.bits() == flags & edge::IMPLIED_BY)
    }

    /// What the second package is to the first, in a few words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Cell => "World Partition cell",
            Self::CellImport => "from the cell's header",
            Self::ExternalActor => "external actor",
            Self::PlacedByActor => "placed by an external actor",
            Self::LocalizedCopy => "localized copy",
            Self::CookedImport => "from the map's header",
            Self::CueWave => "loads with the cue",
        }
    }

    /// What the first package is to the second.
    #[cfg(feature = "gui")]
    pub(crate) fn label_of_referencer(self) -> &'static str {
        match self {
            Self::Cell => "owns the cell",
            Self::CellImport => "World Partition cell",
            Self::ExternalActor => "owns the actor",
            Self::PlacedByActor => "places it",
            Self::LocalizedCopy => "source of the copy",
            Self::CookedImport => "imports it when cooked",
            Self::CueWave => "plays it",
        }
    }

    /// Whether the second package exists only as a part of the first.
    pub(crate) fn is_part(self) -> bool {
        matches!(self, Self::Cell | Self::ExternalActor | Self::LocalizedCopy)
    }
}

/// A package that belongs to another.
#[derive(Clone, Copy, Debug)]
struct Part {
    package: PackageId,
    /// `None` if the build does not have it.
    owner: Option<PackageId>,
    reason: Implied,
}

/// The cells, external actors and localized copies of a registry, recognized by their names.
#[derive(Debug)]
pub(crate) struct Parts(Vec<Part>);

impl Parts {
    pub fn of(registry: &Registry) -> Self {
        let all = (0..registry.package_limit() as u32).into_par_iter().map(PackageId);
        Self(all.filter_map(|package| registry.as_part(package)).collect())
    }

    fn with(&self, reason: Implied) -> impl Iterator<Item = &Part> {
        self.0.iter().filter(move |part| part.reason == reason)
    }

    /// The cooked cells whose references are not known yet. Up to 5.1 a cook records none for any cell.
    pub fn cells_without_references(&self, registry: &Registry) -> Vec<PackageId> {
        let edges = |cell: &PackageId| registry.graph.references.forward.edges(cell.0);
        let cells = self.with(Implied::Cell).map(|part| part.package);
        let cells: Vec<_> =
            cells.filter(|&cell| registry.ships(cell) && !registry.is_derived(cell)).collect();
        let are_recorded =
            cells.iter().flat_map(edges).any(|(_, flags)| flags & edge::NOT_STORED == 0);
        if are_recorded || registry.reference_origin() != Some(Origin::Recorded) {
            return Vec::new();
        }
        cells.into_iter().filter(|cell| edges(cell).len() == 0).collect()
    }
}

impl Registry {
    fn as_part(&self, package: PackageId) -> Option<Part> {
        // This runs for every package, so it skips the name's number suffix, which cannot affect
        // the folder.
        let name =
            PackageName(self.names.entry(self.packages.names[package.index()].index as usize));
        let shipped = |name: &str| self.find(name).filter(|&owner| self.ships(owner));
        let (reason, owner) = if let Some(map) = name.generator() {
            (Implied::Cell, shipped(map))
        } else if let Some(below_map) = name.without_external_folder() {
            (Implied::ExternalActor, ancestors(&below_map).skip(1).find_map(shipped))
        } else {
            name.localization_source()?;
            let source = PackageName(&self.name(package)).localization_source()?;
            (Implied::LocalizedCopy, Some(shipped(&source)?))
        };
        Some(Part { package, owner, reason })
    }

    /// The cooked maps, without their cells.
    pub(crate) fn cooked_maps(&self) -> Vec<PackageId> {
        let mut maps = self.cooked_of_class("World");
        maps.retain(|&map| !PackageName(&self.name(map)).is_generated());
        maps
    }

    fn cooked_of_class(&self, wanted: &str) -> Vec<PackageId> {
        let Some(class) = self.class_names().iter().position(|class| class == wanted) else {
            return Vec::new();
        };
        let fits = |&package: &PackageId| {
            self.main_asset(package).is_some_and(|asset| asset.class_index() == class)
                && self.is_cooked(package)
        };
        self.par_packages().filter(fits).collect()
    }

    /// The maps whose cooked headers were read for their imports, ascending.
    pub(crate) fn read_maps(&self) -> &[PackageId] {
        &self.read_maps
    }

    /// Adds the implied references. `header_imports` are what the headers of some maps and cells import.
    /// Doing it again, as on opening a snapshot, adds nothing.
    pub(crate) fn add_implied_references(
        &mut self,
        parts: &Parts,
        header_imports: Vec<(PackageId, Vec<String>)>,
    ) {
        self.has_implied = true;
        self.remove_ids_of_parts(parts);
        if !self.has_graph() {
            return;
        }
        self.load_waves_with_cues();
        let mut edges = Vec::new();
        for (from, imports) in header_imports {
            if !PackageName(&self.name(from)).is_generated() {
                let cooked =
                    imports.iter().filter_map(|name| self.find(name)).filter(|&to| self.ships(to));
                edges.extend(cooked.map(|to| (from, to, HARD, Implied::CookedImport)));
                self.read_maps.push(from);
                continue;
            }
            // Every cell needs this module. The edge also records that the header was read.
            let named =
                imports.iter().map(String::as_str).filter(|name| !name.starts_with(Self::UNNAMED));
            for name in named.chain(["/Script/Engine"]) {
                let import = self.find(name).unwrap_or_else(|| self.add_package(name));
                edges.push((from, import, HARD, Implied::CellImport));
            }
        }
        self.read_maps.sort_unstable();
        let cooked_parts = parts.0.iter().filter(|part| self.ships(part.package));
        edges.extend(
            cooked_parts.filter_map(|part| Some((part.owner?, part.package, SOFT, part.reason))),
        );
        self.add_implied(edges);
        self.add_implied(self.placed_by_actors(parts));
        self.manage_parts(parts);

        // If a map's external actors have references, its cells refer to nothing more, so they do
        // not count as unread.
        let has_edges =
            |part: &&Part| !self.graph.references.forward.targets(part.package.0).is_empty();
        let maps_with_actors: HashSet<_> = parts
            .with(Implied::ExternalActor)
            .filter(has_edges)
            .filter_map(|part| part.owner)
            .collect();
        let is_covered_by_actors = |&cell: &PackageId| {
            self.as_part(cell)
                .and_then(|part| part.owner)
                .is_some_and(|map| maps_with_actors.contains(&map))
        };
        self.unread_cells = parts
            .cells_without_references(self)
            .into_iter()
            .filter(|cell| !is_covered_by_actors(cell))
            .collect();
        let mut unread_maps = self.maps_with_external_actors(parts);
        unread_maps.retain(|map| {
            !maps_with_actors.contains(map) && self.read_maps.binary_search(map).is_err()
        });
        self.unread_cells.extend(unread_maps);
        self.unread_cells.sort_unstable();
    }

    /// Those for which the registry does not record what their actors place.
    fn maps_with_external_actors(&self, parts: &Parts) -> Vec<PackageId> {
        if self.reference_origin() != Some(Origin::Recorded) {
            return Vec::new();
        }
        let owners: HashSet<_> =
            parts.with(Implied::ExternalActor).filter_map(|part| part.owner).collect();
        let tags =
            ["LevelIsUsingExternalActors", "LevelIsPartitioned"].map(|key| self.tag_key(key));
        let is_tagged = |map| tags.iter().any(|key| self.tag(map, key).as_deref() == Some("1"));
        let mut maps = self.cooked_maps();
        maps.retain(|&map| (owners.contains(&map) || is_tagged(map)) && !self.is_derived(map));
        maps
    }

    fn load_waves_with_cues(&mut self) {
        if self.reference_origin() != Some(Origin::Recorded) {
            return;
        }
        let is_wave =
            |package| self.main_asset(package).is_some_and(|asset| asset.class() == "SoundWave");
        let mut edges = Vec::new();
        for cue in self.cooked_of_class("SoundCue") {
            let waves = self.needs(cue).filter(|&to| is_wave(to));
            edges.extend(waves.map(|wave| (cue, wave, HARD, Implied::CueWave)));
        }
        self.add_implied(edges);
    }

    /// A cell has a map's tags and a localized copy its source's, but neither is a primary asset.
    fn remove_ids_of_parts(&mut self, parts: &Parts) {
        let is_registered = |package: PackageId| {
            self.primaries.of_package(package).is_some_and(|id| {
                self.primaries.package(id) == Some(package)
                    && !self.graph.recorded.listed.forward.targets(id.0).is_empty()
            })
        };
        let unregistered =
            parts.0.iter().map(|part| part.package).filter(|&part| !is_registered(part));
        self.primaries.remove_ids(&unregistered.collect::<Vec<_>>());
    }

    /// An external actor is an editor-only package, so all its references are marked editor-only.
    /// If the cook has no package for it, the edges go from its map directly to the assets that it
    /// places.
    fn placed_by_actors(&self, parts: &Parts) -> Vec<(PackageId, PackageId, u8, Implied)> {
        let mut cells = HashMap::<PackageId, Vec<PackageId>>::default();
        for part in parts.with(Implied::Cell) {
            if let Some(map) = part.owner {
                cells.entry(map).or_default().push(part.package);
            }
        }
        let through_cells: HashSet<(PackageId, PackageId)> = cells
            .iter()
            .flat_map(|(&map, cells)| {
                cells.iter().flat_map(|&cell| self.needs(cell)).map(move |to| (map, to))
            })
            .collect();
        let mut edges = Vec::new();
        for (actor, map) in
            parts.with(Implied::ExternalActor).filter_map(|part| Some((part.package, part.owner?)))
        {
            let stored = self
                .graph
                .references
                .forward
                .edges(actor.0)
                .map(|(to, flags)| (PackageId(to), flags));
            let stored: Vec<_> = stored.filter(|&(to, _)| to != map && self.ships(to)).collect();
            let tells_editor_only_apart = stored.iter().any(|(_, flags)| flags & edge::GAME != 0);
            for (to, flags) in stored {
                if tells_editor_only_apart && flags & edge::GAME == 0 {
                    continue;
                }
                let (from, is_streamed) = match self.ships(actor) {
                    true => (actor, false),
                    false if through_cells.contains(&(map, to)) => continue,
                    false => (map, cells.contains_key(&map)),
                };
                // A map's own header has said which of these it loads.
                let is_decided = from == map && self.read_maps.binary_search(&map).is_ok();
                let kind = if flags & edge::HARD != 0 && !is_streamed && !is_decided {
                    HARD
                } else {
                    SOFT
                };
                edges.push((from, to, kind, Implied::PlacedByActor));
            }
        }
        edges
    }

    /// Adds the edges, except those that the game has already. A hard one replaces a soft one.
    fn add_implied(&mut self, edges: Vec<(PackageId, PackageId, u8, Implied)>) {
        let stored = &self.graph.references.forward;
        let new = |(from, to, flags, reason): (PackageId, PackageId, u8, Implied)| {
            let mark = match stored.flags(from.0, to.0) {
                // An edge to a part gets its reason even if the reference already exists.
                Some(known) if Implied::of(known).is_some() => return None,
                Some(known)
                    if flags & !known & (edge::GAME | edge::HARD_IN_GAME) == 0
                        && !reason.is_part() =>
                {
                    return None;
                }
                Some(_) => 0,
                None => edge::NOT_STORED,
            };
            (from != to).then_some((from.0, to.0, flags | reason.bits() | mark))
        };
        let added: Vec<_> = edges.into_iter().filter_map(new).collect();
        if !added.is_empty() {
            self.graph.references.add(added);
        }
    }

    /// The cooker records management before it makes cells and picks localized copies. They go to
    /// the managers of their owner, except that the cells of a registered map are its alone.
    fn manage_parts(&mut self, parts: &Parts) {
        let recorded = &self.graph.recorded;
        let mut added = Vec::new();
        for part in parts
            .0
            .iter()
            .filter(|part| part.reason != Implied::ExternalActor && self.ships(part.package))
        {
            let Some(owner) = part.owner else { continue };
            let managers = || recorded.listed.backward().edges(owner.0);
            let map_id = self.primaries.of_package(owner).filter(|_| part.reason == Implied::Cell);
            let map_edge = managers().find(|&(manager, _)| Some(manager) == map_id.map(|id| id.0));
            let managers = map_edge.into_iter().chain(managers().filter(|_| map_edge.is_none()));
            added.extend(managers.map(|(manager, flags)| (manager, part.package.0, flags)));
        }
        if !added.is_empty() {
            self.graph.recorded = Arc::new(ManageGraph {
                listed: recorded.listed.forward.with_edges(added).into(),
                shared: Default::default(),
                children: recorded.children.forward.clone().into(),
                chunks: recorded.chunks.clone(),
            });
        }
    }

    /// Why the one leads to the other, if that reference is implied.
    pub(crate) fn implied(&self, from: PackageId, to: PackageId) -> Option<Implied> {
        Implied::of(self.graph.references.forward.flags(from.0, to.0)?)
    }

    /// A package's cells, external actors and localized copies.
    pub(crate) fn parts(&self, owner: PackageId) -> impl Iterator<Item = (PackageId, Implied)> {
        let edges = self.graph.references.forward.edges(owner.0);
        let marked = edges.filter(|(_, flags)| flags & edge::IMPLIED_BY != 0);
        marked.filter_map(|(to, flags)| {
            Some((PackageId(to), Implied::of(flags).filter(|reason| reason.is_part())?))
        })
    }

    /// The package that this one is a cell, an external actor or a localized copy of.
    pub(crate) fn owning_package(&self, part: PackageId) -> Option<PackageId> {
        self.as_part(part).filter(|_| self.has_implied)?.owner
    }

    /// Whether it is a cell, or a map with external actors, of which nothing tells what it refers to.
    pub(crate) fn is_unread_cell(&self, package: PackageId) -> bool {
        self.unread_cells.binary_search(&package).is_ok()
    }

    /// Those cells and maps, in two groups: the game's, which
    /// may refer to anything, and the engine's, which can refer only to the engine's content.
    pub(crate) fn unread_cells(&self) -> [UnreadCells<'_>; 2] {
        [false, true].map(|is_engine_content| UnreadCells { registry: self, is_engine_content })
    }

    fn is_in_engine(&self, package: PackageId) -> bool {
        PackageName(&self.name(package)).is_under("/Engine")
    }
}

/// Cells whose references are unknown. As long as one of them is in the build, anything that it
/// could refer to may be needed.
#[derive(Clone, Copy)]
pub(crate) struct UnreadCells<'a> {
    registry: &'a Registry,
    is_engine_content: bool,
}

impl UnreadCells<'_> {
    pub fn cells(self) -> impl Iterator<Item = PackageId> {
        let all = self.registry.unread_cells.iter().copied();
        all.filter(move |&cell| self.registry.is_in_engine(cell) == self.is_engine_content)
    }

    pub fn may_refer_to(self, package: PackageId) -> bool {
        let registry = self.registry;
        registry.ships(package)
            && (!self.is_engine_content || registry.is_in_engine(package))
            && registry.owning_package(package).is_none()
    }
}
