//! Finds the builds inside zip files and app packages, and unpacks as little as it can for that.

use std::collections::{BTreeMap, BTreeSet};

use super::app_files::{self, AppFiles};
use super::found_build::{FoundBuild, entry};
use super::layout::Layout;
use super::search::Found;
use super::{Storage, app_folder, catalogue};
use crate::discover::search;
use crate::mount::{self, Archive, ArchiveFolder, FileSystem, path};
use crate::name::fold;
use crate::problem::{self, Problem};
use crate::{BuildInfo, BuildKind, Error, Progress, Result};

/// How many archives one search opens, nested ones included.
const MAX_ARCHIVES: usize = 256;
/// How many zips are looked into beside builds that were found without them.
const MAX_EXTRA_ZIPS: usize = 32;
/// How many zips in a folder without other builds are read however many members they have.
const MAX_LARGE_ZIPS: usize = 8;

/// Adds the builds in the archives that a search has found. One that cannot be read is a warning at most.
pub(crate) fn add(
    files: &FileSystem,
    found: &mut Found,
    builds: &mut Vec<FoundBuild>,
    progress: &Progress,
) -> Result<()> {
    let mut search = Search::new(files, false, progress);
    search.add(std::mem::take(&mut found.archives), builds)?;
    found.warnings.extend(search.into_warnings());
    Ok(())
}

/// The builds in an archive that was given by name, and the warnings of the search.
pub(crate) fn of_file(
    files: &FileSystem,
    file: &str,
    progress: &Progress,
) -> Result<(Vec<FoundBuild>, Vec<String>)> {
    let mut search = Search::new(files, true, progress);
    let (archive, app) = open_named(files, file, progress)?;
    let builds = search.builds_of(file, app.as_ref(), archive)?;
    let warnings = search.into_warnings();
    if builds.is_empty() {
        let cause = match app {
            _ if !warnings.is_empty() => warnings.join(". "),
            Some(app) if app.obbs.is_empty() && path::has_extension(file, "apk") => {
                "It holds no game data, and no .obb of this app lies beside it".to_owned()
            }
            _ => "It holds no asset registry, container or content".to_owned(),
        };
        return Err(no_build(files, file, &cause));
    }
    Ok((builds, warnings))
}

/// Enters each archive above `inside`, so that a path may lead through them. Returns whether there is one.
pub(crate) fn enter_above(files: &FileSystem, inside: &str, progress: &Progress) -> Result<bool> {
    let above = Vec::from_iter(mount::ancestors(inside).skip(1));
    for file in above.into_iter().rev().filter(|file| path::is_archive(file)) {
        if files.open(file).is_ok() {
            let (archive, app) = open_named(files, file, progress)?;
            enter(files, file, app.as_ref(), archive, progress)?;
        }
    }
    Ok(files.is_in_archive(inside))
}

/// The build of an app that was listed without being unpacked. It keeps its id.
pub(crate) fn unpack_listed(
    files: &FileSystem,
    listed: &BuildInfo,
    app: &AppFiles,
    progress: &Progress,
) -> Result<BuildInfo> {
    let archive = Archive::open(files.open(&app.file)?, progress)?;
    let builds = Search::new(files, true, progress).builds_of(&app.file, Some(app), archive)?;
    let best = catalogue::ranked(builds).into_iter().next();
    let best = best.ok_or_else(|| no_build(files, &app.file, "Its obb holds no game"))?;
    Ok(BuildInfo { id: listed.id.clone(), is_named_by_path: listed.is_named_by_path, ..best })
}

/// Whether a file is an archive, by its name or else by its first bytes.
pub(crate) fn is_archive(files: &FileSystem, file: &str) -> bool {
    let start = || files.open(file)?.read_start(Archive::MAGIC.len());
    path::is_archive(file) || start().is_ok_and(|start| start == Archive::MAGIC)
}

