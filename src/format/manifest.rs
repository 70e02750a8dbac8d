//! The lists that staging writes beside a game: `Manifest_UFSFiles_<Platform>.txt` and its like.

use crate::name::fold;

/// Which of a build's files a manifest lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ManifestKind {
    /// The game's own files, which go into its containers if it has any.
    Game,
    /// Programs, movies and all else that stays outside them.
    Loose,
}

impl ManifestKind {
    /// `None` for any other file, the lists of symbols and of what a device should delete included.
    pub fn of(file_name: &str) -> Option<Self> {
        let name = fold::strip_suffix(fold::strip_prefix(file_name, "Manifest_")?, ".txt")?;
        match name.split('_').next()? {
            list if list.eq_ignore_ascii_case("UFSFiles") => Some(Self::Game),
            list if list.eq_ignore_ascii_case("NonUFSFiles") => Some(Self::Loose),
            _ => None,
        }
    }
}

/// The listed paths, from the manifest's folder and with `/`. Each line has a path, a tab and a date.
pub(crate) fn paths(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter_map(|line| {
        let path = line.split('\t').next()?.trim().trim_matches('"').replace('\\', "/");
        let leaves_folder = path.starts_with('/') || path.contains(':') || path.contains("../");
        (!path.is_empty() && !leaves_folder).then_some(path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_its_path_unless_that_leaves_the_folder() {
        let text = "Game/A b.exe\t2024\n\"Engine\\B.dll\"\t2024\n\n../C\t1\nC:/D\t1\nE.ini";
        assert_eq!(Vec::from_iter(paths(text)), ["Game/A b.exe", "Engine/B.dll", "E.ini"]);
    }

    #[test]
    fn only_the_lists_of_staged_files_are_manifests() {
        let names = ["UFSFiles_Win64", "nonufsfiles", "DebugFiles_Win64", "ObsoleteUFSFiles"];
        let kinds = names.map(|name| ManifestKind::of(&format!("Manifest_{name}.txt")));
        assert_eq!(kinds, [Some(ManifestKind::Game), Some(ManifestKind::Loose), None, None]);
    }
}
