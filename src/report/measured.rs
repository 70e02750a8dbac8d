//! Writes a memory report: alone, beside a build's estimates, or beside an earlier report.

use std::io::{self, Write};

use serde::Serialize;

use super::answer::{Answer, write_json, write_rows};
use super::document::Document;
use super::memory::memory_texts;
use super::number::{self, grouped, marked_size, plain, signed};
use super::verdicts::{describe_results, verdict_json};
use crate::Value;
use crate::audit::measured::{self, Joined, JoinedPackage, LoadedBy, MemReport};
use crate::audit::{Status, Verdict};

const MAX_LISTED: usize = 15;
pub(crate) const NOT_BY_THE_MAP: &str = "In memory, but not loaded by the map";
pub(crate) const WHO_ELSE_LOADS: &str =
    "Code or a soft reference loaded these, or they are left from an earlier map.";

/// One of a report's totals, with its name.
type Total = (&'static str, fn(&MemReport) -> Value);

pub(crate) const TOTALS: [Total; 5] = [
    ("Process", MemReport::process),
    ("Process at its peak", MemReport::peak),
    ("Textures", MemReport::textures_now),
    ("Textures with every mip", MemReport::textures_with_every_mip),
    ("Render targets", MemReport::render_targets),
];

/// Such as `Measured on Android, in /Game/Maps/Harbor.`
pub(crate) fn origin_text(report: &MemReport) -> String {
    let platform = report.platform.as_deref().unwrap_or("an unknown platform");
    match &report.maps[..] {
        [] => format!("Measured on {platform}."),
        [map] => format!("Measured on {platform}, in {map}."),
        [map, rest @ ..] => format!("Measured on {platform}, in {map} and {} more.", rest.len()),
    }
}

/// What a reader must know before trusting a report's figures.
pub(crate) fn report_caveats(report: &MemReport, old: Option<&MemReport>) -> Vec<&'static str> {
    let caveats = [
        (
            report.is_editor == Some(true),
            "This is an editor's report. An editor holds its own textures, and much larger meshes than a game.",
        ),
        (report.is_cut_short, "The report is cut short, so its sums are lower bounds."),
        (report.textures.is_none(), "It lists no textures. `memreport -full` does."),
        (
            old.is_some_and(|old| old.is_cut_short),
            "The earlier report is cut short, so what seems new may have been in it.",
        ),
        (
            old.is_some_and(|old| {
                (old.is_editor, &old.platform, &old.maps)
                    != (report.is_editor, &report.platform, &report.maps)
            }),
            "The two reports differ in their platform or their maps, or only one is an editor's.",
        ),
        (old.is_some(), "Streaming makes reports noisy, so take them at a fixed place and time."),
    ];
    caveats.into_iter().filter_map(|(holds, sentence)| holds.then_some(sentence)).collect()
}

pub(crate) struct MeasuredAnswer<'a> {
    pub report: &'a MemReport,
    pub old: Option<&'a MemReport>,
    pub joined: Option<&'a Joined>,
    pub verdicts: Option<&'a [Verdict]>,
}

#[derive(Serialize)]
struct PackageJson<'a> {
    package: &'a str,
    bytes: u64,
    full_bytes: Option<u64>,
    #[serde(flatten)]
    joined: Option<JoinedJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_bytes: Option<u64>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct JoinedJson {
    resident_bytes: Option<u64>,
    fully_streamed_bytes: Option<u64>,
    loaded_by: Option<LoadedBy>,
}

impl MeasuredAnswer<'_> {
    /// The report's own packages, and then those that only the earlier one has.
    fn packages(&self) -> Vec<PackageJson<'_>> {
        let changes = self.old.map(|old| self.report.changes(old)).unwrap_or_default();
        let mut before =
            foldhash::HashMap::from_iter(changes.iter().map(|&(name, [bytes, _])| (name, bytes)));
        let joined = |&JoinedPackage { estimate, loaded_by }: &JoinedPackage| JoinedJson {
            resident_bytes: estimate.and_then(|(_, own)| own.resident.number()),
            fully_streamed_bytes: estimate.and_then(|(_, own)| own.fully_streamed.number()),
            loaded_by,
        };
        let mut all =
            Vec::from_iter(self.report.packages.iter().enumerate().map(|(at, package)| {
                PackageJson {
                    package: &package.name,
                    bytes: package.bytes,
                    full_bytes: package.full_bytes,
                    joined: self.joined.map(|all| joined(&all.packages[at])),
                    old_bytes: before.remove(&*package.name),
                }
            }));
        let gone = changes.iter().filter(|(name, _)| before.contains_key(name));
        all.extend(gone.map(|&(package, [bytes, _])| PackageJson {
            package,
            bytes: 0,
            full_bytes: None,
            joined: self.joined.map(|_| JoinedJson::default()),
            old_bytes: Some(bytes),
        }));
        all
    }

    fn describe_joined(&self, document: &mut Document, joined: &Joined) {
        let rows = Vec::from_iter(self.report.packages.iter().zip(&joined.packages).map(
            |(package, joined)| {
                let [resident, streamed] = joined
                    .estimate
                    .map_or_else(|| ["—", "—"].map(String::from), |(_, own)| memory_texts(&own));
                [
                    marked_size(self.report.summed(package.bytes)),
                    resident,
                    streamed,
                    joined.loaded_by.map_or("unknown", LoadedBy::name).to_owned(),
                    package.name.clone(),
                ]
            },
        ));
        let headings = [">Measured", ">Resident", ">Fully streamed", "Loaded by", "Package"];
        document.table(headings, rows.iter().cloned(), MAX_LISTED);
        document.text("Resident and Fully streamed are worked out from each package's own files. A difference is no error.");
        let others =
            Vec::from_iter(rows.into_iter().filter(|row| row[3] == LoadedBy::Other.name()));
        if !others.is_empty() {
            document.heading(2, NOT_BY_THE_MAP);
            document.text(WHO_ELSE_LOADS);
            document.table(headings, others.into_iter(), MAX_LISTED);
        }
        document.texts(joined.doubt.clone());
    }
}

