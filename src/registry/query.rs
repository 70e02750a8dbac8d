//! Finds assets by path, class and tag, without loading any.

use super::package_index::PackageId;
use super::{Asset, ClassTree, Registry};
use crate::name::{ObjectPath, PackageName, fold};

/// Which assets to find. Each kind of condition that is given must hold, by any one of its values.
/// Letter case is ignored.
///
/// ```
/// use cookscope::registry::AssetFilter;
///
/// let project = cookscope::sample::project()?;
/// let build = project.open(&project.builds()[0], &Default::default(), &Default::default())?;
/// let icons = AssetFilter::new().under("/Game/Weapons").kind_of("Texture").tag("Dimensions", "64x64");
/// assert_eq!(build.registry().query(&icons).len(), 16);
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct AssetFilter {
    /// Each with whether its subfolders count.
    folders: Vec<(String, bool)>,
    packages: Vec<String>,
    classes: Vec<(String, Relation)>,
    tags: Vec<(String, Option<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Same,
    Derived,
    Blueprint,
}

impl AssetFilter {
    /// Every asset.
    pub fn new() -> Self {
        Self::default()
    }

    /// In this folder or below it.
    pub fn under(mut self, folder: &str) -> Self {
        self.folders.push((folder.to_owned(), true));
        self
    }

    /// Directly in this folder.
    pub fn in_folder(mut self, folder: &str) -> Self {
        self.folders.push((folder.trim_end_matches('/').to_owned(), false));
        self
    }

    /// In this package. It counts as one more value beside the folders.
    pub fn package(mut self, package: &str) -> Self {
        self.packages.push(ObjectPath::parse(package).package.to_owned());
        self
    }

    /// Of just this class, given by short name or by path.
    pub fn class(self, class: &str) -> Self {
        self.related(class, Relation::Same)
    }

    /// Of this class or a subclass. Those of Blueprints and of common engine classes are known.
    pub fn kind_of(self, class: &str) -> Self {
        self.related(class, Relation::Derived)
    }

    /// A Blueprint whose class derives from this one. Each is found once, as its package's main asset.
    pub fn blueprint_of(self, class: &str) -> Self {
        self.related(class, Relation::Blueprint)
    }

    fn related(mut self, class: &str, relation: Relation) -> Self {
        self.classes.push((ObjectPath::parse(class).short_name().to_owned(), relation));
        self
    }

    /// With this tag and this value.
    pub fn tag(mut self, key: &str, value: &str) -> Self {
        self.tags.push((key.to_owned(), Some(value.to_owned())));
        self
    }

    /// With this tag, whatever its value.
    pub fn has_tag(mut self, key: &str) -> Self {
        self.tags.push((key.to_owned(), None));
        self
    }

    fn covers(&self, name: PackageName<'_>) -> bool {
        let holds = |(folder, is_deep): &(String, bool)| {
            if *is_deep {
                name.is_under(folder)
            } else {
                name.folder().eq_ignore_ascii_case(folder)
            }
        };
        self.folders.is_empty() && self.packages.is_empty()
            || self.folders.iter().any(holds)
            || self.packages.iter().any(|package| package.eq_ignore_ascii_case(name.0))
    }
}

impl Registry {
    /// The assets that pass a filter, sorted by package.
    pub fn query(&self, filter: &AssetFilter) -> Vec<Asset<'_>> {
        let needs_tree = filter.classes.iter().any(|(_, relation)| *relation != Relation::Same);
        let tree = needs_tree.then(|| ClassTree::new(self));
        let derives =
            |class: &str, base: &str| tree.as_ref().is_some_and(|tree| tree.derives(class, base));
        let fits = |class: &String| {
            filter.classes.is_empty()
                || filter.classes.iter().any(|(base, relation)| match relation {
                    Relation::Same => class.eq_ignore_ascii_case(base),
                    Relation::Derived => derives(class, base),
                    Relation::Blueprint => false,
                })
        };
        let fitting: Vec<bool> = self.class_names().iter().map(fits).collect();
        let is_blueprint = |package| {
            let bases =
                filter.classes.iter().filter(|(_, relation)| *relation == Relation::Blueprint);
            let generated = tree.as_ref().and_then(|tree| tree.generated(package));
            generated.is_some_and(|class| bases.clone().any(|(base, _)| derives(class, base)))
        };
        let tags: Vec<_> =
            filter.tags.iter().map(|(key, value)| (self.tag_key(key), value)).collect();
        let is_tagged = |asset: Asset<'_>| {
            tags.is_empty()
                || tags.iter().any(|(key, wanted)| {
                    let is_wanted = |value: &str| {
                        wanted.as_ref().is_none_or(|wanted| fold::cmp(value, wanted).is_eq())
                    };
                    asset.tag_among(&key.0).is_some_and(|value| is_wanted(&value))
                })
        };
        let passing = |package| {
            let assets = self.assets(package).enumerate();
            let (fitting, is_blueprint, is_tagged) = (&fitting, &is_blueprint, &is_tagged);
            assets
                .filter(move |(at, asset)| {
                    (fitting[asset.class_index()] || *at == 0 && is_blueprint(package))
                        && is_tagged(*asset)
                })
                .map(|(_, asset)| asset)
        };
        let mut packages: Vec<_> = self
            .packages()
            .filter(|&package| {
                filter.covers(PackageName(&self.name(package))) && passing(package).next().is_some()
            })
            .collect();
        self.sort_by_path(&mut packages);
        packages.into_iter().flat_map(passing).collect()
    }
}

impl Registry {
    pub(crate) fn cooked_packages(&self) -> impl Iterator<Item = PackageId> + Clone {
        (0..self.packages().len() as u32).map(PackageId).filter(|&package| self.is_cooked(package))
    }
}
