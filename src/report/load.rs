//! Writes what some loads cost, and what is in memory after them.

use std::io::{self, Write};

use serde::Serialize;

use super::{Answer, Document, counted, grid, grouped, number, plain, write_json, write_rows};
use crate::audit::Amount;
use crate::audit::memory::load_simulation::{LoadSimulation, Outcome};
use crate::loader::{Holder, Holdings, LoadState, ResidentPackage};
use crate::name::PackageName;

/// How many packages the text lists. JSON and CSV list all.
const MAX_LISTED: usize = 20;
/// How many holders of a package JSON and CSV name. A shared one can have tens of thousands.
const MAX_HOLDERS: usize = 16;

pub(crate) const ESTIMATE_NOTE: &str = "An estimate from the registry: no package was read.";

#[derive(Serialize)]
struct LoadJson<'a> {
    estimate: bool,
    /// Whether the sizes are those of packages with all their bulk data.
    includes_bulk_data: bool,
    steps: Vec<StepJson<'a>>,
    handles: Vec<HandleJson<'a>>,
    packages: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    step: &'a str,
    loaded: Amount,
    freed: Amount,
    peak_bytes: Option<u64>,
    resident: Amount,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct HandleJson<'a> {
    name: &'a str,
    state: LoadState,
    packages: usize,
    bytes: Option<u64>,
    exclusive_bytes: Option<u64>,
}

#[derive(Serialize)]
struct Row<'a> {
    package: &'a str,
    bytes: Option<u64>,
    container: Option<&'a str>,
    /// The first of `holder_count`.
    held_by: Vec<HeldBy<'a>>,
    holder_count: usize,
}

#[derive(Serialize)]
struct HeldBy<'a> {
    handle: Option<&'a str>,
    via: Option<&'a str>,
}

/// `Map:/Game/Maps/Harbor (Menu)` as `Harbor (Menu)`.
pub(crate) fn handle_name(name: &str) -> &str {
    PackageName(name.split_once(':').map_or(name, |(_, asset)| asset)).short_name()
}

/// Such as `DA_Warden (Game), via BP_Warden, and 2 more`.
pub(crate) fn holders_text(holdings: &Holdings, package: usize) -> String {
    let Some(first) = holdings.packages[package].first_holder else { return "nothing".to_owned() };
    let holder = first.handle.map_or("the program", |at| handle_name(&holdings.handles[at].0));
    let via = first.via.map(|via| PackageName(&holdings.packages[via].name).short_name());
    let via =
        via.filter(|&via| via != holder).map(|via| format!(", via {via}")).unwrap_or_default();
    match holdings.totals.holder_counts[package] - 1 {
        0 => format!("{holder}{via}"),
        rest => format!("{holder}{via}, and {rest} more"),
    }
}

/// Such as `1.5 MB in 12 packages`.
pub(crate) fn amount_text(Amount { packages, bytes }: Amount) -> String {
    let count = counted(packages, "package");
    bytes
        .filter(|_| packages > 0)
        .map_or(count.clone(), |bytes| format!("{} in {count}", number::size(bytes)))
}

fn rows<'a>(
    holdings: &'a Holdings,
    packages: &'a [ResidentPackage],
) -> impl Iterator<Item = Row<'a>> {
    let held_by = |holder: &Holder| HeldBy {
        handle: holder.handle.map(|at| holdings.handles[at].0.as_str()),
        via: holder.via.map(|at| packages[at].name.as_str()),
    };
    packages.iter().zip(&holdings.by_size).map(move |(package, &place)| Row {
        package: &package.name,
        bytes: package.bytes,
        container: package.container.as_deref(),
        held_by: package.holders.iter().map(held_by).collect(),
        holder_count: holdings.totals.holder_counts[place],
    })
}

impl Answer for LoadSimulation {
    fn describe(&self, document: &mut Document) {
        describe(document, self);
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let line = |row: Row<'_>| {
            let handles: Vec<&str> =
                row.held_by.iter().filter_map(|holder| holder.handle).collect();
            let bytes = plain(row.bytes);
            grid::cells([
                row.package,
                &bytes,
                row.container.unwrap_or_default(),
                &handles.join("; "),
                &row.holder_count.to_string(),
            ])
        };
        write_rows(
            out,
            "package,bytes,container,held_by,holder_count",
            rows(&self.holdings, &self.holdings.packages_within(MAX_HOLDERS)).map(line),
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let steps = self.outcomes.iter().map(|outcome| StepJson {
            step: &outcome.step,
            loaded: outcome.loaded,
            freed: outcome.freed,
            peak_bytes: outcome.peak_bytes,
            resident: outcome.resident,
            warnings: &outcome.warnings,
        });
        let resident = self.holdings.packages_within(MAX_HOLDERS);
        let handles = self.holdings.handles.iter().zip(&self.holdings.totals.handles).map(
            |((name, state), handle)| HandleJson {
                name,
                state: *state,
                packages: handle.packages,
                bytes: handle.bytes,
                exclusive_bytes: handle.exclusive_bytes,
            },
        );
        let packages = rows(&self.holdings, &resident).collect();
        write_json(
            out,
            &LoadJson {
                estimate: self.is_from_registry,
                includes_bulk_data: self.counts_bulk_data,
                steps: steps.collect(),
                handles: handles.collect(),
                packages,
            },
        )
    }
}

fn describe(document: &mut Document, simulation: &LoadSimulation) {
    let LoadSimulation { outcomes, holdings, .. } = simulation;
    let size = number::size_or_dash;
    let steps =
        outcomes.iter().map(|Outcome { step, loaded, freed, peak_bytes, resident, .. }| {
            let [loaded, freed, peak, bytes] =
                [loaded.bytes, freed.bytes, *peak_bytes, resident.bytes].map(size);
            vec![step.clone(), loaded, freed, peak, bytes, grouped(resident.packages as u64)]
        });
    let heading =
        grid::cells(["Step", "Loaded", "Freed", "Peak", simulation.memory_title(), "Packages"]);
    document.grid(&[false, true, true, true, true, true], [heading].into_iter().chain(steps));
    if holdings.packages.is_empty() {
        return;
    }

    document.gap();
    let handles =
        holdings.handles.iter().zip(&holdings.totals.handles).map(|((name, _), handle)| {
            vec![
                name.clone(),
                size(handle.bytes),
                size(handle.exclusive_bytes),
                grouped(handle.packages as u64),
            ]
        });
    let heading = grid::cells(["Handle", "Holds", "Alone", "Packages"]);
    document.grid(&[false, true, true, true], [heading].into_iter().chain(handles));

    document.gap();
    let packages = holdings.by_size.iter().take(MAX_LISTED).map(|&at| {
        let package = &holdings.packages[at];
        vec![size(package.bytes), package.name.to_string(), holders_text(holdings, at)]
    });
    let heading = grid::cells([
        "Size",
        if holdings.packages.len() > MAX_LISTED { "The largest" } else { "Package" },
        "Held by",
    ]);
    document.grid(&[true, false, false], [heading].into_iter().chain(packages))
}
