//! Loads and unloads primary assets, and keeps the set of bundles that each has.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::MutexGuard;

use super::bundles::has;
use super::{AssetManager, BundleChange, BundleData, BundleQuery};
use crate::Result;
use crate::loader::{AssetStatus, Handle, LoadOptions, LoadState, SoftObjectPath};
use crate::name::PrimaryAssetId;

/// The current state is kept until the pending one has loaded, so that what they share stays.
#[derive(Default)]
pub(super) struct States {
    current: Option<BundleState>,
    pending: Option<BundleState>,
}

struct BundleState {
    bundles: Vec<String>,
    handle: Handle,
    /// Whether the handle's first path is the primary asset itself.
    has_asset_path: bool,
}

impl BundleState {
    fn is(&self, bundles: &[String]) -> bool {
        self.bundles.len() == bundles.len() && bundles.iter().all(|name| has(&self.bundles, name))
    }
}

impl States {
    /// Takes note of a load that has ended. One that failed or was cancelled changes nothing.
    fn settle(&mut self) {
        let has_ended = |state: &mut BundleState| {
            !matches!(state.handle.state(), LoadState::Stalled | LoadState::Loading)
        };
        if let Some(ended) = self.pending.take_if(has_ended) {
            let has_failed = ended.has_asset_path
                && ended.handle.with(|record| record.assets[0].status != AssetStatus::Loaded);
            let dropped = if has_failed || !ended.handle.is_active() {
                Some(ended)
            } else {
                self.current.replace(ended)
            };
            dropped.inspect(|state| state.handle.release());
        }
        self.current.take_if(|state| !state.handle.is_active());
    }

    fn latest(&self) -> Option<&BundleState> {
        self.pending.as_ref().or(self.current.as_ref())
    }
}

fn unknown(id: &PrimaryAssetId) -> String {
    format!("{id} is not a known primary asset, and was skipped")
}

