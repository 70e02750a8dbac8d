//! The checks, one to a file. The list at the end is the only place that names them.

use super::check::Check;

/// Declares each module and lists its check, so that none can be compiled and left out.
macro_rules! checks {
    ($($name:ident,)*) => {
        $(pub(crate) mod $name;)*

        pub(crate) static CHECKS: &[&Check] = &[$(&$name::CHECK),*];
    };
}

checks! {
    duplicated,
    cross_chunk,
    not_cooked,
    unwanted,
    identical,
    textures,
    heavy_loads,
    never_streams,
    plugins,
    engine_content,
    shader_formats,
    shader_model,
    shipping_config,
    compression,
    compression_level,
    cook_list,
    plugin_binaries,
    prerequisites,
    crash_reporter,
    android_formats,
    texture_rdo,
}
