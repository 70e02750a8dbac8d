//! Proposes to compress and to cap the project's textures, where that does not break them.

use rayon::prelude::*;

use super::ledger::{Ledger, Proposal, SideEffect};
use super::{PlanMeasure, Step, StepKind, StepPackage, folders};
use crate::audit::textures::model::{
    RGBA8, RGBA16F, TextureChange, TextureModel, is_texture_asset,
};
use crate::name::fold;
use crate::registry::{PackageId, TagKey};
use crate::{Build, Cause};

/// Textures in these groups hold data or are drawn pixel for pixel, so any change shows as a fault.
const EXACT_GROUPS: [&str; 9] = [
    "2D Pixels",
    "8BitData",
    "16BitData",
    "Bokeh",
    "ColorLookupTable",
    "IESLightProfile",
    "RenderTarget",
    "Terrain_Heightmap",
    "Terrain_Weightmap",
];
/// The same for these compression settings.
const EXACT_SETTINGS: [&str; 6] = [
    "VectorDisplacementmap",
    "Displacementmap",
    "DistanceFieldFont",
    "Half Float",
    "Single Float",
    "HDR High Precision",
];
/// These fill the screen, so a cap shows at once.
const UNCAPPED_GROUPS: [&str; 2] = ["UI", "Skybox"];
/// Compressing a smaller texture is not worth its loss of quality.
const MIN_UNCOMPRESSED_BYTES: u64 = 256 << 10;
/// No step caps lower than this.
const LOWEST_CAP: u32 = 1024;

const BULK_EDIT: &str = "Export this step as a collection, select its textures in the Content Browser, and choose \
                         Asset Actions > Edit Selection in Property Matrix.";

/// A texture that a step may change.
pub(super) struct Candidate<'a> {
    model: TextureModel<'a>,
    may_compress: bool,
    may_cap: bool,
}

impl<'a> Candidate<'a> {
    fn of(build: &Build, filter: &TagKey, model: TextureModel<'a>) -> Option<Self> {
        let (registry, package) = (build.registry(), model.package);
        let is_worth_compressing =
            model.uncompressed.is_some() && model.cooked_bytes >= MIN_UNCOMPRESSED_BYTES;
        if !is_worth_compressing && model.size.0.max(model.size.1) <= LOWEST_CAP {
            return None;
        }
        let [group, setting] = [build.texture_group(package), build.texture_compression(package)]
            .map(Option::unwrap_or_default);
        let filter = registry.tag(package, filter).unwrap_or_default();
        let cuts_by_pixel =
            |user| ["Paper", "Font"].iter().any(|start| build.class_of(user).starts_with(start));
        if fold::is_any(&group, &EXACT_GROUPS)
            || fold::is_any(&setting, &EXACT_SETTINGS)
            || filter.ends_with("Nearest")
            || registry.needed_by(package).any(cuts_by_pixel)
        {
            return None;
        }
        // With another setting, something that the registry does not show has kept it uncompressed.
        let is_by_setting = ["", "UserInterface2D", "HDR"].contains(&&*setting);
        Some(Self {
            model,
            may_compress: is_worth_compressing && (is_by_setting || !model.has_whole_blocks()),
            may_cap: model.has_mips()
                && ["Texture2D", "TextureCube"].contains(&build.class_of(package))
                && !fold::is_any(&group, &UNCAPPED_GROUPS)
                && setting != "UserInterface2D",
        })
    }
}

fn find_candidates(ledger: &mut Ledger<'_>) {
    let (build, contents) = (ledger.build, ledger.contents);
    let is_open = |&package: &PackageId| {
        !ledger.is_engines(package) && !ledger.is_kept(package) && is_texture_asset(build, package)
    };
    let textures = Vec::from_iter(ledger.remaining().filter(is_open));
    let models: Vec<_> = textures
        .par_iter()
        .filter_map(|&one| TextureModel::of(build, Some(contents), one))
        .collect();
    if let unpriced @ 1.. = textures.len() - models.len() {
        let reason = format!(
            "Of {} textures, {unpriced} could not be priced, for lack of their mips or dimensions. {}",
            textures.len(),
            Cause::PackageFiles.explanation()
        );
        ledger.could_not_check(StepKind::TextureCap, reason);
    }
    let filter = build.registry().tag_key("Filter");
    ledger.textures = Some(
        models.into_par_iter().filter_map(|model| Candidate::of(build, &filter, model)).collect(),
    );
}

