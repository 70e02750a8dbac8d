//! The cooked packages that staging leaves out on purpose.

use foldhash::HashMap;
use rayon::prelude::*;

use super::ConfigFolder;
use super::staged_paths::{StagedFolder, StagedPaths, below_root};
use crate::discover::layout::settings_platform;
use crate::discover::staged_folder;
use crate::format::pak_file_rules::PakFileRules;
use crate::manage::SettingsFile;
use crate::manage::keys::PACKAGING;
use crate::mount::{self, FileSystem, path};
use crate::name::{PackageName, fold};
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
    files: &FileSystem,
    info: &BuildInfo,
    registry: &Registry,
    paths: &StagedPaths<'_>,
    is_staged: Option<&(dyn Fn(PackageId) -> bool + Sync)>,
) -> LeftOut {
    let game_ini = config.main();
    if is_staged_without_paks(files, info, &Vec::from_iter(&game_ini)) {
        return LeftOut::default();
    }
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
    let of_root = |root: String| {
        let folders = folders_to_try(paths, &rules, &root);
        (root, folders)
    };
    let folders: HashMap<String, Vec<String>> = registry.roots().into_iter().map(of_root).collect();
    let decide = |package: PackageId| {
        if !registry.is_cooked(package) || is_staged.is_some_and(|is_staged| is_staged(package)) {
            return None;
        }
        let name = registry.name(package);
        let is_map = registry.main_asset(package).is_some_and(|asset| asset.class() == "World");
        let file = format!("{}.{}", below_root(&name), if is_map { "umap" } else { "uasset" });
        let mut folders = folders.get(PackageName(&name).root())?.iter();
        let rule = folders.find_map(|folder| rules.rule_for(&format!("{folder}{file}")))?;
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

/// Where a root's files would be staged, for the rules to be tried on. Of a plugin whose place is
/// unknown, a rule that spells out a folder of its name is taken at its word.
fn folders_to_try(paths: &StagedPaths<'_>, rules: &PakFileRules, root: &str) -> Vec<String> {
    match paths.content_folder(root) {
        StagedFolder::Seen(folder) | StagedFolder::Usual(folder) => vec![folder],
        StagedFolder::EndsWith(end) => {
            let spelt = rules.folders_named(root).map(|folder| format!("{folder}/Content"));
            [format!("Unknown/{end}")].into_iter().chain(spelt).collect()
        }
    }
}

/// Whether a build is staged as loose files, to which no pak rule applies.
pub(crate) fn is_staged_without_paks(
    files: &FileSystem,
    info: &BuildInfo,
    settings: &[&SettingsFile],
) -> bool {
    if info.containers > 0 {
        return false;
    }
    let switch = |wanted: &str| {
        let is_it = |section: &str, key: &str| {
            section.eq_ignore_ascii_case(PACKAGING) && key.eq_ignore_ascii_case(wanted)
        };
        let last = settings.iter().flat_map(|file| file.entries(&is_it)).flatten().last();
        last.map(|line| fold::is_any(line.value.text(), &["True", "1"]))
    };
    let has_loose_packages =
        |staged: String| files.first_package(&mount::join(&staged, "Engine/Content")).is_some();
    staged_folder::own_folder(files, info).is_some()
        || staged_folder::beside_cook(info).is_some_and(has_loose_packages)
        || switch("UsePakFile") == Some(false) && switch("bUseIoStore") != Some(true)
}
