//! The first lines of a pull request's comment: the verdict, the change, and its causes.

use std::cmp::Reverse;

use super::loads::GROWN_LOADS;
use super::verdicts::reference_cause_text;
use super::{
    Document, chain_text, counted, number, outcome_text, patch_text, result_word, signed,
    verdict_text,
};
use crate::Build;
use crate::audit::{Difference, Patch, Verdict};
use crate::name::PackageName;

const MAX_VERDICTS: usize = 4;
const MAX_CAUSES: usize = 3;
const MAX_CELL_LENGTH: usize = 600;
const MAX_LOADS: usize = 2;

/// What changed the disk size the most. All that one new reference brings in is one cause.
fn causes(patch: &Patch) -> Vec<(i64, String)> {
    let diff = &patch.listed;
    let by_reference = diff.references.iter().filter_map(|shift| {
        Some((
            shift.bytes_delta?,
            format!("{}: {} added", shift.name, counted(shift.packages, "package")),
        ))
    });
    let one = |verb: &'static str| {
        move |one: &Difference| {
            Some((one.bytes_delta()?, format!("{} {verb}", PackageName(&one.package).short_name())))
        }
    };
    let mut causes: Vec<_> = by_reference
        .chain(
            diff.added
                .iter()
                .filter(|one| one.reason.is_none())
                .filter_map(one("added, and no reference leads to it")),
        )
        .chain(diff.changed.iter().filter_map(one("changed")))
        .chain(diff.removed.iter().filter_map(one("removed")))
        .filter(|(bytes, _)| *bytes != 0)
        .collect();
    causes.sort_by_key(|(bytes, _)| Reverse(bytes.unsigned_abs()));
    causes
}

/// `sizes` is a sentence on the build's sizes.
pub(super) fn summary(
    title: &str,
    sizes: &str,
    build: &Build,
    patch: Option<&Patch>,
    verdicts: Option<&[Verdict]>,
    grown_loads: &[[String; 3]],
) -> Document {
    let mut document = Document::default();
    document.heading(
        3,
        verdicts.map_or_else(
            || title.to_owned(),
            |verdicts| format!("{} ({title})", outcome_text(verdicts)),
        ),
    );
    let notable =
        Vec::from_iter(verdicts.into_iter().flatten().filter(|verdict| verdict.needs_attention()));
    let row = |verdict: &&Verdict| {
        let cause = verdict.causes.first().map(|cause| {
            match chain_text(build, &cause.chain, cause.first_new) {
                chain if chain.is_empty() => build.registry().name(cause.package).into_owned(),
                chain => chain,
            }
        });
        [
            result_word(verdict).to_owned(),
            verdict.rule.clone(),
            verdict_text(verdict),
            reference_cause_text(build, verdict).or(cause).unwrap_or_default(),
        ]
        .map(|cell| super::text::shortened(&cell, MAX_CELL_LENGTH).into_owned())
    };
    document.table(
        ["Result", "Limit", "Found", "Largest cause"],
        notable.iter().map(row),
        MAX_VERDICTS,
    );
    let change = patch.map(|patch| {
        format!(
            "Change in disk size: {}. Patch: {}. ",
            signed(patch.listed.disk_bytes_delta),
            patch_text(patch)
        )
    });
    let limits = Some(build.warnings().len()).filter(|&count| count > 0);
    let limits = limits.map(|count| {
        format!(" The full report has {} about these figures.", number::counted(count, "warning"))
    });
    document.text(format!("{}{sizes}{}", change.unwrap_or_default(), limits.unwrap_or_default()));
    let mut causes = patch.map(causes).unwrap_or_default();
    let others = causes.split_off(causes.len().min(MAX_CAUSES)).len();
    let explained: i64 = causes.iter().map(|cause| cause.0).sum();
    let remainder = patch
        .and_then(|patch| patch.listed.disk_bytes_delta)
        .map_or(0, |change| change - explained);
    if others > 0 || remainder != 0 {
        causes.push((
            remainder,
            if others > 0 { counted(others, "other cause") } else { "The rest".to_owned() },
        ));
    }
    document.table(
        [">Change", "Largest causes"],
        causes.into_iter().map(|(bytes, cause)| [signed(Some(bytes)), cause]),
        usize::MAX,
    );
    document.table(GROWN_LOADS, grown_loads.iter().cloned(), MAX_LOADS);
    document
}
