//! AES-256 keys, and the two modes in which containers use them.

use std::fmt;
use std::str::FromStr;

use aes::Aes256;
use aes::cipher::{BlockCipherDecrypt, KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::Error;
use crate::name::fold;

/// An AES-256 key. It parses from 64 hex digits or from base64, and can never be printed or saved.
#[derive(Clone, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl From<[u8; 32]> for Key {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().trim_matches(['"', '\'']);
        let from_hex = hex::decode(fold::strip_prefix(text, "0x").unwrap_or(text)).ok();
        let bytes = from_hex.or_else(|| STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok());
        bytes.and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or(Error::MalformedKey)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(hidden)")
    }
}

pub(crate) type Iv = [u8; 12];

/// How some bytes are encrypted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cipher {
    Ecb,
    /// `position` is how far into the stream the bytes start.
    Ctr {
        iv: Iv,
        position: u64,
    },
}

/// The stored number of the counter mode. Every other number means ECB.
pub(crate) const COUNTER_MODE: u8 = 2;

/// Encrypted data fills whole AES blocks.
pub(crate) fn padded(length: u64) -> u64 {
    length.saturating_add(15) & !15
}

impl Cipher {
    pub fn new(iv: Option<Iv>, position: u64) -> Self {
        iv.map_or(Self::Ecb, |iv| Self::Ctr { iv, position })
    }

    pub fn decrypt(self, key: &Key, bytes: &mut [u8]) {
        match self {
            Self::Ecb => {
                Aes256::new(&key.0.into()).decrypt_blocks(aes::Block::slice_as_chunks_mut(bytes).0)
            }
            Self::Ctr { iv, position } => {
                let mut counter = [0; 16];
                counter[..12].copy_from_slice(&iv);
                let mut stream = ctr::Ctr32BE::<Aes256>::new(&key.0.into(), &counter.into());
                // A position past the counter's range leaves the bytes as they are, to fail their hash.
                if stream.try_seek(position).is_ok() {
                    let _ = stream.try_apply_keystream(bytes);
                }
            }
        }
    }

    pub fn encrypt(self, key: &Key, bytes: &mut [u8]) {
        use aes::cipher::BlockCipherEncrypt;
        match self {
            Self::Ecb => {
                Aes256::new(&key.0.into()).encrypt_blocks(aes::Block::slice_as_chunks_mut(bytes).0)
            }
            Self::Ctr { .. } => self.decrypt(key, bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_read_as_people_paste_it_and_is_never_shown() {
        let hex = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
        let key = Key(std::array::from_fn(|at| at as u8));
        for text in [
            hex,
            &format!(" \"0X{}\" ", hex.to_uppercase()),
            "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=",
        ] {
            assert_eq!(text.parse::<Key>().unwrap(), key);
        }
        assert!(!hex[2..].parse::<Key>().unwrap_err().to_string().contains("0102"));
        assert_eq!(format!("{key:?}"), "Key(hidden)");
    }

    #[test]
    fn ecb_matches_the_fips_197_example() {
        let mut bytes = hex::decode("8ea2b7ca516745bfeafc49904b496089").unwrap();
        Cipher::Ecb.decrypt(&Key(std::array::from_fn(|at| at as u8)), &mut bytes);
        assert_eq!(hex::encode(bytes), "00112233445566778899aabbccddeeff");
    }
}
