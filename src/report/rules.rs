//! Writes a build's rules, and what its what-if changes.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::grid::cells;
use super::places::places_text;
use super::rules_json::types_json;
use super::{
    Answer, Document, counted, grouped, number, plain, size_or_dash as size, text, write_json,
    write_rows,
};
use crate::audit::checks::kinds::cross_chunk::Crossing;
use crate::audit::links::places::Place;
use crate::audit::rules::rule_list::{self, TypeRow};
use crate::audit::{Agreement, Amount, Cell, Change, Effect};
use crate::manage::{CookRule, IniLines, Management, Rules};
use crate::{Build, Progress};

/// How many moved packages the text lists. JSON and CSV list all.
const MAX_MOVED: usize = 20;

#[derive(Serialize)]
struct CrossChunk<'a> {
    package: Cow<'a, str>,
    bytes: Option<u64>,
    note: String,
    from: Cow<'a, str>,
    places: Vec<&'a Place>,
}

#[derive(Serialize)]
pub(crate) struct RulesAnswer<'a> {
    what_if: bool,
    #[serde(serialize_with = "types_json")]
    types: Vec<TypeRow>,
    chunks: Vec<Chunk>,
    duplicated: Change<Amount>,
    cross_chunk: Change<Amount>,
    new_cross_chunk: Vec<CrossChunk<'a>>,
    development: Change<Amount>,
    production: Change<Amount>,
    moved: Vec<Moved<'a>>,
    baseline: Option<Agreement>,
    ini: &'a [IniLines],
    label_steps: Vec<String>,
}

#[derive(Serialize)]
struct Chunk {
    chunk: i32,
    #[serde(flatten)]
    change: Change<Amount>,
}

#[derive(Serialize)]
struct Moved<'a> {
    package: Cow<'a, str>,
    bytes: Option<u64>,
    before: &'a [i32],
    after: &'a [i32],
}

/// `1+2`, or for none at all `not cooked`.
pub(crate) fn chunk_list(chunks: &[i32]) -> String {
    if chunks.is_empty() {
        "not cooked".to_owned()
    } else {
        Cell::Chunks(chunks).plain().into_owned()
    }
}

/// Such as `+1.5 MB`; empty if nothing changes or a side is unknown.
pub(crate) fn difference(
    before: Option<u64>,
    after: Option<u64>,
    size: impl Fn(u64) -> String,
) -> String {
    let known = before.zip(after).filter(|(before, after)| before != after);
    known
        .map(|(before, after)| {
            format!("{}{}", if after > before { '+' } else { '−' }, size(after.abs_diff(before)))
        })
        .unwrap_or_default()
}

/// How far the computed baseline can be trusted, in a sentence.
pub(crate) fn agreement_text(agreement: Option<Agreement>) -> String {
    let Some(
        agreement @ Agreement {
            recorded_edges,
            missing_edges,
            extra_edges,
            packages,
            packages_in_other_chunks,
        },
    ) = agreement
    else {
        return "There is no recorded cook to check the computed baseline against.".to_owned();
    };
    let n = |count: usize| grouped(count as u64);
    if agreement.is_complete() {
        return format!(
            "The computed baseline matches the recorded cook exactly: {} and the chunks of {}.",
            counted(recorded_edges, "manage edge"),
            counted(packages, "package")
        );
    }
    let chunks = format!(
        "The settings put {} of {} into the chunks that the cook did.",
        n(packages - packages_in_other_chunks),
        counted(packages, "package"),
    );
    match recorded_edges {
        0 => format!(
            "{chunks} The cook did not record what manages what, so that cannot be checked."
        ),
        _ => format!(
            "{chunks} Of its {} from a manager to a package, they miss {} and add {}.",
            counted(recorded_edges, "link"),
            n(missing_edges),
            n(extra_edges)
        ),
    }
}

/// The what-if as text to paste: ini lines under a comment that names their file, then the steps
/// for labels as comments.
pub fn write_ini_lines(out: &mut dyn Write, management: &Management) -> io::Result<()> {
    let mut gap = "";
    for IniLines { file, text: lines } in management.ini_lines() {
        writeln!(
            out,
            "{}; Add to the end of {}",
            std::mem::replace(&mut gap, "\n"),
            text::printable(file)
        )?;
        lines.lines().try_for_each(|line| writeln!(out, "{}", text::printable(line)))?;
    }
    let steps = management.label_steps();
    if !steps.is_empty() {
        writeln!(out, "{gap}; Labels are assets, so make these changes in the editor:")?;
    }
    steps
        .iter()
        .zip(1..)
        .try_for_each(|(step, number)| writeln!(out, "; {number}. {}", text::printable(step)))
}

impl<'a> RulesAnswer<'a> {
    /// The rules of each type, and the chunks and cooks that follow from them, before and after any
    /// what-if. JSON also has the rules of each asset. CSV has the moved packages only.
    pub fn of(build: &'a Build, effect: &'a Effect, progress: &Progress) -> crate::Result<Self> {
        let (registry, management) = (build.registry(), build.management());
        let before = management.baseline(progress)?;
        let moved = effect.moved.iter().map(|moved| Moved {
            package: registry.name(moved.package),
            bytes: registry.size(moved.package),
            before: &moved.before,
            after: &moved.after,
        });
        Ok(Self {
            what_if: management.what_if().is_some(),
            types: rule_list::types(
                build,
                before,
                if management.what_if().is_some() { management } else { before },
            ),
            chunks: effect.chunks.iter().map(|(&chunk, &change)| Chunk { chunk, change }).collect(),
            duplicated: effect.duplicated,
            cross_chunk: effect.cross_chunk,
            new_cross_chunk: effect
                .new_cross_chunk
                .iter()
                .map(|one| CrossChunk {
                    package: registry.name(one.evidence.package),
                    bytes: one.evidence.bytes,
                    note: crossing_note(effect, one),
                    from: registry.name(one.edge.0),
                    places: effect.places.hard(one.edge).collect(),
                })
                .collect(),
            development: effect.development,
            production: effect.production,
            moved: moved.collect(),
            baseline: effect.agreement,
            ini: management.ini_lines(),
            label_steps: management.label_steps(),
        })
    }
}

