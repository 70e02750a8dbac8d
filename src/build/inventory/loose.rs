//! Checks the files outside containers against the lengths that they state.

use rayon::prelude::*;

use super::{Holdings, Inventory, counted_with_example};
use crate::build::package_check;
use crate::caveat::Input;
use crate::format::stated_length::stated_length;
use crate::mount::{Handle, PackageFiles, path, with_read_ahead};
use crate::name::fold;
use crate::registry::{Origin, PackageId};
use crate::{Cause, Caveat, Progress, Result};

const STATE_THEIR_LENGTH: [&str; 9] = ["", "exe", "dll", "so", "mp4", "m4v", "mov", "bk2", "bik"];

/// A caveat for each kind of fault among some files or packages, which are given by name.
pub(crate) fn caveats_about_files(
    faults: &[(String, Cause)],
    noun: &str,
    limits: &[Input],
) -> Vec<Caveat> {
    let kinds = [
        (Cause::Absent, "without all of their files"),
        (Cause::CutShort, "cut short"),
        (Cause::LfsPointer, "left as a Git LFS pointer"),
    ];
    let caveat = |(cause, words)| {
        let mut names = faults.iter().filter(|fault| fault.1 == cause).map(|fault| &fault.0);
        let (first, count) = (names.next()?, 1 + names.count());
        let message = format!(
            "This build has {}. {}",
            counted_with_example(count, noun, words, first),
            cause.explanation()
        );
        Some(Caveat::new(cause, message).limiting(limits))
    };
    kinds.into_iter().filter_map(caveat).collect()
}

/// Reads the header of each loose package that was listed on opening.
pub(super) fn check_packages(
    holdings: &Holdings<'_>,
    inventory: &mut Inventory,
    progress: &Progress,
) -> Result<()> {
    let Holdings { registry, measured, .. } = holdings;
    let is_loose = |package: &PackageId| {
        let copy = measured.matched.get(package.index()).copied().flatten();
        copy.is_some_and(|copy| copy.shipped.is_none())
    };
    let loose = Vec::from_iter(registry.packages().filter(is_loose));
    if loose.is_empty() {
        return Ok(());
    }
    let mounts = measured.mounts.with_packages_listed(progress)?;
    let is_source = registry.size_origin() == Some(Origin::Source);
    progress.begin("Checking the loose packages", loose.len() as u64)?;
    let check = |&package: &PackageId| {
        progress.advance(1)?;
        let name = registry.name(package);
        let fault = match mounts.find_package(&name) {
            None => Some(Cause::Absent),
            Some(header) if is_source => header.is_lfs_pointer().then_some(Cause::LfsPointer),
            Some(_) => {
                with_read_ahead(|| package_check::fault(&mut PackageFiles::find(&mounts, &name)?))
            }
        };
        Ok(fault.map(|cause| (package, cause)))
    };
    let faults: Vec<_> =
        loose.par_iter().map(check).filter_map(Result::transpose).collect::<Result<_>>()?;
    let named = Vec::from_iter(
        faults.iter().map(|&(package, cause)| (registry.name(package).into_owned(), cause)),
    );
    inventory.caveats.extend(caveats_about_files(&named, "package", &[Input::LooseFiles]));
    inventory.faults.extend(faults);
    Ok(())
}

/// What is wrong with any file that is staged, as far as the file itself shows.
pub(crate) fn fault_of_file(file: &Handle) -> Option<Cause> {
    if file.is_lfs_pointer() {
        return Some(Cause::LfsPointer);
    }
    // An archive has a checksum for each member, and one that is compressed is slow to look into.
    if file.needs_unpacking() || !fold::is_any(path::extension(&file.name()), &STATE_THEIR_LENGTH) {
        return None;
    }
    let mut reader = file.reader();
    let mut read = |at: u64, length: u64| {
        Some(reader.part("header", at, length.min(file.size.checked_sub(at)?)).ok()?.to_vec())
    };
    (stated_length(file.size, &mut read)? > file.size).then_some(Cause::CutShort)
}
