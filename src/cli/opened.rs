//! Opens the builds that a command works on, and keeps track of the files that it has read.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use super::options::CommonOptions;
use super::{Failure, terminal};
use crate::build::content::Content;
use crate::mount::Handle;
use crate::report::Answer;
use crate::{Build, BuildInfo, Cause, OpenOptions, Progress, Project, save};

/// The exit status of a program that Ctrl+C ended.
const INTERRUPTED: i32 = 130;

/// How a command picks one of a project's builds, given any `--platform`.
pub(super) type Pick = for<'a> fn(&'a Project, Option<&str>) -> crate::Result<&'a BuildInfo>;

/// The build that was asked for, or else the project's first.
pub(super) fn any_build<'a>(
    project: &'a Project,
    name: Option<&str>,
) -> crate::Result<&'a BuildInfo> {
    name.map_or(Ok(&project.builds()[0]), |name| project.find_build(name))
}

/// One run of a command.
pub(super) struct Opener<'a> {
    pub shared: &'a CommonOptions,
    projects: RefCell<Vec<Project>>,
    /// The registry or snapshot of each build that was opened.
    registries: RefCell<Vec<Handle>>,
    /// What the last build holds, so that the command does not spend its last moments freeing it.
    last: RefCell<Option<Arc<Content>>>,
}

impl<'a> Opener<'a> {
    pub fn new(shared: &'a CommonOptions) -> Self {
        Self {
            shared,
            projects: RefCell::default(),
            registries: RefCell::default(),
            last: RefCell::default(),
        }
    }

    /// Writes an answer to the standard output, in the format that was asked for.
    pub fn print(&self, answer: impl Answer) -> Result<(), Failure> {
        Ok(terminal::print(|out| answer.write(out, self.shared.format()))?)
    }

    fn options(&self) -> Result<OpenOptions, Failure> {
        Ok(OpenOptions { map_files: true, ..self.shared.open_options()? })
    }

    fn discover(&self, path: &Path, progress: &Progress) -> crate::Result<Project> {
        Project::discover(path, progress)
            .inspect(|project| self.projects.borrow_mut().push(project.clone()))
    }

    /// Runs `work` on the build that `pick` takes.
    pub fn with_build<T>(
        &self,
        path: &Path,
        pick: Pick,
        work: impl FnOnce(&Project, &BuildInfo, &OpenOptions, &Progress) -> crate::Result<T>,
    ) -> Result<(Project, T), Failure> {
        let options = OpenOptions { what_if: self.shared.load_what_if()?, ..self.options()? };
        let platform = self.shared.platform.as_deref();
        let (project, id, outcome) = terminal::with_progress(|progress| -> crate::Result<_> {
            let project = self.discover(path, progress)?;
            let info = pick(&project, platform)?;
            let (id, outcome) = (info.id.clone(), work(&project, info, &options, progress));
            Ok((project, id, outcome))
        })?;
        if platform.is_none() && project.builds().len() > 1 {
            let count = project.builds().len();
            terminal::say(
                "note",
                &format!(
                    "showing {id}, one of {count} builds; `info` lists them and --platform picks one"
                ),
            );
            // It is said here, since it may be why the work failed.
            for passed_over in project.passed_over_for(&id) {
                terminal::say("warning", passed_over.message());
            }
        }
        Ok((project, outcome?))
    }

    pub fn open(&self, path: &Path) -> Result<(Project, Build), Failure> {
        self.open_picked(path, any_build)
    }

    /// Opens a build, and prints its warnings.
    pub fn open_picked(&self, path: &Path, pick: Pick) -> Result<(Project, Build), Failure> {
        self.last.take();
        let (project, build) = self.with_build(path, pick, Project::open)?;
        self.last.replace(Some(build.content.clone()));
        self.registries.borrow_mut().extend(build.content.own_file.clone());
        for warning in build.warnings() {
            let way_out = match warning.cause() {
                Cause::UnmanagedMaps => " Add --all-maps to treat every map as a primary asset.",
                Cause::PassedOver => continue,
                _ => "",
            };
            terminal::say("warning", &format!("{warning}{way_out}"));
        }
        Ok((project, build))
    }

    /// Opens the earlier build of a comparison. A what-if, a replaced ini file and extra containers
    /// belong to the later build only.
    pub fn open_earlier(
        &self,
        path: &Path,
        pick: impl FnOnce(&Project) -> crate::Result<&BuildInfo>,
    ) -> Result<Build, Failure> {
        let options = OpenOptions { ini: None, extra_containers: Vec::new(), ..self.options()? };
        let build = terminal::with_progress(|progress| {
            let project = self.discover(path, progress)?;
            project.open(pick(&project)?, &options, progress)
        })?;
        self.registries.borrow_mut().extend(build.content.own_file.clone());
        Ok(build)
    }

    /// An error if a cook has rewritten a registry since it was read. The answer is then that of a
    /// build which is gone.
    pub fn expect_unchanged(&self) -> crate::Result<()> {
        self.registries.borrow().iter().try_for_each(Handle::expect_unchanged)
    }

    /// Every file that has been read so far, but for the parts of packages.
    pub fn input_files(&self) -> Vec<std::path::PathBuf> {
        self.projects
            .borrow()
            .iter()
            .flat_map(Project::opened_files)
            .chain(self.shared.input_files())
            .collect()
    }

    /// To be called before a command writes to `path`. It refuses a file that has been read, and has
    /// an interrupt remove what is half written.
    pub fn prepare_to_write(&self, path: &Path) -> crate::Result<()> {
        self.expect_unchanged()?;
        self.projects.borrow().iter().try_for_each(|project| project.refuse_as_output(path))?;
        // This fails only if a handler is set already.
        let _ = ctrlc::set_handler(|| save::abandon_and_exit(INTERRUPTED));
        save::refuse_input(path, self.shared.input_files())
    }
}
