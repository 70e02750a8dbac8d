//! Puts packages into groups that do not overlap, so that their subtotals add up.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::str::FromStr;

use foldhash::HashMap;
use serde::Serialize;

use super::{Amount, Node};
use crate::name::{PackageName, fold};
use crate::registry::PackageId;
use crate::{Build, Error};

/// What to group packages by. It parses from its [key](Self::key).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroupBy {
    /// The folder that a package is in.
    #[default]
    Folder,
    /// The class of its main asset.
    Class,
    /// Its chunks. `1+2` is a group of its own.
    Chunk,
    /// The one primary asset that manages it. Shared and unmanaged packages are groups of their own.
    PrimaryAsset,
    /// The topmost package that retains it.
    Owner,
}

impl GroupBy {
    pub(crate) const ALL: [Self; 5] =
        [Self::Folder, Self::Class, Self::Chunk, Self::PrimaryAsset, Self::Owner];

    /// `folder`, `class`, `chunk`, `primary` or `owner`.
    pub fn key(self) -> &'static str {
        ["folder", "class", "chunk", "primary", "owner"][self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        ["Folder", "Class", "Chunk", "Primary Asset", "Owner"][self as usize]
    }

    pub(crate) fn help(self) -> &'static str {
        [
            "By content folder.",
            "By the class of each package's main asset.",
            "By the chunks that hold each package.",
            "By the primary asset that alone manages a package. What several manage stands apart.",
            "By what retains each package: remove an owner, and all that it owns leaves the build.",
        ][self as usize]
    }
}

impl FromStr for GroupBy {
    type Err = Error;

    fn from_str(key: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|by| by.key().eq_ignore_ascii_case(key.trim())).ok_or_else(
            || Error::NotFound {
                what: "grouping",
                name: key.to_owned(),
                suggestions: Self::ALL.map(|by| by.key().to_owned()).into(),
            },
        )
    }
}

/// Some rows, with their subtotals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Such as a folder or a class.
    pub name: String,
    /// The rows, in the order in which they came.
    #[serde(skip)]
    pub rows: Vec<Node>,
    /// Their number and their own cooked bytes.
    #[serde(flatten)]
    pub total: Amount,
    /// Their bytes in containers; `None` if none of them is in any.
    pub shipped_bytes: Option<u64>,
}

pub(super) const SHARED: &str = "Shared by several";
pub(super) const UNMANAGED: &str = "Not managed";
pub(super) const UNKNOWN: &str = "Unknown";

pub(super) fn chunk_name(chunks: &[i32]) -> String {
    match chunks {
        [] => "No chunk".to_owned(),
        _ => format!("Chunk {}", chunks.iter().map(i32::to_string).collect::<Vec<_>>().join("+")),
    }
}

pub(super) fn manager_name(build: &Build, package: PackageId) -> &str {
    let mut managers = build.management().managers(package);
    match (managers.next(), managers.len()) {
        _ if !build.registry().has_graph() => UNKNOWN,
        (Some(only), 0) => build.management().id(only).as_str(),
        (Some(_), _) => SHARED,
        (None, _) => UNMANAGED,
    }
}

/// Such as `/Game/Heroes` for all that lies below that.
pub(super) fn top_folder(package: &str) -> &str {
    let folder = PackageName(package).folder();
    folder.match_indices('/').nth(2).map_or(folder, |(at, _)| &folder[..at])
}

/// Groups rows, the largest group first.
pub fn group(build: &Build, rows: &[Node], by: GroupBy) -> Vec<Group> {
    let registry = build.registry();
    let mut tops = Vec::new();
    if by == GroupBy::Owner && registry.has_graph() {
        tops.extend(registry.packages());
        for &package in &registry.retention().order {
            tops[package.index()] =
                tops[registry.retention().owner(package).unwrap_or(package).index()];
        }
    }
    group_with(build, rows, |package| match by {
        GroupBy::Folder => PackageName(&registry.name(package)).folder().to_owned().into(),
        GroupBy::Class => Node::Package(package).class(build).unwrap_or(UNKNOWN).into(),
        GroupBy::Chunk => chunk_name(build.management().chunks(package)).into(),
        GroupBy::PrimaryAsset => manager_name(build, package).into(),
        GroupBy::Owner => {
            tops.get(package.index()).map_or(UNKNOWN.into(), |&top| registry.name(top))
        }
    })
}

pub(super) fn group_with<'a>(
    build: &'a Build,
    rows: &[Node],
    name: impl Fn(PackageId) -> Cow<'a, str>,
) -> Vec<Group> {
    let mut members: HashMap<String, (Cow<'a, str>, Vec<Node>)> = HashMap::default();
    for &row in rows {
        let name = row.package(build).map_or(UNKNOWN.into(), &name);
        members.entry(name.to_ascii_lowercase()).or_insert((name, Vec::new())).1.push(row);
    }
    let summed = |(name, rows): (Cow<'_, str>, Vec<Node>)| {
        let packages = || rows.iter().filter_map(|row| row.package(build));
        Group {
            name: name.into_owned(),
            total: Amount { packages: rows.len(), bytes: build.registry().total_size(packages()) },
            shipped_bytes: packages()
                .filter_map(|package| build.shipped_bytes(package))
                .reduce(u64::saturating_add),
            rows,
        }
    };
    let mut groups: Vec<Group> = members.into_values().map(summed).collect();
    let weight = |group: &Group| Reverse((group.total.bytes, group.total.packages));
    groups.sort_by(|a, b| weight(a).cmp(&weight(b)).then_with(|| fold::cmp(&a.name, &b.name)));
    groups
}
