//! Downloads from a loopback server that each test starts, and that misbehaves to order.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use sha1::{Digest, Sha1};

use super::*;
use crate::fixture::{self, Cook};
use crate::loader::{LoadOptions, LoadState, PackageSource, StreamableManager};
use crate::manage::Mode;
use crate::mount::MountEngine;
use crate::name::PrimaryAssetId;

enum Fault {
    CutAfter(usize),
    FlipAByte,
    TooLong,
    IgnoreRange,
    Status(u16),
    Silence,
    WaitFor(mpsc::Receiver<()>),
}

#[derive(Default)]
struct Site {
    files: HashMap<String, Vec<u8>>,
    /// One for each of the next requests for a pak.
    faults: VecDeque<Fault>,
    /// Each request for a pak, as `name from`.
    log: Vec<String>,
}

struct Setup {
    site: Arc<Mutex<Site>>,
    options: DownloadOptions,
    mounts: SharedMounts,
    folder: tempfile::TempDir,
}

fn answer(mut stream: TcpStream, site: &Mutex<Site>) -> std::io::Result<()> {
    let lines: Vec<String> = BufReader::new(&stream)
        .lines()
        .map_while(|line| line.ok().filter(|line| !line.is_empty()))
        .collect();
    let path = lines[0].split(' ').nth(1).unwrap();
    let range = lines.iter().find_map(|line| {
        line.to_lowercase().strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok()
    });
    let (mut from, mut site) = (range.unwrap_or(0), site.lock());
    let (mut body, is_pak) =
        (site.files.get(path).cloned().unwrap_or_default(), path.ends_with(".pak"));
    site.log.extend(is_pak.then(|| format!("{} {from}", path.rsplit('/').next().unwrap())));
    let (fault, mut status) = (
        is_pak.then(|| site.faults.pop_front()).flatten(),
        if body.is_empty() { 404 } else { 200 },
    );
    drop(site);
    match &fault {
        Some(Fault::FlipAByte) => body[100] ^= 1,
        Some(Fault::TooLong) => body.extend([0; 5000]),
        Some(Fault::IgnoreRange) => from = 0,
        Some(Fault::Status(code)) => status = *code,
        Some(Fault::Silence) => return std::io::copy(&mut stream, &mut std::io::sink()).map(drop),
        Some(Fault::WaitFor(gate)) => drop(gate.recv()),
        _ => {}
    }
    let range = if from > 0 {
        format!("Content-Range: bytes {from}-{}/{}\r\n", body.len() - 1, body.len())
    } else {
        String::new()
    };
    let (status, body) = (if from > 0 && status == 200 { 206 } else { status }, &body[from..]);
    write!(
        stream,
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{range}\r\n",
        body.len()
    )?;
    stream.write_all(if let Some(Fault::CutAfter(count)) = fault { &body[..count] } else { body })
}

/// A pak with the map `/Game/Maps/<map>`, whose exports are `text`.
fn pak(map: &str, text: &str) -> Vec<u8> {
    let (header, stem) = (
        fixture::cooked(&format!("/Game/Maps/{map}"), "World", &[]),
        format!("Game/Content/Maps/{map}"),
    );
    fixture::pak("", &[(&format!("{stem}.umap"), header), (&format!("{stem}.uexp"), text.into())]).1
}

fn line(name: &str, chunk: i32, bytes: &[u8]) -> String {
    format!(
        "{name}\t{}\tSHA1:{}\t{chunk}\t/Windows/{name}\n",
        bytes.len(),
        hex::encode_upper(Sha1::digest(bytes))
    )
}

