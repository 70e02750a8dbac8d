//! A build's size over time, from the heads of its snapshots.
//!
//! ```
//! use cookscope::audit::history::History;
//!
//! let (project, folder) = (cookscope::sample::project()?, tempfile::tempdir()?);
//! let build = project.open(project.find_build("Windows")?, &Default::default(), &Default::default())?;
//! build.save_labelled_snapshot(project.name(), Some("CL 100"), folder.path().join("100.cookscope"))?;
//!
//! let history = History::of(&[folder.path()], None, &Default::default())?;
//! assert_eq!(history.builds[0].label, "CL 100");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod asset;
pub(crate) mod stack;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use asset::{AssetHistory, AssetSizes, Presence};
use rayon::prelude::*;

use crate::build::local_paths::LocalPaths;
use crate::discover::Headline;
use crate::discover::layout::is_same_platform;
use crate::snapshot::{EXTENSION as SNAPSHOT_EXTENSION, read_head as read_snapshot_head};
use crate::{Build, Cause, Error, OpenOptions, Progress, Project, Result, Value};

/// The most snapshots in one history: one every hour for more than two years.
const MAX_SNAPSHOTS: usize = 20_000;

/// One snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HistoryBuild {
    /// Its file.
    pub path: PathBuf,
    /// Its label, or else the name of its file.
    pub label: String,
    /// Such as `Windows`.
    pub platform: String,
    /// When the build was made, or if that is not known, the snapshot.
    pub date: Option<SystemTime>,
    /// The disk size.
    pub cooked: Value,
    /// All that its containers take.
    pub shipped: Value,
    /// Every file that a player gets.
    pub install: Value,
    /// Its shader libraries and caches.
    pub shaders: Value,
    subtotals: Vec<(String, Vec<(String, u64)>)>,
}

/// Snapshots, in their order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// There is always at least one.
    pub builds: Vec<HistoryBuild>,
    /// A sentence for each file that was skipped, with its name and the cause.
    pub skipped: Vec<String>,
    /// The folders that were read, as those sentences have them.
    folders: Vec<PathBuf>,
}

fn open(path: &Path, progress: &Progress) -> Result<Build> {
    // The file's own stages would hide how far the whole history is.
    progress.advance(0)?;
    let quiet = Progress::default();
    let project = Project::discover(path, &quiet)?;
    project.open(&project.builds()[0], &OpenOptions::default(), &quiet)
}

impl HistoryBuild {
    fn read(path: &Path, progress: &Progress) -> Result<Self> {
        let info = read_snapshot_head(path, &Progress::default())?;
        let Headline { label, totals, subtotals } = if info.headline.subtotals.is_empty() {
            crate::snapshot::headline::headline(&open(path, progress)?, None, &Progress::default())?
        } else {
            (*info.headline).clone()
        };
        let total = |key: &str| {
            totals
                .iter()
                .find(|(known, _)| known == key)
                .map_or(Value::Unknown(Cause::NotInSnapshot), |&(_, total)| total)
        };
        let name = if is_named_as_snapshot(path) { path.file_stem() } else { path.file_name() };
        Ok(Self {
            path: path.to_owned(),
            label: label.unwrap_or_else(|| name.unwrap_or_default().to_string_lossy().into_owned()),
            platform: info.platform,
            date: info.modified.or_else(|| path.metadata().ok()?.modified().ok()),
            cooked: total("disk_bytes"),
            shipped: total("shipped_bytes"),
            install: total("install_bytes"),
            shaders: total("shader_bytes"),
            subtotals,
        })
    }

    /// Whether any of its sizes is too low, because the build was not read whole.
    pub fn is_incomplete(&self) -> bool {
        [self.cooked, self.shipped, self.install].into_iter().any(Value::is_partial)
    }

    /// Opens the whole snapshot.
    pub fn open(&self, progress: &Progress) -> Result<Build> {
        open(&self.path, progress)
    }

    /// The named parts that it has `by` `class`, `chunk` or `part` of the size tree.
    pub fn subtotals(&self, by: &str) -> &[(String, u64)] {
        self.subtotals.iter().find(|(known, _)| known == by).map_or(&[], |(_, parts)| parts)
    }
}

fn is_named_as_snapshot(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(SNAPSHOT_EXTENSION))
}

