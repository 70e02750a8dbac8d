//! The sizes of a build's shaders, as plain data.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::pools::shares;
use super::users::UserId;
use super::{Purposes, Unattributed};
use crate::caveat::{self, Input};
use crate::format::shader::stage_name;
use crate::registry::{PackageId, Registry};
use crate::{Cause, Caveat, FormatError, Value};

/// No real build comes near this, and sums of such sizes cannot overflow.
const MAX_BYTES: u64 = 1 << 56;

/// A shader library that was read.
// Snapshots store this struct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShaderLibrary {
    /// Its file's name.
    pub file: String,
    /// Such as `PCD3D_SM6`.
    pub format: String,
    /// How many shader maps it lists. A material has one for each format and quality level.
    pub shader_maps: usize,
    /// How many distinct shaders it lists.
    pub shaders: usize,
    /// Their stored size.
    pub code_bytes: u64,
}

/// The shaders of one package.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackageShaders {
    /// Its long name.
    pub name: String,
    /// `None` if the registry does not list it.
    pub package: Option<PackageId>,
    /// All the shaders that it uses in libraries. These do not add up across packages.
    pub inclusive_bytes: u64,
    /// Those that no other package uses, which removing it saves.
    pub exclusive_bytes: u64,
    /// Each shader divided evenly among its users. These add up.
    pub share_bytes: u64,
    /// Code that it holds itself, which is a part of its own size.
    pub inline_bytes: u64,
}

/// The shaders of one format and stage among some others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Portion {
    pub format: String,
    pub stage: &'static str,
    pub shaders: u64,
    pub bytes: u64,
}

/// The shaders of one format and stage in a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct PoolPart {
    /// The first library of its format.
    pub library: u32,
    pub stage: u8,
    pub shaders: u32,
    pub bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pool {
    /// Ascending, and never empty.
    pub users: Vec<UserId>,
    pub parts: Vec<PoolPart>,
}

impl Pool {
    fn bytes(&self) -> u64 {
        self.parts.iter().fold(0, |sum, part| sum.saturating_add(part.bytes))
    }
}

/// All that was read. Snapshots store this struct.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StoredShaders {
    pub(super) libraries: Vec<ShaderLibrary>,
    /// In the order of their names in lower case, each with its inline bytes.
    pub(super) users: Vec<(String, u64)>,
    pub(super) pools: Vec<Pool>,
    pub(super) purposes: BTreeMap<UserId, Purposes>,
    pub(super) unattributed: Unattributed,
    pub(super) repeated_inline_bytes: u64,
    /// Whether these are a cook's loose files, and not what ships.
    pub(super) is_cooked: bool,
    /// Whether some shaders are in groups, so that their sizes by stage are estimates.
    pub(super) has_groups: bool,
}

/// What a build's shaders take, and which packages use them. [`Build::shaders`](crate::Build::shaders) reads it.
#[derive(Debug, Default)]
pub struct Shaders {
    stored: StoredShaders,
    caveats: Vec<Caveat>,
    /// By user.
    packages: Vec<PackageShaders>,
    pools_of: Vec<Vec<u32>>,
    user_of: HashMap<PackageId, UserId>,
}

impl Shaders {
    /// Checks what a snapshot holds, which may be anything.
    pub(crate) fn from_stored(
        (stored, caveats): (StoredShaders, Vec<Caveat>),
        registry: &Registry,
    ) -> Result<Self, FormatError> {
        let is_sound = |pool: &Pool| {
            pool.users.is_sorted_by(|a, b| a < b)
                && pool.users.last().is_some_and(|&last| (last as usize) < stored.users.len())
                && pool.parts.iter().all(|part| (part.library as usize) < stored.libraries.len())
        };
        let sizes = stored
            .pools
            .iter()
            .map(Pool::bytes)
            .chain(stored.users.iter().map(|(_, inline)| *inline));
        let total = sizes
            .chain(stored.unattributed.parts().map(|(.., bytes)| bytes))
            .fold(0, u64::saturating_add);
        if stored.pools.iter().all(is_sound) && total < MAX_BYTES {
            Ok(Self::new(stored, caveats, Some(registry)))
        } else {
            Err(FormatError::refused("the snapshot is damaged (its shaders are not sound)"))
        }
    }

    pub(super) fn new(
        stored: StoredShaders,
        caveats: Vec<Caveat>,
        registry: Option<&Registry>,
    ) -> Self {
        let package = |(name, inline_bytes): &(String, u64)| {
            let found = registry.and_then(|registry| {
                registry.find(name).map(|package| (package, registry.name(package)))
            });
            let (package, spelling) = found.unzip();
            PackageShaders {
                name: spelling.map_or_else(|| name.clone(), Into::into),
                package,
                inline_bytes: *inline_bytes,
                ..PackageShaders::default()
            }
        };
        let mut packages: Vec<PackageShaders> = stored.users.par_iter().map(package).collect();
        let mut pools_of = vec![Vec::new(); packages.len()];
        for (number, pool) in (0..).zip(&stored.pools) {
            let bytes = pool.bytes();
            for (user, share) in shares(bytes, &pool.users) {
                let package = &mut packages[user as usize];
                package.inclusive_bytes += bytes;
                package.exclusive_bytes += if pool.users.len() == 1 { bytes } else { 0 };
                package.share_bytes += share;
                pools_of[user as usize].push(number);
            }
        }
        let user_of = (0..)
            .zip(&packages)
            .filter_map(|(user, shaders)| Some((shaders.package?, user)))
            .collect();
        Self { stored, caveats, packages, pools_of, user_of }
    }

    /// The libraries that were read, by name.
    pub fn libraries(&self) -> &[ShaderLibrary] {
        &self.stored.libraries
    }

