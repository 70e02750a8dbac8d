//! Primary asset ids.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::fold;

/// `Type:Name`, such as `Map:/Game/Maps/Harbor`. Compared without regard to case.
///
/// ```
/// use cookscope::name::PrimaryAssetId;
///
/// let id = PrimaryAssetId::parse("Weapon:Rifle").unwrap();
/// assert_eq!(id.asset_type(), "Weapon");
/// assert_eq!(id, PrimaryAssetId::new("weapon", "RIFLE"));
/// ```
#[derive(Clone, Debug)]
pub struct PrimaryAssetId {
    text: Box<str>,
    colon: usize,
}

impl PrimaryAssetId {
    pub(crate) const MAP: &str = "Map";
    pub(crate) const LABEL: &str = "PrimaryAssetLabel";
    /// The type under which a registry stores chunks.
    pub(crate) const CHUNK: &str = "PackageChunk";

    /// The id with this type and name.
    pub fn new(asset_type: &str, name: &str) -> Self {
        Self { text: [asset_type, name].join(":").into(), colon: asset_type.len() }
    }

    /// Reads `Type:Name`; `None` if either part is missing.
    pub fn parse(text: &str) -> Option<Self> {
        let (asset_type, name) = text.split_once(':')?;
        let (asset_type, name) = (asset_type.trim(), name.trim());
        (!asset_type.is_empty() && !name.is_empty()).then(|| Self::new(asset_type, name))
    }

    /// The part before the colon.
    pub fn asset_type(&self) -> &str {
        &self.text[..self.colon]
    }

    /// The part after the colon.
    pub fn name(&self) -> &str {
        &self.text[self.colon + 1..]
    }

    /// The whole id.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn is_a(&self, asset_type: &str) -> bool {
        self.asset_type().eq_ignore_ascii_case(asset_type)
    }

    pub(crate) fn for_chunk(chunk: i32) -> Self {
        Self::new(Self::CHUNK, &format!("Chunk_{chunk}"))
    }

    /// The number in `PackageChunk:Chunk_<n>`.
    pub(crate) fn as_chunk(&self) -> Option<i32> {
        fold::strip_prefix(self.name(), "Chunk_").filter(|_| self.is_a(Self::CHUNK))?.parse().ok()
    }
}

impl fmt::Display for PrimaryAssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl PartialEq for PrimaryAssetId {
    fn eq(&self, other: &Self) -> bool {
        self.text.eq_ignore_ascii_case(&other.text)
    }
}

impl Eq for PrimaryAssetId {}

impl Hash for PrimaryAssetId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        fold::hash(&self.text, state);
    }
}

impl Ord for PrimaryAssetId {
    fn cmp(&self, other: &Self) -> Ordering {
        fold::cmp(&self.text, &other.text)
    }
}

impl PartialOrd for PrimaryAssetId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for PrimaryAssetId {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for PrimaryAssetId {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        Self::parse(&text).ok_or_else(|| {
            de::Error::custom(format!("\"{text}\" is not an id of the form Type:Name"))
        })
    }
}
