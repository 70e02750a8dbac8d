//! Questions about a build. Each returns plain data, for the window and the command line alike.

mod amount;
mod budget;
pub(crate) mod checks;
pub(crate) mod compare;
pub(crate) mod contents;
pub(crate) mod details;
pub(crate) mod figure;
pub(crate) mod links;
mod lookup;
pub(crate) mod measured;
pub(crate) mod memory;
pub(crate) mod names;
mod node;
pub mod plan;
pub(crate) mod rules;
pub(crate) mod shaders;
pub(crate) mod size;
pub(crate) mod table;
pub(crate) mod textures;

/// The sizes of a series of builds, from their snapshots.
pub mod history {
    pub use crate::history::{AssetHistory, AssetSizes, History, HistoryBuild, Presence};
}

// What the manual and the examples show, and the types that those take and give.
pub use amount::Amount;
pub use compare::lists::{Diff, Difference, NewReference, Shift};
pub use compare::patch::{
    Patch, PatchBasis, PatchCause, PatchItem, PatchPart, RealItem, RealPatch,
};
pub use contents::{
    CapSaving, Export, Lod, Mesh, Mip, Nanite, PackageContents, PixelFormat, Place, Sound, Texture,
};
pub use figure::Measure;
pub use figure::cell::Cell;
pub use links::references::{Reference, ReferenceKind, Side, references};
pub use links::why::{Link, Why, why};
pub use lookup::find;
pub use node::{Node, SearchableName};
pub use rules::effect::{Agreement, Change, Effect, Moved};
pub use shaders::{PackageShaders, ShaderLibrary, Shaders, Unattributed};
pub use size::build_size::{BuildSize, SizePart};
pub use size::parts::Coverage;
pub use table::column::Column;
pub use table::query::{Query, Source};
pub use table::rows::Table;

pub(crate) use budget::{BreachCause, Budget, Platforms, Status, Verdict, first_budget};
pub(crate) use checks::findings::{Finding, Findings, rows_for};
pub(crate) use compare::patch::changed_block_bytes;
pub(crate) use compare::subtotals::Facet;
pub(crate) use links::references::Kinds;
pub(crate) use links::saving::{Held, Saving, need_graph};
pub(crate) use links::why::path;
pub(crate) use lookup::{by_full_name, find_exactly};
pub(crate) use node::short_name;
pub(crate) use size::summary::Summary;
pub(crate) use table::cells::Cells;
pub(crate) use table::column::Shape;
pub(crate) use table::filter::examples as search_examples;
pub(crate) use table::group::{Group, GroupBy, Partition, group};
pub(crate) use table::sort::Ranking;
