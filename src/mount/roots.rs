//! Root paths, which turn files into package names and back.

use super::path;
use crate::name::fold;

/// The roots of a game, such as `/Game/` for `<Project>/Content/`. A later one is tried first.
#[derive(Clone, Debug)]
pub struct RootPaths(Vec<Root>);

#[derive(Clone, Debug)]
struct Root {
    /// With a slash at both ends.
    name: String,
    /// From the root of the game, ending in `/`. Native code has none.
    folder: Option<String>,
    read_only: bool,
}

fn slashed(root: &str) -> String {
    format!("/{}/", root.trim_matches('/'))
}

impl RootPaths {
    pub(super) fn new(project: &str) -> Self {
        let root = |name: &str, folder: Option<String>, read_only| Root {
            name: slashed(name),
            folder,
            read_only,
        };
        Self(vec![
            root("Script", None, true),
            root("Temp", Some(format!("{project}/Saved/")), true),
            root("Config", Some(format!("{project}/Config/")), true),
            root("Engine", Some("Engine/Content/".to_owned()), false),
            root("Game", Some(format!("{project}/Content/")), false),
        ])
    }

    /// Returns the root as it is spelt from now on.
    pub(super) fn register(&mut self, root: &str, folder: &str) -> String {
        let (name, folder) = (slashed(root), Some(path::as_folder(&path::from_root(folder))));
        self.0.retain(|other| (&other.name, &other.folder) != (&name, &folder));
        self.0.push(Root { name: name.clone(), folder, read_only: false });
        name
    }

    pub(super) fn unregister(&mut self, root: &str) -> Option<String> {
        let name = slashed(root);
        self.0
            .extract_if(.., |other| other.name.eq_ignore_ascii_case(&name))
            .last()
            .map(|removed| removed.name)
    }

    /// Each root with its folder, in the order in which they are tried. `/Script/` has no folder.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.0.iter().rev().map(|root| (root.name.as_str(), root.folder.as_deref()))
    }

    /// Whether a package lies under `/Script/`, `/Temp/` or `/Config/`, where no asset is saved.
    pub fn is_read_only(&self, package: &str) -> bool {
        self.0
            .iter()
            .rev()
            .find(|root| fold::strip_prefix(package, &root.name).is_some())
            .is_some_and(|root| root.read_only)
    }

    /// The package that a file belongs to; `None` if no root covers it.
    pub fn package_name(&self, file: &str) -> Option<String> {
        let file = path::from_root(file);
        let stem = path::split_package(&file).0;
        self.iter().find_map(|(name, folder)| {
            Some(format!("{name}{}", fold::strip_prefix(stem, folder?)?))
        })
    }

    /// A package's file, without its extension; `None` for native code or an unknown root.
    pub fn file_path(&self, package: &str) -> Option<String> {
        self.files_of(package).next()
    }

    /// Several folders can serve one root.
    pub(super) fn files_of(&self, package: &str) -> impl Iterator<Item = String> {
        self.iter().filter_map(move |(name, folder)| {
            Some([path::ROOT, folder?, fold::strip_prefix(package, name)?].concat())
        })
    }
}
