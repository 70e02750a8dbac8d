//! Where each rule of a primary asset was written.

use std::fmt;

use serde::Serialize;

use super::{PartialRules, Rules};

/// Where a rule comes from. It prints as a few words for a user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum RuleSource {
    /// Nothing sets it.
    Default,
    /// An entry of a settings file.
    Setting {
        /// Such as `PrimaryAssetTypesToScan`.
        key: &'static str,
        /// As shown to a user.
        file: String,
        /// Counted from 1.
        line: usize,
    },
    /// A label asset of the project.
    Label {
        /// As shown to a user.
        file: String,
    },
    /// A label whose asset was not found. The cook shows its chunk and recursion, and no more.
    Inferred,
    /// The game's [`Hooks`](crate::manage::Hooks).
    Hook,
    /// The what-if.
    WhatIf,
    /// The data asset of a Game Feature plugin.
    GameFeature {
        /// As shown to a user.
        file: String,
    },
}

impl fmt::Display for RuleSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("the engine's default"),
            Self::Setting { key, file, line } => write!(f, "{key} in {file}, line {line}"),
            Self::Label { file } => write!(f, "the label asset {file}"),
            Self::Inferred => {
                f.write_str("inferred from the cook, as the label asset was not found")
            }
            Self::GameFeature { file } => write!(f, "the Game Feature {file}"),
            Self::Hook => f.write_str("the game's hooks"),
            Self::WhatIf => f.write_str("the what-if"),
        }
    }
}

/// The source of each of a primary asset's or a type's [`Rules`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleSources {
    /// Of its priority.
    pub priority: RuleSource,
    /// Of its chunk.
    pub chunk: RuleSource,
    /// Of whether it is recursive.
    pub recursive: RuleSource,
    /// Of its cook rule.
    pub cook_rule: RuleSource,
}

/// Rules as one place wrote them.
pub(crate) type Layer<'a> = (PartialRules, &'a RuleSource);

impl RuleSources {
    /// `layers` come with the one that wins first.
    pub(crate) fn of(layers: [Option<Layer<'_>>; 2]) -> Self {
        let first = |is_set: fn(&PartialRules) -> bool| {
            layers
                .iter()
                .flatten()
                .find(|layer| is_set(&layer.0))
                .map_or(RuleSource::Default, |layer| layer.1.clone())
        };
        Self {
            priority: first(|rules| rules.priority.is_some()),
            chunk: first(|rules| rules.chunk.is_some()),
            recursive: first(|rules| rules.non_recursive),
            cook_rule: first(|rules| rules.cook_rule.is_some()),
        }
    }

    /// An edit rewrites a whole entry, but a rule that it leaves as it was keeps its source.
    pub(crate) fn edited(self, now: Rules, before: Option<(Rules, Self)>) -> Self {
        let Some((before, sources)) = before else { return self };
        let pick = |current: RuleSource, old: RuleSource, is_same: bool| match current {
            RuleSource::WhatIf if is_same => old,
            _ if is_same => current,
            _ => RuleSource::WhatIf,
        };
        Self {
            priority: pick(self.priority, sources.priority, now.priority == before.priority),
            chunk: pick(self.chunk, sources.chunk, now.chunk == before.chunk),
            recursive: pick(self.recursive, sources.recursive, now.recursive == before.recursive),
            cook_rule: pick(self.cook_rule, sources.cook_rule, now.cook_rule == before.cook_rule),
        }
    }
}
