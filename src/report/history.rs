//! Writes a history of builds, or of one asset in them.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Map, json};

use super::{
    Answer, Chart, Document, Plot, counted, grid, number, plain, signed, write_csv_with_partial,
    write_json,
};
use crate::audit::Budget;
use crate::history::stack::{Stack, StackBy};
use crate::history::{AssetHistory, History, HistoryBuild, Presence};
use crate::{Error, Value, save};

/// Of a longer history, a report lists the latest builds.
const MAX_IN_REPORT: usize = 10;

pub(crate) fn date_text(build: &HistoryBuild) -> String {
    build.date.and_then(number::date).unwrap_or_else(|| "—".to_owned())
}

fn timestamp(build: &HistoryBuild) -> Option<String> {
    Some(jiff::Timestamp::try_from(build.date?).ok()?.strftime("%Y-%m-%dT%H:%M:%SZ").to_string())
}

/// From one size to the next, if both are exact.
pub(crate) fn change(old: Value, new: Value) -> Option<i64> {
    Some(new.exact()?.cast_signed().saturating_sub(old.exact()?.cast_signed()))
}

fn totals(build: &HistoryBuild) -> [(&'static str, Value); 4] {
    [
        ("disk_bytes", build.cooked),
        ("shipped_bytes", build.shipped),
        ("install_bytes", build.install),
        ("shader_bytes", build.shaders),
    ]
}

pub(crate) fn first_shipped_text(history: &History, asset: &AssetHistory) -> String {
    let Some(at) = asset.first_shipped() else { return "None of these builds has it.".to_owned() };
    let (label, date) = (&history.builds[at].label, date_text(&history.builds[at]));
    match at.checked_sub(1).map(|before| &asset.builds[before]) {
        None => format!("It was already in the earliest build, {label} of {date}."),
        Some(Presence::Absent) => format!("It first shipped in {label} of {date}."),
        Some(_) => {
            format!(
                "It shipped in {label} of {date}, and of the build before that it is not known."
            )
        }
    }
}

fn table(document: &mut Document, builds: &[HistoryBuild], most: usize) {
    let row = |at: usize| {
        let build = &builds[at];
        let before = at.checked_sub(1).map_or(Value::Blank, |before| builds[before].cooked);
        let [disk, shipped, install] =
            [build.cooked, build.shipped, build.install].map(number::marked_size);
        [
            build.label.clone(),
            date_text(build),
            disk,
            signed(change(before, build.cooked)),
            shipped,
            install,
        ]
    };
    let rows = (builds.len().saturating_sub(most)..builds.len()).map(row);
    document.table(
        ["Build", "Date", ">Cooked", ">Change", ">Shipped", ">Install"],
        rows,
        usize::MAX,
    );
    if builds.iter().rev().take(most).any(HistoryBuild::is_incomplete) {
        document.text("A size after ≥ is too low, because that build was not read whole.");
    }
}

fn chart(history: &History, by: StackBy, budget: Option<&Budget>) -> Chart {
    Chart {
        name: "history",
        title: by.title(),
        plot: Plot::Stacked(Stack::of(history, by, budget)),
    }
}

pub(super) fn describe(document: &mut Document, history: &History, budget: Option<&Budget>) {
    document.heading(2, format!("History of {}", counted(history.builds.len(), "build")));
    document.chart(chart(history, StackBy::Class, budget));
    table(document, &history.builds, MAX_IN_REPORT);
    document.table(
        ["Skipped"],
        history.skipped_without_folders().into_iter().map(|why| [why]),
        MAX_IN_REPORT,
    );
}

/// Saves the chart as PNG or as SVG, by the name's ending.
pub(crate) fn save_history_chart(
    path: &Path,
    history: &History,
    asset: Option<&AssetHistory>,
    by: StackBy,
    budget: Option<&Budget>,
) -> crate::Result<()> {
    let chart = match asset {
        Some(asset) => Chart {
            name: "history",
            title: "Disk size",
            plot: Plot::Stacked(Stack::of_asset(history, asset)),
        },
        None => chart(history, by, budget),
    };
    match path.extension().map(|ending| ending.to_string_lossy().to_ascii_lowercase()).as_deref() {
        Some("png") => save::save(path, |out| chart.write_png(out)),
        Some("svg") => save::save(path, |out| out.write_all(chart.svg()?.as_bytes())),
        _ => Err(Error::refused(path.display(), "a chart's name ends in .svg or .png")),
    }
}

/// A history. With `asset`, the table has that asset's sizes, and JSON and CSV have them besides.
pub(crate) struct HistoryAnswer<'a> {
    pub history: &'a History,
    pub asset: Option<&'a AssetHistory>,
}

