//! Reads the report that the engine's console command `memreport -full` writes.
//!
//! Each part is known by its own lines, and all other lines are passed over. Among those is the
//! command line, which holds a login code, so no error or result may quote a line.

mod rows;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod write;

use std::cmp::Reverse;

use foldhash::HashMap;
use rows::{SizeColumns, megabytes, number_before};

use super::{Result, text};
use crate::FormatError;
use crate::name::fold;

pub(crate) const EXTENSION: &str = "memreport";
/// A report of 100,000 rows takes about a tenth of this.
pub(crate) const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MemReport {
    pub platform: Option<String>,
    /// `None` if it has no list of textures, and nothing else gives an editor away.
    pub is_editor: Option<bool>,
    pub maps: Vec<String>,
    pub process_bytes: Option<u64>,
    pub peak_bytes: Option<u64>,
    pub render_target_bytes: Option<u64>,
    pub textures: Option<TextureTotals>,
    /// These two have the largest first.
    pub classes: Vec<ClassUse>,
    pub packages: Vec<PackageUse>,
    /// Whether a list lacks its end, or some of its rows.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TextureTotals {
    pub count: usize,
    pub bytes: u64,
    /// With every mip.
    pub full_bytes: u64,
    /// Whether a list of all textures was read to its end.
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ClassUse {
    pub name: String,
    pub count: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PackageUse {
    pub name: String,
    pub bytes: u64,
    /// Of its textures with every mip, if it has any.
    pub full_bytes: Option<u64>,
}

/// The list that the next line may belong to.
#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    None,
    Levels,
    Textures {
        name_column: usize,
        rows: u64,
    },
    /// Between `Obj List:` and its first table.
    BeforeTables,
    Objects(SizeColumns),
    Classes(SizeColumns),
}

/// One object's bytes, and for a texture those with every mip.
type Sizes = (u64, Option<u64>);

#[derive(Default)]
struct Reader<'a> {
    report: MemReport,
    list: List,
    /// Whether the coming list of textures has only some, such as the uncompressed ones.
    is_filtered: bool,
    is_in_command: bool,
    has_editor_sign: bool,
    /// The objects in the order in which they came, and their places by their paths in lower case.
    objects: Vec<(&'a str, Sizes)>,
    places: HashMap<String, usize>,
    classes: HashMap<&'a str, (u64, u64)>,
}

impl MemReport {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (text, mut reader) = (text::decode_file(bytes)?, Reader::default());
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if !reader.continue_list(line) {
                reader.start_part(line);
            }
        }
        let report = reader.finish();
        if (Self { is_cut_short: false, ..report.clone() }) == Self::default() {
            return Err(FormatError::refused(
                "it has no part of a memory report. Make one with the console command `memreport -full`",
            ));
        }
        Ok(report)
    }

    pub fn class(&self, name: &str) -> Option<&ClassUse> {
        self.classes.iter().find(|class| class.name.eq_ignore_ascii_case(name))
    }
}

impl<'a> Reader<'a> {
    /// Returns whether the line was a row or the end of the open list.
    fn continue_list(&mut self, line: &'a str) -> bool {
        match &mut self.list {
            List::None => false,
            List::Levels => self.add_level(line),
            List::Textures { name_column, rows } => {
                if let Some((path, bytes, full_bytes)) = rows::texture(line, *name_column) {
                    *rows += 1;
                    self.add_object(path, (bytes, Some(full_bytes)));
                } else if line.starts_with("Total size:") {
                    let lacks_rows = rows::stated_count(line).is_some_and(|count| count > *rows);
                    self.report.textures.get_or_insert_default().is_whole |=
                        !lacks_rows && !self.is_filtered;
                    self.report.is_cut_short |= lacks_rows;
                    (self.list, self.is_filtered) = (List::None, false);
                } else {
                    return false;
                }
                true
            }
            _ if line.contains(" Objects (Total:") => {
                self.list = List::None;
                true
            }
            List::BeforeTables => false,
            List::Objects(columns) => columns
                .object(line)
                .map(|(path, bytes)| self.add_object(path, (bytes, None)))
                .is_some(),
            List::Classes(columns) => {
                let Some((name, count, bytes)) = columns.class(line) else { return false };
                // A later table of one class repeats its row, or has a part of it.
                let known = self.classes.entry(name).or_default();
                *known = (bytes, count).max(*known);
                true
            }
        }
    }

