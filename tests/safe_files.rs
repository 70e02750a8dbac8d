//! What the commands must not lose or garble: their inputs, odd paths, and a registry that a cook is writing.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const REGISTRY: &str = "Saved/Cooked/Windows/Saltmarsh/Metadata/DevelopmentAssetRegistry.bin";

fn sample() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    cookscope::sample::write(folder.path()).unwrap();
    folder
}

fn start(folder: &Path, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cookscope"));
    command.current_dir(folder).args(line.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// The exit status, and all that was said on standard error.
fn finish(child: Child) -> (Option<i32>, String) {
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn out_refuses_every_file_that_the_command_read() {
    let folder = sample();
    let path = |file: &str| folder.path().join(file);
    std::fs::write(path("budget.toml"), "total = '9 GB'").unwrap();
    std::fs::write(path("other.ini"), "[A]").unwrap();
    std::fs::write(
        path("Crypto.json"),
        format!(r#"{{"EncryptionKey": {{"Key": "{}"}}}}"#, "ab".repeat(32)),
    )
    .unwrap();
    assert_eq!(finish(start(folder.path(), "snapshot . --out old.cookscope")).0, Some(0));
    for (command, file) in [
        ("snapshot .", REGISTRY),
        ("snapshot .", "Config/DefaultGame.ini"),
        ("snapshot .", "Saved/StagedBuilds/Windows/Saltmarsh/Content/Paks/pakchunk0-Windows.pak"),
        ("snapshot old.cookscope", "./old.cookscope"),
        ("report old.cookscope --budget budget.toml", "budget.toml"),
        ("report . --baseline old.cookscope", "old.cookscope"),
        ("report . --history .", "old.cookscope"),
        ("snapshot old.cookscope --ini other.ini", "other.ini"),
        ("snapshot old.cookscope --key Crypto.json", "Crypto.json"),
    ] {
        let before = std::fs::read(path(file)).unwrap();
        let (status, said) = finish(start(folder.path(), &format!("{command} --out {file}")));
        assert!(
            status == Some(2) && said.contains("one of the files that were read"),
            "{command} {file}: {said}"
        );
        assert!(std::fs::read(path(file)).unwrap() == before, "{file}");
    }
    assert_eq!(finish(start(folder.path(), "snapshot . --out old.cookscope")).0, Some(0));
}

#[test]
fn a_registry_that_changes_while_the_answer_waits_on_a_pipe_gives_right_tags_and_status_2() {
    let folder = sample();
    let (registry, line) = (
        folder.path().join(REGISTRY),
        "audit . --format json --columns name,path,managers,tag:Dimensions",
    );
    let (whole, expected) = (
        std::fs::read(&registry).unwrap(),
        start(folder.path(), line).wait_with_output().unwrap().stdout,
    );
    assert!(expected.len() > 300_000, "the answer must not fit into a pipe");
    for replacement in [vec![], vec![b'X'; whole.len() + 1]] {
        std::fs::write(&registry, &whole).unwrap();
        let mut child = start(folder.path(), line);
        let (mut pipe, mut answer) = (child.stdout.take().unwrap(), vec![0]);
        pipe.read_exact(&mut answer).unwrap();
        std::fs::write(&registry, replacement).unwrap();
        pipe.read_to_end(&mut answer).unwrap();
        let (status, said) = finish(child);
        assert!(
            status == Some(2)
                && said.contains("DevelopmentAssetRegistry.bin: it changed while it was in use"),
            "{said}"
        );
        assert!(answer == expected);
    }
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[cfg(unix)]
#[test]
fn an_interrupt_removes_what_is_half_written() {
    let folder = tempfile::tempdir().unwrap();
    let (content, out) = (folder.path().join("Content"), folder.path().join("out"));
    std::fs::create_dir(&content).unwrap();
    // It has no blocks on disk, and is far too large to be copied before the signal comes.
    std::fs::File::create(content.join("Huge.uasset")).unwrap().set_len(1 << 33).unwrap();
    let mut child = start(folder.path(), "extract Content --out out");
    while files_below(&out).is_empty() {
        assert!(child.try_wait().unwrap().is_none());
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!((finish(child).0, files_below(&out)), (Some(130), vec![]));
}

#[test]
fn extract_does_not_replace_the_files_that_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let content = folder.path().join("Game/Content");
    std::fs::create_dir_all(&content).unwrap();
    std::fs::write(content.join("A.uasset"), "mine").unwrap();
    let (status, said) = finish(start(folder.path(), "extract Game/Content --out . --overwrite"));
    assert!(status == Some(2) && said.contains("one of the files that were read"), "{said}");
    assert_eq!(files_below(folder.path()), [content.join("A.uasset")]);
}

#[test]
fn a_project_in_a_long_path_of_many_scripts_gives_the_same_answers() {
    let (usual, top) = (sample(), tempfile::tempdir().unwrap());
    let deep = (0..8).fold(PathBuf::from("Игры ゲーム é"), |path, level| {
        path.join(format!("a-long-folder-of-a-build-server-{level}"))
    });
    cookscope::sample::write(top.path().join(&deep)).unwrap();
    let sizes = |from: &Path, path: &Path| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cookscope"));
        let output =
            command.current_dir(from).args(["size", "--format", "csv"]).arg(path).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let expected = sizes(usual.path(), Path::new("."));
    // On Windows, the last of these starts with `\\?\`.
    for path in
        [deep.clone(), top.path().join(&deep), top.path().canonicalize().unwrap().join(&deep)]
    {
        assert!(sizes(top.path(), &path) == expected, "{}", path.display());
    }
}

#[test]
fn a_registry_that_a_running_cook_is_writing_is_named_and_fails_a_check() {
    let folder = sample();
    std::fs::write(folder.path().join("budget.toml"), "total = '9 GB'").unwrap();
    let mut options = std::fs::File::options();
    // Windows lets nobody else open it. Other systems show what has been written so far.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0);
    let _held =
        options.write(true).truncate(!cfg!(windows)).open(folder.path().join(REGISTRY)).unwrap();
    let (_, said) = finish(start(folder.path(), "ls ."));
    assert!(said.contains("The build Windows is passed over"), "{said}");
    for (line, expected) in
        [("info .", 0), ("info . --platform Windows", 2), ("check . --budget budget.toml", 2)]
    {
        let (status, said) = finish(start(folder.path(), line));
        assert!(
            status == Some(expected) && said.contains("DevelopmentAssetRegistry.bin"),
            "{line}: {said}"
        );
    }
}
