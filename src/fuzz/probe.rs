//! Opens a project and asks it questions, so that what a parser lets through is used too.

use std::io::sink;

use super::{SHOOTER, options};
use crate::audit::contents::Sources;
use crate::audit::contents::changes::changes;
use crate::audit::details::Details;
use crate::audit::links::places::Places;
use crate::audit::plan::{Plan, PlanOptions};
use crate::audit::size::download::download;
use crate::audit::size::tree::SizeTree;
use crate::audit::textures::effect::TextureEffect;
use crate::audit::{
    self, Budget, Cells, Column, Effect, Findings, GroupBy, Measure, Patch, Query, Saving, Source,
    Table,
};
use crate::fixture::Files;
use crate::manage::{Edits, Mode, TextureEdit};
use crate::mount::{FileSystem, MemorySource, MountEngine};
use crate::report::{
    self, Answer, ContentsAnswer, EffectAnswer, ExplanationAnswer, FilesAnswer, Format, InfoAnswer,
    MountsAnswer, PlanAnswer, ReferencesAnswer, Report, RulesAnswer, SavingAnswer, ShadersAnswer,
    SizeAnswer, TableAnswer, VerdictsAnswer, WhyAnswer,
};
use crate::snapshot::write::encoded_sections;
use crate::{Build, Progress, Project};

/// How many files and rows are looked at one by one.
const SOME: usize = 6;
const SOME_BYTES: u64 = 1 << 20;

fn in_memory(files: Files) -> FileSystem {
    FileSystem::new(MemorySource::new("memory", files))
}

/// What to ask of a build that opened. Each target asks what its input bears on.
pub(super) enum Ask {
    Files,
    /// The files, and that the download has this many bytes.
    Download(u64),
    Figures,
    Rules(Option<Edits>),
    FiguresAndRules,
}

/// Returns whether it opened.
pub(super) fn project(files: Files, ask: Ask) -> bool {
    Project::search(in_memory(files), "", &Progress::default())
        .is_ok_and(|project| open(&project, ask))
}

pub(super) fn snapshot(bytes: &[u8]) -> bool {
    let (files, name) = (in_memory(vec![("A".to_owned(), bytes.to_vec())]), "A".to_owned());
    Project::of_file(files, name, &Progress::default())
        .is_ok_and(|project| open(&project, Ask::FiguresAndRules))
}

fn open(project: &Project, ask: Ask) -> bool {
    let Ok(build) =
        project.open(&project.builds()[0], &options(Mode::Auto, None), &Progress::default())
    else {
        return false;
    };
    write(InfoAnswer::of(project, &build));
    match ask {
        Ask::Files => {
            files(build.mounts());
            size(&build);
        }
        Ask::Download(bytes) => {
            files(build.mounts());
            size(&build);
            if let Some(download) = download(&build, &Progress::default()).unwrap() {
                let counted: u64 = download.files.iter().map(|file| file.bytes.counted()).sum();
                // The input's own index counts only if the input holds nothing but the game.
                let is_inputs_index = |file: &crate::audit::size::download_file::DownloadFile| {
                    let above = file.shown.strip_suffix(&file.path).filter(|_| file.file.is_none());
                    above.is_some_and(|above| !above.split('/').any(crate::mount::path::is_archive))
                };
                // An app counts as the file itself, which a zip around it may have made smaller.
                let is_a_part = counted < bytes || download.is_app_package;
                assert!(
                    counted == bytes || is_a_part && !download.files.iter().any(is_inputs_index)
                );
            }
        }
        Ask::Figures => figures(&build),
        Ask::Rules(what_if) => rules(project, &build, what_if),
        Ask::FiguresAndRules => {
            figures(&build);
            rules(project, &build, None);
        }
    }
    true
}

fn files(engine: &MountEngine) {
    write(MountsAnswer::of(engine));
    write(FilesAnswer { files: &engine.listing().matching(""), all: true });
    for file in engine.mounts().iter().flat_map(|mount| mount.files()).take(SOME) {
        let _ = (
            file.read_range(0..SOME_BYTES),
            file.read_range(file.size().saturating_sub(9)..u64::MAX),
        );
    }
}

fn plans(build: &Build) {
    for measure in [Measure::Cooked, Measure::Shipped, Measure::Install] {
        let options = PlanOptions { measure: Some(measure), ..PlanOptions::default() };
        if let Ok(plan) = Plan::of(build, &options, &Progress::default()) {
            write(PlanAnswer { build, plan: &plan });
        }
    }
    textures(build, &[TextureEdit { max_size: Some(4), compress: true, ..TextureEdit::default() }]);
}

