//! Packages that are stored in several chunks.
//!
//! Finding `duplicated`: A package that is in several chunks. At stake: The extra copies.
//!
//! Step `duplicated`: Store once what several chunks share.

use std::collections::BTreeMap;

use crate::audit::checks::{
    Check, Evidence, Finder, Fix, Ledger, Proposal, SideEffect, Step, StepKind, StepPackage, needs,
};
use crate::audit::table::group::chunk_name;
use crate::registry::PackageId;
use crate::size_text::listed;
use crate::{Build, Result};

pub(super) static CHECK: Check = Check {
    wants: &[needs::chunks],
    finder: Some(Finder {
        key: "duplicated",
        title: "Stored in several chunks",
        advice: "Give shared content a label with a higher priority and a chunk that the others depend on. Try it in the Rules view first.",
        find,
        cases_overlap: false,
    }),
    fixes: &[Fix { kind: STEP, order: 50, measures: Fix::PACKED_SIZES, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "duplicated", title: "Stored in several chunks" };

/// What is in more chunks than this shares one step.
const MAX_COPIES: usize = 4;

fn find(build: &Build) -> Vec<Evidence> {
    let evidence = |package: PackageId| {
        let chunks = Some(build.management().chunks(package)).filter(|chunks| chunks.len() > 1)?;
        let bytes =
            build.registry().size(package).map(|size| size.saturating_mul(chunks.len() as u64 - 1));
        Some(Evidence {
            package,
            bytes,
            note: format!("{} copies: {}", chunks.len(), chunk_name(chunks).to_lowercase()),
        })
    };
    build.registry().cooked_packages().filter_map(evidence).collect()
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let (build, registry) = (ledger.build, ledger.build.registry());
    let is_repeated =
        |&package: &PackageId| registry.chunks(package).len() > 1 && !ledger.is_kept(package);
    let repeated = Vec::from_iter(ledger.remaining().filter(is_repeated));
    let mut by_copies = BTreeMap::<usize, Vec<StepPackage>>::new();
    for package in repeated {
        // What a patch has replaced is shipped too, but is no copy in another chunk.
        let (copies, one) =
            (registry.chunks(package).len(), build.winning_bytes(package).unwrap_or(0));
        let extra =
            ledger.left(package).saturating_sub(one).min(one.saturating_mul(copies as u64 - 1));
        let rows = by_copies.entry(copies.min(MAX_COPIES + 1)).or_default();
        rows.extend((extra > 0).then(|| ledger.reduction(package, extra)));
    }
    let proposal = |(copies, rows): (usize, Vec<StepPackage>)| {
        let chunks = registry.chunks(rows.first()?.package);
        let numbers = Vec::from_iter(chunks.iter().map(i32::to_string));
        let place = match copies {
            ..=MAX_COPIES if rows.iter().all(|row| registry.chunks(row.package) == chunks) => {
                format!("chunks {}", listed(&Vec::from_iter(numbers.iter().map(String::as_str))))
            }
            ..=MAX_COPIES => format!("{copies} chunks"),
            _ => format!("{copies} or more chunks"),
        };
        let title = format!("Store once what is in {place}");
        let mut step = Step::new(STEP, &copies.to_string(), title, rows);
        step.how = "Give these assets a Primary Asset Label with a higher priority than their managers have, and \
                    with chunk 0 or another chunk that is always installed with those. Try it in the Rules view first."
            .to_owned();
        step.risk = "The chunk that gets them grows, and with chunk 0 so does the first download. \
                     Install each of the other chunks alone, and play it."
            .to_owned();
        Some(Proposal::divisible(step, SideEffect::None))
    };
    Ok(by_copies.into_iter().filter_map(proposal).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::Findings;
    use crate::audit::checks::tests::found;
    use crate::fixture::{self, *};
    use crate::manage::Mode;

    #[test]
    fn copies_in_several_chunks_are_all_that_is_wrong_with_the_shooter() {
        assert_eq!(Findings::so_far(&shooter().open(Mode::Auto)).found.len(), 1);
        assert_eq!(
            found(&fixture::shooter(), &CHECK),
            ["T_Stone 400: 2 copies: chunk 1+2", "M_Stone 10: 2 copies: chunk 1+2"]
        );
    }
}
