//! Questions about a build. Each returns plain data, for the window and the command line alike.

mod amount;
mod budget;
pub(crate) mod checks;
pub(crate) mod compare;
pub(crate) mod contents;
pub(crate) mod details;
pub(crate) mod figure;
pub(crate) mod shaders;
pub(crate) mod size;

pub(crate) mod links;
mod lookup;
pub(crate) mod memory;
pub(crate) mod names;
mod node;
pub mod plan;
pub(crate) mod rules;
pub(crate) mod table;
pub(crate) mod textures;

pub use crate::history;
pub use amount::Amount;
pub use budget::{BreachCause, Budget, Status, Verdict};
pub(crate) use budget::{Platforms, first_budget};
pub(crate) use checks::findings::{Finding, Findings, rows_for};
pub use compare::diff::{Diff, Difference, NewReference};
pub(crate) use compare::patch::changed_block_bytes;
pub use compare::patch::{
    Patch, PatchBasis, PatchCause, PatchItem, PatchPart, RealItem, RealPatch,
};
pub(crate) use compare::subtotals::Facet;
pub use compare::subtotals::Shift;
pub use figure::cell::Cell;
pub(crate) use links::references::Kinds;
pub use links::references::{Reference, ReferenceKind, Side, references};
pub(crate) use links::saving::need_graph;
pub use links::saving::{Held, Saving};
pub use links::why::{Link, Why, path, why};
pub use lookup::find;
pub(crate) use lookup::{by_full_name, find_exactly};
pub use node::{Node, SearchableName};
pub use rules::effect::{Agreement, Change, Effect, Moved};
pub use shaders::PackageShaders;
pub use shaders::ShaderLibrary;
pub use shaders::Shaders;
pub use shaders::Unattributed;
pub use size::parts::Coverage;
pub(crate) use table::cells::Cells;
pub use table::column::Column;

pub use figure::Measure;
pub use size::build_size::BuildSize;
pub use size::build_size::SizePart;
pub use size::summary::EdgeCounts;
pub use size::summary::Summary;
pub(crate) use table::column::Shape;
pub(crate) use table::filter::examples as search_examples;
pub use table::group::Group;
pub use table::group::GroupBy;
pub(crate) use table::group::Partition;
pub use table::group::group;
pub use table::query::{Query, Source};
pub use table::rows::Table;
pub(crate) use table::sort::Ranking;
