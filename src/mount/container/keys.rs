//! The keys that a user gave, and which of them opens a container.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::format::crypto::Key;
use crate::{Error, Result};

/// Shared with every container, so that one mounted earlier can use a key that comes later.
#[derive(Clone, Debug, Default)]
pub(in crate::mount) struct Keyring(Arc<Mutex<Vec<Key>>>);

impl Keyring {
    pub fn add(&self, key: Key) {
        let mut keys = self.0.lock();
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
}

/// Finds one container's key when it is first needed, and tries no key twice.
#[derive(Debug)]
pub(super) struct KeyFinder {
    keyring: Keyring,
    /// How many keys were tried, and the one that fitted.
    state: Mutex<(usize, Option<Key>)>,
}

impl KeyFinder {
    pub fn new(keyring: &Keyring) -> Self {
        Self { keyring: keyring.clone(), state: Mutex::default() }
    }

    pub fn key(
        &self,
        name: impl FnOnce() -> String,
        mut fits: impl FnMut(&Key) -> bool,
    ) -> Result<Key> {
        let (tried, found) = &mut *self.state.lock();
        if found.is_none() {
            let keys = self.keyring.0.lock().clone();
            *found = keys[*tried..].iter().find(|key| fits(key)).cloned();
            *tried = keys.len();
        }
        found.clone().ok_or_else(|| Error::Key { path: name(), tried: *tried })
    }
}
