//! Reading budgets and checking builds against them.

mod false_passes;
mod first_budget;

use crate::audit::*;
use crate::fixture::builds::*;
use crate::fixture::{Cook, HARD, KB, short_names};
use crate::manage::Mode;
use crate::{Build, fixture};

fn check(text: &str, build: &Build, baseline: Option<&Build>) -> Vec<Verdict> {
    Budget::parse(text).unwrap().checked(build, baseline)
}

fn outcome(verdicts: &[Verdict]) -> Vec<String> {
    let line = |verdict: &Verdict| {
        let found = verdict.bytes.map(|bytes| format!(" {}", bytes / KB)).unwrap_or_default();
        format!("{:?} {}{found}", verdict.status, verdict.rule)
    };
    verdicts.iter().map(line).collect()
}

#[test]
fn the_frozen_version_1_budget_is_checked_whole() {
    let (budget, _) =
        Budget::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/budget-v1.toml"))
            .unwrap();
    assert_eq!(
        outcome(&budget.checked(&shooter(), Some(&shooter()))),
        [
            "Failed chunk 2 910",
            "Failed Map:/Game/Maps/Docks 940",
            "Failed forbidden T_Un*",
            "Passed total 2152",
            "Passed growth of total 0",
            "Passed class Texture2D 1670",
            "Passed growth of folder /Game/Art 0",
            "Passed Map:/Game/Maps/Arena 590",
            "Passed Map:/Game/Maps/Menu 130",
            "Passed forbidden /Game/Developers",
            "Passed required Weapon:Rifle",
        ]
    );
}

#[test]
fn a_limit_holds_up_to_its_last_byte() {
    let status = |bytes: i64| check(&format!("total = '{bytes} B'"), &shooter(), None)[0].status;
    assert_eq!([status(2152 * KB), status(2152 * KB - 1)], [Status::Passed, Status::Failed]);
}

#[test]
fn growth_is_blamed_on_the_new_reference_and_not_on_the_largest_package() {
    let mut cook = fixture::shooter();
    cook.add("/Game/M_Boss", "Material", KB).add("/Game/T_Boss", "Texture2D", 99 * KB);
    let build = cook.edges("Menu", HARD, "M_Boss").edges("M_Boss", HARD, "T_Boss").open(Mode::Auto);
    let verdicts = check("total = { growth = '4%' }", &build, Some(&shooter()));
    assert_eq!(outcome(&verdicts), ["Failed growth of total 100"]);
    let cause = &verdicts[0].causes[0];
    assert_eq!(
        short_names(&build, cause.chain.iter().map(|link| Node::Package(link.package))),
        "Menu M_Boss T_Boss"
    );
    assert_eq!(cause.first_new, Some(1));
    assert_eq!(
        check("total = { growth = '5%' }", &build, Some(&shooter()))[0].status,
        Status::Passed
    );
}

#[test]
fn what_cannot_be_measured_or_matches_nothing_does_not_pass() {
    let only = |text, build: &Build| {
        let verdict = check(text, build, None).remove(0);
        format!("{:?}: {}", verdict.status, verdict.note.unwrap())
    };
    assert_eq!(only("total = '1 GB'", &sizeless()), "Unknown: the build has no disk sizes");
    let build = shooter();
    for (text, expected) in [
        ("measure = 'shipped'\ntotal = '1 GB'", "Unknown: the build has no shipped sizes"),
        ("total = { growth = '1 GB' }", "Unknown: it needs a baseline"),
        (
            "classes.Textur2D = '1 GB'",
            "Unmatched: no cooked package has this class. Did you mean Texture2D?",
        ),
        ("chunks.9 = '1 GB'", "Unmatched: it has no cooked package"),
        ("folders.'/Game/Ar' = '1 GB'", "Unmatched: no cooked package is in this folder"),
        ("primary_assets.Hero = '1 GB'", "Unmatched: no primary asset matches"),
        ("required = ['T_Editor']", "Failed: not cooked"),
    ] {
        assert!(only(text, &build).starts_with(expected), "{}", only(text, &build));
    }
}

