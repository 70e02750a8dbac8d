//! What is amiss with a set of mounts: containers that were not read, and ones that the engine would not mount.

use foldhash::HashSet;

use super::{ContainerKind, Mount, MountEngine, path};
use crate::problem;

/// The gaps of a `.ucas`.
const MISSING: &str = "missing";
const CUT_SHORT: &str = "cut short";

/// Files that share a fault.
struct Fault {
    files: Vec<String>,
    /// Follows their names in a warning.
    warning: &'static str,
    /// The same in a few words.
    gap: &'static str,
}

/// Such as `a.pak and 2 more`.
fn first_and_count(files: &[String]) -> Option<String> {
    let first = path::file_name(files.first()?);
    Some(match files.len() - 1 {
        0 => first.to_owned(),
        more => format!("{first} and {more} more"),
    })
}

impl MountEngine {
    /// What could not be mounted or read, and where the engine would not do as this one does.
    pub fn warnings(&self) -> Vec<String> {
        let worded =
            |fault: Fault| Some(format!("{}: {}", first_and_count(&fault.files)?, fault.warning));
        let mut warnings = problem::summarize(&self.problems);
        warnings.extend(self.faults().into_iter().filter_map(worded));
        warnings
    }

    /// A few words on each part of the build that is damaged, missing, locked or unmounted.
    pub(crate) fn gaps(&self) -> Vec<String> {
        let unmounted: Vec<String> =
            self.unmounted.iter().map(|mount| mount.path().to_owned()).collect();
        let faults = self.faults().into_iter().map(|fault| (fault.files, fault.gap));
        [(self.unread.clone(), "could not be read"), (unmounted, "unmounted")]
            .into_iter()
            .chain(faults)
            .filter_map(|(files, gap)| Some(format!("{}: {gap}", first_and_count(&files)?)))
            .collect()
    }

    /// Those of [`Self::gaps`] that hide only content, and leave every name, size and hash known.
    pub(crate) fn data_gaps(&self) -> Vec<String> {
        let of_data =
            self.faults().into_iter().filter(|one| [MISSING, CUT_SHORT].contains(&one.gap));
        of_data
            .filter_map(|one| Some(format!("{}: {}", first_and_count(&one.files)?, one.gap)))
            .collect()
    }

    /// Whether a container could not be mounted, or a folder not be listed.
    pub(crate) fn has_unread_files(&self) -> bool {
        !self.unread.is_empty()
    }

    fn faults(&self) -> Vec<Fault> {
        let locked = self.locked();
        // A `.pak` or `.utoc` that exists completes its pair, whether or not it could be mounted.
        let found = self
            .mounts
            .iter()
            .map(Mount::path)
            .chain(locked.iter().chain(&self.unread).map(String::as_str));
        let found: HashSet<String> = found.map(str::to_ascii_lowercase).collect();
        let of_kind = |kind| self.mounts.iter().filter(move |mount| mount.kind() == kind);
        let lacking = |kind, extension: &str| -> Vec<String> {
            let is_alone = |mount: &&Mount| {
                let paired_file =
                    format!("{}.{extension}", path::stem(mount.path())).to_ascii_lowercase();
                !mount.is_global() && !mount.is_optional_segment() && !found.contains(&paired_file)
            };
            of_kind(kind).filter(is_alone).map(|mount| mount.path().to_owned()).collect()
        };
        let stores = || of_kind(ContainerKind::IoStore);
        let has_global = found.iter().any(|file| path::file_name(file) == "global.utoc");
        let is_full_install = self
            .install
            .as_ref()
            .is_some_and(|install| install.folder.is_some() && install.game_path.is_empty());
        vec![
            Fault {
                files: locked,
                warning: "encrypted, and not mounted because the key is missing or wrong.",
                gap: "locked without its key",
            },
            Fault {
                files: stores()
                    .flat_map(|mount| mount.container.missing_parts())
                    .map(str::to_owned)
                    .collect(),
                warning: "missing, so names and sizes are known but no content can be read.",
                gap: MISSING,
            },
            Fault {
                files: stores().flat_map(|mount| mount.container.short_parts()).collect(),
                warning: "cut short, so some of its content cannot be read. Stage or copy it again.",
                gap: CUT_SHORT,
            },
            Fault {
                files: lacking(ContainerKind::IoStore, "pak"),
                warning: "there is no .pak of the same name, so the engine would not mount it. Any font files would be in the .pak, and are not counted.",
                gap: "its .pak is missing",
            },
            Fault {
                files: if has_global { lacking(ContainerKind::Pak, "utoc") } else { Vec::new() },
                warning: "there is no .utoc of the same name. This game uses IoStore, and would load no package from it.",
                gap: "its .utoc is missing",
            },
            Fault {
                files: stores()
                    .filter(|_| is_full_install && !has_global)
                    .map(|mount| mount.path().to_owned())
                    .collect(),
                warning: "this game has no global.utoc, so the engine would ignore it.",
                gap: "the game's global.utoc is missing",
            },
        ]
    }
}
