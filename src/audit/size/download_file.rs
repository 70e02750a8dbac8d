//! One file of a download.

use crate::Value;
use crate::mount::Handle;

#[derive(Clone, Debug)]
pub(crate) struct DownloadFile {
    /// From the top of the download, with `/`; a member follows its archive's path, as `Game.apk/assets/main.obb.png/Game/Content/Movies/A.mp4`.
    pub path: String,
    /// As `Handle::name()` gives it, so equal to `Mount::path()` for a mounted .pak or .utoc.
    pub shown: String,
    /// Its size when unpacked.
    pub size: u64,
    /// Its share of the download: its compressed size. Inside a deflated nested archive that is
    /// scaled further, and so an estimate.
    pub bytes: Value,
    /// False for symbols, manifests and logs, and for what an app bundle holds for other devices.
    pub is_installed: bool,
    /// `None` for one archive's headers, directory, signing block and padding. `path` is then the archive's.
    pub file: Option<Handle>,
}
