//! Lays the graph on the screen, and handles its mouse and keyboard.

use egui::{Align2, FontId, Key, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo};

use super::camera::{Camera, LABEL_WIDTH, place};
use super::paint::{self, Card};
use crate::audit::Node;
use crate::audit::links::graph::{Content, Graph, Group, Item, Link, Request};
use crate::audit::links::places::{Place, Places};
use crate::registry::{Implied, PackageId};
use crate::report::{counted, grouped, number, short_places_text};
use crate::ui::kit::{palette, theme, widgets};
use crate::ui::state::{Action, Command, ViewContext, node_menu, place_list};
use crate::{Build, Value};

/// How many nodes one click on "N more" adds.
const EXPANSION: usize = 25;
/// With more edges than this, those that lead far off the screen are left out.
const MAX_EDGES: usize = 400;
/// With more secondary edges than this, they show only for the node under the pointer.
const MAX_SECONDARY_EDGES: usize = 60;

/// Returns the group that the user wants more of, and how many more.
pub(super) fn show(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    request: &Request,
    graph: &Graph,
    places: &Places,
    camera: &mut Camera,
) -> Option<(Group, usize)> {
    let background = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
    let screen = background.rect;
    ui.set_clip_rect(screen);
    let mut expansion =
        shared.has_keyboard.then(|| handle_keys(ui, shared, graph, camera)).flatten();
    camera.update(ui, &background, graph);
    if background.clicked() {
        widgets::release_keyboard(ui.ctx());
    }

    let rects: Vec<Rect> = graph.items.iter().map(|item| camera.to_screen(place(item))).collect();
    let visible = (0..rects.len()).filter(|&index| screen.intersects(rects[index]));
    let responses: Vec<(usize, Response)> = visible
        .map(|index| (index, ui.interact(rects[index], background.id.with(index), Sense::CLICK)))
        .collect();
    let hovered =
        responses.iter().find(|(_, response)| response.hovered()).map(|&(index, _)| index);

    let is_selected = |index: usize| matches!(graph.items[index].content, Content::Node { node, .. } if shared.selection.contains(node));
    // Every edge touches the middle, so selecting it would light them all.
    let is_lit = |index: usize| {
        graph.items[index].column != 0 && is_selected(index) || hovered == Some(index)
    };
    draw_links(ui, graph, &rects, camera.zoom, is_lit);

    for (index, response) in responses {
        let (item, build) = (&graph.items[index], &shared.session.build);
        let link =
            || graph.links.iter().find(|link| !link.secondary && far_end(graph, link) == index);
        let mut card = describe(ui, build, item);
        card.hovered = response.hovered();
        match &item.content {
            &Content::Node { node, .. } => {
                card.selected = shared.selection.contains(node);
                if !card.round && camera.zoom >= paint::TEXT_ZOOM {
                    card.thumbnail = shared.thumbnail(ui.ctx(), node, rects[index].height());
                }
                response
                    .widget_info(|| WidgetInfo::labeled(Role::Button, true, node.full_name(build)));
                let (link, edge) = (link(), link().and_then(|link| graph.edge_of(link)));
                let places = edge.map_or(&[][..], |edge| places.of(edge));
                let explain = |ui: &mut Ui| tooltip(ui, build, node, link, card.cyclic, places);
                if item.column > 0 && camera.zoom >= paint::TEXT_ZOOM {
                    let (right, width) =
                        (rects[index].left() - 12.0 * camera.zoom, LABEL_WIDTH * camera.zoom);
                    let room = Rect::from_x_y_ranges(right - width..=right, rects[index].y_range());
                    let [place, keeps] = edge_texts(link, places);
                    paint::edge_label(
                        ui.painter(),
                        palette(ui),
                        room,
                        camera.zoom,
                        [&place, &keeps],
                    );
                    let label =
                        ui.interact(room, background.id.with((index, "edge")), Sense::hover());
                    label.widget_info(|| {
                        WidgetInfo::labeled(
                            Role::Label,
                            true,
                            format!("Edge to {}: {place}, {keeps}", card.title),
                        )
                    });
                    label.on_hover_ui(explain);
                }
                let response = response.on_hover_ui(explain);
                let ends = edge.filter(|_| link.is_some_and(|link| !link.editor_only));
                handle_node(&response, node, ends, shared);
            }
            Content::More { group, hidden, .. } => {
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &card.title));
                expansion = handle_more(response, *group, hidden, shared).or(expansion);
            }
        }
        paint::card(ui.painter(), palette(ui), rects[index], camera.zoom, &card);
    }
    captions(ui, screen, request, graph);
    if graph.chain.len() > 1 && request.depths[0] > 0 {
        let (corner, font) = (
            screen.left_bottom() + egui::vec2(12.0, -14.0),
            FontId::proportional(theme::SMALL_SIZE),
        );
        ui.painter().hline(corner.x..=corner.x + 22.0, corner.y, (7.0, palette(ui).chain()));
        ui.painter().text(
            corner + egui::vec2(28.0, 0.0),
            Align2::LEFT_CENTER,
            "Why it ships: the shortest chain from a root",
            font,
            palette(ui).weak,
        );
    }
    expansion
}

