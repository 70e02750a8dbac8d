//! The asset manager, object libraries and registry queries.

use super::*;
use crate::fixture::{Cook, HARD};
use crate::manage::{Mode, Scan};
use crate::name::PrimaryAssetId;
use crate::registry::AssetFilter;

const SETTINGS: &str = r#"+PrimaryAssetTypesToScan=(PrimaryAssetType="Hero",AssetBaseClass=/Script/Game.HeroData,Directories=((Path="/Game")))
+PrimaryAssetIdRedirects=(Old="Hero:Anne",New="Hero:Ann")
+PrimaryAssetIdRedirects=(Old="Hero:Annie",New="Hero:Anne")
+PrimaryAssetIdRedirects=(Old="Hero:Bob",New="Hero:Ann")
+PrimaryAssetTypeRedirects=(Old="Champion",New="Hero")
+AssetPathRedirects=(Old="/Game/OldAnn.OldAnn",New="/Game/Ann.Ann")
+AssetPathRedirects=(Old="/Game/OldPawn.OldPawn",New="/Game/Pawn.Pawn")"#;

/// Ann's Menu has Face, Voice and the hero Bob; her Game has Pawn (→ Mesh) and Voice. Bob's Menu has Hat.
fn cook() -> Cook {
    let mut cook = Cook::new(SETTINGS);
    cook.add("/Game/Face", "Texture2D", 1)
        .tag("Group", "UI")
        .add("/Game/Hat", "TextureCube", 1)
        .tag("Group", "World");
    cook.add("/Game/Voice", "SoundWave", 1).add("/Game/Mesh", "StaticMesh", 1).chunks(&[3]);
    cook.add("/Game/Pawn", "Blueprint", 1)
        .tag("ParentClass", "/Script/Engine.Character")
        .chunks(&[2])
        .edges("Pawn", HARD, "Mesh");
    cook.add("/Game/Deep/Child", "Blueprint", 1).tag("ParentClass", "/Game/Pawn.Pawn_C");
    cook.add("/Game/Bob", "HeroData", 1)
        .id("Hero", "Bob")
        .bundle("Menu", "Hat")
        .bundle("Game", "Mesh");
    cook.add("/Game/Ann", "HeroData", 1)
        .id("Hero", "Ann")
        .bundle("Menu", "Face Voice Bob")
        .bundle("Game", "Voice");
    cook.last().bundles[1].1.push("/Game/OldPawn.OldPawn_C".to_owned());
    cook
}

const STORED: &str = "Face Hat Voice Mesh Pawn:Mesh Child:Pawn Bob Ann";

fn start(source: &Gated) -> AssetManager {
    cook().open(Mode::Auto).asset_manager(source.manager())
}

fn ids(names: &str) -> Vec<PrimaryAssetId> {
    names
        .split(' ')
        .map(|name| {
            PrimaryAssetId::parse(name).unwrap_or_else(|| PrimaryAssetId::new("Hero", name))
        })
        .collect()
}

/// What is resident once a handle is done.
fn after(assets: &AssetManager, handle: Handle) -> String {
    handle.wait();
    assets.tick();
    resident(assets.streamable())
}

fn plain() -> LoadOptions {
    LoadOptions::new()
}

#[test]
fn ids_paths_and_data_convert_to_each_other_after_one_step_of_redirects() {
    let assets = start(Gated::closed(STORED).open());
    let (ann, path) = (&ids("Ann")[0], SoftObjectPath::new("/Game/Ann.Ann"));
    assert_eq!(
        (assets.types(), assets.ids("hero"), assets.path(ann)),
        (vec!["Hero".into()], ids("Ann Bob"), Some(path.clone()))
    );
    assert_eq!(assets.id_for_path(&"/Game/OldAnn".into()).as_ref(), Some(ann));
    assert_eq!(assets.id_from_data(&assets.data(ann).unwrap()).as_ref(), Some(ann));
    assert_eq!(
        assets.data_list("Hero").iter().map(AssetData::path).collect::<Vec<_>>(),
        paths("Ann Bob")
    );
    let pawn = assets.data_for_path(&"/Game/OldPawn".into()).unwrap();
    assert_eq!((pawn.path().as_str(), assets.id_from_data(&pawn)), ("/Game/Pawn.Pawn_C", None));
    assert_eq!(
        assets.redirected_path(&"/Game/OldPawn.OldPawn_C:Gun".into()).as_str(),
        "/Game/Pawn.Pawn_C:Gun"
    );
    let resolved = ids("Anne Annie Bob Champion:Bob")
        .iter()
        .map(|id| assets.resolve_id(id).map(|id| id.to_string()))
        .collect::<Vec<_>>();
    assert_eq!(
        resolved,
        [Some("Hero:Ann".into()), None, Some("Hero:Bob".into()), Some("Hero:Bob".into())]
    );

    assert!(assets.object(ann).is_none());
    assets.load(&ids("Anne"), &[], plain()).wait();
    assert_eq!(assets.object(ann).unwrap().package_name(), "/Game/Ann");
}

