//! Carries out the actions on memory reports.

use std::sync::Arc;

use super::app::App;
use crate::OpenOptions;
use crate::audit::Column;
use crate::audit::measured::{MEASURED, MemReport};
use crate::audit::memory::figures::EXCLUSIVE_FULLY_STREAMED;
use crate::build::options::Reports;
use crate::ui::state::session::{Request, Session};
use crate::ui::state::{Action, ViewId};

impl App {
    pub fn read_report(
        &mut self,
        read: impl FnOnce() -> crate::Result<(MemReport, Vec<String>)> + Send + 'static,
    ) {
        self.in_background(move |_| {
            let (report, warnings) = read()?;
            let show = Action::SetReport(Some(Arc::new(report)));
            Ok(Action::Several(
                [show].into_iter().chain(warnings.into_iter().map(Action::Say)).collect(),
            ))
        });
    }

    /// A second report is compared with the one before it. `None` closes both.
    pub fn set_report(&mut self, session: Arc<Session>, latest: Option<Arc<MemReport>>) {
        let earlier = session
            .options
            .reports
            .latest
            .clone()
            .filter(|earlier| latest.as_ref().is_some_and(|new| new != earlier));
        for figure in [&MEASURED, &EXCLUSIVE_FULLY_STREAMED] {
            self.prefs.show_column(&Column::of_figure(figure), latest.is_some());
        }
        if latest.is_some() {
            self.go(ViewId::OVERVIEW, |place| place.shows_textures = false);
        }
        let options =
            OpenOptions { reports: Reports { latest, earlier }, ..session.options.clone() };
        self.open(Request::Options(session, options));
    }
}