/// The end of a link that is further from the middle.
fn far_end(graph: &Graph, link: &Link) -> usize {
    std::cmp::max_by_key(link.from, link.to, |&end| graph.items[end].column.abs())
}

fn draw_links(ui: &Ui, graph: &Graph, rects: &[Rect], zoom: f32, is_lit: impl Fn(usize) -> bool) {
    let reach = if graph.links.len() <= MAX_EDGES { f32::INFINITY } else { 120.0 };
    let near_screen = ui.clip_rect().y_range().expand(reach);
    let few_secondary =
        graph.links.iter().filter(|link| link.secondary).count() <= MAX_SECONDARY_EDGES;
    for link in graph
        .links
        .iter()
        .filter(|link| near_screen.contains(rects[far_end(graph, link)].center().y))
    {
        let [from, to] = [link.from, link.to].map(|end| {
            if let Content::Node { node, .. } = graph.items[end].content {
                Some(node)
            } else {
                None
            }
        });
        if graph.items[link.from].column < 0
            && graph.chain.windows(2).any(|pair| [to, from] == [pair[0], pair[1]].map(Some))
        {
            paint::glow(ui.painter(), palette(ui), [rects[link.from], rects[link.to]], zoom);
        }
        let goes_forward = graph.items[link.to].column - graph.items[link.from].column == 1;
        let straight =
            if goes_forward && graph.items[link.to].column > 0 { LABEL_WIDTH * zoom } else { 0.0 };
        let strength = match link {
            _ if is_lit(link.from) || is_lit(link.to) => 1.0,
            Link { secondary: true, .. } if few_secondary && goes_forward => 0.3,
            Link { secondary: true, .. } => continue,
            // Many of these run side by side, and would add up to a bright band.
            _ if !ui.clip_rect().y_range().intersects(rects[far_end(graph, link)].y_range()) => 0.1,
            Link { editor_only: true, .. } => 0.3,
            _ => 0.7,
        };
        paint::edge(
            ui.painter(),
            palette(ui),
            [rects[link.from], rects[link.to]],
            zoom,
            link.kind,
            strength,
            straight,
        );
    }
}

/// Where the reference is, and what only it keeps loaded.
fn edge_texts(link: Option<&Link>, places: &[Place]) -> [String; 2] {
    let keeps = match link.and_then(|link| link.keeps) {
        Some(kept) if kept.counted() > 0 => format!("alone keeps {}", number::marked_size(kept)),
        Some(_) => "loads another way too".to_owned(),
        None => String::new(),
    };
    [short_places_text(places), keeps]
}

fn loads_text(loads: Option<Value>) -> Option<String> {
    Some(format!("loads {}", number::marked_size(loads?)))
}

