//! Writes a first budget from a build as it is.

use std::fmt::Write;

use super::{Budget, Platforms, Status, Verdict};
use crate::audit::Measure;
use crate::audit::size::overview::{Overview, Share};
use crate::size_text::size;
use crate::{Build, Cause, Error, Progress, Result};

/// Of classes and of folders, only the largest get a limit.
const MAX_PARTS: usize = 5;
const MAX_CHUNKS: usize = 30;

/// A line of the file, and the table that it is in.
struct Entry {
    table: &'static str,
    key: String,
}

impl Entry {
    /// What the check itself finds under a limit that any size keeps. So a limit that it could not check is left out.
    fn verdict(
        &self,
        build: &Build,
        measure: Measure,
        progress: &Progress,
    ) -> Result<Option<Verdict>> {
        let heading =
            if self.table.is_empty() { String::new() } else { format!("[{}]\n", self.table) };
        let text =
            format!("measure = \"{}\"\n{heading}{} = \"900000 GB\"", measure.name(), self.key);
        let Ok(budget) = Budget::parse(&text) else { return Ok(None) };
        Ok(budget.check(build, None, Platforms::Same, progress)?.pop())
    }
}

/// A JSON string is a key of TOML too, which not every string of TOML is.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `bytes` and `percent` more, rounded up to three digits or so.
fn with_headroom(bytes: u64, percent: f64) -> String {
    let wanted = bytes as f64 * (1.0 + percent / 100.0);
    let (shift, unit) = if wanted >= f64::from(100 << 20) { (20, "MB") } else { (10, "KB") };
    let number = wanted / f64::from(1 << shift);
    if number >= 1024.0 && unit == "KB" {
        format!("{:.2} MB", (number / 10.24).ceil() / 100.0)
    } else {
        format!("{} {unit}", number.ceil().max(1.0))
    }
}

fn entries(build: &Build) -> Vec<Entry> {
    let overview = Overview::of(build);
    let entry = |table, key: String| Entry { table, key };
    let mut all = vec![entry("", "total".to_owned()), entry("", "shaders".to_owned())];
    let chunks = build.management().chunk_totals();
    let chunks = chunks.keys().filter(|_| chunks.len() > 1).take(MAX_CHUNKS);
    all.extend(chunks.map(|chunk| entry("chunks", chunk.to_string())));
    let largest =
        |shares: Vec<Share>| shares.into_iter().take(MAX_PARTS).map(|share| quoted(&share.name));
    all.extend(largest(overview.classes).map(|class| entry("classes", class)));
    let own = overview.folders.into_iter().filter(|share| share.name.starts_with("/Game/"));
    all.extend(largest(own.collect()).map(|folder| entry("folders", folder)));
    all
}

/// The text of a budget that this build passes, with `headroom` percent to grow and a warning at half of that.
pub(crate) fn first_budget(build: &Build, headroom: f64, progress: &Progress) -> Result<String> {
    let entries = entries(build);
    let (measure, mut why_not) = (Measure::usual(build), None);
    let has_install = measure == Measure::Shipped
        && crate::audit::size::read(build, progress)?.install.number().is_some();
    let mut chosen = None;
    for measure in
        has_install.then_some(Measure::Install).into_iter().chain([measure, Measure::Cooked])
    {
        match entries[0].verdict(build, measure, progress)? {
            Some(total) if total.status == Status::Passed => {
                chosen = Some(measure);
                break;
            }
            total => why_not = total.and_then(|total| total.note),
        }
    }
    let Some(measure) = chosen else {
        let cause = format!(
            "no budget could be checked on it: {}",
            why_not.as_deref().unwrap_or(Cause::Sizes.explanation())
        );
        return Err(Error::refused(&build.info().path, cause));
    };
    let name = measure.name();
    let mut text = format!(
        "# Each limit is {headroom}% above the build that this was made from, and warns at half of that.\n\
         # With a baseline, a limit can also have growth = \"2%\" and warn_growth = \"1%\".\n\
         budget_version = 1\nmeasure = \"{name}\"\n\n"
    );
    let mut table = "";
    for entry in &entries {
        let Some(Verdict { status: Status::Passed, bytes: Some(bytes), .. }) =
            entry.verdict(build, measure, progress)?
        else {
            continue;
        };
        let bytes = bytes.unsigned_abs();
        let [warn, max] = [headroom / 2.0, headroom].map(|percent| with_headroom(bytes, percent));
        // Writing to a string cannot fail.
        if std::mem::replace(&mut table, entry.table) != entry.table {
            let _ = writeln!(text, "\n[{table}]");
        }
        let _ = writeln!(
            text,
            "{} = {{ warn = \"{warn}\", max = \"{max}\" }} # {} now",
            entry.key,
            size(bytes)
        );
    }
    Ok(text)
}
