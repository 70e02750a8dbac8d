//! The project's textures that are uncompressed or oversized, where a change would not break them.
//!
//! Finding `textures`: A project texture that is uncompressed and has 256 KB or more, or was cooked larger than
//! 4096x4096. Where the files are absent, one of 2 MB or more that takes at least 3 bytes a pixel counts as
//! uncompressed. At stake: The package. What the plan spares, such as pixel art, is left out.
//!
//! Step `texture_format`: Compress a colour texture or a sky of 256 KB or more, or resize one whose odd sides keep
//! it uncompressed. Not for: Pixel art, sprite sheets, fonts, lookup tables and other data. A normal map or a mask
//! keeps its compression setting.
//!
//! Step `texture_cap`: Cap the textures of a folder at 2048, and after that at 1024. Not for: Pixel art and data,
//! the interface, skies, and textures without mips.

use rayon::prelude::*;

use crate::audit::Measure;
use crate::audit::checks::cases::own_textures;
use crate::audit::checks::texture_leeway::{FormatChange, Leeway, TextureTags};
use crate::audit::checks::{
    Check, Evidence, Finder, Fix, Ledger, Proposal, SideEffect, Step, StepKind, StepPackage,
    folders, needs,
};
use crate::audit::contents::{TextureSummary, main_texture, tags};
use crate::audit::textures::model::{TextureChange, TextureModel, is_texture_asset};
use crate::registry::{Origin, PackageId};
use crate::size_text::counted;
use crate::{Build, Cause};

pub(super) static CHECK: Check = Check {
    wants: &[needs::cook, |build| needs::texture_contents(build, needs::ONLY_REGISTRY), untagged],
    finder: Some(Finder {
        key: "textures",
        title: "Oversized or uncompressed textures",
        advice: "Set a Maximum Texture Size or a compressed format. Sides that are not multiples of 4 cannot be compressed.",
        find,
        cases_overlap: false,
    }),
    fixes: &[
        Fix {
            kind: FORMAT,
            order: 70,
            measures: Fix::ANY_SIZE,
            propose: |ledger| Ok(compress(ledger)),
        },
        Fix {
            kind: CAP,
            order: 80,
            measures: Fix::ANY_SIZE,
            propose: |ledger| Ok(cap(ledger, 2048)),
        },
        Fix {
            kind: CAP,
            order: 90,
            measures: Fix::ANY_SIZE,
            propose: |ledger| Ok(cap(ledger, 1024)),
        },
    ],
    ..Check::EMPTY
};

const FORMAT: StepKind = StepKind { key: "texture_format", title: "Uncompressed textures" };
const CAP: StepKind = StepKind { key: "texture_cap", title: "Large textures" };

/// Where only the registry tells, a texture must be larger, since its header counts too.
const MIN_GUESSED_BYTES: u64 = 2 << 20;
const MAX_PIXELS: u64 = 4096 * 4096;
/// The best block formats take 1 byte, and mipmaps add a third.
const MAX_BYTES_PER_PIXEL: u64 = 3;

fn setting(build: &Build, package: PackageId) -> String {
    tags::texture_compression(build, package)
        .map(|setting| format!(" ({setting})"))
        .unwrap_or_default()
}

fn find(build: &Build) -> Vec<Evidence> {
    let tags = TextureTags::of(build);
    let evidence = |package: PackageId| {
        let (fault, note) = match main_texture(build, package) {
            Ok(Some(texture)) => from_pixels(build, package, texture)?,
            _ => from_registry(build, package)?,
        };
        let leeway = tags.leeway(build, package, fault != Fault::OddSides)?;
        let may_change =
            if fault == Fault::Oversized { leeway.cap.is_ok() } else { leeway.format.is_ok() };
        may_change.then(|| Evidence { package, bytes: build.registry().size(package), note })
    };
    own_textures(build).filter_map(evidence).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    Uncompressed,
    /// It is uncompressed, and a side is no multiple of 4.
    OddSides,
    Oversized,
}

fn uncompressed(width: u32, height: u32) -> Fault {
    if width.is_multiple_of(4) && height.is_multiple_of(4) {
        Fault::Uncompressed
    } else {
        Fault::OddSides
    }
}

