//! The thumbnails of one build. Views ask for those that they draw; one thread decodes what is missing,
//! and a cache of bounded size keeps the results.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use egui::load::SizedTexture;
use egui::{ColorImage, Context, TextureHandle};
use foldhash::HashMap;
use parking_lot::Mutex;

use crate::registry::PackageId;
use crate::ui::kit::{Workers, pictures};

const MAX_BYTES: usize = 64 << 20;
/// What an entry counts for beside its pixels, so that those without a picture are bounded too.
const ENTRY_BYTES: usize = 1 << 10;
/// The sides at which thumbnails are decoded, in pixels.
const SIDES: [usize; 4] = [32, 64, 128, 256];

/// A package, and one of [`SIDES`].
type Key = (PackageId, usize);

struct Entry {
    /// `None` if the package has no picture, or none that can be read. The details panel says which.
    texture: Option<TextureHandle>,
    last_frame: u64,
}

impl Entry {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + self.texture.as_ref().map_or(0, TextureHandle::byte_size)
    }
}

#[derive(Default)]
struct Cache {
    entries: HashMap<Key, Entry>,
    bytes: usize,
    frame: u64,
    /// What this frame asked for and did not get.
    missed: Vec<Key>,
}

/// What the window and the decoding thread share.
#[derive(Default)]
struct Queue {
    waiting: VecDeque<Key>,
    decoding: Option<Key>,
    decoded: Vec<(Key, Option<ColorImage>)>,
    has_thread: bool,
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    cache: RefCell<Cache>,
    queue: Arc<Mutex<Queue>>,
}

impl Cache {
    fn touch(&mut self, key: Key) -> Option<Option<SizedTexture>> {
        let entry = self.entries.get_mut(&key)?;
        entry.last_frame = self.frame;
        Some(entry.texture.as_ref().map(SizedTexture::from_handle))
    }

    /// Drops the entries that were drawn longest ago, down to three quarters so that this is seldom done.
    /// Those on the screen stay, or they would be decoded without end.
    fn trim(&mut self, max_bytes: usize) {
        if self.bytes <= max_bytes {
            return;
        }
        let mut by_age =
            Vec::from_iter(self.entries.iter().map(|(&key, entry)| (entry.last_frame, key)));
        by_age.sort_unstable();
        for (last_frame, key) in by_age {
            if self.bytes <= max_bytes / 4 * 3 || last_frame == self.frame {
                break;
            }
            self.bytes -= self.entries.remove(&key).map_or(0, |entry| entry.bytes());
        }
    }
}

impl Thumbnails {
    pub fn get(&self, package: PackageId, pixels: usize) -> Option<SizedTexture> {
        let cache = &mut *self.cache.borrow_mut();
        let side = pixels.next_power_of_two().clamp(SIDES[0], SIDES[SIDES.len() - 1]);
        cache.touch((package, side)).unwrap_or_else(|| {
            cache.missed.push((package, side));
            // While a view zooms, another size stands in.
            SIDES.into_iter().rev().find_map(|side| cache.touch((package, side))?)
        })
    }

    /// Takes in what was decoded, and replaces the waiting requests by this frame's. `decoder` is called
    /// only if a thread has to start.
    pub fn end_frame<D>(&self, context: &Context, workers: &Workers, decoder: impl FnOnce() -> D)
    where
        D: Fn(PackageId, usize) -> Option<ColorImage> + Send + 'static,
    {
        let (cache, mut queue) = (&mut *self.cache.borrow_mut(), self.queue.lock());
        for (key, image) in queue.decoded.drain(..) {
            let texture =
                image.map(|image| context.load_texture("thumbnail", image, pictures::FILTER));
            if texture.is_some() {
                context.request_repaint();
            }
            let entry = Entry { texture, last_frame: cache.frame };
            cache.bytes += entry.bytes();
            cache.bytes -= cache.entries.insert(key, entry).map_or(0, |old| old.bytes());
        }
        let decoding = queue.decoding;
        let is_needed = |key: &Key| !cache.entries.contains_key(key) && Some(*key) != decoding;
        queue.waiting = cache.missed.drain(..).filter(is_needed).collect();
        cache.trim(MAX_BYTES);
        cache.frame += 1;
        if !queue.waiting.is_empty() && !std::mem::replace(&mut queue.has_thread, true) {
            let (queue, context, decode) = (self.queue.clone(), context.clone(), decoder());
            workers.detach(move || drain(&queue, &context, decode));
        }
    }