#[test]
fn hooks_run_in_order_and_scan_for_blueprints_beside_the_settings() {
    struct Game(Log);
    impl StartupHooks for Game {
        fn start_initial_loading(&self, assets: &AssetManager) {
            let scan = Scan {
                base_class: "/Script/Engine.Pawn".into(),
                blueprints: true,
                directories: vec!["/Game".into()],
                ..Scan::default()
            };
            self.0.say(assets.scan_paths("Body", &scan));
        }
        fn finish_initial_loading(&self, _: &AssetManager) {
            self.0.say("finish");
        }
        fn post_initial_asset_scan(&self, assets: &AssetManager) {
            self.0.say(assets.types().join("+"));
        }
        fn pre_begin_play(&self, _: &AssetManager) {
            self.0.say("play");
        }
    }
    let (log, assets) = (
        Log::default(),
        AssetManager::new(Gated::default().manager(), cook().open(Mode::Auto).shared_registry()),
    );
    assert_eq!(assets.apply_settings(&format!("{}\n+PrimaryAssetRules=(", cook().ini)).len(), 1);
    assets.start(Game(log.clone()));
    assets.begin_play();
    assert_eq!(
        (log.take(), assets.ids("Body")),
        ("2 finish Body+Hero play".into(), ids("Body:Child Body:Pawn"))
    );
    assert_eq!(assets.path(&ids("Body:Child")[0]).unwrap().as_str(), "/Game/Deep/Child.Child_C");

    assert!(AssetManager::set_current(Some(assets)).is_none());
    assert_eq!(AssetManager::current().unwrap().resolve_id(&ids("Anne")[0]), ids("Ann").pop());
    assert!(AssetManager::set_current(None).is_some() && AssetManager::current().is_none());
}

#[test]
fn a_load_replaces_the_bundles_and_keeps_the_old_ones_until_the_new_have_come() {
    let (source, log) = (Gated::closed(STORED), Log::default());
    let (assets, ann) = (start(source.allow(4)), &ids("Ann"));
    assert_eq!(
        after(&assets, assets.load(ann, &["menu", "Unknown"], plain())),
        "Ann Bob Face Voice"
    );

    let (first, same) = (
        assets.load(ann, &["Game"], log.options("a")),
        assets.load(ann, &["GAME"], log.options("b")),
    );
    assert_eq!(
        (log.tick(assets.streamable()), resident(assets.streamable())),
        (String::new(), "Ann Bob Face Voice".into())
    );
    let in_game = |only_current| {
        assets.with_bundle_state(&BundleQuery {
            required: &["Game"],
            only_current,
            ..BundleQuery::default()
        })
    };
    assert_eq!((in_game(false), in_game(true)), (ann.clone(), Vec::new()));
    drop(first);
    source.open();
    assert_eq!((after(&assets, same), log.take()), ("Ann Mesh Pawn Voice".into(), "a b".into()));
    assert_eq!(
        (source.started(0), in_game(true)),
        ("Ann Bob Face Voice Pawn Mesh".into(), ann.clone())
    );

    let idle = assets.load(&ids("Ann Nobody"), &["Game"], log.options("idle"));
    assert!(
        idle.state() == LoadState::Complete && idle.warnings()[0].starts_with("Hero:Nobody is not")
    );
    assert_eq!(
        (log.tick(assets.streamable()), assets.unload(&ids("Ann Bob")), assets.unload(ann)),
        ("idle".into(), 1, 0)
    );
    assert_eq!((after(&assets, idle), assets.bundle_state(&ann[0])), (String::new(), None));
}

