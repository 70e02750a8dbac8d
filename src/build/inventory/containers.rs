//! Sets a build's containers against its registry.

use foldhash::HashSet;

use super::{Holdings, Inventory, counted_with_example};
use crate::caveat::{self, Input};
use crate::discover::Storage;
use crate::mount::{ANY_CONTAINER, ContainerKind, Mount, StoredPackage};
use crate::name::PackageName;
use crate::registry::{Origin, PackageId, Registry};
use crate::{Cause, Caveat};

/// IoStore rewrites headers. In six real games that changed no package by more than this and half of
/// its header and exports, and no texture, mesh, sound or animation by more than 2 KB.
const HEADER_SLACK_BYTES: u64 = 16 << 10;
/// These have few exports, and so a header that is small beside their data.
const MEDIA_CLASSES: [&str; 6] =
    ["Texture2D", "TextureCube", "StaticMesh", "SkeletalMesh", "SoundWave", "AnimSequence"];

fn class_of(registry: &Registry, package: PackageId) -> &str {
    registry.main_asset(package).map_or("", |asset| asset.class())
}

/// Whether a copy's size differs from the recorded one by more than its container's format explains.
fn is_resized(class: &str, recorded: u64, copy: &StoredPackage, is_in_iostore: bool) -> bool {
    // Some engines record a font face without its font file, which in IoStore lies in the pak.
    let difference =
        recorded.abs_diff(copy.size).min(recorded.abs_diff(copy.size - copy.font_size));
    if !is_in_iostore {
        return difference > 0;
    }
    let inline_bytes = copy.size - copy.bulk_size;
    let slack = if MEDIA_CLASSES.contains(&class) { inline_bytes / 20 } else { inline_bytes };
    difference > HEADER_SLACK_BYTES.saturating_add(slack)
        && (class != "FontFace" || copy.font_size > 0)
}

pub(super) fn compare(holdings: &Holdings<'_>, inventory: &mut Inventory) {
    let Holdings { registry, info, mounted, .. } = holdings;
    let is_container = |mount: &&Mount| mount.kind() != ContainerKind::Folder && !mount.is_manual();
    let containers = Vec::from_iter(mounted.mounts.mounts().iter().filter(is_container));
    let has_base = containers.iter().any(|mount| !mount.is_patch());
    if !has_base && !containers.is_empty() && matches!(info.storage, Storage::Game { .. }) {
        let message = "This build has only patch containers, and lacks those that they patch.";
        inventory.caveats.push(Caveat::new(Cause::Absent, message).limiting(ANY_CONTAINER));
    }
    // Every game has a chunk 0, which holds the engine's content.
    let is_later_chunk =
        |mount: &&Mount| mount.is_global() || mount.chunk().is_some_and(|chunk| chunk > 0);
    let is_game = matches!(info.storage, Storage::Game { .. }) && !info.is_dlc();
    let lists_packages = registry.size_origin() == Some(Origin::Recorded);
    if is_game
        && !lists_packages
        && containers.iter().any(|mount| !mount.is_global())
        && containers.iter().all(is_later_chunk)
    {
        let message = "This game has the containers of later chunks, but none of chunk 0.";
        inventory.caveats.push(Caveat::new(Cause::Absent, message).limiting(ANY_CONTAINER));
    }
    if !mounted.mounts.has_containers() {
        return;
    }
    if lists_packages {
        compare_packages(holdings, has_base, inventory);
    }
    // Copies that all lie in other chunks too leave no other trace of their container.
    let present: HashSet<i32> = containers.iter().filter_map(|mount| mount.chunk()).collect();
    if has_base && present.len() > 1 && registry.is_chunked() && !registry.is_as_stored() {
        let mut absent = std::collections::BTreeSet::new();
        for package in
            registry.packages().filter(|package| !holdings.left_out.contains_key(package))
        {
            if let Some(&chunk) =
                registry.chunks(package).iter().find(|chunk| !present.contains(chunk))
                && registry.is_cooked(package)
                && !inventory.faults.contains_key(&package)
            {
                absent.insert(chunk);
                inventory.faults.insert(package, Cause::NotShipped);
            }
        }
        if let Some(chunk) = absent.first() {
            let message = format!(
                "The registry puts packages into chunk {chunk}, and no container of that chunk is mounted."
            );
            inventory.caveats.push(Caveat::new(Cause::NotShipped, message).limiting(ANY_CONTAINER));
        }
    }
}

