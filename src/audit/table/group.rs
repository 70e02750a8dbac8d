//! Puts packages into groups that do not overlap, so that their subtotals add up.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::str::FromStr;

use rayon::prelude::*;

use crate::audit::contents::has_pixel_class;
use crate::audit::figure::Reader;
use crate::audit::figure::cell::UNKNOWN;
use crate::audit::links::reasons;
use crate::audit::links::reasons::reason_name;
use crate::audit::{Amount, Cell, Cells, Column, Measure, Node};
use crate::name::{PackageName, rank};
use crate::registry::PackageId;
use crate::{Build, Error, Progress, Result, Value};

const LARGE_GROUP: usize = 10_000;

/// What to group packages by. It parses from its [key](Self::key).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum GroupBy {
    #[default]
    Folder,
    Class,
    Chunk,
    PrimaryAsset,
    Owner,
    Reason,
    TextureGroup,
    Compression,
    PixelFormat,
    Dimensions,
    Mips,
}

impl GroupBy {
    pub(crate) const ALL: [Self; 6] =
        [Self::Folder, Self::Class, Self::Chunk, Self::PrimaryAsset, Self::Owner, Self::Reason];

    /// Those that put every package that is no texture into one group.
    pub(crate) const OF_TEXTURES: [Self; 5] =
        [Self::TextureGroup, Self::Compression, Self::PixelFormat, Self::Dimensions, Self::Mips];

    pub(crate) fn every() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().chain(Self::OF_TEXTURES)
    }

    /// The column whose values name the groups, for one of [`Self::OF_TEXTURES`].
    pub(in crate::audit) fn texture_column(self) -> Option<Column> {
        Self::OF_TEXTURES.contains(&self).then(|| self.key().parse().ok())?
    }

    /// Its key, its title and its help.
#[rustfmt::skip]
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Folder => ["folder", "Folder", "By content folder."],
            Self::Class => ["class", "Class", "By the class of each package's main asset."],
            Self::Chunk => ["chunk", "Chunk", "By the chunks that hold each package."],
            Self::PrimaryAsset => ["primary", "Primary Asset", "By the primary asset that alone manages a package. What several manage stands apart."],
            Self::Owner => ["owner", "What Keeps It", "By the asset that keeps each package in the build. Remove that asset, and its whole group leaves."],
            Self::Reason => ["reason", "Reason", "By why each package was cooked, such as a setting or a map."],
            Self::TextureGroup => ["texture_group", "Texture Group", "Textures by their Texture Group, such as World or UI."],
            Self::Compression => ["compression", "Compression", "Textures by their Compression Settings."],
            Self::PixelFormat => ["pixel_format", "Pixel Format", "Textures by how they are cooked, such as BC7."],
            Self::Dimensions => ["dimensions", "Cooked Dimensions", "Textures by their cooked width and height."],
            Self::Mips => ["mips", "Mips", "Textures by how many mips they have."],
        }
    }

    /// Its name in options, such as `folder`, `primary` or `pixel_format`.
    pub fn key(self) -> &'static str {
        self.words()[0]
    }

    pub fn title(self) -> &'static str {
        self.words()[1]
    }

    pub fn help(self) -> &'static str {
        self.words()[2]
    }

    /// Reads the files that the names of its groups need.
    pub(crate) fn read(self, build: &Build, progress: &Progress) -> Result<()> {
        if self == Self::Reason {
            reasons::read(build, progress)?;
        }
        self.texture_column().map_or(Ok(()), |column| column.read(build, progress))
    }
}

impl FromStr for GroupBy {
    type Err = Error;

    fn from_str(key: &str) -> Result<Self> {
        Self::every().find(|by| by.key().eq_ignore_ascii_case(key.trim())).ok_or_else(|| {
            Error::NotFound {
                what: "grouping",
                name: key.to_owned(),
                suggestions: Self::every().map(|by| by.key().to_owned()).collect(),
            }
        })
    }
}

/// Some rows, with their subtotals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Group {
    /// Such as a folder or a class.
    pub name: String,
    /// The rows, in the order in which they came.
    pub rows: Vec<Node>,
    /// Their number and their own cooked bytes.
    pub total: Amount,

    /// The subtotal of each figure that adds up. A slow one is here only if it was asked for.
    pub(crate) sums: Vec<(Measure, Value)>,
}

