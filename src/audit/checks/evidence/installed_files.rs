//! The files that a player gets beside the packages, programs above all. None is opened.

use crate::audit::size::download::download;
use crate::format::manifest::{self, ManifestKind};
use crate::format::text;
use crate::mount::{self, FileClass, path};
use crate::name::fold;
use crate::{Build, Error, Progress, Result};

/// A manifest of the files outside the containers has some hundreds of lines.
const MAX_MANIFEST_BYTES: u64 = 64 << 20;
/// The engine's own programs that are staged beside a game's.
const HELPERS: [&str; 3] = ["CrashReportClient", "EpicWebHelper", "UnrealCEFSubProcess"];

#[derive(Debug)]
pub(crate) struct InstalledFiles {
    /// Each path from the top of the download, with what it adds to the install size.
    pub files: Vec<(String, u64)>,
    /// The files that the staging manifest lists, and the build lacks.
    pub absent: Vec<String>,
    /// The bytes of the debug symbols that were staged.
    pub symbol_bytes: u64,
    /// What a byte of a container takes in an app package, which may deflate it. Otherwise it is 1.
    pub container_scale: f64,
}

/// How a game's program was compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Configuration {
    Development,
    TestOrShipping,
}

/// Whether a path has these folders and names in a row, such as `Engine/Extras/Redist`.
pub(crate) fn has_part(file: &str, part: &str) -> bool {
    fold::contains(&format!("/{file}/"), &format!("/{part}/"))
}

/// Whether a file is the game's program for a desktop, and not the small launcher at the top.
pub(crate) fn is_game_program(file: &str) -> bool {
    let (folder, name) = (path::folder(file), path::file_name(file));
    let is_in = |platforms: &[&str]| {
        fold::is_any(path::file_name(folder), platforms)
            && path::file_name(path::folder(folder)).eq_ignore_ascii_case("Binaries")
    };
    let is_program = is_in(&["Win64", "Win32"]) && path::has_extension(name, "exe")
        || is_in(&["Linux"]) && !name.contains('.');
    is_program
        && !has_part(file, "Plugins")
        && HELPERS.iter().all(|helper| fold::strip_prefix(name, helper).is_none())
}

impl InstalledFiles {
    pub fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        build.content.cache.get_or_read(progress, || {
            let mut installed = Self {
                files: Vec::new(),
                absent: Vec::new(),
                symbol_bytes: 0,
                container_scale: 1.0,
            };
            let Some(download) = download(build, progress)? else { return Ok(installed) };
            let (mut unpacked, mut packed) = (0, 0);
            for file in &download.files {
                let Some(handle) = &file.file else { continue };
                let name = path::file_name(&file.path);
                let bytes = if download.is_app_package { file.bytes.counted() } else { file.size };
                if ManifestKind::of(name) == Some(ManifestKind::Loose) {
                    // Opening the build has warned of a manifest that cannot be read.
                    match handle.read_all(MAX_MANIFEST_BYTES, progress) {
                        Ok(listed) => installed.absent.extend(manifest::paths(
                            &text::decode_file(&listed).unwrap_or_default(),
                        )),
                        Err(Error::Cancelled) => return Err(Error::Cancelled),
                        Err(_) => {}
                    }
                } else if !file.is_installed {
                    if fold::is_any(path::extension(name), &["pdb", "debug", "sym"]) {
                        installed.symbol_bytes += file.size;
                    }
                } else if matches!(
                    FileClass::of_path(name),
                    FileClass::Container | FileClass::Package
                ) {
                    (unpacked, packed) = (unpacked + file.size, packed + bytes);
                } else if !handle.is_lfs_pointer() {
                    installed.files.push((file.path.clone(), bytes));
                }
            }
            let present: foldhash::HashSet<String> =
                installed.files.iter().map(|(file, _)| file.to_ascii_lowercase()).collect();
            installed.absent.retain(|file| {
                !present.contains(&file.to_ascii_lowercase()) && !mount::is_never_installed(file)
            });
            if unpacked > 0 {
                installed.container_scale = packed as f64 / unpacked as f64;
            }
            Ok(installed)
        })
    }

    /// By the name of the game's program. The packaging settings often name another.
    pub fn configuration(&self) -> Option<Configuration> {
        let all = self.files.iter().map(|(file, _)| file).chain(&self.absent);
        let names = Vec::from_iter(
            all.filter(|file| is_game_program(file)).map(|file| path::stem(path::file_name(file))),
        );
        let is_optimized = |name: &&str| {
            ["-Shipping", "-Test"].iter().any(|end| fold::strip_suffix(name, end).is_some())
        };
        if names.iter().any(is_optimized) {
            Some(Configuration::TestOrShipping)
        } else {
            (!names.is_empty()).then_some(Configuration::Development)
        }
    }
}
