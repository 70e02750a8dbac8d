//! Turns edits into the ini lines that make them. A what-if is applied through these same lines.

use super::edits::{AssetEdit, Edits, RuleEdit, TypeEdit};
use crate::manage::rules::source::RuleSource;
use crate::manage::rules::{CookRule, PartialRules, SEPARATE_PRODUCTION_RULES};
use crate::manage::settings::keys::{ASSET_RULES, CUSTOM_RULES, MANAGER, PACKAGING, TYPES};
use crate::manage::settings::scan::custom_rule_for;
use crate::manage::settings::{AssetType, IniEntry, Scan, Settings, scan};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId};
use crate::registry::Registry;

const DEFAULT_FILE: &str = "Config/DefaultGame.ini";

/// Lines to append to one of the project's files.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct IniLines {
    /// `Config/DefaultGame.ini`, or a platform's own file where that would override it.
    pub file: String,
    /// Whole lines, each group under its section.
    pub text: String,
}

#[derive(Default)]
pub(crate) struct Export {
    pub files: Vec<IniLines>,
    /// Edits that were passed over, and why.
    pub problems: Vec<String>,
    /// Maps that were treated as primary assets, but that `DirectoriesToExclude` keeps the lines from registering.
    pub maps_left_out: usize,
}

struct Writer<'a> {
    registry: &'a Registry,
    settings: &'a Settings,
    export: Export,
}

/// `with_all_maps` says that the edits were tried with every map treated as a primary asset. The
/// lines then register those maps too, or the project would not give what was shown.
pub(crate) fn lines(
    edits: &Edits,
    with_all_maps: bool,
    settings: &Settings,
    registry: &Registry,
) -> Export {
    let mut writer = Writer { registry, settings, export: Export::default() };
    let mut types = edits.types.clone();
    if with_all_maps {
        writer.scan_all_maps(&mut types);
    }
    types.iter().for_each(|edit| writer.asset_type(edit));
    edits
        .assets
        .iter()
        .filter(|edit| !edit.id.is_a(PrimaryAssetId::LABEL))
        .for_each(|edit| writer.asset(edit));

    // Without this, a chunk id does nothing.
    let rules = edits
        .types
        .iter()
        .map(|edit| edit.rules)
        .chain(edits.assets.iter().map(|edit| edit.rules))
        .chain(edits.labels.iter().map(|edit| edit.rules));
    if !settings.generate_chunks
        && !registry.is_chunked()
        && rules.into_iter().any(|rules| rules.chunk.flatten() > Some(0))
    {
        let text = &mut writer.file(None).text;
        text.push_str(&format!(
            "{}[{PACKAGING}]\nbGenerateChunks=True\nbGenerateNoChunks=False\n",
            if text.is_empty() { "" } else { "\n" }
        ));
    }
    writer.export
}

/// Quotes text from a build or a what-if, escaped so that it cannot close the quotes or end the
/// line.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
    )
}

fn object_path(text: &str) -> String {
    let path = ObjectPath::parse(text);
    format!("{}.{}", path.package, path.short_name())
}