impl Group {
    /// These rows as one group, without the slow figures.
    pub(crate) fn of(build: &Build, name: &str, rows: Vec<Node>) -> Self {
        Self::summed(build, name, rows, &readers(build, &[]))
    }

    fn summed(
        build: &Build,
        name: &str,
        rows: Vec<Node>,
        readers: &[(Measure, Reader<'_>)],
    ) -> Self {
        let packages = Node::packages(build, &rows);
        let sum = |(measure, reader): &(Measure, Reader<'_>)| {
            (*measure, reader.sum(packages.iter().copied()))
        };
        // One class can be half of a build, so a large group is shared out too.
        let sums = match packages.len() {
            ..LARGE_GROUP => readers.iter().map(sum).collect(),
            _ => readers.par_iter().map(sum).collect(),
        };
        let total = Amount { packages: rows.len(), bytes: None };
        let mut group = Self { name: name.to_owned(), rows, total, sums };
        group.total.bytes = group.sum(Measure::Cooked).and_then(Value::number);
        group
    }

    pub(crate) fn sum(&self, measure: Measure) -> Option<Value> {
        self.sums.iter().find(|(summed, _)| *summed == measure).map(|(_, sum)| *sum)
    }
}

fn readers<'a>(build: &'a Build, wanted: &[Measure]) -> Vec<(Measure, Reader<'a>)> {
    let measures = Measure::OF_COLUMNS
        .into_iter()
        .filter(|measure| measure.is_always_read() || wanted.contains(measure));
    measures.map(|measure| (measure, measure.reader(build))).collect()
}

pub(in crate::audit) const SHARED: &str = "Shared by several";
pub(in crate::audit) const UNMANAGED: &str = "Not managed";
pub(in crate::audit) const NO_TEXTURE: &str = "Not a texture";

pub(in crate::audit) fn chunk_name(chunks: &[i32]) -> String {
    match chunks {
        [] => "No chunk".to_owned(),
        _ => format!("Chunk {}", chunks.iter().map(i32::to_string).collect::<Vec<_>>().join("+")),
    }
}

pub(in crate::audit) fn manager_name(build: &Build, package: PackageId) -> &str {
    let mut managers = build.management().managers(package);
    match (managers.next(), managers.len()) {
        _ if !build.registry().has_graph() => UNKNOWN,
        (Some(only), 0) => build.management().id(only).as_str(),
        (Some(_), _) => SHARED,
        (None, _) => UNMANAGED,
    }
}

/// Names the group of each package by one of [`GroupBy::OF_TEXTURES`].
pub(in crate::audit) struct TextureNames(Cells);

impl TextureNames {
    /// `None` for any other grouping.
    pub fn new(build: &Build, by: GroupBy) -> Option<Self> {
        Some(Self(Cells::new(build, &by.texture_column()?)))
    }

    pub fn of<'a>(&self, build: &'a Build, package: PackageId) -> Cow<'a, str> {
        match self.0.get(build, Node::Package(package)) {
            Cell::Text(name) => name,
            Cell::Count(1) => "1 mip".into(),
            Cell::Count(mips) => format!("{mips} mips").into(),
            Cell::Blank if !has_pixel_class(build, package) => NO_TEXTURE.into(),
            _ => UNKNOWN.into(),
        }
    }
}

/// Such as `/Game/Heroes` for all that lies below that.
pub(in crate::audit) fn top_folder(package: &str) -> &str {
    let folder = PackageName(package).folder();
    folder.match_indices('/').nth(2).map_or(folder, |(at, _)| &folder[..at])
}

