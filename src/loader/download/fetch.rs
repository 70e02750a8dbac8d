//! Gets a manifest or one file over HTTP, with resuming and retries.

use std::fs::{self, OpenOptions};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::Agent;
use ureq::http::{Response, StatusCode, Uri};

use super::cache::{self, Cache, cannot_write};
use super::{DownloadOptions, Manifest, ManifestFile};
use crate::mount::MAX_TEXT_BYTES;
use crate::{Error, Result};

const MAX_DELAY: u32 = 12;
const NOT_IN_URLS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'`');

/// Cancels a download, also while it waits to retry.
#[derive(Debug, Default)]
pub(super) struct Stop(Mutex<bool>, Condvar);

impl Stop {
    pub fn raise(&self) {
        *self.0.lock() = true;
        self.1.notify_all();
    }

    pub fn pause(&self, length: Duration) -> Result<()> {
        let mut is_raised = self.0.lock();
        self.1.wait_while_for(&mut is_raised, |is_raised| !*is_raised, length);
        if *is_raised { Err(Error::Cancelled) } else { Ok(()) }
    }
}

enum AttemptError {
    /// Another attempt may do better.
    Transient(String),
    /// The same, and this one got further than any before.
    TransientWithProgress(String),
    Fatal(Error),
}

impl From<Error> for AttemptError {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

fn transient(cause: impl ToString) -> AttemptError {
    AttemptError::Transient(cause.to_string())
}

#[derive(Debug)]
pub(super) struct Client {
    agent: Agent,
    options: DownloadOptions,
}

impl Client {
    pub fn new(options: &DownloadOptions) -> Self {
        let timeout = Some(options.timeout);
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .timeout_resolve(timeout)
            .timeout_connect(timeout)
            .timeout_per_read(timeout)
            .timeout_per_write(timeout);
        Self { agent: config.build().into(), options: options.clone() }
    }

    fn get(&self, url: &str, from: u64) -> std::result::Result<Response<ureq::Body>, AttemptError> {
        let mut request = self.agent.get(url);
        // Through a proxy, localhost would mean the proxy's machine, so the proxy is bypassed.
        if url
            .parse::<Uri>()
            .is_ok_and(|url| matches!(url.host(), Some("localhost" | "127.0.0.1" | "[::1]")))
        {
            request = request.config().proxy(None).build();
        }
        if from > 0 {
            request = request.header("Range", format!("bytes={from}-"));
        }
        request.call().map_err(transient)
    }

    /// `path` is below a base URL. An error shows no query, since that may hold a token.
    fn retrying<T>(
        &self,
        path: &str,
        stop: &Stop,
        mut attempt: impl FnMut(&str) -> std::result::Result<T, AttemptError>,
    ) -> Result<T> {
        let shown = path.split('?').next().unwrap_or(path);
        let (mut failures, mut cause) = (0, "no server is set".to_owned());
        for base in self.options.base_urls.iter().cycle() {
            stop.pause(self.options.retry_delay * failures.min(MAX_DELAY))?;
            let url = format!(
                "{}/{}",
                base.trim().trim_end_matches('/'),
                utf8_percent_encode(path, NOT_IN_URLS)
            );
            match attempt(&url) {
                Ok(done) => return Ok(done),
                Err(AttemptError::Fatal(error)) => return Err(error),
                Err(AttemptError::TransientWithProgress(why)) => cause = why,
                Err(AttemptError::Transient(why)) => (failures, cause) = (failures + 1, why),
            }
            if failures >= self.options.attempts.max(1) {
                cause = format!("{cause} (attempt {failures} of {failures})");
                break;
            }
        }
        Err(Error::Download { path: shown.to_owned(), cause })
    }

