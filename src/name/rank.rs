//! Ranks many texts at once, so that they can then be sorted as integers.

use rayon::prelude::*;

/// How many bytes of a text one round looks at.
const PIECE: usize = 11;
/// The low bits of an entry: the text's index, and above that whether it starts a new rank.
const STARTS_RANK: u128 = 1 << 31;
const INDEX: u128 = STARTS_RANK - 1;

/// Equal texts get equal ranks, and ranks ascend as [`fold::cmp`](super::fold::cmp) orders the texts.
pub(crate) fn of_texts(texts: &[impl AsRef<str> + Sync]) -> Vec<u32> {
    rank(texts.len(), |index| texts[index].as_ref().as_bytes(), <[u8]>::make_ascii_lowercase)
}

/// The same for plain bytes.
pub(crate) fn of_bytes(values: &[Vec<u8>]) -> Vec<u32> {
    rank(values.len(), |index| &values[index], |_| {})
}

/// Sorts by the first few bytes, then each run of equals by the next few, and so on. That reads a
/// text once in each round, where comparing would chase two pointers at every step.
fn rank<'a>(
    count: usize,
    value: impl Fn(usize) -> &'a [u8] + Sync,
    fold: impl Fn(&mut [u8]) + Sync,
) -> Vec<u32> {
    // Neighbours are often equal, and then only the first is sorted.
    let is_first = |&index: &usize| index == 0 || value(index) != value(index - 1);
    let mut entries: Vec<u128> =
        (0..count).into_par_iter().filter(is_first).map(|index| index as u128).collect();
    let (mut runs, mut depth) = (vec![&mut entries[..]], 0);
    while !runs.is_empty() {
        let load = |entry: &mut u128| {
            let (rest, mut bytes) = (&value((*entry & INDEX) as usize)[depth..], [0; 16]);
            match rest.first_chunk::<PIECE>() {
                Some(piece) => bytes[..PIECE].copy_from_slice(piece),
                None => bytes[..rest.len()].copy_from_slice(rest),
            }
            fold(&mut bytes);
            bytes[PIECE] = rest.len().min(PIECE + 1) as u8;
            *entry = u128::from_be_bytes(bytes) | *entry & INDEX;
        };
        runs = (runs.into_par_iter())
            .flat_map_iter(|run| {
                if run.len() > 10_000 {
                    run.par_iter_mut().for_each(load);
                    run.par_sort_unstable();
                } else {
                    run.iter_mut().for_each(load);
                    run.sort_unstable();
                }
                run.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter_map(|equal| {
                    equal[0] |= STARTS_RANK;
                    (equal.len() > 1 && usize::from(equal[0].to_be_bytes()[PIECE]) > PIECE)
                        .then_some(equal)
                })
            })
            .collect();
        depth += PIECE;
    }
    let (mut ranks, mut last) = (vec![0; count], 0);
    for entry in entries {
        last += u32::from(entry & STARTS_RANK != 0);
        ranks[(entry & INDEX) as usize] = last;
    }
    for rank in &mut ranks {
        last = if *rank == 0 { last } else { *rank };
        *rank = last;
    }
    ranks
}

#[cfg(test)]
mod tests {
    use crate::name::fold;

    #[test]
    fn ranks_order_any_two_texts_as_comparing_them_does() {
        let mut dice = fastrand::Rng::with_seed(5);
        let parts = ["/Game/Maps/", "/game/MAPS/", "a", "B", "_", "\0", "é"];
        let texts: Vec<String> = (0..30_000)
            .map(|_| (0..dice.usize(..6)).map(|_| dice.choice(parts).unwrap()).collect())
            .collect();
        let mut ranked: Vec<_> = super::of_texts(&texts).into_iter().zip(&texts).collect();
        ranked.sort();
        for pair in ranked.windows(2) {
            assert_eq!(pair[0].0.cmp(&pair[1].0), fold::cmp(pair[0].1, pair[1].1), "{pair:?}");
        }
    }
}
