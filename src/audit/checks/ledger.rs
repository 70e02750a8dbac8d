//! What the steps so far have left of each package. Every check proposes its steps against it.

use foldhash::HashMap;
use rayon::prelude::*;

use super::evidence::installed_files::InstalledFiles;
use super::step::Unchecked;
use super::{StepFile, StepKind, StepPackage};
use crate::audit::contents::Contents;
use crate::audit::figure::Reader;
use crate::audit::textures::model::TextureChange;
use crate::audit::{Measure, Shaders, contents, names};
use crate::manage::SettingLine;
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// A step that saves less than its share of the build, and less than this, is not worth a person's time.
const ALWAYS_WORTH_BYTES: u64 = 1 << 20;
/// One part in so many, for any step and for one that could keep the game from starting.
const MIN_SHARE: u64 = 1000;
const MIN_RISKY_SHARE: u64 = 100;
/// What the plan spares is named from one part in so many.
const MIN_SPARED_SHARE: u64 = 40;

/// Something large that no step touches.
pub(crate) struct Spared {
    /// Such as `the Water plugin`.
    pub name: String,
    pub bytes: u64,
    /// A sentence or two.
    pub reason: String,
}

pub(crate) struct Ledger<'a> {
    pub build: &'a Build,
    pub progress: &'a Progress,
    pub measure: Measure,
    /// The measure of each package's bytes. A build that is staged loose installs them as they were cooked.
    pub package_measure: Measure,
    /// The build's size before any step.
    total_bytes: u64,
    /// A smaller step is not listed.
    pub min_bytes: u64,
    /// The same for a step that could keep the game from starting.
    pub min_risky_bytes: u64,
    pub contents: &'a Contents,
    /// Only if the measure counts them.
    pub shaders: Option<&'a Shaders>,

    pub texture_changes: HashMap<PackageId, TextureChange>,
    pub dropped_shader_formats: Vec<String>,
    pub not_checked: Vec<Unchecked>,
    pub notes: Vec<String>,
    pub spared: Vec<Spared>,
    /// The measure's figure, which says how far each package's size can be trusted.
    pub sizes: Reader<'a>,
    /// What one of the bytes below comes to, after the steps that pack the containers better.
    pub(super) scale: f64,
    pub(super) taken: Vec<StepKind>,
    /// The removed packages that have shaders.
    pub(super) uncooked: Vec<PackageId>,
    /// The packages whose cooked headers import a package, where the registry says otherwise.
    importers: HashMap<PackageId, Vec<PackageId>>,
    /// The next four are by package.
    pub(super) left: Vec<u64>,
    pub(super) stays: Vec<bool>,
    is_engine_content: Vec<bool>,
    is_kept: Vec<bool>,
}

/// Whether a line is the project's own, and not a default of the engine or of one of its plugins.
pub(crate) fn is_projects(line: &SettingLine) -> bool {
    line.reason != crate::manage::CookReason::EngineSetting
}

impl<'a> Ledger<'a> {
    pub fn new(
        build: &'a Build,
        measure: Measure,
        total_bytes: u64,
        keep: &[String],
        progress: &'a Progress,
    ) -> Result<Self> {
        let registry = build.registry();
        let mut is_kept = vec![false; registry.package_limit()];
        for text in keep {
            // A map and the folder of the same name are both meant.
            let named = names::packages_named(build, text)?;
            let all = named.into_iter().chain(names::matching(build, text));
            all.for_each(|package| is_kept[package.index()] = true);
        }
        let is_packed = measure != Measure::Cooked && build.has_shipped_sizes();
        let package_measure = if is_packed { Measure::Shipped } else { Measure::Cooked };
        let shaders = (measure != Measure::Cooked).then(|| build.shaders(progress)).transpose()?;
        let scale = match measure {
            Measure::Install => InstalledFiles::read(build, progress)?.container_scale,
            _ => 1.0,
        };
        let contents = contents::read(build, progress)?;
        let mut importers = HashMap::<_, Vec<_>>::default();
        for (&from, imports) in contents.against_registry.imports.iter() {
            imports.iter().for_each(|&to| importers.entry(to).or_default().push(from));
        }
        let (packages, sizes) = (|| registry.par_packages(), package_measure.reader(build));
        Ok(Self {
            build,
            progress,
            measure,
            package_measure,
            total_bytes,
            min_bytes: (total_bytes / MIN_SHARE).clamp(1, ALWAYS_WORTH_BYTES),
            min_risky_bytes: (total_bytes / MIN_RISKY_SHARE).clamp(1, ALWAYS_WORTH_BYTES),
            contents,
            shaders: shaders.filter(|shaders| !is_packed || !shaders.is_cooked()),

            texture_changes: HashMap::default(),
            dropped_shader_formats: Vec::new(),
            not_checked: Vec::new(),
            notes: Vec::new(),
            spared: Vec::new(),
            sizes,
            scale,
            taken: Vec::new(),
            uncooked: Vec::new(),
            importers,
            left: packages().map(|package| sizes.of_package(package).counted()).collect(),
            stays: packages().map(|package| !build.takes_no_room(package)).collect(),
            is_engine_content: packages().map(|package| build.is_engine_content(package)).collect(),
            is_kept,
        })
    }

