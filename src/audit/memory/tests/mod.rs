//! Resident and Fully Streamed, their split, and budgets on them.

mod references;

use crate::audit::memory::Memory;
use crate::audit::{Budget, Cells, Node, Status, contents, find};
use crate::fixture::media::{streaming_texture, texture};
use crate::fixture::{self, Cook, HARD, KB, SOFT, package};
use crate::format::contents::write::ExportWriter;
use crate::manage::Mode;
use crate::{Build, Cause, Progress, Value};

const INLINE: [&str; 3] = ["uasset", "umap", "uexp"];
/// BC1 takes half a byte a pixel, and these are the mips of 256 and 128.
const STREAMED_OF_256: u64 = 256 * 256 / 2 + 128 * 128 / 2;

fn figures(build: &Build, asset: &str) -> [Value; 2] {
    ["resident_bytes", "fully_streamed_bytes"].map(|key| {
        let (cells, row) = (Cells::new(build, &key.parse().unwrap()), find(build, asset).unwrap());
        cells.prepare(build, &[row], &Progress::default()).unwrap();
        cells.value(build, row).unwrap()
    })
}

/// The map loads two materials, which share T_Rock. It refers to T_Far only softly.
fn level() -> Cook {
    let (mut cook, opaque) = (Cook::new(""), |bytes| ExportWriter::opaque(vec![1; bytes]));
    cook.add_importing(
        "/Game/Maps/Cave",
        "World",
        opaque(5000),
        &["/Game/M_Wall", "/Game/M_Floor"],
    );
    cook.add_importing("/Game/M_Wall", "Material", opaque(700), &["/Game/T_Rock", "/Game/T_Sign"]);
    cook.add_importing("/Game/M_Floor", "Material", opaque(900), &["/Game/T_Rock"]);
    cook.add_cooked("/Game/T_Rock", "Texture2D", streaming_texture(256, 1));
    cook.tag("LODGroup", "TEXTUREGROUP_World");
    cook.add_cooked("/Game/T_Sign", "Texture2D", texture(&["PF_B8G8R8A8"], 64, 1, 64, 2));
    cook.tag("LODGroup", "TEXTUREGROUP_UI");
    cook.add_cooked("/Game/T_Far", "Texture2D", streaming_texture(256, 3));
    cook.edges("Cave", HARD, "M_Wall M_Floor").edges("Cave", SOFT, "T_Far");
    cook.edges("M_Wall", HARD, "T_Rock T_Sign").edges("M_Floor", HARD, "T_Rock");
    cook
}

#[test]
fn a_map_counts_what_it_reaches_by_hard_references_once() {
    let cook = level();
    let loaded = ["Cave", "M_Wall", "M_Floor", "T_Rock", "T_Sign"];
    let resident: u64 = loaded.iter().map(|asset| cook.file_bytes(asset, &INLINE)).sum();
    let expected = [resident, resident + STREAMED_OF_256].map(Value::Known);
    let build = cook.open(Mode::Auto);
    assert_eq!(figures(&build, "Cave"), expected);
    assert_eq!(figures(&fixture::through_snapshot(&build), "Cave"), expected);

    let memory = Memory::loaded_by(
        &build,
        crate::audit::memory::loads::Loads::read(&build, &Progress::default()).unwrap(),
        &[package(&build, "Cave")],
        &Progress::default(),
    )
    .unwrap();
    assert_eq!([memory.total.resident, memory.total.fully_streamed], expected);
    let groups = memory.texture_groups.iter().map(|(name, share)| (&**name, share.resident));
    let own = |asset| Value::Known(cook.file_bytes(asset, &INLINE));
    assert_eq!(Vec::from_iter(groups), [("World", own("T_Rock")), ("UI", own("T_Sign"))]);
}

#[test]
fn of_several_formats_only_the_first_counts() {
    let mut cook = Cook::new("");
    cook.add_cooked("/Game/T_Both", "Texture2D", texture(&["PF_DXT1", "PF_BC7"], 128, 2, 64, 1));
    let resident = cook.file_bytes("T_Both", &INLINE) - 64 * 64;
    let expected = [resident, resident + 128 * 128 / 2].map(Value::Known);
    assert_eq!(figures(&cook.open(Mode::Auto), "T_Both"), expected);
}

