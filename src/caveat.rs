//! Why a figure is not exact: its [`Cause`], and the [`Caveat`] that says so for one build.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a figure is an estimate, a lower bound or unknown.
// Snapshots store a cause by its position, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// The registry has no sizes at all.
    Sizes,
    /// The registry has no references.
    Graph,
    /// The package was not cooked, or none of the managed packages was.
    NotCooked,
    /// The registry has sizes, but none for this package.
    Record,
    /// The primary asset's own package is not in the registry.
    Pruned,
    /// The build has no mounted container.
    Containers,
    /// The package is in none of the mounted containers.
    NotShipped,
    /// The snapshot was made by a release that did not keep this figure.
    NotInSnapshot,
    /// The files that hold its shaders are not there, or could not all be read.
    Shaders,
    /// The files that it needs have not been read, or reading them was cancelled.
    NotRead,
    /// The package's cooked bytes are not at hand.
    PackageFiles,
    /// A file is damaged or encrypted, or holds its data in an unknown form.
    Unreadable,
    /// The package loads one that is no part of this build.
    Import,
    /// The build lists a file that is not there.
    Absent,
    /// A file is shorter than it, or another file, says.
    CutShort,
    /// A Git LFS pointer stands in place of a file.
    LfsPointer,
    /// The files are from another cook than the registry.
    Stale,
    /// The cook never ran, is still running or stopped early.
    Unfinished,
    /// Sizes or references were worked out from packages, and not recorded by a cook.
    Derived,
    /// What a World Partition map or cell refers to is unknown.
    UnreadCells,
    /// A setting could not be read, was ignored or had to be assumed.
    Settings,
    /// The name or the class of some packages is unknown.
    Unidentified,
    /// The build was neither staged nor packaged.
    NotStaged,
    /// No program is among the staged files.
    NoProgram,
    /// The bytes were shared out in proportion, as inside a compressed file.
    Scaled,
    /// The figure comes from a model of what the engine would do.
    Modelled,
    /// The project's maps are not registered, and the build is shown as the cook recorded it.
    UnmanagedMaps,
    /// The project has a cook that cannot be opened, and so is not among its builds.
    UnlistedCook,
    /// Something that only its [`Caveat`] can tell.
    Other,
    /// No memory report is open.
    NoReport,
    /// The memory report lacks the part that has this figure.
    NotMeasured,
    /// The memory report lacks some of its rows.
    ReportCutShort,
    /// Another build would be the project's first, if its registry could be read.
    PassedOver,
}

impl Cause {
    /// What is amiss and how to mend it, for a user.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::NoReport => {
                "No memory report is open. Drop a .memreport onto the window, or give --memreport."
            }
            Self::NotMeasured => {
                "The memory report lacks this figure. Make one with `memreport -full`."
            }
            Self::ReportCutShort => {
                "The memory report lacks some of its rows. Make a new one with `memreport -full`."
            }
            Self::Sizes => {
                "This registry has no sizes. Open the cook's Metadata/DevelopmentAssetRegistry.bin to see them."
            }
            Self::Graph => {
                "This registry has no references, so management is unknown. A full cook's Metadata/DevelopmentAssetRegistry.bin has them."
            }
            Self::NotCooked => {
                "Not cooked for this build: editor-only content, a redirector, or base game content in a DLC cook."
            }
            Self::NotInSnapshot => {
                "This snapshot does not hold the figure. Make a new one from the build."
            }
            Self::Shaders => {
                "Its shaders were not all found. They need the cooked files, or the containers with their .ucas files."
            }
            Self::NotRead => "The files that this needs have not been read.",
            Self::PackageFiles => {
                "This needs the inside of the package. Open the project with its cooked files, or a staged build with its .pak or .ucas files."
            }
            Self::Unreadable => {
                "A file is damaged or encrypted, or holds its data in a form that cookscope cannot read."
            }
            Self::Import => {
                "It loads a package that this build does not hold, such as one of the base game."
            }
            Self::Record => "The cooker recorded no size for this package.",
            Self::Containers => {
                "This build has no containers. Stage or package it, or mount its paks in the Files view."
            }
            Self::NotShipped => {
                "The registry lists a package that none of the mounted files holds."
            }
            Self::Pruned => {
                "This primary asset was registered but not cooked, so its own package is not in the registry."
            }
            Self::Absent => "A file that belongs to the build is not there. Copy the build again.",
            Self::CutShort => "A file is cut short. Cook, stage or copy the build again.",
            Self::LfsPointer => "A file is only a Git LFS pointer. Run `git lfs pull`.",
            Self::Stale => {
                "The files and the registry are from different cooks. Cook and stage the build again."
            }
            Self::Unfinished => "The cook did not finish, so packages may be missing.",
            Self::Derived => {
                "Cooked packages list no soft references. The cook's Metadata/DevelopmentAssetRegistry.bin has them."
            }
            Self::UnreadCells => {
                "What a World Partition map or cell refers to is unknown. Open the project with its cooked files."
            }
            Self::Settings => "The project's settings could not all be read.",
            Self::Unidentified => {
                "The name, the class or the texture group of some packages is unknown."
            }
            Self::NotStaged => "It needs a staged or packaged build, or an app package.",
            Self::NoProgram => {
                "No program is among the files, so a player's install would be larger."
            }
            Self::Scaled => "The bytes of a compressed file were shared out among its parts.",
            Self::Modelled => "It comes from a model of what the engine would do.",
            Self::UnmanagedMaps => "The project does not register its maps as primary assets.",
            Self::UnlistedCook => "The project has a cook that cannot be opened.",
            Self::PassedOver => "Another build of the project has a registry that cannot be read.",
            Self::Other => "The build's warnings say why.",
        }
    }
}

