//! The text columns that describe a texture.

use super::{TextureSummary, main_texture, tags};
use crate::Build;
use crate::audit::figure::TextColumn;
use crate::audit::figure::cell::text;
use crate::audit::{Cell, Node};

pub(crate) static PIXEL_FORMAT: TextColumn = TextColumn {
    key: "pixel_format",
    title: "Pixel Format",
    help: "How the package's largest texture is cooked, such as BC7 or ASTC 6x6. Of several formats, \
           this is the first.",
    search_name: Some("format"),
    width: 96.0,
    pass: Some(&super::PASS),
    cell: |build, row| of_texture(build, row, |texture| text(Some(texture.format().label()))),
    ..TextColumn::USUAL
};

pub(crate) static DIMENSIONS: TextColumn = TextColumn {
    key: "dimensions",
    title: "Cooked Dimensions",
    help: "The width and height of the package's largest texture, as cooked. They sort by their product. \
           The tag Dimensions has those of the source, which can be larger.",
    search_name: Some("dimensions"),
    width: 134.0,
    pass: Some(&super::PASS),
    cell: |build, row| {
        of_texture(build, row, |texture| {
            let (width, height) = texture.size();
            text(Some(format!("{width}x{height}")))
        })
    },
    ..TextColumn::USUAL
};

pub(crate) static TEXTURE_GROUP: TextColumn = TextColumn {
    key: "texture_group",
    title: "Texture Group",
    help: "A texture's Texture Group, such as World or UI. A device profile can cap all of a group.",
    search_name: Some("group"),
    width: 116.0,
    cell: |build, row| {
        text(row.package(build).and_then(|package| tags::texture_group(build, package)))
    },
    ..TextColumn::USUAL
};

pub(crate) static COMPRESSION: TextColumn = TextColumn {
    key: "compression",
    title: "Compression",
    help: "A texture's Compression Settings, such as Normalmap or UserInterface2D.",
    search_name: Some("compression"),
    width: 116.0,
    cell: |build, row| {
        text(row.package(build).and_then(|package| tags::texture_compression(build, package)))
    },
    ..TextColumn::USUAL
};

fn of_texture<'a>(build: &Build, row: Node, cell: fn(&TextureSummary) -> Cell<'a>) -> Cell<'a> {
    match row.package(build).map(|package| main_texture(build, package)) {
        Some(Ok(Some(texture))) => cell(texture),
        Some(Err(why)) => Cell::Unknown(why),
        _ => Cell::Blank,
    }
}
