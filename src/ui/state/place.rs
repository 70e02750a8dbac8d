//! Where the user is, and the way back. A place names things by text, so it fits any build.

use std::sync::Arc;

use super::MapPlace;
use crate::audit::{GroupBy, Query, Source};

const MAX_HISTORY_LENGTH: usize = 200;

/// Names a view by the title of its tab. A view that others lead to has a constant here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ViewId(pub &'static str);

impl ViewId {
    pub const AUDIT: Self = Self("Audit");
    pub const REFERENCES: Self = Self("References");
    pub const SIZE_MAP: Self = Self("Size Map");
    pub const OVERVIEW: Self = Self("Overview");
    pub const RULES: Self = Self("Rules");
    pub const FILES: Self = Self("Files");
    pub const LOADER: Self = Self("Loader");
    pub const COMPARE: Self = Self("Compare");
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ViewState {
    pub view: ViewId,
    pub query: Query,
    /// Whether the rows are still those that a project opens with.
    pub untouched: bool,
    /// What stands in the middle of the References view.
    pub centre: Arc<[String]>,
    pub group_by: Option<GroupBy>,
    pub map: MapPlace,
    /// The hard references that the user has ticked to see as soft, each by its two packages.
    pub soft: Vec<[String; 2]>,
    /// Whether the Overview shows the texture what-if in place of the plan.
    pub shows_textures: bool,
}

impl Default for ViewState {
    fn default() -> Self {
        Self {
            view: ViewId::AUDIT,
            query: Query::new([]),
            untouched: true,
            centre: Arc::default(),
            group_by: None,
            map: MapPlace::default(),
            soft: Vec::new(),
            shows_textures: false,
        }
    }
}

impl ViewState {
    /// Rows that the user did not ask for give way, and so does "everything", to which nothing
    /// could be added.
    pub fn add(&mut self, source: Source) {
        let sources = &mut self.query.sources;
        let adds = !matches!(source, Source::Without(_));
        if adds && (self.untouched || source == Source::All || sources[..] == [Source::All]) {
            sources.clear();
        }
        sources.retain(|other| *other != source);
        sources.push(source);
        self.untouched = false;
    }

    pub fn replace(&mut self, sources: impl IntoIterator<Item = Source>) {
        self.query.sources = sources.into_iter().collect();
        self.query.filter.clear();
        self.untouched = false;
    }
}

/// A place, with the full name of what was selected there.
#[derive(Clone, Debug)]
pub(crate) struct Visit {
    pub place: ViewState,
    pub focus: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct History {
    pub back: Vec<Visit>,
    pub forward: Vec<Visit>,
}

impl History {
    pub fn leave(&mut self, visit: Visit) {
        self.forward.clear();
        if self.back.len() == MAX_HISTORY_LENGTH {
            self.back.remove(0);
        }
        self.back.push(visit);
    }

    /// Swaps `current` for the visit before or after it.
    pub fn step(&mut self, backwards: bool, current: Visit) -> Option<Visit> {
        let (from, to) = if backwards {
            (&mut self.back, &mut self.forward)
        } else {
            (&mut self.forward, &mut self.back)
        };
        from.pop().inspect(|_| to.push(current))
    }
}
