//! Finds the names that someone may have meant.

use std::borrow::Cow;

use rapidfuzz::distance::osa;
use rayon::prelude::*;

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
    let wanted = Wanted::new(wanted);
    let mut scored: Vec<(f64, T)> = (candidates.into_iter())
        .map(|candidate| (wanted.similarity(text(&candidate).as_ref()), candidate))
        .filter(|(score, _)| *score >= MIN_SIMILARITY)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(MAX_SUGGESTIONS).map(|(_, candidate)| candidate).collect()
}

/// The same for very many names, on all cores. Each comes once, and ties go in the order of the names.
pub(crate) fn nearest_of_many<'a>(
    wanted: &str,
    names: impl ParallelIterator<Item = Cow<'a, str>>,
) -> Vec<String> {
    type Best<'a> = Vec<(f64, Cow<'a, str>)>;
    fn with<'a>(mut best: Best<'a>, new: (f64, Cow<'a, str>)) -> Best<'a> {
        let order =
            |old: &(f64, Cow<'_, str>)| new.0.total_cmp(&old.0).then_with(|| old.1.cmp(&new.1));
        if let Err(place @ ..MAX_SUGGESTIONS) = best.binary_search_by(order) {
            best.insert(place, new);
            best.truncate(MAX_SUGGESTIONS);
        }
        best
    }
    let wanted = Wanted::new(wanted);
    let scored = names.map(|name| (wanted.similarity(&name), name));
    let best = (scored.filter(|(score, _)| *score >= MIN_SIMILARITY).fold(Vec::new, with))
        .reduce(Vec::new, |best, more| more.into_iter().fold(best, with));
    best.into_iter().map(|(_, name)| name.into_owned()).collect()
}

struct Wanted {
    /// In lower case.
    text: String,
    comparator: osa::BatchComparator<char>,
}

impl Wanted {
    fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        Self { comparator: osa::BatchComparator::new(text.chars().take(MAX_NAME_LENGTH)), text }
    }

    fn similarity(&self, candidate: &str) -> f64 {
        let (wanted, candidate) = (&self.text, candidate.to_lowercase());
        let (shorter, longer) =
            (wanted.len().min(candidate.len()), wanted.len().max(candidate.len()));
        let length_ratio = shorter as f64 / longer as f64;
        if wanted.len() >= 3 && candidate.contains(wanted) {
            MIN_SIMILARITY + (1.0 - MIN_SIMILARITY) * length_ratio
        } else if length_ratio >= MIN_SIMILARITY && longer <= MAX_NAME_LENGTH {
            1.0 - self.comparator.distance(candidate.chars()) as f64 / longer as f64
        } else {
            0.0
        }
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

    #[test]
    fn many_names_give_what_their_sorted_set_gives() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut name =
            || String::from_iter((0..random.usize(4..90)).map(|_| ['a', 'B'][random.usize(..2)]));
        for _ in 0..20 {
            let (wanted, names) = (name(), Vec::from_iter((0..200).map(|_| name())));
            let twice = names.par_iter().chain(&names).map(Cow::from);
            let sorted = std::collections::BTreeSet::from_iter(names.clone());
            assert_eq!(nearest_of_many(&wanted, twice), nearest(&wanted, sorted, String::clone));
        }
    }
}
