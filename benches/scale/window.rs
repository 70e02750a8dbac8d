//! The window without a screen: how long its answers take, and what its frames cost.

use std::cell::{Cell, RefCell};

use cookscope::audit::{Column, Query, Source, Table};
use cookscope::bench::Window;
use cookscope::{OpenOptions, Progress, Project};
use egui::{Key, Modifiers};

use crate::timing::{case, compare, md5sum, median, seconds};
use crate::{PAK_FILES, Result, Subject};

/// Seconds above which a first time is worth a line.
const SLOW: f64 = 0.075;
const FRAMES: usize = 201;
const SEARCHES: [&str; 7] = [
    "e",
    "crate",
    "-lantern",
    "class:Texture2D size>1MB",
    "tag:Setting9>100",
    "manager:Rusted",
    "chunk:3,4 usage>2",
];

fn with_all_rows(subject: &Subject) -> Window {
    let mut window = Window::new(Some(&subject.folder));
    window.add_all();
    assert_eq!(window.rows().replace(',', ""), format!("{} rows", subject.facts.packages));
    window
}

/// From the click or the keystroke to the frame that shows the answer.
pub fn tables(subject: &Subject) -> Result {
    subject.announce("Sorting and searching")?;
    let mut opened = None;
    let first_frame = seconds(|| opened = Some(Window::new(Some(&subject.folder))));
    let first_table = opened.map_or(0.0, |mut window| window.settle()[0]);
    println!(
        "  the first frame takes {first_frame:.3} s, and the first table {first_table:.3} s more"
    );

    let (window, longest_frame) = (&RefCell::new(with_all_rows(subject)), &Cell::new(0.0_f64));
    let ask = |name: String, sort: Column, search: &'static str, by: Option<&'static str>| {
        let run = move || {
            let [time, frame] = window.borrow_mut().ask(sort.clone(), search, by);
            longest_frame.set(longest_frame.get().max(frame));
            time
        };
        case(&name, run)
    };
    // Each column that is shown adds to a search, so those of shaders and contents stay hidden.
    let columns = || {
        Column::built_in()
            .filter(|column| !Window::needs_files(column))
            .chain(["Setting9", "AssetImportData"].map(|tag| format!("tag:{tag}").parse().unwrap()))
    };
    // A column has to be shown before its heading can be clicked.
    for column in columns() {
        let showing = window.borrow_mut().show_column(&column);
        let [first, _] = window.borrow_mut().ask(column.clone(), "", None);
        if showing.max(first) > SLOW {
            println!(
                "  {}: {showing:.3} s to show it, {first:.3} s for its first sort",
                column.key()
            );
        }
    }
    let mut cases = vec![md5sum(&subject.registry)];
    cases.extend(columns().map(|column| ask(format!("sort {}", column.key()), column, "", None)));
    cases.extend(
        SEARCHES.map(|search| ask(format!("search {search}"), Column::DiskBytes, search, None)),
    );
    for by in ["folder", "class"] {
        let steps = [("group", ""), ("sort, grouped", ""), ("search e, grouped", "e")];
        cases.extend(steps.map(|(step, search)| {
            ask(format!("{step} by {}", by), Column::DiskBytes, search, Some(by))
        }));
    }
    compare(cases);
    println!("  the longest frame meanwhile takes {:.1} ms", longest_frame.get() * 1e3);
    Ok(())
}

fn side_by_side(name: &str, windows: &mut [Window; 2], frame: impl Fn(&mut Window) -> f64) {
    let rounds = Vec::from_iter((0..FRAMES).map(|_| windows.each_mut().map(&frame)));
    let [sample, large] = [0, 1].map(|at| 1e3 * median(rounds.iter().map(|round| round[at])));
    println!("  {name:28} {large:5.2} ms, {:4.2} x the sample's {sample:.2} ms", large / sample);
}

fn views(windows: &mut [Window; 2], wanted: fn(&str) -> bool) {
    for (view, name) in Window::view_names().iter().enumerate().filter(|(_, name)| wanted(name)) {
        for window in windows.iter_mut() {
            window.show(view);
            assert!(window.falls_idle(), "{name} repaints when idle");
        }
        side_by_side(name, windows, |window| window.frame(Vec::new()));
    }
}

/// The generated project has no containers, so this view gets a pak.
pub fn file_frames() -> Result {
    let folder = tempfile::tempdir()?;
    cookscope::bench::write_packages(&folder.path().join("Game.pak"), PAK_FILES / 2, 16)?;
    println!("\nFrames: a pak of {PAK_FILES} files");
    let windows = &mut [None, Some(folder.path())].map(Window::new);
    windows.iter_mut().for_each(Window::add_all);
    views(windows, |view| view == "Files");
    Ok(())
}

pub fn frames(subject: &Subject) -> Result {
    subject.announce("Frames")?;
    let windows = &mut [Window::new(None), with_all_rows(subject)];
    windows[0].add_all();
    // Nearly every package differs from this one's.
    windows[1].compare_with(&Subject::generated(2500)?.folder);
    views(windows, |view| view != "Files");

    for window in windows.iter_mut() {
        window.show(0);
        window.press(Modifiers::NONE, Key::End);
    }
    let project = Project::discover(&subject.folder, &Progress::default())?;
    let build =
        project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default())?;
    let last = Table::new(&build, &Query::new([Source::All]))?.rows().last().copied();
    assert_eq!(windows[1].focus().as_deref(), last.map(|row| row.full_name(&build)).as_deref());
    side_by_side("Audit, scrolling at the end", windows, |window| window.wheel(7.0));

    let selecting = windows.each_mut().map(|window| window.press(Modifiers::COMMAND, Key::A))[1];
    side_by_side("Audit, all selected", windows, |window| window.frame(Vec::new()));
    let auditing =
        windows.each_mut().map(|window| window.press(Modifiers::ALT | Modifiers::SHIFT, Key::A))[1];
    side_by_side("Audit of that selection", windows, |window| window.frame(Vec::new()));
    println!(
        "  the frame that selects all takes {:.0} ms, and the one that audits them {:.0} ms",
        selecting * 1e3,
        auditing * 1e3
    );
    Ok(())
}
