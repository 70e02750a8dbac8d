//! Each target on its seeds, cut and changed. Any panic fails a test, and so does too much memory.

use super::memory_bound;
use super::seeds::{self, Seeds};

const CUTS: usize = 60;
const CHANGES: usize = 500;
/// Counts and offsets that sit at the edge of a check.
const EDGES: [u32; 8] = [0, 1, 0xFF, 0xFFFF, 0x00FF_FFFF, 0x7FFF_FFFF, 0x8000_0000, u32::MAX];

/// The result of some work, and the most memory that it held. All of it stays on one thread, where it
/// can be counted apart from other tests.
pub(super) fn with_peak<T: Send>(work: impl FnOnce() -> T + Send) -> (T, u64) {
    thread_local! {
        static POOL: rayon::ThreadPool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    }
    let measured = || {
        let mut result = None;
        let peak = allocation_counter::measure(|| result = Some(work())).bytes_max;
        (result.unwrap(), peak)
    };
    POOL.with(|pool| pool.install(measured))
}

fn changed(seed: &[u8], dice: &mut fastrand::Rng) -> Vec<u8> {
    let (mut bytes, at) = (seed.to_vec(), dice.usize(..seed.len()));
    let end = seed.len().min(at + 4);
    match dice.u8(..5) {
        0 => bytes[at] ^= 1 << dice.u8(..8),
        1 => bytes[at] = dice.u8(..),
        2 => {
            _ = bytes.splice(
                at..at,
                seed[dice.usize(..seed.len())..].iter().copied().take(dice.usize(1..40)),
            )
        }
        _ => bytes[at..end].copy_from_slice(&dice.choice(EDGES).unwrap().to_le_bytes()[..end - at]),
    }
    bytes
}

fn survives(target: fn(&[u8]) -> bool, seeds: &Seeds) {
    let run = |input: &[u8]| {
        let (accepted, peak) = with_peak(|| target(input));
        assert!(peak <= memory_bound(input.len()), "{peak} bytes for {}", hex::encode(input));
        accepted
    };
    let (mut dice, mut outcomes) = (fastrand::Rng::with_seed(1), [0; 2]);
    for (number, seed) in seeds.iter().enumerate() {
        assert!(run(seed), "seed {number} is refused");
        let cuts = (0..CUTS).map(|step| seed[..seed.len() * step / CUTS].to_vec());
        for input in cuts.chain((0..CHANGES / seeds.len()).map(|_| changed(seed, &mut dice))) {
            outcomes[usize::from(run(&input))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0), "refused and accepted: {outcomes:?}");
}

macro_rules! targets {
    ($($target:ident),*) => {
        mod cut_or_changed_input_gives_an_error_or_a_result {
            $(#[test]
            fn $target() {
                super::survives(crate::fuzz::$target, &super::seeds::$target());
            })*
        }

        #[test]
        #[ignore = "writes into .ci/fuzz/corpus"]
        fn write_fuzz_seeds() {
            $(for (number, seed) in seeds::$target().iter().enumerate() {
                let path = format!("{}/.ci/fuzz/corpus/{}/seed-{number}", env!("CARGO_MANIFEST_DIR"), stringify!($target));
                crate::save::save(path.as_ref(), |out| out.write_all(seed)).unwrap();
            })*
        }
    };
}

targets!(
    registry,
    pak,
    iostore,
    archive,
    package,
    chunks,
    ue4_chunks,
    ini,
    pak_rules,
    key_file,
    shaders,
    inside,
    places,
    memreport,
    mip,
    thumbnail,
    snapshot,
    document,
    text,
    manifest,
    cook_metadata,
    edited_file,
    stated_length,
    source_code
);
