//! One small file that opens like the build that it was made from.
//!
//! A snapshot is [`MAGIC`], a `u32` version, and [named sections](sections). Change the struct of a
//! section only with a new version and a migration: the files in `tests/fixtures` must always open.

mod encoding;
mod sections;
mod version_1;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use encoding::{MAX_BYTES, encode, pack};
use sections::Sections;
#[cfg(test)]
pub(crate) use version_1::unseal as unseal_version_1;

use super::content::Content;
use super::info::Storage;
use super::layout::Layout;
use super::shipped::{ContainerTotals, Stored};
use super::{Build, BuildInfo, BuildKind, Gaps, Warning, WarningKind};
use crate::manage::{Inputs, StoredGameFeatures, StoredInputs};
use crate::mount::{ByteSplit, FileSystem, MountEngine, path};
use crate::registry::{LoadSizes, PackageId, Parts, Registry, StoredRegistry};
use crate::{Error, FormatError, Progress, Result, save};

pub(crate) const EXTENSION: &str = "cookscope";
const MAGIC: &[u8; 8] = b"CKSCSNAP";
const VERSION: u32 = 2;
/// The head of version 2 ends well within this.
const MAX_HEAD_BYTES: usize = 1 << 20;
/// In the order in which they are written.
const SECTIONS: [&str; 9] = [
    "head",
    "registry",
    "inputs",
    "game_features",
    "shipped",
    "without_bulk",
    "containers",
    "left_out",
    "notes",
];

#[derive(Serialize, Deserialize)]
struct Head {
    project: String,
    id: String,
    platform: String,
    /// Such as `release 1.0`.
    kind: String,
    is_dlc: bool,
    is_development: bool,
    registry_version: Option<u32>,
    /// Seconds since 1970.
    modified: Option<u64>,
}

/// What was noticed as the build was read, and cannot be worked out again without its files.
#[derive(Default, Serialize, Deserialize)]
struct Notes {
    /// Whether it was a registry given by name, which has no implied references.
    is_as_stored: bool,
    derived: Vec<String>,
    stale: Vec<String>,
    gaps: Gaps,
}

/// The parts of a [`ByteSplit`], and the bytes of each chunk's containers.
type Containers = ([u64; 5], Option<BTreeMap<i32, u64>>);

/// All but the head, from a file of any version.
struct Contents {
    registry: StoredRegistry,
    inputs: Inputs,
    /// By package, or empty: the bytes of all its copies, and of the winning one.
    shipped: Vec<Option<(u64, u64)>>,
    /// By package, or empty.
    without_bulk: Vec<Option<u64>>,
    containers: Option<Containers>,
    left_out: Vec<(u32, String)>,
    notes: Notes,
}

impl Contents {
    fn read(file: &[u8]) -> std::result::Result<Self, FormatError> {
        let sections = match after_version(file)? {
            (1, rest) => return version_1::contents(rest),
            (_, rest) => Sections::all(rest)?,
        };
        Ok(Self {
            registry: sections.read("registry")?,
            inputs: Inputs {
                game_features: sections.read::<StoredGameFeatures>("game_features")?.into(),
                ..sections.read::<StoredInputs>("inputs")?.into()
            },
            shipped: sections.read("shipped")?,
            without_bulk: sections.read("without_bulk")?,
            containers: sections.read("containers")?,
            left_out: sections.read("left_out")?,
            notes: sections.read("notes")?,
        })
    }
}

fn damaged() -> FormatError {
    FormatError::refused(
        "the snapshot is damaged or cut short: it does not match its checksum. Make it again",
    )
}

/// A file's version, if it is one that is read, and all that follows it.
fn after_version(bytes: &[u8]) -> std::result::Result<(u32, &[u8]), FormatError> {
    crate::format::text::refuse_lfs_pointer(bytes)?;
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or_else(|| FormatError::refused("it is not a cookscope snapshot"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    match u32::from_le_bytes(*version) {
        version @ 1..=VERSION => Ok((version, rest)),
        version => Err(FormatError::refused(format!(
            "it has snapshot version {version}, and this cookscope reads versions 1 to {VERSION}"
        ))),
    }
}

/// A file from its encoded sections, or from the two parts of version 1.
#[cfg(any(test, fuzzing))]
pub(crate) fn seal(parts: &[&[u8]]) -> io::Result<Vec<u8>> {
    if let [head, body] = parts {
        return version_1::seal(head, body);
    }
    let mut file = Vec::new();
    sections::write(&mut file, &packed(parts)?).map(|()| file)
}

fn packed(parts: &[impl AsRef<[u8]> + Sync]) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
    SECTIONS.par_iter().zip(parts).map(|(name, part)| Ok((*name, pack(part.as_ref())?))).collect()
}

pub(super) fn is_snapshot(files: &FileSystem, file: &str) -> bool {
    path::has_extension(file, EXTENSION)
        || files
            .open(file)
            .and_then(|file| file.read_start(MAGIC.len()))
            .is_ok_and(|start| start == MAGIC)
}

/// The project's name, and its one build.
pub(super) fn describe(
    files: &FileSystem,
    file: String,
    progress: &Progress,
) -> Result<(String, BuildInfo)> {
    let handle = files.open(&file)?;
    let start = handle.read_start(MAX_HEAD_BYTES)?;
    let head: Head = match after_version(&start).map_err(handle.refused())? {
        (1, _) => {
            let whole = handle.read_all(MAX_BYTES as u64, progress)?;
            after_version(&whole).and_then(|(_, rest)| Ok(version_1::head(rest)?.0))
        }
        (_, rest) => Sections::first(rest).and_then(|first| first.read("head")),
    }
    .map_err(handle.refused())?;
    let layout = Layout {
        platform: head.platform,
        kind: BuildKind::Snapshot,
        variant: Some(head.kind),
        place: String::new(),
    };
    let storage = Storage::Snapshot { file: file.clone(), of_dlc: head.is_dlc };
    let info = BuildInfo {
        id: head.id,
        has_registry_file: head.registry_version.is_some(),
        is_development: head.is_development,
        registry_version: head.registry_version,
        modified: head
            .modified
            .and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))),
        ..BuildInfo::new(&layout, handle.name(), path::folder(&file), storage)
    };
    Ok((head.project, info))
}

