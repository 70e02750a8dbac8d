//! The open project and build, and the background work that opens them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::audit::table::facets::{self, Facet};
use crate::audit::{self, Node, Source, Summary};
use crate::manage::Edits;
use crate::mount::{Key, MountEngine};
use crate::{Build, BuildInfo, Error, OpenOptions, Progress, Project, Result, sample};

/// An open build, with the counts that menus and panels show.
pub(crate) struct Session {
    /// `None` for the sample.
    pub path: Option<PathBuf>,
    pub project: Project,
    pub options: OpenOptions,
    pub build: Arc<Build>,
    pub summary: Summary,
    pub types: Vec<Facet>,
    pub classes: Vec<Facet>,
    pub chunks: Vec<(i32, Facet)>,
    /// The rows to start with.
    pub first_rows: Source,
    pub has_unlisted_files: bool,
}

impl Session {
    pub fn new(
        path: Option<PathBuf>,
        project: Project,
        options: OpenOptions,
        build: Build,
    ) -> Self {
        let management = build.management();
        let is_worth_showing = |primary| {
            management.managed(primary).len() > 1
                && management
                    .package(primary)
                    .is_some_and(|package| build.registry().is_cooked(package))
        };
        Self {
            first_rows: if management.primary_assets().any(is_worth_showing) {
                Source::PrimaryAssets
            } else {
                Source::All
            },
            has_unlisted_files: build.mounts().has_unlisted_files(),
            summary: Summary::of(&build),
            types: facets::types(&build),
            classes: facets::classes(&build),
            chunks: facets::chunks(&build),
            build: Arc::new(build),
            path,
            project,
            options,
        }
    }
}

/// A project to open.
#[derive(Clone, Debug, Default)]
pub(crate) struct Target {
    /// `None` for the sample.
    pub path: Option<PathBuf>,
    /// A platform or a build's id.
    pub build: Option<String>,
    pub options: OpenOptions,
}

#[derive(Clone, Debug)]
pub(crate) enum MountEdit {
    /// With a priority and a mount point.
    Mount(PathBuf, Option<i32>, Option<String>),
    Unmount(PathBuf),
    Remount(PathBuf),
    Console(String),
    /// Mounts what waits for a key. It fails if there is some, and no key opens any.
    Unlock,
    ListLooseFiles,
}

#[derive(Clone)]
pub(crate) enum Request {
    Project(Target),
    /// The last project, or the sample if that is gone.
    Resume(Target),
    /// The open project again, from disk.
    Reload(Arc<Session>),
    /// The same, once the open build has been let go of.
    Reopen(Reopening),
    Build(Arc<Session>, BuildInfo),
    Options(Arc<Session>, OpenOptions),
    Mounts(Arc<Session>, Vec<MountEdit>),
}

/// What is kept of a large build while it is reloaded.
#[derive(Clone)]
pub(crate) struct Reopening {
    pub target: Target,
    /// Full names.
    pub selection: Arc<[String]>,
    pub focus: Option<String>,
}

pub(crate) enum Arrival {
    Opened(Box<Opened>),
    /// A large build's files are whole, so it can be let go of.
    ReadyToReopen(Box<Reopening>),
}

pub(crate) struct Opened {
    pub session: Session,
    /// For the same project as before: the selection, found again by name.
    pub kept_selection: Option<Vec<Node>>,
    /// Why it is not quite what was asked for.
    pub setback: Option<Error>,
    /// What console commands printed.
    pub answers: Vec<String>,
}

/// What goes along from the open project into a request.
pub(crate) struct Carried {
    pub selection: Arc<[Node]>,
    pub keys: Vec<Key>,
    /// Another project does not get it.
    pub what_if: Option<Edits>,
}

