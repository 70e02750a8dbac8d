//! What the sample game is made of: shared content, environment kits, weapons, heroes and maps.

use super::library::{Id, Library, Payload};
use super::{DLC, blueprints};

const WEAPONS: [&str; 16] = [
    "Anchor", "Barnacle", "Breaker", "Cutlass", "Dredger", "Flare", "Gaff", "Harpoon", "Keel",
    "Marlin", "Mortar", "Netgun", "Rigger", "Scupper", "Squall", "Trident",
];
const HEROES: [&str; 8] =
    ["Bosun", "Diver", "Engineer", "Lookout", "Medic", "Pilot", "Smuggler", "Warden"];
const MOVES: [&str; 14] = [
    "Idle", "Walk", "Run", "Sprint", "Crouch", "Slide", "Jump", "Land", "Climb", "Swim", "Hit",
    "Death", "Emote", "Ultimate",
];
const VOICE_LINES: [&str; 6] = ["Spawn", "Hurt", "Reload", "Spotted", "Taunt", "Victory"];

/// Props that several maps share.
const KITS: [(&str, [&str; 8]); 6] = [
    ("Coastal", ["Boulder", "Buoy", "Cliff", "Driftwood", "Jetty", "Net", "Reed", "Skiff"]),
    ("Industrial", ["Barrel", "Catwalk", "Container", "Fence", "Pallet", "Pipe", "Tank", "Valve"]),
    ("Urban", ["Awning", "Bench", "Door", "Kerb", "Lamp", "Roof", "Sign", "Wall"]),
    ("Arctic", ["Antenna", "Drift", "Floe", "Hut", "Icicle", "Pine", "Sled", "Tent"]),
    ("Ruins", ["Arch", "Column", "Ivy", "Rubble", "Slab", "Stairs", "Statue", "Well"]),
    ("Interior", ["Bunk", "Cabinet", "Chair", "Console", "Crate", "Locker", "Shelf", "Table"]),
];

/// Each map's name, the kits that it draws on, and the landmarks that only it has.
const MAPS: [(&str, &[usize], &[&str]); 12] = [
    ("FrontEnd", &[5], &["Diorama"]),
    ("FiringRange", &[1], &["Target"]),
    ("Harbor", &[0, 1, 2], &["Crane", "Freighter", "Warehouse", "Tug", "Customs"]),
    ("Lighthouse", &[0, 5], &["Tower", "Lens", "Cottage"]),
    ("Causeway", &[0, 4], &["Bridge", "Tollhouse"]),
    ("Refinery", &[1, 5], &["Flarestack", "Cracker", "Silo", "Railcar"]),
    ("Drydock", &[0, 1], &["Hull", "Gantry", "Floodgate"]),
    ("OldTown", &[2, 4, 5], &["Clocktower", "Market", "Fountain", "Tram"]),
    ("Abbey", &[0, 4], &["Nave", "Cloister", "Crypt"]),
    ("Icebreaker", &[1, 3, 5], &["Deck", "Wheelhouse", "Helipad", "Engine"]),
    ("Outpost", &[3, 5], &["Radome", "Hangar"]),
    ("Glacier", &[3, 4], &["Crevasse", "Cave", "Wreck"]),
];

/// Each label's name, its chunk and its maps.
const LABELS: [(&str, i32, &[&str]); 4] = [
    ("Label_Coast", 1, &["Harbor", "Lighthouse", "Causeway"]),
    ("Label_Industry", 2, &["Refinery", "Drydock"]),
    ("Label_Heritage", 3, &["OldTown", "Abbey"]),
    ("Label_Winter", 4, &["Icebreaker", "Outpost", "Glacier"]),
];

/// Assets that much else refers to.
struct Common {
    surface: Id,
    character: Id,
    particle: Id,
    skeleton: Id,
    sky: Id,
    game_mode: Id,
    weapon_base: Id,
    hero_base: Id,
    editor_sprite: Id,
    /// Textures that kits share, and that no higher priority claims.
    grime: Vec<Id>,
}

