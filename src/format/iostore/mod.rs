//! IoStore containers: the `.utoc` of versions 1 to 10, and the chunks that describe packages.

mod directory;
mod header;
mod toc;
#[cfg(any(test, fuzzing, feature = "bench"))]
pub(crate) mod write;

pub(crate) use directory::Directory;
pub(crate) use header::{package_imports, package_shader_maps, script_names, ue4_script_names};
pub(crate) use toc::Toc;

/// What a chunk holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChunkKind {
    /// A package's header and exports.
    Package,
    Bulk,
    ScriptObjects,
    /// The names of the script objects, which Unreal Engine 4 keeps apart.
    ScriptNames,
    ContainerHeader,
    Shaders,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ChunkId(pub [u8; 12]);

impl ChunkKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Package => "Package",
            Self::Bulk => "Bulk data",
            Self::ScriptObjects => "Script objects",
            Self::ScriptNames => "Script names",
            Self::ContainerHeader => "Container header",
            Self::Shaders => "Shaders",
            Self::Other => "Other",
        }
    }
}

impl ChunkId {
    /// The id of a package's own chunk in Unreal Engine 5, and in 4.
    pub fn of_package(id: u64) -> [Self; 2] {
        [1, 2].map(|kind| {
            Self(std::array::from_fn(|at| {
                if at == 11 { kind } else { id.to_le_bytes().get(at).copied().unwrap_or(0) }
            }))
        })
    }

    /// For a package's own chunk, that of its bulk data: `kind` is 0 for the `.ubulk`, 1 for the
    /// `.uptnl` and 2 for the `.m.ubulk`, and `number` is the n of `Name.00n.ubulk`.
    pub fn bulk_data(mut self, kind: u8, number: u8) -> Self {
        self.0[10] = number;
        self.0[11] += 1 + kind;
        self
    }

    /// Whether it is a package's optional segment, which holds editor data.
    pub fn is_optional(self) -> bool {
        self.0[8..10] != [0, 0]
    }

    /// For a chunk of shaders: whether it is a library's tables, and not a group of its code.
    pub fn is_shader_library(self) -> bool {
        matches!(self.0[11], 8 | 11)
    }

    /// For a package or its bulk data, the [`package_id`].
    pub fn owner(self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|at| self.0[at]))
    }

    /// The two engine generations number the kinds differently.
    pub fn kind(self, is_ue4: bool) -> ChunkKind {
        match (is_ue4, self.0[11]) {
            (false, 1) | (true, 2) => ChunkKind::Package,
            (false, 2..=4) | (true, 3..=5) => ChunkKind::Bulk,
            (false, 5) | (true, 7) => ChunkKind::ScriptObjects,
            (true, 8) => ChunkKind::ScriptNames,
            (false, 6) | (true, 10) => ChunkKind::ContainerHeader,
            (false, 8 | 9) | (true, 11 | 12) => ChunkKind::Shaders,
            _ => ChunkKind::Other,
        }
    }
}

/// The id under which containers know a package.
pub(crate) fn package_id(name: &str) -> u64 {
    // Nearly every name is short and ASCII, and then needs neither decoding nor an allocation.
    let mut units = [[0; 2]; 160];
    if let Some(units) = units.get_mut(..name.len()).filter(|_| name.is_ascii()) {
        units
            .iter_mut()
            .zip(name.bytes())
            .for_each(|(unit, byte)| *unit = [byte.to_ascii_lowercase(), 0]);
        return cityhasher::hash(units.as_flattened());
    }
    let mut bytes = Vec::with_capacity(2 * name.len());
    let lower =
        |unit: u16| u8::try_from(unit).map_or(unit, |byte| byte.to_ascii_lowercase().into());
    name.encode_utf16().for_each(|unit| bytes.extend_from_slice(&lower(unit).to_le_bytes()));
    cityhasher::hash(bytes)
}