impl Setup {
    /// The build `One` has Arena in chunk 1 and Docks in chunk 2.
    fn new() -> Self {
        let (listener, site) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Site>>::default());
        let (folder, served) = (tempfile::tempdir().unwrap(), site.clone());
        let mut options = DownloadOptions::new(
            folder.path(),
            "Windows",
            vec![format!("http://{}/cdn/", listener.local_addr().unwrap())],
        );
        (options.retry_delay, options.attempts) = (Duration::ZERO, 3);
        thread::spawn(move || {
            for (stream, site) in listener.incoming().flatten().zip(std::iter::repeat(served)) {
                thread::spawn(move || answer(stream, &site));
            }
        });
        let setup = Self {
            site,
            options,
            mounts: SharedMounts::new(MountEngine::new("Game", &Default::default())),
            folder,
        };
        setup.publish(
            "One",
            &[("a.pak", 1, pak("Arena", "old")), ("d.pak", 2, pak("Docks", "old"))],
        );
        setup
    }

    fn publish(&self, build: &str, files: &[(&str, i32, Vec<u8>)]) {
        let (mut site, mut text) =
            (self.site.lock(), format!("$NUM_ENTRIES = {}\n$BUILD_ID = {build}\n", files.len()));
        for (name, chunk, bytes) in files {
            text.push_str(&line(name, *chunk, bytes));
            site.files.insert(
                format!("/cdn/{build}/Windows/{}", name.replace(' ', "%20")),
                bytes.clone(),
            );
        }
        site.files.insert(format!("/cdn/{build}/BuildManifest-Windows.txt"), text.into());
    }

    fn start(&self, faults: impl IntoIterator<Item = Fault>) -> ChunkDownloader {
        self.site.lock().faults = faults.into_iter().collect();
        let downloader = ChunkDownloader::new(self.mounts.clone(), &self.options).unwrap();
        downloader.update_build("One").unwrap();
        downloader
    }

    fn log(&self) -> String {
        std::mem::take(&mut self.site.lock().log).join(", ")
    }

    fn exports(&self, map: &str) -> Option<String> {
        let package = self.mounts.read(&format!("/Game/Maps/{map}")).unwrap()?;
        Some(String::from_utf8_lossy(&package.bytes[package.header_size?..]).into_owned())
    }

    fn cached(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join("PakCache").join(name)
    }
}

#[test]
fn a_chunk_is_downloaded_mounted_and_then_found_in_the_cache_without_a_server() {
    let mut setup = Setup::new();
    let downloader = setup.start([]);
    assert_eq!(
        [1, 7].map(|chunk| downloader.status(chunk)),
        [ChunkStatus::Remote, ChunkStatus::Unknown]
    );
    let ((sender, called), transfer) = (mpsc::channel(), downloader.download(&[1], 0));
    transfer.on_complete(move |succeeded| sender.send(succeeded).unwrap());
    transfer.wait().unwrap();
    assert_eq!(
        (downloader.status(1), setup.exports("Arena"), called.try_recv().ok()),
        (ChunkStatus::Cached, None, None)
    );
    downloader.tick();
    assert_eq!(called.try_recv(), Ok(true));
    assert!(downloader.mount(&[7]).wait().unwrap_err().to_string().contains("\"7\""));

    drop(downloader);
    setup.options.base_urls.clear();
    let downloader = ChunkDownloader::new(setup.mounts.clone(), &setup.options).unwrap();
    downloader.load_cached_build().unwrap();
    downloader.mount(&[1]).wait().unwrap();
    assert_eq!(
        (downloader.status(1), setup.exports("Arena"), setup.log()),
        (ChunkStatus::Mounted, Some("old".into()), "a.pak 0".into())
    );
    assert!(downloader.mount(&[2]).wait().unwrap_err().to_string().contains("no server"));
}

#[test]
fn a_download_that_is_cut_off_resumes_even_after_a_restart() {
    let setup = Setup::new();
    let cuts = [100, 50, 25, 25].map(Fault::CutAfter);
    let downloader = setup.start(cuts.into_iter().chain([503; 3].map(Fault::Status)));
    assert!(downloader.mount(&[1]).wait().unwrap_err().to_string().contains("503"));
    assert_eq!(
        setup.log(),
        "a.pak 0, a.pak 100, a.pak 150, a.pak 175, a.pak 200, a.pak 200, a.pak 200"
    );
    assert_eq!(downloader.status(1), ChunkStatus::Partial);

    drop(downloader);
    setup.start([]).mount(&[1]).wait().unwrap();
    assert_eq!((setup.log(), setup.exports("Arena")), ("a.pak 200".into(), Some("old".into())));

    setup.start([Fault::CutAfter(100), Fault::IgnoreRange]).mount(&[2]).wait().unwrap();
    assert_eq!(
        (setup.log(), setup.exports("Docks")),
        ("d.pak 0, d.pak 100".into(), Some("old".into()))
    );
}

