//! Reads the uncooked assets that hold rules which no registry records: labels and Game Features.

use std::cell::LazyCell;

use bytes::Bytes;
use foldhash::HashMap;

use super::source_project::SourceProject;
use crate::manage::{GameFeature, LabelAsset, LabelAssets};
use crate::mount::{FileSystem, MountEngine, path};
use crate::name::{PackageName, PrimaryAssetId, fold};
use crate::problem::Problem;
use crate::registry::{PackageId, Registry};
use crate::{BuildInfo, BuildKind, Error, FormatError, Progress, Result};

/// Lyra's label, which lists some thousands of assets, has half a megabyte.
const MAX_ASSET_BYTES: u64 = 256 << 20;

pub(super) struct SourceAssets<'a> {
    pub files: &'a FileSystem,
    pub info: &'a BuildInfo,
    pub project: &'a SourceProject,
    pub mounts: &'a MountEngine,
    pub registry: &'a Registry,
    pub progress: &'a Progress,
    /// One for each asset that was found but could not be read.
    pub problems: Vec<Problem>,
}

impl SourceAssets<'_> {
    /// The labels whose uncooked files are found.
    pub fn labels(&mut self) -> Result<LabelAssets> {
        let Self { files, project, registry, progress, .. } = *self;
        // The package of a label that was not cooked may be pruned from the registry, and only its name left.
        let by_name = LazyCell::new(|| -> HashMap<String, String> {
            let walk = |(root, folder): &(String, String)| {
                let found = files
                    .walk(folder, |_| true, progress)
                    .map(|(found, _)| found)
                    .unwrap_or_default();
                let package =
                    |file: String| format!("{root}{}", path::stem(&file[folder.len() + 1..]));
                found.into_iter().map(package).collect::<Vec<_>>()
            };
            let packages = project.content_folders.iter().flat_map(walk);
            packages
                .map(|package| (path::file_name(&package).to_ascii_lowercase(), package))
                .collect()
        });
        let (primaries, mut labels) = (&registry.primaries, LabelAssets::default());
        for label in
            primaries.indices().filter(|&primary| primaries.id(primary).is_a(PrimaryAssetId::LABEL))
        {
            let id = primaries.id(label);
            let listed =
                primaries.package(label).map(|package| registry.name(package).into_owned());
            let Some(package) =
                listed.or_else(|| by_name.get(&id.name().to_ascii_lowercase()).cloned())
            else {
                continue;
            };
            let parse = |bytes: &[u8], file| LabelAsset::read(bytes, &package, file);
            let read =
                self.read(&package, parse, ". This label's rules are inferred from the cook")?;
            labels.extend(read.map(|asset| (id.clone(), asset)));
        }
        Ok(labels)
    }

    /// The enabled Game Features whose uncooked data assets are found.
    pub fn game_features(&mut self) -> Result<Vec<GameFeature>> {
        let Self { project, registry, info, .. } = *self;
        let is_root = |name: &str| {
            let mut roots = project.content_folders.iter().map(|(root, _)| root.trim_matches('/'));
            fold::is_any(name, &["Game", "Engine"])
                || roots.any(|root| root.eq_ignore_ascii_case(name))
        };
        // A game may derive a class of its own for them.
        let is_data: Vec<bool> = registry
            .class_names()
            .iter()
            .map(|class| fold::contains(class, "GameFeatureData"))
            .collect();
        let holds_data = |&package: &PackageId| {
            registry.main_asset(package).is_some_and(|asset| is_data[asset.class_index()])
        };
        let searched =
            registry.packages().take(if is_data.contains(&true) { usize::MAX } else { 0 });
        let mut features = Vec::new();
        for package in searched.filter(holds_data).filter(|&package| registry.is_cooked(package)) {
            let package = registry.name(package);
            // A feature that was cooked was enabled, by the project or by its target.
            if info.kind == BuildKind::Editor && project.disables(PackageName(&package).root()) {
                continue;
            }
            let parse = |bytes: &[u8], file| GameFeature::read(bytes, &package, file, &is_root);
            features.extend(self.read(
                &package,
                parse,
                ". This Game Feature's own types to scan are left out",
            )?);
        }
        Ok(features)
    }

    /// `None` if the file is not there or is faulty. A fault is noted, with its `consequence`.
    fn read<T>(
        &mut self,
        package: &str,
        parse: impl FnOnce(&[u8], String) -> Result<T, FormatError>,
        consequence: &str,
    ) -> Result<Option<T>> {
        let parsed = self.bytes_of(package).map(|read| {
            let (bytes, file) = read?;
            parse(&bytes, file.clone()).map_err(|source| Error::Format { path: file, source })
        });
        match parsed.transpose() {
            Err(Error::Cancelled) => Err(Error::Cancelled),
            Err(error) => {
                self.problems.push(Problem::of(&error).then(consequence));
                Ok(None)
            }
            read => read,
        }
    }

    /// An uncooked package's content, and its file as shown to a user.
    fn bytes_of(&self, package: &str) -> Option<Result<(Bytes, String)>> {
        if self.info.kind == BuildKind::Editor {
            let file = self.mounts.find_package(package)?;
            return Some(
                file.read_start(MAX_ASSET_BYTES).map(|bytes| (bytes.into(), file.describe())),
            );
        }
        let file = self.project.paths_of(package).find(|file| self.files.has_file(file))?;
        let read = |file: crate::mount::Handle| {
            Ok((file.read_all(MAX_ASSET_BYTES, self.progress)?, file.name()))
        };
        Some(self.files.open(&file).and_then(read))
    }
}
