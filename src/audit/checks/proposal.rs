//! A step as a check proposes it, before the ledger gives it its final price.

use super::Step;
use crate::audit::textures::model::TextureChange;

/// What a step changes beyond the bytes of its packages and files.
pub(crate) enum SideEffect {
    /// Its packages stay in the cook, and so their shaders stay in the libraries.
    None,
    /// The shaders that only its packages use leave too.
    Uncooks,
    DropsShaders {
        format: String,
    },
    ChangesTextures(TextureChange),
    /// The containers shrink by so many bytes, and all in them is then smaller in proportion.
    PacksBetter {
        bytes: u64,
    },
}

/// A step that may be taken. The proposals of one kind share no package.
pub(crate) struct Proposal {
    pub step: Step,
    pub effect: SideEffect,
    /// What it must save to be worth its risk, if that is more than any step must.
    pub min_bytes: u64,
    /// Its title for so many packages, if any part of them can be done alone.
    pub title_for: Option<Box<dyn Fn(usize) -> String>>,
}

impl Proposal {
    pub fn new(step: Step, effect: SideEffect) -> Self {
        Self { step, effect, min_bytes: 0, title_for: None }
    }

    /// One that can be trimmed to what a target needs, and whose title has no count.
    pub fn divisible(step: Step, effect: SideEffect) -> Self {
        let title = step.title.clone();
        Self { title_for: Some(Box::new(move |_| title.clone())), ..Self::new(step, effect) }
    }
}
