//! Packages that hold the same as another.
//!
//! Finding `identical`: Textures, sounds and static meshes of 16 KB or more that hold the same data. Where the
//! files are absent: packages with the same cooked hash, and textures or sounds of one size that were imported from
//! the same file. At stake: All copies but one.
//!
//! Step `identical`: Replace an asset with another that holds the same data. Not for: Copies whose settings,
//! references or plugins differ, or whose chunk might not be installed.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::audit::checks::{
    Check, Evidence, Finder, Fix, Ledger, Proposal, SideEffect, Step, StepKind, StepPackage, needs,
};
use crate::audit::contents::Contents;
use crate::audit::{Node, contents};
use crate::name::PackageName;
use crate::registry::{PackageId, TagKey};
use crate::{Build, Result};

pub(super) static CHECK: Check = Check {
    wants: &[needs::cook, needs::media_contents],
    finder: Some(Finder {
        key: "identical",
        title: "Identical packages",
        advice: "Keep one, and use Replace References in the editor on the others.",
        find,
        cases_overlap: false,
    }),
    fixes: &[Fix { kind: STEP, order: 40, measures: Fix::ANY_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "identical", title: "Identical assets" };

/// Smaller copies are not worth a person's time.
const MIN_COPY_BYTES: u64 = 16 << 10;
/// Two imports of one file differ by their names, which are in their headers.
const HEADER_SLACK: u64 = 1 << 10;

/// A package that repeats another, which is the one to keep.
struct Repeat {
    pub package: PackageId,
    pub kept: PackageId,
    pub likeness: Likeness,
}

/// What is the same in a copy and in the package that it repeats.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Data,
    CookedHash,
    /// Only the file that both were imported from is known to be the same.
    Source,
}

impl Likeness {
    fn words(self) -> &'static str {
        match self {
            Self::Data => "the same data as",
            Self::CookedHash => "the same cooked hash as",
            Self::Source => "imported from the same file as",
        }
    }
}

fn find(build: &Build) -> Vec<Evidence> {
    let evidence = |Repeat { package, kept, likeness }| Evidence {
        package,
        bytes: build.registry().size(package),
        note: format!("{} {}", likeness.words(), build.registry().name(kept)),
    };
    repeats(build, contents::known(build)).into_iter().map(evidence).collect()
}

/// By their data where that was read, and otherwise by what the registry says.
fn repeats(build: &Build, contents: Option<&Contents>) -> Vec<Repeat> {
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
        let rank = |&&package: &&PackageId| {
            (!build.is_engine_content(package), build.registry().name(package))
        };
        let Some(&kept) = same.iter().min_by_key(rank) else { continue };
        let others =
            same.iter().filter(|&&package| package != kept && !build.is_engine_content(package));
        found.extend(others.map(|&package| Repeat { package, kept, likeness: Likeness::Data }));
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
            let kept = same
                .iter()
                .find(|(_, package)| build.is_engine_content(*package))
                .unwrap_or(&same[0])
                .1;
            let likeness = if class.is_some() { Likeness::Source } else { Likeness::CookedHash };
            let copies = same
                .iter()
                .filter(|&&(_, package)| package != kept && !build.is_engine_content(package));
            found.extend(copies.map(|&(_, package)| Repeat { package, kept, likeness }));
        }
    }
    found
}

/// Settings that change how a texture or a sound comes out although its data is the same.
const SETTINGS: [&str; 6] =
    ["SRGB", "CompressionSettings", "Filter", "AddressX", "AddressY", "bLooping"];

/// Of assets with the same data that cannot replace each other, only so many are offered to the rest.
const MAX_KEPT: usize = 32;

