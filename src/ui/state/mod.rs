//! What the views and the shell share: the open build, the selection, the settings and the actions.
//! It knows no view.

pub(super) mod action;
pub(super) mod baseline;
pub(super) mod command_widgets;
pub(super) mod console;
pub(super) mod context;
pub(super) mod cut;
pub(super) mod extraction;
pub(super) mod files_place;
mod graph_colours;
pub(super) mod map_place;
pub(crate) mod memory_table;
pub(crate) mod node_menu;
pub(super) mod picks;
pub(super) mod place;
pub(super) mod plan_choices;
pub(super) mod prefs;
pub(super) mod preview;
pub(super) mod selection;
pub(super) mod session;
pub(super) mod thumbnails;
pub(super) mod what_if_history;
