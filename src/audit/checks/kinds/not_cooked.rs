//! Packages that the game refers to, but that were not cooked.
//!
//! Finding `not_cooked`: A game reference to an uncooked package, unless it comes from a label or the engine. The
//! check needs a whole game's development registry that marks editor-only references. At stake: Unknown.

use crate::Build;
use crate::audit::checks::cases::named;
use crate::audit::checks::{Check, Evidence, Finder};
use crate::audit::links::why::kind_of;
use crate::audit::{Node, ReferenceKind};
use crate::format::registry::Version;
use crate::name::PackageName;
use crate::registry::{Origin, PackageId};

pub(super) static CHECK: Check = Check {
    needs: &[whole_cook],
    finder: Some(Finder {
        key: "not_cooked",
        title: "Referenced but not cooked",
        advice: "Restore the package, take it out of what is never cooked, or clear the reference.",
        find,
        cases_overlap: false,
    }),
    ..Check::EMPTY
};

/// A DLC leaves the game's packages out, and older registries do not mark the references that only
/// the editor has.
fn whole_cook(build: &Build) -> Option<String> {
    let registry = build.registry();
    let lack = if build.info().is_dlc() {
        "A DLC leaves the game's packages out. Check the cook of the whole game."
    } else if [registry.reference_origin(), registry.size_origin()] != [Some(Origin::Recorded); 2] {
        "It needs the cook's Metadata/DevelopmentAssetRegistry.bin."
    } else if registry.version < Version::EDGE_FLAGS {
        "Before Unreal Engine 4.26 a registry does not mark editor-only references."
    } else {
        return None;
    };
    Some(lack.to_owned())
}

fn find(build: &Build) -> Vec<Evidence> {
    let registry = build.registry();

    let evidence = |package: PackageId| {
        let name = registry.name(package);
        let is_excused = PackageName(&name).is_native()
            || PackageName(&name).is_under("/Temp")
            || name.contains("/__External")
            || build.is_engine_content(package);
        let candidates = registry
            .needed_by(package)
            .filter(|&from| !is_excused && !build.is_engine_content(from));
        // A label lists editor-only assets on purpose.
        let from: Vec<PackageId> = candidates
            .filter(|&from| Node::Package(from).class(build) != Some("PrimaryAssetLabel"))
            .collect();
        let is_hard =
            from.iter().any(|&from| kind_of(registry, from, package) == ReferenceKind::Hard);
        let note = || {
            format!(
                "{} reference from {}",
                if is_hard { "hard" } else { "soft" },
                named(build, &from)
            )
        };
        (!from.is_empty()).then(|| Evidence { package, bytes: None, note: note() })
    };
    (0..registry.package_limit() as u32)
        .map(PackageId)
        .filter(|&package| !registry.is_loadable(package))
        .filter_map(evidence)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::checks::tests::found;
    use crate::fixture::{self, *};

    #[test]
    fn references_to_uncooked_packages_count_unless_only_the_editor_has_them() {
        let mut cook = fixture::shooter();
        cook.edges("Menu", HARD, "/Game/Gone").edges("Docks", EDITOR_ONLY, "/Game/Preview");
        assert_eq!(found(&cook, &CHECK), ["Gone ?: hard reference from Menu"]);
    }
}
