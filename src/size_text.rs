//! Sizes and counts inside a sentence.

/// `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    let mut text = number.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `1 package`, `1,200 packages`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// A size that stands alone, in the unit that suits it.
pub(crate) fn size(bytes: u64) -> String {
    let scaled = |shift: u32| bytes as f64 / (1_u64 << shift) as f64;
    let fitting = [(40, "TB"), (30, "GB"), (20, "MB"), (10, "KB")]
        .into_iter()
        .find(|&(shift, _)| scaled(shift) >= 0.9995);
    match fitting {
        Some((shift, symbol)) if scaled(shift) < 99.95 => format!("{:.1} {symbol}", scaled(shift)),
        Some((shift, symbol)) => format!("{} {symbol}", grouped(scaled(shift).round() as u64)),
        None => format!("{} B", grouped(bytes)),
    }
}

/// Such as `a.pak and 2 more`, for the first of `count` things.
pub(crate) fn first_and_count(first: &str, count: usize) -> String {
    match count {
        ..=1 => first.to_owned(),
        _ => format!("{first} and {} more", grouped(count as u64 - 1)),
    }
}

/// Such as `A, B and C`.
pub(crate) fn listed(names: &[&str]) -> String {
    match names {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}
