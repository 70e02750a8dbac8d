//! Writes a plan.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::{
    Answer, Chart, Document, Plot, counted, grid, marked_size, number, plain, write_json,
    write_rows,
};
use crate::audit::plan::{Plan, Step, StepFile, StepPackage, Unchecked};
use crate::{Build, Caveat};

const MAX_PACKAGES: usize = 5;

/// Such as `12%`.
pub(crate) fn share_of_plan(plan: &Plan, bytes: u64) -> String {
    match 100.0 * bytes as f64 / plan.total_bytes.max(1) as f64 {
        ..0.05 if bytes > 0 => "<0.1%".to_owned(),
        share @ ..9.95 => format!("{share:.1}%"),
        // Rounding up could show a target as reached that is not.
        share => format!("{}%", share.floor().max(10.0)),
    }
}

/// What the plan saves, and whether that is enough.
pub(crate) fn plan_text(plan: &Plan) -> String {
    let (steps, saved) = (plan.taken().count(), plan.saved_bytes());
    let (measure, total) = (plan.measure.word(), marked_size(plan.total()));
    let outcome = match steps {
        0 => format!("No step is planned for the {measure} size of {total}."),
        _ => format!(
            "{} {} {}, which is {} of the {measure} size of {total}.",
            counted(steps, "step"),
            if steps == 1 { "saves" } else { "save" },
            marked_size(plan.saved()),
            share_of_plan(plan, saved),
        ),
    };
    match plan.target_bytes {
        None => outcome,
        Some(target) if plan.is_reached() => {
            format!("{outcome} The target of {} is reached.", number::size(target))
        }
        Some(target) => {
            format!("{outcome} It is {} short of the target.", number::size(target - saved))
        }
    }
}

/// What its figures leave out, and what it leaves to a person.
pub(crate) fn plan_notes(plan: &Plan) -> Vec<&str> {
    plan.caveats.iter().map(Caveat::message).chain(plan.notes.iter().map(String::as_str)).collect()
}

pub(crate) fn unchecked_text(Unchecked { kind, reason }: &Unchecked) -> String {
    format!("{}. {reason}", kind.title())
}

/// With a word for one whose lines the project has already.
pub(crate) fn step_title(step: &Step) -> String {
    format!(
        "{}{}",
        step.title,
        if step.is_already_taken { " (already in the settings)" } else { "" }
    )
}

pub(crate) fn download_text(bytes: u64) -> String {
    match bytes {
        0 => "It may leave the compressed download as large as it is, since these pixels pack well already.".to_owned(),
        _ => format!("Of the compressed download, it saves about {}.", number::size(bytes)),
    }
}

fn describe_step(document: &mut Document, build: &Build, number: usize, step: &Step) {
    document.heading(2, format!("{number}. {}: {}", step.title, marked_size(step.saved)));
    document.text(format!("How: {}", step.how));
    step.lines.iter().for_each(|lines| document.code(&lines.text));
    document.text(format!("Risk: {}", step.risk));
    document.texts(step.basis.iter().map(|basis| format!("Basis of the estimate: {basis}")));
    document.texts(step.download_bytes.map(download_text));
    if let Some(bytes @ 1..) = step.shader_bytes {
        document.text(format!("Of the saving, {} is shaders.", number::size(bytes)));
    }
    let name = |package| build.registry().name(package);
    let row = |row: &StepPackage| {
        let replacement = row.replaced_by.map(|kept| format!(", replaced by {}", name(kept)));
        [
            number::size(row.saved_bytes),
            format!("{}{}", name(row.package), replacement.unwrap_or_default()),
        ]
    };
    document.table([">Saves", "Package"], step.packages.iter().map(row), MAX_PACKAGES);
    let row = |file: &StepFile| [number::size(file.saved_bytes), file.path.clone()];
    document.table([">Saves", "File"], step.files.iter().map(row), MAX_PACKAGES);
}

/// A row for each package and each file, and one without a name for the rest of a step: its shaders,
/// or what it takes from the containers as a whole.
pub(super) fn write_steps_csv<'a>(
    out: &mut dyn Write,
    build: &Build,
    steps: impl Iterator<Item = (usize, &'a Step)>,
) -> io::Result<()> {
    let name = |package| build.registry().name(package);
    let rows = steps.flat_map(|(number, step)| {
        let row = move |package: &str, bytes: u64, is_removed: bool, replacement: &str| {
            let [number, bytes] = [number as u64, bytes].map(|one| one.to_string());
            let [exact, is_removed] =
                [!step.saved.is_partial(), is_removed].map(|one| one.to_string());
            grid::cells([
                &number,
                step.kind.key(),
                &step.title,
                &exact,
                package,
                &bytes,
                &is_removed,
                replacement,
            ])
        };
        let named = step
            .packages
            .iter()
            .map(|one| one.saved_bytes)
            .chain(step.files.iter().map(|one| one.saved_bytes));
        let rest = step.saved.counted().saturating_sub(named.sum());
        let rest = (rest > 0).then(|| row("", rest, step.shader_bytes == Some(rest), ""));
        let files = step
            .files
            .iter()
            .map(move |file| row(&file.path, file.saved_bytes, !step.saved.is_partial(), ""));
        let of_package = move |one: &StepPackage| {
            row(
                &name(one.package),
                one.saved_bytes,
                one.is_removed,
                &plain(one.replaced_by.map(name)),
            )
        };
        step.packages.iter().map(of_package).chain(files).chain(rest)
    });
    let heading = "step,kind,title,exact,package,saved_bytes,removed,replaced_by";
    write_rows(out, heading, rows)
}

