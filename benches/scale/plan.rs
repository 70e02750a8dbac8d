//! A plan for a large project, and the history of a year of its snapshots.

use serde_json::Value;

use crate::commands::{PROGRAM, output};
use crate::timing::{compare, md5sum, process};
use crate::{Result, Subject};

const NIGHTS: usize = 365;

pub fn run(subject: &Subject) -> Result {
    let (project, folder) = (subject.folder.display().to_string(), tempfile::tempdir()?);
    let plan = [PROGRAM, "plan", &project];
    let snapshots = folder.path().display().to_string();
    let history = [PROGRAM, "history", &snapshots];

    // Only the two ends of each file are read, so links to one snapshot stand for a year of them.
    let first = format!("{snapshots}/0.cookscope");
    output(&[PROGRAM, "snapshot", &project, "--out", &first])?;
    for night in 1..NIGHTS {
        std::fs::hard_link(&first, folder.path().join(format!("{night}.cookscope")))?;
    }
    let listed: Value =
        serde_json::from_str(&output(&[&history[..], &["--format", "json"]].concat())?)?;
    assert_eq!(listed["builds"].as_array().map(Vec::len), Some(NIGHTS));
    let text = output(&plan)?;
    assert!(text.contains(" at 1024"), "the plan has no textures to price");

    subject.announce("Plan and history")?;
    println!("{}", text.lines().next().unwrap_or_default());
    compare(vec![
        md5sum(&subject.registry),
        process("a plan with every step", &plan),
        process("the history of 365 snapshots", &history),
    ]);
    Ok(())
}
