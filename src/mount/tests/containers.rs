//! Every version, method and cipher, and what damage does. Real files are in `tests/containers.rs`.

use std::io::{Seek, Write};

use super::*;
use crate::fixture::{KEY, sealed_pak};
use crate::format::iostore::write::TocWriter;
use crate::format::pak::Version;
use crate::format::pak::write::{Encryption as Sealing, PakWriter};

fn content(length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| random.u8(b'a'..b'e')).collect()
}

fn keyed(keys: &[[u8; 32]]) -> MountOptions {
    MountOptions { keys: keys.iter().map(|&key| key.into()).collect(), ..MountOptions::default() }
}

/// Mounts the first of `files`.
fn mounted(files: Files, options: &MountOptions) -> crate::Result<MountEngine> {
    let first = format!("memory/{}", files[0].0);
    let mut engine = MountEngine::before_mounting(
        &FileSystem::new(MemorySource::new("memory", files)),
        None,
        "Game",
        "Windows",
        options,
    );
    engine.mount(first, None, None).map(|()| engine)
}

fn sealing(counter_mode: bool, index: bool) -> Option<Sealing> {
    Some(Sealing { key: KEY.into(), counter_mode, index })
}

fn assert_reads(engine: &MountEngine, path: &str, expected: &[u8], case: &str) {
    let file = engine.open(path).unwrap_or_else(|error| panic!("{case}: {error}"));
    assert!(file.read().unwrap_or_else(|error| panic!("{case}: {error}")) == expected, "{case}");
    for (start, end) in [(0, 1), (4090, 4100), (65_530, 131_080), (7, 7), (140_000, 999_999)] {
        let within = &expected[start.min(expected.len())..end.min(expected.len())];
        assert!(file.read_range(start as u64..end as u64).unwrap() == within, "{case} {start}");
    }
}

#[test]
fn every_pak_version_reads_with_every_method_and_cipher_that_it_has() {
    let files = [("Game/Empty.txt", 0), ("Game/Small.txt", 100), ("Game/Écran/日本.bin", 140_003)]
        .map(|(path, length)| (path, content(length)));
    for version in (1..=15).map(Version::new).chain([Version { number: 8, narrow_method: true }]) {
        let methods =
            &["None", "Zlib", "Gzip", "Zstd", "LZ4"][..if version.number >= 8 { 5 } else { 3 }];
        let ciphers = [
            (1, None),
            (3, sealing(false, false)),
            (4, sealing(false, true)),
            (15, sealing(true, true)),
        ];
        for (method, (_, encryption)) in methods.iter().flat_map(|method| {
            ciphers
                .iter()
                .filter(|cipher| version.number >= cipher.0)
                .map(move |cipher| (method, cipher))
        }) {
            let mut writer = PakWriter::new(version, method);
            writer.encryption.clone_from(encryption);
            files.iter().for_each(|(path, content)| _ = writer.add(path, content));
            let engine = mounted(
                vec![("A.pak".to_owned(), writer.finish("../../../"))],
                &keyed(&[[1; 32], KEY]),
            )
            .unwrap();
            let (mount, case) =
                (&engine.mounts()[0], format!("{version:?} {method} {}", encryption.is_some()));
            files.iter().for_each(|(path, content)| assert_reads(&engine, path, content, &case));
            assert_eq!(
                (mount.version(), mount.encryption().is_some(), mount.byte_split().padding),
                (Some(version.number), encryption.is_some(), 0),
                "{case}"
            );
            assert_eq!(engine.open("GAME/small.TXT").unwrap().method(), *method);
        }
    }
}

#[test]
fn every_toc_version_reads_across_partitions_and_ciphers() {
    let big = content(140_003);
    for version in 1..=10 {
        let ciphers = [(1, None), (1, sealing(false, true)), (10, sealing(true, true))];
        for ((_, encryption), method) in ciphers
            .iter()
            .filter(|cipher| version >= cipher.0)
            .flat_map(|cipher| ["None", "Zlib", "LZ4"].map(|method| (cipher, method)))
        {
            let mut writer = TocWriter::new(version, method);
            (writer.encryption, writer.partition_size) =
                (encryption.clone(), if version >= 3 { 20_000 } else { u64::MAX });
            writer.package("/Game/Small", b"small", &[]).package("/Game/Maps/Big", &big, &[]);
            let files = writer.finish("A", "../../../Game/Content/");
            let on_disk: usize = files.iter().map(|file| file.1.len()).sum();
            assert_eq!(files.len() > 2, version >= 3);
            let engine = mounted(files, &keyed(&[[1; 32], KEY])).unwrap();
            // The first version has no names, so the package is found by its id.
            assert_reads(
                &engine,
                if version == 1 { "/Game/Maps/Big" } else { "Game/Content/Maps/Big.uasset" },
                &big,
                &format!("{version} {method}"),
            );
            let split = engine.mounts()[0].byte_split();
            assert_eq!((split.total(), split.padding, split.other), (on_disk as u64, 0, 0));
        }
    }
}

