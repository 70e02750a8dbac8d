//! What each file of a container takes on disk, such that all its bytes are counted once.

use super::container::Holds;
use super::{File, Mount};

/// These add up to the total of [`Mount::byte_split`].
pub(crate) struct Accounts<'a> {
    /// Bytes that several files share count for the first of them.
    pub files: Vec<(File<'a>, u64)>,
    pub index: u64,
    pub padding: u64,
}

impl Mount {
    pub(crate) fn accounts(&self) -> Accounts<'_> {
        let (mut bytes_of, mut index, mut padding) = (vec![0; self.container.len()], 0, 0);
        self.container.account(&mut |holds, bytes| match holds {
            Holds::File(file) => bytes_of[file] += bytes,
            Holds::Index => index += bytes,
            Holds::Padding => padding += bytes,
        });
        let files = bytes_of.into_iter().enumerate().filter(|(_, bytes)| *bytes > 0);
        Accounts {
            files: files.map(|(file, bytes)| (File::packed(self, file), bytes)).collect(),
            index,
            padding,
        }
    }
}
