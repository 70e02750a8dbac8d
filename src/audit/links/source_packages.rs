//! The packages in the project's `Content` folders that a build lacks, and what refers to them there.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::format::package::{self, Header};
use crate::mount::{FileSystem, path};
use crate::registry::MAX_HEADER_BYTES;
use crate::{Build, BuildKind, Progress, Result};

/// Most headers end within this, and then take one read.
const FIRST_READ: usize = 16 << 10;
/// The largest Blueprints have some tens of MB.
const MAX_EXPORT_BYTES: usize = 128 << 20;

/// Files that were copied or unpacked together have dates that differ by up to about this much.
const CLOCK_SLACK: std::time::Duration = std::time::Duration::from_secs(60);

/// A package as the editor saved it.
#[derive(Debug)]
pub(crate) struct SourcePackage {
    pub name: String,
    file: String,
    pub is_cooked: bool,
}

/// What the headers in `Content` say of the packages that are not cooked.
#[derive(Debug, Default)]
pub(crate) struct SourceReferences {
    /// By a package's name in lower case: each referencer's place among the source packages, and
    /// whether the game keeps the reference.
    pub referencers: HashMap<String, Vec<(usize, bool)>>,
    /// By place, for those that are not cooked.
    pub classes: HashMap<usize, String>,
    /// How many headers could not be read.
    pub unread: usize,
}

impl SourcePackage {
    /// The bytes of its header, if they can be read.
    pub fn header(&self, files: &FileSystem) -> Option<Vec<u8>> {
        let file = files.find(&self.file).ok()?;
        let start = file.read_start(FIRST_READ).ok()?;
        let size = package::header_size(&start).ok().filter(|&size| size <= MAX_HEADER_BYTES)?;
        if size > start.len() { file.read_start(size).ok() } else { Some(start) }
    }

    /// The bytes after its header, or the first [`MAX_EXPORT_BYTES`] of them.
    pub fn exports(&self, files: &FileSystem) -> Option<Vec<u8>> {
        let file = files.find(&self.file).ok()?;
        let size = package::header_size(&file.read_start(FIRST_READ).ok()?)
            .ok()
            .filter(|&size| size <= MAX_HEADER_BYTES)?;
        let mut bytes = file.read_start(size + MAX_EXPORT_BYTES).ok()?;
        bytes.drain(..size.min(bytes.len()));
        Some(bytes)
    }
}

fn has_cooked(build: &Build, package: &str) -> bool {
    build.registry().find(package).is_some_and(|found| build.registry().ships(found))
}

/// Sorted by name. It is empty if the project is not at hand, or is itself the build.
pub(crate) fn source_packages<'a>(
    build: &'a Build,
    progress: &Progress,
) -> Result<&'a [SourcePackage]> {
    let list = || {
        progress.begin("Listing the project's Content", 0)?;
        let (folders, mut all) = (&build.content.source_project.content_folders, Vec::new());
        for (root, folder) in folders.iter().filter(|_| build.info().kind != BuildKind::Editor) {
            let (files, _) = build.files.walk(folder, |_| true, progress)?;
            for file in files.into_iter().filter(|file| path::is_package_header(file)) {
                let name = format!("{root}{}", path::stem(&file[folder.len() + 1..]));
                all.push(SourcePackage { is_cooked: has_cooked(build, &name), name, file });
            }
        }
        all.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    };
    build.content.cache.get_or_read(progress, list).map(Vec::as_slice)
}

/// The first call reads the header of every package in `Content`.
pub(crate) fn source_references<'a>(
    build: &'a Build,
    progress: &Progress,
) -> Result<&'a SourceReferences> {
    let sources = source_packages(build, progress)?;
    build.content.cache.get_or_read(progress, || {
        progress.begin("Reading the project's Content", sources.len() as u64)?;
        let read = |source: &SourcePackage| {
            progress.advance(1)?;
            let header = source.header(&build.files).and_then(|bytes| package::read(&bytes).ok());
            Ok(header.map(|Header { assets, mut dependencies, .. }| {
                dependencies.retain(|to| {
                    !to.package.starts_with("/Script/") && !has_cooked(build, &to.package)
                });
                dependencies.shrink_to_fit();
                (
                    assets
                        .into_iter()
                        .next()
                        .filter(|_| !source.is_cooked)
                        .map(|asset| asset.class),
                    dependencies,
                )
            }))
        };
        let headers: Vec<_> = sources.par_iter().map(read).collect::<Result<_>>()?;
        let mut found = SourceReferences::default();
        for (from, header) in headers.into_iter().enumerate() {
            found.unread += usize::from(header.is_none());
            let (class, dependencies) = header.unwrap_or_default();
            found.classes.extend(class.map(|class| (from, class)));
            for to in dependencies {
                found
                    .referencers
                    .entry(to.package.to_ascii_lowercase())
                    .or_default()
                    .push((from, to.in_game));
            }
        }
        Ok(found)
    })
}

/// The packages in `Content` that were saved after the build was made, the latest first. A release is
/// old by its nature, and so has none.
pub(crate) fn saved_since_the_cook<'a>(
    build: &'a Build,
    progress: &Progress,
) -> Result<Vec<&'a str>> {
    let Some(made) = build.info().modified.filter(|_| build.info().kind != BuildKind::Release)
    else {
        return Ok(Vec::new());
    };
    let dated = |source: &'a SourcePackage| {
        Some((
            build
                .files
                .find(&source.file)
                .ok()?
                .modified
                .filter(|saved| *saved > made + CLOCK_SLACK)?,
            &*source.name,
        ))
    };
    let mut later: Vec<_> =
        source_packages(build, progress)?.par_iter().filter_map(dated).collect();
    later.sort_by_key(|&(saved, _)| std::cmp::Reverse(saved));
    Ok(later.into_iter().map(|(_, name)| name).collect())
}
