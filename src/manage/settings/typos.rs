//! Finds typos in a settings entry that still parse but change what it means.

use crate::format::ini::Value;
use crate::name::fold;

const RULES_FIELDS: &[&str] = &["Priority", "ChunkId", "bApplyRecursively", "CookRule"];
/// The fields of all other structs that are read. Newer engines add more, so an unknown field is
/// reported only if it resembles one of these.
const OTHER_FIELDS: &[&str] = &[
    "PrimaryAssetType",
    "PrimaryAssetId",
    "PrimaryAssetName",
    "AssetBaseClass",
    "bHasBlueprintClasses",
    "bIsEditorOnly",
    "Directories",
    "SpecificAssets",
    "Rules",
    "FilterDirectory",
    "FilterString",
    "Path",
    "FilePath",
    "Name",
    "Old",
    "New",
    "ChunkID",
    "ParentChunkID",
];
/// What word processors and web pages put in place of straight quotes.
const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];

/// What is wrong with an entry, one sentence for each typo.
pub(crate) fn in_entry(entry: &Value) -> Vec<String> {
    let mut found = Vec::new();
    search(entry, false, &mut found);
    found.dedup();
    found
}

fn nearest(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let distance = |known: &&str| {
        rapidfuzz::distance::damerau_levenshtein::distance(
            name.to_ascii_lowercase().chars(),
            known.to_ascii_lowercase().chars(),
        )
    };
    let near_in_length =
        known.iter().copied().filter(|known| known.len().abs_diff(name.len()) <= 2);
    near_in_length
        .min_by_key(distance)
        .filter(|known| distance(known) <= known.len().div_ceil(4).min(3))
}

fn search(value: &Value, is_rules: bool, found: &mut Vec<String>) {
    if value.text().starts_with(CURLY_QUOTES) || value.text().ends_with(CURLY_QUOTES) {
        found.push("it has a curly quote, which the engine takes as part of the name, so the name matches nothing. Use a straight \"".to_owned());
    }
    let known = if is_rules { RULES_FIELDS } else { OTHER_FIELDS };
    for (name, field) in value.fields() {
        if !name.is_empty() && !fold::is_any(name, known) {
            let hint = nearest(name, known).map(|meant| format!(". Did you mean {meant}?"));
            if is_rules || hint.is_some() {
                let of = if is_rules { " of Rules" } else { "" };
                found.push(format!(
                    "{name} is not a field{of}, so it has no effect{}",
                    hint.unwrap_or_default()
                ));
            }
        }
        search(field, name.eq_ignore_ascii_case("Rules"), found);
    }
}
