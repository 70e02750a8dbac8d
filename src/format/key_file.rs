//! The files in which a project keeps its AES keys: `Crypto.json` and `DefaultCrypto.ini`.
//!
//! No error here quotes the file, since any part of it may be a key.

use super::crypto::Key;
use super::descriptor::{field, items, parse_object};
use super::{FormatError, Result, ini, text};
use crate::name::fold;

const INI_KEYS: &[&str] = &["EncryptionKey", "SecondaryEncryptionKeys", "aes.key"];

/// The main key and the secondary ones. A file may also hold nothing but keys, one on each line.
pub(crate) fn keys(bytes: &[u8]) -> Result<Vec<Key>> {
    let content = text::decode_file(bytes)?;
    // JSON starts with its object or with a comment.
    let is_json = content.trim_start().starts_with(['{', '/']);
    let written = if is_json { in_json(bytes)? } else { in_lines(&content) };
    let written = written.iter().filter(|key| !key.trim().is_empty());
    match written.map(|key| key.parse().ok()).collect::<Option<Vec<Key>>>() {
        Some(keys) if keys.is_empty() => Err(FormatError::refused(
            "it holds no encryption key; give a cook's Metadata/Crypto.json or the project's Config/DefaultCrypto.ini",
        )),
        Some(keys) => Ok(keys),
        None => Err(FormatError::refused("a key in it is not 32 bytes, in base64 or hex")),
    }
}

fn in_json(bytes: &[u8]) -> Result<Vec<String>> {
    let settings = parse_object(bytes, "Crypto.json")?;
    let entries = field(&settings, "EncryptionKey");
    let entries = entries.into_iter().chain(items(&settings, "SecondaryEncryptionKeys"));
    Ok(entries.filter_map(|entry| field(entry, "Key")?.as_str().map(str::to_owned)).collect())
}

fn in_lines(content: &str) -> Vec<String> {
    let entries = ini::parse_where(content, &|_, key| fold::is_any(key, INI_KEYS));
    let added = entries.into_iter().flatten().filter(|line| line.operator != ini::Operator::Remove);
    let in_settings =
        added.map(|line| line.value.field("Key").unwrap_or(&line.value).text().to_owned());
    let bare = content.lines().filter(|line| line.parse::<Key>().is_ok());
    in_settings.chain(bare.map(str::to_owned)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONES: &str = "AQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQE=";
    const TWOS: &str = "AgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgI=";

    #[test]
    fn both_of_the_engines_files_give_the_main_and_the_secondary_keys() {
        let json = format!(
            r#"{{"EncryptionKey": {{"Name": null, "Key": "{ONES}"}}, "SigningKey": null,
                "SecondaryEncryptionKeys": [{{"Name": "Dlc", "Key": "{TWOS}"}}]}}"#
        );
        let ini = format!(
            "[/Script/CryptoKeys.CryptoKeysSettings]\r\nEncryptionKey={ONES}\r\nSigningModulus=abc\r\n\
             +SecondaryEncryptionKeys=(Guid=0A,Name=\"Dlc\",Key=\"{TWOS}\")\r\n"
        );
        for file in [format!("// Ours\n{json}"), json, ini, format!("{ONES}\n{TWOS}\n")] {
            assert_eq!(keys(file.as_bytes()).unwrap(), [Key::from([1; 32]), Key::from([2; 32])]);
        }
    }

    #[test]
    fn an_error_never_quotes_a_key() {
        let short = &ONES[..20];
        for file in [
            format!("[S]\nEncryptionKey={short}"),
            format!(r#"{{"EncryptionKey": {{"Key": "{short}"}}}}"#),
            format!(r#"{{"EncryptionKey": {short}}}"#),
            "[S]\nEncryptionKey=".to_owned(),
        ] {
            assert!(!keys(file.as_bytes()).unwrap_err().to_string().contains("AQEB"), "{file}");
        }
    }
}
