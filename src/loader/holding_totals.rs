//! Counts what each handle holds, and the holders of each package, for 64 handles at a time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use rayon::prelude::*;

use super::holdings::Holdings;
use crate::registry::{Components, bits};
use crate::{Progress, Result};

const BATCH: usize = u64::BITS as usize;

#[derive(Debug, Default)]
pub(crate) struct Totals {
    pub handles: Vec<HandleTotals>,
    /// By package.
    pub holder_counts: Vec<usize>,
}

/// As in [`ActiveHandle`](super::ActiveHandle).
#[derive(Clone, Copy, Debug)]
pub(crate) struct HandleTotals {
    pub packages: usize,
    pub bytes: Option<u64>,
    pub exclusive_bytes: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    packages: usize,
    /// `None` while no size is known.
    bytes: Option<u64>,
}

impl Sum {
    fn add(&mut self, other: Self) {
        self.packages += other.packages;
        self.bytes = [self.bytes, other.bytes].into_iter().flatten().reduce(u64::saturating_add);
    }

    fn total(self) -> Option<u64> {
        self.bytes.or((self.packages == 0).then_some(0))
    }
}

impl Totals {
    /// `holdings` has its first holders.
    pub(super) fn of(
        holdings: &Holdings,
        components: &Components,
        progress: &Progress,
    ) -> Result<Self> {
        let mut own = vec![Sum::default(); components.count];
        for (package, &component) in holdings.packages.iter().zip(&components.of) {
            own[component as usize].add(Sum { packages: 1, bytes: package.bytes });
        }
        progress.advance(0)?;

        // Handles that start in the same components hold the same, as do all that enter one cycle.
        let starts_of = |list: usize| {
            let roots = holdings.roots.get(list).iter();
            let mut starts = Vec::from_iter(roots.map(|&root| components.of[root as usize]));
            starts.sort_unstable();
            starts.dedup();
            (starts, list)
        };
        let mut lists = Vec::from_iter((0..holdings.roots.len()).map(starts_of));
        lists.par_sort_unstable();
        let alike = Vec::from_iter(lists.chunk_by(|a, b| a.0 == b.0));
        let counts = Vec::from_iter((0..components.count).map(|_| AtomicUsize::new(0)));

        let count_batch = |masks: &mut Vec<u64>, batch: &[&[(Vec<u32>, usize)]]| {
            progress.advance(batch.iter().map(|lists| lists.len() as u64).sum())?;
            // For each set of them: how many handles it stands for, and what just these hold.
            let mut by_mask = HashMap::<u64, (usize, Sum)>::default();
            let starts = batch.iter().map(|lists| lists[0].0.iter().copied());
            components.sweep(starts, masks, |component, mask| {
                let weight = || bits(mask).map(|bit| batch[bit as usize].len()).sum();
                let (handles, sum) =
                    by_mask.entry(mask).or_insert_with(|| (weight(), Sum::default()));
                counts[component].fetch_add(*handles, Relaxed);
                sum.add(own[component]);
            });
            let mut sums = vec![Sum::default(); batch.len()];
            for (mask, (_, sum)) in by_mask {
                bits(mask).for_each(|bit| sums[bit as usize].add(sum));
            }
            Ok(sums)
        };
        let sums: Vec<Vec<Sum>> = (alike.par_chunks(BATCH))
            .map_init(|| vec![0; components.count], count_batch)
            .collect::<Result<_>>()?;

        let holder_counts =
            Vec::from_iter(components.of.iter().map(|&at| counts[at as usize].load(Relaxed)));
        let [mut held, mut alone] = [(); 2].map(|()| vec![Sum::default(); holdings.roots.len()]);
        for (lists, sum) in alike.iter().zip(sums.into_iter().flatten()) {
            lists.iter().for_each(|&(_, list)| held[list] = sum);
        }
        for (package, _) in holdings.packages.iter().zip(&holder_counts).filter(|(_, n)| **n == 1) {
            if let Some(handle) = package.first_holder.and_then(|holder| holder.handle) {
                alone[handle].add(Sum { packages: 1, bytes: package.bytes });
            }
        }
        let handles = held.into_iter().zip(alone).take(holdings.handles.len());
        let handles = handles.map(|(held, alone)| HandleTotals {
            packages: held.packages,
            bytes: held.total(),
            exclusive_bytes: alone.total(),
        });
        Ok(Self { handles: handles.collect(), holder_counts })
    }
}
