//! A project reads the same however its text files were saved and its paths are spelt.

use std::fs;
use std::path::{Path, PathBuf};

use cookscope::audit::{Column, Query, Source, Table};
use cookscope::manage::Edits;
use cookscope::{OpenOptions, Progress, Project};

fn wide(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

const FORMS: [fn(&str) -> Vec<u8>; 4] = [
    |text| format!("\u{FEFF}{}", text.replace('\n', " \t\r\n")).into(),
    |text| wide(&format!("\u{FEFF}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
    |text| wide(&format!("\u{FEFF}{}", text.trim_end()), u16::to_be_bytes),
    |text| format!("\r\r{}", text.replace('\n', "\r")).into(),
];

fn sample() -> tempfile::TempDir {
    let folder = tempfile::Builder::new().prefix("Mon Projet été 日本 ").tempdir().unwrap();
    cookscope::sample::write(folder.path()).unwrap();
    folder
}

/// What `cookscope check` prints for a budget: its verdicts, and its warnings or its error.
fn checked(project: &tempfile::TempDir, budget: &Path) -> (String, String) {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cookscope"));
    command.args(["check", "--platform", "Windows", "--format", "json", "--budget"]).arg(budget);
    let output = command.arg(project.path()).output().unwrap();
    [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap()).into()
}

/// The builds, and of one of them the warnings and the figures that settings and plugins decide.
fn figures(folder: &Path, build: &str) -> String {
    let progress = &Progress::default();
    let project = Project::discover(folder, progress).unwrap();
    let build = project
        .open(project.find_build(build).unwrap(), &OpenOptions::default(), progress)
        .unwrap();
    let table = Table::new(&build, &Query::new([Source::All])).unwrap();
    let keys = ["package", "disk_bytes", "total_usage", "cook_rule", "shipped_bytes"];
    let cells =
        keys.map(|key| Vec::from_iter(table.cells(&build, &key.parse::<Column>().unwrap())));
    let plugins = Vec::from_iter(
        build.mounts().plugins().iter().map(|own| (own.name.to_lowercase(), own.has_content)),
    );
    format!("{} {:?} {plugins:?}\n{cells:?}", project.builds().len(), build.warnings())
}

#[test]
fn settings_and_descriptors_read_the_same_in_every_form() {
    let folder = sample();
    fs::create_dir_all(folder.path().join("Plugins/Tides/Content")).unwrap();
    let paths = ["Config/DefaultGame.ini", "Saltmarsh.uproject", "Plugins/Tides/Tides.uplugin"]
        .map(|file| folder.path().join(file));
    let (texts, clean) = (
        paths.clone().map(|path| fs::read_to_string(path).unwrap()),
        figures(folder.path(), "Windows"),
    );
    assert!(clean.contains("AlwaysCook"));
    for form in FORMS {
        paths.iter().zip(&texts).for_each(|(path, text)| fs::write(path, form(text)).unwrap());
        assert!(figures(folder.path(), "Windows") == clean);
    }
}

#[test]
fn budgets_and_what_ifs_read_the_same_in_every_form() {
    let (folder, fixtures) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"),
    );
    let [budget, what_if] = ["budget-v1.toml", "what-if-v1.json"].map(|name| fixtures.join(name));
    let project = sample();
    assert!(checked(&project, &budget).0.contains("verdicts"));
    for form in FORMS {
        let saved = |clean: &PathBuf| {
            let path = folder.path().join(clean.file_name().unwrap());
            fs::write(&path, form(&fs::read_to_string(clean).unwrap().replace('\r', ""))).unwrap();
            path
        };
        assert_eq!(checked(&project, &saved(&budget)), checked(&project, &budget));
        assert_eq!(
            Edits::load(saved(&what_if)).map(|(edits, _)| edits).unwrap(),
            Edits::load(&what_if).map(|(edits, _)| edits).unwrap()
        );
    }
}

fn respell(folder: &Path, spell: fn(&str) -> String) {
    for path in Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())) {
        if path.is_dir() && !path.is_symlink() {
            respell(&path, spell);
        }
        fs::rename(&path, path.with_file_name(spell(path.file_name().unwrap().to_str().unwrap())))
            .unwrap();
    }
}

#[test]
fn folders_and_files_may_have_any_letter_case_and_links_may_loop() {
    let folder = sample();
    let both =
        || ["Windows", "Windows@staged"].map(|build| figures(folder.path(), build).to_lowercase());
    let clean = both();
    #[cfg(unix)]
    for (link, target) in [
        ("Saved/Cooked/Up", ".."),
        ("Plugins/Self", "Self"),
        ("Saved/StagedBuilds/Windows/Saltmarsh/Content/Paks/Here", "."),
    ] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    for spell in [str::to_uppercase, str::to_lowercase] {
        respell(folder.path(), spell);
        assert!(both() == clean);
    }
}

const LATIN_1_COMMENT: &[u8] = b"caf\xe9\n";

fn is_about_encoding(warning: &str, file: &str) -> bool {
    warning.contains(file) && warning.contains("save the file as UTF-8")
}

#[test]
fn settings_and_descriptors_that_are_not_utf8_open_with_a_warning_that_names_them() {
    let folder = sample();
    let rows = |all: String| all.split_once('\n').unwrap().1.to_owned();
    let clean = rows(figures(folder.path(), "Windows"));
    fs::write(folder.path().join("Config/DefaultPakFileRules.ini"), "").unwrap();
    for (file, comment) in [
        ("Config/DefaultGame.ini", "; "),
        ("Config/DefaultPakFileRules.ini", "; "),
        ("Saltmarsh.uproject", "// "),
    ] {
        let path = folder.path().join(file);
        let content = fs::read(&path).unwrap();
        fs::write(&path, [comment.as_bytes(), LATIN_1_COMMENT, &content].concat()).unwrap();
        let all = figures(folder.path(), "Windows");
        assert!(is_about_encoding(&all, file.trim_start_matches("Config/")), "{file}");
        assert!(rows(all) == clean, "{file}");
        fs::write(&path, content).unwrap();
    }
}

#[test]
fn bytes_that_are_not_utf8_are_a_warning_in_a_comment_and_an_error_in_a_budgets_entry() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |name: &str, parts: &[&[u8]]| {
        fs::write(folder.path().join(name), parts.concat()).unwrap();
        folder.path().join(name)
    };
    let what_if = saved("a.json", &[b"// ", LATIN_1_COMMENT, br#"{"what_if_version": 1}"#]);
    assert!(is_about_encoding(&Edits::load(what_if).unwrap().1[0], "a.json"));

    let budget = saved("b.toml", &[b"# ", LATIN_1_COMMENT, b"total = '1 MB'"]);
    let project = sample();
    let (verdicts, warnings) = checked(&project, &budget);
    assert_eq!(verdicts, checked(&project, &saved("clean.toml", &[b"total = '1 MB'"])).0);
    assert!(is_about_encoding(&warnings, "b.toml"), "{warnings}");

    for entry in [
        &b"forbidden = ['/Game/Caf\xe9']"[..],
        b"required = ['Caf\xe9']",
        b"[folders]\n'/Game/Caf\xe9' = '1 MB'",
        b"[classes]\n'Caf\xe9' = '1 MB'",
        b"[primary_assets]\n'Map:Caf\xe9*' = '1 MB'",
    ] {
        let (verdicts, error) = checked(&project, &saved("c.toml", &[entry]));
        assert!(verdicts.is_empty() && is_about_encoding(&error, "c.toml"), "{error}");
    }
}
