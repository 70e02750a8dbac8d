//! What a view may read and change.

use super::action::Action;
use super::baseline::Baseline;
use super::files_place::FilesPlace;
use super::picks::Picks;
use super::place::ViewState;
use super::plan_choices::PlanChoices;
use super::prefs::Prefs;
use super::selection::Selection;
use super::session::Session;
use super::thumbnails::Thumbnails;
use super::what_if_history::WhatIfHistory;
use crate::ui::kit::task::Workers;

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
