//! The command line, run as a program on the sample that it writes.

use std::io::Read;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cookscope"));
    command.args(arguments);
    command
}

struct Sample(TempDir);

impl Sample {
    fn new() -> Self {
        let sample = Self(tempfile::Builder::new().prefix("Projet été 日本 ").tempdir().unwrap());
        assert!(sample.run("sample", &[]).status.success());
        sample
    }

    fn run(&self, name: &str, arguments: &[&str]) -> Output {
        command(&[name]).arg(self.0.path()).args(arguments).output().unwrap()
    }

    fn text(&self, name: &str, arguments: &[&str]) -> String {
        let output = self.run(name, arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, name: &str, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(name, &[arguments, &["--format", "json"]].concat()))
            .unwrap()
    }

    fn refusal(&self, name: &str, arguments: &[&str]) -> String {
        let output = self.run(name, arguments);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        String::from_utf8(output.stderr).unwrap()
    }
}

fn sum(rows: &Value, key: &str) -> u64 {
    rows.as_array().unwrap().iter().map(|row| row[key].as_u64().unwrap()).sum()
}

#[test]
fn inspect_saves_a_mip_as_a_png_and_writes_nothing_when_it_cannot() {
    let sample = Sample::new();
    let file = sample.0.path().join("crane.png");
    let with = |more: &[&'static str]| {
        [&["T_Harbor_Crane_D"], more, &["--png", file.to_str().unwrap()]].concat()
    };
    assert!(sample.refusal("inspect", &with(&["--mip", "11"])).contains("the last is mip 10"));
    assert!(sample.refusal("inspect", &with(&["T_Clouds_D"])).contains("name one asset"));
    assert!(!file.exists());
    for (arguments, side) in [(with(&[]), 1024), (with(&["--mip", "4"]), 64)] {
        assert_eq!(sample.text("inspect", &arguments), "");
        let saved = std::io::Cursor::new(std::fs::read(&file).unwrap());
        assert_eq!(png::Decoder::new(saved).read_info().unwrap().info().size(), (side, side));
    }
}

#[test]
fn info_lists_the_platforms_and_agrees_with_the_rows() {
    let sample = Sample::new();
    let (info, rows) = (sample.json("info", &[]), sample.json("audit", &[]));
    assert_eq!(info["platforms"], json!(["Windows", "Android_ASTC", "Editor"]));
    assert_eq!(
        (&info["primary_types"]["Map"], &info["management"], &info["warnings"]),
        (&json!(12), &json!("recorded"), &json!([]))
    );
    assert_eq!(info["total_disk_bytes"], sum(&rows, "exclusive_disk_bytes"));
    assert!(info["packages"].as_u64().unwrap() > 2000);
    assert!(sample.text("info", &[]).contains("Saltmarsh"));
}

#[test]
fn a_maps_disk_size_is_the_sum_of_what_it_manages() {
    let sample = Sample::new();
    let largest = &sample.json("audit", &["--type", "Map", "--limit", "1"])[0];
    let managed = sample.json("audit", &["--managed-by", largest["primary_id"].as_str().unwrap()]);
    assert_eq!(largest["disk_bytes"], sum(&managed, "exclusive_disk_bytes"));
    assert_eq!(largest["managed_packages"], managed.as_array().unwrap().len());
}

#[test]
fn each_format_writes_the_chosen_columns() {
    let sample = Sample::new();
    let query = [
        "--platform",
        "android",
        "--filter",
        "-Engine name=T_Harbor_Crane_N",
        "--columns",
        "name,disk_bytes,tag:Dimensions",
    ];
    // 256 × 256 at a byte a pixel, 87,408 with its mips, and 1,211 of header and tables.
    assert_eq!(
        sample.text("audit", &[&query[..], &["--format", "csv"]].concat()),
        "name,disk_bytes,tag:Dimensions\nT_Harbor_Crane_N,88619,1024x1024\n"
    );
    assert_eq!(
        sample.text("audit", &query),
        "Name              Disk KB  Dimensions\nT_Harbor_Crane_N       87  1024x1024\n"
    );
    let package = "/Game/Levels/Harbor/Textures/T_Harbor_Crane_N";
    assert_eq!(
        sample.json("audit", &query),
        json!([{"package": package, "name": "T_Harbor_Crane_N", "disk_bytes": 88_619, "tag:Dimensions": "1024x1024"}])
    );
}

