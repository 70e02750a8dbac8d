//! The list of commands, with the line of help for each.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::Target;
use super::audit::{self, Audit, Refs};
use super::files::{Extract, Ls};
use super::options::CommonOptions;

/// Audits Unreal Engine builds without the engine.
///
/// With no command, opens the window: on PATH, or else on the last project or a built-in sample.
#[derive(Debug, Parser)]
#[command(
    name = "cookscope",
    version,
    override_usage = "cookscope [OPTIONS] [PATH]\n       cookscope [OPTIONS] <COMMAND>"
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A project, a packaged game, a cooked or release folder, a registry, a container, a snapshot, or a zip, obb, apk, aab or ipa
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub shared: CommonOptions,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// List a project's builds and summarise one
    Info(Target),
    /// List packages with their sizes, usage and chunks
    #[command(after_help = audit::help())]
    Audit(Audit),
    /// List what refers to an asset, and what it refers to
    Refs(Refs),
    /// Account for every byte of the download: content, plugins, shaders, movies, binaries and more
    Size {
        #[command(flatten)]
        target: Target,
        /// How many levels of the tree to write. A table has 2 by default, and JSON and CSV have all
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        depth: Option<u32>,
    },
    /// List what the shaders take, by material
    Shaders {
        /// A build, as for the other commands, or one .ushaderbytecode or .metalmap
        path: PathBuf,
        /// Show only this material, by format, stage and purpose
        asset: Option<String>,
    },
    /// Look inside packages: their parts, and their textures, sounds and meshes
    Inspect(super::inspect::Inspect),
    /// Say how much memory assets load and which references do that, or list those that load the most
    Memory(super::memory::Memory),
    /// Read memory that was measured on a device, beside a build or an earlier report
    Memreport(super::memreport::Memreport),
    #[command(flatten)]
    Links(super::links::Links),
    /// List what is probably wrong with a build, by the bytes at stake
    Findings(Target),
    #[command(flatten)]
    Compare(super::compare::Compare),
    #[command(flatten)]
    Remedy(super::plan::Remedy),
    #[command(flatten)]
    Budgeting(super::budget::Budgeting),
    /// List a build's size over time, from its snapshots
    History(super::history::HistoryArguments),
    /// List the rules with the chunks and cooks that they give, and what a what-if changes
    Rules {
        #[command(flatten)]
        target: Target,
        /// Write only the what-if, as ini lines and as steps for labels
        #[arg(long)]
        as_ini: bool,
    },
    /// Say which managers give a package its chunks and its cook rule, and by which lines
    Explain {
        #[command(flatten)]
        target: Target,
        /// A package, an object path, Type:Name or a unique short name, in any letter case
        asset: String,
    },
    /// Load assets with bundles, and list what that puts in memory and what holds it
    Load(super::load::Load),
    /// List the files that the game would read, each with its container
    Ls(Ls),
    /// Write one file's bytes, decrypted and decompressed
    Cat {
        #[command(flatten)]
        target: Target,
        /// A path as `ls` shows it or its unique end, a package name, or a chunk id
        file: String,
    },
    /// List the containers in order with what their bytes hold, and the roots and plugins
    Mounts(Target),
    /// Write files from the containers into a folder
    Extract(Extract),
    /// Write the built-in synthetic sample project to a folder
    Sample {
        /// A new or empty folder
        dir: PathBuf,
    },
    /// Write the script that completes commands and options in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}