#[test]
fn a_corrupt_file_is_never_mounted_and_the_retries_end() {
    let mut setup = Setup::new();
    let downloader = setup.start([Fault::FlipAByte, Fault::TooLong, Fault::FlipAByte]);
    let error = downloader.mount(&[1]).wait().unwrap_err().to_string();
    assert_eq!(
        error,
        "cannot download One/Windows/a.pak: its SHA-1 is not that in the manifest (attempt 3 of 3)"
    );
    assert_eq!(
        (downloader.status(1), setup.mounts.engine().mounts().len()),
        (ChunkStatus::Remote, 0)
    );
    assert_eq!(setup.log(), "a.pak 0, a.pak 0, a.pak 0");

    // Damage in the cache is found by the check before mounting, or on request.
    downloader.download(&[1], 0).wait().unwrap();
    downloader.download(&[2], 0).wait().unwrap();
    for name in ["a.pak", "d.pak"] {
        std::fs::write(
            setup.cached(name),
            pak(if name == "a.pak" { "Arena" } else { "Docks" }, "bad"),
        )
        .unwrap();
    }
    downloader.mount(&[1]).wait().unwrap();
    assert_eq!(
        (setup.exports("Arena"), setup.log()),
        (Some("old".into()), "a.pak 0, d.pak 0, a.pak 0".into())
    );
    assert_eq!(
        (downloader.validate_cache().unwrap(), downloader.status(2)),
        (1, ChunkStatus::Remote)
    );

    (setup.options.timeout, setup.options.attempts) = (Duration::from_millis(500), 1);
    assert!(
        setup
            .start([Fault::Silence])
            .mount(&[2])
            .wait()
            .unwrap_err()
            .to_string()
            .contains("timeout")
    );
}

#[test]
fn a_new_build_keeps_what_is_the_same_and_replaces_the_rest() {
    let setup = Setup::new();
    let downloader = setup.start([]);
    downloader.mount(&[1, 2]).wait().unwrap();
    setup.log();
    setup.publish(
        "Two",
        &[
            ("a.pak", 1, pak("Arena", "old")),
            ("d fix.pak", 2, pak("Docks", "first")),
            ("d.pak", 2, pak("Docks", "new")),
        ],
    );
    assert!(downloader.update_build("Three").unwrap_err().to_string().contains("404"));
    assert_eq!(downloader.status(2), ChunkStatus::Mounted);

    downloader.update_build("Two").unwrap();
    assert_eq!(
        [1, 2].map(|chunk| downloader.status(chunk)),
        [ChunkStatus::Mounted, ChunkStatus::Remote]
    );
    assert_eq!((setup.exports("Docks"), setup.cached("d.pak").exists()), (None, false));
    downloader.download(&[2], 0).wait().unwrap();
    assert_eq!((downloader.flush_cache().unwrap(), setup.cached("a.pak").exists()), (2, true));
    downloader.mount(&[2]).wait().unwrap();
    assert_eq!(setup.exports("Docks").unwrap(), "first");
    assert!(!setup.log().contains("a.pak"));
}

#[test]
fn strays_are_deleted_and_embedded_files_need_no_download() {
    let mut setup = Setup::new();
    let arena = pak("Arena", "old");
    let game = fixture::on_disk(vec![
        ("EmbeddedManifest.txt".into(), line("a.pak", -1, &arena).into()),
        ("a.pak".into(), arena),
    ]);
    setup.options.embedded = Some(game.path().to_owned());
    drop(setup.start([]));
    ["stray.pak", "notes.txt"]
        .iter()
        .for_each(|name| std::fs::write(setup.cached(name), "x").unwrap());
    setup.start([]).mount(&[1]).wait().unwrap();
    assert_eq!((setup.exports("Arena"), setup.log()), (Some("old".into()), String::new()));
    assert_eq!(["stray.pak", "notes.txt"].map(|name| setup.cached(name).exists()), [false, true]);
}

