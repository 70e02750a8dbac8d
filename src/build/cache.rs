//! Keeps what has been worked out about a build, with one value for each type.
//!
//! A subject keeps its results under a type of its own, so a build needs no field for them.

use std::any::{Any, TypeId};
use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::Mutex;

use crate::{Progress, Result};

/// How soon a caller that waits for another notices that it was cancelled.
const CANCEL_DELAY: Duration = Duration::from_millis(10);

/// A list that only grows, so that reading it takes no lock.
#[derive(Debug, Default)]
pub(crate) struct Cache(OnceLock<Box<Entry>>);

#[derive(Debug)]
struct Entry {
    kind: TypeId,
    value: OnceLock<Box<dyn Any + Send + Sync>>,
    /// Held by the caller that reads the files, so that the others wait for its result.
    turn: Mutex<()>,
    rest: Cache,
}

impl Cache {
    fn entry<T: Any>(&self) -> &Entry {
        let kind = TypeId::of::<T>();
        let new = || {
            Box::new(Entry {
                kind,
                value: OnceLock::new(),
                turn: Mutex::default(),
                rest: Self::default(),
            })
        };
        let mut entry = self.0.get_or_init(new);
        while entry.kind != kind {
            entry = entry.rest.0.get_or_init(new);
        }
        entry
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.entry::<T>().value.get()?.downcast_ref()
    }

    /// For work in memory. `make` must not use the thread pool, whose waiting workers take on other
    /// jobs that may ask for the same value.
    pub fn get_or_make<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        let value = self.entry::<T>().value.get_or_init(|| Box::new(make()));
        value.downcast_ref().expect("an entry holds the type that it was made for")
    }

    /// For work that reads files. If it fails or is cancelled, the next call tries again.
    pub fn get_or_read<T: Any + Send + Sync>(
        &self,
        progress: &Progress,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<&T> {
        loop {
            if let Some(value) = self.get() {
                return Ok(value);
            }
            progress.advance(0)?;
            if let Some(_turn) = self.entry::<T>().turn.try_lock_for(CANCEL_DELAY)
                && self.get::<T>().is_none()
            {
                let value = read()?;
                return Ok(self.get_or_make(|| value));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn each_type_is_read_once_and_again_only_after_a_failure() {
        let (cache, progress) = (Cache::default(), &Progress::default());
        assert!(cache.get_or_read::<u8>(progress, || Err(Error::Cancelled)).is_err());
        assert_eq!(cache.get::<u8>(), None);
        assert_eq!(cache.get_or_read(progress, || Ok(1_u8)).unwrap(), &1);
        assert_eq!(cache.get_or_read(&Progress::cancelled(), || Ok(2_u8)).unwrap(), &1);
        assert_eq!(cache.get_or_make(|| 3_u16), &3);
    }

    #[test]
    fn a_caller_that_waits_for_another_can_be_cancelled() {
        let (cache, waiting) = (Cache::default(), Progress::default());
        let first = cache.get_or_read(&Progress::default(), || {
            let second = std::thread::scope(|scope| {
                let second = scope.spawn(|| cache.get_or_read(&waiting, || Ok(2_u8)).copied());
                waiting.cancel();
                second.join().unwrap()
            });
            assert!(matches!(second, Err(Error::Cancelled)));
            Ok(1_u8)
        });
        assert_eq!(first.unwrap(), &1);
    }
}
