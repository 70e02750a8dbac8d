//! What the steps so far have left of each package. Every step is priced against it.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use super::step::Unchecked;
use super::{Step, StepKind, StepPackage};
use crate::audit::contents::Contents;
use crate::audit::figure::Reader;
use crate::audit::textures::model::TextureChange;
use crate::audit::{Measure, Shaders, contents, names};
use crate::caveat::Input;
use crate::manage::SettingLine;
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// What a step changes beyond the bytes of its packages.
pub(crate) enum SideEffect {
    /// Its packages stay in the cook, and so their shaders stay in the libraries.
    None,
    /// The shaders that only its packages use leave too.
    Uncooks,
    DropsShaders {
        format: String,
    },
    ChangesTextures(TextureChange),
}

/// A step that may be taken. The proposals of one kind share no package.
pub(crate) struct Proposal {
    pub step: Step,
    pub effect: SideEffect,
}

pub(crate) struct Ledger<'a> {
    pub build: &'a Build,
    pub measure: Measure,
    /// A smaller step is not listed.
    pub min_bytes: u64,
    pub contents: &'a Contents,
    /// Only under the shipped measure, and if the containers hold them.
    pub shaders: Option<&'a Shaders>,

    pub texture_changes: HashMap<PackageId, TextureChange>,
    pub not_checked: Vec<Unchecked>,
    pub notes: Vec<String>,
    /// The measure's figure, which says how far each package's size can be trusted.
    pub sizes: Reader<'a>,
    /// The next four are by package.
    left: Vec<u64>,
    stays: Vec<bool>,
    is_engine_content: Vec<bool>,
    is_kept: Vec<bool>,
    /// The removed packages that have shaders.
    uncooked: Vec<PackageId>,
}

/// Whether a line is the project's own, and not a default of the engine or of one of its plugins.
pub(crate) fn is_projects(line: &SettingLine) -> bool {
    line.reason != crate::manage::CookReason::EngineSetting
}

impl<'a> Ledger<'a> {
    pub fn new(
        build: &'a Build,
        measure: Measure,
        min_bytes: u64,
        keep: &[String],
        progress: &Progress,
    ) -> Result<Self> {
        let registry = build.registry();
        let mut is_kept = vec![false; registry.package_limit()];
        for text in keep {
            // A map and the folder of the same name are both meant.
            let named = names::packages_named(build, text)?;
            let all = named.into_iter().chain(names::matching(build, text));
            all.for_each(|package| is_kept[package.index()] = true);
        }
        let shaders = (measure == Measure::Shipped).then(|| build.shaders(progress)).transpose()?;
        let packages = || (0..registry.packages().len() as u32).into_par_iter().map(PackageId);
        let sizes = measure.reader(build);
        Ok(Self {
            build,
            measure,
            min_bytes,
            contents: contents::read(build, progress)?,
            shaders: shaders.filter(|shaders| !shaders.is_cooked()),

            texture_changes: HashMap::default(),
            not_checked: Vec::new(),
            notes: Vec::new(),
            sizes,
            left: packages().map(|package| sizes.of_package(package).counted()).collect(),
            stays: packages().map(|package| !build.takes_no_room(package)).collect(),
            is_engine_content: packages().map(|package| build.is_engine_content(package)).collect(),
            is_kept,
            uncooked: Vec::new(),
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

    pub fn is_engine_content(&self, package: PackageId) -> bool {
        self.is_engine_content.get(package.index()) == Some(&true)
    }

    /// Whether the user has protected it.
    pub fn is_kept(&self, package: PackageId) -> bool {
        self.is_kept[package.index()]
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

    pub fn could_not_check(&mut self, kind: StepKind, reason: impl Into<String>) {
        let unchecked = Unchecked { kind, reason: reason.into() };
        if !self.not_checked.contains(&unchecked) {
            self.not_checked.push(unchecked);
        }
    }

    fn shader_bytes(&self, Proposal { step, effect }: &Proposal) -> Option<u64> {
        match effect {
            _ if self.measure == Measure::Cooked => None,
            SideEffect::None | SideEffect::ChangesTextures(_) => Some(0),
            SideEffect::Uncooks => {
                let shaders =
                    self.shaders.filter(|all| all.has_ties() || all.libraries().is_empty())?;
                let before = || self.uncooked.iter().copied();
                let after = before().chain(step.packages.iter().map(|row| row.package));
                Some(shaders.of_packages(after)[1] - shaders.of_packages(before())[1])
            }
            SideEffect::DropsShaders { format } => {
                let shaders = self.shaders?;
                let libraries = shaders.libraries().iter().filter(|one| one.format == *format);
                let all = libraries.map(|one| one.code_bytes).fold(0, u64::saturating_add);
                let gone = shaders.exclusive_in_format(&self.uncooked, format);
                Some(all.min(shaders.total_bytes()).saturating_sub(gone))
            }
        }
    }

    /// Prices the proposals as things stand, and takes out the largest if it is worth listing.
    pub fn largest(&self, pending: &mut Vec<Proposal>) -> Option<Proposal> {
        for proposal in pending.iter_mut() {
            let shaders = self.shader_bytes(proposal);
            let step = &mut proposal.step;
            let of_packages = step.saved.counted() - step.shader_bytes.unwrap_or(0);
            step.saved = step.saved.map(|_| of_packages.saturating_add(shaders.unwrap_or(0)));
            step.shader_bytes = shaders;
        }
        let rank = |&at: &usize| (Reverse(pending[at].step.saved.counted()), &pending[at].step.id);
        let first = (0..pending.len()).min_by_key(rank)?;
        let mut proposal = pending.swap_remove(first);
        let step = &mut proposal.step;
        step.packages.sort_unstable_by_key(|row| (Reverse(row.saved_bytes), row.package));
        let of_packages = step.packages.iter().find_map(|row| self.sizes.term(row.package).cause());
        let of_shaders =
            self.build.cause(Input::ShaderUsers).filter(|_| step.shader_bytes > Some(0));
        step.saved = step.saved.estimated(of_packages.or(of_shaders));
        (step.saved.counted() >= self.min_bytes).then_some(proposal)
    }

    pub fn take(&mut self, Proposal { step, effect }: &Proposal) {
        for &StepPackage { package, saved_bytes, is_removed, .. } in &step.packages {
            self.left[package.index()] -= saved_bytes;
            self.stays[package.index()] = !is_removed;
            match effect {
                SideEffect::Uncooks if self.shaders.is_some() => self.uncooked.push(package),
                SideEffect::ChangesTextures(change) => {
                    let so_far = self.texture_changes.entry(package).or_default();
                    *so_far = so_far.and(*change);
                }
                _ => {}
            }
        }
    }
}
