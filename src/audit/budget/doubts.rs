//! Why a figure of a build may be too low. A limit on such a figure can fail, but it cannot pass.

use foldhash::HashSet;

use super::scope::{Member, Scope};
use crate::Build;
use crate::audit::{Measure, memory};
use crate::manage::Source;
use crate::mount::{Handle, Mount};
use crate::name::PackageName;
use crate::project::is_same_platform;
use crate::registry::{Origin, PackageId, Registry, UNKNOWN_CLASS};

/// What keeps the figures of one build from being whole.
pub(super) struct Doubts<'a> {
    build: &'a Build,
    measure: Measure,
    /// About every figure.
    pub about_all: Option<String>,
    has_unnamed: bool,
    has_unknown_class: bool,
    /// The maps of which some cells, or what those refer to, are not counted.
    partitioned: HashSet<PackageId>,
}

impl<'a> Doubts<'a> {
    pub fn of(build: &'a Build, measure: Measure) -> Self {
        let (registry, gaps) = (build.registry(), build.gaps());
        let cooked = || registry.packages().filter(|&package| registry.is_cooked(package));
        let of_containers = gaps.containers.iter().filter(|_| measure == Measure::SHIPPED);
        let mut causes: Vec<String> = gaps.packages.iter().chain(of_containers).cloned().collect();
        // Where the files give the sizes, a listed package without one is in a container that is not here.
        let lacks_files = |&package: &PackageId| {
            registry.size(package).is_none() && build.left_out_by(package).is_none()
        };
        if causes.is_empty() && registry.size_origin() == Some(Origin::Derived) {
            let absent = cooked().filter(lacks_files).count();
            causes.extend(
                (absent > 0).then(|| {
                    format!("its registry lists {absent} more packages than its files hold")
                }),
            );
        }
        let about_all = match causes.first() {
            _ if cooked().next().is_none() => Some("the build has no cooked package".to_owned()),
            Some(first) => Some(format!("the build was not read whole ({first})")),
            None => None,
        };
        let is_derived = registry.size_origin() != Some(Origin::Recorded);
        Self {
            build,
            measure,
            about_all,
            has_unnamed: is_derived
                && cooked().any(|package| registry.name(package).starts_with(Registry::UNNAMED)),
            has_unknown_class: registry.class_names().iter().any(|class| class == UNKNOWN_CLASS),
            partitioned: uncounted_partitions(build),
        }
    }

    /// About which names are in the build.
    pub fn about_names(&self, needs_tags: bool) -> Option<String> {
        let registry = self.build.registry();
        let lacks_tags =
            registry.version().is_none() && registry.size_origin() != Some(Origin::Source);
        let why = match () {
            _ if self.has_unnamed => Some("the containers do not name all their packages"),
            _ if needs_tags && lacks_tags => {
                Some("the build has no registry to tell primary assets by")
            }
            _ => None,
        };
        self.about_all.clone().or(why.map(str::to_owned))
    }

    /// About what loads with a package.
    fn about_loading(&self, package: &str, needs_groups: bool) -> Option<String> {
        let build = self.build;
        let loaded = memory::loaded_with(build, build.registry().find(package).as_slice());
        let lacks_group = |&package: &PackageId| {
            memory::texture_group_name(build, package).is_some()
                && build.texture_group(package).is_none()
        };
        let why = match () {
            _ if !build.registry().has_graph() => "the build has no references",
            _ if loaded.iter().any(|&package| build.unknown_imports(package).is_some()) => {
                "it loads packages that this build does not hold, or that could not be read"
            }
            _ if needs_groups && loaded.iter().any(lacks_group) => {
                "the registry does not give the group of each texture"
            }
            _ => return None,
        };
        Some(why.to_owned())
    }

