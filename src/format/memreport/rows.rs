//! Reads single lines of a memory report.

use std::borrow::Cow;

/// What the editor puts before the name of a map that it plays, with a number and `_`.
pub(super) const PLAY_IN_EDITOR: &str = "/UEDPIE_";
/// A larger size is taken for damage. With this bound, no sum over a report can overflow.
const MAX_BYTES: f64 = (1_u64 << 39) as f64;

fn scaled(number: &str, unit: f64) -> Option<u64> {
    let bytes = (number.parse::<f64>().ok()? * unit).round();
    (0.0..=MAX_BYTES).contains(&bytes).then_some(bytes as u64)
}

fn kilobytes(number: &str) -> Option<u64> {
    scaled(number, 1024.0)
}

pub(super) fn megabytes(number: &str) -> Option<u64> {
    scaled(number, 1024.0 * 1024.0)
}

/// The word before the first `unit`.
pub(super) fn number_before<'a>(text: &'a str, unit: &str) -> Option<&'a str> {
    text.split_once(unit)?.0.trim_end().rsplit([' ', '\t', '(']).next()
}

pub(super) fn package_of(path: &str) -> Cow<'_, str> {
    let package = path.split('.').next().unwrap_or(path);
    let played = package
        .rsplit_once(PLAY_IN_EDITOR)
        .and_then(|(folder, rest)| Some((folder, rest.split_once('_')?.1)));
    played.map_or(package.into(), |(folder, name)| format!("{folder}/{name}").into())
}

/// What follows the two sizes in a texture's row or in their heading.
fn after_sizes(line: &str) -> Option<([&str; 2], impl Iterator<Item = &str>)> {
    let (full, rest) = line.split_once("),")?;
    let (current, rest) = rest.split_once("),")?;
    Some(([full, current], rest.split(',').map(str::trim)))
}

/// For the heading of a list of textures: which column after the sizes has the path.
pub(super) fn name_column(line: &str) -> Option<usize> {
    let ([_, current], mut columns) = after_sizes(line)?;
    columns.position(|title| title == "Name").filter(|_| current.contains("Current/InMem"))
}

/// A texture's path, its bytes now, and those with every mip.
pub(super) fn texture(line: &str, name_column: usize) -> Option<(&str, u64, u64)> {
    let (sizes, mut columns) = after_sizes(line)?;
    let [full, current] = sizes.map(|size| kilobytes(number_before(size, "KB")?));
    let path = columns.nth(name_column).filter(|path| path.starts_with('/'))?;
    // A row that ends with its path may have been cut inside it.
    columns.next().and(Some((path, current?, full?)))
}

/// How many textures the total line says that the list has.
pub(super) fn stated_count(line: &str) -> Option<u64> {
    line.split_once("Count=")?.1.split([',', ' ']).next()?.parse().ok()
}

/// The numbers at the end of each row of a table of objects or of classes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SizeColumns {
    count: usize,
    /// The places of `MaxKB` and `ResExcKB`, counted from the last column.
    summed: [usize; 2],
}

impl SizeColumns {
    pub fn of_heading(line: &str) -> Option<Self> {
        let rest = line
            .strip_prefix("Object")
            .or_else(|| line.strip_prefix("Class")?.trim_start().strip_prefix("Count"))?;
        let place = |title| rest.split_whitespace().rev().position(|word| word == title);
        Some(Self {
            summed: [place("MaxKB")?, place("ResExcKB")?],
            count: rest.split_whitespace().count(),
        })
    }

    /// The two parts before the numbers, of which the second may hold spaces, and the row's bytes.
    fn split(self, mut line: &str) -> Option<(&str, &str, u64)> {
        let mut bytes = 0;
        for place in 0..self.count {
            let (rest, number) = line.rsplit_once([' ', '\t'])?;
            if self.summed.contains(&place) {
                bytes += kilobytes(number)?;
            }
            line = rest.trim_ascii_end();
        }
        let (first, second) = line.split_once([' ', '\t'])?;
        Some((first, second.trim_ascii_start(), bytes))
    }

    /// An object's path and its bytes.
    pub fn object(self, line: &str) -> Option<(&str, u64)> {
        let (_class, path, bytes) = self.split(line)?;
        path.starts_with('/').then_some((path, bytes))
    }

    /// A class's name, its number of objects and their bytes.
    pub fn class(self, line: &str) -> Option<(&str, u64, u64)> {
        let (name, count, bytes) = self.split(line)?;
        Some((name, count.parse().ok()?, bytes))
    }
}
