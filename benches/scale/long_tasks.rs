//! The window's longest tasks: their memory, their longest frame, and how soon they stop.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use clap::ValueEnum;
use cookscope::bench::Window;
use egui::{Key, Modifiers};
use wait4::Wait4;

use crate::{Result, Subject};

/// How many moments of a task Cancel is tried at.
const MOMENTS: u32 = 6;

/// Gives a window in which a task has just begun.
type Start = fn(&Path) -> Window;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LongTask {
    Open,
    Reload,
    LoadAll,
    Compare,
    Cancel,
}

/// Each task has a process of its own, for the sake of its peak memory.
pub fn run(subject: &Subject) -> Result {
    subject.announce("Long tasks in the window")?;
    for task in LongTask::value_variants().iter().filter_map(ValueEnum::to_possible_value) {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["--long-task", task.get_name(), "--project"]).arg(&subject.folder);
        let used = command.spawn()?.wait4()?;
        assert!(used.status.success(), "{command:?} failed");
        println!("    peak memory {} MiB", used.rusage.maxrss >> 20);
    }
    Ok(())
}

fn opened(project: &Path) -> Window {
    let mut window = Window::new(Some(project));
    window.settle();
    window
}

/// Add All, Ctrl+A, Loader, Load.
fn loading_all(project: &Path) -> Window {
    let mut window = opened(project);
    window.add_all();
    window.press(Modifiers::COMMAND, Key::A);
    window.start_loading();
    window
}

fn reloading(project: &Path) -> Window {
    let mut window = opened(project);
    window.start_reloading();
    window
}

fn comparing(project: &Path) -> Window {
    let mut window = opened(project);
    window.start_comparing(project);
    window
}

pub fn run_one(task: LongTask, subject: &Subject) {
    let opening = |project: &Path| Window::new(Some(project));
    let start = match task {
        LongTask::Open => opening,
        LongTask::Reload => reloading,
        LongTask::LoadAll => loading_all,
        LongTask::Compare => comparing,
        LongTask::Cancel => {
            let starts: [(_, Start); 3] =
                [("Open", opening), ("LoadAll", loading_all), ("Compare", comparing)];
            return starts
                .into_iter()
                .for_each(|(name, start)| cancel(name, || start(&subject.folder)));
        }
    };
    let mut window = start(&subject.folder);
    let [seconds, longest_frame] = window.draw_while_busy(Duration::MAX);
    println!(
        "  {task:?}: {seconds:.2} s, longest frame {:.0} ms, {}",
        longest_frame * 1e3,
        window.status()
    );
}

fn cancel(name: &str, start: impl Fn() -> Window) {
    let whole = Duration::from_secs_f64(start().draw_while_busy(Duration::MAX)[0]);
    let wait_after_cancel = |moment: u32| {
        let mut window = start();
        window.draw_while_busy(whole * moment / MOMENTS);
        window.cancel()
    };
    let waits = Vec::from_iter((0..MOMENTS).map(wait_after_cancel));
    println!("  {name} stops after Cancel within {waits:.2?} s");
}
