//! Finds what ships although it is not meant to.

use super::{Evidence, cooked, is_engines, named};
use crate::Build;
use crate::manage::CookRule;
use crate::name::fold;
use crate::registry::{Origin, PackageId};

/// Nearly every project refers to a few small editor assets, such as the standard macros.
const MIN_EDITOR_CONTENT_BYTES: u64 = 64 << 10;

/// Why a package is not meant to ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::audit) enum Unwanted {
    NeverCookRule,
    NeverCookFolder,
    Developers,
    EditorContent,
}

impl Unwanted {
    /// By the project's rules, its folder and its class.
    pub fn of(build: &Build, package: PackageId) -> Option<Self> {
        let (folder, management) = (build.registry().folder(package), build.management());
        let is_under = |top: &str| {
            fold::strip_prefix(folder, top.trim_end_matches('/'))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        Some(match () {
            _ if management.cook_rule(package) == Some(CookRule::NeverCook) => Self::NeverCookRule,
            _ if management.settings().never_cooked.iter().any(|top| is_under(top)) => {
                Self::NeverCookFolder
            }
            _ if is_under("/Game/Developers") => Self::Developers,
            _ if build.class_of(package).starts_with("EditorUtility") => Self::EditorContent,
            _ => return None,
        })
    }

    fn words(self) -> &'static str {
        match self {
            Self::NeverCookRule => "its cook rule is NeverCook",
            Self::NeverCookFolder => "it is in DirectoriesToNeverCook",
            Self::Developers => "it is in a Developers folder",
            Self::EditorContent => "it is editor content",
        }
    }
}

pub(super) fn unwanted(build: &Build) -> Vec<Evidence> {
    let registry = build.registry();
    let evidence = |package: PackageId| {
        let users = || {
            registry.needed_by(package).filter(|&from| !is_engines(build, from)).collect::<Vec<_>>()
        };
        // The engine ships some of its editor content by itself.
        let of_engine = || {
            let is_under = |start| fold::strip_prefix(registry.folder(package), start).is_some();
            let is_pulled_in = (is_under("/Engine/Editor") || is_under("/Engine/VREditor"))
                && registry.size(package) >= Some(MIN_EDITOR_CONTENT_BYTES)
                && !users().is_empty();
            is_pulled_in.then_some(Unwanted::EditorContent)
        };
        let what = Unwanted::of(build, package).or_else(of_engine)?.words();
        let users = users();
        let note = if users.is_empty() {
            what.to_owned()
        } else {
            format!("{what}; used by {}", named(build, &users))
        };
        Some(Evidence { package, bytes: registry.size(package), note })
    };
    cooked(build)
        .filter(|_| registry.size_origin() != Some(Origin::Source))
        .filter_map(evidence)
        .collect()
}
