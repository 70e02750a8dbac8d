//! References that name an asset without loading it.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;
use std::{cmp, fmt};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Loaded, StreamableManager};
use crate::name::{ObjectPath, PackageName, fold};
use crate::registry::Asset;

/// `/Game/Folder/Package.Asset`, perhaps with `:SubObject`. Compared without regard to case.
///
/// ```
/// use cookscope::loader::SoftObjectPath;
///
/// let path = SoftObjectPath::new("Texture2D'/Game/UI/T_Icon.T_Icon'");
/// assert_eq!((path.package(), path.asset()), ("/Game/UI/T_Icon", "T_Icon"));
/// assert_eq!(path, "/game/ui/t_icon".into());
/// assert!(SoftObjectPath::new("None").is_null());
/// ```
#[derive(Clone, Default)]
pub struct SoftObjectPath {
    text: Arc<str>,
    package_end: usize,
    asset_end: usize,
}

impl SoftObjectPath {
    /// Takes a path as people paste it. A package name alone means the asset named like it.
    pub fn new(text: &str) -> Self {
        let path @ ObjectPath { package, .. } = ObjectPath::parse(text);
        if package.is_empty() || package.eq_ignore_ascii_case("None") {
            return Self::default();
        }
        let inside =
            text.split_once(':').map(|(_, rest)| rest.trim().trim_end_matches(['"', '\'']));
        Self::of(package, path.short_name(), inside.unwrap_or_default())
    }

    fn of(package: &str, asset: &str, sub_object: &str) -> Self {
        let colon = if sub_object.is_empty() { "" } else { ":" };
        let text = [package, ".", asset, colon, sub_object].concat().into();
        Self { text, package_end: package.len(), asset_end: package.len() + 1 + asset.len() }
    }

    /// Whether it names nothing.
    pub fn is_null(&self) -> bool {
        self.text.is_empty()
    }

    /// The long package name.
    pub fn package(&self) -> &str {
        &self.text[..self.package_end]
    }

    /// The asset's own name.
    pub fn asset(&self) -> &str {
        self.text.get(self.package_end + 1..self.asset_end).unwrap_or_default()
    }

    /// What follows the colon, if anything does.
    pub fn sub_object(&self) -> Option<&str> {
        self.text.get(self.asset_end + 1..)
    }

    /// The whole path. Empty if it is null.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The same object after its package was renamed. An asset named like its package follows.
    pub(super) fn moved_to(&self, package: &str) -> Self {
        if package == self.package() {
            return self.clone();
        }
        let [old, new] = [self.package(), package].map(|name| PackageName(name).short_name());
        let asset = fold::strip_prefix(self.asset(), old)
            .filter(|rest| matches!(*rest, "" | "_C"))
            .map_or_else(|| self.asset().to_owned(), |rest| format!("{new}{rest}"));
        Self::of(package, &asset, self.sub_object().unwrap_or_default())
    }
}

impl From<&str> for SoftObjectPath {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&String> for SoftObjectPath {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<&Self> for SoftObjectPath {
    fn from(path: &Self) -> Self {
        path.clone()
    }
}

impl From<Asset<'_>> for SoftObjectPath {
    fn from(asset: Asset<'_>) -> Self {
        Self::of(&asset.package_name(), &asset.name(), "")
    }
}

impl<T> From<&SoftPtr<T>> for SoftObjectPath {
    fn from(pointer: &SoftPtr<T>) -> Self {
        pointer.path.clone()
    }
}

impl fmt::Display for SoftObjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for SoftObjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl PartialEq for SoftObjectPath {
    fn eq(&self, other: &Self) -> bool {
        self.text.eq_ignore_ascii_case(&other.text)
    }
}

impl Eq for SoftObjectPath {}

impl Hash for SoftObjectPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        fold::hash(&self.text, state);
    }
}

impl Ord for SoftObjectPath {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        fold::cmp(&self.text, &other.text)
    }
}

impl PartialOrd for SoftObjectPath {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for SoftObjectPath {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for SoftObjectPath {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from).map(|text| Self::new(&text))
    }
}

/// A path to an asset that the decoder makes a `T` of. It never loads or holds the asset.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct SoftPtr<T> {
    path: SoftObjectPath,
    #[serde(skip)]
    target: PhantomData<fn() -> T>,
}

impl<T: Any + Send + Sync> SoftPtr<T> {
    /// A pointer to this path.
    pub fn new(path: impl Into<SoftObjectPath>) -> Self {
        Self { path: path.into(), target: PhantomData }
    }

    /// What it points to.
    pub fn path(&self) -> &SoftObjectPath {
        &self.path
    }

    /// The asset, while it is loaded and is a `T`.
    pub fn get(&self, manager: &StreamableManager) -> Option<Loaded<T>> {
        manager.resolve(&self.path)?.downcast()
    }
}

impl<T> Clone for SoftPtr<T> {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), target: PhantomData }
    }
}

impl<T> fmt::Debug for SoftPtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}
