//! What is amiss with a set of mounts: containers that were not read, and ones that the engine would not mount.

use foldhash::HashSet;

use super::{ContainerKind, Mount, MountEngine, path};
use crate::caveat::Input;
use crate::problem::{self, Problem};
use crate::size_text::first_and_count;
use crate::{Cause, Caveat};

/// What is unknown without a container that may hold anything.
pub(crate) const ANY_CONTAINER: &[Input] =
    &[Input::Containers, Input::OwnCopies, Input::ShaderUsers];
/// The `.pak` beside a `.utoc` holds no package, but for the files of font faces.
const PAK_OF_IOSTORE: &[Input] = &[Input::Containers];

/// A caveat that names the first of some files, if there are any.
fn about<S: AsRef<str>>(
    files: &[S],
    cause: Cause,
    words: &str,
    limits: &[Input],
) -> Option<Caveat> {
    let named = first_and_count(path::file_name(files.first()?.as_ref()), files.len());
    Some(Caveat::new(cause, format!("{named}: {words}")).limiting(limits))
}

impl MountEngine {
    /// What could not be mounted or read, and where the engine would not do as this one does.
    pub fn warnings(&self) -> Vec<String> {
        self.caveats().iter().map(Caveat::to_string).collect()
    }

    /// Whether a container could not be mounted, or a folder not be listed.
    pub(crate) fn has_unread_files(&self) -> bool {
        !self.unread.is_empty()
    }

    /// The file names of all containers that were found, in lower case.
    pub(crate) fn container_names(&self) -> HashSet<String> {
        self.found_containers().iter().map(|file| path::file_name(file).to_owned()).collect()
    }

    /// Whether a `.pak` goes with a mounted `.utoc`.
    pub(crate) fn is_pak_of_iostore(&self, file: &str) -> bool {
        let stem = path::stem(path::file_name(file));
        let is_partner = |mount: &Mount| {
            mount.kind() == ContainerKind::IoStore
                && path::stem(mount.name()).eq_ignore_ascii_case(stem)
        };
        path::has_extension(file, "pak") && self.mounts.iter().any(is_partner)
    }

    /// In lower case.
    fn found_containers(&self) -> HashSet<String> {
        let opened = self.mounts.iter().chain(&self.unmounted).map(|mount| mount.path().to_owned());
        let all = opened.chain(self.locked()).chain(self.unread.iter().cloned());
        all.map(|file| file.to_ascii_lowercase()).collect()
    }

    /// The same as [`Self::warnings`], each with what it limits.
    pub(crate) fn caveats(&self) -> Vec<Caveat> {
        let (unread, others): (Vec<&Problem>, Vec<_>) = self
            .problems
            .iter()
            .partition(|one| self.unread.iter().any(|file| file == one.subject()));
        let only_paks = unread.iter().all(|one| self.is_pak_of_iostore(one.subject()));
        let mut caveats =
            problem::caveats(unread, if only_paks { PAK_OF_IOSTORE } else { ANY_CONTAINER });
        caveats.extend(problem::caveats(others, &[]));
        caveats.extend(about(
            &self.locked(),
            Cause::Unreadable,
            "encrypted, and not mounted because the key is missing or wrong.",
            ANY_CONTAINER,
        ));
        let unmounted = Vec::from_iter(self.unmounted.iter().map(Mount::path));
        caveats.extend(about(
            &unmounted,
            Cause::Absent,
            "unmounted, and so not counted.",
            ANY_CONTAINER,
        ));
        caveats.extend(self.about_data_files());
        caveats.extend(self.about_pairs());
        caveats
    }

    fn of_kind(&self, kind: ContainerKind) -> impl Iterator<Item = &Mount> {
        self.mounts.iter().filter(move |mount| mount.kind() == kind)
    }

    fn about_data_files(&self) -> impl Iterator<Item = Caveat> {
        let (mut missing, mut pointers, mut short) = (Vec::new(), Vec::new(), Vec::new());
        for Mount { container, .. } in self.of_kind(ContainerKind::IoStore) {
            missing.extend(container.missing_parts());
            pointers.extend(container.pointer_parts().iter().map(String::as_str));
            short.extend(container.short_parts());
        }
        missing.retain(|part| !pointers.contains(part));
        let limits = &[Input::ContainerData];
        [
            about(
                &missing,
                Cause::Absent,
                "missing, so names and sizes are known but no content can be read.",
                limits,
            ),
            about(
                &pointers,
                Cause::LfsPointer,
                "this is a Git LFS pointer, not the file itself; run `git lfs pull`.",
                limits,
            ),
            about(
                &short,
                Cause::CutShort,
                "cut short, so some of its content cannot be read. Stage or copy it again.",
                limits,
            ),
        ]
        .into_iter()
        .flatten()
    }

    fn about_pairs(&self) -> Vec<Caveat> {
        // A `.pak` or `.utoc` that exists completes its pair, whether or not it could be mounted.
        let found = self.found_containers();
        let lacking = |kind, extension: &str| -> Vec<&str> {
            let is_alone = |mount: &&Mount| {
                let paired_file =
                    format!("{}.{extension}", path::stem(mount.path())).to_ascii_lowercase();
                !mount.is_global() && !mount.is_optional_segment() && !found.contains(&paired_file)
            };
            self.of_kind(kind).filter(is_alone).map(Mount::path).collect()
        };
        let mut caveats = Vec::from_iter(about(
            &lacking(ContainerKind::IoStore, "pak"),
            Cause::Absent,
            "there is no .pak of the same name, so the engine would not mount it. Any font files would be in the .pak, and are not counted.",
            PAK_OF_IOSTORE,
        ));
        let is_full_install = self
            .install
            .as_ref()
            .is_some_and(|install| install.folder.is_some() && install.game_path.is_empty());
        if found.iter().any(|file| path::file_name(file) == "global.utoc") {
            caveats.extend(about(
                &lacking(ContainerKind::Pak, "utoc"),
                Cause::Absent,
                "there is no .utoc of the same name. This game uses IoStore, and would load no package from it.",
                ANY_CONTAINER,
            ));
        } else if is_full_install {
            caveats.extend(about(
                &Vec::from_iter(self.of_kind(ContainerKind::IoStore).map(Mount::path)),
                Cause::Absent,
                "this game has no global.utoc, so the engine would ignore it.",
                &[Input::Containers],
            ));
        }
        caveats
    }
}