    /// With its bytes, for the cache.
    pub fn manifest(&self, build_id: &str) -> Result<(Manifest, Vec<u8>)> {
        let path = format!("{build_id}/BuildManifest-{}.txt", self.options.platform);
        self.retrying(&path, &Stop::default(), |url| {
            let response = self.get(url, 0)?;
            if response.status() != StatusCode::OK {
                return Err(transient(format!("the server answered {}", response.status())));
            }
            let bytes = response
                .into_body()
                .with_config()
                .limit(MAX_TEXT_BYTES)
                .read_to_vec()
                .map_err(transient)?;
            let manifest = Manifest::parse(&bytes).map_err(transient)?;
            match &manifest.build_id {
                Some(stated_id) if stated_id == build_id => Ok((manifest, bytes)),
                stated_id => Err(transient(format!(
                    "its $BUILD_ID is {}",
                    stated_id.as_deref().unwrap_or("missing")
                ))),
            }
        })
    }

    /// The place of a copy that was just checked. It is downloaded if there is none.
    pub fn file(
        &self,
        build_id: &str,
        file: &ManifestFile,
        cache: &Cache,
        stop: &Stop,
    ) -> Result<PathBuf> {
        if let Some(copy) = cache.copies(file).find(|copy| cache::is_valid(copy, file)) {
            return Ok(copy);
        }
        let (destination, partial) = (cache.complete_path(file), cache.partial_path(file));
        cache.add_to_manifest(file)?;
        cache::delete(&destination)?;
        let mut furthest = cache.bytes(file);
        self.retrying(&format!("{build_id}/{}", file.url.trim_start_matches('/')), stop, |url| {
            let outcome = self.complete(url, file, cache, stop);
            let (before, now) = (furthest, cache::size_of(&partial).unwrap_or(0));
            furthest = furthest.max(now);
            match outcome {
                Err(AttemptError::Transient(why)) if now > before => {
                    return Err(AttemptError::TransientWithProgress(why));
                }
                other => other?,
            }
            if !cache::is_valid(&partial, file) {
                cache::delete(&partial)?;
                let wrong = if now == file.size { "SHA-1" } else { "size" };
                return Err(transient(format!("its {wrong} is not that in the manifest")));
            }
            fs::rename(&partial, &destination).map_err(cannot_write(&destination))?;
            Ok(destination.clone())
        })
    }

    /// Downloads the rest of a partial file. It reads at most one byte past the listed size, which
    /// is enough to detect a file that is too long.
    fn complete(
        &self,
        url: &str,
        file: &ManifestFile,
        cache: &Cache,
        stop: &Stop,
    ) -> std::result::Result<(), AttemptError> {
        let path = cache.partial_path(file);
        let failed = cannot_write(&path);
        let mut out = OpenOptions::new().create(true).append(true).open(&path).map_err(&failed)?;
        let mut have = cache::size_of(&path).unwrap_or(0);
        if have >= file.size {
            return Ok(());
        }
        let response = self.get(url, have)?;
        let range = response.headers().get("Content-Range").and_then(|range| range.to_str().ok());
        match response.status() {
            StatusCode::PARTIAL_CONTENT
                if range.is_some_and(|range| range.starts_with(&format!("bytes {have}-"))) => {}
            status @ (StatusCode::OK
            | StatusCode::PARTIAL_CONTENT
            | StatusCode::RANGE_NOT_SATISFIABLE) => {
                (out, have) = (fs::File::create(&path).map_err(&failed)?, 0);
                if status != StatusCode::OK {
                    return Err(transient("the server did not send the part that was asked for"));
                }
            }
            status => return Err(transient(format!("the server answered {status}"))),
        }
        let (mut body, mut buffer) = (
            response.into_body().into_reader().take((file.size - have).saturating_add(1)),
            vec![0; 1 << 16],
        );
        while let count @ 1.. = body.read(&mut buffer).map_err(transient)? {
            out.write_all(&buffer[..count]).map_err(&failed)?;
            have += count as u64;
            stop.pause(Duration::ZERO)?;
        }
        if have < file.size {
            return Err(transient(format!("it ended after {have} of {} bytes", file.size)));
        }
        Ok(out.sync_all().map_err(&failed)?)
    }
}
