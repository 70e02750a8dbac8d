//! Package names and object paths.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::fold;

/// The engine's plugins with content that most cooks have. A registry does not say whose a root is.
const ENGINE_ROOTS: &str = "Engine ACLPlugin AppleARKit ARUtilities AudioWidgets Bridge CameraCalibrationCore ControlRig \
    ControlRigSpline DatasmithContent DeformerGraph HairStrands Interchange InterchangeAssets Landmass MediaCompositing MediaPlate \
    MeshModelingToolset MovieRenderPipeline Niagara NNEDenoiser OculusVR OpenXR Paper2D PCG SpeedTreeImporter SunPosition Water";

/// A long package name such as `/Game/Maps/Harbor`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PackageName<'a>(pub &'a str);

impl<'a> PackageName<'a> {
    pub fn folder(self) -> &'a str {
        &self.0[..memchr::memrchr(b'/', self.0.as_bytes()).unwrap_or(0)]
    }

    /// `Game` for `/Game/Maps/Harbor`.
    pub fn root(self) -> &'a str {
        self.0.split('/').nth(1).unwrap_or_default()
    }

    pub fn short_name(self) -> &'a str {
        &self.0[memchr::memrchr(b'/', self.0.as_bytes()).map_or(0, |slash| slash + 1)..]
    }

    /// Whether it lies in `folder` or below. `/Game/Maps` does not hold `/Game/MapsOld/A`.
    pub fn is_under(self, folder: &str) -> bool {
        fold::strip_prefix(self.0, folder.trim_end_matches('/')).is_some_and(|r| r.starts_with('/'))
    }

    /// Whether it is a C++ module, which has no file.
    pub fn is_native(self) -> bool {
        self.is_under("/Script")
    }

    /// Whether its root is the engine's, or that of a common plugin of the engine.
    pub(crate) fn is_engines(self) -> bool {
        let root = self.root();
        root != "Game" && ENGINE_ROOTS.split(' ').any(|known| known.eq_ignore_ascii_case(root))
    }

    /// The package that the cooker made it from, as it makes cells from a partitioned world.
    pub fn generator(self) -> Option<&'a str> {
        // This runs for every row, so it first checks for a prefix that few folders have.
        static START: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("/_"));
        START.find(self.0.as_bytes())?;
        fold::find(self.0, "/_Generated_/").map(|at| &self.0[..at])
    }

    pub fn is_generated(self) -> bool {
        self.generator().is_some()
    }

    /// The root with its slashes, and the rest. It runs for every package, and a root is short.
    fn split_root(self) -> Option<(&'a str, &'a str)> {
        self.0.split_at_checked(self.0.bytes().skip(1).position(|byte| byte == b'/')? + 2)
    }

    /// For an external actor or object, its name without that folder: a path below its map's name.
    pub fn without_external_folder(self) -> Option<String> {
        let (root, rest) = self.split_root()?;
        let folders = ["__ExternalActors__/", "__ExternalObjects__/"];
        Some([root, folders.iter().find_map(|folder| fold::strip_prefix(rest, folder))?].concat())
    }

    /// `/Game/__ExternalActors__/Maps/Open` for the map `/Game/Maps/Open`.
    pub fn external_actors_folder(self) -> Option<String> {
        self.split_root().map(|(root, rest)| format!("{root}__ExternalActors__/{rest}"))
    }

    /// `/Game/UI/T_Logo` for `/Game/L10N/fr/UI/T_Logo`.
    pub fn localization_source(self) -> Option<String> {
        let (root, rest) = self.split_root()?;
        let (_culture, rest) = fold::strip_prefix(rest, "L10N/")?.split_once('/')?;
        Some([root, rest].concat())
    }
}

/// `Package.Asset:SubObject`, in any of the ways that people and the engine write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ObjectPath<'a> {
    pub package: &'a str,
    /// Empty when only a package was named.
    pub asset: &'a str,
}

impl<'a> ObjectPath<'a> {
    /// Accepts quotes and a `Class'…'` wrapper around the path.
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim().trim_matches('"');
        let inner = text.strip_suffix('\'').and_then(|rest| rest.split_once('\''));
        let path = inner.map_or(text, |(_, path)| path).trim_matches('"');
        let path = path.split_once(':').map_or(path, |(object, _)| object);
        // A plugin's root may hold a dot (`/DLC1.0/A.A`), so look only after the last slash.
        let last_part = path.rfind('/').map_or(0, |slash| slash + 1);
        match path[last_part..].split_once('.') {
            Some((name, asset)) => Self { package: &path[..last_part + name.len()], asset },
            None => Self { package: path, asset: "" },
        }
    }

    /// `World` for `/Script/Engine.World` and for `World`.
    pub fn short_name(self) -> &'a str {
        if self.asset.is_empty() { PackageName(self.package).short_name() } else { self.asset }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pasted_form_gives_the_package() {
        for text in [
            "/Game/A/B",
            " /Game/A/B.B ",
            "/Game/A/B.B_C",
            "/Game/A/B.B:PersistentLevel.Actor",
            "Texture2D'/Game/A/B.B'",
            "/Script/Engine.Texture2D'/Game/A/B.B'",
            "Texture2D'\"/Game/A/B.B\"'",
            "\"/Game/A/B.B\"",
        ] {
            assert_eq!(ObjectPath::parse(text).package, "/Game/A/B", "{text}");
        }
        assert_eq!(
            ObjectPath::parse("/DLC1.0/B.B_C"),
            ObjectPath { package: "/DLC1.0/B", asset: "B_C" }
        );
    }

    #[test]
    fn a_folder_holds_only_whole_path_parts() {
        assert!(PackageName("/Game/Maps/Sub/A").is_under("/game/maps/"));
        assert!(!PackageName("/Game/MapsOld/A").is_under("/Game/Maps"));
    }
}
