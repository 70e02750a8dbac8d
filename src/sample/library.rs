//! The sample's uncooked content, and makers for each sort of asset with believable sizes and tags.

use super::body::{SAMPLE_RATE, TextureBody, mesh_bytes, mesh_lods};
use super::pictures::{Format, Look};
use crate::format::registry::edge;

/// An index into [`Library::assets`].
pub(super) type Id = usize;

const HARD: u8 = edge::HARD | edge::GAME | edge::BUILD;
const SOFT: u8 = edge::GAME | edge::BUILD;
const EDITOR_ONLY: u8 = edge::HARD | edge::BUILD;

/// What a package's size depends on, which each platform cooks differently.
#[derive(Clone, Copy, Debug)]
pub(super) enum Payload {
    Fixed(u64),
    /// As it is cooked for Windows.
    Texture(TextureBody),
    StaticMesh {
        triangles: u64,
    },
    Geometry(u64),
    Sound {
        milliseconds: u64,
    },
    /// Editor-only, and so never cooked.
    Uncooked,
}

#[derive(Clone, Debug)]
pub(super) struct Asset {
    pub package: String,
    pub class: String,
    pub payload: Payload,
    pub tags: Vec<(String, String)>,
    pub references: Vec<(Id, u8)>,
    pub bundles: Vec<(String, Vec<Id>)>,
    pub gameplay_tags: Vec<String>,
    /// A label's chunk.
    pub chunk: Option<i32>,
}

#[derive(Clone)]
pub(super) struct Library {
    pub assets: Vec<Asset>,
    random: fastrand::Rng,
}

impl Library {
    pub fn new() -> Self {
        Self { assets: Vec::new(), random: fastrand::Rng::with_seed(0x5A17) }
    }

    /// Small values are likelier than large ones, as in real content.
    pub fn skewed(&mut self, low: u64, high: u64) -> u64 {
        let dice = self.random.u64(0..1000);
        low + (high - low) * dice.pow(3) / 1000_u64.pow(3)
    }

    /// Each of `from` with the given chance in a hundred.
    pub fn some(&mut self, from: &[Id], percent: u8) -> Vec<Id> {
        from.iter().copied().filter(|_| self.random.u8(0..100) < percent).collect()
    }

    /// `class` is `Module.Class`, or just the class for the engine's own.
    pub fn add(
        &mut self,
        folder: &str,
        name: &str,
        class: &str,
        payload: Payload,
        uses: &[Id],
    ) -> Id {
        self.assets.push(Asset {
            package: format!("{folder}/{name}"),
            class: if class.contains('.') {
                format!("/Script/{class}")
            } else {
                format!("/Script/Engine.{class}")
            },
            payload,
            tags: Vec::new(),
            references: uses.iter().map(|&used| (used, HARD)).collect(),
            bundles: Vec::new(),
            gameplay_tags: Vec::new(),
            chunk: None,
        });
        self.assets.len() - 1
    }

    /// The texture that is called `T_` and `name`.
    pub fn texture_body(&mut self, name: &str) -> Option<&mut TextureBody> {
        let ending = format!("/T_{name}");
        match &mut self.assets.iter_mut().find(|asset| asset.package.ends_with(&ending))?.payload {
            Payload::Texture(body) => Some(body),
            _ => None,
        }
    }

    pub fn tag(&mut self, asset: Id, tags: &[(&str, &dyn ToString)]) -> Id {
        self.assets[asset]
            .tags
            .extend(tags.iter().map(|(key, value)| ((*key).to_owned(), value.to_string())));
        asset
    }

    pub fn primary(&mut self, asset: Id, asset_type: &str, name: &str) -> Id {
        self.tag(asset, &[("PrimaryAssetType", &asset_type), ("PrimaryAssetName", &name)])
    }

    pub fn hard(&mut self, from: Id, to: &[Id]) {
        self.refer(from, to, HARD);
    }

    pub fn soft(&mut self, from: Id, to: &[Id]) {
        self.refer(from, to, SOFT);
    }

    pub fn editor_only(&mut self, from: Id, to: &[Id]) {
        self.refer(from, to, EDITOR_ONLY);
    }

    fn refer(&mut self, from: Id, to: &[Id], flags: u8) {
        self.assets[from].references.extend(to.iter().map(|&target| (target, flags)));
    }

    pub fn bundle(&mut self, asset: Id, name: &str, members: &[Id]) {
        self.soft(asset, members);
        self.assets[asset].bundles.push((name.to_owned(), members.to_vec()));
    }

