//! Small, valid inputs for each target, from our own writers.

use super::{CHUNK_PACKAGE, SEPARATOR};
use crate::fixture::{self, cooked};
use crate::format::iostore::write::TocWriter;
use crate::format::iostore::{self};
use crate::format::package;
use crate::format::package::thumbnails::{self, Thumbnail};
use crate::format::pak::Version;
use crate::format::pak::write::{Encryption, PakWriter};
use crate::format::registry::tests::{each_kind_of_tag, older_tag_store, varied};
use crate::format::write_le::utf16_bytes;
use crate::manage::Mode;
use crate::snapshot::write::encoded_sections;

pub(super) type Seeds = Vec<Vec<u8>>;

pub(super) fn registry() -> Seeds {
    let versions = [4, 6, 7, 8, 12, 15, 17, 21, 24].map(|version| varied(version).bytes());
    [each_kind_of_tag().to_vec(), older_tag_store().to_vec()].into_iter().chain(versions).collect()
}

pub(super) fn inside() -> Seeds {
    use crate::format::contents::write::ExportWriter;
    let exports = || {
        [
            ("Texture2D", fixture::media::texture(&["PF_DXT1", "PF_ASTC_6x6"], 16, 5, 4, 7)),
            ("SoundWave", ExportWriter::sound(2, 48_000, 999, &[&[1; 20], &[2; 20]])),
            ("StaticMesh", ExportWriter::static_mesh(&[(4, 2), (3, 1)], &mut |_| {})),
        ]
    };
    let loose = exports().map(|(class, export)| {
        let (name, class) = ("A".to_owned(), format!("/Script/Engine.{class}"));
        export.finish(CHUNK_PACKAGE, &package::HeaderAsset { name, class, tags: Vec::new() }, &[])
    });
    let zen = exports().map(|(class, export)| {
        export.finish_zen(CHUNK_PACKAGE, &format!("/Script/Engine.{class}"))
    });
    let files = loose.into_iter().chain(zen);
    files.map(|files| [files.header, files.exports, files.streamed].join(SEPARATOR)).collect()
}

pub(super) fn places() -> Seeds {
    let asset = package::HeaderAsset {
        name: "A".to_owned(),
        class: "/Script/Engine.World".to_owned(),
        tags: Vec::new(),
    };
    let export = || crate::format::contents::write::ExportWriter::opaque(vec![0; 40]);
    let cooks = [
        export().finish(CHUNK_PACKAGE, &asset, &[]),
        export().finish_zen(CHUNK_PACKAGE, &asset.class),
    ];
    let cooks = cooks.map(|files| [files.header, files.exports].concat());
    package::places::tests::of_each_kind().into_iter().chain(cooks).collect()
}

pub(super) fn memreport() -> Seeds {
    let editor = crate::format::memreport::tests::EDITOR;
    vec![
        editor.into(),
        editor.replace("MaxAllowedSize", "Cooked/OnDisk").replace("T_Logo", "Art/T_Logo").into(),
    ]
}

pub(super) fn mip() -> Seeds {
    let mut random = fastrand::Rng::with_seed(5);
    let noisy = [
        ("DXT1", 32),
        ("DXT3", 64),
        ("DXT5", 64),
        ("BC4", 32),
        ("BC5", 64),
        ("BC6H", 64),
        ("BC7", 64),
        ("ETC2_RGB", 32),
        ("ETC2_RGBA", 64),
        ("ETC2_RG11_EAC", 64),
        ("G8", 35),
        ("FloatRGBA", 280),
    ];
    let noisy =
        noisy.map(|(format, bytes)| (format, Vec::from_iter((0..bytes).map(|_| random.u8(..)))));
    // Noise is seldom valid ASTC.
    let block = hex::decode("42801590 29c83c50 fe010100 1b1b1b1b".replace(' ', "")).unwrap();
    let astc = [("ASTC_4x4", 4), ("ASTC_6x6_HDR", 2), ("ASTC_12x12", 1)];
    let all = noisy.into_iter().chain(astc.map(|(format, blocks)| (format, block.repeat(blocks))));
    all.map(|(format, blocks)| [format!("PF_{format}\n\x07\x05").as_bytes(), &blocks].concat())
        .collect()
}

