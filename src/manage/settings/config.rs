//! Lays ini files over each other, applying their array operators.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::format::ini::{self, Line, Operator, Value};
use crate::name::{ObjectPath, fold};
use crate::problem::Problem;

/// Where a value was written.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub file: Arc<str>,
    pub line: usize,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}", self.file, self.line)
    }
}

#[derive(Debug)]
pub(crate) struct Item {
    pub section: Arc<str>,
    pub key: String,
    pub value: Value,
    /// As it was written.
    pub text: String,
    pub origin: Origin,
}

#[derive(Debug, Default)]
struct List {
    /// A removed item leaves a gap, so that the indices below stay true.
    items: Vec<Option<Item>>,
    by_content: HashMap<String, Vec<usize>>,
    key_field: Option<String>,
    by_key: HashMap<String, usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Config {
    /// By section and key, in lower case.
    lists: HashMap<[String; 2], List>,
    pub problems: Vec<Problem>,
}

impl Config {
    pub fn apply(&mut self, file: &str, lines: Vec<Result<Line, ini::Problem>>) {
        let file: Arc<str> = file.into();
        for line in lines {
            match line {
                Ok(Line { section, operator, key, value, text, number }) => {
                    let list = self
                        .lists
                        .entry([&*section, &key].map(str::to_ascii_lowercase))
                        .or_default();
                    list.apply(
                        operator,
                        Item {
                            section,
                            key,
                            value,
                            text,
                            origin: Origin { file: file.clone(), line: number },
                        },
                    );
                }
                Err(ini::Problem { number, cause }) => {
                    let origin = Origin { file: file.clone(), line: number };
                    self.problems
                        .push(Problem::new("line", origin, cause).then("; the line is ignored"));
                }
            }
        }
    }

    pub fn items(&self, section: &str, key: &str) -> impl Iterator<Item = &Item> + use<'_> {
        let list = self.lists.get(&[section, key].map(str::to_ascii_lowercase));
        list.into_iter().flat_map(|list| list.items.iter().flatten())
    }

    /// The values of every key, in no order.
    pub fn all_items(&self) -> impl Iterator<Item = &Item> {
        self.lists.values().flat_map(|list| list.items.iter().flatten())
    }
}

impl List {
    fn apply(&mut self, operator: Operator, item: Item) {
        let content = canonical(&item.value);
        match operator {
            Operator::KeyBy => self.key_field = Some(item.value.text().to_owned()),
            Operator::Clear => self.clear(),
            Operator::Set => {
                self.clear();
                self.add(content, item);
            }
            Operator::AddUnique
                if self.by_content.get(&content).is_some_and(|at| !at.is_empty()) => {}
            Operator::AddUnique | Operator::Add => self.add(content, item),
            Operator::Remove => {
                if let Some(at) = self.by_content.get_mut(&content).and_then(Vec::pop) {
                    self.items[at] = None;
                }
            }
        }
    }

    fn clear(&mut self) {
        *self = Self { key_field: self.key_field.take(), ..Self::default() };
    }

    fn add(&mut self, content: String, item: Item) {
        let at = self.items.len();
        let key = self.key_field.as_ref().and_then(|field| item.value.field(field)).map(canonical);
        let replaced = key.and_then(|key| self.by_key.insert(key, at));
        if let Some(old) = replaced.and_then(|old| self.items[old].take()) {
            self.by_content.remove(&canonical(&old.value));
        }
        self.by_content.entry(content).or_default().push(at);
        self.items.push(Some(item));
    }
}

/// Fields at their default value, which mean the same as if they were omitted.
const DEFAULTS: &[&str] = &[
    "priority=-1",
    "chunkid=-1",
    "bapplyrecursively=true",
    "cookrule=unknown",
    "bhasblueprintclasses=false",
    "biseditoronly=false",
];

/// One spelling for values that mean the same. The editor writes `-` lines for the engine's own
/// entries, whose exact text differs between releases.
fn canonical(value: &Value) -> String {
    match value {
        Value::Text(text) if text.ends_with('\'') => {
            let path = ObjectPath::parse(text);
            format!("{}.{}", path.package, path.asset).to_ascii_lowercase()
        }
        Value::Text(text) => text.to_ascii_lowercase(),
        Value::Group(fields) => {
            let print = |(name, value): &(String, Value)| {
                format!("{}={}", name.to_ascii_lowercase(), canonical(value))
            };
            let is_not_default =
                |field: &String| !field.ends_with('=') && !fold::is_any(field, DEFAULTS);
            let mut fields: Vec<String> = fields.iter().map(print).filter(is_not_default).collect();
            fields.sort();
            if fields.is_empty() { String::new() } else { format!("({})", fields.join(",")) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(lines: &str) -> Vec<String> {
        let mut config = Config::default();
        config.apply("Test.ini", ini::parse(&format!("[S]\n{lines}"), &[("S", &["K"])]));
        config.items("S", "k").map(|item| canonical(&item.value)).collect()
    }

    #[test]
    fn each_operator_changes_the_list_in_its_own_way() {
        assert_eq!(merged("+K=a\n+K=b\n+K=A"), ["a", "b"]);
        assert_eq!(merged("+K=a\n.K=a"), ["a", "a"]);
        assert_eq!(merged("+K=a\n+K=b\n-K=a\n-K=c"), ["b"]);
        assert_eq!(merged("+K=a\n-K=a\n+K=a"), ["a"]);
        assert_eq!(merged("+K=a\n!K=ClearArray\n+K=b"), ["b"]);
        assert_eq!(merged("+K=a\n+K=b\nK=c"), ["c"]);
    }

    #[test]
    fn a_keyed_list_keeps_the_last_entry_for_each_key() {
        let lines = "@K=T\n+K=(T=a,V=1)\n+K=(T=b,V=2)\n+K=(T=A,V=3)\n-K=(T=a,V=1)";
        assert_eq!(merged(lines), ["(t=b,v=2)", "(t=a,v=3)"]);
    }

    #[test]
    fn removal_goes_by_meaning_not_by_spelling() {
        let lines = "+K=(T=\"Map\",C=/Script/Engine.World)\n\
                     -K=(c=Class'/Script/Engine.World',T=Map,Extra=,Rules=(Priority=-1,CookRule=Unknown))";
        assert!(merged(lines).is_empty());
    }
}
