//! What the views and the shell share: the open build, the selection, the settings and the actions.
//! It knows no view.

pub(super) mod action;
pub(super) mod baseline;
pub(super) mod command_widgets;
pub(super) mod console;
pub(super) mod context;
pub(super) mod cut;
pub(super) mod extraction;
mod file_action;
pub(super) mod files_place;
mod graph_colours;
pub(super) mod map_place;
pub(crate) mod memory_table;
pub(crate) mod node_menu;
pub(super) mod picks;
pub(super) mod place;
pub(crate) mod place_list;
pub(super) mod plan_choices;
pub(super) mod prefs;
pub(super) mod preview;
pub(super) mod selection;
pub(super) mod session;
mod soft_references;
pub(super) mod thumbnails;
pub(super) mod what_if_history;

pub(crate) use action::Browsing;
pub(crate) use baseline::Baseline;
pub(crate) use command_widgets::{save_buttons, what_if_buttons};
pub(crate) use cut::Cut;
pub(crate) use place::{History, ViewState, Visit};
pub(crate) use prefs::Prefs;
pub(crate) use preview::{Preview, Question};
pub(crate) use selection::Selection;
pub(crate) use session::Reopening;

pub(crate) use action::{Action, Command, LoaderCommand};
pub(crate) use command_widgets::{command_button, command_icon, command_item};
pub(crate) use context::ViewContext;
pub(crate) use extraction::Extraction;
pub(crate) use files_place::FilesPlace;
pub(crate) use map_place::{MapPlace, MapSubject};
pub(crate) use picks::Choice;
pub(crate) use place::ViewId;
pub(crate) use prefs::Store;
pub(crate) use session::{Arrival, MountEdit, Request, Session, Target};
