//! Finding the places of references in a map of 100,000 exports.

use std::path::Path;

use cookscope::bench;

use crate::Result;
use crate::timing::{case, compare, seconds};

const EXPORTS: usize = 100_000;

pub fn run() -> Result {
    let map = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("Large.umap");
    bench::write_large_map(map, EXPORTS)?;
    let megabytes = std::fs::metadata(map)?.len() / 1_000_000;
    println!("\nPlaces: a map of {EXPORTS} exports, {megabytes} MB");
    assert_eq!(bench::find_places_in_large_map(map), EXPORTS / 20);
    compare(vec![
        case("only reading the file and its header", || seconds(|| bench::read_large_map(map))),
        case("finding the places of 50 references", || {
            seconds(|| bench::find_places_in_large_map(map))
        }),
    ]);
    Ok(())
}
