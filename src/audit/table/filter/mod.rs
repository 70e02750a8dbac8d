//! The search language of the window's search box and of `--filter`.

mod syntax;

use std::cmp::Ordering;

use syntax::{Operator, Term};

use super::usage;
use crate::audit::figure::cell::tag_number;
use crate::audit::{Cell, Cells, Column, Node, Shape};
use crate::name::{self, fold};
use crate::{Build, Error, Result, quantity};

/// Example terms, and what each finds.
pub(crate) fn examples() -> [(&'static str, String); 11] {
    let others = |example: Column| {
        let alike = Column::built_in()
            .filter(|column| column.shape() == example.shape() && *column != example);
        let names: Vec<_> = alike.filter_map(|column| column.search_name()).collect();
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    };
    [
        ("rock", "the path, name or class holds \"rock\"".into()),
        ("-Engine", "a leading minus turns any term around".into()),
        ("class:Texture2D", "by class; also name: path: type: id: rule: manager:".into()),
        ("class:World,SoundWave", "any of several".into()),
        ("size>1MB", format!("by Disk size; also {}", others(Column::DiskBytes))),
        (
            "usage>=2",
            format!("by Total Usage; also {}", others(Column::of_figure(&usage::TOTAL_USAGE))),
        ),
        ("format:BC7", "by pixel format; also group: compression: dimensions>=2048x2048".into()),
        ("duration>30s", "by a sound's length, in ms, s or min".into()),
        ("chunk:1", "in chunk 1".into()),
        ("tag:Triangles>5000", "by a tag; also tag:SRGB=True, or just tag:LODs".into()),
        ("\"two words\"", "quotes keep spaces".into()),
    ]
}

/// Says which column a search means, where its field is close to another column's.
pub(crate) fn remark(text: &str) -> Option<&'static str> {
    syntax::parse(text).into_iter().find_map(|term| match &*term.field?.0.to_ascii_lowercase() {
        "shipped" => Some("shipped searches Shipped, with all that an asset manages. For the package alone, use exclusive_shipped"),
        "shipped_bytes" => Some("shipped_bytes searches Exclusive Shipped, the package alone. For Shipped, use shipped"),
        _ => None,
    })
}

/// Terms that must all hold.
#[derive(Debug)]
pub(in crate::audit) struct Filter {
    /// Each with whether it is turned around.
    tests: Vec<(Test, bool)>,
}

#[derive(Debug)]
enum Test {
    /// In the path or the name, or in the class: then that is marked here.
    Anywhere(String, Vec<bool>),
    /// The cell has a value.
    Present(Cells),
    /// Any of the choices fits.
    Cell(Cells, Vec<Choice>),
    /// It has a manager that is marked here. Each id is tested once, and not once for each of its edges.
    Managed(Vec<bool>),
}

#[derive(Debug)]
enum Choice {
    Holds(String),
    Is(String),
    Number(Operator, f64),
}

