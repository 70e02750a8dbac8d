//! Sets the shader files that are there against those that a build should have.

use std::collections::BTreeSet;

use super::StoredShaders;
use super::files::{ShaderFiles, Sources, file_name};
use super::libraries::Libraries;
use crate::caveat::Input;
use crate::format::shader::{LibraryName, asset_info};
use crate::format::text;
use crate::mount::{File, path};
use crate::problem::{self, Problem};
use crate::registry::{PackageId, Registry};
use crate::size_text::first_and_count;
use crate::{Cause, Caveat};

const FILES_AND_USERS: &[Input] = &[Input::ShaderFiles, Input::ShaderUsers];

/// `absent_groups` counts the groups that a library names and no container holds.
pub(super) fn about(
    sources: &Sources<'_>,
    files: &ShaderFiles<'_>,
    libraries: &Libraries<'_>,
    stored: &StoredShaders,
    absent_groups: usize,
) -> Vec<Caveat> {
    let has_metal =
        stored.libraries.iter().any(|library| path::has_extension(&library.file, "metalmap"));
    let lacks_materials =
        libraries.unread.iter().any(|(file, _)| !LibraryName::of(&file_name(file)).is_global());
    let mut caveats = Vec::new();
    let mut note = |holds: bool, cause, limits: &[Input], message: &str| {
        if holds {
            caveats.push(Caveat::new(cause, message).limiting(limits));
        }
    };
    note(
        stored.is_cooked && !stored.has_groups && !stored.libraries.is_empty(),
        Cause::Other,
        &[],
        "These sizes are a cook's. IoStore compresses shaders in groups, which makes them smaller.",
    );
    note(
        has_metal,
        Cause::Other,
        &[],
        "A Metal library holds only stubs. The real code is in .metallib files, which cannot be split by material.",
    );
    note(
        stored.unattributed.unread > 0,
        Cause::Shaders,
        if lacks_materials { &[Input::ShaderUsers] } else { &[] },
        "Some shaders could not be read, so only their size is known. Usually a .ucas is missing.",
    );
    note(
        absent_groups > 0,
        Cause::Shaders,
        FILES_AND_USERS,
        "Some of the code that the libraries list is in none of the containers here, and is not counted.",
    );
    note(
        sources.mounts.locked_count() > 0,
        Cause::Shaders,
        FILES_AND_USERS,
        "Some containers are locked without their key, and their shaders are not counted.",
    );
    note(
        stored.unattributed.untied_code > 0,
        Cause::Shaders,
        &[Input::ShaderUsers],
        "No package was found for some shaders. A package that is missing here may also share shaders that seem exclusive.",
    );

    let damaged = libraries.unread.iter().filter(|(file, _)| file.has_data());
    let damaged = Vec::from_iter(damaged.map(|(_, error)| Problem::of(error)));
    caveats.extend(problem::caveats(&damaged, &[Input::ShaderFiles]));
    if let Some(first) = files.pointers.first() {
        let message = format!(
            "{}: {}",
            first_and_count(first, files.pointers.len()),
            Cause::LfsPointer.explanation()
        );
        caveats.push(Caveat::new(Cause::LfsPointer, message).limiting(&[Input::ShaderFiles]));
    }
    // A library that is read by itself says nothing of the others.
    if sources.registry.is_some() {
        let absent = absent_library(files, stored)
            .or_else(|| absent_chunk(sources.registry?, files).filter(|_| stored.is_cooked))
            .map(|message| Caveat::new(Cause::Shaders, message));
        caveats.extend(absent.map(|caveat| caveat.limiting(FILES_AND_USERS)));
    }
    caveats
}

/// A sentence about a library that the other files vouch for, and that is not there.
fn absent_library(files: &ShaderFiles<'_>, stored: &StoredShaders) -> Option<String> {
    let present =
        Vec::from_iter(files.libraries.iter().map(|file| LibraryName::of(&file_name(file))));
    if present.iter().any(|name| name.format.is_empty()) {
        return None;
    }
    // Staging and Metal rename libraries, so there only the format can be compared.
    let keeps_names = stored.is_cooked && files.unattributed.native_code == 0;
    let is_present = |wanted: &LibraryName| {
        present.iter().any(|name| {
            name.format == wanted.format
                && name.is_global() == wanted.is_global()
                && (!keeps_names
                    || [&*name.library, split_chunk(&name.library).0]
                        .iter()
                        .any(|own| own.eq_ignore_ascii_case(&wanted.library)))
        })
    };
    let is_unmatched =
        |file: &&File<'_>| !is_present(&LibraryName::of(&file_name(file))) && lists_shaders(file);
    let described = Vec::from_iter(files.asset_infos.iter().filter(is_unmatched));
    if let Some(first) = described.first() {
        let named = first_and_count(&file_name(first), described.len());
        return Some(format!(
            "{named}: the shader library that it describes is not there, and is not counted."
        ));
    }

    // A whole game, which has the global caches, has the engine's library and its own in each format.
    if stored.unattributed.global_caches == 0 {
        return None;
    }
    let formats = |is_global: bool| {
        BTreeSet::from_iter(
            present.iter().filter(|name| name.is_global() == is_global).map(|name| &name.format),
        )
    };
    if let Some(format) = formats(true).symmetric_difference(&formats(false)).next() {
        return Some(format!("A shader library for {format} is not there, and is not counted."));
    }
    let has_inline_code = stored.users.iter().any(|(_, inline_bytes)| *inline_bytes > 0);
    (present.is_empty() && !has_inline_code).then(|| {
        "No shader library is there, and no material was found that holds its own shaders."
            .to_owned()
    })
}

/// A library without shaders is not written.
fn lists_shaders(asset_info: &File<'_>) -> bool {
    let text = asset_info
        .read_start(super::ties::MAX_FILE_BYTES)
        .ok()
        .and_then(|bytes| text::decode_file(&bytes).ok());
    !text.is_some_and(|text| asset_info::read(&text).is_ok_and(|maps| maps.is_empty()))
}

/// `Game` and 2 for `Game_Chunk2`.
fn split_chunk(library: &str) -> (&str, Option<i32>) {
    let split = library
        .rsplit_once("_Chunk")
        .and_then(|(name, chunk)| Some((name, Some(chunk.parse().ok()?))));
    split.unwrap_or((library, None))
}

/// Where a cook has a library for each chunk, a chunk that holds a material has one.
fn absent_chunk(registry: &Registry, files: &ShaderFiles<'_>) -> Option<String> {
    let names =
        Vec::from_iter(files.libraries.iter().map(|file| LibraryName::of(&file_name(file))));
    let present = BTreeSet::from_iter(names.iter().filter_map(|name| split_chunk(&name.library).1));
    let is_material = |&package: &PackageId| {
        registry.main_asset(package).is_some_and(|asset| asset.class() == "Material")
    };
    let materials = registry.packages().filter(|_| !present.is_empty()).filter(is_material);
    let chunk = materials
        .flat_map(|package| registry.chunks(package))
        .find(|chunk| !present.contains(chunk))?;
    Some(format!("The shader library of chunk {chunk} is not there, and is not counted."))
}
