//! Notices when a file of the open build changes on disk. It wakes the window only then.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::Build;
use crate::mount::Mount;

const INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Watch {
    changed: Arc<OnceLock<String>>,
    /// Dropping it ends the thread.
    _alive: mpsc::Sender<()>,
}

impl Watch {
    pub fn start(context: &egui::Context, build: &Build) -> Self {
        let (changed, (_alive, dropped)) = (Arc::new(OnceLock::new()), mpsc::channel());
        let containers = build.mounts().mounts().iter().filter_map(Mount::index_file);
        let files = Vec::from_iter(build.content.own_file.iter().chain(containers).cloned());
        let (found, context) = (changed.clone(), context.clone());
        std::thread::spawn(move || {
            while dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if let Some(file) = files.iter().find(|file| file.has_changed()) {
                    found.get_or_init(|| file.name());
                    return context.request_repaint();
                }
            }
        });
        Self { changed, _alive }
    }

    /// The first file that was replaced, cut or removed.
    pub fn changed(&self) -> Option<&str> {
        self.changed.get().map(String::as_str)
    }
}
