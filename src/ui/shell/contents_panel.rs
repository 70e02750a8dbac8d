//! The inside of the selected package, in the details panel: its texture, sound or mesh, and its parts.

use egui::{RichText, Ui};
use lucide_icons::Icon;

use crate::audit::contents::parts::EXPORTS;
use crate::audit::contents::{Part, has_pixel_class, tags};
use crate::audit::{Mesh, Node, PackageContents, Texture, contents};
use crate::registry::PackageId;
use crate::report::{
    NO_LODS, contents_notes, counted, grouped, number, sound_facts, texture_size_text,
};
use crate::ui::kit::facts::{folding, two_values};
use crate::ui::kit::{Job, and_more, fact, foreign, note, section, widgets};
use crate::ui::state::{Action, ViewContext};
use crate::{Build, Cause, Progress};

const MAX_LISTED: usize = 8;

struct Inside {
    contents: PackageContents,
    parts: Vec<Part>,
}

#[derive(Default)]
pub(super) struct ContentsPanel {
    /// The answer is `None` where the package's bytes are not at hand.
    looking: Job<PackageId, Option<Inside>>,
}

fn look_into(
    build: &Build,
    &package: &PackageId,
    progress: &Progress,
) -> crate::Result<Option<Inside>> {
    if !contents::has_bytes(build, package, progress)? {
        return Ok(None);
    }
    let contents = contents::inspect(build, package, progress)?;
    let mut parts = contents.parts();
    for part in &mut parts {
        part.parts.sort_by_key(|part| std::cmp::Reverse(part.bytes));
    }
    Ok(Some(Inside { contents, parts }))
}

impl ContentsPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        if let Some(package) = shared.focused_package() {
            shared.ask(&mut self.looking, package, look_into);
        }
    }

    pub fn show(&self, ui: &mut Ui, shared: &mut ViewContext<'_>, node: Node) {
        let build = &shared.session.build;
        let Some(package) = node.package(build) else { return };
        let mut say = |why: &str| {
            section(ui, "Inside the package");
            note(ui, why);
        };
        let Inside { contents, parts } = match (
            self.looking.answer_to(&package),
            self.looking.failure(),
        ) {
            (Some(Some(inside)), _) => inside,
            (Some(None), _)
                if !(has_pixel_class(build, package) && build.registry().is_cooked(package)) =>
            {
                return;
            }
            (Some(None), _) if build.is_snapshot() => {
                return say(
                    "A snapshot keeps the figures of a texture, which the Audit's columns show, but not its mips.",
                );
            }
            (Some(None), _) => return say(Cause::PackageFiles.explanation()),
            (None, Some(error)) => return say(&format!("Not looked into: {error}")),
            (None, None) => return,
        };
        textures(ui, build, package, &contents.textures);
        if let Some(sound) = contents.sounds.first() {
            section(ui, "Sound");
            sound_facts(sound).iter().for_each(|(name, value)| drop(fact(ui, name, value)));
        }
        contents.meshes.first().inspect(|first| mesh(ui, first));
        section(ui, "Inside the package");
        parts.iter().for_each(|one| part(ui, one));
        contents_notes(contents).iter().for_each(|sentence| note(ui, sentence));
        if widgets::button(ui, Icon::LayoutDashboard, "Show its parts", true)
            .on_hover_text("Draw every export and mip in the Size Map")
            .clicked()
        {
            shared.actions.push(Action::ShowMap(shared.place.map.inside(&contents.package)));
        }
    }
}

fn part(ui: &mut Ui, part: &Part) {
    fact(ui, &part.name, &number::size(part.bytes))
        .on_hover_text(format!("{} bytes", grouped(part.bytes)));
    // A texture's own section lists its mips.
    if part.name == EXPORTS && part.parts.len() > 1 {
        folding(ui, &counted(part.parts.len(), "export"), "exports", false, |ui| {
            for export in part.parts.iter().take(MAX_LISTED) {
                fact(ui, &export.name, &number::size(export.bytes));
            }
            and_more(ui, part.parts.len(), MAX_LISTED);
        });
    }
}

fn textures(ui: &mut Ui, build: &Build, package: PackageId, textures: &[Texture]) {
    let Some(first) = textures.first() else { return };
    section(ui, if textures.len() == 1 { "Texture" } else { "Textures" });
    if textures.len() == 1 {
        fact(ui, "Pixel Format", first.format.label());
        fact(ui, "Cooked Dimensions", &texture_size_text(first));
    }
    let settings = [
        ("Texture Group", tags::texture_group(build, package)),
        ("Compression", tags::texture_compression(build, package)),
    ];
    for (name, value) in settings {
        value.inspect(|value| drop(fact(ui, name, value)));
    }
    if textures.len() == 1 {
        return mips(ui, first);
    }
    for (at, texture) in textures.iter().enumerate().take(MAX_LISTED) {
        let title = format!(
            "{}, {}: {}",
            texture.format,
            texture_size_text(texture),
            number::size(texture.bytes())
        );
        folding(ui, &title, &format!("texture {at}"), false, |ui| {
            note(ui, &texture.export);
            mips(ui, texture);
        });
    }
    and_more(ui, textures.len(), MAX_LISTED);
}

fn mips(ui: &mut Ui, texture: &Texture) {
    let places = [
        ("Resident mips", texture.resident_bytes),
        ("Streamed mips", texture.streamed_bytes),
        ("Optional mips", texture.optional_bytes),
    ];
    for (name, bytes) in places.into_iter().filter(|place| place.1 > 0) {
        let name = if texture.is_virtual { name.replace("mips", "tiles") } else { name.to_owned() };
        fact(ui, &name, &number::size(bytes));
    }
    if !texture.mips.is_empty() {
        folding(ui, &counted(texture.mips.len(), "mip"), "mips", false, |ui| {
            for (level, mip) in texture.mips.iter().enumerate() {
                let name = RichText::new(format!("{level}: {}×{}", mip.width, mip.height)).weak();
                two_values(ui, name, [mip.place.label().into(), number::size(mip.bytes).into()]);
            }
        });
    }
}

fn mesh(ui: &mut Ui, mesh: &Mesh) {
    section(ui, "Mesh");
    if mesh.lods.is_empty() {
        return note(ui, NO_LODS);
    }
    let heading = |text| RichText::new(text).small().weak();
    two_values(ui, heading(""), ["Vertices", "Triangles"].map(heading));
    for (level, lod) in mesh.lods.iter().enumerate().take(MAX_LISTED) {
        let triangles = lod.triangles.map_or_else(|| "—".to_owned(), |count| grouped(count.into()));
        let name = foreign(&format!("LOD {level}")).weak();
        two_values(ui, name, [grouped(lod.vertices.into()).into(), triangles.into()]);
    }
    and_more(ui, mesh.lods.len(), MAX_LISTED);
    crate::report::nanite_text(mesh).inspect(|sentence| note(ui, sentence));
}
