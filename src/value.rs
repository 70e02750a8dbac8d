//! A figure with its status: exact, an estimate, a lower bound or unknown, and if not exact, why.

use serde::{Deserialize, Serialize};

use crate::Cause;

/// A size or a count. A sum of values is no surer than the least sure of them.
// Snapshots store a variant by its position, so new ones go at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    /// The figure does not apply, as Managed does not to a texture. It is also the sum of nothing.
    #[default]
    Blank,
    /// It is exact.
    Known(u64),
    /// Something that it should count is missing.
    AtLeast(u64, Cause),
    /// Nothing is known of it.
    Unknown(Cause),
    /// It may be too high or too low.
    Estimate(u64, Cause),
}

impl Value {
    pub(crate) fn known_or(number: Option<u64>, why: impl FnOnce() -> Cause) -> Self {
        number.map_or_else(|| Self::Unknown(why()), Self::Known)
    }

    /// As much of it as is known.
    pub fn number(self) -> Option<u64> {
        match self {
            Self::Known(number) | Self::AtLeast(number, _) | Self::Estimate(number, _) => {
                Some(number)
            }
            Self::Blank | Self::Unknown(_) => None,
        }
    }

    /// What it adds to the number of a sum.
    pub(crate) fn counted(self) -> u64 {
        self.number().unwrap_or(0)
    }

    /// Why it is not exact.
    pub fn cause(self) -> Option<Cause> {
        match self {
            Self::AtLeast(_, cause) | Self::Unknown(cause) | Self::Estimate(_, cause) => {
                Some(cause)
            }
            Self::Blank | Self::Known(_) => None,
        }
    }

    /// Its number, if that is exact.
    pub fn exact(self) -> Option<u64> {
        if let Self::Known(number) = self { Some(number) } else { None }
    }

    /// Whether it has a number that is not exact.
    pub(crate) fn is_partial(self) -> bool {
        matches!(self, Self::AtLeast(..) | Self::Estimate(..))
    }

    /// Another number with the same status.
    pub(crate) fn map(self, change: impl FnOnce(u64) -> u64) -> Self {
        match self {
            Self::Known(number) => Self::Known(change(number)),
            Self::AtLeast(number, cause) => Self::AtLeast(change(number), cause),
            Self::Estimate(number, cause) => Self::Estimate(change(number), cause),
            Self::Blank | Self::Unknown(_) => self,
        }
    }

    /// A lower bound, if there is a cause. The files of another cook can be larger too, so they give an estimate.
    pub(crate) fn at_least(self, cause: Option<Cause>) -> Self {
        match (self, cause) {
            (Self::Estimate(_, Cause::Stale), _) => self,
            (_, Some(Cause::Stale)) => self.estimated(cause),
            (Self::Known(number) | Self::Estimate(number, _), Some(cause)) => {
                Self::AtLeast(number, cause)
            }
            _ => self,
        }
    }

    /// An estimate, if there is a cause.
    pub(crate) fn estimated(self, cause: Option<Cause>) -> Self {
        match (self, cause) {
            (Self::Known(number) | Self::AtLeast(number, _), Some(cause)) => {
                Self::Estimate(number, cause)
            }
            _ => self,
        }
    }

    /// What is left without a part of it.
    pub(crate) fn without(self, part: Self) -> Self {
        match part {
            Self::Unknown(cause) => Self::Unknown(self.cause().unwrap_or(cause)),
            _ => self.map(|number| number.saturating_sub(part.counted())).estimated(part.cause()),
        }
    }
}

impl std::ops::Add for Value {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => Self::Known(a.saturating_add(b)),
            (Self::Blank, only) | (only, Self::Blank) => only,
            (Self::Unknown(cause), Self::Unknown(_)) => Self::Unknown(cause),
            (Self::AtLeast(_, cause) | Self::Unknown(cause), _)
            | (_, Self::AtLeast(_, cause) | Self::Unknown(cause)) => {
                Self::AtLeast(self.counted().saturating_add(other.counted()), cause)
            }
            (Self::Estimate(_, cause), _) | (_, Self::Estimate(_, cause)) => {
                Self::Estimate(self.counted().saturating_add(other.counted()), cause)
            }
        }
    }
}

impl std::ops::AddAssign for Value {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::iter::Sum for Value {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::Blank, |sum, value| sum + value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_known_only_if_every_term_is() {
        let mut random = fastrand::Rng::with_seed(12);
        for _ in 0..500 {
            let kinds: Vec<usize> = (0..random.usize(..5)).map(|_| random.usize(..4)).collect();
            let terms = [
                Value::Blank,
                Value::Known(3),
                Value::AtLeast(10, Cause::Record),
                Value::Unknown(Cause::Record),
            ];
            let count = |kind| kinds.iter().filter(|&&other| other == kind).count() as u64;
            let sum: Value = kinds.iter().map(|&kind| terms[kind]).sum();
            assert_eq!(
                sum.number(),
                (count(1) + count(2) > 0).then_some(3 * count(1) + 10 * count(2))
            );
            assert_eq!(sum.cause().is_some(), count(2) + count(3) > 0);
        }
    }
}
