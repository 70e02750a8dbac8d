//! Paths of files, with `/` between their parts.

use std::borrow::Cow;

use crate::name::fold;

/// The folder that holds `Engine` and the project, as seen from the game's executable.
pub(crate) const ROOT: &str = "../../../";

/// Zip files: a plain one, and then the packages of Android and iOS apps.
pub(crate) const ARCHIVE_EXTENSIONS: &[&str] = &["zip", "obb", "apk", "aab", "ipa"];

const PACKAGE_EXTENSIONS: &[&str] = &["uasset", "umap", "uexp", "ubulk", "uptnl", "ufont"];

/// A path of the game without the steps that lead up to [`ROOT`].
pub(crate) fn from_root(path: &str) -> Cow<'_, str> {
    if path.contains('\\') {
        return from_root(&path.replace('\\', "/")).into_owned().into();
    }
    let mut rest = path;
    while let Some(shorter) = ["../", "./", "/"].iter().find_map(|step| rest.strip_prefix(step)) {
        rest = shorter;
    }
    rest.into()
}

/// Empty, or ending in one `/`.
pub(crate) fn as_folder(path: &str) -> String {
    if path.is_empty() { String::new() } else { format!("{}/", path.trim_end_matches(['/', '\\'])) }
}

pub(crate) fn folder(path: &str) -> &str {
    &path[..memchr::memrchr(b'/', path.as_bytes()).unwrap_or(0)]
}

pub(crate) fn file_name(path: &str) -> &str {
    &path[memchr::memrchr2(b'/', b'\\', path.as_bytes()).map_or(0, |slash| slash + 1)..]
}

pub(crate) fn extension(path: &str) -> &str {
    let last_mark = path.bytes().rposition(|byte| matches!(byte, b'.' | b'/' | b'\\'));
    last_mark.and_then(|at| path[at..].strip_prefix('.')).unwrap_or_default()
}

pub(crate) fn has_extension(path: &str, wanted: &str) -> bool {
    fold::strip_suffix(path, wanted).is_some_and(|stem| stem.ends_with('.'))
}

/// Without its last extension.
pub(crate) fn stem(path: &str) -> &str {
    file_name(path)
        .rsplit_once('.')
        .map_or(path, |(_, extension)| &path[..path.len() - extension.len() - 1])
}

pub(crate) fn is_container(path: &str) -> bool {
    has_extension(path, "pak") || has_extension(path, "utoc")
}

pub(crate) fn is_archive(path: &str) -> bool {
    fold::is_any(extension(path), ARCHIVE_EXTENSIONS) || is_obb(path)
}

pub(crate) fn is_app_package(path: &str) -> bool {
    is_archive(path) && !has_extension(path, "zip")
}

/// Inside an apk an obb is named as a picture, which Android's tools do not compress.
pub(crate) fn is_obb(path: &str) -> bool {
    has_extension(path, "obb") || has_extension(path, "obb.png")
}

pub(crate) fn is_package_part(path: &str) -> bool {
    fold::is_any(extension(path), PACKAGE_EXTENSIONS)
}

/// Splits `A/B.m.ubulk` into `A/B` and `m.ubulk`. A package's name holds no dot.
pub(crate) fn split_package(path: &str) -> (&str, &str) {
    let start = path.len() - file_name(path).len();
    path[start..]
        .find('.')
        .map_or((path, ""), |dot| (&path[..start + dot], &path[start + dot + 1..]))
}

/// Whether it is the file of a package that holds its header.
pub(crate) fn is_package_header(path: &str) -> bool {
    fold::is_any(split_package(path).1, &["uasset", "umap"])
}

/// Whether it is part of a package's optional segment, such as `A.o.uasset`: data for the editor.
pub(crate) fn is_optional_segment(path: &str) -> bool {
    fold::strip_prefix(split_package(path).1, "o.").is_some()
}

/// A container's path without its extension. `A.o.utoc` holds the optional segments of `A.utoc`,
/// and has the same one.
pub(crate) fn container_stem(path: &str) -> &str {
    fold::strip_suffix(path, ".o.utoc").unwrap_or_else(|| stem(path))
}

/// `Config/A.ini` for a file that is shown as `Config/A.ini in B.pak`.
pub(crate) fn without_container(shown: &str) -> &str {
    shown.split(" in ").next().filter(|_| is_container(shown)).unwrap_or(shown)
}
