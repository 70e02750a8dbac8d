//! Saves a plan as a folder of files: a page to read, a table, a patch, a sheet for artists and collections.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::plan::write_steps_csv;
use super::project_patch::project_patch;
use super::texture_sheet::texture_sheet;
use super::{Document, Handoff, PlanAnswer};
use crate::audit::checks::edits::{self, ProjectFile, ProjectTexts};
use crate::audit::plan::{Lines, Plan, Step};
use crate::report::Answer;
use crate::{Build, Error, Progress, Result, save};

const MAX_NAME_LENGTH: usize = 60;
const PATCH: &str = "Plan.patch";

/// Such as `Step02_plugin_NNEDenoiser`. The editor shows a collection by the name of its file.
fn stem(number: usize, step: &Step) -> String {
    let words = step.id.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = Vec::from_iter(words).join("_").chars().take(MAX_NAME_LENGTH).collect();
    format!("Step{number:02}_{name}")
}

/// Saves the steps that are not skipped, or `only` one of them, by its number. `folder` must be
/// new or empty, so that no file of a project is replaced and no step of an earlier plan stays.
pub(crate) fn save_plan(
    build: &Build,
    plan: &Plan,
    only: Option<usize>,
    folder: &Path,
    progress: &Progress,
) -> Result<Vec<PathBuf>> {
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::refused(
            folder.display(),
            "it is not empty. Choose a new folder for the plan",
        ));
    }
    save::save_all_or_none(folder, &plan_files(build, plan, only, progress)?)
}

/// Each file's name and content.
pub(crate) fn plan_files(
    build: &Build,
    plan: &Plan,
    only: Option<usize>,
    progress: &Progress,
) -> Result<Vec<(String, Vec<u8>)>> {
    let steps = Vec::from_iter(
        (1..).zip(plan.taken()).filter(|(number, _)| only.is_none_or(|only| only == *number)),
    );
    let mut files = Vec::new();
    let mut add = |name: &str, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let mut bytes = Vec::new();
        fill(&mut bytes).map_err(|source| Error::Write { path: name.to_owned(), source })?;
        files.push((name.to_owned(), bytes));
        Ok::<_, Error>(())
    };
    let edits = Vec::from_iter(steps.iter().flat_map(|(_, step)| &step.edits));
    let (patch, unpatched) = project_patch(ProjectTexts::read(build, progress)?, &edits);

    let mut document = Document::default();
    document.heading(1, format!("A plan for {}", build.info().id));
    PlanAnswer { build, plan }.describe(&mut document);
    if !patch.is_empty() {
        add(PATCH, &|out| out.write_all(&patch))?;
        document.heading(2, "Change the settings at once");
        document.text("Close the editor, and run this in the project's folder:");
        document.code(&format!("git apply --unidiff-zero --whitespace=nowarn {PATCH}"));
        let by_hand = |file: &ProjectFile| {
            format!(
                "The patch lacks the lines for {}, which cannot be patched. Paste those.",
                file.name()
            )
        };
        document.texts(unpatched.iter().map(by_hand));
    }
    add("Plan.html", &|out| document.write_html(out))?;
    add("Plan.csv", &|out| write_steps_csv(out, build, steps.iter().copied()))?;
    if let Some(sheet) = texture_sheet(build, plan, &steps, progress)? {
        add("Textures.html", &|out| sheet.write_html(out))?;
    }
    for (number, step) in steps.iter().filter(|(_, step)| !step.packages.is_empty()) {
        let packages = Vec::from_iter(step.packages.iter().map(|row| row.package));
        let collection = Handoff::Collection.bytes(build, &packages)?;
        add(&format!("{}.collection", stem(*number, step)), &|out| out.write_all(&collection))?;
    }
    for Lines { file, text } in edits::to_paste(edits) {
        let name = format!(
            "Paste into {}.txt",
            crate::mount::path::file_name(file).trim_start_matches('.')
        );
        add(&name, &|out| writeln!(out, "{text}"))?;
    }
    Ok(files)
}
