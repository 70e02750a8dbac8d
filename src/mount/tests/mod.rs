//! Tests of the mount engine, on small games that are written to disk.

mod containers;
mod extraction;
mod game;
mod order;

use tempfile::TempDir;

use super::*;
use crate::fixture::{self, Files, pak};
use crate::{Error, Progress};

/// A game called `Game` in a temporary root.
struct Game {
    root: TempDir,
    engine: MountEngine,
}

fn start_with(files: Files, options: &MountOptions) -> Game {
    let root = fixture::on_disk(files);
    std::fs::create_dir_all(root.path().join("Game")).unwrap();
    let engine =
        MountEngine::start(root.path().join("Game"), "Windows", options, &Progress::default())
            .unwrap();
    Game { root, engine }
}

fn start(files: Files) -> Game {
    start_with(files, &MountOptions::default())
}

fn text(path: &str, content: &str) -> (String, Vec<u8>) {
    (path.to_owned(), content.into())
}

/// A pak whose one file, `Game/Who.txt`, holds the pak's own name.
fn signed(path: &str) -> (String, Vec<u8>) {
    pak(path, &[("Game/Who.txt", path::file_name(path))])
}

impl Game {
    fn mount(&mut self, file: &str, priority: Option<i32>) {
        self.engine.mount(self.root.path().join(file), priority, None).unwrap();
    }

    fn read(&self, file: &str) -> Option<String> {
        let found =
            self.engine.find(file).map(|file| String::from_utf8(file.read().unwrap()).unwrap());
        // A listing must pick the same winner as a lookup.
        let listing = self.engine.listing();
        if let Some(listed) = listing
            .files()
            .find(|listed| listed.label() == file)
            .filter(|_| !self.engine.options.loose_first)
        {
            assert_eq!(
                listed.winner().map(|file| String::from_utf8(file.read().unwrap()).unwrap()),
                found
            );
        }
        found
    }

    fn who(&self) -> String {
        self.read("Game/Who.txt").unwrap()
    }

    fn names(&self) -> String {
        self.engine.mounts().iter().map(Mount::name).collect::<Vec<_>>().join(" ")
    }

    fn warns(&self, words: &str) -> bool {
        self.engine.warnings().iter().any(|warning| warning.contains(words))
    }
}
