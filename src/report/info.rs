//! Writes what a project holds, and a summary of one of its builds.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::number::{self, grouped};
use super::{Format, grid};
use crate::audit::{Amount, Summary, facets};
use crate::manage::Source;
use crate::registry::Origin;
use crate::{Build, BuildInfo, BuildKind, Project};

const MAX_CLASSES: usize = 10;

#[derive(Serialize)]
struct BuildEntry<'a> {
    id: &'a str,
    platform: &'a str,
    kind: BuildKind,
    variant: Option<&'a str>,
    development: bool,
    registry_version: Option<u32>,
    /// Its registry file, or else its folder.
    path: &'a str,
    containers: usize,
    leftover: bool,
}

#[derive(Serialize)]
struct Info<'a> {
    project: &'a str,
    platforms: Vec<&'a str>,
    builds: Vec<BuildEntry<'a>>,
    build: &'a str,
    platform: &'a str,
    management: Source,
    what_if: bool,
    registry_files: &'a [String],
    settings_files: &'a [String],
    #[serde(flatten)]
    summary: Summary,
    primary_types: BTreeMap<String, usize>,
    chunks: Vec<ChunkEntry>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct ChunkEntry {
    chunk: i32,
    packages: usize,
    disk_bytes: Option<u64>,
}

/// Writes the builds of `project` and a summary of `build`. CSV has the summary's figures only.
pub fn write_info(
    out: &mut dyn Write,
    project: &Project,
    build: &Build,
    format: Format,
) -> io::Result<()> {
    let info = Info::new(project, build);
    match format {
        Format::Json => super::write_json(out, &info),
        Format::Csv => super::write_csv(
            out,
            info.figures().into_iter().map(|(key, value)| vec![key.to_owned(), value]),
        ),
        Format::Table => info.write_text(out, project, build),
    }
}

impl<'a> Info<'a> {
    fn new(project: &'a Project, build: &'a Build) -> Self {
        let mut platforms = Vec::new();
        for BuildInfo { platform, .. } in project.builds() {
            platforms
                .extend((!platforms.contains(&platform.as_str())).then_some(platform.as_str()));
        }
        let entry = |info: &'a BuildInfo| BuildEntry {
            id: &info.id,
            platform: &info.platform,
            kind: info.kind,
            variant: info.variant.as_deref(),
            development: info.is_development,
            registry_version: info.registry_version,
            path: &info.path,
            containers: info.containers,
            leftover: info.is_leftover,
        };
        let chunk = |(chunk, facet): (i32, facets::Facet)| ChunkEntry {
            chunk,
            packages: facet.cooked.count,
            disk_bytes: facet.cooked.bytes,
        };
        Self {
            project: project.name(),
            platforms,
            builds: project.builds().iter().map(entry).collect(),
            build: &build.info().id,
            platform: &build.info().platform,
            management: build.management().source(),
            what_if: build.management().what_if().is_some(),
            registry_files: build.registry_files(),
            settings_files: build.settings_files(),
            summary: Summary::of(build),
            primary_types: facets::types(build)
                .into_iter()
                .map(|facet| (facet.name, facet.cooked.count + facet.uncooked))
                .collect(),
            chunks: facets::chunks(build).into_iter().map(chunk).collect(),
            warnings: build.warnings().iter().map(ToString::to_string).collect(),
        }
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        let Self { summary, .. } = self;
        let number =
            |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        vec![
            ("key", "value".to_owned()),
            ("project", self.project.to_owned()),
            ("build", self.build.to_owned()),
            ("management", self.management.as_str().to_owned()),
            ("registry_version", number(summary.registry_version.map(u64::from))),
            ("assets", summary.assets.to_string()),
            ("packages", summary.packages.to_string()),
            ("cooked_packages", summary.cooked_packages.to_string()),
            ("dependency_nodes", summary.dependency_nodes.to_string()),
            ("edges.hard", summary.edges.hard.to_string()),
            ("edges.soft", summary.edges.soft.to_string()),
            ("edges.name", summary.edges.name.to_string()),
            ("edges.manage", summary.edges.manage.to_string()),
            ("total_disk_bytes", number(summary.total_disk_bytes)),
            ("total_shipped_bytes", number(summary.total_shipped_bytes)),
            ("total_container_bytes", number(summary.total_container_bytes)),
        ]
    }

    fn write_text(&self, out: &mut dyn Write, project: &Project, build: &Build) -> io::Result<()> {
        let Self { summary, .. } = self;
        let n = |count: usize| grouped(count as u64);
        let size = |bytes: Option<u64>| bytes.map_or_else(|| "—".to_owned(), number::size);
        let exact = |bytes: Option<u64>| {
            bytes.map_or_else(
                || "unknown".to_owned(),
                |b| format!("{} ({} bytes)", number::size(b), grouped(b)),
            )
        };
        let derived = |origin| if origin == Some(Origin::Derived) { ", derived" } else { "" };
        let or =
            |text: String, instead: &str| if text.is_empty() { instead.to_owned() } else { text };
        let references = format!(
            "{} hard, {} soft, {} to searchable names",
            n(summary.edges.hard),
            n(summary.edges.soft),
            n(summary.edges.name)
        );
        let references = match summary.implied_references {
            0 => references,
            implied => format!("{references}, {} implied", n(implied)),
        };
        let (references, management) = match self.management {
            Source::Unavailable => ("unknown".to_owned(), "unknown".to_owned()),
            source => (
                references,
                format!(
                    "{}{}, {}",
                    source.as_str(),
                    if self.what_if { " with a what-if" } else { "" },
                    number::counted(summary.edges.manage, "edge")
                ),
            ),
        };
        let types: Vec<String> = self
            .primary_types
            .iter()
            .map(|(name, &count)| format!("{name} ({})", n(count)))
            .collect();
        let assets = number::counted(summary.assets, "asset");
        let mut facts = vec![
            ("Project", self.project.to_owned()),
            ("Build", format!("{} ({})", self.build, build.info().description())),
        ];
        facts.extend(self.registry_files.iter().map(|file| ("Registry", file.clone())));
        facts.extend(self.settings_files.iter().map(|file| ("Settings", file.clone())));
        facts.extend([
            (
                "Packages",
                match summary.sizes {
                    Some(Origin::Recorded) => format!(
                        "{}, of which {} cooked; {assets}",
                        n(summary.packages),
                        n(summary.cooked_packages)
                    ),
                    _ => format!("{}; {assets}", n(summary.packages)),
                },
            ),
            (
                if summary.sizes == Some(Origin::Source) { "Source size" } else { "Cooked size" },
                exact(summary.total_disk_bytes) + derived(summary.sizes),
            ),
            ("Shipped size", shipped_text(summary, exact)),
        ]);
        facts.extend(left_out_amount(summary).map(|amount| ("Not staged", amount)));
        facts.extend([
            ("References", references + derived(summary.references)),
            ("Management", management),
            ("Primary assets", or(types.join(", "), "none")),
        ]);
        for (key, value) in facts {
            writeln!(out, "{key:16}{}", super::text::printable(&value))?;
        }

        let mut section = |heading: [&str; 3], right: bool, rows: Vec<[String; 3]>| {
            writeln!(out)?;
            grid::write(
                out,
                &[false, right, right],
                std::iter::once(heading.map(str::to_owned)).chain(rows).map(Vec::from),
            )
        };
        let line =
            |facet: facets::Facet| [facet.name, n(facet.cooked.count), size(facet.cooked.bytes)];
        let classes = facets::main_classes(build);
        section(
            ["Largest classes", "Packages", "Size"],
            true,
            classes.into_iter().take(MAX_CLASSES).map(line).collect(),
        )?;
        if self.chunks.len() > 1 {
            section(
                ["Chunks", "Packages", "Size"],
                true,
                facets::chunks(build).into_iter().map(|(_, facet)| line(facet)).collect(),
            )?;
        }
        let listed = |info: &BuildInfo| {
            [
                info.id.clone(),
                info.description(),
                info.modified.and_then(number::date).unwrap_or_default(),
            ]
        };
        section(
            ["--platform", "Build", "Written"],
            false,
            project.builds().iter().map(listed).collect(),
        )
    }
}

