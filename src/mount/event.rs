//! The changes to the mounts and the root paths that listeners are told of.

/// A change to a [`MountEngine`](super::MountEngine).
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
