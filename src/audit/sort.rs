//! Sorts rows by a column, through one integer key for each row.

use std::borrow::Cow;
use std::cmp::Ordering;

use rayon::prelude::*;

use super::column::tag_number;
use super::{Cell, Cells, Column, Node, Shape};
use crate::Build;
use crate::name::fold;

/// Rows sort by group first, so that blanks stay last when the order is turned around.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Number,
    Text,
    Blank,
}

/// Sorts `rows`, which arrive in the order that settles ties, and keeps the first `limit`.
///
/// Returns whether the values now descend.
pub(super) fn sort(
    build: &Build,
    rows: &mut Vec<Node>,
    cells: &Cells,
    reverse: bool,
    limit: Option<usize>,
) -> bool {
    let keys = keys(build, rows, cells);
    let has_numbers =
        cells.column.shape() != Shape::Text || keys.iter().any(|key| key.0 == Group::Number);
    let mut order: Vec<(Group, u64, u32)> = (keys.into_iter().zip(0..))
        .map(|((group, key), position)| {
            (group, if (group == Group::Number) != reverse { !key } else { key }, position)
        })
        .collect();
    if let Some(limit) = limit.filter(|&limit| limit < order.len()) {
        order.select_nth_unstable(limit);
        order.truncate(limit);
    }
    order.par_sort_unstable();
    *rows = order.into_iter().map(|(.., position)| rows[position as usize]).collect();
    has_numbers != reverse
}

fn keys(build: &Build, rows: &[Node], cells: &Cells) -> Vec<(Group, u64)> {
    let values = rows.par_iter().map(|&row| cells.get(build, row));
    if cells.column.shape() != Shape::Text {
        return values
            .map(|cell| cell.number().map_or((Group::Blank, 0), |number| (Group::Number, number)))
            .collect();
    }
    if cells.column == Column::Chunks {
        let lists = values
            .map(|cell| if let Cell::Chunks(list @ [_, ..]) = cell { Some(list) } else { None });
        return ranks(lists.collect(), Ord::cmp);
    }
    let texts: Vec<Option<Cow<'_, str>>> = values
        .map(|cell| match cell {
            Cell::Text(text) => text,
            other => other.plain().into_owned().into(),
        })
        .map(|text| Some(text).filter(|text| !text.is_empty()))
        .collect();
    let is_tag = matches!(cells.column, Column::Tag(_));
    let numbers: Vec<Option<f64>> = texts
        .par_iter()
        .map(|text| text.as_deref().filter(|_| is_tag).and_then(tag_number))
        .collect();
    let ranks = ranks(texts, |a, b| fold::cmp(a, b));
    ranks
        .into_iter()
        .zip(numbers)
        .map(|(rank, number)| number.map_or(rank, |number| (Group::Number, ordered_bits(number))))
        .collect()
}

/// Gives equal values equal keys, which ascend as the values do.
fn ranks<T: Send>(
    values: Vec<Option<T>>,
    compare: impl Fn(&T, &T) -> Ordering + Sync,
) -> Vec<(Group, u64)> {
    let mut keys = vec![(Group::Blank, 0); values.len()];
    let mut sorted: Vec<(T, usize)> =
        values.into_iter().zip(0..).filter_map(|(value, at)| Some((value?, at))).collect();
    sorted.par_sort_unstable_by(|a, b| compare(&a.0, &b.0));
    for (rank, equal) in (0..).zip(sorted.chunk_by(|a, b| compare(&a.0, &b.0).is_eq())) {
        for (_, at) in equal {
            keys[*at] = (Group::Text, rank);
        }
    }
    keys
}

/// An integer that orders as the float does.
fn ordered_bits(number: f64) -> u64 {
    let bits = number.to_bits();
    if number.is_sign_negative() { !bits } else { bits | 1 << 63 }
}
