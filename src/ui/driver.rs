//! Drives the window without a screen, for the benchmarks.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, RawInput, Rect, ViewportId, pos2, vec2};

use super::state::action::LoaderCommand;
use crate::audit::{Column, GroupBy, Query, Source};
use crate::ui::Launch;
use crate::ui::shell::app::App;
use crate::ui::state::{Action, Choice, Command, Store, ViewId};
use crate::ui::views::VIEWS;

const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// The whole window at its first size, up to the triangles that a graphics card would get.
pub struct Window {
    context: egui::Context,
    app: App,
    time: f64,
    wants_repaint: bool,
}

impl Window {
    /// With no path, on the sample. It returns once the first frame is drawn.
    pub fn new(path: Option<&Path>) -> Self {
        let (context, launch) = (
            egui::Context::default(),
            Launch { path: path.map(Path::to_owned), ..Launch::default() },
        );
        let app = App::new(&context, Store::default(), launch);
        let mut window = Self { context, app, time: 0.0, wants_repaint: true };
        window.frame(vec![Event::PointerMoved(pos2(500.0, 400.0))]);
        window
    }

    /// Returns its seconds.
    pub fn frame(&mut self, events: Vec<Event>) -> f64 {
        self.time += FRAME_SECONDS;
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, super::FIRST_SIZE));
        let input = RawInput { screen_rect, time: Some(self.time), events, ..RawInput::default() };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.app.draw(ui));
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        output.textures_delta.clear();
        self.wants_repaint =
            output.viewport_output[&ViewportId::ROOT].repaint_delay < Duration::MAX;
        start.elapsed().as_secs_f64()
    }

    /// Draws until no more work starts. Returns the seconds that this took, and the longest frame.
    pub fn settle(&mut self) -> [f64; 2] {
        let (start, mut longest) = (Instant::now(), 0.0_f64);
        loop {
            while self.app.workers.is_busy() {
                std::thread::sleep(Duration::from_micros(300));
            }
            let started = self.app.workers.started();
            longest = longest.max(self.frame(Vec::new()));
            if self.app.workers.started() == started {
                return [start.elapsed().as_secs_f64(), longest];
            }
        }
    }

    /// Draws 60 frames a second while there is work, for at most `limit`. Returns as [`Self::settle`].
    pub fn draw_while_busy(&mut self, limit: Duration) -> [f64; 2] {
        let (start, mut longest) = (Instant::now(), 0.0_f64);
        loop {
            let (was_busy, started) = (self.app.workers.is_busy(), self.app.workers.started());
            longest = longest.max(self.frame(Vec::new()));
            if start.elapsed() >= limit || !was_busy && self.app.workers.started() == started {
                return [start.elapsed().as_secs_f64(), longest];
            }
            std::thread::sleep(Duration::from_secs_f64(FRAME_SECONDS));
        }
    }

    /// Presses Cancel, and returns the seconds until no task runs that the status bar shows.
    pub fn cancel(&mut self) -> f64 {
        let start = Instant::now();
        self.app.apply(&self.context, Command::Cancel.into());
        // An opening is let go of at once, so its thread is waited for.
        while self.app.workers.progress().is_some()
            || self.app.session.is_none() && self.app.workers.is_busy()
        {
            self.draw_while_busy(Duration::from_millis(1));
        }
        start.elapsed().as_secs_f64()
    }

    /// Goes to the Loader and loads the selection, without waiting for the load.
    pub fn start_loading(&mut self) {
        self.apply(Action::Show(ViewId::LOADER));
        self.app.apply(&self.context, Command::Loader(LoaderCommand::Load).into());
    }

    /// Presses F5, without waiting.
    pub fn start_reloading(&mut self) {
        self.app.apply(&self.context, Command::Reload.into());
    }

    /// Goes to Compare and gives it a baseline, without waiting for that.
    pub fn start_comparing(&mut self, project: &Path) {
        self.apply(Action::Show(ViewId::COMPARE));
        self.app.apply(&self.context, Action::SetBaseline(Choice::Path(project.to_owned())));
    }

    /// What the status bar says of the view.
    pub fn status(&self) -> String {
        self.app.views.get(self.app.place.view).status()
    }

    /// Whether a column has values only after a pass over the build's files.
    pub fn needs_files(column: &Column) -> bool {
        column.pass().is_some()
    }

    /// Whether it stops asking for frames within five seconds of its own time.
    pub fn falls_idle(&mut self) -> bool {
        (0..300).any(|_| {
            self.settle();
            !self.wants_repaint
        })
    }

    fn apply(&mut self, action: Action) {
        self.app.apply(&self.context, action);
        self.settle();
    }

    /// Lists every package, and selects the one with the most bytes.
    pub fn add_all(&mut self) {
        self.settle();
        self.apply(Command::AddAll.into());
        self.press(Modifiers::NONE, Key::Home);
    }

    /// Gives Compare its baseline.
    pub fn compare_with(&mut self, project: &Path) {
        self.apply(Action::SetBaseline(Choice::Path(project.to_owned())));
    }

    /// Returns the seconds until the work that this starts is done.
    pub fn show_column(&mut self, column: &Column) -> f64 {
        self.app.prefs.show_column(column, true);
        self.settle()[0]
    }

    /// Returns the seconds of the frame that takes the key.
    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> f64 {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        let seconds = self.frame(vec![Event::ModifiersChanged(modifiers), event(true)]);
        self.frame(vec![event(false), Event::ModifiersChanged(Modifiers::NONE)]);
        self.settle();
        seconds
    }

    /// In the order that [`Self::show`] counts in.
    pub fn view_names() -> Vec<String> {
        VIEWS.iter().map(|view| view.id.0.to_owned()).collect()
    }

    /// Switches to a view, and waits for its content.
    pub fn show(&mut self, view: usize) {
        self.apply(Action::Show(VIEWS[view].id));
    }

    /// The times of [`Self::settle`] for this table of all rows.
    pub fn ask(&mut self, sort: Column, filter: &str, group_by: Option<&str>) -> [f64; 2] {
        let reverse = !self.app.place.query.reverse;
        self.app.place.query =
            Query { sort, reverse, filter: filter.to_owned(), ..Query::new([Source::All]) };
        self.app.place.group_by = GroupBy::every().find(|by| Some(by.key()) == group_by);
        self.settle()
    }

    /// What the status bar says of the rows.
    pub fn rows(&self) -> String {
        self.app.views.get(ViewId::AUDIT).status()
    }

    /// The full name of the row that has the focus.
    pub fn focus(&self) -> Option<String> {
        self.app.focus_name()
    }

    /// Turns the thumbnails on or off.
    pub fn show_thumbnails(&mut self, shown: bool) {
        self.app.prefs.thumbnails = shown;
        self.settle();
    }

    /// How many thumbnails the last frame drew.
    pub fn thumbnails_drawn(&self) -> usize {
        self.app.thumbnails_drawn()
    }

    /// Turns the wheel by some points, and returns the frame's seconds.
    pub fn wheel(&mut self, points: f32) -> f64 {
        let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
        self.frame(vec![Event::MouseWheel {
            unit,
            delta: vec2(0.0, points),
            phase,
            source: egui::MouseWheelSource::Trackpad,
            modifiers: Modifiers::NONE,
        }])
    }
}