    /// Each package that has shaders, the largest share first.
    pub fn packages(&self) -> Vec<&PackageShaders> {
        let mut packages: Vec<_> = self
            .packages
            .iter()
            .filter(|package| package.inclusive_bytes + package.inline_bytes > 0)
            .collect();
        packages.sort_by_key(|package| Reverse(package.share_bytes + package.inline_bytes));
        packages
    }

    /// `None` for a package that has no shaders.
    pub fn of_package(&self, package: PackageId) -> Option<&PackageShaders> {
        self.user_of.get(&package).map(|&user| &self.packages[user as usize])
    }

    /// The bytes of all shaders that some package uses, which is the sum of the shares.
    pub fn attributed_bytes(&self) -> u64 {
        self.packages.iter().map(|package| package.share_bytes).sum()
    }

    /// The rest.
    pub fn unattributed(&self) -> Unattributed {
        self.stored.unattributed
    }

    /// Both together. Inline code is not in it.
    pub fn total_bytes(&self) -> u64 {
        self.attributed_bytes()
            + self.unattributed().parts().iter().map(|(.., bytes)| bytes).sum::<u64>()
    }

    /// [`Self::total_bytes`] with its status, as far as the shader files themselves show that.
    pub(crate) fn total(&self) -> Value {
        match (self.total_bytes(), caveat::cause_of(&self.caveats, Input::ShaderFiles)) {
            (0, cause) => Value::Unknown(cause.unwrap_or(Cause::Shaders)),
            (bytes, cause) => Value::Known(bytes).at_least(cause),
        }
    }

    /// What limits these figures.
    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    pub(crate) fn caveats_mut(&mut self) -> &mut Vec<Caveat> {
        &mut self.caveats
    }

    /// The bytes of the shaders that any of these packages use, and of those that only they use.
    pub fn of_packages(&self, packages: impl IntoIterator<Item = PackageId>) -> [u64; 2] {
        self.sum_pools(packages, Pool::bytes)
    }

    /// The bytes in one format of the shaders that only these packages use.
    pub(crate) fn exclusive_in_format(&self, packages: &[PackageId], format: &str) -> u64 {
        let is_in_format =
            |part: &&PoolPart| self.stored.libraries[part.library as usize].format == format;
        let bytes =
            |pool: &Pool| pool.parts.iter().filter(is_in_format).map(|part| part.bytes).sum();
        self.sum_pools(packages.iter().copied(), bytes)[1]
    }

    fn sum_pools(
        &self,
        packages: impl IntoIterator<Item = PackageId>,
        bytes: impl Fn(&Pool) -> u64,
    ) -> [u64; 2] {
        let mut users: Vec<UserId> = packages
            .into_iter()
            .filter_map(|package| self.user_of.get(&package).copied())
            .collect();
        users.sort_unstable();
        users.dedup();
        let mut pools: Vec<u32> =
            users.into_iter().flat_map(|user| &self.pools_of[user as usize]).copied().collect();
        pools.sort_unstable();
        pools.chunk_by(|a, b| a == b).fold([0; 2], |[used, only], run| {
            let pool = &self.stored.pools[run[0] as usize];
            [used + bytes(pool), only + if run.len() == pool.users.len() { bytes(pool) } else { 0 }]
        })
    }

    /// Whether any shader file or inline code was found.
    pub(crate) fn has_any(&self) -> bool {
        !self.packages.is_empty() || self.total_bytes() > 0
    }

    /// Whether any package was found to have shaders.
    pub(crate) fn has_packages(&self) -> bool {
        !self.packages.is_empty()
    }

    /// Whether any package was found to use a library.
    pub(crate) fn has_ties(&self) -> bool {
        !self.stored.pools.is_empty()
    }

    pub(crate) fn is_cooked(&self) -> bool {
        self.stored.is_cooked
    }

    /// Some bytes of a [portion](Self::portions) or a [purpose](Self::purposes). In IoStore they are a share of a compressed group.
    pub(crate) fn part(&self, bytes: u64) -> Value {
        Value::Known(bytes).estimated(self.stored.has_groups.then_some(Cause::Scaled))
    }

    /// All copies of inline shaders but one of each, which a library would save.
    pub(crate) fn repeated_inline_bytes(&self) -> u64 {
        self.stored.repeated_inline_bytes
    }

    /// All that a package uses, by format and then the largest first.
    pub(crate) fn portions(&self, package: PackageId) -> Vec<Portion> {
        let pools =
            self.user_of.get(&package).into_iter().flat_map(|&user| &self.pools_of[user as usize]);
        let mut sums = BTreeMap::<_, (u64, u64)>::new();
        for part in pools.flat_map(|&pool| &self.stored.pools[pool as usize].parts) {
            let sum = sums
                .entry((
                    &self.stored.libraries[part.library as usize].format,
                    stage_name(part.stage),
                ))
                .or_default();
            *sum = (sum.0 + u64::from(part.shaders), sum.1 + part.bytes);
        }
        let mut portions: Vec<_> = sums
            .into_iter()
            .map(|((format, stage), (shaders, bytes))| Portion {
                format: format.clone(),
                stage,
                shaders,
                bytes,
            })
            .collect();
        portions.sort_by(|a, b| (&a.format, b.bytes).cmp(&(&b.format, a.bytes)));
        portions
    }

    pub(crate) fn purposes(&self, package: PackageId) -> Option<&Purposes> {
        self.stored.purposes.get(self.user_of.get(&package)?)
    }

    pub(crate) fn stored(&self) -> (&StoredShaders, &[Caveat]) {
        (&self.stored, &self.caveats)
    }
}
