//! Things that went wrong without stopping the work, worded so that one cause gives one warning.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use crate::caveat::Input;
use crate::format::text;
use crate::{Cause, Caveat, Error};

/// A message about one file, or one line of a file.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// The words before the subject, such as `Not mounted: `.
    opening: String,
    subject: String,
    /// The words after it.
    cause: String,
    /// What the subject is, in the singular: `file`, `line`.
    noun: &'static str,
    /// The same for all problems of one cause.
    key: String,
    /// What a figure that lacks the subject gives as its cause.
    kind: Cause,
}

impl Problem {
    /// Reads `subject: cause`.
    pub fn new(noun: &'static str, subject: impl ToString, cause: impl AsRef<str>) -> Self {
        let cause = format!(": {}", cause.as_ref());
        Self {
            opening: String::new(),
            subject: subject.to_string(),
            key: cause.clone(),
            cause,
            noun,
            kind: Cause::Unreadable,
        }
    }

    /// Errors that differ only in their file and their numbers, such as offsets, have one cause.
    pub fn of(error: &Error) -> Self {
        let (message, path) = (error.to_string(), error.path().unwrap_or_default());
        let (opening, cause) = message.split_once(path).unwrap_or(("", &message));
        Self {
            key: cause.replace(|c: char| c.is_ascii_digit() || c == '-', ""),
            opening: opening.to_owned(),
            subject: path.to_owned(),
            cause: cause.to_owned(),
            noun: "file",
            kind: error.cause(),
        }
    }

    /// The warning for a text file that has bytes which are not UTF-8, if this one does.
    pub fn of_encoding(path: impl ToString, bytes: &[u8]) -> Option<Self> {
        text::has_undecodable_bytes(bytes).then(|| Self::new("file", path, text::UNDECODABLE))
    }

    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// Puts words before the message.
    pub fn after(mut self, opening: &str) -> Self {
        self.opening.insert_str(0, opening);
        self
    }

    /// Says what follows from it.
    pub fn then(mut self, consequence: &str) -> Self {
        self.cause.push_str(consequence);
        self.key.push_str(consequence);
        self
    }
}

/// Problems by their cause. It keeps only the first of each, since every package of a game can have one.
#[derive(Default)]
pub(crate) struct Problems {
    /// With the hashes of the subjects.
    groups: Vec<(Problem, HashSet<u64>)>,
    /// By the hash of a cause.
    places: HashMap<u64, usize>,
}

impl Problems {
    pub fn add(&mut self, problem: &Problem) {
        let [cause, subject] = [(&*problem.opening, &problem.key), ("", &problem.subject)]
            .map(|text| self.places.hasher().hash_one(text));
        let place = *self.places.entry(cause).or_insert_with(|| {
            self.groups.push((problem.clone(), HashSet::default()));
            self.groups.len() - 1
        });
        self.groups[place].1.insert(subject);
    }

    /// One for each cause, in the order of their first problems, with a count of the subjects.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.groups.iter().map(|(Problem { opening, subject, cause, noun, .. }, subjects)| {
            match subjects.len() - 1 {
                0 => format!("{opening}{subject}{cause}"),
                1 => format!("{opening}{subject} and 1 more {noun}{cause}"),
                more => format!("{opening}{subject} and {more} more {noun}s{cause}"),
            }
        })
    }
}

/// The [messages](Problems::messages) of these problems.
pub(crate) fn summarize<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Vec<String> {
    caveats(problems, &[]).iter().map(Caveat::to_string).collect()
}

/// The same messages, as caveats that limit these inputs.
pub(crate) fn caveats<'a>(
    problems: impl IntoIterator<Item = &'a Problem>,
    limits: &[Input],
) -> Vec<Caveat> {
    let mut all = Problems::default();
    problems.into_iter().for_each(|problem| all.add(problem));
    let caveat = |(message, (first, _)): (String, &(Problem, _))| {
        Caveat::new(first.kind, message).limiting(limits)
    };
    all.messages().zip(&all.groups).map(caveat).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FormatError;

    #[test]
    fn files_with_one_cause_share_a_message_whatever_their_offsets() {
        let cut_short = |name: &str, offset| Error::Format {
            path: name.to_owned(),
            source: FormatError::damaged("name table", offset, "the file is cut short".to_owned()),
        };
        let empty =
            Error::Format { path: "E".to_owned(), source: FormatError::refused("it is empty") };
        let errors =
            [cut_short("A", 5), empty, cut_short("B", 700), cut_short("C", 9), cut_short("A", 5)];
        let messages = summarize(&Vec::from_iter(errors.iter().map(Problem::of)));
        assert!(
            messages[0].starts_with("A and 2 more files: damaged in the name table at offset 5")
        );
        assert_eq!(messages[1..], ["E: it is empty"]);
    }
}
