//! Every benchmark: `cargo bench --features bench`. Each checks its answer before it times anything.
//! docs/performance.md has the figures.

mod analysis;
mod archive;
mod commands;
mod inside;
mod iostore;
mod load;
mod long_tasks;
mod memreport;
mod patch;
mod places;
mod plan;
mod shaders;
mod shapes;
mod thumbnails;
mod timing;
mod window;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, ValueEnum};
use cookscope::bench::{self, Facts};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const PACKAGES: u32 = 500_000;
const MAX_PACKAGES: u32 = 2_000_000;
const PAK_FILES: usize = 500_000;

#[derive(Parser)]
struct Arguments {
    /// The parts to run; with none, all
    parts: Vec<Part>,
    /// A project with a facts.json, in place of the generated one of 500,000 packages
    #[arg(long)]
    project: Option<PathBuf>,
    /// A release build of retoc, to time beside `ls`, and beside the commands on a --project with a registry of version 8
    #[arg(long)]
    retoc: Option<String>,
    /// A release build of repak, to time beside `ls`
    #[arg(long)]
    repak: Option<String>,
    /// Only write the project of this many packages
    #[arg(long)]
    generate: Option<u32>,
    #[arg(long, hide = true)]
    prepare_pak: Option<String>,
    #[arg(long, hide = true)]
    prepare_obb: Option<PathBuf>,
    #[arg(long, hide = true)]
    prepare_shaders: bool,
    #[arg(long, hide = true)]
    prepare_inside: bool,
    #[arg(long, hide = true)]
    prepare_patch: Option<PathBuf>,
    #[arg(long, hide = true)]
    prepare_shapes: bool,
    #[arg(long, hide = true)]
    prepare_iostore: bool,
    #[arg(long, hide = true)]
    long_task: Option<long_tasks::LongTask>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Commands,
    Growth,
    Shapes,
    Iostore,
    Pak,
    Obb,
    Shaders,
    Patch,
    Inside,
    Places,
    Memreport,
    Plan,
    LongTasks,
    Tables,
    Frames,
    Thumbnails,
    Analysis,
    Load,
}

/// A project to measure.
struct Subject {
    folder: PathBuf,
    registry: String,
    facts: Facts,
}

impl Subject {
    fn at(folder: PathBuf) -> Result<Self> {
        let facts: Facts = serde_json::from_slice(&std::fs::read(folder.join("facts.json"))?)?;
        let registry = folder.join(&facts.registry).display().to_string();
        Ok(Self { folder, registry, facts })
    }

    fn generated(packages: u32) -> Result<Self> {
        if !folder_for(packages).join("facts.json").exists() {
            apart([format!("--generate={packages}")])?;
        }
        Self::at(folder_for(packages))
    }

    fn announce(&self, part: &str) -> Result {
        let Facts { packages, references, manage_edges, .. } = self.facts;
        let megabytes = std::fs::metadata(&self.registry)?.len() / 1_000_000;
        println!(
            "\n{part}: {packages} packages, {references} references, {manage_edges} manage edges, {megabytes} MB"
        );
        Ok(())
    }
}

/// Prepares input in a process of its own, since a child's peak memory starts at its parent's.
fn apart(arguments: impl IntoIterator<Item = String>) -> Result {
    let status = Command::new(std::env::current_exe()?).args(arguments).status()?;
    if status.success() { Ok(()) } else { Err("the input could not be prepared".into()) }
}

fn folder_for(packages: u32) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("project-{packages}"))
}

fn main() -> Result {
    let Arguments {
        parts,
        project,
        retoc,
        repak,
        generate,
        prepare_shaders,
        prepare_inside,
        prepare_pak,
        prepare_obb,
        prepare_patch,
        prepare_shapes,
        prepare_iostore,
        long_task,
        ..
    } = Arguments::parse();
    if let Some(packages) = generate {
        return Ok(bench::write_project(&folder_for(packages), packages)?);
    }
    if prepare_shaders {
        return shaders::prepare();
    }
    if prepare_shapes {
        return shapes::prepare();
    }
    if prepare_iostore {
        return iostore::prepare(retoc.as_deref());
    }
    if prepare_inside {
        return inside::prepare();
    }
    if let Some(pak) = prepare_pak {
        return commands::prepare_pak(&pak, repak.as_deref());
    }
    if let Some(folder) = prepare_obb {
        return archive::prepare(&folder);
    }
    if let Some(folder) = prepare_patch {
        return patch::prepare(&folder);
    }
    let subject = || project.clone().map_or_else(|| Subject::generated(PACKAGES), Subject::at);
    if let Some(task) = long_task {
        return subject().map(|subject| long_tasks::run_one(task, &subject));
    }
    // Those that measure a child's memory come first, while this process is small.
    for &part in
        Part::value_variants().iter().filter(|part| parts.is_empty() || parts.contains(part))
    {
        match part {
            // retoc refuses the generated project's registry, whose names have no hashes.
            Part::Commands => {
                commands::audits(&subject()?, retoc.as_deref().filter(|_| project.is_some()))?
            }
            Part::Growth => commands::growth(
                &Subject::generated(PACKAGES)?,
                &Subject::generated(MAX_PACKAGES)?,
            )?,
            Part::Shapes => shapes::run(&subject()?)?,
            Part::Iostore => iostore::run(retoc.as_deref())?,
            Part::LongTasks => long_tasks::run(&subject()?)?,
            Part::Pak => commands::list_pak(repak.as_deref())?,
            Part::Obb => archive::run()?,
            Part::Shaders => shaders::run(&subject()?)?,
            Part::Patch => patch::run()?,
            Part::Inside => inside::run()?,
            Part::Memreport => memreport::run(&subject()?)?,
            Part::Places => places::run()?,
            Part::Plan => plan::run(&subject()?)?,
            Part::Tables => window::tables(&subject()?)?,
            Part::Frames => {
                window::frames(&subject()?)?;
                window::frames(&Subject::generated(MAX_PACKAGES)?)?;
                window::file_frames()?;
            }
            Part::Thumbnails => thumbnails::run(),
            Part::Analysis => analysis::run(&subject()?)?,
            Part::Load => load::run()?,
        }
    }
    Ok(())
}
