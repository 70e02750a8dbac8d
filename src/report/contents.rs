//! Writes what is inside packages.

use std::io::{self, Write};

use super::contents_json::PackageJson;
use super::{Answer, Document, counted, grouped, number, plain, write_json, write_rows};
use crate::audit::{Lod, Mesh, Nanite, PackageContents, Sound, Texture};

const MAX_LISTED: usize = 20;

/// The parts of packages, and their textures, sounds and meshes. With `cap`, each texture
/// also gets what it would save if no side had more than that many pixels.
pub(crate) struct ContentsAnswer<'a> {
    pub packages: &'a [PackageContents],
    pub cap: Option<u32>,
}

/// Such as `512×512, cube`.
pub(crate) fn texture_size_text(texture: &Texture) -> String {
    let shape = match texture.layers {
        6 if texture.is_cube => ", cube".to_owned(),
        layers if texture.is_cube => format!(", {}", counted(layers as usize / 6, "cube")),
        1 => String::new(),
        layers => format!(", {}", counted(layers as usize, "layer")),
    };
    let tiled = if texture.is_virtual { ", virtual" } else { "" };
    format!("{}×{}{shape}{tiled}", texture.width, texture.height)
}

/// The name of a codec as the editor has it.
pub(crate) fn codec_text(codec: &str) -> &str {
    match codec {
        "OGG" => "Ogg Vorbis",
        "BINKA" => "Bink Audio",
        "RADA" => "RAD Audio",
        "OPUS" => "Opus",
        other => other,
    }
}

/// A sound's facts, each with its name. One that is not known is a dash.
pub(crate) fn sound_facts(sound: &Sound) -> [(&'static str, String); 6] {
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "—".to_owned());
    [
        ("Codec", codec_text(sound.codec).to_owned()),
        ("Channels", or_dash(sound.channels.map(|channels| channels.to_string()))),
        ("Sample rate", or_dash(sound.rate.map(|rate| format!("{} Hz", grouped(rate.into()))))),
        ("Duration", or_dash(sound.seconds().map(|seconds| format!("{seconds:.2} s")))),
        ("Resident", number::size(sound.inline_bytes)),
        ("Streamed", number::size(sound.streamed_bytes)),
    ]
}

/// What limits the figures of a package.
pub(crate) fn contents_notes(contents: &PackageContents) -> Vec<String> {
    let unknown = |what: &str, names: &[String]| {
        let more = Some(names.len().saturating_sub(1)).filter(|&more| more > 0);
        let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
        Some(format!(
            "Unknown: the {what} of {}{more}, in a form that cookscope cannot read.",
            names.first()?
        ))
    };
    let absent = (contents.absent_bytes > 0).then(|| {
        let size = number::size(contents.absent_bytes);
        format!("It refers to {size} of bulk data in files that this build lacks. Its size leaves that out.")
    });
    let formats = contents.textures_by_export().any(|formats| formats.len() > 1).then(|| {
        "A device loads only one format of a texture, but all of them take room on disk.".to_owned()
    });
    let all = [
        unknown("pixels", &contents.unknown_textures),
        unknown("audio", &contents.unknown_sounds),
        absent,
        formats,
    ];
    all.into_iter().flatten().collect()
}

fn describe_texture(document: &mut Document, texture: &Texture, cap: Option<u32>) {
    document.heading(
        2,
        format!("Texture {}: {}, {}", texture.export, texture.format, texture_size_text(texture)),
    );
    let mips = texture.mips.iter().enumerate().map(|(level, mip)| {
        let size = format!("{}×{}", mip.width, mip.height);
        [level.to_string(), size, number::size(mip.bytes), mip.place.label().to_owned()]
    });
    document.table([">Mip", ">Pixels", ">Size", "Place"], mips, usize::MAX);
    let [resident, streamed, optional] =
        [texture.resident_bytes, texture.streamed_bytes, texture.optional_bytes].map(number::size);
    document.text(format!("Resident {resident}, streamed {streamed}, optional {optional}."));
    let Some(cap) = cap else { return };
    document.text(match texture.saved_at(cap) {
        None => "What a cap would save is not known for a virtual texture.".to_owned(),
        Some(saving) if saving.bytes.counted() == 0 => format!("A cap of {cap} saves nothing."),
        Some(saving) if !saving.bytes.is_partial() => {
            format!("A cap of {cap} saves {}.", number::size(saving.bytes.counted()))
        }
        Some(saving) => format!(
            "A cap of {cap} saves about {}. It has no mip that small, so it may need resizing.",
            number::size(saving.bytes.counted())
        ),
    });
}

