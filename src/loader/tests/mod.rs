//! Tests of the loader. A gated source lets each read through by hand, so none of them sleeps.

mod assets;
mod handles;
mod memory;
mod stress;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use super::*;
use crate::{Error, Result};

#[derive(Default)]
struct Gate {
    /// By short name: the imports of each package. One that starts with `>` is a redirector's target.
    packages: HashMap<String, Vec<String>>,
    started: Vec<String>,
    /// How many reads in all may finish.
    allowed: usize,
}

/// Packages under `/Game` of 10 bytes each. One named `Bad…` is damaged.
#[derive(Clone, Default)]
struct Gated(Arc<(Mutex<Gate>, Condvar)>);

fn long(name: &str) -> String {
    format!("/Game/{name}")
}

fn short(name: &str) -> &str {
    name.rsplit(['/', '.']).next().unwrap()
}

fn paths(names: &str) -> Vec<SoftObjectPath> {
    names.split(' ').map(|name| SoftObjectPath::new(&long(name))).collect()
}

impl Gated {
    /// Such as `A:B,C B C`.
    fn closed(packages: &str) -> Self {
        let source = Self::default();
        packages.split(' ').for_each(|package| source.add(package));
        source
    }

    fn add(&self, package: &str) {
        let (name, imports) = package.split_once(':').unwrap_or((package, ""));
        let imports = imports.split_terminator(',').map(str::to_owned).collect();
        self.0.0.lock().packages.insert(name.to_owned(), imports);
    }

    fn allow(&self, reads: usize) -> &Self {
        let mut gate = self.0.0.lock();
        gate.allowed = gate.allowed.saturating_add(reads);
        self.0.1.notify_all();
        self
    }

    fn open(&self) -> &Self {
        self.allow(usize::MAX)
    }

    /// The reads that have begun, once there are at least so many.
    fn started(&self, count: usize) -> String {
        let mut gate = self.0.0.lock();
        self.0.1.wait_while(&mut gate, |gate| gate.started.len() < count);
        gate.started.join(" ")
    }

    /// With one worker.
    fn manager(&self) -> StreamableManager {
        StreamableManager::new(self.clone(), 1)
    }
}

impl PackageSource for Gated {
    fn read(&self, package: &str) -> Result<Option<Package>> {
        let (mut gate, name) = (self.0.0.lock(), short(package));
        gate.started.push(name.to_owned());
        let number = gate.started.len();
        self.0.1.notify_all();
        self.0.1.wait_while(&mut gate, |gate| gate.allowed < number);
        if name.starts_with("Bad") {
            return Err(Error::Refused {
                path: format!("{name}.uasset"),
                cause: "damaged".to_owned(),
            });
        }
        Ok(gate.packages.get(name).map(|imports| Package {
            assets: vec![PackageAsset { name: name.to_owned(), class: "Texture2D".to_owned() }],
            imports: imports.iter().map(|import| long(import.trim_start_matches('>'))).collect(),
            redirect: imports.first().and_then(|first| first.strip_prefix('>')).map(long),
            ..Package::new(package, vec![0; 10])
        }))
    }

    fn has(&self, package: &str) -> bool {
        self.0.0.lock().packages.contains_key(short(package))
    }
}

/// What callbacks have said.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn say(&self, words: impl ToString) {
        self.0.lock().push(words.to_string());
    }

    /// Says `name` on completion, and `!name` on cancellation.
    fn options(&self, name: &'static str) -> LoadOptions {
        let (done, cancelled) = (self.clone(), self.clone());
        LoadOptions::new()
            .on_complete(move |_| done.say(name))
            .on_cancel(move |_| cancelled.say(format!("!{name}")))
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock()).join(" ")
    }

    fn tick(&self, manager: &StreamableManager) -> String {
        manager.tick();
        self.take()
    }
}

fn ask(manager: &StreamableManager, names: &str, options: LoadOptions) -> Handle {
    manager.request(paths(names), options).unwrap()
}

/// Sorted.
fn resident(manager: &StreamableManager) -> String {
    let packages = manager.residency().packages;
    let mut names: Vec<&str> = packages.iter().map(|package| short(&package.name)).collect();
    names.sort_unstable();
    names.join(" ")
}
