//! Every colour, size and font of the window, for the dark and the light theme.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{
    Color32, CornerRadius, FontData, FontFamily, FontId, Frame, Margin, Stroke, Style, TextStyle,
    ThemePreference, Ui, vec2,
};
use serde::{Deserialize, Serialize};

use crate::name::fold;

pub(crate) const TEXT_SIZE: f32 = 13.5;
pub(crate) const SMALL_SIZE: f32 = 11.5;
pub(crate) const TITLE_SIZE: f32 = 17.0;
pub(crate) const RADIUS: u8 = 5;
pub(crate) const GUTTER: i8 = 10;
pub(crate) const FIELD_MARGIN: Margin = Margin::symmetric(8, 5);

/// The saved settings store this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Theme {
    System,
    Dark,
    Light,
}

pub(crate) struct Palette {
    pub canvas: Color32,
    pub panel: Color32,
    pub raised: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub selected: Color32,
    pub warning: Color32,
    pub error: Color32,
    dark: bool,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Palette = Palette {
    canvas: rgb(0x121417),
    panel: rgb(0x1A1D21),
    raised: rgb(0x272B31),
    hovered: rgb(0x343941),
    line: rgb(0x2F343B),
    strong: rgb(0xFFFFFF),
    text: rgb(0xDFE3E8),
    weak: rgb(0x9AA3AE),
    accent: rgb(0x66ADFF),
    selected: rgb(0x1F4470),
    warning: rgb(0xF2B84B),
    error: rgb(0xFF8078),
    dark: true,
};

const LIGHT: Palette = Palette {
    canvas: rgb(0xFFFFFF),
    panel: rgb(0xF4F5F7),
    raised: rgb(0xE4E7EB),
    hovered: rgb(0xD5DAE1),
    line: rgb(0xD5D9DF),
    strong: rgb(0x000000),
    text: rgb(0x14181D),
    weak: rgb(0x525B67),
    accent: rgb(0x0B62D6),
    selected: rgb(0xC9E0FF),
    warning: rgb(0x9A6200),
    error: rgb(0xC22B22),
    dark: false,
};

pub(crate) fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// A group of classes with one colour. The hues follow the editor's Content Browser.
pub(crate) struct Family {
    /// A class belongs to the first family with a word that its name holds.
    words: &'static [&'static str],
    /// On dark, then on light.
    colours: [u32; 2],
}

const fn family(words: &'static [&'static str], colours: [u32; 2]) -> Family {
    Family { words, colours }
}

#[rustfmt::skip]
static FAMILIES: [Family; 12] = [
    family(&["Widget", "Font", "Slate"], [0x9D9BFF, 0x5A55D8]),
    family(&["Anim", "Skeleton", "BlendSpace", "Rig", "Pose", "Sequence"], [0xB5CF6B, 0x6F8F14]),
    family(&["Blueprint", "UserDefined"], [0x5B9BFF, 0x2467DB]),
    family(&["Texture", "Sprite"], [0xF0716B, 0xD23B34]),
    family(&["Material"], [0x5CCB7C, 0x1F9646]),
    family(&["Mesh", "PhysicsAsset", "Foliage"], [0x4FD1D9, 0x0C939D]),
    family(&["Sound", "Audio", "Submix", "Reverb"], [0xC58BF2, 0x9243D0]),
    family(&["Niagara", "Particle"], [0xF2DC63, 0xB39700]),
    family(&["World", "MapBuild", "Landscape", "HLOD"], [0xFFA23E, 0xDB7400]),
    family(&["Data", "Curve", "Label", "Table", "Definition"], [0xC9A58A, 0x8F6545]),
    family(&[], [0x8D96A1, 0x7A838F]), // Other
    family(&[], [0xF27FC4, 0xC82F8E]), // Ids and chunks
];
const OTHER: &Family = &FAMILIES[10];
pub(crate) const MANAGEMENT: &Family = &FAMILIES[11];

impl Palette {
    pub fn family(&self, family: &Family) -> Color32 {
        rgb(family.colours[usize::from(!self.dark)])
    }

    pub fn class(&self, class: &str) -> Color32 {
        let holds = |family: &&Family| {
            family
                .words
                .iter()
                .any(|word| class.contains(word) || fold::strip_prefix(class, word).is_some())
        };
        self.family(FAMILIES.iter().find(holds).unwrap_or(OTHER))
    }

    /// Packages, shaders, other files, indexes and padding.
    pub fn byte_split(&self) -> [Color32; 5] {
        let [packages, shaders, other, indexes] =
            [2, 8, 4, 6].map(|family| self.family(&FAMILIES[family]));
        [packages, shaders, other, indexes, self.family(OTHER)]
    }

