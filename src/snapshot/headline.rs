//! Works out the totals that the head of a snapshot holds.

use crate::audit::{BuildSize, GroupBy, Node, Partition, shaders};
use crate::discover::Headline;
use crate::{Build, Progress, Result};

/// These two keep the head small. The parts past the limit are summed as one.
const MAX_SUBTOTALS: usize = 200;
const MAX_NAME_CHARACTERS: usize = 100;
const OTHERS: &str = "Others";

pub(crate) fn headline(
    build: &Build,
    label: Option<&str>,
    progress: &Progress,
) -> Result<Headline> {
    let registry = build.registry();
    let cooked = Vec::from_iter(registry.packages().filter(|&package| registry.ships(package)));
    let rows = Vec::from_iter(cooked.iter().copied().map(Node::Package));
    let size = BuildSize::of(build, progress)?;
    let totals = [
        ("disk_bytes", build.cooked_total()),
        ("shipped_bytes", build.shipped_total()),
        ("install_bytes", size.install),
        ("shader_bytes", shaders::total(build, build.shaders(progress)?)),
    ];
    let subtotals = [GroupBy::Class, GroupBy::Chunk].map(|by| {
        let groups = Partition::new(build, &cooked, by).groups(build, &rows, &[]);
        let sized = groups.into_iter().filter_map(|group| Some((group.name, group.total.bytes?)));
        (by.key().to_owned(), shortened(sized.collect()))
    });
    let parts = size.all().parts().map(|part| (part.name(build).into_owned(), part.bytes()));
    let parts = ("part".to_owned(), shortened(parts.collect()));
    Ok(Headline {
        label: label.map(str::to_owned),
        totals: totals.into_iter().map(|(key, total)| (key.to_owned(), total)).collect(),
        subtotals: subtotals.into_iter().chain([parts]).collect(),
    })
}

fn shortened(mut parts: Vec<(String, u64)>) -> Vec<(String, u64)> {
    let rest = parts.split_off(parts.len().min(MAX_SUBTOTALS));
    let others = rest.into_iter().map(|(_, bytes)| bytes).reduce(u64::saturating_add);
    let named = parts
        .into_iter()
        .map(|(name, bytes)| (name.chars().take(MAX_NAME_CHARACTERS).collect(), bytes));
    named.chain(others.map(|bytes| (OTHERS.to_owned(), bytes))).collect()
}
