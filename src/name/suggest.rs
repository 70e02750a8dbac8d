//! Finds the names that someone may have meant.

const MAX_SUGGESTIONS: usize = 5;
const MIN_SIMILARITY: f64 = 0.6;
/// No real name is this long, and comparing costs the product of two lengths.
const MAX_NAME_LENGTH: usize = 256;

/// The candidates whose `text` is most like `wanted`, best first.
pub(crate) fn nearest<T, S: AsRef<str>>(
    wanted: &str,
    candidates: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> S,
) -> Vec<T> {
    let wanted = wanted.to_lowercase();
    let mut scored: Vec<(f64, T)> = (candidates.into_iter())
        .map(|candidate| {
            (similarity(&wanted, &text(&candidate).as_ref().to_lowercase()), candidate)
        })
        .filter(|(score, _)| *score >= MIN_SIMILARITY)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(MAX_SUGGESTIONS).map(|(_, candidate)| candidate).collect()
}

fn similarity(wanted: &str, candidate: &str) -> f64 {
    let (shorter, longer) = (wanted.len().min(candidate.len()), wanted.len().max(candidate.len()));
    let length_ratio = shorter as f64 / longer as f64;
    if wanted.len() >= 3 && candidate.contains(wanted) {
        MIN_SIMILARITY + (1.0 - MIN_SIMILARITY) * length_ratio
    } else if length_ratio >= MIN_SIMILARITY && longer <= MAX_NAME_LENGTH {
        1.0 - strsim::osa_distance(wanted, candidate) as f64 / longer as f64
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typos_and_fragments_find_their_name() {
        let classes = ["World", "Texture2D", "TextureCube", "StaticMesh"];
        assert_eq!(nearest("wrold", classes, |c| *c), ["World"]);
        assert_eq!(nearest("texture", classes, |c| *c), ["Texture2D", "TextureCube"]);
        assert!(nearest("Sound", classes, |c| *c).is_empty());
    }
}
