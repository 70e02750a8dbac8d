//! The colours of a build's nodes and references.

use egui::Color32;

use crate::Build;
use crate::audit::contents::parts;
use crate::audit::size::categories;
use crate::audit::{Node, ReferenceKind};
use crate::ui::kit::theme::{MANAGEMENT, Palette};

impl Palette {
    /// For a part at the top of the size tree, by its name. Files are grey, so that none looks like a class.
    pub fn size_part(&self, name: &str, holds_packages: bool) -> Color32 {
        match name {
            categories::SHADERS => self.shade(0),
            parts::EXPORTS => self.accent,
            parts::BULK_DATA => self.class("Texture2D"),
            categories::INDEXES => self.weak.gamma_multiply(0.55),
            _ if holds_packages => self.shade(3),
            _ => self.weak,
        }
    }

    pub fn node(&self, build: &Build, node: Node) -> Color32 {
        match node {
            Node::Primary(_) | Node::Chunk(_) => self.family(MANAGEMENT),
            _ => self.class(node.class(build).unwrap_or_default()),
        }
    }

    /// An edge's colour, and its dash and gap lengths. The pattern alone tells the kinds apart.
    pub fn edge(&self, kind: ReferenceKind) -> (Color32, &'static [(f32, f32)]) {
        match kind {
            ReferenceKind::Hard => (self.text, &[]),
            ReferenceKind::Soft => (self.accent, &[(6.0, 4.0)]),
            ReferenceKind::Name => (self.warning, &[(1.5, 3.5)]),
            ReferenceKind::Manage => (self.family(MANAGEMENT), &[(11.0, 3.0), (2.0, 3.0)]),
        }
    }
}
