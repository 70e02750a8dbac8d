//! Numbers the packages that use shaders. Those that the registry lacks go by name.

use foldhash::HashMap;

use crate::name::fold;
use crate::registry::{PackageId, Registry};

pub(super) type UserId = u32;

pub(super) struct Users<'a> {
    registry: Option<&'a Registry>,
    pub names: Vec<String>,
    by_package: HashMap<PackageId, UserId>,
    by_name: HashMap<String, UserId>,
}

impl<'a> Users<'a> {
    pub fn new(registry: Option<&'a Registry>) -> Self {
        Self {
            registry,
            names: Vec::new(),
            by_package: HashMap::default(),
            by_name: HashMap::default(),
        }
    }

    pub fn id(&mut self, name: &str) -> UserId {
        if let Some(package) = self.listed(name) {
            return self.id_of_package(package, name);
        }
        *self.by_name.entry(name.to_ascii_lowercase()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() as UserId - 1
        })
    }

    pub fn id_of_package(&mut self, package: PackageId, name: &str) -> UserId {
        *self.by_package.entry(package).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() as UserId - 1
        })
    }

    pub fn find(&self, name: &str) -> Option<UserId> {
        match self.listed(name) {
            Some(package) => self.find_package(package),
            None => self.by_name.get(&name.to_ascii_lowercase()).copied(),
        }
    }

    pub fn find_package(&self, package: PackageId) -> Option<UserId> {
        self.by_package.get(&package).copied()
    }

    fn listed(&self, name: &str) -> Option<PackageId> {
        self.registry?.find(name)
    }

    /// Takes a package's name, or the path of its file on the machine that cooked. Such a path can
    /// hold a person's name, so nothing above its content folder is kept.
    pub fn id_of_asset(&mut self, asset: &str) -> Option<UserId> {
        let Some(path) =
            [".uasset", ".umap"].iter().find_map(|ending| fold::strip_suffix(asset, ending))
        else {
            return Some(self.id(asset));
        };
        let parts: Vec<&str> = path.split(['/', '\\']).collect();
        let is_content = |at: &usize| parts[*at].eq_ignore_ascii_case("Content");
        let name = |root: &str, at: usize| format!("/{root}/{}", parts[at + 1..].join("/"));
        let guess = |at: usize| {
            let is_plugin = parts[..at].iter().any(|part| fold::is_any(part, &["Plugins", "Mods"]));
            name(
                if is_plugin || parts[at - 1].eq_ignore_ascii_case("Engine") {
                    parts[at - 1]
                } else {
                    "Game"
                },
                at,
            )
        };
        let content_folders = || (1..parts.len()).rev().filter(is_content).take(4);
        let is_listed = |name: &String| self.listed(name).is_some();
        // A plugin's root can be named after a folder further up, as with `Interchange/Runtime/Content`.
        let others = |at: usize| {
            parts[..at].iter().rev().take(3).chain(&["Game"]).map(move |root| name(root, at))
        };
        let listed = content_folders()
            .flat_map(|at| [guess(at)].into_iter().chain(others(at)))
            .find(is_listed);
        Some(self.id(&listed.or_else(|| content_folders().next().map(guess))?))
    }
}
