//! Turns a hit into a place, by what its export is and what that lies in.

use super::hits::{ExportHits, Hit, Origin};
use super::targets::Targets;
use super::titles::{self, without_guid};
use super::{Place, PlaceKind};
use crate::format::package::Objects;

/// The children of a level that are no actors.
const LEVEL_PARTS: [&str; 5] =
    ["Model", "ModelComponent", "Polys", "LevelScriptBlueprint", "ActorFolder"];
/// The classes that keep references outside their tags, so that only the dependency list shows those.
const CLASSES_WITH_UNTAGGED_REFERENCES: [&str; 5] =
    ["Model", "Polys", "InstancedFoliageActor", "StaticMesh", "SkeletalMesh"];

/// The export that holds a hit.
struct Holder<'a> {
    objects: &'a Objects,
    exports: &'a [ExportHits<'a>],
    object: i32,
    hit: &'a Hit,
}

pub(super) fn place_of(
    objects: &Objects,
    exports: &[ExportHits<'_>],
    targets: &Targets<'_>,
    object: i32,
    hit: &Hit,
) -> Place {
    let holder = Holder { objects, exports, object, hit };
    let name = |object| objects.full_name(object).unwrap_or_default().into_owned();
    let label = hit.label.map(|label| without_guid(&objects.names.get(label)).to_owned());
    let (kind, owner) = holder.kind_and_owner();
    let mut place = Place {
        export: name(object),
        class: objects
            .export(object)
            .and_then(|export| objects.full_name(export.class))
            .map(Into::into),
        kind,
        graph: None,
        actor: None,
        property: hit.path.clone(),
        soft: hit.soft,
        title: label,
    };
    let of_owner = &exports[owner as usize - 1];
    match kind {
        PlaceKind::Node => {
            let graphs = objects
                .with_outers(owner)
                .skip(1)
                .filter(|&outer| objects.class(outer).ends_with("Graph"));
            place.graph = graphs.map(name).reduce(|inner, outer| format!("{outer}/{inner}"));
            place.title = Some(titles::of_node(objects, owner, of_owner, place.title.as_deref()));
        }
        PlaceKind::Actor => {
            place.actor = Some(
                of_owner
                    .actor_label
                    .map_or_else(|| name(owner), |label| label.decode().into_owned()),
            );
        }
        PlaceKind::Function => {
            place.graph = Some(name(owner));
            let variable = hit.path.clone().unwrap_or_else(|| name(object));
            place.title = titles::of_compiled_variable(&variable, targets.packages[hit.target]);
        }
        PlaceKind::Parent | PlaceKind::Interface => place.property = None,
        PlaceKind::Variable => {
            if hit.origin != Origin::Field {
                place.property = if of_owner.is_blueprint {
                    place.title
                } else {
                    Some(without_guid(&name(owner)).to_owned())
                };
            }
            place.title = place.property.clone();
        }
        PlaceKind::Component => {
            place.title = place.title.or_else(|| Some(titles::of_component(objects, object)))
        }
        PlaceKind::Row | PlaceKind::Property | PlaceKind::Derived => {}
    }
    if hit.origin == Origin::DependencyList
        && !matches!(kind, PlaceKind::Function | PlaceKind::Variable)
        && holder.listing_is_derived(targets)
    {
        place.kind = PlaceKind::Derived;
    }
    place
}

impl Holder<'_> {
    /// The first of the export and its outers that fits.
    fn find(&self, fits: impl Fn(i32) -> bool) -> Option<i32> {
        self.objects.with_outers(self.object).find(|&object| fits(object))
    }

    fn outer_class(&self, object: i32) -> &str {
        self.objects.class(self.objects.outer(object))
    }

    /// Whether the hit's path starts with this property.
    fn is_under(&self, property: &str) -> bool {
        self.hit.path.as_deref().is_some_and(|path| path.split(['.', '[']).next() == Some(property))
    }

    /// With the export that the kind is about: the node, the actor, the function or the variable.
    fn kind_and_owner(&self) -> (PlaceKind, i32) {
        let Self { objects, object, hit, .. } = *self;
        let is_blueprint = self.exports[object as usize - 1].is_blueprint;
        let is_cooked_class =
            !objects.is_editor && objects.class(object).ends_with("GeneratedClass");
        let is_node = |object| {
            self.outer_class(object).ends_with("Graph")
                || objects.class(object).starts_with("MaterialExpression")
        };
        let is_actor = |object| {
            objects.stem(objects.outer(object)) == "PersistentLevel"
                && !LEVEL_PARTS.contains(&objects.class(object))
        };
        let function =
            self.find(|object| matches!(objects.class(object), "Function" | "DelegateFunction"));

        if matches!(hit.origin, Origin::Template | Origin::DerivedValue)
            || objects.class(object) == "InheritableComponentHandler"
        {
            (PlaceKind::Derived, object)
        } else if let Some(node) = self.find(is_node) {
            (PlaceKind::Node, node)
        } else if let Some(actor) = self.find(is_actor) {
            (PlaceKind::Actor, actor)
        } else if hit.origin == Origin::Row {
            (PlaceKind::Row, object)
        } else if let Some(function) = function {
            (if objects.is_editor { PlaceKind::Derived } else { PlaceKind::Function }, function)
        } else if is_blueprint && self.is_under("ParentClass")
            || is_cooked_class && hit.origin == Origin::Parent
        {
            (PlaceKind::Parent, object)
        } else if is_blueprint && self.is_under("ImplementedInterfaces")
            || is_cooked_class && hit.origin == Origin::Interface
        {
            (PlaceKind::Interface, object)
        } else if is_blueprint && self.is_under("NewVariables") {
            (PlaceKind::Variable, object)
        } else if let Some(variable) = self.compiled_variable() {
            (PlaceKind::Variable, variable)
        } else if objects.is_editor && self.is_compiler_output() {
            (PlaceKind::Derived, object)
        } else if self.is_component() {
            (PlaceKind::Component, object)
        } else {
            (PlaceKind::Property, object)
        }
    }

    /// The outermost `…Property` export around the hit, with the type that it is a variable of. A
    /// field is no export, so its type stands for both.
    fn variable_and_type(&self) -> Option<(i32, i32)> {
        if self.hit.origin == Origin::Field {
            return Some((self.object, self.object));
        }
        let is_property = |&object: &i32| self.objects.class(object).ends_with("Property");
        let variable = self.objects.with_outers(self.object).take_while(is_property).last()?;
        Some((variable, self.objects.outer(variable)))
    }

    /// The variable of a cooked class, or of a struct that a user defined.
    fn compiled_variable(&self) -> Option<i32> {
        let (variable, of_type) = self.variable_and_type()?;
        let class = self.objects.class(of_type);
        (class == "UserDefinedStruct"
            || !self.objects.is_editor && class.ends_with("GeneratedClass"))
        .then_some(variable)
    }

    /// Whether compiling a Blueprint made it from what the user edits.
    fn is_compiler_output(&self) -> bool {
        let Self { objects, object, hit, .. } = *self;
        let (class, is_generated_class) =
            (objects.class(object), |class: &str| class.ends_with("GeneratedClass"));
        is_generated_class(class)
            || self
                .variable_and_type()
                .is_some_and(|(_, of_type)| is_generated_class(objects.class(of_type)))
            || self
                .find(|tree| {
                    objects.class(tree) == "WidgetTree"
                        && is_generated_class(self.outer_class(tree))
                })
                .is_some()
            || class.ends_with("DelegateBinding")
            || class.starts_with("AnimBlueprintExtension")
            || objects.stem(object).starts_with("Default__")
                && hit.path.as_deref().is_some_and(|path| path.starts_with("AnimGraphNode_"))
    }

    fn is_component(&self) -> bool {
        let Self { objects, object, .. } = *self;
        let holds_components = |outer| {
            objects.class(outer) == "WidgetTree" || objects.stem(outer).starts_with("Default__")
        };
        objects.class(object) == "SCS_Node"
            || objects.class(object).ends_with("Component")
                && self.outer_class(object).ends_with("GeneratedClass")
            || self
                .find(|object| {
                    objects.stem(object).ends_with(titles::TEMPLATE_ENDING)
                        || holds_components(objects.outer(object))
                })
                .is_some()
    }

    /// Whether an entry of the dependency list only follows from something else.
    fn listing_is_derived(&self, targets: &Targets<'_>) -> bool {
        let Self { objects, object, hit, .. } = *self;
        if objects.is_tagged {
            return !CLASSES_WITH_UNTAGGED_REFERENCES.contains(&objects.class(object));
        }
        let class_target = |object| targets.of_object(objects.export(object)?.class);
        self.find(|object| class_target(object) == Some(hit.target)).is_some()
    }
}
