//! Writes a snapshot.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use rayon::prelude::*;

use super::contents::{Containers, Notes};
use super::encoding::{MAX_BYTES, encode, pack};
use super::head::Identity;
use super::sections;
use crate::project::size::Coverage;
use crate::project::{Build, BuildKind, Headline, Value, Warning, WarningKind};
use crate::shader::Shaders;
use crate::{Error, Result, save};

/// The sections that every snapshot has, in the order in which they are written.
const SECTIONS: [&str; 12] = [
    "head",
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
];
/// The section of a stored figure is called this, followed by the figure's key.
pub(super) const FIGURE_PREFIX: &str = "figure:";

/// A section's name and its bytes.
type Section = (String, Vec<u8>);

fn packed(sections: Vec<Section>) -> io::Result<Vec<Section>> {
    sections.into_par_iter().map(|(name, bytes)| Ok((name, pack(&bytes)?))).collect()
}

/// A file from its encoded sections, or from the two parts of version 1.
#[cfg(any(test, fuzzing))]
pub(crate) fn seal(parts: &[&[u8]]) -> io::Result<Vec<u8>> {
    if let [head, body] = parts {
        return super::version_1::seal(head, body);
    }
    let names = SECTIONS.map(str::to_owned).into_iter().chain([format!("{FIGURE_PREFIX}any")]);
    let (mut file, named) =
        (Vec::new(), names.zip(parts.iter().map(|part| part.to_vec())).collect());
    sections::write(&mut file, &packed(named)?).map(|()| file)
}

impl Build {
    /// Compresses the [sections](Self::snapshot_sections) and saves them as one file.
    pub(crate) fn write_snapshot(
        &self,
        sections: io::Result<Vec<Section>>,
        path: &Path,
    ) -> Result<()> {
        let sections = sections.and_then(packed).map_err(|_| Error::Refused {
            path: self.info().path.clone(),
            cause: "it is too large for a snapshot".to_owned(),
        })?;
        save::save(path, |out| sections::write(out, &sections))
    }

    /// Each section, encoded. `figures` has the values of the figures to store, with their keys.
    pub(crate) fn snapshot_sections(
        &self,
        project: &str,
        headline: &Headline,
        figures: &[(&str, Vec<Value>)],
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
        let of_kind = |kind| {
            content
                .warnings
                .iter()
                .filter(|warning| warning.kind() == kind)
                .map(Warning::to_string)
                .collect()
        };
        let notes = Notes {
            is_as_stored: self.registry().is_as_stored(),
            derived: of_kind(WarningKind::Derived),
            stale: of_kind(WarningKind::Stale),
            gaps: self.gaps().clone(),
        };
        let shipped = content
            .stored
            .iter()
            .map(|stored| stored.map(|stored| (stored.shipped, stored.winning)));
        let with_files = self.registry().packages().take(content.stored.len());
        let containers: Option<Containers> = self
            .container_totals()
            .map(|totals| (totals.split.parts().map(|(_, bytes)| bytes), totals.by_chunk.clone()));
        let left_out: BTreeMap<u32, &String> =
            content.left_out.iter().map(|(package, rule)| (package.0, rule)).collect();
        let parts = vec![
            encode(&(identity, headline))?,
            encode(&self.registry().to_stored())?,
            encode(&self.management().stored_inputs())?,
            encode(&self.management().stored_game_features())?,
            encode(&shipped.collect::<Vec<_>>())?,
            encode(&with_files.map(|package| content.load_sizes.own(package)).collect::<Vec<_>>())?,
            encode(&containers)?,
            encode(&Vec::from_iter(left_out))?,
            encode(&notes)?,
            encode(&self.shaders_unless_stopped().map(Shaders::stored))?,
            encode(
                &self.size_parts_unless_stopped().filter(|size| size.coverage != Coverage::Cooked),
            )?,
            encode(&self.contents_unless_stopped())?,
        ];
        let mut named: Vec<_> = SECTIONS.map(str::to_owned).into_iter().zip(parts).collect();
        for (key, values) in figures {
            named.push((format!("{FIGURE_PREFIX}{key}"), encode(values)?));
        }
        let fits = named.iter().all(|(_, part)| part.len() < MAX_BYTES);
        fits.then_some(named).ok_or_else(|| io::ErrorKind::FileTooLarge.into())
    }
}