    /// How many pictures the last frame drew.
    #[cfg(any(test, feature = "bench"))]
    pub fn drawn(&self) -> usize {
        let cache = self.cache.borrow();
        let was_drawn =
            |entry: &&Entry| entry.texture.is_some() && entry.last_frame + 1 == cache.frame;
        cache.entries.values().filter(was_drawn).count()
    }
}

fn drain(
    queue: &Mutex<Queue>,
    context: &Context,
    decode: impl Fn(PackageId, usize) -> Option<ColorImage>,
) {
    let mut done = None;
    loop {
        let mut shared = queue.lock();
        shared.decoded.extend(done);
        shared.decoding = shared.waiting.pop_front();
        let Some(key @ (package, side)) = shared.decoding else {
            shared.has_thread = false;
            return;
        };
        drop(shared);
        context.request_repaint();
        // A fault in one package must not end the thumbnails of all the others.
        done = Some((key, crate::contain::panics(|| decode(package, side)).flatten()));
    }
}

impl Drop for Thumbnails {
    fn drop(&mut self) {
        self.queue.lock().waiting.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    fn image(side: usize) -> Option<ColorImage> {
        Some(ColorImage::filled([side, side], egui::Color32::RED))
    }

    fn wait_for(workers: &Workers) {
        while workers.is_busy() {
            std::thread::yield_now();
        }
    }

    #[test]
    fn requests_that_left_the_screen_are_dropped() {
        let (context, thumbnails) = (Context::default(), Thumbnails::default());
        let workers = Workers::new(&context);
        let ((report, started), (release, gate)) = (mpsc::channel(), mpsc::channel::<()>());
        let decode = move |package: PackageId, side| {
            report.send(package.0).unwrap();
            let _ = gate.recv();
            image(side)
        };
        (0..5).for_each(|package| assert!(thumbnails.get(PackageId(package), 20).is_none()));
        thumbnails.end_frame(&context, &workers, || decode);
        assert_eq!(started.recv(), Ok(0));

        [0, 4, 9].into_iter().for_each(|package| _ = thumbnails.get(PackageId(package), 20));
        thumbnails.end_frame(&context, &workers, || |_, _| None);
        drop(release);
        assert_eq!(Vec::from_iter(started), [4, 9]);

        thumbnails.end_frame(&context, &workers, || |_, _| None);
        assert_eq!(thumbnails.get(PackageId(9), 20).unwrap().size.x, 32.0);
        assert_eq!(thumbnails.get(PackageId(9), 200).unwrap().size.x, 32.0);
    }

    #[test]
    fn the_cache_is_bounded_and_keeps_what_is_on_the_screen() {
        let (context, thumbnails) = (Context::default(), Thumbnails::default());
        let workers = Workers::new(&context);
        // Each takes a quarter of a MiB, so these are more than fit.
        for package in 1..300 {
            [0, package]
                .into_iter()
                .for_each(|package| _ = thumbnails.get(PackageId(package), 256));
            thumbnails.end_frame(&context, &workers, || |_, side| image(side));
            wait_for(&workers);
            let held: usize = thumbnails.cache.borrow().entries.values().map(Entry::bytes).sum();
            assert!(held <= MAX_BYTES);
        }
        let is_kept = |package| thumbnails.get(PackageId(package), 256).is_some();
        assert_eq!([0, 1, 298].map(is_kept), [true, false, true]);
    }
}