#[test]
fn a_file_beyond_4_gib_is_found_and_mounting_reads_only_the_index() {
    const FAR: u64 = 5 << 30;
    for (version, method) in [(4, "Zlib"), (11, "None"), (15, "Zlib")] {
        let mut writer = PakWriter::new(Version::new(version), method);
        writer.base = FAR;
        let mut file = tempfile::Builder::new().suffix(".pak").tempfile().unwrap();
        file.seek(std::io::SeekFrom::Start(FAR)).unwrap();
        file.write_all(&writer.add("Game/Far.txt", b"far away").finish("../../../")).unwrap();
        let mut engine = MountEngine::new("Game", &MountOptions::default());
        engine.mount(file.path(), None, None).unwrap();
        assert_eq!(engine.open("Game/Far.txt").unwrap().read().unwrap(), b"far away");
        assert_eq!(engine.mounts()[0].byte_split().padding, FAR);
    }
}

#[test]
fn a_file_larger_than_4_gib_is_read_by_range() {
    const SIZE: u64 = (4 << 30) + 5;
    let record = [&[0; 8][..], &SIZE.to_le_bytes(), &SIZE.to_le_bytes(), &[0; 29]].concat();
    let index = [&b"\x0a\0\0\0../../../\0\x01\0\0\0\x04\0\0\0Big\0"[..], &record].concat();
    let footer = [
        &b"\xE1\x12\x6F\x5A\x03\0\0\0"[..],
        &(53 + SIZE).to_le_bytes(),
        &(index.len() as u64).to_le_bytes(),
        &[0; 20],
    ]
    .concat();
    let mut file = tempfile::Builder::new().suffix(".pak").tempfile().unwrap();
    file.write_all(&record).unwrap();
    file.seek(std::io::SeekFrom::Start(53 + SIZE - 3)).unwrap();
    file.write_all(&[&b"end"[..], &index, &footer].concat()).unwrap();

    let mut engine = MountEngine::new("Game", &MountOptions::default());
    engine.mount(file.path(), None, None).unwrap();
    let big = engine.open("Big").unwrap();
    assert_eq!((big.size(), big.read_range(SIZE - 4..SIZE).unwrap()), (SIZE, b"\0end".to_vec()));
    assert!(big.read().unwrap_err().to_string().contains("limit"));
}

#[test]
fn many_threads_read_one_container_at_once() {
    let data = content(300_000);
    let game = start_with(
        vec![sealed_pak("Game/Content/Paks/A.pak", &[("Game/Data.bin", data.clone())])],
        &keyed(&[KEY]),
    );
    std::thread::scope(|scope| {
        for start in (0..8).map(|thread| thread * 30_001) {
            let (engine, data) = (&game.engine, &data);
            scope.spawn(move || {
                (0..20).for_each(|_| {
                    assert!(
                        engine
                            .open("Game/Data.bin")
                            .unwrap()
                            .read_range(start as u64..start as u64 + 70_000)
                            .unwrap()
                            == data[start..start + 70_000]
                    )
                })
            });
        }
    });
}

#[test]
fn a_missing_or_wrong_key_says_so_whatever_is_encrypted() {
    for (method, index) in [("None", false), ("Zlib", false), ("None", true)] {
        let mut writer = PakWriter::new(Version::new(11), method);
        writer.encryption = sealing(false, index);
        let files =
            vec![("A.pak".to_owned(), writer.add("Game/A.ini", &content(99)).finish("../../../"))];
        for (keys, cause) in [(&[][..], "no key was given"), (&[[1; 32]], "the key is wrong")] {
            let error = mounted(files.clone(), &keyed(keys))
                .and_then(|engine| engine.open("Game/A.ini")?.read())
                .unwrap_err();
            assert_eq!(error.to_string(), format!("memory/A.pak is encrypted, and {cause}"));
        }
    }
}

#[test]
fn a_container_waits_for_its_key_and_then_mounts_as_a_new_one() {
    let mut game = start(vec![
        signed("Game/Content/Paks/A.pak"),
        sealed_pak("Game/Content/Paks/B.pak", &[("Game/Who.txt", b"B".to_vec())]),
    ]);
    assert!(game.names() == "A.pak" && game.warns("B.pak: encrypted"));
    assert_eq!([[1; 32], KEY].map(|key| game.engine.add_key(key.into())), [0, 1]);
    // At startup B would have come first, and won the tie.
    assert_eq!((game.who(), game.engine.warnings().len()), ("A.pak".to_owned(), 0));
    assert!(!format!("{:?}", game.engine).contains("167, 167"));
}

#[test]
fn a_toc_without_its_data_gives_names_and_sizes_and_names_what_is_missing() {
    let mut files = TocWriter::new(8, "Zlib")
        .package("/Game/A", &content(5000), &[])
        .finish("A", "../../../Game/Content/");
    files.truncate(1);
    let engine = mounted(files, &MountOptions::default()).unwrap();
    let file = engine.open("/Game/A").unwrap();
    assert_eq!((file.size(), engine.mounts()[0].disk_bytes()), (5000, None));
    assert!(file.read().unwrap_err().to_string().contains("memory/A.ucas, which is missing"));
    assert!(engine.warnings().join("\n").contains("no .pak of the same name"));
}

