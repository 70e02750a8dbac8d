//! The sections of a snapshot: what each holds, and how it comes back.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::Serialize;

use super::head::Identity;
use super::stored::{Containers, Notes, StoredDifferences};
use super::{Sections, encoding, headline, version_3};
use crate::audit::contents::Contents;
use crate::audit::links::reasons::CookEvidence;
use crate::audit::size::SizeParts;
use crate::audit::{Coverage, Shaders, contents, shaders, size};
use crate::{Build, BuildKind, Error, FormatError, Progress, Result};

/// A build that is being saved.
pub(super) struct Saving<'a> {
    pub build: &'a Build,
    pub project: &'a str,
    pub label: Option<&'a str>,
    pub progress: &'a Progress,
}

/// The bytes of a section, in parts that are freed one by one as they are packed.
pub(super) type Parts = Vec<Vec<u8>>;
type Restored = Result<(), FormatError>;

pub(super) struct Section {
    pub name: &'static str,
    pub encode: fn(&Saving<'_>) -> Result<Parts>,
    /// Puts the result of a pass back into the opened build. `None` for what the build is assembled from.
    pub restore: Option<fn(&Sections<'_>, &Build) -> Restored>,
    /// Whether it takes as much memory as the build while it is made, and so is made before the passes run.
    pub is_large: bool,
}

const fn section(name: &'static str, encode: fn(&Saving<'_>) -> Result<Parts>) -> Section {
    Section { name, encode, restore: None, is_large: false }
}

/// In the order of the file. A reader passes over what it does not know, so a new section needs no new version.
pub(super) const SECTIONS: &[Section] = &[
    section("head", head),
    Section {
        is_large: true,
        ..section("assets", |saving| Ok(saving.build.registry().stored_assets()))
    },
    Section {
        is_large: true,
        ..section("registry", |saving| saving.encode(&saving.build.registry().to_stored()))
    },
    section("inputs", |saving| saving.encode(&saving.build.management().stored_inputs())),
    section("game_features", |saving| {
        saving.encode(&saving.build.management().stored_game_features())
    }),
    section("shipped", shipped),
    section("without_bulk", |saving| {
        saving.encode(&saving.build.content.load_sizes.all_without_bulk())
    }),
    section("containers", containers),
    section("left_out", left_out),
    section("notes", notes),
    Section { restore: Some(restore_shaders), ..section("shaders", shader_tables) },
    Section { restore: Some(restore_size), ..section("size", size_parts) },
    Section { restore: Some(restore_contents), ..section("contents", summaries) },
    section("differences", differences),
    Section { restore: Some(restore_evidence), ..section("evidence", evidence) },
];

impl Saving<'_> {
    pub fn too_large(&self) -> Error {
        Error::refused(&self.build.info().path, "it is too large for a snapshot")
    }

    fn encode(&self, value: &impl Serialize) -> Result<Parts> {
        Ok(vec![encoding::encode(value).map_err(|_| self.too_large())?])
    }
}

fn head(saving: &Saving<'_>) -> Result<Parts> {
    let info = saving.build.info();
    let identity = Identity {
        project: saving.project.to_owned(),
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
    saving.encode(&(identity, headline::headline(saving.build, saving.label, saving.progress)?))
}

fn shipped(saving: &Saving<'_>) -> Result<Parts> {
    let stored = saving.build.content.stored.iter();
    saving.encode(&Vec::from_iter(
        stored.map(|sizes| sizes.map(|sizes| (sizes.shipped, sizes.winning))),
    ))
}

fn containers(saving: &Saving<'_>) -> Result<Parts> {
    let containers: Option<Containers> = saving.build.content.container_totals().map(|totals| {
        (totals.split.parts().map(|(_, bytes)| bytes), Some(totals.by_chunk.clone()))
    });
    saving.encode(&containers)
}

fn left_out(saving: &Saving<'_>) -> Result<Parts> {
    let rules = BTreeMap::from_iter(
        saving.build.content.left_out.iter().map(|(package, rule)| (package.0, rule)),
    );
    saving.encode(&Vec::from_iter(rules))
}

fn notes(saving: &Saving<'_>) -> Result<Parts> {
    let build = saving.build;
    saving.encode(&Notes {
        is_as_stored: build.registry().is_as_stored(),
        caveats: build.file_caveats.clone(),
        faults: build
            .content
            .inventory
            .faults
            .iter()
            .map(|(package, cause)| (package.0, *cause))
            .collect(),
        read_maps: build.registry().read_maps().iter().map(|map| map.0).collect(),
    })
}

fn shader_tables(saving: &Saving<'_>) -> Result<Parts> {
    saving.encode(&Some(saving.build.shaders(saving.progress)?.stored()))
}

fn restore_shaders(sections: &Sections<'_>, build: &Build) -> Restored {
    let stored = if sections.version() <= version_3::VERSION {
        sections.read_if_there("shaders")?.map(version_3::shaders)
    } else {
        sections.read_if_there("shaders")?
    };
    if let Some(stored) = stored {
        shaders::restore(build, Shaders::from_stored(stored, build.registry())?);
    }
    Ok(())
}

/// The tree of a cook is not kept, since it follows from the registry and the shaders.
fn size_parts(saving: &Saving<'_>) -> Result<Parts> {
    let parts = size::read(saving.build, saving.progress)?;
    saving.encode(&(parts.coverage != Coverage::Cooked).then_some(parts))
}

fn restore_size(sections: &Sections<'_>, build: &Build) -> Restored {
    let stored: Option<SizeParts> = if sections.version() <= version_3::VERSION {
        sections
            .read_if_there::<version_3::SizeParts>("size")?
            .map(|size| size.migrate(build.warnings()))
    } else {
        sections.read_if_there("size")?
    };
    if let Some(parts) = stored {
        let parts = parts.checked(build.registry())?;
        build.content.cache.get_or_make(|| parts);
    }
    Ok(())
}

fn summaries(saving: &Saving<'_>) -> Result<Parts> {
    saving.encode(&Some(contents::read(saving.build, saving.progress)?))
}

fn differences(saving: &Saving<'_>) -> Result<Parts> {
    let contents = contents::read(saving.build, saving.progress)?;
    saving.encode(&Some(StoredDifferences::of(&contents.against_registry)))
}

fn restore_contents(sections: &Sections<'_>, build: &Build) -> Restored {
    let differences: StoredDifferences = sections.read_if_there("differences")?.unwrap_or_default();
    // A later release may know more pixel formats. Its other sections still serve.
    if let Ok(Some(stored)) = sections.read_if_there::<Contents>("contents") {
        let mut stored = stored.checked(build.registry())?;
        stored.against_registry = differences.restore(build.registry());
        contents::restore(build, stored);
    }
    Ok(())
}

fn evidence(saving: &Saving<'_>) -> Result<Parts> {
    saving.encode(&Some(CookEvidence::read(saving.build, saving.progress)?))
}

fn restore_evidence(sections: &Sections<'_>, build: &Build) -> Restored {
    let evidence: CookEvidence = sections.read_if_there("evidence")?.unwrap_or_default();
    build.content.cache.get_or_make(|| evidence);
    Ok(())
}
