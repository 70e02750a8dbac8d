//! The part of the details panel that says why a package has its chunks and its cook rule.

use egui::{RichText, Ui};

use crate::manage::{Explanation, Reason, RuleSource};
use crate::mount::path;
use crate::name::{PackageName, PrimaryAssetId};
use crate::ui::kit::{and_more, foreign, section, widgets};

/// `cookscope explain` lists them all.
const MAX_LISTED: usize = 6;

pub(super) fn show(ui: &mut Ui, Explanation { chunks, chunk_notes, cook_rules }: &Explanation) {
    if !chunks.is_empty() || !chunk_notes.is_empty() {
        section(ui, "Why this chunk");
        chunk_notes
            .iter()
            .for_each(|note| drop(widgets::wrapped(ui, RichText::new(format!("{note}.")).weak())));
        list(ui, chunks, |chunk| format!("Chunk {chunk}"));
    }
    if !cook_rules.is_empty() {
        section(ui, "Why this cook rule");
        list(ui, cook_rules, |rule| rule.label().to_owned());
    }
}

fn list<T>(ui: &mut Ui, reasons: &[Reason<T>], name: impl Fn(&T) -> String) {
    let short = |id: &PrimaryAssetId| PackageName(id.name()).short_name().to_owned();
    for reason in reasons.iter().take(MAX_LISTED) {
        let through = reason
            .through
            .as_ref()
            .map(|through| format!(", through {}", short(through)))
            .unwrap_or_default();
        let text =
            foreign(&format!("{} from {}{through}", name(&reason.rule), short(&reason.manager)));
        widgets::wrapped(ui, if reason.overruled.is_some() { text.weak() } else { text })
            .on_hover_text(foreign(&reason.who()));
        let source = match &reason.source {
            RuleSource::Setting { file, line, .. } => {
                format!("{}, line {line}", path::file_name(file))
            }
            RuleSource::Label { file } | RuleSource::GameFeature { file } => {
                path::file_name(file).to_owned()
            }
            RuleSource::Inferred => "inferred from the cook".to_owned(),
            other => other.to_string(),
        };
        let overruled = reason
            .overruled
            .as_ref()
            .map(|why| format!(". Does not count: {why}"))
            .unwrap_or_default();
        widgets::wrapped(ui, foreign(&format!("{source}{overruled}")).small().weak())
            .on_hover_text(foreign(&reason.source.to_string()));
    }
    and_more(ui, reasons.len(), MAX_LISTED);
}
