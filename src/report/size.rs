//! Writes the size tree of a build.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Answer, Chart, Document, Plot, grid, grouped, number, write_json, write_rows};
use crate::audit::{BuildSize, Coverage, SizePart};
use crate::{Build, Value};

/// How many of a part's own parts the text lists, at the top of the tree and further down.
const MAX_TOP_PARTS: usize = 20;
const MAX_INNER_PARTS: usize = 5;
const USUAL_TEXT_DEPTH: usize = 2;

/// A [`BuildSize`] down to `depth` levels. With none, text has two, and JSON and CSV have all.
pub(crate) struct SizeAnswer<'a> {
    pub build: &'a Build,
    pub size: &'a BuildSize,
    pub depth: Option<usize>,
}

/// What the whole tree is, in a few words.
pub(crate) fn coverage_title(coverage: Coverage) -> &'static str {
    match coverage {
        Coverage::Download => "The whole download",
        Coverage::Containers => "The containers",
        Coverage::Cooked => "Packages and shaders on disk, before compression",
    }
}

fn part_size(part: SizePart<'_>) -> String {
    number::marked_size(part.size())
}

fn percent(part: u64, size: &BuildSize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / size.all().bytes().max(1) as f64)
}

/// The top of the tree, for a report.
pub(super) fn describe(document: &mut Document, build: &Build, size: &BuildSize) {
    document.text(format!("{}: {}.", coverage_title(size.coverage), part_size(size.all())));
    let bars = size
        .all()
        .parts()
        .map(|part| (part.name(build).into_owned(), part.bytes().cast_signed(), part_size(part)));
    document.chart(Chart {
        name: "size",
        title: "Where the bytes go",
        plot: Plot::Bars(bars.collect()),
    });
    let row = |part: SizePart<'_>| {
        let largest = part.largest_leaf();
        [
            part.name(build).into_owned(),
            part_size(part),
            percent(part.bytes(), size),
            format!("{}, {}", largest.name(build), part_size(largest)),
        ]
    };
    document.table(
        ["Part", ">Size", ">Share", "Largest"],
        size.all().parts().map(row),
        MAX_TOP_PARTS,
    );
    document.notes(&size.caveats);
}

impl SizeAnswer<'_> {
    fn text_rows(&self, parent: SizePart<'_>, level: usize, rows: &mut Vec<Vec<String>>) {
        let (listed, indent) =
            (if level == 0 { MAX_TOP_PARTS } else { MAX_INNER_PARTS }, "  ".repeat(level));
        for part in parent.parts().take(listed) {
            rows.push(vec![
                part_size(part),
                percent(part.bytes(), self.size),
                format!("{indent}{}", part.name(self.build)),
            ]);
            if level + 1 < self.depth.unwrap_or(USUAL_TEXT_DEPTH) {
                self.text_rows(part, level + 1, rows);
            }
        }
        let rest: Value = parent.parts().skip(listed).map(SizePart::size).sum();
        if let Some(bytes) = rest.number() {
            let more = grouped((parent.parts().len() - listed) as u64);
            rows.push(vec![
                number::marked_size(rest),
                percent(bytes, self.size),
                format!("{indent}and {more} more"),
            ]);
        }
    }

    fn levels(&self) -> usize {
        self.depth.unwrap_or(usize::MAX)
    }
}

impl Answer for SizeAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let size = self.size;
        let [cooked, shipped] = [size.cooked, size.shipped].map(number::marked_size);
        document.text(format!(
            "Disk size {cooked}, shipped size {shipped}, install size {}",
            number::marked_size(size.install)
        ));
        document.gap();
        if size.total_bytes().is_some() {
            let mut rows = vec![vec![
                part_size(size.all()),
                "100%".to_owned(),
                coverage_title(size.coverage).to_owned(),
            ]];
            self.text_rows(size.all(), 0, &mut rows);
            document.grid(&[true, true, false], rows);
        } else {
            document.text(crate::Cause::Sizes.explanation());
        }
        document.notes(&size.caveats);
    }

    /// One row for each end of the tree, so that the rows add up to the total.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut open = vec![(self.size.all(), 0, String::new())];
        let rows = std::iter::from_fn(|| {
            loop {
                let (part, level, path) = open.pop()?;
                if level > 0 && (part.parts().len() == 0 || level == self.levels()) {
                    let package = part
                        .package()
                        .map(|package| self.build.registry().name(package))
                        .unwrap_or_default();
                    return Some(grid::cells([
                        &path,
                        &part.bytes().to_string(),
                        &part.size().is_partial().to_string(),
                        &package,
                    ]));
                }
                let inner = part.parts().map(|inner| {
                    (inner, level + 1, crate::mount::join(&path, &inner.name(self.build)))
                });
                open.extend(Vec::from_iter(inner).into_iter().rev());
            }
        });
        write_rows(out, "part,bytes,estimate,package", rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let BuildSize { coverage, cooked, shipped, install, ref caveats, .. } = *self.size;
        let json = SizeJson {
            covers: coverage,
            total_bytes: self.size.total_bytes(),
            estimate: self.size.all().size().is_partial(),
            cooked_bytes: cooked.number(),
            shipped_bytes: shipped.number(),
            install_bytes: install.number(),
            partial: number::partial_keys([
                ("total_bytes", self.size.all().size()),
                ("cooked_bytes", cooked),
                ("shipped_bytes", shipped),
                ("install_bytes", install),
            ]),
            notes: crate::caveat::messages(caveats),
            parts: PartsJson { build: self.build, of: self.size.all(), levels: self.levels() },
        };
        write_json(out, &json)
    }
}

#[derive(Serialize)]
struct SizeJson<'a> {
    covers: Coverage,
    total_bytes: Option<u64>,
    estimate: bool,
    cooked_bytes: Option<u64>,
    shipped_bytes: Option<u64>,
    install_bytes: Option<u64>,
    /// The keys whose values are not exact.
    partial: Vec<&'static str>,
    notes: Vec<&'a str>,
    parts: PartsJson<'a>,
}

/// The parts of one part, down to some levels.
#[derive(Clone, Copy)]
struct PartsJson<'a> {
    build: &'a Build,
    of: SizePart<'a>,
    levels: usize,
}

struct PartJson<'a>(PartsJson<'a>);

impl Serialize for PartsJson<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let parts = self.of.parts().filter(|_| self.levels > 0);
        to.collect_seq(parts.map(|of| PartJson(Self { of, levels: self.levels - 1, ..*self })))
    }
}

impl Serialize for PartJson<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (PartsJson { build, of: part, .. }, mut map) = (self.0, to.serialize_map(None)?);
        map.serialize_entry("name", &part.name(build))?;
        map.serialize_entry("bytes", &part.bytes())?;
        map.serialize_entry("estimate", &part.size().is_partial())?;
        map.serialize_entry(
            "package",
            &part.package().map(|package| build.registry().name(package)),
        )?;
        map.serialize_entry("parts", &self.0)?;
        map.end()
    }
}
