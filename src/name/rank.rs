//! Ranks many texts at once, so that they can then be sorted as integers.

use rayon::prelude::*;

/// How many bytes of a text one round looks at.
const PIECE: usize = 11;
/// Fewer entries than this are not shared out among threads.
const SMALL_RUN: usize = 10_000;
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

/// Sorts integers in parallel. Splitting in halves and using the standard sort is faster than
/// rayon's parallel sort.
pub(crate) fn sort(entries: &mut [u128]) {
    fn on_threads(entries: &mut [u128], threads: usize) {
        if threads < 2 || entries.len() < SMALL_RUN {
            return entries.sort_unstable();
        }
        let (low, _, high) = entries.select_nth_unstable(entries.len() / 2);
        rayon::join(|| on_threads(low, threads / 2), || on_threads(high, threads - threads / 2));
    }
    on_threads(entries, rayon::current_num_threads());
}

/// Entries whose texts are equal so far, and how many bytes that is.
type Run<'a> = (&'a mut [u128], usize);

/// Sorts by the first few bytes, then each run of equals by the next few, and so on. That reads a
/// text once in each round, where comparing would chase two pointers at every step.
fn rank<'a>(
    count: usize,
    value: impl Fn(usize) -> &'a [u8] + Sync,
    fold: impl Fn(&mut [u8]) + Sync,
) -> Vec<u32> {
    // Neighbours are often equal, and then only the first is sorted. Comparing empty slices is slow.
    let differs = |a: &[u8], b: &[u8]| a.len() != b.len() || !a.is_empty() && a != b;
    let is_first = |&index: &usize| index == 0 || differs(value(index), value(index - 1));
    let mut entries: Vec<u128> =
        (0..count).into_par_iter().filter(is_first).map(|index| index as u128).collect();
    let load = |entry: &mut u128, depth: usize| {
        let (rest, mut bytes) = (&value((*entry & INDEX) as usize)[depth..], [0; 16]);
        match rest.first_chunk::<PIECE>() {
            Some(piece) => bytes[..PIECE].copy_from_slice(piece),
            None => bytes.iter_mut().zip(rest).for_each(|(byte, source)| *byte = *source),
        }
        fold(&mut bytes);
        bytes[PIECE] = rest.len().min(PIECE + 1) as u8;
        *entry = u128::from_be_bytes(bytes) | *entry & INDEX;
    };
    let mut runs: Vec<Run<'_>> = vec![(&mut entries, 0)];
    while !runs.is_empty() {
        runs = (runs.into_par_iter())
            .flat_map_iter(|(run, depth)| {
                if run.len() >= SMALL_RUN {
                    run.par_iter_mut().for_each(|entry| load(entry, depth));
                    if !run.is_sorted() {
                        sort(run);
                    }
                    return Vec::from_iter(undecided((run, depth)));
                }
                // A small run is finished while its texts are in the cache.
                let mut open = vec![(run, depth)];
                while let Some((run, depth)) = open.pop() {
                    run.iter_mut().for_each(|entry| load(entry, depth));
                    run.sort_unstable();
                    open.extend(undecided((run, depth)));
                }
                open
            })
            .collect();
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

/// Marks where each rank of a sorted run starts, and returns the parts that need another round.
fn undecided((run, depth): Run<'_>) -> impl Iterator<Item = Run<'_>> {
    run.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter_map(move |equal| {
        equal[0] |= STARTS_RANK;
        let goes_on = usize::from(equal[0].to_be_bytes()[PIECE]) > PIECE;
        (equal.len() > 1 && goes_on).then_some((equal, depth + PIECE))
    })
}

#[cfg(test)]
mod tests {
    use crate::name::fold;

    #[test]
    fn ranks_order_any_two_texts_as_comparing_them_does() {
        let mut dice = fastrand::Rng::with_seed(5);
        let parts = ["/Game/Maps/", "/game/MAPS/", "a", "B", "_", "\0", "é"];
        let texts: Vec<String> = (0..100_000)
            .map(|_| (0..dice.usize(..6)).map(|_| dice.choice(parts).unwrap()).collect())
            .collect();
        let mut ranked: Vec<_> = super::of_texts(&texts).into_iter().zip(&texts).collect();
        ranked.sort();
        for pair in ranked.windows(2) {
            assert_eq!(pair[0].0.cmp(&pair[1].0), fold::cmp(pair[0].1, pair[1].1), "{pair:?}");
        }
    }
}
