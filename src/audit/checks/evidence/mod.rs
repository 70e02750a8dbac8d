//! What the checks read beyond the registry. Each kind of evidence is read once for a build.

pub(crate) mod code;
pub(crate) mod engine_version;
pub(crate) mod installed_files;
pub(crate) mod name_tables;
pub(crate) mod plugin_graph;
pub(crate) mod sampling;
pub(crate) mod settings;
