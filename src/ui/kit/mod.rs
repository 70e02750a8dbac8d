//! The widget kit: theme, lists and background tasks. It knows nothing of builds or views.

pub(super) mod facts;
pub(super) mod form_fields;
pub(super) mod list;
pub(super) mod pictures;
pub(super) mod scroll;
pub(super) mod task;
pub(super) mod theme;
pub(super) mod widgets;
