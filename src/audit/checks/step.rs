//! One step of a plan, as plain data.

use crate::registry::PackageId;
use crate::{Cause, Value};

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepKind {
    pub(crate) key: &'static str,
    pub(crate) title: &'static str,
    /// The class that such a step is mostly about, whose colour it gets.
    pub(crate) class: &'static str,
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

impl Lines {
    /// The file whose lines are entries of a JSON list.
    pub(crate) const PROJECT_FILE: &str = ".uproject";

    pub(crate) fn never_cooking(folders: impl Iterator<Item = impl std::fmt::Display>) -> Self {
        let lines = folders.map(|folder| format!("\n+DirectoriesToNeverCook=(Path=\"{folder}\")"));
        let text =
            format!("[/Script/UnrealEd.ProjectPackagingSettings]{}", lines.collect::<String>());
        Self { file: "Config/DefaultGame.ini", text }
    }
}

/// What a step does to one package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepPackage {
    /// Which one.
    pub package: PackageId,
    /// Of what the steps before have left of it.
    pub saved_bytes: u64,
    /// Whether it leaves the build, and does not just shrink.
    pub is_removed: bool,
    /// For a copy, the package that takes its place.
    pub replaced_by: Option<PackageId>,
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
    /// What to paste, if the step is made in a text file.
    pub lines: Option<Lines>,
    /// What to test afterwards.
    pub risk: String,
    /// The sum over its packages, and its shaders.
    pub saved: Value,
    /// The shaders that leave with it. `None` under the cooked measure, or if they are not known.
    pub shader_bytes: Option<u64>,
    /// What it and the steps before it save together.
    pub cumulative: Value,
    /// The largest saving first.
    pub packages: Vec<StepPackage>,
    /// Whether it was [left out](crate::audit::plan::PlanOptions::skip). Its price is then in no total.
    pub is_skipped: bool,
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
        }
    }

    /// Says that its saving comes from a model, and not from the files.
    pub(crate) fn mark_as_modelled(&mut self) {
        self.saved = self.saved.estimated(Some(Cause::Modelled));
    }
}
