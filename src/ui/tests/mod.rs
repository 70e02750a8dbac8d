//! Tests that click through the window. They need no display.

mod audit;
mod compare;
mod files;
mod loader;
mod newcomer;
mod opening;
mod overview;
mod pictures;
mod references;
mod rules;
mod screenshots;
mod size_map;

use std::path::Path;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{By, NodeT, Queryable};
use egui_kittest::{Harness, Node};

use crate::fixture::{self, Cook};
use crate::ui::Launch;
use crate::ui::shell::app::App;
use crate::ui::state::Store;

struct Window {
    harness: Harness<'static, App>,
    _project: Option<tempfile::TempDir>,
}

impl Window {
    fn launch(path: Option<&Path>, store: Store) -> Self {
        let launch = Launch { path: path.map(Path::to_owned), ..Launch::default() };
        let builder = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(0.05)
            .with_render_cursor(false);
        let mut window = Self {
            harness: builder.build_eframe(|context| App::new(&context.egui_ctx, store, launch)),
            _project: None,
        };
        window.settle();
        window
    }

    fn on_sample() -> Self {
        Self::launch(None, Store::default())
    }

    fn on_files(files: Vec<(String, Vec<u8>)>) -> Self {
        let project = fixture::on_disk(files);
        let Self { harness, .. } = Self::launch(Some(project.path()), Store::default());
        Self { harness, _project: Some(project) }
    }

    fn on(cook: &Cook) -> Self {
        Self::on_files(cook.files("Windows"))
    }

    /// Draws frames until several in a row have started no background work.
    fn settle(&mut self) {
        // This only turns a hang into a failure. It is far above what any step needs.
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(300);
        let is_in_time = || std::time::Instant::now() < deadline;
        let mut quiet_frames = 0;
        while quiet_frames < 8 {
            assert!(is_in_time(), "the window keeps starting background work");
            while self.harness.state().workers.is_busy() {
                assert!(is_in_time(), "some background work never ends");
                std::thread::yield_now();
            }
            let started = self.harness.state().workers.started();
            self.harness.step();
            quiet_frames = if self.harness.state().workers.started() == started {
                quiet_frames + 1
            } else {
                0
            };
        }
    }

    /// The widget with this name, or else the one whose name starts so. Text comes last.
    fn widget<'a>(&'a self, name: &'a str) -> Node<'a> {
        let mut found: Vec<_> = self
            .harness
            .query_all(By::new().label_contains(name))
            .filter(|node| text_of(node).starts_with(name))
            .collect();
        found.sort_by_key(|node| {
            (node.accesskit_node().role() == Role::Label, text_of(node) != name)
        });
        found
            .into_iter()
            .next()
            .unwrap_or_else(|| panic!("nothing is called {name:?} in {:#?}", self.texts()))
    }

    fn texts(&self) -> Vec<String> {
        self.harness.query_all(By::new().label_contains("")).map(|node| text_of(&node)).collect()
    }

    fn shows(&self, text: &str) -> bool {
        self.texts().iter().any(|shown| shown.contains(text))
    }

    fn scroll_to(&mut self, name: &str) -> &mut Self {
        self.widget(name).scroll_to_me();
        self.settle();
        self
    }

    fn click(&mut self, name: &str) -> &mut Self {
        self.click_with(Modifiers::NONE, name)
    }

    fn click_with(&mut self, modifiers: Modifiers, name: &str) -> &mut Self {
        self.widget(name).click_modifiers(modifiers);
        self.settle();
        self
    }

    fn right_click(&mut self, name: &str) -> &mut Self {
        self.widget(name).click_secondary();
        self.settle();
        self
    }

    fn double_click(&mut self, name: &str) -> &mut Self {
        let at = self.widget(name).rect().center();
        self.harness.hover_at(at);
        for pressed in [true, false, true, false] {
            self.harness.event(egui::Event::PointerButton {
                pos: at,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
        self
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
        self
    }

    fn type_text(&mut self, text: &str) -> &mut Self {
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.settle();
        self
    }

    fn enter(&mut self, text: &str) -> &mut Self {
        self.type_text(text).press(Modifiers::NONE, Key::Enter)
    }

    /// The text drawn under a column's heading, from the top, without the row for what nothing manages.
    fn column(&self, title: &str) -> Vec<String> {
        let heading = self.widget(&format!("Sort by {title}")).rect();
        let strips = ["Management: ", "Dismiss", "What-if: "]
            .into_iter()
            .flat_map(|name| self.harness.query_all(By::new().label_contains(name)));
        let bottom = strips.map(|node| node.rect().top()).fold(f32::INFINITY, f32::min) - 12.0;
        let mut unmanaged = self.harness.query_all(By::new().label_contains("Not managed"));
        let unmanaged = unmanaged.next().map(|node| node.rect().y_range().expand(4.0));
        let is_cell = |node: &Node<'_>| {
            heading.x_range().contains(node.rect().center().x)
                && unmanaged.is_none_or(|row| !row.contains(node.rect().center().y))
                && (heading.bottom()..bottom).contains(&node.rect().center().y)
        };
        let mut cells: Vec<_> =
            self.harness.query_all_by_role(Role::Label).filter(is_cell).collect();
        cells.sort_by(|a, b| a.rect().top().total_cmp(&b.rect().top()));
        cells.iter().map(text_of).collect()
    }
}

fn text_of(node: &Node<'_>) -> String {
    node.accesskit_node().label().or_else(|| node.value()).unwrap_or_default()
}
