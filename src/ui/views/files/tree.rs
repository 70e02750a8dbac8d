//! The tree of folders and files, with sizes and the container that wins each file.

use egui::{Key, Role, Sense, Ui};
use foldhash::HashSet;
use lucide_icons::Icon;

use super::Tree;
use super::model::Item;
use crate::audit::Node;
use crate::mount::{File, ListedFile, Mount, path};
use crate::report::{counted, grouped};
use crate::ui::kit::{Heading, Table, foreign, glyph, palette, table, widgets};
use crate::ui::state::{Command, ViewContext, command_item};

const INDENT: f32 = 14.0;
/// Deeper rows are indented no further, so that their names stay in sight.
const MAX_INDENT: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Row {
    item: Item,
    depth: usize,
    is_open: bool,
}

/// The rows that are not folded away. A folder starts open in a search, and on the way down to
/// the largest content.
pub(super) fn rows(tree: &Tree, toggled: &HashSet<String>) -> Vec<Row> {
    let (mut rows, mut waiting) = (Vec::new(), Vec::new());
    let enter =
        |waiting: &mut Vec<(Item, usize, bool)>, folder: usize, depth: usize, leads_on: bool| {
            let inside = &tree.folders[folder];
            let leads_on = leads_on && (depth < 2 || inside.folders.len() == 1);
            waiting.extend(inside.files.iter().rev().map(|&file| (Item::File(file), depth, false)));
            waiting.extend(
                inside
                    .folders
                    .iter()
                    .enumerate()
                    .rev()
                    .map(|(rank, &inner)| (Item::Folder(inner), depth, leads_on && rank == 0)),
            );
        };
    enter(&mut waiting, 0, 0, true);
    while let Some((item, depth, leads_on)) = waiting.pop() {
        let mut is_open = false;
        if let Item::Folder(folder) = item {
            is_open = (tree.is_search || leads_on) != toggled.contains(&tree.folders[folder].path);
            if is_open {
                enter(&mut waiting, folder, depth + 1, leads_on);
            }
        }
        rows.push(Row { item, depth, is_open });
    }
    rows
}

pub(super) fn position(tree: &Tree, rows: &[Row], picked: Option<&str>) -> Option<usize> {
    let item = tree.find(picked?)?;
    rows.iter().position(|row| row.item == item)
}

pub(super) fn show(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    tree: &Tree,
    rows: &mut Vec<Row>,
    table: &mut Table,
) {
    let unit = shared.prefs.unit;
    let only = shared
        .files
        .container
        .as_deref()
        .map(|container| format!("Files in {}", path::file_name(container)));
    let sizes_on = |row: usize| tree.sizes(rows[row].item);
    let headings = [
        Heading::stretching(
            only.unwrap_or_else(|| "Files".to_owned()),
            "Paths from the root of the game.",
        )
        .sorted_by_name(|row| tree.path(rows[row].item)),
        Heading::number(
            unit.title("Size"),
            84.0,
            "The content of the winning copies, uncompressed.",
        )
        .sorted_by(|row| sizes_on(row).size),
        Heading::number(
            unit.title("Shipped"),
            92.0,
            "Bytes on disk in the containers, compressed, with every copy counted.",
        )
        .sorted_by(|row| sizes_on(row).shipped),
        Heading::text("Read from", 196.0, "The container whose copy the game reads."),
        Heading::text(
            "Overrides",
            196.0,
            "Other containers that hold a copy, which ships but is not read.",
        ),
    ];
    let picked = shared.files.picked.as_deref().and_then(|picked| tree.find(picked));
    let (mut pick, mut toggle) =
        if shared.has_keyboard { keys(ui, rows, picked, table) } else { (None, None) };
    let total = tree.folders[0].sizes;
    table.show_tree(ui, "files", &headings, rows.len(), &|row| rows[row].depth, |row, index| {
        let Row { item, depth, is_open } = rows[index];
        let (full, sizes) = (tree.path(item), tree.sizes(item));
        let name = path::file_name(full.trim_end_matches('/'));
        row.highlight(picked == Some(item));
        row.cell(|ui| {
            ui.allocate_exact_size(
                egui::vec2(INDENT * depth.min(MAX_INDENT) as f32, 1.0),
                Sense::hover(),
            );
            let icon = match item {
                Item::Folder(_) if is_open => Icon::ChevronDown,
                Item::Folder(_) => Icon::ChevronRight,
                Item::File(_) => Icon::File,
            };
            ui.weak(glyph(icon));
            widgets::line(ui, foreign(name));
        });
        row.measure(
            if sizes.files == 0 { "—".to_owned() } else { unit.format(sizes.size) },
            Some(sizes.size),
            total.size,
        );
        row.measure(unit.format(sizes.shipped), Some(sizes.shipped), total.shipped);
        match item {
            Item::Folder(_) => row.text(foreign(&counted(sizes.files, "file")).weak()),
            Item::File(file) => holders(row, tree.everywhere(file)),
        }

        let response = row.named(Role::TreeItem, &full);
        if response.clicked() || response.secondary_clicked() {
            (pick, toggle) = (Some(item), response.clicked().then_some(item));
            widgets::release_keyboard(&response.ctx);
        }
        widgets::context_menu(&response, false, |ui| {
            let is_package = package_of(shared, tree, item).is_some();
            command_item(ui, Command::Extract, true, shared.actions);
            if widgets::button(ui, Icon::Copy, "Copy Path", true).clicked() {
                ui.ctx().copy_text(crate::report::text::printable(&full).into_owned());
                ui.close();
            }
            ui.separator();
            command_item(ui, Command::AuditSelection, is_package, shared.actions);
            command_item(ui, Command::ViewReferences, is_package, shared.actions);
        });
    });

    drop(headings);
    if let Some(item) = pick {
        shared.files.picked = Some(tree.path(item));
        shared.selection.set(package_of(shared, tree, item).as_slice(), None);
    }
    if let Some(item @ Item::Folder(_)) = toggle {
        if !shared.files.toggled.remove(&tree.path(item)) {
            shared.files.toggled.insert(tree.path(item));
        }
        *rows = self::rows(tree, &shared.files.toggled);
        table.refresh();
    }
}

