//! Writes what some assets bring into memory.

use std::io::{self, Write};

use serde::Serialize;

use super::{Answer, Document, counted, grouped, number, plain, write_json, write_rows};
use crate::Build;
use crate::audit::memory::{Memory, MemoryUse};

const MAX_LISTED: usize = 15;

pub(crate) const FROM_FILES: &str = "Worked out from files, not measured on a device.";

/// Resident, and fully streamed.
pub(crate) fn memory_texts(share: &MemoryUse) -> [String; 2] {
    [share.resident, share.fully_streamed].map(number::marked_size)
}

pub(crate) struct MemoryAnswer<'a> {
    pub build: &'a Build,
    pub memory: &'a Memory,
}

#[derive(Serialize)]
struct ShareJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    packages: usize,
    resident_bytes: Option<u64>,
    fully_streamed_bytes: Option<u64>,
    /// The keys whose values are not exact.
    partial: Vec<&'static str>,
}

impl ShareJson {
    fn of(name: Option<String>, share: &MemoryUse) -> Self {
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
struct MemoryJson {
    total: ShareJson,
    classes: Vec<ShareJson>,
    texture_groups: Vec<ShareJson>,
    packages: Vec<ShareJson>,
}

impl MemoryAnswer<'_> {
    /// The classes, the texture groups and the packages.
    fn lists(&self) -> [Vec<(String, MemoryUse)>; 3] {
        let name = |package| self.build.registry().name(package).into_owned();
        let packages = self.memory.packages.iter().map(|&(package, own)| (name(package), own));
        [self.memory.classes.clone(), self.memory.texture_groups.clone(), packages.collect()]
    }
}

impl Answer for MemoryAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let total = &self.memory.total;
        let [resident, streamed] =
            memory_texts(total).map(|text| if text == "—" { "unknown".to_owned() } else { text });
        let packages = counted(total.packages, "package");
        document.text(format!("Resident: {resident}. Fully streamed: {streamed}. In {packages}."));
        document.text(FROM_FILES);
        self.memory.cause().inspect(|missing| document.text(missing.explanation()));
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
        let total = [("total", (String::new(), self.memory.total))];
        let lists = ["class", "texture_group", "package"].into_iter().zip(self.lists());
        let shares =
            lists.flat_map(|(kind, list)| list.into_iter().map(move |share| (kind, share)));
        let rows = total.into_iter().chain(shares).map(|(kind, (name, share))| {
            let json = ShareJson::of(None, &share);
            let [resident, streamed] = [json.resident_bytes, json.fully_streamed_bytes].map(plain);
            vec![
                kind.to_owned(),
                name,
                json.packages.to_string(),
                resident,
                streamed,
                json.partial.join(" "),
            ]
        });
        let heading = "kind,name,packages,resident_bytes,fully_streamed_bytes,partial";
        write_rows(out, heading, rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let [classes, texture_groups, packages] = self.lists().map(|list| {
            list.into_iter().map(|(name, share)| ShareJson::of(Some(name), &share)).collect()
        });
        let total = ShareJson::of(None, &self.memory.total);
        write_json(out, &MemoryJson { total, classes, texture_groups, packages })
    }
}
