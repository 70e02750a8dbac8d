//! Containers that Oodle packed at a quick level.
//!
//! Step `compression_level`: Pack with Oodle at level 7. Not for: A level of 5 or more.

use super::shipping_config;
use crate::Result;
use crate::audit::checks::evidence::engine_version::EngineVersion;
use crate::audit::checks::evidence::installed_files::{Configuration, InstalledFiles};
use crate::audit::checks::evidence::settings::BuildSettings;
use crate::audit::checks::{Check, Edit, Fix, Ledger, Proposal, SideEffect, Step, StepKind};
use crate::format::iostore::ChunkKind;
use crate::mount::{File, FileClass, Mount, path};
use crate::name::fold;

pub(super) static CHECK: Check = Check {
    fixes: &[Fix { kind: STEP, order: 3, measures: Fix::PACKED_SIZES, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "compression_level", title: "The compression level" };

/// From one level higher, the step would save only 1 to 3%.
const MAX_QUICK_LEVEL: i32 = 4;
const BEST_LEVEL: i32 = 7;
/// What identical chunks in real projects lost at a higher level.
const PERCENT_OF_BULK_DATA: u64 = 2;
const PERCENT_OF_THE_REST: u64 = 8;

/// Which of the three level settings applies.
#[derive(Clone, Copy)]
enum Purpose {
    Distribution,
    TestShipping,
    DebugDevelopment,
}

impl Purpose {
    fn key(self, version: EngineVersion) -> String {
        let start = if version.is_before((5, 0)) { "PakFile" } else { "Package" };
        let end = match self {
            Self::Distribution => "Distribution",
            Self::TestShipping => "TestShipping",
            Self::DebugDevelopment => "DebugDevelopment",
        };
        format!("{start}CompressionLevel_{end}")
    }

    fn level(self, settings: &BuildSettings, version: EngineVersion) -> Option<i32> {
        match (settings.value(&self.key(version)), self) {
            (Some(level), _) => level.parse().ok(),
            (None, Self::Distribution) => Some(BEST_LEVEL),
            (None, Self::DebugDevelopment) => Some(4),
            (None, Self::TestShipping) if version.is_at_least((5, 4)) => Some(4),
            (None, Self::TestShipping) => version.is_before((5, 4)).then_some(5),
        }
    }
}

fn is_oodle(method: &str) -> bool {
    method.eq_ignore_ascii_case("Oodle")
}

fn saved_of(file: &File<'_>) -> u64 {
    let is_bulk_data = match file.chunk() {
        Some((_, kind)) => kind == ChunkKind::Bulk,
        None => file
            .path_parts()
            .is_some_and(|[_, name]| fold::is_any(path::extension(name), &["ubulk", "uptnl"])),
    };
    file.stored_size().saturating_mul(if is_bulk_data {
        PERCENT_OF_BULK_DATA
    } else {
        PERCENT_OF_THE_REST
    }) / 100
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let build = ledger.build;
    let with_oodle = build
        .mounts()
        .mounts()
        .iter()
        .filter(|mount| mount.files().any(|file| is_oodle(file.method())));
    // Packing compresses each group of shaders too, and then stores it as it is.
    let files = with_oodle
        .flat_map(Mount::files)
        .filter(|file| is_oodle(file.method()) || file.class() == FileClass::ShaderGroup);
    let Some(bytes) = files.map(|file| saved_of(&file)).reduce(u64::saturating_add) else {
        return Ok(Vec::new());
    };
    let (settings, version) = (BuildSettings::of(build), EngineVersion::of(build));
    let purpose = match InstalledFiles::read(build, ledger.progress)?.configuration() {
        _ if settings.switch("ForDistribution") == Some(true) => Some(Purpose::Distribution),
        Some(Configuration::TestOrShipping) => Some(Purpose::TestShipping),
        Some(Configuration::Development) => Some(Purpose::DebugDevelopment),
        None => None,
    };
    let level = purpose
        .filter(|_| settings.knows_packaging())
        .and_then(|purpose| purpose.level(settings, version));
    let (Some(mut purpose), Some(level)) = (purpose, level) else {
        let reason = "A container does not record its level. It needs the project's settings, and the staged program or its \
                      manifest, whose name tells which level applied.";
        ledger.could_not_check(STEP, reason);
        return Ok(Vec::new());
    };
    if level > MAX_QUICK_LEVEL {
        return Ok(Vec::new());
    }
    if matches!(purpose, Purpose::DebugDevelopment) && ledger.has_taken(shipping_config::STEP) {
        purpose = Purpose::TestShipping;
    }
    let title = format!("Pack at compression level {BEST_LEVEL}, in place of {level}");
    let mut step = Step::new(STEP, &BEST_LEVEL.to_string(), title, Vec::new());
    step.how = "Add this to Config/DefaultGame.ini.".to_owned();
    step.edits = Edit::packaging(&format!("{}={BEST_LEVEL}", purpose.key(version)));
    step.risk = "Packaging takes longer, and the first patch afterwards is large.".to_owned();
    step.mark_as_modelled(format!(
        "It is {PERCENT_OF_BULK_DATA}% of the bulk data and {PERCENT_OF_THE_REST}% of all else that is compressed, as the same \
         data shrank in other projects."
    ));
    Ok(vec![Proposal::new(step, SideEffect::PacksBetter { bytes })])
}