#[test]
fn refs_marks_native_and_editor_only_edges_and_follows_depth() {
    let sample = Sample::new();
    let answer = sample.json("refs", &["bp_harbor_crane_c", "--depth", "2"]);
    let edge = |side: &str, name: &str| {
        answer[side].as_array().unwrap().iter().find(|edge| edge["name"] == name).unwrap().clone()
    };
    assert_eq!(edge("dependencies", "/Script/Engine")["native"], true);
    assert_eq!(edge("dependencies", "/Engine/EditorResources/S_Actor")["editor_only"], true);
    assert_eq!(edge("referencers", "/Game/Maps/Harbor")["kind"], "hard");
    let label = edge("referencers", "PrimaryAssetLabel:Label_Coast");
    assert_eq!((&label["kind"], &label["depth"]), (&json!("manage"), &json!(2)));
    assert_eq!(
        sample.json("refs", &["DA_Gaff"])["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|edge| edge["kind"] == "name")
            .count(),
        1
    );
}

#[test]
fn a_runtime_registry_gives_nulls_and_a_warning() {
    let sample = Sample::new();
    let registry = sample.0.path().join("Saved/Cooked/Windows/Saltmarsh/AssetRegistry.bin");
    let output =
        command(&["audit", "--type", "Map", "--format", "json"]).arg(registry).output().unwrap();
    let rows: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        ["disk_bytes", "total_usage", "managed_packages"]
            .iter()
            .all(|&key| rows[0].get(key) == Some(&Value::Null))
    );
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("Metadata/DevelopmentAssetRegistry.bin")
    );
}

#[test]
fn mistakes_exit_with_2_and_name_the_way_out() {
    let sample = Sample::new();
    for (name, arguments, expected) in [
        ("audit", &["--sort", "disk"][..], "disk_bytes"),
        ("audit", &["--platform", "PS5"], "Android_ASTC"),
        ("audit", &["--filter", "size>big"], "1.5MB"),
        ("audit", &["--managed-by", "T_Clouds_D"], "not a primary asset"),
        ("audit", &["--all-maps", "--management", "recorded"], "--all-maps"),
        ("info", &["--ini", "Missing.ini"], "Missing.ini"),
        ("refs", &["Harbour"], "/Game/Maps/Harbor"),
    ] {
        let message = sample.refusal(name, arguments);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn completions_name_the_commands_and_options_in_every_shell() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script =
            String::from_utf8(command(&["completions", shell]).output().unwrap().stdout).unwrap();
        assert!(script.contains("snapshot") && script.contains("managed-by"), "{shell}");
    }
}

