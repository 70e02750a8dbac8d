//! Finds packages that hold the same as another.

use rayon::prelude::*;

use super::{Evidence, is_engines};
use crate::Build;
use crate::audit::Node;
use crate::contents::Contents;
use crate::registry::PackageId;

/// Smaller copies are not worth a person's time.
const MIN_COPY_BYTES: u64 = 16 << 10;
/// Two imports of one file differ by their names, which are in their headers.
const HEADER_SLACK: u64 = 1 << 10;

/// A package that repeats another, which is the one to keep.
pub(in crate::audit) struct Repeat {
    pub package: PackageId,
    pub kept: PackageId,
    /// How that is known, as in "the same data as".
    pub relation: &'static str,
}

const SAME_SOURCE: &str = "imported from the same file as";

impl Repeat {
    /// False if only the file that both were imported from is known to be the same.
    pub fn is_certain(&self) -> bool {
        self.relation != SAME_SOURCE
    }
}

pub(super) fn identical(build: &Build, contents: Option<&Contents>) -> Vec<Evidence> {
    let evidence = |Repeat { package, kept, relation }| Evidence {
        package,
        bytes: build.registry().size(package),
        note: format!("{relation} {}", build.registry().name(kept)),
    };
    repeats(build, contents).into_iter().map(evidence).collect()
}

/// By their data where that was read, and otherwise by what the registry says.
pub(in crate::audit) fn repeats(build: &Build, contents: Option<&Contents>) -> Vec<Repeat> {
    let is_read = |package| {
        let summary = contents.and_then(|contents| contents.of(package).ok());
        summary.is_some_and(|summary| summary.has_comparable_data())
    };
    let mut found = by_registry(build, is_read);
    let groups = contents.into_iter().flat_map(Contents::copies);
    for copies in groups.filter(|copies| copies.bytes >= MIN_COPY_BYTES) {
        // A level's light maps and landscape cannot be replaced by those of another.
        let is_asset = |&package: &PackageId| {
            !["World", "MapBuildDataRegistry"].contains(&build.class_of(package))
                && !build.takes_no_room(package)
        };
        let same = Vec::from_iter(copies.packages().filter(is_asset));
        let rank =
            |&&package: &&PackageId| (!is_engines(build, package), build.registry().name(package));
        let Some(&kept) = same.iter().min_by_key(rank) else { continue };
        let others = same.iter().filter(|&&package| package != kept && !is_engines(build, package));
        found.extend(others.map(|&package| Repeat { package, kept, relation: "the same data as" }));
    }
    found
}

/// The same cooked hash, or else the same class and size from the same imported file.
fn by_registry(build: &Build, is_read: impl Fn(PackageId) -> bool + Sync) -> Vec<Repeat> {
    let (registry, import_data) = (build.registry(), build.registry().tag_key("AssetImportData"));
    let with_key = |package| {
        let size = registry.size(package).filter(|&size| size >= MIN_COPY_BYTES)?;
        let source = || {
            let tag = registry.tag(package, &import_data)?;
            let hash = tag
                .split_once("FileMD5")?
                .1
                .split(|c: char| !c.is_ascii_hexdigit())
                .find(|part| !part.is_empty())?;
            // A model file holds many meshes and animations, which are not copies of each other.
            let class = Node::Package(package)
                .class(build)
                .filter(|class| class.starts_with("Texture") || *class == "SoundWave")?;
            Some((hex::decode(hash).ok()?.try_into().ok()?, Some(class)))
        };
        let key = source().or(registry.cooked_hash(package).map(|hash| (hash, None)))?;
        Some((key, (size, package)))
    };
    let is_wanted = |&package: &PackageId| registry.is_cooked(package) && !is_read(package);
    let mut keyed: Vec<_> =
        registry.par_packages().filter(is_wanted).filter_map(with_key).collect();
    keyed.par_sort_unstable();
    let mut found = Vec::new();
    for alike in keyed.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        let ((_, class), _) = alike[0];
        let mut members = Vec::from_iter(alike.iter().map(|&(_, member)| member));
        members.sort_by_cached_key(|&(size, package)| (size, registry.name(package)));
        for same in members.chunk_by(|a, b| b.0 - a.0 <= HEADER_SLACK) {
            let kept =
                same.iter().find(|(_, package)| is_engines(build, *package)).unwrap_or(&same[0]).1;
            let relation = match class {
                Some(_) => SAME_SOURCE,
                None => "the same cooked hash as",
            };
            let copies =
                same.iter().filter(|&&(_, package)| package != kept && !is_engines(build, package));
            found.extend(copies.map(|&(_, package)| Repeat { package, kept, relation }));
        }
    }
    found
}