    /// About the size of one part of the build.
    pub fn about(&self, scope: &Scope, members: &[Member]) -> Option<String> {
        let (registry, management, gaps) =
            (self.build.registry(), self.build.management(), self.build.gaps());
        let lacks_size =
            |(package, bytes): &&Member| bytes.is_none() && !self.build.takes_no_room(*package);
        let sizeless = members.iter().filter(lacks_size).count();
        let first = |gaps: &[String]| gaps.first().cloned();
        let why = match scope {
            _ if sizeless > 0 => Some(match self.measure {
                measure if measure == Measure::SHIPPED => format!("the build's containers lack {sizeless} of its packages"),
                _ => format!("the size of {sizeless} of its packages is unknown"),
            }),
            Scope::Total | Scope::Install | Scope::Shaders => None,
            Scope::Loaded { package, texture_group, .. } => self.about_loading(package, texture_group.is_some()),
            Scope::Folder(_) => self.about_names(false),
            Scope::Class(_) if self.has_unknown_class => Some("the class of some packages is unknown".to_owned()),
            Scope::Class(_) => first(&gaps.headers),
            Scope::Chunk(_) => first(&gaps.settings).filter(|_| management.chunks_are_predicted()),
            Scope::Primary(_) => match registry.reference_origin() {
                None => Some("the build has no references, so what it manages is unknown".to_owned()),
                Some(Origin::Derived) => Some("cooked packages list no soft references, so it may manage more".to_owned()),
                _ if members.iter().any(|(package, _)| self.partitioned.contains(package)) => {
                    Some("its World Partition cells are not counted in full; check the project's folder with its cooked files".to_owned())
                }
                _ => first(&gaps.headers).or_else(|| first(&gaps.settings).filter(|_| management.source() != Source::Recorded)),
            },
        };
        self.about_all.clone().or(why)
    }
}

/// A registry that is shown as stored ties no cell to its map. Elsewhere the cooker's record of a
/// registered map has what its cells place, even if their references are unknown.
fn uncounted_partitions(build: &Build) -> HashSet<PackageId> {
    let (registry, management) = (build.registry(), build.management());
    let map_of = |cell| registry.find(PackageName(&registry.name(cell)).generator()?);
    if registry.is_as_stored() {
        return registry
            .packages()
            .filter(|&cell| registry.is_cooked(cell))
            .filter_map(map_of)
            .collect();
    }
    let is_recorded = |map| {
        management.source() == Source::Recorded
            && management
                .primary_of(map)
                .is_some_and(|primary| management.managed(primary).len() > 0)
    };
    let cells = registry.unread_cells().into_iter().flat_map(|unread| unread.cells());
    cells.filter_map(map_of).filter(|&map| !is_recorded(map)).collect()
}

/// Why growth from `old` to `new` would say nothing. `any_platform` is set where a user picked the
/// baseline's platform.
pub(super) fn about_baseline(
    old: &Build,
    new: &Build,
    measure: Measure,
    any_platform: bool,
) -> Option<String> {
    let (before, after) = (old.info(), new.info());
    let origins = [old, new].map(|build| build.registry().size_origin());
    let is_other_dlc = before.kind == after.kind
        && after.kind == crate::BuildKind::Dlc
        && before.variant != after.variant;
    Some(match () {
        _ if is_same_build(old, new, measure) => "the baseline is this build itself".to_owned(),
        _ if !any_platform && !is_same_platform(&before.platform, &after.platform) => {
            format!(
                "the baseline is for {}; to compare with another platform, name it",
                before.platform
            )
        }
        _ if before.is_dlc() != after.is_dlc() => {
            "one of the two builds is a DLC and the other a whole game".to_owned()
        }
        _ if !any_platform && is_other_dlc => format!("the baseline is another DLC, {}", before.id),
        _ if measure == Measure::COOKED && origins[0] != origins[1] && !origins.contains(&None) => {
            "the two builds measure cooked sizes in different ways".to_owned()
        }
        _ => return None,
    })
}

/// Whether both take their sizes from the same files, and nothing is laid over the new one.
fn is_same_build(old: &Build, new: &Build, measure: Measure) -> bool {
    let files = |build: &Build| -> Vec<Handle> {
        // A snapshot has all its sizes, and a registry the cooked ones.
        let size_source = build
            .registry_file()
            .filter(|_| measure == Measure::COOKED || !build.mounts().has_containers());
        let counted = build
            .mounts()
            .mounts()
            .iter()
            .filter(|mount| size_source.is_none() || mount.is_manual());
        counted.filter_map(Mount::index_file).chain(size_source).cloned().collect()
    };
    let [before, after] = [old, new].map(files);
    let is_same_folder =
        || same_file::is_same_file(&old.info().path, &new.info().path).unwrap_or(false);
    new.management().what_if() == old.management().what_if()
        && before.len() == after.len()
        && before.iter().zip(&after).all(|(a, b)| a.is_same(b))
        && (!before.is_empty() || is_same_folder())
}
