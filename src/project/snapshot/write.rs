//! Writes a snapshot.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::contents::StoredDifferences;
use super::contents::{Containers, Notes};
use super::encoding::{MAX_BYTES, encode};
use super::head::Identity;
use super::{pieces, sections};
use crate::project::size::Coverage;
use crate::project::{Build, BuildKind, Headline};
use crate::shader::Shaders;
use crate::{Error, Result, Value, save};

/// The sections that every snapshot has, in the order in which they are written.
const SECTIONS: [&str; 15] = [
    "head",
    "assets",
    "registry",
    "inputs",
    "game_features",
    "shipped",
    "without_bulk",
    "containers",
    "left_out",
    "notes",
    "shaders",
    "size",
    "contents",
    "differences",
    "evidence",
];
/// The section of a stored figure is called this, followed by the figure's key.
pub(super) const FIGURE_PREFIX: &str = "figure:";

/// A section's name and its bytes.
type Section = (String, Vec<u8>);

/// Makes a section's bytes from its encoded parts.
pub(crate) type Finish = fn(Vec<Vec<u8>>) -> io::Result<Vec<u8>>;

/// What a section needs to go into a file.
pub(crate) const PACK: Finish = |parts| match parts.iter().map(Vec::len).sum::<usize>() {
    ..MAX_BYTES => pieces::pack(parts),
    _ => Err(io::ErrorKind::FileTooLarge.into()),
};

/// A file from its encoded sections, or from the two parts of version 1.
#[cfg(any(test, fuzzing))]
pub(crate) fn seal(parts: &[&[u8]]) -> io::Result<Vec<u8>> {
    if let [head, body] = parts {
        return super::version_1::seal(head, body);
    }
    let names = SECTIONS.map(str::to_owned).into_iter().chain([format!("{FIGURE_PREFIX}any")]);
    let packed = names.zip(parts).map(|(name, part)| Ok((name, pieces::pack([part])?)));
    let mut file = Vec::new();
    sections::write(&mut file, &packed.collect::<io::Result<Vec<_>>>()?).map(|()| file)
}

impl Build {
    /// Saves [sections](Self::snapshot_sections) that are [packed](PACK) as one file.
    pub(crate) fn write_snapshot(
        &self,
        sections: io::Result<Vec<Section>>,
        path: &Path,
    ) -> Result<()> {
        let sections = sections.map_err(|_| Error::Refused {
            path: self.info().path.clone(),
            cause: "it is too large for a snapshot".to_owned(),
        })?;
        save::save(path, |out| sections::write(out, &sections))
    }

    /// The two sections of the registry. They take as much memory as the build while they are made,
    /// so they should come before all else that needs much.
    pub(crate) fn registry_sections(&self, finish: Finish) -> io::Result<[Vec<u8>; 2]> {
        let all_but_assets = || {
            let encoded = encode(&self.registry().to_stored())?;
            finish(vec![encoded])
        };
        let (assets, rest) =
            rayon::join(|| finish(self.registry().stored_assets()), all_but_assets);
        Ok([assets?, rest?])
    }

    /// Those of [the registry](Self::registry_sections) and all the others. `figures` has the values
    /// of the figures to store, with their keys.
    pub(crate) fn snapshot_sections(
        &self,
        project: &str,
        headline: &Headline,
        figures: &[(&str, Vec<Value>)],
        [assets, registry]: [Vec<u8>; 2],
        finish: Finish,
    ) -> io::Result<Vec<Section>> {
        let (info, content) = (self.info(), &self.content);
        let identity = Identity {
            project: project.to_owned(),
            id: info.id.clone(),
            platform: info.platform.clone(),
            kind: info
                .variant
                .clone()
                .filter(|_| info.kind == BuildKind::Snapshot)
                .unwrap_or_else(|| info.kind_label()),
            is_dlc: info.is_dlc(),
            is_development: info.is_development,
            registry_version: info.registry_version,
            modified: info
                .modified
                .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok())
                .map(|age| age.as_secs()),
        };
        let notes = Notes {
            is_as_stored: self.registry().is_as_stored(),
            caveats: self.file_caveats.clone(),
            faults: content
                .inventory
                .faults
                .iter()
                .map(|(package, cause)| (package.0, *cause))
                .collect(),
            read_maps: self.registry().read_maps().iter().map(|map| map.0).collect(),
        };
        let shipped = content
            .stored
            .iter()
            .map(|stored| stored.map(|stored| (stored.shipped, stored.winning)));

        let containers: Option<Containers> = self
            .container_totals()
            .map(|totals| (totals.split.parts().map(|(_, bytes)| bytes), totals.by_chunk.clone()));
        let left_out: BTreeMap<u32, &String> =
            content.left_out.iter().map(|(package, rule)| (package.0, rule)).collect();
        let one = |encoded: io::Result<Vec<u8>>| finish(vec![encoded?]);

        let size =
            self.size_parts_unless_stopped().filter(|size| size.coverage != Coverage::Cooked);
        let parts = [
            one(encode(&(identity, headline)))?,
            assets,
            registry,
            one(encode(&self.management().stored_inputs()))?,
            one(encode(&self.management().stored_game_features()))?,
            one(encode(&Vec::from_iter(shipped)))?,
            one(encode(&content.load_sizes.all_without_bulk()))?,
            one(encode(&containers))?,
            one(encode(&Vec::from_iter(left_out)))?,
            one(encode(&notes))?,
            one(encode(&self.shaders_unless_stopped().map(Shaders::stored)))?,
            one(encode(&size))?,
            one(encode(&self.contents_unless_stopped()))?,
            one(encode(
                &self
                    .contents_unless_stopped()
                    .map(|all| StoredDifferences::of(&all.against_registry)),
            ))?,
            one(encode(&Some(self.cook_evidence())))?,
        ];
        let mut named: Vec<_> = SECTIONS.map(str::to_owned).into_iter().zip(parts).collect();
        for (key, values) in figures {
            named.push((format!("{FIGURE_PREFIX}{key}"), one(encode(values))?));
        }
        Ok(named)
    }
}
