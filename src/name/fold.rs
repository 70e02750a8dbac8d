//! Comparing, searching and hashing text as the engine does: ASCII letters ignore case.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hasher};

pub(crate) fn cmp(a: &str, b: &str) -> Ordering {
    // Paths share long prefixes that are spelt alike, and those can be passed eight bytes at a time.
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let same = 8 * words.take_while(|(x, y)| x == y).count();
    let lower = u8::to_ascii_lowercase;
    a[same..].iter().map(lower).cmp(b[same..].iter().map(lower))
}

pub(crate) fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub(crate) fn strip_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    tail.eq_ignore_ascii_case(suffix).then_some(rest)
}

pub(crate) fn contains(text: &str, part: &str) -> bool {
    find(text, part).is_some()
}

/// The offset at which `part` first occurs.
pub(crate) fn find(text: &str, part: &str) -> Option<usize> {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    let Some(first) = part.first() else {
        return Some(0);
    };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text)
        .find(|&at| text.get(at..at + part.len()).is_some_and(|s| s.eq_ignore_ascii_case(part)))
}

pub(crate) fn is_any(text: &str, choices: &[&str]) -> bool {
    choices.iter().any(|choice| choice.eq_ignore_ascii_case(text))
}

/// Feeds `text` to a hasher so that spellings that differ only in case hash alike.
pub(crate) fn hash(text: &str, hasher: &mut impl Hasher) {
    const CASE_BITS: u64 = 0x2020_2020_2020_2020;
    let (words, tail) = text.as_bytes().as_chunks::<8>();
    for word in words {
        hasher.write_u64(u64::from_le_bytes(*word) | CASE_BITS);
    }
    let last = tail.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    hasher.write_u64(last | CASE_BITS);
}

/// The [`hash`] of one text alone.
pub(crate) fn hash_one(state: &impl BuildHasher, text: &str) -> u64 {
    let mut hasher = state.build_hasher();
    hash(text, &mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_ignores_case_inside_and_after_a_shared_prefix() {
        assert_eq!(cmp("/Game/Maps/apple", "/Game/Maps/Banana"), Ordering::Less);
        assert_eq!(cmp("/GAME/MAPS/Apple", "/game/maps/apple"), Ordering::Equal);
        assert_eq!(cmp("/Game/Maps/A_1", "/Game/Maps/A"), Ordering::Greater);
    }

    #[test]
    fn searching_ignores_case_and_survives_multibyte_text() {
        assert!(contains("/Game/Écran/T_Rock", "t_ROCK"));
        assert!(!contains("/Game/Roc", "rock"));
        assert_eq!(strip_prefix("é", "a"), None);
        assert_eq!(strip_suffix("BP_Hero_c", "_C"), Some("BP_Hero"));
    }
}
