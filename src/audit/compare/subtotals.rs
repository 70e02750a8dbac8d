//! The subtotals of a [`Diff`].

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::lists::Shift;
use crate::audit::table::group;
use crate::audit::{Diff, Difference};
use crate::name::{PackageName, fold};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Facet {
    #[default]
    Folder,
    Class,
    Chunk,
    Reference,
}

impl Facet {
    pub const ALL: [Self; 4] = [Self::Folder, Self::Class, Self::Chunk, Self::Reference];

    pub fn title(self) -> &'static str {
        match self {
            Self::Folder => "Folder",
            Self::Class => "Class",
            Self::Chunk => "Chunk",
            Self::Reference => "New reference",
        }
    }
}

impl Difference {
    fn reference_name(&self) -> Option<String> {
        let reason = self.reason.as_ref()?;
        Some([&reason.from, &reason.to].map(|name| PackageName(name).short_name()).join(" › "))
    }

    /// Whether it counts towards the [`Shift`] of this name.
    pub(crate) fn is_in(&self, facet: Facet, name: &str) -> bool {
        match facet {
            Facet::Folder => group::top_folder(&self.package).eq_ignore_ascii_case(name),
            Facet::Class => self.class.eq_ignore_ascii_case(name),
            Facet::Chunk => self
                .old_chunks
                .iter()
                .chain(&self.new_chunks)
                .any(|&chunk| group::chunk_name(&[chunk]) == name),
            Facet::Reference => {
                self.reference_name().is_some_and(|reference| reference.eq_ignore_ascii_case(name))
            }
        }
    }

    /// Its part of the patch, and then its size.
    pub(crate) fn weight(&self) -> (u64, Option<u64>) {
        (self.patch_bytes.unwrap_or(0), self.new_bytes.max(self.old_bytes))
    }
}

impl Diff {
    pub(crate) fn subtotals(&self, facet: Facet) -> &[Shift] {
        match facet {
            Facet::Folder => &self.folders,
            Facet::Class => &self.classes,
            Facet::Chunk => &self.chunks,
            Facet::Reference => &self.references,
        }
    }

    /// All the packages that are in other chunks, for lists that have each package once. One that is
    /// changed too has its part of the patch in that list.
    pub(crate) fn all_moved(&self) -> Vec<Difference> {
        let has_moved = |one: &&Difference| {
            one.old_chunks != one.new_chunks
                && !one.old_chunks.is_empty()
                && !one.new_chunks.is_empty()
        };
        let changed = self
            .changed
            .iter()
            .filter(has_moved)
            .map(|one| Difference { patch_bytes: Some(0), ..one.clone() });
        let mut all = Vec::from_iter(self.moved.iter().cloned().chain(changed));
        sort(&mut all);
        all
    }

    /// Each package that differs, once.
    fn all(&self) -> impl Iterator<Item = &Difference> {
        let changed: foldhash::HashSet<&str> =
            self.changed.iter().map(|difference| difference.package.as_str()).collect();
        let moved = self
            .moved
            .iter()
            .filter(move |difference| !changed.contains(difference.package.as_str()));
        self.added.iter().chain(&self.removed).chain(&self.changed).chain(moved)
    }

    /// Each package that the new build has and that differs, once.
    pub(super) fn sent(&self) -> impl Iterator<Item = &Difference> {
        let removed = self.added.len()..self.added.len() + self.removed.len();
        self.all().enumerate().filter(move |(at, _)| !removed.contains(at)).map(|(_, one)| one)
    }

    pub(super) fn sum_up(&mut self) {
        let has_sizes = self.disk_bytes_delta.is_some();
        for list in [&mut self.added, &mut self.removed, &mut self.changed, &mut self.moved] {
            sort(list);
        }
        let mut subtotals: BTreeMap<Facet, BTreeMap<String, Shift>> = BTreeMap::new();
        let mut add = |facet: Facet, name: &str, delta: i64, patch: Option<u64>| {
            let subtotal = subtotals
                .entry(facet)
                .or_default()
                .entry(name.to_ascii_lowercase())
                .or_insert_with(|| Shift {
                    name: name.to_owned(),
                    patch_bytes: Some(0),
                    ..Shift::default()
                });
            subtotal.packages += 1;
            subtotal.bytes_delta =
                has_sizes.then(|| subtotal.bytes_delta.unwrap_or(0).saturating_add(delta));

            subtotal.patch_bytes =
                subtotal.patch_bytes.zip(patch).map(|(sum, patch)| sum.saturating_add(patch));
        };
        let changed: foldhash::HashSet<&str> =
            self.changed.iter().map(|difference| difference.package.as_str()).collect();
        for difference in self.all() {
            let (delta, patch) = (difference.bytes_delta().unwrap_or(0), difference.patch_bytes);
            add(Facet::Class, &difference.class, delta, patch);
            difference.reference_name().inspect(|name| add(Facet::Reference, name, delta, patch));
            add(Facet::Folder, group::top_folder(&difference.package), delta, patch);
            let is_patched = |chunk: &i32| {
                difference.new_chunks.contains(chunk)
                    && (changed.contains(&*difference.package)
                        || !difference.old_chunks.contains(chunk))
            };
            let copies =
                difference.new_chunks.iter().filter(|chunk| is_patched(chunk)).count().max(1)
                    as u64;
            for chunk in std::collections::BTreeSet::from_iter(
                difference.old_chunks.iter().chain(&difference.new_chunks),
            ) {
                let [old, new] = [
                    (&difference.old_chunks, difference.old_bytes),
                    (&difference.new_chunks, difference.new_bytes),
                ]
                .map(|(chunks, bytes)| {
                    bytes.filter(|_| chunks.contains(chunk)).unwrap_or(0).cast_signed()
                });
                add(
                    Facet::Chunk,
                    &group::chunk_name(&[*chunk]),
                    new - old,
                    if is_patched(chunk) { patch.map(|patch| patch / copies) } else { Some(0) },
                );
            }
        }

        [self.folders, self.classes, self.chunks, self.references] = Facet::ALL.map(|facet| {
            let mut subtotals: Vec<Shift> =
                subtotals.remove(&facet).unwrap_or_default().into_values().collect();
            subtotals.sort_by_key(|subtotal| {
                Reverse((
                    subtotal.patch_bytes.max(subtotal.bytes_delta.map(i64::unsigned_abs)),
                    subtotal.packages,
                ))
            });
            subtotals
        });
    }
}

/// The largest first.
fn sort(list: &mut [Difference]) {
    let weight = |difference: &Difference| Reverse(difference.new_bytes.max(difference.old_bytes));
    list.sort_by(|a, b| weight(a).cmp(&weight(b)).then_with(|| fold::cmp(&a.package, &b.package)));
}
