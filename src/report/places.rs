//! Says where a reference is, in the words of the editor.

use foldhash::HashSet;

use super::number::{self, counted};
use crate::audit::links::places::{Edge, Place, PlaceKind, Places};
use crate::audit::memory::MemoryUse;
use crate::audit::memory::ranking::HeavyReference;
use crate::audit::short_name;
use crate::registry::PackageId;
use crate::{Build, Value};

/// The compiler joins a Blueprint's event graphs into the function whose name starts so.
const EVENT_GRAPH_FUNCTION: &str = "ExecuteUbergraph";

/// Such as `"Cast To BP_Boss" in EventGraph`, or `the variable Target`.
pub(crate) fn place_text(place: &Place) -> String {
    let Place { export, graph, actor, title, .. } = place;
    let property = place.property.as_deref().filter(|path| !path.starts_with('('));
    let with_property =
        |text: String| property.map_or(text.clone(), |path| format!("{text} ({path})"));
    let name = title.as_deref().unwrap_or(export);
    match (place.kind, graph) {
        (PlaceKind::Parent, _) => "the parent class".to_owned(),
        (PlaceKind::Interface, _) => "an implemented interface".to_owned(),
        (PlaceKind::Node, Some(graph)) => {
            match property.and_then(|path| path.strip_prefix("Pins.")?.rsplit_once('.')) {
                Some((pin, _)) => format!("the pin {pin} of \"{name}\" in {graph}"),
                None => format!("\"{name}\" in {graph}"),
            }
        }
        (PlaceKind::Node, None) => format!("the node \"{name}\""),
        (PlaceKind::Function, _) => {
            let function = graph.as_deref().unwrap_or(export);
            let function = if function.starts_with(EVENT_GRAPH_FUNCTION) {
                "an event graph".to_owned()
            } else {
                format!("the function {function}")
            };
            title.as_ref().map_or(function.clone(), |node| format!("\"{node}\" in {function}"))
        }
        (PlaceKind::Variable, _) => format!("the variable {name}"),
        (PlaceKind::Component, _) => with_property(format!("the component {name}")),
        (PlaceKind::Actor, _) => {
            with_property(format!("the actor {}", actor.as_deref().unwrap_or(export)))
        }
        (PlaceKind::Row, _) => match property.and_then(|path| path.split_once('.')) {
            Some((row, column)) => format!("the row {row} ({column})"),
            None => "a row".to_owned(),
        },
        (PlaceKind::Property, _) => match (title, property, export.starts_with("Default__")) {
            (Some(parameter), ..) => with_property(format!("the parameter {parameter}")),
            (None, Some(path), true) => format!("the class default {path}"),
            (None, None, true) => "the class defaults".to_owned(),
            (None, Some(path), false) => format!("the property {path} of {export}"),
            (None, None, false) => format!("a property of {export}"),
        },
        (PlaceKind::Derived, _) => {
            with_property(format!("data that the engine derives in {export}"))
        }
    }
}

fn is_pin_type(place: &Place) -> bool {
    place
        .property
        .as_deref()
        .is_some_and(|path| path.starts_with("Pins.") && path.ends_with(".Type"))
}

/// Lower for a place that is likelier to be the one that a person made. The rest usually follow from those.
fn prominence(place: &Place) -> u8 {
    let path = place.property.as_deref().unwrap_or_default();
    match place.kind {
        PlaceKind::Parent | PlaceKind::Interface => 0,
        PlaceKind::Node if is_pin_type(place) => 6,
        PlaceKind::Node if path == "TargetType" || path.ends_with(".Default") => 1,
        PlaceKind::Function if place.title.is_some() => 1,
        PlaceKind::Variable | PlaceKind::Component | PlaceKind::Actor | PlaceKind::Row => 2,
        PlaceKind::Property => 3,
        PlaceKind::Node | PlaceKind::Function => 4,
        PlaceKind::Derived => 7,
    }
}

