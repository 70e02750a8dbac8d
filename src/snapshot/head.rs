//! The first section of a snapshot: which build it is, and its totals. It reads without the rest.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::encoding::decode;
use super::version_3;
use crate::FormatError;
use crate::discover::Headline;

/// Which build a snapshot is. Version 1 has the same struct.
#[derive(Serialize, Deserialize)]
pub(super) struct Identity {
    pub project: String,
    pub id: String,
    pub platform: String,
    /// Such as `release 1.0`.
    pub kind: String,
    pub is_dlc: bool,
    pub is_development: bool,
    pub registry_version: Option<u32>,
    /// Seconds since 1970.
    pub modified: Option<u64>,
}

impl Identity {
    pub fn modified(&self) -> Option<SystemTime> {
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(self.modified?))
    }
}

/// Reads the unpacked section. The earliest files of version 2 end after the identity.
pub(super) fn read(version: u32, section: &[u8]) -> Result<(Identity, Headline), FormatError> {
    let (identity, rest) = decode(section)?;
    let headline = match version {
        _ if rest.is_empty() => Headline::default(),
        ..=version_3::VERSION => decode::<version_3::Headline>(rest)?.0.into(),
        _ => decode(rest)?.0,
    };
    Ok((identity, headline))
}
