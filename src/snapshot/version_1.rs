//! Reads a snapshot of version 1: after the magic and the version, the BLAKE3 hash of all that follows,
//! an [`Identity`], and one [`Body`] compressed with zlib. These structs never change.

use serde::Deserialize;

use super::damaged;
use super::encoding::{decode, unpack};
use super::head::Identity;
use super::stored::Core;
use crate::caveat::Input;
use crate::manage::StoredInputs;
use crate::registry::StoredRegistry;
use crate::{Cause, Caveat, FormatError};

#[derive(Deserialize)]
struct Body {
    registry: StoredRegistry,
    inputs: StoredInputs,
    /// By package, or empty: shipped bytes, those of the winning copy, and its size without bulk data.
    stored: Vec<[Option<u64>; 3]>,
    byte_split: Option<[u64; 5]>,
    /// That figures are derived, and that the containers were stale.
    warnings: [Vec<String>; 2],
}

/// The head and the packed body, from what follows the version.
pub(super) fn head(bytes: &[u8]) -> Result<(Identity, &[u8]), FormatError> {
    let hashed =
        bytes.split_first_chunk::<32>().filter(|(hash, rest)| blake3::hash(rest) == **hash);
    decode(hashed.ok_or_else(damaged)?.1)
}

pub(super) fn core(bytes: &[u8]) -> Result<Core, FormatError> {
    let Body { mut registry, inputs, stored, byte_split, warnings } =
        decode(&unpack(head(bytes)?.1)?)?.0;
    let [derived, stale] = warnings;
    let disagreement = Vec::from_iter(
        stale.first().map(|_| "the containers and the registry disagree".to_owned()),
    );
    let gaps = [Vec::new(), disagreement, Vec::new(), Vec::new()];
    let notes = super::version_3::Notes { is_as_stored: false, derived, stale, gaps }.into();
    Ok(Core {
        assets: registry.load_assets()?,
        registry,
        inputs: inputs.into(),
        shipped: stored.iter().map(|sizes| sizes[0].zip(sizes[1])).collect(),
        without_bulk: stored.iter().map(|sizes| sizes[2]).collect(),
        containers: byte_split.map(|split| (split, None)),
        left_out: Vec::new(),
        notes,
    })
}

/// Version 1 does not say whether its containers were all there, nor what those of each chunk took.
/// A later snapshot that was made from one lacks the same.
pub(super) fn without_container_totals() -> Caveat {
    let message = "This older snapshot does not hold the sizes of whole containers, so its shipped totals may be too low. Make a new one from the build.";
    Caveat::new(Cause::NotInSnapshot, message).limiting(&[Input::ContainerTotals])
}

/// A file from its encoded head and body.
#[cfg(any(test, fuzzing))]
pub(super) fn seal(head: &[u8], body: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut packer = flate2::write::ZlibEncoder::new(head.to_vec(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, body)?;
    let rest = packer.finish()?;
    Ok([super::sections::MAGIC, &1_u32.to_le_bytes()[..], blake3::hash(&rest).as_bytes(), &rest]
        .concat())
}

/// The encoded head and body of a sound file.
#[cfg(test)]
pub(crate) fn unseal(file: &[u8]) -> [Vec<u8>; 2] {
    let packed = head(&file[12..]).unwrap().1;
    [file[44..file.len() - packed.len()].to_vec(), unpack(packed).unwrap()]
}
