//! Charts, drawn with plotters as SVG or PNG.

use std::io::{self, Write};
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{number, text};
use crate::history::stack::Stack;

const MAX_BARS: usize = 12;
const MAX_LABEL_LENGTH: usize = 34;
const MAX_COLUMN_LABELS: usize = 6;
/// These are in the units of the SVG. A PNG has [`PNG_SCALE`] pixels for each.
const WIDTH: i32 = 940;
const ROW: i32 = 24;
const TITLE: i32 = 34;
const STACK_HEIGHT: i32 = 380;
const PNG_SCALE: i32 = 2;
/// What a bar or a column takes of its axis. plotters puts labels of its caller's only on whole numbers.
const SLOT: i32 = 100;

const INK: RGBColor = RGBColor(0x14, 0x18, 0x1D);
const GRID: RGBColor = RGBColor(0xD5, 0xD9, 0xDF);
const LIMIT: RGBColor = RGBColor(0xC2, 0x2B, 0x22);
const LOSS: RGBColor = RGBColor(0x1F, 0x96, 0x46);
const LAYERS: [RGBColor; 8] = [
    RGBColor(0x3B, 0x82, 0xE6),
    RGBColor(0xF2, 0x9B, 0x38),
    RGBColor(0x3F, 0xAE, 0x66),
    RGBColor(0xA0, 0x62, 0xD8),
    RGBColor(0x2F, 0xB5, 0xBF),
    RGBColor(0xE0, 0x6C, 0xB0),
    RGBColor(0xC2, 0xB0, 0x2E),
    RGBColor(0x8D, 0x96, 0xA1),
];

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

#[derive(Debug)]
pub(super) struct Chart {
    /// For its file.
    pub name: &'static str,
    pub title: &'static str,
    pub plot: Plot,
}

#[derive(Debug)]
pub(super) enum Plot {
    /// Each has a label, a length that may be negative, and that length in words.
    Bars(Vec<(String, i64, String)>),
    Stacked(Stack),
}

impl Chart {
    pub fn is_empty(&self) -> bool {
        match &self.plot {
            Plot::Bars(bars) => bars.is_empty(),
            Plot::Stacked(stack) => stack.layers.is_empty(),
        }
    }

    fn size(&self, scale: i32) -> (u32, u32) {
        let height = match &self.plot {
            Plot::Bars(bars) => TITLE + ROW * bars.len().min(MAX_BARS) as i32 + 6,
            Plot::Stacked(_) => STACK_HEIGHT,
        };
        ((WIDTH * scale) as u32, (height * scale) as u32)
    }

    fn draw<B: DrawingBackend>(&self, area: DrawingArea<B, Shift>, scale: i32) -> Drawn<B> {
        static FONT: Once = Once::new();
        // If this failed, drawing would say so.
        FONT.call_once(|| {
            drop(plotters::style::register_font(
                "sans-serif",
                FontStyle::Normal,
                epaint_default_fonts::UBUNTU_LIGHT,
            ))
        });
        area.fill(&WHITE)?;
        let (title, plot) = area.split_vertically(TITLE * scale);
        title.draw_text(
            self.title,
            &font(19, scale, HPos::Left),
            (4 * scale, TITLE * scale / 2),
        )?;
        match &self.plot {
            Plot::Bars(bars) => draw_bars(&plot, &bars[..bars.len().min(MAX_BARS)], scale)?,
            Plot::Stacked(stack) => draw_stack(&plot, stack, scale)?,
        }
        area.present()
    }

    pub fn svg(&self) -> io::Result<String> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, self.size(1)).into_drawing_area(), 1)
            .map_err(io::Error::other)?;
        // XML has no form for these two.
        Ok(svg.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}"))
    }

    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let (width, height) = self.size(PNG_SCALE);
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        self.draw(
            BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area(),
            PNG_SCALE,
        )
        .map_err(io::Error::other)?;
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        Ok(writer.finish()?)
    }
}

fn font(size: i32, scale: i32, side: HPos) -> TextStyle<'static> {
    ("sans-serif", size * scale).into_font().color(&INK).pos(Pos::new(side, VPos::Center))
}

fn middle(slot: usize) -> i32 {
    slot as i32 * SLOT + SLOT / 2
}

