//! What the name of a shader library's file says, or that of a file which belongs to one.

use crate::name::fold;

const PREFIXES: [&str; 4] =
    ["ShaderArchive-", "ShaderCode-", "ShaderAssetInfo-", "ShaderStableInfo-"];
const ENDINGS: [&str; 3] = [".ushaderbytecode", ".assetinfo.json", ".shk"];
const FORMAT_PREFIXES: [&str; 3] = ["PCD3D_", "GLSL_", "SF_"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LibraryName {
    /// `Global`, the project, `<Project>_Chunk<n>` or a plugin.
    pub library: String,
    /// In upper case, such as `PCD3D_SM5`. It is empty if the name does not say.
    pub format: String,
    /// The shader platform, which before Unreal Engine 5.1 is the format again.
    pub platform: String,
}

impl LibraryName {
    pub fn of(file_name: &str) -> Self {
        let new = |library: &str, format: &str, platform: &str| Self {
            library: library.to_owned(),
            format: format.to_ascii_uppercase(),
            platform: platform.to_ascii_uppercase(),
        };
        if let Some(stem) = fold::strip_suffix(file_name, ".metalmap") {
            let at = stem.to_ascii_uppercase().rfind("_SF_");
            return at.map_or_else(
                || new(stem, "", ""),
                |at| new(&stem[..at], &stem[at + 1..], &stem[at + 1..]),
            );
        }
        let stem = PREFIXES
            .iter()
            .find_map(|prefix| fold::strip_prefix(file_name, prefix))
            .unwrap_or(file_name);
        let stem =
            ENDINGS.iter().find_map(|ending| fold::strip_suffix(stem, ending)).unwrap_or(stem);
        let Some((rest, last)) = stem.rsplit_once('-') else { return new(stem, "", "") };
        // A console's format has none of the known prefixes, but repeats as its platform.
        let is_format = |part: &str| {
            part.eq_ignore_ascii_case(last)
                || FORMAT_PREFIXES.iter().any(|prefix| fold::strip_prefix(part, prefix).is_some())
        };
        match rest.rsplit_once('-') {
            Some((library, format)) if is_format(format) => new(library, format, last),
            _ => new(rest, last, last),
        }
    }

    /// Whether it holds the engine's own shaders, which belong to no package.
    pub fn is_global(&self) -> bool {
        self.library.eq_ignore_ascii_case("Global")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_may_have_dashes_and_dots_in_its_name() {
        for (file, library, format) in [
            (
                "ShaderArchive-DLC1.0-GLSL_ES3_1_ANDROID.ushaderbytecode",
                "DLC1.0",
                "GLSL_ES3_1_ANDROID",
            ),
            (
                "ShaderArchive-My-Game-SF_VULKAN_SM5-VULKAN_SM5.ushaderbytecode",
                "My-Game",
                "SF_VULKAN_SM5",
            ),
            ("ShaderAssetInfo-My-Game-PCD3D_SM5.assetinfo.json", "My-Game", "PCD3D_SM5"),
            ("my_sf_game_sf_metal.metalmap", "my_sf_game", "SF_METAL"),
            ("copy.ushaderbytecode", "copy", ""),
        ] {
            let name = LibraryName::of(file);
            assert_eq!((&*name.library, &*name.format), (library, format));
        }
    }
}
