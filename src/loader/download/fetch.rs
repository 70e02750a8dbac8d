//! Gets a manifest or one file over HTTP, with resuming and retries.

use std::fs::{self, OpenOptions};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::Agent;
use ureq::http::{Response, StatusCode, Uri};

use super::cache::{self, Cache, cannot_write};
use super::{DownloadOptions, Manifest, ManifestFile};
use crate::loader::lock;
use crate::mount::MAX_TEXT_BYTES;
use crate::{Error, Result};

const MAX_DELAY: u32 = 12;
const NOT_IN_URLS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'`');

/// Stops a download, in a pause too.
#[derive(Debug, Default)]
pub(super) struct Stop(Mutex<bool>, Condvar);

impl Stop {
    pub fn raise(&self) {
        *lock(&self.0) = true;
        self.1.notify_all();
    }

    pub fn pause(&self, length: Duration) -> Result<()> {
        let waited = self.1.wait_timeout_while(lock(&self.0), length, |is_raised| !*is_raised);
        if *waited.unwrap_or_else(PoisonError::into_inner).0 {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}

enum Setback {
    /// Another attempt may do better.
    Passing(String),
    /// The same, and this one got further than any before.
    Advanced(String),
    Final(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

fn passing(cause: impl ToString) -> Setback {
    Setback::Passing(cause.to_string())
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

    fn get(&self, url: &str, from: u64) -> std::result::Result<Response<ureq::Body>, Setback> {
        let mut request = self.agent.get(url);
        // A proxy's own machine is not the one that is meant.
        if url
            .parse::<Uri>()
            .is_ok_and(|url| matches!(url.host(), Some("localhost" | "127.0.0.1" | "[::1]")))
        {
            request = request.config().proxy(None).build();
        }
        if from > 0 {
            request = request.header("Range", format!("bytes={from}-"));
        }
        request.call().map_err(passing)
    }

    /// `path` is below a base URL. An error shows no query, since that may hold a token.
    fn retrying<T>(
        &self,
        path: &str,
        stop: &Stop,
        mut attempt: impl FnMut(&str) -> std::result::Result<T, Setback>,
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
                Err(Setback::Final(error)) => return Err(error),
                Err(Setback::Advanced(why)) => cause = why,
                Err(Setback::Passing(why)) => (failures, cause) = (failures + 1, why),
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
                return Err(passing(format!("the server answered {}", response.status())));
            }
            let bytes = response
                .into_body()
                .with_config()
                .limit(MAX_TEXT_BYTES)
                .read_to_vec()
                .map_err(passing)?;
            let manifest = Manifest::parse(&bytes).map_err(passing)?;
            match &manifest.build_id {
                Some(own) if own == build_id => Ok((manifest, bytes)),
                own => Err(passing(format!(
                    "its $BUILD_ID is {}",
                    own.as_deref().unwrap_or("missing")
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
        if let Some(copy) = cache.copies(file).find(|copy| cache::is_sound(copy, file)) {
            return Ok(copy);
        }
        let (whole, partial) = (cache.whole(file), cache.partial(file));
        cache.admit(file)?;
        cache::delete(&whole)?;
        let mut furthest = cache.bytes(file);
        self.retrying(&format!("{build_id}/{}", file.url.trim_start_matches('/')), stop, |url| {
            let outcome = self.complete(url, file, cache, stop);
            let (before, now) = (furthest, cache::size_of(&partial).unwrap_or(0));
            furthest = furthest.max(now);
            match outcome {
                Err(Setback::Passing(why)) if now > before => return Err(Setback::Advanced(why)),
                other => other?,
            }
            if !cache::is_sound(&partial, file) {
                cache::delete(&partial)?;
                let wrong = if now == file.size { "SHA-1" } else { "size" };
                return Err(passing(format!("its {wrong} is not that in the manifest")));
            }
            fs::rename(&partial, &whole).map_err(cannot_write(&whole))?;
            Ok(whole.clone())
        })
    }

    /// Adds what the partial file lacks. It takes at most one byte too many, which is enough to tell.
    fn complete(
        &self,
        url: &str,
        file: &ManifestFile,
        cache: &Cache,
        stop: &Stop,
    ) -> std::result::Result<(), Setback> {
        let path = cache.partial(file);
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
                    return Err(passing("the server did not send the part that was asked for"));
                }
            }
            status => return Err(passing(format!("the server answered {status}"))),
        }
        let (mut body, mut buffer) = (
            response.into_body().into_reader().take((file.size - have).saturating_add(1)),
            vec![0; 1 << 16],
        );
        while let count @ 1.. = body.read(&mut buffer).map_err(passing)? {
            out.write_all(&buffer[..count]).map_err(&failed)?;
            have += count as u64;
            stop.pause(Duration::ZERO)?;
        }
        if have < file.size {
            return Err(passing(format!("it ended after {have} of {} bytes", file.size)));
        }
        Ok(out.sync_all().map_err(&failed)?)
    }
}
