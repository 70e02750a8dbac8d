//! Reads, decrypts, decompresses and checks the blocks of a file, for paks and IoStore alike.

use std::ops::Range;

use sha1::{Digest, Sha1};

use crate::format::compression::{self, NONE};
use crate::format::crypto::{Cipher, Key, padded};
use crate::mount::disk::{Handle, Reader};
use crate::{Error, FormatError, Result};

/// Receives a file's bytes piece by piece.
pub(in crate::mount) type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// How much of an uncompressed file is read at a time.
pub(super) const PLAIN_STEP: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Block<'a> {
    pub data_file: &'a Handle,
    pub offset: u64,
    /// Without the padding that encryption adds.
    pub stored_size: u64,
    pub size: u64,
    pub method: &'a str,
    pub cipher: Option<Cipher>,
}

/// What a stored hash may cover. Engine versions and other packers differ.
#[derive(Clone, Copy, Debug)]
pub(super) enum Checksum {
    /// SHA-1 of this many bytes as they lie on disk.
    Stored(u64),
    Sha1,
    Blake3,
}

/// Some blocks, and the part of their content that is wanted.
pub(super) struct BlockReader<'a> {
    pub blocks: Vec<Block<'a>>,
    pub wanted: Range<u64>,
    pub key: Option<Key>,
    /// Names the file, for errors.
    pub name: &'a dyn Fn() -> String,
}

impl BlockReader<'_> {
    pub fn damaged(&self, offset: u64, cause: String) -> Error {
        Error::Format { path: (self.name)(), source: FormatError::damaged("data", offset, cause) }
    }

    /// Reads for `sink`, then compares `hash` with each kind in turn. A hash of zeros is not set.
    pub fn run_checked(&self, hash: [u8; 20], kinds: [Checksum; 2], sink: Sink<'_>) -> Result<()> {
        if hash == [0; 20] {
            return self.run(sink);
        }
        if self.digest(kinds[0], sink)? == hash || self.digest(kinds[1], &mut |_| Ok(()))? == hash {
            return Ok(());
        }
        Err(self.damaged(
            self.blocks.first().map_or(0, |block| block.offset),
            "it does not match its hash".to_owned(),
        ))
    }

    fn digest(&self, kind: Checksum, sink: Sink<'_>) -> Result<[u8; 20]> {
        let (mut sha1, mut blake3) = (Sha1::new(), blake3::Hasher::new());
        match kind {
            Checksum::Stored(mut left) => {
                let mut on_disk = |bytes: &[u8]| {
                    let taken = left.min(bytes.len() as u64);
                    sha1.update(&bytes[..taken as usize]);
                    left -= taken;
                };
                self.decode(&mut on_disk, sink)?
            }
            Checksum::Sha1 => self.run(&mut |bytes| sink(bytes).map(|()| sha1.update(bytes)))?,
            Checksum::Blake3 => {
                self.run(&mut |bytes| sink(bytes).map(|()| _ = blake3.update(bytes)))?;
                return Ok(std::array::from_fn({
                    let hash = blake3.finalize();
                    move |at| hash.as_bytes()[at]
                }));
            }
        }
        Ok(sha1.finalize().into())
    }

    pub fn run(&self, sink: Sink<'_>) -> Result<()> {
        self.decode(&mut |_| {}, sink)
    }

    fn decode(&self, on_disk: &mut dyn FnMut(&[u8]), sink: Sink<'_>) -> Result<()> {
        let (mut position, mut decoded) = (0_u64, Vec::new());
        for run in self.blocks.chunk_by(|a, b| std::ptr::eq(a.data_file, b.data_file)) {
            let mut reader = run[0].data_file.reader();
            for block in run {
                let stored = self.fetch(&mut reader, block, on_disk)?;
                let content = if block.method == NONE {
                    stored.get(..block.size as usize).ok_or_else(|| {
                        self.damaged(block.offset, "a block is too short".to_owned())
                    })?
                } else {
                    decoded.resize(block.size as usize, 0);
                    compression::decode(block.method, &stored, &mut decoded).map_err(
                        |failure| match failure {
                            compression::Failure::Damaged(cause) => {
                                self.damaged(block.offset, cause)
                            }
                            compression::Failure::Unsupported(cause) => Error::Format {
                                path: (self.name)(),
                                source: FormatError::refused(cause),
                            },
                        },
                    )?;
                    &decoded
                };
                let [start, end] = [self.wanted.start, self.wanted.end]
                    .map(|at| at.saturating_sub(position).min(block.size) as usize);
                sink(&content[start..end])?;
                position += block.size;
            }
        }
        if position < self.wanted.end {
            return Err(self.damaged(
                self.blocks.last().map_or(0, |block| block.offset),
                "its blocks are shorter than it is".to_owned(),
            ));
        }
        Ok(())
    }

    /// A block's bytes, decrypted.
    fn fetch(
        &self,
        reader: &mut Reader<'_>,
        block: &Block<'_>,
        on_disk: &mut dyn FnMut(&[u8]),
    ) -> Result<Vec<u8>> {
        let limit = compression::max_decoded_size(block.stored_size);
        if block.size.max(block.stored_size) > limit {
            return Err(self.damaged(
                block.offset,
                format!("a block is larger than the limit of {limit} bytes"),
            ));
        }
        let length =
            if block.cipher.is_some() { padded(block.stored_size) } else { block.stored_size };
        let mut bytes = reader
            .part("data", block.offset, length)
            .map_err(|error| with_file_name(error, self.name))?;
        on_disk(&bytes);
        if let Some((cipher, key)) = block.cipher.zip(self.key.as_ref()) {
            cipher.decrypt(key, &mut bytes);
        }
        bytes.truncate(block.stored_size as usize);
        Ok(bytes)
    }
}

/// Makes an error about a damaged container name the affected file inside it.
pub(super) fn with_file_name(error: Error, name: &dyn Fn() -> String) -> Error {
    match error {
        Error::Format { source, .. } => Error::Format { path: name(), source },
        other => other,
    }
}

/// Reads a range of a loose file.
pub(in crate::mount) fn read_plain(file: &Handle, range: Range<u64>, sink: Sink<'_>) -> Result<()> {
    let (mut reader, end) = (file.reader(), range.end);
    range
        .step_by(PLAIN_STEP as usize)
        .try_for_each(|start| sink(&reader.part("data", start, PLAIN_STEP.min(end - start))?))
}
