//! Engine-written containers and packages against what separate readers found in them. These tests
//! show as ignored where the corpus is absent.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cookscope::audit::{
    self, Column, Node, Patch, PatchCause, Query, ReferenceKind, Side, Source, Table,
};
use cookscope::mount::{MountEngine, MountOptions};
use cookscope::registry::Origin;
use cookscope::{Build, OpenOptions, Progress, Project};
use serde_json::Value;

fn corpus(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(path)
}

fn expected(case: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(case.join("expected.json")).unwrap()).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn texts(list: &Value) -> BTreeSet<String> {
    items(list).iter().map(|text| text.as_str().unwrap().to_owned()).collect()
}

/// Each container with what is expected of it, and the options that open it.
fn containers() -> Vec<(PathBuf, Value, OpenOptions)> {
    let cases = std::fs::read_dir(corpus("containers")).unwrap().map(|case| case.unwrap().path());
    let of_case = |case: PathBuf| {
        let describe = |want: &Value| {
            let mut options = OpenOptions::default();
            options.mounting.keys.extend(want["key_hex"].as_str().map(|key| key.parse().unwrap()));
            (case.join(want["container"].as_str().unwrap()), want.clone(), options)
        };
        items(&expected(&case)["containers"]).iter().map(describe).collect::<Vec<_>>()
    };
    cases.flat_map(of_case).collect()
}

fn open(path: &Path, build: Option<&str>, options: &OpenOptions) -> Build {
    let project = Project::discover(path, &Progress::default()).unwrap();
    let info = build.map_or(&project.builds()[0], |name| project.find_build(name).unwrap());
    project.open(info, options, &Progress::default()).unwrap()
}

fn dependencies(build: &Build, package: &str, kind: ReferenceKind) -> BTreeSet<String> {
    let node =
        Node::Package(build.registry().find(package).unwrap_or_else(|| panic!("no {package}")));
    let found = audit::references(build, node, Side::Dependencies, 1)
        .into_iter()
        .filter(|to| to.kind == kind);
    found.map(|to| to.node.full_name(build).into_owned()).collect()
}

