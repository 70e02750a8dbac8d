//! Changes some lines of an ini file, and leaves every other character as it is.

use super::Operator;
use super::lines::split_operator;

const SEPARATORS: [char; 4] = ['(', ')', ',', '='];

/// `text` in quotes. `None` if it has a character that would end the value, or the line.
pub(crate) fn quoted(text: &str) -> Option<String> {
    let is_special = |c: char| c.is_control() || "\"\\\u{2028}\u{2029}".contains(c);
    (!text.contains(is_special)).then(|| format!("\"{text}\""))
}

/// What a line does. The key and the value are in lower case, without quotes and spaces around parts.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    operator: Operator,
    key: String,
    value: String,
}

impl Entry {
    fn of(line: &str) -> Option<Self> {
        let (operator, entry) = split_operator(line);
        let (key, value) = entry.split_once('=').filter(|_| !line.starts_with(';'))?;
        let mut plain = String::new();
        for part in value.replace('"', "").split_inclusive(SEPARATORS) {
            let text = part.trim_end_matches(SEPARATORS);
            plain += text.trim();
            plain += &part[text.len()..];
        }
        let value = plain.to_lowercase();
        Some(Self { operator, key: key.trim().to_ascii_lowercase(), value })
    }

    fn adds(&self) -> bool {
        matches!(self.operator, Operator::Set | Operator::Add | Operator::AddUnique)
    }
}

#[derive(Clone, Debug)]
struct Line {
    /// With its line end.
    text: String,
    /// The section that it is in or starts, in lower case.
    section: String,
    entry: Option<Entry>,
    is_new: bool,
}

/// What it takes for a line to hold.
enum Change {
    Replace(usize),
    Add,
}

#[derive(Clone, Debug)]
pub(crate) struct IniFile {
    lines: Vec<Line>,
    line_end: &'static str,
}

impl IniFile {
    pub fn new(text: &str) -> Self {
        let (mut lines, mut section) = (Vec::new(), String::new());
        for text in text.split_inclusive('\n') {
            let content = text.trim_start_matches('\u{FEFF}').trim();
            let header = content.strip_prefix('[').and_then(|rest| rest.split(']').next());
            if let Some(name) = header {
                section = name.trim().to_ascii_lowercase();
            }
            let entry = if header.is_some() { None } else { Entry::of(content) };
            lines.push(Line {
                text: text.to_owned(),
                section: section.clone(),
                entry,
                is_new: false,
            });
        }
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Self { lines, line_end }
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect()
    }

    /// Whether the file says already what `line` says, such as `Key=A`, `+Key=A` or `-Key=A`.
    pub fn has(&self, section: &str, line: &str) -> bool {
        Entry::of(line).is_some_and(|entry| self.change_for(section, &entry).is_none())
    }

    /// The last line about a key, or about one value of a list, decides.
    fn change_for(&self, section: &str, new: &Entry) -> Option<Change> {
        for (at, line) in self.lines.iter().enumerate().rev() {
            let Some(old) = line.entry.as_ref().filter(|old| old.key == new.key) else { continue };
            if !line.section.eq_ignore_ascii_case(section) {
                continue;
            }
            let is_same = old.value == new.value;
            let starts_anew = matches!(old.operator, Operator::Set | Operator::Clear);
            match new.operator {
                Operator::Set if old.operator != Operator::Set => return Some(Change::Add),
                Operator::Set => return (!is_same).then_some(Change::Replace(at)),
                _ if is_same && old.adds() == new.adds() => return None,
                _ if is_same && !starts_anew => return Some(Change::Replace(at)),
                _ if starts_anew => return (is_same || new.adds()).then_some(Change::Add),
                _ => {}
            }
        }
        Some(Change::Add)
    }

    /// Makes `line` hold. It takes the place of a line that says otherwise.
    pub fn set(&mut self, section: &str, line: &str) {
        let Some(entry) = Entry::of(line) else { return };
        match self.change_for(section, &entry) {
            None => {}
            Some(Change::Replace(at)) => {
                let old = &mut self.lines[at];
                old.text =
                    format!("{line}{}", &old.text[old.text.trim_end_matches(['\r', '\n']).len()..]);
                old.entry = Some(entry);
            }
            Some(Change::Add) => {
                let at = self.place_for(section, &entry.key);
                self.insert(at, section, line, Some(entry));
            }
        }
    }