/// What a further change takes from each texture that is `wanted`, and whether that is exact.
fn rows(
    ledger: &mut Ledger<'_>,
    change: TextureChange,
    wanted: impl Fn(&Candidate<'_>) -> bool,
) -> Vec<(StepPackage, bool)> {
    if ledger.textures.is_none() {
        find_candidates(ledger);
    }
    let row = |Candidate { model, .. }: &Candidate<'_>| {
        let so_far = ledger.texture_changes.get(&model.package).copied().unwrap_or_default();
        let [before, after] = [so_far, so_far.and(change)];
        let saving = model.saving(after);
        let bytes = match ledger.measure {
            PlanMeasure::Cooked => {
                saving.cooked.counted().saturating_sub(model.saving(before).cooked.counted())
            }
            PlanMeasure::Shipped => {
                let one = ledger.build.winning_bytes(model.package)?;
                let [before, after] =
                    [before, after].map(|change| model.shipped_after(one, change));
                let less = u128::from(ledger.left(model.package))
                    * u128::from(before.saturating_sub(after));
                (less / u128::from(before.max(1))) as u64
            }
        };
        let is_modelled = saving.cooked.is_partial() || ledger.measure != PlanMeasure::Cooked;
        Some((ledger.reduction(model.package, bytes), is_modelled))
            .filter(|(row, _)| row.saved_bytes > 0)
    };
    ledger.textures.iter().flatten().filter(|one| wanted(one)).filter_map(row).collect()
}

struct Remedy {
    name: &'static str,
    title: &'static str,
    fits: fn(&TextureModel<'_>) -> bool,
    how: &'static str,
    risk: &'static str,
}

const REMEDIES: [Remedy; 3] = [
    Remedy {
        name: "colour",
        title: "Compress the uncompressed colour textures",
        fits: |model| model.uncompressed == Some(RGBA8) && model.has_whole_blocks(),
        how: "Set Compression Settings to BC7.",
        risk: "BC7 is close to the original, but not the same. Look at fine text, thin lines and smooth gradients.",
    },
    Remedy {
        name: "hdr",
        title: "Compress the uncompressed HDR textures",
        fits: |model| model.uncompressed == Some(RGBA16F) && model.has_whole_blocks(),
        how: "Set Compression Settings to HDR Compressed.",
        risk: "That format has no alpha and no negative values. Leave out any texture that holds data, \
               such as a vertex animation, and look at skies for banding.",
    },
    Remedy {
        name: "odd-sides",
        title: "Resize the textures that cannot be compressed",
        fits: |model| model.uncompressed == Some(RGBA8) && !model.has_whole_blocks(),
        how: "A side that is no multiple of 4 keeps a texture uncompressed. First resize or pad each source to \
              multiples of 4, and reimport it. Then set Compression Settings to BC7.",
        risk: "Padding moves a picture by up to 3 pixels. Look at each where it is drawn, and at fine text.",
    },
];

pub(super) fn compress(ledger: &mut Ledger<'_>) -> Vec<Proposal> {
    let change = TextureChange { max_size: None, compress: true };
    let proposal = |remedy: &Remedy| {
        let rows = rows(ledger, change, |one| one.may_compress && (remedy.fits)(&one.model));
        let packages = rows.iter().map(|(row, _)| *row).collect();
        let mut step =
            Step::new(StepKind::TextureFormat, remedy.name, remedy.title.to_owned(), packages);
        (step.how, step.risk) = (format!("{BULK_EDIT} {}", remedy.how), remedy.risk.to_owned());
        if rows.iter().any(|(_, is_modelled)| *is_modelled) {
            step.mark_as_modelled();
        }
        Proposal { step, effect: SideEffect::ChangesTextures(change) }
    };
    REMEDIES.iter().map(proposal).collect()
}

pub(super) fn cap(ledger: &mut Ledger<'_>, side: u32) -> Vec<Proposal> {
    let change = TextureChange { max_size: Some(side), compress: false };
    let rows =
        rows(ledger, change, |one| one.may_cap && one.model.size.0.max(one.model.size.1) > side);
    let estimated: foldhash::HashSet<PackageId> =
        rows.iter().filter(|(_, is_modelled)| *is_modelled).map(|(row, _)| row.package).collect();
    let proposal = |(folder, rows): folders::Share<'_>| {
        let textures = crate::size_text::counted(rows.len(), "texture");
        let title = format!("Cap {textures} in {} at {side}", folder.unwrap_or("other folders"));
        let is_modelled = rows.iter().any(|row| estimated.contains(&row.package));
        let mut step = Step::new(
            StepKind::TextureCap,
            &format!("{side}:{}", folder.unwrap_or("others")),
            title,
            rows,
        );
        step.how = format!(
            "{BULK_EDIT} Set Maximum Texture Size to {side}. The sources keep their full size."
        );
        step.risk = "Look at what the camera gets close to, at large surfaces that do not tile, and at atlases \
                     and flipbooks. Protect those that suffer."
            .to_owned();
        if is_modelled {
            step.mark_as_modelled();
        }
        Proposal { step, effect: SideEffect::ChangesTextures(change) }
    };
    let rows = rows.into_iter().map(|(row, _)| row).collect();
    folders::split(ledger.build.registry(), rows, ledger.min_bytes)
        .into_iter()
        .map(proposal)
        .collect()
}
