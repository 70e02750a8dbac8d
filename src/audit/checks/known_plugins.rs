//! The engine's plugins that are on by default, and that a game can do without.
//!
//! No other plugin is ever disabled. Many work without any reference to them, as a headset's does.

/// What must have been read to say that a game does not use a plugin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Proof {
    /// It serves a tool that no packaged game has on by default.
    None,
    /// All of the build's references.
    References,
    /// Those, and the settings which say that the game is not for headsets.
    NotForHeadsets,
}

pub(super) struct KnownPlugin {
    pub name: &'static str,
    /// It follows the name in a sentence.
    pub purpose: &'static str,
    pub proof: Proof,
    /// The default plugins that enable it in every engine version seen. `None` if those vary, so
    /// that the build must tell.
    pub dependents: Option<&'static [&'static str]>,
    /// The modules that show its use, beside those whose names start with its own.
    pub modules: &'static [&'static str],
    /// Whether it has code in the game's program.
    pub has_game_code: bool,
    /// The names of the files and folders that it stages beside the program.
    pub binaries: &'static [&'static str],
}

const fn plugin(name: &'static str, purpose: &'static str) -> KnownPlugin {
    KnownPlugin {
        name,
        purpose,
        proof: Proof::References,
        dependents: Some(&[]),
        modules: &[],
        has_game_code: true,
        binaries: &[],
    }
}

const fn for_headsets(name: &'static str, purpose: &'static str) -> KnownPlugin {
    KnownPlugin {
        proof: Proof::NotForHeadsets,
        modules: &["HeadMountedDisplay", "XRBase", "AugmentedReality"],
        ..plugin(name, purpose)
    }
}

pub(super) const KNOWN: &[KnownPlugin] = &[
    KnownPlugin {
        proof: Proof::None,
        ..plugin("NNEDenoiser", "denoises pictures from the path tracer")
    },
    KnownPlugin {
        proof: Proof::None,
        dependents: Some(&["NNEDenoiser"]),
        modules: &["NNE"],
        binaries: &["Engine/Plugins/NNE/NNERuntimeORT"],
        ..plugin("NNERuntimeORT", "runs neural networks, by default only for that denoiser")
    },
    KnownPlugin {
        proof: Proof::None,
        binaries: &["OpenImageDenoise.dll", "tbb12.dll"],
        ..plugin("OpenImageDenoise", "denoises pictures from the path tracer")
    },
    KnownPlugin {
        has_game_code: false,
        ..plugin("SpeedTreeImporter", "imports SpeedTree models in the editor")
    },
    plugin("Paper2D", "draws sprites and tile maps"),
    plugin("MediaPlate", "plays video on a mesh"),
    KnownPlugin {
        dependents: None,
        modules: &["RigVM"],
        ..plugin("ControlRig", "runs Control Rigs")
    },
    KnownPlugin { dependents: None, ..plugin("ControlRigSpline", "adds splines to Control Rig") },
    KnownPlugin { dependents: None, ..plugin("IKRig", "retargets animations") },
    KnownPlugin {
        dependents: None,
        modules: &["PBIK"],
        ..plugin("FullBodyIK", "solves full-body IK")
    },
    KnownPlugin {
        has_game_code: false,
        ..plugin("SequencerAnimTools", "has animation tools for Sequencer")
    },
    KnownPlugin {
        binaries: &["OVRPlugin.dll"],
        ..for_headsets("OculusVR", "runs the game on Oculus headsets")
    },
    KnownPlugin {
        binaries: &["openvr_api.dll"],
        ..for_headsets("SteamVR", "runs the game on SteamVR headsets")
    },
    KnownPlugin {
        dependents: Some(&["OpenXREyeTracker", "OpenXRHandTracking"]),
        ..for_headsets("OpenXR", "runs the game on headsets")
    },
    for_headsets("OpenXREyeTracker", "tracks eyes in a headset"),
    for_headsets("OpenXRHandTracking", "tracks hands for a headset"),
];

pub(super) fn known(name: &str) -> Option<&'static KnownPlugin> {
    KNOWN.iter().find(|plugin| plugin.name.eq_ignore_ascii_case(name))
}
