//! Splits an ini file into the entries of the sections that were asked for.

use std::sync::Arc;

use super::Value;
use crate::name::fold;

/// The most lines that one wrapped entry may span.
const MAX_ENTRY_LENGTH: usize = 1000;
/// After this many unreadable entries, the rest of a file is passed over.
const MAX_PROBLEMS: usize = 1000;
/// Blank lines and comments do not count.
const MAX_LINES: usize = 250_000;
/// A list of 10,000 assets has half of this.
const MAX_VALUE_BYTES: usize = 2 << 20;
const OPERATORS: [char; 5] = ['+', '.', '-', '!', '@'];

/// What a line does to its key's list of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    /// `Key=`
    Set,
    /// `+Key=`
    AddUnique,
    /// `.Key=`
    Add,
    /// `-Key=`
    Remove,
    /// `!Key=`
    Clear,
    /// `@Key=Field`: from now on an added entry replaces the one with the same field.
    KeyBy,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub section: Arc<str>,
    pub operator: Operator,
    pub key: String,
    pub value: Value,
    /// The value as it was written, on one line.
    pub text: String,
    /// Counted from 1.
    pub number: usize,
}

/// A line that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub number: usize,
    pub cause: String,
}

/// Says whether a key of a section is wanted. Other lines may hold free text and are not parsed.
pub(crate) type Wanted<'a> = &'a [(&'static str, &'static [&'static str])];

/// The same as a test of a section's name and a key.
pub(crate) type IsWanted<'a> = &'a dyn Fn(&str, &str) -> bool;

pub(crate) fn is_listed(wanted: Wanted<'_>, section: &str, key: &str) -> bool {
    wanted.iter().any(|(name, keys)| name.eq_ignore_ascii_case(section) && fold::is_any(key, keys))
}

/// A line that is neither blank nor a comment.
struct RawLine<'a> {
    text: &'a str,
    number: usize,
    /// How many more brackets it opens than it closes.
    opens: isize,
}

/// Reads the wanted keys of the wanted sections.
pub(crate) fn parse(text: &str, wanted: Wanted<'_>) -> Vec<Result<Line, Problem>> {
    parse_where(text, &|section, key| is_listed(wanted, section, key))
}

/// Reads the entries that pass a test.
pub(crate) fn parse_where(text: &str, is_wanted: IsWanted<'_>) -> Vec<Result<Line, Problem>> {
    let mut numbered = text
        .lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| !line.is_empty() && !line.starts_with(';'));
    let lines: Vec<RawLine<'_>> = numbered
        .by_ref()
        .take(MAX_LINES)
        .map(|(text, number)| RawLine { text, number, opens: open_brackets(text) })
        .collect();
    let (mut current, mut next) = (None::<Arc<str>>, 0);
    let mut read = |line: &str, number: usize, next: &mut usize| {
        if let Some(header) = line.strip_prefix('[') {
            current = Some(header.split(']').next().unwrap_or(header).trim().into());
            return None;
        }
        let section = current.clone()?;
        let (operator, entry) = split_operator(line);
        let is_in_key = |c: char| c.is_alphanumeric() || "_.[]".contains(c);
        let (key, after) = entry.split_at(entry.find(|c| !is_in_key(c)).unwrap_or(entry.len()));
        if !is_wanted(&section, key) {
            return None;
        }
        let value = match after.trim_start().strip_prefix('=') {
            _ if operator == Operator::Clear => Ok((Value::Text(String::new()), String::new())),
            Some(value) => {
                let (joined, extra_lines) = unwrap_entry(value, &lines[*next..]);
                *next += extra_lines;
                parse_value(&joined).map(|value| (value, joined.trim().to_owned()))
            }
            None => Err("\"=\" is missing".to_owned()),
        };
        Some(match value {
            Ok((value, text)) => {
                Ok(Line { section, operator, key: key.to_owned(), value, text, number })
            }
            Err(cause) => Err(Problem { number, cause: format!("{key}: {cause}") }),
        })
    };
    let entries = std::iter::from_fn(|| {
        let line = lines.get(next)?;
        next += 1;
        Some(read(line.text, line.number, &mut next))
    });
    up_to_the_limit(entries.flatten().chain(numbered.next().map(|(_, number)| too_long(number))))
}

fn parse_value(text: &str) -> Result<Value, String> {
    if text.len() > MAX_VALUE_BYTES {
        return Err(format!("the value is longer than the limit of {MAX_VALUE_BYTES} bytes"));
    }
    Value::parse(text)
}

fn too_long(number: usize) -> Result<Line, Problem> {
    Err(Problem {
        number,
        cause: format!(
            "the file has more than the limit of {MAX_LINES} lines, so reading stops here"
        ),
    })
}

fn up_to_the_limit(
    entries: impl Iterator<Item = Result<Line, Problem>>,
) -> Vec<Result<Line, Problem>> {
    let (mut found, mut problems) = (Vec::new(), 0);
    for entry in entries {
        problems += usize::from(entry.is_err());
        match entry {
            Err(Problem { number, .. }) if problems > MAX_PROBLEMS => {
                let cause = format!(
                    "more than {MAX_PROBLEMS} entries cannot be read, so reading stops here"
                );
                found.push(Err(Problem { number, cause }));
                break;
            }
            entry => found.push(entry),
        }
    }
    found
}

pub(super) fn split_operator(line: &str) -> (Operator, &str) {
    let operator = match line.chars().next() {
        Some('+') => Operator::AddUnique,
        Some('.') => Operator::Add,
        Some('-') => Operator::Remove,
        Some('!') => Operator::Clear,
        Some('@') => Operator::KeyBy,
        _ => return (Operator::Set, line),
    };
    (operator, line[1..].trim_start())
}

/// Joins the lines of an entry whose brackets close further down, and says how many it took.
/// An entry that never closes takes none, so that the lines after it still count.
fn unwrap_entry(first: &str, following: &[RawLine<'_>]) -> (String, usize) {
    let mut open = open_brackets(first);
    if open > 0 {
        let may_continue =
            |line: &&RawLine<'_>| !line.text.starts_with('[') && !line.text.starts_with(OPERATORS);
        for (index, line) in
            following.iter().take(MAX_ENTRY_LENGTH).take_while(may_continue).enumerate()
        {
            open += line.opens;
            if open <= 0 {
                let parts =
                    [first].into_iter().chain(following[..=index].iter().map(|line| line.text));
                return (parts.map(|part| part.trim_end_matches('\\')).collect(), index + 1);
            }
        }
    }
    (first.to_owned(), 0)
}

fn open_brackets(line: &str) -> isize {
    let unquoted = line.split('"').step_by(2).flat_map(str::bytes);
    unquoted.map(|byte| isize::from(byte == b'(') - isize::from(byte == b')')).sum()
}

/// Reads `CookedIniVersion.txt`, whose lines are `File:Section:Key:Index=Value`.
///
/// It lists merged values, so the first element of each key replaces what the key held.
pub(crate) fn parse_cooked_settings(
    text: &str,
    is_wanted: IsWanted<'_>,
) -> Vec<Result<Line, Problem>> {
    let entry = |(index, line): (usize, &str)| {
        let (place, value) = line.split_once('=')?;
        // A file can be given by its whole path, which has colons.
        let [position, key, section, _file] = place.rsplitn(4, ':').collect::<Vec<_>>()[..] else {
            return None;
        };
        let section = is_wanted(section, key).then(|| section.into())?;
        let operator = if position.trim() == "0" { Operator::Set } else { Operator::AddUnique };
        let number = index + 1;
        let text = value.trim().to_owned();
        Some(match parse_value(value) {
            Ok(value) => Ok(Line { section, operator, key: key.to_owned(), value, text, number }),
            Err(cause) => Err(Problem { number, cause: format!("{key}: {cause}") }),
        })
    };
    let beyond = text.lines().nth(MAX_LINES).map(|_| too_long(MAX_LINES + 1));
    up_to_the_limit(text.lines().take(MAX_LINES).enumerate().filter_map(entry).chain(beyond))
}

#[cfg(test)]
mod tests {
    use super::*;

    const WANTED: Wanted<'_> = &[("S", &["A", "B"])];

    fn outline(lines: Vec<Result<Line, Problem>>) -> Vec<Result<(usize, Operator), usize>> {
        let brief = |line: Result<Line, Problem>| {
            line.map(|l| (l.number, l.operator)).map_err(|p| p.number)
        };
        lines.into_iter().map(brief).collect()
    }

    #[test]
    fn only_wanted_keys_of_wanted_sections_are_read() {
        let text =
            "A=0\n[s]\n; +A=1\n +a = 2\nNote=:-(\n[Other]\nA=(\n[S] ; again\n!B\n.B=1\n-B=1\n@B=F";
        let expected = [
            (4, Operator::AddUnique),
            (9, Operator::Clear),
            (10, Operator::Add),
            (11, Operator::Remove),
            (12, Operator::KeyBy),
        ];
        assert_eq!(outline(parse(text, WANTED)), expected.map(Ok));
    }

    #[test]
    fn an_entry_wrapped_over_lines_is_joined() {
        let lines = parse("[S]\n+A=(X=1, \\\n; note (\nB=(Y=2))\nB=3", WANTED);
        assert_eq!(lines[0].as_ref().unwrap().value, Value::parse("(X=1,B=(Y=2))").unwrap());
        assert_eq!(outline(lines), [Ok((2, Operator::AddUnique)), Ok((5, Operator::Set))]);
    }

    #[test]
    fn an_entry_that_never_closes_does_not_swallow_the_next() {
        let lines = parse("[S]\n+A=(X=1\nB=True\n+A=(X=2)\n+A(X=3)", WANTED);
        assert_eq!(
            outline(lines),
            [Err(2), Ok((3, Operator::Set)), Ok((4, Operator::AddUnique)), Err(5)]
        );
    }

    #[test]
    fn cooked_settings_restart_each_list_at_index_zero() {
        let text =
            "[UsedSettings]\nWindows.Game:S:A:0=(X=a:b)\nWindows.Game:S:A:1=(X=2)\nGame:T:A:0=1";
        let expected = [Ok((2, Operator::Set)), Ok((3, Operator::AddUnique))];
        assert_eq!(outline(parse_cooked_settings(text, &|section, _| section == "S")), expected);
    }
}
