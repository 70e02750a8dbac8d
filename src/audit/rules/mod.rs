//! The Asset Manager's rules in a build, and what a what-if changes about them.

pub(super) mod effect;
pub(crate) mod rule_list;
