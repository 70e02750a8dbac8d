//! What the loader reads, where it reads it from, and what it makes of it.

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::Result;
use crate::name::{PackageName, fold};

/// One package as it was read: what its header says, and its bytes. Bulk data is streamed by a
/// game, and is not part of it.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Package {
    /// Its long name.
    pub name: String,
    /// Empty if the header does not tell.
    pub assets: Vec<PackageAsset>,
    /// Its hard dependencies, without native code. They are loaded with it.
    pub imports: Vec<String>,
    /// For a redirector, the package that it leads to.
    pub redirect: Option<String>,
    /// The header and then the exports, decrypted and decompressed.
    pub bytes: Vec<u8>,
    /// Where in `bytes` the exports start; `None` if the header is not understood.
    pub header_size: Option<usize>,
    /// What it counts for in memory: as a rule, the length of `bytes`. `None` if that is unknown.
    pub size: Option<u64>,
    /// The name of the container that it came from.
    pub container: Option<String>,
}

/// An asset in a [`Package`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackageAsset {
    /// Without its package.
    pub name: String,
    /// A short name, such as `Texture2D`.
    pub class: String,
}

impl Package {
    /// A package with these bytes, for a [`PackageSource`] to fill in further.
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.to_owned(), size: Some(bytes.len() as u64), bytes, ..Self::default() }
    }

    /// Takes the hard dependencies, and from them the target if this is a redirector.
    pub(super) fn set_imports(&mut self, imports: impl Iterator<Item = String>) {
        self.imports = imports.filter(|name| !PackageName(name).is_native()).collect();
        let redirects = |asset: &PackageAsset| asset.class == "ObjectRedirector";
        let is_redirector = !self.assets.is_empty() && self.assets.iter().all(redirects);
        self.redirect = self.imports.first().filter(|_| is_redirector).cloned();
    }
}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Package({}, {} bytes)", self.name, self.bytes.len())
    }
}

/// Where packages come from. [`SharedMounts`](super::SharedMounts) is the usual one.
pub trait PackageSource: Send + Sync + 'static {
    /// Reads a package, on a worker thread. `None` if there is no such package.
    fn read(&self, package: &str) -> Result<Option<Package>>;

    /// Whether [`Self::read`] would find it. Only a load that may need a download asks.
    fn has(&self, package: &str) -> bool {
        !matches!(self.read(package), Ok(None))
    }
}

/// Whatever a decoder makes.
pub type Object = dyn Any + Send + Sync;

/// A decoder's result. The error's message goes into the asset's status.
pub type Decoded = std::result::Result<Box<Object>, Box<dyn std::error::Error + Send + Sync>>;

/// What stays known of a package whose bytes went to the decoder.
#[derive(Debug)]
pub(super) struct Identity {
    pub name: Arc<str>,
    pub assets: Vec<PackageAsset>,
    pub size: Option<u64>,
    pub container: Option<String>,
}

impl Identity {
    /// A cooked Blueprint is only its class, so a name counts with and without `_C`.
    pub fn has_asset(&self, name: &str) -> bool {
        let plain = |name| fold::strip_suffix(name, "_C").unwrap_or(name);
        let asset_names = self.assets.iter().map(|asset| asset.name.as_str());
        self.assets.is_empty()
            || asset_names
                .chain([PackageName(&self.name).short_name()])
                .any(|known| plain(known).eq_ignore_ascii_case(plain(name)))
    }
}

/// A hard reference: while it lives, the asset and its dependencies stay in memory.
pub struct Loaded<T: ?Sized = Object> {
    pub(super) object: Arc<T>,
    /// The loader counts its copies to learn that a program holds the package.
    pub(super) identity: Arc<Identity>,
}

impl Loaded {
    /// `None` if the decoder made something else.
    pub fn downcast<T: Any + Send + Sync>(self) -> Option<Loaded<T>> {
        Some(Loaded { object: self.object.downcast().ok()?, identity: self.identity })
    }
}

impl<T: ?Sized> Loaded<T> {
    /// The package that it was made from. Behind a redirector, that is the target.
    pub fn package_name(&self) -> &str {
        &self.identity.name
    }
}

impl<T: ?Sized> Deref for Loaded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T: ?Sized> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        Self { object: self.object.clone(), identity: self.identity.clone() }
    }
}

impl<T: ?Sized> fmt::Debug for Loaded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Loaded({})", self.package_name())
    }
}
