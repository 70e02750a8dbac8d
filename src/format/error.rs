//! What can be wrong with a file's bytes.

/// Why a file's content cannot be read: the cause and, for damage, the section and offset.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct FormatError(Box<Kind>);

#[derive(Clone, Debug, thiserror::Error)]
enum Kind {
    #[error("{0}")]
    Refused(String),
    #[error("this is a Git LFS pointer, not the file itself; run `git lfs pull`")]
    LfsPointer,
    #[error(
        "damaged in the {section} at offset {offset}: {cause}. If a cook or a copy is still \
         running, wait for it; otherwise cook or stage again"
    )]
    Damaged { section: &'static str, offset: u64, cause: String, is_cut_short: bool },
}

impl FormatError {
    /// The file is not of a kind that can be read.
    pub(crate) fn refused(cause: impl Into<String>) -> Self {
        Self(Box::new(Kind::Refused(cause.into())))
    }

    pub(crate) fn lfs_pointer() -> Self {
        Self(Box::new(Kind::LfsPointer))
    }

    pub(crate) fn is_lfs_pointer(&self) -> bool {
        matches!(*self.0, Kind::LfsPointer)
    }

    #[cold]
    pub(crate) fn damaged(section: &'static str, offset: u64, cause: String) -> Self {
        Self(Box::new(Kind::Damaged { section, offset, cause, is_cut_short: false }))
    }

    #[cold]
    pub(crate) fn cut_short(
        section: &'static str,
        offset: u64,
        wanted: usize,
        left: usize,
    ) -> Self {
        let cause = format!("the file is cut short ({wanted} bytes needed, {left} left)");
        Self(Box::new(Kind::Damaged { section, offset, cause, is_cut_short: true }))
    }

    /// Whether more bytes could mend it.
    pub(crate) fn is_cut_short(&self) -> bool {
        matches!(*self.0, Kind::Damaged { is_cut_short: true, .. })
    }

    /// The offset in the file at which damage was found.
    pub fn offset(&self) -> Option<u64> {
        match *self.0 {
            Kind::Refused(_) | Kind::LfsPointer => None,
            Kind::Damaged { offset, .. } => Some(offset),
        }
    }
}
