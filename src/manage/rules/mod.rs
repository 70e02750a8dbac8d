//! The rules of a primary asset: priority, chunk, recursion and cook rule.

pub(super) mod source;

use serde::Serialize;

use crate::format::package::{Properties, Property};
use crate::format::registry::Version;

/// From this version on, development and production are decided apart.
pub(crate) const SEPARATE_PRODUCTION_RULES: Version = Version(17);

/// Whether a package must or must not be cooked, in development and in production builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum CookRule {
    /// Left out of every build.
    NeverCook,
    /// Left out of production builds. `DevelopmentCook` in older engines.
    ProductionNeverCook,
    /// In every development build and no production build. `DevelopmentAlwaysCook` in older engines.
    DevelopmentAlwaysProductionNeverCook,
    /// In every development build, and in production builds if something needs it.
    DevelopmentAlwaysProductionUnknownCook,
    /// In every build.
    AlwaysCook,
}

impl CookRule {
    pub(crate) const ALL: [Self; 5] = [
        Self::NeverCook,
        Self::ProductionNeverCook,
        Self::DevelopmentAlwaysProductionNeverCook,
        Self::DevelopmentAlwaysProductionUnknownCook,
        Self::AlwaysCook,
    ];

    /// The name in an ini file, such as `AlwaysCook`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NeverCook => "NeverCook",
            Self::ProductionNeverCook => "ProductionNeverCook",
            Self::DevelopmentAlwaysProductionNeverCook => "DevelopmentAlwaysProductionNeverCook",
            Self::DevelopmentAlwaysProductionUnknownCook => {
                "DevelopmentAlwaysProductionUnknownCook"
            }
            Self::AlwaysCook => "AlwaysCook",
        }
    }

    /// The name in the editor's Cook Rule column, such as `Always`.
    pub fn label(self) -> &'static str {
        self.name().trim_end_matches("Cook")
    }

    /// Whether it forces a package into this cook or keeps it out; `None` if it leaves that open.
    pub fn decides(self, target: CookTarget) -> Option<bool> {
        match (self, target) {
            (Self::AlwaysCook, _)
            | (
                Self::DevelopmentAlwaysProductionNeverCook
                | Self::DevelopmentAlwaysProductionUnknownCook,
                CookTarget::Development,
            ) => Some(true),
            (Self::NeverCook, _)
            | (
                Self::ProductionNeverCook | Self::DevelopmentAlwaysProductionNeverCook,
                CookTarget::Production,
            ) => Some(false),
            _ => None,
        }
    }

    /// Reads an ini name, old or new, in any letter case.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let older = [
            ("DevelopmentCook", Self::ProductionNeverCook),
            ("DevelopmentAlwaysCook", Self::DevelopmentAlwaysProductionNeverCook),
        ];
        let mut names = Self::ALL.map(|rule| (rule.name(), rule)).into_iter().chain(older);
        names.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, rule)| rule)
    }
}

/// The rules in force for one primary asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rules {
    /// Higher priorities claim shared packages first.
    pub priority: u32,
    /// The chunk that it asks for.
    pub chunk: Option<i32>,
    /// Whether it also manages what its own packages refer to.
    pub recursive: bool,
    /// `None` is the engine's `Unknown`: cooked only if something needs it.
    pub cook_rule: Option<CookRule>,
}

/// Rules as written in settings, where each may be left unset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PartialRules {
    pub priority: Option<u32>,
    pub chunk: Option<i32>,
    pub non_recursive: bool,
    pub cook_rule: Option<CookRule>,
}

impl PartialRules {
    /// These, with the fields that an asset saved of its `PrimaryAssetRules` in their place.
    pub fn with_saved(mut self, saved: &Properties) -> Self {
        if let Some(&Property::Int(priority)) = saved.get("Priority") {
            self.priority = u32::try_from(priority).ok();
        }
        if let Some(&Property::Int(chunk)) = saved.get("ChunkId") {
            self.chunk = (chunk >= 0).then_some(chunk);
        }
        if let Some(&Property::Bool(recursive)) = saved.get("bApplyRecursively") {
            self.non_recursive = !recursive;
        }
        if let Some(name) = saved.text("CookRule") {
            self.cook_rule = CookRule::parse(name.rsplit("::").next().unwrap_or(name));
        }
        self
    }

    /// The rules of an asset with this override, whose type has the rules `base`.
    pub fn over(self, base: Self) -> Rules {
        Rules {
            priority: self.priority.or(base.priority).unwrap_or(1),
            chunk: self.chunk.or(base.chunk),
            recursive: !self.non_recursive && !base.non_recursive,
            cook_rule: self.cook_rule.or(base.cook_rule),
        }
    }
}

/// The two kinds of cook that cook rules tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CookTarget {
    /// The usual cook.
    #[default]
    Development,
    /// A cook with `bOnlyCookProductionAssets`.
    Production,
}