/// A build's shipped size. Of a snapshot of version 1, only that of its packages is known.
pub(crate) fn shipped_size(summary: &Summary) -> Option<u64> {
    summary.total_container_bytes.or(summary.total_shipped_bytes)
}

/// What must follow the shipped size where it is not that of the whole build.
pub(crate) fn shipped_caveat(summary: &Summary) -> Option<String> {
    let shipped = summary.shipped_packages?;
    let expected = summary.cooked_packages - summary.left_out_packages;
    let [part, whole] = [shipped, expected].map(|own| grouped(own as u64));
    let caveats = [
        summary.total_container_bytes.is_none().then(|| "packages only".to_owned()),
        (shipped < expected).then(|| format!("with {part} of {whole} packages")),
        (shipped >= expected && !summary.container_gaps.is_empty())
            .then(|| "from incomplete containers".to_owned()),
    ];
    caveats.into_iter().flatten().reduce(|a, b| format!("{a}, {b}"))
}

/// What the shipped size is made of, and why it may be too low.
pub(crate) fn shipped_explanation(summary: &Summary) -> String {
    let what = match (summary.total_container_bytes, summary.total_shipped_bytes) {
        (Some(_), Some(packages)) => format!(
            "All that the containers take, with shaders and other files. Packages take {} of it.",
            number::size(packages)
        ),
        (None, Some(_)) => "The packages' own bytes in the containers. This older snapshot has no figure with shaders and other files.".to_owned(),
        (_, None) => return crate::audit::Missing::Containers.explanation().to_owned(),
    };
    match &summary.container_gaps[..] {
        [] => what,
        gaps => format!("{what} It may be too low ({}).", gaps.join("; ")),
    }
}

/// The shipped size, followed by its caveat and by the part of it that is packages.
pub(super) fn shipped_text(summary: &Summary, size: impl Fn(Option<u64>) -> String) -> String {
    let packages = summary.total_container_bytes.and(summary.total_shipped_bytes);
    format!(
        "{}{}{}",
        size(shipped_size(summary)),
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
