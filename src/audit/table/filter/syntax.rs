//! Splits a search into terms, and reads the numbers in them.

use crate::name::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Has,
    Is,
    Less,
    AtMost,
    More,
    AtLeast,
}

impl Operator {
    /// Longer spellings come before those that they start with.
    const SPELLINGS: [(&str, Self); 10] = [
        (":>=", Self::AtLeast),
        (":<=", Self::AtMost),
        (":>", Self::More),
        (":<", Self::Less),
        (">=", Self::AtLeast),
        ("<=", Self::AtMost),
        (">", Self::More),
        ("<", Self::Less),
        ("=", Self::Is),
        (":", Self::Has),
    ];

    pub fn is_order(self) -> bool {
        !matches!(self, Self::Has | Self::Is)
    }
}

const OPERATOR_CHARS: [char; 4] = [':', '=', '<', '>'];
const UNITS: [(&[&str], u32); 5] = [
    (&["", "B"], 0),
    (&["K", "KB", "KiB"], 10),
    (&["M", "MB", "MiB"], 20),
    (&["G", "GB", "GiB"], 30),
    (&["T", "TB", "TiB"], 40),
];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Term {
    pub typed: String,
    pub negated: bool,
    pub field: Option<(String, Operator)>,
    pub value: String,
}

pub(super) fn parse(text: &str) -> Vec<Term> {
    let term = |typed: String| {
        let body = typed.strip_prefix(['-', '!']);
        let (negated, body) = (body.is_some(), body.unwrap_or(&typed));
        let is_word = |(field, ..): &(&str, Operator, &str)| {
            field.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let split = split_field(body).filter(is_word);
        let value = split.map_or(body, |(.., value)| value).replace('"', "");
        let field = split.map(|(field, operator, _)| (field.to_owned(), operator));
        (field.is_some() || !value.is_empty()).then_some(Term { typed, negated, field, value })
    };
    words(text).into_iter().filter_map(term).collect()
}

/// Splits `field>=value` at its first operator.
pub(super) fn split_field(text: &str) -> Option<(&str, Operator, &str)> {
    let (field, rest) = text.split_at(text.find(OPERATOR_CHARS).filter(|&at| at > 0)?);
    Operator::SPELLINGS
        .iter()
        .find_map(|&(spelling, operator)| Some((field, operator, rest.strip_prefix(spelling)?)))
}

/// Splits at spaces outside quotes, but keeps `size > 1 MB` together.
fn words(text: &str) -> Vec<String> {
    let mut quoted = false;
    let is_gap = |c: char| {
        quoted ^= c == '"';
        c.is_whitespace() && !quoted
    };
    let mut words: Vec<String> = Vec::new();
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        let continues = |last: &&mut String| {
            let is_unit = last.contains(['<', '>', '='])
                && last.ends_with(|c: char| c.is_ascii_digit())
                && unit_shift(word).is_some();
            last.ends_with(OPERATOR_CHARS) || word.starts_with(OPERATOR_CHARS) || is_unit
        };
        match words.last_mut().filter(continues) {
            Some(last) => last.push_str(word),
            None => words.push(word.to_owned()),
        }
    }
    words
}

fn unit_shift(unit: &str) -> Option<u32> {
    UNITS.iter().find(|(names, _)| fold::is_any(unit, names)).map(|&(_, shift)| shift)
}

/// Commas must group thousands, so that `1,5` and `0,750` are refused rather than read as 15 and 750.
pub(super) fn number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let plain = text.bytes().all(|byte| byte.is_ascii_digit() || b"-.,".contains(&byte));
    let groups_thousands =
        whole.trim_start_matches('-').split_once(',').is_none_or(|(first, rest)| {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && rest.split(',').all(|group| group.len() == 3)
        });
    (plain && groups_thousands && !fraction.contains(','))
        .then(|| text.replace(',', "").parse().ok())?
}

/// A size with an optional unit. Without one it is in bytes.
pub(in crate::audit) fn bytes(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = unit_shift(unit)?;
    // Nothing in a game takes a thousand GB, so `1,500 GB` was written with a decimal comma.
    let is_decimal_comma = shift >= 30 && digits.contains(',');
    Some(number(digits.trim()).filter(|_| !is_decimal_comma)? * (1_u64 << shift) as f64)
}

/// A length of time with an optional unit. Without one it is in seconds.
pub(super) fn milliseconds(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = [("ms", 1.0), ("s", 1e3), ("", 1e3), ("min", 6e4)];
    let (_, scale) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some(number(digits.trim())? * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_around_operators_and_units_are_allowed() {
        let terms = parse(r#"size >= 1.5 MB  -path:"/Game/Old Maps" - "a:b" rock"#);
        let outline: Vec<_> =
            terms.iter().map(|t| (t.negated, t.field.clone(), t.value.as_str())).collect();
        assert_eq!(
            outline,
            [
                (false, Some(("size".into(), Operator::AtLeast)), "1.5MB"),
                (true, Some(("path".into(), Operator::Has)), "/Game/Old Maps"),
                (false, None, "a:b"),
                (false, None, "rock"),
            ]
        );
    }

    #[test]
    fn sizes_are_binary_and_a_decimal_comma_is_refused() {
        assert_eq!(["1,024", "2kb", "1.5MB"].map(bytes), [1024.0, 2048.0, 1_572_864.0].map(Some));
        assert_eq!(
            ["1,5MB", "0,750MB", "1,500GB", "1234,567KB", "1.234,5KB", "MB", "1XB", "inf"]
                .map(bytes),
            [None; 8]
        );
    }
}
