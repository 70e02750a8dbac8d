//! A project's settings and labels as plain data, for snapshots. These structs are part of that
//! stored format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    CookRule, FileKind, Inputs, LabelAsset, Management, Members, PartialRules, SettingsFile,
};
use crate::name::PrimaryAssetId;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct InputsImage {
    /// The file's name, what [`SettingsFile::essence`] keeps of it, and its place in [`KINDS`].
    files: Vec<(String, String, u8)>,
    labels: Vec<Label>,
    all_maps: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Label {
    name: String,
    file: String,
    priority: Option<u32>,
    chunk: Option<i32>,
    non_recursive: bool,
    cook_rule: Option<String>,
    directory: Option<String>,
    assets: Vec<String>,
}

const KINDS: [FileKind; 3] = [FileKind::Main, FileKind::Later, FileKind::CookedList];

fn file_name(path: &str) -> String {
    crate::mount::path::file_name(path.split(" in ").next().unwrap_or(path)).to_owned()
}

impl Management {
    pub(crate) fn inputs_image(&self) -> InputsImage {
        let Inputs { files, label_assets, all_maps, .. } = &self.inputs;
        let file = |own: &SettingsFile| {
            (
                file_name(&own.path),
                own.essence(),
                KINDS.iter().take_while(|kind| **kind != own.kind).count() as u8,
            )
        };
        let mut labels: Vec<Label> = label_assets
            .iter()
            .map(|(id, LabelAsset { file, rules, members })| Label {
                name: id.name().to_owned(),
                file: file_name(file),
                priority: rules.priority,
                chunk: rules.chunk,
                non_recursive: rules.non_recursive,
                cook_rule: rules.cook_rule.map(|rule| rule.name().to_owned()),
                directory: members.directory.clone(),
                assets: members.assets.clone(),
            })
            .collect();
        labels.sort_by(|a, b| a.name.cmp(&b.name));
        InputsImage { files: files.iter().map(file).collect(), labels, all_maps: *all_maps }
    }
}

impl From<InputsImage> for Inputs {
    fn from(InputsImage { files, labels, all_maps }: InputsImage) -> Self {
        let file = |(path, text, kind): (_, _, u8)| SettingsFile {
            path,
            text,
            kind: KINDS.get(usize::from(kind)).cloned().unwrap_or(FileKind::Later),
        };
        let label =
            |Label { name, file, priority, chunk, non_recursive, cook_rule, directory, assets }| {
                let rules = PartialRules {
                    priority,
                    chunk,
                    non_recursive,
                    cook_rule: cook_rule.as_deref().and_then(CookRule::parse),
                };
                (
                    PrimaryAssetId::new(PrimaryAssetId::LABEL, &name),
                    LabelAsset { file, rules, members: Members { directory, assets } },
                )
            };
        Self {
            files: files.into_iter().map(file).collect(),
            label_assets: Arc::new(labels.into_iter().map(label).collect()),
            all_maps,
            ..Self::default()
        }
    }
}
