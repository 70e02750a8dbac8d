//! Loads engine-written packages, and compares them with what separate readers found. These tests
//! show as ignored where the corpus is absent.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cookscope::loader::{Package, SharedMounts, StreamableManager};
use cookscope::mount::{MountEngine, MountOptions};
use cookscope::{OpenOptions, Progress, Project};
use serde_json::Value;
use sha2::{Digest, Sha256};

const PROJECT: &str = "CUE4ParseFixtures";

fn corpus(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(path)
}

fn expected(case: &Path, key: &str) -> Vec<Value> {
    let all: Value =
        serde_json::from_slice(&std::fs::read(case.join("expected.json")).unwrap()).unwrap();
    items(&all[key]).to_vec()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_packages_load_with_their_hashes_and_bring_just_their_hard_dependencies() {
    let mut checked = 0;
    for case in ["ue58-legacypak", "ue58-iostore", "ue60-iostore"]
        .map(|case| corpus("containers").join(case))
    {
        for want in expected(&case, "containers") {
            let (mut options, container) =
                (MountOptions::default(), case.join(text(&want["container"])));
            options.keys.extend(want["key_hex"].as_str().map(|key| key.parse().unwrap()));
            let mut engine = MountEngine::new(PROJECT, &options);
            engine.mount(&container, None, None).unwrap();
            let manager = StreamableManager::new(SharedMounts::new(engine), 2);
            let imports = |package: &Value| {
                items(&package["imports"])
                    .iter()
                    .map(|name| text(name).to_owned())
                    .filter(|name| !name.starts_with("/Script/"))
                    .collect::<BTreeSet<_>>()
            };
            let graph: BTreeMap<&str, _> = items(&want["packages"])
                .iter()
                .map(|package| (text(&package["name"]), imports(package)))
                .collect();

            for package in items(&want["packages"]) {
                let (name, path) = (text(&package["name"]), text(&package["path"]));
                let handle = manager.request_sync([name]).unwrap();
                let loaded = handle
                    .assets::<Package>()
                    .remove(0)
                    .unwrap_or_else(|| panic!("{:?}", handle.warnings()));
                let hash_of = |path: &str| {
                    items(&want["files"])
                        .iter()
                        .find(|file| file["path"] == path)
                        .map(|file| text(&file["sha256"]))
                };
                let exports = hash_of(&format!("{}.uexp", path.rsplit_once('.').unwrap().0));
                let (first, second) = loaded
                    .bytes
                    .split_at(exports.and(loaded.header_size).unwrap_or(loaded.bytes.len()));
                assert_eq!(
                    Some(&*hex::encode(Sha256::digest(first))),
                    hash_of(path),
                    "{name} in {container:?}"
                );
                assert!(
                    exports.is_none_or(|hash| hex::encode(Sha256::digest(second)) == hash),
                    "{name} in {container:?}"
                );
                assert_eq!(
                    BTreeSet::from_iter(loaded.imports.clone()),
                    graph[name],
                    "{name} in {container:?}"
                );

                let (mut reached, mut open) = (BTreeSet::new(), vec![name]);
                while let Some(next) = open.pop() {
                    open.extend(
                        graph
                            .get(next)
                            .filter(|_| reached.insert(next))
                            .into_iter()
                            .flatten()
                            .map(String::as_str),
                    );
                }
                let absent: BTreeSet<_> = reached
                    .iter()
                    .flat_map(|own| &graph[own])
                    .filter(|import| !graph.contains_key(import.as_str()))
                    .collect();
                manager.tick();
                let resident = manager.residency().packages;
                assert_eq!(
                    resident.iter().map(|own| own.name.as_str()).collect::<BTreeSet<_>>(),
                    reached,
                    "{name}"
                );
                assert_eq!(handle.warnings().len(), absent.len(), "{name}");
                checked += 1;
            }
        }
    }
    assert!(checked > 600, "{checked}");
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn a_patchs_copy_wins_until_it_is_unmounted() {
    let case = corpus("containers/ue58-patch");
    for want in expected(&case, "resolution") {
        let (mounts, target) = (
            SharedMounts::new(MountEngine::new(PROJECT, &Default::default())),
            "/Game/PatchFixtures/DA_PatchTarget",
        );
        for container in want["order"].as_object().unwrap().keys() {
            mounts.edit(|engine| engine.mount(case.join(container), None, None)).unwrap();
        }
        let manager = StreamableManager::new(mounts.clone(), 2);
        let has = |words: &Value| {
            manager.tick();
            let _held =
                manager.load_sync::<Package>("/Game/PatchFixtures/DA_PatchReferencer").unwrap();
            let import = manager.resolve(&target.into()).unwrap().downcast::<Package>().unwrap();
            String::from_utf8_lossy(&import.bytes).contains(text(words))
        };
        assert!(has(&want["patched_target_contains"]) && !has(&want["base_target_contains"]));
        mounts.edit(|engine| engine.unmount(case.join(text(&want["winner"][target])))).unwrap();
        assert!(has(&want["base_target_contains"]));
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn every_stored_package_of_the_real_projects_loads() {
    let (mut loaded, progress) = (0, &Progress::default());
    for case in std::fs::read_dir(corpus("cooks")).unwrap() {
        let project = Project::discover(case.unwrap().path(), progress).unwrap();
        for build in project
            .builds()
            .iter()
            .filter_map(|info| project.open(info, &OpenOptions::default(), progress).ok())
        {
            let names = build
                .registry()
                .packages()
                .map(|package| build.registry().name(package).into_owned());
            let is_whole = |name: &String| {
                build.mounts().find_package(name).is_some_and(|file| file.read().is_ok())
            };
            let names: Vec<String> = names.filter(is_whole).collect();
            if let Ok(handle) =
                StreamableManager::new(build.shared_mounts(), 2).request_sync(&names)
            {
                assert!(
                    handle.assets::<Package>().iter().all(Option::is_some),
                    "{}: {:#?}",
                    build.info().path,
                    handle.warnings()
                );
                loaded += names.len();
            }
        }
    }
    assert!(loaded > 300, "{loaded}");
}