/// One place for each thing that a user would open, the most telling first.
pub(crate) fn telling_places<'a>(places: impl IntoIterator<Item = &'a Place>) -> Vec<&'a Place> {
    let (mut places, mut seen) = (Vec::from_iter(places), HashSet::default());
    places.sort_by_key(|place| (place.soft, prominence(place)));
    places.retain(|&place| {
        let holder = match place.kind {
            PlaceKind::Node | PlaceKind::Function => (Some(&place.export), place.graph.as_ref()),
            PlaceKind::Actor => (place.actor.as_ref(), None),
            PlaceKind::Component => (place.title.as_ref(), None),
            _ => (Some(&place.export), place.property.as_ref()),
        };
        seen.insert((holder, place.soft))
    });
    places
}

/// The most telling place, with the count of the others. `None` if no place is known.
pub(crate) fn places_text<'a>(places: impl IntoIterator<Item = &'a Place>) -> Option<String> {
    let places = telling_places(places);
    let first = place_text(places.first()?);
    Some(if places.len() > 1 {
        format!("{first} and {}", counted(places.len() - 1, "more place"))
    } else {
        first
    })
}

/// The same in a word or two, such as `Cast To BP_Boss +2`. It is empty if no place is known.
pub(crate) fn short_places_text(places: &[Place]) -> String {
    let places = telling_places(places);
    let Some(first) = places.first() else { return String::new() };
    let name = match first.kind {
        PlaceKind::Parent => "Parent class",
        PlaceKind::Interface => "Interface",
        _ => [&first.actor, &first.title, &first.graph, &first.property]
            .into_iter()
            .flatten()
            .next()
            .unwrap_or(&first.export),
    };
    if places.len() > 1 { format!("{name} +{}", places.len() - 1) } else { name.to_owned() }
}

/// Such as `BP_Door › BP_Key › SM_Key`.
pub(crate) fn path_text(build: &Build, path: &[PackageId]) -> String {
    /// A longer path shows its two ends.
    const MAX_STEPS: usize = 8;
    let names = |steps: &[PackageId]| {
        Vec::from_iter(steps.iter().map(|&step| short_name(build, step))).join(" › ")
    };
    if path.len() <= MAX_STEPS {
        return names(path);
    }
    format!(
        "{} › … › {}",
        names(&path[..MAX_STEPS / 2]),
        names(&path[path.len() - MAX_STEPS / 2..])
    )
}

/// Such as `BP_Door › SM_Key, through the component Key (StaticMesh)`.
pub(crate) fn reference_text(build: &Build, edge: Edge, places: &Places) -> String {
    let path = path_text(build, &[edge.0, edge.1]);
    places_text(places.hard(edge)).map_or(path.clone(), |place| format!("{path}, through {place}"))
}

/// The fully streamed memory, or the resident memory where only that is known.
pub(crate) fn memory_text(memory: &MemoryUse) -> String {
    let known = |value: Value| value.number().map(|_| number::marked_size(value));
    known(memory.fully_streamed)
        .or_else(|| known(memory.resident))
        .unwrap_or_else(|| "an unknown amount".to_owned())
}

/// Such as `8.6 MB of that comes from "Cast To BP_Boss" in EventGraph.` `asset` is whose load it is.
pub(crate) fn cause_text(
    build: &Build,
    asset: Option<PackageId>,
    reference: &HeavyReference,
    places: &Places,
) -> String {
    let (edge @ (from, to), amount) = (reference.edge, memory_text(&reference.memory));
    let (holder, target) =
        (Some(short_name(build, from)).filter(|_| asset != Some(from)), short_name(build, to));
    let telling = telling_places(places.hard(edge));
    let Some(first) = telling.first().map(|place| place_text(place)) else {
        let whose = holder.map_or_else(|| "its".to_owned(), |holder| format!("{holder}'s"));
        return format!("{amount} of that comes from {whose} reference to {target}.");
    };
    let holder = holder.map(|holder| format!(" in {holder}")).unwrap_or_default();
    let target =
        if first.contains(&target) { String::new() } else { format!(", which refers to {target}") };
    let others = match telling.len() - 1 {
        0 => String::new(),
        count => format!(" The same reference is in {}.", counted(count, "more place")),
    };
    format!("{amount} of that comes from {first}{holder}{target}.{others}")
}
