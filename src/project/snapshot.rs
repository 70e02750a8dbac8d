//! One small file that opens like the build that it was made from. This is the only use of bincode.
//!
//! A snapshot is [`MAGIC`], a `u32` version, the BLAKE3 hash of all that follows, a [`Head`], and a
//! [`Body`] compressed with zlib. Change these structs only with a new version and a migration:
//! `tests/fixtures/snapshot-v1.cookscope` must always open.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bincode::error::DecodeError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::content::{Content, Stored};
use super::info::Storage;
use super::{Build, BuildInfo, BuildKind, Warning, WarningKind};
use crate::manage::InputsImage;
use crate::mount::{ByteSplit, FileSystem, MountEngine, path};
use crate::registry::{Image, LoadSizes, Registry};
use crate::{Error, FormatError, Progress, Result, save};

pub(crate) const EXTENSION: &str = "cookscope";
const MAGIC: &[u8; 8] = b"CKSCSNAP";
const VERSION: u32 = 1;
/// For the file, and for its body once that is unpacked.
const LARGEST: usize = u32::MAX as usize;
/// How many times its packed size a body may have. Real ones have less than 30.
const MOST_GROWTH: usize = 200;
/// How far the start of a body may run ahead of that. It has 8 zeros for each name.
const HEAD_START: u64 = 96 << 20;
/// How much is packed or unpacked between two looks at the growth.
const STEP: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Head {
    project: String,
    id: String,
    platform: String,
    /// Such as `release 1.0`.
    kind: String,
    is_dlc: bool,
    is_development: bool,
    registry_version: Option<u32>,
    /// Seconds since 1970.
    modified: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Body {
    registry: Image,
    inputs: InputsImage,
    /// By package, or empty: shipped bytes, those of the winning copy, and its size without bulk data.
    stored: Vec<[Option<u64>; 3]>,
    byte_split: Option<[u64; 5]>,
    /// That figures are derived, and that the containers were stale.
    warnings: [Vec<String>; 2],
}

const KEPT_WARNINGS: [WarningKind; 2] = [WarningKind::Derived, WarningKind::Stale];

fn encode(value: &impl Serialize) -> std::io::Result<Vec<u8>> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).map_err(std::io::Error::other)
}

/// Also returns what follows the value.
fn decode<T: DeserializeOwned>(bytes: &[u8]) -> std::result::Result<(T, &[u8]), FormatError> {
    fn within<T: DeserializeOwned, const LIMIT: usize>(
        bytes: &[u8],
    ) -> std::result::Result<(T, usize), DecodeError> {
        bincode::serde::decode_from_slice(bytes, bincode::config::standard().with_limit::<LIMIT>())
    }
    // A stated length is allocated before it is read, so the limit, which has to be a constant, follows
    // the size. It counts a number as 8 bytes where the file may have 1.
    let decoded = match bytes.len() {
        ..=0xF_FFFF => within::<T, { 1 << 23 }>(bytes),
        0x10_0000..=0xFF_FFFF => within::<T, { 1 << 27 }>(bytes),
        _ => within::<T, LARGEST>(bytes),
    };
    let (value, length) = decoded
        .map_err(|error| FormatError::refused(format!("the snapshot is damaged ({error})")))?;
    Ok((value, &bytes[length..]))
}

fn unpack_limit(packed: &[u8]) -> usize {
    packed.len().saturating_mul(MOST_GROWTH).clamp(16 << 20, LARGEST)
}

/// Lets a file that would pass the limit be refused long before it has.
fn is_on_course(packed: u64, unpacked: u64) -> bool {
    unpacked <= HEAD_START + packed * MOST_GROWTH as u64
}

