//! Text that stands for several packages: any name that the commands take, a folder, or a pattern.

use std::borrow::Cow;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use wildmatch::WildMatch;

use crate::audit::Node;
use crate::name::{ObjectPath, PackageName, PrimaryAssetId, fold};
use crate::registry::PackageId;
use crate::{Build, Error, Result, name};

const WILDCARDS: [char; 2] = ['*', '?'];

/// An entry, by what it is compared with. Each may hold wildcards.
enum NamePattern<'a> {
    /// `Type:Name`, where a map's name may be its short one.
    Id(&'a str),
    /// A package, or a folder.
    Path(&'a str),
    ShortName(&'a str),
}

impl<'a> NamePattern<'a> {
    fn of(text: &'a str) -> Self {
        let text = text.trim().trim_matches('"');
        if text.contains(':') && !text.starts_with('/') && !text.ends_with('\'') {
            return Self::Id(text);
        }
        match without_browser_folders(ObjectPath::parse(text).package) {
            path if path.contains('/') => Self::Path(path.trim_end_matches('/')),
            name => Self::ShortName(name),
        }
    }
}

/// The Content Browser of engine 5 shows every root below `/All`.
fn without_browser_folders(path: &str) -> &str {
    let folders = ["/All/EngineData/Plugins", "/All/EngineData", "/All/Plugins", "/All"];
    let rest = folders.iter().find_map(|folder| {
        fold::strip_prefix(path, folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
    });
    rest.filter(|rest| rest.len() > 1).unwrap_or(path)
}

/// Cooked names and folders that are much like an entry which matches nothing.
pub(crate) fn near_misses(build: &Build, text: &str) -> Vec<String> {
    let registry = build.registry();
    let names = registry
        .par_packages()
        .filter(|&one| registry.is_cooked(one))
        .map(|one| registry.name(one));
    match NamePattern::of(text) {
        NamePattern::Path(path) => {
            let path = path.trim_end_matches(['*', '/']);
            let depth = path.matches('/').count();
            let as_deep = |name: Cow<'_, str>| {
                name.match_indices('/')
                    .nth(depth)
                    .map_or(&*name, |(at, _)| &name[..at])
                    .to_owned()
                    .into()
            };
            let mut near = name::nearest_of_many(path, names.map(as_deep));
            // A long common start makes any two paths look alike.
            let is_alike = |a: &str, b: &str| {
                a.eq_ignore_ascii_case(b) || !name::nearest(a, [b], |b| *b).is_empty()
            };
            near.retain(|near| near.split('/').zip(path.split('/')).all(|(a, b)| is_alike(a, b)));
            near
        }
        NamePattern::ShortName(wanted) => {
            let parts = |name: Cow<'_, str>| {
                [PackageName(&name).short_name(), PackageName(&name).root()]
                    .map(|part| Cow::Owned(part.to_owned()))
            };
            name::nearest_of_many(wanted, names.flat_map_iter(parts))
        }
        NamePattern::Id(_) => Vec::new(),
    }
}

/// Whether only the tags of a registry can tell what it names.
pub(crate) fn needs_tags(text: &str) -> bool {
    matches!(NamePattern::of(text), NamePattern::Id(id) if fold::strip_prefix(id, "Map:").is_none())
}

/// Why no package of any build could match an entry, if that is so.
pub(crate) fn why_never_matches(text: &str) -> Option<String> {
    let (NamePattern::Id(name) | NamePattern::Path(name) | NamePattern::ShortName(name)) =
        NamePattern::of(text);
    let object = ObjectPath::parse(text).asset;
    let is_other_file = text.contains(WILDCARDS)
        && !object.contains(WILDCARDS)
        && !fold::is_any(object, &["", "uasset"]);
    let why = match NamePattern::of(text) {
        _ if name.is_empty() => "it names nothing",
        _ if name.contains('\\') => "a package's name has forward slashes, as in /Game/Maps",
        _ if name.contains(|c: char| c.is_control() || ",;|<>\"'“”‘’".contains(c)) => {
            "no name has such a character; give each name as an entry of its own"
        }
        NamePattern::Id(id) => match id.split_once(':') {
            Some((drive, rest))
                if drive.len() == 1 && rest.starts_with('/') && !drive.contains(WILDCARDS) =>
            {
                "it is a path on disk; give the package's name, as in /Game/Maps"
            }
            Some((asset_type, name))
                if asset_type.is_empty() || name.is_empty() || asset_type.contains('/') =>
            {
                "an id is Type:Name"
            }
            Some((_, name)) if name.contains('/') && !name.starts_with(['/', '*']) => {
                "a map's id has its whole path, as in Map:/Game/Maps/Menu"
            }
            _ => return None,
        },
        _ if is_other_file => {
            "a pattern is compared with names of packages, which have no file extension"
        }
        NamePattern::Path(path)
            if fold::strip_prefix(path.trim_start_matches('/'), "Content/").is_some() =>
        {
            return Some(format!(
                "the project's Content folder is called /Game, as in /Game/{}",
                &path.trim_start_matches('/')["Content/".len()..]
            ));
        }
        NamePattern::Path(path) if !path.starts_with(['/', '*']) => {
            return Some(format!(
                "a path starts with a slash and its root, as in /{}",
                if fold::strip_prefix(path, "Game/").is_some() { path } else { "Game/Maps" }
            ));
        }
        NamePattern::Path(path)
            if fold::is_any(
                path,
                &["/All", "/All/Plugins", "/All/EngineData", "/All/EngineData/Plugins"],
            ) =>
        {
            "only the Content Browser has that folder; name each root in it, as in /Game or /Paper2D"
        }
        NamePattern::Path(path) if path.contains("//") => "it has two slashes in a row",
        NamePattern::Path(path) if PackageName(path).is_native() => {
            "/Script is native code, which is not cooked"
        }
        _ => return None,
    };
    Some(why.to_owned())
}

/// The packages that an entry names, cooked or not.
pub(crate) fn matching(build: &Build, text: &str) -> Vec<PackageId> {
    let is_named = test_for(build, text);
    build.registry().par_packages().filter(|&package| is_named(package)).collect()
}

/// The same for each of many entries. One pass over the names finds the packages that hold an entry's
/// [fixed text](fixed_text), and only those are tested.
pub(crate) fn matching_each(build: &Build, texts: &[&str]) -> Vec<Vec<PackageId>> {
    let (searched, fixed): (Vec<usize>, Vec<&str>) = texts
        .iter()
        .enumerate()
        .filter_map(|(at, text)| Some((at, fixed_text(build, text)?)))
        .unzip();
    let searcher = AhoCorasick::builder().ascii_case_insensitive(true).build(fixed);
    let Some(searcher) = searcher.ok().filter(|_| searched.len() > 1) else {
        return texts.iter().map(|text| matching(build, text)).collect();
    };
    let tests = Vec::from_iter(searched.iter().map(|&at| test_for(build, texts[at])));
    let entries_of = |package: PackageId| {
        let (name, asset) =
            (build.registry().name(package), Node::Package(package).short_name(build));
        let mut candidates = Vec::new();
        for name in
            [&name].into_iter().chain(Some(&asset).filter(|asset| !name.ends_with(&***asset)))
        {
            // A pattern ignores the case of all letters, and the search only that of ASCII.
            if name.is_ascii() {
                candidates.extend(
                    searcher.find_overlapping_iter(&**name).map(|found| found.pattern().as_usize()),
                )
            } else {
                candidates.extend(0..searched.len())
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&candidate| tests[candidate](package));
        candidates.into_iter().map(move |candidate| (candidate, package))
    };
    let unsearched = |(at, text): (usize, &&str)| match searched.binary_search(&at) {
        Ok(_) => Vec::new(),
        Err(_) => matching(build, text),
    };
    let mut found = Vec::from_iter(texts.iter().enumerate().map(unsearched));
    let hits: Vec<_> = build.registry().par_packages().flat_map_iter(entries_of).collect();
    hits.into_iter().for_each(|(candidate, package)| found[searched[candidate]].push(package));
    found
}

/// ASCII text that the name of each package which an entry names has, or else that of its asset.
fn fixed_text<'a>(build: &Build, text: &'a str) -> Option<&'a str> {
    let pattern = match NamePattern::of(text) {
        NamePattern::Path(path) if build.management().redirected(path) == path => path,
        NamePattern::ShortName(name) => fold::strip_suffix(name, "_C").unwrap_or(name),
        NamePattern::Path(_) | NamePattern::Id(_) => return None,
    };
    let runs = pattern.split(|c: char| !c.is_ascii() || WILDCARDS.contains(&c));
    runs.max_by_key(|run| run.len()).filter(|run| !run.is_empty())
}

