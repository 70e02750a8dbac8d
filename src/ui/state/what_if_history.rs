//! The what-if that is being edited, and its undo history.

use crate::manage::Edits;

/// The what-if as it stands, with the way back and forth.
#[derive(Default)]
pub(crate) struct WhatIfHistory {
    pub current: Edits,
    pub undo: Vec<Edits>,
    pub redo: Vec<Edits>,
    /// What was last saved or loaded, and where.
    saved: Edits,
    pub file: Option<std::path::PathBuf>,
}

impl WhatIfHistory {
    /// Each of these returns whether anything changed.
    pub fn set(&mut self, mut edits: Edits) -> bool {
        edits.tidy();
        let is_new = edits != self.current;
        if is_new {
            self.undo.push(std::mem::replace(&mut self.current, edits));
            self.redo.clear();
        }
        is_new
    }

    pub fn step(&mut self, backwards: bool) -> bool {
        let (from, to) = if backwards {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        from.pop().map(|edits| to.push(std::mem::replace(&mut self.current, edits))).is_some()
    }

    pub fn saved_in(&mut self, mut edits: Edits, file: Option<std::path::PathBuf>) {
        edits.tidy();
        (self.saved, self.file) = (edits, file);
    }

    pub fn is_unsaved(&self) -> bool {
        !self.current.is_empty() && self.current != self.saved
    }

    pub fn as_option(&self) -> Option<Edits> {
        (!self.current.is_empty()).then(|| self.current.clone())
    }
}
