//! One small file that opens like the build that it was made from.
//!
//! A snapshot is [`MAGIC`], a `u32` version, and [named sections](sections). Change the struct of a
//! section only with a new version and a migration: the files in `tests/fixtures` must always open.

mod encoding;
mod head;
pub(crate) mod headline;
mod list;
mod open;
mod pieces;
mod sections;
mod stored;
#[cfg(test)]
mod tests;
pub(crate) mod version_1;
mod version_3;
pub(crate) mod write;

use encoding::MAX_BYTES;
pub(crate) use headline::headline;
pub(crate) use open::open;
use sections::{MAGIC, Sections, after_version, damaged};
pub(crate) use write::save;

use crate::discover::layout::Layout;
use crate::discover::{Headline, Storage};
use crate::mount::{FileSystem, path};
use crate::{BuildInfo, BuildKind, Progress, Result};

/// The words that a head has for the kinds of build that are a whole game.
pub(crate) const KINDS_OF_A_GAME: [&str; 3] = ["cook", "staged build", "packaged game"];
pub(crate) const EXTENSION: &str = "cookscope";
/// From version 2 on, the head nearly always ends within the first of these, and well within the second.
const USUAL_HEAD_BYTES: usize = 16 << 10;
const MAX_HEAD_BYTES: usize = 1 << 20;

pub(super) fn is_snapshot(files: &FileSystem, file: &str) -> bool {
    path::has_extension(file, EXTENSION)
        || files
            .open(file)
            .and_then(|file| file.read_start(MAGIC.len()))
            .is_ok_and(|start| start == MAGIC)
}

pub(crate) fn is_snapshot_file(path: &std::path::Path) -> bool {
    let (files, file) = FileSystem::around(path);
    is_snapshot(&files, &file)
}

/// The project's name, and its one build.
pub(super) fn describe(
    files: &FileSystem,
    file: String,
    progress: &Progress,
) -> Result<(String, BuildInfo)> {
    let handle = files.open(&file)?;
    let mut start = handle.read_start(USUAL_HEAD_BYTES)?;
    if after_version(&start)
        .is_ok_and(|(version, rest)| version > 1 && Sections::first(version, rest).is_err())
    {
        start = handle.read_start(MAX_HEAD_BYTES)?;
    }
    let (head, headline) = match after_version(&start).map_err(handle.refused())? {
        (1, _) => {
            let bytes = handle.read_all(MAX_BYTES as u64, progress)?;
            after_version(&bytes)
                .and_then(|(_, rest)| Ok((version_1::head(rest)?.0, Headline::default())))
        }
        (version, rest) => Sections::first(version, rest)
            .and_then(|first| head::read(version, &first.unpacked("head")?)),
    }
    .map_err(handle.refused())?;
    let modified = head.modified();
    let layout = Layout {
        platform: head.platform,
        kind: BuildKind::Snapshot,
        variant: Some(head.kind),
        place: String::new(),
    };
    let storage = Storage::Snapshot { file: file.clone(), of_dlc: head.is_dlc };
    let info = BuildInfo {
        id: head.id,
        has_registry_file: head.registry_version.is_some(),
        is_development: head.is_development,
        registry_version: head.registry_version,
        modified,
        headline: Box::new(headline),
        ..BuildInfo::new(&layout, handle.name(), path::folder(&file), storage)
    };
    Ok((head.project, info))
}

/// The build of the snapshot at `path`, from its head alone. A file that is cut short is refused.
pub(crate) fn read_head(path: &std::path::Path, progress: &Progress) -> Result<BuildInfo> {
    let (files, file) = FileSystem::around(path);
    let (handle, ending) = (files.open(&file)?, sections::ending());
    let (_, mut info) = describe(&files, file, progress)?;
    let (version, _) =
        after_version(&handle.read_start(MAGIC.len() + 4)?).map_err(handle.refused())?;
    if version == 1 {
        return Ok(info);
    }
    let length = ending.len() as u64;
    if handle.reader().part("end", handle.size.saturating_sub(length), length)? != ending {
        return Err(handle.refused()(damaged()));
    }
    if version <= version_3::VERSION {
        let framed = sections::framed(&handle, "notes")?;
        let notes = Sections::first(version, &framed)
            .and_then(|only| only.read::<version_3::Notes>("notes"));
        version_3::add_status(&mut info.headline, &notes.map_err(handle.refused())?.into());
    }
    Ok(info)
}
