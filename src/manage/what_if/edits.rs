//! Changes to the rules, and the versioned file that holds a what-if.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::texture_edit::TextureEdit;
use crate::format::descriptor;
use crate::manage::rules::{CookRule, PartialRules};
use crate::manage::settings::Scan;
use crate::mount::{FileSystem, MAX_TEXT_BYTES};
use crate::name::PrimaryAssetId;
use crate::{FormatError, Result, save};

/// Raise it only with a migration: the what-ifs in `tests/fixtures` must always open.
/// Version 2 adds `textures`. A file without any is written as version 1, which every release reads.
const VERSION: u32 = 2;

/// Changes to a project's rules, laid over its settings and labels. No file of the project changes.
///
/// ```
/// use cookscope::manage::Edits;
/// use cookscope::{OpenOptions, Progress, audit};
///
/// let mut edits = Edits::default();
/// edits.asset_type("Hero").chunk = Some(Some(7));
///
/// let (project, mut options) = (cookscope::sample::project()?, OpenOptions::default());
/// options.what_if = Some(edits);
/// let build = project.open(&project.builds()[0], &options, &Progress::default())?;
/// let effect = audit::Effect::of(&build, &Progress::default())?;
/// assert!(effect.moved.iter().all(|moved| moved.after.contains(&7)) && !effect.moved.is_empty());
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edits {
    /// Types to add or change.
    pub types: Vec<TypeEdit>,
    /// Rules of single primary assets other than labels.
    pub assets: Vec<AssetEdit>,
    /// Labels to add or change.
    pub labels: Vec<LabelEdit>,
    /// Textures to cap or compress. They change no rule, and no figure of the build itself.
    pub textures: Vec<TextureEdit>,
}

/// The rules to change. An outer `None` leaves a rule as it is, and an inner one unsets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct RuleEdit {
    /// Higher priorities claim shared packages first.
    #[serde(skip_serializing_if = "Option::is_none", with = "settable")]
    pub priority: Option<Option<u32>>,
    /// The chunk to ask for.
    #[serde(skip_serializing_if = "Option::is_none", with = "settable")]
    pub chunk: Option<Option<u32>>,
    /// Whether to manage what its own packages refer to. An asset cannot turn on what its type turns off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recursive: Option<bool>,
    /// Whether it must or must not be cooked.
    #[serde(skip_serializing_if = "Option::is_none", with = "settable")]
    pub cook_rule: Option<Option<CookRule>>,
}

/// A primary asset type to add or change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TypeEdit {
    /// Such as `Weapon`.
    pub name: String,
    /// Where its assets are. A new type needs it; for an existing one it replaces what the settings say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scan: Option<Scan>,
    /// The rules of all its assets.
    #[serde(default)]
    pub rules: RuleEdit,
}

/// The rules of one primary asset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AssetEdit {
    /// Such as `Map:/Game/Maps/Harbor`.
    pub id: PrimaryAssetId,
    /// They lie over its type's.
    pub rules: RuleEdit,
}

/// A label to add or change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LabelEdit {
    /// The label asset's name.
    pub name: String,
    /// What it labels. A new label needs it; for an existing one it replaces the members.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub members: Option<Members>,
    /// A label starts with priority 0, and is not recursive.
    #[serde(default)]
    pub rules: RuleEdit,
}

/// What a label lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Members {
    /// Everything in this folder and below.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// Packages or object paths.
    pub assets: Vec<String>,
}

/// In the file, a missing key leaves a rule alone and `null` unsets it.
mod settable {
    use super::*;

