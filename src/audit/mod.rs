//! Questions about a build. Each returns plain data, for the window and the command line alike.

mod budget;
mod compare;
pub(crate) mod details;
pub(crate) mod figure;
mod findings;
pub mod history;
pub(crate) mod links;
mod load_groups;
pub(crate) mod load_simulation;
mod lookup;
pub(crate) mod memory;
pub(crate) mod names;
mod node;
pub mod plan;
pub(crate) mod rules;
mod snapshot;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod textures;
pub(crate) mod totals;
pub(crate) mod uncooked;

pub use crate::project::size::Coverage;
pub use crate::shader::{PackageShaders, ShaderLibrary, Shaders, Unattributed};
pub use budget::{BreachCause, Budget, Status, Verdict};
pub(crate) use budget::{first_budget, percentage};
pub use compare::diff::{Diff, Difference, NewReference};
pub(crate) use compare::patch::changed_block_bytes;
pub use compare::patch::{
    Patch, PatchBasis, PatchCause, PatchItem, PatchPart, RealItem, RealPatch,
};
pub(crate) use compare::subtotals::Facet;
pub use compare::subtotals::Shift;
pub use findings::{Evidence, Finding, FindingKind, NotChecked, findings, not_checked};
pub(crate) use findings::{findings_from_registry, rows_for};
pub(crate) use links::references::Kinds;
pub use links::references::{Reference, ReferenceKind, Side, references};
pub(crate) use links::saving::need_graph;
pub use links::saving::{Held, Saving};
pub use links::why::{Link, Why, path, why};
pub use lookup::find;
pub(crate) use lookup::{by_full_name, find_exactly};
pub use node::{Node, SearchableName};
pub use rules::effect::{Agreement, Amount, Change, Effect, Moved};
pub use table::cell::Cell;
pub(crate) use table::cells::Cells;
pub use table::column::Column;
pub use table::column::FigureKey;
pub(crate) use table::column::Shape;
pub(crate) use table::filter::examples as search_examples;
pub use table::query::{Query, Source};
pub use table::rows::Table;
pub(crate) use table::sort::Ranking;
pub use totals::build_size::{BuildSize, SizePart};
pub(crate) use totals::group::Partition;
pub use totals::group::{Group, GroupBy, group};
pub(crate) use totals::measure::Measure;
pub use totals::summary::{EdgeCounts, Summary};
