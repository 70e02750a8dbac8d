//! Finds the files that belong together: a `.pak`, its `.utoc` and the `.ucas` partitions.

use crate::mount::disk::FileSystem;
use crate::mount::path;

/// `file`, and the `.pak` or `.utoc` that goes with it.
pub(crate) fn pair_of(files: &FileSystem, file: &str) -> Vec<String> {
    let other = format!(
        "{}.{}",
        path::stem(file),
        if path::has_extension(file, "utoc") { "pak" } else { "utoc" }
    );
    [file.to_owned()]
        .into_iter()
        .chain(Some(other).filter(|other| path::is_container(file) && files.has_file(other)))
        .collect()
}

/// The `.utoc` of a `.ucas`, which may be a partition.
pub(crate) fn toc_of(files: &FileSystem, ucas: &str) -> String {
    let (stem, same_stem) = (path::stem(ucas), format!("{}.utoc", path::stem(ucas)));
    let partition_of = stem
        .rsplit_once("_s")
        .filter(|(_, number)| number.parse::<u32>().is_ok() && !files.has_file(&same_stem));
    partition_of.map_or(same_stem, |(stem, _)| format!("{stem}.utoc"))
}
