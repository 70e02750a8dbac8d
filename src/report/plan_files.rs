//! Saves a plan as a folder of files: a page to read, a table, collections, and the lines to paste.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::plan::write_steps_csv;
use super::{Document, Handoff, PlanAnswer};
use crate::audit::plan::{Lines, Plan, Step};
use crate::report::Answer;
use crate::{Build, Error, Result, save};

const MAX_NAME_LENGTH: usize = 60;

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
) -> Result<Vec<PathBuf>> {
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        let cause = "it is not empty. Choose a new folder for the plan".to_owned();
        return Err(Error::refused(folder.display(), cause));
    }
    let steps =
        || (1..).zip(plan.taken()).filter(|(number, _)| only.is_none_or(|only| only == *number));
    let mut written = Vec::new();
    let mut write = |name: &str, fill: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>| {
        written.push(folder.join(name));
        save::save_one_of_many(&folder.join(name), false, fill)
    };
    let mut document = Document::default();
    document.heading(1, format!("A plan for {}", build.info().id));
    PlanAnswer { build, plan }.describe(&mut document);
    write("Plan.html", &|out| document.write_html(out))?;
    write("Plan.csv", &|out| write_steps_csv(out, build, steps()))?;
    let mut lines = BTreeMap::<&str, Vec<&str>>::new();
    for (number, step) in steps() {
        step.lines.iter().for_each(|one| lines.entry(one.file).or_default().push(&one.text));
        if !step.packages.is_empty() {
            let packages = Vec::from_iter(step.packages.iter().map(|row| row.package));
            let collection = Handoff::Collection.bytes(build, &packages)?;
            write(&format!("{}.collection", stem(number, step)), &|out| {
                out.write_all(&collection)
            })?;
        }
    }
    for (file, texts) in lines {
        let between = if file == Lines::PROJECT_FILE { ",\n" } else { "\n\n" };
        let name = format!(
            "Paste into {}.txt",
            crate::mount::path::file_name(file).trim_start_matches('.')
        );
        write(&name, &|out| writeln!(out, "{}", texts.join(between)))?;
    }
    Ok(written)
}
