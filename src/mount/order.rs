//! The order of a container, which decides whose copy of a file wins.

use serde::Serialize;

use super::path;
use crate::name::fold;

/// The rules for patches and ties. Epic's article and the engine itself differ in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MountPolicy {
    /// What ships. A patch gets +100, or 100 × (N + 1) as `_N_P`, on every mount. A given priority
    /// replaces the folder's. At equal order the earlier pak wins, but the later IoStore container.
    #[default]
    Engine,
    /// As "Loading Content at Runtime" has it. A patch gets +1000, at startup only. A given
    /// priority is added to the folder's. At equal order the later mount wins.
    Article,
}

/// How a container comes to be mounted.
#[derive(Clone, Copy, Debug)]
pub(super) enum MountTrigger {
    Startup,
    /// At startup too, from a plugin's own folder.
    Plugin,
    /// With the caller's priority, if any.
    Manual(Option<i32>),
}

impl MountPolicy {
    /// `file` is the container's path from the root, or any other if it lies outside.
    pub(super) fn order(self, project: &str, file: &str, trigger: MountTrigger) -> i32 {
        let (base, patch) = (base_order(project, file), patch_number(file));
        match (self, trigger) {
            (Self::Engine, _) => {
                let base = match trigger {
                    MountTrigger::Plugin => 0,
                    MountTrigger::Manual(Some(priority)) => priority,
                    MountTrigger::Startup | MountTrigger::Manual(None) => base,
                };
                base.saturating_add(
                    patch.map_or(0, |number| number.saturating_add(1).saturating_mul(100)),
                )
            }
            (Self::Article, MountTrigger::Manual(priority)) => {
                base.saturating_add(priority.unwrap_or(0))
            }
            (Self::Article, _) => base + patch.map_or(0, |_| 1000),
        }
    }
}

fn base_order(project: &str, file: &str) -> i32 {
    let rows = [
        format!("{project}/Content/Paks/{project}-"),
        format!("{project}/Content/"),
        "Engine/Content/".to_owned(),
        format!("{project}/Saved/"),
    ];
    rows.iter()
        .zip([4, 3, 2, 1])
        .find(|(start, _)| fold::strip_prefix(file, start).is_some())
        .map_or(0, |(_, order)| order)
}

/// For a patch, the N of `_N_P`, or else 0.
pub(super) fn patch_number(file: &str) -> Option<i32> {
    let rest = fold::strip_suffix(path::container_stem(file), "_P")?;
    Some(rest.rsplit_once('_').and_then(|(_, number)| number.parse().ok()).unwrap_or(0).max(0))
}

/// The 12 of `pakchunk12_s1-Windows.pak`.
pub(super) fn chunk_number(file: &str) -> Option<i32> {
    fold::strip_prefix(path::file_name(file), "pakchunk")?
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