#[test]
fn a_load_stalls_until_its_chunk_is_there_and_higher_priorities_download_first() {
    let mut setup = Setup::new();
    setup.options.parallel = 1;
    setup.publish(
        "One",
        &[
            ("a.pak", 1, pak("Arena", "old")),
            ("d.pak", 2, pak("Docks", "old")),
            ("x.pak", 3, pak("X", "")),
        ],
    );
    let (open, gate) = mpsc::channel();
    let downloader = setup.start([Fault::WaitFor(gate)]);
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Arena", "World", 1)
        .chunks(&[9, 1])
        .add("/Game/Maps/Lost", "World", 1)
        .chunks(&[9]);
    let assets =
        cook.open(Mode::Auto).asset_manager(StreamableManager::new(setup.mounts.clone(), 1));
    assets.set_installer(downloader.clone());

    let (first, last) = (downloader.download(&[3], 9), downloader.download(&[2], 0));
    let ids = ["Arena", "Lost"].map(|map| PrimaryAssetId::new("Map", &format!("/Game/Maps/{map}")));
    let handle = assets.load(&ids, &[], LoadOptions::new().priority(5));
    assert_eq!(assets.streamable().residency().handles[0].state, LoadState::Stalled);
    assert_eq!((downloader.status(1), first.progress().0), (ChunkStatus::Downloading, 0));
    open.send(()).unwrap();
    assert_eq!(handle.wait(), LoadState::Complete);
    assert!(
        assets.object(&ids[0]).is_some() && handle.warnings()[0].contains("none of its chunks")
    );
    last.wait().unwrap();
    assert_eq!(setup.log(), "x.pak 0, a.pak 0, d.pak 0");
}

#[test]
fn a_manifest_reads_as_people_write_it_and_cannot_name_a_file_outside_the_cache() {
    let text = "$NUM_ENTRIES = 1\r\n\r\n$BUILD_ID = R 1\r\nnonsense\r\npak 1.pak\t\t16147  \tver 1\t1001 \t/Windows/pak 1.pak\r\n";
    let utf16: Vec<u8> = ['\u{feff}' as u16]
        .into_iter()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [text.as_bytes(), format!("\u{feff}{text}").as_bytes(), &utf16] {
        let Manifest { build_id, files, warnings } = Manifest::parse(bytes).unwrap();
        let file = ManifestFile {
            name: "pak 1.pak".into(),
            size: 16147,
            version: "ver 1".into(),
            chunk: 1001,
            url: "/Windows/pak 1.pak".into(),
        };
        assert_eq!((build_id.as_deref(), files, warnings.len()), (Some("R 1"), vec![file], 1));
    }
    let refusal = |text: &str| Manifest::parse(text.as_bytes()).unwrap_err().to_string();
    assert!(refusal(&text.replace("= 1", "= 2")).contains("line 4"));
    for name in [
        "../a.pak",
        "..\\a.pak",
        "/tmp/a.pak",
        "C:a.pak",
        "..",
        "NUL.pak",
        "LocalManifest.txt",
        "a.pak.part",
    ] {
        assert!(refusal(&format!("{name}\t1\tv\t1\t/a")).contains("line 1"), "{name}");
    }
    assert!(
        refusal("a.pak\t1\tv\t1\t/%2E%2e/a").contains("URL")
            && refusal("a.pak\t1\tSHA1:12\t1\t/a").contains("SHA1")
    );
    assert!(refusal("a.pak\t1\tv\t1\t/a\nA.pak\t1\tv\t2\t/b").contains("twice"));
}

#[test]
fn a_deployments_own_servers_go_before_the_general_ones() {
    let ini = "[/Script/Plugins.ChunkDownloader]\n+CdnBaseUrls=http://a/x\n[/Script/Plugins.ChunkDownloader Live]\n+CdnBaseUrls=\"http://b:80\"\n+CdnBaseUrls=http://c\n";
    assert_eq!(DownloadOptions::base_urls_in(ini, "Live"), ["http://b:80", "http://c"]);
    assert_eq!(DownloadOptions::base_urls_in(ini, "Test"), ["http://a/x"]);
}