/// 8x8 pixels of red 200, green 100 and blue 20.
pub(crate) fn orange_png() -> Vec<u8> {
    let picture = crate::picture::decode("PF_R8G8B8A8", [8, 8], &[200, 100, 20, 255].repeat(64));
    let mut file = Vec::new();
    picture.unwrap().write_png(&mut file).unwrap();
    file
}

/// The same, as ImageMagick writes it.
pub(crate) fn orange_jpeg() -> Vec<u8> {
    let file = "ffd8ffe000104a46494600010100000100010000ffdb004300020101010101020101010202020202\
        0403020202020504040304060506060605060606070908060709070606080b08090a0a0a0a0a0608\
        0b0c0b0a0c090a0a0affdb004301020202020202050303050a0706070a0a0a0a0a0a0a0a0a0a0a0a\
        0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0affc0\
        0011080008000803011100021101031101ffc40014000100000000000000000000000000000005ff\
        c40014100100000000000000000000000000000000ffc40014010100000000000000000000000000\
        000008ffc40014110100000000000000000000000000000000ffda000c03010002110311003f000c\
        1b391fffd9";
    hex::decode(file).unwrap()
}

/// An uncooked mesh with these thumbnails.
pub(crate) fn with_thumbnails(name: &str, thumbnails: &[(&str, Thumbnail<'_>)]) -> Vec<u8> {
    let asset = package::HeaderAsset {
        name: crate::name::PackageName(name).short_name().to_owned(),
        class: "/Script/Engine.StaticMesh".to_owned(),
        tags: Vec::new(),
    };
    let mut header = package::write::header(name, &asset, &[], false);
    thumbnails::append(&mut header, thumbnails);
    header
}

pub(super) fn thumbnail() -> Seeds {
    let seed = |(is_jpeg, image): (bool, Vec<u8>)| {
        with_thumbnails(CHUNK_PACKAGE, &[("A", Thumbnail { is_jpeg, image: &image })])
    };
    [(false, orange_png()), (true, orange_jpeg())].map(seed).into()
}

fn sealing(counter_mode: bool, index: bool) -> Option<Encryption> {
    Some(Encryption { key: fixture::KEY.into(), counter_mode, index })
}

/// Oodle has no encoder here, but its stream can hold bytes as they are.
fn content(method: &str) -> Vec<u8> {
    let header: &[u8] = if method == "Oodle" { &[0xCC, 0x06] } else { &[] };
    [header, &cooked(CHUNK_PACKAGE, "World", &["hard /Game/B"])].concat()
}

pub(super) fn pak() -> Seeds {
    let pak = |(version, method, encryption): (u32, &'static str, Option<Encryption>)| {
        let mut writer = PakWriter::new(Version::new(version), method);
        // A hash would turn every change to the index away before it is parsed.
        writer.hashes_index = encryption.as_ref().is_some_and(|encryption| encryption.index);
        writer.encryption = encryption;
        writer.add("Game/Content/A.uasset", &content(method));
        if matches!(method, "Zlib" | "Zstd") {
            writer.add("Game/Content/A.uexp", &[7; 70_000]);
        }
        writer.delete("Game/Content/B.uasset").finish("../../../")
    };
    let kinds = [
        (1, "None", None),
        (3, "Gzip", None),
        (7, "Zlib", sealing(false, false)),
        (9, "LZ4", None),
        (11, "Oodle", None),
        (11, "Zlib", sealing(false, true)),
        (12, "Zstd", None),
        (15, "None", sealing(true, false)),
    ];
    kinds.map(pak).into()
}

pub(super) fn iostore() -> Seeds {
    let store = |(version, method, encryption): (u8, &'static str, Option<Encryption>)| {
        let mut writer = TocWriter::new(version, method);
        writer.encryption = encryption;
        if method == "None" {
            writer.partition_size = 4200;
        }
        writer.package(CHUNK_PACKAGE, &zen_package(), &["/Game/B"]).chunk(
            9,
            2,
            "Maps/A.ubulk",
            &[7; 4100],
        );
        let files = writer.finish("A", "../../../Game/Content/");
        files.into_iter().map(|(_, bytes)| bytes).collect::<Vec<_>>().join(SEPARATOR)
    };
    let kinds = [
        (2, "Zlib", None),
        (3, "None", None),
        (5, "LZ4", sealing(false, true)),
        (8, "Zstd", None),
        (10, "Zlib", sealing(true, true)),
    ];
    kinds.map(store).into()
}

pub(super) fn archive() -> Seeds {
    use zip::CompressionMethod::{Deflated, Stored};
    let header = cooked(CHUNK_PACKAGE, "World", &[]);
    let pak = [fixture::pak("Game/Content/Paks/A.pak", &[("Game/Content/A.uasset", &header)])];
    let obb = fixture::zip(Stored, &pak);
    vec![
        fixture::zip(Deflated, &pak),
        fixture::zip(Deflated, &[(r"Game\Content\A.uasset", &header)]),
        fixture::zip(Stored, &[("assets/main.obb.png", &obb)]),
        fixture::zip(
            Deflated,
            &[("a/assets/main.obb.png", &obb), ("b/assets/pakchunk1.pak", &pak[0].1)],
        ),
        include_bytes!("../../tests/fixtures/archives/info-zip-zip64.zip").to_vec(),
        obb,
    ]
}

pub(super) fn package() -> Seeds {
    let references = ["hard /Game/B", "soft /Game/C", "editor /Game/D"];
    let tags = [
        ("PrimaryAssetType", "Item"),
        ("PrimaryAssetName", "A"),
        ("AssetBundleData", "(Bundles=((BundleName=\"Menu\",BundleAssets=(/Game/C.C))))"),
    ];
    vec![
        cooked(CHUNK_PACKAGE, "World", &references),
        fixture::header(CHUNK_PACKAGE, "DataAsset", &references, &tags, false),
        package::write_properties::label(
            CHUNK_PACKAGE,
            &[("ChunkId", 2), ("Priority", 5)],
            true,
            &["/Game/B"],
        ),
        package::write_properties::game_feature(
            CHUNK_PACKAGE,
            &[["Map", "/Script/Engine.World", "/Maps"]],
        ),
    ]
}

fn zen_package() -> Vec<u8> {
    package::write::zen(CHUNK_PACKAGE, "/Script/Engine.World", &["/Game/B"])
}

pub(super) fn chunks() -> Seeds {
    let of = |version| {
        let header =
            TocWriter::new(version, "None").package(CHUNK_PACKAGE, &[], &["/Game/B"]).header();
        [zen_package(), header, iostore::write::script_objects(&["/Script/Engine.World"])]
            .join(SEPARATOR)
    };
    [3, 8].map(of).into()
}

pub(super) fn ue4_chunks() -> Seeds {
    let package = package::write::zen_ue4(CHUNK_PACKAGE, "/Script/Engine.World", &["/Game/B"]);
    let header = TocWriter::new(3, "None").package(CHUNK_PACKAGE, &[], &["/Game/B"]).header();
    let object = [&1_u32.to_le_bytes()[..], &[0; 32]].concat();
    vec![[package, header, object, b"\0\x05World".to_vec()].join(SEPARATOR)]
}

pub(super) fn pak_rules() -> Seeds {
    let rules = "[Out]\nbExcludeFromPaks=true\nPlatforms=\"Win64,iOS\"\n+Files=\".../Art/T_*.*\"\n+Files=Weapons/\n-Files=A\n\
                 [Moved]\nOverridePaks=pakchunk1\nTargets=Shipping\nbOnlyChunkedBuilds=true\n!Files\n.Files=M_Ston?.uasset\n";
    vec![rules.into()]
}

pub(super) fn manifest() -> Seeds {
    vec!["Game/Binaries/Game.exe\t2024-01-01T00:00:00\r\n\"Engine\\A b.dll\"\t1\r\n".into()]
}

pub(super) fn cook_metadata() -> Seeds {
    let plugins: [(&str, &[u16]); 3] = [("IKRig", &[1]), ("ControlRig", &[2]), ("RigVM", &[])];
    [true, false].map(|is_short| crate::format::cook_metadata::write(&plugins, is_short)).into()
}

pub(super) fn edited_file() -> Seeds {
    let project = "{\r\n\t\"Plugins\": [{ \"Name\": \"A\", \"Enabled\": true }, /* B */ {},]\r\n}";
    vec![project.into(), "\u{FEFF}[S]\r\nA=0\r\n!B=Clear\r\n+B=3\r\n[T]\r\n;A=1".into()]
}

pub(super) fn stated_length() -> Seeds {
    crate::format::stated_length::examples().into()
}

pub(super) fn source_code() -> Seeds {
    vec!["/* '\"' */ A(\"/Game/A.A\", '\"'); // B\nC(\"Class'/Engine/C.C'\\\"\");".into()]
}

pub(super) fn key_file() -> Seeds {
    let key = "AQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQE=";
    let json = format!(
        r#"{{"EncryptionKey": {{"Key": "{key}"}}, "SecondaryEncryptionKeys": [{{"Key": "{key}"}}]}}"#
    );
    vec![
        json.into(),
        format!("[S]\nEncryptionKey={key}\n+SecondaryEncryptionKeys=(Name=A,Key=\"{key}\")").into(),
    ]
}

pub(super) fn ini() -> Seeds {
    let written = r#"[/Script/Engine.AssetManagerSettings]
@PrimaryAssetTypesToScan=PrimaryAssetType
+PrimaryAssetTypesToScan=(PrimaryAssetType="Art",AssetBaseClass=Class'/Script/Engine.Texture', \
  Directories=((Path="/Game/Art")),SpecificAssets=("/Game/Weapons/T_Rifle.T_Rifle"),bHasBlueprintClasses=False)
+DirectoriesToExclude=(Path="/Game/Weapons") ; a comment
+PrimaryAssetRules=(PrimaryAssetId="Map:/Game/Maps/Arena",Rules=(Priority=3,ChunkId=1,bApplyRecursively=False))
.CustomPrimaryAssetRules=(PrimaryAssetType=Map,FilterDirectory=(Path="/Game/Maps"),FilterString="Do",Rules=(ChunkId=2,CookRule=NeverCook))
-PrimaryAssetRules=(PrimaryAssetId="Map:/Game/Maps/Menu")
+PrimaryAssetIdRedirects=(Old="Weapon:Gun",New="Weapon:Rifle")
+PrimaryAssetTypeRedirects=(Old="Gun",New="Weapon")
+AssetPathRedirects=(Old="/Game/Old",New="/Game/Art/T_Logo")
bShouldGuessTypeAndNameInEditor=True
bOnlyCookProductionAssets=True
[/Script/UnrealEd.ProjectPackagingSettings]
bGenerateChunks=True
!MapsToCook=ClearArray
+MapsToCook=(FilePath="/Game/Maps/Menu")
+DirectoriesToAlwaysCook=(Path="/Game/Art")
+DirectoriesToNeverCook=(Path="Weapons")
[/Script/Game.Settings]
+Icons=(Name=Logo,Icon="Texture2D'/Game/Art/T_Logo.T_Logo'",Rules=(Priorty=1))
[/Script/UnrealEd.ChunkDependencyInfo]
+DependencyArray=(ChunkID=2,ParentChunkID=1)
"#;
    let cooked = "[UsedSettings]\nWindows.Game:/Script/Engine.AssetManagerSettings:PrimaryAssetTypesToScan:0=\
                  (PrimaryAssetType=\"Map\",AssetBaseClass=/Script/Engine.World,Directories=((Path=\"/Game\")))\n";
    vec![written.into(), cooked.into(), utf16(&fixture::shooter().ini)]
}

fn utf16(text: &str) -> Vec<u8> {
    utf16_bytes(&format!("\u{FEFF}{text}"))
}

pub(super) fn shaders() -> Seeds {
    use crate::format::shader::write::{self, ShaderDraft};
    let [shared, first, second] =
        [1, 2, 3].map(|number| ShaderDraft { number, stage: number as u8, bytes: 9 });
    let maps = [vec![shared, first], vec![shared, second]];
    let info = write::asset_info(
        maps.iter().zip(["/Game/Art/T_Logo", "C:/Game/Content/Weapons/T_Rifle.uasset"]),
    );
    let keys = write::stable_keys(&[
        (shared, ["/Game/Art/T_Logo", "VS", "Num", "null"]),
        (first, ["/Game/Art/T_Logo", "PS", "Low", "Local"]),
    ]);
    let (tables, code) = write::library_tables(&maps);
    let metal =
        [&b"\x03\0\0\0SF\0\x01\0\0\0\x01\0\0\0"[..], &tables[4..], &(code as u32).to_le_bytes()]
            .concat();
    let with_code = |tables: Vec<u8>| [tables, vec![7; code]].concat();
    let libraries = [with_code(tables), write::iostore_library(&maps).0, with_code(metal)];
    libraries
        .map(|library| {
            [library, info.clone(), keys.clone(), write::inline_map(&maps[0])].join(SEPARATOR)
        })
        .into()
}

pub(super) fn snapshot() -> Seeds {
    let of = |version| {
        encoded_sections(&varied(version).open(Mode::Auto), "Game").unwrap().join(SEPARATOR)
    };
    let frozen = crate::snapshot::version_1::unseal(include_bytes!(
        "../../tests/fixtures/snapshot-v1.cookscope"
    ));
    vec![of(7), of(24), frozen.join(SEPARATOR)]
}

pub(super) fn document() -> Seeds {
    let descriptor = r#"{"EnabledByDefault": true, "CanContainContent": true, // a comment
"Plugins": [{"Name": "A", "Enabled": true},], "AdditionalPluginDirectories": ["../More"],
"Contents": [{"File": "../../../Game/Plugins/B/B.uplugin", "Descriptor": {"CanContainContent": true}}]}"#;
    vec![
        include_bytes!("../../tests/fixtures/what-if-v1.json").into(),
        include_bytes!("../../tests/fixtures/what-if-v2.json").into(),
        include_bytes!("../../tests/fixtures/budget-v1.toml").into(),
        br#"total = { warn = "1 MB", max = "9 MB", warn_growth = "1%" }"#.into(),
        descriptor.into(),
        utf16(descriptor),
    ]
}

pub(super) fn text() -> Seeds {
    let texts = [
        "class:Texture2D,World size >= 1.5 MB -Engine \"two words\" tag:Dimensions>64x64 chunk:1 rule=AlwaysCook",
        "Texture2D'/Game/Art/T_Logo.T_Logo_C:Sub'",
        "Weapon:Rifle",
        "Unmount \"a b.pak\"",
        "0xA7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7",
        #[cfg(feature = "download")]
        "$NUM_ENTRIES = 1\n$BUILD_ID = B\na.pak\t10\tSHA1:0123456789012345678901234567890123456789\t1\t/W/a.pak\n",
    ];
    texts.map(Into::into).into()
}