/// Whether an archive has any file for which it is worth searching.
fn may_hold_build(archive: &Archive) -> bool {
    archive.entries().any(|mount::ArchiveEntry { path, .. }| {
        path::is_container(path)
            || path::is_package_header(path)
            || path::is_archive(path)
            || fold::strip_suffix(path, crate::registry::Registry::FILE_NAME).is_some()
    })
}

fn no_build(files: &FileSystem, file: &str, cause: &str) -> Error {
    Error::refused(files.describe(file), format!("no build was found. {cause}"))
}

/// An archive, and if it is an app package, the files that go with it.
fn open_named(
    files: &FileSystem,
    file: &str,
    progress: &Progress,
) -> Result<(Archive, Option<AppFiles>)> {
    let archive = Archive::open(files.open(file)?, progress)?;
    if !path::is_app_package(file) {
        return Ok((archive, None));
    }
    let sets = app_files::obb_sets(files, path::folder(file));
    let obbs = if path::is_obb(file) {
        // The name as given may differ in case from the name as listed.
        let as_given =
            |obb: String| if obb.eq_ignore_ascii_case(file) { file.to_owned() } else { obb };
        let mut sets = sets.into_iter().map(|set| Vec::from_iter(set.into_iter().map(as_given)));
        sets.find(|set| set.iter().any(|obb| obb == file)).unwrap_or_else(|| vec![file.to_owned()])
    } else {
        match obbs_beside(file, &archive, &sets)[..] {
            [] => Vec::new(),
            [only] => only.clone(),
            ref several => {
                let names = Vec::from_iter(several.iter().map(|set| path::file_name(&set[0])));
                let cause = format!(
                    "more than one .obb beside it could be its data. Open one of {}",
                    names.join(", ")
                );
                return Err(Error::refused(files.describe(file), cause));
            }
        }
    };
    Ok((archive, Some(AppFiles { file: file.to_owned(), obbs })))
}

fn obbs_beside<'a>(file: &str, app: &Archive, sets: &'a [Vec<String>]) -> Vec<&'a Vec<String>> {
    if path::has_extension(file, "apk") {
        app_files::sets_for_apk(app, !app_folder::inner_obbs(app).is_empty(), sets)
    } else {
        Vec::new()
    }
}

fn enter(
    files: &FileSystem,
    file: &str,
    app: Option<&AppFiles>,
    archive: Archive,
    progress: &Progress,
) -> Result<()> {
    if files.archive_folder(file).is_none() {
        let mut folder = ArchiveFolder::default();
        match app {
            Some(app) => folder = app_folder::lay_out(files, app, archive, progress)?,
            None => folder.merge(archive),
        }
        files.show_as_folder(file, folder);
    }
    Ok(())
}

struct Search<'a> {
    files: &'a FileSystem,
    progress: &'a Progress,
    /// Whether it started from an archive that was given by name, and not from a folder.
    is_named: bool,
    opened: usize,
    problems: Vec<Problem>,
    warnings: Vec<String>,
}

impl<'a> Search<'a> {
    fn new(files: &'a FileSystem, is_named: bool, progress: &'a Progress) -> Self {
        Self { files, progress, is_named, opened: 0, problems: Vec::new(), warnings: Vec::new() }
    }

    fn into_warnings(mut self) -> Vec<String> {
        self.warnings.extend(problem::summarize(&self.problems));
        if self.opened > MAX_ARCHIVES {
            self.warnings.push(format!(
                "The search for builds stopped at its limit of {MAX_ARCHIVES} archives. If a build is missing from the list, open its own archive"
            ));
        }
        self.warnings
    }

