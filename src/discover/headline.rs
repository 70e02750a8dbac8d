//! A build's label and totals, as the head of its snapshot holds them.

use serde::{Deserialize, Serialize};

/// What a chart of many builds needs. Snapshots store this struct.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Headline {
    /// What the user calls the build, such as a changelist.
    pub label: Option<String>,
    /// Sizes by key, such as `disk_bytes`.
    pub totals: Vec<(String, crate::Value)>,
    /// For each way of splitting the build, such as `class`: its parts with their bytes.
    pub subtotals: Vec<(String, Vec<(String, u64)>)>,
}
