//! Whether a hard reference could be made soft.

use crate::Build;
use crate::audit::links::places::{Edge, Place, PlaceKind};
use crate::name::{PackageName, fold};
use crate::registry::{Implied, PackageId, TagKey};

/// The starts of the names of the engine's asset classes whose own properties are hard.
const ENGINE_ASSETS: [&str; 24] = [
    "AimOffsetBlendSpace",
    "AnimComposite",
    "AnimMontage",
    "AnimSequence",
    "BlendSpace",
    "FoliageType",
    "Font",
    "GeometryCollection",
    "LandscapeGrassType",
    "MapBuildDataRegistry",
    "Material",
    "MetaSound",
    "Niagara",
    "PaperFlipbook",
    "PaperSprite",
    "PaperTileMap",
    "PaperTileSet",
    "ParticleSystem",
    "PhysicsAsset",
    "SkeletalMesh",
    "Skeleton",
    "SoundCue",
    "SoundWave",
    "StaticMesh",
];

/// The engine's properties by which a game mode names its classes.
const GAME_MODE_CLASSES: [&str; 6] = [
    "DefaultPawnClass",
    "GameStateClass",
    "HUDClass",
    "PlayerControllerClass",
    "PlayerStateClass",
    "SpectatorClass",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Softness {
    Possible,
    /// Neither the places nor the registry's tags rule out that it leads to a parent class.
    Unknown,
    ParentClass,
    Interface,
    GameMode,
    /// It is one of [`GAME_MODE_CLASSES`].
    ClassOfGameMode,

    /// It leads to a map's built data, cells or external actors.
    PartOfMap,
    /// It leads to a struct or an enum that a user defined.
    Type,
    /// It is a property of one of the engine's classes, such as a material's texture.
    EngineProperty,
    EngineContent,
}

/// The tags by which a Blueprint names what it derives from.
struct BlueprintTags {
    parent: TagKey,
    native_parent: TagKey,
    interfaces: TagKey,
}

pub(crate) fn is_blueprint(build: &Build, package: PackageId) -> bool {
    let class = build.class_of(package);
    class.ends_with("Blueprint") || class.ends_with("BlueprintGeneratedClass")
}

fn is_class_of_game_mode(place: &Place) -> bool {
    place.export.starts_with("Default__")
        && place.property.as_deref().is_some_and(|property| GAME_MODE_CLASSES.contains(&property))
}

impl Softness {
    /// `places` are the hard ones, as far as they were read.
    pub fn of<'a>(
        build: &Build,
        (from, to): Edge,
        places: impl Iterator<Item = &'a Place> + Clone,
    ) -> Self {
        let registry = build.registry();
        let tags = build.cache.get_or_make(|| BlueprintTags {
            parent: registry.tag_key("ParentClass"),
            native_parent: registry.tag_key("NativeParentClass"),
            interfaces: registry.tag_key("ImplementedInterfaces"),
        });
        let (target, is_map) = (registry.name(to), build.class_of(from) == "World");
        let tag_names_target = |key| {
            registry.tag(from, key).is_some_and(|text| fold::contains(&text, &format!("{target}.")))
        };
        let has_place = |kind| places.clone().any(|place| place.kind == kind);
        let is_game_mode = || match places.clone().find(|place| place.property.is_some()) {
            Some(_) => {
                places.clone().any(|place| place.property.as_deref() == Some("DefaultGameMode"))
            }
            None => {
                places.clone().any(|place| place.class.as_deref() == Some("WorldSettings"))
                    || registry
                        .tag(to, &tags.native_parent)
                        .is_some_and(|class| class.contains("GameMode"))
            }
        };

        if has_place(PlaceKind::Parent) || tag_names_target(&tags.parent) {
            Self::ParentClass
        } else if has_place(PlaceKind::Interface) || tag_names_target(&tags.interfaces) {
            Self::Interface
        } else if is_map && is_game_mode() {
            Self::GameMode
        } else if places.clone().any(is_class_of_game_mode) {
            Self::ClassOfGameMode
        } else if matches!(registry.implied(from, to), Some(Implied::Cell | Implied::ExternalActor))
            || build.class_of(to) == "MapBuildDataRegistry"
            || PackageName(&target).without_external_folder().is_some()
        {
            Self::PartOfMap
        } else if matches!(build.class_of(to), "UserDefinedStruct" | "UserDefinedEnum") {
            Self::Type
        } else if ENGINE_ASSETS.iter().any(|start| build.class_of(from).starts_with(start)) {
            Self::EngineProperty
        } else if build.is_engine_content(from) {
            Self::EngineContent
        } else if is_blueprint(build, from)
            && is_blueprint(build, to)
            && places.clone().next().is_none()
            && registry.tag(from, &tags.parent).is_none()
        {
            Self::Unknown
        } else {
            Self::Possible
        }
    }

    pub fn is_possible(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self == Self::Possible)
    }

    /// Why it cannot be soft, and what to do instead.
    pub fn obstacle(self) -> Option<&'static str> {
        Some(match self {
            Self::Possible | Self::Unknown => return None,
            Self::ParentClass => "A parent class cannot be soft. Make the parent load less.",
            Self::Interface => {
                "An implemented interface cannot be soft. Make the interface load less."
            }
            Self::GameMode => "A map's game mode cannot be soft. Make the game mode load less.",
            Self::ClassOfGameMode => {
                "A game mode needs its pawn, controller and other classes. Make this class load less."
            }
            Self::PartOfMap => "It is a part of the map, and cannot be soft.",
            Self::Type => "A struct or an enum cannot be soft. Make its members soft.",
            Self::EngineProperty => {
                "The engine's own property cannot be soft. Change the reference to this asset."
            }
            Self::EngineContent => "It lies in the engine's content. Change the reference to that.",
        })
    }
}
