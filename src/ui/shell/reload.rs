//! Reloads a large build without holding it twice: the old one goes before the new one is read.

use std::sync::Arc;

use super::app::App;
use super::apply::names;
use crate::ui::state::{Arrival, Reopening, Request, Session, Target};
use crate::{Error, Progress, Project, Result};

impl App {
    pub(super) fn reload(&mut self, session: Arc<Session>) {
        if session.summary.packages < self.large_packages || session.path.is_none() {
            return self.open(Request::Reload(session));
        }
        let (selection, focus) = (self.selection.nodes().clone(), self.focus_name());
        self.opening.start(&self.workers, Request::Reload(session.clone()), move |_, progress| {
            expect_whole(&session, progress)?;
            let (path, build) = (session.path.clone(), Some(session.build.info().id.clone()));
            let target = Target { path, build, options: session.options.clone() };
            let selection = names(&session.build, selection.iter().copied());
            Ok(Arrival::ReadyToReopen(Box::new(Reopening { target, selection, focus })))
        });
    }

    /// Lets go of the open build, and then reads its successor.
    pub(super) fn reopen(&mut self, reopening: Reopening) {
        self.selection.set(&[], None);
        let views = self.views.renew(true, None);
        let old = (self.session.take(), std::mem::take(&mut self.panels), views);
        self.unfinished_reload = Some(reopening.clone());
        self.open_after(Request::Reopen(reopening), move || drop(old));
    }
}

/// While a cook is still writing the registry, the old figures are of more use than an error alone.
fn expect_whole(old: &Session, progress: &Progress) -> Result<()> {
    let project = Project::discover(old.path.as_ref().ok_or(Error::Cancelled)?, progress)?;
    let same = project.builds().iter().find(|info| info.id == old.build.info().id);
    same.map_or(Ok(()), |info| project.expect_whole(info, progress))
}