fn draw_bars<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    bars: &[(String, i64, String)],
    scale: i32,
) -> Drawn<B> {
    let longest = bars.iter().map(|bar| bar.1.unsigned_abs()).max().unwrap_or(0).max(1);
    // The axis points up, and the first bar is to be at the top.
    let bars = Vec::from_iter(bars.iter().rev());
    let rows = (0..bars.len() as i32 * SLOT).with_key_points((0..bars.len()).map(middle).collect());
    let mut chart = ChartBuilder::on(area)
        .y_label_area_size(270 * scale)
        .margin_right(90 * scale)
        .margin_bottom(6 * scale)
        .build_cartesian_2d(0.0..longest as f64, rows)?;
    let label =
        |at: &i32| text::shortened(&bars[(at / SLOT) as usize].0, MAX_LABEL_LENGTH).into_owned();
    chart
        .configure_mesh()
        .disable_mesh()
        .axis_style(GRID)
        .y_label_formatter(&label)
        .label_style(font(16, scale, HPos::Right))
        .draw()?;
    for (row, (_, length, words)) in bars.iter().enumerate() {
        let (end, at) = (length.unsigned_abs() as f64, middle(row));
        let colour = if *length < 0 { LOSS } else { LAYERS[0] };
        chart.draw_series([Rectangle::new(
            [(0.0, at + SLOT * 3 / 8), (end, at - SLOT * 3 / 8)],
            colour.filled(),
        )])?;
        chart.draw_series([EmptyElement::at((end, at))
            + Text::new(words.clone(), (6 * scale, 0), font(16, scale, HPos::Left))])?;
    }
    Ok(())
}

fn draw_stack<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    stack: &Stack,
    scale: i32,
) -> Drawn<B> {
    let (plot, beside) = area.split_horizontally(724 * scale);
    let ([step, top], count) = (stack.scale(), stack.columns.len());
    let columns = (0..count as i32 * SLOT)
        .with_key_points(stack.labelled(MAX_COLUMN_LABELS).map(middle).collect());
    let sizes = (0..top).with_key_points((0..=top / step).map(|line| line * step).collect());
    let mut chart = ChartBuilder::on(&plot)
        .margin(8 * scale)
        .y_label_area_size(70 * scale)
        .x_label_area_size(26 * scale)
        .build_cartesian_2d(columns, sizes)?;
    let label = |at: &i32| text::shortened(&stack.columns[(at / SLOT) as usize].0, 14).into_owned();
    chart
        .configure_mesh()
        .disable_x_mesh()
        .bold_line_style(GRID)
        .axis_style(GRID)
        .x_label_formatter(&label)
        .y_label_formatter(&|bytes| number::size(*bytes))
        .label_style(font(14, scale, HPos::Center))
        .draw()?;

    // A few columns are kept narrow, and very many are drawn without gaps.
    let half = if count > 160 { SLOT / 2 } else { (SLOT * 2 / 5).min(count as i32 * SLOT / 20) };
    let across = |column, [low, high]: [u64; 2]| {
        [(middle(column) - half, high.min(top)), (middle(column) + half, low.min(top))]
    };
    chart.draw_series(stack.pieces().into_iter().map(|(column, layer, ends)| {
        Rectangle::new(across(column, ends), LAYERS[layer].filled())
    }))?;
    let stroke = |colour: RGBColor| colour.stroke_width(2 * scale as u32);
    chart.draw_series(
        stack
            .totals()
            .map(|(column, bytes)| PathElement::new(across(column, [bytes; 2]), stroke(INK))),
    )?;
    chart.draw_series(stack.budget.iter().map(|line| {
        PathElement::new(
            [0, count as i32 * SLOT].map(|at| (at, line.limit_bytes.min(top))),
            stroke(LIMIT),
        )
    }))?;
    let unknown = (0..count).filter(|&column| stack.height(column).is_none() && count < 54);
    chart.draw_series(
        unknown.map(|column| {
            Text::new("?", (middle(column), top / 25), font(14, scale, HPos::Center))
        }),
    )?;

    let mut legend = ChartBuilder::on(&beside).build_cartesian_2d(0..1, 0..1)?;
    for (name, colour) in stack.legend(&LAYERS, LIMIT, INK) {
        let swatch = move |(x, y)| {
            Rectangle::new([(x, y - 6 * scale), (x + 12 * scale, y + 6 * scale)], colour.filled())
        };
        legend
            .draw_series(None::<Pixel<(i32, i32)>>)?
            .label(text::shortened(&name, 28))
            .legend(swatch);
    }
    legend
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .legend_area_size(18 * scale)
        .label_font(("sans-serif", 14 * scale))
        .draw()
}
