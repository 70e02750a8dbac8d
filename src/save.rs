//! Writes a file so that a failure leaves the old one whole.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::{Error, Result};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// How many characters of a file's name start the name of its temporary file.
const MAX_PREFIX: usize = 48;

/// The temporary files that are being filled.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Removes the temporary files that are being filled, and ends the process.
pub(crate) fn abandon_and_exit(status: i32) -> ! {
    // The lock is kept, so that no other thread starts a file.
    let files = UNFINISHED.lock();
    files.iter().for_each(|file| _ = fs::remove_file(file));
    std::process::exit(status)
}

/// Fills a temporary file beside `path`, then renames it into place. A link is followed, and a pipe
/// or a device is written to as it is. A read-only file is refused.
pub(crate) fn save(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write(path, true, true, fill)
}

/// Like [`save`], without waiting for the disk, which would take most of the time.
pub(crate) fn save_one_of_many(
    path: &Path,
    replace: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write(path, replace, false, fill)
}

/// Writes new files into a folder. If one fails, those before it are removed, and so is the folder
/// if it was made for them.
pub(crate) fn save_all_or_none(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<Vec<PathBuf>> {
    let (existed, mut written) = (folder.exists(), Vec::new());
    let outcome = files.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        save_one_of_many(&path, false, |out| out.write_all(bytes))?;
        UNFINISHED.lock().insert(path.clone());
        written.push(path);
        Ok(())
    });
    UNFINISHED.lock().retain(|path| !written.contains(path));
    if outcome.is_err() {
        written.iter().for_each(|path| _ = fs::remove_file(path));
        if !existed {
            _ = fs::remove_dir(folder);
        }
    }
    outcome.map(|()| written)
}

/// An error if `path` is one of `inputs`, by any name.
pub(crate) fn refuse_input(
    path: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    // Comparing opens both files, and opening a pipe would wait for ever.
    let Some(size) = path.metadata().ok().filter(fs::Metadata::is_file).map(|file| file.len())
    else {
        return Ok(());
    };
    let is_same = |input: &Path| {
        input.metadata().is_ok_and(|file| file.is_file() && file.len() == size)
            && same_file::is_same_file(input, path).unwrap_or(false)
    };
    if inputs.into_iter().any(|input| is_same(input.as_ref())) {
        Err(Error::Write {
            path: path.display().to_string(),
            source: io::Error::other("it is one of the files that were read; choose another name"),
        })
    } else {
        Ok(())
    }
}

/// An error if `path` is a config file or a descriptor that is there already. Lines that are meant
/// to be pasted into one would replace all that it has.
pub(crate) fn refuse_project_file(path: &Path) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    if path.exists() && crate::name::fold::is_any(&ending, &["ini", "uproject", "uplugin"]) {
        Err(Error::Write {
            path: path.display().to_string(),
            source: io::Error::other(
                "that would replace all that it has; write another file, and paste from it",
            ),
        })
    } else {
        Ok(())
    }
}

fn write(
    path: &Path,
    replace: bool,
    sync: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let outcome = match path.metadata() {
        Ok(old) if old.is_dir() => {
            Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"))
        }
        Ok(old) if !old.is_file() || is_open_stream(path) => {
            File::options().append(true).open(path).and_then(|file| fill_file(&file, fill))
        }
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        old => replace_file(path, old.ok(), replace, sync, fill),
    };
    outcome.map_err(|source| Error::Write { path: path.display().to_string(), source })
}

/// Such a name leads to whatever the shell has opened, which is not ours to replace.
fn is_open_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    fill(&mut out).and_then(|()| out.flush())
}

/// Where a chain of links ends, whether or not a file is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = path.with_file_name(target);
    }
    Err(io::Error::other("its links lead in a circle"))
}

