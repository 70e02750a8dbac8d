//! The widget kit: theme, tables and background jobs. It knows nothing of builds or views.

pub(super) mod facts;
pub(super) mod form_fields;
pub(super) mod grid;
pub(super) mod job;
pub(super) mod pictures;
pub(super) mod scroll;
pub(super) mod table;
pub(super) mod theme;
pub(super) mod widgets;