fn describe(ui: &Ui, build: &Build, item: &Item) -> Card {
    let plain = Card {
        title: String::new(),
        subtitle: String::new(),
        size: String::new(),
        thumbnail: None,
        colour: None,
        round: false,
        faint: false,
        cyclic: false,
        central: item.column == 0,
        selected: false,
        hovered: false,
    };
    match &item.content {
        &Content::Node { node, bytes, loads, cyclic, editor_only, implied } => Card {
            title: node.short_name(build).into_owned(),
            subtitle: format!(
                "{}{}",
                editor_only
                    .then_some("editor-only")
                    .or(implied.map(if item.column < 0 {
                        Implied::label_of_referencer
                    } else {
                        Implied::label
                    }))
                    .map(|mark| format!("{mark} · "))
                    .unwrap_or_default(),
                node.kind_label(build)
            ),
            size: loads_text(loads)
                .or(bytes.map(number::size))
                .or(node.is_uncooked(build).then(|| "not cooked".to_owned()))
                .unwrap_or_default(),
            colour: Some(palette(ui).node(build, node)),
            round: matches!(node, Node::Primary(_) | Node::Chunk(_)),
            faint: node.is_uncooked(build) || node.is_native(build),
            cyclic,
            ..plain
        },
        Content::More { hidden, total, loads, title, group } => Card {
            title: title
                .clone()
                .unwrap_or_else(|| format!("{} more", grouped(hidden.len() as u64))),
            subtitle: if title.is_some() {
                counted(hidden.len(), "package")
            } else if hidden.len() > EXPANSION && !group.management {
                format!("Click for the next {EXPANSION}")
            } else {
                "Click to show".to_owned()
            },
            size: loads_text(*loads).or(total.bytes.map(number::size)).unwrap_or_default(),
            ..plain
        },
    }
}

fn tooltip(
    ui: &mut Ui,
    build: &Build,
    node: Node,
    link: Option<&Link>,
    cyclic: bool,
    places: &[Place],
) {
    use crate::audit::ReferenceKind::{Hard, Manage, Name, Soft};
    ui.label(widgets::foreign(&node.full_name(build)).strong());
    let notes = [
        link.and_then(|link| link.kind).map(|kind| match kind {
            Hard => "Hard reference: loading the one loads the other.",
            Soft => "Soft reference: cooked with it, but loaded only on request.",
            Name => "A searchable name, such as a gameplay tag.",
            Manage => "Management reference.",
        }),
        link.is_some_and(|link| link.editor_only)
            .then_some("Editor-only: the reference is gone in the cooked game."),
        matches!(node, Node::Primary(_))
            .then_some("The size is that of all that this primary asset manages."),
        cyclic.then_some("On a cycle: it leads to the selection, and the selection leads to it."),
    ];
    notes.into_iter().flatten().for_each(|note| _ = ui.label(note));
    if link.is_some_and(|link| link.keeps.is_some_and(|kept| kept.counted() == 0)) {
        ui.label(
            "Making it soft saves nothing: another way loads this too. Right-click to see which.",
        );
    }
    if !places.is_empty() {
        widgets::caption(ui, "The reference is in");
        place_list::show(ui, places);
    }
    ui.label(
        RichText::new("Double-click to put it in the middle. Right-click for more.").small().weak(),
    );
}

fn handle_node(
    response: &Response,
    node: Node,
    reference: Option<(PackageId, PackageId)>,
    shared: &mut ViewContext<'_>,
) {
    if response.clicked() {
        if widgets::is_double_click(response, node) {
            shared.actions.push(Action::Centre([node].into()));
        } else if response.ctx.input(|input| input.modifiers.command || input.modifiers.shift) {
            shared.selection.toggle(node);
        } else {
            shared.selection.only(node);
        }
        widgets::release_keyboard(&response.ctx);
    }
    node_menu::attach_with(response, node, shared, |ui, shared| {
        if let Some((from, to)) = reference.filter(|&(from, to)| {
            [from, to].iter().all(|&end| shared.session.build.registry().ships(end))
        }) {
            let cut = widgets::button(
                ui,
                lucide_icons::Icon::Scissors,
                "What if this reference is cut?",
                true,
            );
            shared.actions.extend(cut.clicked().then_some(Action::Cut(from, to)));
            ui.separator();
        }
    });
}