impl Answer for RulesAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        self.tables(document);
        document.gap();
        document.text(agreement_text(self.baseline));
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let row = |moved: &Moved<'_>| {
            vec![
                moved.package.to_string(),
                plain(moved.bytes),
                chunk_list(moved.before),
                chunk_list(moved.after),
            ]
        };
        write_rows(out, "package,bytes,before,after", self.moved.iter().map(row))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, self)
    }
}

impl RulesAnswer<'_> {
    fn tables(&self, document: &mut Document) {
        let rules = |rules: Rules| {
            [
                rules.priority.to_string(),
                plain(rules.chunk),
                rules.cook_rule.map_or("", CookRule::label).to_owned(),
                if rules.recursive { "yes" } else { "no" }.to_owned(),
            ]
        };
        let line = |name: String,
                    shown_rules: Option<Rules>,
                    Change { before, after }: Change<Option<u64>>| {
            let shown_rules =
                shown_rules.map_or_else(|| ["", "", "not scanned", ""].map(str::to_owned), rules);
            [name]
                .into_iter()
                .chain(shown_rules)
                .chain([size(after), difference(before, after, number::size)])
                .collect::<Vec<_>>()
        };
        let mut rows = vec![cells([
            "Type, and assets with rules of their own",
            "Priority",
            "Chunk",
            "Cook Rule",
            "Recursive",
            "Disk",
            if self.what_if { "Change" } else { "" },
        ])];
        for row in &self.types {
            let of_type = row.settings.as_ref().map(|settings| settings.rules);
            rows.push(line(
                format!("{} ({})", row.name, grouped(row.assets.len() as u64)),
                of_type,
                row.disk_bytes,
            ));
            let with_rules =
                row.assets.iter().filter(|asset| asset.registered && Some(asset.rules) != of_type);
            rows.extend(with_rules.map(|asset| {
                line(format!("  {}", asset.id.name()), Some(asset.rules), asset.disk_bytes)
            }));
        }
        document.grid(&[false, true, true, false, false, true, true], rows);

        document.gap();
        let line = |name: String, Change { before, after }: Change<Amount>| {
            if self.what_if {
                vec![
                    name,
                    grouped(after.packages as u64),
                    size(before.bytes),
                    size(after.bytes),
                    difference(before.bytes, after.bytes, number::size),
                ]
            } else {
                vec![name, grouped(after.packages as u64), size(after.bytes)]
            }
        };
        let heading = if self.what_if {
            cells(["", "Packages", "Before", "After", "Change"])
        } else {
            cells(["", "Packages", "Size"])
        };
        let totals = [
            ("Duplicated across chunks", self.duplicated),
            ("Needed from another chunk", self.cross_chunk),
            ("Development cook", self.development),
            ("Production cook", self.production),
        ];
        let lines = self
            .chunks
            .iter()
            .map(|chunk| line(format!("Chunk {}", chunk.chunk), chunk.change))
            .chain(totals.map(|(name, change)| line(name.to_owned(), change)));
        document.grid(&[false, true, true, true, true], std::iter::once(heading).chain(lines));

        if self.what_if {
            document.heading(2, format!("{} moved", counted(self.moved.len(), "package")));
            let lines = self.moved.iter().take(MAX_MOVED).map(|moved| {
                vec![
                    size(moved.bytes),
                    chunk_list(moved.before),
                    chunk_list(moved.after),
                    moved.package.to_string(),
                ]
            });
            let heading = (!self.moved.is_empty()).then(|| {
                cells([
                    "Size",
                    "From",
                    "To",
                    if self.moved.len() > MAX_MOVED { "The largest" } else { "Package" },
                ])
            });
            document.grid(&[true, false, false, false], heading.into_iter().chain(lines));
        }
        if !self.new_cross_chunk.is_empty() {
            document.heading(2, cross_chunk_text(self.new_cross_chunk.len()));
            let lines = self.new_cross_chunk.iter().take(MAX_MOVED);
            let lines =
                lines.map(|one| vec![size(one.bytes), one.package.to_string(), one.note.clone()]);
            let title =
                if self.new_cross_chunk.len() > MAX_MOVED { "The largest" } else { "Package" };
            document.grid(
                &[true, false, false],
                [cells(["Size", title, "Evidence"])].into_iter().chain(lines),
            );
        }
    }
}

/// What to say of the cross-chunk references that a what-if creates.
pub(crate) fn cross_chunk_text(packages: usize) -> String {
    format!(
        "With these edits, hard references load {} from a chunk that may not be installed.",
        counted(packages, "more package")
    )
}

/// Who loads a package from another chunk, and where.
pub(crate) fn crossing_note(effect: &Effect, crossing: &Crossing) -> String {
    match places_text(effect.places.hard(crossing.edge)) {
        Some(place) => format!("{}, through {place}", crossing.evidence.note),
        None => crossing.evidence.note.clone(),
    }
}
