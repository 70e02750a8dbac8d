//! What a package gets from its managers in a cook: its chunks and its cook rule.

pub(super) mod chunks;
pub(super) mod cook_rules;
mod inherit;
