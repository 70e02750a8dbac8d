//! Writes what refers to a node and what it refers to.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::places::{place_text, places_text, telling_places};
use super::{Answer, Document, Unit, number, plain, write_json, write_rows};
use crate::Build;
use crate::audit::links::places::{Place, Places};
use crate::audit::{self, Node, Reference, ReferenceKind, Side};
use crate::registry::{Implied, Origin};

/// How many places of one reference the text lists. JSON has all.
const MAX_PLACES: usize = 8;

#[derive(Serialize)]
struct ReferenceJson<'a> {
    name: Cow<'a, str>,
    kind: ReferenceKind,
    editor_only: bool,
    implied: Option<Implied>,
    native: bool,
    class: Option<&'a str>,
    bytes: Option<u64>,
    depth: usize,
    via: Cow<'a, str>,
    /// Only for the direct dependencies, and only if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    places: Option<&'a [Place]>,
}

#[derive(Serialize)]
pub(crate) struct ReferencesAnswer<'a> {
    asset: Cow<'a, str>,
    /// False when the registry has no references, so that empty lists mean "unknown".
    known: bool,
    /// Whether they come from cooked headers, which leave soft references out.
    derived: bool,
    dependencies: Vec<ReferenceJson<'a>>,
    referencers: Vec<ReferenceJson<'a>>,
    #[serde(skip)]
    depth: usize,
}

impl<'a> ReferencesAnswer<'a> {
    /// Both sides of a node, to `depth` steps.
    pub fn of(build: &'a Build, node: Node, depth: usize, places: Option<&'a Places>) -> Self {
        let entry =
            |side, Reference { node, via, kind, editor_only, implied, depth }| ReferenceJson {
                places: match (side, depth, via, node) {
                    (Side::Dependencies, 1, Node::Package(from), Node::Package(to)) => {
                        places.map(|places| places.of((from, to)))
                    }
                    (Side::Dependencies, 1, ..) => places.map(|_| &[][..]),
                    _ => None,
                },
                name: node.full_name(build),
                kind,
                editor_only,
                implied,
                native: node.is_native(build),
                class: node.class(build),
                bytes: node.bytes(build),
                depth,
                via: via.full_name(build),
            };
        let side = |side| {
            audit::references(build, node, side, depth)
                .into_iter()
                .map(|reference| entry(side, reference))
                .collect()
        };
        Self {
            asset: node.full_name(build),
            known: build.registry().has_graph(),
            derived: build.registry().reference_origin() == Some(Origin::Derived)
                || build.registry().reference_origin() == Some(Origin::Recorded)
                    && node
                        .package(build)
                        .is_some_and(|package| build.registry().is_derived(package)),
            dependencies: side(Side::Dependencies),
            referencers: side(Side::Referencers),
            depth,
        }
    }
}

impl Answer for ReferencesAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        document.heading(2, &*self.asset);
        for (title, entries) in
            [("Referencers", &self.referencers), ("Dependencies", &self.dependencies)]
        {
            let count = if self.known {
                number::grouped(entries.len() as u64)
            } else {
                "unknown".to_owned()
            };
            document.heading(3, format!("{title}: {count}"));
            if !entries.is_empty() {
                let heading =
                    ["Kind", "KB", "Class", "Name", "Depth", "Via"].map(str::to_owned).to_vec();
                let right =
                    &[false, true, false, false, true, false][..if self.depth > 1 { 6 } else { 4 }];
                document.grid(
                    right,
                    std::iter::once(heading).chain(entries.iter().map(ReferenceJson::line)),
                );
            }
        }
        let mut rows = Vec::new();
        for entry in self.dependencies.iter().filter(|entry| {
            !entry.native
                && entry.kind != ReferenceKind::Manage
                && entry.kind != ReferenceKind::Name
        }) {
            let Some(places) = entry.places.map(telling_places) else { continue };
            let mut texts = Vec::from_iter(places.iter().take(MAX_PLACES).map(|place| {
                format!("{}{}", place_text(place), if place.soft { ", soft" } else { "" })
            }));
            match places.len() {
                0 => texts.push("unknown".to_owned()),
                count if count > MAX_PLACES => {
                    texts.push(format!("and {} more", number::grouped((count - MAX_PLACES) as u64)))
                }
                _ => {}
            }
            let names =
                [entry.name.to_string()].into_iter().chain(std::iter::repeat(String::new()));
            rows.extend(names.zip(texts).map(<[String; 2]>::from));
        }
        if !rows.is_empty() {
            document.heading(3, "Places");
        }
        document.table(["Dependency", "Place"], rows.into_iter(), usize::MAX);
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let has_places = self.dependencies.iter().any(|entry| entry.places.is_some());
        let heading = &format!(
            "side,name,kind,editor_only,native,class,bytes,depth,via{}",
            if has_places { ",place" } else { "" }
        );
        let sides = [("referencer", &self.referencers), ("dependency", &self.dependencies)];
        let rows = sides.into_iter().flat_map(|(side, entries)| {
            entries.iter().map(move |entry| {
                let mut row = entry.csv(side);
                if has_places {
                    row.push(entry.places.and_then(places_text).unwrap_or_default());
                }
                row
            })
        });
        write_rows(out, heading, rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, self)
    }
}

impl ReferenceJson<'_> {
    fn csv(&self, side: &str) -> Vec<String> {
        vec![
            side.to_owned(),
            self.name.to_string(),
            self.kind.as_str().to_owned(),
            self.editor_only.to_string(),
            self.native.to_string(),
            self.class.unwrap_or_default().to_owned(),
            plain(self.bytes),
            self.depth.to_string(),
            self.via.to_string(),
        ]
    }

    fn line(&self) -> Vec<String> {
        let marks = [
            (true, self.kind.as_str()),
            (self.editor_only, "editor-only"),
            (self.native, "native"),
            (self.implied.is_some(), self.implied.map_or("", Implied::label)),
        ];
        vec![
            marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect::<Vec<_>>().join(", "),
            self.bytes.map_or_else(|| "—".to_owned(), |bytes| Unit::Kilobytes.format(bytes)),
            self.class.unwrap_or_default().to_owned(),
            self.name.to_string(),
            self.depth.to_string(),
            self.via.to_string(),
        ]
    }
}
