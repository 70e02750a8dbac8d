//! Finds the paths of assets in the strings of C++ source.

const ROOTS: [&str; 2] = ["/Game/", "/Engine/"];

/// Each package that a string names, with its line, counted from 1. Comments do not count.
pub(crate) fn named_packages(code: &str) -> Vec<(usize, &str)> {
    if !ROOTS.iter().any(|root| code.contains(root)) {
        return Vec::new();
    }
    let in_string = |(line, text)| packages_in(text).map(move |package| (line, package));
    strings(code).into_iter().flat_map(in_string).collect()
}

/// The inside of each string, with its line.
pub(crate) fn strings(code: &str) -> Vec<(usize, &str)> {
    let (mut found, mut is_in_comment) = (Vec::new(), false);
    for (mut rest, number) in code.lines().zip(1..) {
        loop {
            if is_in_comment {
                let Some((_, after)) = rest.split_once("*/") else { break };
                (rest, is_in_comment) = (after, false);
            }
            let Some(at) = rest.find(['/', '"', '\'']) else { break };
            let (mark, after) = rest[at..].split_at(1);
            rest = match mark {
                "/" if after.starts_with('/') => break,
                "/" if after.starts_with('*') => {
                    is_in_comment = true;
                    &after[1..]
                }
                "\"" => {
                    let (text, after) = split_string(after);
                    found.push((number, text));
                    after
                }
                // A character such as '"' opens no string.
                "'" => after.strip_prefix("\"'").or(after.strip_prefix("\\\"'")).unwrap_or(after),
                _ => after,
            };
        }
    }
    found
}

/// The inside of a string whose opening quote is gone, and what follows it.
fn split_string(text: &str) -> (&str, &str) {
    let mut is_escaped = false;
    let is_end = |letter: char| {
        let ends = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        ends
    };
    text.split_once(is_end).unwrap_or((text, ""))
}

/// A path starts the string, or follows a quote in it as in `Texture2D'/Game/A.A'`.
fn packages_in(string: &str) -> impl Iterator<Item = &str> {
    let paths =
        string.split(['\'', '"']).filter(|part| ROOTS.iter().any(|root| part.starts_with(root)));
    paths.filter_map(|path| path.split(['.', '?', '\\']).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_name_packages_and_comments_do_not() {
        let code = r#"Find(TEXT("/Game/A/B")); // Find("/Game/Old")
            /* "/Game/Older"
            */ Load("/Script/Engine.SoundWave'/Game/C.C'", '"', "/Engine/D.D_C");
            Log("see http://x/Game/E \" here"); Open("/Game/Maps/F?listen");"#;
        assert_eq!(
            named_packages(code),
            [(1, "/Game/A/B"), (3, "/Game/C"), (3, "/Engine/D"), (4, "/Game/Maps/F")]
        );
    }
}