    /// For the layers of a stacked chart, from the bottom up.
    pub fn layers(&self) -> [Color32; 8] {
        [2, 8, 4, 6, 5, 11, 7, 10].map(|family| self.family(&FAMILIES[family]))
    }

    pub fn chain(&self) -> Color32 {
        self.warning.gamma_multiply(0.45)
    }

    /// The bar behind a number.
    pub fn bar(&self) -> Color32 {
        self.weak.gamma_multiply(0.2)
    }

    /// Greys that can be told apart side by side, for what must not be taken for a class.
    pub fn shade(&self, position: usize) -> Color32 {
        self.panel.lerp_to_gamma(self.text, [0.85, 0.45, 0.25, 0.65, 0.35][position % 5])
    }

    pub fn tinted(&self, colour: Color32) -> Color32 {
        self.panel.lerp_to_gamma(colour, 0.13)
    }
}

/// The frame of a bar or side panel.
pub(crate) fn bar(ui: &Ui, vertical_margin: i8) -> Frame {
    Frame::NONE.fill(palette(ui).panel).inner_margin(Margin::symmetric(GUTTER, vertical_margin))
}

pub(crate) fn canvas(ui: &Ui) -> Frame {
    Frame::NONE.fill(palette(ui).canvas)
}

pub(crate) fn menu(style: &mut Style) {
    egui::containers::menu::menu_style(style);
    (style.spacing.button_padding, style.spacing.item_spacing.y) = (vec2(7.0, 3.0), 2.0);
}

pub(crate) fn choose(context: &egui::Context, theme: Theme) {
    context.set_theme(match theme {
        Theme::System => ThemePreference::System,
        Theme::Dark => ThemePreference::Dark,
        Theme::Light => ThemePreference::Light,
    });
}

pub(crate) fn install(context: &egui::Context) {
    let families =
        vec![InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest }];
    // The icons stand on the baseline, and look too high beside text.
    let icons = FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)
        .tweak(egui::FontTweak { y_offset_factor: 0.12, ..Default::default() });
    context.add_font(FontInsert::new("lucide", icons, families));
    context.style_mut_of(egui::Theme::Dark, |style| restyle(style, &DARK));
    context.style_mut_of(egui::Theme::Light, |style| restyle(style, &LIGHT));
}

fn restyle(style: &mut Style, palette: &Palette) {
    for (text, size) in [
        (TextStyle::Body, TEXT_SIZE),
        (TextStyle::Button, TEXT_SIZE),
        (TextStyle::Small, SMALL_SIZE),
        (TextStyle::Heading, TITLE_SIZE),
    ] {
        style.text_styles.insert(text, FontId::proportional(size));
    }
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(8.0, 4.0);
    spacing.interact_size.y = 24.0;
    spacing.menu_margin = Margin::same(8);
    spacing.tooltip_width = 380.0;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (palette.panel, palette.panel, palette.canvas);
    (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) =
        (palette.warning, palette.error, palette.accent);
    visuals.weak_text_color = Some(palette.weak);
    visuals.window_stroke = Stroke::new(1.0, palette.hovered);
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    let widgets = &mut visuals.widgets;
    for (state, fill, text, outline) in [
        (&mut widgets.noninteractive, palette.panel, palette.text, palette.line),
        (&mut widgets.inactive, palette.raised, palette.text, Color32::TRANSPARENT),
        (&mut widgets.hovered, palette.hovered, palette.strong, Color32::TRANSPARENT),
        (&mut widgets.open, palette.hovered, palette.strong, Color32::TRANSPARENT),
        (&mut widgets.active, palette.hovered, palette.strong, palette.accent),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
        (state.bg_stroke, state.corner_radius, state.expansion) =
            (Stroke::new(1.0, outline), CornerRadius::same(RADIUS), 0.0);
    }
    // Check boxes and radio buttons need more contrast than a button does.
    visuals.widgets.inactive.bg_fill = palette.hovered;
    let table = &mut visuals.table;
    (table.header_fill, table.hovered_row_fill, table.selected_row_fill) =
        (palette.panel, Some(palette.raised), Some(palette.selected));
    table.stripe_fill = Some(palette.canvas.lerp_to_gamma(palette.panel, 0.6));
    (table.outer_stroke, table.row_stroke, table.column_stroke) =
        (Stroke::NONE, Stroke::NONE, Stroke::NONE);
    (table.header_stroke, table.resize_stroke) =
        (Stroke::new(1.0, palette.line), Some(Stroke::new(1.0, palette.line.gamma_multiply(0.6))));
    (table.corner_radius, table.cell_margin) = (CornerRadius::ZERO, Margin::symmetric(7, 0));
}
