//! Groups the mounted files into packages.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{ContainerKind, File, Listing, Mount, MountEngine, path};
use crate::format::iostore::{ChunkKind, package_id};
use crate::name::NameTable;

/// How many files of the listing one thread groups at a time, and how many such parts wait in memory.
const PART: usize = 4096;
const PARTS_AT_ONCE: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StoredPackage {
    /// The hash of its name, by which IoStore knows it.
    pub id: u64,
    name: u32,
    /// The place in the listing of its header, if the game can read one.
    header: Option<u32>,
    /// The content of its winning files.
    pub size: u64,
    /// What those files take on disk.
    pub winning_bytes: u64,
    /// The part of `size` that a game streams.
    pub bulk_size: u64,
    /// The part of `bulk_size` that is a font face's `.ufont`.
    pub font_size: u64,
    /// Its bytes in containers, every copy counted; `None` if it is only in folders.
    pub shipped: Option<u64>,
    /// Whether any copy is in a container that was mounted by hand.
    pub is_manual: bool,
}

#[derive(Debug)]
pub(crate) struct StoredPackages {
    listing: Listing,
    names: NameTable,
    pub all: Vec<StoredPackage>,
    by_id: HashMap<u64, usize>,
}

impl StoredPackage {
    /// Takes in more files of the same package.
    fn add(&mut self, more: &Self) {
        self.header = self.header.or(more.header);
        self.size = self.size.saturating_add(more.size);
        self.winning_bytes = self.winning_bytes.saturating_add(more.winning_bytes);
        self.bulk_size = self.bulk_size.saturating_add(more.bulk_size);
        self.font_size = self.font_size.saturating_add(more.font_size);
        self.shipped =
            [self.shipped, more.shipped].into_iter().flatten().reduce(u64::saturating_add);
        self.is_manual |= more.is_manual;
    }

    /// The package of which one listed file is all. `name` is the package that its path gives.
    fn of_file(listing: &Listing, at: usize, name: Option<&str>) -> Option<Self> {
        let file = listing.get(at);
        let rest = file.parts_from_root().map_or("", |[_, rest]| rest);
        let (id, is_header, is_exports, is_for_editor) =
            match file.copies().next().and_then(|copy| copy.chunk()) {
                Some((id, kind @ (ChunkKind::Package | ChunkKind::Bulk))) => {
                    (id.owner(), kind == ChunkKind::Package, false, id.is_optional())
                }
                Some(_) => return None,
                None => (
                    package_id(name?),
                    path::is_package_header(rest),
                    path::has_extension(rest, "uexp"),
                    path::is_optional_segment(rest),
                ),
            };
        let mut package = Self { id, ..Self::default() };
        if let Some(winner) = file.winner().filter(|_| !is_for_editor) {
            (package.size, package.winning_bytes) = (winner.size(), winner.disk_bytes());
            package.bulk_size = if is_header || is_exports { 0 } else { package.size };
            package.font_size = if path::has_extension(rest, "ufont") { package.size } else { 0 };
            package.header = is_header.then_some(at as u32);
        }
        for (copy, mount) in
            file.copies().filter_map(|copy| copy.mount().map(|mount| (copy, mount)))
        {
            package.is_manual |= mount.is_manual;
            if mount.kind() != ContainerKind::Folder {
                package.shipped = Some(package.shipped.unwrap_or(0) + copy.disk_bytes());
            }
        }
        Some(package)
    }
}

/// The packages of a part of the listing, and their names. One whose files lie apart comes twice.
fn packages_in(
    engine: &MountEngine,
    listing: &Listing,
    part: Range<usize>,
) -> (Vec<StoredPackage>, NameTable) {
    let (mut packages, mut names) = (Vec::<StoredPackage>::new(), NameTable::default());
    let (mut folder, mut package_folder, mut buffer) = (None, None, String::new());
    for at in part {
        let parts =
            listing.get(at).parts_from_root().filter(|[_, rest]| path::is_package_part(rest));
        let name = parts.and_then(|[prefix, rest]| {
            // Neighbours share their folder, and a game can have hundreds of roots to try.
            let here = Some((prefix, path::folder(rest)));
            if std::mem::replace(&mut folder, here) != here {
                package_folder = engine
                    .roots()
                    .package_name(&format!("{prefix}{rest}"))
                    .map(|name| path::folder(&name).to_owned());
            }
            buffer.clone_from(package_folder.as_ref()?);
            buffer.extend(["/", path::split_package(path::file_name(rest)).0]);
            Some(buffer.as_str())
        });
        let Some(package) = StoredPackage::of_file(listing, at, name) else { continue };
        match packages.last_mut().filter(|last| last.id == package.id) {
            Some(last) => last.add(&package),
            None => {
                names.push(name.filter(|name| package_id(name) == package.id).unwrap_or_default());
                packages.push(package);
            }
        }
    }
    (packages, names)
}

impl StoredPackages {
    /// A file under no root belongs to no package. A chunk always does, though its name may be unknown.
    pub fn of(engine: &MountEngine) -> Self {
        let (listing, mut names) = (engine.listing(), NameTable::default());
        let (mut all, mut by_id) = (Vec::<StoredPackage>::new(), HashMap::default());
        // Most packages have two files.
        by_id.reserve(listing.len() / 2);
        let starts = Vec::from_iter((0..listing.len()).step_by(PART));
        for starts in starts.chunks(PARTS_AT_ONCE) {
            let group = |&start: &usize| {
                packages_in(engine, &listing, start..listing.len().min(start + PART))
            };
            for (packages, their_names) in starts.par_iter().map(group).collect::<Vec<_>>() {
                for (at, package) in packages.into_iter().enumerate() {
                    let place = *by_id.entry(package.id).or_insert(all.len());
                    if let Some(known) = all.get_mut(place) {
                        known.add(&package);
                    } else {
                        names.push(their_names.entry(at));
                        all.push(StoredPackage { name: place as u32, ..package });
                    }
                }
            }
        }
        Self { listing, names, all, by_id }
    }

    pub fn find(&self, id: u64) -> Option<&StoredPackage> {
        self.by_id.get(&id).map(|&at| &self.all[at])
    }

    /// Its name, where its path gives that.
    pub fn name(&self, package: &StoredPackage) -> Option<&str> {
        Some(self.names.entry(package.name as usize)).filter(|name| !name.is_empty())
    }

    /// The chunk numbers in the names of the containers that hold a copy of its header.
    pub fn chunks(&self, package: &StoredPackage) -> Vec<i32> {
        let Some(header) = package.header.map(|at| self.listing.get(at as usize)) else {
            return Vec::new();
        };
        // A patch deletes a package from the chunk that it has left.
        let left: Vec<i32> = header.deleted_by().filter_map(Mount::chunk).collect();
        let overridden = header.overridden().filter_map(|copy| copy.mount()?.chunk());
        let winner = header.winner().and_then(|copy| copy.mount()?.chunk());
        overridden.filter(|chunk| !left.contains(chunk)).chain(winner).collect()
    }

    /// `None` if only its bulk data is here, or if it was deleted.
    pub fn header(&self, package: &StoredPackage) -> Option<File<'_>> {
        self.listing.get(package.header? as usize).winner()
    }
}
