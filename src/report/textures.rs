//! Writes what some texture edits do to a build and to its maps.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::{Answer, Document, counted, grid, number, plain, write_csv, write_json};
use crate::audit::textures::effect::{Reduction, Reductions, SIZES, TextureEffect};
use crate::registry::PackageId;
use crate::{Build, Caveat};

const MAX_LISTED: usize = 20;

/// Such as `12.0 MB › 4.0 MB`.
pub(crate) fn reduction_text(reduction: Reduction) -> String {
    match [reduction.before, reduction.after()].map(number::marked_size) {
        [before, _] if reduction.before.number().is_none() || reduction.saved == Some(0) => before,
        [before, after] => format!("{before} › {after}"),
    }
}

/// How many textures shrink, and how far the figures can be trusted.
pub(crate) fn texture_effect_text(effect: &TextureEffect) -> String {
    let (count, saved) = (effect.textures.len(), effect.total[0].saved.unwrap_or(0));
    let basis = match effect.estimated {
        _ if count == 0 => return "No texture shrinks.".to_owned(),
        0 => "That is exact, from the mips.".to_owned(),
        estimated if estimated == count => "That is an estimate.".to_owned(),
        estimated => format!("That is an estimate for {}.", counted(estimated, "texture")),
    };
    let shipped = if effect.total[1].saved.is_some() {
        " A shipped size after the change is always an estimate."
    } else {
        ""
    };
    format!(
        "The disk size falls by {} in {}. {basis}{shipped}",
        number::size(saved),
        counted(count, "texture")
    )
}

pub(crate) struct EffectAnswer<'a> {
    pub build: &'a Build,
    pub effect: &'a TextureEffect,
}

impl EffectAnswer<'_> {
    fn named<'a>(
        &'a self,
        rows: &'a [(PackageId, Reductions)],
    ) -> impl ExactSizeIterator<Item = (String, &'a Reductions)> {
        rows.iter()
            .map(|(package, sizes)| (self.build.registry().name(*package).into_owned(), sizes))
    }
}

/// Each key with its number.
fn figures(sizes: &Reductions) -> impl Iterator<Item = (String, Option<u64>)> {
    SIZES.into_iter().zip(*sizes).flat_map(|(measure, size)| {
        let key = measure.word();
        [(format!("{key}_bytes"), size.before.number()), (format!("saved_{key}_bytes"), size.saved)]
    })
}

impl Answer for EffectAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let effect = self.effect;
        document.text(texture_effect_text(effect));
        document.texts(effect.caveats.iter().map(Caveat::message));
        let row = |(name, sizes): (String, &Reductions)| {
            let [disk, shipped, resident, streamed] = sizes.map(reduction_text);
            [name, disk, shipped, resident, streamed]
        };
        let headings = |first| [first, ">Disk", ">Shipped", ">Resident", ">Fully Streamed"];
        document.table(
            headings(""),
            [row(("Whole build".to_owned(), &effect.total))].into_iter(),
            1,
        );
        for (title, first, rows) in [
            ("Maps, each with all that it loads", "Map", &effect.maps),
            ("Textures", "Texture", &effect.textures),
        ] {
            if !rows.is_empty() {
                document.heading(2, title);
                document.table(headings(first), self.named(rows).map(row), MAX_LISTED);
            }
        }
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let effect = self.effect;
        let row = |kind: &str, (name, sizes): (String, &Reductions)| {
            [kind.to_owned(), name]
                .into_iter()
                .chain(figures(sizes).map(|(_, bytes)| plain(bytes)))
                .collect()
        };
        let heading = grid::cells(["kind", "package"])
            .into_iter()
            .chain(figures(&effect.total).map(|(key, _)| key));
        let rows = [heading.collect(), row("total", (String::new(), &effect.total))]
            .into_iter()
            .chain(self.named(&effect.maps).map(|map| row("map", map)))
            .chain(self.named(&effect.textures).map(|texture| row("texture", texture)));
        write_csv(out, rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let effect = self.effect;
        let object = |sizes: &Reductions| {
            let is_partial = sizes.iter().any(|size| size.before.is_partial());
            let figures = figures(sizes).map(|(key, bytes)| (key, json!(bytes)));
            Map::from_iter(figures.chain([("partial".to_owned(), json!(is_partial))]))
        };
        let list = |rows| {
            Value::from_iter(self.named(rows).map(|(name, sizes)| {
                Map::from_iter(
                    object(sizes).into_iter().chain([("package".to_owned(), json!(name))]),
                )
            }))
        };
        let answer = json!({
            "exact": effect.estimated == 0,
            "total": object(&effect.total),
            "maps": list(&effect.maps),
            "textures": list(&effect.textures),
            "notes": crate::caveat::messages(&effect.caveats),
        });
        write_json(out, &answer)
    }
}