fn textures(build: &Build, edits: &[TextureEdit]) {
    let effect = TextureEffect::of(build, edits, &Progress::default()).unwrap();
    write(EffectAnswer { build, effect: &effect });
}

fn figures(build: &Build) {
    plans(build);
    let progress = &Progress::default();
    let patch = Patch::of(&SHOOTER, build, progress).unwrap();
    Report::of("Game", build, Some((&SHOOTER, &patch)), None, progress)
        .unwrap()
        .write_markdown(&mut sink(), None)
        .unwrap();
    let sort = Column::of_tag("Dimensions");
    let query = Query { include_uncooked: true, sort, ..Query::new([Source::All]) };
    let (table, columns) = (Table::new(build, &query).unwrap(), Vec::from_iter(Column::built_in()));
    let cells = Cells::read_all(build, &columns, table.rows(), progress).unwrap();
    write(TableAnswer { build, rows: table.rows(), cells });
    for by in GroupBy::every() {
        audit::group(build, table.rows(), by, &Progress::default()).unwrap();
        SizeTree::of_packages(build, by, Measure::Cooked, None, &Progress::default()).unwrap();
    }
    for &row in table.rows().iter().take(SOME) {
        Details::of(build, row);
        write(ReferencesAnswer::of(build, row, 3, None));
        let Some(package) = row.package(build) else { continue };
        let why = audit::why(build, package, SOME);
        let places = &Places::read(build, why.edges(), &Progress::default()).unwrap();
        write(WhyAnswer { build, package, why: &why, places });
        if let Ok(saving) = Saving::of(build, &[package]) {
            write(SavingAnswer { build, saving: &saving, unloading: None });
        }
    }
}

/// Returns whether a library was read.
pub(super) fn shaders(build: &Build) -> bool {
    let progress = &Progress::default();
    let Ok(shaders) = build.shaders(progress) else { return false };
    write(ShadersAnswer { build: Some(build), shaders, only: None });
    for package in shaders.packages().into_iter().take(SOME) {
        write(ShadersAnswer { build: Some(build), shaders, only: Some(package) });
    }
    let _ = crate::audit::shaders::ShaderPatch::of(build, build, progress);
    size(build);
    !shaders.libraries().is_empty()
}

/// Returns whether the package was read.
pub(super) fn inside(files: Files, package: &str) -> bool {
    let progress = &Progress::default();
    let project = Project::search(in_memory(files), "", progress);
    let build = project.and_then(|project| {
        project.open(&project.builds()[0], &options(Mode::Auto, None), progress)
    });
    let Ok(build) = &build else { return false };
    let Some(id) = build.registry().find(package) else { return false };
    Findings::of(build, &Default::default()).unwrap();
    plans(build);
    audit::memory::Memory::loaded_by(
        build,
        crate::audit::memory::loads::Loads::read(build, &Progress::default()).unwrap(),
        &[id],
        &Progress::default(),
    )
    .unwrap();
    let Ok(contents) = build.inspect(id) else { return false };
    assert_eq!(SizeTree::of_package(&contents).branches[0].bytes(), contents.bytes);
    assert!(changes(build, build, package, &Progress::default()).unwrap_or_default().is_empty());
    write(ContentsAnswer { packages: std::slice::from_ref(&contents), cap: Some(4) });
    for texture in contents.textures.iter().take(SOME) {
        let _ = Sources::of(build, &Progress::default()).unwrap().read_mip(package, texture, 0);
    }
    true
}

fn size(build: &Build) {
    if let Ok(size) = audit::BuildSize::of(build, &Progress::default()) {
        write(SizeAnswer { build, size: &size, depth: None });
    }
}

fn rules(project: &Project, recorded: &Build, what_if: Option<Edits>) {
    what_if.iter().for_each(|edits| textures(recorded, &edits.textures));
    let progress = &Progress::default();
    let Ok(build) = &project.reconfigure(recorded, &options(Mode::Computed, what_if), progress)
    else {
        return;
    };
    let _ = encoded_sections(build, "Game");
    if let Ok(effect) = Effect::of(build, progress) {
        write(RulesAnswer::of(build, &effect, &Progress::default()).unwrap());
    }
    report::write_ini_lines(&mut sink(), build.management()).unwrap();
    for package in build.registry().packages().take(SOME) {
        write(ExplanationAnswer::of(build, package));
    }
}

pub(super) fn budget(build: &Build, budget: &Budget) {
    let verdicts = budget.checked(build, Some(build));
    write(VerdictsAnswer { build, verdicts: &verdicts });
    report::write_junit(&mut sink(), build, &verdicts).unwrap();
}

pub(super) fn write(answer: impl Answer) {
    for format in [Format::Table, Format::Csv, Format::Json] {
        answer.write(&mut sink(), format).unwrap();
    }
}
