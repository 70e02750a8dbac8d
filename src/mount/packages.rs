//! Groups the mounted files into packages.

use foldhash::HashMap;

use super::{ContainerKind, File, Listing, Mount, MountEngine, path};
use crate::format::iostore::{ChunkKind, package_id};
use crate::name::NameTable;

#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredPackage {
    /// The hash of its name, by which IoStore knows it.
    pub id: u64,
    name: usize,
    /// The place in the listing of its header, if the game can read one.
    header: Option<usize>,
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

impl StoredPackages {
    /// A file under no root belongs to no package. A chunk always does, though its name may be unknown.
    pub fn of(engine: &MountEngine) -> Self {
        let (listing, mut names) = (engine.listing(), NameTable::default());
        let (mut all, mut by_id) = (Vec::<StoredPackage>::new(), HashMap::default());
        let (mut folder, mut package_folder, mut buffer) = (None, None, String::new());
        for (at, file) in listing.files().enumerate() {
            let parts = file.parts_from_root().filter(|[_, rest]| path::is_package_part(rest));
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
            let chunk = file.copies().next().and_then(|copy| copy.chunk());
            let (id, is_header) = match (chunk, &name) {
                (Some((id, kind @ (ChunkKind::Package | ChunkKind::Bulk))), _) => {
                    (id.owner(), kind == ChunkKind::Package && !id.is_optional())
                }
                (None, Some(name)) => {
                    (package_id(name), parts.is_some_and(|[_, rest]| path::is_package_header(rest)))
                }
                _ => continue,
            };
            let index = *by_id.entry(id).or_insert_with(|| {
                names.push(
                    name.filter(|name| chunk.is_none() || package_id(name) == id)
                        .unwrap_or_default(),
                );
                all.push(StoredPackage {
                    id,
                    name: all.len(),
                    header: None,
                    size: 0,
                    bulk_size: 0,
                    font_size: 0,
                    winning_bytes: 0,
                    shipped: None,
                    is_manual: false,
                });
                all.len() - 1
            });
            let package = &mut all[index];
            let is_for_editor = match chunk {
                Some((id, _)) => id.is_optional(),
                None => parts.is_some_and(|[_, rest]| path::is_optional_segment(rest)),
            };
            if let Some(winner) = file.winner().filter(|_| !is_for_editor) {
                package.size = package.size.saturating_add(winner.size());
                package.winning_bytes = package.winning_bytes.saturating_add(winner.disk_bytes());
                let is_exports = chunk.is_none()
                    && parts.is_some_and(|[_, rest]| path::has_extension(rest, "uexp"));
                if !is_header && !is_exports {
                    package.bulk_size = package.bulk_size.saturating_add(winner.size());
                }
                if parts.is_some_and(|[_, rest]| path::has_extension(rest, "ufont")) {
                    package.font_size = package.font_size.saturating_add(winner.size());
                }
                package.header = package.header.or(is_header.then_some(at));
            }
            for (copy, mount) in
                file.copies().filter_map(|copy| copy.mount().map(|mount| (copy, mount)))
            {
                package.is_manual |= mount.is_manual;
                if mount.kind() != ContainerKind::Folder {
                    package.shipped = Some(package.shipped.unwrap_or(0) + copy.disk_bytes());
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
        Some(self.names.entry(package.name)).filter(|name| !name.is_empty())
    }

    /// The chunk numbers in the names of the containers that hold a copy of its header.
    pub fn chunks(&self, package: &StoredPackage) -> Vec<i32> {
        let Some(header) = package.header.map(|at| self.listing.get(at)) else { return Vec::new() };
        // A patch deletes a package from the chunk that it has left.
        let left: Vec<i32> = header.deleted_by().filter_map(Mount::chunk).collect();
        let overridden = header.overridden().filter_map(|copy| copy.mount()?.chunk());
        let winner = header.winner().and_then(|copy| copy.mount()?.chunk());
        overridden.filter(|chunk| !left.contains(chunk)).chain(winner).collect()
    }

    /// `None` if only its bulk data is here, or if it was deleted.
    pub fn header(&self, package: &StoredPackage) -> Option<File<'_>> {
        self.listing.get(package.header?).winner()
    }
}
