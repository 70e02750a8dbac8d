//! Puts every byte of a build into its size tree.

use foldhash::HashMap;
use rayon::prelude::*;

use super::categories::{self, BINARIES, INDEXES, NOT_INSTALLED, SHADERS, UNREAD};
use super::parts::{Coverage, PartsBuilder, Size, SizeParts};
use crate::format::iostore::{ChunkKind, package_id};
use crate::mount::{ContainerKind, File, Mount, path};
use crate::name::{PackageName, fold};
use crate::project::shares::Shares;
use crate::project::{Build, Download, DownloadFile};
use crate::registry::{PackageId, Registry};
use crate::shader::{Shaders, is_shader_file, is_shader_file_name};
use crate::{Progress, Result};

struct Measuring<'a> {
    build: &'a Build,
    tree: PartsBuilder,
    /// By the hash of a package's name.
    package_ids: HashMap<u64, PackageId>,
    /// By package.
    packages: Vec<Size>,
    /// The last folder of a package's file, and its folder among the packages.
    last_folder: (String, Option<String>),
    shader_files: Size,
    not_installed: u64,
    has_binaries: bool,
    has_unmounted: bool,
    /// The names of containers whose `.ucas` is absent.
    implied: Vec<String>,
}

pub(super) fn measure(build: &Build, shaders: &Shaders, progress: &Progress) -> Result<SizeParts> {
    let (registry, download) = (build.registry(), build.download(progress)?);
    let mounts = Vec::from_iter(
        build.mounts().mounts().iter().filter(|mount| mount.kind() != ContainerKind::Folder),
    );
    let coverage = match download {
        Some(_) => Coverage::Download,
        None if mounts.is_empty() => Coverage::Cooked,
        None => Coverage::Containers,
    };
    progress.begin("Adding up the sizes", mounts.len() as u64)?;
    let with_files =
        if coverage == Coverage::Cooked { 0 } else { registry.packages().len() as u32 };
    let ids = (0..with_files)
        .into_par_iter()
        .map(PackageId)
        .map(|package| (Registry::stored_id(&registry.name(package)), package));
    let mut measuring = Measuring {
        build,
        tree: PartsBuilder::new(),
        package_ids: ids.collect::<Vec<_>>().into_iter().collect(),
        packages: vec![Size::default(); registry.packages().len()],
        last_folder: Default::default(),
        shader_files: Size::default(),
        not_installed: 0,
        has_binaries: false,
        has_unmounted: false,
        implied: Vec::new(),
    };
    let mut downloaded = HashMap::<String, Vec<&DownloadFile>>::default();
    for file in download.iter().flat_map(|download| &download.files) {
        downloaded.entry(container_key(file)).or_default().push(file);
    }
    for mount in mounts {
        progress.advance(1)?;
        measuring.add_container(
            mount,
            &downloaded.remove(&mount.path().to_ascii_lowercase()).unwrap_or_default(),
        );
    }
    let mut loose = Vec::from_iter(downloaded.into_values().flatten());
    loose.sort_by_key(|file| &file.path);
    loose.into_iter().for_each(|file| measuring.add_loose(file));
    if coverage == Coverage::Cooked {
        measuring.packages = registry
            .packages()
            .map(|package| Size::exact(registry.size(package).unwrap_or(0)))
            .collect();
        measuring.shader_files = Size::exact(shaders.total_bytes());
    }
    measuring.add_packages();
    measuring.add_shaders(shaders);
    Ok(measuring.finish(coverage, download.as_ref(), shaders))
}

/// A file's name in lower case, but for a `.ucas` that of its `.utoc`.
fn container_key(file: &DownloadFile) -> String {
    let name = file.shown.to_ascii_lowercase();
    let Some(stem) = name.strip_suffix(".ucas") else { return name };
    let partition_of = stem.rsplit_once("_s").filter(|(_, number)| number.parse::<u32>().is_ok());
    format!("{}.utoc", partition_of.map_or(stem, |(stem, _)| stem))
}

