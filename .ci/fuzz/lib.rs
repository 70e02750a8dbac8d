//! Runs a target of `src/fuzz/` under libFuzzer. Memory out of proportion to the input is a finding too.

#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::stay_on_this_thread(),
            |bytes: &[u8]| $crate::run(cookscope::fuzz::$name, bytes)
        );
    };
}

/// Memory is counted by thread.
pub fn stay_on_this_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

pub fn run(target: fn(&[u8]) -> bool, bytes: &[u8]) {
    let peak = allocation_counter::measure(|| _ = target(bytes)).bytes_max;
    assert!(peak <= cookscope::fuzz::memory_bound(bytes.len()), "{peak} bytes were in use");
}
