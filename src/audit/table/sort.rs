//! Sorts rows by a column, through one integer key for each row.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::Build;
use crate::audit::figure::cell::tag_number;
use crate::audit::{Cell, Cells, Column, Node, Query, Shape};
use crate::name::rank;
use crate::registry::PackageId;

/// Rows sort by group first, so that blanks stay last when the order is turned around.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Number,
    Text,
    Blank,
}

/// The bits of a row's place by path, and of its position.
const PLACE_BITS: u32 = 31;
const LAST_PLACE: u32 = (1 << PLACE_BITS) - 1;

/// A column's key for each package, made ahead of a sort where that takes long.
pub(crate) struct Ranking {
    pub column: Column,
    keys: Vec<(Group, u64)>,
}

impl Ranking {
    /// Whether its values are mostly distinct texts.
    pub fn is_worthwhile(column: &Column) -> bool {
        column.tag().is_some() || [Column::NAME, Column::PATH, Column::MANAGERS].contains(column)
    }

    pub fn new(build: &Build, column: Column) -> Self {
        let rows: Vec<Node> = build.registry().packages().map(Node::Package).collect();
        Self { keys: keys(build, &rows, &Cells::new(build, &column)), column }
    }

    /// `None` if a row is no package.
    fn keys_of(&self, rows: &[Node]) -> Option<Vec<(Group, u64)>> {
        rows.iter()
            .map(|row| {
                if let Node::Package(package) = row {
                    Some(self.keys[package.index()])
                } else {
                    None
                }
            })
            .collect()
    }
}

/// Sorts `rows` and applies the query's limit. Rows in the order of their ids are read fastest.
///
/// Returns whether the values now descend.
pub(in crate::audit) fn sort(
    build: &Build,
    rows: &mut Vec<Node>,
    cells: &Cells,
    &Query { reverse, limit, .. }: &Query,
    ranking: Option<&Ranking>,
) -> bool {
    let keys = ranking
        .and_then(|ranking| ranking.keys_of(rows))
        .unwrap_or_else(|| keys(build, rows, cells));
    let has_numbers =
        cells.column.shape() != Shape::Text || keys.iter().any(|key| key.0 == Group::Number);
    let pack = |(position, (group, key)): (usize, (Group, u64))| {
        let key = if (group == Group::Number) != reverse { !key } else { key };
        ((group as u128) << 64 | u128::from(key)) << (2 * PLACE_BITS) | position as u128
    };
    let mut order: Vec<u128> = keys.into_par_iter().enumerate().map(pack).collect();
    let row = |&entry: &u128| rows[entry as usize & LAST_PLACE as usize];
    if let Some(limit) = limit.filter(|&limit| limit < order.len()) {
        // Only what can still be among the first needs its ties settled.
        let last = *order.select_nth_unstable(limit).1 >> (2 * PLACE_BITS);
        order.retain(|entry| entry >> (2 * PLACE_BITS) <= last);
    }
    let places = places(build, &order.par_iter().map(row).collect::<Vec<_>>());
    order
        .par_iter_mut()
        .zip(places)
        .for_each(|(entry, place)| *entry |= u128::from(place) << PLACE_BITS);
    rank::sort(&mut order);
    *rows = order.par_iter().take(limit.unwrap_or(usize::MAX)).map(row).collect();
    has_numbers != reverse
}

/// What settles ties: packages by path, and then the other rows as they came.
fn places(build: &Build, rows: &[Node]) -> Vec<u32> {
    let registry = build.registry();
    // Ranking the whole build pays off only for a large table, whose later sorts reuse it.
    if rows.len() > registry.packages().len() / 8 {
        let ranks = registry.path_ranks();
        let place = |row: &Node| {
            if let Node::Package(package) = row { ranks[package.index()] } else { LAST_PLACE }
        };
        return rows.par_iter().map(place).collect();
    }
    let ranks = rank::of_texts(&Vec::from_iter(rows.iter().map(|row| row.full_name(build))));
    rows.iter()
        .zip(ranks)
        .map(|(row, rank)| if matches!(row, Node::Package(_)) { rank } else { LAST_PLACE })
        .collect()
}

fn keys(build: &Build, rows: &[Node], cells: &Cells) -> Vec<(Group, u64)> {
    if let Some(reader) = cells.reader(build) {
        let numbers = rows.par_iter().map(|&row| reader.of_row(row).number());
        return numbers
            .map(|number| number.map_or((Group::Blank, 0), |number| (Group::Number, number)))
            .collect();
    }
    let values = rows.par_iter().map(|&row| cells.get(build, row));
    let management = build.management();
    if cells.column == Column::PACKAGE {
        rows.iter()
            .zip(places(build, rows))
            .map(|(row, place)| text_key(row.package(build).is_none(), place))
            .collect()
    } else if cells.column == Column::CHUNKS {
        list_keys(build, rows, |package, list| {
            list.extend(
                management.chunks(package).iter().map(|chunk| chunk.cast_unsigned() ^ 1 << 31),
            )
        })
    } else if cells.column == Column::MANAGERS {
        let ids = Vec::from_iter(
            management.primaries.indices().map(|manager| management.id(manager).as_str()),
        );
        let ranks = rank::of_texts(&ids);
        list_keys(build, rows, |package, list| {
            list.extend(management.managers(package).map(|manager| ranks[manager.index()]))
        })
    } else {
        text_keys(values, cells.column.has_numbers_as_text())
    }
}

fn text_key(is_blank: bool, rank: u32) -> (Group, u64) {
    if is_blank { (Group::Blank, 0) } else { (Group::Text, rank.into()) }
}

/// For a column of sets: by the least member, then by the next.
fn list_keys(
    build: &Build,
    rows: &[Node],
    fill: impl Fn(PackageId, &mut Vec<u32>) + Sync,
) -> Vec<(Group, u64)> {
    let spell = |list: &mut Vec<u32>, row: &Node| {
        list.clear();
        row.package(build).into_iter().for_each(|package| fill(package, list));
        list.sort_unstable();
        list.iter().map(|member| member.to_be_bytes()).collect::<Vec<_>>().into_flattened()
    };
    let lists: Vec<Vec<u8>> = rows.par_iter().map_init(Vec::new, spell).collect();
    rank::of_bytes(&lists)
        .into_par_iter()
        .zip(lists)
        .map(|(rank, list)| text_key(list.is_empty(), rank))
        .collect()
}

fn text_keys<'a>(
    values: impl ParallelIterator<Item = Cell<'a>>,
    may_be_numbers: bool,
) -> Vec<(Group, u64)> {
    let texts: Vec<Cow<'_, str>> = values
        .map(|cell| match cell {
            Cell::Text(text) => text,
            Cell::CookRule(rule) => rule.name().into(),
            _ => "".into(),
        })
        .collect();
    let key = |(rank, text): (u32, Cow<'_, str>)| match may_be_numbers
        .then(|| tag_number(&text))
        .flatten()
    {
        Some(number) => (Group::Number, ordered_bits(number)),
        None => text_key(text.is_empty(), rank),
    };
    rank::of_texts(&texts).into_par_iter().zip(texts).map(key).collect()
}

/// An integer that orders as the float does.
fn ordered_bits(number: f64) -> u64 {
    let bits = number.to_bits();
    if number.is_sign_negative() { !bits } else { bits | 1 << 63 }
}