/// The steps of a plan that are not skipped. JSON and CSV have every package.
pub(crate) struct PlanAnswer<'a> {
    pub build: &'a Build,
    pub plan: &'a Plan,
}

#[derive(Serialize)]
struct PlanJson<'a> {
    measure: &'static str,
    total_bytes: u64,
    target_bytes: Option<u64>,
    saved_bytes: u64,
    reached: bool,
    not_checked: Vec<serde_json::Value>,
    /// The keys whose values are not exact.
    partial: Vec<&'static str>,
    notes: Vec<&'a str>,
    steps: Vec<StepJson<'a>>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    id: &'a str,
    kind: &'static str,
    title: &'a str,
    /// With the lines after it.
    how: String,
    file: Option<&'static str>,
    lines: Option<&'a str>,
    already_taken: bool,
    risk: &'a str,
    exact: bool,
    basis: Option<&'a str>,
    saved_bytes: u64,
    download_bytes: Option<u64>,
    shader_bytes: Option<u64>,
    cumulative_bytes: u64,
    files: Vec<serde_json::Value>,
    packages: Vec<PackageJson<'a>>,
}

#[derive(Serialize)]
struct PackageJson<'a> {
    package: Cow<'a, str>,
    saved_bytes: u64,
    removed: bool,
    replaced_by: Option<Cow<'a, str>>,
}

impl<'a> StepJson<'a> {
    fn of(build: &'a Build, step: &'a Step) -> Self {
        let name = |package| build.registry().name(package);
        let package = |row: &StepPackage| PackageJson {
            package: name(row.package),
            saved_bytes: row.saved_bytes,
            removed: row.is_removed,
            replaced_by: row.replaced_by.map(name),
        };
        let lines = step.lines.as_ref().map(|lines| lines.text.as_str());
        Self {
            id: &step.id,
            kind: step.kind.key(),
            title: &step.title,
            how: lines.map_or_else(|| step.how.clone(), |lines| format!("{}\n{lines}", step.how)),
            file: step.lines.as_ref().map(|lines| lines.file),
            lines,
            risk: &step.risk, already_taken: step.is_already_taken, basis: step.basis.as_deref(), download_bytes: step.download_bytes,
            files: step.files.iter().map(|file| serde_json::json!({ "path": file.path, "saved_bytes": file.saved_bytes })).collect(),
            exact: !step.saved.is_partial(),
            saved_bytes: step.saved.counted(),
            shader_bytes: step.shader_bytes,
            cumulative_bytes: step.cumulative.counted(),
            packages: step.packages.iter().map(package).collect(),
        }
    }
}

impl Answer for PlanAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let Self { build, plan } = *self;
        document.text(plan_text(plan));
        let steps = Vec::from_iter(plan.taken());
        let bar = |name: &str, bytes: u64, words| (name.to_owned(), bytes.cast_signed(), words);
        let left = plan.total().without(plan.saved());
        let bars = vec![
            bar("Before", plan.total_bytes, marked_size(plan.total())),
            bar("After", left.counted(), marked_size(left)),
        ];
        document.chart(Chart { name: "plan", title: "Before and after", plot: Plot::Bars(bars) });

        let has_downloads = steps.iter().any(|step| step.download_bytes.is_some());
        let row = |cells: [&str; 5]| {
            let shown =
                cells.into_iter().enumerate().filter(|&(column, _)| has_downloads || column != 3);
            Vec::from_iter(shown.map(|(_, cell)| cell.to_owned()))
        };
        let mut rows = vec![row(["Step", "Saves", "So far", "Download", "What to do"])];
        for (number, step) in (1_usize..).zip(&steps) {
            let download = step
                .download_bytes
                .map_or("—".to_owned(), |bytes| format!("≈ {}", number::size(bytes)));
            rows.push(row([
                &number.to_string(),
                &marked_size(step.saved),
                &marked_size(step.cumulative),
                &download,
                &step_title(step),
            ]));
        }
        if !steps.is_empty() {
            let columns = rows[0].len();
            document.grid(&Vec::from_iter((1..=columns).map(|column| column < columns)), rows);
        }
        if plan.saved().is_partial() {
            document.text("A figure after ≈ is an estimate.");
        }
        document.texts(plan_notes(plan));
        for (number, step) in (1..).zip(steps) {
            describe_step(document, build, number, step);
        }
        if !plan.not_checked.is_empty() {
            document.heading(2, "Not checked");
        }
        plan.not_checked.iter().for_each(|unchecked| document.text(unchecked_text(unchecked)));
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        write_steps_csv(out, self.build, (1..).zip(self.plan.taken()))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let plan = self.plan;
        let unchecked =
            |one: &Unchecked| serde_json::json!({ "kind": one.kind.key(), "reason": one.reason });
        let json = PlanJson {
            measure: plan.measure.name(),
            total_bytes: plan.total_bytes,
            target_bytes: plan.target_bytes,
            saved_bytes: plan.saved_bytes(),
            reached: plan.is_reached(),
            not_checked: plan.not_checked.iter().map(unchecked).collect(),
            partial: number::partial_keys([
                ("total_bytes", plan.total()),
                ("saved_bytes", plan.saved()),
            ]),
            notes: plan_notes(plan),
            steps: plan.taken().map(|step| StepJson::of(self.build, step)).collect(),
        };
        write_json(out, &json)
    }
}