impl Measuring<'_> {
    /// `files` are the container's own among the download, if it is a part of that.
    fn add_container(&mut self, mount: &Mount, files: &[&DownloadFile]) {
        let accounts = mount.accounts();
        let size = accounts.files.iter().map(|(_, bytes)| bytes).sum::<u64>()
            + accounts.index
            + accounts.padding;
        let (present, downloaded) =
            files.iter().fold((0, 0), |(size, bytes), file| (size + file.size, bytes + file.bytes));
        let (total, is_implied) =
            (downloaded + size.saturating_sub(present), mount.disk_bytes().is_none());
        self.implied.extend(is_implied.then(|| mount.name().to_owned()));
        let is_estimate = is_implied || total != size || files.iter().any(|file| file.is_estimate);
        let mut shares = Shares::new(total, size);
        let mut scaled = |bytes| Size { bytes: shares.take(bytes), is_estimate };
        for (file, bytes) in &accounts.files {
            self.add_packed(mount, file, scaled(*bytes));
        }
        self.tree.add(&[INDEXES, mount.name()], "Index", scaled(accounts.index));
        self.tree.add(&[INDEXES, mount.name()], "Padding", scaled(accounts.padding));
    }

    fn add_packed(&mut self, mount: &Mount, file: &File<'_>, size: Size) {
        let by_id =
            file.chunk().filter(|(_, kind)| matches!(kind, ChunkKind::Package | ChunkKind::Bulk));
        if let Some(package) = by_id.and_then(|(id, _)| self.package_ids.get(&id.owner())) {
            return self.packages[package.index()].add(size);
        }
        match (file.path(), file.chunk()) {
            _ if is_shader_file(file) => self.shader_files.add(size),
            (Some(name), _) => self.add_file(&path::from_root(&name), size),
            (None, Some((_, ChunkKind::Package | ChunkKind::Bulk))) => {
                self.tree.add(&["Packages without names"], "Not in the registry", size)
            }
            (None, chunk) => self.tree.add(
                &[INDEXES, mount.name()],
                chunk.map_or("Other", |(_, kind)| kind.label()),
                size,
            ),
        }
    }

    fn add_loose(&mut self, file: &DownloadFile) {
        let size = Size { bytes: file.bytes, is_estimate: file.is_estimate };
        let (name, is_packed) = (path::file_name(&file.path), self.build.mounts().has_containers());
        if file.is_archive_index {
            self.tree.add(&[INDEXES, name], "Archive index", size);
        } else if path::is_container(name) || path::has_extension(name, "ucas") {
            let is_dlc =
                file.path.split('/').any(|folder| fold::is_any(folder, &["Plugins", "Mods"]));
            self.has_unmounted = true;
            self.tree.add(&[if is_dlc { "DLC containers" } else { UNREAD }], name, size);
        } else if categories::is_never_installed(&file.path) {
            self.not_installed += size.bytes;
            self.tree.add(&[NOT_INSTALLED], name, size);
        } else if is_shader_file_name(name) && (!is_packed || path::has_extension(name, "metallib"))
        {
            self.shader_files.add(size);
        } else {
            self.has_binaries |= categories::of_file(&file.path) == BINARIES;
            self.add_file(in_game(&file.path, self.build.mounts().project()), size);
        }
    }

    /// `file` is a path from the root of the game.
    fn add_file(&mut self, file: &str, size: Size) {
        let (folder, name) = (path::folder(file), path::file_name(file));
        if path::is_package_part(name) {
            // Neighbours share their folder, and a game can have hundreds of roots to try.
            if self.last_folder.0 != folder {
                let package = self.build.mounts().roots().package_name(file);
                self.last_folder =
                    (folder.to_owned(), package.map(|package| path::folder(&package).to_owned()));
            }
            if let Some(folder) = &self.last_folder.1 {
                let (stem, _) = path::split_package(name);
                if let Some(package) =
                    self.package_ids.get(&package_id(&format!("{folder}/{stem}")))
                {
                    return self.packages[package.index()].add(size);
                }
                let mut names = folder.split('/').skip(1);
                let top = categories::of_root(names.next().unwrap_or_default());
                return self.tree.add(
                    &Vec::from_iter([&*top].into_iter().chain(names)),
                    stem,
                    size,
                );
            }
        }
        self.tree.add(&[categories::of_file(file), folder], name, size);
    }

    fn add_packages(&mut self) {
        let (registry, mut last) = (self.build.registry(), None);
        for (package, &size) in
            registry.packages().zip(&self.packages).filter(|(_, size)| size.bytes > 0)
        {
            let folder = registry.folder(package);
            let known = last.filter(|&(last_folder, _)| last_folder == folder);
            let (_, group) = *last.insert(known.unwrap_or_else(|| {
                let mut names = folder.split('/').skip(1);
                let top = categories::of_root(names.next().unwrap_or_default());
                (folder, self.tree.group([&*top].into_iter().chain(names)))
            }));
            self.tree.add_package(group, package, size);
        }
    }

    /// Divides what the shader files take among the materials and the parts of no material.
    fn add_shaders(&mut self, shaders: &Shaders) {
        let Size { bytes, is_estimate } = self.shader_files;
        let mut shares = Shares::new(bytes.min(shaders.total_bytes()), shaders.total_bytes());
        let is_estimate = is_estimate || bytes < shaders.total_bytes();
        let mut scaled = |bytes| Size { bytes: shares.take(bytes), is_estimate };
        let materials = [SHADERS, "By material"];
        for user in shaders.packages().into_iter().filter(|user| user.share_bytes > 0) {
            match (user.package, scaled(user.share_bytes)) {
                (Some(package), size) if size.bytes > 0 => {
                    let group = self.tree.group(materials);
                    self.tree.add_package(group, package, size);
                }
                (_, size) => self.tree.add(&materials, PackageName(&user.name).short_name(), size),
            }
        }
        for (_, name, bytes) in shaders.unattributed().parts() {
            self.tree.add(&[SHADERS], name, scaled(bytes));
        }
        self.tree.add(
            &[SHADERS],
            "Records and padding",
            Size { bytes: bytes.saturating_sub(shaders.total_bytes()), is_estimate },
        );
    }

    fn finish(
        self,
        coverage: Coverage,
        download: Option<&Download>,
        shaders: &Shaders,
    ) -> SizeParts {
        let total = self.tree.parts.iter().fold(0_u64, |sum, part| sum.saturating_add(part.bytes));
        let mut gaps =
            Vec::from_iter(download.into_iter().flat_map(|download| download.problems.clone()));
        let mut notes = gaps.clone();
        if let Some(first) = self.implied.first() {
            let others = if self.implied.len() > 1 {
                format!(" and {} more", self.implied.len() - 1)
            } else {
                String::new()
            };
            notes.push(format!("The .ucas of {first}{others} is absent, and counts at the size that its .utoc implies."));
            gaps.push("a .ucas is absent".to_owned());
        }
        if download
            .is_some_and(|download| download.files.iter().any(|file| file.bytes != file.size))
        {
            notes.push("The archive compresses its files. The parts inside a compressed file are scaled to what it takes there.".to_owned());
        }
        if download.is_some()
            && !self.has_binaries
            && self.build.info().kind != crate::BuildKind::Dlc
        {
            notes.push(
                "No program is among these files, so a player's install would be larger."
                    .to_owned(),
            );
        }
        if self.has_unmounted {
            notes.push("A container that is not mounted in this build counts whole. Mount it to see what it holds.".to_owned());
        }
        let is_absent = |&package: &PackageId| {
            self.packages[package.index()].bytes == 0 && !self.build.takes_no_room(package)
        };
        let absent = self.build.registry().packages().filter(is_absent).count();
        if coverage != Coverage::Cooked && absent > 0 {
            notes.push(format!(
                "The registry lists {absent} more cooked packages than these files hold."
            ));
        }
        if coverage == Coverage::Cooked && self.build.lacks_some_sizes() {
            notes.push(
                "The size of some cooked packages is unknown, and they are left out.".to_owned(),
            );
        }
        notes.extend(shaders.notes().iter().cloned());
        let install_bytes =
            download.map(
                |download| if download.is_app_package { total } else { total - self.not_installed },
            );
        SizeParts { parts: self.tree.parts, coverage, install_bytes, gaps, notes }
    }
}

/// A downloaded file's path from the root of the game, without the archives and folders above that.
fn in_game<'a>(file: &'a str, project: &str) -> &'a str {
    let starts = [0].into_iter().chain(file.match_indices('/').map(|(at, _)| at + 1));
    let is_top = |rest: &&str| {
        rest.split_once('/').is_some_and(|(top, _)| fold::is_any(top, &[project, "Engine"]))
    };
    starts.map(|at| &file[at..]).find(is_top).unwrap_or(file)
}