/// A body that packs better than the reader allows is stored as it is.
fn pack(body: &[u8]) -> std::io::Result<Vec<u8>> {
    let with = |level| -> std::io::Result<_> {
        let (mut packer, mut fits) = (flate2::write::ZlibEncoder::new(Vec::new(), level), true);
        for piece in body.chunks(STEP) {
            packer.write_all(piece)?;
            fits &= is_on_course(packer.total_out(), packer.total_in() + 2 * STEP as u64);
        }
        Ok((packer.finish()?, fits))
    };
    match with(flate2::Compression::new(3))? {
        (packed, true) if body.len() < unpack_limit(&packed) => Ok(packed),
        _ => Ok(with(flate2::Compression::none())?.0),
    }
}

fn unpack(packed: &[u8]) -> std::result::Result<Vec<u8>, FormatError> {
    let (mut unpacker, mut body) = (flate2::bufread::ZlibDecoder::new(packed), Vec::new());
    while body.len() < unpack_limit(packed)
        && is_on_course(unpacker.total_in(), unpacker.total_out())
    {
        match unpacker.by_ref().take(STEP as u64).read_to_end(&mut body) {
            Ok(..STEP) if body.len() < unpack_limit(packed) => return Ok(body),
            Ok(_) => {}
            Err(error) => {
                return Err(FormatError::refused(format!("the snapshot is damaged ({error})")));
            }
        }
    }
    Err(FormatError::refused(format!(
        "it unpacks to more than the limit of {MOST_GROWTH} times its size"
    )))
}

/// The file, from its encoded head and body.
pub(crate) fn seal(head: &[u8], body: &[u8]) -> std::io::Result<Vec<u8>> {
    let rest = [head, &pack(body)?].concat();
    Ok([MAGIC, &VERSION.to_le_bytes()[..], blake3::hash(&rest).as_bytes(), &rest].concat())
}

fn after_magic(bytes: &[u8]) -> std::result::Result<&[u8], FormatError> {
    crate::format::text::refuse_lfs_pointer(bytes)?;
    bytes.strip_prefix(MAGIC).ok_or_else(|| FormatError::refused("it is not a cookscope snapshot"))
}

fn checked(bytes: &[u8]) -> std::result::Result<(Head, &[u8]), FormatError> {
    let rest = after_magic(bytes)?;
    let damaged = || {
        FormatError::refused(
            "the snapshot is damaged or cut short: it does not match its checksum. Make it again",
        )
    };
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(FormatError::refused(format!(
            "it has snapshot version {version}, and this cookscope reads version {VERSION}"
        )));
    }
    let (_, rest) = rest
        .split_first_chunk::<32>()
        .filter(|(hash, rest)| blake3::hash(rest) == **hash)
        .ok_or_else(damaged)?;
    decode(rest)
}

pub(super) fn is_snapshot(files: &FileSystem, file: &str) -> bool {
    path::has_extension(file, EXTENSION)
        || files
            .open(file)
            .and_then(|file| file.read_start(MAGIC.len()))
            .is_ok_and(|start| start == MAGIC)
}

/// The project's name, and its one build.
pub(super) fn describe(
    files: &FileSystem,
    file: String,
    progress: &Progress,
) -> Result<(String, BuildInfo)> {
    let handle = files.open(&file)?;
    // A huge file of another kind is refused without being read.
    after_magic(&handle.read_start(64)?).map_err(handle.refused())?;
    let head =
        checked(&handle.read_all(LARGEST as u64, false, progress)?).map_err(handle.refused())?.0;
    let info = BuildInfo {
        id: head.id,
        platform: head.platform,
        kind: BuildKind::Snapshot,
        variant: Some(head.kind),
        path: handle.name(),
        has_registry_file: head.registry_version.is_some(),
        is_development: head.is_development,
        registry_version: head.registry_version,
        containers: 0,
        modified: head
            .modified
            .and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))),
        registry: None,
        folder: path::folder(&file).to_owned(),
        storage: Storage::Snapshot { file, of_dlc: head.is_dlc },
    };
    Ok((head.project, info))
}