    /// Goes from the cheapest way to the dearest, and takes a dear one only while it has no build.
    fn add(&mut self, archives: Vec<String>, builds: &mut Vec<FoundBuild>) -> Result<()> {
        let (files, others) = (self.files, builds.len());
        let (packed, at_hand): (Vec<_>, Vec<_>) = archives.into_iter().partition(|file| {
            files.is_in_archive(file) && files.open(file).is_ok_and(|file| file.needs_unpacking())
        });
        let is_app = |file: &String| path::is_app_package(file);
        let (mut apps, zips): (Vec<_>, Vec<_>) = at_hand.into_iter().partition(is_app);
        let (packed_apps, packed_zips): (Vec<_>, Vec<_>) = packed.into_iter().partition(is_app);

        // An apk and its obbs are looked at together, even if only some of them are compressed.
        let packed_folders = BTreeSet::from_iter(packed_apps.iter().map(|app| path::folder(app)));
        let mut later =
            Vec::from_iter(apps.extract_if(.., |app| packed_folders.contains(path::folder(app))));
        later.extend(packed_apps);
        builds.extend(self.apps(apps)?);
        builds.extend(if builds.is_empty() { self.zips(&zips)? } else { self.extra_zips(&zips)? });
        if builds.is_empty() {
            builds.extend(self.apps(later)?);
        } else if self.is_named {
            let cause =
                "it is compressed, so it was not searched. To see its build, open it by this path";
            let unseen = later.iter().map(|app| Problem::new("file", files.describe(app), cause));
            self.problems.extend(unseen);
        }
        if builds.is_empty() && self.is_named {
            builds.extend(self.zips(&packed_zips)?);
        }
        for (_, build) in &mut builds[others..] {
            build.is_extra_archive |= others > 0;
            build.is_named_by_path &= others == 0;
        }
        Ok(())
    }

    /// Whether the limit allows one more archive.
    fn may_open(&mut self) -> bool {
        self.opened += 1;
        self.opened <= MAX_ARCHIVES
    }

    fn open(&mut self, file: &str) -> Result<Option<Archive>> {
        if !self.may_open() {
            return Ok(None);
        }
        let is_thorough =
            self.is_named || self.opened <= MAX_LARGE_ZIPS || path::is_app_package(file);
        let open = if is_thorough { Archive::open } else { Archive::open_if_small };
        let archive = self.files.open(file).and_then(|file| open(file, self.progress));
        self.or_note(archive.map(Some))
    }

    /// Turns any error but Cancel into a warning.
    fn or_note<T: Default>(&mut self, outcome: Result<T>) -> Result<T> {
        match outcome {
            Err(error) if !matches!(error, Error::Cancelled) => {
                self.problems.push(Problem::of(&error).after("Not searched: "));
                Ok(T::default())
            }
            outcome => outcome,
        }
    }

    fn zips(&mut self, zips: &[String]) -> Result<Vec<FoundBuild>> {
        let mut builds = Vec::new();
        for zip in zips {
            if let Some(archive) = self.open(zip)?.filter(may_hold_build) {
                let found = self.builds_of(zip, None, archive);
                builds.extend(self.or_note(found)?);
            }
        }
        Ok(builds)
    }

    /// Beside other builds a zip is most likely something else, so it gets a glance and no warning.
    /// A backup of the project must not bring its cooks.
    fn extra_zips(&mut self, zips: &[String]) -> Result<Vec<FoundBuild>> {
        let mut builds = Vec::new();
        for zip in zips.iter().take(MAX_EXTRA_ZIPS) {
            let archive =
                self.files.open(zip).and_then(|file| Archive::open_if_small(file, self.progress));
            self.progress.advance(0)?;
            if let Some(archive) = archive.ok().filter(app_folder::shows_game)
                && self.may_open()
            {
                builds.extend(self.builds_of(zip, None, archive)?);
            }
        }
        builds.retain(|(_, build)| build.containers > 0 && build.kind != BuildKind::Cook);
        Ok(builds)
    }

