//! What each command prints on the synthetic sample, in each format.
//!
//! After a change that is meant, rewrite `tests/golden/` with `UPDATE_EXPECT=1 cargo test --test golden`
//! and read the difference.

use std::fs;
use std::path::Path;
use std::process::Command;

use regex::bytes::Regex;

/// Of a longer output, the rest is checked by its hash.
const MAX_LINES: usize = 30;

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
    ("size", "size Saltmarsh"),
    ("shaders", "shaders Saltmarsh"),
    ("shaders-of-one", "shaders Saltmarsh M_Surface"),
    ("inspect", "inspect Saltmarsh T_Clouds_D --cap 256"),
    ("memory", "memory Saltmarsh Map:Harbor"),
    (
        "audit-textures",
        "audit Saltmarsh --class Texture2D --limit 8 --columns name,pixel_format,dimensions,mips,resident_bytes",
    ),
    ("plan", "plan Saltmarsh --save 10%"),
    ("textures", "textures Saltmarsh /Game/Levels/Harbor --cap 512"),
    ("findings", "findings Saltmarsh"),
    ("diff", "diff Saltmarsh Saltmarsh --old-platform Windows@1.0"),
    ("check", "check Saltmarsh --budget budget.toml --old-platform Windows@1.0"),
    ("rules", "rules Saltmarsh --what-if what-if.json"),
    ("explain", "explain Saltmarsh T_Clouds_D"),
    ("load", "load Saltmarsh Hero:DA_Warden --bundle Menu --then Game"),
    ("ls", "ls Saltmarsh Diver/Textures --all"),
    ("mounts", "mounts Saltmarsh"),
];

/// The same for commands with one format.
const TEXTS: &[(&str, &str)] = &[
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
    let with_slashes = |text: &str| match cfg!(windows) {
        true => text.replace("\\\\", "/").replace('\\', "/"),
        false => text.to_owned(),
    };
    with_slashes(&text).replace(&with_slashes(&format!("{}/", folder.display())), "")
}

fn transcript(folder: &Path, command: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_cookscope"))
        .args(command.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let text = stable(&output.stdout, folder);
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    if lines.len() > MAX_LINES {
        let rest = lines.split_off(MAX_LINES);
        let hash = blake3::hash(rest.join("\n").as_bytes()).to_hex();
        lines.push(format!("[{} more lines, with the hash {}]", rest.len(), &hash[..16]));
    }
    let status = output.status.code().unwrap();
    format!("$ cookscope {command}\n{}\n[exit status {status}]\n", lines.join("\n"))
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
