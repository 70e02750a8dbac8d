//! Roots for content that no loaded plugin accounts for, as the game's own code would have to register them.

use std::collections::BTreeMap;

use super::plugin_discovery::name_of;
use super::{MountEngine, ancestors, join, path};
use crate::format::iostore::package_id;
use crate::format::package::{self, zen, zen_ue4};
use crate::name::fold;
use crate::{Progress, Result};

/// How much of a package is read to learn its root.
const MAX_HEADER_BYTES: u64 = 1 << 20;

/// By a folder that holds `Content`: the path below `Content` of one of its packages.
type ContentOwners = BTreeMap<String, String>;

impl MountEngine {
    /// Gives a root to all mounted content that lacks one. A plugin's name is that of its descriptor
    /// if one was found, or else the root of its packages. `listed_root` is given the name of its folder
    /// and a package's path in it, and may know that root from a registry.
    pub(crate) fn assume_roots(&mut self, listed_root: impl Fn(&str, &str) -> Option<String>) {
        let mut owners = ContentOwners::new();
        for mount in &self.mounts {
            let mut last = "\0";
            for file in (0..mount.container.len()).map(|file| mount.container.file_path(file)) {
                if path::is_package_header(file)
                    && std::mem::replace(&mut last, path::folder(file)) != last
                {
                    owners.extend(split_at_content(&format!("{}{file}", mount.prefix)));
                }
            }
        }
        self.register_roots(owners, listed_root);
    }

    /// The same for the plugins in a cook's loose files, without listing them all. A cook has no
    /// `.uplugin` to find them by.
    pub(crate) fn assume_loose_plugin_roots(
        &mut self,
        listed_root: impl Fn(&str, &str) -> Option<String>,
        progress: &Progress,
    ) -> Result<()> {
        let project_path = self.project_game_path();
        let mut open = vec![
            "Engine/Plugins".to_owned(),
            join(&project_path, "Plugins"),
            join(&project_path, "Mods"),
        ];
        let mut owners = ContentOwners::new();
        if project_path.contains('/') {
            // The build is a plugin itself.
            open.push(project_path);
        }
        while let Some(folder) = open.pop() {
            progress.advance(0)?;
            let Some((files, real)) = self.real_path(&folder) else { continue };
            let entries = files.list(&real).unwrap_or_default();
            let folders =
                || entries.iter().filter(|entry| entry.is_folder && entry.link_target.is_none());
            match folders().find(|entry| entry.name.eq_ignore_ascii_case("Content")) {
                Some(content) => {
                    let package = files.first_package(&join(&real, &content.name));
                    let inside = package.map(|file| format!("{folder}{}", &file[real.len()..]));
                    owners.extend(inside.as_deref().and_then(split_at_content));
                }
                None => open.extend(folders().map(|entry| join(&folder, &entry.name))),
            }
        }
        self.register_roots(owners, listed_root);
        Ok(())
    }

    fn register_roots(
        &mut self,
        owners: ContentOwners,
        listed_root: impl Fn(&str, &str) -> Option<String>,
    ) {
        let described = self.mounted_files(|file| path::has_extension(file, "uplugin"));
        for (folder, package) in owners {
            let content = join(&folder, "Content");
            let mut served = self.roots.iter().filter_map(|(_, folder)| folder);
            if served.any(|known| known.trim_end_matches('/').eq_ignore_ascii_case(&content)) {
                continue;
            }
            drop(served);
            let known = self
                .plugins
                .iter()
                .find(|plugin| plugin.folder.eq_ignore_ascii_case(&folder))
                .map(|plugin| plugin.name.as_str());
            let beside = || {
                described
                    .iter()
                    .find(|file| path::folder(file).eq_ignore_ascii_case(&folder))
                    .map(|file| name_of(file))
            };
            let is_plugin = ancestors(&folder)
                .any(|above| fold::is_any(path::file_name(above), &["Plugins", "Mods"]));
            let by_folder = match path::file_name(&folder) {
                folder_name if is_plugin || folder_name.eq_ignore_ascii_case("Engine") => {
                    folder_name
                }
                _ => "Game",
            };
            let name = known
                .or_else(beside)
                .map(str::to_owned)
                .or_else(|| listed_root(by_folder, &package))
                .or_else(|| self.root_in_package(&folder, &package))
                .unwrap_or_else(|| by_folder.to_owned());
            self.register_root(&name, &content);
        }
    }

    /// The root that a package's own file shows. `package` is its path below the `Content` of `folder`.
    fn root_in_package(&self, folder: &str, package: &str) -> Option<String> {
        let find = |ending| self.find(&format!("{folder}/Content/{package}.{ending}"));
        let file = find("uasset").or_else(|| find("umap"))?;
        let start = file.read_start(MAX_HEADER_BYTES).unwrap_or_default();
        let root_of = |name: &str| {
            let root = fold::strip_suffix(name, package)?.strip_prefix('/')?.strip_suffix('/')?;
            (!root.contains('/')).then(|| root.to_owned())
        };
        let Some((id, _)) = file.chunk() else {
            let names = package::layout(&start).ok()?.names;
            let mut roots = (0..names.len()).filter_map(|at| root_of(names.entry(at)));
            // A header can also name the package of another root that has the same path.
            return roots.next().filter(|_| roots.next().is_none());
        };
        let read = if file.is_ue4_package_chunk() { zen_ue4::read } else { zen::read };
        let in_header = read(&start, id.owner()).ok().and_then(|header| root_of(&header.package));
        // Without its data there is still the chunk's id, against which a guess can be tested.
        in_header.or_else(|| {
            guessed_roots(folder)
                .find(|root| package_id(&format!("/{root}/{package}")) == id.owner())
        })
    }
}

/// `("Game", "Maps/A")` for `Game/Content/Maps/A.umap`.
fn split_at_content(file: &str) -> Option<(String, String)> {
    let at = fold::find(file, "/Content/")?;
    Some((file[..at].to_owned(), path::stem(&file[at + "/Content/".len()..]).to_owned()))
}

/// A plugin in `Interchange/Assets` may be called `Assets`, `InterchangeAssets` or `Interchange`.
fn guessed_roots(folder: &str) -> impl Iterator<Item = String> {
    let own = path::file_name(folder);
    let above = ancestors(folder).skip(1).map(path::file_name);
    let combined = above
        .flat_map(move |name| [name.to_owned(), format!("{name}{own}"), format!("{own}{name}")]);
    [own.to_owned()].into_iter().chain(combined)
}
