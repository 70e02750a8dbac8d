//! Works out a patch by comparing the files in two builds' containers.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Owners, Patch, PatchBasis, PatchCause, PatchItem, PatchPart, Side};
use crate::audit::{Diff, Difference};
use crate::caveat::Input;
use crate::format::iostore::ChunkId;
use crate::mount::{ContainerKind, File, ListedFile, Mount};
use crate::{Build, Cause, Caveat, Error, Progress, Result, Value};

/// What the game finds a file by.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Chunk(ChunkId),
    /// In lower case.
    Path(String),
}

/// Why a copy of a file may have to be sent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    Differs,
    /// The old build's mounted containers do not list it.
    Unlisted,
    /// They have the same content, but only in other chunks.
    Moved,
    /// No hash can tell, and the content cannot be read.
    Unreadable {
        lacks_key: bool,
    },
}

/// The patch, and the paths of the new build's containers that it takes any file from.
pub(super) fn compare(
    diff: &Diff,
    [old, new]: &[Side<'_>; 2],
    owners: &Owners<'_>,
    progress: &Progress,
) -> Result<(Patch, HashSet<String>)> {
    progress.begin("Listing files", 0)?;
    let (before, after) =
        rayon::join(|| old.build.mounts().listing(), || new.build.mounts().listing());
    let places: HashMap<Identity, usize> =
        before.files().enumerate().filter_map(|(at, file)| Some((identity(file)?, at))).collect();
    progress.begin("Comparing files", after.len() as u64)?;
    let findings = (0..after.len()).into_par_iter().map(|at| {
        progress.advance(1)?;
        let file = after.get(at);
        let Some(identity) = identity(file) else { return Ok(Vec::new()) };
        compare_file(file, places.get(&identity).map(|&at| before.get(at)), progress)
    });
    let findings: Vec<Vec<(File<'_>, Finding)>> = findings.collect::<Result<_>>()?;

    let mut tally = Tally::new(diff, old);
    for (file, finding) in findings.into_iter().flatten() {
        progress.advance(0)?;
        tally.add(&file, finding, owners.owner(&file));
    }
    Ok(tally.finish(diff, new))
}

/// `None` if the game reads it from no container.
fn identity(file: ListedFile<'_>) -> Option<Identity> {
    let winner = file.winner().filter(|winner| container(winner).is_some())?;
    Some(match winner.chunk() {
        Some((id, _)) => Identity::Chunk(id),
        None => Identity::Path(file.label().to_ascii_lowercase()),
    })
}

fn container<'a>(file: &File<'a>) -> Option<&'a Mount> {
    file.mount().filter(|mount| mount.kind() != ContainerKind::Folder)
}

/// What has no number is installed with the game, as chunk 0 is.
fn chunk_number(file: &File<'_>) -> Option<i32> {
    container(file).map(|mount| mount.chunk().unwrap_or(0))
}

/// Each chunk is patched by itself, so a file counts once for each chunk that has its current version.
fn compare_file<'a>(
    new: ListedFile<'a>,
    old: Option<ListedFile<'_>>,
    progress: &Progress,
) -> Result<Vec<(File<'a>, Finding)>> {
    let Some(winner) = new.winner() else { return Ok(Vec::new()) };
    let old_winner = old.and_then(ListedFile::winner);
    let finding = match old_winner.map(|old| winner.has_same_content(&old, progress)) {
        None => Finding::Unlisted,
        Some(Ok(true)) => Finding::Moved,
        Some(Ok(false)) => Finding::Differs,
        Some(Err(Error::Cancelled)) => return Err(Error::Cancelled),
        Some(Err(error)) => Finding::Unreadable { lacks_key: matches!(error, Error::Key { .. }) },
    };
    let mut served: Vec<Option<i32>> = vec![None];
    if finding == Finding::Moved {
        served.extend(old.into_iter().flat_map(ListedFile::copies).map(|copy| chunk_number(&copy)));
    }
    let rank = |file: &File<'_>| file.mount().map(|mount| (mount.kind(), mount.order()));
    let mut copies = Vec::new();
    for copy in new.copies().filter(|copy| rank(copy) == rank(&winner)) {
        if !served.contains(&chunk_number(&copy)) {
            served.push(chunk_number(&copy));
            copies.push((copy, finding));
        }
    }
    Ok(copies)
}

/// Sums the files that must be sent by what they belong to.
struct Tally<'a> {
    old: &'a Side<'a>,
    /// The packages that differ by the registries, if the old one is complete.
    known_to_differ: Option<HashSet<&'a str>>,
    items: HashMap<String, PatchItem>,
    shader_bytes: u64,
    containers: HashSet<String>,
    /// Packages with a file of which it is unknown whether it must be sent.
    undecided: HashSet<String>,
    /// Counts of such files, by the reason.
    without_counterpart: usize,
    locked: usize,
    unreadable: usize,
}

impl<'a> Tally<'a> {
    fn new(diff: &'a Diff, old: &'a Side<'a>) -> Self {
        let is_reliable = diff.disk_bytes_delta.is_some()
            && old.build.cause(Input::Packages).is_none()
            && (old.build.info().has_registry_file || old.has_base);
        let names = || diff.sent().map(|difference| difference.package.as_str()).collect();
        Self {
            old,
            known_to_differ: is_reliable.then(names),
            items: HashMap::default(),
            shader_bytes: 0,
            containers: HashSet::default(),
            undecided: HashSet::default(),
            without_counterpart: 0,
            locked: 0,
            unreadable: 0,
        }
    }

