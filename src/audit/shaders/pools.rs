//! Numbers the units of all libraries, and puts those with the same users into one pool.

use foldhash::HashMap;

use super::libraries::OpenLibrary;
use super::ties::Ties;
use super::users::UserId;
use crate::format::iostore::ChunkId;
use crate::{Error, Progress, Result};

/// The limit on the users of all pools together. A million shaders need a few million.
const MAX_MEMBERSHIPS: usize = 100_000_000;

pub(super) type PoolId = u32;

/// The pool of what has no user.
pub(super) const UNTIED: PoolId = 0;

pub(super) struct Pools {
    /// By pool, ascending.
    pub users: Vec<Vec<UserId>>,
    /// For each library, the number of each of its units. Two libraries can name one group.
    pub units: Vec<Vec<u32>>,
    /// By unit.
    pub pool_of: Vec<PoolId>,
}

/// The place among a library's units of the one that holds a shader.
pub(super) fn unit_of(library: &OpenLibrary<'_>, shader: usize) -> usize {
    if library.tables.groups.is_some() {
        library.tables.shaders[shader].group as usize
    } else {
        shader
    }
}

/// Gives each distinct set of users one number.
struct Sets {
    ids: HashMap<Vec<UserId>, PoolId>,
    all: Vec<Vec<UserId>>,
    memberships: usize,
}

impl Sets {
    fn id(&mut self, mut users: Vec<UserId>) -> PoolId {
        self.memberships += users.len();
        users.sort_unstable();
        users.dedup();
        *self.ids.entry(users).or_insert_with_key(|users| {
            self.all.push(users.clone());
            self.all.len() as PoolId - 1
        })
    }
}

impl Pools {
    pub fn of(libraries: &[OpenLibrary<'_>], ties: &Ties<'_>, progress: &Progress) -> Result<Self> {
        let (units, unit_count) = number_units(libraries);
        let mut sets = Sets { ids: HashMap::default(), all: Vec::new(), memberships: 0 };
        sets.id(Vec::new());
        // Most units are in one map. For the others, each further set of users is noted apart.
        let (mut pool_of, mut further) = (vec![UNTIED; unit_count], Vec::<(u32, PoolId)>::new());
        for (library, units) in
            libraries.iter().zip(&units).filter(|(library, _)| !library.name.is_global())
        {
            progress.advance(0)?;
            for (map, hash) in library.tables.map_hashes.iter().enumerate() {
                let set = sets.id(ties.users_of(hash).to_vec());
                expect_few(&sets, library)?;
                for &shader in library.tables.shaders_of(map).iter().filter(|_| set != UNTIED) {
                    let unit = units[unit_of(library, shader as usize)];
                    match &mut pool_of[unit as usize] {
                        first @ &mut UNTIED => *first = set,
                        first if *first != set => further.push((unit, set)),
                        _ => {}
                    }
                }
            }
        }
        further.sort_unstable();
        further.dedup();
        let mut unions = HashMap::<Vec<PoolId>, PoolId>::default();
        for run in further.chunk_by(|a, b| a.0 == b.0) {
            let pool = &mut pool_of[run[0].0 as usize];
            let parts = [*pool].into_iter().chain(run.iter().map(|&(_, set)| set)).collect();
            *pool = *unions.entry(parts).or_insert_with_key(|parts| {
                sets.id(parts.iter().flat_map(|&set| &sets.all[set as usize]).copied().collect())
            });
            expect_few(&sets, &libraries[0])?;
        }
        Ok(Self { users: sets.all, units, pool_of })
    }
}

fn expect_few(sets: &Sets, library: &OpenLibrary<'_>) -> Result<()> {
    if sets.memberships <= MAX_MEMBERSHIPS {
        return Ok(());
    }
    let cause = format!("the shaders are shared in more than the limit of {MAX_MEMBERSHIPS} ways");
    Err(Error::refused(library.file.describe(), cause))
}

fn number_units(libraries: &[OpenLibrary<'_>]) -> (Vec<Vec<u32>>, usize) {
    let (mut count, mut groups) = (0_u32, HashMap::<ChunkId, u32>::default());
    let mut next = || {
        count += 1;
        count - 1
    };
    let number = |library: &OpenLibrary<'_>| match &library.tables.groups {
        Some(ids) => {
            ids.iter().map(|(id, _)| *groups.entry(*id).or_insert_with(&mut next)).collect()
        }
        None => library.tables.shaders.iter().map(|_| next()).collect(),
    };
    (libraries.iter().map(number).collect(), count as usize)
}

/// Divides bytes evenly among users that are in the order of their names. The first ones get the rest.
pub(super) fn shares(bytes: u64, users: &[UserId]) -> impl Iterator<Item = (UserId, u64)> {
    let count = users.len() as u64;
    (0..)
        .zip(users)
        .map(move |(place, &user)| (user, bytes / count + u64::from(place < bytes % count)))
}
