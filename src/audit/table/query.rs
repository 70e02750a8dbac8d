//! Which rows a table should have. A query names things by text, so it fits any build.

use std::sync::Arc;

use rayon::prelude::*;

use crate::audit::{Column, Node, by_full_name, table::facets};
use crate::name::{self, ObjectPath, PackageName, PrimaryAssetId};
use crate::registry::PackageId;
use crate::{Build, Cause};

/// A step that adds rows to a table, or takes some out.
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
pub enum Source {
    /// Every package.
    All,
    /// Every primary asset.
    PrimaryAssets,
    /// The primary assets of a type.
    Type(String),
    /// The packages that hold an asset of a class.
    Class(String),
    /// The packages in a folder.
    Folder {
        /// Such as `/Game/Maps`.
        folder: String,
        /// Whether its subfolders count.
        deep: bool,
    },
    /// The packages in a chunk.
    Chunk(i32),
    /// The packages that these primary assets manage, each given by id or by package name.
    ManagedBy(Arc<[String]>),
    /// These, by [full name](Node::full_name). A chunk stands for its packages.
    Named(Arc<[String]>),
    /// Takes these out of what the steps before it added.
    Without(Arc<[String]>),
    /// The packages that no primary asset manages, and that are none themselves.
    Unmanaged,
}

/// The window compares its query in every frame, so a list of all rows must equal itself at once.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::All, Self::All)
            | (Self::PrimaryAssets, Self::PrimaryAssets)
            | (Self::Unmanaged, Self::Unmanaged) => true,
            (Self::Type(a), Self::Type(b)) | (Self::Class(a), Self::Class(b)) => a == b,
            (Self::Folder { folder: a, deep: x }, Self::Folder { folder: b, deep: y }) => {
                (a, x) == (b, y)
            }
            (Self::Chunk(a), Self::Chunk(b)) => a == b,
            (Self::ManagedBy(a), Self::ManagedBy(b))
            | (Self::Named(a), Self::Named(b))
            | (Self::Without(a), Self::Without(b)) => Arc::ptr_eq(a, b) || a == b,
            _ => false,
        }
    }
}

/// What to list in a [`Table`](crate::audit::Table), and in which order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Query {
    /// Applied in order to an empty table.
    pub sources: Vec<Source>,
    /// A search such as `class:Texture2D size>1MB -Engine`, which narrows the rows.
    pub filter: String,
    /// Numbers sort largest first and text from A to Z. Blanks come last, and ties go by package.
    pub sort: Column,
    /// Turns the order around, except for blanks and ties.
    pub reverse: bool,
    /// Also lists uncooked packages, and ids whose package was pruned.
    pub include_uncooked: bool,
    /// Keeps only the first rows.
    pub limit: Option<usize>,
}

impl Query {
    /// The cooked packages of these sources, by Disk KB.
    pub fn new(sources: impl IntoIterator<Item = Source>) -> Self {
        Self {
            sources: sources.into_iter().collect(),
            filter: String::new(),
            sort: Column::DiskBytes,
            reverse: false,
            include_uncooked: false,
            limit: None,
        }
    }
}

/// The rows that some sources add up to.
pub(in crate::audit) struct RowSet<'a> {
    build: &'a Build,
    pub packages: Vec<bool>,
    /// Ids whose package was pruned, by primary asset.
    pub pruned: Vec<bool>,
    /// A sentence for each source that names something that the build does not have.
    pub unmatched: Vec<String>,
}

impl<'a> RowSet<'a> {
    pub fn new(build: &'a Build, sources: &[Source]) -> Self {
        let (packages, pruned) = (
            vec![false; build.registry().packages().len()],
            vec![false; build.management().primaries.len()],
        );
        let mut rows = Self { build, packages, pruned, unmatched: Vec::new() };
        for source in sources {
            rows.apply(source);
        }
        rows
    }

