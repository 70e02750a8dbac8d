//! The shaders of the selection, in the details panel: by format and stage, and what they are for.

use egui::{CollapsingHeader, Ui};

use crate::audit::shaders::{Portion, Purposes};
use crate::audit::{Node, shaders};
use crate::report::{counted, number};
use crate::ui::kit::{Job, fact, foreign, note, section};
use crate::ui::state::ViewContext;
use crate::{Build, Cause, Progress, Value};

struct Answer {
    /// The title, the help and the value of each shader figure that applies.
    figures: Vec<(&'static str, &'static str, Value)>,
    portions: Vec<Portion>,
    purposes: Option<Purposes>,
    /// What the sizes of the portions and purposes are worth.
    status: Value,
    is_cooked: bool,
}

#[derive(Default)]
pub(super) struct ShaderPanel {
    asking: Job<Node, Answer>,
}

fn answer(build: &Build, &node: &Node, progress: &Progress) -> crate::Result<Answer> {
    let (shaders, package) = (build.shaders(progress)?, node.package(build));
    let values = shaders::FIGURES
        .map(|figure| (figure.title, figure.help, figure.reader(build).of_row(node)));
    let applies = |value: &Value| !matches!(value, Value::Blank | Value::Unknown(Cause::Pruned));
    Ok(Answer {
        figures: values.into_iter().filter(|(.., value)| applies(value)).collect(),
        portions: package.map(|package| shaders.portions(package)).unwrap_or_default(),
        purposes: package.and_then(|package| shaders.purposes(package).cloned()),
        status: shaders.part(0),
        is_cooked: shaders.is_cooked(),
    })
}

impl ShaderPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        if let Some(node) = shared.selection.focus()
            && !self.asking.is_stopped()
        {
            shared.ask(&mut self.asking, node, answer);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, node: Node) {
        let Some(answer) = self.asking.answer_to(&node) else {
            if self.asking.failure().is_some() {
                section(ui, "Shaders");
                self.asking.explain(ui, "");
            }
            return;
        };
        let Some(&(.., first)) = answer.figures.first() else { return };
        section(ui, if answer.is_cooked { "Shaders, as cooked" } else { "Shaders" });
        if let Value::Unknown(missing) = first {
            return note(ui, missing.explanation());
        }
        for &(title, help, value) in &answer.figures {
            let help = number::status_text(value).unwrap_or_else(|| help.to_owned());
            fact(ui, title, &number::marked_size(value)).on_hover_text(help);
        }
        for portions in answer.portions.chunk_by(|a, b| a.format == b.format) {
            let bytes = portions.iter().map(|portion| portion.bytes).sum();
            let stages = portions.iter().map(|portion| {
                (
                    format!("{}, {}", portion.stage, counted(portion.shaders as usize, "shader")),
                    portion.bytes,
                )
            });
            list(
                ui,
                &format!("{}: {}", portions[0].format, number::size(bytes)),
                &portions[0].format,
                true,
                stages,
                answer.status,
            );
        }
        for (at, (title, sizes)) in answer.purposes.iter().flat_map(Purposes::lists).enumerate() {
            list(
                ui,
                &format!("By {}", title.to_lowercase()),
                title,
                at == 0,
                sizes.iter().cloned(),
                answer.status,
            );
        }
    }
}

fn list(
    ui: &mut Ui,
    title: &str,
    id: &str,
    starts_open: bool,
    sizes: impl Iterator<Item = (String, u64)>,
    status: Value,
) {
    CollapsingHeader::new(foreign(title))
        .id_salt(("shaders", id))
        .default_open(starts_open)
        .show_unindented(ui, |ui| {
            sizes.for_each(|(name, bytes)| {
                drop(fact(ui, &name, &number::marked_size(status.map(|_| bytes))))
            });
        });
}
