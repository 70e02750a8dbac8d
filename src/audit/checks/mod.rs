//! The checks. [`findings`] lists what they find, and a [plan](super::plan) takes their fixes.

mod cases;
pub(crate) mod check;
mod download;
pub(crate) mod edits;
pub(crate) mod evidence;
pub(crate) mod findings;
mod folders;
pub(crate) mod kinds;
mod known_plugins;
pub(crate) mod ledger;
mod needs;
mod plugin_use;
mod pricing;
mod proposal;
pub(crate) mod step;
#[cfg(test)]
mod tests;
mod texture_leeway;

// All that the file of a check needs.
use check::{Check, Evidence, Finder, Fix};
use edits::{Edit, ProjectFile};
use ledger::Ledger;
use proposal::{Proposal, SideEffect};
use step::{Lines, Step, StepFile, StepKind, StepPackage};
