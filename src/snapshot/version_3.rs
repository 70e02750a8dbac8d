//! Migrates the sections that versions 2 and 3 have in another form. These structs never change.

use serde::Deserialize;

use super::stored;
use crate::audit::shaders::StoredShaders;
use crate::audit::{Coverage, size};
use crate::build::status::SHIPPED_INPUTS;
use crate::caveat::Input;
use crate::mount::ANY_CONTAINER;
use crate::registry::Registry;
use crate::{Cause, Caveat, Value, caveat};

/// The last version that has them.
pub(super) const VERSION: u32 = 3;

#[derive(Deserialize)]
pub(super) struct Headline {
    label: Option<String>,
    totals: Vec<(String, u64)>,
    subtotals: Vec<(String, Vec<(String, u64)>)>,
}

impl From<Headline> for crate::discover::headline::Headline {
    fn from(Headline { label, totals, subtotals }: Headline) -> Self {
        let totals = totals.into_iter().map(|(key, bytes)| (key, Value::Known(bytes))).collect();
        Self { label, totals, subtotals }
    }
}

/// The totals of a head have no status, so they take it from the notes.
pub(super) fn add_status(
    headline: &mut crate::discover::headline::Headline,
    notes: &stored::Notes,
) {
    for (key, total) in &mut headline.totals {
        let inputs: &[Input] =
            if key == "disk_bytes" { &[Input::Packages] } else { &SHIPPED_INPUTS };
        *total = total
            .at_least(inputs.iter().find_map(|&input| caveat::cause_of(&notes.caveats, input)));
    }
}

#[derive(Default, Deserialize)]
pub(super) struct Notes {
    pub is_as_stored: bool,
    pub derived: Vec<String>,
    pub stale: Vec<String>,
    /// A few words on each gap in the packages, the containers, the headers and the settings.
    pub gaps: [Vec<String>; 4],
}

impl From<Notes> for stored::Notes {
    fn from(Notes { is_as_stored, derived, stale, gaps }: Notes) -> Self {
        let mut caveats =
            Vec::from_iter(derived.into_iter().map(|text| Caveat::new(Cause::Derived, text)));
        caveats.extend(stale.into_iter().map(|text| Caveat::new(Cause::Stale, text)));
        let limits: [&[Input]; 4] = [
            &[Input::Packages],
            ANY_CONTAINER,
            &[Input::References, Input::Classes],
            &[Input::Rules],
        ];
        let mut by_gap = Vec::<(String, Vec<Input>)>::new();
        for (gap, limits) in gaps
            .into_iter()
            .zip(limits)
            .flat_map(|(all, limits)| all.into_iter().map(move |gap| (gap, limits)))
        {
            match by_gap.iter_mut().take(MAX_GAPS).find(|known| known.0 == gap) {
                Some(known) => known.1.extend(limits),
                None => by_gap.push((gap, limits.to_vec())),
            }
        }
        for (gap, limits) in by_gap {
            caveats.push(
                Caveat::new(Cause::Absent, format!("The build was not read whole ({gap})."))
                    .limiting(&limits),
            );
        }
        Self { is_as_stored, caveats, ..Self::default() }
    }
}

/// A real snapshot has a handful. Only so many are compared with each other.
const MAX_GAPS: usize = 32;

/// The tables, whether they were partial, and the notes.
pub(super) type Shaders = (StoredShaders, bool, Vec<String>);

pub(super) fn shaders((stored, is_partial, notes): Shaders) -> (StoredShaders, Vec<Caveat>) {
    let limits: &[Input] = if is_partial { &[Input::ShaderFiles, Input::ShaderUsers] } else { &[] };
    let mut caveats = Vec::from_iter(
        notes.into_iter().map(|note| Caveat::new(Cause::Shaders, note).limiting(limits)),
    );
    if caveats.is_empty() && is_partial {
        caveats.push(Caveat::new(Cause::Shaders, Cause::Shaders.explanation()).limiting(limits));
    }
    (stored, caveats)
}

#[derive(Deserialize)]
struct Part {
    parent: u32,
    name: Box<str>,
    package: Option<u32>,
    bytes: u64,
    is_estimate: bool,
}

#[derive(Deserialize)]
pub(super) struct SizeParts {
    parts: Vec<Part>,
    coverage: Coverage,
    install_bytes: Option<u64>,
    gaps: Vec<String>,
    notes: Vec<String>,
}

impl SizeParts {
    pub fn migrate(self, caveats: &[Caveat]) -> size::SizeParts {
        let part = |Part { parent, name, package, bytes, is_estimate }| {
            let size = if bytes == 0 { Value::Blank } else { Value::Known(bytes) };
            size::parts::Part {
                parent,
                name,
                package,
                size: size.estimated(is_estimate.then_some(Cause::Scaled)),
            }
        };
        let of_containers =
            SHIPPED_INPUTS.iter().find_map(|&input| caveat::cause_of(caveats, input));
        let cause = of_containers.or(self.gaps.first().map(|_| Cause::Absent));
        size::SizeParts {
            parts: self.parts.into_iter().map(part).collect(),
            coverage: self.coverage,
            install: Value::known_or(self.install_bytes, || Cause::NotStaged).at_least(cause),
            caveats: self.notes.into_iter().map(|note| Caveat::new(Cause::Other, note)).collect(),
        }
    }
}

/// Clears each size without bulk data that is only the package's whole size standing in for it.
pub(super) fn clear_unsplit_sizes(
    without_bulk: &mut [Option<u64>],
    shipped: &[Option<(u64, u64)>],
    registry: &Registry,
) {
    for (package, bytes) in registry.packages().zip(without_bulk) {
        let is_in_container = matches!(shipped.get(package.index()), Some(Some((1.., _))));
        if !is_in_container && *bytes >= registry.size(package) {
            *bytes = None;
        }
    }
}
