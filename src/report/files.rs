//! Writes a list of mounted files.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::{Answer, Document, number, text, write_json_lines, write_rows};
use crate::mount::{File, ListedFile, Mount};

/// How many lines are formatted at a time, on all cores.
const BATCH: usize = 1 << 15;
const NOT_READ: &str = "  (not read)";

#[derive(Serialize)]
struct Row<'a> {
    path: Option<String>,
    container: &'a str,
    size: u64,
    stored_size: u64,
    method: &'a str,
    disk_bytes: u64,
    encrypted: bool,
    chunk_id: Option<String>,
    wins: bool,
    /// The containers whose copies this one overrides.
    overrides: Vec<&'a str>,
}

fn container<'a>(file: &File<'a>) -> &'a str {
    file.mount().map_or("", Mount::path)
}

/// The winner and, with `all`, the other copies, each with whether it wins.
fn copies(file: ListedFile<'_>, all: bool) -> impl Iterator<Item = (File<'_>, bool)> {
    let losers = all.then(|| file.overridden().map(|copy| (copy, false)));
    file.winner().map(|winner| (winner, true)).into_iter().chain(losers.into_iter().flatten())
}

fn rows(file: ListedFile<'_>, all: bool) -> impl Iterator<Item = Row<'_>> {
    copies(file, all).map(move |(copy, wins)| Row {
        path: file.path(),
        container: container(&copy),
        size: copy.size(),
        stored_size: copy.stored_size(),
        method: copy.method(),
        disk_bytes: copy.disk_bytes(),
        encrypted: copy.is_encrypted(),
        chunk_id: copy.chunk_id(),
        wins,
        overrides: file.overridden().filter(|_| wins).map(|other| container(&other)).collect(),
    })
}

/// The winning copy of each file, and with `all` the overridden ones. Sizes are in bytes.
pub(crate) struct FilesAnswer<'a> {
    pub files: &'a [ListedFile<'a>],
    pub all: bool,
}

impl Answer for FilesAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let row = |(file, copy, wins): (ListedFile<'_>, File<'_>, bool)| {
            [
                number::grouped(copy.size()),
                number::grouped(copy.stored_size()),
                copy.method().to_owned(),
                name(&copy).to_owned(),
                file.label() + if wins { "" } else { NOT_READ },
            ]
        };
        let all = self
            .files
            .iter()
            .flat_map(|&file| copies(file, self.all).map(move |(copy, wins)| (file, copy, wins)));
        document.table(
            [">Size", ">Stored", "Method", "Container", "Path"],
            Vec::from_iter(all).into_iter().map(row),
            BATCH,
        );
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        write_text(out, self.files, self.all)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { files, all, .. } = *self;
        let all_rows = || files.iter().flat_map(|&file| rows(file, all));

        let heading = "path,container,size,stored_size,method,disk_bytes,encrypted,chunk_id,wins";
        let fields = |row: Row<'_>| {
            let [size, stored_size, disk_bytes] =
                [row.size, row.stored_size, row.disk_bytes].map(|bytes| bytes.to_string());
            let (path, chunk_id) = (row.path.unwrap_or_default(), row.chunk_id.unwrap_or_default());
            vec![
                path,
                row.container.to_owned(),
                size,
                stored_size,
                row.method.to_owned(),
                disk_bytes,
                row.encrypted.to_string(),
                chunk_id,
                row.wins.to_string(),
            ]
        };
        write_rows(out, heading, all_rows().map(fields))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { files, all, .. } = *self;
        let all_rows = || files.iter().flat_map(|&file| rows(file, all));
        write_json_lines(out, all_rows())
    }
}

/// The path comes last, so that a list of millions needs no more than the widths of the rest.
fn write_text(out: &mut dyn Write, files: &[ListedFile<'_>], all: bool) -> io::Result<()> {
    let measure = |&file: &ListedFile<'_>| {
        copies(file, all)
            .map(|(copy, _)| {
                [
                    copy.size(),
                    copy.stored_size(),
                    copy.method().len() as u64,
                    name(&copy).len() as u64,
                ]
            })
            .fold([0; 4], widest)
    };
    let [size, stored, method, holder] = files.par_iter().map(measure).reduce(|| [0; 4], widest);
    let widths = [
        number::grouped(size).len().max(4),
        number::grouped(stored).len().max(6),
        method.max(6) as usize,
        holder.max(9) as usize,
    ];
    let line = |text: &mut String, cells: [&str; 4], path: [&str; 3]| {
        for (at, (cell, width)) in cells.into_iter().zip(widths).enumerate() {
            let (cell, mut padding) =
                (text::printable(cell), std::iter::repeat_n(' ', width.saturating_sub(cell.len())));
            text.extend(padding.by_ref().take(if at < 2 { width } else { 0 }));
            text.push_str(&cell);
            text.extend(padding.chain([' '; 2]));
        }
        path.into_iter().for_each(|part| text.push_str(&text::printable(part)));
        text.push('\n');
    };
    let lines = |files: &[ListedFile<'_>]| {
        let mut text = String::new();
        for &file in files {
            let label = if file.path_parts().is_none() { file.label() } else { String::new() };
            let [start, rest] = file.path_parts().unwrap_or(["", &label]);
            for (copy, wins) in copies(file, all) {
                let cells = [
                    &number::grouped(copy.size()),
                    &number::grouped(copy.stored_size()),
                    copy.method(),
                    name(&copy),
                ];
                line(&mut text, cells, [start, rest, if wins { "" } else { NOT_READ }]);
            }
        }
        text
    };
    let mut heading = String::new();
    line(&mut heading, ["Size", "Stored", "Method", "Container"], ["Path", "", ""]);
    out.write_all(heading.as_bytes())?;
    files.chunks(BATCH).try_for_each(|batch| {
        batch
            .par_chunks(BATCH / 16)
            .map(lines)
            .collect::<Vec<_>>()
            .iter()
            .try_for_each(|text| out.write_all(text.as_bytes()))
    })
}

fn name<'a>(file: &File<'a>) -> &'a str {
    file.mount().map_or("", Mount::name)
}

fn widest(a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
    std::array::from_fn(|at| a[at].max(b[at]))
}