pub(super) fn generate() -> Library {
    let mut library = Library::new();
    let common = shared(&mut library);
    let weapons = WEAPONS.map(|name| weapon(&mut library, &common, name));
    for (name, &favourite) in HEROES.iter().zip(weapons.iter().step_by(2)) {
        hero(&mut library, &common, name, favourite);
    }
    let kits = KITS.map(|(name, props)| kit(&mut library, &common, name, &props));
    let maps = MAPS.map(|(name, uses, landmarks)| {
        let props: Vec<Id> = uses.iter().flat_map(|&kit| &kits[kit]).copied().collect();
        (name, map(&mut library, &common, "/Game", name, &props, landmarks))
    });
    for (name, chunk, members) in LABELS {
        let label =
            library.add("/Game/Labels", name, "PrimaryAssetLabel", Payload::Fixed(1_100), &[]);
        let members: Vec<Id> =
            maps.iter().filter(|(map, _)| members.contains(map)).map(|&(_, id)| id).collect();
        library.primary(label, "PrimaryAssetLabel", name);
        library.bundle(label, "Explicit", &members);
        library.assets[label].chunk = Some(chunk);
    }
    // The mistake that every project has: a map that drags in someone's oversized test texture.
    let scratch = library.texture("/Game/Developers/Scratch", "Placeholder_2K", 2048, "UI");
    let stray = library.material("/Game/Developers/Scratch", "Placeholder", &[scratch]);
    library.hard(maps[5].1, &[stray]);
    // And a texture that was imported twice.
    let original = library.texture_body("Harbor_Crane_D").copied();
    if let Some((copy, original)) = library.texture_body("Drydock_Gantry_D").zip(original) {
        *copy = original;
    }
    map(&mut library, &common, &format!("/{DLC}"), "Reef", &kits[0], &["Galleon", "Coral", "Bell"]);
    for name in ["Coast", "Arctic", "Ruins"] {
        let folder = &format!("/Game/World/{name}");
        let tile = library.texture(folder, &format!("{name}_Tile"), 256, "UI");
        let ambience = library.cue(folder, &format!("{name}_Ambience"), 2, 20);
        data_asset(&mut library, folder, "ZoneTheme", name, &[tile], &[ambience]);
    }
    // A small Blueprint whose one cast loads a whole hero.
    let placed = blueprints::add_to(&mut library);
    library.hard(maps[1].1, &placed);
    library
}

/// The game as it launched: without its last weapon, before one hero was retextured, before a map
/// picked up a test texture, and before the kill volume cast to a hero.
pub(super) fn at_launch(latest: &Library) -> Library {
    let mut library = latest.clone();
    let is_scratch = |package: &str| package.starts_with("/Game/Developers/");
    for asset in &mut library.assets {
        asset.references.retain(|&(target, _)| {
            let target = &latest.assets[target].package;
            !is_scratch(target)
                && (&*asset.package, &**target) != (blueprints::KILL_VOLUME, blueprints::HERO)
        });
        match &mut asset.payload {
            _ if asset.package.starts_with("/Game/Weapons/Trident/")
                || is_scratch(&asset.package) =>
            {
                asset.payload = Payload::Uncooked
            }
            Payload::Texture(body) if asset.package.starts_with("/Game/Heroes/Diver/") => {
                body.side /= 2;
                body.look.fade();
                asset.tags[0].1 = format!("{0}x{0}", body.side);
            }
            _ => {}
        }
    }
    library
}

