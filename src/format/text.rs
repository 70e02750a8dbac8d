//! Decodes the text encodings that the engine and its users write.

use std::borrow::Cow;

use super::{FormatError, Result};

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

/// Decodes a text file: UTF-8 or UTF-16, with or without a byte order mark. A line that is not
/// valid UTF-8 is taken as Latin-1, so one old comment does not garble the rest.
pub(crate) fn decode_file(bytes: &[u8]) -> Result<String> {
    refuse_lfs_pointer(bytes)?;
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => utf16(bytes, u16::from_be_bytes),
        _ => (bytes.split_inclusive(|&byte| byte == b'\n'))
            .map(|line| str::from_utf8(line).map_or_else(|_| latin1(line), Cow::Borrowed))
            .collect(),
    };
    // A few stray NULs, as a crash leaves them, do not make a file binary.
    let text = text.trim_end_matches('\0');
    if text.matches('\0').count() > text.len() / 50 {
        return Err(FormatError::refused("this is not a text file"));
    }
    // Files that were joined together carry byte order marks in the middle too.
    Ok(text.replace(['\u{FEFF}', '\0'], "").replace("\r\n", "\n").replace('\r', "\n"))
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
            b"[A]\nKey=\xe9\n".to_vec(),
            wide("\u{FEFF}[A]\r\nKey=é\r\n", u16::to_le_bytes),
            wide("\u{FEFF}[A]\nKey=é\n", u16::to_be_bytes),
            wide(text, u16::to_le_bytes),
            wide(text, u16::to_be_bytes),
        ] {
            assert_eq!(decode_file(&bytes).unwrap(), text, "{bytes:?}");
        }
    }
}
