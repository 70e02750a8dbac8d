//! Scrolling a table of the sample's textures, with thumbnails and without.

use std::time::{Duration, Instant};

use cookscope::audit::Column;
use cookscope::bench::Window;

use crate::timing::median;

const FRAMES: usize = 201;
/// Three rows.
const POINTS_A_FRAME: f32 = 69.0;
/// Frames come at a screen's pace, or no thumbnail would be decoded in time to be drawn.
const FRAME: Duration = Duration::from_micros(16_667);

pub fn run() {
    let mut windows = [false, true].map(|shown| {
        let mut window = Window::new(None);
        window.show_thumbnails(shown);
        window.ask("name".parse::<Column>().unwrap(), "class:Texture2D", None);
        window.frame(Vec::new());
        window
    });
    assert_eq!(windows[0].thumbnails_drawn(), 0);
    assert!(windows[1].thumbnails_drawn() > 20);
    println!("\nThumbnails: {}, scrolled by 3 rows a frame", windows[1].rows());

    for (name, points) in [("decoding", -POINTS_A_FRAME), ("from the cache", POINTS_A_FRAME)] {
        let round = |_| {
            let start = Instant::now();
            let [without, with] = windows.each_mut().map(|window| window.wheel(points));
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
            [without * 1e3, with * 1e3, windows[1].thumbnails_drawn() as f64]
        };
        let rounds = Vec::from_iter((0..FRAMES).map(round));
        let [without, with, drawn] =
            [0, 1, 2].map(|at| median(rounds.iter().map(|round| round[at])));
        println!(
            "  {name:16} {with:5.2} ms with {drawn} thumbnails, {:4.2} x the {without:.2} ms without",
            with / without
        );
    }
}