    /// The name's ending decides the compression, as an artist would.
    pub fn texture(&mut self, folder: &str, name: &str, side: u64, group: &str) -> Id {
        let (compression, format) = match name.rsplit('_').next() {
            _ if group == "UI" => ("TC_EditorIcon", Format::Bgra),
            _ if group == "Skybox" => ("TC_BC7", Format::Bc7),
            Some("N") => ("TC_Normalmap", Format::Bc5),
            Some("ORM") => ("TC_Masks", Format::Bc1),
            Some("Flipbook") => ("TC_Default", Format::Bc3),
            _ => ("TC_Default", Format::Bc1),
        };
        let body = TextureBody {
            look: Look::of(name),
            format,
            side: side as usize,
            has_mips: group != "Skybox",
            streams: !matches!(group, "UI" | "Skybox"),
        };
        let texture =
            self.add(folder, &format!("T_{name}"), "Texture2D", Payload::Texture(body), &[]);
        let srgb =
            if matches!(compression, "TC_Normalmap" | "TC_Masks") { "False" } else { "True" };
        let (dimensions, group) = (format!("{side}x{side}"), format!("TEXTUREGROUP_{group}"));
        self.tag(
            texture,
            &[
                ("Dimensions", &dimensions),
                ("CompressionSettings", &compression),
                ("LODGroup", &group),
                ("SRGB", &srgb),
            ],
        )
    }

    /// A material instance with its three textures.
    pub fn surface(&mut self, folder: &str, name: &str, parent: Id, side: u64, group: &str) -> Id {
        let textures = [("D", side), ("N", side), ("ORM", side / 2)].map(|(ending, side)| {
            self.texture(&format!("{folder}/Textures"), &format!("{name}_{ending}"), side, group)
        });
        let payload = Payload::Fixed(self.skewed(1_000, 6_000));
        self.add(
            &format!("{folder}/Materials"),
            &format!("MI_{name}"),
            "MaterialInstanceConstant",
            payload,
            &[&[parent], &textures[..]].concat(),
        )
    }

    pub fn material(&mut self, folder: &str, name: &str, textures: &[Id]) -> Id {
        let payload = Payload::Fixed(self.skewed(15_000, 110_000));
        self.add(folder, &format!("M_{name}"), "Material", payload, textures)
    }

    /// `class` is `StaticMesh` or `SkeletalMesh`.
    pub fn mesh(
        &mut self,
        folder: &str,
        name: &str,
        class: &str,
        most_triangles: u64,
        uses: &[Id],
    ) -> Id {
        let triangles = self.skewed(most_triangles / 30, most_triangles);
        let (prefix, payload) = match class {
            "StaticMesh" => ("SM", Payload::StaticMesh { triangles }),
            _ => ("SK", Payload::Geometry(mesh_bytes(triangles))),
        };
        let mesh = self.add(
            &format!("{folder}/Meshes"),
            &format!("{prefix}_{name}"),
            class,
            payload,
            uses,
        );
        let lods = mesh_lods(triangles);
        self.tag(
            mesh,
            &[("Triangles", &triangles), ("Vertices", &lods[0].0), ("LODs", &lods.len())],
        )
    }

    pub fn sound(&mut self, folder: &str, name: &str, longest_seconds: u64) -> Id {
        let milliseconds = self.skewed(longest_seconds * 250, longest_seconds * 1000);
        let sound = self.add(
            &format!("{folder}/Audio"),
            &format!("S_{name}"),
            "SoundWave",
            Payload::Sound { milliseconds },
            &[],
        );
        let duration = format!("{}.{:03}", milliseconds / 1000, milliseconds % 1000);
        self.tag(
            sound,
            &[("Duration", &duration), ("SampleRate", &SAMPLE_RATE), ("NumChannels", &1)],
        )
    }

    /// A sound cue that picks among several takes.
    pub fn cue(&mut self, folder: &str, name: &str, takes: usize, longest_seconds: u64) -> Id {
        let takes: Vec<Id> = (1..=takes)
            .map(|take| self.sound(folder, &format!("{name}_{take:02}"), longest_seconds))
            .collect();
        let payload = Payload::Fixed(self.skewed(300, 1_500));
        self.add(&format!("{folder}/Audio"), &format!("SC_{name}"), "SoundCue", payload, &takes)
    }

    pub fn animation(&mut self, folder: &str, name: &str, skeleton: Id) -> Id {
        let frames = self.skewed(20, 420);
        let clip = self.add(
            &format!("{folder}/Animations"),
            &format!("A_{name}"),
            "AnimSequence",
            Payload::Fixed(frames * 90),
            &[skeleton],
        );
        self.tag(clip, &[("NumberOfFrames", &frames)])
    }

    pub fn effect(&mut self, folder: &str, name: &str, parent: Id) -> Id {
        let folder = format!("{folder}/Effects");
        let flipbook = self.texture(&folder, &format!("{name}_Flipbook"), 256, "Effects");
        let payload = Payload::Fixed(self.skewed(9_000, 60_000));
        self.add(
            &folder,
            &format!("NS_{name}"),
            "Niagara.NiagaraSystem",
            payload,
            &[parent, flipbook],
        )
    }

    /// The name's prefix decides the sort of Blueprint.
    pub fn blueprint(&mut self, folder: &str, name: &str, uses: &[Id]) -> Id {
        let class = match name.split('_').next() {
            Some("WBP") => "UMGEditor.WidgetBlueprint",
            Some("ABP") => "AnimBlueprint",
            _ => "Blueprint",
        };
        let payload = Payload::Fixed(self.skewed(2_000, 30_000));
        let blueprint = self.add(folder, name, class, payload, uses);
        self.tag(blueprint, &[("BlueprintType", &"BPTYPE_Normal")])
    }
}