    fn apply(&mut self, source: &Source) {
        let build = self.build;
        let (registry, management) = (build.registry(), build.management());
        let named = |names: &Arc<[String]>| {
            names.par_iter().filter_map(|name| by_full_name(build, name)).collect::<Vec<_>>()
        };
        match source {
            Source::All => {
                self.packages.fill(true);
                self.add_primaries(|_| true);
            }
            Source::PrimaryAssets => _ = self.add_primaries(|_| true),
            Source::Unmanaged if !registry.has_graph() => {
                self.unmatched.push(Cause::Graph.explanation().to_owned())
            }
            Source::Unmanaged => self.set_where(true, |package| {
                management.managers(package).len() == 0 && management.primary_of(package).is_none()
            }),
            Source::Type(wanted) => {
                if !self.add_primaries(|id| id.is_a(wanted.trim())) {
                    self.miss(
                        "primary asset of type",
                        wanted,
                        facets::types(build).into_iter().map(|facet| facet.name),
                    );
                }
            }
            Source::Class(wanted) => {
                let short = ObjectPath::parse(wanted).short_name();
                match registry
                    .class_names()
                    .iter()
                    .position(|class| class.eq_ignore_ascii_case(short))
                {
                    Some(class) => self.set_where(true, |package| {
                        registry.assets(package).any(|asset| asset.class_index() == class)
                    }),
                    None => {
                        self.miss("asset of class", wanted, registry.class_names().iter().cloned())
                    }
                }
            }
            Source::Folder { folder, deep } => self.set_where(true, |package| {
                if *deep {
                    PackageName(&registry.name(package)).is_under(folder)
                } else {
                    registry.folder(package).eq_ignore_ascii_case(folder)
                }
            }),
            Source::Chunk(chunk) if management.chunk_totals().contains_key(chunk) => {
                self.set(Node::Chunk(*chunk), true)
            }
            Source::Chunk(chunk) => {
                self.unmatched.push(format!("This build has no chunk {chunk}."))
            }
            Source::ManagedBy(names) => {
                let primaries = named(names).into_iter().filter_map(|node| node.primary(build));
                let mut managed =
                    primaries.flat_map(|primary| management.managed(primary)).peekable();
                if managed.peek().is_none() {
                    let who = if let [one] = &names[..] {
                        format!("{one} manages")
                    } else {
                        "These assets manage".to_owned()
                    };
                    self.unmatched.push(format!("{who} nothing that this build records."));
                }
                managed.for_each(|package| self.set(Node::Package(package), true));
            }
            Source::Named(names) => named(names).into_iter().for_each(|node| self.set(node, true)),
            Source::Without(names) => {
                named(names).into_iter().for_each(|node| self.set(node, false))
            }
        }
    }

    fn set(&mut self, node: Node, listed: bool) {
        let build = self.build;
        match (node, node.package(build)) {
            (Node::Chunk(chunk), _) => self
                .set_where(listed, |package| build.management().chunks(package).contains(&chunk)),
            (Node::Primary(primary), None) => self.pruned[primary.index()] = listed,
            // A package that holds no asset has no row.
            (_, Some(package)) if package.index() < self.packages.len() => {
                self.packages[package.index()] = listed
            }
            _ => {}
        }
    }

    fn set_where(&mut self, listed: bool, wanted: impl Fn(PackageId) -> bool) {
        for package in self.build.registry().packages().filter(|&package| wanted(package)) {
            self.packages[package.index()] = listed;
        }
    }

    /// Returns whether there were any.
    fn add_primaries(&mut self, wanted: impl Fn(&PrimaryAssetId) -> bool) -> bool {
        let rows = facets::primary_rows(self.build).filter(|(_, id)| wanted(id));
        rows.map(|(row, _)| self.set(row, true)).count() > 0
    }

    fn miss(&mut self, what: &str, wanted: &str, known: impl Iterator<Item = String>) {
        let near = name::nearest(wanted, known, String::clone);
        let hint = if near.is_empty() {
            String::new()
        } else {
            format!(" Did you mean {}?", near.join(", "))
        };
        self.unmatched.push(format!("This build has no {what} {wanted}.{hint}"));
    }
}
