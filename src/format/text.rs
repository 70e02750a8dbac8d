//! Decodes text files, and the strings in the engine's binary formats.

use std::borrow::Cow;

use super::{FormatError, Result};

/// What to say of a file that [has undecodable bytes](has_undecodable_bytes).
pub(crate) const UNDECODABLE: &str =
    "some characters are not valid UTF-8 and could not be read; save the file as UTF-8";

pub(crate) fn latin1(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => Cow::Borrowed(text),
        _ => bytes.iter().copied().map(char::from).collect(),
    }
}

/// The text in a field of fixed length.
pub(crate) fn nul_padded(field: &[u8]) -> String {
    latin1(field.split(|&byte| byte == 0).next().unwrap_or(field)).into_owned()
}

pub(crate) fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// UTF-8, or UTF-16 by its byte order mark. Bytes that are neither become U+FFFD.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Whether a text file has bytes that [`decode_file`] has to replace.
pub(crate) fn has_undecodable_bytes(bytes: &[u8]) -> bool {
    decode(bytes).contains(char::REPLACEMENT_CHARACTER)
}

/// The content of a text file, with `\n` at the end of each line.
pub(crate) fn decode_file(bytes: &[u8]) -> Result<String> {
    refuse_lfs_pointer(bytes)?;
    let text = decode(bytes);
    // A few stray NULs, as a crash leaves them, do not make a file binary.
    let text = text.trim_end_matches('\0');
    if text.matches('\0').count() > text.len() / 50 {
        return Err(FormatError::refused(
            "this is not a text file, or is UTF-16 without a byte order mark; save it as UTF-8",
        ));
    }
    // Files that were joined together carry byte order marks in the middle too.
    Ok(text.replace(['\u{FEFF}', '\0'], "").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Whether a file of `size` bytes is a Git LFS pointer. Only one of a pointer's size is read.
pub(crate) fn is_lfs_pointer(size: u64, read: impl FnOnce() -> Option<Vec<u8>>) -> bool {
    (100..300).contains(&size) && read().is_some_and(|bytes| refuse_lfs_pointer(&bytes).is_err())
}

/// Refuses the small text file that Git LFS leaves in place of one that it has not fetched.
pub(crate) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(FormatError::lfs_pointer());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_a_file_reads_the_same() {
        let text = "[A]\nKey=é\n";
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(unit).collect()
        };
        for bytes in [
            text.into(),
            "\u{FEFF}[A]\r\nKey=é\r\n".into(),
            "[A]\rKey=é\r".into(),
            wide("\u{FEFF}[A]\r\nKey=é\r\n", u16::to_le_bytes),
            wide("\u{FEFF}[A]\nKey=é\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode_file(&bytes).unwrap(), text, "{bytes:?}");
            assert!(!has_undecodable_bytes(&bytes));
        }
    }

    #[test]
    fn no_other_encoding_is_guessed() {
        let latin1 = b"[A]\nKey=\xe9\n";
        assert_eq!(decode_file(latin1).unwrap(), "[A]\nKey=\u{FFFD}\n");
        assert!(has_undecodable_bytes(latin1));
        let unmarked_utf16 = decode_file(b"[\0A\0]\0\n\0").unwrap_err();
        assert!(unmarked_utf16.to_string().contains("save it as UTF-8"));
    }
}
