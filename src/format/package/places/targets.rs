//! The packages whose places are wanted, and which of them an import or a path leads into.

use foldhash::HashMap;

use crate::format::package::Objects;

/// How a package's header lists one of the targets.
#[derive(Clone, Copy, Default)]
pub(super) struct Listing {
    pub as_hard: bool,
    pub as_soft: bool,
}

/// A target is known by its place among the wanted packages.
pub(super) struct Targets<'a> {
    pub packages: &'a [&'a str],
    /// By name in lower case.
    by_name: HashMap<String, usize>,
    of_imports: Vec<Option<usize>>,
    pub of_soft_paths: Vec<Option<usize>>,
    pub listings: Vec<Listing>,
}

impl<'a> Targets<'a> {
    pub fn new(objects: &Objects, packages: &'a [&'a str]) -> Self {
        let mut targets = Self {
            packages,
            by_name: packages.iter().map(|name| name.to_ascii_lowercase()).zip(0..).collect(),
            of_imports: Vec::new(),
            of_soft_paths: Vec::new(),
            listings: vec![Listing::default(); packages.len()],
        };
        let mut of_names = HashMap::default();
        for import in &objects.imports {
            let of_name = |name| {
                *of_names.entry(name).or_insert_with(|| targets.of_path(&objects.names.get(name)))
            };
            let target = import.package.and_then(of_name);
            targets.of_imports.push(target);
            if let Some(target) = target {
                targets.listings[target].as_hard = true;
            }
        }
        for package in &objects.soft_packages {
            if let Some(target) = targets.of_path(package) {
                targets.listings[target].as_soft = true;
            }
        }
        targets.of_soft_paths =
            objects.soft_paths.iter().map(|path| targets.of_path(path)).collect();
        targets
    }

    /// For the name of a package, or the path of an object in it.
    pub fn of_path(&self, path: &str) -> Option<usize> {
        self.by_name.get(&path.split('.').next()?.to_ascii_lowercase()).copied()
    }

    #[inline]
    pub fn of_object(&self, object: i32) -> Option<usize> {
        *self.of_imports.get(usize::try_from(!object).ok()?)?
    }

    pub fn is_listed(&self, target: usize) -> bool {
        self.listings[target].as_hard || self.listings[target].as_soft
    }
}