/// Groups rows, the largest group first.
pub fn group(build: &Build, rows: &[Node], by: GroupBy, progress: &Progress) -> Result<Vec<Group>> {
    by.read(build, progress)?;
    // What reads every package anyway has the subtotals of their pixels too.
    let reads_contents = by.texture_column().is_some_and(|column| column.pass().is_some());
    let wanted = if reads_contents { &[Measure::Textures][..] } else { &[] };
    // Packages are named in the order of their ids, in which neighbours mostly share a group.
    let mut is_listed = vec![false; build.registry().package_limit()];
    rows.iter()
        .filter_map(|row| row.package(build))
        .for_each(|package| is_listed[package.index()] = true);
    let listed = (0..).map(PackageId).zip(is_listed).filter(|entry| entry.1).map(|entry| entry.0);
    Ok(Partition::new(build, &Vec::from_iter(listed), by).groups(build, rows, wanted))
}

/// Which group each of some packages is in. It serves any rows among them, in any order.
pub(crate) struct Partition {
    /// In alphabetical order.
    names: Vec<String>,
    /// For each package, an index into `names`.
    group_of: Vec<u32>,
    /// The group of rows that have no package.
    unknown: u32,
}

impl Partition {
    pub fn of_all(build: &Build, by: GroupBy, progress: &Progress) -> Result<Self> {
        by.read(build, progress)?;
        let all = (0..build.registry().package_limit() as u32).map(PackageId);
        Ok(Self::new(build, &Vec::from_iter(all), by))
    }

    pub(crate) fn new(build: &Build, packages: &[PackageId], by: GroupBy) -> Self {
        let registry = build.registry();
        if let Some(names) = TextureNames::new(build, by) {
            return Self::by_name(build, packages, |package| names.of(build, package));
        }

        let mut tops = Vec::new();
        if by == GroupBy::Owner && registry.has_graph() {
            tops.extend(registry.packages());
            for &package in &build.retention().order {
                tops[package.index()] =
                    tops[build.retention().owner(package).unwrap_or(package).index()];
            }
        }
        Self::by_name(build, packages, |package| match by {
            GroupBy::Folder => registry.folder(package).into(),
            GroupBy::Class => Node::Package(package).class(build).unwrap_or(UNKNOWN).into(),
            GroupBy::Chunk => chunk_name(build.management().chunks(package)).into(),
            GroupBy::PrimaryAsset => manager_name(build, package).into(),
            GroupBy::Reason => reason_name(build, package).into(),
            _ => tops.get(package.index()).map_or(UNKNOWN.into(), |&top| registry.name(top)),
        })
    }

    /// Of names that differ only in case, the first package's is kept.
    pub(in crate::audit) fn by_name<'a>(
        build: &'a Build,
        packages: &[PackageId],
        name: impl Fn(PackageId) -> Cow<'a, str> + Sync,
    ) -> Self {
        let all: Vec<_> =
            packages.par_iter().map(|&package| name(package)).chain([UNKNOWN.into()]).collect();
        let ranks = rank::of_texts(&all);
        let mut names = vec![None; ranks.iter().max().map_or(0, |&last| last as usize + 1)];
        for (name, &rank) in all.into_iter().zip(&ranks) {
            names[rank as usize].get_or_insert_with(|| name.into_owned());
        }
        let unknown = ranks[packages.len()];
        let mut group_of = vec![unknown; build.registry().package_limit()];
        packages.iter().zip(ranks).for_each(|(package, rank)| group_of[package.index()] = rank);
        let names = names.into_iter().map(Option::unwrap_or_default).collect();
        Self { names, group_of, unknown }
    }

    /// The largest first, and equal ones by name. Of the measures that need a pass, only the `wanted` are summed, as far as they have been read.
    pub fn groups(&self, build: &Build, rows: &[Node], wanted: &[Measure]) -> Vec<Group> {
        let readers = readers(build, wanted);
        let mut members = vec![Vec::new(); self.names.len()];
        for &row in rows {
            let group =
                row.package(build).map_or(self.unknown, |package| self.group_of[package.index()]);
            members[group as usize].push(row);
        }
        let summed =
            |(rows, name): (Vec<Node>, &String)| Group::summed(build, name, rows, &readers);
        let named = members.into_par_iter().zip(&self.names);
        let mut groups: Vec<Group> =
            named.filter(|members| !members.0.is_empty()).map(summed).collect();
        groups.sort_by_cached_key(|group| Reverse((group.total.bytes, group.total.packages)));
        groups
    }
}