fn test_for<'a>(build: &'a Build, text: &str) -> Box<dyn Fn(PackageId) -> bool + Sync + 'a> {
    let (registry, management) = (build.registry(), build.management());
    let test = |pattern: &str| {
        let (pattern, matcher) = (
            pattern.to_owned(),
            pattern.contains(WILDCARDS).then(|| WildMatch::new_case_insensitive(pattern)),
        );
        move |name: &str| {
            matcher.as_ref().map_or_else(
                || name.eq_ignore_ascii_case(&pattern),
                |matcher| matcher.matches(name),
            )
        }
    };
    match NamePattern::of(text) {
        NamePattern::Id(text) => {
            let (fits, id) = (test(text), PrimaryAssetId::parse(text));
            let (chunk, redirected) = (
                id.as_ref().and_then(PrimaryAssetId::as_chunk),
                id.and_then(|id| management.find(&id)),
            );
            Box::new(move |package| {
                chunk.is_some_and(|chunk| management.chunks(package).contains(&chunk))
                    || management.primary_of(package).is_some_and(|primary| {
                        Some(primary) == redirected
                            || spellings(management.id(primary)).iter().any(|id| fits(id))
                    })
            })
        }
        NamePattern::Path(path) => {
            let (fits, redirected) = (test(path), registry.find(management.redirected(path)));
            // A pattern that ends in `*` takes in all below a folder by itself.
            let depth = if path.ends_with('*') { 1 } else { usize::MAX };
            Box::new(move |package| {
                Some(package) == redirected
                    || crate::mount::ancestors(&registry.name(package)).take(depth).any(&fits)
            })
        }
        NamePattern::ShortName(name) => {
            let plugin = (!fold::is_any(name, &["Game", "Engine"])).then(|| name.to_owned());
            let (fits, fits_class) = (
                test(name),
                test(
                    fold::strip_suffix(name, "_C")
                        .filter(|_| !name.contains(WILDCARDS))
                        .unwrap_or(""),
                ),
            );
            Box::new(move |package| {
                let name = registry.name(package);
                let short_name = PackageName(&name).short_name();
                fits(short_name)
                    || plugin.as_ref().is_some_and(|plugin| {
                        plugin.eq_ignore_ascii_case(PackageName(&name).root())
                    })
                    || fits_class(short_name)
                    || fits(&Node::Package(package).short_name(build))
            })
        }
    }
}

