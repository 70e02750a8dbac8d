//! The value of a column in a row.

use std::borrow::Cow;

use crate::Cause;
use crate::manage::CookRule;

/// The value of one column in one row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// The column does not apply, as Primary Type does not to a texture.
    Blank,
    /// It applies, but the build does not tell.
    Unknown(Cause),
    /// Text from the build.
    Text(Cow<'a, str>),
    /// A size in bytes.
    Bytes(u64),
    /// Any other number.
    Count(u64),
    /// A cook rule.
    CookRule(CookRule),
    /// Chunk ids, ascending.
    Chunks(&'a [i32]),
    /// Primary asset ids, sorted.
    Ids(Vec<&'a str>),
    /// A length of time.
    Milliseconds(u64),
}

impl Cell<'_> {
    /// The size, count or duration, if it is one.
    pub fn number(&self) -> Option<u64> {
        match *self {
            Self::Bytes(number) | Self::Count(number) | Self::Milliseconds(number) => Some(number),
            _ => None,
        }
    }

    /// The value as plain text, with sizes in bytes. Empty if it is blank or unknown.
    pub(crate) fn plain(&self) -> Cow<'_, str> {
        match self {
            Self::Blank | Self::Unknown(_) => "".into(),
            Self::Text(text) => text.as_ref().into(),
            Self::Bytes(number) | Self::Count(number) | Self::Milliseconds(number) => {
                number.to_string().into()
            }
            Self::CookRule(rule) => rule.name().into(),
            Self::Chunks(chunks) => {
                chunks.iter().map(i32::to_string).collect::<Vec<_>>().join("+").into()
            }
            Self::Ids(ids) => ids.join(", ").into(),
        }
    }
}

/// The value of a tag that is a number, or the product of one such as `512x512`.
pub(in crate::audit) fn tag_number(text: &str) -> Option<f64> {
    let factor = |part: &str| {
        let part = part.trim();
        // The check keeps out words that parse as floats, such as `NaN` and `Infinity`.
        part.bytes()
            .all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte))
            .then(|| part.parse::<f64>().ok())?
    };
    text.split(['x', 'X', '×', '*'])
        .map(factor)
        .product::<Option<f64>>()
        .filter(|product| product.is_finite())
}

pub(crate) fn text<'a>(text: Option<impl Into<Cow<'a, str>>>) -> Cell<'a> {
    text.map_or(Cell::Blank, |text| Cell::Text(text.into()))
}

/// What stands for a name that the build does not tell.
pub(in crate::audit) const UNKNOWN: &str = "Unknown";
