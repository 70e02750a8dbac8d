//! An answer as headings, sentences, tables and charts, which is then written as text, Markdown or HTML.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::{Chart, grid, grouped, text};
use crate::Caveat;

const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;color:#14181d;background:#fff;max-width:980px;margin:2em auto;padding:0 1em}\
h1{margin-bottom:.2em}h2{margin-top:1.8em;border-bottom:1px solid #d5d9df}h3{margin:1.4em 0 .3em}p{margin:.4em 0;color:#3b434d}\
table{border-collapse:collapse;width:100%;margin:.6em 0;font-size:14px}th{color:#525b67;font-weight:500}\
td,th{padding:3px 10px;text-align:left;vertical-align:top;border-bottom:1px solid #e9ebee;overflow-wrap:break-word}\
td:first-child{min-width:7em}.n{text-align:right;white-space:nowrap;width:1%;font-variant-numeric:tabular-nums}svg{max-width:100%;height:auto}";

#[derive(Debug)]
enum Block {
    /// With its level, from 1.
    Heading(usize, String),
    Text(String),
    /// Which columns are numbers, the rows with the heading first, and any PNG to show before each
    /// row after that. Only HTML has the pictures.
    Table(Vec<bool>, Vec<Vec<String>>, Vec<Option<Vec<u8>>>),
    Chart(Chart),
    /// Lines to paste.
    Code(String),
    Gap,
}

/// Everything in it is plain text, and is escaped when it is written.
#[derive(Debug, Default)]
pub(crate) struct Document {
    blocks: Vec<Block>,
    /// How many sections are open.
    depth: usize,
}

/// For HTML and XML. XML has no form for the last two characters.
pub(super) fn markup(raw: &str) -> String {
    text::printable(raw)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

/// A mention, an issue's number and a bare address become links even when they are escaped, so an
/// empty comment is put into them.
fn markdown(raw: &str) -> String {
    let mut out = String::new();
    for c in text::printable(raw).chars() {
        out.extend(r"\`*_[]<>|~&$!#@".contains(c).then_some('\\'));
        out.push(c);
        out.push_str(if matches!(c, '@' | '#') { "<!-- -->" } else { "" });
    }
    out.replace("://", ":<!-- -->//").replace("www.", "www<!-- -->.")
}

/// Markdown takes lines that are indented by four spaces as they are.
fn indented(out: &mut dyn Write, lines: &str) -> io::Result<()> {
    lines.lines().try_for_each(|line| writeln!(out, "    {}", text::printable(line)))
}

fn write_html_table(
    out: &mut dyn Write,
    right: &[bool],
    rows: &[Vec<String>],
    pngs: &[Option<Vec<u8>>],
) -> io::Result<()> {
    writeln!(out, "<table>")?;
    for (at, row) in rows.iter().enumerate() {
        let tag = if at == 0 { "th" } else { "td" };
        write!(out, "<tr>")?;
        match at.checked_sub(1).and_then(|at| pngs.get(at)?.as_ref()) {
            Some(png) => write!(
                out,
                "<td><img alt=\"\" src=\"data:image/png;base64,{}\"></td>",
                BASE64_STANDARD.encode(png)
            )?,
            None if pngs.is_empty() => {}
            None => write!(out, "<{tag}></{tag}>")?,
        }
        for (content, &right) in row.iter().zip(right) {
            write!(
                out,
                "<{tag}{}>{}</{tag}>",
                if right { " class=\"n\"" } else { "" },
                markup(content)
            )?;
        }
        writeln!(out, "</tr>")?;
    }
    writeln!(out, "</table>")
}

impl Document {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.blocks.push(Block::Heading(level + self.depth, text.into()));
    }

    /// Adds a heading, and below it all that `describe` adds.
    pub fn section(&mut self, title: impl Into<String>, describe: impl FnOnce(&mut Self)) {
        self.heading(2, title);
        self.depth += 1;
        describe(self);
        self.depth -= 1;
    }

    /// An empty line in plain text, where nothing else parts two blocks.
    pub fn gap(&mut self) {
        self.blocks.push(Block::Gap);
    }

    /// A table whose columns are not known beforehand. The first row is its heading.
    pub fn grid(&mut self, are_numbers: &[bool], rows: impl IntoIterator<Item = Vec<String>>) {
        self.blocks.push(Block::Table(are_numbers.into(), rows.into_iter().collect(), Vec::new()));
    }

    /// It must not start with text from a build, which Markdown could take for a list.
    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    pub fn texts(&mut self, sentences: impl IntoIterator<Item = impl Into<String>>) {
        self.blocks.extend(sentences.into_iter().map(|sentence| Block::Text(sentence.into())));
    }

    pub fn notes(&mut self, caveats: &[Caveat]) {
        self.texts(caveats.iter().map(|caveat| format!("Note: {caveat}")));
    }

    /// A heading that starts with `>` is over numbers. Rows beyond `most` are only counted.
    pub fn table<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl ExactSizeIterator<Item = [String; N]>,
        most: usize,
    ) {
        let (count, heading) =
            (rows.len(), grid::cells(headings.map(|title| title.trim_start_matches('>'))));
        if count > 0 {
            let rows = [heading].into_iter().chain(rows.take(most).map(Vec::from)).collect();
            self.blocks.push(Block::Table(
                headings.map(|title| title.starts_with('>')).into(),
                rows,
                Vec::new(),
            ));
        }
        if count > most {
            self.text(format!("And {} more.", grouped((count - most) as u64)));
        }
    }

    pub fn pictured_table(
        &mut self,
        heading: Vec<String>,
        rows: Vec<Vec<String>>,
        pngs: Vec<Option<Vec<u8>>>,
    ) {
        let are_numbers = vec![false; heading.len()];
        self.blocks.push(Block::Table(
            are_numbers,
            [heading].into_iter().chain(rows).collect(),
            pngs,
        ));
    }

    pub fn code(&mut self, lines: &str) {
        self.blocks.push(Block::Code(lines.to_owned()));
    }

    pub(super) fn chart(&mut self, chart: Chart) {
        self.blocks.extend((!chart.is_empty()).then_some(Block::Chart(chart)));
    }

    pub(super) fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.blocks
            .iter()
            .filter_map(|block| if let Block::Chart(chart) = block { Some(chart) } else { None })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut gap = "";
        for block in &self.blocks {
            match block {
                Block::Heading(_, words) => writeln!(out, "{gap}{}", text::printable(words))?,
                Block::Text(words) => writeln!(out, "{}", text::printable(words))?,
                Block::Table(right, rows, _) => grid::write(out, right, rows)?,
                Block::Gap => writeln!(out)?,
                Block::Chart(_) => {}
                Block::Code(lines) => indented(out, lines)?,
            }
            gap = "\n";
        }
        Ok(())
    }

    /// `charts` is the address of the folder that has the charts as SVG. Without one they are left out.
    pub fn write_markdown(&self, out: &mut dyn Write, charts: Option<&str>) -> io::Result<()> {
        for block in &self.blocks {
            match (block, charts) {
                (Block::Heading(level, words), _) => {
                    writeln!(out, "{} {}\n", "#".repeat(*level), markdown(words))?
                }
                (Block::Text(words), _) => writeln!(out, "{}\n", markdown(words))?,
                (Block::Table(right, rows, _), _) => {
                    for (at, row) in rows.iter().enumerate() {
                        writeln!(
                            out,
                            "| {} |",
                            row.iter().map(|cell| markdown(cell)).collect::<Vec<_>>().join(" | ")
                        )?;
                        if at == 0 {
                            writeln!(
                                out,
                                "|{}",
                                right
                                    .iter()
                                    .map(|&right| if right { "--:|" } else { "---|" })
                                    .collect::<String>()
                            )?;
                        }
                    }
                    writeln!(out)?;
                }
                (Block::Chart(chart), Some(folder)) => writeln!(
                    out,
                    "![{}](<{}/{}.svg>)\n",
                    chart.title,
                    folder.replace(['<', '>', '\n'], ""),
                    chart.name
                )?,
                (Block::Chart(_), None) | (Block::Gap, _) => {}
                (Block::Code(lines), _) => indented(out, lines).and_then(|()| writeln!(out))?,
            }
        }
        Ok(())
    }

    /// One file with no script, which may load nothing.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let title = if let Some(Block::Heading(_, title)) = self.blocks.first() {
            markup(title)
        } else {
            String::new()
        };
        let has_pictures =
            |block: &Block| matches!(block, Block::Table(.., pngs) if !pngs.is_empty());
        let images = if self.blocks.iter().any(has_pictures) { "; img-src data:" } else { "" };
        writeln!(
            out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">"
        )?;
        writeln!(
            out,
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'{images}\">"
        )?;
        writeln!(out, "<title>{title}</title>\n<style>{STYLE}</style>")?;
        for block in &self.blocks {
            match block {
                Block::Heading(level, words) => {
                    writeln!(out, "<h{level}>{}</h{level}>", markup(words))?
                }
                Block::Text(words) => writeln!(out, "<p>{}</p>", markup(words))?,
                Block::Table(right, rows, pngs) => write_html_table(out, right, rows, pngs)?,
                Block::Chart(chart) => writeln!(out, "{}", chart.svg()?)?,
                Block::Gap => {}
                Block::Code(lines) => writeln!(
                    out,
                    "<pre>{}</pre>",
                    Vec::from_iter(lines.lines().map(markup)).join("\n")
                )?,
            }
        }
        writeln!(out, "</html>")
    }
}
