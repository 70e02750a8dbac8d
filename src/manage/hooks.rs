//! Stand-ins for what a game overrides in its own Asset Manager.

use std::fmt;
use std::sync::Arc;

use super::rules::CookTarget;
use super::what_if::edits::Edits;
use crate::registry::{PackageId, Registry};

/// What a game's code does beyond its settings. Each method does nothing unless it is overridden.
///
/// ```
/// use cookscope::manage::{Edits, GameHooks, Hooks, Mode};
/// use cookscope::registry::Registry;
///
/// struct MyGame;
///
/// impl Hooks for MyGame {
///     fn apply_labels(&self, _: &Registry, edits: &mut Edits) {
///         edits.asset_type("Weapon").chunk = Some(Some(9));
///     }
/// }
///
/// let (project, mut options) = (cookscope::sample::project()?, cookscope::OpenOptions::default());
/// (options.hooks, options.management) = (GameHooks::new(MyGame), Mode::Computed);
/// let build = project.open(&project.builds()[0], &options, &Default::default())?;
/// let rifle = build.registry().find("/Game/Weapons/Harpoon/BP_Harpoon").unwrap();
/// assert_eq!(build.management().chunks(rifle), [9]);
/// # Ok::<(), cookscope::Error>(())
/// ```
pub trait Hooks: Send + Sync {
    /// Like `StartInitialLoading`: the place for extra scans, by [`Edits::add_type`].
    fn scan(&self, _registry: &Registry, _edits: &mut Edits) {}

    /// Like `ApplyPrimaryAssetLabels`: the place to add labels, and to set chunks and other rules.
    fn apply_labels(&self, _registry: &Registry, _edits: &mut Edits) {}

    /// Like `ModifyCook`: changes what a cook is asked for, before references are followed.
    fn modify_cook(&self, _registry: &Registry, _target: CookTarget, _requests: &mut CookRequests) {
    }
}

/// What a cook starts from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CookRequests {
    /// Cooked, with all that they refer to.
    pub always: Vec<PackageId>,
    /// Left out, whatever refers to them.
    pub never: Vec<PackageId>,
}

/// A game's [`Hooks`], or none. Two are equal if they are the same.
#[derive(Clone, Default)]
pub struct GameHooks(pub(super) Option<Arc<dyn Hooks>>);

impl GameHooks {
    /// Wraps them for [`OpenOptions`](crate::OpenOptions).
    pub fn new(hooks: impl Hooks + 'static) -> Self {
        Self(Some(Arc::new(hooks)))
    }
}

impl PartialEq for GameHooks {
    fn eq(&self, other: &Self) -> bool {
        let address = |hooks: &Self| hooks.0.as_ref().map(|hooks| Arc::as_ptr(hooks).addr());
        address(self) == address(other)
    }
}

impl Eq for GameHooks {}

impl fmt::Debug for GameHooks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "GameHooks(some)" } else { "GameHooks(none)" })
    }
}
