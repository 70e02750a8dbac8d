//! Answers as text, CSV, JSON, Markdown, HTML and charts.

mod answer;
mod build_report;
mod changed_parts;
mod chart;
mod contents;
mod contents_json;
pub(crate) mod diff;
mod diff_json;
mod diff_patch;
mod document;
mod explanation;
mod files;
mod findings;
mod grid;
mod groups;
mod handoff;
mod history;
mod info;
mod junit;
mod load;
pub(crate) mod loads;
pub(crate) mod measured;
mod memory;
mod mounts;
pub(crate) mod number;
pub(crate) mod places;
mod plan;
pub(crate) mod plan_files;
mod project_patch;
mod reason;
mod references;
mod rules;
mod rules_json;
mod shaders;
mod shipped;
mod size;
mod summary;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod texture_sheet;
pub(crate) mod textures;
mod uncooked;
mod verdicts;
mod why;

pub(crate) use answer::{Answer, Format};
use answer::{write_csv, write_csv_with_partial, write_json, write_json_lines, write_rows};
pub(crate) use build_report::Report;
pub(crate) use changed_parts::{ChangedParts, changed_part_text};
use chart::{Chart, Plot};
pub(crate) use contents::{
    ContentsAnswer, NO_LODS, contents_notes, nanite_text, sound_facts, texture_size_text,
};
pub(crate) use diff::{addition_text, move_text};
pub(crate) use diff_patch::{beside_real, patch_share, patch_text};
use document::Document;
pub(crate) use explanation::ExplanationAnswer;
pub(crate) use files::FilesAnswer;
pub(crate) use findings::{FindingsAnswer, finding_amount, not_checked_text};
pub(crate) use groups::GroupsAnswer;
pub(crate) use handoff::Handoff;
pub(crate) use history::{
    HistoryAnswer, change, date_text, first_shipped_text, save_history_chart,
};
pub(crate) use info::InfoAnswer;
pub(crate) use junit::write_junit;
pub(crate) use load::{ESTIMATE_NOTE, amount_text, handle_name, holders_text};
pub(crate) use loads::{HeaviestAnswer, load_text};
pub(crate) use memory::{FROM_FILES, MemoryAnswer, memory_texts};
pub(crate) use mounts::MountsAnswer;
use number::plain;
pub(crate) use number::{Unit, counted, grouped, marked_size, signed, size_or_dash};
pub(crate) use places::{
    memory_text, path_text, place_text, places_text, reference_text, short_places_text,
    telling_places,
};
pub(crate) use plan::{
    PlanAnswer, download_text, plan_notes, plan_text, share_of_plan, step_title, unchecked_text,
};
pub(crate) use plan_files::save_plan;
pub(crate) use reason::{reason_text, remedy_text};
pub(crate) use references::ReferencesAnswer;
pub(crate) use rules::{
    RulesAnswer, agreement_text, chunk_list, cross_chunk_text, crossing_note, difference,
    write_ini_lines,
};
pub(crate) use shaders::ShadersAnswer;
pub(crate) use shipped::{left_out_amount, shipped_caveat, shipped_explanation};
pub(crate) use size::{SizeAnswer, coverage_title};
pub(crate) use table::{TableAnswer, cell_text, column_name, column_title};
pub(crate) use textures::{EffectAnswer, reduction_text, texture_effect_text};
pub(crate) use uncooked::{UncookedAnswer, uncooked_caveat, uncooked_text};
pub(crate) use verdicts::{
    VerdictsAnswer, outcome_text, reference_cause_text, result_word, verdict_text,
};
pub(crate) use why::{
    SavingAnswer, UPPER_BOUND, WhyAnswer, absence_text, chain_text, holder_text, left_out_text,
    link_places, saving_caveats, saving_text, unloading_text,
};
