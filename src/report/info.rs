//! Writes what a project holds, and a summary of one of its builds.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::shipped::shipped_text;
use super::{Answer, Document, grouped, left_out_amount, number, plain, write_csv, write_json};
use crate::audit::Summary;
use crate::audit::table::facets;
use crate::manage::Source;
use crate::registry::Origin;
use crate::{Build, BuildInfo, BuildKind, Project, Value};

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
    /// These two are a snapshot's, from its head.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    totals: BTreeMap<&'a str, u64>,
}

#[derive(Serialize)]
struct InfoJson<'a> {
    project: &'a str,
    platforms: Vec<&'a str>,
    builds: Vec<BuildEntry<'a>>,
    build: &'a str,
    platform: &'a str,
    management: Source,
    what_if: bool,
    registry_files: &'a [String],
    settings_files: &'a [String],
    #[serde(flatten, serialize_with = "summary_json")]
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

fn partial_totals(summary: &Summary) -> Vec<&'static str> {
    number::partial_keys([
        ("total_disk_bytes", summary.cooked),
        ("total_container_bytes", summary.shipped),
    ])
}

fn summary_json<S: Serializer>(summary: &Summary, to: S) -> Result<S::Ok, S::Error> {
    let mut map = to.serialize_map(None)?;
    map.serialize_entry("registry_version", &summary.registry_version)?;
    map.serialize_entry("sizes", &summary.sizes)?;
    map.serialize_entry("references", &summary.references)?;
    map.serialize_entry("assets", &summary.assets)?;
    map.serialize_entry("packages", &summary.packages)?;
    map.serialize_entry("cooked_packages", &summary.cooked_packages)?;
    map.serialize_entry("dependency_nodes", &summary.dependency_nodes)?;
    map.serialize_entry("edges", &summary.edges)?;
    map.serialize_entry("implied_references", &summary.implied_references)?;
    map.serialize_entry("total_disk_bytes", &summary.cooked.number())?;
    map.serialize_entry("total_shipped_bytes", &summary.total_shipped_bytes)?;
    map.serialize_entry("shipped_packages", &summary.shipped_packages)?;
    map.serialize_entry("total_container_bytes", &summary.shipped.number())?;
    map.serialize_entry("container_gaps", &crate::caveat::messages(&summary.container_caveats))?;
    map.serialize_entry("partial", &partial_totals(summary))?;
    map.serialize_entry("left_out_packages", &summary.left_out_packages)?;
    map.serialize_entry("left_out_bytes", &summary.left_out_bytes)?;
    map.serialize_entry("classes", &summary.classes)?;
    map.end()
}

impl<'a> InfoAnswer<'a> {
    pub fn of(project: &'a Project, build: &'a Build) -> Self {
        Self { project, build, info: InfoJson::new(project, build) }
    }
}

pub(crate) struct InfoAnswer<'a> {
    project: &'a Project,
    build: &'a Build,
    info: InfoJson<'a>,
}

impl Answer for InfoAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        self.info.describe(document, self.project, self.build);
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        write_csv(
            out,
            self.info.figures().into_iter().map(|(key, value)| vec![key.to_owned(), value]),
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, &self.info)
    }
}

impl<'a> InfoJson<'a> {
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
            label: info.label(),
            totals: info
                .headline
                .totals
                .iter()
                .filter_map(|(key, total)| Some((key.as_str(), total.number()?)))
                .collect(),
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
        let number = |number: Option<u64>| plain(number);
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
            ("total_disk_bytes", number(summary.cooked.number())),
            ("total_shipped_bytes", number(summary.total_shipped_bytes)),
            ("total_container_bytes", number(summary.shipped.number())),
            ("partial", partial_totals(summary).join(" ")),
        ]
    }

    fn describe(&self, document: &mut Document, project: &Project, build: &Build) {
        let Self { summary, .. } = self;
        let n = |count: usize| grouped(count as u64);
        let size = |bytes: Option<u64>| bytes.map_or_else(|| "—".to_owned(), number::size);
        let exact = |total: Value| match total.number() {
            Some(bytes) => format!("{} ({} bytes)", number::marked_size(total), grouped(bytes)),
            None => "unknown".to_owned(),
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
                if summary.sizes == Some(Origin::Source) { "Source size" } else { "Disk size" },
                exact(summary.cooked) + derived(summary.sizes),
            ),
            ("Shipped size", shipped_text(summary, exact)),
        ]);
        facts.extend(left_out_amount(summary).map(|amount| ("Not staged", amount)));
        facts.extend([
            ("References", references + derived(summary.references)),
            ("Management", management),
            ("Primary assets", or(types.join(", "), "none")),
        ]);
        document.texts(facts.into_iter().map(|(key, value)| format!("{key:16}{value}")));

        let mut section = |heading: [&str; 3], right: bool, rows: Vec<[String; 3]>| {
            document.gap();
            document.grid(
                &[false, right, right],
                std::iter::once(heading.map(str::to_owned)).chain(rows).map(Vec::from),
            );
        };
        let line =
            |facet: facets::Facet| [facet.name, n(facet.cooked.count), size(facet.cooked.bytes)];
        let classes = facets::main_classes(build);
        section(
            ["Largest classes", "Packages", "Size"],
            true,
            classes.into_iter().take(MAX_CLASSES).map(line).collect(),
        );
        if self.chunks.len() > 1 {
            section(
                ["Chunks", "Packages", "Size"],
                true,
                facets::chunks(build).into_iter().map(|(_, facet)| line(facet)).collect(),
            );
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
