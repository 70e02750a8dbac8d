//! The registry's header, and the version at which each layout change arrived.

use crate::FormatError;
use crate::format::{Result, text};

pub(super) const MAGIC: [u8; 16] = [
    0xE7, 0x9E, 0x7F, 0x71, 0x3A, 0x49, 0xB0, 0xE9, 0x32, 0x91, 0xB3, 0x88, 0x07, 0x81, 0x38, 0x1B,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(pub u32);

impl Version {
    pub const OLDEST: Self = Self(4);
    pub const DIRECT_MANAGE_EDGES: Self = Self(5);
    pub const COOKED_HASH: Self = Self(6);
    pub const EDGE_FLAGS: Self = Self(7);
    pub const TAG_STORE: Self = Self(8);
    pub const PACKAGE_VERSIONS: Self = Self(9);
    pub const IMPORTED_CLASSES: Self = Self(10);
    pub const UE5_FILE_VERSION: Self = Self(11);
    pub const CHUNK_HASHES: Self = Self(13);
    pub const CLASS_PATHS: Self = Self(14);
    pub const NO_OBJECT_PATH: Self = Self(15);
    pub const FILTERED_FLAG: Self = Self(16);
    pub const EXTENSION: Self = Self(17);
    pub const UTF8_TEXT: Self = Self(19);
    pub const SOURCE_HASH: Self = Self(20);
    pub const COOK_RULE_EDGES: Self = Self(22);
    pub const ALIGNED_TAG_STORE: Self = Self(24);
    pub const NEWEST: Self = Self(24);

    /// How many bytes of a file [`Self::identify`] needs.
    pub const HEADER_BYTES: usize = 32;

    /// Finds the version at the start of a file, or says what the file is instead.
    pub fn identify(start: &[u8]) -> Result<Self> {
        text::refuse_lfs_pointer(start)?;
        let refuse = |cause: &str| Err(FormatError::refused(cause));
        let version = start.strip_prefix(&MAGIC).map(|rest| rest.first_chunk().copied());
        match version.map(|bytes| bytes.map(u32::from_le_bytes).map(Self)) {
            Some(Some(version)) if version < Self::OLDEST => refuse(&format!(
                "registry version {} is from Unreal Engine 4.16 or older; cook with 4.17 or newer",
                version.0
            )),
            Some(Some(version)) if version > Self::NEWEST => refuse(&format!(
                "registry version {} is newer than the versions that this cookscope reads ({} to \
                 {}); look for an update",
                version.0,
                Self::OLDEST.0,
                Self::NEWEST.0
            )),
            Some(Some(version)) => Ok(version),
            None if start.is_empty() => refuse("the file is empty; cook or copy it again"),
            None if !MAGIC.starts_with(start) => refuse(
                "not a cooked asset registry, or one from before Unreal Engine 4.17. Open \
                 AssetRegistry.bin or DevelopmentAssetRegistry.bin from a cook; the editor's \
                 caches under Intermediate are a different format",
            ),
            _ => Err(FormatError::damaged(
                "header",
                start.len() as u64,
                "the file is cut short".into(),
            )),
        }
    }

    /// Whether these first bytes look like a valid registry of an unsupported version. The oldest
    /// registries have no header, and cannot be recognized.
    pub fn is_unsupported(start: &[u8]) -> bool {
        let is_something = start.len() == Self::HEADER_BYTES && start.iter().any(|&byte| byte != 0);
        is_something && text::refuse_lfs_pointer(start).is_ok() && Self::identify(start).is_err()
    }

    /// Whether a header says that editor-only data was left out. Older files do not say.
    pub fn is_filtered(self, start: &[u8]) -> Option<bool> {
        start.get(MAGIC.len() + 4).filter(|_| self >= Self::FILTERED_FLAG).map(|&flag| flag != 0)
    }

    /// The engine releases that write this version, for people. Empty if no release does.
    pub fn engine_releases(self) -> &'static str {
        match self.0 {
            4 => "4.17-4.18",
            5 => "4.19-4.20",
            6 => "4.21-4.25",
            7 => "4.26",
            8 => "4.27",
            12 => "5.0",
            16 => "5.1",
            17 => "5.2-5.5",
            21 => "5.6",
            22 => "5.7",
            24 => "5.8+",
            _ => "",
        }
    }
}
