//! Cold processes of the program.

use std::collections::BTreeSet;
use std::process::Command;

use crate::timing::{compare, md5sum, process, process_until_it_prints};
use crate::{PAK_FILES, Result, Subject};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cookscope");
pub const FIRST_AUDIT: &str = "audit --type Item --sort disk_bytes --limit 10";
const RETAINED: &str = "audit --sort retained_bytes --limit 10";

fn line<'a>(subject: &'a Subject, arguments: &'a str) -> Vec<&'a str> {
    [PROGRAM].into_iter().chain(arguments.split(' ')).chain(subject.folder.to_str()).collect()
}

pub fn output(line: &[&str]) -> Result<String> {
    Ok(String::from_utf8(Command::new(line[0]).args(&line[1..]).output()?.stdout)?)
}

fn check(subject: &Subject) -> Result {
    for management in ["recorded", "computed"] {
        let arguments = format!("{FIRST_AUDIT} --format json --management {management}");
        let rows: Vec<serde_json::Value> =
            serde_json::from_str(&output(&line(subject, &arguments))?)?;
        assert_eq!(subject.facts.largest, serde_json::from_value(rows[0].clone())?, "{management}");
    }
    Ok(())
}

pub fn audits(subject: &Subject, retoc: Option<&str>) -> Result {
    check(subject)?;
    subject.announce("Commands")?;
    let mut cases = vec![
        md5sum(&subject.registry),
        process("first audit", &line(subject, FIRST_AUDIT)),
        process(
            "first audit, computed",
            &line(subject, &format!("{FIRST_AUDIT} --management computed")),
        ),
        process("all by retained_bytes", &line(subject, RETAINED)),
    ];
    // It goes on to print every asset, which is not what is compared.
    cases.extend(retoc.map(|retoc| {
        process_until_it_prints(
            "retoc, the asset table",
            &[retoc, "asset-registry", &subject.registry],
        )
    }));
    compare(cases);
    Ok(())
}

pub fn growth(small: &Subject, large: &Subject) -> Result {
    check(large)?;
    large.announce("Growth")?;
    for (name, arguments) in [("first audit", FIRST_AUDIT), ("all by retained_bytes", RETAINED)] {
        let case = |subject: &Subject| {
            process(&format!("{name}, {}", subject.facts.packages), &line(subject, arguments))
        };
        compare(vec![case(small), case(large)]);
    }
    Ok(())
}

fn listers<'a>(
    pak: &'a str,
    repak: Option<&'a str>,
) -> impl Iterator<Item = (&'a str, [&'a str; 3])> {
    let peer = repak.map(|repak| ("repak list", [repak, "list", pak]));
    peer.into_iter().chain([("cookscope ls", [PROGRAM, "ls", pak])])
}

/// Writes the pak, and checks that each program lists what was written.
pub fn prepare_pak(pak: &str, repak: Option<&str>) -> Result {
    let written = BTreeSet::from_iter(cookscope::bench::write_many_files(pak.as_ref(), PAK_FILES)?);
    for (name, line) in listers(pak, repak) {
        let path = |row: &str| Some(row[row.find("Game/Content/")?..].to_owned());
        assert!(written == output(&line)?.lines().filter_map(path).collect(), "{name} differs");
    }
    Ok(())
}

pub fn list_pak(repak: Option<&str>) -> Result {
    let folder = tempfile::tempdir()?;
    let pak = folder.path().join("Game.pak").display().to_string();
    crate::apart(
        [format!("--prepare-pak={pak}")]
            .into_iter()
            .chain(repak.map(|path| format!("--repak={path}"))),
    )?;
    println!("\nListing a pak of {PAK_FILES} files");
    compare(listers(&pak, repak).map(|(name, line)| process(name, &line)).collect());
    Ok(())
}