/// Whether a build has the asset, and its cooked and shipped bytes there.
fn asset_figures(presence: &Presence) -> (Option<bool>, [Value; 2]) {
    match presence {
        Presence::Cooked(sizes) => (Some(true), [sizes.cooked, sizes.shipped]),
        Presence::Absent => (Some(false), [Value::Blank; 2]),
        Presence::Unknown(_) => (None, [Value::Blank; 2]),
    }
}

impl Answer for HistoryAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let builds = &self.history.builds;
        let Some(asset) = self.asset else { return table(document, builds, usize::MAX) };
        document.text(format!(
            "Asset: {}. {}",
            asset.package,
            first_shipped_text(self.history, asset)
        ));
        let row = |(build, presence): (&HistoryBuild, &Presence)| {
            let (is_there, sizes) = asset_figures(presence);
            let [disk, shipped] = sizes.map(number::marked_size);
            let is_there =
                is_there.map_or("unknown", |is_there| if is_there { "yes" } else { "no" });
            [build.label.clone(), date_text(build), is_there.to_owned(), disk, shipped]
        };
        let rows = builds.iter().zip(&asset.builds).map(row);
        document.table(["Build", "Date", "In it", ">Cooked", ">Shipped"], rows, usize::MAX);
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut heading = grid::cells([
            "label",
            "date",
            "disk_bytes",
            "shipped_bytes",
            "install_bytes",
            "shader_bytes",
        ]);
        heading.extend(self.asset.iter().flat_map(|_| {
            grid::cells(["asset_cooked", "asset_disk_bytes", "asset_shipped_bytes"])
        }));
        let row = |(at, build): (usize, &HistoryBuild)| {
            let mut row = vec![build.label.clone(), plain(timestamp(build))];
            row.extend(totals(build).map(|(_, total)| plain(total.number())));
            if let Some((is_there, sizes)) =
                self.asset.map(|asset| asset_figures(&asset.builds[at]))
            {
                row.extend(
                    [plain(is_there)].into_iter().chain(sizes.map(|size| plain(size.number()))),
                );
            }
            row
        };
        let builds = &self.history.builds;
        let partial =
            builds.iter().map(|build| number::partial_keys(totals(build)).join(" ")).collect();
        write_csv_with_partial(
            out,
            [heading].into_iter().chain(builds.iter().enumerate().map(row)),
            partial,
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let entry = |(at, build): (usize, &HistoryBuild)| {
            let subtotals = StackBy::ALL.map(|by| {
                let parts = build
                    .subtotals(by.key())
                    .iter()
                    .map(|(name, bytes)| json!({ "name": name, "bytes": bytes }));
                (by.key().to_owned(), serde_json::Value::from_iter(parts))
            });
            let asset = self.asset.map(|asset| asset_figures(&asset.builds[at]));
            json!({
                "label": build.label,
                "date": timestamp(build),
                "path": build.path.to_string_lossy(),
                "platform": build.platform,
                "disk_bytes": build.cooked.number(),
                "shipped_bytes": build.shipped.number(),
                "install_bytes": build.install.number(),
                "shader_bytes": build.shaders.number(),
                "partial": number::partial_keys(totals(build)),
                "subtotals": Map::from_iter(subtotals),
                "asset": asset.map(|(cooked, [disk, shipped])| json!({ "cooked": cooked, "disk_bytes": disk.number(), "shipped_bytes": shipped.number() })),
            })
        };
        let History { builds, skipped, .. } = self.history;
        let asset = self.asset.map(|asset| {
            json!({ "package": asset.package, "first_shipped": asset.first_shipped().map(|at| &builds[at].label) })
        });
        let builds = serde_json::Value::from_iter(builds.iter().enumerate().map(entry));
        write_json(out, &json!({ "builds": builds, "skipped": skipped, "asset": asset }))
    }
}
