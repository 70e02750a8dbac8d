//! What stays in memory, and for how long.

use std::collections::BTreeSet;

use super::*;
use crate::fixture;
use crate::mount::MountEngine;

#[test]
fn a_soft_pointer_resolves_only_while_loaded_and_a_hard_one_keeps_the_imports() {
    let source = Gated::closed("A:B B");
    let (manager, pointer) = (source.manager(), SoftPtr::<Package>::new("/Game/A"));
    let handle = manager.request([&pointer], LoadOptions::new()).unwrap();
    source.allow(1).started(2);
    assert!(pointer.get(&manager).is_none());
    source.open();
    handle.wait();
    assert!(SoftPtr::<String>::new(pointer.path()).get(&manager).is_none());

    let hard = pointer.get(&manager).unwrap();
    drop(handle);
    manager.tick();
    assert_eq!(
        (resident(&manager), manager.residency().packages[1].holders[0].handle),
        ("A B".into(), None)
    );
    drop(hard);
    assert_eq!(
        (manager.collect_garbage(), manager.resident_bytes(), pointer.get(&manager).is_none()),
        (2, 0, true)
    );
}

#[test]
fn memory_goes_at_the_next_tick_and_a_request_before_then_completes_at_once() {
    let source = Gated::closed("A:Shared B:Shared Shared");
    let manager = source.open().manager();
    let [a, b] = ["A", "B"].map(|name| manager.request_sync(paths(name)).unwrap());
    let shown = manager.residency();
    assert_eq!(
        (shown.handles[0].bytes, shown.handles[0].exclusive_bytes, shown.bytes()),
        (Some(20), Some(10), Some(30))
    );
    assert_eq!(shown.chain(2, Some(1)), [1, 2]);
    a.release();
    assert_eq!(
        (a.state(), ask(&manager, "A", LoadOptions::new()).state()),
        (LoadState::Released, LoadState::Complete)
    );
    manager.tick();
    assert_eq!(
        (resident(&manager), source.started(0), b.is_active()),
        ("B Shared".into(), "A Shared B".into(), true)
    );
}

#[test]
fn a_load_that_is_released_or_dropped_goes_on_and_its_callback_sees_the_assets() {
    let source = Gated::closed("A B");
    let (manager, log) = (source.manager(), Log::default());
    let options = |log: Log| {
        LoadOptions::new().on_complete(move |handle| {
            log.say(&handle.assets::<Package>()[0].as_ref().unwrap().name)
        })
    };
    let released = ask(&manager, "A", options(log.clone()));
    released.release();
    drop(ask(&manager, "B", options(log.clone())));
    assert!(released.is_active());
    source.open();
    manager.flush();
    assert_eq!(manager.collect_garbage(), 0);
    assert_eq!((log.tick(&manager), resident(&manager)), ("/Game/A /Game/B".into(), String::new()));
}

#[test]
fn the_manager_holds_a_managed_handle_and_unload_releases_only_such() {
    let (manager, path) = (Gated::closed("A").open().manager(), &paths("A")[0]);
    ask(&manager, "A", LoadOptions::new().managed()).wait();
    manager.tick();
    assert_eq!((resident(&manager), manager.active_handles(path).len()), ("A".into(), 1));
    let asked = ask(&manager, "A", LoadOptions::new());
    manager.unload(path);
    assert_eq!(manager.active_handles(path), [asked]);
    manager.tick();
    assert_eq!(resident(&manager), "");
}

#[test]
fn on_random_cycles_a_handle_completes_exactly_when_all_that_it_reaches_is_read() {
    for seed in 0..400 {
        let (mut dice, source) = (fastrand::Rng::with_seed(seed), Gated::default());
        let count = dice.usize(2..14);
        let imports: Vec<Vec<usize>> = (0..count)
            .map(|_| (0..dice.usize(..4)).map(|_| dice.usize(..count)).collect())
            .collect();
        for (package, targets) in imports.iter().enumerate() {
            source.add(&format!(
                "{package}:{}",
                targets.iter().map(|to| format!("{to},")).collect::<String>()
            ));
        }
        let reached = |start: usize| {
            (0..count).fold(BTreeSet::from([start]), |set, _| {
                set.iter().flat_map(|&at| imports[at].clone()).chain(set.clone()).collect()
            })
        };
        let (manager, mut order) = (source.manager(), Vec::from_iter(0..count));
        dice.shuffle(&mut order);
        let handles: Vec<_> = order
            .iter()
            .map(|&at| {
                (at, ask(&manager, &at.to_string(), LoadOptions::new().priority(dice.i32(0..3))))
            })
            .collect();
        for read in 0..count {
            let done: BTreeSet<usize> = source
                .started(read + 1)
                .split(' ')
                .take(read)
                .map(|name| name.parse().unwrap())
                .collect();
            for (package, handle) in &handles {
                assert_eq!(
                    handle.state() == LoadState::Complete,
                    reached(*package).is_subset(&done),
                    "seed {seed}, {package} after {done:?}"
                );
            }
            source.allow(1);
        }
        manager.flush();
        assert!(
            handles.iter().all(|(_, handle)| handle.state() == LoadState::Complete),
            "seed {seed}"
        );
        let (package, _kept) = handles.into_iter().next().unwrap();
        manager.tick();
        assert_eq!(manager.resident_bytes(), 10 * reached(package).len() as u64, "seed {seed}");
    }
}

#[test]
fn a_ring_of_50_000_packages_loads_and_is_freed() {
    let source = Gated::default();
    (0..50_000).for_each(|at| source.add(&format!("P{at}:P{}", (at + 1) % 50_000)));
    let manager = source.open().manager();
    drop(manager.request_sync(paths("P0")).unwrap());
    assert_eq!(manager.collect_garbage(), 50_000);
}

#[test]
fn a_mounted_package_comes_with_its_header_its_exports_and_its_hard_imports() {
    let header = fixture::cooked("/Game/A", "Material", &["hard /Game/B", "soft /Game/Soft"]);
    let files = [
        ("Game/Content/A.uasset", header.clone()),
        ("Game/Content/A.uexp", b"exports".to_vec()),
        ("Game/Content/A.ubulk", vec![0; 999]),
        ("Game/Content/B.uasset", fixture::cooked("/Game/B", "Texture2D", &[])),
        (
            "Game/Content/Old.uasset",
            fixture::cooked("/Game/Old", "ObjectRedirector", &["hard /Game/A"]),
        ),
        ("Game/Content/Old.uexp", vec![0]),
    ];
    let (folder, mut engine) = (
        fixture::on_disk(vec![fixture::sealed_pak("a.pak", &files)]),
        MountEngine::new("Game", &Default::default()),
    );
    engine.add_key(fixture::KEY.into());
    let mounts = SharedMounts::new(engine);
    let manager = StreamableManager::new(mounts.clone(), 2);
    assert!(manager.load_sync::<Package>("/Game/Old").is_err());

    mounts.edit(|engine| engine.mount(folder.path().join("a.pak"), None, None)).unwrap();
    let handle = manager.request_sync(["/Game/Old"]).unwrap();
    let package = handle.assets::<Package>().remove(0).unwrap();
    assert_eq!(
        (&package.bytes, package.header_size),
        (&[&header[..], b"exports"].concat(), Some(header.len()))
    );
    assert_eq!(
        (&package.imports[..], &*package.assets[0].class, package.container.as_deref()),
        (&["/Game/B".to_owned()][..], "Material", Some("a.pak"))
    );
    assert!(
        matches!(&handle.warnings()[..], [only] if only.contains("B.uasset in") && only.ends_with(".uexp file is missing"))
    );
}
