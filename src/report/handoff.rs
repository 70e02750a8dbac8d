//! Writes packages in the forms that the editor and its config files take.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::{grid, plain, text, write_rows};
use crate::audit::checks::edits::{self, Edit};
use crate::build::staged_paths::{StagedPaths, below_root};
use crate::name::{PackageName, fold};
use crate::registry::PackageId;
use crate::{Build, Error, Result};

/// A form in which to hand some packages to the editor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Handoff {
    #[default]
    Collection,
    Csv,
    Uproject,
    PakRules,
}

impl Handoff {
    pub const ALL: [Self; 4] = [Self::Collection, Self::Csv, Self::Uproject, Self::PakRules];

    /// Its name on the command line, its title, the ending of its file, and what to do with that.
    #[rustfmt::skip]
    pub fn words(self) -> [&'static str; 4] {
        match self {
            Self::Collection => ["collection", "Collection", "collection", "Put it in the project's Saved/Collections, or to share it in Content/Collections, and restart the editor."],
            Self::Csv => ["csv", "CSV", "csv", "A row for each package, with its class and its sizes in bytes."],
            Self::Uproject => ["uproject", "Lines for .uproject", "uproject.txt", "They disable the plugins that these packages are in. Paste them into \"Plugins\"."],
            Self::PakRules => ["pak-rules", "Lines for DefaultPakFileRules.ini", "pak-rules.txt", "They leave these packages out when the build is staged. The game fails wherever it still loads one."],
        }
    }

    /// The file's content. It fails if none of the packages can be put in this form.
    pub fn bytes(self, build: &Build, packages: &[PackageId]) -> Result<Vec<u8>> {
        let (registry, mut out) = (build.registry(), Vec::new());
        let mut packages = Vec::from_iter(
            packages.iter().copied().filter(|&one| registry.main_asset(one).is_some()),
        );
        registry.sort_by_path(&mut packages);
        packages.dedup();
        let roots = BTreeSet::from_iter(
            packages.iter().map(|&one| PackageName(registry.folder(one)).root()),
        );
        let plugins = Vec::from_iter(
            roots.into_iter().filter(|root| !fold::is_any(root, &["Game", "Engine"])),
        );
        let refused = |cause: &str| Error::refused(&build.info().path, cause);
        match self {
            _ if packages.is_empty() => {
                return Err(refused("the selection has no package to export"));
            }
            Self::Uproject if plugins.is_empty() => {
                return Err(refused(
                    "none of these packages is in a plugin, so the .uproject cannot leave them out",
                ));
            }
            Self::Uproject => {
                let disabling =
                    |name: &&str| Edit::Plugin { name: (*name).to_owned(), is_enabled: false };
                let lines = edits::to_paste(&Vec::from_iter(plugins.iter().map(disabling)));
                lines.iter().try_for_each(|lines| writeln!(out, "{}", lines.text))
            }
            Self::Collection => write_collection(&mut out, build, &packages),
            Self::Csv => write_csv(&mut out, build, &packages),
            Self::PakRules => write_pak_rules(&mut out, build, &packages),
        }
        .map_err(|error| refused(&error.to_string()))?;
        Ok(out)
    }
}

/// A static collection. Its id comes from its members, so that the same export gives the same file.
fn write_collection(out: &mut dyn Write, build: &Build, packages: &[PackageId]) -> io::Result<()> {
    let line = |&package: &PackageId| {
        let name = build.registry().name(package);
        let (short, asset) = (
            PackageName(&name).short_name(),
            build.registry().main_asset(package).map(|asset| asset.name()),
        );
        // A cook may list a Blueprint's class alone, and the editor knows the Blueprint.
        let asset = asset
            .as_deref()
            .filter(|asset| asset.strip_suffix("_C") != Some(short))
            .unwrap_or(short);
        format!("{}\n", text::printable(&format!("{name}.{asset}")))
    };
    let members: String = packages.iter().map(line).collect();
    let id = blake3::hash(members.as_bytes()).to_hex().to_ascii_uppercase();
    let id = [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &id[part]).join("-");
    write!(
        out,
        "FileVersion:2\nType:Static\nGuid:{id}\nParentGuid:00000000-0000-0000-0000-000000000000\n\n{members}"
    )
}

fn write_csv(out: &mut dyn Write, build: &Build, packages: &[PackageId]) -> io::Result<()> {
    let row = |&package: &PackageId| {
        let [disk, shipped] =
            [build.registry().size(package), build.shipped_bytes(package)].map(plain);
        grid::cells([&build.registry().name(package), build.class_of(package), &disk, &shipped])
    };
    let heading = "package,class,exclusive_disk_bytes,exclusive_shipped_bytes";
    write_rows(out, heading, packages.iter().map(row))
}

fn write_pak_rules(out: &mut dyn Write, build: &Build, packages: &[PackageId]) -> io::Result<()> {
    writeln!(out, "[ExcludeSelection]\nbExcludeFromPaks=true\nbOverrideChunkManifest=true")?;
    let paths = StagedPaths::of(build.info(), build.mounts(), &build.content.source_project);
    for &package in packages {
        let name = build.registry().name(package);
        let folder = paths.content_folder(PackageName(&name).root());
        let stem = format!("{}{}", folder.certain_end(), below_root(&name));
        let stem = text::printable(&stem);
        // No editor saves such a name, and as a pattern it would match other files.
        if stem.contains(['"', '*', '?', '\\']) || stem.contains("...") {
            writeln!(out, "; No rule can name {stem}")?
        } else {
            writeln!(out, "+Files=\".../{stem}.*\"")?
        }
    }
    Ok(())
}
