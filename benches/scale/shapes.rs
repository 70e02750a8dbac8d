//! Commands on the shapes that large games have.

use std::path::{Path, PathBuf};

use cookscope::bench;
use serde_json::Value;

use crate::commands::{FIRST_AUDIT, PROGRAM, output};
use crate::timing::{compare, failing_process, md5sum, process};
use crate::{Result, Subject, apart};

const ITEMS: u32 = 20_000;

fn path(name: &str) -> String {
    let folder: PathBuf = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shapes");
    folder.join(name).display().to_string()
}

fn line<'a>(arguments: &'a str, paths: &[&'a str]) -> Vec<&'a str> {
    [PROGRAM].into_iter().chain(arguments.split(' ')).chain(paths.iter().copied()).collect()
}

fn json(arguments: &str, paths: &[&str]) -> Result<Value> {
    Ok(serde_json::from_str(&output(&line(&format!("{arguments} --format json"), paths))?)?)
}

/// Writes the projects and the budgets, and checks an answer on each project.
pub fn prepare() -> Result {
    let [cycle, core, plugins, containers] = ["cycle", "core", "plugins", "containers"].map(path);
    let loaded_bytes = bench::write_cycle(cycle.as_ref(), 500_000)?;
    assert_eq!(
        json("audit --sort fully_streamed_bytes --limit 1", &[&cycle])?[0]["fully_streamed_bytes"],
        loaded_bytes
    );
    let largest_item = bench::write_shared_core(core.as_ref(), ITEMS)?;
    assert_eq!(json(FIRST_AUDIT, &[&core])?[0]["disk_bytes"], largest_item);
    let packages = bench::write_plugins(plugins.as_ref(), 200)?;
    let listed = output(&line("audit --format csv --columns package", &[&plugins]))?;
    assert_eq!(listed.lines().count() as u64, 1 + packages);
    let outside_the_core = bench::write_containers(containers.as_ref(), 500)?;
    let loaded = output(&line("load --type Item --format csv", &[&containers]))?;
    let from_chunks = |row: &&str| row.starts_with("/Game/Packs/") && row.contains("pakchunk");
    assert_eq!(loaded.lines().filter(from_chunks).count() as u64, outside_the_core);

    std::fs::write(path("over.toml"), "[primary_assets]\nItem = \"1 KB\"\n")?;
    let verdicts = output(&line("check --format csv --budget", &[&path("over.toml"), &core]))?;
    assert_eq!(verdicts.lines().filter(|row| row.contains("failed")).count(), ITEMS as usize);
    // These are as long as real names, which makes the search for a near one costly.
    let missing = |number| format!("/Game/World/District0007/World/Harbor/L_MissingMap_{number}");
    let required = Value::from_iter((0..5).map(missing));
    let forbidden = Value::from_iter((0..200).map(|number| format!("*Scratch{number}*")));
    Ok(std::fs::write(
        path("names.toml"),
        format!("required = {required}\nforbidden = {forbidden}\n"),
    )?)
}

pub fn run(subject: &Subject) -> Result {
    apart(["--prepare-shapes".to_owned()])?;
    subject.announce("Shapes, beside the usual project")?;
    let usual = &*subject.folder.to_string_lossy();
    let [cycle, core, plugins, containers, over, names, snapshot] =
        &["cycle", "core", "plugins", "containers", "over.toml", "names.toml", "A.cookscope"]
            .map(path);
    compare(vec![
        md5sum(&subject.registry),
        process("all rows as JSON", &line("audit --format json", &[usual])),
        failing_process(
            "check, 5 missing names, 200 patterns",
            &line("check --budget", &[names, usual]),
        ),
        process("writing a snapshot", &line("snapshot --out", &[snapshot, usual])),
        process("first audit of that snapshot", &line(FIRST_AUDIT, &[snapshot])),
        process("load every item", &line("load --type Item", &[usual])),
        process(
            "one cycle, by fully_streamed_bytes",
            &line("audit --sort fully_streamed_bytes --limit 10", &[cycle]),
        ),
        process(
            "one cycle: the references of one asset",
            &line("memory --format json", &[cycle, "BP_400000"]),
        ),
        process("the assets that load the most", &line("memory", &[usual])),
        process("shared core: first audit", &line(FIRST_AUDIT, &[core])),
        failing_process("shared core: check, all over", &line("check --budget", &[over, core])),
        process("shared core: load every item", &line("load --type Item", &[core])),
        process("200 plugins: first audit", &line("audit --limit 10", &[plugins])),
        process("500 containers: load every item", &line("load --type Item", &[containers])),
    ]);
    Ok(())
}
