//! What the tests of each check share, and the test of their list.

use super::findings::Findings;
use super::kinds::CHECKS;
use super::{Check, Evidence};
use crate::audit::Node;
use crate::fixture::Cook;
use crate::manage::Mode;

/// A line for each case that the check finds, with its size in KB.
pub(super) fn found(cook: &Cook, check: &Check) -> Vec<String> {
    let build = cook.open(Mode::Auto);
    let line = |item: Evidence| {
        let size = item.bytes.map_or("?".to_owned(), |bytes| (bytes / 1024).to_string());
        format!("{} {size}: {}", Node::Package(item.package).short_name(&build), item.note)
    };
    let findings = Findings::of(&build, &Default::default()).unwrap().found.into_iter();
    findings
        .filter(|finding| Some(finding.finder) == check.finder.as_ref())
        .flat_map(|finding| finding.evidence)
        .map(line)
        .collect()
}

#[test]
fn every_file_of_a_check_is_in_the_list() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/audit/checks/kinds");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let checks = files.filter(|name| name != "mod.rs" && name.to_string_lossy().ends_with(".rs"));
    assert_eq!(checks.count(), CHECKS.len(), "list each file in `checks!` in kinds/mod.rs");
}
