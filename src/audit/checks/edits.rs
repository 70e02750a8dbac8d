//! The changes that steps make to a project's text files, and those files as they are.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Lines;
use crate::format::descriptor::{self, Descriptor};
use crate::format::ini::{self, IniFile};
use crate::format::text;
use crate::manage::keys::{ALWAYS_COOKED, NEVER_COOKED, PACKAGING};
use crate::mount::{self, path};
use crate::name::fold;
use crate::{Build, Progress, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ProjectFile {
    Descriptor,
    GameIni,
    EngineIni,
    PakRules,
}

impl ProjectFile {
    const ALL: [Self; 4] = [Self::Descriptor, Self::GameIni, Self::EngineIni, Self::PakRules];

    pub fn name(self) -> &'static str {
        match self {
            Self::Descriptor => ".uproject",
            Self::GameIni => "Config/DefaultGame.ini",
            Self::EngineIni => "Config/DefaultEngine.ini",
            Self::PakRules => "Config/DefaultPakFileRules.ini",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edit {
    /// A line such as `Key=A` or `+Key=A`, which takes the place of any that says otherwise.
    Line {
        file: ProjectFile,
        section: String,
        line: String,
    },
    Plugin {
        name: String,
        is_enabled: bool,
    },
    /// Deletes the `DirectoriesToAlwaysCook` lines for a plugin's content. There is nothing to paste for it.
    NotAlwaysCooked {
        plugin: String,
    },
}

impl Edit {
    /// An edit for each of the lines.
    pub fn lines(file: ProjectFile, section: &str, lines: &str) -> Vec<Self> {
        let edit =
            |line: &str| Self::Line { file, section: section.to_owned(), line: line.to_owned() };
        lines.lines().map(edit).collect()
    }

    /// The same for the packaging settings.
    pub fn packaging(lines: &str) -> Vec<Self> {
        Self::lines(ProjectFile::GameIni, PACKAGING, lines)
    }

    /// Adds each path to a list of the packaging settings. `None` if a path cannot stand in an ini file.
    pub fn listing<T: AsRef<str>>(
        key: &str,
        field: &str,
        paths: impl IntoIterator<Item = T>,
    ) -> Option<Vec<Self>> {
        let line = |path: T| Some(format!("+{key}=({field}={})\n", ini::quoted(path.as_ref())?));
        Some(Self::packaging(&paths.into_iter().map(line).collect::<Option<String>>()?))
    }

    pub fn never_cooking<T: AsRef<str>>(folders: impl IntoIterator<Item = T>) -> Option<Vec<Self>> {
        Self::listing(NEVER_COOKED, "Path", folders)
    }

    pub fn file(&self) -> ProjectFile {
        match self {
            Self::Line { file, .. } => *file,
            Self::Plugin { .. } => ProjectFile::Descriptor,
            Self::NotAlwaysCooked { .. } => ProjectFile::GameIni,
        }
    }
}

/// What to paste for some edits, by file. A line that several have is given once.
pub(crate) fn to_paste<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Vec<Lines> {
    let (mut seen, mut by_file) =
        (foldhash::HashSet::default(), BTreeMap::<_, Vec<(&str, Vec<String>)>>::new());
    for edit in edits.into_iter().filter(|&edit| seen.insert(edit)) {
        let (section, text) = match edit {
            Edit::Line { section, line, .. } => (section.as_str(), line.clone()),
            Edit::Plugin { name, is_enabled } => (
                "",
                format!("{{ \"Name\": {}, \"Enabled\": {is_enabled} }}", serde_json::json!(name)),
            ),
            Edit::NotAlwaysCooked { .. } => continue,
        };
        let sections = by_file.entry(edit.file()).or_default();
        match sections.iter_mut().find(|(name, _)| *name == section) {
            Some((_, lines)) => lines.push(text),
            None => sections.push((section, vec![text])),
        }
    }
    let of_file = |(file, sections): (ProjectFile, Vec<(&str, Vec<String>)>)| {
        let of_section = |(name, lines): &(&str, Vec<String>)| match file {
            ProjectFile::Descriptor => lines.join(",\n"),
            _ => format!("[{name}]\n{}", lines.join("\n")),
        };
        Lines {
            file: file.name(),
            text: Vec::from_iter(sections.iter().map(of_section)).join("\n\n"),
        }
    };
    by_file.into_iter().map(of_file).collect()
}

/// One of the project's files.
#[derive(Clone, Debug)]
pub(crate) struct ProjectText {
    /// From the project's folder, as it is spelt there.
    pub path: String,
    /// With its byte order mark and its line ends. `None` if the project has no such file yet.
    pub text: Option<String>,
    encoding: &'static Encoding,
}

impl ProjectText {
    /// The bytes of a text in this file's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into()
        }
    }
}

/// The files that steps change. One that cannot be read is absent, and so are all without a project.
#[derive(Debug, Default)]
pub(crate) struct ProjectTexts(BTreeMap<ProjectFile, ProjectText>);

impl ProjectTexts {
    pub fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        let read = || {
            Ok(Self(
                ProjectFile::ALL
                    .into_iter()
                    .filter_map(|file| Some((file, read_text(build, file)?)))
                    .collect(),
            ))
        };
        build.content.cache.get_or_read(progress, read)
    }

    pub fn get(&self, file: ProjectFile) -> Option<&ProjectText> {
        self.0.get(&file)
    }

    /// Those of the edits that the project's files do not have already.
    pub fn lacking(&self, mut edits: Vec<Edit>) -> Vec<Edit> {
        let text = |file| self.get(file).and_then(|file| file.text.as_deref()).unwrap_or_default();
        let mut files = BTreeMap::new();
        edits.retain(|edit| {
            let ini = files.entry(edit.file()).or_insert_with(|| IniFile::new(text(edit.file())));
            match edit {
                Edit::Line { section, line, .. } => !ini.has(section, line),
                Edit::NotAlwaysCooked { plugin } => delete_always_cooked(ini, plugin),
                Edit::Plugin { name, is_enabled } => {
                    let project = Descriptor::parse(text(ProjectFile::Descriptor).as_bytes());
                    project.ok().and_then(|project| project.enables(name)) != Some(*is_enabled)
                }
            }
        });
        edits
    }

    /// A file's text after those of the edits that are for it. `None` if it cannot be edited.
    pub fn edited(&self, file: ProjectFile, edits: &[&Edit]) -> Option<String> {
        let mut text = self.get(file)?.text.clone().unwrap_or_default();
        let mut ini = IniFile::new(&text);
        for edit in edits.iter().filter(|edit| edit.file() == file) {
            match edit {
                Edit::Line { section, line, .. } => ini.set(section, line),
                Edit::NotAlwaysCooked { plugin } => _ = delete_always_cooked(&mut ini, plugin),
                Edit::Plugin { name, is_enabled } => {
                    text = descriptor::with_plugin(&text, name, *is_enabled)?
                }
            }
        }
        Some(if file == ProjectFile::Descriptor { text } else { ini.text() })
    }
}

fn delete_always_cooked(ini: &mut IniFile, plugin: &str) -> bool {
    let start = format!("(path=/{plugin}");
    ini.delete(PACKAGING, ALWAYS_COOKED, |value| {
        fold::strip_prefix(value, &start).is_some_and(|rest| rest.starts_with(['/', ')']))
    })
}

fn read_text(build: &Build, which: ProjectFile) -> Option<ProjectText> {
    let project = build.content.source_project.files.as_ref()?;
    let name = match which {
        ProjectFile::Descriptor => path::file_name(&project.project_file.as_ref()?.0),
        _ => which.name(),
    };
    let Some(file) = project.find(&mount::join(project.project(), name)) else {
        return Some(ProjectText { path: name.to_owned(), text: None, encoding: UTF_8 });
    };
    let bytes = file.read_small().ok()?;
    text::decode_file(&bytes).ok()?;
    let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let text = encoding.decode_without_bom_handling(&bytes).0.into_owned();
    let shown = file.describe().replace('\\', "/");
    let path = shown.get(shown.len().checked_sub(name.len())?..)?.to_owned();
    Some(ProjectText { path, text: Some(text), encoding })
}
