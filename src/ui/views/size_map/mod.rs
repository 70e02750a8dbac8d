//! The Size Map view: a build's bytes as a treemap.

mod layout;
mod question;
mod thumbnail;
mod toolbar;

use std::sync::Arc;

use egui::{Button, FontId, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use layout::{HEADER, Shape, Tile};
use lucide_icons::Icon;

use super::View;
use crate::audit::links::places::Edge;
use crate::audit::size::tree::SizeTree;
use crate::audit::{Amount, Node};
use crate::report::{amount_text, grouped, number, text};
use crate::ui::kit::{Job, foreign, glyph, palette, theme, widgets};
use crate::ui::state::{Action, MapPlace, MapSubject, ViewContext, node_menu};
use crate::{Build, Cause, Value};

/// Of a longer way down, only the ends are shown.
const MAX_CRUMBS: usize = 6;
const LINE_HEIGHT: f32 = 15.0;
const MAX_NAME_LINES: usize = 3;
/// In a narrower tile, what is left of a name that is cut says nothing.
const MIN_CUT_NAME_WIDTH: f32 = 44.0;

#[derive(Default)]
pub(super) struct SizeMapView {
    /// With a caption that says what its total counts, and what limits it.
    tree: Job<(MapPlace, Vec<Edge>), (SizeTree, Option<String>)>,
    /// The branch that these names lead to.
    root: Option<(Arc<[String]>, usize)>,
    tiles: Option<((usize, Rect), Vec<Tile>)>,
    menu_branch: usize,
}

fn amount(tree: &SizeTree, branch: usize) -> String {
    let branch = &tree.branches[branch];
    if tree.has_files {
        return number::marked_size(branch.size);
    }
    let amount =
        amount_text(Amount { packages: branch.packages as usize, bytes: Some(branch.bytes()) });
    match branch.size {
        Value::AtLeast(..) => format!("{amount}, and more whose size is unknown"),
        size => format!("{}{amount}", number::mark(size)),
    }
}

fn zoom_to(shared: &mut ViewContext<'_>, tree: &SizeTree, branch: usize) {
    let zoom = tree.way_to(branch)[1..]
        .iter()
        .map(|&step| tree.name(&shared.session.build, step).into_owned())
        .collect();
    shared.actions.push(Action::ShowMap(MapPlace { zoom, ..shared.place.map.clone() }));
}

impl SizeMapView {
    fn shown(&self) -> Option<(&SizeTree, usize)> {
        Some((&self.tree.success()?.0, self.root.as_ref()?.1))
    }
}

impl View for SizeMapView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        let (zoom, build) = (shared.place.map.zoom.clone(), &shared.session.build);
        let unzoomed = MapPlace { zoom: Arc::default(), ..shared.place.map.clone() };
        let soft = if matches!(unzoomed.subject, MapSubject::LoadedBy(_)) {
            shared.soft_references()
        } else {
            Vec::new()
        };
        if shared.ask(&mut self.tree, (unzoomed, soft), question::tree_of) {
            (self.root, self.tiles, self.menu_branch) = (None, None, 0);
        }
        if let Some((tree, _)) = self.tree.answer()
            && self.root.as_ref().is_none_or(|(known, _)| *known != zoom)
        {
            let step = |at: usize, name: &String| {
                let mut groups = tree
                    .children(at)
                    .iter()
                    .copied()
                    .filter(|&child| !tree.children(child).is_empty());
                groups.find(|&child| tree.name(build, child) == *name).unwrap_or(at)
            };
            self.root = Some((zoom.clone(), zoom.iter().fold(0, step)));
        }
    }

    fn status(&self) -> String {
        self.shown()
            .filter(|(tree, _)| tree.branches[0].bytes() > 0)
            .map(|(tree, root)| amount(tree, root))
            .unwrap_or_default()
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        ui.horizontal_wrapped(|ui| {
            shared.actions.extend(
                toolbar::show(ui, &shared.place.map, shared.session.build.reports.latest.is_some())
                    .map(Action::ShowMap),
            );
            if matches!(shared.place.map.subject, MapSubject::LoadedBy(_)) {
                shared.soft_references_button(ui);
            }
        });
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let (Some((tree, caption)), Some(&(_, root))) = (self.tree.success(), self.root.as_ref())
        else {
            let title = if self.tree.failure().is_some() {
                "There are no sizes to draw"
            } else {
                "Measuring"
            };
            return widgets::empty_state(ui, title, "", |ui| self.tree.explain(ui, ""));
        };
        if tree.branches[0].bytes() == 0 {
            let lacking = shared.place.map.measure.figure().reader(&shared.session.build).lacking;
            let reason = match lacking {
                Some(missing) => missing.explanation(),
                None if tree.branches[0].size.cause().is_some() => {
                    Cause::PackageFiles.explanation()
                }
                None => "No package of this build has such a size.",
            };
            let reason = caption.as_deref().filter(|_| !tree.has_files).unwrap_or(reason);
            return widgets::empty_state(ui, "There are no sizes to draw", reason, |_| {});
        }
        egui::Frame::NONE
            .inner_margin(egui::Margin::symmetric(theme::GUTTER, 4))
            .show(ui, |ui| crumbs(ui, shared, tree, root, caption.as_deref()));
        let space = ui.available_rect_before_wrap().shrink2(vec2(8.0, 0.0));
        let response = ui.allocate_rect(space.with_max_y(space.bottom() - 8.0), Sense::CLICK);
        let key = (root, response.rect);
        self.tiles.take_if(|(known, _)| *known != key);
        let (_, tiles) =
            self.tiles.get_or_insert_with(|| (key, layout::tiles(tree, root, response.rect)));
        let hovered = response
            .hover_pos()
            .and_then(|at| tiles.iter().rfind(|tile| tile.rect.contains(at)))
            .copied();
        tiles.iter().for_each(|tile| draw(ui, shared, tree, tile));
        if let Some(tile) = hovered {
            ui.painter().rect_stroke(
                tile.rect,
                2,
                (1.0, palette(ui).strong),
                egui::StrokeKind::Inside,
            );
            self.menu_branch =
                if response.secondary_clicked() { tile.branch } else { self.menu_branch };
        }
        if shared.has_keyboard && ui.input(|input| input.key_pressed(egui::Key::Backspace)) {
            match &shared.place.map.subject {
                _ if root > 0 => zoom_to(shared, tree, tree.branches[root].parent as usize),
                MapSubject::Inside(_, outside) => {
                    shared.actions.push(Action::ShowMap(MapPlace::clone(outside)))
                }
                _ => {}
            }
        }
        handle(response, shared, tree, hovered, self.menu_branch);
    }
}

