//! Finds what ships although it is not meant to.

use super::{Evidence, cooked, is_engines, named};
use crate::Build;
use crate::audit::Node;
use crate::manage::CookRule;
use crate::name::{PackageName, fold};
use crate::registry::{Origin, PackageId};

/// Nearly every project refers to a few small editor assets, such as the standard macros.
const MIN_EDITOR_CONTENT_BYTES: u64 = 64 << 10;

pub(in crate::audit) fn unwanted(build: &Build) -> Vec<Evidence> {
    let (registry, management) = (build.registry(), build.management());
    let evidence = |package: PackageId| {
        let name = registry.name(package);
        let users = || {
            registry.needed_by(package).filter(|&from| !is_engines(build, from)).collect::<Vec<_>>()
        };
        let what = if management.cook_rule(package) == Some(CookRule::NeverCook) {
            "its cook rule is NeverCook"
        } else if management
            .settings()
            .never_cooked
            .iter()
            .any(|folder| PackageName(&name).is_under(folder))
        {
            "it is in DirectoriesToNeverCook"
        } else if PackageName(&name).is_under("/Game/Developers") {
            "it is in a Developers folder"
        } else if Node::Package(package).class(build).is_some_and(|class| class.starts_with("EditorUtility"))
            // The engine ships some of its editor content by itself.
            || ["/Engine/Editor", "/Engine/VREditor"].iter().any(|start| fold::strip_prefix(&name, start).is_some()) && registry.size(package) >= Some(MIN_EDITOR_CONTENT_BYTES) && !users().is_empty()
        {
            "it is editor content"
        } else {
            return None;
        };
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
