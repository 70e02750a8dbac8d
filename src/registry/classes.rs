//! Which classes derive from which, as far as a build can tell without the game's code.

use foldhash::HashMap;

use super::{PackageId, Registry};
use crate::name::{ObjectPath, PackageName, fold};

/// The engine's asset classes that are used as base classes, each with the classes directly below it.
const ENGINE_CLASSES: &[(&str, &str)] = &[
    ("DataAsset", "PrimaryDataAsset InputAction InputMappingContext"),
    ("PrimaryDataAsset", "PrimaryAssetLabel GameFeatureData"),
    ("Texture", "Texture2D TextureCube Texture2DArray VolumeTexture TextureRenderTarget2D"),
    ("MaterialInterface", "Material MaterialInstance"),
    ("MaterialInstance", "MaterialInstanceConstant"),
    ("SoundBase", "SoundWave SoundCue MetaSoundSource"),
    ("AnimationAsset", "AnimSequenceBase BlendSpace PoseAsset"),
    ("AnimSequenceBase", "AnimSequence AnimMontage AnimComposite"),
    ("DataTable", "CompositeDataTable"),
    ("CurveBase", "CurveFloat CurveVector CurveLinearColor"),
    ("Actor", "Pawn Controller Info HUD StaticMeshActor"),
    ("Pawn", "Character DefaultPawn"),
    ("Controller", "PlayerController AIController"),
    ("Info", "GameModeBase GameStateBase PlayerState"),
    ("GameModeBase", "GameMode"),
    ("ActorComponent", "SceneComponent"),
];
/// No real chain of classes is this long, so it is a loop.
const MAX_CHAIN_LENGTH: usize = 64;

/// Classes go by lower-case short name.
pub(crate) struct ClassTree<'a> {
    registry: &'a Registry,
    parents: HashMap<String, String>,
    /// The packages that hold a Blueprint, each with the class that it generates.
    blueprints: HashMap<PackageId, String>,
}

fn key(class: &str) -> String {
    ObjectPath::parse(class).short_name().to_ascii_lowercase()
}

impl<'a> ClassTree<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        let engine = ENGINE_CLASSES.iter().flat_map(|(parent, below)| {
            below.split(' ').map(move |class| (key(class), key(parent)))
        });
        let mut tree = Self { registry, parents: engine.collect(), blueprints: HashMap::default() };
        let is_blueprint: Vec<bool> =
            registry.class_names().iter().map(|class| fold::contains(class, "Blueprint")).collect();
        let [parent, native] =
            ["ParentClass", "NativeParentClass"].map(|tag| registry.tag_key(tag));
        let mut natives = Vec::new();
        for package in registry.packages().filter(|&package| {
            registry.main_asset(package).is_some_and(|asset| is_blueprint[asset.class_index()])
        }) {
            let generated_class =
                key(&format!("{}_C", PackageName(&registry.name(package)).short_name()));
            let [parent, native] =
                [&parent, &native].map(|tag| registry.tag(package, tag).map(|class| key(&class)));
            natives.extend(
                parent.clone().zip(native.clone()).filter(|(parent, native)| parent != native),
            );
            tree.parents.extend(parent.or(native).map(|parent| (generated_class.clone(), parent)));
            tree.blueprints.insert(package, generated_class);
        }
        // A parent Blueprint may be missing from the cook, and its native class is known all the same.
        for (parent, native) in natives {
            tree.parents.entry(parent).or_insert(native);
        }
        tree
    }

    /// The class that a package's Blueprint generates.
    pub fn generated(&self, package: PackageId) -> Option<&str> {
        self.blueprints.get(&package).map(String::as_str)
    }

    /// Notes that a package which the cooker gave an id must derive from that type's base class.
    pub fn learn(&mut self, package: PackageId, base: &str) {
        let class = self
            .generated(package)
            .map(str::to_owned)
            .or_else(|| self.registry.main_asset(package).map(|asset| key(asset.class())));
        if let Some(class) = class.filter(|class| !self.derives(class, base)) {
            let top = self.chain(&class).last().unwrap_or(&class).to_owned();
            if !self.derives(base, &top) {
                self.parents.insert(top, key(base));
            }
        }
    }

    fn chain<'s>(&'s self, class: &'s str) -> impl Iterator<Item = &'s str> {
        std::iter::successors(Some(class), |class| self.parents.get(*class).map(String::as_str))
            .take(MAX_CHAIN_LENGTH)
    }

    /// Either may be a path or a short name.
    pub fn derives(&self, class: &str, base: &str) -> bool {
        let (class, base) = (key(class), key(base));
        base == "object" || self.chain(&class).any(|ancestor| ancestor == base)
    }
}
