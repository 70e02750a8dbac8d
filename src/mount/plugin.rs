//! What is known of one plugin or mod.

/// A plugin or mod that a game found when it started.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plugin {
    /// The base name of its `.uplugin`, and so of its root.
    pub name: String,
    /// The folder of its `.uplugin`, from the root of the game.
    pub folder: String,
    /// Whether its descriptor says that it can contain content.
    pub has_content: bool,
    /// Whether the project, its own default or another plugin enables it.
    pub enabled: bool,
    /// Whether it has been loaded. An explicitly loaded one waits for
    /// [`MountEngine::load_plugin`](super::MountEngine::load_plugin).
    pub loaded: bool,
    pub(crate) descriptor: crate::format::descriptor::Descriptor,
}