pub(super) fn read(
    files: &FileSystem,
    file: &str,
    mounts: MountEngine,
    progress: &Progress,
) -> Result<Content> {
    let file = files.open(file)?;
    progress.begin("Reading the snapshot", file.size)?;
    let bytes = file.read_all(LARGEST as u64, false, progress)?;
    let open = || {
        let Body { registry, inputs, stored, byte_split, warnings } =
            decode(&unpack(checked(&bytes)?.1)?)?.0;
        Ok((Arc::new(Registry::from_image(registry)?), inputs, stored, byte_split, warnings))
    };
    let (registry, inputs, stored, byte_split, warnings) = open().map_err(file.refused())?;
    let warnings = KEPT_WARNINGS
        .into_iter()
        .zip(warnings)
        .flat_map(|(kind, all)| all.into_iter().map(move |text| Warning::new(kind, text)));
    let split = |[packages, shaders, other, indexes, padding]: [u64; 5]| ByteSplit {
        packages,
        shaders,
        other,
        indexes,
        padding,
    };
    Ok(Content {
        load_sizes: Arc::new(LoadSizes::new(
            registry.clone(),
            stored.iter().map(|own| own[2]).collect(),
        )),
        registry,
        mounts,
        stored: stored
            .iter()
            .map(|own| own[0].zip(own[1]).map(|(shipped, winning)| Stored { shipped, winning }))
            .collect(),
        registry_files: vec![file.name()],
        own_file: Some(file),
        label_assets: Arc::default(),
        warnings: warnings.collect(),
        snapshot: Some((inputs.into(), byte_split.map(split))),
    })
}

impl Build {
    /// Writes a snapshot, which [`Project::discover`](super::Project::discover) opens like this build
    /// without its files. Of the settings it keeps only the keys that cookscope reads. A what-if and
    /// hooks are not kept.
    pub fn save_snapshot(&self, project: &str, path: impl AsRef<Path>) -> Result<()> {
        let [head, body] = self.snapshot_parts(project)?;
        save::save(path.as_ref(), |out| out.write_all(&seal(&head, &body)?))
    }

    /// The head and the body, encoded.
    pub(crate) fn snapshot_parts(&self, project: &str) -> Result<[Vec<u8>; 2]> {
        let (info, content) = (self.info(), &self.content);
        let head = Head {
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
        let stored = self.registry().packages().zip(&content.stored).map(|(package, stored)| {
            [
                stored.map(|own| own.shipped),
                stored.map(|own| own.winning),
                content.load_sizes.own(package),
            ]
        });
        let of_kind = |kind| {
            content
                .warnings
                .iter()
                .filter(|own| own.kind() == kind)
                .map(Warning::to_string)
                .collect()
        };
        let body = Body {
            registry: self.registry().image(),
            inputs: self.management().inputs_image(),
            stored: stored.collect(),
            byte_split: self.byte_split().map(|split| split.parts().map(|(_, bytes)| bytes)),
            warnings: KEPT_WARNINGS.map(of_kind),
        };
        let too_large = || Error::Refused {
            path: info.path.clone(),
            cause: "it is too large for a snapshot".to_owned(),
        };
        let body = encode(&body).ok().filter(|body| body.len() < LARGEST);
        encode(&head).ok().zip(body).map(Into::into).ok_or_else(too_large)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_that_unpacks_out_of_proportion_is_refused_long_before_its_end() {
        // Pieces that end in a full flush can be repeated, which makes 4 GB of zeros quickly.
        let (mut packer, mut piece) =
            (flate2::Compress::new(flate2::Compression::best(), false), Vec::with_capacity(STEP));
        packer.compress_vec(&vec![0; STEP], &mut piece, flate2::FlushCompress::Full).unwrap();
        let bomb = [&[0x78, 0x9C], &piece.repeat(4000)[..]].concat();
        let peak = allocation_counter::measure(|| {
            assert!(unpack(&bomb).unwrap_err().to_string().contains("200 times"))
        })
        .bytes_max;
        assert!(peak < 256 << 20, "{peak} bytes");
    }
}
