//! One figure of one package or of several: known, partly known, or unknown with the reason.

use serde::{Deserialize, Serialize};

/// Why a figure is not known.
// Snapshots store a reason by its position, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Missing {
    /// The registry has no sizes at all.
    Sizes,
    /// The registry has no references.
    Graph,
    /// The package was not cooked, or none of the managed packages was.
    NotCooked,
    /// The registry has sizes, but none for this package.
    Record,
    /// The primary asset's own package is not in the registry.
    Pruned,
    /// The build has no mounted container.
    Containers,
    /// The package is in none of the mounted containers.
    NotShipped,
    /// The snapshot was made by a release that did not keep this figure.
    NotInSnapshot,
    /// The files that hold its shaders are not there, or could not all be read.
    Shaders,
    /// Reading the files was cancelled.
    Cancelled,
    /// The package's cooked bytes are not at hand.
    PackageFiles,
    /// The package is damaged or encrypted, or holds its data in an unknown form.
    Unreadable,
    /// The package loads one that is no part of this build.
    Import,
}

impl Missing {
    /// What is missing and how to get it, for a user.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Sizes => {
                "This registry has no sizes. Open the cook's Metadata/DevelopmentAssetRegistry.bin to see them."
            }
            Self::Graph => {
                "This registry has no references, so management is unknown. A full cook's Metadata/DevelopmentAssetRegistry.bin has them."
            }
            Self::NotCooked => {
                "Not cooked for this build: editor-only content, a redirector, or base game content in a DLC cook."
            }
            Self::NotInSnapshot => {
                "This snapshot does not hold the figure. Make a new one from the build."
            }
            Self::Shaders => {
                "Its shaders were not all found. They need the cooked files, or the containers with their .ucas files."
            }
            Self::Cancelled => {
                "Reading the build's files was stopped. Reload the build to try again."
            }
            Self::PackageFiles => {
                "This needs the inside of the package. Open the project with its cooked files, or a staged build with its .pak or .ucas files."
            }
            Self::Unreadable => {
                "The package is damaged or encrypted, or holds its data in a form that cookscope cannot read."
            }
            Self::Import => {
                "It loads a package that this build does not hold, such as one of the base game."
            }
            Self::Record => "The cooker recorded no size for this package.",
            Self::Containers => {
                "This build has no containers. Stage or package it, or mount its paks in the Files view."
            }
            Self::NotShipped => {
                "The registry lists this package, but none of the mounted files holds it."
            }
            Self::Pruned => {
                "This primary asset was registered but not cooked, so its own package is not in the registry."
            }
        }
    }
}

/// A size or a count. Snapshots store this type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Value {
    /// The figure does not apply, as Managed does not to a texture. It is also the sum of nothing.
    #[default]
    Blank,
    Known(u64),
    /// A sum that lacks some of its terms, with the reason for the first of those.
    AtLeast(u64, Missing),
    Unknown(Missing),
}

impl Value {
    pub fn known_or(number: Option<u64>, why: impl FnOnce() -> Missing) -> Self {
        number.map_or_else(|| Self::Unknown(why()), Self::Known)
    }

    /// As much of it as is known.
    pub fn number(self) -> Option<u64> {
        match self {
            Self::Known(number) | Self::AtLeast(number, _) => Some(number),
            Self::Blank | Self::Unknown(_) => None,
        }
    }

    /// Why it is not fully known.
    pub fn missing(self) -> Option<Missing> {
        match self {
            Self::AtLeast(_, missing) | Self::Unknown(missing) => Some(missing),
            Self::Blank | Self::Known(_) => None,
        }
    }

    pub fn is_partial(self) -> bool {
        matches!(self, Self::AtLeast(..))
    }
}

impl std::ops::Add for Value {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let number = [self, other].into_iter().filter_map(Self::number).reduce(u64::saturating_add);
        match (number, self.missing().or(other.missing())) {
            (None, None) => Self::Blank,
            (Some(number), None) => Self::Known(number),
            (Some(number), Some(missing)) => Self::AtLeast(number, missing),
            (None, Some(missing)) => Self::Unknown(missing),
        }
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
                Value::AtLeast(10, Missing::Record),
                Value::Unknown(Missing::Record),
            ];
            let count = |kind| kinds.iter().filter(|&&other| other == kind).count() as u64;
            let sum: Value = kinds.iter().map(|&kind| terms[kind]).sum();
            assert_eq!(
                sum.number(),
                (count(1) + count(2) > 0).then_some(3 * count(1) + 10 * count(2))
            );
            assert_eq!(sum.missing().is_some(), count(2) + count(3) > 0);
        }
    }
}
