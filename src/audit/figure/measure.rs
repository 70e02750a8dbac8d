//! The sizes that can be added up, drawn, limited and planned for.

use crate::Build;
use crate::registry::PackageId;

/// A size that adds up over the packages of a build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The packages, before compression.
    #[default]
    Cooked,
    /// What the containers take, with every copy counted.
    Shipped,
    /// Every file that a player gets. A package counts as it ships.
    Install,
    /// The shader libraries, of which each package has a share.
    Shaders,
    /// The memory of headers, exports and inline mips.
    Resident,
    /// That memory with all bulk data too.
    FullyStreamed,
    /// The pixels of textures.
    Textures,
    /// The memory that a device has reported.
    Measured,
}

impl Measure {
    /// The measures that have a column of their own, in the order of those.
    pub(crate) const OF_COLUMNS: [Self; 7] = [
        Self::Cooked,
        Self::Shipped,
        Self::Shaders,
        Self::Resident,
        Self::FullyStreamed,
        Self::Measured,
        Self::Textures,
    ];

    /// Its name in budgets, options and JSON, such as `shipped`.
    pub fn name(self) -> &'static str {
        self.name_and_title().0
    }

    /// Its name inside a sentence, which is that of its column.
    pub(crate) fn word(self) -> &'static str {
        if self == Self::Cooked { "disk" } else { self.name() }
    }

    pub(crate) fn title(self) -> &'static str {
        self.name_and_title().1
    }

    fn name_and_title(self) -> (&'static str, &'static str) {
        match self {
            Self::Cooked => ("cooked", "Disk"),
            Self::Measured => ("measured", "Measured"),
            Self::Shipped => ("shipped", "Shipped"),
            Self::Install => ("install", "Install"),
            Self::Shaders => ("shaders", "Shaders"),
            Self::Resident => ("resident", "Resident"),
            Self::FullyStreamed => ("fully_streamed", "Fully Streamed"),
            Self::Textures => ("textures", "Textures"),
        }
    }

    /// Into how many equal parts a package's value divides, so that each chunk gets one.
    pub(crate) fn copies(self, build: &Build, package: PackageId) -> u64 {
        match self {
            Self::Shipped | Self::Install | Self::Shaders => {
                build.registry().chunks(package).len().max(1) as u64
            }
            Self::Cooked
            | Self::Resident
            | Self::FullyStreamed
            | Self::Textures
            | Self::Measured => 1,
        }
    }

    /// Shipped, unless the containers lack most of the cook, as a patch or one chunk alone does.
    pub(crate) fn usual(build: &Build) -> Self {
        let registry = build.registry();
        let is_stored = |&package: &_| build.shipped_bytes(package).is_some();
        let stored = || registry.total_size(registry.packages().filter(is_stored));
        let half = || registry.total_size(registry.packages()).map(|all| all / 2);
        if build.shipped_total().number().is_some() && stored() >= half() {
            Self::Shipped
        } else {
            Self::Cooked
        }
    }
}
