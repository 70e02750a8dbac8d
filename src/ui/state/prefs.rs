//! What the window remembers between runs, and the versioned file that holds it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::audit::memory::figures as memory;
use crate::audit::table::usage::TOTAL_USAGE;
use crate::audit::{Column, Kinds};
use crate::mount::FileSystem;
use crate::report::Unit;
use crate::save;
use crate::ui::kit::theme::Theme;

/// Raise it only with a migration: `tests/fixtures/settings-v1.json` must always open.
const VERSION: u32 = 1;
/// What the first release saved for a user who never chose any columns. Such a user gets today's.
const FIRST_RELEASE_COLUMNS: [&str; 12] = [
    "name",
    "class",
    "disk_bytes",
    "exclusive_disk_bytes",
    "shipped_bytes",
    "retained_bytes",
    "total_usage",
    "chunks",
    "cook_rule",
    "path",
    "primary_type",
    "primary_name",
];
const MAX_RECENT: usize = 10;
pub(crate) const DEPTHS: std::ops::RangeInclusive<usize> = 0..=8;
pub(crate) const BREADTHS: std::ops::RangeInclusive<usize> = 1..=100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Prefs {
    version: u32,
    /// The latest first.
    pub recent: Vec<Recent>,
    pub theme: Theme,
    pub unit: Unit,
    /// Keys of the shown columns, in order.
    pub columns: Vec<String>,
    pub column_widths: BTreeMap<String, f32>,
    pub thumbnails: bool,
    pub details_open: bool,
    pub details_width: f32,
    pub reference_kinds: Kinds,
    /// For referencers, then for dependencies.
    pub reference_depths: [usize; 2],
    pub reference_breadth: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Recent {
    pub path: PathBuf,
    pub name: String,
    /// The id of the build that was last shown.
    pub build: String,
    pub all_maps: bool,
}

impl Default for Prefs {
    fn default() -> Self {
        Self {
            version: VERSION,
            recent: Vec::new(),
            theme: Theme::System,
            unit: Unit::Kilobytes,
            columns: Column::built_in()
                .filter(Column::is_shown_at_first)
                .map(|column| column.key().into_owned())
                .collect(),
            column_widths: BTreeMap::new(),
            thumbnails: true,
            details_open: true,
            details_width: 300.0,
            reference_kinds: Kinds {
                editor_only: false,
                names: false,
                native: false,
                ..Kinds::ALL
            },
            reference_depths: [1, 1],
            reference_breadth: 10,
        }
    }
}

impl Prefs {
    /// Name always comes first. Keys that only a later release knows are kept but not shown.
    pub fn shown_columns(&self) -> Vec<Column> {
        let others = self
            .columns
            .iter()
            .filter_map(|key| key.parse().ok())
            .filter(|column: &Column| *column != Column::NAME);
        [Column::NAME].into_iter().chain(others).collect()
    }

    /// A column that is shown again returns to its usual place. Tags go after the figures.
    pub fn show_column(&mut self, column: &Column, shown: bool) {
        self.columns.retain(|key| !key.eq_ignore_ascii_case(&column.key()));
        if shown {
            let rank = |column: &Column| {
                let is_tag = column.tag().is_some();
                let stand_in = if is_tag { &Column::of_figure(&TOTAL_USAGE) } else { column };
                (Column::built_in().position(|other| other == *stand_in), is_tag)
            };
            let later = self
                .columns
                .iter()
                .position(|key| key.parse().is_ok_and(|other| rank(&other) > rank(column)));
            self.columns.insert(later.unwrap_or(self.columns.len()), column.key().into_owned());
        }
    }

    pub fn remember(&mut self, recent: Recent) {
        // JSON cannot hold a path that is not Unicode.
        if recent.path.to_str().is_some() {
            self.recent.retain(|other| other.path != recent.path);
            self.recent.insert(0, recent);
            self.recent.truncate(MAX_RECENT);
        }
    }

    /// Settings that show Load KB get the two columns that stand for it in the window.
    fn replace_load_column(&mut self) {
        if let Some(at) = self.columns.iter().position(|key| key == "load_bytes") {
            self.columns.remove(at);
            for figure in [&memory::RESIDENT, &memory::FULLY_STREAMED] {
                self.show_column(&Column::of_figure(figure), true);
            }
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut prefs: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if prefs.version != VERSION {
            return Err(format!(
                "it has version {}, and this cookscope reads version {VERSION}",
                prefs.version
            ));
        }
        if prefs.columns == FIRST_RELEASE_COLUMNS {
            prefs.columns = Self::default().columns;
        }
        prefs.replace_load_column();
        prefs.reference_depths = prefs.reference_depths.map(|depth| depth.min(*DEPTHS.end()));
        prefs.reference_breadth = prefs.reference_breadth.clamp(*BREADTHS.start(), *BREADTHS.end());
        Ok(prefs)
    }
}

/// The settings file, or nowhere.
#[derive(Debug, Default)]
pub(crate) struct Store {
    path: Option<PathBuf>,
    saved: Prefs,
}

impl Store {
    pub fn at(path: Option<PathBuf>) -> Self {
        Self { path, saved: Prefs::default() }
    }

    /// A file that cannot be read is set aside, never overwritten; the message then says where.
    pub fn load(&mut self) -> (Prefs, Option<String>) {
        let Some(path) = self.path.clone().filter(|path| path.exists()) else {
            return (Prefs::default(), None);
        };
        let (folder, name) = FileSystem::around(&path);
        let cause = match folder
            .read_text(&name)
            .map_err(|error| error.to_string())
            .and_then(|text| Prefs::parse(&text))
        {
            Ok(prefs) => {
                self.saved = prefs.clone();
                return (prefs, None);
            }
            Err(cause) => cause,
        };
        let fate = match set_aside(&path) {
            Some(kept) => format!("It was kept as {}", kept.display()),
            None => {
                self.path = None;
                "It was left as it is, and nothing will be saved".to_owned()
            }
        };
        (Prefs::default(), Some(format!("{} cannot be used: {cause}. {fate}.", path.display())))
    }

    pub fn save(&mut self, prefs: &Prefs) -> crate::Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| *prefs != self.saved) else {
            return Ok(());
        };
        self.saved = prefs.clone();
        save::save(path, |out| Ok(serde_json::to_writer_pretty(out, prefs)?))
    }
}

