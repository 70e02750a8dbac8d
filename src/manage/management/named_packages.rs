//! Looks up the packages that the settings name, and the lines that name them.

use super::Management;
use crate::manage::CookReason;
use crate::manage::settings::named_assets::{NamedAsset, SettingLine};
use crate::registry::PackageId;

impl Management {
    /// The lines of the settings that name a package or its folder, by their reason, and those that
    /// name the package first.
    pub fn settings_naming(&self, package: PackageId) -> Vec<SettingLine> {
        let named = &self.plan.named;
        let by_name = named.by_package.get(&package).into_iter().flatten().copied();
        let indices = by_name.chain(named.folders_with(&self.registry, package));
        let mut lines = Vec::from_iter(indices.map(|index| named.all[index].setting.clone()));
        lines.sort_by_key(|line| line.reason);
        lines
    }

    /// The key of a setting that names a package here, and does not in `later`.
    pub(crate) fn setting_that_stopped_naming(
        &self,
        package: PackageId,
        later: &Self,
    ) -> Option<&str> {
        let named = &self.plan.named;
        let by_name = named.by_package.get(&package).into_iter().flatten().copied();
        let is_kept = |line: &NamedAsset| {
            later.plan.named.all.iter().any(|other| {
                other.setting.key == line.setting.key && other.path.eq_ignore_ascii_case(&line.path)
            })
        };
        // Without its own settings, the later build would seem to have dropped them all.
        let is_comparable = |line: &NamedAsset| {
            later.plan.named.all.iter().any(|other| other.setting.reason == line.setting.reason)
                || line.setting.reason == CookReason::Setting && !later.inputs.files.is_empty()
        };
        let mut lines = by_name
            .chain(named.folders_with(&self.registry, package))
            .map(|index| &named.all[index]);
        lines
            .find(|line| !line.setting.key.is_empty() && is_comparable(line) && !is_kept(line))
            .map(|line| &*line.setting.key)
    }

    /// Every file of settings that was read, lowest first.
    pub(crate) fn settings_files(&self) -> &[crate::manage::SettingsFile] {
        &self.inputs.files
    }

    /// Whether the cook's list of settings was read, which alone has the engine's own.
    pub(crate) fn has_cooks_list(&self) -> bool {
        self.inputs.files.iter().any(|file| file.kind.is_cooks_list())
    }

    /// The cooked packages that settings name, ascending.
    pub(crate) fn named_packages(&self) -> Vec<PackageId> {
        let (registry, named) = (&*self.registry, &self.plan.named);
        let searched =
            registry.packages().take(if named.folders.is_empty() { 0 } else { usize::MAX });
        let in_folders =
            searched.filter(|&package| named.folders_with(registry, package).next().is_some());
        let all = named.by_package.keys().copied().chain(in_folders);
        let mut packages: Vec<PackageId> = all.filter(|&package| registry.ships(package)).collect();
        packages.sort_unstable();
        packages.dedup();
        packages
    }
}