/// The builds of a folder by date, or that of a file. Each that cannot be read is an error in the list.
fn read_path(path: &Path, progress: &Progress) -> Result<Vec<Result<HistoryBuild>>> {
    let unreadable = |source| Error::Read { path: path.display().to_string(), source };
    if !path.metadata().map_err(unreadable)?.is_dir() {
        return Ok(vec![HistoryBuild::read(path, progress)]);
    }
    let entries = path.read_dir().map_err(unreadable)?.map(|entry| Ok(entry?.path()));
    let mut files: Vec<PathBuf> = entries.collect::<std::io::Result<_>>().map_err(unreadable)?;
    // An interrupted save leaves a `.partial` file.
    files
        .retain(|file| file.is_file() && file.extension().is_none_or(|ending| ending != "partial"));
    if files.len() > MAX_SNAPSHOTS {
        let cause =
            format!("it has {} files, and a history has at most {MAX_SNAPSHOTS}", files.len());
        return Err(Error::refused(path.display(), cause));
    }
    // Of two builds with one date, `9` comes before `10`.
    files.sort_by_cached_key(|file| (file.as_os_str().len(), file.clone()));
    progress.begin("Reading the snapshots", files.len() as u64)?;
    let read = |file: &PathBuf| {
        let is_snapshot = is_named_as_snapshot(file) || crate::snapshot::is_snapshot_file(file);
        is_snapshot.then(|| progress.advance(1).and_then(|()| HistoryBuild::read(file, progress)))
    };
    let mut builds: Vec<_> = files.par_iter().filter_map(read).collect();
    builds.sort_by_key(|build| build.as_ref().ok().map(|build| build.date));
    Ok(builds)
}

/// The platform that the most builds have, and of several such the last.
fn usual_platform(builds: &[HistoryBuild]) -> Option<String> {
    let mut counts = std::collections::BTreeMap::<&str, (usize, usize)>::new();
    for (at, build) in builds.iter().enumerate() {
        let entry = counts.entry(&build.platform).or_default();
        *entry = (entry.0 + 1, at);
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(platform, _)| platform.to_owned())
}

impl History {
    /// Files stay in the order given, and the snapshots of a folder are sorted by date. Only those
    /// of `platform` count. Without one, a folder's are of the platform that most of them have, and a
    /// file that is given by name always counts. It fails if none is left.
    pub fn of(
        paths: &[impl AsRef<Path>],
        platform: Option<&str>,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut builds, mut skipped) = (Vec::new(), Vec::new());
        for path in paths {
            for build in read_path(path.as_ref(), progress)? {
                match build {
                    Ok(build) => builds.push(build),
                    Err(Error::Cancelled) => return Err(Error::Cancelled),
                    Err(error) => skipped.push(error.to_string()),
                }
            }
        }
        let is_named = |build: &HistoryBuild| {
            platform.is_none() && paths.iter().any(|path| path.as_ref() == build.path)
        };
        let platform =
            platform.map(str::to_owned).or_else(|| usual_platform(&builds)).unwrap_or_default();
        let others = builds.extract_if(.., |build| {
            !is_same_platform(&build.platform, &platform) && !is_named(build)
        });
        skipped.extend(others.map(|build| {
            format!(
                "{}: it is a build for {}, and not for {platform}",
                build.path.display(),
                build.platform
            )
        }));
        if builds.is_empty() {
            let cause = match skipped.first() {
                Some(first) => {
                    format!("no snapshot is left. The first that was skipped is {first}")
                }
                None => "it holds no snapshot. `cookscope snapshot` writes one".to_owned(),
            };
            let path = paths.first().map(|path| path.as_ref().display().to_string());
            return Err(Error::refused(path.unwrap_or_default(), cause));
        }
        let folder = |path: &Path| {
            if path.is_dir() { Some(path.to_owned()) } else { path.parent().map(Path::to_owned) }
        };
        let folders = paths.iter().filter_map(|path| folder(path.as_ref())).collect();
        Ok(Self { builds, skipped, folders })
    }

    /// [`Self::skipped`] with each file by its name alone, for a report that is shared.
    pub(crate) fn skipped_without_folders(&self) -> Vec<String> {
        let paths = LocalPaths::of_folders(&self.folders);
        self.skipped.iter().map(|why| paths.shorten(why)).collect()
    }
}