/// Something about a build that figures are worked out from.
// Snapshots store an input by its position, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Input {
    /// Which packages the build has.
    Packages,
    /// The names of all packages.
    Names,
    /// The classes of all packages.
    Classes,
    /// The disk sizes of all packages.
    Sizes,
    /// The references of all packages, hard and soft.
    References,
    /// What all World Partition maps and cells refer to.
    Cells,
    /// Which packages the imports in cooked headers stand for.
    Imports,
    /// The Asset Manager's rules.
    Rules,
    /// Which files the containers hold.
    Containers,
    /// The content of those files.
    ContainerData,
    /// The staged files outside the containers.
    LooseFiles,
    /// All shader libraries and caches.
    ShaderFiles,
    /// Which shaders each package uses.
    ShaderUsers,
    /// The disk size of one package.
    OwnSize,
    /// The copies of one package in the containers.
    OwnCopies,
    /// The inside of one package's files.
    OwnFiles,
    /// What the containers of each chunk take as a whole.
    ContainerTotals,
}

impl Input {
    pub const ALL: [Self; 17] = [
        Self::Packages,
        Self::Names,
        Self::Classes,
        Self::Sizes,
        Self::References,
        Self::Cells,
        Self::Imports,
        Self::Rules,
        Self::Containers,
        Self::ContainerData,
        Self::LooseFiles,
        Self::ShaderFiles,
        Self::ShaderUsers,
        Self::OwnSize,
        Self::OwnCopies,
        Self::OwnFiles,
        Self::ContainerTotals,
    ];
}

/// Something that a user should know before trusting figures. It prints as a sentence or two.
// Snapshots store this struct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caveat {
    cause: Cause,
    message: String,
    /// No figure that reads one of these is exact.
    limits: Vec<Input>,
}

impl Caveat {
    /// One that limits no input.
    pub(crate) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), limits: Vec::new() }
    }

    pub(crate) fn limiting(mut self, inputs: &[Input]) -> Self {
        self.limits.extend(inputs);
        self
    }

    /// What sort of thing it is about.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// Its words.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn limits(&self, input: Input) -> bool {
        self.limits.contains(&input)
    }

    pub(crate) fn reword(&mut self, change: impl FnOnce(&str) -> String) {
        self.message = change(&self.message);
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The cause of the first caveat that limits an input.
pub(crate) fn cause_of(caveats: &[Caveat], input: Input) -> Option<Cause> {
    caveats.iter().find(|caveat| caveat.limits(input)).map(Caveat::cause)
}

pub(crate) fn messages(caveats: &[Caveat]) -> Vec<&str> {
    caveats.iter().map(Caveat::message).collect()
}