fn replace_file(
    path: &Path,
    old: Option<fs::Metadata>,
    replace: bool,
    sync: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = behind_links(path)?;
    let (folder, name) =
        path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    // On Windows this gives the `\\?\` form. `tempfile` hands its paths to the system as they are, and
    // any other form ends at 260 characters.
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());

    // If the process is killed, what it leaves says whose it is.
    let mut prefix =
        OsString::from(name.to_string_lossy().chars().take(MAX_PREFIX).collect::<String>());
    prefix.push(".");
    let file = {
        let mut unfinished = UNFINISHED.lock();
        // `File::create_new` gives the usual permissions, where a default temporary file is private.
        let file = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(".partial")
            .make_in(&folder, |at| File::create_new(at))?;
        unfinished.insert(file.path().to_owned());
        file
    };
    let temporary = file.path().to_owned();
    let finish = || {
        fill_file(file.as_file(), fill)?;
        // Some file systems keep no permissions, and the content matters more.
        old.map(|old| file.as_file().set_permissions(old.permissions()));
        if sync {
            file.as_file().sync_all()?;
        }
        let target = folder.join(name);
        if replace { file.persist(target) } else { file.persist_noclobber(target) }
            .map(drop)
            .map_err(|failed| failed.error)
    };
    let outcome = finish();
    UNFINISHED.lock().remove(&temporary);
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write_new(path: &Path) -> Result<()> {
        save(path, |out| out.write_all(b"new"))
    }

    fn names_in(folder: &Path) -> Vec<String> {
        let names = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(names.collect::<BTreeSet<_>>())
    }

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("audit.csv");
        save(&path, |out| out.write_all(b"old")).unwrap();

        let error = save(&path, |out| {
            out.write_all(b"half")?;
            let temporary = &names_in(folder.path())[1];
            assert!(
                temporary.starts_with("audit.csv.") && temporary.ends_with(".partial"),
                "{temporary}"
            );
            Err(io::ErrorKind::StorageFull.into())
        });

        assert!(error.unwrap_err().to_string().contains("audit.csv"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(names_in(folder.path()), ["audit.csv"]);
    }

    #[test]
    fn a_read_only_file_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("baseline.cookscope");
        fs::write(&path, "old").unwrap();
        let writable = path.metadata().unwrap().permissions();
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        fs::set_permissions(&path, read_only).unwrap();

        assert!(
            write_new(&path)
                .unwrap_err()
                .to_string()
                .ends_with("baseline.cookscope: it is read-only")
        );
        assert_eq!(fs::read(&path).unwrap(), b"old");
        fs::set_permissions(&path, writable).unwrap();
    }

    #[test]
    fn a_path_past_260_characters_is_written_and_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path =
            folder.path().join("folder".repeat(20)).join("deeper".repeat(20)).join("n".repeat(250));
        save_one_of_many(&path, false, |out| out.write_all(b"old")).unwrap();
        write_new(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn an_input_is_refused_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let [input, alias, twin] = ["input", "alias", "twin"].map(|name| folder.path().join(name));
        [&input, &twin].iter().for_each(|path| fs::write(path, "same").unwrap());
        fs::hard_link(&input, &alias).unwrap();
        assert!(refuse_input(&alias, [&twin, &input]).is_err());
        assert!(refuse_input(&twin, [&input]).is_ok());
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through_and_stays_a_link() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [link, target, circle] =
            ["link", "real/target", "circle"].map(|name| folder.path().join(name));
        symlink("real/target", &link).unwrap();
        save(&link, |out| out.write_all(b"first")).unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
        write_new(&link).unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        symlink("circle", &circle).unwrap();
        assert!(write_new(&circle).is_err() && circle.is_symlink());
    }

    #[cfg(unix)]
    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        use std::os::unix::fs::FileTypeExt;
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn({
            let pipe = pipe.clone();
            move || fs::read(pipe).unwrap()
        });
        refuse_input(&pipe, [&pipe]).and_then(|()| write_new(&pipe)).unwrap();
        assert!(pipe.metadata().unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), b"new");
    }
}