fn crumbs(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    tree: &SizeTree,
    root: usize,
    caption: Option<&str>,
) {
    let way = tree.way_to(root);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if let MapSubject::Inside(_, outside) = &shared.place.map.subject {
            let name = text::shortened(outside.zoom.last().map_or("All", String::as_str), 28);
            let up = ui.add(Button::new(&*name).frame_when_inactive(false));
            if up.accessible_name("Leave the package").clicked() {
                shared.actions.push(Action::ShowMap(MapPlace::clone(outside)));
            }
            ui.weak(glyph(Icon::ChevronRight));
        }
        for (at, &branch) in
            way.iter().enumerate().filter(|(at, _)| *at == 0 || at + MAX_CRUMBS > way.len())
        {
            if at > 0 {
                ui.weak(glyph(Icon::ChevronRight));
            }
            let name = text::shortened(&tree.name(&shared.session.build, branch), 28).into_owned();
            if ui
                .add(Button::new(&name).frame_when_inactive(false))
                .accessible_name(format!("Up to {name}"))
                .clicked()
            {
                zoom_to(shared, tree, branch);
            }
        }
        ui.add_space(10.0);
        widgets::at_right(ui, |ui| {
            if tree.branches[root].packages > 0
                && widgets::button(ui, Icon::Table, "Audit these", true)
                    .on_hover_text("List what the map shows in the table")
                    .clicked()
            {
                shared.actions.push(Action::Audit(tree.packages_below(root).into()));
            }
            let hint = "Click a group to zoom in, and double-click a package to look inside. Colours are classes.";
            widgets::at_left(ui, |ui| {
                widgets::line(ui, foreign(caption.unwrap_or(hint)).weak())
            });
        });
    });
}

fn is_leaf(tree: &SizeTree, branch: usize) -> bool {
    tree.children(branch).is_empty()
}

fn label(build: &Build, tree: &SizeTree, tile: &Tile) -> (String, String) {
    match tile.shape {
        Shape::Rest(count) => (format!("{} smaller", grouped(count as u64)), String::new()),
        _ => (
            text::shortened(&tree.name(build, tile.branch), 60).into_owned(),
            number::marked_size(tree.branches[tile.branch].size),
        ),
    }
}

fn draw(ui: &Ui, shared: &ViewContext<'_>, tree: &SizeTree, tile: &Tile) {
    let (build, palette, rect, branch) =
        (&shared.session.build, palette(ui), tile.rect.shrink(0.75), &tree.branches[tile.branch]);
    let colour = match branch.largest {
        Some(package) => palette.node(build, Node::Package(package)),
        None => palette.size_part(
            &tree.name(build, tree.way_to(tile.branch).get(1).copied().unwrap_or(0)),
            false,
        ),
    };
    let fill = match tile.shape {
        Shape::Frame => palette.panel,
        Shape::Rest(_) => palette.raised,
        // A group takes the colour of its largest package, more faintly.
        Shape::Solid => {
            palette.canvas.lerp_to_gamma(colour, if is_leaf(tree, tile.branch) { 0.5 } else { 0.3 })
        }
    };
    let is_selected = tile.shape == Shape::Solid
        && branch.package.is_some_and(|package| shared.selection.contains(Node::Package(package)));
    let outline = if is_selected {
        (2.0, palette.strong)
    } else {
        (f32::from(tile.shape == Shape::Frame), palette.hovered)
    };
    ui.painter().rect(rect, 2, fill, outline, egui::StrokeKind::Inside);
    let text_bottom = write_label(ui, build, tree, tile, rect);
    if let Some(package) = branch.package.filter(|_| tile.shape == Shape::Solid) {
        thumbnail::draw(ui, shared, package, rect.with_min_y(text_bottom));
    }
}