fn from_pixels(
    build: &Build,
    package: PackageId,
    texture: &TextureSummary,
) -> Option<(Fault, String)> {
    let ((width, height), format) = (texture.size(), texture.format());
    // One byte a pixel is what the best block formats take too.
    if !format.is_compressed()
        && format.block_bytes() > 1
        && texture.bytes() >= MIN_UNCOMPRESSED_BYTES
    {
        return Some((
            uncompressed(width, height),
            format!("{} is uncompressed{}", texture.description(), setting(build, package)),
        ));
    }
    (u64::from(width) * u64::from(height) > MAX_PIXELS)
        .then(|| (Fault::Oversized, format!("{} is larger than 4096x4096", texture.description())))
}

fn from_registry(build: &Build, package: PackageId) -> Option<(Fault, String)> {
    let registry = build.registry();
    let size = registry.size(package).filter(|&size| size >= MIN_GUESSED_BYTES)?;
    let (width, height) = tags::source_dimensions(build, package)
        .filter(|_| build.class_of(package) == "Texture2D")?;
    let pixels = u64::from(width) * u64::from(height);
    if size / pixels >= MAX_BYTES_PER_PIXEL && registry.size_origin() != Some(Origin::Source) {
        let density = size as f64 / pixels as f64;
        let note =
            format!("{width}x{height} at {density:.1} bytes a pixel{}", setting(build, package));
        return Some((uncompressed(width, height), note));
    }
    // The tag gives the source's size, which the cook may have scaled down.
    (pixels > MAX_PIXELS && size >= pixels / 2)
        .then(|| (Fault::Oversized, format!("{width}x{height} is larger than 4096x4096")))
}

/// Compressing a smaller texture is not worth its loss of quality.
const MIN_UNCOMPRESSED_BYTES: u64 = 256 << 10;

const BULK_EDIT: &str = "Export this step as a collection, select its textures in the Content Browser, and choose \
                         Asset Actions > Edit Selection in Property Matrix.";

const NO_MIPS: &str = "It has no mips, so a Maximum Texture Size may not shrink it. If it is never drawn this large, make its source smaller.";

fn untagged_text(count: usize) -> String {
    format!(
        "The settings of {} are not known, so any of them could be pixel art or hold data. It needs the tags in the cook's registry.",
        counted(count, "texture")
    )
}

fn untagged(build: &Build) -> Option<String> {
    let count =
        own_textures(build).filter(|&one| tags::texture_compression(build, one).is_none()).count();
    (count > 0).then(|| untagged_text(count))
}

/// The project's textures that are `wanted` and that `allows` lets a step change, each with what it
/// gave. A large one that it does not is named as spared.
fn candidates<'a, T: Send>(
    ledger: &mut Ledger<'a>,
    kind: StepKind,
    wanted: impl Fn(&TextureModel<'_>) -> bool + Sync,
    allows: impl Fn(&TextureModel<'_>, Leeway) -> Result<T, &'static str> + Sync,
) -> Vec<(TextureModel<'a>, T)> {
    let (build, contents) = (ledger.build, ledger.contents);
    let is_open = |&package: &PackageId| {
        !ledger.is_engine_content(package)
            && !ledger.is_kept(package)
            && is_texture_asset(build, package)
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
        ledger.could_not_check(CAP, reason);
    }
    let tags = TextureTags::of(build);
    let judge = |model: TextureModel<'a>| {
        let leeway = tags.leeway(build, model.package, model.has_whole_blocks());
        (model, leeway.map(|leeway| allows(&model, leeway)))
    };
    let judged: Vec<_> = models.into_par_iter().filter(&wanted).map(judge).collect();
    let (mut allowed, mut untagged) = (Vec::new(), 0);
    for (model, verdict) in judged {
        let (left, (width, height)) = (ledger.left(model.package), model.size);
        match verdict {
            Some(Ok(change)) => allowed.push((model, change)),
            Some(Err(reason)) if ledger.is_large(left) => {
                let name = format!(
                    "the {width}x{height} texture {}",
                    build.registry().name(model.package)
                );
                ledger.spare(name, left, reason);
            }
            Some(Err(_)) => {}
            None => untagged += 1,
        }
    }
    if untagged > 0 && ledger.not_checked.iter().all(|known| known.kind != kind) {
        ledger.could_not_check(kind, untagged_text(untagged));
    }
    allowed
}

