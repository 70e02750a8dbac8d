//! Splits a search into terms, and reads the numbers in them.

use crate::quantity::unit_shift;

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
}
