//! What a user should know before trusting a build's figures.

use std::collections::BTreeSet;

use crate::caveat::Input;
use crate::discover::search::DEVELOPMENT_REGISTRY;
use crate::manage::{Management, Source};
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::{Completed, Origin, Registry};
use crate::{BuildInfo, BuildKind, Cause, Caveat};

pub(super) fn about_registry(info: &BuildInfo, registry: &Registry) -> Vec<Caveat> {
    let path = &info.path;
    let mut files = Vec::new();
    if registry.trailing_bytes > 0 {
        files.push(format!(
            "{path}: the last {} bytes are in no known layout and were not read",
            registry.trailing_bytes
        ));
    }
    if registry.graph.unplaced_edges > 0 {
        files.push(format!(
            "{path}: {} references of an unknown sort were left out",
            registry.graph.unplaced_edges
        ));
    }
    if info.kind == BuildKind::EditorCook {
        files.push(format!(
            "{path}: a cook made inside the editor can record sizes that match no cooked file"
        ));
    }
    files.extend(
        info.unsupported_registry
            .iter()
            .map(|refusal| format!("{refusal}. The packages stand in for it")),
    );
    if info.is_in_zen_store && info.containers == 0 {
        files.push(
            "This cook went to the Zen server, so there are no cooked files to load or list. \
             For those, and for shipped sizes, stage it with containers."
                .to_owned(),
        );
    }
    missing_data(info, registry)
        .into_iter()
        .map(|message| {
            Caveat::new(if registry.has_sizes() { Cause::Graph } else { Cause::Sizes }, message)
        })
        .chain(about_unread_cells(registry).map(|message| Caveat::new(Cause::UnreadCells, message)))
        .chain(files.into_iter().map(|message| Caveat::new(Cause::Other, message)))
        .collect()
}

fn missing_data(info: &BuildInfo, registry: &Registry) -> Option<String> {
    let lacks = match (registry.has_sizes(), registry.has_graph()) {
        (true, true) => return None,
        (false, false) => {
            "no sizes and no references, so Disk KB, Total Usage and management are unknown"
        }
        (true, false) => "no references, so Total Usage and management are unknown",
        (false, true) => "no sizes, so Disk KB is unknown",
    };
    if registry.packages().len() == 0 && !info.has_registry_file {
        return Some("These containers hold no packages and no registry. Their files are listed all the same.".to_owned());
    }
    if registry.version().is_none() {
        let registry = if info.kind == BuildKind::Editor {
            "This is uncooked content"
        } else {
            "There is no registry"
        };
        return Some(format!("{registry}, and the packages cannot be read. That leaves {lacks}."));
    }
    if info.is_development {
        let why = if info.kind == BuildKind::Dlc {
            " Some DLC and mod cooks leave them out."
        } else {
            ""
        };
        return Some(format!("This development registry has {lacks}.{why}"));
    }
    let platform = if info.platform == "Unknown" { "<Platform>" } else { &info.platform };
    let folder = match (info.kind, &info.variant) {
        (BuildKind::Release, Some(version)) => format!("Releases/{version}/{platform}"),
        (BuildKind::Dlc, Some(plugin)) => {
            format!("Saved/Cooked/{platform}/<Project>/Plugins/{plugin}")
        }
        _ => format!("Saved/Cooked/{platform}/<Project>"),
    };
    Some(format!(
        "This is a runtime registry. It has {lacks}. The development registry has them; a cook \
         usually writes it to {folder}/Metadata/{DEVELOPMENT_REGISTRY}."
    ))
}

fn packages(count: usize) -> String {
    format!("{count} package{}", if count == 1 { "" } else { "s" })
}

