//! Numbers, sizes and dates as people read them.

use std::time::SystemTime;

use crate::Value;
use serde::{Deserialize, Serialize};

pub(crate) use crate::size_text::{counted, grouped, size};

/// The one unit of a size column. A KB is 1,024 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unit {
    #[default]
    #[serde(rename = "KB")]
    Kilobytes,
    #[serde(rename = "MB")]
    Megabytes,
    /// Each size in the unit that suits it, such as `4.0 GB`.
    #[serde(rename = "auto")]
    Fitting,
}

impl Unit {
    /// The title of a column, such as `Disk KB`.
    pub fn title(self, name: &str) -> String {
        match self {
            Self::Kilobytes => format!("{name} KB"),
            Self::Megabytes => format!("{name} MB"),
            Self::Fitting => name.to_owned(),
        }
    }

    /// Without a symbol that the title has. A size that is not zero never rounds to zero.
    pub fn format(self, bytes: u64) -> String {
        let (unit, decimals) = match self {
            Self::Kilobytes => (1 << 10, 0),
            Self::Megabytes => (1 << 20, 2),
            Self::Fitting => return size(bytes),
        };
        let scale = 10_u64.pow(decimals);
        let steps = ((u128::from(bytes) * u128::from(scale) + unit / 2) / unit) as u64;
        let (below, steps) = if steps == 0 && bytes > 0 { ("<", 1) } else { ("", steps) };
        match decimals {
            0 => format!("{below}{}", grouped(steps)),
            _ => format!("{below}{}.{:02}", grouped(steps / scale), steps % scale),
        }
    }
}

/// `0.35 s`, or from a minute on `2:05`.
pub(crate) fn duration(milliseconds: u64) -> String {
    match milliseconds.saturating_add(500) / 1000 {
        ..60 => format!("{:.2} s", milliseconds as f64 / 1e3),
        seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}

/// Such as `+1.5 MB`.
pub(crate) fn signed(delta: Option<i64>) -> String {
    let sign = ["−", "", "+"][(delta.unwrap_or(0).signum() + 1) as usize];
    format!("{sign}{}", size_or_dash(delta.map(i64::unsigned_abs)))
}

/// For CSV, where what is unknown is empty.
pub(super) fn plain(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

pub(crate) fn size_or_dash(bytes: Option<u64>) -> String {
    bytes.map_or_else(|| "—".to_owned(), size)
}

/// What stands before a number that is not exact.
pub(crate) fn mark(value: Value) -> &'static str {
    match value {
        Value::AtLeast(..) => "≥ ",
        Value::Estimate(..) => "≈ ",
        Value::Blank | Value::Known(_) | Value::Unknown(_) => "",
    }
}

/// A figure in the words of `text`, marked if it is not exact, and a dash if it is unknown.
pub(crate) fn marked(value: Value, text: impl FnOnce(u64) -> String) -> String {
    value
        .number()
        .map_or_else(|| "—".to_owned(), |number| format!("{}{}", mark(value), text(number)))
}

/// Such as `1.5 MB`, `≥ 1.5 MB` or `≈ 1.5 MB`.
pub(crate) fn marked_size(value: Value) -> String {
    marked(value, size)
}

/// Why a figure has a mark or a dash, for a tooltip.
pub(crate) fn status_text(value: Value) -> Option<String> {
    match value {
        Value::AtLeast(_, cause) => Some(format!("At least this much. {}", cause.explanation())),
        Value::Estimate(_, cause) => Some(format!("An estimate. {}", cause.explanation())),
        Value::Unknown(cause) => Some(cause.explanation().to_owned()),
        Value::Blank | Value::Known(_) => None,
    }
}

/// The keys of the figures that have a number which is not exact.
pub(super) fn partial_keys<K>(figures: impl IntoIterator<Item = (K, Value)>) -> Vec<K> {
    figures.into_iter().filter(|(_, value)| value.is_partial()).map(|(key, _)| key).collect()
}

/// In the user's time zone, to the minute.
pub(crate) fn date(time: SystemTime) -> Option<String> {
    Some(jiff::Zoned::try_from(time).ok()?.strftime("%Y-%m-%d %H:%M").to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [0, 999, 1000, 123_456, 1_234_567].map(grouped),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
    }

    #[test]
    fn a_column_rounds_to_the_nearest_but_never_to_zero() {
        assert_eq!(
            [0, 511, 512, 1535, 2_048_000].map(|b| Unit::Kilobytes.format(b)),
            ["0", "<1", "1", "1", "2,000"]
        );
        assert_eq!([100, 1_572_864].map(|b| Unit::Megabytes.format(b)), ["<0.01", "1.50"]);
        assert_eq!(
            [Unit::Fitting.title("Disk"), Unit::Fitting.format(4_221_266 << 10)],
            ["Disk", "4.0 GB"]
        );
    }

    #[test]
    fn a_lone_size_picks_its_unit() {
        assert_eq!(
            [900, 1536, 1_048_575, 300 << 20].map(size),
            ["900 B", "1.5 KB", "1.0 MB", "300 MB"]
        );
    }
}
