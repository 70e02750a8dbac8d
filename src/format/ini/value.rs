//! The engine's text form of a property: `(Field=Value,List=(A,"B"))`.

/// Real settings nest three deep.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Text(String),
    /// The fields of a struct, or the elements of an array, whose names are then empty.
    Group(Vec<(String, Value)>),
}

impl Value {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut rest = text;
        let value = parse_value(&mut rest, 0)?;
        match rest.trim() {
            rest if rest.is_empty() || rest.starts_with(';') || rest.starts_with("//") => Ok(value),
            rest => Err(format!("unexpected \"{}\" after the value", start_of(rest))),
        }
    }

    /// Empty for a group.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Group(_) => "",
        }
    }

    pub fn fields(&self) -> &[(String, Value)] {
        match self {
            Self::Text(_) => &[],
            Self::Group(fields) => fields,
        }
    }

    /// The last field of this name, in any letter case.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let found = self.fields().iter().rfind(|(field, _)| field.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value)
    }

    /// The elements of an array field. Missing or blank is none; a lone value is one.
    pub fn elements(&self, name: &str) -> Vec<&Value> {
        match self.field(name) {
            Some(Self::Group(items)) if items.iter().all(|(name, _)| name.is_empty()) => {
                items.iter().map(|(_, item)| item).collect()
            }
            Some(Self::Text(text)) if text.is_empty() => Vec::new(),
            lone => lone.into_iter().collect(),
        }
    }
}

fn start_of(text: &str) -> String {
    text.chars().take(24).collect()
}

fn parse_value(rest: &mut &str, depth: usize) -> Result<Value, String> {
    *rest = rest.trim_start();
    if let Some(inside) = rest.strip_prefix('(') {
        *rest = inside;
        parse_group(rest, depth + 1)
    } else if let Some(inside) = rest.strip_prefix('"') {
        *rest = inside;
        parse_quoted(rest)
    } else {
        Ok(parse_bare(rest, depth))
    }
}

fn parse_group(rest: &mut &str, depth: usize) -> Result<Value, String> {
    if depth > MAX_DEPTH {
        return Err(format!("values nest more than {MAX_DEPTH} deep"));
    }
    let mut fields = Vec::new();
    loop {
        *rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        if let Some(after) = rest.strip_prefix(')') {
            *rest = after;
            return Ok(Value::Group(fields));
        }
        if rest.is_empty() {
            return Err("a closing bracket is missing".into());
        }
        let name_end = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (mut name, after) = rest.split_at(name_end);
        match after.trim_start().strip_prefix('=') {
            Some(value) => *rest = value,
            None => name = "",
        }
        fields.push((name.to_owned(), parse_value(rest, depth)?));
        *rest = rest.trim_start();
        if !rest.is_empty() && !rest.starts_with([',', ')']) {
            return Err(format!("a comma is missing before \"{}\"", start_of(rest)));
        }
    }
}

fn parse_quoted(rest: &mut &str) -> Result<Value, String> {
    let mut text = String::new();
    let mut chars = rest.chars();
    while let Some(next) = chars.next() {
        match next {
            '"' => {
                *rest = chars.as_str();
                return Ok(Value::Text(text));
            }
            '\\' if chars.as_str().starts_with(['"', '\'', '\\']) => text.extend(chars.next()),
            other => text.push(other),
        }
    }
    Err("a closing quote is missing".into())
}

/// Brackets that open inside unquoted text belong to it, as in `/Game/Old(2)/A.A`.
fn parse_bare(rest: &mut &str, depth: usize) -> Value {
    let mut open = 0_usize;
    let ends_here = |c: char| {
        let ends = open == 0 && if depth == 0 { c == ';' } else { c == ',' || c == ')' };
        open = (open + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        ends
    };
    let (text, after) = rest.split_at(rest.find(ends_here).unwrap_or(rest.len()));
    *rest = after;
    Value::Text(text.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<'a>(value: &'a Value, field: &str) -> Vec<&'a str> {
        value.elements(field).into_iter().map(Value::text).collect()
    }

    #[test]
    fn quotes_spaces_and_case_make_no_difference() {
        let value =
            Value::parse(r#"( type = "A, \"B\"", Rules=(Priority= 3,), List=("x", y) )"#).unwrap();
        assert_eq!(value.field("Type").unwrap().text(), r#"A, "B""#);
        assert_eq!(value.field("rules").unwrap().field("PRIORITY").unwrap().text(), "3");
        assert_eq!(texts(&value, "List"), ["x", "y"]);
    }

    #[test]
    fn a_blank_list_is_empty_and_a_lone_value_is_one_element() {
        let value = Value::parse("(A=,B=(),C=/Game/Old(2)/X.X,D=(Path=/Game))").unwrap();
        assert!(value.elements("A").is_empty() && value.elements("B").is_empty());
        assert_eq!(texts(&value, "C"), ["/Game/Old(2)/X.X"]);
        assert_eq!(value.elements("D")[0].field("Path").unwrap().text(), "/Game");
    }

    #[test]
    fn malformed_values_say_what_is_wrong() {
        for (text, cause) in [
            ("(A=1", "closing bracket"),
            ("(A=\"1)", "closing quote"),
            ("(A=\"1\" B=2)", "comma"),
            ("(A=1))", "unexpected"),
            (&"(".repeat(100_000), "nest"),
        ] {
            assert!(Value::parse(text).unwrap_err().contains(cause), "{cause}");
        }
    }
}
