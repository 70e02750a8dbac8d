//! Gives the items of one side of the graph their rows.

use foldhash::HashMap;

use super::Item;

/// A tree with more leaves than this would push its first column off the screen.
const MAX_LEAVES: usize = 16;
/// The extra space between the children of one item and those of the next, in a packed column.
const BLOCK_GAP: f32 = 0.4;
/// The rows from one stacked link of the chain to the next, with room for an arrow.
const CHAIN_PITCH: f32 = 1.35;

/// The side's items are `items[first..]`, parents before children. `None` is the selection.
pub(super) fn assign(
    items: &mut [Item],
    first: usize,
    children: &HashMap<Option<usize>, Vec<usize>>,
) {
    let children = |parent: Option<usize>| children.get(&parent).map_or(&[][..], Vec::as_slice);
    let mut leaves = vec![1; items.len()];
    let span = |leaves: &[usize], parent| {
        children(parent).iter().map(|&child| leaves[child]).sum::<usize>()
    };
    for item in (first..items.len()).rev() {
        leaves[item] = span(&leaves, Some(item)).max(1);
    }
    if span(&leaves, None) > MAX_LEAVES {
        return pack_columns(items, children);
    }
    // Each leaf gets a row of its own, and each parent stands level with the middle of its leaves.
    for parent in [None].into_iter().chain((first..items.len()).map(Some)) {
        let mut top =
            parent.map_or(0.0, |parent| items[parent].row) - span(&leaves, parent) as f32 / 2.0;
        for &child in children(parent) {
            items[child].row = top + leaves[child] as f32 / 2.0;
            top += leaves[child] as f32;
        }
    }
}

/// Stacks each column around the middle, in the order of the parents.
fn pack_columns<'a>(items: &mut [Item], children: impl Fn(Option<usize>) -> &'a [usize]) {
    let mut blocks = vec![children(None)];
    while !blocks.is_empty() {
        let column = blocks.concat();
        let mut row = -((column.len() - 1) as f32 + (blocks.len() - 1) as f32 * BLOCK_GAP) / 2.0;
        for block in blocks {
            for &item in block {
                items[item].row = row;
                row += 1.0;
            }
            row += BLOCK_GAP;
        }
        blocks = column
            .iter()
            .map(|&item| children(Some(item)))
            .filter(|block| !block.is_empty())
            .collect();
    }
}

/// Only the chain reaches past the last column. It goes on upwards from there, so that it takes no more width.
pub(super) fn stack_beyond(items: &mut [Item], last_column: i32) {
    let top = items
        .iter()
        .filter(|item| item.column == -last_column)
        .map(|item| item.row)
        .fold(0.0, f32::min);
    for item in items.iter_mut().filter(|item| item.column < -last_column) {
        (item.row, item.column) =
            (top + (item.column + last_column) as f32 * CHAIN_PITCH, -last_column);
    }
}
