//! The commands that list packages: `audit` and `refs`.

use clap::Args;

use super::{Failure, Opener, Target, terminal};
use crate::audit::links::places::Places;
use crate::audit::{
    self, Cells, Column, Node, Query, Side, Source, Table, contents, search_examples,
};
use crate::report::{Format, GroupsAnswer, ReferencesAnswer, TableAnswer, number};
use crate::{Build, Progress};

/// The keys of the columns that are written unless others are asked for.
const CSV_COLUMNS: &str = "name class disk_bytes exclusive_disk_bytes total_usage chunks";
/// A table for people has Shipped KB too, where there is any. CSV keeps its shape for programs.
const COLUMNS_WITH_SHIPPED: &str =
    "name class disk_bytes exclusive_disk_bytes managed_shipped_bytes total_usage chunks";
const JSON_COLUMNS: &str = "package name class primary_id disk_bytes exclusive_disk_bytes shipped_bytes \
    retained_bytes total_usage managed_packages cook_rule chunks managers managed_shipped_bytes";

#[derive(Debug, Args)]
pub(super) struct Audit {
    #[command(flatten)]
    pub target: Target,
    /// Add the primary assets of a type, such as Map
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,
    /// Add the assets of a class, such as Texture2D
    #[arg(long = "class", value_name = "CLASS", value_delimiter = ',')]
    pub classes: Vec<String>,
    /// Add the packages in a chunk
    #[arg(long = "chunk", value_name = "N", value_delimiter = ',')]
    pub chunks: Vec<i32>,
    /// Add the packages that a primary asset manages
    #[arg(long, value_name = "ID")]
    pub managed_by: Vec<String>,
    /// Add the packages that nothing manages
    #[arg(long)]
    pub unmanaged: bool,
    /// Keep the rows that match a search (see below)
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    pub filter: Vec<String>,
    /// The columns to write, by key (see below)
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    pub columns: Vec<Column>,
    /// The column to sort by; numbers sort largest first
    #[arg(long, value_name = "KEY", default_value = "disk_bytes")]
    pub sort: Column,
    /// Write the subtotals of the rows by folder, class, chunk, primary, owner, texture_group, compression, pixel_format, dimensions or mips
    #[arg(long, value_name = "KEY", conflicts_with = "columns")]
    pub group_by: Option<crate::audit::GroupBy>,
    /// Turn the order around
    #[arg(long)]
    pub reverse: bool,
    /// Write only the first N rows
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Also list uncooked packages, and primary assets whose package was pruned
    #[arg(long)]
    pub all: bool,
}

#[derive(Debug, Args)]
pub(super) struct Refs {
    #[command(flatten)]
    pub target: Target,
    /// A package, an object path, Type:Name or a unique short name, in any letter case
    pub asset: String,
    /// How many steps to follow on each side
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: u32,
    /// Also name the node, variable, actor or property that holds each of its own references
    #[arg(long)]
    pub places: bool,
}

pub(super) fn help() -> String {
    let keys: Vec<_> = Column::built_in().map(|column| column.key()).collect();
    let terms: String =
        search_examples().iter().map(|(term, meaning)| format!("\n  {term:24}{meaning}")).collect();
    format!(
        "--type, --class, --chunk, --managed-by and --unmanaged add up. With none, every cooked package is listed.\n\n\
         Column keys: {}, tag:NAME\n\nSearch terms, all of which must hold:{terms}",
        keys.join(", ")
    )
}

pub(super) fn refs(
    Refs { target, asset, depth, places }: &Refs,
    opener: &Opener<'_>,
) -> Result<(), Failure> {
    let (_, build) = opener.open(&target.path)?;
    let node = audit::find(&build, asset)?;
    let read = |progress: &Progress| {
        let direct = audit::references(&build, node, Side::Dependencies, 1).into_iter();
        let edges = direct.filter_map(|reference| match (reference.via, reference.node) {
            (Node::Package(from), Node::Package(to)) => Some((from, to)),
            _ => None,
        });
        Places::read(&build, edges, progress).inspect(super::memory::warn_of)
    };
    let places = places.then(|| terminal::with_progress(read)).transpose()?;
    opener.print(ReferencesAnswer::of(&build, node, *depth as usize, places.as_ref()))
}

pub(super) fn run(arguments: &Audit, opener: &Opener<'_>) -> Result<(), Failure> {
    let (build, format) = (&opener.open(&arguments.target.path)?.1, opener.shared.format());
    let mut sources: Vec<Source> = arguments.types.iter().cloned().map(Source::Type).collect();
    sources.extend(arguments.classes.iter().cloned().map(Source::Class));
    sources.extend(arguments.chunks.iter().copied().map(Source::Chunk));
    sources.extend(arguments.unmanaged.then_some(Source::Unmanaged));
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
    let columns = columns(build, arguments, format)?;
    let (table, groups, cells) = terminal::with_progress(|progress| -> crate::Result<_> {
        let table = Table::read(build, &query, progress)?;
        let groups = arguments
            .group_by
            .map(|by| audit::group(build, table.rows(), by, progress))
            .transpose()?;
        let cells = Cells::read_all(build, &columns, table.rows(), progress)?;
        Ok((table, groups, cells))
    })?;
    contents::warnings(build).iter().for_each(|warning| terminal::say("warning", warning));
    audit::table::filter::remark(&query.filter).inspect(|remark| terminal::say("note", remark));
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
    let is_assumed = |row: &&Node| {
        row.primary(build).is_some_and(|primary| build.management().is_assumed(primary))
    };
    if let assumed @ 1.. = table.rows().iter().filter(is_assumed).count() {
        let maps = number::counted(assumed, "map");
        terminal::say(
            "note",
            &format!("computed as if the settings registered them: the figures of {maps}"),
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
    if let Some(groups) = groups {
        return opener.print(GroupsAnswer(
            &groups[..groups.len().min(arguments.limit.unwrap_or(usize::MAX))],
        ));
    }
    opener.print(TableAnswer { build, rows: table.rows(), cells })
}

fn columns(build: &Build, arguments: &Audit, format: Format) -> crate::Result<Vec<Column>> {
    let mut wanted = arguments.columns.clone();
    if wanted.is_empty() {
        let keys = match format {
            Format::Json => JSON_COLUMNS,
            Format::Table if build.has_shipped_sizes() => COLUMNS_WITH_SHIPPED,
            Format::Table | Format::Csv => CSV_COLUMNS,
        };
        wanted = keys.split(' ').map(str::parse).collect::<crate::Result<_>>()?;
        wanted.push(arguments.sort.clone());
    } else if format == Format::Json {
        // A program needs to know which package a row is.
        wanted.insert(0, Column::PACKAGE);
    }
    let mut distinct = Vec::new();
    for column in wanted {
        if !distinct.contains(&column) {
            distinct.push(column);
        }
    }
    Ok(distinct)
}
