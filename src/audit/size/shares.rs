//! Scales sizes so that they add up to a given total exactly.

/// Scales the parts of `whole` to `total`. It rounds the running sum, so no byte is lost.
pub(super) struct Shares {
    total: u64,
    pub whole: u64,
    pub taken: u64,
    given: u64,
}

impl Shares {
    pub fn new(total: u64, whole: u64) -> Self {
        Self { total, whole, taken: 0, given: 0 }
    }

    pub fn take(&mut self, part: u64) -> u64 {
        self.taken += part;
        let due = u128::from(self.total) * u128::from(self.taken) / u128::from(self.whole.max(1));
        due as u64 - std::mem::replace(&mut self.given, due as u64)
    }
}