#[test]
fn a_mistaken_budget_is_refused_with_its_line() {
    for (text, expected) in [
        ("total = '1 MB'\nforbiden = []", "line 2: unknown field `forbiden`"),
        ("total = { maks = '1 MB' }", "unknown field `maks`"),
        ("total = 250", "a size in quotes"),
        ("total = '250'", "is not a size"),
        ("total = '-1 MB'", "is not a size"),
        ("total = {}", "neither max nor growth"),
        ("# nothing yet", "it limits nothing"),
        ("budget_version = 2\nlater = 1", "budget version 2"),
    ] {
        let refusal = Budget::parse(text).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_budget_reads_as_windows_tools_save_it() {
    let text = "\u{feff}total = \"2mb\" \r\n[classes]\r\ntexture2d = ' 1 MB '\r\n";
    let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = fixture::on_disk(vec![("a.toml".into(), text.into()), ("b.toml".into(), wide)]);
    for name in ["a.toml", "b.toml"] {
        let verdicts = Budget::load(folder.path().join(name)).unwrap().0.checked(&shooter(), None);
        assert_eq!(outcome(&verdicts), ["Failed total 2152", "Failed class texture2d 1670"]);
    }
}

#[test]
fn many_loads_at_once_have_the_verdicts_that_each_has_alone() {
    use crate::fixture::builds::{SEEDS, random_build};
    let mut compared = 0;
    for seed in 0..SEEDS {
        let (build, old) = (&random_build(seed), &random_build(seed + 1));
        for baseline in [None, Some(old)] {
            let check = |assets: &str| {
                let text = format!(
                    "[[memory]]\nassets = '{assets}'\nfully_streamed = {{ max = '1 KB', growth = '1 KB' }}"
                );
                let mut verdicts = Budget::parse(&text).unwrap().checked(build, baseline);
                // Only the first breaches of one budget get their references.
                verdicts.iter_mut().for_each(|verdict| verdict.references = None);
                verdicts
            };
            for verdict in check("P*") {
                assert!(
                    check(verdict.rule.rsplit(' ').next().unwrap()).contains(&verdict),
                    "seed {seed}: {verdict:?}"
                );
                compared += usize::from(!verdict.causes.is_empty());
            }
        }
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn a_file_is_forbidden_on_disk_and_in_a_container_and_a_cook_alone_cannot_tell() {
    let staged = "Saved/StagedBuilds/Windows/Game";
    let mut cook = Cook::new("");
    cook.add("/Game/A", "Texture2D", 3);
    let status = |cook: &Cook, entry: &str| {
        Budget::parse(&format!("forbidden = ['{entry}']"))
            .unwrap()
            .checked(&cook.open(Mode::Auto), None)
            .remove(0)
    };
    assert_eq!(status(&cook, "*.pdb").status, Status::Unknown);

    let inside = [("Game/Content/A.uasset", "abc"), ("Game/Plugins/Secret/Secret.uplugin", "{}")];
    cook.other_files
        .push(fixture::pak(&format!("{staged}/Content/Paks/pakchunk0-Windows.pak"), &inside));
    cook.file(&format!("{staged}/Binaries/Win64/Game.PDB"), "symbols");
    for entry in ["*.pdb", "secret.uplugin", "Plugins/Secret/*.uplugin", "Binaries\\*.pdb"] {
        assert_eq!(status(&cook, entry).status, Status::Failed, "{entry}");
    }
    assert!(status(&cook, "*.pdb").note.unwrap().ends_with("Game/Binaries/Win64/Game.PDB"));
    assert_ne!(status(&cook, "ecret.uplugin").status, Status::Failed);
}

#[test]
fn a_narrow_breach_says_by_how_much() {
    let build = Cook::new("").add("/Game/A", "Texture2D", 541 * 1024 + 12).open(Mode::Auto);
    let verdict = Budget::parse("total = '541 KB'").unwrap().checked(&build, None).remove(0);
    assert_eq!(
        crate::report::verdict_text(&verdict),
        "541 KB, which is 12 B over the 541 KB allowed"
    );
}