#[test]
fn another_change_a_cancel_or_a_failure_ends_the_pending_state_and_leaves_the_current() {
    let (source, log) = (Gated::closed("Ann Face Voice Pawn:Mesh Mesh"), Log::default());
    let (assets, ann) = (start(source.allow(1)), &ids("Ann"));
    assets.load(ann, &[], plain()).wait();
    assets.load(ann, &["Menu"], log.options("menu"));
    let both =
        assets.change_bundle_state(ann, &BundleChange::new(&["Game"], &[]), log.options("both"));
    assert_eq!(assets.bundle_state(&ann[0]).unwrap(), ["Game", "Menu"]);
    both.cancel();
    assert_eq!(
        (assets.bundle_state(&ann[0]), log.tick(assets.streamable())),
        (Some(Vec::new()), "!menu !both".into())
    );

    source.open();
    let missing = assets.load(&ids("Bob"), &["Game"], plain());
    missing.wait();
    assets.streamable().flush();
    assert_eq!(missing.warnings(), ["/Game/Bob.Bob is missing"]);
    assert_eq!(
        (after(&assets, missing), assets.bundle_state(&ids("Bob")[0])),
        ("Ann".into(), None)
    );
}

#[test]
fn all_assets_in_one_state_change_to_another_and_a_preload_changes_none() {
    let assets = start(Gated::closed(STORED).open());
    assets.load(&ids("Ann"), &["Menu", "Extra"], plain());
    assets.load(&ids("Bob"), &[], plain()).wait();
    assert_eq!(
        after(&assets, assets.change_matching_bundle_state(&["Game"], &["Menu"], plain())),
        "Ann Bob Mesh Pawn Voice"
    );
    assert_eq!(assets.bundle_state(&ids("Ann")[0]).unwrap(), ["Extra", "Game"]);
    let find = |types, excluded| {
        assets.with_bundle_state(&BundleQuery { types, excluded, ..BundleQuery::default() })
    };
    assert_eq!(
        [find(&["Hero"], &[]), find(&[], &["Extra"]), find(&["Map"], &[])],
        [ids("Ann Bob"), ids("Bob"), Vec::new()]
    );

    assets.unload(&ids("Ann Bob"));
    for (recursive, expected) in [(false, "Ann Bob Face Voice"), (true, "Ann Bob Face Hat Voice")] {
        let handle = assets.preload(&ids("Ann"), &["Menu"], recursive, plain()).unwrap();
        assert_eq!((after(&assets, handle), find(&[], &[])), (expected.into(), Vec::new()));
    }
    assets.tick();
    assert_eq!(resident(assets.streamable()), "");
}

#[test]
fn a_dynamic_asset_is_made_from_extracted_and_expanded_bundle_data() {
    let (assets, theater, mut data) =
        (start(Gated::closed(STORED).open()), &ids("Theater:One"), BundleData::default());
    let downloaded = serde_json::json!({ "tiles": [{ "hero": SoftPtr::<Package>::new("/Game/OldAnn") }], "news": ["/img/a.png", "http://x/y.Z", "Ann"] });
    assert!(data.extract("Menu", &downloaded).unwrap().paths("Menu").eq(&paths("OldAnn")));
    assets.expand_bundle_data(&mut data);
    assert!(
        data.names().eq(["Menu"]) && data.paths("menu").eq(&paths("Bob Face Hat OldAnn Voice"))
    );

    assert!(
        assets
            .add_dynamic_asset(ids("New").remove(0), SoftObjectPath::default(), data.clone())
            .is_err()
    );
    assets.add_dynamic_asset(theater[0].clone(), SoftObjectPath::default(), data).unwrap();
    assert_eq!(after(&assets, assets.load(theater, &[], plain())), "");
    assert_eq!(after(&assets, assets.load(theater, &["Menu"], plain())), "Ann Bob Face Hat Voice");
    assets
        .add_dynamic_asset(theater[0].clone(), "/Game/Mesh".into(), BundleData::default())
        .unwrap();
    assert_eq!(
        (assets.id_for_path(&"/Game/Mesh".into()).as_ref(), assets.bundles(&theater[0])),
        (theater.first(), Some(BundleData::default()))
    );
}

