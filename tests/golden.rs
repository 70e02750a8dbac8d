//! What each command prints on the synthetic sample, in each format.
//!
//! After a change that is meant, rewrite `tests/golden/` with `UPDATE_EXPECT=1 cargo test --test golden`
//! and read the difference.

use std::fs;
use std::path::Path;
use std::process::Command;

use regex::bytes::Regex;

/// A longer output could not be read in a review, and needs a smaller query.
const MAX_LINES: usize = 1500;

const BUDGET: &str = r#"
total = { max = "200 MB", growth = "5 MB" }
forbidden = ["*Placeholder*"]
required = ["Map:Harbor"]
[chunks]
1 = "1 GB"
"#;
const WHAT_IF: &str = r#"{
    "what_if_version": 1,
    "assets": [{ "id": "Map:/Game/Maps/Refinery", "rules": { "priority": 3 } }]
}"#;

/// The name of a file in `tests/golden/`, and a command that is run in each of the three formats.
const ANSWERS: &[(&str, &str)] = &[
    ("info", "info Saltmarsh"),
    ("audit", "audit Saltmarsh --type Map"),
    ("audit-groups", "audit Saltmarsh --group-by class"),
    ("refs", "refs Saltmarsh M_Placeholder --depth 2"),
    ("why", "why Saltmarsh T_Clouds_D --others 1"),
    ("cut", "cut Saltmarsh M_Placeholder"),
    ("size", "size Saltmarsh --depth 2"),
    ("shaders", "shaders Saltmarsh"),
    ("shaders-of-one", "shaders Saltmarsh M_Surface"),
    ("inspect", "inspect Saltmarsh T_Clouds_D --cap 256"),
    ("memory", "memory Saltmarsh BP_KillVolume --limit 3"),
    ("memory-of-all", "memory Saltmarsh --limit 4"),
    ("refs-places", "refs Saltmarsh BP_KillVolume --places"),
    (
        "audit-textures",
        "audit Saltmarsh --class Texture2D --limit 8 --columns name,pixel_format,dimensions,mips,resident_bytes",
    ),
    ("plan", "plan Saltmarsh --platform Android_ASTC"),
    ("textures", "textures Saltmarsh /Game/Levels/Harbor --cap 512"),
    ("findings", "findings Saltmarsh --platform Android_ASTC@packaged"),
    ("diff", "diff Saltmarsh Saltmarsh --old-platform Windows@1.0"),
    ("check", "check Saltmarsh --budget budget.toml --old-platform Windows@1.0"),
    ("rules", "rules Saltmarsh --platform Windows+Tides"),
    ("explain", "explain Saltmarsh T_Clouds_D"),
    ("load", "load Saltmarsh Hero:DA_Warden --bundle Menu"),
    ("ls", "ls Saltmarsh Diver/Textures --all"),
    ("mounts", "mounts Saltmarsh"),
];

/// The same for commands with one format, and for answers whose other formats list every package.
const TEXTS: &[(&str, &str)] = &[
    ("memory-of-a-map", "memory Saltmarsh Map:Harbor"),
    (
        "memory-with-a-soft-reference",
        "memory Saltmarsh Map:FiringRange --soft BP_KillVolume=BP_Warden --limit 3",
    ),
    (
        "memreport",
        "memreport Saltmarsh/Saved/Profiling/MemReports/Harbor.memreport --build Saltmarsh",
    ),
    ("help", "--help"),
    ("plan-to-a-target", "plan Saltmarsh --save 10%"),
    ("findings-of-a-cook", "findings Saltmarsh"),
    ("rules-with-what-if", "rules Saltmarsh --what-if what-if.json"),
    ("load-in-steps", "load Saltmarsh Hero:DA_Warden --bundle Menu --then Game"),
    ("rules-as-ini", "rules Saltmarsh --what-if what-if.json --as-ini"),
    ("report", "report Saltmarsh --budget budget.toml --old-platform Windows@1.0"),
    ("summary", "report Saltmarsh --summary --budget budget.toml --old-platform Windows@1.0"),
    ("budget", "budget Saltmarsh"),
    ("export", "export Saltmarsh /Game/Developers --as pak-rules"),
    ("history", "history Windows@1.0 Windows --asset T_Placeholder_2K"),
    ("cat", "cat Saltmarsh DefaultGame.ini"),
];

/// Takes out what differs from run to run: the folder, its separators and the dates.
fn stable(output: &[u8], folder: &Path) -> String {
    let dates = Regex::new("[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}").unwrap();
    let text = String::from_utf8(dates.replace_all(output, b"YYYY-MM-DD hh:mm").into()).unwrap();
    // Only paths lose their backslashes, since JSON and Markdown escape with them.
    let paths = regex::Regex::new(r#"([A-Z]:|Saltmarsh)(\\{1,2}[^ \n",\\_][^ \n",\\]*)+"#).unwrap();
    let with_slashes = |path: &regex::Captures<'_>| path[0].replace("\\\\", "/").replace('\\', "/");
    let folder = format!("{}/", folder.display()).replace('\\', "/");
    paths.replace_all(&text, with_slashes).replace(&folder, "")
}

fn transcript(folder: &Path, command: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_cookscope"))
        .args(command.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let text = stable(&output.stdout, folder);
    assert!(text.lines().count() <= MAX_LINES, "`{command}` prints too much");
    let status = output.status.code().unwrap();
    format!("$ cookscope {command}\n{text}[exit status {status}]\n")
}

#[test]
fn every_command_prints_its_golden_output() {
    let temporary = tempfile::tempdir().unwrap();
    // This is how a program sees its working folder where the temporary one lies behind a link.
    let folder = match cfg!(windows) {
        true => temporary.path().to_owned(),
        false => temporary.path().canonicalize().unwrap(),
    };
    cookscope::sample::write(folder.join("Saltmarsh")).unwrap();
    fs::write(folder.join("budget.toml"), BUDGET).unwrap();
    fs::write(folder.join("what-if.json"), WHAT_IF).unwrap();
    for id in ["Windows@1.0", "Windows"] {
        transcript(&folder, &format!("snapshot Saltmarsh --platform {id} --out {id}"));
    }

    let in_each_format = |command: &str| {
        ["table", "json", "csv"].map(|format| format!("{command} --format {format}")).to_vec()
    };
    let answers = ANSWERS.iter().map(|&(name, command)| (name, in_each_format(command)));
    let texts = TEXTS.iter().map(|&(name, command)| (name, vec![command.to_owned()]));
    for (name, commands) in answers.chain(texts) {
        let transcripts: Vec<_> =
            commands.iter().map(|command| transcript(&folder, command)).collect();
        let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.txt"));
        expect_test::expect_file![golden].assert_eq(&transcripts.join("\n"));
    }
}