pub(crate) fn open(
    request: &Request,
    Carried { selection, keys, what_if }: &Carried,
    progress: &Progress,
) -> Result<Opened> {
    let with = |options: &OpenOptions, what_if: &Option<Edits>| {
        let mut options = OpenOptions { what_if: what_if.clone(), ..options.clone() };
        options.mounting.keys.clone_from(keys);
        options
    };
    let keyed = |target: &Target| Target {
        options: with(&target.options, &target.options.what_if),
        ..target.clone()
    };
    let (old, options) = match request {
        Request::Project(target) => return open_project(&keyed(target), false, progress),
        Request::Resume(target) => {
            return open_project(&keyed(target), false, progress).or_else(|error| match error {
                Error::Cancelled => Err(error),
                _ => Ok(Opened {
                    setback: Some(error),
                    ..open_project(&Target::default(), false, progress)?
                }),
            });
        }
        Request::Reopen(Reopening { target, selection, .. }) => {
            let target = Target { options: with(&target.options, what_if), ..target.clone() };
            let opened = open_project(&target, true, progress)?;
            let found = selection
                .iter()
                .filter_map(|name| audit::by_full_name(&opened.session.build, name));
            return Ok(Opened { kept_selection: Some(found.collect()), ..opened });
        }
        Request::Options(old, options) => (old, with(options, what_if)),
        Request::Reload(old) | Request::Build(old, _) | Request::Mounts(old, _) => {
            (old, with(&old.options, what_if))
        }
    };
    let (project, info) = (&old.project, old.build.info());
    let again = |build: Build, answers| Opened {
        session: Session::new(old.path.clone(), project.clone(), options.clone(), build),
        kept_selection: None,
        setback: None,
        answers,
    };
    let mut opened = match request {
        Request::Reload(_) => {
            let (path, build) = (old.path.clone(), Some(info.id.clone()));
            open_project(&Target { path, build, options: options.clone() }, true, progress)?
        }
        Request::Build(_, info) => again(project.open(info, &options, progress)?, Vec::new()),
        Request::Mounts(_, edits) => {
            let (mounts, answers) = edited(old.build.mounts().clone(), edits, keys, progress)?;
            again(project.remount(info, mounts, &options, progress)?, answers)
        }
        _ if options.mounting.policy != old.options.mounting.policy => {
            again(project.open(info, &options, progress)?, Vec::new())
        }
        _ => again(project.reconfigure(&old.build, &options, progress)?, Vec::new()),
    };
    let found_again =
        |node: &Node| audit::by_full_name(&opened.session.build, &node.full_name(&old.build));
    opened.kept_selection = Some(selection.iter().filter_map(found_again).collect());
    Ok(opened)
}

fn edited(
    mut mounts: MountEngine,
    edits: &[MountEdit],
    keys: &[Key],
    progress: &Progress,
) -> Result<(MountEngine, Vec<String>)> {
    let unlocked: usize = keys.iter().map(|key| mounts.add_key(key.clone())).sum();
    let mut answers = Vec::new();
    for edit in edits {
        match edit {
            MountEdit::Mount(container, priority, mount_point) => {
                mounts.mount(container, *priority, mount_point.as_deref())?
            }
            MountEdit::Unmount(container) => mounts.unmount(container)?,
            MountEdit::Remount(container) => mounts.remount(container)?,
            MountEdit::Console(line) => answers.push(mounts.run_console(line)?),
            MountEdit::ListLooseFiles => mounts.list_loose_files(progress)?,
            MountEdit::Unlock => {
                if let Some(path) = mounts.locked().into_iter().next().filter(|_| unlocked == 0) {
                    return Err(Error::Key { path, tried: keys.len() });
                }
            }
        }
    }
    Ok((mounts, answers))
}

/// If the wanted build is missing or damaged, the next one opens, so that the others can be reached.
fn open_project(
    Target { path, build, options }: &Target,
    is_reload: bool,
    progress: &Progress,
) -> Result<Opened> {
    let project = match path {
        Some(path) => Project::discover(path, progress)?,
        None => progress.begin("Generating the sample", 0).and_then(|()| sample::project())?,
    };
    let (wanted, mut setback) =
        match build.as_deref().map(|name| project.find_build(name)).transpose() {
            Ok(wanted) => (wanted, None),
            Err(error) => (None, Some(error)),
        };
    for info in
        wanted.into_iter().chain(project.builds().iter().filter(|&other| Some(other) != wanted))
    {
        match project.open(info, options, progress) {
            Ok(build) => {
                let path = path
                    .as_ref()
                    .map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone()));
                return Ok(Opened {
                    session: Session::new(path, project.clone(), options.clone(), build),
                    kept_selection: None,
                    setback,
                    answers: Vec::new(),
                });
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // A cook is still writing it, so the old figures are of more use than another build's.
            Err(error @ Error::Format { .. }) if is_reload && setback.is_none() => {
                return Err(error);
            }
            Err(error) => setback = setback.or(Some(error)),
        }
    }
    Err(setback.unwrap_or(Error::Cancelled))
}
