//! The report on a whole build: its overview, its findings, its plan, and any comparison and budget.

use std::io::{self, Write};
use std::path::Path;

use super::verdicts::describe_verdicts;
use super::{
    Chart, Document, FindingsAnswer, PlanAnswer, Plot, ShadersAnswer, grouped, history, loads,
    number, shipped, size, size_or_dash, summary,
};
use crate::audit::plan::{Plan, PlanOptions};
use crate::audit::size::overview::{Overview, Share};
use crate::audit::{Budget, BuildSize, Findings, Node, Patch, Summary, Verdict};
use crate::history::History;
use crate::report::Answer;
use crate::{Build, Error, Progress, Result, Value, save};

const MAX_SHARES: usize = 12;
/// GitHub refuses a comment of more than 65,536 characters. This leaves room for a script to add some.
const MAX_SUMMARY_BYTES: usize = 60_000;

/// A report that is ready to be written.
#[derive(Debug)]
pub(crate) struct Report {
    document: Document,
    summary: Document,
}

impl Report {
    /// `since` is a baseline with the patch from it, and `verdicts` are those of a budget.
    pub fn of(
        project: &str,
        build: &Build,
        since: Option<(&Build, &Patch)>,
        verdicts: Option<&[Verdict]>,
        progress: &Progress,
    ) -> Result<Self> {
        let (overview, mut document, info) =
            (Overview::of(build), Document::default(), build.info());
        let title = format!("{project}: {}", info.id);
        document.heading(1, &title);
        let date = info
            .modified
            .and_then(number::date)
            .map(|date| format!(", {date}"))
            .unwrap_or_default();
        document.text(format!("Build: {}{date}.", info.description()));
        let summary = &Summary::of(build);
        let size = |total: Value| {
            if total.number().is_some() { number::marked_size(total) } else { "unknown".to_owned() }
        };
        let (cooked, shipped) = (size(summary.cooked), shipped::shipped_text(summary, size));
        let sizes =
            Some(BuildSize::of(build, progress)?).filter(|size| size.total_bytes().is_some());
        let install = sizes
            .iter()
            .filter(|size| size.install.number().is_some())
            .map(|size| format!(" Install size: {}.", number::marked_size(size.install)));
        let install: String = install.collect();
        let totals = format!("Disk size: {cooked}. Shipped size: {shipped}.{install}");
        document.text(format!(
            "Cooked packages: {}. {totals}",
            grouped(summary.cooked_packages as u64)
        ));
        if let Some(verdicts) = verdicts {
            document.section("Budget", |section| describe_verdicts(section, build, verdicts));
        }
        let mut grown = Vec::new();
        if let Some((old, patch)) = since {
            grown = loads::grown_loads(build, old, progress)?;
            let title = format!("Since {} ({})", old.info().id, old.info().kind_label());
            document.section(title, |section| {
                patch.describe(section);
                if !grown.is_empty() {
                    section.heading(2, "Loads that grew by a new reference");
                }
                section.table(loads::GROWN_LOADS, grown.iter().cloned(), MAX_SHARES);
            });
        }
        let findings = &Findings::of(build, progress)?;
        document
            .section("Findings", |section| FindingsAnswer { build, findings }.describe(section));
        match Plan::of(build, &PlanOptions::default(), progress) {
            Ok(plan) => document
                .section("Plan", |section| PlanAnswer { build, plan: &plan }.describe(section)),
            Err(Error::Refused { cause, .. }) => {
                document.section("Plan", |section| section.text(cause))
            }
            Err(error) => return Err(error),
        }
        if let Some(sizes) = &sizes {
            document.section("Where the bytes go", |section| size::describe(section, build, sizes));
        }
        let shaders = build.shaders(progress)?;
        if shaders.has_any() {
            let answer = ShadersAnswer { build: Some(build), shaders, only: None };
            document.section("Shaders", |section| answer.describe(section));
        }
        describe_sizes(&mut document, build, &overview);
        if !build.warnings().is_empty() {
            document.heading(2, "What limits these figures");
            document.table(
                ["Warning"],
                build.warnings().iter().map(|warning| [warning.to_string()]),
                MAX_SHARES,
            );
        }
        let patch = since.map(|(_, patch)| patch);
        Ok(Self {
            document,
            summary: summary::summary(&title, &totals, build, patch, verdicts, &grown),
        })
    }

    /// Adds a chart of the size over these builds, with the line of a budget's total.
    pub fn with_history(mut self, history: &History, budget: Option<&Budget>) -> Self {
        history::describe(&mut self.document, history, budget);
        self
    }