/// Writes as much of a tile's name and size as fits, and returns where that ends.
fn write_label(ui: &Ui, build: &Build, tree: &SizeTree, tile: &Tile, rect: Rect) -> f32 {
    if rect.width() < 30.0 || rect.height() < 15.0 {
        return rect.top();
    }
    let palette = palette(ui);
    let ((name, size), font) =
        (label(build, tree, tile), FontId::proportional(theme::SMALL_SIZE + 0.5));
    let mut job = egui::text::LayoutJob::single_section(
        name.clone(),
        egui::TextFormat::simple(font.clone(), palette.strong),
    );
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width() - 7.0);
    if tile.shape == Shape::Frame {
        job.append(&size, 6.0, egui::TextFormat::simple(font.clone(), palette.weak));
    } else if name.contains('_') && rect.width() >= MIN_CUT_NAME_WIDTH {
        // A name breaks after its underscores, into as many lines as leave one for the size.
        job.wrap.break_anywhere = false;
        job.wrap.max_rows =
            ((rect.height() / LINE_HEIGHT) as usize).saturating_sub(1).clamp(1, MAX_NAME_LINES);
    }
    let galley = ui.painter().layout_job(job);
    if galley.elided && rect.width() < MIN_CUT_NAME_WIDTH {
        return rect.top();
    }
    let mut below_name = rect.min + vec2(4.0, 2.0 + galley.size().y);
    ui.painter().galley(rect.min + vec2(4.0, 1.0), galley, palette.text);
    if tile.shape != Shape::Frame && below_name.y + LINE_HEIGHT <= rect.bottom() {
        let size = ui.painter().layout_no_wrap(size, font, palette.text);
        if size.size().x + 6.0 <= rect.width() {
            ui.painter().galley(below_name, size, palette.text);
            below_name.y += LINE_HEIGHT;
        }
    }
    let heading = ui.interact(
        rect.with_max_y(rect.top() + HEADER - 4.0),
        ui.scope_id().with((tile.branch, tile.shape == Shape::Solid, rect.top() as i32)),
        Sense::hover(),
    );
    heading.widget_info(|| WidgetInfo::labeled(Role::ListItem, true, format!("Tile {name}")));
    below_name.y
}

fn handle(
    response: Response,
    shared: &mut ViewContext<'_>,
    tree: &SizeTree,
    hovered: Option<Tile>,
    menu_branch: usize,
) {
    let build = shared.session.build.clone();
    if let Some(tile) = hovered.filter(|_| response.clicked()) {
        tree.branches[tile.branch]
            .package
            .into_iter()
            .for_each(|package| shared.selection.only(Node::Package(package)));
        if !is_leaf(tree, tile.branch) {
            zoom_to(shared, tree, tile.branch);
        } else if let Some(package) = tree.branches[tile.branch].package
            && widgets::is_double_click(&response, package)
        {
            shared
                .actions
                .push(Action::ShowMap(shared.place.map.inside(&build.registry().name(package))));
        }
    }
    match tree.branches[menu_branch].package.filter(|_| is_leaf(tree, menu_branch)) {
        Some(package) => node_menu::attach(&response, Node::Package(package), shared),
        None => widgets::context_menu(&response, false, |ui| {
            shared.actions.extend(
                widgets::button(ui, Icon::Table, "Audit these", true)
                    .clicked()
                    .then(|| Action::Audit(tree.packages_below(menu_branch).into())),
            );
        }),
    }
    if let Some(tile) = hovered {
        response.on_hover_ui_at_pointer(|ui| {
            let way: Vec<_> = tree.way_to(tile.branch)[1..]
                .iter()
                .rev()
                .take(MAX_CRUMBS)
                .rev()
                .map(|&step| tree.name(&build, step))
                .collect();
            ui.label(foreign(&label(&build, tree, &tile).0).strong());
            ui.label(foreign(&way.join(" › ")).small().weak());
            match tree.branches[tile.branch]
                .package
                .filter(|_| is_leaf(tree, tile.branch))
                .map(Node::Package)
            {
                Some(node) => ui.label(foreign(&format!(
                    "{}, {}",
                    node.kind_label(&build),
                    label(&build, tree, &tile).1
                ))),
                None if matches!(tile.shape, Shape::Rest(_)) => {
                    ui.label("Too small to draw. Audit these lists them.")
                }
                None => ui.label(amount(tree, tile.branch)),
            };
        });
    }
}
