//! Reads numbers, sizes, shares and times as people type them.

use crate::name::fold;

const UNITS: [(&[&str], u32); 5] = [
    (&["", "B"], 0),
    (&["K", "KB", "KiB"], 10),
    (&["M", "MB", "MiB"], 20),
    (&["G", "GB", "GiB"], 30),
    (&["T", "TB", "TiB"], 40),
];

pub(crate) fn unit_shift(unit: &str) -> Option<u32> {
    UNITS.iter().find(|(names, _)| fold::is_any(unit, names)).map(|&(_, shift)| shift)
}

/// Commas must group thousands, so that `1,5` and `0,750` are refused rather than read as 15 and 750.
pub(crate) fn number(text: &str) -> Option<f64> {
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
pub(crate) fn bytes(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = unit_shift(unit)?;
    // Nothing in a game takes a thousand GB, so `1,500 GB` was written with a decimal comma.
    let is_decimal_comma = shift >= 30 && digits.contains(',');
    Some(number(digits.trim()).filter(|_| !is_decimal_comma)? * (1_u64 << shift) as f64)
}

/// A length of time with an optional unit. Without one it is in seconds.
pub(crate) fn milliseconds(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = [("ms", 1.0), ("s", 1e3), ("", 1e3), ("min", 6e4)];
    let (_, scale) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some(number(digits.trim())? * scale)
}

/// A bare number could be meant in any unit, so only 0 may lack one.
pub(crate) fn size_with_unit(text: &str) -> Result<u64, String> {
    let bytes = bytes(text.trim())
        .filter(|&bytes| bytes == 0.0 || bytes > 0.0 && text.contains(char::is_alphabetic));
    let hint = if text.contains(',') { "; write decimals with a point" } else { "" };
    bytes
        .map(|bytes| bytes as u64)
        .ok_or_else(|| format!("\"{text}\" is not a size such as \"250 MB\"{hint}"))
}

/// The number of a text such as `2.5%`.
pub(crate) fn percentage(text: &str) -> Option<f64> {
    let number = text.trim().strip_suffix('%')?.trim().parse().ok();
    number.filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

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