fn shared(library: &mut Library) -> Common {
    let engine = ["Black", "White", "DefaultNormal", "BlueNoise"]
        .map(|name| library.texture("/Engine/EngineMaterials", name, 64, "World"));
    let editor_sprite =
        library.add("/Engine/EditorResources", "S_Actor", "Texture2D", Payload::Uncooked, &[]);
    library.add("/Engine/EngineFonts", "Roboto", "Font", Payload::Fixed(210_000), &[]);
    let noise = ["Noise_Macro", "Detail_N"]
        .map(|name| library.texture("/Game/Shared/Textures", name, 512, "World"));
    let [surface, character, particle] = ["Surface", "Character", "Particle"].map(|name| {
        library.material("/Game/Shared/Materials", name, &[&engine[..], &noise].concat())
    });
    let function = library.add(
        "/Game/Shared/Materials",
        "MF_Wetness",
        "MaterialFunction",
        Payload::Uncooked,
        &[],
    );
    library.editor_only(surface, &[function]);
    let skeleton =
        library.add("/Game/Shared/Rig", "SKEL_Crew", "Skeleton", Payload::Fixed(9_000), &[]);

    let font = library.add("/Game/Shared/UI", "F_Stencil", "Font", Payload::Fixed(52_000), &[]);
    let widgets = ["Health", "Ammo", "Compass", "Scoreboard", "Chat", "Pause"].map(|name| {
        let art = ["Frame", "Icons"].map(|part| {
            library.texture("/Game/Shared/UI/Textures", &format!("{name}_{part}"), 128, "UI")
        });
        library.blueprint("/Game/Shared/UI", &format!("WBP_{name}"), &[art[0], art[1], font])
    });
    let hud = library.blueprint("/Game/Shared/UI", "WBP_HUD", &widgets);
    let impacts: Vec<Id> = (["Metal", "Stone", "Wood", "Water", "Snow", "Glass"].iter())
        .flat_map(|on| {
            let name = format!("Impact_{on}");
            [
                library.cue("/Game/Shared", &name, 4, 2),
                library.effect("/Game/Shared", &name, particle),
                library.cue("/Game/Shared", &format!("Step_{on}"), 6, 1),
            ]
        })
        .collect();
    let weapon_base = library.blueprint("/Game/Shared/Core", "BP_WeaponBase", &impacts);
    let hero_base =
        library.blueprint("/Game/Shared/Core", "BP_HeroBase", &[weapon_base, hud, skeleton]);
    // Blueprints that cast to each other make cycles.
    library.hard(weapon_base, &[hero_base]);
    library.hard(hud, &[hero_base]);
    let game_mode = library.blueprint("/Game/Shared/Core", "BP_GameMode", &[hero_base]);
    let data = library.add(
        "/Game/Shared",
        "DA_SharedContent",
        "Saltmarsh.SharedContent",
        Payload::Fixed(2_300),
        &[game_mode, surface, character],
    );
    library.primary(data, "SharedContent", "DA_SharedContent");

    let clouds = library.texture("/Game/Environment/Sky", "Clouds_D", 1024, "Skybox");
    let sky = library.material("/Game/Environment/Sky", "Sky", &[clouds]);
    let grime = ["Rust", "Salt", "Moss", "Soot", "Puddle", "Frost"];
    let grime = grime
        .map(|name| {
            library.texture("/Game/Environment/Grime", &format!("Grime_{name}"), 512, "World")
        })
        .to_vec();
    Common {
        surface,
        character,
        particle,
        skeleton,
        sky,
        game_mode,
        weapon_base,
        hero_base,
        editor_sprite,
        grime,
    }
}

/// Returns the weapon's data asset.
fn weapon(library: &mut Library, common: &Common, name: &str) -> Id {
    let folder = &format!("/Game/Weapons/{name}");
    let surface = library.surface(folder, name, common.surface, 512, "Weapon");
    let mut parts =
        vec![common.weapon_base, library.mesh(folder, name, "SkeletalMesh", 4_000, &[surface])];
    parts.push(library.effect(folder, &format!("{name}_Muzzle"), common.particle));
    parts.extend(
        [("Fire", 4), ("Reload", 2)]
            .map(|(action, takes)| library.cue(folder, &format!("{name}_{action}"), takes, 3)),
    );
    parts.extend(
        ["Equip", "Fire", "Reload", "Inspect"]
            .map(|action| library.animation(folder, &format!("{name}_{action}"), common.skeleton)),
    );
    let actor = library.blueprint(folder, &format!("BP_{name}"), &parts);
    let icon = library.texture(&format!("{folder}/Textures"), &format!("{name}_Icon"), 64, "UI");
    data_asset(library, folder, "Weapon", name, &[icon], &[actor])
}

