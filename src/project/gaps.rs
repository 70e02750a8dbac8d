//! What is missing from a build as it was read. A budget cannot pass on a figure that a gap touches.

use serde::{Deserialize, Serialize};

/// Each gap is a few words, with no path in them. Snapshots store this struct.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gaps {
    /// The build may have more packages than are listed.
    pub packages: Vec<String>,
    /// Its containers may take more than was counted.
    pub containers: Vec<String>,
    /// The class and the references of some packages are unknown.
    pub headers: Vec<String>,
    /// The Asset Manager's rules may be others than were read.
    pub settings: Vec<String>,
}
