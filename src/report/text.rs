//! Keeps text from a build from acting as anything but text.

use std::borrow::Cow;

/// Control characters, and those that reorder or break a line.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Spells out whatever a terminal would obey instead of showing.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    // The first test has no branch, and settles nearly all text.
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte))
        || !text.contains(is_unprintable)
    {
        return text.into();
    }
    text.chars()
        .map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub(super) fn for_spreadsheet(text: &str) -> String {
    let text = printable(text);
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number;
    if is_formula { format!("'{text}") } else { text.into_owned() }
}

/// At most `most` characters, on one line, with an ellipsis if some were cut.
pub(crate) fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", printable(&text[..cut])).into(),
        None => printable(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_line_breaks_are_spelt_out() {
        assert_eq!(printable("a\x1b[2J\nb\u{202e}é"), r"a\u{1b}[2J\nb\u{202e}é");
    }

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        assert_eq!(
            ["=1+1", " @SUM(A1)", "-2+3", "-1.5", "1+2"].map(for_spreadsheet),
            ["'=1+1", "' @SUM(A1)", "'-2+3", "-1.5", "1+2"]
        );
    }
}
