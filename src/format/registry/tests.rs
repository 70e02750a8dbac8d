//! Tests of the reader. Real files are checked in `tests/corpus.rs`.

use bytes::Bytes;

use super::write::{EdgeDraft, NodeDraft};
use super::*;
use crate::audit::Summary;
use crate::fixture::{self, Cook, HARD, SOFT};
use crate::manage::Mode;
use crate::registry::Registry;

/// The shooter, with everything that is stored differently from one version to the next.
pub(crate) fn varied(version: u32) -> Cook {
    let mut cook = fixture::shooter();
    cook.version = Version(version);
    cook.add("/Game/日本/Rock_7", "PrimaryAssetLabel", 5)
        .tag("Note_2", "é中")
        .bundle("Menu", "T_Logo Arena");
    cook.draft.records.last_mut().unwrap().cooked_hash = Some([7; 16]);
    let to =
        NodeDraft::Searchable(["/Script/GameplayTags", "GameplayTag", "A.B"].map(str::to_owned));
    cook.draft.edges.push(EdgeDraft {
        from: NodeDraft::Package("/Game/Maps/Menu".into()),
        to,
        flags: 0,
    });
    cook
}

#[test]
fn every_version_reads_back() {
    for version in 4..=24 {
        let build = varied(version).open(Mode::Recorded);
        let (registry, summary) = (build.registry(), Summary::of(&build));
        assert_eq!(
            (summary.packages, summary.cooked.number()),
            (14, Some(2152 * 1024 + 5)),
            "v{version}"
        );
        assert_eq!(
            [summary.edges.hard, summary.edges.soft, summary.edges.name, summary.edges.manage],
            [9, 2, 1, 15],
            "v{version}"
        );
        let rock = registry.find("/game/日本/ROCK_7").unwrap();
        assert!(
            registry
                .main_asset(rock)
                .unwrap()
                .tags()
                .any(|tag| tag == ("Note_2".into(), "é中".into())),
            "v{version}"
        );
        assert_eq!(
            registry.bundles(rock)[0].paths,
            ["/Game/Art/T_Logo.T_Logo", "/Game/Maps/Arena.Arena"],
            "v{version}"
        );
        assert_eq!(registry.cooked_hash(rock), (version >= 6).then_some([7; 16]));
        assert_eq!(build.warnings(), [], "v{version}");
    }
}

#[test]
fn a_runtime_file_without_outer_paths_is_read_with_or_without_the_flag() {
    for version in [15, 16] {
        let registry =
            Registry::load(&&varied(version).draft.encode(Version(version), true)[..]).unwrap();
        assert_eq!(registry.packages().len(), 14);
    }
}

/// A file put together word by word from the layout, apart from the writer.
struct Words(Vec<u8>);

