//! Writes what some assets bring into memory.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::loads::{ReferenceJson, SharedJson, describe_references, load_text};
use super::{Answer, Document, counted, grouped, number, plain, write_json, write_rows};
use crate::Build;
use crate::audit::memory::load::Load;
use crate::audit::memory::{Memory, MemoryUse};

const MAX_LISTED: usize = 15;

pub(crate) const FROM_FILES: &str = "Worked out from files, not measured on a device.";

/// Resident, and fully streamed.
pub(crate) fn memory_texts(share: &MemoryUse) -> [String; 2] {
    [share.resident, share.fully_streamed].map(number::marked_size)
}

pub(crate) struct MemoryAnswer<'a> {
    pub build: &'a Build,
    pub load: &'a Load,
}

#[derive(Serialize)]
pub(super) struct ShareJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    packages: usize,
    resident_bytes: Option<u64>,
    fully_streamed_bytes: Option<u64>,
    /// The keys whose values are not exact.
    partial: Vec<&'static str>,
}

impl ShareJson {
    /// The count of packages, the two figures, and which of those are not exact.
    pub fn cells(&self) -> [String; 4] {
        [
            self.packages.to_string(),
            plain(self.resident_bytes),
            plain(self.fully_streamed_bytes),
            self.partial.join(" "),
        ]
    }

    pub fn of(name: Option<String>, share: &MemoryUse) -> Self {
        let sums =
            [("resident_bytes", share.resident), ("fully_streamed_bytes", share.fully_streamed)];
        Self {
            name,
            packages: share.packages,
            resident_bytes: share.resident.number(),
            fully_streamed_bytes: share.fully_streamed.number(),
            partial: number::partial_keys(sums),
        }
    }
}

#[derive(Serialize)]
struct MemoryJson<'a> {
    total: ShareJson,
    references: Vec<ReferenceJson<'a>>,
    shared_references: Vec<SharedJson<'a>>,
    classes: Vec<ShareJson>,
    texture_groups: Vec<ShareJson>,
    #[serde(serialize_with = "one_by_one")]
    packages: &'a MemoryAnswer<'a>,
}

/// There can be hundreds of thousands, so they are not collected first.
fn one_by_one<S: Serializer>(answer: &&MemoryAnswer<'_>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(answer.packages().map(|(name, share)| ShareJson::of(Some(name), &share)))
}

impl MemoryAnswer<'_> {
    fn packages(&self) -> impl Iterator<Item = (String, MemoryUse)> {
        let name = |package| self.build.registry().name(package).into_owned();
        self.load.memory.packages.iter().map(move |&(package, own)| (name(package), own))
    }

    /// The classes, the texture groups and the packages.
    fn lists(&self) -> [Vec<(String, MemoryUse)>; 3] {
        [
            self.load.memory.classes.clone(),
            self.load.memory.texture_groups.clone(),
            self.packages().collect(),
        ]
    }
}

impl Answer for MemoryAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let total = &self.load.memory.total;
        let [resident, streamed] =
            memory_texts(total).map(|text| if text == "—" { "unknown".to_owned() } else { text });
        let packages = counted(total.packages, "package");
        document.text(format!("Resident: {resident}. Fully streamed: {streamed}. In {packages}."));
        document.text(FROM_FILES);
        self.load.memory.cause().inspect(|missing| document.text(missing.explanation()));
        if total.packages > 1 || self.load.before.is_some() {
            document.gap();
            document.text(format!("In short: {}", load_text(self.build, self.load)));
        }
        describe_references(document, self.build, self.load);
        let titles =
            [("By class", "Class"), ("By texture group", "Group"), ("The largest", "Package")];
        for ((title, heading), list) in titles.into_iter().zip(self.lists()) {
            if !list.is_empty() {
                document.heading(2, title);
            }
            let rows = list.into_iter().map(|(name, share)| {
                let [resident, streamed] = memory_texts(&share);
                [resident, streamed, grouped(share.packages as u64), name]
            });
            document.table(
                [">Resident", ">Fully streamed", ">Packages", heading],
                rows,
                MAX_LISTED,
            );
        }
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let total = [("total", (String::new(), self.load.memory.total))];
        let lists = ["class", "texture_group", "package"].into_iter().zip(self.lists());
        let shares =
            lists.flat_map(|(kind, list)| list.into_iter().map(move |share| (kind, share)));
        let rows = total.into_iter().chain(shares).map(|(kind, (name, share))| {
            [kind.to_owned(), name].into_iter().chain(ShareJson::of(None, &share).cells()).collect()
        });
        let heading = "kind,name,packages,resident_bytes,fully_streamed_bytes,partial";
        write_rows(out, heading, rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Memory { classes, texture_groups, .. } = &self.load.memory;
        let [classes, texture_groups] = [classes, texture_groups].map(|list| {
            list.iter().map(|(name, share)| ShareJson::of(Some(name.clone()), share)).collect()
        });
        let total = ShareJson::of(None, &self.load.memory.total);
        let Self { build, load } = *self;
        let references = load
            .references
            .iter()
            .map(|reference| ReferenceJson::of(build, reference, &load.places))
            .collect();
        let shared_references =
            load.shared.iter().map(|shared| SharedJson::of(build, shared, &load.places)).collect();
        write_json(
            out,
            &MemoryJson {
                total,
                references,
                shared_references,
                classes,
                texture_groups,
                packages: self,
            },
        )
    }
}
