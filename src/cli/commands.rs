//! Runs each command: opens a build, asks the library, and writes the answer.

use std::io::{self, BufWriter, Write};

use clap::CommandFactory;

use super::args::{Arguments, Audit, Command, CommonOptions, Refs};
use super::opened::Opener;
use super::{Failure, files, load, terminal};
use crate::audit::{self, Cells, Column, Query, Source, Table};
use crate::report::{self, Format, number};
use crate::{Build, sample};

const DEFAULT_COLUMNS: &[Column] = &[
    Column::Name,
    Column::Class,
    Column::DiskBytes,
    Column::ExclusiveDiskBytes,
    Column::TotalUsage,
    Column::Chunks,
];
const JSON_COLUMNS: &[Column] = &[
    Column::Package,
    Column::Name,
    Column::Class,
    Column::PrimaryId,
    Column::DiskBytes,
    Column::ExclusiveDiskBytes,
    Column::ShippedBytes,
    Column::RetainedBytes,
    Column::TotalUsage,
    Column::ManagedPackages,
    Column::CookRule,
    Column::Chunks,
    Column::Managers,
];

pub(super) fn run(command: &Command, shared: &CommonOptions) -> Result<(), Failure> {
    let opener = Opener::new(shared);
    let outcome = answer(command, &opener);
    opener.expect_unchanged()?;
    outcome
}

fn answer(command: &Command, opener: &Opener<'_>) -> Result<(), Failure> {
    let shared = opener.shared;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match command {
        Command::Completions { shell } => {
            // The crate panics if it cannot write, as into a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "cookscope", &mut script);
            out.write_all(&script)?;
        }
        Command::Info(target) => {
            let (project, build) = opener.open(&target.path)?;
            report::write_info(&mut out, &project, &build, shared.format())?;
        }
        Command::Audit(arguments) => {
            audit(&mut out, &opener.open(&arguments.target.path)?.1, arguments, shared.format())?
        }
        Command::Refs(Refs { target, asset, depth }) => {
            let (_, build) = opener.open(&target.path)?;
            report::write_references(
                &mut out,
                &build,
                audit::find(&build, asset)?,
                *depth as usize,
                shared.format(),
            )?;
        }
        Command::Rules { as_ini: true, .. } if shared.what_if.is_none() => {
            return Err("--as-ini needs a --what-if FILE to write".into());
        }
        Command::Rules { target, as_ini: true } => {
            report::write_ini_lines(&mut out, opener.open(&target.path)?.1.management())?
        }
        Command::Rules { target, as_ini: false } => {
            let (_, build) = opener.open(&target.path)?;
            let effect = terminal::with_progress(|progress| audit::Effect::of(&build, progress))?;
            report::write_rules(&mut out, &build, &effect, shared.format())?;
        }
        Command::Explain { target, asset } => {
            let (_, build) = opener.open(&target.path)?;
            let node = audit::find(&build, asset)?;
            let package = node.package(&build).filter(|_| build.registry().has_graph());
            let why_not = if build.registry().has_graph() {
                "it has no package in this build"
            } else {
                "this build has no references"
            };
            let package = package.ok_or_else(|| {
                Failure::Message(format!("cannot explain {}: {why_not}", node.full_name(&build)))
            })?;
            report::write_explanation(&mut out, &build, package, shared.format())?;
        }
        Command::Insight(command) => super::insight::run(&mut out, command, opener)?,
        Command::Load(arguments) => {
            load::run(&mut out, &opener.open(&arguments.path)?.1, arguments, shared.format())?
        }
        Command::Ls(arguments) => files::list(&mut out, arguments, opener)?,
        Command::Cat { target, file } => files::cat(&mut out, &target.path, file, opener)?,
        Command::Mounts(target) => files::mounts(&mut out, &target.path, opener)?,
        Command::Extract(arguments) => files::extract(arguments, opener)?,
        Command::Sample { dir } => {
            sample::write(dir)?;
            terminal::say(
                "note",
                &format!("wrote the synthetic sample project to {}", dir.display()),
            );
        }
    }
    Ok(out.flush()?)
}

