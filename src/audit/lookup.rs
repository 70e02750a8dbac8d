//! Finds an asset by any of the names that people paste.

use rayon::prelude::*;

use super::{Node, SearchableName};
use crate::name::{self, ObjectPath, PackageName, PrimaryAssetId, fold};
use crate::registry::PackageId;
use crate::{Build, Error, Result};

const MAX_MATCHES_SHOWN: usize = 8;

/// The node with exactly this [`Node::full_name`], in any letter case.
pub(crate) fn by_full_name(build: &Build, name: &str) -> Option<Node> {
    let (registry, management) = (build.registry(), build.management());
    if let Some(package) = registry.find(name) {
        return Some(Node::Package(package));
    }
    let id = PrimaryAssetId::parse(name)?;
    let chunk = || id.as_chunk().filter(|chunk| management.chunk_totals().contains_key(chunk));
    let searchable = || {
        registry.graph.searchable_names.iter().position(|known| known.eq_ignore_ascii_case(name))
    };
    (management.find(&id).map(Node::Primary))
        .or_else(|| chunk().map(Node::Chunk))
        .or_else(|| searchable().map(|index| Node::Name(SearchableName(index as u32))))
}

/// Finds a package name, an object path, `Class'/Game/A.A'`, a `_C` class, `Type:Name`, a file in `Content` or a unique
/// short name, in any letter case. A miss suggests near names.
pub fn find(build: &Build, text: &str) -> Result<Node> {
    search(build, text, true)
}

/// Like [`find`], without the slow search for near names.
pub(crate) fn find_exactly(build: &Build, text: &str) -> Result<Node> {
    search(build, text, false)
}

/// The package of a file such as `Content\Maps\X.umap` or `D:/Game/Plugins/Tides/Content/X.uasset`.
fn of_file(build: &Build, text: &str) -> Option<PackageId> {
    let path = format!("/{}", text.replace('\\', "/"));
    let stem = [".uasset", ".umap", ".uexp", ".ubulk"]
        .iter()
        .find_map(|end| fold::strip_suffix(&path, end))
        .unwrap_or(&path);
    let lower = stem.to_ascii_lowercase();
    lower.match_indices("/content/").find_map(|(at, marker)| {
        let (above, rest) = (&lower[..at], &stem[at + marker.len()..]);
        let folder = above.rsplit('/').next().unwrap_or_default();
        let root = if folder == "engine" || above.contains("/plugins/") { folder } else { "Game" };
        build.registry().find(&format!("/{root}/{rest}"))
    })
}

fn search(build: &Build, text: &str, suggests: bool) -> Result<Node> {
    let registry = build.registry();
    let text = text.trim().trim_matches('"');
    let path = ObjectPath::parse(text);
    let id =
        PrimaryAssetId::parse(text).filter(|_| !text.starts_with('/') && !text.ends_with('\''));
    let by_path = || {
        registry
            .find(build.management().redirected(path.package))
            .filter(|_| id.is_none())
            .map(Node::Package)
    };
    if let Some(node) = by_full_name(build, text)
        .or_else(by_path)
        .or_else(|| of_file(build, text).map(Node::Package))
    {
        return Ok(node);
    }

    let wanted = PackageName(id.as_ref().map_or(path.package, PrimaryAssetId::name)).short_name();
    let mut matches: Vec<Node> = match &id {
        // A map's id holds its whole path, which nobody wants to type.
        Some(id) => (build.management().primary_assets())
            .filter(|&primary| {
                build.management().id(primary).is_a(id.asset_type()) && !id.name().contains('/')
            })
            .map(Node::Primary)
            .filter(|node| node.short_name(build).eq_ignore_ascii_case(wanted))
            .collect(),
        None if path.package.contains('/') => Vec::new(),
        None => Some(with_short_name(build, wanted))
            .filter(|found| !found.is_empty())
            .or_else(|| Some(with_short_name(build, fold::strip_suffix(wanted, "_C")?)))
            .unwrap_or_default(),
    };
    matches.sort_by_cached_key(|node| node.full_name(build).to_ascii_lowercase());
    let names = |nodes: Vec<Node>| {
        nodes
            .iter()
            .take(MAX_MATCHES_SHOWN)
            .map(|node| node.full_name(build).into_owned())
            .collect()
    };
    let (what, name) = ("asset", text.to_owned());
    match matches[..] {
        [only] => Ok(only),
        [] => {
            let candidates: Vec<Node> = match id {
                _ if !suggests => Vec::new(),
                Some(_) => build.management().primary_assets().map(Node::Primary).collect(),
                None => registry.packages().map(Node::Package).collect(),
            };
            let near = name::nearest(wanted, candidates, |node| node.short_name(build));
            Err(Error::NotFound { what, name, suggestions: names(near) })
        }
        _ => Err(Error::Ambiguous { what, name, matches: names(matches) }),
    }
}

fn with_short_name(build: &Build, wanted: &str) -> Vec<Node> {
    let packages = (0..build.registry().packages().len() as u32)
        .into_par_iter()
        .map(|id| Node::Package(PackageId(id)));
    let is_named = |node: &Node| {
        node.short_name(build).eq_ignore_ascii_case(wanted)
            || PackageName(&node.full_name(build)).short_name().eq_ignore_ascii_case(wanted)
    };
    packages.filter(is_named).collect()
}

#[test]
fn a_file_in_content_names_its_package() {
    let build = &crate::fixture::shooter().open(crate::manage::Mode::Auto);
    let found = |text| find(build, text).ok().map(|node| node.full_name(build).into_owned());
    for file in
        [r"Content\Maps\Arena.umap", r"D:\My Game\content\Maps\Arena.umap", "./Content/Maps/Arena"]
    {
        assert_eq!(found(file).as_deref(), Some("/Game/Maps/Arena"), "{file}");
    }
    assert_eq!(
        found(r"C:\UE\Engine\Content\Art\T_Noise.uasset").as_deref(),
        Some("/Engine/Art/T_Noise")
    );
    assert_eq!(found(r"Plugins\Other\Content\Maps\Arena.umap"), None);
}
