//! What-ifs: edits to the rules, and the ini lines that make them in a project.

pub(super) mod edits;
pub(super) mod export;
pub(super) mod texture_edit;