#[test]
fn resident_is_unknown_or_a_lower_bound_without_the_files() {
    let registry_only = fixture::shooter().open(Mode::Auto);
    let arena = (100 + 50 + 10 + 400 + 30) * KB as u64;
    let expected = [Value::Unknown(Cause::PackageFiles), Value::Known(arena)];
    assert_eq!(figures(&registry_only, "Arena"), expected);
    assert_eq!(figures(&fixture::through_snapshot(&registry_only), "Arena"), expected);

    let mut cook = level();
    cook.other_files.retain(|(path, _)| !path.contains("T_Rock"));
    let bytes = cook.file_bytes("M_Floor", &INLINE);
    let [resident, _] = figures(&cook.open(Mode::Auto), "M_Floor");
    assert_eq!(resident, Value::AtLeast(bytes, Cause::PackageFiles));
}

#[test]
fn a_damaged_package_costs_one_warning_and_only_its_own_figures() {
    let mut cook = level();
    let header = cook.other_files.iter_mut().find(|(path, _)| path.ends_with("T_Far.uasset"));
    header.unwrap().1.truncate(40);
    let build = cook.open(Mode::Auto);
    assert_eq!(figures(&build, "Cave"), figures(&level().open(Mode::Auto), "Cave"));
    assert_eq!(figures(&build, "T_Far")[0], Value::Unknown(Cause::CutShort));
    let [warning] = contents::warnings(&build) else { panic!("{:?}", contents::warnings(&build)) };
    assert!(warning.contains("T_Far.uasset"), "{warning}");
}

#[test]
fn on_any_graph_the_columns_agree_with_a_plain_walk_and_with_the_split() {
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..6 {
        // More than 64 packages are summed in batches, and fewer one by one.
        let (mut cook, count) = (Cook::new(""), random.usize(20..150));
        let edges =
            Vec::from_iter((0..count * 3 / 2).map(|_| [(); 2].map(|()| random.usize(..count))));
        for number in 0..count {
            let name = format!("/Game/P{number}");
            let own = edges.iter().filter(|[from, to]| *from == number && *to != number);
            let imports = Vec::from_iter(own.map(|[_, to]| format!("/Game/P{to}")));
            let (class, export) = match random.bool() {
                true => ("Texture2D", streaming_texture(16 << random.u32(..5), 1)),
                false => ("Material", ExportWriter::opaque(vec![0; random.usize(..900)])),
            };
            cook.add_importing(&name, class, export, &imports);
        }
        edges
            .iter()
            .for_each(|[from, to]| _ = cook.edges(&format!("P{from}"), HARD, &format!("P{to}")));
        let build = cook.open(Mode::Auto);
        let rows = Vec::from_iter(build.registry().packages().map(Node::Package));
        Cells::new(&build, &"resident_bytes".parse().unwrap())
            .prepare(&build, &rows, &Progress::default())
            .unwrap();
        for start in (0..count).step_by(7) {
            let mut reached = std::collections::BTreeSet::from([start]);
            while let Some(&[_, to]) =
                edges.iter().find(|[a, b]| reached.contains(a) && !reached.contains(b))
            {
                reached.insert(to);
            }
            let sum = |ends: &[&str]| {
                reached.iter().map(|one| cook.file_bytes(&format!("P{one}"), ends)).sum()
            };
            let expected = [sum(&INLINE), sum(&["uasset", "uexp", "ubulk"])].map(Value::Known);
            let name = format!("/Game/P{start}");
            assert_eq!(figures(&build, &name), expected);
            let classes = Memory::loaded_by(
                &build,
                crate::audit::memory::loads::Loads::read(&build, &Progress::default()).unwrap(),
                &[package(&build, &name)],
                &Progress::default(),
            )
            .unwrap()
            .classes;
            assert_eq!(classes.iter().map(|(_, share)| share.resident).sum::<Value>(), expected[0]);
        }
    }
}

fn verdicts(build: &Build, entry: &str) -> Vec<(Status, Option<i64>)> {
    let verdicts = Budget::parse(&format!("[[memory]]\n{entry}")).unwrap().checked(build, None);
    verdicts.iter().map(|verdict| (verdict.status, verdict.bytes)).collect()
}

