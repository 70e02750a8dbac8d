//! The frame around the views: bars, banners, details and dialogs. It carries out the actions, and
//! knows a view only by its id and the [`View`](super::views::View) trait.

pub(super) mod app;
mod apply;
mod banner;
mod build_panel;
mod commands;
mod contents_panel;
mod costs;
mod cut_dialog;
mod details;
mod dialogs;
mod file_purpose;
mod forms;
mod leaving;
mod memory_panel;
mod memory_report;
mod mounting;
mod node_link;
mod preview_panel;
mod reasons;
mod reload;
mod remedies;
mod rule_forms;
mod saving;
mod selection_panel;
mod shader_panel;
mod status_bar;
mod texture_form;
mod top_bar;
mod watch;
mod what_if;
mod why;
