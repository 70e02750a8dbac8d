//! Unreal's ini files: lines with array operators, and the nested values on them.

mod editing;
mod lines;
mod value;

pub(crate) use lines::{
    IsWanted, Line, Operator, Problem, Wanted, is_listed, parse, parse_cooked_settings, parse_where,
};
pub(crate) use value::Value;

pub(crate) use editing::{IniFile, quoted};