#[test]
fn a_load_waits_for_the_chunks_of_its_imports_too_and_ends_if_one_fails() {
    type Done = Box<dyn FnOnce(Result<()>) + Send>;
    #[derive(Clone, Default)]
    struct Installer(Arc<Mutex<Vec<(i32, Done)>>>);
    impl ChunkInstaller for Installer {
        fn offers(&self, chunk: i32) -> bool {
            chunk > 0
        }
        fn install(&self, chunk: i32, _: i32, done: Done) {
            self.0.lock().push((chunk, done));
        }
    }
    let (source, installer) = (Gated::closed("Ann Voice"), Installer::default());
    let assets = start(source.open());
    assets.set_installer(installer.clone());
    assert!(
        assets
            .request(["/Game/Face"], plain())
            .unwrap_err()
            .to_string()
            .contains("none of its chunks [0]")
    );
    let handle = assets.load(&ids("Ann"), &["Game"], plain());
    let [(2, pawn), (3, mesh)] =
        <[_; 2]>::try_from(std::mem::take(&mut *installer.0.lock())).ok().unwrap()
    else {
        panic!("other chunks")
    };
    source.add("Pawn:Mesh");
    pawn(Ok(()));
    assert!(!handle.wait_for(std::time::Duration::ZERO) && source.started(0).is_empty());
    mesh(Err(Error::Cancelled));
    assert_eq!(after(&assets, handle.clone()), "Ann Pawn Voice");
    assert_eq!(
        handle.warnings(),
        ["Chunk 3 was not installed: cancelled", "/Game/Pawn imports /Game/Mesh, which is missing"]
    );
}

#[test]
fn the_registry_is_queried_by_path_class_and_tag() {
    let build = cook().open(Mode::Auto);
    let names = |filter: AssetFilter| {
        build
            .registry()
            .query(&filter)
            .iter()
            .map(|asset| asset.name())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let all = AssetFilter::new;
    assert_eq!(
        [names(all().class("Texture")), names(all().kind_of("/Script/Engine.Texture"))],
        ["", "Face Hat"]
    );
    assert_eq!(
        [
            names(all().blueprint_of("Actor").under("/Game")),
            names(all().blueprint_of("Actor").in_folder("/game/"))
        ],
        ["Child Pawn", "Pawn"]
    );
    assert_eq!(
        [
            names(all().has_tag("group")),
            names(all().tag("Group", "ui")),
            names(all().package("/Game/Hat.Hat"))
        ],
        ["Face Hat", "Face", "Hat"]
    );
    assert_eq!(names(all().class("SoundWave").class("StaticMesh").under("/Game/Deep")), "");
}

#[test]
fn a_library_lists_without_loading_loads_once_and_holds_unless_it_is_weak() {
    let (manager, registry) =
        (Gated::closed(STORED).open().manager(), cook().open(Mode::Auto).shared_registry());
    let library = |class| ObjectLibrary::new(manager.clone(), registry.clone(), class);
    let (mut textures, mut pawns) = (library("Texture"), library("Pawn").of_blueprints().weak());
    assert_eq!(
        [
            textures.load_asset_data(&["/Game/Deep"]),
            textures.load_asset_data(&["/Game"]),
            library("Pawn").load_asset_data(&["/Game"])
        ],
        [0, 2, 0]
    );
    assert_eq!(
        (textures.asset_data()[0].asset().tag("Group").as_deref(), resident(&manager)),
        (Some("UI"), String::new())
    );
    assert_eq!(
        [
            textures.load_from_asset_data(),
            textures.load_from_folders(&["/Game"]),
            pawns.load_from_folders(&["/Game/Deep"])
        ],
        [2, 0, 1]
    );

    let [face, pawn] =
        ["/Game/Face", "/Game/Pawn"].map(|path| manager.resolve(&path.into()).unwrap());
    assert_eq!(
        [
            textures.add_object(&face),
            pawns.add_object(&face),
            pawns.add_object(&pawn),
            library("Sound").add_object(&face)
        ],
        [false, false, true, false]
    );
    assert_eq!(pawns.objects().len(), 2);
    drop((face, pawn));
    manager.tick();
    assert_eq!(
        (resident(&manager), pawns.objects().len(), textures.objects().len()),
        ("Face Hat".into(), 0, 2)
    );
    textures.clear();
    assert_eq!(
        (
            manager.collect_garbage(),
            textures.asset_data().len(),
            textures.load_from_folders(&["/Game"])
        ),
        (2, 0, 2)
    );
}
