//! The sizes of a build and of its maps, before and after the texture edits of a what-if.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::model::{TextureChange, TextureModel, is_texture_asset};
use crate::audit::contents::tags;
use crate::audit::memory::loads::{Loads, Weight};
use crate::audit::{Measure, contents, names};
use crate::manage::TextureEdit;
use crate::registry::PackageId;
use crate::{Build, Cause, Caveat, Progress, Result, Value};

/// The sizes of every line, in their order.
pub(crate) const SIZES: [Measure; 4] =
    [Measure::Cooked, Measure::Shipped, Measure::Resident, Measure::FullyStreamed];

/// One size, and what the edits take from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reduction {
    pub before: Value,
    /// `None` if it is not known.
    pub saved: Option<u64>,
    /// The part of that saving which `before` counts. A lower bound lacks the textures that were not read.
    counted: u64,
}

impl Reduction {
    pub fn after(self) -> Value {
        self.before
            .without(Value::known_or(self.saved.map(|_| self.counted), || Cause::PackageFiles))
    }
}

/// By [`SIZES`].
pub(crate) type Reductions = [Reduction; 4];

#[derive(Clone, Debug, Default)]
pub(crate) struct TextureEffect {
    pub total: Reductions,
    /// Each map that loads a changed texture, with all that it loads. The largest saving first.
    pub maps: Vec<(PackageId, Reductions)>,
    /// The textures that shrink, the largest saving first.
    pub textures: Vec<(PackageId, Reductions)>,
    /// How many of those were estimated, and not worked out from their mips.
    pub estimated: usize,
    /// About edits that change nothing, and textures that could not be priced.
    pub caveats: Vec<Caveat>,
}

/// The texture assets that an edit is about. The engine's own are among them only if they are named.
fn members(build: &Build, edit: &TextureEdit, caveats: &mut Vec<Caveat>) -> Vec<PackageId> {
    let registry = build.registry();
    let mut packages = Vec::new();
    for text in &edit.assets {
        let known = registry.find(text).filter(|&package| is_texture_asset(build, package));
        match known.map_or_else(|| names::packages_named(build, text), |one| Ok(vec![one])) {
            Ok(found) => packages.extend(found),
            Err(error) => caveats.push(Caveat::new(Cause::Other, format!("Passed over: {error}"))),
        }
    }
    if edit.assets.is_empty() {
        packages.extend(registry.packages().filter(|&one| !build.is_engine_content(one)));
    }
    let wanted = edit.group.as_deref().map(|group| {
        crate::name::fold::strip_prefix(group.trim(), "TEXTUREGROUP_").unwrap_or(group.trim())
    });
    let is_in_group = |package| {
        wanted.is_none_or(|wanted| {
            tags::texture_group(build, package)
                .is_some_and(|group| group.eq_ignore_ascii_case(wanted))
        })
    };
    packages.retain(|&package| is_texture_asset(build, package) && is_in_group(package));
    if packages.is_empty() {
        caveats.push(Caveat::new(
            Cause::Other,
            format!("This edit matches no cooked texture: {edit}."),
        ));
    }
    packages
}