    /// The packages that ship, and that no step has removed.
    pub fn remaining(&self) -> impl Iterator<Item = PackageId> {
        self.build.registry().packages().filter(|&package| self.stays(package))
    }

    pub fn stays(&self, package: PackageId) -> bool {
        self.stays.get(package.index()) == Some(&true)
    }

    pub fn left(&self, package: PackageId) -> u64 {
        self.left[package.index()]
    }

    pub fn has_taken(&self, kind: StepKind) -> bool {
        self.taken.contains(&kind)
    }

    pub fn is_engine_content(&self, package: PackageId) -> bool {
        self.is_engine_content.get(package.index()) == Some(&true)
    }

    /// Whether the user has protected it.
    pub fn is_kept(&self, package: PackageId) -> bool {
        self.is_kept[package.index()]
    }

    /// The packages that it needs in the game, by the registry or by its cooked header. Some may repeat.
    pub fn needs(&self, package: PackageId) -> impl Iterator<Item = PackageId> {
        let imports = self.contents.against_registry.imports.get(&package).into_iter().flatten();
        let registry = self.build.registry();
        registry.needs(package).chain(imports.copied().filter(|&to| registry.ships(to)))
    }

    /// The packages that stay, and that need it in either way.
    pub fn users(&self, package: PackageId) -> impl Iterator<Item = PackageId> {
        let importers = self.importers.get(&package).into_iter().flatten().copied();
        self.build.registry().needed_by(package).chain(importers).filter(|&from| self.stays(from))
    }

    /// Marks `starts` in `reached`, which is by package, and all that they [need](Self::needs) as far
    /// as `follows` allows. Returns the packages that were not marked before.
    pub fn reach(
        &self,
        reached: &mut [bool],
        starts: impl IntoIterator<Item = PackageId>,
        follows: impl Fn(PackageId) -> bool,
    ) -> Vec<PackageId> {
        let mut is_new = |package: &PackageId| {
            reached.get_mut(package.index()).is_some_and(|mark| !std::mem::replace(mark, true))
        };
        let (mut found, mut next) = (Vec::from_iter(starts.into_iter().filter(&mut is_new)), 0);
        while let Some(&from) = found.get(next) {
            found.extend(self.needs(from).filter(|&to| follows(to)).filter(&mut is_new));
            next += 1;
        }
        found
    }

    /// False for what the user keeps, a primary asset of the game, and what its settings name.
    pub fn may_remove(&self, package: PackageId) -> bool {
        let management = self.build.management();
        let is_primary =
            || management.primary_of(package).is_some() || self.build.class_of(package) == "World";
        !self.is_kept(package)
            && (self.is_engine_content(package) || !is_primary())
            && !management.settings_naming(package).iter().any(is_projects)
    }

    pub fn removal(&self, package: PackageId) -> StepPackage {
        StepPackage { is_removed: true, ..self.reduction(package, u64::MAX) }
    }

    pub fn reduction(&self, package: PackageId, bytes: u64) -> StepPackage {
        let saved_bytes = bytes.min(self.left(package));
        StepPackage { package, saved_bytes, is_removed: false, replaced_by: None }
    }

    /// The installed files that pass a test, each saved whole. One that the staging manifest lists
    /// and the build lacks has no price, and is told as not checked.
    pub fn whole_files(
        &mut self,
        kind: StepKind,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<StepFile>> {
        let installed = InstalledFiles::read(self.build, self.progress)?;
        if let Some(absent) = installed.absent.iter().find(|file| is_wanted(file)) {
            self.could_not_check(kind, format!("The staging manifest lists {absent}, which this build lacks. Copy the whole build."));
        }
        let files = installed.files.iter().filter(|(path, _)| is_wanted(path));
        Ok(files
            .map(|(path, bytes)| StepFile { path: path.clone(), saved_bytes: *bytes })
            .collect())
    }

    pub fn could_not_check(&mut self, kind: StepKind, reason: impl Into<String>) {
        let unchecked = Unchecked { kind, reason: reason.into() };
        if !self.not_checked.contains(&unchecked) {
            self.not_checked.push(unchecked);
        }
    }

    /// Whether so many of the bytes that are left deserve a word if no step takes them.
    pub fn is_large(&self, bytes: u64) -> bool {
        self.scaled(bytes) >= (self.total_bytes / MIN_SPARED_SHARE).max(1)
    }

    /// Says why no step touches something, if that is large.
    pub fn spare(&mut self, name: String, bytes: u64, reason: impl Into<String>) {
        if self.is_large(bytes) && self.spared.iter().all(|known| known.name != name) {
            self.spared.push(Spared { name, bytes: self.scaled(bytes), reason: reason.into() });
        }
    }

    /// What some of the bytes that are left come to in the plan's measure.
    pub(super) fn scaled(&self, bytes: u64) -> u64 {
        if self.scale == 1.0 { bytes } else { (bytes as f64 * self.scale) as u64 }
    }
}
