//! What the user has done in the Files view.

use foldhash::HashSet;

use super::console::Console;

/// What the user has done in the view. It goes by name, so that it outlasts a change of mounts.
#[derive(Default)]
pub(crate) struct FilesPlace {
    pub search: String,
    /// The path of the only container whose files are shown.
    pub container: Option<String>,
    /// The file's or folder's path in the tree.
    pub picked: Option<String>,
    /// Folders that are not as they start.
    pub toggled: HashSet<String>,
    pub console: Console,
}

impl FilesPlace {
    /// Shows only the files whose path holds `text`.
    pub fn look_for(&mut self, text: String) {
        (self.search, self.container, self.picked) = (text, None, None);
        self.toggled.clear();
    }
}
