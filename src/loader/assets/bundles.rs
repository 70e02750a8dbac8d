//! Named lists of assets, and sets of their names.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::loader::SoftObjectPath;
use crate::name::{ObjectPath, fold};
use crate::{Error, Result};

/// Unreal's `FAssetBundleData`: paths by bundle name. Names ignore case, and a path is listed once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BundleData(Vec<(String, BTreeSet<SoftObjectPath>)>);

impl BundleData {
    /// Adds paths to a bundle, which is made if need be. Null ones are dropped.
    pub fn add<P: Into<SoftObjectPath>>(
        &mut self,
        bundle: &str,
        paths: impl IntoIterator<Item = P>,
    ) -> &mut Self {
        let at = self.position(bundle).unwrap_or_else(|at| {
            self.0.insert(at, (bundle.to_owned(), BTreeSet::new()));
            at
        });
        self.0[at].1.extend(paths.into_iter().map(Into::into).filter(|path| !path.is_null()));
        self
    }

    /// Adds every object path that `value` holds, at any depth: soft paths, soft pointers, and text
    /// of the form `/Root/Package.Asset`. It fails if `value` has no form in JSON.
    pub fn extract(&mut self, bundle: &str, value: &impl Serialize) -> Result<&mut Self> {
        let refused = |error: serde_json::Error| Error::Refused {
            path: format!("the data for the bundle {bundle}"),
            cause: error.to_string(),
        };
        let (mut open, mut texts) =
            (vec![serde_json::to_value(value).map_err(refused)?], Vec::new());
        while let Some(value) = open.pop() {
            match value {
                Value::String(text) => texts.push(text),
                Value::Array(items) => open.extend(items),
                Value::Object(fields) => open.extend(
                    fields.into_iter().flat_map(|(key, value)| [Value::String(key), value]),
                ),
                _ => {}
            }
        }
        // A file's path has the same form, but its "asset" is a short extension in lower case.
        let is_path = |text: &&String| {
            let ObjectPath { package, asset } = ObjectPath::parse(text);
            let is_extension = asset.len() <= 4
                && !asset.contains(char::is_uppercase)
                && fold::strip_suffix(package, asset).is_none();
            package
                .strip_prefix('/')
                .is_some_and(|rest| rest.contains('/') && !rest.starts_with('/'))
                && !(asset.is_empty() || is_extension || package.contains(' '))
        };
        Ok(self.add(bundle, texts.iter().filter(is_path)))
    }

    fn position(&self, bundle: &str) -> std::result::Result<usize, usize> {
        self.0.binary_search_by(|(name, _)| fold::cmp(name, bundle))
    }

    /// The bundles' names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// One bundle's paths, sorted. An unknown bundle has none.
    pub fn paths(&self, bundle: &str) -> impl Iterator<Item = &SoftObjectPath> + use<'_> {
        self.position(bundle).into_iter().flat_map(|at| &self.0[at].1)
    }
}

/// How to change the set of bundles that a primary asset has loaded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct BundleChange {
    add: Vec<String>,
    remove: Vec<String>,
    removes_all: bool,
}

pub(crate) fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

pub(super) fn has(set: &[String], bundle: &str) -> bool {
    set.iter().any(|name| name.eq_ignore_ascii_case(bundle))
}

impl BundleChange {
    /// Takes `remove` out of the set, and then puts `add` in.
    pub fn new(add: &[&str], remove: &[&str]) -> Self {
        Self { add: owned(add), remove: owned(remove), removes_all: false }
    }

    /// Replaces the set.
    pub fn to(bundles: &[&str]) -> Self {
        Self { removes_all: true, ..Self::new(bundles, &[]) }
    }

    /// Sorted, with each name once.
    pub(super) fn applied_to(&self, set: &[String]) -> Vec<String> {
        let kept = set.iter().filter(|name| !self.removes_all && !has(&self.remove, name));
        let mut set: Vec<String> = kept.chain(&self.add).cloned().collect();
        set.sort_by(|a, b| fold::cmp(a, b));
        set.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        set
    }
}

/// Which loaded primary assets to find. The default finds all.
#[derive(Clone, Copy, Debug, Default)]
pub struct BundleQuery<'a> {
    /// Of any of these types; with none, of every type.
    pub types: &'a [&'a str],
    /// With all of these bundles.
    pub required: &'a [&'a str],
    /// With none of these.
    pub excluded: &'a [&'a str],
    /// Goes by the set that has loaded, even where another is still loading.
    pub only_current: bool,
}