impl Words {
    fn start(version: u32, names: &[&str]) -> Self {
        let mut file = Self(version::MAGIC.to_vec());
        file.words(&[version]).words(if version >= 16 { &[0] } else { &[] });
        file.words(&[names.len() as u32, names.concat().len() as u32, 0, 0]).bytes(&vec![
            0;
            names
                .len()
                * 8
        ]);
        for name in names {
            file.bytes(&[0, name.len() as u8]);
        }
        file.bytes(names.concat().as_bytes());
        file
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn words(&mut self, words: &[u32]) -> &mut Self {
        self.bytes(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }

    fn with_graph(&mut self, graph: &[u8]) -> Bytes {
        self.words(&[graph.len() as u32, 0]).bytes(graph).words(&[0]).0.clone().into()
    }
}

fn tag_values(file: &Bytes) -> Vec<String> {
    let file = read(file).unwrap();
    file.tags
        .pairs(file.assets.rows[0].tags)
        .map(|(_, value)| file.tags.decode(value, &file.names).into_owned())
        .collect()
}

pub(crate) fn each_kind_of_tag() -> Bytes {
    let mut file = Words::start(21, &["None", "/Game/A", "A", "/Script/Engine", "Class", "Key"]);
    file.words(&[0x1234_5679, 1, 1, 1, 1, 1, 1, 1, 3, 2, 7, 0, 6]);
    file.words(&[2]).bytes("é".as_bytes());
    file.words(&[2, 1 << 31 | 2, 4]).words(&[3, 4, 2, 1]).words(&[0, 0, 0, 1 << 31 | 1, 1]);
    file.words(&[0, 0]).bytes(b"\xfca\0").bytes(&[0x2d, 0x4e, 0, 0]);
    file.words(&[5, 0, 5, 1, 5, 2, 5, 3, 5, 4, 5, 5, 5, 6, 0x8765_4321]);
    file.words(&[1, 0, 3, 4, 1, 2, 0, 0, 0x8000_0007, 0, 0, 0]);
    file.with_graph(&[0; 4])
}

#[test]
fn each_kind_of_tag_value_is_decoded() {
    let expected = ["üa", "中", "A", "A_3", "/Script/Engine.Class'/Game/A.A'", "/Game/A_0", "é"];
    assert_eq!(tag_values(&each_kind_of_tag()), expected);
}

pub(crate) fn older_tag_store() -> Bytes {
    let mut file = Words::start(8, &["None", "/Game/A", "A"]);
    file.words(&[0x1234_5678, 1, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0])
        .words(&[2])
        .words(&[3])
        .bytes(b"hi\0");
    file.words(&[2, 2, 2, 6, 0x8765_4321]).words(&[1, 0, 0, 2, 1, 2, 0, 0x8000_0002, 0, 0, 0]);
    file.with_graph(&[0; 4])
}

#[test]
fn the_older_store_keeps_its_texts_after_the_names() {
    assert_eq!(tag_values(&older_tag_store()), ["A", "hi"]);
}

#[test]
fn edge_codes_cross_word_boundaries_and_stand_for_several_references() {
    let mut file = Words::start(22, &["/Game/A"]);
    file.words(&[0x1234_5679]).words(&[0; 12]).words(&[0x8765_4321, 0]);
    let codes: u64 =
        [0_u64, 7, 8, 11, 13, 16, 18].iter().rev().fold(0, |bits, code| bits << 5 | code);
    let mut graph = Words(Vec::new());
    graph.words(&[1]).bytes(&[1]).words(&[0, 7]).words(&[0; 7]).bytes(&codes.to_le_bytes());
    graph.words(&[0, 3, 0, 0, 0, 0b100_010_001, 0]);
    let file = file.with_graph(&graph.0);

    let flags = |kind| {
        let mut flags = Vec::new();
        read(&file).unwrap().nodes.visit(0, kind, |_, edge| flags.push(edge)).unwrap();
        flags
    };
    // Code 8 is hard in the editor and soft in the game, so it lacks the 8 of HARD_IN_GAME.
    assert_eq!(flags(EdgeKind::Package), [0, 15, 3, 6, 15, 7, 15]);
    assert_eq!(flags(EdgeKind::Manage), [1, 2, 3]);
}

#[test]
fn other_files_are_refused_by_what_they_are() {
    let with_version = |version: u32| [&version::MAGIC[..], &version.to_le_bytes()].concat();
    for (bytes, cause) in [
        (Vec::new(), "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "git lfs pull"),
        (with_version(3), "4.16 or older"),
        (with_version(25), "version 25"),
        (version::MAGIC[..9].to_vec(), "offset 9"),
        (b"PK\x03\x04".to_vec(), "not a cooked asset registry"),
    ] {
        let message = read(&Bytes::from(bytes)).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_cut_at_any_length_is_an_error_with_an_offset() {
    for version in [4, 7, 8, 17, 24] {
        let intact = Bytes::from(varied(version).bytes());
        for length in 1..intact.len() {
            let error = Registry::load(&intact.slice(..length)).err();
            assert!(
                error.is_some_and(|error| error.offset().is_some()),
                "v{version} cut at {length}"
            );
        }
    }
}

#[test]
fn names_that_differ_in_case_are_one_package_and_repeated_edges_count_once() {
    let mut cook = Cook::new("");
    cook.add("/Game/A", "Blueprint", 1).add("/Game/B", "Texture2D", 1);
    cook.edges("A", SOFT, "B B").edges("/GAME/a", HARD, "/game/b");
    let edges = Summary::of(&cook.open(Mode::Auto)).edges;
    assert_eq!((edges.hard, edges.soft), (1, 0));
}

#[test]
fn bytes_after_the_last_section_are_reported() {
    let mut files = fixture::shooter().files("Windows");
    files[2].1.extend([0; 3]);
    let build = fixture::opened(files);
    assert!(build.warnings()[0].to_string().contains("last 3 bytes"));
}
