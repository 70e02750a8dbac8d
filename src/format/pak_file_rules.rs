//! `PakFileRules.ini`: the rules by which staging leaves cooked files out of the containers.

use regex::bytes::{RegexSet, RegexSetBuilder};

use super::ini::{self, Operator};
use super::{FormatError, Result};
use crate::name::fold;

/// Real projects have some hundreds.
const MAX_PATTERNS: usize = 10_000;
const KEYS: &[&str] = &[
    "Files",
    "Platforms",
    "Targets",
    "bExcludeFromPaks",
    "OverridePaks",
    "bOnlyChunkedBuilds",
    "bOnlyNonChunkedBuilds",
];

/// One section. The first whose patterns match a file decides for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rule {
    pub name: String,
    /// The place, among the files that were read, of the last one that adds a pattern.
    pub file: usize,
    /// Whether it leaves files out. Otherwise it moves them to another container.
    pub excludes: bool,
    /// Whether it is only for some configurations, such as Shipping. No cook tells which one is staged.
    pub depends_on_target: bool,
    moves: bool,
    platforms: Vec<String>,
    only_chunked: bool,
    only_unchunked: bool,
    patterns: Vec<String>,
}

/// The rules that apply to one build.
#[derive(Debug)]
pub(crate) struct PakFileRules {
    rules: Vec<Rule>,
    patterns: RegexSet,
    /// By pattern: its place in `rules`.
    owners: Vec<usize>,
}

impl PakFileRules {
    /// `files` lie over each other, lowest first. `platform` is a name such as `Android` or `Windows`.
    pub fn read(files: &[&str], platform: &str, is_chunked: bool) -> Result<Self> {
        let (mut rules, mut places) = (Vec::<Rule>::new(), foldhash::HashMap::default());
        for (file, text) in files.iter().enumerate() {
            for line in
                ini::parse_where(text, &|_, key| fold::is_any(key, KEYS)).into_iter().flatten()
            {
                let place = *places.entry(line.section.to_ascii_lowercase()).or_insert(rules.len());
                if place == rules.len() {
                    rules.push(Rule { name: line.section.to_string(), ..Rule::default() });
                }
                rules[place].apply(file, &line);
                if rules[place].patterns.len() > MAX_PATTERNS {
                    return Err(too_many());
                }
            }
        }
        let is_platform = |name: &String| {
            name.eq_ignore_ascii_case(platform)
                || fold::is_any(name, &["Win64", "Win32"]) && platform == "Windows"
        };
        rules.retain(|rule| {
            (rule.excludes || rule.moves)
                && (rule.platforms.is_empty() || rule.platforms.iter().any(is_platform))
                && !(if is_chunked { rule.only_unchunked } else { rule.only_chunked })
        });
        let patterns = rules.iter().enumerate().flat_map(|(at, rule)| {
            rule.patterns.iter().map(move |pattern| (at, regex_of(pattern)))
        });
        let (owners, patterns): (Vec<usize>, Vec<String>) = patterns.unzip();
        if patterns.len() > MAX_PATTERNS {
            return Err(too_many());
        }
        let patterns = RegexSetBuilder::new(patterns).unicode(false).case_insensitive(true).build();
        Ok(Self { rules, patterns: patterns.map_err(|_| too_many())?, owners })
    }

    pub fn excludes_anything(&self) -> bool {
        self.owners.iter().any(|&rule| self.rules[rule].excludes)
    }

    /// The folders of this name that the patterns spell out, each with what they give of its path.
    pub fn folders_named(&self, name: &str) -> impl Iterator<Item = String> {
        let wanted = format!("/{name}/");
        let folders =
            self.rules.iter().flat_map(|rule| &rule.patterns).filter_map(move |pattern| {
                let pattern = pattern.replace('\\', "/");
                let folder = &pattern[..fold::find(&pattern, &wanted)? + wanted.len() - 1];
                Some(folder.trim_start_matches(['.', '/']).to_owned())
            });
        std::collections::BTreeSet::from_iter(folders).into_iter()
    }

    /// The rule that decides for a file, given by its path from the root of the game.
    pub fn rule_for(&self, file: &str) -> Option<&Rule> {
        let path = format!("/{file}");
        let first = self
            .patterns
            .is_match(path.as_bytes())
            .then(|| self.patterns.matches(path.as_bytes()).into_iter().next())??;
        Some(&self.rules[self.owners[first]])
    }
}