fn without_native(mut packages: BTreeSet<String>) -> BTreeSet<String> {
    packages.retain(|package| !package.starts_with("/Script/"));
    packages
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn every_file_reads_and_the_byte_split_adds_up_to_the_container() {
    let all = containers();
    for (path, want, options) in &all {
        let mut engine = MountEngine::new("Game", &options.mounting);
        engine.mount(path, None, None).unwrap();
        let mount = &engine.mounts()[0];
        let (split, files) = (mount.byte_split(), items(&want["files"]));
        assert_eq!(
            [Some(split.total()), mount.disk_bytes()],
            [want["container_size"].as_u64(); 2],
            "{path:?}"
        );
        assert!(mount.files().all(|file| file.read().unwrap().len() as u64 == file.size()));

        let on_disk = |wanted: &dyn Fn(&Value) -> bool| {
            files
                .iter()
                .filter(|file| wanted(file))
                .map(|file| file["disk_size"].as_u64().unwrap())
                .sum::<u64>()
        };
        let is_package = |file: &Value| {
            file["path"].as_str().is_some_and(|path| {
                [".uasset", ".umap", ".uexp", ".ubulk", ".uptnl"]
                    .iter()
                    .any(|ending| path.ends_with(ending))
            })
        };
        let is_header =
            |file: &Value| file["chunk_id"].as_str().is_some_and(|id| id.ends_with("06"));
        assert_eq!(
            [split.packages, split.packages + split.shaders + split.other],
            [on_disk(&is_package), on_disk(&|file| !is_header(file))],
            "{path:?}"
        );
        assert!(split.padding == 0 || !texts(&want["evidence"]).contains("tiling"), "{path:?}");
    }
    assert!(all.len() > 70);
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn the_containers_of_real_projects_add_up_and_read_too() {
    let (mut folders, mut complete) = (vec![corpus("cooks")], 0);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let size = |path: &Path| path.metadata().ok().map(|file| file.len());
            let on_disk = match path.extension().and_then(|extension| extension.to_str()) {
                Some("pak") => size(&path),
                Some("utoc") => size(&path)
                    .zip(size(&path.with_extension("ucas")))
                    .map(|(toc, data)| toc + data),
                _ => None,
            };
            let mut engine = MountEngine::new("Game", &MountOptions::default());
            if on_disk.is_some() {
                engine.mount(&path, None, None).unwrap();
                let mount =
                    engine.mounts().iter().find(|mount| path.ends_with(mount.name())).unwrap();
                assert_eq!(Some(mount.byte_split().total()), on_disk, "{path:?}");
                assert!(mount.byte_split().padding < mount.byte_split().total() / 2, "{path:?}");
                mount.files().for_each(|file| drop(file.read().unwrap()));
                complete += 1;
            }
            folders.extend(path.is_dir().then_some(path));
        }
    }
    assert!(complete > 30);
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn hard_references_are_derived_from_cooked_and_zen_headers() {
    let mut checked = 0;
    for (path, want, options) in
        containers().iter().filter(|(_, want, _)| !items(&want["packages"]).is_empty())
    {
        let build = open(path, None, options);
        assert_eq!(build.registry().packages().len(), items(&want["packages"]).len(), "{path:?}");
        for package in items(&want["packages"]) {
            let found =
                dependencies(&build, package["name"].as_str().unwrap(), ReferenceKind::Hard);
            assert_eq!(
                without_native(found),
                texts(&package["imports"]),
                "{path:?} {}",
                package["name"]
            );
            checked += 1;
        }
    }
    assert!(checked > 1200);
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn editor_packages_of_every_engine_version_give_their_assets_and_references() {
    let case = corpus("containers/editor-assets");
    let expected = expected(&case);
    for want in items(&expected["packages"]) {
        let (path, name) = (want["path"].as_str().unwrap(), want["name"].as_str().unwrap());
        let build = open(
            &case.join(path.split('/').next().unwrap()),
            Some("Editor"),
            &OpenOptions::default(),
        );
        let hard: BTreeSet<String> = &texts(&want["imports"]) | &texts(&want["script_imports"]);
        // The oldest files store object paths.
        let listed = texts(&want["soft_references"])
            .into_iter()
            .map(|path| path.split('.').next().unwrap().to_owned());
        let mut soft = &listed.collect::<BTreeSet<_>>() - &hard;
        soft.remove(name);
        assert_eq!(
            [ReferenceKind::Hard, ReferenceKind::Soft].map(|kind| dependencies(&build, name, kind)),
            [hard, soft],
            "{path}"
        );

        let (registry, short) = (build.registry(), |text: String| {
            text.split_once(' ')
                .map(|(name, class)| format!("{name} {}", class.rsplit('.').next().unwrap()))
                .unwrap()
        });
        let package = registry.find(name).unwrap();
        let assets: BTreeSet<String> = registry
            .assets(package)
            .map(|asset| format!("{} {}", asset.name(), asset.class()))
            .collect();
        assert_eq!(
            (assets, registry.size(package)),
            (texts(&want["assets"]).into_iter().map(short).collect(), want["size"].as_u64()),
            "{path}"
        );
    }
    assert!(items(&expected["packages"]).len() > 40);
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn derived_figures_agree_with_what_the_cooker_recorded() {
    let case = corpus("cooks/pingpong-server");
    let recorded = open(&case, Some("WindowsServer@1.0"), &OpenOptions::default());
    let derived = open(
        &case.join("Releases/1.0/WindowsServer/PingPong-WindowsServer.utoc"),
        None,
        &OpenOptions::default(),
    );
    assert_eq!(derived.registry().reference_origin(), Some(Origin::Derived));
    for package in derived.registry().packages() {
        let name = derived.registry().name(package);
        let same = recorded.registry().find(&name).unwrap();
        assert_eq!(derived.shipped_bytes(package), recorded.shipped_bytes(same), "{name}");
    }
    // Before 5.3 imports are only ids in the container header.
    let own = |build: &Build| {
        let packages =
            derived.registry().packages().map(|package| derived.registry().name(package));
        let edges = packages.flat_map(|from| {
            dependencies(build, &from, ReferenceKind::Hard)
                .into_iter()
                .map(move |to| (from.to_string(), to))
        });
        edges
            .filter(|(from, to)| from.starts_with("/Game/") && to.starts_with("/Game/"))
            .collect::<BTreeSet<_>>()
    };
    assert!(own(&derived).len() > 10);
    assert_eq!(own(&derived), own(&recorded));

    // A pak holds the cooked files as they are, so its sizes must be the cooker's to the byte.
    let case = corpus("cooks/softrefchunk-labels");
    let recorded = open(&case, None, &OpenOptions::default());
    let derived = open(
        &case.join("Releases/1.0/WindowsNoEditor/pakchunk1-WindowsNoEditor.pak"),
        None,
        &OpenOptions::default(),
    );
    for package in derived.registry().packages() {
        let same = recorded.registry().find(&derived.registry().name(package)).unwrap();
        assert_eq!(derived.registry().size(package), recorded.registry().size(same));
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_builds_show_their_registry_their_shipped_sizes_and_their_sources() {
    let oodle = open(&corpus("containers/ue58-pak/Oodle"), None, &OpenOptions::default());
    assert!(
        oodle.registry_files()[0].ends_with("Minimal-Oodle.pak")
            && oodle.registry().packages().len() > 300
    );

    for case in ["pingpong-server", "squad-tiny-iostore"] {
        let build = open(&corpus("cooks").join(case), None, &OpenOptions::default());
        let table = Table::new(&build, &Query::new([Source::All])).unwrap();
        let shipped: Option<u64> = table
            .cells(&build, &"shipped_bytes".parse::<Column>().unwrap())
            .map(|cell| cell.number())
            .sum();
        assert_eq!(
            shipped,
            Some(build.mounts().mounts().iter().map(|mount| mount.byte_split().packages).sum()),
            "{case}"
        );
    }

    let editor =
        open(&corpus("cooks/softrefchunk-labels"), Some("Editor"), &OpenOptions::default());
    let cook = open(&corpus("cooks/softrefchunk-labels"), None, &OpenOptions::default());
    for (package, kind) in [
        ("/Game/A/A", ReferenceKind::Hard),
        ("/Game/C/C", ReferenceKind::Hard),
        ("/Game/C/C", ReferenceKind::Soft),
    ] {
        let own = |build| {
            dependencies(build, package, kind)
                .into_iter()
                .filter(|name| name.starts_with("/Game/"))
                .collect::<Vec<_>>()
        };
        assert_eq!(own(&editor), own(&cook), "{package}");
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn the_headers_in_an_unreal_4_container_give_names_classes_and_imports() {
    let case = corpus("inside/moria-427-iostore");
    let project = Project::discover(&case, &Progress::default()).unwrap();
    let build =
        project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default()).unwrap();
    let (registry, expected) = (build.registry(), expected(&case));
    let packages = expected["packages"].as_object().unwrap();
    assert_eq!(packages.len(), 19);
    for (name, facts) in packages {
        let package = registry.find(name).unwrap();
        let has_mesh = !items(&facts["meshes"]).is_empty();
        assert_eq!(registry.size(package), facts["bytes"].as_u64(), "{name}");
        assert_eq!(
            registry.main_asset(package).unwrap().class() == "StaticMesh",
            has_mesh,
            "{name}"
        );
    }
    let prefab = audit::find(&build, "PD_CPF_BearNest").unwrap().package(&build).unwrap();
    let mut query = Query::new([Source::Named([registry.name(prefab).into_owned()].into())]);
    query.sort = "retained_bytes".parse().unwrap();
    let retained =
        Table::new(&build, &query).unwrap().cells(&build, &query.sort).next().unwrap().number();
    assert!(retained > registry.size(prefab), "it imports some of the meshes");
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn a_base_against_itself_patched_gives_what_the_engine_put_in_the_patch() {
    // The pak has the package's two files. The IoStore container has its chunk, and a header.
    for (kind, stored) in [("Pak", 937 + 194), ("IoStore", 714 + 88)] {
        let (patched, base) =
            (corpus("containers/ue58-patch").join(kind), tempfile::tempdir().unwrap());
        let mut patch_bytes = 0;
        for file in std::fs::read_dir(&patched).unwrap().map(Result::unwrap) {
            if file.file_name().to_string_lossy().contains("_P.") {
                patch_bytes += file.metadata().unwrap().len();
            } else {
                std::fs::copy(file.path(), base.path().join(file.file_name())).unwrap();
            }
        }
        let [old, new] =
            [base.path(), &patched].map(|path| open(path, None, &OpenOptions::default()));
        let progress = &Progress::default();
        let patch =
            Patch::of(&old, &new, progress).unwrap().with_blocks(&old, &new, progress).unwrap();
        assert_eq!(
            (patch.whole.number(), patch.block_bytes),
            (Some(stored), Some(patch_bytes)),
            "{kind}"
        );
        let real = patch.real.unwrap();
        assert_eq!((real.content_bytes, real.disk_bytes), (stored, patch_bytes), "{kind}");
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn most_of_a_small_real_patch_is_reordered_library_indexes() {
    let project = corpus("cooks/patchtest-iostore-b");
    let [old, new] = ["Windows@0.0.1", "Windows@0.0.2"]
        .map(|id| open(&project, Some(id), &OpenOptions::default()));
    let patch = Patch::of(&old, &new, &Progress::default()).unwrap();
    assert_eq!(
        (patch.whole.number(), patch.whole.cause().is_some()),
        (Some(5376 + 63_588 + 72_232), true)
    );
    assert_eq!(patch.bytes_of(PatchCause::ReorderedIndexes), Some(63_588 + 72_232));
    assert_eq!(patch.uncounted.len(), 5);
    let real = patch.real.unwrap();
    assert_eq!((Some(real.content_bytes), real.disk_bytes), (patch.whole.number(), 146_737));
}
