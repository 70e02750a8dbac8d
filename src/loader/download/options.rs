//! Where to download from and to, and how hard to try.

use std::path::PathBuf;
use std::time::Duration;

use crate::format::ini::{self, Operator};

const SECTION: &str = "/Script/Plugins.ChunkDownloader";

/// How a [`ChunkDownloader`](super::ChunkDownloader) works.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DownloadOptions {
    /// The cache is its subfolder `PakCache`. One downloader at a time may use it.
    pub folder: PathBuf,
    /// As in `BuildManifest-<platform>.txt`.
    pub platform: String,
    /// The servers. Each attempt goes to the next.
    pub base_urls: Vec<String>,
    /// The game's `Content/EmbeddedPaks`, whose files are used where name and version match.
    pub embedded: Option<PathBuf>,
    /// How many chunks download at a time. The default is 4.
    pub parallel: usize,
    /// How often a file may fail without getting further than before. The default is 5.
    pub attempts: u32,
    /// The pause after the first failure. It grows by as much with each, to at most 12 times that.
    /// The default is 5 seconds.
    pub retry_delay: Duration,
    /// How long a server may be silent. The default is 30 seconds.
    pub timeout: Duration,
}

impl DownloadOptions {
    /// With the defaults for the rest.
    pub fn new(folder: impl Into<PathBuf>, platform: &str, base_urls: Vec<String>) -> Self {
        Self {
            folder: folder.into(),
            platform: platform.to_owned(),
            base_urls,
            embedded: None,
            parallel: 4,
            attempts: 5,
            retry_delay: Duration::from_secs(5),
            timeout: Duration::from_secs(30),
        }
    }

    /// The `CdnBaseUrls` that the text of a `DefaultGame.ini` has for a deployment, or else for any.
    pub fn base_urls_in(game_ini: &str, deployment: &str) -> Vec<String> {
        let listed = |section: String| {
            // The parser takes only fixed names, so the wanted section is given one.
            let renamed = game_ini.trim_start_matches('\u{feff}').lines().map(|line| {
                match line.trim().strip_prefix('[') {
                    Some(name)
                        if name.trim_end_matches(']').trim().eq_ignore_ascii_case(&section) =>
                    {
                        "[Wanted]"
                    }
                    Some(_) => "[]",
                    None => line,
                }
            });
            let (text, mut urls) = (renamed.collect::<Vec<_>>().join("\n"), Vec::<String>::new());
            for line in ini::parse(&text, &[("Wanted", &["CdnBaseUrls"])]).into_iter().flatten() {
                urls.retain(|url| line.operator != Operator::Clear && url != line.value.text());
                if !matches!(line.operator, Operator::Clear | Operator::Remove) {
                    urls.push(line.value.text().to_owned());
                }
            }
            Some(urls).filter(|urls| !urls.is_empty())
        };
        listed(format!("{SECTION} {deployment}"))
            .or_else(|| listed(SECTION.to_owned()))
            .unwrap_or_default()
    }
}
