//! Keeps the values of figures that would otherwise be worked out many times.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::RwLock;

use crate::registry::{PackageId, PrimaryIndex};
use crate::{Build, Value};

struct Memo<K, V>(RwLock<HashMap<K, V>>);

fn remembered<K, V>(build: &Build, key: K, compute: impl FnOnce() -> V) -> V
where
    K: Hash + Eq + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    let Memo(values) = build.cache.get_or_make(|| Memo::<K, V>(RwLock::default()));
    if let Some(value) = values.read().get(&key) {
        return value.clone();
    }
    let value = compute();
    values.write().insert(key, value.clone());
    value
}

/// A figure over all that a primary asset manages. It is worked out once for each `key`.
pub(crate) fn of_managed(
    build: &Build,
    key: &'static str,
    primary: PrimaryIndex,
    compute: impl FnOnce() -> Value,
) -> Value {
    remembered(build, (key, primary), compute)
}

/// A value for each package. They are worked out once for each `key`.
pub(crate) fn of_each_package(
    build: &Build,
    key: &'static str,
    compute: impl Fn(PackageId) -> Value,
) -> Arc<[Value]> {
    remembered(build, key, || build.registry().packages().map(compute).collect())
}
