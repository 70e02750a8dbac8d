//! A cursor that also reads the registry's version-dependent primitives.

use std::ops::{Deref, DerefMut};

use super::Version;
use crate::format::{Cursor, Result};
use crate::name::Name;

/// Set in a name's index when an instance number follows.
pub(super) const NUMBERED: u32 = 1 << 31;

#[derive(Clone, Debug)]
pub(super) struct Reader<'a> {
    cursor: Cursor<'a>,
    pub version: Version,
    pub name_count: usize,
}

/// A class: its short name and, in newer files, its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClassPath {
    pub module: Option<Name>,
    pub name: Name,
}

impl<'a> Reader<'a> {
    pub fn new(cursor: Cursor<'a>, version: Version, name_count: usize) -> Self {
        Self { cursor, version, name_count }
    }

    /// Reads a name that is known to be in the table.
    #[inline]
    pub fn name(&mut self) -> Result<Name> {
        let word = self.u32()?;
        let name = if self.version < Version::TAG_STORE || word & NUMBERED != 0 {
            Name { index: word & !NUMBERED, number: self.u32()? }
        } else {
            Name { index: word, number: 0 }
        };
        if name.index as usize >= self.name_count {
            return Err(self
                .error(format!("name {} is not among the {} names", name.index, self.name_count)));
        }
        Ok(name)
    }

    #[inline]
    pub fn class(&mut self) -> Result<ClassPath> {
        let module = (self.version >= Version::CLASS_PATHS).then(|| self.name()).transpose()?;
        Ok(ClassPath { module, name: self.name()? })
    }

    /// Reads `count` elements. Memory grows with what is really there, not with what is claimed.
    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut element: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| element(self)).collect()
    }
}

impl<'a> Deref for Reader<'a> {
    type Target = Cursor<'a>;

    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Reader<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}
