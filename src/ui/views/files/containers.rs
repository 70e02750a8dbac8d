//! The list of containers, the winning one first.

use egui::{Checkbox, RichText, Role, Sense, Ui, vec2};

use super::Model;
use crate::mount::ByteSplit;
use crate::report::{grouped, number};
use crate::ui::kit::{Heading, Table, foreign, palette, widgets};
use crate::ui::state::{Action, MountEdit, ViewContext};

pub(super) fn show(ui: &mut Ui, shared: &mut ViewContext<'_>, model: &Model, table: &mut Table) {
    let on = |row: usize| &model.containers[row];
    let headings = [
        Heading::stretching(
            "Container",
            "Untick one to unmount it. Click one to see its files alone.").sorted_by_name(|row| on(row).mount.name()),
        Heading::number(
            "Order",
            52.0,
            "The higher order wins a file. It comes from the container's folder, and is raised for a patch (_P).").sorted_by(|row| on(row).mount.order()),
        Heading::text("Format", 92.0, "The container's kind and version.").sorted_by(|row| on(row).mount.format_label()),
        Heading::text("Compression", 98.0, "The methods that its files use.").sorted_by(|row| &on(row).compression),
        Heading::text("Encryption", 102.0, "How its index or its files are encrypted.").sorted_by(|row| on(row).mount.encryption_label()),
        Heading::number("On disk", 86.0, "The size of the container's own files.").sorted_by(|row| on(row).split.total()),
        Heading::text(
            "Holds",
            80.0,
            "Packages, shaders, other files, indexes and padding, as in the details panel.",
        ),
        Heading::text("Mount point", 150.0, "The folder of the game in which its files appear.").sorted_by_name(|row| on(row).mount.mount_point()),
    ];
    let largest =
        model.containers.iter().map(|container| container.split.total()).max().unwrap_or(0).max(1);
    table.show(ui, "containers", &headings, model.containers.len(), |row, index| {
        let container = &model.containers[index];
        let (mount, is_picked) =
            (&container.mount, shared.files.container.as_deref() == Some(container.mount.path()));
        let tinted =
            |text: &str| if container.is_mounted { foreign(text) } else { foreign(text).weak() };
        row.highlight(is_picked);
        row.cell(|ui| {
            let verb = if container.is_mounted { "Unmount" } else { "Mount" };
            let tick = ui
                .add(Checkbox::without_text(&mut { container.is_mounted }))
                .accessible_name(format!("{verb} {}", mount.name()));
            if tick.on_hover_text(verb).clicked() {
                let edit =
                    if container.is_mounted { MountEdit::Unmount } else { MountEdit::Remount };
                shared.actions.push(Action::EditMounts(edit(mount.path().into())));
            }
            widgets::line(
                ui,
                if container.is_mounted {
                    tinted(mount.name())
                } else {
                    tinted(mount.name()).strikethrough()
                },
            );
        });
        for text in [
            &mount.order().to_string(),
            &mount.format_label(),
            &container.compression,
            mount.encryption_label(),
        ] {
            row.text(if text == "none" { tinted(text).weak() } else { tinted(text) });
        }
        row.cell(|ui| match mount.disk_bytes() {
            Some(bytes) => drop(
                widgets::line(ui, tinted(&number::size(bytes)))
                    .on_hover_text(format!("{} bytes", grouped(bytes))),
            ),
            None => drop(
                widgets::line(
                    ui,
                    RichText::new(format!("≈ {}", number::size(container.split.total()))).weak(),
                )
                .on_hover_text("Its .ucas is missing, so this is what its .utoc describes."),
            ),
        });
        row.cell(|ui| {
            split_bar(
                ui,
                container.split,
                (container.split.total() as f64 / largest as f64).max(0.04) as f32,
                9.0,
            )
        });
        row.text(foreign(mount.mount_point()).weak());

        let response = row.named(Role::Button, &format!("Files of {}", mount.name()));
        if response.clicked() {
            (shared.files.container, shared.files.picked) =
                ((!is_picked).then(|| mount.path().to_owned()), None);
            widgets::release_keyboard(&response.ctx);
        }
    });
}

/// The parts side by side, over `share` of the width that is left.
pub(super) fn split_bar(ui: &mut Ui, split: ByteSplit, share: f32, height: f32) {
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width() * share, height), Sense::hover());
    let mut left = rect.left();
    for ((_, bytes), colour) in split.parts().into_iter().zip(palette(ui).byte_split()) {
        let right = left + rect.width() * (bytes as f64 / split.total().max(1) as f64) as f32;
        ui.painter().rect_filled(rect.with_min_x(left).with_max_x(right), 0, colour);
        left = right;
    }
}
