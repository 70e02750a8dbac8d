//! A change to the settings of some textures, as a what-if holds it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Makes some textures smaller or compresses them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct TextureEdit {
    /// Assets, folders, plugins or patterns. With none, it is about all of the project's textures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assets: Vec<String>,
    /// Of those, only the ones in this texture group, such as `World`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The Maximum Texture Size. As in the editor, 0 sets no limit.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "limit")]
    pub max_size: Option<u32>,
    /// Whether uncompressed colour and HDR textures get a block format of one byte a pixel.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub compress: bool,
}

fn limit<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    Ok(Option::deserialize(from)?.filter(|&size| size > 0))
}

/// Such as `cap /Game/Props at 1024`.
impl fmt::Display for TextureEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut subject = match &self.assets[..] {
            [] => "all textures".to_owned(),
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} and {} more", rest.len()),
        };
        subject.extend(self.group.iter().map(|group| format!(" in group {group}")));
        match (self.max_size, self.compress) {
            (Some(size), true) => write!(f, "compress {subject} and cap at {size}"),
            (Some(size), false) => write!(f, "cap {subject} at {size}"),
            (None, true) => write!(f, "compress {subject}"),
            (None, false) => write!(f, "no change to {subject}"),
        }
    }
}
