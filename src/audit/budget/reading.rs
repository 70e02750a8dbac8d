//! The size of one scope in one build, with its status. Only an exact one can pass a limit.

use super::scope::{Member, Scope};
use crate::audit::{Measure, memory};
use crate::caveat::Input;
use crate::project::status::SHIPPED_INPUTS;
use crate::registry::PackageId;
use crate::{Build, Cause, Value};

pub(super) struct Reading {
    pub value: Value,
    /// Its packages. In a figure of whole containers or of the whole build they only name causes.
    pub members: Vec<Member>,
    /// Whether it is whole containers, of which an older snapshot knows only the packages' bytes.
    pub lacks_containers: bool,
    /// Why the value is not exact, in words.
    pub doubt: Option<String>,
}

/// Why no limit at all can pass on a build.
pub(super) fn doubt_about_all(build: &Build) -> Option<String> {
    let registry = build.registry();
    match build.cause(Input::Packages) {
        Some(cause) => Some(build.explain(cause, &[Input::Packages])),
        None if !registry.packages().any(|package| registry.is_cooked(package)) => {
            Some("the build has no cooked package".to_owned())
        }
        None => None,
    }
}

impl Reading {
    pub fn of(build: &Build, scope: &Scope, measure: Measure) -> Self {
        let (value, members) = match scope {
            Scope::Install => {
                let install = build.size_parts_unless_stopped().map(|size| size.install);
                (
                    install.unwrap_or(Value::Unknown(Cause::Cancelled)),
                    scope.members(build, Measure::SHIPPED),
                )
            }
            Scope::Shaders => {
                let mut members = scope.members(build, Measure::SHADERS);
                members.retain(|(_, size)| size.counted() > 0);
                (build.shader_total(), members)
            }
            _ => {
                let members = scope.members(build, measure);
                let whole =
                    scope.whole_containers(build).filter(|_| scope.is_whole_containers(measure));
                let sum = || {
                    package_bytes(&members)
                        .at_least(why_members_may_lack(build, scope, measure, &members))
                };
                (whole.unwrap_or_else(sum), members)
            }
        };
        let value = value.at_least(build.cause(Input::Packages));
        let inputs = || [&SHIPPED_INPUTS, own_inputs(scope), measure.figure().reads].concat();
        Self {
            value,
            members,
            lacks_containers: scope.is_whole_containers(measure)
                && build.shipped_total().number().is_none(),
            doubt: value.cause().map(|cause| build.explain(cause, &inputs())),
        }
    }
}

pub(super) fn package_bytes(members: &[Member]) -> Value {
    members.iter().map(|&(_, size)| size).sum()
}

/// What tells which packages or files belong to a scope.
fn own_inputs(scope: &Scope) -> &'static [Input] {
    match scope {
        Scope::Total => &[],
        Scope::Install => &[Input::LooseFiles, Input::ShaderFiles],
        Scope::Shaders => &[Input::ShaderFiles],
        Scope::Chunk(_) => &[Input::Rules],
        Scope::Primary(_) => &[Input::References, Input::Rules],
        Scope::Class(_) => &[Input::Classes],
        Scope::Folder(_) => &[Input::Names],
        Scope::Loaded { .. } => &[Input::Imports],
    }
}

/// Why a scope may have more packages than were found in it.
fn why_members_may_lack(
    build: &Build,
    scope: &Scope,
    measure: Measure,
    members: &[Member],
) -> Option<Cause> {
    let of_scope = match scope {
        Scope::Chunk(_) if !build.management().chunks_are_predicted() => None,
        Scope::Primary(id) => match build.management().find(id) {
            Some(primary) => build.managed_cause(primary),
            None => build.cause_in_managed(members.iter().map(|&(package, _)| package)),
        },
        Scope::Loaded { package, class, texture_group } => {
            why_more_may_load(build, package, members, class.is_some(), texture_group.is_some())
        }
        _ => build.first_cause(own_inputs(scope)),
    };
    // Stale containers may hold more of it than the registry lists.
    of_scope.or_else(|| if measure == Measure::SHIPPED { build.shipped_cause() } else { None })
}

fn why_more_may_load(
    build: &Build,
    package: &str,
    members: &[Member],
    needs_classes: bool,
    needs_groups: bool,
) -> Option<Cause> {
    if !build.registry().has_graph() {
        return Some(Cause::Graph);
    }
    let is_unidentified = |package: PackageId| {
        let lacks_group = || {
            memory::texture_group_name(build, package).is_some()
                && build.texture_group(package).is_none()
        };
        (needs_classes || needs_groups) && build.class_of(package) == crate::registry::UNKNOWN_CLASS
            || needs_groups && lacks_group()
    };
    let loaded = match needs_classes || needs_groups {
        true => memory::loaded_with(build, build.registry().find(package).as_slice()),
        false => members.iter().map(|&(package, _)| package).collect(),
    };
    let imports = build.of_each_package("unknown imports", |package| {
        build.unknown_imports(package).map_or(Value::Blank, Value::Unknown)
    });
    loaded.into_iter().find_map(|package| {
        let of_imports = imports.get(package.index()).and_then(|value| value.cause());
        of_imports.or_else(|| is_unidentified(package).then_some(Cause::Unidentified))
    })
}
