//! Names nodes and components as the editor shows them, since nobody can search for `K2Node_DynamicCast_3`.

use super::hits::ExportHits;
use crate::format::package::Objects;
use crate::name::PackageName;

/// How the name of a Blueprint's component ends in its file.
pub(super) const TEMPLATE_ENDING: &str = "_GEN_VARIABLE";

/// A member of a user's struct is stored as `Name_12_` and 32 hex digits.
pub(super) fn without_guid(name: &str) -> &str {
    let Some((rest, guid)) = name.rsplit_once('_') else { return name };
    match rest.rsplit_once('_') {
        Some((stem, number))
            if guid.len() == 32
                && guid.bytes().all(|digit| digit.is_ascii_hexdigit())
                && number.parse::<u32>().is_ok() =>
        {
            stem
        }
        _ => name,
    }
}

/// `label` is the name of the parameter or the variable that holds the reference, if there is one.
pub(super) fn of_node(
    objects: &Objects,
    node: i32,
    stated: &ExportHits<'_>,
    label: Option<&str>,
) -> String {
    let class = objects.class(node);
    let kind = ["K2Node_", "MaterialExpression", "AnimGraphNode_"]
        .iter()
        .find_map(|start| class.strip_prefix(start))
        .unwrap_or(class);
    let subject = objects.full_name(stated.subject);
    let subject = subject.as_deref().map(|name| name.strip_suffix("_C").unwrap_or(name));
    let member = stated.member.map(|name| objects.names.get(name));
    match (kind, subject, member.as_deref()) {
        ("DynamicCast", Some(class), _) => format!("Cast To {class}"),
        ("ClassDynamicCast", Some(class), _) => format!("Cast To {class} Class"),
        ("SpawnActorFromClass", Some(class), _) => format!("SpawnActor {class}"),
        ("CreateWidget", Some(class), _) => format!("Create {class} Widget"),
        ("BreakStruct", Some(name), _) => format!("Break {name}"),
        ("MakeStruct", Some(name), _) => format!("Make {name}"),
        ("SwitchEnum", Some(name), _) => format!("Switch on {name}"),
        ("MacroInstance", Some(name), _)
        | ("CallFunction" | "CallArrayFunction" | "CustomEvent" | "Message", _, Some(name)) => {
            name.to_owned()
        }
        ("VariableGet", _, Some(name)) => format!("Get {name}"),
        ("VariableSet", _, Some(name)) => format!("Set {name}"),
        (_, subject, member) => match label.or(member).or(subject) {
            Some(name) => format!("{kind} {name}"),
            None => kind.to_owned(),
        },
    }
}

/// A cook has no nodes, but the compiler names the variable that holds a cast's result after the node.
pub(super) fn of_compiled_variable(variable: &str, target: &str) -> Option<String> {
    variable
        .starts_with("K2Node_DynamicCast_As")
        .then(|| format!("Cast To {}", PackageName(target).short_name()))
}

/// The name in the Components panel or the widget hierarchy.
pub(super) fn of_component(objects: &Objects, object: i32) -> String {
    let template =
        objects.with_outers(object).find(|&outer| objects.stem(outer).ends_with(TEMPLATE_ENDING));
    let name = objects.full_name(template.unwrap_or(object)).unwrap_or_default();
    name.strip_suffix(TEMPLATE_ENDING).unwrap_or(&name).to_owned()
}
