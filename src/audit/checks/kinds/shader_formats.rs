//! A second shader format.
//!
//! Step `shader_format`: Drop a second shader format, such as SM5 beside an SM6 that stays. Not for: Formats that
//! cookscope has no advice on; a DLC, which needs those of its base game.

use std::collections::BTreeSet;

use crate::Result;
use crate::audit::checks::evidence::settings::{ANDROID, WINDOWS};
use crate::audit::checks::{
    Check, Edit, Fix, Ledger, ProjectFile, Proposal, SideEffect, Step, StepKind, needs,
};

pub(super) static CHECK: Check = Check {
    needs: &[needs::whole_game],
    fixes: &[Fix { kind: STEP, order: 60, measures: Fix::PACKED_SIZES, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "shader_format", title: "Shader formats" };

const LINUX: &str = "/Script/LinuxTargetPlatform.LinuxTargetSettings";

struct SecondFormat {
    format: &'static str,
    /// It can go if one of these stays.
    beside: &'static [&'static str],
    /// Who can no longer play, or what they lose.
    serves: &'static str,
    section: &'static str,
    lines: &'static str,
}

/// No two of them count on each other, so a build always keeps a format.
const SECOND_FORMATS: [SecondFormat; 7] = [
    SecondFormat {
        format: "PCD3D_SM5",
        beside: &["PCD3D_SM6"],
        serves: "DirectX 11, and graphics cards and drivers without Shader Model 6.6. The game will not start on those",
        section: WINDOWS,
        lines: "DefaultGraphicsRHI=DefaultGraphicsRHI_DX12\n-D3D11TargetedShaderFormats=PCD3D_SM5\n-D3D12TargetedShaderFormats=PCD3D_SM5",
    },
    SecondFormat {
        format: "PCD3D_SM4",
        beside: &["PCD3D_SM5"],
        serves: "DirectX 10 graphics cards. The game will not start on those",
        section: WINDOWS,
        lines: "-TargetedRHIs=PCD3D_SM4",
    },
    SecondFormat {
        format: "PCD3D_ES31",
        beside: &["PCD3D_SM5", "PCD3D_SM6"],
        serves: "the mobile renderer on a PC, which some VR and low-end modes use",
        section: WINDOWS,
        lines: "-TargetedRHIs=PCD3D_ES31\n-D3D11TargetedShaderFormats=PCD3D_ES31\n-D3D12TargetedShaderFormats=PCD3D_ES31",
    },
    SecondFormat {
        format: "SF_VULKAN_SM5",
        beside: &["PCD3D_SM5", "PCD3D_SM6"],
        serves: "players on Windows who start the game with -vulkan",
        section: WINDOWS,
        lines: "-TargetedRHIs=SF_VULKAN_SM5\n-VulkanTargetedShaderFormats=SF_VULKAN_SM5",
    },
    SecondFormat {
        format: "SF_VULKAN_SM5",
        beside: &["SF_VULKAN_SM6"],
        serves: "graphics cards and drivers without the Vulkan features of Shader Model 6. The game will not start on those",
        section: LINUX,
        lines: "-TargetedRHIs=SF_VULKAN_SM5",
    },
    SecondFormat {
        format: "GLSL_ES3_1_ANDROID",
        beside: &["SF_VULKAN_ES31_ANDROID"],
        serves: "phones without a working Vulkan driver. The game will not start on those",
        section: ANDROID,
        lines: "bBuildForES31=False",
    },
    SecondFormat {
        format: "SF_VULKAN_SM5_ANDROID",
        beside: &["SF_VULKAN_ES31_ANDROID"],
        serves: "the desktop renderer on the fastest phones, which then use the mobile one",
        section: ANDROID,
        lines: "bSupportsVulkanSM5=False",
    },
];

fn proposal(&SecondFormat { format, serves, section, lines, .. }: &SecondFormat) -> Proposal {
    let mut step = Step::new(STEP, format, format!("Drop the {format} shaders"), Vec::new());
    step.how = format!(
        "Untick it under Project Settings > Platforms, or end this section of Config/DefaultEngine.ini with these \
         lines, and delete any line that adds {format}."
    );
    step.edits = Edit::lines(ProjectFile::EngineIni, section, lines);
    step.risk = format!(
        "They serve {serves}. Check what your players have, and update the system requirements."
    );
    step.mark_as_modelled(
        "It is the code in this format's libraries, without their tables and caches.",
    );
    Proposal::new(step, SideEffect::DropsShaders { format: format.to_owned() })
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let libraries = ledger.shaders.into_iter().flat_map(|shaders| shaders.libraries());
    let mut formats: BTreeSet<&str> = libraries.map(|library| library.format.as_str()).collect();
    formats.retain(|format| ledger.dropped_shader_formats.iter().all(|dropped| dropped != format));
    let applies = |one: &&SecondFormat| {
        formats.contains(one.format) && one.beside.iter().any(|other| formats.contains(other))
    };
    let mut chosen = Vec::from_iter(SECOND_FORMATS.iter().filter(applies));
    chosen.dedup_by_key(|one| one.format);
    let unread = ledger.shaders.map_or(0, |all| all.unattributed().unread);
    if formats.is_empty() && ledger.shaders.is_none_or(|shaders| shaders.has_any()) {
        ledger.could_not_check(
            STEP,
            "No shader library was read. It needs the containers with their .ucas files.",
        );
    } else if formats.len() > 1 && chosen.is_empty() {
        let formats = Vec::from_iter(formats).join(", ");
        ledger.could_not_check(
            STEP,
            format!("cookscope has no advice on these formats together: {formats}."),
        );
    } else if unread > 0 {
        let unread = crate::size_text::size(unread);
        ledger.could_not_check(STEP, format!("{unread} of shaders could not be read, and are in no step. Usually a .ucas is missing."));
    }
    Ok(chosen.into_iter().map(proposal).collect())
}
