//! Unreal's `BuildManifest` text, which lists the files of each chunk.

use std::fmt::Write;

use crate::FormatError;
use crate::format::text;
use crate::mount::is_plain_name;
use crate::name::fold;

/// What is added to a file's name until it is whole and checked.
pub(super) const PARTIAL: &str = ".part";

/// A build's downloadable files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// Its `$BUILD_ID`.
    pub build_id: Option<String>,
    /// In the order listed, which within a chunk is the order of priority.
    pub files: Vec<ManifestFile>,
    /// A sentence for each line that was skipped.
    pub warnings: Vec<String>,
}

/// One line of a [`Manifest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ManifestFile {
    /// A plain file name, with no folder.
    pub name: String,
    /// In bytes.
    pub size: u64,
    /// Any text. `SHA1:` and 40 hex digits is checked against the content.
    pub version: String,
    /// The chunk that it belongs to.
    pub chunk: i32,
    /// Below the build's folder on the server.
    pub url: String,
}

impl ManifestFile {
    pub(super) fn sha1(&self) -> Option<Vec<u8>> {
        hex::decode(fold::strip_prefix(&self.version, "SHA1:")?)
            .ok()
            .filter(|hash| hash.len() == 20)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        (&self.name, self.size, &self.version) == (&other.name, other.size, &other.version)
    }

    fn parse(line: &str) -> Option<Self> {
        fn field<'a>(rest: &mut &'a str, ends: &[char]) -> Option<&'a str> {
            let (field, after) = rest.split_once(ends)?;
            *rest = after.trim_start();
            Some(field.trim_end())
        }
        let (rest, tab, blank) = (&mut &*line, &['\t'], &['\t', ' ']);
        Some(Self {
            name: field(rest, tab)?.to_owned(),
            size: field(rest, blank)?.parse().ok()?,
            version: field(rest, tab)?.to_owned(),
            chunk: field(rest, blank)?.parse().ok()?,
            url: (*rest).to_owned(),
        })
    }

    /// Why it could do harm, if it could.
    fn unsafe_reason(&self) -> Option<&'static str> {
        let is_reserved = fold::strip_suffix(&self.name, PARTIAL)
            .or(fold::strip_suffix(&self.name, "Manifest.txt"))
            .is_some();
        let url = self.url.to_ascii_lowercase().replace("%2e", ".");
        if !is_plain_name(&self.name) || self.name.contains(['/', '\\']) {
            Some("is not a plain file name")
        } else if is_reserved {
            Some("is a name that the cache uses itself")
        } else if url.split(['/', '\\']).any(|part| part == "..") {
            Some("has a URL that leaves the build's folder")
        } else {
            (fold::strip_prefix(&self.version, "SHA1:").is_some() && self.sha1().is_none())
                .then_some("has a SHA1 that is not 40 hex digits")
        }
    }
}

impl Manifest {
    /// Reads a manifest in UTF-8, or in UTF-16 with a byte order mark. A malformed line is skipped. All of it is refused if
    /// `$NUM_ENTRIES` then does not fit, or if a name is repeated or could lead out of the cache.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let (text, mut manifest) = (text::decode_file(bytes)?, Self::default());
        let is_undecodable = text::has_undecodable_bytes(bytes);
        manifest.warnings.extend(is_undecodable.then(|| text::UNDECODABLE.to_owned()));
        let (mut stated, mut names) = (None, foldhash::HashSet::default());
        for (line, number) in
            text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty())
        {
            if let Some((key, value)) = line.strip_prefix('$').and_then(|rest| rest.split_once('='))
            {
                match key.trim().to_ascii_uppercase().as_str() {
                    "BUILD_ID" => manifest.build_id = Some(value.trim().to_owned()),
                    "NUM_ENTRIES" => stated = Some(value.trim()),
                    _ => {}
                }
            } else if let Some(file) = ManifestFile::parse(line) {
                let repeated =
                    (!names.insert(file.name.to_lowercase())).then_some("is listed twice");
                if let Some(cause) = file.unsafe_reason().or(repeated) {
                    return Err(FormatError::refused(format!(
                        "line {number}: {:?} {cause}",
                        file.name
                    )));
                }
                manifest.files.push(file);
            } else {
                manifest.warnings.push(format!(
                    "line {number} is not name, size, version, chunk and URL with tabs between"
                ));
            }
        }
        match stated.filter(|stated| stated.parse() != Ok(manifest.files.len())) {
            Some(stated) => {
                let skipped =
                    manifest.warnings.first().map(|first| format!("; {first}")).unwrap_or_default();
                Err(FormatError::refused(format!(
                    "$NUM_ENTRIES is {stated}, but it lists {}{skipped}",
                    manifest.files.len()
                )))
            }
            None => Ok(manifest),
        }
    }
}

/// The text of `LocalManifest.txt`, whose files have no chunk and no URL.
pub(super) fn local_text(files: &[ManifestFile]) -> String {
    let mut text = format!("$NUM_ENTRIES = {}\n", files.len());
    for ManifestFile { name, size, version, .. } in files {
        let _ = writeln!(text, "{name}\t{size}\t{version}\t-1\t/");
    }
    text
}
