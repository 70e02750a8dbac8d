//! Exports laid out field by field.
