//! Tells listeners when the mounts or the root paths change.

use std::fmt;

use super::MountEngine;

/// A change to a [`MountEngine`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MountEvent {
    /// The container or folder with this [path](super::Mount::path) was mounted.
    Mounted(String),
    /// The container or folder with this path was unmounted.
    Unmounted(String),
    /// This root, such as `/MyPlugin/`, was registered.
    RootRegistered(String),
    /// This root was taken away.
    RootUnregistered(String),
}

type Listener = Box<dyn Fn(&MountEngine, &MountEvent) + Send + Sync>;

#[derive(Default)]
pub(super) struct Listeners(Vec<Listener>);

/// A copy of an engine goes its own way, so it takes no listener along.
impl Clone for Listeners {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Listeners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} listeners", self.0.len())
    }
}

impl MountEngine {
    /// Calls `listener` after each change from now on, on the thread that makes it.
    pub fn on_event(&mut self, listener: impl Fn(&Self, &MountEvent) + Send + Sync + 'static) {
        self.listeners.0.push(Box::new(listener));
    }

    pub(super) fn announce(&self, event: &MountEvent) {
        self.listeners.0.iter().for_each(|listener| listener(self, event));
    }
}
