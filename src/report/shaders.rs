//! Writes what a build's shaders take, and which packages use them.

use std::io::{self, Write};

use serde::Serialize;

use super::{Answer, Document, counted, grouped, number, write_json, write_rows};
use crate::audit::shaders::Portion;
use crate::audit::{PackageShaders, Shaders, shaders};
use crate::caveat::Input;
use crate::{Build, Caveat, Value};

const MAX_LISTED: usize = 15;

const NONE_FOUND: &str =
    "No shaders were found. They need a build's cooked files or its containers.";

/// The libraries, the bytes that no package explains, and each package's shaders. CSV has the
/// packages only. Without their `build`, they are those of one library.
pub(crate) struct ShadersAnswer<'a> {
    pub build: Option<&'a Build>,
    pub shaders: &'a Shaders,
    pub only: Option<&'a PackageShaders>,
}

#[derive(Serialize)]
struct ShadersJson<'a> {
    libraries: Vec<LibraryJson<'a>>,
    packages: Vec<PackageJson<'a>>,
    attributed_bytes: Option<u64>,
    unattributed: std::collections::BTreeMap<&'a str, u64>,
    total_bytes: Option<u64>,
    repeated_inline_bytes: u64,
    cooked: bool,
    partial: bool,
    notes: Vec<&'a str>,
}

#[derive(Serialize)]
struct LibraryJson<'a> {
    file: &'a str,
    format: &'a str,
    shader_maps: usize,
    shaders: usize,
    code_bytes: u64,
}

#[derive(Serialize)]
struct PackageJson<'a> {
    package: &'a str,
    inclusive_bytes: u64,
    exclusive_bytes: u64,
    share_bytes: u64,
    inline_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    breakdown: Option<Vec<BreakdownJson>>,
}

#[derive(Serialize)]
struct BreakdownJson {
    by: &'static str,
    name: String,
    bytes: u64,
}

/// A package's shaders by format and stage, and then by each purpose that is known.
fn breakdown(shaders: &Shaders, package: &PackageShaders) -> Vec<BreakdownJson> {
    let Some(package) = package.package else { return Vec::new() };
    let stage = |Portion { format, stage, bytes, .. }| BreakdownJson {
        by: "Format and stage",
        name: format!("{format} {stage}"),
        bytes,
    };
    let lists = shaders.purposes(package).into_iter().flat_map(|purposes| purposes.lists());
    let purposes = lists.flat_map(|(by, list)| {
        list.iter().map(move |(name, bytes)| BreakdownJson {
            by,
            name: name.clone(),
            bytes: *bytes,
        })
    });
    shaders.portions(package).into_iter().map(stage).chain(purposes).collect()
}

fn describe_packages(document: &mut Document, packages: &[&PackageShaders]) {
    let in_libraries =
        packages.iter().filter(|package| package.inclusive_bytes > 0).map(|package| {
            let [share, exclusive, inclusive] =
                [package.share_bytes, package.exclusive_bytes, package.inclusive_bytes]
                    .map(number::size);
            [share, exclusive, inclusive, package.name.clone()]
        });
    document.table(
        [">Share", ">Exclusive", ">Uses", "Package"],
        Vec::from_iter(in_libraries).into_iter(),
        MAX_LISTED,
    );
    let inline = packages
        .iter()
        .filter(|package| package.inline_bytes > 0)
        .map(|package| [number::size(package.inline_bytes), package.name.clone()]);
    document.table([">Inline", "Package"], Vec::from_iter(inline).into_iter(), MAX_LISTED);
}

