//! `.pak` files, versions 1 to 15.

mod entry;
mod footer;
mod index;
pub(crate) mod write;

pub(crate) use entry::{PakEntry, Record};
pub(crate) use footer::{Footer, IndexPart};
pub(crate) use index::{Files, PrimaryIndex};

/// A pak's layout. Version 8 was written in two, which differ in the width of the method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    pub number: u32,
    pub narrow_method: bool,
}

impl Version {
    pub const NO_TIMESTAMP: u32 = 2;
    pub const BLOCKS: u32 = 3;
    pub const INDEX_ENCRYPTION: u32 = 4;
    pub const RELATIVE_BLOCKS: u32 = 5;
    pub const KEY_GUID: u32 = 7;
    pub const METHOD_NAMES: u32 = 8;
    pub const FROZEN_INDEX: u32 = 9;
    pub const ENCODED_INDEX: u32 = 10;
    pub const UTF8_NAMES: u32 = 12;
    pub const FLAT_INDEX: u32 = 13;
    pub const CHUNK_NUMBER: u32 = 14;
    pub const CIPHER_CHOICE: u32 = 15;
    pub const NEWEST: u32 = 15;

    pub fn new(number: u32) -> Self {
        Self { number, narrow_method: false }
    }

    fn method_slots(self) -> usize {
        match self.number {
            _ if self.narrow_method => 4,
            Self::METHOD_NAMES.. => 5,
            _ => 0,
        }
    }
}
