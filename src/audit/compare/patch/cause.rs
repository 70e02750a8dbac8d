//! The reasons for which bytes are in a patch, and the items that a patch is listed by.

/// Why some bytes are in a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatchCause {
    /// Packages that the old build lacks.
    AddedPackages,
    /// The files that differ, of packages that both builds have.
    ChangedPackages,
    /// Unchanged packages in a chunk that is new to them.
    MovedPackages,
    /// Shaders that the old build lacks.
    NewShaders,
    /// Old shaders inside a library file that has changed.
    ResentShaders,
    /// The tables of libraries that have no new shader.
    ReorderedIndexes,
    /// The tables of the other libraries that differ.
    ShaderIndexes,
    /// Shader libraries and code that the libraries' tables do not explain.
    OtherShaderData,
    /// Registries, settings, container headers and all else in the containers.
    OtherFiles,
    /// Programs, movies and other files outside the containers.
    LooseFiles,
}

/// What some bytes of a patch hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PatchPart {
    /// Headers, exports, bulk data and font faces.
    Packages,
    /// Shader libraries and their code.
    Shaders,
    /// Everything else in the containers, with global shader caches and container headers.
    OtherFiles,
    /// What lies outside the containers, and so is in no `_P` container.
    LooseFiles,
}

/// One package, one other file, or shader data that belongs to no package.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PatchItem {
    /// A package's long name, a file's path, or a few words.
    pub name: String,
    /// Whether `name` is that of a package.
    pub is_package: bool,
    /// Why it is in the patch. A package that has only new shaders has [`PatchCause::NewShaders`].
    pub cause: PatchCause,
    /// All that it adds, with `shader_bytes`.
    pub bytes: u64,
    /// A package's share of the new shaders.
    pub shader_bytes: u64,
}

impl PatchItem {
    pub(super) fn new(name: String, cause: PatchCause, bytes: u64) -> Self {
        let is_package = cause.part() == PatchPart::Packages;
        Self { name, is_package, cause, bytes, shader_bytes: 0 }
    }

    /// What it adds to one cause.
    pub(crate) fn bytes_of(&self, cause: PatchCause) -> u64 {
        let own = if cause == self.cause { self.bytes - self.shader_bytes } else { 0 };
        own + if cause == PatchCause::NewShaders { self.shader_bytes } else { 0 }
    }
}

impl PatchPart {
    pub(crate) const ALL: [Self; 3] = [Self::Packages, Self::Shaders, Self::OtherFiles];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Packages => "Packages",
            Self::Shaders => "Shaders",
            Self::OtherFiles => "Other files",
            Self::LooseFiles => "Programs and movies",
        }
    }
}

impl PatchCause {
    pub(crate) const ALL: [Self; 10] = [
        Self::AddedPackages,
        Self::ChangedPackages,
        Self::MovedPackages,
        Self::NewShaders,
        Self::ResentShaders,
        Self::ReorderedIndexes,
        Self::ShaderIndexes,
        Self::OtherShaderData,
        Self::OtherFiles,
        Self::LooseFiles,
    ];

    /// What its bytes hold.
    pub fn part(self) -> PatchPart {
        match self {
            Self::AddedPackages | Self::ChangedPackages | Self::MovedPackages => {
                PatchPart::Packages
            }
            Self::OtherFiles => PatchPart::OtherFiles,
            Self::LooseFiles => PatchPart::LooseFiles,
            _ => PatchPart::Shaders,
        }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::AddedPackages => "Added packages",
            Self::ChangedPackages => "Changed packages",
            Self::MovedPackages => "Moved packages",
            Self::NewShaders => "New shaders",
            Self::ResentShaders => "Shaders sent again",
            Self::ReorderedIndexes => "Reordered library indexes",
            Self::ShaderIndexes => "Changed library indexes",
            Self::OtherShaderData => "Other shader data",
            Self::OtherFiles => "Other files",
            Self::LooseFiles => "Programs and movies",
        }
    }

    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::AddedPackages => "The old build does not have them.",
            Self::ChangedPackages => "A file that differs is sent whole.",
            Self::MovedPackages => "They are unchanged, but in a chunk that is new to them.",
            Self::NewShaders => "Each is shared out among the materials that use it.",
            Self::ResentShaders => "They are unchanged, but their library file is sent whole.",
            Self::ReorderedIndexes => {
                "No shader is new. Each cook orders these tables anew, and drops unused shaders."
            }
            Self::ShaderIndexes => "The tables of the libraries that have new shaders.",
            Self::OtherShaderData => {
                "Libraries that could not be read, and copies in other chunks."
            }
            Self::OtherFiles => "Registries, settings, container headers and the like.",
            Self::LooseFiles => "A file outside the containers that differs is sent whole.",
        }
    }
}