#[test]
fn sample_never_replaces_a_users_file() {
    let sample = Sample::new();
    assert!(sample.run("sample", &[]).status.success());
    let ini = sample.0.path().join("Config/DefaultGame.ini");
    std::fs::write(&ini, "mine").unwrap();
    assert!(sample.refusal("sample", &[]).contains("DefaultGame.ini"));
    assert_eq!(std::fs::read_to_string(ini).unwrap(), "mine");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sample = Sample::new();
    for format in ["table", "json", "csv"] {
        let mut run = command(&[
            "audit",
            "--platform",
            "Windows",
            "--columns",
            "package,managers",
            "--format",
            format,
        ]);
        let mut child =
            run.arg(sample.0.path()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{format}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_error_points_to_the_commands() {
    let output = command(&[])
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(error.contains("The commands work without one") && !error.contains(".rs:"), "{error}");
}

#[test]
fn ls_cat_and_mounts_agree_on_the_patched_registry() {
    let sample = Sample::new();
    let listed = sample.json("ls", &["Saltmarsh/AssetRegistry.bin", "--all"]);
    let holders: Vec<_> = listed
        .as_array()
        .unwrap()
        .iter()
        .map(|file| {
            (
                file["container"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap(),
                file["wins"] == true,
            )
        })
        .collect();
    assert_eq!(holders, [("pakchunk0-Windows_0_P.pak", true), ("pakchunk0-Windows.pak", false)]);
    let cooked =
        std::fs::read(sample.0.path().join("Saved/Cooked/Windows/Saltmarsh/AssetRegistry.bin"))
            .unwrap();
    assert!(sample.run("cat", &[listed[0]["path"].as_str().unwrap()]).stdout == cooked);
    assert!(sample.refusal("cat", &["Saltmarsh/AssetRegistri.bin"]).contains("Did you mean"));

    let mounts = sample.json("mounts", &[]);
    for container in mounts["containers"].as_array().unwrap() {
        let parts: u64 = container["bytes"]
            .as_object()
            .unwrap()
            .values()
            .map(|bytes| bytes.as_u64().unwrap())
            .sum();
        assert_eq!(parts, std::fs::metadata(container["path"].as_str().unwrap()).unwrap().len());
    }
    assert_eq!(mounts["bytes"]["packages"], sum(&sample.json("audit", &[]), "shipped_bytes"));
    assert_eq!(
        sample.json("mounts", &["--mount-policy", "article"])["containers"][0]["order"],
        1003
    );
}

#[test]
fn the_staged_sample_reads_its_registry_from_a_pak_and_has_the_dlc() {
    let sample = Sample::new();
    let info = sample.json("info", &["--platform", "Windows@staged"]);
    assert!(info["registry_files"][0].as_str().unwrap().ends_with("pakchunk0-Windows_0_P.pak"));
    assert_eq!((&info["sizes"], &info["primary_types"]["Map"]), (&json!("derived"), &json!(13)));
    let total = |build: &str| {
        sample.json("info", &["--platform", build])["total_disk_bytes"].as_u64().unwrap()
    };
    assert_eq!(info["total_disk_bytes"], total("Windows") + total("Windows+Tides"));
}

#[test]
fn extract_writes_once_and_a_bad_key_is_never_repeated() {
    let (sample, out) = (Sample::new(), tempfile::tempdir().unwrap());
    let arguments = ["*.ini", "--out", out.path().to_str().unwrap()];
    sample.text("extract", &arguments);
    assert_eq!(
        std::fs::read(out.path().join("Saltmarsh/Config/DefaultGame.ini")).unwrap(),
        std::fs::read(sample.0.path().join("Config/DefaultGame.ini")).unwrap()
    );
    assert!(sample.refusal("extract", &arguments).contains("--overwrite"));

    let from_environment =
        command(&["ls"]).arg(sample.0.path()).env("COOKSCOPE_KEYS", "5ecre7").output().unwrap();
    for message in [
        sample.refusal("ls", &["--key", "5ecre7"]),
        String::from_utf8(from_environment.stderr).unwrap(),
    ] {
        assert!(message.contains("32 bytes") && !message.contains("5ecre7"), "{message}");
    }
}

#[test]
fn a_what_if_applies_to_every_command_and_its_ini_lines_give_the_same_rows() {
    let sample = Sample::new();
    let (file, ini) =
        (sample.0.path().join("try.json"), sample.0.path().join("Config/DefaultGame.ini"));
    std::fs::write(&file, r#"{"what_if_version": 1, "assets": [{"id": "Map:/Game/Maps/Harbor", "rules": {"priority": 2}}]}"#).unwrap();
    let what_if = ["--what-if", file.to_str().unwrap()];
    let settings = std::fs::read_to_string(&ini).unwrap();

    let (rules, rows) = (sample.json("rules", &what_if), sample.json("audit", &what_if));
    assert_eq!(
        (&rules["baseline"]["missing_edges"], &rules["baseline"]["packages_in_other_chunks"]),
        (&json!(0), &json!(0))
    );
    assert!(
        rules["duplicated"]["after"]["bytes"].as_u64()
            < rules["duplicated"]["before"]["bytes"].as_u64()
    );
    let moved = &rules["moved"][0];
    let explained =
        sample.json("explain", &[&[moved["package"].as_str().unwrap()], &what_if[..]].concat());
    assert_eq!(
        (&explained["chunks"], &explained["reasons"]["chunks"][0]["manager"]),
        (&moved["after"], &json!("PrimaryAssetLabel:Label_Coast"))
    );
    assert!(
        sample.text("rules", &what_if).contains("packages moved")
            && sample.text("explain", &["BP_Harpoon"]).contains("DefaultGame.ini, line 13")
    );
    assert!(
        sample
            .refusal("audit", &[&what_if[..], &["--management", "recorded"]].concat())
            .contains("--what-if")
    );

    let lines = sample.text("rules", &[&what_if[..], &["--as-ini"]].concat());
    assert_eq!(std::fs::read_to_string(&ini).unwrap(), settings);
    std::fs::write(&ini, settings + &lines).unwrap();
    assert!(
        sample.json("audit", &["--management", "computed"]) == rows
            && sample.json("audit", &[]) != rows
    );
}

#[test]
fn load_reports_each_step_and_agrees_with_its_estimate_and_with_load_kb() {
    let sample = Sample::new();
    let steps = ["Hero:DA_Warden", "--bundle", "Menu", "--then", "game"];
    let [real, estimate] =
        [&[][..], &["--estimate"]].map(|more| sample.json("load", &[&steps, more].concat()));
    assert_eq!(
        [&real["estimate"], &estimate["estimate"], &real["steps"]],
        [&json!(false), &json!(true), &estimate["steps"]]
    );
    let (menu, game) = (&real["steps"][0], &real["steps"][1]);
    assert_eq!([&menu["resident"]["packages"], &game["freed"]["packages"]], [3, 2]);
    assert_eq!(
        game["peak_bytes"],
        sum(&real["packages"], "bytes") + game["freed"]["bytes"].as_u64().unwrap()
    );

    let rows = sample.json(
        "audit",
        &[
            "--filter",
            "name=BP_Warden,DA_Warden",
            "--columns",
            "resident_bytes,exclusive_disk_bytes",
        ],
    );
    assert_eq!(game["resident"]["bytes"], sum(&rows, "resident_bytes"));
    let mesh = real["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["package"].as_str().unwrap().ends_with("SK_Warden"));
    assert_eq!(
        mesh.unwrap()["held_by"],
        json!([{ "handle": "Hero:DA_Warden (game)", "via": "/Game/Heroes/Warden/BP_Warden" }])
    );

    let all = sample.json(
        "load",
        &[
            "--type",
            "Weapon",
            "T_Clouds_D",
            "--bundle",
            "Mneu",
            "--unload",
            "--platform",
            "Android",
        ],
    );
    assert_eq!(
        [&all["steps"][0]["resident"]["packages"], &all["steps"][1]["resident"]["bytes"]],
        [17, 0]
    );
    assert!(
        all["estimate"] == true
            && all["steps"][0]["warnings"][0].as_str().unwrap().ends_with("Mneu")
    );
    assert!(sample.refusal("load", &["--type", "Heor"]).contains("Hero"));
    assert_eq!(sample.run("load", &["S_Actor"]).status.code(), Some(2));
}

#[test]
fn a_snapshot_stands_in_for_its_build() {
    let sample = Sample::new();
    let file = sample.0.path().join("nightly.cookscope");
    let file = file.to_str().unwrap();
    sample.text("snapshot", &["--out", file]);
    let diff = sample.json("diff", &[file]);
    assert_eq!(["added", "removed", "changed", "moved"].map(|key| &diff[key]), [&json!([]); 4]);
    assert!(
        command(&["audit", file]).output().unwrap().stdout == sample.text("audit", &[]).as_bytes()
    );
    std::fs::write(file, &std::fs::read(file).unwrap()[..5000]).unwrap();
    assert!(sample.refusal("diff", &[file]).contains("damaged or cut short"));
}

#[test]
fn cutting_a_reference_saves_what_its_target_retains() {
    let sample = Sample::new();
    let cut = sample.json("cut", &["M_Placeholder", "--from", "Refinery"]);
    assert_eq!(cut["bytes"], sample.json("why", &["M_Placeholder"])["retained_bytes"]);
    assert_eq!(cut["bytes"], sum(&cut["dropped"], "bytes"));
    assert!(cut["bytes"].as_u64().unwrap() > 20 << 20);
    let groups = sample.json("audit", &["--group-by", "owner"]);
    assert_eq!(sample.json("info", &[])["total_disk_bytes"], sum(&groups, "bytes"));
}

#[test]
fn a_nightly_check_fails_on_the_planted_reference_and_passes_without_it() {
    let sample = Sample::new();
    let [budget, baseline] =
        ["budget.toml", "baseline.cookscope"].map(|name| sample.0.path().join(name));
    std::fs::write(&budget, "total = { growth = '5 MB' }\nforbidden = ['*Placeholder*']").unwrap();
    let [budget, baseline] = [&budget, &baseline].map(|path| path.to_str().unwrap());
    sample.text("snapshot", &["--platform", "Windows@1.0", "--out", baseline]);

    let check = ["--budget", budget, "--baseline", baseline];
    let failed = sample.run("check", &check);
    assert_eq!(failed.status.code(), Some(1));
    let text = String::from_utf8(failed.stdout).unwrap();
    assert!(
        text.contains("fails on 2 of 2") && text.contains("Refinery › M_Placeholder (new)"),
        "{text}"
    );
    assert!(sample.text("report", &check).contains("## Budget\n\nThe budget fails on 2 of 2"));
    let passed = sample.json("check", &[&check[..], &["--platform", "Windows@1.0"]].concat());
    assert_eq!(passed["passed"], true);
}

#[test]
fn a_first_budget_and_lines_to_paste_never_replace_a_projects_file() {
    let sample = Sample::new();
    let (budget, ini) =
        (sample.0.path().join("budget.toml"), sample.0.path().join("Config/Mine.ini"));
    let [budget_name, ini_name] = [&budget, &ini].map(|path| path.to_str().unwrap());
    sample.text("budget", &["--out", budget_name]);
    assert_eq!(sample.json("check", &["--budget", budget_name])["passed"], true);
    assert!(sample.refusal("budget", &["--out", budget_name]).contains("budget.toml"));

    std::fs::write(&ini, "[Mine]").unwrap();
    let refusal =
        sample.refusal("export", &["/Game/Developers", "--as", "pak-rules", "--out", ini_name]);
    assert!(refusal.contains("paste from it") && std::fs::read(&ini).unwrap() == b"[Mine]");
}

#[test]
fn check_says_when_the_content_is_newer_than_the_cook() {
    let folder = tempfile::tempdir().unwrap();
    cookscope::sample::write(folder.path()).unwrap();
    std::fs::write(folder.path().join("budget.toml"), "total = '1 GB'").unwrap();
    let warnings = || {
        let mut check = std::process::Command::new(env!("CARGO_BIN_EXE_cookscope"));
        let output = check
            .args(["check", ".", "--budget", "budget.toml"])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(!warnings().contains("older"));
    let saved = std::fs::File::options()
        .write(true)
        .open(folder.path().join("Content/Gameplay/BP_Trap.uasset"));
    saved
        .unwrap()
        .set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(3600))
        .unwrap();
    assert!(
        warnings().contains("older than the project's content: /Game/Gameplay/BP_Trap changed")
    );
}
