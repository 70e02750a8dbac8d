//! Prices the proposals against the ledger, and turns the chosen one into a step.

use std::cmp::Reverse;

use super::edits::{self, ProjectTexts};
use super::{Ledger, Proposal, SideEffect, Step, StepPackage, download};
use crate::audit::Measure;
use crate::caveat::Input;
use crate::size_text::counted;
use crate::{Cause, Result};

const ALREADY_TAKEN: &str = "The project's files have this step's lines already, so this build is older than they are, or was \
                             made with other options, as the Platforms menu and a command line can give. Package it again.";

impl Ledger<'_> {
    fn shader_bytes(&self, Proposal { step, effect, .. }: &Proposal) -> Option<u64> {
        match effect {
            _ if self.measure == Measure::Cooked => None,
            SideEffect::None | SideEffect::ChangesTextures(_) | SideEffect::PacksBetter { .. } => {
                Some(0)
            }
            SideEffect::Uncooks => {
                let shaders =
                    self.shaders.filter(|all| all.has_ties() || all.libraries().is_empty())?;
                let before = &self.uncooked;
                let after = Vec::from_iter(
                    before.iter().copied().chain(step.packages.iter().map(|row| row.package)),
                );
                let exclusive = |packages: &[_]| {
                    let dropped = self
                        .dropped_shader_formats
                        .iter()
                        .map(|format| shaders.exclusive_in_format(packages, format));
                    shaders.of_packages(packages.iter().copied())[1].saturating_sub(dropped.sum())
                };
                Some(exclusive(&after).saturating_sub(exclusive(before)))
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

    fn price(&self, proposal: &mut Proposal) {
        let shaders = self.shader_bytes(proposal).map(|bytes| self.scaled(bytes));
        let of_containers = match proposal.effect {
            SideEffect::PacksBetter { bytes } => self.scaled(bytes),
            _ => 0,
        };
        let step = &mut proposal.step;
        let of_packages = step.packages.iter().map(|row| self.scaled(row.saved_bytes));
        let parts =
            of_packages.chain(step.files.iter().map(|file| file.saved_bytes)).chain(shaders);
        step.saved = step.saved.map(|_| parts.fold(of_containers, u64::saturating_add));
        step.shader_bytes = shaders;
    }

    /// Prices the proposals as things stand, and takes out the largest that is worth listing.
    pub fn largest(&self, pending: &mut Vec<Proposal>) -> Option<Proposal> {
        pending.iter_mut().for_each(|proposal| self.price(proposal));
        let saved = |at: usize| pending[at].step.saved.counted();
        let worthwhile =
            (0..pending.len()).filter(|&at| saved(at) >= self.min_bytes.max(pending[at].min_bytes));
        let first = worthwhile.min_by_key(|&at| (Reverse(saved(at)), &pending[at].step.id))?;
        let mut proposal = pending.swap_remove(first);
        proposal.step.packages.sort_unstable_by_key(|row| (Reverse(row.saved_bytes), row.package));
        proposal.step.files.sort_by_key(|file| Reverse(file.saved_bytes));
        Some(proposal)
    }

    /// Keeps only as many packages as it takes to save `needed`, if the proposal can be divided. The
    /// largest go first, and the last is the smallest that will do.
    pub fn trim(&self, proposal: &mut Proposal, needed: u64) {
        let (Some(title_for), step) = (&proposal.title_for, &mut proposal.step) else { return };
        let (rows, mut lacking) = (&mut step.packages, needed);
        for last in 0..rows.len() {
            let enough =
                rows[last..].partition_point(|row| self.scaled(row.saved_bytes) >= lacking);
            if enough == 0 {
                lacking -= self.scaled(rows[last].saved_bytes);
                continue;
            }
            let all = rows.len();
            rows.swap(last, last + enough - 1);
            rows.truncate(last + 1);
            if rows.len() < all {
                step.title = title_for(rows.len());
                step.how += &format!(
                    " The target needs only {} of the {}.",
                    rows.len(),
                    counted(all, "package")
                );
            }
            break;
        }
        self.price(proposal);
    }

    /// Completes a priced proposal, and unless it is skipped takes its bytes out of the ledger.
    pub fn settle(&mut self, proposal: Proposal, is_skipped: bool) -> Result<Step> {
        let download_bytes = download::saved_by(self, &proposal)?;
        let Proposal { step, effect, .. } = proposal;
        let mut step = Step { download_bytes, is_skipped, ..step };
        self.add_status(&mut step);
        if let SideEffect::ChangesTextures(change) = effect {
            step.texture_change = Some(change);
        }
        if !step.edits.is_empty() {
            step.edits = ProjectTexts::read(self.build, self.progress)?.lacking(step.edits);
            step.lines = edits::to_paste(&step.edits).into_iter().next();
            step.is_already_taken |= step.edits.is_empty();
        }
        if step.is_already_taken {
            step.how = ALREADY_TAKEN.to_owned();
        }
        let scaled = Vec::from_iter(
            step.packages
                .iter()
                .map(|row| StepPackage { saved_bytes: self.scaled(row.saved_bytes), ..*row }),
        );
        if !is_skipped {
            self.take(&step, effect);
        }
        Ok(Step { packages: scaled, ..step })
    }

    /// A step is no surer than the sizes that it was priced from.
    fn add_status(&self, step: &mut Step) {
        let of_packages = step.packages.iter().find_map(|row| self.sizes.term(row.package).cause());
        let of_shaders =
            self.build.cause(Input::ShaderUsers).filter(|_| step.shader_bytes > Some(0));
        let mut add = |cause: Cause, basis: &str| {
            step.saved = step.saved.estimated(Some(cause));
            step.basis = Some(
                step.basis.take().map_or(basis.to_owned(), |before| format!("{before} {basis}")),
            );
        };
        if let Some(cause) = of_packages.or(of_shaders) {
            add(cause, cause.explanation());
        }
        if self.scale != 1.0 && step.files.is_empty() {
            let percent = self.scale * 100.0;
            add(
                Cause::Scaled,
                &format!(
                    "What is in the containers counts at {percent:.0}% of today's size, as it will be packed."
                ),
            );
        }
    }

    fn take(&mut self, step: &Step, effect: SideEffect) {
        self.taken.push(step.kind);
        for &StepPackage { package, saved_bytes, is_removed, .. } in &step.packages {
            self.left[package.index()] -= saved_bytes;
            self.stays[package.index()] = !is_removed;
        }
        let packages = step.packages.iter().map(|row| row.package);
        match effect {
            SideEffect::Uncooks if self.shaders.is_some() => self.uncooked.extend(packages),
            SideEffect::None | SideEffect::Uncooks => {}
            SideEffect::DropsShaders { format } => self.dropped_shader_formats.push(format),
            SideEffect::ChangesTextures(change) => {
                for package in packages {
                    let so_far = self.texture_changes.entry(package).or_default();
                    *so_far = so_far.and(change);
                }
            }
            SideEffect::PacksBetter { bytes } => {
                self.scale *= 1.0
                    - bytes as f64 / self.build.shipped_total().counted().max(bytes).max(1) as f64;
            }
        }
    }
}