/// An id whole, and with the short name that people use for a map.
pub(crate) fn spellings(id: &PrimaryAssetId) -> [String; 2] {
    [id.to_string(), format!("{}:{}", id.asset_type(), PackageName(id.name()).short_name())]
}

/// One asset, or else the cooked packages of a folder, a plugin or a pattern. It is an error if
/// that is none.
pub(crate) fn packages_named(build: &Build, text: &str) -> Result<Vec<PackageId>> {
    let (registry, text) = (build.registry(), text.trim().trim_matches('"'));
    let is_several = text.ends_with('/') || text.contains(WILDCARDS);
    let refused = |cause: String| Error::refused(text, cause);
    match super::find_exactly(build, text) {
        Ok(node) if !is_several => {
            let package = node.package(build).map(|package| vec![package]);
            return package.ok_or_else(|| refused("it has no package in this build".to_owned()));
        }
        Err(ambiguous @ Error::Ambiguous { .. }) if !is_several => return Err(ambiguous),
        _ => {}
    }
    let is_plugin = !text.contains(['/', ':']) && !is_several;
    let mut found = matching(build, &if is_plugin { format!("/{text}") } else { text.to_owned() });
    found.retain(|&package| registry.ships(package));
    match why_never_matches(text) {
        _ if !found.is_empty() => Ok(found),
        Some(why) => Err(refused(why)),
        None if is_several => Err(refused("it matches no cooked package".to_owned())),
        None => super::find(build, text).map(|node| Vec::from_iter(node.package(build))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture;
    use crate::manage::Mode;

    #[test]
    fn many_entries_at_once_name_what_each_names_alone() {
        let mut cook = fixture::shooter();
        cook.add("/Game/Écran/T_\u{212A}elvin", "Texture2D", 1);
        let (build, mut random) = (cook.open(Mode::Auto), fastrand::Rng::with_seed(11));
        let names =
            Vec::from_iter(build.registry().packages().map(|one| build.registry().name(one)));
        let mut texts =
            ["*kelvin", "*éCRAN/*", "Map:*", "*", "BP_Rifle_C", ""].map(String::from).to_vec();
        for _ in 0..300 {
            let name = &names[random.usize(..names.len())];
            let name = [name, PackageName(name).short_name(), PackageName(name).folder()]
                [random.usize(..3)];
            let vary = |c: char| match random.u8(..12) {
                0 => '*',
                1 => '?',
                2 => c.to_ascii_uppercase(),
                _ => c,
            };
            texts.push(name.chars().map(vary).collect());
        }
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let alone = Vec::from_iter(texts.iter().map(|text| matching(&build, text)));
        assert!(
            alone[0].len() == 1 && alone.iter().filter(|found| !found.is_empty()).count() > 150
        );
        assert_eq!(matching_each(&build, &texts), alone);
    }
}
