//! Unpacks compressed members to a temporary file, so that they can be read at any offset.
//!
//! The file has no name, or on Windows is marked for deletion. The system therefore removes it when
//! its last member is dropped, and also when the process ends in any way.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::Handle;
use super::member::Member;
use crate::{Error, Progress, Result};

/// How much is unpacked between two looks at the Cancel button.
const STEP: u64 = 1 << 20;

/// A member's place in a temporary file. Members that are unpacked together share one, since a game
/// can have more containers than a process may have open files.
#[derive(Clone, Debug)]
pub(super) struct Unpacked {
    file: Arc<Mutex<File>>,
    start: u64,
}

impl Unpacked {
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.at(offset, |file| file.read_exact(buffer))
    }

    fn at(&self, offset: u64, work: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.start + offset))?;
        work(&mut file)
    }
}

/// Unpacks those of `files` that need it. A damaged member is no error here: each read of it fails
/// instead. After an error or Cancel, nothing is kept.
pub(crate) fn unpack(files: &[Handle], progress: &Progress) -> Result<()> {
    let packed: Vec<(&Handle, &Member)> = (files.iter())
        .filter(|file| file.needs_unpacking())
        .filter_map(|file| Some((file, file.member()?)))
        .collect();
    let Some((first, _)) = packed.first() else { return Ok(()) };
    progress.begin("Unpacking the archive", packed.iter().map(|(file, _)| file.size).sum())?;
    let file = Arc::new(Mutex::new(tempfile::tempfile().map_err(cannot_write(first))?));
    let mut end = 0;
    let next_place = |(_, member): &(&Handle, &Member)| {
        end += member.size;
        Unpacked { file: file.clone(), start: end - member.size }
    };
    let places: Vec<Unpacked> = packed.iter().map(next_place).collect();
    let outcomes: Vec<_> = (packed.par_iter().zip(places))
        .map(|(&(handle, member), place)| copy(handle, member, place, progress))
        .collect::<Result<_>>()?;
    for ((_, member), outcome) in packed.iter().zip(outcomes) {
        // Another thread may have been quicker, and its copy is as good.
        let _ = member.unpacked.set(outcome);
    }
    Ok(())
}

/// The inner error says what is wrong with the member.
fn copy(
    handle: &Handle,
    member: &Member,
    place: Unpacked,
    progress: &Progress,
) -> Result<std::result::Result<Unpacked, String>> {
    let failed = |source: io::Error| match source.kind() {
        io::ErrorKind::InvalidData | io::ErrorKind::Other => Ok(Err(source.to_string())),
        // The disk or the network may be back for the next attempt.
        _ => Err(Error::Read { path: handle.name(), source }),
    };
    let mut reader = match member.open() {
        Ok(reader) => reader,
        Err(error) => return failed(error),
    };
    let mut buffer = vec![0; member.size.min(STEP) as usize];
    for offset in (0..member.size).step_by(STEP as usize) {
        let part = &mut buffer[..STEP.min(member.size - offset) as usize];
        if let Err(error) = reader.read_at(member, offset, part) {
            return failed(error);
        }
        place.at(offset, |file| file.write_all(part)).map_err(cannot_write(handle))?;
        progress.advance(part.len() as u64)?;
    }
    Ok(Ok(place))
}

fn cannot_write(member: &Handle) -> impl Fn(io::Error) -> Error {
    |error| Error::Write {
        path: std::env::temp_dir().display().to_string(),
        source: io::Error::new(
            error.kind(),
            format!(
                "{error}. {} must be unpacked there; make room, or set {} to another folder",
                member.name(),
                if cfg!(windows) { "TMP" } else { "TMPDIR" }
            ),
        ),
    }
}