impl Filter {
    pub fn new(build: &Build, text: &str) -> Result<Self> {
        let compile = |term: Term| match Test::new(build, &term) {
            Ok(test) => Ok((test, term.negated)),
            Err(cause) => Err(Error::Filter { term: term.typed, cause }),
        };
        Ok(Self { tests: syntax::parse(text).into_iter().map(compile).collect::<Result<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// The columns that it reads.
    pub fn columns(&self) -> impl Iterator<Item = &Cells> {
        self.tests.iter().filter_map(|(test, _)| match test {
            Test::Present(cells) | Test::Cell(cells, _) => Some(cells),
            Test::Anywhere(..) | Test::Managed(_) => None,
        })
    }

    pub fn matches(&self, build: &Build, row: Node) -> bool {
        // An unknown figure passes neither a test nor its opposite.
        self.tests.iter().all(|(test, negated)| test.passes(build, row) == Some(!negated))
    }
}

impl Test {
    fn new(build: &Build, term: &Term) -> Result<Self, String> {
        let Some((field, operator)) = &term.field else {
            let part = plain_path(&term.value);
            let classes =
                build.registry().class_names().iter().map(|class| fold::contains(class, &part));
            let classes = classes.collect();
            return Ok(Self::Anywhere(part, classes));
        };
        let (column, operator, value) = if field.eq_ignore_ascii_case("tag") {
            match syntax::split_field(&term.value) {
                Some((key, operator, value)) => (Column::of_tag(key), operator, value),
                None if term.value.is_empty() => return Err("a tag's name is missing".into()),
                None => {
                    return Ok(Self::Present(Cells::new(build, &Column::of_tag(&term.value))));
                }
            }
        } else if let Some(column) = column_named(field) {
            (column, *operator, term.value.as_str())
        } else if is_primary_type(build, field) && *operator == Operator::Has {
            let id = Choice::Holds(format!("{field}:{}", term.value));
            return Ok(Self::Cell(Cells::new(build, &Column::PRIMARY_ID), vec![id]));
        } else {
            let fields = || {
                ["name", "class", "tag"]
                    .into_iter()
                    .chain(Column::built_in().filter_map(|column| column.search_name()))
            };
            return Err(match name::nearest(field, fields(), |field| *field).first() {
                Some(near) => format!("there is no field \"{field}\"; did you mean {near}?"),
                None => format!(
                    "there is no field \"{field}\"; use {}",
                    fields().collect::<Vec<_>>().join(", ")
                ),
            });
        };
        // In a number, a comma separates thousands.
        let is_number = column.shape() != Shape::Text || operator.is_order();
        let values: Vec<&str> = if is_number { vec![value] } else { value.split(',').collect() };
        let values = values.into_iter().filter(|value| !value.is_empty());
        let choices = values
            .map(|value| Choice::new(build, &column, operator, value))
            .collect::<Result<Vec<_>, _>>()?;
        if choices.is_empty() {
            return Err("a value is missing".into());
        }
        let management = build.management();
        if column == Column::MANAGERS && build.registry().has_graph() {
            let ids = management.primaries.indices().map(|manager| management.id(manager).as_str());
            return Ok(Self::Managed(
                ids.map(|id| choices.iter().any(|choice| choice.fits_text(id))).collect(),
            ));
        }
        Ok(Self::Cell(Cells::new(build, &column), choices))
    }

    /// `None` when the build does not tell.
    fn passes(&self, build: &Build, row: Node) -> Option<bool> {
        Some(match self {
            Self::Anywhere(part, classes) => {
                let asset =
                    row.package(build).and_then(|package| build.registry().main_asset(package));
                let (path, name) = (row.full_name(build), asset.map(|asset| asset.name()));
                // Nearly every name is the end of its path, which has been searched by then.
                let has_own_name = || name.is_some_and(|name| !path.ends_with(&*name));
                fold::contains(&path, part)
                    || asset.is_some_and(|asset| classes[asset.class_index()])
                    || has_own_name() && fold::contains(&row.short_name(build), part)
            }
            Self::Managed(marked) => row.package(build).is_some_and(|package| {
                build.management().managers(package).any(|manager| marked[manager.index()])
            }),
            Self::Present(cells) => cells.get(build, row) != Cell::Blank,
            Self::Cell(cells, choices) => match cells.get(build, row) {
                Cell::Unknown(_) => return None,
                cell => choices.iter().any(|choice| choice.fits(&cell)),
            },
        })
    }
}

/// A pasted reference stands for its package.
fn plain_path(text: &str) -> String {
    let is_reference = text.starts_with('/') || text.ends_with('\'');
    let path = name::ObjectPath::parse(text);
    if is_reference && !path.asset.is_empty() && path.package.matches('/').count() > 1 {
        path.package
    } else {
        text
    }
    .to_owned()
}

fn column_named(field: &str) -> Option<Column> {
    let is_short_for =
        |column: &Column| column.search_name().is_some_and(|name| name.eq_ignore_ascii_case(field));
    Column::built_in().find(is_short_for).or_else(|| field.parse().ok())
}

fn is_primary_type(build: &Build, name: &str) -> bool {
    build.management().primary_assets().any(|primary| build.management().id(primary).is_a(name))
}

impl Choice {
    fn new(
        build: &Build,
        column: &Column,
        operator: Operator,
        value: &str,
    ) -> Result<Self, String> {
        let number = |parsed: Option<f64>, example: &str| {
            parsed
                .map(|number| Self::Number(operator, number))
                .ok_or_else(|| format!("\"{value}\" is not {example}"))
        };
        // A whole class or type means just that one, so class:Material leaves out MaterialFunction.
        let is_exact_name = || {
            *column == Column::CLASS
                && build
                    .registry()
                    .class_names()
                    .iter()
                    .any(|class| class.eq_ignore_ascii_case(value))
                || *column == Column::PRIMARY_TYPE && is_primary_type(build, value)
        };
        match column.shape() {
            _ if *column == Column::CHUNKS => number(quantity::number(value), "a number"),
            Shape::Bytes => number(quantity::bytes(value), "a size such as 500KB or 1.5MB"),
            Shape::Count => number(quantity::number(value), "a number"),
            Shape::Duration => number(quantity::milliseconds(value), "a time such as 30s or 2min"),
            _ if column.tag().is_some() && operator.is_order() => number(
                quantity::number(value).or_else(|| tag_number(value)),
                "a number, or dimensions such as 512x512",
            ),
            _ if column.has_numbers_as_text() && operator.is_order() => number(
                tag_number(value).filter(|_| value.contains(['x', 'X', '×', '*'])),
                "a width and height such as 2048x2048",
            ),
            _ if operator.is_order() => {
                Err(format!("{} is text, so use \":\" or \"=\"", column.title()))
            }
            _ if operator == Operator::Is || is_exact_name() => Ok(Self::Is(value.to_owned())),
            _ => Ok(Self::Holds(value.to_owned())),
        }
    }

    fn fits(&self, cell: &Cell<'_>) -> bool {
        match cell {
            Cell::Blank | Cell::Unknown(_) => false,
            Cell::Bytes(number) | Cell::Count(number) | Cell::Milliseconds(number) => {
                self.fits_number(*number as f64)
            }
            Cell::Chunks(chunks) => chunks.iter().any(|&chunk| self.fits_number(chunk.into())),
            Cell::Text(text) => self.fits_text(text),
            Cell::Ids(ids) => ids.iter().any(|id| self.fits_text(id)),
            Cell::CookRule(rule) => self.fits_text(rule.name()) || self.fits_text(rule.label()),
        }
    }

    fn fits_text(&self, text: &str) -> bool {
        match self {
            Self::Holds(part) => fold::contains(text, part),
            Self::Is(text_wanted) => text.eq_ignore_ascii_case(text_wanted),
            Self::Number(..) => tag_number(text).is_some_and(|number| self.fits_number(number)),
        }
    }

    fn fits_number(&self, number: f64) -> bool {
        let Self::Number(operator, wanted) = self else {
            return false;
        };
        let order = number.partial_cmp(wanted).unwrap_or(Ordering::Equal);
        match operator {
            Operator::Has | Operator::Is => order.is_eq(),
            Operator::Less => order.is_lt(),
            Operator::AtMost => order.is_le(),
            Operator::More => order.is_gt(),
            Operator::AtLeast => order.is_ge(),
        }
    }
}
