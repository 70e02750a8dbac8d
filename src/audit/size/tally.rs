//! Puts every byte of a build into its size tree.

use foldhash::HashMap;

use super::categories::{INDEXES, NOT_INSTALLED, SHADERS, UNREAD};
use super::download::{Download, download};
use super::download_file::DownloadFile;
use super::parts::{Coverage, PartsBuilder};
use super::shares::Shares;
use super::{SizeParts, categories};
use crate::audit::Shaders;
use crate::build::shipped_cause;
use crate::caveat::{self, Input};
use crate::format::iostore::{ChunkKind, package_id};
use crate::mount::{ContainerKind, File, FileClass, Mount, path};
use crate::name::{PackageName, fold};
use crate::registry::{PackageId, StoredIds};
use crate::size_text::first_and_count;
use crate::{Build, Cause, Caveat, Progress, Result, Value, mount};

struct Measuring<'a> {
    build: &'a Build,
    tree: PartsBuilder,
    /// `None` if the packages are not counted by their files.
    package_ids: Option<&'a StoredIds>,
    /// By package.
    packages: Vec<Value>,
    /// The last folder of a package's file, and its folder among the packages.
    last_folder: (String, Option<String>),
    shader_files: Value,
    /// What the files that a player gets take once they are unpacked, and as they are downloaded.
    installed: u64,
    downloaded: u64,
    is_app_package: bool,
    has_binaries: bool,
    has_unmounted: bool,
    /// The names of containers whose `.ucas` is absent.
    implied: Vec<String>,
}

/// The first call reads the shaders, and lists the build's files.
pub(crate) fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a SizeParts> {
    let shaders = build.shaders(progress)?;
    build.content.cache.get_or_read(progress, || measure(build, shaders, progress))
}

