//! The errors that the library returns.

use std::{fmt, io};

use crate::FormatError;

/// A result whose error is this library's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. The message names the file or input, the cause and the way out.
///
/// The message is complete, so [`source`](std::error::Error::source) gives nothing and a reporter that
/// prints the chain says each thing once. The underlying error is in the variant's `source` field.
// thiserror does not chain a field that is spelt `r#source`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read.
    #[error("cannot read {path}: {source}")]
    Read {
        /// The path, as shown to the user.
        path: String,
        /// What the system reported.
        r#source: io::Error,
    },
    /// A file could not be written.
    #[error("cannot write {path}: {source}")]
    Write {
        /// The path, as shown to the user.
        path: String,
        /// What the system reported.
        r#source: io::Error,
    },
    /// A file is damaged, or is not in a format that can be read.
    #[error("{path}: {source}")]
    Format {
        /// The path, as shown to the user.
        path: String,
        /// What is wrong with it.
        r#source: FormatError,
    },
    /// A container is encrypted, and none of the keys opens it.
    #[error("{path} is encrypted, and {}", if *.tried == 0 { "no key was given" } else { "the key is wrong" })]
    Key {
        /// The container's path, as shown to the user.
        path: String,
        /// How many keys were tried.
        tried: usize,
    },
    /// Text that should be a key is not one. The text is kept out of the message.
    #[error("a key must be 32 bytes, as 64 hex digits or in base64")]
    MalformedKey,
    /// A file is there, but the engine's rules keep it from being read or mounted.
    #[error("{path}: {cause}")]
    Refused {
        /// The path, as shown to the user.
        path: String,
        /// The rule, and the way around it.
        cause: String,
    },
    /// A file could not be fetched from any server.
    #[error("cannot download {path}: {cause}")]
    Download {
        /// Its path below the servers' base URL.
        path: String,
        /// What went wrong in the last attempt.
        cause: String,
    },
    /// A folder holds no build.
    #[error(
        "no asset registry, container or content found in {path}. Open a project or a packaged \
         game; a cook writes Saved/Cooked/<Platform>/<Project>/Metadata/DevelopmentAssetRegistry.bin"
    )]
    NoBuild {
        /// The folder that was searched.
        path: String,
    },
    /// A name matches nothing.
    #[error("no {what} named \"{name}\"{}", listed(". Did you mean", .suggestions, "?"))]
    NotFound {
        /// What was looked for, such as `asset`.
        what: &'static str,
        /// The name as given.
        name: String,
        /// The nearest names that exist.
        suggestions: Vec<String>,
    },
    /// A name matches more than one thing.
    #[error("more than one {what} matches \"{name}\"{}", listed(". Name one of", .matches, ""))]
    Ambiguous {
        /// What was looked for, such as `asset`.
        what: &'static str,
        /// The name as given.
        name: String,
        /// Full names of the first matches.
        matches: Vec<String>,
    },
    /// A search term cannot be understood.
    #[error("cannot search for \"{term}\": {cause}")]
    Filter {
        /// The term as typed.
        term: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The work was stopped through [`Progress::cancel`](crate::Progress::cancel).
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn refused(path: impl fmt::Display, cause: impl Into<String>) -> Self {
        Self::Refused { path: path.to_string(), cause: cause.into() }
    }

    /// What a figure that could not read the file gives as its cause.
    pub(crate) fn cause(&self) -> crate::Cause {
        match self {
            Self::Format { source, .. } if source.is_lfs_pointer() => crate::Cause::LfsPointer,
            Self::Format { source, .. } if source.is_cut_short() => crate::Cause::CutShort,
            _ => crate::Cause::Unreadable,
        }
    }

    /// The file that it is about, as shown to a user.
    pub(crate) fn path(&self) -> Option<&str> {
        match self {
            Self::Read { path, .. }
            | Self::Write { path, .. }
            | Self::Format { path, .. }
            | Self::Key { path, .. }
            | Self::Refused { path, .. }
            | Self::Download { path, .. }
            | Self::NoBuild { path } => Some(path),
            _ => None,
        }
    }
}

fn listed(before: &str, names: &[String], after: &str) -> String {
    if names.is_empty() {
        return String::new();
    }
    format!("{before} {}{after}", names.join(", "))
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn a_chain_of_errors_gives_the_cause_once() {
        let (path, cause) = (|| "A.pak".to_owned(), "the cause");
        for error in [
            Error::Read { path: path(), source: io::Error::other(cause) },
            Error::Write { path: path(), source: io::Error::other(cause) },
            Error::Format { path: path(), source: FormatError::refused(cause) },
        ] {
            assert!(error.to_string().ends_with("A.pak: the cause"), "{error}");
            assert!(error.source().is_none(), "{error}");
        }
    }
}