    fn apps(&mut self, packages: Vec<String>) -> Result<Vec<FoundBuild>> {
        let mut by_folder = BTreeMap::<String, Vec<String>>::new();
        for file in packages {
            by_folder.entry(path::folder(&file).to_owned()).or_default().push(file);
        }
        let mut builds = Vec::new();
        for (folder, mut packages) in by_folder {
            let sets = app_files::obb_sets(self.files, &folder);
            let mut unclaimed: Vec<&Vec<String>> = sets.iter().collect();
            packages.retain(|file| !path::is_obb(file));
            packages.sort_by_key(|file| app_files::is_file_server_copy(file));
            for file in packages {
                let Some(archive) = self.open(&file)? else { continue };
                let obbs = app_files::latest(&obbs_beside(&file, &archive, &sets))
                    .cloned()
                    .unwrap_or_default();
                unclaimed.retain(|set| **set != obbs);
                builds.extend(self.app(AppFiles { file, obbs }, archive)?);
            }
            // The latest version comes first.
            unclaimed.sort_by_key(|set| std::cmp::Reverse(app_files::ObbName::of(&set[0]).version));
            for obbs in unclaimed {
                let Some(archive) = self.open(&obbs[0])? else { continue };
                builds.extend(
                    self.app(AppFiles { file: obbs[0].clone(), obbs: obbs.clone() }, archive)?,
                );
            }
        }
        Ok(builds)
    }

    /// An app whose obb is compressed is listed as it is, and unpacked when it is opened.
    fn app(&mut self, app: AppFiles, archive: Archive) -> Result<Vec<FoundBuild>> {
        if app_folder::inner_obbs(&archive).iter().any(|obb| obb.file.needs_unpacking()) {
            let members = Vec::from_iter(archive.entries().map(|entry| entry.path.to_owned()));
            let layout = Layout::of_app(&self.files.describe(&app.file), app.is_ios(), &members);
            let (layout, info) = entry(layout, self.files, &app.file, Storage::Nowhere);
            let (modified, packed_app) = (archive.file.modified, Some(Box::new(app)));
            return Ok(vec![(layout, BuildInfo { modified, packed_app, ..info })]);
        }
        let builds = self.builds_of(&app.file, Some(&app), archive);
        let mut builds = self.or_note(builds)?;
        // Other apps have `.pak` files too.
        builds.retain(|(_, build)| build.kind != BuildKind::Containers || path::is_obb(&app.file));
        Ok(builds)
    }

    fn builds_of(
        &mut self,
        file: &str,
        app: Option<&AppFiles>,
        archive: Archive,
    ) -> Result<Vec<FoundBuild>> {
        enter(self.files, file, app, archive, self.progress)?;
        let mut found = search::search(self.files, file, self.progress)?;
        let containers = found.containers.clone();
        let mut builds = catalogue::builds(self.files, file, &mut found);
        for (layout, build) in &mut builds {
            let shown = self.files.describe(&build.folder);
            let is_game = matches!(build.storage, Storage::Game { .. } | Storage::Cooked { .. });
            match app.map(|app| Layout::of_app(&shown, app.is_ios(), &containers)) {
                Some(of_app) if is_game && build.kind != BuildKind::Dlc => *layout = of_app,
                Some(of_app) => layout.platform = of_app.platform,
                None => layout.take_platform_from_name(file),
            }
            if build.folder == file && layout.variant.as_deref() == Some(path::file_name(file)) {
                layout.variant = Some(self.name_of_top(file));
            }
            build.set_layout(layout);
        }
        self.add(std::mem::take(&mut found.archives), &mut builds)?;
        if self.is_named || !builds.is_empty() {
            self.warnings.extend(found.warnings);
        }
        Ok(builds)
    }

    /// What the folder would be called whose content was zipped: as its plugin, or as the archive.
    fn name_of_top(&self, file: &str) -> String {
        let entries = self.files.list(file).unwrap_or_default();
        let plugin = entries.iter().find_map(|entry| fold::strip_suffix(&entry.name, ".uplugin"));
        plugin.unwrap_or(path::stem(path::file_name(file))).to_owned()
    }
}
