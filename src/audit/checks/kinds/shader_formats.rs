//! A second shader format.

use std::collections::BTreeSet;

use crate::audit::Measure;
use crate::audit::checks::{Check, Fix, Ledger, Lines, Proposal, SideEffect, Step, StepKind};

pub(super) static CHECK: Check =
    Check { fixes: &[Fix { kind: STEP, harm: 60, propose }], ..Check::EMPTY };

const STEP: StepKind =
    StepKind { key: "shader_format", title: "Shader formats", class: "Material" };

const WINDOWS: &str = "/Script/WindowsTargetPlatform.WindowsTargetSettings";
const LINUX: &str = "/Script/LinuxTargetPlatform.LinuxTargetSettings";
const ANDROID: &str = "/Script/AndroidRuntimeSettings.AndroidRuntimeSettings";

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
    step.lines =
        Some(Lines { file: "Config/DefaultEngine.ini", text: format!("[{section}]\n{lines}") });
    step.risk = format!(
        "They serve {serves}. Check what your players have, and update the system requirements."
    );
    // The libraries' tables and the global caches leave too, and are not counted.
    step.mark_as_modelled();
    Proposal { step, effect: SideEffect::DropsShaders { format: format.to_owned() } }
}

fn propose(ledger: &mut Ledger<'_>) -> Vec<Proposal> {
    let libraries = ledger.shaders.into_iter().flat_map(|shaders| shaders.libraries());
    let formats: BTreeSet<&str> = libraries.map(|library| library.format.as_str()).collect();
    let mut chosen: Vec<&SecondFormat> = SECOND_FORMATS
        .iter()
        .filter(|one| {
            formats.contains(one.format) && one.beside.iter().any(|other| formats.contains(other))
        })
        .collect();
    chosen.dedup_by_key(|one| one.format);
    let reason = match formats.len() {
        _ if ledger.measure == Measure::Cooked => {
            "The cooked size holds no shader libraries. Plan a staged build by its shipped size."
                .to_owned()
        }
        0 if ledger.shaders.is_none_or(|shaders| shaders.has_any()) => {
            "No shader library was read. It needs the containers with their .ucas files.".to_owned()
        }
        2.. if chosen.is_empty() => {
            format!(
                "cookscope has no advice on these formats together: {}.",
                Vec::from_iter(formats).join(", ")
            )
        }
        _ if let unread @ 1.. = ledger.shaders.map_or(0, |all| all.unattributed().unread) => {
            let reason = format!(
                "{} of shaders could not be read, and are in no step. Usually a .ucas is missing.",
                crate::size_text::size(unread)
            );
            ledger.could_not_check(STEP, reason);
            return chosen.into_iter().map(proposal).collect();
        }
        _ => return chosen.into_iter().map(proposal).collect(),
    };
    ledger.could_not_check(STEP, reason);
    Vec::new()
}
