//! The maps and Blueprints that load the most.
//!
//! Finding `heavy_loads`: Up to three maps and seven Blueprints of 1 MB or more that load the most, each with its
//! best reference. At stake: Its fully streamed memory.

use crate::audit::checks::check::{Check, Evidence, Finder};
use crate::audit::checks::needs;
use crate::audit::memory::heaviest::{HeavyAsset, by_load};
use crate::audit::memory::loads::{Loads, Weight};
use crate::audit::short_name;
use crate::registry::PackageId;
use crate::{Build, Cause, Progress, size_text};

pub(super) static CHECK: Check = Check {
    needs: &[needs::graph, needs::sizes, |build| {
        Loads::known(build).is_none().then(|| Cause::NotRead.explanation().to_owned())
    }],
    finder: Some(Finder {
        key: "heavy_loads",
        title: "Maps and Blueprints that load the most",
        advice: "This is memory, fully streamed. Select one, or run `memory` on it, to see the node or property behind each reference. A soft reference keeps its target out of memory until it is needed.",
        find,
        cases_overlap: true,
    }),
    ..Check::EMPTY
};

const MIN_LOAD_BYTES: u64 = 1 << 20;
/// Maps load the most by their nature, and would crowd the Blueprints out.
const MAX_MAPS: usize = 3;
const MAX_BLUEPRINTS: usize = 7;

fn find(build: &Build) -> Vec<Evidence> {
    let Some(loads) = Loads::known(build) else { return Vec::new() };
    let is_heavy = |&package: &PackageId| {
        loads.total(build, package, Weight::FullyStreamed).counted() >= MIN_LOAD_BYTES
    };
    let (mut maps, mut blueprints): (Vec<_>, Vec<_>) = by_load(build, loads)
        .into_iter()
        .take_while(is_heavy)
        .partition(|&package| build.class_of(package) == "World");
    maps.truncate(MAX_MAPS);
    blueprints.truncate(MAX_BLUEPRINTS);
    let assets =
        HeavyAsset::of_each(build, loads, &[maps, blueprints].concat(), &Progress::default());
    let evidence = |asset: HeavyAsset| {
        let note = match asset.candidates.first() {
            Some(best) => {
                let (bytes, target) =
                    (size_text::size(best.memory.bytes()), short_name(build, best.edge.1));
                let holder = if best.edge.0 == asset.package {
                    "its".to_owned()
                } else {
                    format!("{}'s", short_name(build, best.edge.0))
                };
                format!("{bytes} of it by {holder} reference to {target}")
            }
            None => "no one reference that could be soft saves any of it".to_owned(),
        };
        Evidence { package: asset.package, bytes: asset.memory.fully_streamed.number(), note }
    };
    assets
        .expect("only Cancel fails it, and nothing can cancel this")
        .into_iter()
        .map(evidence)
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::audit::Findings;
    use crate::fixture::{Cook, HARD};
    use crate::manage::Mode;

    #[test]
    fn a_blueprint_is_listed_although_all_that_it_loads_ships_anyway() {
        let mut cook = Cook::new("");
        cook.add("/Game/Map", "World", 100).add("/Game/Spawner", "Blueprint", 10).add(
            "/Game/Light",
            "Blueprint",
            10,
        );
        cook.add("/Game/Orc", "SkeletalMesh", 3 << 20).add("/Game/Elf", "SkeletalMesh", 2 << 20);
        let build =
            cook.edges("Map", HARD, "Orc Elf").edges("Spawner", HARD, "Orc Elf").open(Mode::Auto);
        let findings = Findings::of(&build, &Default::default()).unwrap();
        let finding =
            findings.found.iter().find(|finding| finding.finder.key == "heavy_loads").unwrap();
        let cases =
            Vec::from_iter(finding.evidence.iter().map(|case| (case.bytes.unwrap(), &*case.note)));
        let note = "3.0 MB of it by its reference to Orc";
        assert_eq!(cases, [((5 << 20) + 100, note), ((5 << 20) + 10, note)]);
        assert_eq!(finding.bytes, Some((5 << 20) + 100), "loads overlap, so they are not added");
    }
}
