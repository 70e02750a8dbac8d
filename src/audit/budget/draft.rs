//! Writes a first budget from a build as it is.

use std::fmt::Write;

use super::{Budget, Platforms, Status};
use crate::audit::Measure;
use crate::audit::size::overview::{Overview, Share};
use crate::size_text::size;
use crate::{Build, Error, Progress, Result};

/// Of classes and of folders, only the largest get a limit.
const MAX_PARTS: usize = 3;
const MAX_CHUNKS: usize = 30;
/// A class or a folder with a smaller share of the build gets no limit.
const MIN_SHARE_PERCENT: u64 = 5;
/// Every limit has at least this much room, so that one ordinary asset does not break it.
const MIN_HEADROOM_BYTES: u64 = 1 << 20;

/// A line of the file, and the table that it is in.
struct Entry {
    /// The lines that start its table.
    heading: &'static str,
    key: String,
    /// What to call it if it cannot be limited.
    subject: &'static str,
}

impl Entry {
    /// The largest size that the check itself finds under a limit that any size keeps, or why it cannot check it.
    fn bytes(
        &self,
        build: &Build,
        measure: Measure,
        progress: &Progress,
    ) -> Result<std::result::Result<u64, String>> {
        let text = format!(
            "measure = \"{}\"\n{}\n{} = \"900000 GB\"",
            measure.name(),
            self.heading,
            self.key
        );
        let verdicts = match Budget::parse(&text) {
            Ok(budget) => budget.check(build, None, Platforms::Same, progress)?,
            Err(error) => return Ok(Err(error.to_string())),
        };
        Ok(match verdicts.iter().find(|verdict| verdict.status != Status::Passed) {
            Some(doubtful) => Err(doubtful.note.clone().unwrap_or_default()),
            None => Ok(verdicts
                .iter()
                .filter_map(|verdict| verdict.bytes)
                .max()
                .unwrap_or(0)
                .unsigned_abs()),
        })
    }
}

/// A JSON string is a key of TOML too, which not every string of TOML is.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A warning level halfway into the headroom, and the limit. Both are rounded up to three digits or so.
fn levels(bytes: u64, percent: f64) -> [String; 2] {
    let least = if percent > 0.0 { MIN_HEADROOM_BYTES as f64 } else { 0.0 };
    let room = (bytes as f64 * percent / 100.0).max(least);
    let decimals = if room >= f64::from(20 << 20) { 0 } else { 1 };
    let scale = 10_f64.powi(decimals as i32);
    [room / 2.0, room].map(|more| {
        format!(
            "{:.decimals$} MB",
            ((bytes as f64 + more) / f64::from(1 << 20) * scale).ceil().max(1.0) / scale
        )
    })
}

fn entries(build: &Build) -> Vec<Entry> {
    let overview = Overview::of(build);
    let entry = |heading, key: &str, subject| Entry { heading, key: key.to_owned(), subject };
    let mut all = vec![entry("", "total", "The total"), entry("", "shaders", "The shaders")];
    let chunks = build.management().chunk_totals();
    let chunks = chunks.keys().filter(|_| chunks.len() > 1).take(MAX_CHUNKS);
    all.extend(chunks.map(|chunk| entry("[chunks]", &chunk.to_string(), "A chunk")));
    all.push(entry("[primary_assets]", "Map", "The size of each map"));

    let least = (build.cooked_total().counted() / 100 * MIN_SHARE_PERCENT).max(MIN_HEADROOM_BYTES);
    let largest = |shares: Vec<Share>| {
        shares
            .into_iter()
            .filter(move |share| share.amount.bytes >= Some(least))
            .take(MAX_PARTS)
            .map(|share| quoted(&share.name))
    };
    all.extend(largest(overview.classes).map(|class| entry("[classes]", &class, "A class")));
    let own = overview.folders.into_iter().filter(|share| share.name.starts_with("/Game/"));
    all.extend(largest(own.collect()).map(|folder| entry("[folders]", &folder, "A folder")));
    all.push(entry("[[memory]]\nassets = \"Map\"", "fully_streamed", "The memory of each map"));
    all
}

/// The most complete size of the build that can be checked.
fn best_measure(build: &Build, total: &Entry, progress: &Progress) -> Result<Measure> {
    let (usual, mut why_not) = (Measure::usual(build), String::new());
    let has_install = usual == Measure::Shipped
        && crate::audit::size::read(build, progress)?.install.number().is_some();
    for measure in
        has_install.then_some(Measure::Install).into_iter().chain([usual, Measure::Cooked])
    {
        match total.bytes(build, measure, progress)? {
            Ok(_) => return Ok(measure),
            Err(why) => why_not = why,
        }
    }
    Err(Error::refused(&build.info().path, format!("no budget could be checked on it: {why_not}")))
}

/// The text of a budget that this build passes, with `headroom` percent to grow and a warning at half of that.
/// With `growth`, the total may also grow by only so many percent over a baseline.
pub(crate) fn first_budget(
    build: &Build,
    headroom: f64,
    growth: Option<f64>,
    progress: &Progress,
) -> Result<String> {
    let entries = entries(build);
    let measure = best_measure(build, &entries[0], progress)?;
    let (mut limits, mut heading, mut unguarded) = (String::new(), "", Vec::new());
    for entry in &entries {
        let bytes = match entry.bytes(build, measure, progress)? {
            Ok(bytes) => bytes,
            Err(why) => {
                unguarded.push(format!(
                    "{}: {}",
                    entry.subject,
                    why.replace(char::is_control, " ")
                ));
                continue;
            }
        };
        // Writing to a string cannot fail.
        if std::mem::replace(&mut heading, entry.heading) != entry.heading {
            let _ = writeln!(limits, "\n{heading}");
        }
        let [warn, max] = levels(bytes, headroom);
        let warn = if warn == max { String::new() } else { format!("warn = \"{warn}\", ") };
        let growth = growth
            .filter(|_| entry.key == "total")
            .map(|percent| format!(", growth = \"{percent}%\""))
            .unwrap_or_default();
        let which = if entry.subject.ends_with("each map") { "the largest has " } else { "" };
        let _ = writeln!(
            limits,
            "{} = {{ {warn}max = \"{max}\"{growth} }} # {which}{} now",
            entry.key,
            size(bytes)
        );
    }
    unguarded.dedup();
    unguarded.extend(growth.is_none().then(|| {
        "Growth: add growth = \"2%\" to a limit, and give `check` a --baseline.".to_owned()
    }));
    unguarded.extend((measure == Measure::Cooked).then(|| {
        "What a player downloads: make the budget from a staged build that is whole.".to_owned()
    }));
    unguarded.push("Content that must not ship: add a line such as forbidden = [\"/Game/Developers\", \"*.pdb\"].".to_owned());
    Ok(format!(
        "# Each limit is {headroom}% above the build that this was made from, and warns at half of that.\n\
         # Left unguarded:\n# - {}\nbudget_version = 1\nmeasure = \"{}\"\n\n{limits}",
        unguarded.join("\n# - "),
        measure.name()
    ))
}