fn describe(document: &mut Document, contents: &PackageContents, cap: Option<u32>) {
    document.heading(1, format!("{}: {}", contents.package, number::size(contents.bytes)));
    let parts = contents.parts().into_iter().map(|part| [grouped(part.bytes), part.name]);
    document.table([">Bytes", "Part"], parts, usize::MAX);
    document.texts(contents_notes(contents));

    document.heading(2, counted(contents.exports.len(), "export"));
    let mut exports: Vec<_> = contents.exports.iter().collect();
    exports.sort_by_key(|export| std::cmp::Reverse(export.bytes));
    let exports = exports.into_iter().map(|export| {
        let class = export.class.clone().unwrap_or_else(|| "—".to_owned());
        [grouped(export.bytes), export.name.clone(), class]
    });
    document.table([">Bytes", "Name", "Class"], exports, MAX_LISTED);

    for texture in contents.textures.iter().take(MAX_LISTED) {
        describe_texture(document, texture, cap);
    }
    if let Some(more @ 1..) = contents.textures.len().checked_sub(MAX_LISTED) {
        document
            .heading(2, format!("And {}. JSON and CSV have all.", counted(more, "more texture")));
    }
    for sound in &contents.sounds {
        document.heading(2, format!("Sound {}", sound.export));
        let facts = sound_facts(sound);
        document.table(
            facts.each_ref().map(|fact| fact.0),
            [facts.clone().map(|fact| fact.1)].into_iter(),
            1,
        );
    }
    for mesh in contents.meshes.iter().take(MAX_LISTED) {
        document.heading(2, format!("Mesh {}", mesh.export));
        let row = |(level, lod): (usize, &Lod)| {
            let triangles =
                lod.triangles.map_or_else(|| "—".to_owned(), |count| grouped(count.into()));
            [
                level.to_string(),
                grouped(lod.vertices.into()),
                triangles,
                number::size_or_dash(lod.bytes),
            ]
        };
        document.table(
            [">LOD", ">Vertices", ">Triangles", ">Size"],
            mesh.lods.iter().enumerate().map(row),
            usize::MAX,
        );
        if mesh.lods.is_empty() {
            document.text(NO_LODS);
        } else if let Some(sentence) = nanite_text(mesh) {
            document.text(sentence);
        }
    }
    if let Some(more @ 1..) = contents.meshes.len().checked_sub(MAX_LISTED) {
        document.heading(2, format!("And {more} more. JSON and CSV have all the meshes."));
    }
}

/// Says that the LODs are, or may be, only a fallback.
pub(crate) fn nanite_text(mesh: &Mesh) -> Option<String> {
    match mesh.nanite {
Nanite::Unused => None,
Nanite::Unknown => Some("No registry tells whether it uses Nanite. If it does, these are the triangles of its fallback mesh.".to_owned()),
Nanite::Triangles(count) => Some(format!("Nanite draws {} triangles. These are those of its fallback mesh.", grouped(count))),
}
}

pub(crate) const NO_LODS: &str =
    "No LOD was found. A server's cook has none, and those in other forms cannot be read.";

