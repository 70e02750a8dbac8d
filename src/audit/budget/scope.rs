//! The part of a build that one limit is about, and how large it is.

use crate::audit::contents::tags;
use crate::audit::memory::loads::Loads;
use crate::audit::{Measure, figure};
use crate::build::status::shipped_in_chunk;
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::PackageId;
use crate::{Build, Progress, Result, Value};

#[derive(Clone)]
pub(super) enum Scope {
    Total,
    /// Every file that a player gets.
    Install,
    /// All shader libraries and caches.
    Shaders,
    /// `None` where the key is no number.
    Chunk(Option<i32>),
    Primary(PrimaryAssetId),
    Class(String),
    Folder(String),
    /// All that loads with a package, or that part of it which has a class or a texture group.
    Loaded {
        package: String,
        class: Option<String>,
        texture_group: Option<String>,
    },
}

/// A cooked package, with what it counts for.
pub(super) type Member = (PackageId, Value);

impl Scope {
    pub fn members(
        &self,
        build: &Build,
        measure: Measure,
        progress: &Progress,
    ) -> Result<Vec<Member>> {
        let (registry, management) = (build.registry(), build.management());
        let candidates: Vec<PackageId> = match (self, self.unregistered_package(build)) {
            (Self::Primary(_), Some(package)) => management.would_manage(package),
            (Self::Primary(id), None) => management
                .find(id)
                .map_or_else(Vec::new, |primary| management.managed(primary).collect()),
            (Self::Loaded { package, .. }, _) => {
                Loads::read(build, progress)?.with(build, registry.find(package).as_slice())
            }
            _ => registry.packages().collect(),
        };
        let holds = |&package: &PackageId| match self {
            _ if !registry.ships(package) => false,
            Self::Total | Self::Install | Self::Shaders | Self::Primary(_) => true,
            Self::Chunk(chunk) => {
                chunk.is_some_and(|chunk| management.chunks(package).contains(&chunk))
            }
            Self::Class(class) => {
                registry.assets(package).any(|asset| asset.class().eq_ignore_ascii_case(class))
            }
            Self::Folder(folder) => PackageName(&registry.name(package)).is_under(folder),
            Self::Loaded { class, texture_group, .. } => {
                let is_in = |group: &String| {
                    tags::texture_group(build, package)
                        .is_some_and(|own| own.eq_ignore_ascii_case(group))
                };
                class
                    .as_ref()
                    .is_none_or(|class| build.class_of(package).eq_ignore_ascii_case(class))
                    && texture_group.as_ref().is_none_or(is_in)
            }
        };
        let reader = measure.read(build, progress)?;
        let terms =
            figure::of_each_package(build, measure.figure().key, |package| reader.term(package));
        let size = |package: PackageId| {
            match terms[package.index()] {
                // A package that the figure does not apply to has none of its bytes.
                Value::Blank => Value::Known(0),
                size if matches!(self, Self::Chunk(_)) => {
                    size.map(|bytes| bytes / measure.copies(build, package))
                }
                size => size,
            }
        };
        let mut members = Vec::with_capacity(candidates.len());
        members
            .extend(candidates.into_iter().filter(holds).map(|package| (package, size(package))));
        Ok(members)
    }

    /// The cooked package of a primary asset that manages nothing.
    pub fn unregistered_package(&self, build: &Build) -> Option<PackageId> {
        let (Self::Primary(id), management) = (self, build.management()) else { return None };
        let package = match management.find(id) {
            Some(primary) => {
                management.package(primary).filter(|_| management.managed(primary).len() == 0)
            }
            None => build.registry().find(id.name()).filter(|_| id.is_a(PrimaryAssetId::MAP)),
        };
        package.filter(|&package| build.registry().ships(package))
    }

    /// Whether its shipped size is that of whole containers, with their shaders and other files.
    pub fn is_whole_containers(&self, measure: Measure) -> bool {
        measure == Measure::Shipped && matches!(self, Self::Total | Self::Chunk(_))
    }

    /// What those containers take, if the build knows that.
    pub fn whole_containers(&self, build: &Build) -> Option<Value> {
        match *self {
            Self::Total => Some(build.shipped_total()).filter(|total| total.number().is_some()),
            Self::Chunk(chunk) => shipped_in_chunk(build, chunk?),
            _ => None,
        }
    }
}