fn compare_packages(holdings: &Holdings<'_>, has_base: bool, inventory: &mut Inventory) {
    let Holdings { registry, mounted, left_out, .. } = holdings;
    let (mut absent, mut resized, mut listed) = (Vec::new(), Vec::new(), HashSet::default());
    for (package, copy) in registry.packages().zip(mounted.matched) {
        if !registry.is_cooked(package) {
            continue;
        }
        listed.extend(copy.map(|copy| copy.id));
        let header = copy.and_then(|copy| mounted.stored.header(copy));
        match (registry.size(package), copy.zip(header)) {
            // Patches alone hold only a few packages, and of those only the files that differ.
            _ if !has_base => {}
            (Some(1..), None) if !left_out.contains_key(&package) => absent.push(package),
            (Some(size), Some((copy, header)))
                if is_resized(
                    class_of(registry, package),
                    size,
                    copy,
                    header.chunk().is_some(),
                ) =>
            {
                resized.push(package)
            }
            _ => {}
        }
    }
    let is_unlisted =
        |one: &&StoredPackage| !listed.contains(&one.id) && mounted.stored.header(one).is_some();
    let unlisted = Vec::from_iter(mounted.stored.all.iter().filter(is_unlisted));

    let name = |package: &PackageId| registry.name(*package).into_owned();
    let stored_name = |one: &&StoredPackage| {
        mounted.stored.name(one).map_or_else(|| format!("{:016x}", one.id), str::to_owned)
    };
    let lists = [
        (absent.len(), absent.first().map(name), "cooked but in no container"),
        (resized.len(), resized.first().map(name), "of another size than was cooked"),
        (unlisted.len(), unlisted.first().map(stored_name), "shipped but not in this cook"),
    ];
    let said = lists.into_iter().filter_map(|(count, example, words)| {
        Some(counted_with_example(count, "package", words, &example?))
    });
    let said = Vec::from_iter(said);
    if said.is_empty() {
        return;
    }
    let is_only_short = resized.is_empty() && unlisted.is_empty();
    let why = if is_only_short {
        "A container is missing or unmounted, or they were staged from another cook"
    } else {
        "They were probably staged from another cook, so Shipped KB may be stale"
    };
    let message = format!("The containers and the registry disagree: {}. {why}.", said.join("; "));
    // A container that is missing may have held other copies of the packages that are there.
    let limits =
        if absent.is_empty() { &[Input::Containers, Input::ShaderUsers] } else { ANY_CONTAINER };
    let cause = if is_only_short { Cause::NotShipped } else { Cause::Stale };
    inventory.caveats.push(Caveat::new(cause, message).limiting(limits));
    inventory.faults.extend(absent.into_iter().map(|package| (package, Cause::NotShipped)));
    inventory.faults.extend(resized.into_iter().map(|package| (package, Cause::Stale)));
}

/// In IoStore the file of a font face lies in the `.pak`, and is missing with that.
pub(super) fn mark_fonts(
    Holdings { registry, mounted, .. }: &Holdings<'_>,
    inventory: &mut Inventory,
) {
    if caveat::cause_of(&inventory.caveats, Input::Containers).is_none() {
        return;
    }
    for (package, copy) in registry.packages().zip(mounted.matched) {
        let is_font = || {
            class_of(registry, package) == "FontFace"
                || PackageName(&registry.name(package)).is_under("/Engine/EngineFonts/Faces")
        };
        let lacks_file = |copy: &StoredPackage| {
            copy.font_size == 0
                && mounted.stored.header(copy).is_some_and(|header| header.chunk().is_some())
        };
        if copy.is_some_and(lacks_file) && is_font() {
            inventory.faults.entry(package).or_insert(Cause::Absent);
        }
    }
}
