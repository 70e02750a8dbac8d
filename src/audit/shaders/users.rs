//! Numbers the packages that use shaders. Some are not in the registry, so they go by name.

use foldhash::HashMap;

use crate::name::fold;
use crate::registry::Registry;

pub(super) type UserId = u32;

pub(super) struct Users<'a> {
    registry: Option<&'a Registry>,
    pub names: Vec<String>,
    by_name: HashMap<String, UserId>,
}

impl<'a> Users<'a> {
    pub fn new(registry: Option<&'a Registry>) -> Self {
        Self { registry, names: Vec::new(), by_name: HashMap::default() }
    }

    pub fn id(&mut self, package: &str) -> UserId {
        *self.by_name.entry(package.to_ascii_lowercase()).or_insert_with(|| {
            self.names.push(package.to_owned());
            self.names.len() as UserId - 1
        })
    }

    pub fn find(&self, package: &str) -> Option<UserId> {
        self.by_name.get(&package.to_ascii_lowercase()).copied()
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
        let is_listed =
            |name: &String| self.registry.is_some_and(|registry| registry.find(name).is_some());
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