/// One line of CSV. What does not apply to its kind stays empty.
#[derive(Default)]
struct Row<'a> {
    kind: &'static str,
    export: &'a str,
    bytes: Option<u64>,
    /// A class, a pixel format or a codec.
    format: &'a str,
    level: Option<usize>,
    width: Option<u32>,
    height: Option<u32>,
    layers: Option<u32>,
    place: &'static str,
    seconds: Option<f64>,
    vertices: Option<u32>,
    triangles: Option<u32>,
    saved_bytes: Option<u64>,
    saved_exact: Option<bool>,
}

const CSV_HEADING: &str = "package,kind,export,bytes,type,level,width,height,layers,place,seconds,\
    vertices,triangles,saved_bytes,saved_exact";

impl Row<'_> {
    fn cells(&self, package: &str) -> Vec<String> {
        vec![
            package.to_owned(),
            self.kind.to_owned(),
            self.export.to_owned(),
            plain(self.bytes),
            self.format.to_owned(),
            plain(self.level),
            plain(self.width),
            plain(self.height),
            plain(self.layers),
            self.place.to_owned(),
            plain(self.seconds.map(|seconds| format!("{seconds:.3}"))),
            plain(self.vertices),
            plain(self.triangles),
            plain(self.saved_bytes),
            plain(self.saved_exact),
        ]
    }
}

/// The rows of the kinds `header`, `export`, `tail` and `bulk` add up. The others describe them.
fn csv_rows(contents: &PackageContents, cap: Option<u32>) -> Vec<Row<'_>> {
    let row = |kind, export, bytes| Row { kind, export, bytes, ..Row::default() };
    let mut rows = vec![row("header", "", Some(contents.header_bytes))];
    rows.extend(contents.exports.iter().map(|export| Row {
        format: export.class.as_deref().unwrap_or_default(),
        ..row("export", &export.name, Some(export.bytes))
    }));
    rows.extend([
        row("tail", "", Some(contents.tail_bytes)),
        row("bulk", "", Some(contents.bulk_bytes)),
    ]);
    for texture in &contents.textures {
        let (format, saving) = (texture.format.name(), cap.and_then(|cap| texture.saved_at(cap)));
        rows.push(Row {
            format,
            width: Some(texture.width),
            height: Some(texture.height),
            layers: Some(texture.layers),
            saved_bytes: saving.map(|saving| saving.bytes.counted()),
            saved_exact: saving.map(|saving| !saving.bytes.is_partial()),
            ..row("texture", &texture.export, Some(texture.bytes()))
        });
        rows.extend(texture.mips.iter().enumerate().map(|(level, mip)| Row {
            format,
            level: Some(level),
            width: Some(mip.width),
            height: Some(mip.height),
            layers: Some(mip.layers),
            place: mip.place.key(),
            ..row("mip", &texture.export, Some(mip.bytes))
        }));
    }
    rows.extend(contents.unknown_textures.iter().map(|name| row("texture", name, None)));
    rows.extend(contents.sounds.iter().map(|sound| Row {
        format: sound.codec,
        seconds: sound.seconds(),
        ..row("sound", &sound.export, Some(sound.inline_bytes.saturating_add(sound.streamed_bytes)))
    }));
    rows.extend(contents.unknown_sounds.iter().map(|name| row("sound", name, None)));
    for mesh in &contents.meshes {
        rows.extend(mesh.lods.iter().enumerate().map(|(level, lod)| Row {
            level: Some(level),
            vertices: Some(lod.vertices),
            triangles: lod.triangles,
            ..row("lod", &mesh.export, lod.bytes)
        }));
    }
    rows
}

impl Answer for ContentsAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        self.packages.iter().for_each(|contents| describe(document, contents, self.cap));
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.packages.iter().flat_map(|contents| {
            csv_rows(contents, self.cap).into_iter().map(|row| row.cells(&contents.package))
        });
        write_rows(out, CSV_HEADING, rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let packages = self.packages.iter().map(|contents| PackageJson::of(contents, self.cap));
        write_json(out, &packages.collect::<Vec<_>>())
    }
}
