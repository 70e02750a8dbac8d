//! Memory that was measured on a device, and its join to a build.

mod figure;
mod join;
#[cfg(test)]
mod tests;

use std::path::Path;

pub(crate) use figure::MEASURED;
pub(crate) use join::{Joined, JoinedPackage, LoadedBy, join};

pub(crate) use crate::format::memreport::MemReport;
use crate::format::memreport::{self, TextureTotals};
use crate::mount::FileSystem;
use crate::{Build, Cause, Result, Value};

/// Where the engine writes its reports, below the project's folder.
const FOLDER: &str = "Saved/Profiling/MemReports";

/// Reads a report, with a warning if some of its characters could not be decoded.
pub(crate) fn load(path: &Path) -> Result<(MemReport, Vec<String>)> {
    let (files, inside) = FileSystem::around(path);
    load_from(&files, &inside)
}

pub(crate) fn load_from(files: &FileSystem, path: &str) -> Result<(MemReport, Vec<String>)> {
    files.open(path)?.parse_document(memreport::MAX_BYTES, MemReport::parse)
}

/// The reports that the engine has left in the project, as paths in the build's file system.
pub(crate) fn in_project(build: &Build, progress: &crate::Progress) -> Vec<String> {
    let Some(content) = build.content.source_project.game_content() else { return Vec::new() };
    let folder = crate::mount::disk::join(crate::mount::path::folder(content), FOLDER);
    let (mut files, _) = build.files.walk(&folder, |_| true, progress).unwrap_or_default();
    files.retain(|file| crate::mount::path::has_extension(file, memreport::EXTENSION));
    files.sort_unstable();
    files
}

fn stated(bytes: Option<u64>) -> Value {
    Value::known_or(bytes, || Cause::NotMeasured)
}

impl MemReport {
    /// A sum over rows, of which the report may lack some.
    pub fn summed(&self, bytes: u64) -> Value {
        Value::Known(bytes).at_least(self.is_cut_short.then_some(Cause::ReportCutShort))
    }

    pub fn process(&self) -> Value {
        stated(self.process_bytes)
    }

    pub fn peak(&self) -> Value {
        stated(self.peak_bytes)
    }

    pub fn render_targets(&self) -> Value {
        stated(self.render_target_bytes)
    }

    pub fn textures_now(&self) -> Value {
        self.of_textures(|totals| totals.bytes)
    }

    pub fn textures_with_every_mip(&self) -> Value {
        self.of_textures(|totals| totals.full_bytes)
    }

    fn of_textures(&self, pick: fn(TextureTotals) -> u64) -> Value {
        let gap = self.textures.filter(|totals| !totals.is_whole).map(|_| Cause::ReportCutShort);
        stated(self.textures.map(pick)).at_least(gap)
    }

    pub fn of_class(&self, name: &str) -> Value {
        stated(self.class(name).map(|class| class.bytes))
    }

    /// Each package of either report with its bytes in `old` and in this one. The largest change comes first.
    pub fn changes<'a>(&'a self, old: &'a Self) -> Vec<(&'a str, [u64; 2])> {
        let mut both = foldhash::HashMap::<String, (&str, [u64; 2])>::default();
        for (side, report) in [(1, self), (0, old)] {
            for package in &report.packages {
                both.entry(package.name.to_ascii_lowercase())
                    .or_insert((&package.name, [0; 2]))
                    .1[side] = package.bytes;
            }
        }
        let mut changes = Vec::from_iter(both.into_values());
        changes.sort_unstable_by_key(|&(name, [before, now])| {
            (std::cmp::Reverse(before.abs_diff(now)), name)
        });
        changes
    }
}

/// By how much a figure grew, if both reports have it exactly.
pub(crate) fn growth(old: Value, new: Value) -> Option<i64> {
    Some(new.exact()?.cast_signed() - old.exact()?.cast_signed())
}