/// `total` is that of the shaders, with the status that their build gives it.
pub(super) fn describe(document: &mut Document, shaders: &Shaders, total: Value) {
    let packages = shaders.packages();
    let users = packages.iter().filter(|package| package.inclusive_bytes > 0).count();
    let inline: u64 = packages.iter().map(|package| package.inline_bytes).sum();
    if total.counted() > 0 {
        document.text(format!(
            "Shaders take {}, of which {} belong to {}.",
            number::marked_size(total),
            number::size(shaders.attributed_bytes()),
            counted(users, "package")
        ));
    }
    if inline > 0 {
        document.text(format!(
            "Packages hold {} of shader code themselves. A shader library would save {} of it.",
            number::size(inline),
            number::size(shaders.repeated_inline_bytes())
        ));
    }
    document.notes(shaders.caveats());
    if !packages.is_empty() {
        document.heading(2, "By package");
        describe_packages(document, &packages);
    }
    let parts = shaders.unattributed().parts().into_iter().filter(|(.., bytes)| *bytes > 0);
    let parts =
        Vec::from_iter(parts.map(|(_, name, bytes)| [number::size(bytes), name.to_owned()]));
    if !parts.is_empty() {
        document.heading(2, "Of no package");
        document.table([">Size", "Part"], parts.into_iter(), usize::MAX);
    }
    if !shaders.libraries().is_empty() {
        document.heading(2, "Libraries");
        let rows = shaders.libraries().iter().map(|library| {
            [
                number::size(library.code_bytes),
                grouped(library.shaders as u64),
                grouped(library.shader_maps as u64),
                library.file.clone(),
            ]
        });
        document.table([">Code", ">Shaders", ">Maps", "File"], rows, MAX_LISTED);
    }
}

impl ShadersAnswer<'_> {
    fn total(&self) -> Value {
        self.build.map_or_else(|| self.shaders.total(), |build| shaders::total(build, self.shaders))
    }

    fn is_partial(&self) -> bool {
        self.total().is_partial()
            || self.build.is_some_and(|build| build.cause(Input::ShaderUsers).is_some())
    }

    fn packages(&self) -> Vec<&PackageShaders> {
        self.only.map_or_else(|| self.shaders.packages(), |only| vec![only])
    }
}

impl Answer for ShadersAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        match self.only {
            None if !self.shaders.has_any() => document.text(NONE_FOUND),
            None => describe(document, self.shaders, self.total()),
            Some(only) => {
                describe_packages(document, &[only]);
                for parts in breakdown(self.shaders, only).chunk_by(|a, b| a.by == b.by) {
                    let estimated =
                        if self.shaders.part(0).is_partial() { ", estimated" } else { "" };
                    document.heading(2, format!("By {}{estimated}", parts[0].by.to_lowercase()));
                    document.table(
                        [">Size", parts[0].by],
                        parts.iter().map(|part| [number::size(part.bytes), part.name.clone()]),
                        usize::MAX,
                    );
                }
                document.notes(self.shaders.caveats());
            }
        }
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let heading = "package,inclusive_bytes,exclusive_bytes,share_bytes,inline_bytes";
        let row = |package: &PackageShaders| {
            let sizes = [
                package.inclusive_bytes,
                package.exclusive_bytes,
                package.share_bytes,
                package.inline_bytes,
            ];
            [package.name.clone()].into_iter().chain(sizes.map(|bytes| bytes.to_string())).collect()
        };
        write_rows(out, heading, self.packages().into_iter().map(row))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (shaders, is_known) = (self.shaders, self.shaders.has_any());
        let libraries = shaders.libraries().iter().map(|library| LibraryJson {
            file: &library.file,
            format: &library.format,
            shader_maps: library.shader_maps,
            shaders: library.shaders,
            code_bytes: library.code_bytes,
        });
        let packages = self.packages().into_iter().map(|package| PackageJson {
            package: &package.name,
            inclusive_bytes: package.inclusive_bytes,
            exclusive_bytes: package.exclusive_bytes,
            share_bytes: package.share_bytes,
            inline_bytes: package.inline_bytes,
            breakdown: self.only.map(|only| breakdown(shaders, only)),
        });
        let json = ShadersJson {
            libraries: libraries.collect(),
            packages: packages.collect(),
            attributed_bytes: is_known.then(|| shaders.attributed_bytes()),
            unattributed: shaders
                .unattributed()
                .parts()
                .into_iter()
                .filter(|_| is_known)
                .map(|(key, _, bytes)| (key, bytes))
                .collect(),
            total_bytes: is_known.then(|| shaders.total_bytes()),
            repeated_inline_bytes: shaders.repeated_inline_bytes(),
            cooked: shaders.is_cooked(),
            partial: self.is_partial(),
            notes: shaders
                .caveats()
                .iter()
                .map(Caveat::message)
                .chain((!is_known).then_some(NONE_FOUND))
                .collect(),
        };
        write_json(out, &json)
    }
}
