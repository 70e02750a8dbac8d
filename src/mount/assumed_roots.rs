//! Roots for content that no loaded plugin accounts for, as the game's own code would have to register them.

use std::collections::BTreeMap;

use super::plugin_discovery::name_of;
use super::{MountEngine, ancestors, join, path};
use crate::name::fold;
use crate::{Progress, Result};

/// By a folder that holds `Content`: the path below `Content` of one of its packages.
type ContentOwners = BTreeMap<String, String>;

impl MountEngine {
    /// Gives a root to all mounted content that lacks one. A plugin's name is that of its descriptor
    /// if one was found, or else what `name_root` makes of the name of its folder and of a package's
    /// path in it.
    pub(crate) fn assume_roots(&mut self, name_root: impl Fn(&str, &str) -> String) {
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
        self.register_roots(owners, name_root);
    }

    /// The same for the plugins in a cook's loose files, without listing them all. A cook has no
    /// `.uplugin` to find them by.
    pub(crate) fn assume_loose_plugin_roots(
        &mut self,
        name_root: impl Fn(&str, &str) -> String,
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
        self.register_roots(owners, name_root);
        Ok(())
    }

    fn register_roots(&mut self, owners: ContentOwners, name_root: impl Fn(&str, &str) -> String) {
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
            let name =
                known.or_else(beside).map_or_else(|| name_root(by_folder, &package), str::to_owned);
            self.register_root(&name, &content);
        }
    }
}

/// `("Game", "Maps/A")` for `Game/Content/Maps/A.umap`.
fn split_at_content(file: &str) -> Option<(String, String)> {
    let at = fold::find(file, "/Content/")?;
    Some((file[..at].to_owned(), path::stem(&file[at + "/Content/".len()..]).to_owned()))
}
