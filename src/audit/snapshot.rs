//! Gathers what a snapshot keeps beyond the build as it was read: its totals and its stored figures.

use std::io;
use std::path::Path;

use super::figure::{FIGURES, Figure};
use super::totals::group::{GroupBy, Partition};
use super::{BuildSize, Node};
use crate::project::{FinishSection, Headline, PACK_SECTION};
use crate::{Build, Cause, Error, Progress, Result, Value};

const MAX_LABEL_CHARACTERS: usize = 200;
/// These two keep the head small. The parts past the limit are summed as one.
const MAX_SUBTOTALS: usize = 200;
const MAX_NAME_CHARACTERS: usize = 100;
const OTHERS: &str = "Others";

impl Build {
    /// Writes a snapshot, which [`Project::discover`](crate::Project::discover) opens like this build
    /// without its files. Of the settings it keeps only the keys that cookscope reads. A what-if and
    /// hooks are not kept.
    pub fn save_snapshot(&self, project: &str, path: impl AsRef<Path>) -> Result<()> {
        self.save_labelled_snapshot(project, self.info().label(), path)
    }

    /// The same with a [label](crate::BuildInfo::label) of up to 200 characters, such as a changelist.
    pub fn save_labelled_snapshot(
        &self,
        project: &str,
        label: Option<&str>,
        path: impl AsRef<Path>,
    ) -> Result<()> {
        let label = label.map(str::trim).filter(|label| !label.is_empty());
        if label.is_some_and(|label| label.chars().count() > MAX_LABEL_CHARACTERS) {
            return Err(Error::Refused {
                path: path.as_ref().display().to_string(),
                cause: format!("a label may have at most {MAX_LABEL_CHARACTERS} characters"),
            });
        }
        let of_registry = self.registry_sections(PACK_SECTION);
        self.size_parts(&Progress::default())?;
        self.contents(&Progress::default())?;
        let all = of_registry
            .and_then(|own| with_the_rest(self, project, label, FIGURES, own, PACK_SECTION));
        self.write_snapshot(all, path.as_ref())
    }

    /// The encoded sections, for the fuzz target and for tests that change one.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn snapshot_parts(&self, project: &str) -> io::Result<Vec<Vec<u8>>> {
        let unpacked = sections(self, project, None, FIGURES, |parts| Ok(parts.concat()))?;
        Ok(unpacked.into_iter().map(|(_, bytes)| bytes).collect())
    }
}

#[cfg(any(test, fuzzing))]
pub(super) fn sections(
    build: &Build,
    project: &str,
    label: Option<&str>,
    figures: &[&Figure],
    finish: FinishSection,
) -> io::Result<Vec<(String, Vec<u8>)>> {
    with_the_rest(build, project, label, figures, build.registry_sections(finish)?, finish)
}

fn with_the_rest(
    build: &Build,
    project: &str,
    label: Option<&str>,
    figures: &[&Figure],
    of_registry: [Vec<u8>; 2],
    finish: FinishSection,
) -> io::Result<Vec<(String, Vec<u8>)>> {
    let values = |figure: &&Figure| -> (&str, Vec<Value>) {
        let (reader, packages) = (figure.reader(build), || build.registry().packages());
        reader.prepare(packages());
        (figure.key, packages().map(|package| reader.of_package(package)).collect())
    };
    let stored: Vec<_> = figures.iter().filter(|figure| figure.is_stored).map(values).collect();
    build.snapshot_sections(project, &headline(build, label), &stored, of_registry, finish)
}

pub(super) fn headline(build: &Build, label: Option<&str>) -> Headline {
    let registry = build.registry();
    let cooked = Vec::from_iter(registry.packages().filter(|&package| registry.ships(package)));
    let rows = Vec::from_iter(cooked.iter().copied().map(Node::Package));
    let size = BuildSize::unless_stopped(build);
    let totals = [
        ("disk_bytes", build.cooked_total()),
        ("shipped_bytes", build.shipped_total()),
        (
            "install_bytes",
            size.as_ref().map_or(Value::Unknown(Cause::Cancelled), |size| size.install),
        ),
        ("shader_bytes", build.shader_total()),
    ];
    let subtotals = [GroupBy::Class, GroupBy::Chunk].map(|by| {
        let groups = Partition::new(build, &cooked, by).groups(build, &rows, &[]);
        let sized = groups.into_iter().filter_map(|group| Some((group.name, group.total.bytes?)));
        (by.key().to_owned(), shortened(sized.collect()))
    });
    let parts = size
        .iter()
        .flat_map(|size| size.all().parts())
        .map(|part| (part.name(build).into_owned(), part.bytes()));
    let parts = ("part".to_owned(), shortened(parts.collect()));
    Headline {
        label: label.map(str::to_owned),
        totals: totals.into_iter().map(|(key, total)| (key.to_owned(), total)).collect(),
        subtotals: subtotals.into_iter().chain([parts]).collect(),
    }
}

fn shortened(mut parts: Vec<(String, u64)>) -> Vec<(String, u64)> {
    let rest = parts.split_off(parts.len().min(MAX_SUBTOTALS));
    let others = rest.into_iter().map(|(_, bytes)| bytes).reduce(u64::saturating_add);
    let named = parts
        .into_iter()
        .map(|(name, bytes)| (name.chars().take(MAX_NAME_CHARACTERS).collect(), bytes));
    named.chain(others.map(|bytes| (OTHERS.to_owned(), bytes))).collect()
}
