//! Writes the subtotals of groups: one column for each figure that adds up.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Answer, Document, Unit, grid, number, write_csv_with_partial, write_json_lines};
use crate::audit::{Group, Measure};

/// The subtotals of some groups.
pub(crate) struct GroupsAnswer<'a>(pub &'a [Group]);

/// The disk size has the key `bytes` here, as in every other total.
fn key(measure: Measure) -> &'static str {
    if measure == Measure::Cooked { "bytes" } else { measure.figure().key }
}

impl GroupsAnswer<'_> {
    /// The figures that the groups have a subtotal of.
    fn measures(&self) -> Vec<Measure> {
        let is_summed = |&measure: &Measure| {
            self.0.first().map_or(measure.is_always_read(), |group| group.sum(measure).is_some())
        };
        Measure::OF_COLUMNS.into_iter().filter(is_summed).collect()
    }

    fn lines(
        &self,
        first: [&str; 2],
        heading: fn(Measure) -> String,
        text: fn(&Group, Measure) -> String,
    ) -> impl Iterator<Item = Vec<String>> {
        let measures = self.measures();
        let heading =
            grid::cells(first).into_iter().chain(measures.iter().copied().map(heading)).collect();
        let line = move |group: &Group| {
            let sums = measures.iter().map(|&measure| text(group, measure));
            [group.name.clone(), group.total.packages.to_string()].into_iter().chain(sums).collect()
        };
        [heading].into_iter().chain(self.0.iter().map(line))
    }
}

impl Answer for GroupsAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let right: Vec<bool> = (0..2 + self.measures().len()).map(|column| column > 0).collect();
        let lines = self.lines(
            ["Group", "Packages"],
            |measure| {
                format!(
                    "{} KB",
                    if measure == Measure::Cooked {
                        measure.figure().title
                    } else {
                        measure.title()
                    }
                )
            },
            |group, measure| {
                number::marked(group.sum(measure).unwrap_or_default(), |bytes| {
                    Unit::Kilobytes.format(bytes)
                })
            },
        );
        document.grid(&right, lines)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let lines = self.lines(
            ["name", "packages"],
            |measure| key(measure).to_owned(),
            |group, measure| number::plain(group.sum(measure).and_then(|sum| sum.number())),
        );
        let partial = |group: &Group| {
            number::partial_keys(group.sums.iter().map(|&(measure, sum)| (key(measure), sum)))
                .join(" ")
        };
        write_csv_with_partial(out, lines, self.0.iter().map(partial).collect())
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json_lines(out, self.0.iter().map(GroupJson))
    }
}

struct GroupJson<'a>(&'a Group);

impl Serialize for GroupJson<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (mut map, mut partial) = (to.serialize_map(None)?, Vec::new());
        map.serialize_entry("name", &self.0.name)?;
        map.serialize_entry("packages", &self.0.total.packages)?;
        for (measure, sum) in &self.0.sums {
            map.serialize_entry(key(*measure), &sum.number())?;
            partial.extend(sum.is_partial().then(|| key(*measure)));
        }
        if !partial.is_empty() {
            map.serialize_entry("partial", &partial)?;
        }
        map.end()
    }
}
