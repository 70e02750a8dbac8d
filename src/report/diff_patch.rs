//! Words and tables for the patch between two builds.

use super::{Chart, Document, Plot, counted, number, size_or_dash};
use crate::Caveat;
use crate::audit::{Patch, PatchBasis, PatchCause, PatchPart, RealPatch};

pub(super) const MAX_LISTED: usize = 15;

/// A size of the patch, marked if it is an estimate or a lower bound.
fn marked(patch: &Patch, bytes: Option<u64>) -> String {
    let mark = match patch.basis {
        _ if bytes.is_none() => "",
        PatchBasis::Content => number::mark(patch.whole),
        PatchBasis::Registries => "about ",
    };
    format!("{mark}{}", size_or_dash(bytes))
}

/// Such as `≥ 138 KB` or `about 48.0 KB before compression`.
pub(crate) fn patch_text(patch: &Patch) -> String {
    let how = match patch.basis {
        _ if patch.whole.number().is_none() => return "unknown".to_owned(),
        PatchBasis::Content => "",
        PatchBasis::Registries if patch.is_compressed => " compressed",
        PatchBasis::Registries => " before compression",
    };
    format!("{}{how}", marked(patch, patch.whole.number()))
}

/// A part of the patch, as a percentage.
pub(crate) fn patch_share(patch: &Patch, bytes: u64) -> String {
    match 100.0 * bytes as f64 / patch.whole.number().unwrap_or(0).max(1) as f64 {
        ..0.5 => "<1%".to_owned(),
        99.5..100.0 => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

/// Rows of a title, the size that was worked out, and the size in the real patch.
pub(crate) fn beside_real(patch: &Patch, real: &RealPatch) -> Vec<[String; 3]> {
    let row = |title: &str, estimate, bytes| {
        [title.to_owned(), size_or_dash(estimate), number::size(bytes)]
    };
    let mut rows = Vec::from(
        PatchPart::ALL
            .map(|part| row(part.title(), patch.bytes_of_part(part), real.bytes_of(part))),
    );
    rows.extend([
        [
            "All content".to_owned(),
            marked(patch, patch.whole.number().map(|all| all - patch.with_loose_files(0))),
            number::size(real.content_bytes),
        ],
        row("Indexes and padding", None, real.disk_bytes.saturating_sub(real.content_bytes)),
        row("On disk", None, real.disk_bytes),
    ]);
    rows
}

/// The sentences that follow the patch's size.
pub(super) fn summarize(document: &mut Document, patch: &Patch) {
    match (patch.block_bytes, &patch.block_obstacle) {
        (Some(bytes), _) => document.text(format!(
            "A store that sends only the changed 1 MiB blocks needs at most {}.",
            number::size(bytes)
        )),
        (None, Some(obstacle)) => document.text(format!("Changed blocks: unknown, as {obstacle}.")),
        (None, None) => document.text("Changed blocks: not compared."),
    }
    if let Some(real) = &patch.real {
        document.text(format!(
            "The new build has a real patch of {}, in {}.",
            number::size(real.disk_bytes),
            counted(real.containers.len(), "container")
        ));
    }
    document.texts(patch.caveats.iter().map(Caveat::message));
}

pub(super) fn describe(document: &mut Document, patch: &Patch) {
    let causes: Vec<(PatchCause, u64)> = patch.causes().collect();
    if !causes.is_empty() {
        document.heading(2, "Patch by cause");
        let bar = |&(cause, bytes): &(PatchCause, u64)| {
            (cause.title().to_owned(), bytes.cast_signed(), number::size(bytes))
        };
        let bars = causes.iter().map(bar).collect();
        document.chart(Chart {
            name: "patch",
            title: "The patch, by cause",
            plot: Plot::Bars(bars),
        });
        let row = |&(cause, bytes): &(PatchCause, u64)| {
            let [title, why] = [cause.title(), cause.explanation()].map(str::to_owned);
            [title, number::size(bytes), patch_share(patch, bytes), why]
        };
        document.table(["Cause", ">Patch", ">Share", "Why"], causes.iter().map(row), usize::MAX);
    }
    if let Some((all, least)) = patch.shader_bytes.zip(patch.least_shader_bytes)
        && least < all
    {
        let [all, least] = [all, least].map(number::size);
        document.text(format!(
            "Of {all} of shaders, a store that sends only differences needs at least {least}."
        ));
    }
    let lists = [
        (PatchCause::NewShaders, "New shaders by material", "Material"),
        (PatchCause::OtherFiles, "Other files in the patch", "File"),
        (PatchCause::LooseFiles, "Programs and movies in the patch", "File"),
    ];
    for (cause, title, column) in lists {
        let sizes = patch.items.iter().map(|item| (&item.name, item.bytes_of(cause)));
        let mut sizes: Vec<_> = sizes.filter(|&(_, bytes)| bytes > 0).collect();
        sizes.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        if !sizes.is_empty() {
            document.heading(2, title);
            let rows = sizes.into_iter().map(|(name, bytes)| [name.clone(), number::size(bytes)]);
            document.table([column, ">Patch"], rows, MAX_LISTED);
        }
    }
    if let Some(real) = &patch.real {
        document.heading(2, "Beside the real patch");
        let rows = beside_real(patch, real).into_iter();
        document.table(["Part", ">Estimate", ">Real"], rows, usize::MAX);
        if !real.items.is_empty() {
            document.heading(2, "In the real patch");
        }
        let rows = real.items.iter().map(|item| [item.name.clone(), number::size(item.bytes)]);
        document.table(["Package or file", ">Stored"], rows, MAX_LISTED);
    }
}
