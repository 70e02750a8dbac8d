//! The Asset Manager: its settings, and which primary asset manages which package.

// Each module uses only those before it in this order:
// rules, settings, what_if, hooks, cook, graph, management.
mod cook;
mod cook_reason;
mod graph;
mod hooks;
pub(crate) mod management;
mod rules;
mod settings;
#[cfg(test)]
mod tests;
mod what_if;

pub use cook_reason::CookReason;
pub(crate) use graph::labels::{LabelAsset, LabelAssets};
pub(crate) use graph::plan::Inputs;
pub use hooks::{CookRequests, GameHooks, Hooks};
pub use management::explain::{Explanation, Reason};
pub(crate) use management::stored::{StoredGameFeatures, StoredInputs};
pub use management::{Management, Mode, Source};
pub use rules::source::{RuleSource, RuleSources};
pub use rules::{CookRule, CookTarget, Rules};
pub use settings::Scan;
pub(crate) use settings::file::{FileKind, SettingsFile};
pub(crate) use settings::game_features::GameFeature;
pub use settings::named_assets::SettingLine;
pub(crate) use settings::redirects::Redirects;
pub(crate) use settings::{Settings, keys};
pub use what_if::edits::{AssetEdit, Edits, LabelEdit, Members, RuleEdit, TypeEdit};
pub use what_if::export::IniLines;
pub use what_if::texture_edit::TextureEdit;
