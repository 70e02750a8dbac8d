//! Unreal's ini files: lines with array operators, and the nested values on them.

mod lines;
mod value;

pub(crate) use lines::{Line, Operator, Problem, parse, parse_cooked_settings};
pub(crate) use value::Value;
