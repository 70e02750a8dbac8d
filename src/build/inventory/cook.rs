//! Whether a cook ran to its end.

use crate::caveat::Input;
use crate::discover::cook_folders;
use crate::mount::FileSystem;
use crate::{BuildInfo, BuildKind, Cause, Caveat};

pub(super) fn unfinished(files: &FileSystem, info: &BuildInfo) -> Option<Caveat> {
    let is_cook =
        info.kind == BuildKind::Cook || info.kind == BuildKind::Dlc && info.cooked_place.is_some();
    let message = if info.is_bare_registry {
        return None;
    } else if info.is_leftover {
        format!(
            "{} was probably never cooked: its folder has no cooked file, although another platform's has. \
             Unreal Engine 4 leaves such registries behind, and their figures describe no build.",
            info.platform
        )
    } else if is_cook && info.lacks_registry() {
        "This cook has no registry, which the cooker writes last. It probably stopped early, so packages may be missing.".to_owned()
    } else if is_cook && cook_folders::is_in_progress(files, &info.folder) {
        "This cook is still running, or stopped before its end. Its registry may be that of an earlier cook.".to_owned()
    } else {
        return None;
    };
    Some(Caveat::new(Cause::Unfinished, message).limiting(&[Input::Packages, Input::ShaderUsers]))
}