fn measure(build: &Build, shaders: &Shaders, progress: &Progress) -> Result<SizeParts> {
    let (registry, download) = (build.registry(), download(build, progress)?);
    let mounts = Vec::from_iter(
        build.mounts().mounts().iter().filter(|mount| mount.kind() != ContainerKind::Folder),
    );
    let coverage = match download {
        Some(_) => Coverage::Download,
        None if mounts.is_empty() => Coverage::Cooked,
        None => Coverage::Containers,
    };
    progress.begin("Adding up the sizes", mounts.len() as u64)?;
    let mut measuring = Measuring {
        build,
        tree: PartsBuilder::new("All"),
        package_ids: (coverage != Coverage::Cooked).then(|| registry.stored_ids()),
        packages: vec![Value::Blank; registry.packages().len()],
        last_folder: Default::default(),
        shader_files: Value::Blank,
        installed: 0,
        downloaded: 0,
        is_app_package: download.as_ref().is_some_and(|download| download.is_app_package),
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
        measuring.packages =
            registry.packages().map(|package| build.cooked_size(package)).collect();
        measuring.shader_files = Value::Known(shaders.total_bytes());
    }
    // A list that grows in steps leaves its old copies behind. A material has a second part.
    measuring.tree.parts.reserve(2 * registry.packages().len());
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
        let (present, downloaded) = files
            .iter()
            .fold((0, 0), |(size, bytes), file| (size + file.size, bytes + file.bytes.counted()));
        let (total, is_implied) = (
            downloaded + size.saturating_sub(present),
            mount.disk_bytes().is_none_or(|bytes| bytes < size),
        );
        if files.iter().all(|file| file.is_installed) {
            self.installed += size;
            self.downloaded += total;
        }
        self.implied.extend(is_implied.then(|| mount.name().to_owned()));
        let is_scaled = total != size || files.iter().any(|file| file.bytes.exact().is_none());
        let cause = is_implied.then_some(Cause::Absent).or(is_scaled.then_some(Cause::Scaled));
        let mut shares = Shares::new(total, size);
        let mut scaled = |bytes| Value::Known(shares.take(bytes)).estimated(cause);
        for (file, bytes) in &accounts.files {
            self.add_packed(mount, file, scaled(*bytes));
        }
        self.tree.add(&[INDEXES, mount.name()], "Index", scaled(accounts.index));
        self.tree.add(&[INDEXES, mount.name()], "Padding", scaled(accounts.padding));
    }

    fn add_packed(&mut self, mount: &Mount, file: &File<'_>, size: Value) {
        let by_id =
            file.chunk().filter(|(_, kind)| matches!(kind, ChunkKind::Package | ChunkKind::Bulk));
        if let Some(package) = by_id.and_then(|(id, _)| self.package_ids?.find(id.owner())) {
            return self.packages[package.index()] += size;
        }
        match (file.path(), file.chunk()) {
            _ if file.class().holds_shaders() => self.shader_files += size,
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
        let (size, class) = (file.bytes, FileClass::of_path(&file.path));
        let (name, is_packed) = (path::file_name(&file.path), self.build.mounts().has_containers());
        if file.is_installed {
            self.installed += file.size;
            self.downloaded += size.counted();
        }
        if file.file.is_none() {
            self.tree.add(&[INDEXES, name], "Archive index", size);
        } else if !file.is_installed && self.is_app_package {
            let folder = path::file_name(path::folder(&file.path));
            self.tree.add(&[categories::NOT_SENT, folder], name, size);
        } else if !file.is_installed {
            self.tree.add(&[NOT_INSTALLED], name, size);
        } else if class == FileClass::Container {
            let is_dlc =
                file.path.split('/').any(|folder| fold::is_any(folder, &["Plugins", "Mods"]));
            self.has_unmounted = true;
            self.tree.add(&[if is_dlc { "DLC containers" } else { UNREAD }], name, size);
        } else if class == FileClass::NativeShaderCode || class.holds_shaders() && !is_packed {
            self.shader_files += size;
        } else {
            self.has_binaries |= class == FileClass::Program;
            self.add_file(mount::in_game(&file.path, self.build.mounts().project()), size);
        }
    }

    /// `file` is a path from the root of the game.
    fn add_file(&mut self, file: &str, size: Value) {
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
                if let Some(package) = self
                    .package_ids
                    .and_then(|ids| ids.find(package_id(&format!("{folder}/{stem}"))))
                {
                    return self.packages[package.index()] += size;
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
            registry.packages().zip(&self.packages).filter(|(_, size)| size.counted() > 0)
        {
            let folder = registry.folder(package);
            let known = last.filter(|&(last_folder, _)| last_folder == folder);
            let (_, group) = *last.insert(known.unwrap_or_else(|| {
                let mut names = folder.split('/').skip(1);
                let top = categories::of_root(names.next().unwrap_or_default());
                (folder, self.tree.group([&*top].into_iter().chain(names)))
            }));
            let fault = self.build.cause_for(Input::OwnSize, package);
            self.tree.add_package(group, package, size.at_least(fault));
        }
    }

    /// Divides what the shader files take among the materials and the parts of no material.
    fn add_shaders(&mut self, shaders: &Shaders) {
        let (all, bytes) = (self.shader_files, self.shader_files.counted());
        let mut shares = Shares::new(bytes.min(shaders.total_bytes()), shaders.total_bytes());
        let all = all.estimated((bytes < shaders.total_bytes()).then_some(Cause::Scaled));
        let mut scaled = |bytes| all.map(|_| shares.take(bytes));
        let materials = [SHADERS, "By material"];
        for user in shaders.packages().into_iter().filter(|user| user.share_bytes > 0) {
            match (user.package, scaled(user.share_bytes)) {
                (Some(package), size) if size.counted() > 0 => {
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
            all.map(|bytes| bytes.saturating_sub(shaders.total_bytes())),
        );
    }

    fn finish(
        mut self,
        coverage: Coverage,
        download: Option<&Download>,
        shaders: &Shaders,
    ) -> SizeParts {
        let build = self.build;
        let mut caveats = download.map(|download| download.caveats.clone()).unwrap_or_default();
        caveats.extend(self.caveats(coverage, download));
        let of_containers = if build.has_shipped_sizes() {
            shipped_cause(build)
        } else {
            build.cooked_total().cause()
        };
        let of_shaders = if shaders.is_cooked() { build.cause(Input::ShaderFiles) } else { None };
        let of_loose_files = download
            .and(build.cause(Input::LooseFiles).or(caveat::cause_of(&caveats, Input::LooseFiles)));
        let cause = of_containers.or(of_loose_files).or(of_shaders);
        caveats.extend(shaders.caveats().iter().cloned());

        let bytes = if self.is_app_package { self.downloaded } else { self.installed };
        let install = Value::known_or(download.map(|_| bytes), || Cause::NotStaged).at_least(cause);
        // The tree shows all that is there, so the lack of a program takes nothing from it.
        self.tree.parts[0].size =
            cause.filter(|&cause| cause != Cause::NoProgram).map_or(Value::Blank, Value::Unknown);
        SizeParts { parts: self.tree.parts, coverage, install, caveats }
    }

    fn caveats(&self, coverage: Coverage, download: Option<&Download>) -> Vec<Caveat> {
        let (build, mut caveats) = (self.build, Vec::new());
        if let Some(first) = self.implied.first() {
            let named = first_and_count(first, self.implied.len());
            let message = format!(
                "The .ucas of {named} is not there whole, and counts at the size that its .utoc implies."
            );
            caveats.push(Caveat::new(Cause::Absent, message));
        }
        if download.is_some_and(|download| {
            download.files.iter().any(|file| file.bytes.counted() != file.size)
        }) {
            let message = "The archive compresses its files. The parts inside a compressed file are scaled to what it takes there.";
            caveats.push(Caveat::new(Cause::Scaled, message));
        }

        if download.is_some() && !self.has_binaries && !build.info().is_dlc() {
            let message = "No program is among these files, so a player's install would be larger.";
            caveats.push(Caveat::new(Cause::NoProgram, message).limiting(&[Input::LooseFiles]));
        }
        if self.has_unmounted {
            let message = "A container that is not mounted in this build counts whole. Mount it to see what it holds.";
            caveats.push(Caveat::new(Cause::Other, message));
        }
        let is_absent = |&package: &PackageId| {
            self.packages[package.index()].counted() == 0 && !build.takes_no_room(package)
        };
        let absent = build.registry().packages().filter(is_absent).count();
        if coverage != Coverage::Cooked && absent > 0 {
            let message =
                format!("The registry lists {absent} more cooked packages than these files hold.");
            caveats.push(Caveat::new(Cause::NotShipped, message).limiting(&[Input::LooseFiles]));
        }
        if let Some(cause) = build.cause(Input::Sizes).filter(|_| coverage == Coverage::Cooked) {
            caveats.push(Caveat::new(
                cause,
                "The size of some cooked packages is unknown, and they are left out.",
            ));
        }
        caveats
    }
}