pub(super) fn read(
    files: &FileSystem,
    file: &str,
    mounts: MountEngine,
    progress: &Progress,
) -> Result<Content> {
    let file = files.open(file)?;
    progress.begin("Reading the snapshot", file.size)?;
    let Contents { registry, inputs, shipped, without_bulk, containers, left_out, notes } =
        Contents::read(&file.read_all(MAX_BYTES as u64, progress)?).map_err(file.refused())?;
    let mut registry = Registry::from_stored(registry).map_err(file.refused())?;
    if !notes.is_as_stored {
        registry.imply(&Parts::of(&registry), Vec::new());
    }
    let registry = Arc::new(registry);
    let warnings = [(WarningKind::Derived, notes.derived), (WarningKind::Stale, notes.stale)]
        .into_iter()
        .flat_map(|(kind, all)| all.into_iter().map(move |text| Warning::new(kind, text)));
    let totals =
        |([packages, shaders, other, indexes, padding], by_chunk): Containers| ContainerTotals {
            split: ByteSplit { packages, shaders, other, indexes, padding },
            by_chunk,
        };
    let left_out = left_out.into_iter().map(|(package, rule)| (PackageId(package), rule));
    Ok(Content {
        load_sizes: Arc::new(LoadSizes::new(registry.clone(), without_bulk)),
        left_out: left_out.filter(|(package, _)| registry.ships(*package)).collect(),
        registry,
        mounts,
        stored: shipped
            .into_iter()
            .map(|own| own.map(|(shipped, winning)| Stored { shipped, winning }))
            .collect(),
        container_totals: containers.map(totals).into(),
        registry_files: vec![file.name()],
        own_file: Some(file),
        inputs,
        source_project: Default::default(),
        warnings: warnings.collect(),
        gaps: notes.gaps,
    })
}

impl Build {
    /// Writes a snapshot, which [`Project::discover`](super::Project::discover) opens like this build
    /// without its files. Of the settings it keeps only the keys that cookscope reads. A what-if and
    /// hooks are not kept.
    pub fn save_snapshot(&self, project: &str, path: impl AsRef<Path>) -> Result<()> {
        let sections =
            self.snapshot_parts(project).and_then(|parts| packed(&parts)).map_err(|_| {
                Error::Refused {
                    path: self.info().path.clone(),
                    cause: "it is too large for a snapshot".to_owned(),
                }
            })?;
        save::save(path.as_ref(), |out| sections::write(out, &sections))
    }

    /// Each of [`SECTIONS`], encoded.
    pub(crate) fn snapshot_parts(&self, project: &str) -> io::Result<Vec<Vec<u8>>> {
        let (info, content) = (self.info(), &self.content);
        let head = Head {
            project: project.to_owned(),
            id: info.id.clone(),
            platform: info.platform.clone(),
            kind: info
                .variant
                .clone()
                .filter(|_| info.kind == BuildKind::Snapshot)
                .unwrap_or_else(|| info.kind_label()),
            is_dlc: info.is_dlc(),
            is_development: info.is_development,
            registry_version: info.registry_version,
            modified: info
                .modified
                .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok())
                .map(|age| age.as_secs()),
        };
        let of_kind = |kind| {
            content
                .warnings
                .iter()
                .filter(|own| own.kind() == kind)
                .map(Warning::to_string)
                .collect()
        };
        let notes = Notes {
            is_as_stored: self.registry().is_as_stored(),
            derived: of_kind(WarningKind::Derived),
            stale: of_kind(WarningKind::Stale),
            gaps: self.gaps().clone(),
        };
        let shipped = content.stored.iter().map(|own| own.map(|own| (own.shipped, own.winning)));
        let with_files = self.registry().packages().take(content.stored.len());
        let containers: Option<Containers> = self
            .container_totals()
            .map(|totals| (totals.split.parts().map(|(_, bytes)| bytes), totals.by_chunk.clone()));
        let left_out: BTreeMap<u32, &String> =
            content.left_out.iter().map(|(package, rule)| (package.0, rule)).collect();
        let parts = vec![
            encode(&head)?,
            encode(&self.registry().to_stored())?,
            encode(&self.management().stored_inputs())?,
            encode(&self.management().stored_game_features())?,
            encode(&shipped.collect::<Vec<_>>())?,
            encode(&with_files.map(|package| content.load_sizes.own(package)).collect::<Vec<_>>())?,
            encode(&containers)?,
            encode(&Vec::from_iter(left_out))?,
            encode(&notes)?,
        ];
        let fits = parts.iter().all(|part| part.len() < MAX_BYTES);
        fits.then_some(parts).ok_or_else(|| io::ErrorKind::FileTooLarge.into())
    }
}
