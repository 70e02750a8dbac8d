//! Where the exports and the bulk data of a cooked package lie, whatever the form of its header.

use super::zen::script_index;
use crate::FormatError;
use crate::format::Result;
use crate::name::NameTable;

#[derive(Debug)]
pub(crate) struct Layout {
    pub header_bytes: u64,
    pub names: NameTable,
    /// Whether its properties are stored without their names, so that `names` lacks those and their values.
    pub has_unversioned_properties: bool,
    /// In the order of the table. They lie back to back after the header, but not always in this order.
    pub exports: Vec<ExportEntry>,
    /// What older references to bulk data count from.
    pub bulk_start: i64,
    /// Empty before 5.2, when each export describes its bulk data itself.
    pub bulk_table: Vec<BulkEntry>,
}

#[derive(Debug)]
pub(crate) struct ExportEntry {
    pub name: String,
    pub class: ExportClass,
    /// Counted from the start of the header.
    pub start: u64,
    pub bytes: u64,
    /// The offset as the table states it. Unreal Engine 4's textures count from it.
    pub listed_offset: u64,
}

impl ExportEntry {
    /// Whether its class is the one of `/Script/Engine` that has this name.
    pub fn is_of(&self, class: &str) -> bool {
        match &self.class {
            ExportClass::Named(name) => name == class,
            ExportClass::Script(index) => {
                *index == script_index(&format!("/Script/Engine.{class}"))
            }
            ExportClass::Imported => false,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ExportClass {
    Named(String),
    /// A native class, by its [index](script_index).
    Script(u64),
    /// A class in another package, of which IoStore keeps only a hash.
    Imported,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BulkEntry {
    pub flags: u32,
    /// The n of `Name.00n.ubulk`, or 0.
    pub file_number: u8,
    pub offset: i64,
    pub bytes: i64,
}

impl Layout {
    /// Refuses exports that overlap or leave a gap, since the parts would then not add up.
    pub(super) fn checked(self) -> Result<Self> {
        let mut spans: Vec<_> = self.exports.iter().map(|one| (one.start, one.bytes)).collect();
        spans.sort_unstable();
        let end = spans.into_iter().try_fold(self.header_bytes, |end, (start, bytes)| {
            if start == end { end.checked_add(bytes) } else { None }
        });
        let cause = "the exports do not follow one another";
        end.ok_or_else(|| FormatError::damaged("export table", 0, cause.to_owned()))?;
        Ok(self)
    }

    /// Where the last export ends.
    pub fn exports_end(&self) -> u64 {
        self.header_bytes + self.exports.iter().map(|export| export.bytes).sum::<u64>()
    }

    /// The names that start with one of `prefixes`, each with its index.
    pub fn names_starting<'a>(
        &'a self,
        prefixes: &'a [&str],
    ) -> impl Iterator<Item = (u32, &'a str)> {
        let all = (0..self.names.len()).map(|index| (index as u32, self.names.entry(index)));
        all.filter(|(_, name)| prefixes.iter().any(|prefix| name.starts_with(prefix)))
    }
}
