//! Shader Model 6 beside Shader Model 5, in a game that uses nothing which needs it.
//!
//! Step `shader_model`: Drop SM6 and keep SM5. Not for: A game with a Nanite mesh, hardware ray tracing or
//! MegaLights; a DLC.

use crate::Result;
use crate::audit::checks::cases::named;
use crate::audit::checks::evidence::engine_version::EngineVersion;
use crate::audit::checks::evidence::settings::{BuildSettings, WINDOWS};
use crate::audit::checks::{
    Check, Edit, Fix, Ledger, ProjectFile, Proposal, SideEffect, Step, StepKind, needs,
};
use crate::audit::contents::tags;
use crate::registry::PackageId;

pub(super) static CHECK: Check = Check {
    needs: &[needs::whole_game],
    fixes: &[Fix { kind: STEP, order: 55, measures: Fix::PACKED_SIZES, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "shader_model", title: "Shader Model 6" };

const SM5: &str = "PCD3D_SM5";
const SM6: &str = "PCD3D_SM6";
const NEED_SM6: [&str; 3] =
    ["r.Lumen.HardwareRayTracing", "r.RayTracing.Shadows", "r.MegaLights.EnableForProject"];

/// Why SM6 must stay. It is an error if that cannot be told.
fn why_needed(ledger: &Ledger<'_>) -> std::result::Result<Option<String>, &'static str> {
    let (build, settings) = (ledger.build, BuildSettings::of(ledger.build));
    let (registry, is_enabled) = (build.registry(), build.registry().tag_key("NaniteEnabled"));
    let own =
        Vec::from_iter(ledger.remaining().filter(|&package| !ledger.is_engine_content(package)));
    let uses_nanite = |&package: &PackageId| match registry.tag(package, &is_enabled) {
        Some(value) => value.eq_ignore_ascii_case("True"),
        None => tags::nanite_triangles(build, package).is_some(),
    };
    let meshes = Vec::from_iter(own.iter().copied().filter(uses_nanite));
    if !meshes.is_empty() {
        return Ok(Some(format!("Nanite needs them, and draws {}.", named(build, &meshes))));
    }
    if let Some(variable) = NEED_SM6.iter().find(|variable| settings.is_or_was_on(variable)) {
        return Ok(Some(format!("The project turns on {variable}, which needs them.")));
    }
    let is_untagged = |&package: &PackageId| match build.class_of(package) {
        "StaticMesh" => {
            tags::tagged_triangles(build, package).is_none()
                && registry.tag(package, &is_enabled).is_none()
        }
        class => class == crate::registry::UNKNOWN_CLASS,
    };
    if registry.version().is_none() || own.iter().any(is_untagged) {
        return Err(
            "Whether the meshes use Nanite is not known. It needs the tags in the cook's registry.",
        );
    }
    if !settings.knows_engine() {
        return Err(
            "Whether the game uses ray tracing is not known. It needs Config/DefaultEngine.ini.",
        );
    }
    Ok(None)
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let libraries = ledger.shaders.map_or(&[][..], |shaders| shaders.libraries());
    let code_bytes = |format: &str| {
        libraries
            .iter()
            .filter(|one| one.format == format)
            .map(|one| one.code_bytes)
            .reduce(u64::saturating_add)
    };
    // `shader_format` says so if the libraries were not read.
    let (Some(_), Some(bytes)) = (code_bytes(SM5), code_bytes(SM6)) else { return Ok(Vec::new()) };
    match why_needed(ledger) {
        Ok(None) => {}
        Ok(Some(reason)) => {
            ledger.spare(format!("the {SM6} shaders"), bytes, reason);
            return Ok(Vec::new());
        }
        Err(lack) => {
            ledger.could_not_check(STEP, lack);
            return Ok(Vec::new());
        }
    }
    let mut step = Step::new(
        STEP,
        SM6,
        "Drop the Shader Model 6 shaders, and keep those of Shader Model 5".to_owned(),
        Vec::new(),
    );
    let key = if EngineVersion::of(ledger.build).is_before((5, 1)) {
        "TargetedRHIs"
    } else {
        "D3D12TargetedShaderFormats"
    };
    step.how = format!(
        "Under Project Settings > Platforms > Windows, tick SM5 and untick SM6. Or put this into Config/DefaultEngine.ini, in place of its {key} lines for those two."
    );
    step.edits =
        Edit::lines(ProjectFile::EngineIni, WINDOWS, &format!("-{key}={SM6}\n+{key}={SM5}"));
    step.risk = "Virtual shadow maps need Shader Model 6, so shadows will change. Look at them in every map. Nanite and hardware \
                 ray tracing need it too: no mesh and no setting asks for those, but check any landscape. Software Lumen stays."
        .to_owned();
    step.mark_as_modelled("It is the code in the SM6 libraries, without their tables and caches.");
    Ok(vec![Proposal::new(step, SideEffect::DropsShaders { format: SM6.to_owned() })])
}