    fn add_level(&mut self, line: &str) -> bool {
        let path = line
            .trim_start_matches("->")
            .split_whitespace()
            .next()
            .filter(|path| path.starts_with('/'));
        let Some(path) = path else {
            self.list = List::None;
            return false;
        };
        let map = rows::package_of(path);
        self.has_editor_sign |= path.contains(rows::PLAY_IN_EDITOR);
        self.report.maps.push(map.into_owned());
        true
    }

    fn add_object(&mut self, path: &'a str, sizes: Sizes) {
        let place = *self.places.entry(path.to_ascii_lowercase()).or_insert(self.objects.len());
        match self.objects.get_mut(place) {
            None => self.objects.push((path, sizes)),
            // A texture's row counts before an object's row for the same path.
            Some((_, known)) if known.1.is_none() && sizes.1.is_some() => *known = sizes,
            Some(_) => {}
        }
    }

    /// Whether a list is open that should end with a total.
    fn awaits_total(&self) -> bool {
        !matches!(self.list, List::None | List::Levels)
    }

    fn open(&mut self, list: List) {
        self.report.is_cut_short |= self.awaits_total();
        self.list = list;
    }

    fn start_part(&mut self, line: &str) {
        let report = &mut self.report;
        if let Some(rest) = line.strip_prefix("Platform Memory Stats for ") {
            let name = rest.split_whitespace().next().unwrap_or(rest);
            self.has_editor_sign |= name.ends_with("Editor") && !name.ends_with("NoEditor");
            report.platform = Some(name.to_owned());
        } else if line.starts_with("Process Physical Memory:") {
            [report.process_bytes, report.peak_bytes] =
                ["MB used", "MB peak"].map(|unit| megabytes(number_before(line, unit)?));
        } else if line.ends_with(" render targets") {
            report.render_target_bytes =
                number_before(line, "MB total").and_then(megabytes).or(report.render_target_bytes);
        } else if let Some(mark) = line.strip_prefix("MemReport: ") {
            self.is_in_command = mark.starts_with("Begin");
        } else if line == "Levels:" {
            self.open(List::Levels);
        } else if let Some(which) =
            line.strip_prefix("Listing ").and_then(|rest| rest.strip_suffix(" textures."))
        {
            self.is_filtered = which != "all";
        } else if let Some(name_column) = rows::name_column(line) {
            self.has_editor_sign |= line.contains("MaxAllowedSize");
            report.is_editor = report.is_editor.or(line.contains("Cooked/OnDisk").then_some(false));
            report.textures.get_or_insert_default();
            self.open(List::Textures { name_column, rows: 0 });
        } else if line.starts_with("Obj List:") {
            self.open(List::BeforeTables);
        } else if let Some(columns) = SizeColumns::of_heading(line) {
            self.list = if line.starts_with("Object") {
                List::Objects(columns)
            } else {
                List::Classes(columns)
            };
        }
    }

    fn finish(mut self) -> MemReport {
        self.report.is_cut_short |= self.awaits_total() || self.is_in_command;
        let mut report = self.report;
        report.is_editor = self.has_editor_sign.then_some(true).or(report.is_editor);
        let mut seen = foldhash::HashSet::default();
        report.maps.retain(|map| seen.insert(map.to_ascii_lowercase()));

        self.places.clear();
        for (path, (bytes, full_bytes)) in self.objects {
            let name = rows::package_of(path);
            let place =
                *self.places.entry(name.to_ascii_lowercase()).or_insert(report.packages.len());
            if place == report.packages.len() {
                report.packages.push(PackageUse {
                    name: name.into_owned(),
                    bytes: 0,
                    full_bytes: None,
                });
            }
            let package = &mut report.packages[place];
            package.bytes += bytes;
            if let Some((full_bytes, totals)) = full_bytes.zip(report.textures.as_mut()) {
                *package.full_bytes.get_or_insert(0) += full_bytes;
                totals.count += 1;
                totals.bytes += bytes;
                totals.full_bytes += full_bytes;
            }
        }
        report.packages.sort_by_key(|package| Reverse(package.bytes));
        let classes = self.classes.into_iter().map(|(name, (bytes, count))| ClassUse {
            name: name.to_owned(),
            count,
            bytes,
        });
        report.classes = classes.collect();
        report
            .classes
            .sort_by(|a, b| b.bytes.cmp(&a.bytes).then_with(|| fold::cmp(&a.name, &b.name)));
        report
    }
}
