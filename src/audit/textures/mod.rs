//! What smaller or compressed textures would save.

pub(crate) mod effect;
pub(crate) mod model;
#[cfg(test)]
mod tests;
