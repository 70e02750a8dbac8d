//! Keeps a file open, with a buffer, for a run of small reads. Opening it for each of them costs
//! more than the reads do.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

const BUFFER_BYTES: usize = 8 << 10;

struct KeptFile {
    path: PathBuf,
    reader: BufReader<File>,
    position: u64,
}

thread_local! {
    /// The outer `None` stands for a thread that is not inside [`with_read_ahead`].
    static KEPT: RefCell<Option<Option<KeptFile>>> = const { RefCell::new(None) };
}

/// While `work` runs, the file that this thread read last stays open. It should take only a moment,
/// since on some systems a cook cannot replace an open file.
pub(crate) fn with_read_ahead<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Option<KeptFile>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            KEPT.set(self.0.take());
        }
    }
    let _restore = Restore(KEPT.replace(Some(None)));
    work()
}

/// `None` outside [`with_read_ahead`].
pub(super) fn read_at(path: &Path, offset: u64, buffer: &mut [u8]) -> Option<io::Result<()>> {
    let read = |kept: &mut Option<KeptFile>| {
        // It is put back only after a good read, since a failure leaves its position unknown.
        let mut file = match kept.take().filter(|file| file.path.as_os_str() == path.as_os_str()) {
            Some(file) => file,
            None => {
                let reader = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
                KeptFile { path: path.to_owned(), reader, position: 0 }
            }
        };
        file.reader.seek_relative(offset.wrapping_sub(file.position).cast_signed())?;
        file.reader.read_exact(buffer)?;
        *kept = Some(KeptFile { position: offset + buffer.len() as u64, ..file });
        Ok(())
    };
    KEPT.with_borrow_mut(|kept| kept.as_mut().map(read))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_in_any_order_and_of_two_files_give_their_bytes() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(3));
        let files = ["a", "b"].map(|name| {
            let bytes = Vec::from_iter((0..3 * BUFFER_BYTES).map(|_| random.u8(..)));
            std::fs::write(folder.path().join(name), &bytes).unwrap();
            (folder.path().join(name), bytes)
        });
        with_read_ahead(|| {
            for _ in 0..500 {
                let (path, bytes) = &files[usize::from(random.u8(..8) == 0)];
                let (offset, mut buffer) =
                    (random.usize(..bytes.len()), vec![0; random.usize(1..999)]);
                let read = read_at(path, offset as u64, &mut buffer).unwrap();
                assert_eq!(read.ok().map(|()| &buffer[..]), bytes[offset..].get(..buffer.len()));
            }
        });
        assert!(read_at(&files[0].0, 0, &mut [0]).is_none());
    }
}
