//! Writes the uncooked assets that hold management rules, for tests.

use super::tags::IS_TRUE;
use super::write_editor::{EditorPackage, Member, Stored};
use crate::name::{ObjectPath, PackageName};

fn primary_asset(package: &str, class: &str, members: &[Member<'_>]) -> Vec<u8> {
    let (mut file, name) = (EditorPackage::new(), PackageName(package).short_name());
    file.export(class, 0, name, members, &[]);
    let id =
        [("PrimaryAssetType", ObjectPath::parse(class).short_name()), ("PrimaryAssetName", name)];
    file.finish(package, class, id.map(|(key, value)| (key.to_owned(), value.to_owned())).into())
}

/// A label, with whole-number rules.
pub(crate) fn label(
    package: &str,
    rules: &[(&str, i32)],
    labels_directory: bool,
    explicit: &[&str],
) -> Vec<u8> {
    let numbers = Vec::from_iter(rules.iter().map(|(_, value)| value.to_le_bytes()));
    let rules = rules
        .iter()
        .zip(&numbers)
        .map(|(&(name, _), number)| (name, Stored::Raw(&["IntProperty"], 0, number)));
    let (rules, explicit) =
        (Vec::from_iter(rules), Vec::from_iter(explicit.iter().copied().map(Stored::SoftPath)));
    let mut members = vec![
        ("Rules", Stored::Struct("PrimaryAssetRules", &rules)),
        (
            "bLabelAssetsInMyDirectory",
            Stored::Raw(&["BoolProperty"], u8::from(labels_directory) * IS_TRUE, &[]),
        ),
    ];
    if !explicit.is_empty() {
        members.push(("ExplicitAssets", Stored::Array(&explicit)));
    }
    primary_asset(package, "/Script/Engine.PrimaryAssetLabel", &members)
}

/// A Game Feature's data, which scans for each type, of a base class, in a folder.
#[cfg(test)]
pub(crate) fn game_feature(package: &str, types: &[[&str; 3]]) -> Vec<u8> {
    use crate::format::write_le::WriteLe;

    let texts = Vec::from_iter(types.iter().map(|[.., folder]| Vec::new().string(folder).clone()));
    let paths =
        Vec::from_iter(texts.iter().map(|text| [("Path", Stored::Raw(&["StrProperty"], 0, text))]));
    let folders = Vec::from_iter(paths.iter().map(|path| [Stored::Struct("DirectoryPath", path)]));
    let fields = types.iter().zip(&folders).map(|([name, base_class, _], folder)| {
        [
            ("PrimaryAssetType", Stored::Name(name)),
            ("AssetBaseClass", Stored::SoftPath(base_class)),
            ("Directories", Stored::Array(folder)),
        ]
    });
    let fields = Vec::from_iter(fields);
    let entries =
        Vec::from_iter(fields.iter().map(|fields| Stored::Struct("PrimaryAssetTypeInfo", fields)));
    primary_asset(
        package,
        "/Script/GameFeatures.GameFeatureData",
        &[("PrimaryAssetTypesToScan", Stored::Array(&entries))],
    )
}