fn too_many() -> FormatError {
    FormatError::refused(format!(
        "its file patterns are too long, or more than the limit of {MAX_PATTERNS}"
    ))
}

impl Rule {
    fn apply(&mut self, file: usize, line: &ini::Line) {
        let text = line.value.text().trim();
        let is_true = fold::is_any(text, &["True", "1"]);
        match line.key.to_ascii_lowercase().as_str() {
            "platforms" => {
                self.platforms = text
                    .split(',')
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .map(str::to_owned)
                    .collect()
            }
            "targets" => self.depends_on_target = !text.is_empty(),
            "bexcludefrompaks" => self.excludes = is_true,
            "overridepaks" => self.moves = !text.is_empty(),
            "bonlychunkedbuilds" => self.only_chunked = is_true,
            "bonlynonchunkedbuilds" => self.only_unchunked = is_true,
            _ => match line.operator {
                Operator::Clear => self.patterns.clear(),
                Operator::Remove => {
                    self.patterns.retain(|pattern| !pattern.eq_ignore_ascii_case(text))
                }
                Operator::KeyBy => {}
                Operator::Set | Operator::Add | Operator::AddUnique => {
                    self.patterns.retain(|_| line.operator != Operator::Set);
                    self.patterns.extend((!text.is_empty()).then(|| text.to_owned()));
                    self.file = file;
                }
            },
        }
    }
}

/// `...` stands for any text, and `*` and `?` for text within one name. A pattern that ends in a
/// slash is a whole folder, and one with no slash is a file in any folder.
fn regex_of(pattern: &str) -> String {
    let mut pattern = pattern.replace('\\', "/");
    if !pattern.contains('/') {
        pattern.insert_str(0, ".../");
    } else if !pattern.starts_with('/') && !pattern.starts_with("...") {
        pattern.insert(0, '/');
    }
    if pattern.ends_with('/') {
        pattern.push_str("...");
    }
    let literal = |text: &str| -> String {
        let byte = |byte: u8| match byte {
            b'*' => "[^/]*".to_owned(),
            b'?' => "[^/]".to_owned(),
            byte if byte.is_ascii_alphanumeric() => char::from(byte).into(),
            byte => format!("\\x{byte:02X}"),
        };
        text.bytes().map(byte).collect()
    };
    format!("^{}$", pattern.split("...").map(literal).collect::<Vec<_>>().join(".*"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deciding(files: &[&str], platform: &str, file: &str) -> Option<String> {
        PakFileRules::read(files, platform, false)
            .unwrap()
            .rule_for(file)
            .map(|rule| rule.name.clone())
    }

    #[test]
    fn a_star_stays_in_its_folder_and_three_dots_do_not() {
        for (pattern, file, matches) in [
            (".../Engine/Content/Maps/*", "Engine/Content/Maps/Entry.umap", true),
            (".../Engine/Content/Maps/*", "Engine/Content/Maps/Templates/A.umap", false),
            (".../engine/content/maps/", "Engine/Content/Maps/Templates/A.umap", true),
            ("Game/.../T_?.*", "Game/Content/Art/T_A.uasset", true),
            ("Content/...", "Game/Content/A.uasset", false),
            ("*Ünused (old).*", "Game/Content/T_Ünused (old).uasset", true),
            (".../Noise.uasset", "Engine/Content/BlueNoise.uasset", false),
        ] {
            let text = format!("[Out]\nbExcludeFromPaks=true\n+Files=\"{pattern}\"");
            assert_eq!(
                deciding(&[&text], "Windows", file).is_some(),
                matches,
                "{pattern} on {file}"
            );
        }
    }

    #[test]
    fn the_first_rule_for_the_platform_decides_and_later_files_change_it() {
        let base = "[Phones]\nPlatforms=\"Android, iOS\"\nbExcludeFromPaks=true\n+Files=A.*\n\
                    [Moved]\nOverridePaks=pakchunk1\n+Files=*.*";
        assert_eq!(deciding(&[base], "IOS", "G/A.uasset").unwrap(), "Phones");
        assert_eq!(deciding(&[base], "Windows", "G/A.uasset").unwrap(), "Moved");
        assert_eq!(deciding(&[base, "[phones]\n!Files"], "IOS", "G/A.uasset").unwrap(), "Moved");
    }
}
