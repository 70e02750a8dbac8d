//! One step of a plan, as plain data.

use super::edits::Edit;
use crate::audit::textures::model::TextureChange;
use crate::registry::PackageId;
use crate::{Cause, Value};

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepKind {
    pub(crate) key: &'static str,
    pub(crate) title: &'static str,
}

impl StepKind {
    /// Its name in JSON and CSV, such as `texture_cap`.
    pub fn key(self) -> &'static str {
        self.key
    }

    /// What it is about, in a few words.
    pub fn title(self) -> &'static str {
        self.title
    }
}

/// A kind of step that could not be looked for, or not everywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unchecked {
    /// Which kind.
    pub kind: StepKind,
    /// What was lacking, and what would supply it.
    pub reason: String,
}

/// Text to paste into one of the project's files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lines {
    /// Such as `Config/DefaultGame.ini`.
    pub file: &'static str,
    /// One or more lines, without a line end after the last.
    pub text: String,
}

/// What a step does to one package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepPackage {
    /// Which one.
    pub package: PackageId,
    /// The bytes that the step takes from it, after the earlier steps.
    pub saved_bytes: u64,
    /// Whether it leaves the build, and does not just shrink.
    pub is_removed: bool,
    /// For a copy, the package that takes its place.
    pub replaced_by: Option<PackageId>,
}

/// A file that is no package, and what a step takes from it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepFile {
    /// From the top of the staged or packaged folder.
    pub path: String,
    /// All of it, unless it only shrinks.
    pub saved_bytes: u64,
}

/// One change to a project, and what it saves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// What it does.
    pub kind: StepKind,
    /// Names it from one plan to the next, such as `plugin:NNEDenoiser`.
    pub id: String,
    /// An instruction of a few words.
    pub title: String,
    /// The setting to change, or what to do with the lines.
    pub how: String,
    /// What to paste, if the step is made in a text file. Lines that the project has already are left out.
    pub lines: Option<Lines>,
    /// Whether the project's files have all its lines, so that the build is older or was made otherwise.
    pub is_already_taken: bool,
    /// What to test afterwards.
    pub risk: String,
    /// The sum over its packages, its files and its shaders, or what it takes from the containers as a whole.
    pub saved: Value,
    /// How that was worked out, if it is an estimate.
    pub basis: Option<String>,
    /// In a cooked plan, an estimate of what it saves of the compressed download.
    pub download_bytes: Option<u64>,
    /// The shaders that leave with it. `None` under the cooked measure, or if they are not known.
    pub shader_bytes: Option<u64>,
    /// What it and the steps before it save together.
    pub cumulative: Value,
    /// The largest saving first.
    pub packages: Vec<StepPackage>,
    /// Whether it was [left out](crate::audit::plan::PlanOptions::skip). Its price is then in no total.
    pub is_skipped: bool,
    /// The programs and other loose files that it removes or shrinks, the largest saving first.
    pub files: Vec<StepFile>,
    /// All that it changes in the project's text files.
    pub(crate) edits: Vec<Edit>,
    /// What an artist is to change in each of its textures.
    pub(crate) texture_change: Option<TextureChange>,
}

impl Step {
    /// An exact step with no words but its title. `name` tells it from others of its kind.
    pub(crate) fn new(
        kind: StepKind,
        name: &str,
        title: String,
        packages: Vec<StepPackage>,
    ) -> Self {
        Self {
            kind,
            id: format!("{}:{name}", kind.key()),
            title,
            how: String::new(),
            lines: None,
            risk: String::new(),
            saved: Value::Known(
                packages.iter().map(|row| row.saved_bytes).fold(0, u64::saturating_add),
            ),
            shader_bytes: None,
            cumulative: Value::Blank,
            packages,
            is_skipped: false,
            is_already_taken: false,
            basis: None,
            download_bytes: None,
            files: Vec::new(),
            edits: Vec::new(),
            texture_change: None,
        }
    }

    /// Says that its saving comes from a model, and not from the files. `basis` says which.
    pub(crate) fn mark_as_modelled(&mut self, basis: impl Into<String>) {
        self.saved = self.saved.estimated(Some(Cause::Modelled));
        self.basis = Some(basis.into());
    }
}