fn audit(
    out: &mut dyn Write,
    build: &Build,
    arguments: &Audit,
    format: Format,
) -> Result<(), Failure> {
    let mut sources: Vec<Source> = arguments.types.iter().cloned().map(Source::Type).collect();
    sources.extend(arguments.classes.iter().cloned().map(Source::Class));
    sources.extend(arguments.chunks.iter().copied().map(Source::Chunk));
    for name in &arguments.managed_by {
        let node = audit::find(build, name)?;
        if node.primary(build).is_none() {
            return Err(Failure::Message(format!(
                "{} is not a primary asset, so it manages nothing",
                node.full_name(build)
            )));
        }
        sources.push(Source::ManagedBy([node.full_name(build).into_owned()].into()));
    }
    let picked = !sources.is_empty();
    let query = Query {
        filter: arguments.filter.join(" "),
        sort: arguments.sort.clone(),
        reverse: arguments.reverse,
        include_uncooked: arguments.all,
        limit: arguments.limit.filter(|_| arguments.group_by.is_none()),
        ..Query::new(if picked { sources } else { vec![Source::All] })
    };
    let table = Table::new(build, &query)?;
    let columns = columns(build, arguments, format);

    table.unmatched().iter().for_each(|sentence| terminal::say("warning", sentence));
    for column in columns
        .iter()
        .filter(|&column| *column != query.sort && Cells::new(build, column).is_unknown_tag())
    {
        terminal::say("warning", &format!("This build has no tag {}.", column.title()));
    }
    if table.hidden_uncooked() > 0 && (picked || table.rows().is_empty()) {
        terminal::say(
            "note",
            &format!(
                "left out as not cooked: {}; --all lists them",
                number::counted(table.hidden_uncooked(), "row")
            ),
        );
    }
    if build.management().source() == crate::manage::Source::Computed
        && build.management().graph.edge_count() > 0
    {
        let chunks = if build.management().chunks_are_predicted() {
            ", and chunks are predicted"
        } else {
            ""
        };
        let what_if = if build.management().what_if().is_some() { " and the what-if" } else { "" };
        terminal::say(
            "note",
            &format!("management is computed from the settings{what_if}{chunks}"),
        );
    }
    if let Some(by) = arguments.group_by {
        let groups = audit::group(build, table.rows(), by);
        return Ok(report::write_groups(
            out,
            &groups[..groups.len().min(arguments.limit.unwrap_or(usize::MAX))],
            format,
        )?);
    }
    Ok(report::write_table(out, build, table.rows(), &columns, format)?)
}

fn columns(build: &Build, arguments: &Audit, format: Format) -> Vec<Column> {
    let wanted = match (&arguments.columns[..], format) {
        ([], Format::Json) => [JSON_COLUMNS, std::slice::from_ref(&arguments.sort)].concat(),
        // A table for people gains Shipped KB where there is any. CSV keeps its shape for programs.
        ([], Format::Table) if build.has_shipped_sizes() => [
            &DEFAULT_COLUMNS[..4],
            &[Column::ShippedBytes],
            &DEFAULT_COLUMNS[4..],
            std::slice::from_ref(&arguments.sort),
        ]
        .concat(),
        ([], _) => [DEFAULT_COLUMNS, std::slice::from_ref(&arguments.sort)].concat(),
        // A program needs to know which package a row is.
        (chosen, Format::Json) => [&[Column::Package], chosen].concat(),
        (chosen, _) => chosen.to_vec(),
    };
    let first_use = |(at, column): &(usize, &Column)| !wanted[..*at].contains(column);
    wanted.iter().enumerate().filter(first_use).map(|(_, column)| column.clone()).collect()
}
