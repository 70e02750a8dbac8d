//! Writes what refers to a node and what it refers to.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::{Answer, Document, Unit, number, plain, write_json, write_rows};
use crate::Build;
use crate::audit::{self, Node, Reference, ReferenceKind, Side};
use crate::registry::{Implied, Origin};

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
    pub fn of(build: &'a Build, node: Node, depth: usize) -> Self {
        let entry = |Reference { node, via, kind, editor_only, implied, depth }| ReferenceJson {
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
        let side =
            |side| audit::references(build, node, side, depth).into_iter().map(entry).collect();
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
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let heading = "side,name,kind,editor_only,native,class,bytes,depth,via";
        let sides = [("referencer", &self.referencers), ("dependency", &self.dependencies)];
        let rows = sides
            .into_iter()
            .flat_map(|(side, entries)| entries.iter().map(move |entry| entry.csv(side)));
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
