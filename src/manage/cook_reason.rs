//! Why the cooker took a package.

use serde::Serialize;

/// Why a root was cooked, and with it all that it leads to. Of several, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CookReason {
    /// A registered primary asset manages it.
    Manager,
    /// The project's settings name it.
    Setting,
    /// The engine's own settings name it.
    EngineSetting,
    /// A string in the project's source names it.
    Code,
    /// Inferred: the cook took all of `Content`.
    WholeContent,
    /// Inferred: it is a map of the project, so the cook was asked for it.
    Map,
    /// Inferred: the editor loaded it while starting.
    Startup,
}

impl CookReason {
    pub(crate) const ALL: [Self; 7] = [
        Self::Manager,
        Self::Setting,
        Self::EngineSetting,
        Self::Code,
        Self::WholeContent,
        Self::Map,
        Self::Startup,
    ];

    /// Such as `engine_setting`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Manager => "manager",
            Self::Setting => "setting",
            Self::EngineSetting => "engine_setting",
            Self::Code => "code",
            Self::WholeContent => "whole_content",
            Self::Map => "map",
            Self::Startup => "startup",
        }
    }
}
