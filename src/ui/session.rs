//! The open project and build, and the background work that opens them.

use std::path::PathBuf;
use std::sync::Arc;

use super::task::{Task, Workers};
use crate::audit::facets::{self, Facet};
use crate::audit::{self, Node, Source, Summary};
use crate::{Build, BuildInfo, Error, OpenOptions, Progress, Project, Result, sample};

/// An open build, with the counts that menus and panels show.
pub(super) struct Session {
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
                && management.package(primary).is_some_and(|own| build.registry().is_cooked(own))
        };
        Self {
            first_rows: if management.primary_assets().any(is_worth_showing) {
                Source::PrimaryAssets
            } else {
                Source::All
            },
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
pub(super) struct Target {
    /// `None` for the sample.
    pub path: Option<PathBuf>,
    /// A platform or a build's id.
    pub build: Option<String>,
    pub options: OpenOptions,
}

pub(super) enum Request {
    Project(Target),
    /// The last project, or the sample if that is gone.
    Resume(Target),
    /// The open project again, from disk.
    Reload(Arc<Session>),
    Build(Arc<Session>, BuildInfo),
    Options(Arc<Session>, OpenOptions),
}

pub(super) struct Opened {
    pub session: Session,
    /// For the same project as before: the selection, found again by name.
    pub kept_selection: Option<Vec<Node>>,
    /// Why it is not quite what was asked for.
    pub setback: Option<Error>,
}

pub(super) struct Opening {
    pub progress: Progress,
    pub task: Task<Result<Opened>>,
}

impl Opening {
    /// `selection` belongs to the session in the request, if it has one.
    pub fn start(workers: &Workers, request: Request, selection: Arc<[Node]>) -> Self {
        let progress = Progress::default();
        let watched = progress.clone();
        Self { progress, task: workers.start(move || open(request, &selection, &watched)) }
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn open(request: Request, selection: &[Node], progress: &Progress) -> Result<Opened> {
    let again = |old: &Session, options: OpenOptions, build: Build| Opened {
        session: Session::new(old.path.clone(), old.project.clone(), options, build),
        kept_selection: None,
        setback: None,
    };
    let (old, mut opened) = match &request {
        Request::Project(target) => return open_project(target, progress),
        Request::Resume(target) => {
            return open_project(target, progress).or_else(|error| match error {
                Error::Cancelled => Err(error),
                _ => Ok(Opened {
                    setback: Some(error),
                    ..open_project(&Target::default(), progress)?
                }),
            });
        }
        Request::Reload(old) => {
            let target = Target {
                path: old.path.clone(),
                build: Some(old.build.info().id.clone()),
                options: old.options.clone(),
            };
            (old, open_project(&target, progress)?)
        }
        Request::Build(old, info) => {
            (old, again(old, old.options.clone(), old.project.open(info, &old.options, progress)?))
        }
        Request::Options(old, options) => (
            old,
            again(old, options.clone(), old.project.reconfigure(&old.build, options, progress)?),
        ),
    };
    let found_again =
        |node: &Node| audit::by_full_name(&opened.session.build, &node.full_name(&old.build));
    opened.kept_selection = Some(selection.iter().filter_map(found_again).collect());
    Ok(opened)
}

/// If the wanted build is missing or damaged, the next one opens, so that the others can be reached.
fn open_project(Target { path, build, options }: &Target, progress: &Progress) -> Result<Opened> {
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
                });
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => setback = setback.or(Some(error)),
        }
    }
    Err(setback.unwrap_or(Error::Cancelled))
}
