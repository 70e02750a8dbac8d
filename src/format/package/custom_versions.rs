//! The versions that parts of the engine keep apart from the file's own.

use crate::format::{Cursor, Result};

/// The first `u32` of the GUID of each custom version that changes a layout which is read.
const KEYS: [u32; 8] = [FRAMEWORK, BLUEPRINTS, CORE, EDITOR, RELEASE, MAIN_5, RELEASE_5, FORTNITE];
const FRAMEWORK: u32 = 0xCFFC_743F;
const BLUEPRINTS: u32 = 0xB0D8_32E4;
const CORE: u32 = 0x375E_C13C;
const EDITOR: u32 = 0xE4B0_68ED;
const RELEASE: u32 = 0x9C54_D522;
const MAIN_5: u32 = 0x697D_D581;
const RELEASE_5: u32 = 0xD89B_5E42;
const FORTNITE: u32 = 0x601D_1886;

/// A change of layout, by the custom version from which files have it.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub key: u32,
    pub since: i32,
}

impl Change {
    pub const PINS_IN_NODES: Self = Self { key: BLUEPRINTS, since: 4 };
    pub const SET_AND_MAP_PINS: Self = Self { key: BLUEPRINTS, since: 6 };
    pub const PIN_CONTAINER_BYTE: Self = Self { key: FRAMEWORK, since: 26 };
    pub const CHILDREN_AS_LIST: Self = Self { key: FRAMEWORK, since: 29 };
    pub const PIN_WORDS_AS_NAMES: Self = Self { key: FRAMEWORK, since: 31 };
    pub const VARIABLES_AS_FIELDS: Self = Self { key: CORE, since: 4 };
    pub const FONT_FACE_ASSETS: Self = Self { key: EDITOR, since: 9 };
    pub const NUMBER_SIGN_OPTION: Self = Self { key: EDITOR, since: 21 };
    pub const INVARIANT_TEXT: Self = Self { key: EDITOR, since: 32 };
    pub const PIN_WRAPPER_FLAG: Self = Self { key: RELEASE, since: 32 };
    pub const PIN_SOURCE_INDEX: Self = Self { key: MAIN_5, since: 50 };
    pub const WIDE_TEXT_ARGUMENTS: Self = Self { key: RELEASE_5, since: 12 };
    pub const CACHED_EXPRESSIONS_IN_TAIL: Self = Self { key: RELEASE_5, since: 14 };
    pub const PIN_PRECISION_FLAG: Self = Self { key: RELEASE_5, since: 36 };
    pub const TEXT_NOTES: Self = Self { key: FORTNITE, since: 260 };
}

/// Most cooks list none, and then count as having every change.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CustomVersions {
    /// In the order of [`KEYS`].
    versions: [i32; KEYS.len()],
    pub are_listed: bool,
}

impl CustomVersions {
    /// Reads one entry, whose key takes `key_bytes`.
    pub fn read_entry(&mut self, cursor: &mut Cursor<'_>, key_bytes: usize) -> Result<()> {
        let (key, _rest_of_key) = (cursor.u32()?, cursor.take(key_bytes - 4)?);
        let version = cursor.i32()?;
        if let Some(at) = KEYS.iter().position(|&known| known == key) {
            self.versions[at] = version;
        }
        self.are_listed = true;
        Ok(())
    }

    /// Whether the list has reached a change.
    pub fn lists(&self, change: Change) -> bool {
        KEYS.iter()
            .zip(self.versions)
            .any(|(&key, version)| key == change.key && version >= change.since)
    }
}
