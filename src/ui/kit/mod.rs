//! The widget kit: theme, tables and background jobs. It knows nothing of builds or views.

pub(super) mod facts;
pub(super) mod grid;
pub(super) mod job;
pub(super) mod pictures;
pub(super) mod scroll;
pub(super) mod table;
pub(super) mod theme;
pub(super) mod widgets;

pub(crate) use scroll::Scroll;
pub(crate) use table::Row;

pub(crate) use facts::{and_more, fact, note, section};
pub(crate) use job::{Job, Workers};
pub(crate) use table::{Heading, Table};
pub(crate) use theme::palette;
pub(crate) use widgets::{foreign, glyph};