    /// After the last line about the key, or else after the section's header. A patch can then be
    /// anchored on those, and need show none of the project's other settings.
    fn place_for(&mut self, section: &str, key: &str) -> usize {
        let is_inside = |line: &Line| line.section.eq_ignore_ascii_case(section);
        let has_key =
            |line: &Line| is_inside(line) && line.entry.as_ref().is_some_and(|one| one.key == key);
        if let Some(at) =
            self.lines.iter().rposition(has_key).or_else(|| self.lines.iter().position(is_inside))
        {
            let is_added = |line: &&Line| line.is_new && line.entry.is_some();
            return at + 1 + self.lines[at + 1..].iter().take_while(is_added).count();
        }
        // A new section goes before the last one, unless that starts the file.
        let last = self.lines.last().map(|line| &line.section);
        let start =
            self.lines.iter().rposition(|line| Some(&line.section) != last).map(|at| at + 1);
        let at = start.unwrap_or(self.lines.len());
        self.insert(at, section, &format!("[{section}]"), None);
        if start.is_some() {
            self.insert(at + 1, section, "", None);
        }
        at + 1
    }

    fn insert(&mut self, at: usize, section: &str, text: &str, entry: Option<Entry>) {
        if let Some(before) = self.lines[..at].last_mut().filter(|line| !line.text.ends_with('\n'))
        {
            before.text += self.line_end;
        }
        let (text, section) = (format!("{text}{}", self.line_end), section.to_ascii_lowercase());
        self.lines.insert(at, Line { text, section, entry, is_new: true });
    }

    /// Deletes the lines that add to a key a value that passes a test, and says whether there were
    /// any. The test gets the value in lower case and without quotes.
    pub fn delete(&mut self, section: &str, key: &str, is_unwanted: impl Fn(&str) -> bool) -> bool {
        let before = self.lines.len();
        self.lines.retain(|line| {
            let entry = line.entry.as_ref().filter(|_| line.section.eq_ignore_ascii_case(section));
            !entry.is_some_and(|one| {
                one.adds() && one.key.eq_ignore_ascii_case(key) && is_unwanted(&one.value)
            })
        });
        self.lines.len() < before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, lines: &[&str]) -> String {
        let mut file = IniFile::new(text);
        for line in lines {
            file.set("S", line);
        }
        let file = IniFile::new(&file.text());
        assert!(lines.iter().all(|line| file.has("S", line)));
        file.text()
    }

    #[test]
    fn a_line_takes_the_place_of_one_that_says_otherwise() {
        assert_eq!(
            edited("[s]\r\na = 1\r\n;A=3\r\n[T]\r\nA=4", &["A=2"]),
            "[s]\r\nA=2\r\n;A=3\r\n[T]\r\nA=4"
        );
        assert_eq!(edited("[S]\n-L=5\n+L=6", &["-L=6", "+L=5"]), "[S]\n+L=5\n-L=6");
    }

    #[test]
    fn a_line_that_is_there_in_another_spelling_changes_nothing() {
        let text = "\u{FEFF}[S]\n +l = ( Path = /game/A )\nb=true\n!M=ClearArray\n";
        assert_eq!(edited(text, &["+L=(Path=\"/Game/A\")", "B=True", "-M=1"]), text);
    }

    #[test]
    fn a_new_line_comes_after_whatever_would_undo_it() {
        assert_eq!(
            edited("[S]\n+L=1\nX=0\n!L=Clear", &["+L=1"]),
            "[S]\n+L=1\nX=0\n!L=Clear\n+L=1\n"
        );
    }

    #[test]
    fn a_new_section_splits_no_other() {
        assert_eq!(edited("[T]\nX=0\n[U]\nY=0", &["A=1"]), "[T]\nX=0\n[S]\nA=1\n\n[U]\nY=0");
        assert_eq!(edited("\u{FEFF}[T]\r\nX=0", &["A=1"]), "\u{FEFF}[T]\r\nX=0\r\n[S]\r\nA=1\r\n");
        assert_eq!(edited("", &["A=1"]), "[S]\nA=1\n");
    }

    #[test]
    fn a_name_that_would_leave_its_quotes_has_no_quoted_form() {
        assert_eq!(quoted("/Game/Año 1").as_deref(), Some("\"/Game/Año 1\""));
        assert_eq!(["a\"b", "a\nb", "a\\"].map(quoted), [None, None, None]);
    }
}
