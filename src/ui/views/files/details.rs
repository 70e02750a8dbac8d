//! The details panel of the Files view: a file, a folder, a container, or all that is mounted.

use egui::{RichText, Ui};

use super::containers::split_bar;
use super::model::{Container, Item};
use super::tree::package_of;
use super::{Model, Tree};
use crate::mount::{ByteSplit, File, ListedFile, path};
use crate::report::{counted, grouped, number};
use crate::ui::kit::facts::title;
use crate::ui::kit::{and_more, fact, facts, foreign, palette, section, widgets};
use crate::ui::state::{Command, ViewContext, command_button, command_icon};

/// A game can have hundreds of plugins; `cookscope mounts` lists them all.
const MAX_ROOTS: usize = 40;

pub(super) fn show(ui: &mut Ui, shared: &mut ViewContext<'_>, model: &Model, tree: &Tree) {
    let item = shared.files.picked.as_deref().and_then(|picked| tree.find(picked));
    let container = model
        .containers
        .iter()
        .find(|one| Some(one.mount.path()) == shared.files.container.as_deref());
    match (item, container) {
        (Some(item), _) => about_item(ui, shared, tree, item),
        (None, Some(container)) => about_container(ui, container),
        (None, None) => about_mounts(ui, shared, model),
    }
}

fn size(ui: &mut Ui, name: &str, bytes: u64) {
    fact(ui, name, &number::size(bytes)).on_hover_text(format!("{} bytes", grouped(bytes)));
}

fn bytes(ui: &mut Ui, split: ByteSplit) {
    section(ui, "Where the bytes go");
    split_bar(ui, split, 1.0, 12.0);
    ui.add_space(2.0);
    for ((name, bytes), colour) in split.parts().into_iter().zip(palette(ui).byte_split()) {
        ui.horizontal(|ui| {
            widgets::swatch(ui, colour);
            size(ui, name, bytes);
        });
    }
    size(ui, "In all", split.total());
}

fn about_mounts(ui: &mut Ui, shared: &ViewContext<'_>, model: &Model) {
    let engine = shared.session.build.mounts();
    title(ui, &counted(engine.mounts().len(), "mount"));
    ui.weak("Select a container or a file to see its details.");
    if !engine.mounts().is_empty() {
        bytes(ui, model.split);
    }
    section(ui, "Root paths");
    for (root, folder) in engine.roots().iter().take(MAX_ROOTS) {
        fact(ui, root, folder.unwrap_or("native code"));
    }
    and_more(ui, engine.roots().iter().count(), MAX_ROOTS);
}

fn about_container(
    ui: &mut Ui,
    Container { mount, is_mounted, files, compression, split }: &Container,
) {
    title(ui, mount.name());
    facts::path(ui, mount.path());
    section(ui, "Container");
    fact(ui, "Format", &mount.format_label());
    fact(
        ui,
        "Order",
        &if *is_mounted { mount.order().to_string() } else { "not mounted".to_owned() },
    );
    fact(ui, "Mount point", mount.mount_point());
    mount.chunk().map(|chunk| fact(ui, "Chunk", &chunk.to_string()));
    fact(ui, "Compression", compression);
    fact(ui, "Encryption", mount.encryption_label());
    fact(ui, "Files", &grouped(*files as u64));
    bytes(ui, *split);
    if mount.disk_bytes().is_none() {
        ui.label(
            RichText::new("Its .ucas is missing. These are the sizes that its .utoc describes.")
                .small()
                .color(palette(ui).warning),
        );
    }
}

fn about_item(ui: &mut Ui, shared: &mut ViewContext<'_>, tree: &Tree, item: Item) {
    let (full, sizes) = (tree.path(item), tree.sizes(item));
    title(ui, path::file_name(full.trim_end_matches('/')));
    facts::path(ui, &full);
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        command_button(ui, Command::Extract, sizes.files > 0, shared.actions);
        if package_of(shared, tree, item).is_some() {
            command_icon(ui, Command::AuditSelection, true, shared.actions);
            command_icon(ui, Command::ViewReferences, true, shared.actions);
        }
    });
    match item {
        Item::Folder(_) => {
            section(ui, "Folder");
            fact(ui, "Files", &grouped(sizes.files as u64));
            size(ui, "Size", sizes.size);
            size(ui, "Shipped", sizes.shipped);
        }
        Item::File(file) => copies(ui, tree.everywhere(file)),
    }
}

fn copies(ui: &mut Ui, file: ListedFile<'_>) {
    let copy = |ui: &mut Ui, heading: &str, copy: File<'_>| {
        section(ui, heading);
        if let Some(mount) = copy.mount() {
            widgets::wrapped(ui, foreign(mount.name()));
            fact(ui, "Order", &mount.order().to_string());
        }
        size(ui, "Size", copy.size());
        size(ui, "On disk", copy.disk_bytes());
        fact(
            ui,
            "Compression",
            &format!("{}{}", copy.method(), if copy.is_encrypted() { ", encrypted" } else { "" }),
        );
    };
    file.winner().into_iter().for_each(|winner| copy(ui, "Read from", winner));
    for mount in file.deleted_by() {
        section(ui, "Delete record");
        widgets::wrapped(ui, foreign(mount.name()));
    }
    file.overridden().for_each(|other| copy(ui, "Ships, but is not read", other));
}
