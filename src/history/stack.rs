//! A history as stacked columns, for the window's chart and the report's.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{AssetHistory, History, HistoryBuild, Presence};
use crate::audit::{Budget, Measure};
use crate::size_text;

/// More layers than this cannot be told apart, so the rest are one.
const MAX_LAYERS: usize = 8;
pub(crate) const OTHERS: &str = "Others";

/// What the columns are split by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum StackBy {
    #[default]
    Class,
    Chunk,
    Part,
}

impl StackBy {
    pub const ALL: [Self; 3] = [Self::Class, Self::Chunk, Self::Part];

    pub fn key(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Chunk => "chunk",
            Self::Part => "part",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Class => "Disk size by class",
            Self::Chunk => "Disk size by chunk",
            Self::Part => "All files by part",
        }
    }
}

/// A budget's limit on the total, and each build's total in the budget's own measure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BudgetLine {
    pub measure: Measure,
    pub limit_bytes: u64,
    /// Empty if those are the heights of the columns.
    pub totals: Vec<Option<u64>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stack {
    /// From the bottom up.
    pub layers: Vec<String>,
    /// For each build its label, and its bytes in each layer. `None` where they are not known.
    pub columns: Vec<(String, Option<Vec<u64>>)>,
    pub budget: Option<BudgetLine>,
}

impl Stack {
    pub fn of(history: &History, by: StackBy, budget: Option<&Budget>) -> Self {
        let mut peaks = BTreeMap::<&str, u64>::new();
        for (name, bytes) in history.builds.iter().flat_map(|build| build.subtotals(by.key())) {
            peaks.entry(name).and_modify(|peak| *peak = (*peak).max(*bytes)).or_insert(*bytes);
        }
        let mut layers = Vec::from_iter(peaks.keys().copied());
        layers.sort_by_key(|name| (*name == OTHERS, Reverse(peaks[name])));
        if layers.len() > MAX_LAYERS {
            layers.splice(MAX_LAYERS - 1.., [OTHERS]);
        }
        let column = |build: &HistoryBuild| {
            let (parts, mut sizes) = (build.subtotals(by.key()), vec![0_u64; layers.len()]);
            for (name, bytes) in parts {
                let at = layers.iter().position(|layer| layer == name).unwrap_or(layers.len() - 1);
                sizes[at] = sizes[at].saturating_add(*bytes);
            }
            let is_incomplete =
                if by == StackBy::Part { build.is_incomplete() } else { build.cooked.is_partial() };
            let label = if is_incomplete {
                format!("{} (incomplete)", build.label)
            } else {
                build.label.clone()
            };
            (label, (!parts.is_empty()).then_some(sizes))
        };
        let columns = history.builds.iter().map(column).collect();
        let mut stack =
            Self { layers: layers.into_iter().map(str::to_owned).collect(), columns, budget: None };
        stack.budget = budget.and_then(|budget| stack.line_of(history, budget));
        stack
    }

    fn line_of(&self, history: &History, budget: &Budget) -> Option<BudgetLine> {
        let (measure, limit_bytes) = (budget.measure, budget.total_limit()?);
        let total: fn(&HistoryBuild) -> Option<u64> = match measure {
            Measure::Cooked => |build| build.cooked.exact(),
            Measure::Shipped => |build| build.shipped.exact(),
            Measure::Install => |build| build.install.exact(),
            _ => return None,
        };
        let mut totals = Vec::from_iter(history.builds.iter().map(total));
        if totals.iter().enumerate().all(|(at, &total)| total == self.height(at)) {
            totals.clear();
        }
        Some(BudgetLine { measure, limit_bytes, totals })
    }

    /// One layer, with the asset's disk size.
    pub fn of_asset(history: &History, asset: &AssetHistory) -> Self {
        let column = |(build, presence): (&HistoryBuild, &Presence)| {
            let bytes = match presence {
                Presence::Cooked(sizes) => sizes.cooked.exact(),
                Presence::Absent => Some(0),
                Presence::Unknown(_) => None,
            };
            (build.label.clone(), bytes.map(|bytes| vec![bytes]))
        };
        let columns = history.builds.iter().zip(&asset.builds).map(column).collect();
        Self { layers: vec![asset.package.clone()], columns, budget: None }
    }

    /// The part that each layer has of each column: the two, and the bytes below it and at its top.
    pub fn pieces(&self) -> Vec<(usize, usize, [u64; 2])> {
        let mut pieces = Vec::new();
        for (column, (_, sizes)) in self.columns.iter().enumerate() {
            let mut top = 0_u64;
            for (layer, &bytes) in
                sizes.iter().flatten().enumerate().filter(|(_, bytes)| **bytes > 0)
            {
                pieces.push((column, layer, [top, top.saturating_add(bytes)]));
                top = top.saturating_add(bytes);
            }
        }
        pieces
    }

    /// The columns whose total in the budget's measure is marked, each with that total.
    pub fn totals(&self) -> impl Iterator<Item = (usize, u64)> {
        let totals = self.budget.iter().flat_map(|line| &line.totals);
        totals.enumerate().filter_map(|(column, total)| Some((column, (*total)?)))
    }

    /// At most `most` columns to put a label under, evenly spaced back from the last.
    pub fn labelled(&self, most: usize) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).rev().step_by(self.columns.len().div_ceil(most.max(1)).max(1))
    }

    /// The names of a legend with their colours, from the top down.
    pub fn legend<C: Copy>(&self, layers: &[C], limit: C, total: C) -> Vec<(String, C)> {
        let mut legend = Vec::from_iter(self.layers.iter().cloned().zip(layers.iter().copied()));
        legend.reverse();
        if let Some(line) = &self.budget {
            legend.push((
                format!("Budget: {} {}", size_text::size(line.limit_bytes), line.measure.word()),
                limit,
            ));
            if !line.totals.is_empty() {
                legend.push((format!("The {} size", line.measure.word()), total));
            }
        }
        legend
    }

    pub fn height(&self, column: usize) -> Option<u64> {
        Some(self.columns[column].1.as_ref()?.iter().copied().fold(0, u64::saturating_add))
    }

    /// The step between the lines of a grid, and the top of the chart. The step is round in its unit.
    pub fn scale(&self) -> [u64; 2] {
        let of_budget = self
            .budget
            .iter()
            .flat_map(|line| line.totals.iter().copied().chain([Some(line.limit_bytes)]));
        let highest =
            (0..self.columns.len()).map(|at| self.height(at)).chain(of_budget).flatten().max();
        let highest = highest.unwrap_or(0).clamp(1, 1 << 56);
        let units = (0..6).map(|power| 1_u64 << (10 * power));
        let mut steps =
            units.flat_map(|unit| [1, 2, 5, 10, 20, 50, 100, 200, 500].map(|times| times * unit));
        let step = steps.find(|step| step * 6 > highest).unwrap_or(highest);
        [step, (highest / step + 1) * step]
    }
}
