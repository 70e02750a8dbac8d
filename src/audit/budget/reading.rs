//! The size of one scope in one build, with its status. Only an exact one can pass a limit.

use super::Scope;
use super::scope::Member;
use crate::audit::contents::tags;
use crate::audit::memory::loads::{Loads, first_unknown_import, unknown_imports};
use crate::audit::size::SizeParts;
use crate::audit::{Measure, Shaders, memory, shaders, size};
use crate::build::shipped_cause;
use crate::build::status::{SHIPPED_INPUTS, cause_in_managed, managed_cause};
use crate::caveat::Input;
use crate::registry::PackageId;
use crate::{Build, Cause, Caveat, Progress, Result, Value};

pub(super) struct Reading {
    pub value: Value,
    /// Its packages. In a figure of whole containers or of the whole build they only name causes.
    pub members: Vec<Member>,
    /// Whether `members` has only the largest.
    pub is_abridged: bool,
    /// Why the value is not exact, in words.
    pub doubt: Option<String>,
}

/// Why no limit at all can pass on a build.
pub(super) fn doubt_about_all(build: &Build) -> Option<String> {
    let registry = build.registry();
    match build.cause(Input::Packages) {
        Some(cause) => Some(explain(build, cause, &[Input::Packages])),
        None if !registry.packages().any(|package| registry.is_cooked(package)) => {
            Some("the build has no cooked package".to_owned())
        }
        None => None,
    }
}

impl Reading {
    /// The loads of many packages in one pass, each with its `count` largest members. A load that is
    /// not exact has none, and is left to [`Self::of`], which can say why.
    pub fn of_loads(
        build: &Build,
        names: &[String],
        measure: Measure,
        count: usize,
        progress: &Progress,
    ) -> Result<Vec<Option<Self>>> {
        let (registry, reader, loads) =
            (build.registry(), measure.read(build, progress)?, Loads::read(build, progress)?);
        let packages = Vec::from_iter(
            names
                .iter()
                .map(|name| registry.find(name).filter(|&package| !build.takes_no_room(package))),
        );
        if !registry.has_graph() || build.cause(Input::Packages).is_some() {
            return Ok(names.iter().map(|_| None).collect());
        }
        let counts = |package: PackageId| registry.ships(package) && !build.takes_no_room(package);
        let terms = Vec::from_iter(
            (0..registry.package_limit() as u32)
                .map(PackageId)
                .map(|package| if counts(package) { reader.term(package) } else { Value::Blank }),
        );
        let gap = |(package, term): (PackageId, &Value)| {
            term.cause().or_else(|| unknown_imports(build, package).filter(|_| counts(package)))
        };
        let mut gaps = Vec::from_iter((0..).map(PackageId).zip(&terms).map(gap));
        let sums = loads.graph.of_sizes(terms.iter().map(|term| term.counted()));
        sums.spread(&mut gaps);
        let found = Vec::from_iter(packages.iter().flatten().copied());
        sums.prepare(found.iter().copied());
        let mut largest = sums.largest(&found, count).into_iter();
        let reading = |package: Option<PackageId>| {
            let (package, members) = (package?, largest.next()?);
            let members = members
                .into_iter()
                .filter(|&member| counts(member))
                .map(|member| (member, Value::Known(terms[member.index()].counted())));
            let bytes = sums
                .total(package)
                .filter(|_| gaps[package.index()].is_none() && counts(package))?;
            Some(Self {
                value: Value::Known(bytes),
                members: members.collect(),
                is_abridged: true,
                doubt: None,
            })
        };
        Ok(packages.into_iter().map(reading).collect())
    }

    pub fn of(build: &Build, scope: &Scope, measure: Measure, progress: &Progress) -> Result<Self> {
        let (value, members) = match scope {
            Scope::Install => (
                size::read(build, progress)?.install,
                scope.members(build, Measure::Shipped, progress)?,
            ),
            Scope::Shaders => {
                let mut members = scope.members(build, Measure::Shaders, progress)?;
                members.retain(|(_, size)| size.counted() > 0);
                (shaders::total(build, build.shaders(progress)?), members)
            }
            _ => {
                let members = scope.members(build, measure, progress)?;
                match scope.whole_containers(build) {
                    Some(whole) if scope.is_whole_containers(measure) => (whole, members),
                    _ => {
                        let sum: Value = members.iter().map(|&(_, size)| size).sum();
                        (
                            sum.at_least(why_members_may_lack(build, scope, measure, &members)),
                            members,
                        )
                    }
                }
            }
        };
        let value = value.at_least(build.cause(Input::Packages));
        let inputs = || {
            [
                &SHIPPED_INPUTS,
                &[Input::ContainerTotals][..],
                own_inputs(scope),
                measure.figure().reads,
            ]
            .concat()
        };
        Ok(Self {
            value,
            members,
            is_abridged: false,
            doubt: value.cause().map(|cause| explain(build, cause, &inputs())),
        })
    }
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
            Some(primary) => managed_cause(build, primary),
            None => cause_in_managed(build, members.iter().map(|&(package, _)| package)),
        },
        Scope::Loaded { package, class, texture_group } => {
            why_more_may_load(build, package, members, class.is_some(), texture_group.is_some())
        }
        _ => build.first_cause(own_inputs(scope)),
    };
    // Stale containers may hold more of it than the registry lists.
    let of_containers = if measure == Measure::Shipped { shipped_cause(build) } else { None };
    let of_totals =
        if scope.is_whole_containers(measure) { build.cause(Input::ContainerTotals) } else { None };
    of_scope.or(of_containers).or(of_totals)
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
                && tags::texture_group(build, package).is_none()
        };
        (needs_classes || needs_groups) && build.class_of(package) == crate::registry::UNKNOWN_CLASS
            || needs_groups && lacks_group()
    };
    let loaded = if needs_classes || needs_groups {
        match Loads::known(build) {
            Some(loads) => loads.with(build, build.registry().find(package).as_slice()),
            None => return Some(Cause::NotRead),
        }
    } else {
        members.iter().map(|&(package, _)| package).collect()
    };
    first_unknown_import(build, loaded.iter().copied())
        .or_else(|| loaded.into_iter().any(is_unidentified).then_some(Cause::Unidentified))
}

/// The words for the cause of a figure that reads `inputs`: those of the build's caveat, if it has one.
pub(super) fn explain(build: &Build, cause: Cause, inputs: &[Input]) -> String {
    let of_shaders = shaders::known(build).map_or(&[][..], Shaders::caveats);
    let of_size = build.content.cache.get::<SizeParts>().map_or(&[][..], |size| &size.caveats);
    let caveats =
        build.warnings().iter().chain(of_shaders).chain(of_size).filter(|one| one.cause() == cause);
    let by_input = caveats.clone().find(|one| inputs.iter().any(|&input| one.limits(input)));
    // A caveat about the files of some packages names them, and limits only their own figures.
    let is_of_files = matches!(cause, Cause::Absent | Cause::CutShort | Cause::LfsPointer);
    let by_files = caveats.clone().find(|one| is_of_files && one.limits(Input::LooseFiles));
    by_input.or(by_files).map_or(cause.explanation(), Caveat::message).to_owned()
}