#[test]
fn unreadable_containers_are_refused_by_name_and_cause() {
    let intact =
        |version| PakWriter::new(Version::new(version), "None").add("A", b"a").finish("../../../");
    let changed = |mut bytes: Vec<u8>, from_end: usize, value: u8| {
        let at = bytes.len() - from_end;
        bytes[at] = value;
        bytes
    };
    for (name, bytes, cause) in [
        ("A.pak", changed(intact(9), 161, 1), "frozen index"),
        ("A.pak", changed(intact(11), 200, 99), "pak version 99"),
        ("A.pak", changed(intact(11), 230, 7), "does not match its hash"),
        ("A.pak", intact(11)[..100].to_vec(), "cut short"),
        ("A.pak", Vec::new(), "empty"),
        ("A.pak", b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "LFS"),
        ("A.utoc", intact(11), "not an IoStore table"),
        ("A.utoc", [&b"-==--==--==--==-\x63"[..], &[0; 127]].concat(), "TOC version 99"),
    ] {
        let message = mounted(vec![(name.to_owned(), bytes)], &MountOptions::default())
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(&format!("memory/{name}")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn one_bad_container_is_a_warning_and_the_rest_mount() {
    let bad = text("Game/Content/Paks/Bad.pak", "not a pak");
    let game = start(vec![signed("Game/Content/Paks/A.pak"), bad.clone()]);
    assert!(game.who() == "A.pak" && game.warns("Bad.pak: no pak footer"));
    let root = fixture::on_disk(vec![bad]);
    assert!(matches!(
        MountEngine::start(
            root.path().join("Game"),
            "Windows",
            &MountOptions::default(),
            &Progress::default()
        ),
        Err(Error::Format { .. })
    ));
}

#[test]
fn damaged_data_is_an_error_that_names_the_file() {
    for method in ["None", "Zlib", "LZ4"] {
        let pak = vec![(
            "A.pak".to_owned(),
            PakWriter::new(Version::new(11), method)
                .add("Game/Content/A.uasset", &content(900))
                .finish("../../../"),
        )];
        let store = TocWriter::new(8, method)
            .package("/Game/A", &content(900), &[])
            .finish("A", "../../../Game/Content/");
        for mut files in [pak, store] {
            files.last_mut().unwrap().1[150] ^= 0x10;
            let message = mounted(files, &MountOptions::default())
                .unwrap()
                .open("/Game/A")
                .unwrap()
                .read()
                .unwrap_err()
                .to_string();
            assert!(
                message.contains("A.uasset in memory/A.") && message.contains("damaged"),
                "{message}"
            );
        }
    }
}

#[test]
fn a_changed_or_cut_container_never_panics_or_gives_other_content() {
    let (mut random, data) = (fastrand::Rng::with_seed(9), content(5000));
    let paks = [3, 8, 11, 15].map(|version| {
        vec![(
            "A.pak".to_owned(),
            PakWriter::new(Version::new(version), "Zlib")
                .add("Game/Content/A.uasset", &data)
                .finish("../../../"),
        )]
    });
    let stores = [3, 8].map(|version| {
        TocWriter::new(version, "Zlib")
            .package("/Game/A", &data, &[])
            .finish("A", "../../../Game/Content/")
    });
    for intact in paks.iter().chain(&stores) {
        for round in 0..1500 {
            let mut files = intact.clone();
            let bytes = &mut files[0].1;
            let at = if round % 2 == 0 {
                random.usize(..bytes.len())
            } else {
                bytes.len() - 1 - random.usize(..bytes.len().min(400))
            };
            if round % 10 == 0 {
                bytes.truncate(at)
            } else {
                bytes[at] = [0, 0xFF, random.u8(..)][round % 3]
            }
            let Ok(engine) = mounted(files, &MountOptions::default()) else { continue };
            engine.mounts()[0].byte_split();
            let read = engine
                .listing()
                .files()
                .filter_map(|file| file.winner()?.read().ok())
                .filter(|bytes| bytes.len() == data.len())
                .collect::<Vec<_>>();
            assert!(read.iter().all(|bytes| *bytes == data));
        }
    }
}

#[test]
fn the_byte_split_tells_packages_shaders_other_files_indexes_and_padding_apart() {
    let mut writer = PakWriter::new(Version::new(11), "None");
    writer.alignment = 2048;
    writer
        .add("G/A.uasset", &[0; 1000])
        .add("G/A.m.ubulk", &[0; 500])
        .add("G/S.ushaderbytecode", &[0; 700])
        .add("Engine/GlobalShaderCache-SM5.bin", &[0; 7]);
    let bytes = writer.add("G/A.ini", &[0; 30]).finish("../../../");
    let size = bytes.len() as u64;
    // Each file has a record of 53 bytes. The third would straddle 2,048, and moves up from 1,606.
    let expected =
        ByteSplit { packages: 1606, shaders: 813, other: 83, padding: 442, indexes: size - 2944 };
    assert_eq!(
        mounted(vec![("A.pak".to_owned(), bytes)], &MountOptions::default()).unwrap().mounts()[0]
            .byte_split(),
        expected
    );
}
