//! Files that the user has asked to extract.

use std::sync::Arc;

use crate::mount::Listing;

/// Files to extract.
#[derive(Clone, Debug)]
pub(crate) struct Extraction {
    pub listing: Arc<Listing>,
    /// Places in the listing.
    pub files: Arc<[usize]>,
    pub description: String,
}
