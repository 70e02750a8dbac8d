//! Writes a file so that a failure leaves the old one whole.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

/// Fills a temporary file beside `path`, then renames it into place.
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

fn write(
    path: &Path,
    replace: bool,
    sync: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // `File::create_new` gives the usual permissions, where a default temporary file is private.
        let mut file =
            tempfile::Builder::new().make_in(folder, |at| std::fs::File::create_new(at))?;
        let mut out = BufWriter::new(file.as_file_mut());
        fill(&mut out)?;
        let written = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        if sync {
            written.sync_all()?;
        }
        if replace { file.persist(path) } else { file.persist_noclobber(path) }
            .map(drop)
            .map_err(|failed| failed.error)
    };
    attempt().map_err(|source| Error::Write { path: path.display().to_string(), source })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("audit.csv");
        save(&path, |out| out.write_all(b"old")).unwrap();

        let error = save(&path, |out| {
            out.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });

        assert!(error.unwrap_err().to_string().contains("audit.csv"));
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