fn hero(library: &mut Library, common: &Common, name: &str, favourite_weapon: Id) {
    let folder = &format!("/Game/Heroes/{name}");
    let outfit = [("Body", 1024), ("Head", 512), ("Gear", 512)];
    let mut uses = outfit
        .map(|(part, side)| {
            library.surface(folder, &format!("{name}_{part}"), common.character, side, "Character")
        })
        .to_vec();
    uses.push(common.skeleton);
    let mesh = library.mesh(folder, name, "SkeletalMesh", 15_000, &uses);
    let moves =
        MOVES.map(|action| library.animation(folder, &format!("{name}_{action}"), common.skeleton));
    let mut parts =
        vec![common.hero_base, mesh, library.blueprint(folder, &format!("ABP_{name}"), &moves)];
    parts.extend(VOICE_LINES.map(|line| library.cue(folder, &format!("{name}_{line}"), 3, 4)));
    parts.push(library.effect(folder, &format!("{name}_Ultimate"), common.particle));
    let pawn = library.blueprint(folder, &format!("BP_{name}"), &parts);
    let portrait =
        library.texture(&format!("{folder}/Textures"), &format!("{name}_Portrait"), 256, "UI");
    let theme = library.sound(folder, &format!("{name}_Theme"), 60);
    let data = data_asset(library, folder, "Hero", name, &[portrait, theme], &[pawn]);
    library.soft(data, &[favourite_weapon]);
}

fn data_asset(
    library: &mut Library,
    folder: &str,
    asset_type: &str,
    name: &str,
    menu: &[Id],
    game: &[Id],
) -> Id {
    let (asset_name, payload) =
        (format!("DA_{name}"), Payload::Fixed(library.skewed(1_400, 3_000)));
    let data =
        library.add(folder, &asset_name, &format!("Saltmarsh.{asset_type}Data"), payload, &[]);
    library.bundle(data, "Menu", menu);
    library.bundle(data, "Game", game);
    library.assets[data].gameplay_tags.push(format!("{asset_type}.{name}"));
    library.primary(data, asset_type, &asset_name)
}

/// Returns the kit's meshes.
fn kit(library: &mut Library, common: &Common, name: &str, props: &[&str]) -> Vec<Id> {
    let folder = &format!("/Game/Environment/{name}");
    let mut meshes = Vec::new();
    for prop in props {
        for style in ["Clean", "Worn", "Broken"] {
            let side = 128 << library.skewed(0, 4).min(2);
            let surface =
                library.surface(folder, &format!("{prop}_{style}"), common.surface, side, "World");
            let grime = library.some(&common.grime, 4);
            library.hard(surface, &grime);
            meshes.extend((1..=3).map(|size| {
                library.mesh(
                    folder,
                    &format!("{prop}_{style}_{size:02}"),
                    "StaticMesh",
                    2_000,
                    &[surface],
                )
            }));
        }
    }
    meshes
}

fn map(
    library: &mut Library,
    common: &Common,
    root: &str,
    name: &str,
    props: &[Id],
    landmarks: &[&str],
) -> Id {
    let (folder, maps) = (&format!("{root}/Levels/{name}"), &format!("{root}/Maps"));
    let mut uses = library.some(props, if landmarks.len() == 1 { 12 } else { 45 });
    for landmark in landmarks {
        let landmark = format!("{name}_{landmark}");
        let surface = library.surface(folder, &landmark, common.surface, 1024, "World");
        let mesh = library.mesh(folder, &landmark, "StaticMesh", 25_000, &[surface]);
        let hum = library.cue(folder, &landmark, 2, 20);
        let actor = library.blueprint(folder, &format!("BP_{landmark}"), &[mesh, hum]);
        library.editor_only(actor, &[common.editor_sprite]);
        uses.push(actor);
    }
    let lighting = Payload::Geometry(library.skewed(190_000, 560_000) * landmarks.len() as u64);
    uses.push(library.add(
        maps,
        &format!("{name}_BuiltData"),
        "MapBuildDataRegistry",
        lighting,
        &[],
    ));
    uses.extend([common.sky, common.game_mode]);
    let actors = uses.len() as u64 * 14;
    let map = library.add(maps, name, "World", Payload::Fixed(actors * 190), &uses);
    let extras = [
        library.sound(folder, &format!("{name}_Music"), 240),
        library.texture(&format!("{folder}/Textures"), &format!("{name}_Minimap"), 256, "UI"),
    ];
    library.soft(map, &extras);
    library.primary(map, "Map", &format!("{maps}/{name}"))
}
