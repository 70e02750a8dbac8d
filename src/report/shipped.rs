//! Words for a build's shipped size, and for what limits it.

use super::{grouped, number};
use crate::Value;
use crate::audit::{Amount, Summary};

/// What must follow the shipped size where it is not that of the whole build.
pub(crate) fn shipped_caveat(summary: &Summary) -> Option<String> {
    let shipped = summary.shipped_packages?;
    let expected = summary.cooked_packages - summary.left_out_packages;
    let [part, all] = [shipped, expected].map(|count| grouped(count as u64));
    let caveats = [
        (shipped < expected).then(|| format!("with {part} of {all} packages")),
        (shipped >= expected && !summary.container_caveats.is_empty())
            .then(|| "from incomplete containers".to_owned()),
    ];
    caveats.into_iter().flatten().reduce(|a, b| format!("{a}, {b}"))
}

/// What the shipped size is made of, and why it may be too low.
pub(crate) fn shipped_explanation(summary: &Summary) -> String {
    let Some(packages) = summary.total_shipped_bytes else {
        return crate::Cause::Containers.explanation().to_owned();
    };
    let what = format!(
        "All that the containers take, with shaders and other files. Packages take {} of it.",
        number::size(packages)
    );
    match summary.container_caveats.first() {
        None => what,
        Some(caveat) => format!("{what} It may be too low. {caveat}"),
    }
}

/// The shipped size, followed by its caveat and by the part of it that is packages.
pub(super) fn shipped_text(summary: &Summary, size: impl Fn(Value) -> String) -> String {
    let packages = summary.total_shipped_bytes;
    format!(
        "{}{}{}",
        size(summary.shipped),
        shipped_caveat(summary).map(|caveat| format!(", {caveat}")).unwrap_or_default(),
        packages
            .map(|bytes| format!("; packages take {}", number::size(bytes)))
            .unwrap_or_default()
    )
}

/// How much staging leaves out, if anything.
pub(crate) fn left_out_amount(summary: &Summary) -> Option<String> {
    let amount = Amount { packages: summary.left_out_packages, bytes: summary.left_out_bytes };
    (amount.packages > 0).then(|| format!("{} that staging leaves out", super::amount_text(amount)))
}
