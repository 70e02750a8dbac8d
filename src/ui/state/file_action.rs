//! What opening a file does, whether it was dropped, picked or typed.

use std::path::PathBuf;

use super::Action;
use crate::format::memreport;
use crate::mount::{Key, path};
use crate::name::fold;

impl Action {
    /// Keys, what-ifs, memory reports and budgets go with the open build. Anything else replaces it.
    pub fn for_path(given: PathBuf) -> Self {
        let name = given.to_string_lossy().into_owned();
        let has_extension = |extension| path::has_extension(&name, extension);
        if fold::is_any(path::file_name(&name), &["Crypto.json", "DefaultCrypto.ini"]) {
            let keys = Key::from_file(&given);
            keys.map_or_else(
                |error| Self::Fail(error.to_string()),
                |keys| Self::UseKeys(keys, None),
            )
        } else if has_extension("json") {
            Self::OpenWhatIf(given)
        } else if has_extension(memreport::EXTENSION) {
            Self::OpenReport(given)
        } else if has_extension("toml") {
            Self::CheckBudget(given)
        } else {
            Self::Open(given)
        }
    }
}