pub(super) fn about_derivation(completed: &Completed, has_registry: bool) -> Vec<Caveat> {
    let Completed { registry, added, unnamed_references, .. } = completed;
    let lacking =
        if has_registry { "The registry does not record them" } else { "There is no registry" };
    let incomplete =
        "Cooked packages do not list soft references, so Disk KB and Total Usage can be too low.";
    let derived = match (registry.size_origin(), registry.reference_origin()) {
        (None, None) => None,
        (Some(Origin::Source), _) => Some("This is uncooked content. Sizes are source sizes, those of the editor's files, and can differ widely from disk sizes.".to_owned()),
        (Some(Origin::Derived), Some(Origin::Derived)) => Some(format!("Sizes and hard references are derived from the packages. {lacking}. {incomplete}")),
        (Some(Origin::Derived), _) => Some(format!("Sizes are derived from the packages. {lacking}.")),
        (_, Some(Origin::Derived)) => Some(format!("Hard references are derived from the packages. {lacking}. {incomplete}")),
        _ => Some(registry.packages().filter(|&package| registry.is_derived(package)).count().max(*added))
            .filter(|&count| count > 0)
            .map(|count| format!("Sizes and hard references of {} outside the cook are derived from the mounted files.", packages(count))),
    };
    let unnamed = (*unnamed_references > 0).then(|| format!("{unnamed_references} hard references lead to packages outside these containers, of which only a hash is stored. They are left out."));
    let derived = derived.map(|message| Caveat::new(Cause::Derived, message));
    let unnamed =
        unnamed.map(|message| Caveat::new(Cause::Import, message).limiting(&[Input::Imports]));
    derived.into_iter().chain(unnamed).collect()
}

fn about_unread_cells(registry: &Registry) -> Option<String> {
    let [games, engines] = registry.unread_cells();
    let (unread, at_stake) = match games.cells().next() {
        Some(_) => (games, "Any package"),
        None => (engines, "Any package in /Engine"),
    };
    let first = registry.name(unread.cells().min()?);
    let cells = match (unread.cells().count(), PackageName(&first).generator()) {
        (1, Some(map)) => format!("a World Partition cell of {map} refers"),
        (1, None) => format!("the external actors of {first} refer"),
        (count, map) => format!(
            "{count} World Partition cells or maps, such as those of {}, refer",
            map.unwrap_or(&first)
        ),
    };
    Some(format!(
        "The registry does not record what {cells} to, and the cooked files that would tell are not here. \
         {at_stake} may be in use there, so Retained KB and savings count only what is sure to leave."
    ))
}

pub(super) fn about_management(management: &Management, has_settings: bool) -> Vec<Caveat> {
    if management.source() == Source::Unavailable {
        let message = "The what-if does nothing, because this build has no references".to_owned();
        return Vec::from_iter(management.what_if().map(|_| Caveat::new(Cause::Settings, message)));
    }
    let settings = management.settings();
    let active: Vec<_> = management
        .primary_assets()
        .filter(|&primary| management.managed(primary).len() > 0)
        .collect();
    let types: BTreeSet<&str> =
        active.iter().map(|&primary| management.id(primary).asset_type()).collect();
    let mut warnings = Vec::new();

    let idle = management.idle_maps();
    if !idle.is_empty() && !types.iter().any(|name| name.eq_ignore_ascii_case(PrimaryAssetId::MAP))
    {
        let scanned =
            settings.asset_type(PrimaryAssetId::MAP).map_or(&[][..], |maps| &maps.scan.directories);
        let is_scanned = |&map: &_| management.is_scanned_for(PrimaryAssetId::MAP, map);
        let (these, verb) = match idle.len() {
            1 => ("Its only map".to_owned(), "is"),
            count => (format!("Its {count} maps"), "are"),
        };
        let why = match scanned {
            _ if idle.iter().any(is_scanned) => "The cook registered none of the maps".to_owned(),
            [] => "The Asset Manager scans no folder for maps".to_owned(),
            folders => format!(
                "{these} {verb} outside {}, where the Asset Manager looks{}",
                folders.join(" and "),
                if has_settings { "" } else { " by default" }
            ),
        };
        let what = if active.is_empty() {
            "Nothing in this build is managed"
        } else {
            "No map in this build manages anything"
        };
        let message = format!("{what}, so a map's Disk KB is only its own size. {why}.");
        warnings.push(Caveat::new(Cause::UnmanagedMaps, message));
    }

    let unset: Vec<&str> =
        types.into_iter().filter(|name| settings.asset_type(name).is_none()).collect();
    if !unset.is_empty() {
        let why = if has_settings {
            "the settings do not list"
        } else {
            "no Config/DefaultGame.ini was found to describe"
        };
        let message =
            format!("Total Usage assumes priority 1 where {why} a type: {}", unset.join(", "));
        warnings.push(Caveat::new(Cause::Settings, message));
    }
    warnings
}