fn holders(row: &mut table::Row<'_, '_>, file: ListedFile<'_>) {
    let name = |file: &File<'_>| file.mount().map_or("", Mount::name).to_owned();
    let overridden: Vec<String> = file.overridden().map(|copy| name(&copy)).collect();
    row.cell(|ui| match (file.winner(), file.deleted_by().next()) {
        (Some(winner), _) if winner.mount().is_some_and(Mount::is_patch) => {
            drop(widgets::line(ui, foreign(&name(&winner)).color(palette(ui).accent)))
        }
        (Some(winner), _) => drop(widgets::line(ui, foreign(&name(&winner)))),
        (None, deleter) => drop(widgets::line(
            ui,
            foreign(&format!("deleted by {}", deleter.map_or("", Mount::name)))
                .color(palette(ui).warning),
        )),
    });
    row.text(
        foreign(&match &overridden[..] {
            [] | [_] => overridden.concat(),
            several => format!("{} other containers", grouped(several.len() as u64)),
        })
        .weak(),
    );
}

/// The package that a file belongs to, if the registry has it.
pub(super) fn package_of(shared: &ViewContext<'_>, tree: &Tree, item: Item) -> Option<Node> {
    let (build, file) = (&shared.session.build, tree.path(item));
    let name =
        build.mounts().roots().package_name(&file).filter(|_| path::is_package_part(&file))?;
    build.registry().find(&name).map(Node::Package)
}

/// The item that the keys move to, and the folder that they open or close.
fn keys(
    ui: &Ui,
    rows: &[Row],
    picked: Option<Item>,
    table: &mut Table,
) -> (Option<Item>, Option<Item>) {
    let pressed = |key| ui.input(|input| input.key_pressed(key) && input.modifiers.is_none());
    if ui.input(|input| input.events.is_empty()) {
        return (None, None);
    }
    let at = rows.iter().position(|row| Some(row.item) == picked);
    let target = match at.map(|at| (at, rows[at])) {
        Some((_, row))
            if pressed(Key::Enter)
                || pressed(if row.is_open { Key::ArrowLeft } else { Key::ArrowRight }) =>
        {
            return (None, Some(row.item));
        }
        Some((at, row)) if pressed(Key::ArrowLeft) => {
            rows[..at].iter().rposition(|above| above.depth < row.depth)
        }
        _ => table.step(ui, at, rows.len()),
    };
    (target.inspect(|&row| table.reveal(row)).map(|row| rows[row].item), None)
}