fn flag(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

impl Writer<'_> {
    /// The file in which to change what `source` wrote.
    fn file(&mut self, source: Option<&RuleSource>) -> &mut IniLines {
        let file = match source {
            Some(RuleSource::Setting { file, .. }) if self.settings.later_files.contains(file) => {
                file
            }
            _ => DEFAULT_FILE,
        };
        let files = &mut self.export.files;
        let at = files.iter().position(|lines| lines.file == file).unwrap_or_else(|| {
            let at = if file == DEFAULT_FILE { 0 } else { files.len() };
            files.insert(at, IniLines { file: file.to_owned(), text: String::new() });
            at
        });
        &mut files[at]
    }

    fn replace(&mut self, key: &str, old: &[&IniEntry], new: &str) {
        let text = &mut self.file(old.last().map(|old| &old.source)).text;
        if text.is_empty() {
            text.push_str(&format!("[{MANAGER}]\n"));
        }
        // A type that a Game Feature brings has no line to remove.
        text.extend(
            old.iter()
                .filter(|old| !old.text.is_empty())
                .map(|old| format!("-{key}={}\n", old.text)),
        );
        text.push_str(&format!("+{key}={new}\n"));
    }

    fn rules(&self, rules: PartialRules) -> String {
        let cook_rule = match (rules.cook_rule, self.registry.version < SEPARATE_PRODUCTION_RULES) {
            (None, _) => "Unknown",
            (Some(CookRule::ProductionNeverCook), true) => "DevelopmentCook",
            (Some(CookRule::DevelopmentAlwaysProductionNeverCook), true) => "DevelopmentAlwaysCook",
            (Some(rule), _) => rule.name(),
        };
        let (priority, chunk) = (rules.priority.map_or(-1, i64::from), rules.chunk.unwrap_or(-1));
        format!(
            "Rules=(Priority={priority},ChunkId={chunk},bApplyRecursively={},CookRule={cook_rule})",
            flag(!rules.non_recursive)
        )
    }

    /// Widens the scan for maps to the project's folders that hold one, and to each of the engine's maps.
    fn scan_all_maps(&mut self, types: &mut Vec<TypeEdit>) {
        let (registry, known) = (self.registry, self.settings.asset_type(PrimaryAssetId::MAP));
        let edit =
            types.iter().rposition(|edit| edit.name.eq_ignore_ascii_case(PrimaryAssetId::MAP));
        let edited = edit.and_then(|at| types[at].scan.clone());
        let before = edited.or_else(|| known.map(|known| known.scan.clone()));
        let new = || Scan { base_class: "/Script/Engine.World".to_owned(), ..Scan::default() };
        let mut scan = before.clone().unwrap_or_else(new);

        let mut maps: Vec<String> =
            scan::maps(registry).map(|map| registry.name(map).into_owned()).collect();
        // Parent folders come first, since scanning one covers its subfolders.
        maps.sort_by_cached_key(|map| (map.matches('/').count(), map.to_ascii_lowercase()));
        let by_features = known.map_or(&[][..], |known| &known.feature_scans);
        for map in &maps {
            if scan::is_excluded(self.settings, map) {
                self.export.maps_left_out += 1;
            } else if by_features
                .iter()
                .chain([&scan])
                .any(|scan| scan::is_in_scan(self.settings, scan, map))
            {
                continue;
            } else if PackageName(map).is_under("/Engine") {
                scan.specific_assets.push(map.clone());
            } else {
                scan.directories.push(PackageName(map).folder().to_owned());
            }
        }
        match edit {
            _ if before.as_ref() == Some(&scan) || maps.is_empty() => {}
            Some(at) => types[at].scan = Some(scan),
            None => types.push(TypeEdit {
                name: PrimaryAssetId::MAP.to_owned(),
                scan: Some(scan),
                rules: RuleEdit::default(),
            }),
        }
    }

    fn asset_type(&mut self, TypeEdit { name, scan, rules }: &TypeEdit) {
        let old: Option<&AssetType> = self.settings.asset_type(name);
        let Some(scan) = scan.as_ref().or(old.map(|old| &old.scan)) else {
            return self.export.problems.push(format!("there is no primary asset type {name}, and the edit does not say where to look for one"));
        };
        let list = |items: Vec<String>| {
            if items.is_empty() { String::new() } else { format!("({})", items.join(",")) }
        };
        let base_class = if scan.base_class.is_empty() {
            String::new()
        } else {
            format!("AssetBaseClass={},", quoted(&scan.base_class))
        };
        let entry = format!(
            "(PrimaryAssetType={},{base_class}bHasBlueprintClasses={},bIsEditorOnly={},Directories={},SpecificAssets={},{})",
            quoted(old.map_or(name, |old| &old.name)),
            flag(scan.blueprints),
            flag(old.is_some_and(|old| old.is_editor_only)),
            list(scan.directories.iter().map(|path| format!("(Path={})", quoted(path))).collect()),
            list(scan.specific_assets.iter().map(|path| quoted(&object_path(path))).collect()),
            self.rules(rules.over(old.map(|old| old.rules).unwrap_or_default())),
        );
        self.replace(TYPES, old.map(|old| &old.written).as_slice(), &entry);
    }

    fn asset(&mut self, AssetEdit { id, rules }: &AssetEdit) {
        let (registry, settings) = (self.registry, self.settings);
        let tagged = || registry.primaries.package(registry.primaries.find(id)?);
        let guessed = || {
            registry.find(id.name()).or_else(|| {
                registry.packages().find(|&package| {
                    PackageName(&registry.name(package))
                        .short_name()
                        .eq_ignore_ascii_case(id.name())
                })
            })
        };
        let has_custom = settings.custom_rules.iter().any(|rule| id.is_a(&rule.asset_type));
        let package = has_custom.then(|| tagged().or_else(guessed)).flatten();

        // A matching custom rule discards the asset's own, so only a later custom rule can change it.
        if let Some((package, custom)) = package.and_then(|package| {
            Some((package, custom_rule_for(registry, settings, id, Some(package))?))
        }) {
            let (asset_type, package_filter) =
                (quoted(id.asset_type()), quoted(&format!("{}.", registry.name(package))));
            let entry = format!(
                "(PrimaryAssetType={asset_type},FilterDirectory=(Path={package_filter}),FilterString=\"\",{})",
                self.rules(rules.over(custom.rules))
            );
            let text = &mut self.file(Some(&custom.written.source)).text;
            let section = if text.is_empty() { format!("[{MANAGER}]\n") } else { String::new() };
            return text.push_str(&format!("{section}.{}={entry}\n", CUSTOM_RULES));
        }
        let old = settings.asset_rules.get(id).map_or(&[][..], Vec::as_slice);
        let entry = format!(
            "(PrimaryAssetId={},{})",
            quoted(id.as_str()),
            self.rules(rules.over(old.last().map(|old| old.0).unwrap_or_default()))
        );
        self.replace(ASSET_RULES, &old.iter().map(|old| &old.1).collect::<Vec<_>>(), &entry);
    }
}
