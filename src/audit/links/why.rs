//! Why a package is in a build: chains of references that lead to it.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::places::Edge;
use super::reasons;
use super::reasons::Reasons;
use crate::audit::ReferenceKind;
use crate::manage::{CookReason, SettingLine};
use crate::registry::{Implied, PackageId, PrimaryIndex, Registry, edge};
use crate::{Build, Progress};

/// One package of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// Which one.
    pub package: PackageId,
    /// How the package before refers to it; `None` for the first.
    pub kind: Option<ReferenceKind>,
    /// Why, if the registry does not store that reference.
    pub implied: Option<Implied>,
}

impl Link {
    /// A link to `package`, with what is known of the reference `between` two packages.
    fn new(
        registry: &Registry,
        package: PackageId,
        between: Option<(PackageId, PackageId)>,
    ) -> Self {
        Self {
            package,
            kind: between.map(|(from, to)| kind_of(registry, from, to)),
            implied: between.and_then(|(from, to)| registry.implied(from, to)),
        }
    }
}

/// Why a package is, or is not, in a build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Why {
    /// A shortest chain from a root of the first reason that leads to the package. The root comes
    /// first. Empty for a package that was not cooked.
    pub chain: Vec<Link>,
    /// Why that root was cooked, if any reason fits.
    pub reason: Option<CookReason>,
    /// The registered managers of that root.
    pub managers: Vec<PrimaryIndex>,
    /// The lines of the settings that name that root or its folder.
    pub settings: Vec<SettingLine>,
    /// A shortest chain through each other package that refers to it, as many as were asked for.
    pub others: Vec<Vec<Link>>,
    /// For a package that was not cooked, the cooked ones that refer to it in the game.
    pub referencers: Vec<Link>,
}

/// Hard or soft, for a reference that the game keeps.
pub(in crate::audit) fn kind_of(
    registry: &Registry,
    from: PackageId,
    to: PackageId,
) -> ReferenceKind {
    let flags = registry.graph.references.forward.flags(from.0, to.0).unwrap_or(0);
    if flags & edge::HARD_IN_GAME != 0 { ReferenceKind::Hard } else { ReferenceKind::Soft }
}

/// Searches backwards, level by level, to the best-ranked start. It does not use `closed` as a last step.
fn search<R: Ord>(
    registry: &Registry,
    end: PackageId,
    closed: &[PackageId],
    rank: impl Fn(PackageId) -> Option<R>,
) -> Option<Vec<Link>> {
    let (mut level, mut next) = (vec![end], HashMap::from_iter([(end, end)]));
    while !level.is_empty() {
        if let Some((_, start)) =
            level.iter().filter_map(|&package| Some((rank(package)?, package))).min()
        {
            let packages = std::iter::successors(Some(start), |step| {
                Some(next[step]).filter(|_| *step != end)
            });
            let mut before = None;
            let link = |package| {
                Link::new(registry, package, before.replace(package).map(|from| (from, package)))
            };
            return Some(packages.map(link).collect());
        }
        for package in std::mem::take(&mut level) {
            for from in
                registry.needed_by(package).filter(|from| package != end || !closed.contains(from))
            {
                next.entry(from).or_insert_with(|| {
                    level.push(from);
                    package
                });
            }
        }
    }
    None
}

/// Why a package ships, with up to `others` more chains. All is empty for a build without references.
///
/// The first call may list the project's `Content`. To watch or cancel that, first
/// [read](crate::audit::Column::read) the column `reason`.
///
/// ```
/// use cookscope::audit;
///
/// let project = cookscope::sample::project()?;
/// let build = project.open(&project.builds()[0], &Default::default(), &Default::default())?;
/// let texture = audit::find(&build, "T_Placeholder_2K")?.package(&build).unwrap();
/// let root = audit::why(&build, texture, 0).chain[0].package;
/// assert_eq!(build.registry().name(root), "/Game/Maps/Refinery");
/// # Ok::<(), cookscope::Error>(())
/// ```
pub fn why(build: &Build, package: PackageId, others: usize) -> Why {
    let registry = build.registry();
    if !registry.has_graph() || !registry.ships(package) {
        let mut referencers: Vec<PackageId> = registry.needed_by(package).collect();
        registry.sort_by_path(&mut referencers);
        let link = |from| Link::new(registry, from, Some((from, package)));
        return Why { referencers: referencers.into_iter().map(link).collect(), ..Why::default() };
    }
    let reasons = reasons_of(build);
    let chain = from_best_root(build, package, &[], reasons.of(package)).unwrap_or_default();
    let mut closed: Vec<PackageId> =
        chain.iter().rev().skip(1).take(1).map(|link| link.package).collect();
    let another = || {
        let open = registry.needed_by(package).filter(|from| !closed.contains(from));
        let reason = open.filter_map(|from| reasons.of(from)).min();
        let chain = from_best_root(build, package, &[&closed[..], &[package]].concat(), reason)?;
        closed.push(chain[chain.len() - 2].package);
        Some(chain)
    };
    Why {
        others: std::iter::from_fn(another).take(others).collect(),
        ..Why::of_chain(build, chain)
    }
}

/// A chain from a root of this reason, or else from any. It does not start at one of `closed`, if that is `end`.
fn from_best_root(
    build: &Build,
    end: PackageId,
    closed: &[PackageId],
    reason: Option<CookReason>,
) -> Option<Vec<Link>> {
    let registry = build.registry();
    let from_root = |fits: &dyn Fn(PackageId) -> bool| {
        let may_start =
            |root| build.retention().is_root(root) && (root != end || !closed.contains(&end));
        search(registry, end, closed, |root| {
            (may_start(root) && fits(root)).then(|| registry.name(root))
        })
    };
    let reasons = reasons_of(build);
    from_root(&|root| reasons.of_root(root) == reason).or_else(|| from_root(&|_| true))
}

/// The references along a chain.
pub(crate) fn edges_of(chain: &[Link]) -> impl Iterator<Item = Edge> {
    chain.windows(2).map(|pair| (pair[0].package, pair[1].package))
}

impl Why {
    /// The references along all its chains.
    pub(crate) fn edges(&self) -> impl Iterator<Item = Edge> {
        [&self.chain].into_iter().chain(&self.others).flat_map(|chain| edges_of(chain))
    }

    /// A chain, with the reason of its first package.
    pub(crate) fn of_chain(build: &Build, chain: Vec<Link>) -> Self {
        let (Some(root), management) = (chain.first().map(|link| link.package), build.management())
        else {
            return Self::default();
        };
        let mut managers = Vec::from_iter(management.registered_managers(root));
        managers.sort_by_key(|&manager| {
            (Reverse(management.rules(manager).priority), management.id(manager))
        });
        let reason = if build.retention().is_root(root) {
            reasons_of(build).of_root(root)
        } else {
            reasons_of(build).of(root)
        };
        Self {
            chain,
            reason,
            managers,
            settings: management.settings_naming(root),
            ..Self::default()
        }
    }
}

/// A shortest chain of the game's references from one cooked package to another, if there is any.
pub fn path(build: &Build, from: PackageId, to: PackageId) -> Option<Vec<Link>> {
    search(build.registry(), to, &[], |package| (package == from).then_some(()))
}

fn reasons_of(build: &Build) -> &Reasons {
    reasons::read(build, &Progress::default())
        .expect("only Cancel fails it, and nothing can cancel this")
}