impl TextureEffect {
    /// It fails only if it is cancelled.
    pub fn of(build: &Build, edits: &[TextureEdit], progress: &Progress) -> Result<Self> {
        let (contents, mut effect) = (contents::read(build, progress)?, Self::default());
        let mut changes = BTreeMap::<PackageId, TextureChange>::new();
        for edit in edits {
            let change = TextureChange { max_size: edit.max_size, compress: edit.compress };
            for package in members(build, edit, &mut effect.caveats) {
                changes
                    .entry(package)
                    .and_modify(|both| *both = both.and(change))
                    .or_insert(change);
            }
        }
        let readers = SIZES.map(|measure| measure.reader(build));
        let mut unpriced = 0;
        for (package, change) in changes {
            let Some(model) = TextureModel::of(build, Some(contents), package) else {
                unpriced += 1;
                continue;
            };
            let saved = SIZES.map(|measure| model.saved(build, measure, change));
            if saved[0].counted() > 0 {
                let of = |at: usize| {
                    let before = readers[at].term(package);
                    Reduction {
                        before,
                        saved: saved[at].number(),
                        counted: saved[at].counted().min(before.counted()),
                    }
                };
                effect.textures.push((package, std::array::from_fn(of)));
                effect.estimated += usize::from(saved[0].is_partial());
            }
        }
        if unpriced > 0 {
            effect.caveats.push(Caveat::new(Cause::Other, format!(
                "Textures that are not counted, since neither their mips nor their dimensions are known: {unpriced}."
            )));
        }
        let cooked = || build.registry().packages().filter(|&one| build.registry().ships(one));
        for (at, total) in effect.total.iter_mut().enumerate() {
            total.before = readers[at].sum(cooked());
            total.saved = effect.textures.iter().map(|(_, sizes)| sizes[at].saved).sum();
            total.counted = effect.textures.iter().map(|(_, sizes)| sizes[at].counted).sum();
        }
        if build.shipped_total().number().is_some() {
            effect.total[1].before = build.shipped_total();
        }
        effect.maps =
            of_maps(build, Loads::read(build, progress)?, &effect.textures, |at, package| {
                readers[at].term(package)
            });
        for list in [&mut effect.maps, &mut effect.textures] {
            list.sort_by_key(|(package, sizes)| (Reverse(sizes[0].saved), *package));
        }
        Ok(effect)
    }
}

fn of_maps(
    build: &Build,
    loads: &Loads,
    textures: &[(PackageId, Reductions)],
    own_size: impl Fn(usize, PackageId) -> Value,
) -> Vec<(PackageId, Reductions)> {
    let (registry, load_sizes) = (build.registry(), &loads.graph);
    let is_map = |&package: &PackageId| {
        build.class_of(package) == "World"
            && !build.takes_no_room(package)
            && registry.owning_package(package).is_none()
    };
    let maps = Vec::from_iter(registry.packages().filter(is_map));
    // The sum of some terms over all that each map loads.
    let summed = |terms: Vec<Value>| -> Vec<Value> {
        let sums = load_sizes.of_sizes(terms.iter().map(|term| term.number().unwrap_or(0)));
        let mut gaps = Vec::from_iter(terms.iter().map(|term| term.cause()));
        sums.spread(&mut gaps);
        sums.prepare(maps.iter().copied());
        let of_map = |&map: &PackageId| match (sums.total(map), gaps[map.index()]) {
            (Some(bytes), None) => Value::Known(bytes),
            (Some(bytes @ 1..), Some(gap)) => Value::AtLeast(bytes, gap),
            (_, gap) => Value::Unknown(gap.unwrap_or(Cause::Graph)),
        };
        maps.iter().map(of_map).collect()
    };
    let all = || (0..registry.package_limit() as u32).map(PackageId);
    let mut rows = Vec::from_iter(maps.iter().map(|&map| (map, Reductions::default())));
    for (at, measure) in SIZES.into_iter().enumerate() {
        let own = |one| if build.takes_no_room(one) { Value::Blank } else { own_size(at, one) };
        let before = if matches!(measure, Measure::Resident | Measure::FullyStreamed) {
            let weight =
                if measure == Measure::Resident { Weight::Resident } else { Weight::FullyStreamed };
            loads.prepare(build, weight, maps.iter().copied());
            maps.iter().map(|&map| loads.total(build, map, weight)).collect()
        } else {
            summed(all().map(own).collect())
        };
        let [mut saved, mut counted] =
            [(); 2].map(|()| vec![Value::Blank; registry.package_limit()]);
        for (package, sizes) in textures {
            counted[package.index()] = Value::Known(sizes[at].counted);
            saved[package.index()] = Value::known_or(sizes[at].saved, || Cause::PackageFiles);
        }
        for (((row, before), saved), counted) in
            rows.iter_mut().zip(before).zip(summed(saved)).zip(summed(counted))
        {
            let saved = saved.number().filter(|_| !saved.is_partial());
            row.1[at] = Reduction { before, saved, counted: counted.counted() };
        }
    }
    rows.retain(|(_, sizes)| sizes[0].saved > Some(0));
    rows
}