impl AssetManager {
    fn states(&self) -> MutexGuard<'_, BTreeMap<PrimaryAssetId, States>> {
        self.0.states.lock()
    }

    /// Loads primary assets with just these bundles, in place of those that they had. They stay
    /// until [`Self::unload`], whether or not the handle is kept.
    pub fn load(&self, ids: &[PrimaryAssetId], bundles: &[&str], options: LoadOptions) -> Handle {
        self.change_bundle_state(ids, &BundleChange::to(bundles), options)
    }

    /// Changes the bundles of primary assets, and loads those that were not loaded. An unknown id is
    /// skipped with a [warning](Handle::warnings). With nothing to do, the handle is complete at once.
    ///
    /// Cancelling the handle stops the load of a single id. With several, use [`Self::unload`].
    pub fn change_bundle_state(
        &self,
        ids: &[PrimaryAssetId],
        change: &BundleChange,
        mut options: LoadOptions,
    ) -> Handle {
        let mut handles = Vec::new();
        for id in ids {
            match self.resolve_id(id).map(|id| self.change_one(id, change, &options)) {
                Some(Ok(handle)) => handles.push(handle),
                Some(Err(error)) => {
                    options.record.warnings.push(format!("{id} was skipped: {error}"))
                }
                None => options.record.warnings.push(unknown(id)),
            }
        }
        options.record.cancels_children = handles.len() == 1;
        self.streamable().combine_any(&handles, options)
    }

    fn change_one(
        &self,
        id: PrimaryAssetId,
        change: &BundleChange,
        options: &LoadOptions,
    ) -> Result<Handle> {
        let mut all = self.states();
        let states = all.entry(id.clone()).or_default();
        states.settle();
        let bundles = change.applied_to(states.latest().map_or(&[], |state| &state.bundles));
        if let Some(other) = states.pending.take_if(|pending| !pending.is(&bundles)) {
            other.handle.cancel();
        }
        if let Some(same) = states.latest().filter(|state| state.is(&bundles)) {
            same.handle.raise(options.record.priority);
            return Ok(same.handle.clone());
        }

        let (asset_path, data) = (self.path(&id), self.bundles(&id).unwrap_or_default());
        let members =
            bundles.iter().flat_map(|name| data.paths(name)).map(|path| self.redirected_path(path));
        let name = if bundles.is_empty() {
            id.to_string()
        } else {
            format!("{id} ({})", bundles.join(", "))
        };
        let manager = Arc::downgrade(&self.0);
        let settle = move |_: &Handle| {
            manager
                .upgrade()
                .map(Self)
                .inspect(|manager| _ = manager.states().get_mut(&id).map(States::settle));
        };
        let request = LoadOptions { is_stalled: options.is_stalled, ..LoadOptions::new() };
        let request = request.name(&name).priority(options.record.priority).on_complete(settle);
        let handle = self.request_with_chunks(
            request.of(asset_path.iter().cloned().chain(members))?,
            asset_path.as_slice(),
        )?;
        states.pending = Some(BundleState {
            bundles,
            handle: handle.clone(),
            has_asset_path: asset_path.is_some(),
        });
        states.settle();
        Ok(handle)
    }

    /// For each loaded primary asset that has all of `old`: takes those out, and puts `new` in.
    pub fn change_matching_bundle_state(
        &self,
        new: &[&str],
        old: &[&str],
        options: LoadOptions,
    ) -> Handle {
        let ids = self.with_bundle_state(&BundleQuery { required: old, ..BundleQuery::default() });
        self.change_bundle_state(&ids, &BundleChange::new(new, old), options)
    }

    /// Cancels and lets go of all that was loaded for these ids, however many loads asked for it.
    /// Returns how many of them were loaded or loading.
    pub fn unload(&self, ids: &[PrimaryAssetId]) -> usize {
        let removed = ids
            .iter()
            .filter_map(|id| self.resolve_id(id))
            .filter_map(|id| self.states().remove(&id));
        let unload = |mut states: States| {
            states.settle();
            [&states.pending, &states.current]
                .into_iter()
                .flatten()
                .for_each(|state| state.handle.cancel());
            usize::from(states.latest().is_some())
        };
        removed.map(unload).sum()
    }

    /// Loads primary assets and bundles without touching their states, for as long as the handle is
    /// kept. With `recursive`, the same bundles of the primary assets in those bundles load too.
    pub fn preload(
        &self,
        ids: &[PrimaryAssetId],
        bundles: &[&str],
        recursive: bool,
        mut options: LoadOptions,
    ) -> Result<Handle> {
        let (mut asset_paths, mut data) = (Vec::new(), BundleData::default());
        for id in ids {
            match self.bundles(id) {
                Some(asset_bundles) => {
                    bundles.iter().for_each(|name| _ = data.add(name, asset_bundles.paths(name)))
                }
                None => options.record.warnings.push(unknown(id)),
            }
            asset_paths.extend(self.path(id));
        }
        if recursive {
            self.expand_bundle_data(&mut data);
        }
        let members = data.names().flat_map(|name| data.paths(name));
        let paths: Vec<SoftObjectPath> =
            asset_paths.iter().chain(members).map(|path| self.redirected_path(path)).collect();
        self.request_with_chunks(options.of(paths.into_iter())?, &asset_paths)
    }

    /// The bundles that a primary asset has or is about to have, sorted; `None` if it is not loaded.
    pub fn bundle_state(&self, id: &PrimaryAssetId) -> Option<Vec<String>> {
        let (id, mut all) = (self.resolve_id(id)?, self.states());
        let states = all.get_mut(&id)?;
        states.settle();
        states.latest().map(|state| state.bundles.clone())
    }

    /// The loaded primary assets whose bundles fit, sorted.
    pub fn with_bundle_state(&self, query: &BundleQuery<'_>) -> Vec<PrimaryAssetId> {
        let fitting = |(id, states): (&PrimaryAssetId, &mut States)| {
            states.settle();
            let set = &if query.only_current { states.current.as_ref() } else { states.latest() }?
                .bundles;
            let fits = (query.types.is_empty() || query.types.iter().any(|name| id.is_a(name)))
                && query.required.iter().all(|name| has(set, name))
                && !query.excluded.iter().any(|name| has(set, name));
            fits.then(|| id.clone())
        };
        self.states().iter_mut().filter_map(fitting).collect()
    }
}
