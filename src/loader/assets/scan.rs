//! The ways in which primary assets become known.

use std::sync::Arc;

use super::{AssetData, AssetManager, BundleData, Dictionary, RegisteredAsset};
use crate::loader::SoftObjectPath;
use crate::manage::{FileKind, Management, Scan, Settings, SettingsFile};
use crate::name::{PackageName, PrimaryAssetId, fold};
use crate::registry::{AssetFilter, Registry};
use crate::{Error, Result};

impl Dictionary {
    fn insert(&mut self, id: PrimaryAssetId, entry: RegisteredAsset) {
        let key = |entry: &RegisteredAsset| entry.path().package().to_ascii_lowercase();
        if let Some(old) =
            self.entries.get(&id).map(key).filter(|old| self.by_package.get(old) == Some(&id))
        {
            self.by_package.remove(&old);
        }
        if !entry.path().is_null() {
            self.by_package.entry(key(&entry)).or_insert_with(|| id.clone());
        }
        self.entries.insert(id, entry);
    }

    fn note_scanned(&mut self, asset_type: &str) {
        if !super::bundles::has(&self.scanned_types, asset_type) {
            self.scanned_types.push(asset_type.to_owned());
        }
    }

    /// Returns how many fit, and a sentence for each that has another package's id.
    fn scan(&mut self, asset_type: &str, scan: &Scan, excluded: &[String]) -> (usize, Vec<String>) {
        self.note_scanned(asset_type);
        let (registry, mut count, mut problems) = (self.registry.clone(), 0, Vec::new());
        for (id, data) in find(&registry, asset_type, scan) {
            let path = data.path();
            let is_excluded =
                |folder: &String| !folder.is_empty() && fold::contains(path.package(), folder);
            match self.entries.get(&id).map(RegisteredAsset::path) {
                _ if excluded.iter().any(is_excluded) => {}
                Some(first) if !first.package().eq_ignore_ascii_case(path.package()) => {
                    problems
                        .push(format!("{path} is passed over, since {first} has the id {id} too"));
                }
                // The first type that finds an asset without an id keeps it.
                _ if self.at_path(&path).is_some_and(|(other, _)| *other != id) => {}
                _ => {
                    self.insert(id, RegisteredAsset::OnDisk(data));
                    count += 1;
                }
            }
        }
        (count, problems)
    }
}

/// An asset with an id in its tags is accepted without checking its class. One without an id is
/// named after itself, if its class fits.
fn find(
    registry: &Arc<Registry>,
    asset_type: &str,
    scan: &Scan,
) -> Vec<(PrimaryAssetId, AssetData)> {
    let in_paths =
        scan.directories.iter().fold(AssetFilter::new(), |filter, folder| filter.under(folder));
    let in_paths =
        scan.specific_assets.iter().fold(in_paths, |filter, asset| filter.package(asset));
    if in_paths == AssetFilter::new() {
        return Vec::new();
    }
    let of_class = if scan.blueprints { AssetFilter::blueprint_of } else { AssetFilter::kind_of };
    let fitting = registry.query(&of_class(in_paths.clone(), &scan.base_class));
    let fitting: foldhash::HashSet<u32> = fitting.into_iter().map(|asset| asset.index()).collect();
    let identify = |asset: crate::registry::Asset<'_>| {
        let (data, name) = (AssetData::new(registry, asset), asset.package_name());
        let is_main = registry.main_asset(registry.find(&name)?)?.index() == asset.index();
        let is_map = asset_type.eq_ignore_ascii_case(PrimaryAssetId::MAP);
        let guessed = || {
            let asset_name = if is_map { &name } else { PackageName(&name).short_name() };
            let fits = fitting.contains(&asset.index()) && asset.class() != "ObjectRedirector";
            fits.then(|| PrimaryAssetId::new(asset_type, asset_name))
        };
        let id = data.tagged_id().or_else(guessed)?;
        (is_main && id.is_a(asset_type) && !PackageName(&name).is_generated()).then_some((id, data))
    };
    registry.query(&in_paths).into_iter().filter_map(identify).collect()
}

impl AssetManager {
    /// Makes the registry's assets of a type known, and returns how many there are in those places.
    pub fn scan_paths(&self, asset_type: &str, scan: &Scan) -> usize {
        self.known().scan(asset_type, scan, &[]).0
    }

    /// Scans for the types, and takes the redirects, that the text of a `DefaultGame.ini` lists.
    /// Returns a sentence for each line that was ignored and each id that two assets have.
    pub fn apply_settings(&self, game_ini: &str) -> Vec<String> {
        let text = game_ini.trim_start_matches('\u{feff}').to_owned();
        let (settings, mut problems) = Settings::read(&[SettingsFile {
            path: "DefaultGame.ini".to_owned(),
            text,
            kind: FileKind::Main,
        }]);
        let mut known = self.known();
        for listed in &settings.types {
            problems
                .extend(known.scan(&listed.name, &listed.scan, &settings.excluded_directories).1);
        }
        known.redirects = settings.redirects;
        problems
    }

    /// Takes every id that has a package, and the redirects.
    pub(crate) fn adopt(&self, management: &Management) {
        let mut known = self.known();
        let registry = known.registry.clone();
        known.redirects = management.settings().redirects.clone();
        for primary in
            management.primary_assets().filter(|&primary| management.is_games_id(primary))
        {
            if let Some(asset) =
                management.package(primary).and_then(|package| registry.main_asset(package))
            {
                let id = management.id(primary);
                known.note_scanned(id.asset_type());
                known.insert(id.clone(), RegisteredAsset::OnDisk(AssetData::new(&registry, asset)));
            }
        }
    }

    /// Makes a primary asset at run time. Its `path` may be null. A repeat replaces path and bundles,
    /// and leaves what is loaded as it is. It fails for a type that was scanned from disk.
    pub fn add_dynamic_asset(
        &self,
        id: PrimaryAssetId,
        path: SoftObjectPath,
        bundles: BundleData,
    ) -> Result<()> {
        let mut known = self.known();
        if super::bundles::has(&known.scanned_types, id.asset_type()) {
            let cause =
                "its type is scanned from disk; give a dynamic asset a type of its own".to_owned();
            return Err(Error::Refused { path: id.to_string(), cause });
        }
        known.insert(id, RegisteredAsset::Dynamic(path, bundles));
        Ok(())
    }
}