    /// Whether a file that the old build does not list here must be sent, if that can be told.
    fn is_new(&self, mount: &Mount, part: PatchPart, name: &str) -> Option<bool> {
        // The engine puts into a patch only what the base lacks, and the old patches lack it too.
        let is_patched_in = mount.is_patch()
            && self.old.build.mounts().locked_count() == 0
            && !self.old.build.mounts().has_unread_files();
        if is_patched_in || self.old.covers(mount) {
            return Some(true);
        }
        let known = self.known_to_differ.as_ref().filter(|_| part == PatchPart::Packages)?;
        Some(known.contains(name))
    }

    fn add(&mut self, file: &File<'_>, finding: Finding, (part, name): (PatchPart, String)) {
        let Some(mount) = file.mount() else { return };
        let is_sent = match finding {
            Finding::Differs => Some(true),
            Finding::Unlisted | Finding::Moved => self.is_new(mount, part, &name),
            Finding::Unreadable { .. } => None,
        };
        let Some(is_sent) = is_sent else {
            *match finding {
                Finding::Unreadable { lacks_key: true } => &mut self.locked,
                Finding::Unreadable { lacks_key: false } => &mut self.unreadable,
                _ => &mut self.without_counterpart,
            } += 1;
            self.undecided.extend((part == PatchPart::Packages).then_some(name));
            return;
        };
        if !is_sent {
            return;
        }
        if !self.containers.contains(mount.path()) {
            self.containers.insert(mount.path().to_owned());
        }
        let registry = self.old.build.registry();
        let is_old = || registry.find(&name).is_some_and(|package| registry.ships(package));
        let cause = match (part, finding) {
            (PatchPart::Shaders, _) => {
                self.shader_bytes = self.shader_bytes.saturating_add(file.stored_size());
                return;
            }
            (PatchPart::OtherFiles, _) => PatchCause::OtherFiles,
            (_, Finding::Moved) => PatchCause::MovedPackages,
            (_, Finding::Unlisted) if !is_old() => PatchCause::AddedPackages,
            _ => PatchCause::ChangedPackages,
        };
        let item = self.items.entry(name.clone()).or_insert_with(|| PatchItem::new(name, cause, 0));
        item.bytes = item.bytes.saturating_add(file.stored_size());
        if item.cause != cause {
            item.cause = PatchCause::ChangedPackages;
        }
    }

    fn finish(mut self, diff: &Diff, new: &Side<'_>) -> (Patch, HashSet<String>) {
        let mut patch = Patch {
            whole: Value::Known(0),
            basis: PatchBasis::Content,
            is_compressed: true,
            shader_bytes: Some(self.shader_bytes),
            ..Patch::default()
        };
        note_gaps(&mut patch, [self.old, new]);
        let uncompared = [
            (self.without_counterpart, "the old build's containers are not all at hand"),
            (self.locked, "they are encrypted, and the key is missing"),
            (self.unreadable, "their content could not be read"),
        ];
        for (count, reason) in uncompared.into_iter().filter(|&(count, _)| count > 0) {
            patch.lacks(
                Cause::Unreadable,
                format!("Files are not counted if {reason}. That leaves out {count}."),
            );
        }
        self.undecided.retain(|package| !self.items.contains_key(package));
        let is_open = |difference: &&Difference| {
            !self.items.contains_key(&difference.package)
                && !self.undecided.contains(&difference.package)
                && is_missing_from_containers(difference, self.old.build, new.build)
        };
        let missing: Vec<&Difference> = diff.sent().filter(is_open).collect();
        if let Some(first) = missing.first() {
            let others = match missing.len() - 1 {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            patch.lacks(Cause::Stale, format!( "The registries show changes that the containers do not hold, and these are not counted: {}{others}.",
                first.package
            ));
        }
        patch.uncounted = missing.iter().map(|difference| difference.package.clone()).collect();
        patch.uncounted.extend(self.undecided);
        patch.items = self.items.into_values().collect();
        (patch, self.containers)
    }
}

/// For a package that differs by the registries but not by its files: whether the containers are
/// at fault. Another hash alone does not show that, since IoStore drops parts of a package's header.
fn is_missing_from_containers(difference: &Difference, old: &Build, new: &Build) -> bool {
    let Some(package) = new.registry().find(&difference.package) else { return false };
    let is_resized = difference.old_bytes != difference.new_bytes
        && old.registry().size_origin() == new.registry().size_origin();
    !new.takes_no_room(package) && (new.winning_bytes(package).is_none() || is_resized)
}

fn note_gaps(patch: &mut Patch, sides: [&Side<'_>; 2]) {
    let subject = match sides.map(|side| side.has_base) {
        [true, true] => None,
        [false, true] => Some("The old build has"),
        [true, false] => Some("The new build has"),
        [false, false] => Some("Both builds have"),
    };
    if let Some(subject) = subject {
        patch.lacks(Cause::Absent, format!( "{subject} only patch containers, so what differs in the base containers is not seen."
        ));
    }
    let about = |input| {
        let [old, new] = sides.map(|side| side.caveats_on(input));
        if old == new {
            vec![("each build", old)]
        } else {
            vec![("the old build", old), ("the new build", new)]
        }
    };
    for (build, caveats) in about(Input::Containers) {
        if let Some(first) = caveats.first() {
            patch.lacks(
                first.cause(),
                format!("Some files of {build} may not have been compared. {first}"),
            );
        }
    }
    for (build, caveats) in about(Input::ContainerData) {
        if let Some(first) = caveats.first() {
            let message = format!(
                "Some content of {build} is not at hand, and is compared by the hashes in its .utoc. {first}"
            );
            patch.caveats.push(Caveat::new(first.cause(), message));
        }
    }
}
