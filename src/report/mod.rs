//! Answers as text, CSV, JSON, Markdown, HTML and charts.

mod answer;
mod build_report;
mod changed_parts;
mod chart;
mod contents;
mod contents_json;
mod diff;
mod diff_json;
mod diff_patch;
mod diff_patch_json;
mod document;
mod explanation;
mod files;
mod findings;
mod grid;
mod groups;
mod handoff;
mod history;
pub(crate) mod info;
mod junit;
mod load;
mod memory;
mod mounts;
pub(crate) mod number;
mod plan;
mod plan_files;
mod reason;
mod references;
mod rules;
mod rules_json;
mod shaders;
mod shipped;
mod size;
mod stacked_chart;
mod summary;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod textures;
mod uncooked;
mod why;

pub use answer::Format;
use answer::{Answer, write_csv, write_csv_with_partial, write_json, write_json_lines};
pub use build_report::Report;
pub(crate) use changed_parts::{changed_part_text, write_changed_parts};
pub use contents::write_contents;
pub(crate) use contents::{NO_LODS, contents_notes, nanite_text, sound_facts, texture_size_text};
pub(crate) use diff::{addition_text, move_text};
pub use diff::{write_diff, write_diff_and_patch};
pub(crate) use diff_patch::{beside_real, patch_share, patch_text};
pub use explanation::write_explanation;
pub use files::write_files;
pub(crate) use findings::{
    finding_amount, not_checked_text, outcome_text, result_word, verdict_text, write_findings,
    write_verdicts,
};
pub use groups::write_groups;
pub(crate) use handoff::Handoff;
pub use history::write_history;
pub(crate) use history::{change, date_text, first_shipped_text, save_history_chart};
pub use info::write_info;
pub use junit::write_junit;
pub(crate) use load::{ESTIMATE_NOTE, amount_text, handle_name, holders_text, write_load};
pub(crate) use memory::{FROM_FILES, memory_texts, write_memory};
pub use mounts::write_mounts;
pub use plan::write_plan;
pub(crate) use plan::{plan_notes, plan_text, share_of_plan, unchecked_text};
pub(crate) use plan_files::save_plan;
pub(crate) use reason::{reason_text, remedy_text};
pub use references::write_references;
pub(crate) use rules::{agreement_text, chunk_list, cross_chunk_text, difference};
pub use rules::{write_ini_lines, write_rules};
pub(crate) use shaders::write_package_shaders;
pub use shaders::write_shaders;
pub(crate) use shipped::{left_out_amount, shipped_caveat, shipped_explanation};
pub(crate) use size::coverage_title;
pub use size::write_size;
pub(crate) use table::{cell_text, column_name, column_title, write_table};
pub(crate) use textures::{reduction_text, texture_effect_text, write_texture_effect};
pub(crate) use uncooked::{uncooked_caveat, uncooked_text, write_uncooked};
pub(crate) use why::{
    UPPER_BOUND, absence_text, chain_text, holder_text, left_out_text, saving_caveats, saving_text,
};
pub use why::{write_saving, write_why};
