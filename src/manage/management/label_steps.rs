//! Words the edits to labels as steps in the editor, since no ini line can make them.

use super::Management;
use crate::manage::what_if::edits::{LabelEdit, Members, RuleEdit};
use crate::name::{PackageName, PrimaryAssetId};

impl Management {
    /// What to do in the editor to make the what-if's label edits, one sentence for each label.
    pub fn label_steps(&self) -> Vec<String> {
        self.what_if()
            .into_iter()
            .flat_map(|edits| &edits.labels)
            .filter_map(|edit| self.label_step(edit))
            .collect()
    }

    fn label_step(&self, LabelEdit { name, members, rules }: &LabelEdit) -> Option<String> {
        let id = PrimaryAssetId::new(PrimaryAssetId::LABEL, name);
        let label = self.primaries.find(&id)?;
        let is_new = self.registry.primaries.find(&id).is_none()
            && !self.plan.labels.get(&label).is_some_and(|label| label.is_in_project);
        let scanned = self
            .plan
            .settings
            .asset_type(PrimaryAssetId::LABEL)
            .map_or(&[][..], |labels| &labels.scan.directories);
        let folder = members
            .as_ref()
            .and_then(|members| members.directory.as_deref())
            .or(scanned.first().map(String::as_str))
            .unwrap_or("/Game");

        let mut changes = changes(*rules);
        if let Some(Members { directory, assets }) = members {
            changes.push(format!(
                "turn Label Assets in My Directory {}",
                if directory.is_some() { "on" } else { "off" }
            ));
            changes.extend((!assets.is_empty()).then(|| {
                format!(
                    "set Explicit Assets (for Blueprints, Explicit Blueprints) to {}",
                    assets.join(", ")
                )
            }));
        }
        let opening = match self.package(label).map(|package| self.registry.name(package)) {
            _ if is_new => {
                format!("In {folder}, create a Data Asset of class PrimaryAssetLabel named {name}")
            }
            _ if members.as_ref().is_some_and(|members| members.directory.is_some()) => {
                format!("Move the label {name} into {folder} and open it")
            }
            Some(package) => format!("Open {package}"),
            None => format!("Open the label {name}"),
        };
        let is_seen = members.is_none()
            || scanned
                .iter()
                .any(|scanned| PackageName(&format!("{folder}/{name}")).is_under(scanned));
        let scan = if is_seen {
            String::new()
        } else {
            format!(
                " In Project Settings > Asset Manager, add {folder} to the directories of the PrimaryAssetLabel type."
            )
        };
        Some(format!("{opening}: {}.{scan}", changes.join("; ")))
    }
}

fn changes(rules: RuleEdit) -> Vec<String> {
    let number = |number: Option<u32>| number.map_or(-1, i64::from);
    [
        rules.priority.map(|priority| format!("set Priority to {}", number(priority))),
        rules.chunk.map(|chunk| format!("set Chunk ID to {}", number(chunk))),
        rules.recursive.map(|recursive| {
            format!("turn Apply Recursively {}", if recursive { "on" } else { "off" })
        }),
        rules
            .cook_rule
            .map(|rule| format!("set Cook Rule to {}", rule.map_or("Unknown", |rule| rule.name()))),
    ]
    .into_iter()
    .flatten()
    .collect()
}