impl Answer for MeasuredAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let Self { report, old, joined, verdicts } = *self;
        document.text(origin_text(report));
        document.texts(report_caveats(report, old));
        if let Some(verdicts) = verdicts {
            return describe_results(document, verdicts);
        }
        let Some(old) = old else {
            document.table(
                ["Total", ">Size"],
                TOTALS.map(|(name, of)| [name.to_owned(), marked_size(of(report))]).into_iter(),
                TOTALS.len(),
            );
            return self.describe_largest(document, joined);
        };
        let totals = TOTALS.map(|(name, of)| {
            [
                name.to_owned(),
                marked_size(of(old)),
                marked_size(of(report)),
                signed(measured::growth(of(old), of(report))),
            ]
        });
        document.table(["Total", ">Before", ">Now", ">Change"], totals.into_iter(), TOTALS.len());
        let mut changes = report.changes(old);
        changes.retain(|(_, [before, now])| before != now);
        if !changes.is_empty() {
            document.heading(2, "The largest changes");
        }
        let row = |&(name, [before, now]): &(&str, [u64; 2])| {
            [
                number::size(before),
                number::size(now),
                signed(Some(now.cast_signed() - before.cast_signed())),
                name.to_owned(),
            ]
        };
        document.table(
            [">Before", ">Now", ">Change", "Package"],
            changes.iter().map(row),
            MAX_LISTED,
        );
        self.describe_largest(document, joined);
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let row = |one: PackageJson<'_>| {
            let JoinedJson { resident_bytes, fully_streamed_bytes, loaded_by } =
                one.joined.unwrap_or_default();
            let sizes = [
                Some(one.bytes),
                one.full_bytes,
                one.old_bytes,
                resident_bytes,
                fully_streamed_bytes,
            ]
            .map(plain);
            [one.package.to_owned()]
                .into_iter()
                .chain(sizes)
                .chain([loaded_by.map_or("", LoadedBy::name).to_owned()])
                .collect()
        };
        write_rows(
            out,
            "package,bytes,full_bytes,old_bytes,resident_bytes,fully_streamed_bytes,loaded_by",
            self.packages().into_iter().map(row),
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct ReportJson<'a> {
            #[serde(flatten)]
            rest: serde_json::Value,
            packages: Vec<PackageJson<'a>>,
        }
        let Self { report, old, joined, verdicts } = *self;
        let classes = report.classes.iter().map(|class| serde_json::json!({ "name": class.name, "count": class.count, "bytes": class.bytes }));
        let doubt = joined.and_then(|joined| joined.doubt.as_deref());
        let mut rest = serde_json::json!({
            "platform": report.platform,
            "editor": report.is_editor,
            "cut_short": report.is_cut_short,
            "maps": report.maps,
            "process_bytes": report.process_bytes,
            "peak_bytes": report.peak_bytes,
            "render_target_bytes": report.render_target_bytes,
            "texture_count": report.textures.map(|totals| totals.count),
            "texture_bytes": report.textures_now().number(),
            "texture_full_bytes": report.textures_with_every_mip().number(),
            "notes": Vec::from_iter(report_caveats(report, old).into_iter().chain(doubt)),
            "classes": Vec::from_iter(classes),
        });
        if let Some(old) = old {
            rest["process_bytes_delta"] = measured::growth(old.process(), report.process()).into();
            rest["texture_bytes_delta"] =
                measured::growth(old.textures_now(), report.textures_now()).into();
        }
        if let Some(verdicts) = verdicts {
            rest["passed"] = verdicts.iter().all(|verdict| verdict.status == Status::Passed).into();
            rest["verdicts"] = verdicts.iter().map(verdict_json).collect();
        }
        write_json(out, &ReportJson { rest, packages: self.packages() })
    }
}

impl MeasuredAnswer<'_> {
    fn describe_largest(&self, document: &mut Document, joined: Option<&Joined>) {
        let report = self.report;
        if !report.classes.is_empty() {
            document.heading(2, "The largest classes");
        }
        let classes = report
            .classes
            .iter()
            .map(|class| [number::size(class.bytes), grouped(class.count), class.name.clone()]);
        document.table([">Measured", ">Objects", "Class"], classes, MAX_LISTED);
        if !report.packages.is_empty() {
            document.heading(2, "The largest packages");
        }
        match joined {
            Some(joined) => self.describe_joined(document, joined),
            None => {
                let packages = report.packages.iter().map(|package| {
                    [
                        marked_size(report.summed(package.bytes)),
                        package.full_bytes.map(number::size).unwrap_or_default(),
                        package.name.clone(),
                    ]
                });
                document.table([">Measured", ">With every mip", "Package"], packages, MAX_LISTED);
            }
        }
    }
}