    pub fn serialize<T: Serialize, S: Serializer>(
        value: &Option<Option<T>>,
        to: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        value.serialize(to)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> std::result::Result<Option<Option<T>>, D::Error> {
        Option::deserialize(from).map(Some)
    }
}

impl<'de> Deserialize<'de> for CookRule {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        let names = || Self::ALL.map(Self::name).join(", ");
        Self::parse(&name).ok_or_else(|| {
            de::Error::custom(format!(
                "\"{name}\" is not a cook rule; use null or one of {}",
                names()
            ))
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    what_if_version: u32,
    #[serde(default)]
    types: Vec<TypeEdit>,
    #[serde(default)]
    assets: Vec<AssetEdit>,
    #[serde(default)]
    labels: Vec<LabelEdit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    textures: Vec<TextureEdit>,
}

/// Read first, so that a newer file is refused for its version and not for its keys.
#[derive(Deserialize)]
struct Versioned {
    what_if_version: u32,
}

impl RuleEdit {
    /// This edit, made after `earlier`.
    pub(crate) fn after(self, earlier: Self) -> Self {
        Self {
            priority: self.priority.or(earlier.priority),
            chunk: self.chunk.or(earlier.chunk),
            recursive: self.recursive.or(earlier.recursive),
            cook_rule: self.cook_rule.or(earlier.cook_rule),
        }
    }

    pub(crate) fn over(self, rules: PartialRules) -> PartialRules {
        // The engine keeps both as signed 32-bit numbers.
        let clamp = |number: u32| number.min(i32::MAX as u32);
        PartialRules {
            priority: self.priority.map_or(rules.priority, |priority| priority.map(clamp)),
            chunk: self
                .chunk
                .map_or(rules.chunk, |chunk| chunk.map(|chunk| clamp(chunk).cast_signed())),
            non_recursive: self.recursive.map_or(rules.non_recursive, |recursive| !recursive),
            cook_rule: self.cook_rule.unwrap_or(rules.cook_rule),
        }
    }
}

/// The last matching item, which is added if there is none.
fn entry<T>(list: &mut Vec<T>, is_match: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let at = list.iter().rposition(is_match).unwrap_or_else(|| {
        list.push(new());
        list.len() - 1
    });
    &mut list[at]
}

impl Edits {
    fn type_entry(&mut self, name: &str) -> &mut TypeEdit {
        entry(
            &mut self.types,
            |edit| edit.name.eq_ignore_ascii_case(name),
            || TypeEdit { name: name.to_owned(), scan: None, rules: RuleEdit::default() },
        )
    }

    fn label_entry(&mut self, name: &str) -> &mut LabelEdit {
        entry(
            &mut self.labels,
            |edit| edit.name.eq_ignore_ascii_case(name),
            || LabelEdit { name: name.to_owned(), members: None, rules: RuleEdit::default() },
        )
    }

    /// The rules of a type, to be changed.
    pub fn asset_type(&mut self, name: &str) -> &mut RuleEdit {
        &mut self.type_entry(name).rules
    }

    /// The rules of a primary asset or a label, to be changed.
    pub fn asset(&mut self, id: &PrimaryAssetId) -> &mut RuleEdit {
        if id.is_a(PrimaryAssetId::LABEL) {
            return &mut self.label_entry(id.name()).rules;
        }
        &mut entry(
            &mut self.assets,
            |edit| edit.id == *id,
            || AssetEdit { id: id.clone(), rules: RuleEdit::default() },
        )
        .rules
    }

    /// Adds a type, or says anew where one is looked for. Returns its rules, to be changed.
    pub fn add_type(&mut self, name: &str, scan: Scan) -> &mut RuleEdit {
        let edit = self.type_entry(name);
        edit.scan = Some(scan);
        &mut edit.rules
    }

    /// Adds a label, or gives one other members. Returns its rules, to be changed.
    pub fn add_label(&mut self, name: &str, members: Members) -> &mut RuleEdit {
        let edit = self.label_entry(name);
        edit.members = Some(members);
        &mut edit.rules
    }

    /// How many types, assets and labels it changes, and how many texture edits it has.
    pub fn len(&self) -> usize {
        self.types.len() + self.assets.len() + self.labels.len() + self.textures.len()
    }

    /// Whether it changes textures and nothing else, so that management can stay as it was recorded.
    pub(crate) fn is_about_textures_alone(&self) -> bool {
        !self.textures.is_empty() && self.textures.len() == self.len()
    }

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Drops the entries that change nothing.
    pub(crate) fn tidy(&mut self) {
        let is_edit = |rules: &RuleEdit| *rules != RuleEdit::default();
        self.types.retain(|edit| edit.scan.is_some() || is_edit(&edit.rules));
        self.assets.retain(|edit| is_edit(&edit.rules));
        self.labels.retain(|edit| edit.members.is_some() || is_edit(&edit.rules));
        self.textures.retain(|edit| edit.max_size.is_some() || edit.compress);
    }

    /// Reads a what-if file. It may be edited by hand, and may then have comments. It also gives
    /// sentences for a user about characters in the file that could not be read.
    pub fn load(path: impl AsRef<Path>) -> Result<(Self, Vec<String>)> {
        let (files, inside) = FileSystem::around(path.as_ref());
        files.open(&inside)?.parse_document(MAX_TEXT_BYTES, Self::parse)
    }

    pub(crate) fn parse(bytes: &[u8]) -> std::result::Result<Self, FormatError> {
        let Versioned { what_if_version } = descriptor::parse_json(bytes, "what-if")?;
        if !(1..=VERSION).contains(&what_if_version) {
            return Err(FormatError::refused(format!(
                "it has what-if version {what_if_version}, and this cookscope reads versions 1 to {VERSION}"
            )));
        }
        let File { types, assets, labels, textures, .. } =
            descriptor::parse_json(bytes, "what-if")?;
        Ok(Self { types, assets, labels, textures })
    }

    /// Writes a what-if file. A failure leaves the old one whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let Self { types, assets, labels, textures } = self.clone();
        let what_if_version = if textures.is_empty() { 1 } else { VERSION };
        save::save(path.as_ref(), |out| {
            serde_json::to_writer_pretty(
                &mut *out,
                &File { what_if_version, types, assets, labels, textures },
            )?;
            writeln!(out)
        })
    }
}
