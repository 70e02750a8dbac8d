//! The interned names of one registry.

use std::borrow::Cow;
use std::ops::Range;

/// An entry of a [`NameTable`] and an instance number: 0 is the bare text, k adds `_(k-1)`.
///
/// Equal values spell the same name. Unequal ones may too, since a table can list one name in
/// several letter cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Name {
    pub index: u32,
    pub number: u32,
}

/// Many names in one allocation.
#[derive(Debug, Default)]
pub(crate) struct NameTable {
    text: String,
    ends: Vec<usize>,
}

impl NameTable {
    /// `ends` holds, for each name, the offset in `text` where it stops.
    pub fn from_parts(text: String, ends: Vec<usize>) -> Self {
        Self { text, ends }
    }

    pub fn with_capacity(names: usize, bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), ends: Vec::with_capacity(names) }
    }

    pub fn push(&mut self, name: &str) {
        self.push_joined("", name);
    }

    /// Adds one name that is given in two parts.
    pub fn push_joined(&mut self, start: &str, end: &str) {
        self.text.push_str(start);
        self.text.push_str(end);
        self.ends.push(self.text.len());
    }

    /// All its names, one after the other.
    pub fn into_text(self) -> String {
        self.text
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    fn span(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }

    #[inline]
    pub fn entry(&self, index: usize) -> &str {
        &self.text[self.span(index)]
    }

    /// The length of a name without its number.
    #[inline]
    pub fn bytes_of(&self, name: Name) -> usize {
        self.span(name.index as usize).len()
    }

    #[inline]
    pub fn get(&self, name: Name) -> Cow<'_, str> {
        let text = self.entry(name.index as usize);
        match name.number {
            0 => Cow::Borrowed(text),
            number => Cow::Owned(format!("{text}_{}", number - 1)),
        }
    }

    /// Every [`Name`] that spells `text`, in any letter case, ascending. Reads the whole table.
    pub fn spellings(&self, text: &str) -> Vec<Name> {
        let mut forms = vec![(text, 0), split_number(text)];
        forms.dedup();
        let mut found = Vec::new();
        for (form, number) in forms {
            let mut start = 0;
            for (index, &end) in (0..).zip(&self.ends) {
                if end - start == form.len() && self.text[start..end].eq_ignore_ascii_case(form) {
                    found.push(Name { index, number });
                }
                start = end;
            }
        }
        found.sort_unstable();
        found
    }
}

/// Splits `Rock_3` into `("Rock", 4)` as the engine does. Digits with a leading zero stay text.
pub(crate) fn split_number(text: &str) -> (&str, u32) {
    let split = text.rsplit_once('_').and_then(|(stem, digits)| {
        let number = digits.parse::<i32>().ok().filter(|n| *n >= 0 && n.to_string() == digits)?;
        Some((stem, number.unsigned_abs() + 1))
    });
    split.unwrap_or((text, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_name_prints_one_less_than_its_number() {
        let mut names = NameTable::default();
        names.push("Wall");
        names.push("Rock");
        assert_eq!(names.get(Name { index: 1, number: 0 }), "Rock");
        assert_eq!(names.get(Name { index: 1, number: 1 }), "Rock_0");
        assert_eq!(names.spellings("ROCK_12"), [Name { index: 1, number: 13 }]);
    }

    #[test]
    fn only_plain_digits_become_a_number() {
        assert_eq!(split_number("Rock_0"), ("Rock", 1));
        for text in ["Rock_01", "Rock_", "Rock_+1", "Rock_-1", "Rock_99999999999", "Rock1"] {
            assert_eq!(split_number(text), (text, 0));
        }
    }
}