fn handle_more(
    response: Response,
    group: Group,
    hidden: &[Node],
    shared: &mut ViewContext<'_>,
) -> Option<(Group, usize)> {
    let mut more = response.clicked().then_some(EXPANSION);
    widgets::context_menu(&response, false, |ui| {
        more = ui.button("Show all").clicked().then_some(hidden.len()).or(more);
        shared
            .actions
            .extend(ui.button("Audit these").clicked().then(|| Action::Audit(hidden.into())));
    });
    response.on_hover_text(
        "Click for the largest of them. Right-click to show them all, or to list them in the table.",
    );
    Some((group, more?))
}

fn handle_keys(
    ui: &Ui,
    shared: &mut ViewContext<'_>,
    graph: &Graph,
    camera: &mut Camera,
) -> Option<(Group, usize)> {
    let pressed = |key| {
        ui.input(|input| input.key_pressed(key) && !input.modifiers.command && !input.modifiers.alt)
    };
    if pressed(Key::F) || pressed(Key::Home) {
        camera.fit_all();
    }
    for (key, factor) in [(Key::Plus, 1.25), (Key::Equals, 1.25), (Key::Minus, 0.8)] {
        if pressed(key) {
            camera.zoom_by(factor, None);
        }
    }
    shared.actions.extend(widgets::copy_requested(ui).then(|| Command::CopyPaths.into()));
    shared
        .actions
        .extend(pressed(Key::Enter).then(|| Action::Centre(shared.selection.nodes().clone())));

    let steps = [
        (Key::ArrowLeft, -1, 0.0),
        (Key::ArrowRight, 1, 0.0),
        (Key::ArrowUp, 0, -1.0),
        (Key::ArrowDown, 0, 1.0),
    ];
    let (_, across, down) = steps.into_iter().find(|step| pressed(step.0))?;
    let is_focus = |item: &&Item| matches!(item.content, Content::Node { node, .. } if Some(node) == shared.selection.focus());
    let from = graph.items.iter().find(is_focus).or(graph.items.first())?;
    let is_ahead = |item: &&Item| {
        item.column == from.column + across
            && if across == 0 {
                (item.row - from.row) * down > 0.0
            } else {
                matches!(item.content, Content::Node { .. })
            }
    };
    let to = graph
        .items
        .iter()
        .filter(is_ahead)
        .min_by(|a, b| (a.row - from.row).abs().total_cmp(&(b.row - from.row).abs()))?;
    camera.reveal(to);
    match to.content {
        Content::Node { node, .. } => shared.selection.only(node),
        // Stepping onto "N more" opens it.
        Content::More { group, .. } => return Some((group, EXPANSION)),
    }
    None
}

/// Names the two sides, and says so when one is empty.
fn captions(ui: &Ui, screen: Rect, request: &Request, graph: &Graph) {
    let inner = screen.shrink(10.0);
    for (side, (title, at, anchor)) in [
        ("Referencers", inner.left_top(), Align2::LEFT_TOP),
        ("Dependencies", inner.right_top(), Align2::RIGHT_TOP),
    ]
    .into_iter()
    .enumerate()
    {
        let count = match graph.direct[side].len() {
            _ if request.depths[side] == 0 => "hidden".to_owned(),
            0 => "none of the kinds shown".to_owned(),
            count => grouped(count as u64),
        };
        let galley = ui.painter().layout_no_wrap(
            format!("{title}: {count}"),
            FontId::proportional(theme::TEXT_SIZE),
            palette(ui).weak,
        );
        let rect = anchor.anchor_size(at, galley.size());
        ui.painter().rect_filled(rect.expand(5.0), theme::RADIUS, palette(ui).canvas);
        ui.painter().galley(rect.min, galley, palette(ui).weak);
    }
}