fn set_aside(path: &Path) -> Option<PathBuf> {
    let kept = (1..1000)
        .map(|number| path.with_extension(format!("unread-{number}.json")))
        .find(|kept| !kept.exists())?;
    std::fs::rename(path, &kept).ok().map(|()| kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frozen_version_1_file_opens_whole() {
        let text = include_str!("../../../tests/fixtures/settings-v1.json");
        let prefs = Prefs::parse(text).unwrap();
        assert_eq!(
            prefs.shown_columns(),
            [Column::NAME, Column::DiskBytes, Column::of_tag("Dimensions")]
        );
        assert_eq!(
            (prefs.recent[0].build.as_str(), prefs.theme, prefs.unit),
            ("Windows@1.0", Theme::Light, Unit::Megabytes)
        );
        let (frozen, now): (serde_json::Value, _) =
            (serde_json::from_str(text).unwrap(), serde_json::to_value(&prefs).unwrap());
        for (key, value) in frozen.as_object().unwrap() {
            assert_eq!(&now[key], value, "{key}");
        }
    }

    #[test]
    fn a_damaged_or_newer_file_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        for (number, text) in [(1, "{\"recent\": ["), (2, "{\"version\": 2}")] {
            std::fs::write(&path, text).unwrap();
            let (prefs, message) = Store::at(Some(path.clone())).load();
            let kept = format!("settings.unread-{number}.json");
            assert_eq!(prefs, Prefs::default());
            assert!(message.unwrap().contains(&kept));
            assert_eq!(std::fs::read_to_string(folder.path().join(kept)).unwrap(), text);
        }
    }

    #[test]
    fn a_column_returns_to_its_place() {
        let mut prefs = Prefs::default();
        prefs.show_column(&Column::CLASS, false);
        assert_eq!(prefs.columns[1], "disk_bytes");
        prefs.show_column(&Column::CLASS, true);
        assert_eq!(prefs, Prefs::default());
    }
}
