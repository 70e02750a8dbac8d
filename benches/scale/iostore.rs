//! A packaged game of a million IoStore chunks, beside one of a tenth of its size.

use std::path::Path;

use cookscope::bench::{self, CHUNKS_IN_A_CONTAINER};

use crate::commands::{FIRST_AUDIT, PROGRAM, output};
use crate::timing::{compare, process};
use crate::{Result, apart};

const CONTAINERS: [u32; 2] = [10, 100];

fn folder(containers: u32) -> String {
    let name = format!("iostore-{containers}");
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).display().to_string()
}

fn listers<'a>(
    paks: &'a str,
    retoc: Option<&'a str>,
) -> impl Iterator<Item = (&'a str, Vec<&'a str>)> {
    let peer = retoc.map(|retoc| ("retoc list", vec![retoc, "list", "--size", "--path", paks]));
    peer.into_iter().chain([("cookscope ls", vec![PROGRAM, "ls", paks])])
}

fn paks(containers: u32) -> String {
    format!("{}/Large/Content/Paks", folder(containers))
}

/// Writes both games, and checks their shaders and what each program lists.
pub fn prepare(retoc: Option<&str>) -> Result {
    for containers in CONTAINERS {
        let code_bytes = bench::write_iostore_game(folder(containers).as_ref(), containers)?;
        let shaders = output(&[PROGRAM, "shaders", &folder(containers), "--format", "json"])?;
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&shaders)?["attributed_bytes"],
            code_bytes
        );
    }
    for (name, line) in listers(&paks(CONTAINERS[0]), retoc) {
        // Each row of either program names its container, and only ours lists the pak's files too.
        let is_chunk = |row: &&str| row.contains("pakchunk") && !row.contains(".pak");
        let listed = output(&line)?.lines().filter(is_chunk).count();
        assert_eq!(listed, (CONTAINERS[0] * CHUNKS_IN_A_CONTAINER) as usize, "{name}");
    }
    Ok(())
}

pub fn run(retoc: Option<&str>) -> Result {
    apart(
        ["--prepare-iostore".to_owned()]
            .into_iter()
            .chain(retoc.map(|path| format!("--retoc={path}"))),
    )?;
    println!("\nIoStore: {CONTAINERS:?} containers of {CHUNKS_IN_A_CONTAINER} chunks");
    for command in ["mounts", "size", "shaders", "plan", FIRST_AUDIT] {
        let case = |containers| {
            let (folder, words) = (folder(containers), Vec::from_iter(command.split(' ')));
            process(
                &format!("{}, {containers}", words[0]),
                &[&[PROGRAM], &words[..], &[&folder]].concat(),
            )
        };
        compare(CONTAINERS.map(case).into());
    }
    compare(
        listers(&paks(CONTAINERS[1]), retoc).map(|(name, line)| process(name, &line)).collect(),
    );
    Ok(())
}
