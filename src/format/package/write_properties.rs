//! Writes uncooked assets with tagged properties, as Unreal Engine 5.4 does, for tests.

use super::HeaderAsset;
use super::write::{ExportData, FIXED_NAMES, header_with};
use crate::format::write_le::WriteLe;
use crate::name::{ObjectPath, PackageName};

const IS_TRUE: u8 = 16;

/// The names that an export's data has used so far.
#[derive(Default)]
struct Names(Vec<String>);

impl Names {
    fn index(&mut self, name: &str) -> u64 {
        self.0.extend((!self.0.iter().any(|known| known == name)).then(|| name.to_owned()));
        (FIXED_NAMES + self.0.iter().take_while(|known| *known != name).count()) as u64
    }

    /// Each of `types` is the parameter of the one before it.
    fn tag(&mut self, name: &str, types: &[&str], flags: u8, value: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        out.u64(self.index(name));
        for (at, kind) in types.iter().enumerate() {
            out.u64(self.index(kind)).count(usize::from(at + 1 < types.len()));
        }
        out.count(value.len()).raw(&[flags]).raw(value);
        out
    }

    fn list(&mut self, tags: &[Vec<u8>]) -> Vec<u8> {
        [tags.concat(), self.index("None").to_le_bytes().into()].concat()
    }

    fn soft_path(&mut self, path: &str) -> Vec<u8> {
        let (path, mut out) = (ObjectPath::parse(path), Vec::new());
        out.u64(self.index(path.package)).u64(self.index(path.short_name())).string("");
        out
    }

    fn asset(
        mut self,
        package: &str,
        class: &str,
        tags: &[(&str, &str)],
        properties: &[Vec<u8>],
    ) -> Vec<u8> {
        let data = self.list(properties);
        let asset = HeaderAsset {
            name: PackageName(package).short_name().to_owned(),
            class: class.to_owned(),
            tags: tags.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect(),
        };
        let names: Vec<&str> = self.0.iter().map(String::as_str).collect();
        let export = ExportData { names: &names, ..ExportData::default() };
        [header_with(package, &asset, &[], false, &export), vec![0], data].concat()
    }
}

fn array(items: Vec<Vec<u8>>) -> Vec<u8> {
    [(items.len() as u32).to_le_bytes().into(), items.concat()].concat()
}

/// A label, with whole-number rules.
pub(crate) fn label(
    package: &str,
    rules: &[(&str, i32)],
    labels_directory: bool,
    explicit: &[&str],
) -> Vec<u8> {
    let mut names = Names::default();
    let rules: Vec<_> = rules
        .iter()
        .map(|(name, value)| names.tag(name, &["IntProperty"], 0, &value.to_le_bytes()))
        .collect();
    let rules = names.list(&rules);
    let explicit = array(explicit.iter().map(|member| names.soft_path(member)).collect());
    let properties = [
        names.tag("Rules", &["StructProperty", "PrimaryAssetRules"], 0, &rules),
        names.tag(
            "bLabelAssetsInMyDirectory",
            &["BoolProperty"],
            u8::from(labels_directory) * IS_TRUE,
            &[],
        ),
        names.tag("ExplicitAssets", &["ArrayProperty", "SoftObjectProperty"], 0, &explicit),
    ];
    let id = [
        ("PrimaryAssetType", "PrimaryAssetLabel"),
        ("PrimaryAssetName", PackageName(package).short_name()),
    ];
    names.asset(package, "/Script/Engine.PrimaryAssetLabel", &id, &properties)
}

/// A Game Feature's data, which scans for each type, of a base class, in a folder.
#[cfg(test)]
pub(crate) fn game_feature(package: &str, types: &[[&str; 3]]) -> Vec<u8> {
    let mut names = Names::default();
    let entry = |&[name, base_class, folder]: &[&str; 3]| {
        let path = names.tag("Path", &["StrProperty"], 0, Vec::new().string(folder));
        let (name, base_class, folder) =
            (names.index(name), names.soft_path(base_class), names.list(&[path]));
        let fields = [
            names.tag("PrimaryAssetType", &["NameProperty"], 0, &name.to_le_bytes()),
            names.tag("AssetBaseClass", &["SoftObjectProperty"], 0, &base_class),
            names.tag(
                "Directories",
                &["ArrayProperty", "StructProperty", "DirectoryPath"],
                0,
                &array(vec![folder]),
            ),
        ];
        names.list(&fields)
    };
    let entries = array(types.iter().map(entry).collect());
    let scan = names.tag(
        "PrimaryAssetTypesToScan",
        &["ArrayProperty", "StructProperty", "PrimaryAssetTypeInfo"],
        0,
        &entries,
    );
    let id = [
        ("PrimaryAssetType", "GameFeatureData"),
        ("PrimaryAssetName", PackageName(package).short_name()),
    ];
    names.asset(package, "/Script/GameFeatures.GameFeatureData", &id, &[scan])
}
