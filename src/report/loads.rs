//! Writes the references that answer for a load, and the assets that load the most.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::answer::{Answer, write_json, write_rows};
use super::document::Document;
use super::memory::{FROM_FILES, ShareJson, memory_texts};
use super::number::{self, counted, grouped, plain};
use super::places::{cause_text, memory_text, path_text, places_text, reference_text};
use crate::audit::links::places::{Place, Places};
use crate::audit::memory::heaviest::{GrownLoad, HeaviestAssets};
use crate::audit::memory::load::Load;
use crate::audit::memory::ranking::{HeavyReference, SharedReference};
use crate::audit::memory::softness::Softness;
use crate::audit::short_name;
use crate::{Build, Progress};

const MAX_LISTED: usize = 15;

#[derive(Serialize)]
pub(super) struct ReferenceJson<'a> {
    from: Cow<'a, str>,
    to: Cow<'a, str>,
    #[serde(flatten)]
    memory: ShareJson,
    can_be_soft: Option<bool>,
    /// Why it cannot.
    obstacle: Option<&'static str>,
    places: Vec<&'a Place>,
}

impl<'a> ReferenceJson<'a> {
    pub fn of(build: &'a Build, reference: &HeavyReference, places: &'a Places) -> Self {
        let softness = reference.softness(build, places);
        Self {
            from: build.registry().name(reference.edge.0),
            to: build.registry().name(reference.edge.1),
            memory: ShareJson::of(None, &reference.memory),
            can_be_soft: softness.is_possible(),
            obstacle: softness.obstacle(),
            places: places.hard(reference.edge).collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct SharedJson<'a> {
    from: Cow<'a, str>,
    to: Cow<'a, str>,
    other_path: Vec<Cow<'a, str>>,
    places: Vec<&'a Place>,
}

impl<'a> SharedJson<'a> {
    pub fn of(build: &'a Build, reference: &SharedReference, places: &'a Places) -> Self {
        let name = |&package: &_| build.registry().name(package);
        Self {
            from: name(&reference.edge.0),
            to: name(&reference.edge.1),
            other_path: reference.other_path.iter().map(name).collect(),
            places: places.hard(reference.edge).collect(),
        }
    }
}

/// Such as `BP_KillBox loads 9.0 MB. 8.6 MB of that comes from "Cast To BP_Hero" in EventGraph.`
pub(crate) fn load_text(build: &Build, load: &Load) -> String {
    let (only, total) = (
        load.assets.first().copied().filter(|_| load.assets.len() == 1),
        memory_text(&load.memory.total),
    );
    let who = only.map_or_else(
        || format!("these {}", counted(load.assets.len(), "asset")),
        |asset| short_name(build, asset),
    );
    let mut text = match (load.before, only) {
        (Some(before), _) => format!(
            "With {} soft, {who} would load {total} instead of {}.",
            counted(load.soft.len(), "reference"),
            memory_text(&before)
        ),
        (None, Some(_)) => format!("{who} loads {total}."),
        (None, None) => format!("Together, {who} load {total}."),
    };
    if let Some(best) = &load.best {
        text = format!("{text} {}", cause_text(build, only, best, &load.places));
    }
    text
}

pub(super) fn describe_references(document: &mut Document, build: &Build, load: &Load) {
    let places = &load.places;
    if !load.references.is_empty() {
        document.heading(2, "The references that keep the most loaded");
        document.text("Each figure is what would go without that one reference. They overlap, so they do not add up.");
    }
    let row = |reference: &HeavyReference| {
        let [resident, streamed] = memory_texts(&reference.memory);
        let can_be_soft = reference
            .softness(build, places)
            .is_possible()
            .map_or("unknown", |can| if can { "yes" } else { "no" });
        let place =
            places_text(places.hard(reference.edge)).unwrap_or_else(|| "unknown".to_owned());
        [
            resident,
            streamed,
            grouped(reference.memory.packages as u64),
            path_text(build, &[reference.edge.0, reference.edge.1]),
            can_be_soft.to_owned(),
            place,
        ]
    };
    document.table(
        [">Resident", ">Fully streamed", ">Packages", "Reference", "Can be soft", "Place"],
        load.references.iter().map(row),
        MAX_LISTED,
    );
    let mut obstacles: Vec<Softness> = Vec::new();
    for softness in
        load.references.iter().take(MAX_LISTED).map(|reference| reference.softness(build, places))
    {
        if !obstacles.contains(&softness) {
            document.texts(softness.obstacle());
            obstacles.push(softness);
        }
    }

    if !load.shared.is_empty() {
        document.heading(2, "References that save nothing alone");
    }
    let row = |shared: &SharedReference| {
        [
            number::marked_size(shared.brings),
            reference_text(build, shared.edge, places),
            path_text(build, &shared.other_path),
        ]
    };
    document.table(
        [">Brings", "Reference", "Its target also loads by"],
        load.shared.iter().map(row),
        usize::MAX,
    );
}

/// The maps and Blueprints that load the most.
pub(crate) struct HeaviestAnswer<'a> {
    pub build: &'a Build,
    pub heaviest: &'a HeaviestAssets,
}

impl Answer for HeaviestAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let (build, HeaviestAssets { assets, places }) = (self.build, self.heaviest);
        if assets.is_empty() {
            return document.text("This build has no map or Blueprint of the project's own.");
        }
        let rows = assets.iter().map(|(asset, best)| {
            let [resident, streamed] = memory_texts(&asset.memory);
            let (saves, reference) = best
                .map(|best| (memory_text(&best.memory), reference_text(build, best.edge, places)))
                .unwrap_or_default();
            [
                resident,
                streamed,
                grouped(asset.memory.packages as u64),
                build.registry().name(asset.package).into_owned(),
                saves,
                reference,
            ]
        });
        document.table(
            [
                ">Resident",
                ">Fully streamed",
                ">Packages",
                "Asset",
                ">Saves",
                "Best reference to make soft",
            ],
            rows,
            usize::MAX,
        );
        document.text(FROM_FILES);
        document.texts(
            assets
                .iter()
                .find_map(|(asset, _)| asset.memory.fully_streamed.cause())
                .map(crate::Cause::explanation),
        );
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (registry, HeaviestAssets { assets, places }) = (self.build.registry(), self.heaviest);
        let rows = assets.iter().map(|(asset, best)| {
            let mut row = vec![registry.name(asset.package).into_owned()];
            row.extend(ShareJson::of(None, &asset.memory).cells());
            row.extend(best.map_or_else(Default::default, |best| {
                let [from, to] =
                    [best.edge.0, best.edge.1].map(|end| registry.name(end).into_owned());
                [
                    from,
                    to,
                    plain(best.memory.fully_streamed.number()),
                    places_text(places.hard(best.edge)).unwrap_or_default(),
                ]
            }));
            row
        });
        write_rows(
            out,
            "name,packages,resident_bytes,fully_streamed_bytes,partial,from,to,saved_bytes,place",
            rows,
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct AssetJson<'a> {
            #[serde(flatten)]
            memory: ShareJson,
            class: &'a str,
            best_reference: Option<ReferenceJson<'a>>,
        }
        #[derive(Serialize)]
        struct AssetsJson<'a> {
            assets: Vec<AssetJson<'a>>,
        }
        let (build, HeaviestAssets { assets, places }) = (self.build, self.heaviest);
        let assets = assets.iter().map(|(asset, best)| AssetJson {
            memory: ShareJson::of(
                Some(build.registry().name(asset.package).into_owned()),
                &asset.memory,
            ),
            class: build.class_of(asset.package),
            best_reference: best.map(|best| ReferenceJson::of(build, &best, places)),
        });
        write_json(out, &AssetsJson { assets: assets.collect() })
    }
}

pub(super) const GROWN_LOADS: [&str; 3] = [">Growth", "Memory loaded by", "New reference"];

/// The rows of a table with the headings [`GROWN_LOADS`].
pub(super) fn grown_loads(
    build: &Build,
    old: &Build,
    progress: &Progress,
) -> crate::Result<Vec<[String; 3]>> {
    let grown = GrownLoad::all(build, old, progress)?;
    let places = Places::read(build, grown.iter().map(|load| load.reference.edge), progress)?;
    let row = |load: &GrownLoad| {
        [
            number::signed(Some(load.growth.cast_signed())),
            short_name(build, load.asset),
            reference_text(build, load.reference.edge, &places),
        ]
    };
    Ok(grown.iter().map(row).collect())
}
