//! The cooked packages that staging leaves out on purpose.

use foldhash::HashMap;
use rayon::prelude::*;

use super::ConfigFolder;
use crate::discover::layout::settings_platform;
use crate::format::pak_file_rules::PakFileRules;
use crate::mount::{MountEngine, path};
use crate::name::PackageName;
use crate::problem::Problem;
use crate::registry::{PackageId, Registry};
use crate::{BuildInfo, Error};

/// The engine's own rule, which keeps its largest textures off phones. A project can add to the
/// section or clear it.
const ENGINE_RULES: &str = r#"[ExcludeContentForMobile]
Platforms="Android,iOS,tvOS"
bExcludeFromPaks=true
+Files=".../Engine/Content/EngineMaterials/DefaultBloomKernel.*"
+Files=".../Engine/Content/EngineMaterials/*DefaultCalibration*"
"#;

/// By package: the rule that leaves it out, in a few words.
pub(super) type LeftOut = HashMap<PackageId, String>;

/// `is_staged` tells whether the containers hold a package; it is `None` if there are none. What
/// they hold was not left out, whatever a rule says.
pub(super) fn left_out(
    config: &mut ConfigFolder<'_>,
    info: &BuildInfo,
    registry: &Registry,
    mounts: &MountEngine,
    is_staged: Option<&(dyn Fn(PackageId) -> bool + Sync)>,
) -> LeftOut {
    let layers = config.layers("PakFileRules");
    let files: Vec<_> = layers.iter().filter_map(|path| config.read_if_sound(path)).collect();
    let garbled =
        files.iter().filter_map(|file| Problem::of_encoding(&file.path, file.text.as_bytes()));
    config.problems.extend(garbled);
    let texts: Vec<&str> =
        [ENGINE_RULES].into_iter().chain(files.iter().map(|file| file.text.as_str())).collect();
    let rules = match PakFileRules::read(
        &texts,
        settings_platform(&info.platform),
        registry.is_chunked(),
    ) {
        Ok(rules) if rules.excludes_anything() => rules,
        Ok(_) => return LeftOut::default(),
        Err(source) => {
            let path = files.last().map(|file| file.path.clone()).unwrap_or_default();
            config
                .problems
                .push(Problem::of(&Error::Format { path, source }).after("Passed over: "));
            return LeftOut::default();
        }
    };
    let decide = |package: PackageId| {
        if !registry.is_cooked(package) || is_staged.is_some_and(|is_staged| is_staged(package)) {
            return None;
        }
        let rule = rules.rule_for(&header_file(registry, mounts, package))?;
        let words = || match rule.file.checked_sub(1) {
            Some(file) => format!(
                "[{}] in {}",
                rule.name,
                path::file_name(path::without_container(&files[file].path))
            ),
            None => "the engine's default for mobile platforms".to_owned(),
        };
        // Only the containers can tell whether a rule for some configurations applied.
        (rule.excludes && (is_staged.is_some() || !rule.depends_on_target))
            .then(|| (package, words()))
    };
    let packages = (0..registry.packages().len() as u32).into_par_iter().map(PackageId);
    packages.filter_map(decide).collect::<Vec<_>>().into_iter().collect()
}

/// The path from the root of the game at which a package's header is staged.
fn header_file(registry: &Registry, mounts: &MountEngine, package: PackageId) -> String {
    let is_map = registry.main_asset(package).is_some_and(|asset| asset.class() == "World");
    let stem = staged_stem(mounts, &registry.name(package));
    format!("{stem}.{}", if is_map { "umap" } else { "uasset" })
}

/// The same without an extension.
pub(crate) fn staged_stem(mounts: &MountEngine, package: &str) -> String {
    let root = PackageName(package).root();
    match mounts.roots().file_path(package) {
        Some(path) => path::from_root(&path).into_owned(),
        // Of a plugin whose files are not at hand, only the last folders are known.
        None => {
            format!("Plugins/{root}/Content{}", package.get(root.len() + 1..).unwrap_or_default())
        }
    }
}