/// How the saving of some textures was estimated.
fn basis(ledger: &Ledger<'_>, change: TextureChange) -> &'static str {
    match (ledger.package_measure, change.compress) {
        (Measure::Cooked, true) => "It goes by the textures' sides, at one byte a pixel.",
        (Measure::Cooked, false) => {
            "Where the mips were not read, it goes by a texture's size and the sides in its tags."
        }
        (_, true) => {
            "The new blocks are taken not to compress at all, so the saving is usually larger."
        }
        (_, false) => "The mips that stay are taken to compress as well as all did.",
    }
}

/// What a further change takes from each texture, and whether that is an estimate.
fn rows<'a>(
    ledger: &Ledger<'a>,
    change: TextureChange,
    models: impl Iterator<Item = TextureModel<'a>>,
) -> Vec<(StepPackage, bool)> {
    let row = |model: TextureModel<'_>| {
        let so_far = ledger.texture_changes.get(&model.package).copied().unwrap_or_default();
        let [before, after] = [so_far, so_far.and(change)]
            .map(|change| model.saved(ledger.build, ledger.package_measure, change));
        // An earlier step may have dropped some copies, which then shrink no more.
        let with_all_copies =
            ledger.sizes.of_package(model.package).counted().saturating_sub(before.counted());
        let less = u128::from(after.number()?.saturating_sub(before.counted()))
            * u128::from(ledger.left(model.package));
        let row =
            ledger.reduction(model.package, (less / u128::from(with_all_copies.max(1))) as u64);
        (row.saved_bytes > 0).then_some((row, after.is_partial()))
    };
    models.filter_map(row).collect()
}

struct Remedy {
    name: &'static str,
    title: &'static str,
    change: FormatChange,
    how: &'static str,
    risk: &'static str,
}

const REMEDIES: [Remedy; 4] = [
    Remedy {
        name: "colour",
        title: "Compress the uncompressed colour textures",
        change: FormatChange::ToBc7,
        how: "Set Compression Settings to BC7.",
        risk: "BC7 is close to the original, but not the same. Look at fine text, thin lines and smooth gradients.",
    },
    Remedy {
        name: "hdr",
        title: "Compress the uncompressed HDR textures",
        change: FormatChange::ToHdrCompressed,
        how: "Set Compression Settings to HDR Compressed.",
        risk: "That format has no alpha and no negative values. Leave out any texture that holds data, \
               such as a vertex animation, and look at skies for banding.",
    },
    Remedy {
        name: "odd-sides",
        title: "Resize the textures that cannot be compressed",
        change: FormatChange::Resize,
        how: "A side that is no multiple of 4 keeps a texture uncompressed. Resize or pad each source to multiples of 4, and \
              reimport it. Leave its Compression Settings as they are.",
        risk: "Padding moves a picture by up to 3 pixels, and breaks one that tiles. Look at each where it is drawn, and at fine text.",
    },
    Remedy {
        name: "odd-sides-colour",
        title: "Resize and compress the uncompressed colour textures with odd sides",
        change: FormatChange::ResizeToBc7,
        how: "Only sides that are multiples of 4 can be compressed. First resize or pad each source to such sides, and reimport \
              it. Then set Compression Settings to BC7.",
        risk: "Padding moves a picture by up to 3 pixels. Look at each where it is drawn, and at fine text and smooth gradients.",
    },
];

fn compress(ledger: &mut Ledger<'_>) -> Vec<Proposal> {
    let change = TextureChange { max_size: None, compress: true };
    let is_worthwhile = |model: &TextureModel<'_>| {
        model.uncompressed.is_some() && model.cooked_bytes >= MIN_UNCOMPRESSED_BYTES
    };
    let models = candidates(ledger, FORMAT, is_worthwhile, |_, leeway| leeway.format);
    let proposal = |remedy: &Remedy| {
        let fitting = models.iter().filter(|(_, needed)| *needed == remedy.change);
        let rows = rows(ledger, change, fitting.map(|(model, _)| *model));
        let packages = rows.iter().map(|(row, _)| *row).collect();
        let mut step = Step::new(FORMAT, remedy.name, remedy.title.to_owned(), packages);
        let is_setting =
            matches!(remedy.change, FormatChange::ToBc7 | FormatChange::ToHdrCompressed);
        step.how =
            if is_setting { format!("{BULK_EDIT} {}", remedy.how) } else { remedy.how.to_owned() };
        step.risk = remedy.risk.to_owned();
        if rows.iter().any(|(_, is_modelled)| *is_modelled) {
            step.mark_as_modelled(basis(ledger, change));
        }
        Proposal::divisible(step, SideEffect::ChangesTextures(change))
    };
    REMEDIES.iter().map(proposal).collect()
}

