//! The checks. [`findings`] lists what they find, and a [plan](super::plan) takes their fixes.

mod cases;
pub(crate) mod check;
pub(crate) mod findings;
mod folders;
pub(crate) mod kinds;
pub(crate) mod ledger;
mod needs;
pub(crate) mod step;
#[cfg(test)]
mod tests;

// All that the file of a check needs.
use check::{Check, Evidence, Finder, Fix};
use ledger::{Ledger, Proposal, SideEffect};
use step::{Lines, Step, StepKind, StepPackage};