/// Whether one asset can stand in for another that has the same data, as far as the registry tells.
/// A reference into another plugin or chunk could lead to what is not installed.
fn can_replace(build: &Build, settings: &[TagKey], kept: PackageId, copy: PackageId) -> bool {
    let (registry, chunks) = (build.registry(), |package| build.management().chunks(package));
    let root = |package| PackageName(registry.folder(package)).root();
    let is_installed =
        chunks(kept).contains(&0) || chunks(copy).iter().all(|one| chunks(kept).contains(one));
    root(kept) == root(copy)
        && is_installed
        && build.class_of(kept) == build.class_of(copy)
        && registry.owning_package(copy).or(registry.owning_package(kept)).is_none()
        && settings.iter().all(|key| registry.tag(kept, key) == registry.tag(copy, key))
        && registry.needs(kept).eq(registry.needs(copy))
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let build = ledger.build;
    if let Some(reason) = needs::media_contents(build) {
        ledger.could_not_check(STEP, reason);
    }
    let mut groups = BTreeMap::<_, Vec<PackageId>>::new();
    for repeat in repeats(build, Some(ledger.contents)) {
        let group = groups.entry((repeat.likeness != Likeness::Source, repeat.kept));
        group.or_insert_with(|| vec![repeat.kept]).push(repeat.package);
    }
    let settings = std::cell::LazyCell::new(|| SETTINGS.map(|name| build.registry().tag_key(name)));
    let mut rows = BTreeMap::<bool, Vec<StepPackage>>::new();
    for ((is_certain, _), mut members) in groups {
        members.retain(|&package| ledger.stays(package) && !ledger.is_engine_content(package));
        // The one to keep is one that has to stay, or else the one with the most references.
        members.sort_by_cached_key(|&package| {
            let users = build.registry().needed_by(package).count();
            (ledger.may_remove(package), std::cmp::Reverse(users), build.registry().name(package))
        });
        let mut kept: Vec<PackageId> = Vec::new();
        for copy in members {
            let replaced_by = kept
                .iter()
                .take(MAX_KEPT)
                .copied()
                .find(|&other| can_replace(build, &*settings, other, copy));
            match replaced_by.filter(|_| ledger.may_remove(copy)) {
                None => kept.push(copy),
                Some(_) => rows
                    .entry(is_certain)
                    .or_default()
                    .push(StepPackage { replaced_by, ..ledger.removal(copy) }),
            }
        }
    }
    let proposal = |(is_certain, rows): (bool, Vec<StepPackage>)| {
        let (name, title, doubt) = if is_certain {
            (
                "same-data",
                "Merge assets that hold the same data",
                "Their data is the same, byte for byte, but a property may differ.",
            )
        } else {
            (
                "same-source",
                "Merge assets that were imported from the same file",
                "Their cooked data was not compared, so look at each pair first.",
            )
        };
        let mut step = Step::new(STEP, name, title.to_owned(), rows);
        step.how =
            "In the Content Browser, select each copy with the asset that replaces it, and choose \
                    Asset Actions > Replace References. The step's CSV has the pairs."
                .to_owned();
        step.risk =
            format!("{doubt} Do not merge a placeholder that is still to get art of its own.");
        if !is_certain {
            step.mark_as_modelled("It supposes that each pair was cooked to the same data.");
        }
        Proposal::divisible(step, SideEffect::Uncooks)
    };
    Ok(rows.into_iter().map(proposal).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::checks::tests::found;
    use crate::fixture::{self, *};

    #[test]
    fn imports_of_one_file_are_identical_unless_they_cook_differently() {
        let mut cook = fixture::shooter();
        let source =
            format!(r#"[{{ "RelativeFilename" : "a.png", "FileMD5" : "{}" }}]"#, "5e".repeat(16));
        for (name, size) in [("T_A", 500), ("T_B", 500), ("T_Small", 100)] {
            cook.add(&format!("/Game/{name}"), "Texture2D", size * KB)
                .tag("AssetImportData", &source);
        }
        for name in ["SM_Left", "SM_Right"] {
            cook.add(&format!("/Game/{name}"), "StaticMesh", 90 * KB)
                .tag("AssetImportData", &source);
        }
        assert_eq!(found(&cook, &CHECK), ["T_B 500: imported from the same file as /Game/T_A"]);
        cook.draft
            .records
            .iter_mut()
            .rev()
            .take(2)
            .for_each(|record| record.cooked_hash = Some([7; 16]));
        assert_eq!(found(&cook, &CHECK)[1], "SM_Right 90: the same cooked hash as /Game/SM_Left");
    }
}