#[test]
fn a_budget_limits_the_memory_of_each_map_or_of_a_part_of_it() {
    let (cook, build) = (level(), level().open(Mode::Auto));
    let [resident, streamed] =
        figures(&build, "Cave").map(|value| value.number().map(u64::cast_signed));
    assert_eq!(
        verdicts(&build, "assets = 'Map'\nresident = '40 KB'\nfully_streamed = '40 KB'"),
        [(Status::Failed, streamed), (Status::Passed, resident)]
    );
    let sign = Some(cook.file_bytes("T_Sign", &INLINE).cast_signed());
    let of_group = |group| format!("assets = 'Map'\ntexture_group = '{group}'\nresident = '16 KB'");
    assert_eq!(verdicts(&build, &of_group("ui")), [(Status::Failed, sign)]);
    assert_eq!(verdicts(&build, &of_group("Hud")), [(Status::Unmatched, None)]);
    assert_eq!(verdicts(&build, "assets = 'Mapp'\nresident = '1 GB'"), [(Status::Unmatched, None)]);
}

#[test]
fn a_limit_on_resident_memory_cannot_pass_on_a_registry_alone() {
    let found = verdicts(&fixture::shooter().open(Mode::Auto), "assets = 'Map'\nresident = '1 GB'");
    assert_eq!(found, [(Status::Unknown, None); 3]);
    let error = Budget::parse("[[memory]]\nassets = 'Map'").unwrap_err();
    assert!(error.to_string().contains("neither resident nor fully_streamed"), "{error}");
}

#[test]
fn memory_follows_the_cooked_header_and_a_maps_imports_count_in_its_size() {
    let (mut cook, opaque) = (Cook::new(""), |bytes| ExportWriter::opaque(vec![1; bytes]));
    cook.add_importing("/Game/Maps/Open", "World", opaque(100), &["/Game/M_Placed"]);
    cook.add_cooked("/Game/M_Placed", "Material", opaque(700));
    cook.add_cooked("/Game/MF_EditorsOnly", "MaterialFunction", opaque(900));
    cook.edges("M_Placed", HARD, "MF_EditorsOnly");
    let build = cook.open(Mode::Auto);
    let bytes =
        |assets: &[&str]| assets.iter().map(|asset| cook.file_bytes(asset, &INLINE)).sum::<u64>();
    for build in [fixture::through_snapshot(&build), build] {
        assert_eq!(figures(&build, "Open")[0], Value::Known(bytes(&["Open", "M_Placed"])));
        let disk = fixture::cell(&build, "Open", crate::audit::Column::DiskBytes);
        assert_eq!(disk, bytes(&["Open", "M_Placed", "MF_EditorsOnly"]).to_string());
    }
}

#[test]
fn a_sound_cue_loads_its_waves_though_the_registry_calls_them_soft() {
    let mut cook = Cook::new("");
    cook.add("/Game/Cue", "SoundCue", 3)
        .add("/Game/Wave", "SoundWave", 1000)
        .edges("Cue", SOFT, "Wave");
    assert_eq!(figures(&cook.open(Mode::Auto), "Cue")[1], Value::Known(1003));
}

#[test]
fn a_load_in_groups_holds_what_single_handles_hold() {
    use super::load_simulation::{LoadSimulation, Step};

    let (build, progress) =
        (crate::fixture::shooter().open(Mode::Auto), &crate::Progress::default());
    let all =
        Vec::from_iter(build.registry().packages().filter(|&one| build.registry().ships(one)));
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut simulations = [usize::MAX, 2]
            .map(|size| LoadSimulation::new(&build, true).unwrap().with_groups_of(size));
        for number in 0..8 {
            let some = Vec::from_iter(all.iter().copied().filter(|_| random.bool()));
            let step = match number {
                0 => Step::Load(all.clone(), Vec::new()),
                7 => Step::UnloadAll,
                _ if random.bool() => Step::Load(some, Vec::new()),
                _ => Step::Unload(some),
            };
            let [single, grouped] = simulations.each_mut().map(|simulation| {
                simulation.run(&build, &step, progress).unwrap();
                (simulation.outcomes[number].resident, simulation.holdings.handles.len())
            });
            assert_eq!(grouped.0, single.0, "seed {seed}, step {number}");
            assert!(number > 0 || grouped.1 < single.1);
        }
    }
}

#[test]
fn a_cancelled_load_is_an_error_and_leaves_the_last_picture() {
    use super::load_simulation::{LoadSimulation, Step};

    let (build, progress) =
        (crate::fixture::shooter().open(Mode::Auto), crate::Progress::default());
    let mut simulation = LoadSimulation::new(&build, true).unwrap();
    progress.cancel();
    let outcome = simulation.run(
        &build,
        &Step::Load(build.registry().packages().collect(), Vec::new()),
        &progress,
    );
    assert!(matches!(outcome, Err(crate::Error::Cancelled)) && simulation.outcomes.is_empty());
}