    /// Markdown for a pull request: about 20 lines with the verdict and its causes, and the rest folded away.
    pub fn write_summary(&self, out: &mut dyn Write, charts: Option<&str>) -> io::Result<()> {
        let (mut text, mut full) = (Vec::new(), Vec::new());
        self.summary.write_markdown(&mut text, None)?;
        writeln!(text, "<details><summary>The full report</summary>\n")?;
        self.write_markdown(&mut full, charts)?;
        let room = MAX_SUMMARY_BYTES.saturating_sub(text.len());
        if full.len() > room {
            full.truncate(memchr::memrchr(b'\n', &full[..room]).map_or(0, |end| end + 1));
            writeln!(
                full,
                "\nThe rest is too long for a comment. `cookscope report --out FILE` writes all of it.\n"
            )?;
        }
        out.write_all(&[text, full].concat())?;
        writeln!(out, "</details>")
    }

    /// One self-contained file, with its charts inside.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        self.document.write_html(out)
    }

    /// The whole report. With `charts`, it shows those that [`Self::save_charts`] put at that address.
    pub fn write_markdown(&self, out: &mut dyn Write, charts: Option<&str>) -> io::Result<()> {
        self.document.write_markdown(out, charts)
    }

    /// Writes each chart into a folder, as SVG and as PNG.
    pub fn save_charts(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.document.charts().try_for_each(|chart| {
            let file = |extension| folder.as_ref().join(chart.name).with_extension(extension);
            save::save(&file("svg"), |out| out.write_all(chart.svg()?.as_bytes()))?;
            save::save(&file("png"), |out| chart.write_png(out))
        })
    }

    /// Markdown for a name that ends in `.md`, and HTML otherwise. Charts are also written to `charts`.
    /// A summary is always Markdown.
    pub(crate) fn save(&self, path: &Path, charts: Option<&Path>, as_summary: bool) -> Result<()> {
        charts.map_or(Ok(()), |folder| self.save_charts(folder))?;
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let address = charts.map(absolute).map(|charts| {
            let below = absolute(path).parent().and_then(|beside| {
                charts.strip_prefix(beside).ok().map(|below| Path::new(".").join(below))
            });
            below.unwrap_or(charts).to_string_lossy().replace('\\', "/")
        });
        let is_markdown = path.extension().is_some_and(|extension| {
            extension.eq_ignore_ascii_case("md") || extension.eq_ignore_ascii_case("markdown")
        });
        save::save(path, |out| {
            if as_summary {
                self.write_summary(out, address.as_deref())
            } else if is_markdown {
                self.write_markdown(out, address.as_deref())
            } else {
                self.write_html(out)
            }
        })
    }
}

fn describe_sizes(document: &mut Document, build: &Build, overview: &Overview) {
    let bar = |name: &str, bytes: u64| (name.to_owned(), bytes.cast_signed(), number::size(bytes));
    let sections = [
        ("Class", "classes", "Disk size by class", &overview.classes),
        ("Folder", "folders", "Disk size by folder", &overview.folders),
        ("Chunk", "chunks", "Disk size by chunk", &overview.chunks),
    ];
    for (key, name, title, shares) in sections.into_iter().filter(|section| section.3.len() > 1) {
        document.heading(2, format!("By {}", key.to_lowercase()));
        document.chart(Chart {
            name,
            title,
            plot: Plot::Bars(
                shares
                    .iter()
                    .filter_map(|share| Some(bar(&share.name, share.amount.bytes?)))
                    .collect(),
            ),
        });
        let row = |share: &Share| {
            [
                share.name.clone(),
                grouped(share.amount.packages as u64),
                size_or_dash(share.amount.bytes),
            ]
        };
        document.table([key, ">Packages", ">Size"], shares.iter().map(row), MAX_SHARES);
    }
    if !overview.largest.is_empty() {
        document.heading(2, "Largest assets");
        let row = |&package: &_| {
            let class = Node::Package(package).class(build).unwrap_or_default().to_owned();
            [
                build.registry().name(package).into_owned(),
                class,
                size_or_dash(build.registry().size(package)),
            ]
        };
        document.table(["Package", "Class", ">Size"], overview.largest.iter().map(row), usize::MAX);
    }
    if let Some(parts) = overview.byte_split.map(|split| split.parts()) {
        document.heading(2, "Containers");
        document.chart(Chart {
            name: "containers",
            title: "Where the containers' bytes go",
            plot: Plot::Bars(parts.map(|(name, bytes)| bar(name, bytes)).into()),
        });
        document.table(
            ["Content", ">Size"],
            parts.into_iter().map(|(name, bytes)| [name.to_owned(), number::size(bytes)]),
            usize::MAX,
        );
    }
}
