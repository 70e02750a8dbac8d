//! Writes a snapshot.

use std::path::Path;

use super::list::{SECTIONS, Saving, Section};
use super::{MAX_BYTES, pieces, sections};
use crate::{Build, Error, Progress, Result, save};

const MAX_LABEL_CHARACTERS: usize = 200;

impl Build {
    /// Writes a snapshot, which [`Project::discover`](crate::Project::discover) opens like this build
    /// without its files. The [label](crate::BuildInfo::label), such as a changelist, may have 200
    /// characters. Of the settings it keeps only the keys that cookscope reads. A what-if and hooks are not kept.
    ///
    /// It reads all of the build's files. To watch or cancel that, first
    /// [read](crate::audit::Column::read) a memory column and call [`BuildSize::of`](crate::audit::BuildSize::of).
    pub fn save_labelled_snapshot(
        &self,
        project: &str,
        label: Option<&str>,
        path: impl AsRef<Path>,
    ) -> Result<()> {
        self::save(self, project, label, path.as_ref(), &Progress::default())
    }
}

pub(crate) fn save(
    build: &Build,
    project: &str,
    label: Option<&str>,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    let label = label.map(str::trim).filter(|label| !label.is_empty());
    if label.is_some_and(|label| label.chars().count() > MAX_LABEL_CHARACTERS) {
        let cause = format!("a label may have at most {MAX_LABEL_CHARACTERS} characters");
        return Err(Error::refused(path.display(), cause));
    }
    let saving = Saving { build, project, label, progress };
    let pack = |section: &Section| {
        let parts = (section.encode)(&saving)?;
        if parts.iter().map(Vec::len).sum::<usize>() >= MAX_BYTES {
            return Err(saving.too_large());
        }
        pieces::pack(parts).map_err(|_| saving.too_large())
    };
    // One at a time, so that two of these are never in memory together.
    let large: Vec<_> =
        SECTIONS.iter().map(|section| section.is_large.then(|| pack(section))).collect();
    let mut packed = Vec::new();
    for (section, early) in SECTIONS.iter().zip(large) {
        packed.push((section.name, early.unwrap_or_else(|| pack(section))?));
    }
    save::save(path, |out| sections::write(out, &packed))
}

/// The encoded sections, for the fuzz target and for tests that change one.
#[cfg(any(test, fuzzing))]
pub(crate) fn encoded_sections(build: &Build, project: &str) -> Result<Vec<Vec<u8>>> {
    let saving = Saving { build, project, label: None, progress: &Progress::default() };
    SECTIONS.iter().map(|section| Ok((section.encode)(&saving)?.concat())).collect()
}

/// A file from its encoded sections, or from the two parts of version 1.
#[cfg(any(test, fuzzing))]
pub(crate) fn seal(parts: &[&[u8]]) -> std::io::Result<Vec<u8>> {
    if let [head, body] = parts {
        return super::version_1::seal(head, body);
    }
    let packed =
        SECTIONS.iter().zip(parts).map(|(section, part)| Ok((section.name, pieces::pack([part])?)));
    let mut file = Vec::new();
    sections::write(&mut file, &packed.collect::<std::io::Result<Vec<_>>>()?).map(|()| file)
}
