//! Charts, drawn with plotters as SVG or PNG.

use std::io::{self, Write};
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{stacked_chart, text};
use crate::history::stack::Stack;

const MAX_BARS: usize = 12;
const MAX_LABEL_LENGTH: usize = 34;
/// These are in the units of the SVG. A PNG has [`PNG_SCALE`] pixels for each.
const WIDTH: i32 = 940;
const ROW: i32 = 24;
const TITLE: i32 = 34;
const LABELS: i32 = 270;
const VALUES: i32 = 90;
const PNG_SCALE: i32 = 2;
const INK: RGBColor = RGBColor(0x14, 0x18, 0x1D);
const GAIN: RGBColor = RGBColor(0x3B, 0x82, 0xE6);
const LOSS: RGBColor = RGBColor(0x1F, 0x96, 0x46);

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
            Plot::Stacked(_) => stacked_chart::HEIGHT,
        };
        ((WIDTH * scale) as u32, (height * scale) as u32)
    }

    fn draw<B: DrawingBackend>(
        &self,
        area: DrawingArea<B, Shift>,
        scale: i32,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        static FONT: Once = Once::new();
        // If this failed, drawing would say so.
        FONT.call_once(|| {
            drop(plotters::style::register_font(
                "sans-serif",
                FontStyle::Normal,
                epaint_default_fonts::UBUNTU_LIGHT,
            ))
        });
        let write = |words: &str, size: i32, side, (x, y): (i32, i32)| {
            let style = ("sans-serif", size * scale)
                .into_font()
                .color(&INK)
                .pos(Pos::new(side, VPos::Center));
            area.draw(&Text::new(words, (x * scale, y * scale), style))
        };
        area.fill(&WHITE)?;
        write(self.title, 19, HPos::Left, (4, TITLE / 2))?;
        let bars = match &self.plot {
            Plot::Bars(bars) => &bars[..bars.len().min(MAX_BARS)],
            Plot::Stacked(stack) => {
                let fill = |[left, top, right, bottom]: [f64; 4], colour: RGBColor| {
                    let point = |x: f64, y: f64| {
                        [x, y].map(|at| (at * f64::from(scale)).round() as i32).into()
                    };
                    area.draw(&Rectangle::new(
                        [point(left, top), point(right, bottom)],
                        colour.filled(),
                    ))
                };
                return stacked_chart::draw(stack, &fill, &write).and_then(|()| area.present());
            }
        };
        let longest = bars.iter().map(|bar| bar.1.unsigned_abs()).max().unwrap_or(0).max(1);
        for ((label, length, value), top) in bars.iter().zip((TITLE..).step_by(ROW as usize)) {
            let end = LABELS
                + 1
                + (f64::from(WIDTH - LABELS - VALUES) * length.unsigned_abs() as f64
                    / longest as f64) as i32;
            let corners =
                [(LABELS * scale, (top + 3) * scale), (end * scale, (top + ROW - 3) * scale)];
            area.draw(&Rectangle::new(corners, if *length < 0 { LOSS } else { GAIN }.filled()))?;
            write(
                &text::shortened(label, MAX_LABEL_LENGTH),
                16,
                HPos::Right,
                (LABELS - 8, top + ROW / 2),
            )?;
            write(value, 16, HPos::Left, (end + 6, top + ROW / 2))?;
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