fn cap(ledger: &mut Ledger<'_>, side: u32) -> Vec<Proposal> {
    let change = TextureChange { max_size: Some(side), compress: false };
    let is_larger = |model: &TextureModel<'_>| model.size.0.max(model.size.1) > side;
    let allows = |model: &TextureModel<'_>, leeway: Leeway| {
        leeway.cap.and(if model.has_mips() { Ok(()) } else { Err(NO_MIPS) })
    };
    let models = candidates(ledger, CAP, is_larger, allows);
    let rows = rows(ledger, change, models.into_iter().map(|(model, ())| model));
    let estimated: foldhash::HashSet<PackageId> =
        rows.iter().filter(|(_, is_modelled)| *is_modelled).map(|(row, _)| row.package).collect();
    let proposal = |(folder, rows): folders::Share<'_>| {
        let place = folder.unwrap_or("other folders").to_owned();
        let title_for =
            move |count| format!("Cap {} in {place} at {side}", counted(count, "texture"));
        let title = title_for(rows.len());
        let is_modelled = rows.iter().any(|row| estimated.contains(&row.package));
        let mut step =
            Step::new(CAP, &format!("{side}:{}", folder.unwrap_or("others")), title, rows);
        step.how = format!(
            "{BULK_EDIT} Set Maximum Texture Size to {side}. The sources keep their full size."
        );
        step.risk = "Look at what the camera gets close to, at large surfaces that do not tile, and at atlases \
                     and flipbooks. Protect those that suffer."
            .to_owned();
        if is_modelled {
            step.mark_as_modelled(basis(ledger, change));
        }
        Proposal {
            title_for: Some(Box::new(title_for)),
            ..Proposal::new(step, SideEffect::ChangesTextures(change))
        }
    };
    let rows = rows.into_iter().map(|(row, _)| row).collect();
    folders::split(ledger.build.registry(), rows, ledger.min_bytes)
        .into_iter()
        .map(proposal)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::Findings;
    use crate::audit::checks::tests::found;
    use crate::audit::plan::Plan;
    use crate::fixture::{self, *};
    use crate::manage::Mode;

    const MB: i64 = 1024 * KB;

    #[test]
    fn textures_are_judged_by_their_cooked_bytes() {
        let mut cook = fixture::shooter();
        for (name, size, sides) in [
            ("Raw", 4, "1024x1024"),
            ("Huge", 43, "8192x8192"),
            ("Scaled", 3, "8192x8192"),
            ("Usual", 22, "4096x4096"),
        ] {
            cook.add(&format!("/Game/{name}"), "Texture2D", size * MB)
                .tag("Dimensions", sides)
                .tag(
                    "CompressionSettings",
                    if name == "Raw" { "TC_EditorIcon" } else { "TC_Default" },
                );
        }
        assert_eq!(
            found(&cook, &CHECK),
            [
                "Huge 44032: 8192x8192 is larger than 4096x4096",
                "Raw 4096: 1024x1024 at 4.0 bytes a pixel (UserInterface2D)"
            ]
        );
        let findings = Findings::so_far(&cook.open(Mode::Auto)).found;
        assert_eq!(
            Vec::from_iter(findings.iter().map(|finding| finding.finder.key)),
            ["textures", "duplicated"]
        );
    }

    #[test]
    fn textures_that_the_plan_spares_are_no_finding() {
        let mut cook = fixture::shooter();
        for (name, tag, value) in [
            ("Wall", "LODGroup", "TEXTUREGROUP_World"),
            ("Hero", "Filter", "TF_Nearest"),
            ("Tiles", "LODGroup", "TEXTUREGROUP_Pixels2D"),
        ] {
            cook.add(&format!("/Game/{name}"), "Texture2D", 4 * MB)
                .tag("Dimensions", "1024x1024")
                .tag("CompressionSettings", "TC_EditorIcon")
                .tag(tag, value);
        }
        assert_eq!(
            found(&cook, &CHECK),
            ["Wall 4096: 1024x1024 at 4.0 bytes a pixel (UserInterface2D)"]
        );
        let build = cook.open(Mode::Auto);
        let plan = Plan::of(&build, &Default::default(), &Default::default()).unwrap();
        let changed = plan.steps.iter().flat_map(|step| &step.packages);
        assert_eq!(
            Vec::from_iter(changed.map(|row| build.registry().name(row.package))),
            ["/Game/Wall"]
        );
    }
}
