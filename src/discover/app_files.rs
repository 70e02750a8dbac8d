//! Tells which files make up one app: an apk and its obbs, a set of obbs, an aab or an ipa.

use std::collections::BTreeMap;

use crate::Progress;
use crate::mount::{self, Archive, FileSystem, path};
use crate::name::fold;

/// How Android's compiled XML starts.
const BINARY_XML: &[u8] = &[3, 0, 8, 0];
const MAX_MANIFEST_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AppFiles {
    /// The file that stands for the app, and below whose path the game is shown.
    pub file: String,
    /// The obbs on which it draws, lowest first. `file` may be one of them.
    pub obbs: Vec<String>,
}

impl AppFiles {
    pub fn is_ios(&self) -> bool {
        path::has_extension(&self.file, "ipa")
    }
}

/// What an obb's name says: `main.3.com.studio.game.obb`, or as staged, `Android.patch.obb`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ObbName {
    /// Its place among the obbs of one app: main, patch, and then the overflows.
    pub layer: u32,
    /// Only a name for the store has one.
    pub version: Option<u64>,
    /// The app's id, or whatever else the obbs of one app have in common.
    app: String,
}

impl ObbName {
    const MAIN: u32 = 0;

    pub fn of(file: &str) -> Self {
        let name = path::file_name(file).to_ascii_lowercase();
        let stem = path::stem(name.strip_suffix(".png").unwrap_or(&name));
        let layer_of = |word: &str| match word {
            "main" => Some(Self::MAIN),
            "patch" => Some(1),
            "overflow" => Some(2),
            _ => word.strip_prefix("overflow")?.parse::<u32>().ok()?.checked_add(2),
        };
        let for_store = || {
            let (word, rest) = stem.split_once('.')?;
            let (version, app) = rest.split_once('.')?;
            Some((layer_of(word)?, Some(version.parse().ok()?), app))
        };
        let as_staged = || {
            let (app, word) = stem.rsplit_once('.').unwrap_or(("", stem));
            Some((layer_of(word)?, None, app))
        };
        let (layer, version, app) =
            for_store().or_else(as_staged).unwrap_or((Self::MAIN, None, stem));
        Self { layer, version, app: app.to_owned() }
    }
}

/// The obbs in a folder, a set for each app and each version of its main obb.
pub(super) fn obb_sets(files: &FileSystem, folder: &str) -> Vec<Vec<String>> {
    let entries = files.list(folder).unwrap_or_default().into_iter();
    let mut obbs: Vec<(ObbName, String)> = entries
        .filter(|entry| !entry.is_folder && !entry.name.starts_with('.'))
        .filter(|entry| path::is_obb(&entry.name))
        .map(|entry| (ObbName::of(&entry.name), mount::join(folder, &entry.name)))
        .collect();
    obbs.sort();
    // By app and version, then by layer. The main obbs sort first, so each has its set by the time
    // that the others look for one.
    let mut sets = BTreeMap::<(String, Option<u64>), BTreeMap<u32, String>>::new();
    for (ObbName { layer, version, app }, file) in obbs {
        let own = (app.clone(), version);
        // A patch may be newer than its main obb, and then replaces the earlier patches.
        let earlier = sets.range((app, None)..=own.clone()).next_back().map(|(key, _)| key.clone());
        let key = earlier.filter(|_| layer != ObbName::MAIN).unwrap_or(own);
        sets.entry(key).or_default().insert(layer, file);
    }
    sets.into_values().map(|set| set.into_values().collect()).collect()
}

/// The last of some [sets](obb_sets), if they are versions of one app.
pub(super) fn latest<'a>(sets: &[&'a Vec<String>]) -> Option<&'a Vec<String>> {
    let app = |set: &Vec<String>| ObbName::of(&set[0]).app;
    sets.last().copied().filter(|last| sets.iter().all(|set| app(set) == app(last)))
}

/// Those of `sets` that an apk could use. One that has a main obb inside uses no other.
pub(super) fn sets_for_apk<'a>(
    apk: &Archive,
    has_game_inside: bool,
    sets: &'a [Vec<String>],
) -> Vec<&'a Vec<String>> {
    let manifest = std::cell::LazyCell::new(|| {
        let entry = apk.entries().find(|entry| entry.path == "AndroidManifest.xml")?;
        let bytes = entry.file.read_all(MAX_MANIFEST_BYTES, &Progress::default()).ok()?;
        bytes.starts_with(BINARY_XML).then(|| bytes.to_ascii_lowercase())
    });
    let fits = |set: &&Vec<String>| {
        let name = ObbName::of(&set[0]);
        let is_other_app = || manifest.as_ref().is_some_and(|xml| !has_string(xml, &name.app));
        !(has_game_inside && name.layer == ObbName::MAIN
            || name.version.is_some() && is_other_app())
    };
    sets.iter().filter(fits).collect()
}

/// Whether compiled XML has this string. It stores each with a 0 after it, in UTF-16 or UTF-8.
fn has_string(xml: &[u8], text: &str) -> bool {
    let narrow = format!("{text}\0");
    let wide: Vec<u8> = narrow.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [narrow.as_bytes(), &wide].iter().any(|bytes| memchr::memmem::find(xml, bytes).is_some())
}

/// Whether it is the copy of an apk that serves its files to a developer's machine.
pub(super) fn is_file_server_copy(file: &str) -> bool {
    fold::strip_prefix(path::file_name(file), "AFS_").is_some()
}
