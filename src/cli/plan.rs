//! The commands that say what to do about a build's size: `findings`, `plan`, `textures` and `export`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Subcommand};

use super::options::one_of;
use super::{Failure, Opener, Target, assets, inspect, terminal};
use crate::audit::plan::{Plan, PlanOptions, StepKind};
use crate::audit::textures::effect::TextureEffect;
use crate::audit::{Findings, Measure, plan};
use crate::manage::TextureEdit;
use crate::report::{EffectAnswer, FindingsAnswer, Format, Handoff, PlanAnswer, number};
use crate::{report, save};

#[derive(Debug, Subcommand)]
pub(super) enum Remedy {
    /// List steps that make the build smaller, settings before content, with a running total
    Plan(PlanArguments),
    /// Say what capping or compressing textures would save, for the build and for each map
    Textures(Textures),
    /// Write assets as a collection for the editor, as CSV, or as lines that leave them out
    Export {
        #[command(flatten)]
        target: Target,
        /// Assets, folders, plugins or patterns
        #[arg(value_name = "ASSET", required = true)]
        assets: Vec<String>,
        /// The form to write
        #[arg(long = "as", value_name = "FORM", default_value = "collection", value_parser = one_of(&Handoff::ALL, |form| form.words()[0]))]
        form: Handoff,
        /// The file to write. Without it, the answer is printed
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

#[derive(Debug, Args)]
pub(super) struct PlanArguments {
    #[command(flatten)]
    target: Target,
    /// Stop once this much is saved, such as 20% or 300MB. Without it, every step is listed
    #[arg(long, value_name = "SIZE|PERCENT")]
    save: Option<plan::Target>,
    /// The size to count. It is shipped by default, where that is known. Install adds the programs
    #[arg(long, ignore_case = true, value_parser = one_of(&[Measure::Cooked, Measure::Shipped, Measure::Install], Measure::name))]
    measure: Option<Measure>,
    /// An asset, folder, plugin or pattern that no step may touch; may be repeated
    #[arg(long, value_name = "PATTERN")]
    keep: Vec<String>,
    /// Leave out a step, by its id in the JSON, and price the rest without it; may be repeated
    #[arg(long, value_name = "ID")]
    skip: Vec<String>,
    /// Look only for this kind of step; may be repeated
    #[arg(long, value_name = "KIND", ignore_case = true, value_parser = PossibleValuesParser::new(Plan::kinds().into_iter().map(StepKind::key)))]
    only: Vec<String>,
    /// Also write the plan into a new folder: a page, a CSV, a patch for the project's settings, a sheet of textures and collections
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(super) struct Textures {
    #[command(flatten)]
    target: Target,
    /// Assets, folders, plugins or patterns. Without any, all of the project's textures
    #[arg(value_name = "ASSET")]
    assets: Vec<String>,
    /// Only those in this texture group, such as World
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// The Maximum Texture Size to try
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    cap: Option<u32>,
    /// Compress those that are stored uncompressed
    #[arg(long)]
    compress: bool,
}

fn plan(arguments: &PlanArguments, opener: &Opener<'_>) -> Result<(), Failure> {
    let (build, format) = (&opener.open(&arguments.target.path)?.1, opener.shared.format());
    let options = PlanOptions {
        target: arguments.save,
        measure: arguments.measure,
        keep: arguments.keep.clone(),
        skip: arguments.skip.clone(),
        only: arguments.only.iter().map(|kind| kind.to_ascii_lowercase()).collect(),
    };
    inspect::read_contents(build)?;
    let plan = terminal::with_progress(|progress| Plan::of(build, &options, progress))?;
    for id in options.skip.iter().filter(|&id| plan.steps.iter().all(|step| step.id != *id)) {
        terminal::say("warning", &format!("this plan has no step {id} to skip"));
    }
    for unchecked in plan.not_checked.iter().filter(|_| format == Format::Csv) {
        terminal::say("note", &format!("not checked: {}", report::unchecked_text(unchecked)));
    }
    if let Some(folder) = &arguments.export {
        opener.prepare_to_write(folder)?;
        let files = terminal::with_progress(|progress| {
            report::save_plan(build, &plan, None, folder, progress)
        })?;
        terminal::say(
            "note",
            &format!("wrote {} to {}", number::counted(files.len(), "file"), folder.display()),
        );
    }
    opener.print(PlanAnswer { build, plan: &plan })
}

fn textures(arguments: &Textures, opener: &Opener<'_>) -> Result<(), Failure> {
    let Textures { target, assets, group, cap, compress } = arguments;
    let mut edits = opener.shared.load_what_if()?.unwrap_or_default().textures;
    if cap.is_some() || *compress {
        edits.push(TextureEdit {
            assets: assets.clone(),
            group: group.clone(),
            max_size: *cap,
            compress: *compress,
        });
    } else if edits.is_empty() || !assets.is_empty() || group.is_some() {
        return Err(
            "say what to try: --cap N, --compress, or a --what-if that has texture edits".into()
        );
    }
    let build = &opener.open(&target.path)?.1;
    assets::packages(build, assets)?;
    inspect::read_contents(build)?;
    let effect = terminal::with_progress(|progress| TextureEffect::of(build, &edits, progress))?;
    // The other formats have a place for these.
    if opener.shared.format() == report::Format::Csv {
        effect.caveats.iter().for_each(|caveat| terminal::say("warning", caveat.message()));
    }
    opener.print(EffectAnswer { build, effect: &effect })
}

pub(super) fn run(command: &Remedy, opener: &Opener<'_>) -> Result<(), Failure> {
    match command {
        Remedy::Plan(arguments) => plan(arguments, opener),
        Remedy::Textures(arguments) => textures(arguments, opener),
        Remedy::Export { target, assets, form, out: file } => {
            let build = &opener.open(&target.path)?.1;
            let bytes = form.bytes(build, &assets::packages(build, assets)?)?;
            let Some(file) = file else { return Ok(terminal::print(|out| out.write_all(&bytes))?) };
            opener.prepare_to_write(file)?;
            save::refuse_project_file(file)?;
            save::save(file, |out| out.write_all(&bytes))?;
            terminal::say("note", &format!("wrote {}. {}", file.display(), form.words()[3]));
            Ok(())
        }
    }
}

pub(super) fn findings(target: &Target, opener: &Opener<'_>) -> Result<(), Failure> {
    let format = opener.shared.format();
    let build = &opener.open(&target.path)?.1;
    inspect::read_contents(build)?;
    let findings = terminal::with_progress(|progress| Findings::of(build, progress))?;
    opener.print(FindingsAnswer { build, findings: &findings })?;
    // JSON and CSV have only findings, so that a program can count them.
    for check in findings.not_checked.iter().filter(|_| format != Format::Table) {
        terminal::say("note", &format!("not checked: {}", report::not_checked_text(check)));
    }
    Ok(())
}
