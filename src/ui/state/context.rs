//! What a view may read and change.

use egui::Context;
use egui::load::SizedTexture;

use super::picks::Picks;
use super::plan_choices::PlanChoices;
use super::thumbnails::Thumbnails;
use super::what_if_history::WhatIfHistory;
use super::{Action, Baseline, FilesPlace, Prefs, Selection, Session, ViewState};
use crate::audit::Node;
use crate::audit::contents::pictures::may_have_thumbnail;
use crate::registry::PackageId;
use crate::ui::kit::{Job, Workers};
use crate::{Build, Progress, Result};

/// What every view of an open build draws from.
pub(crate) struct ViewContext<'a> {
    pub session: &'a Session,
    pub workers: &'a Workers,
    pub prefs: &'a mut Prefs,
    pub place: &'a mut ViewState,
    pub files: &'a mut FilesPlace,
    pub plan: &'a mut PlanChoices,
    pub what_if: &'a WhatIfHistory,
    pub picks: &'a Picks,
    pub baseline: &'a Baseline,
    pub thumbnails: &'a Thumbnails,
    pub selection: &'a mut Selection,
    pub actions: &'a mut Vec<Action>,
    /// Whether keys belong to the view, and not to a field, a menu or a dialog.
    pub has_keyboard: bool,
}

impl ViewContext<'_> {
    /// [Asks](Job::ask) a question about the open build.
    pub fn ask<Q: Clone + PartialEq + Send + 'static, A: Send + 'static>(
        &self,
        job: &mut Job<Q, A>,
        question: Q,
        work: impl FnOnce(&Build, &Q, &Progress) -> Result<A> + Send + 'static,
    ) -> bool {
        let build = self.session.build.clone();
        job.ask(self.workers, question, move |question, progress| work(&build, question, progress))
    }

    /// The same for a question about the selected nodes. The job's question is the selection's revision.
    pub fn ask_about_selection<A: Send + 'static>(
        &self,
        job: &mut Job<u64, A>,
        work: impl FnOnce(&Build, &[Node], &Progress) -> Result<A> + Send + 'static,
    ) {
        let nodes = self.selection.nodes().clone();
        self.ask(job, self.selection.revision(), move |build, _, progress| {
            work(build, &nodes, progress)
        });
    }

    /// The package of the node that was picked last.
    pub fn focused_package(&self) -> Option<PackageId> {
        self.selection.focus()?.package(&self.session.build)
    }

    /// A node's thumbnail for a square of so many points, once it is decoded. Ask only for what is visible.
    pub fn thumbnail(&self, context: &Context, node: Node, points: f32) -> Option<SizedTexture> {
        let build = &self.session.build;
        let package = node.package(build).filter(|_| self.prefs.thumbnails)?;
        let pixels = (points * context.pixels_per_point()) as usize;
        may_have_thumbnail(build, package).then(|| self.thumbnails.get(package, pixels))?
    }
}
