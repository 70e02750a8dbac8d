//! The command line's arguments.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::Failure;
use crate::OpenOptions;
use crate::audit::{Column, FILTER_SYNTAX};
use crate::manage::{Edits, Mode};
use crate::mount::{Key, MountOptions, MountPolicy};
use crate::report::Format;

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
    /// A project, a packaged game, a cooked or release folder, a registry, a container or a snapshot
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub shared: CommonOptions,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Shared options")]
pub(super) struct CommonOptions {
    /// The build to open: a platform, or an id that `info` lists
    #[arg(long, global = true, value_name = "NAME")]
    pub platform: Option<String>,
    /// Asset Manager settings to use in place of Config/DefaultGame.ini
    #[arg(long, global = true, value_name = "FILE")]
    ini: Option<PathBuf>,
    /// The cooker's manage edges (recorded), edges rebuilt from the settings (computed), or the
    /// first if there are any (auto)
    #[arg(
        long,
        global = true,
        value_enum,
        value_name = "SOURCE",
        default_value = "auto",
        ignore_case = true
    )]
    management: ManagementArg,
    /// Edits to lay over the rules, as the Rules view saves them; management is then computed
    #[arg(long, global = true, value_name = "FILE")]
    pub what_if: Option<PathBuf>,
    /// Treat every map as a primary asset, wherever it lies; management is then computed
    #[arg(long, global = true)]
    all_maps: bool,
    /// An AES key for encrypted containers, in hex or base64, or a Crypto.json or DefaultCrypto.ini that
    /// holds some; may be repeated. COOKSCOPE_KEYS in the environment holds more, and keeps them out of
    /// the shell's history
    #[arg(long = "key", global = true, value_name = "KEY", allow_hyphen_values = true)]
    keys: Vec<Secret>,
    /// A container to mount after the build's own; may be repeated
    #[arg(long, global = true, value_name = "FILE")]
    mount: Vec<PathBuf>,
    /// The rules for patches and ties: the engine's, or those of Epic's article
    #[arg(
        long,
        global = true,
        value_enum,
        value_name = "RULES",
        default_value = "engine",
        ignore_case = true
    )]
    mount_policy: PolicyArg,
    /// Read package files that lie outside a game's containers, which the game refuses
    #[arg(long, global = true)]
    allow_loose: bool,
    /// How to write the answer
    #[arg(long, global = true, value_enum, default_value = "table", ignore_case = true)]
    format: FormatArg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum ManagementArg {
    Auto,
    Recorded,
    Computed,
}

/// Always parses, since clap would print a value that does not.
#[derive(Clone)]
struct Secret(String);

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secret(hidden)")
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PolicyArg {
    Engine,
    Article,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormatArg {
    Table,
    Json,
    Csv,
}

impl CommonOptions {
    pub fn open_options(&self) -> Result<OpenOptions, Failure> {
        let management = match self.management {
            ManagementArg::Recorded if self.what_if.is_some() => {
                return Err(
                    "--what-if computes management, so it cannot go with --management recorded"
                        .into(),
                );
            }
            ManagementArg::Recorded if self.all_maps => {
                return Err(
                    "--all-maps computes management, so it cannot go with --management recorded"
                        .into(),
                );
            }
            ManagementArg::Auto => Mode::Auto,
            ManagementArg::Recorded => Mode::Recorded,
            ManagementArg::Computed => Mode::Computed,
        };
        let mut keys = Vec::new();
        for Secret(text) in &self.keys {
            keys.extend(Key::from_text_or_file(text).map_err(|error| match error {
                crate::Error::MalformedKey => Failure::from(
                    "--key takes 32 bytes, as 64 hex digits or in base64, or the path of a Crypto.json or DefaultCrypto.ini",
                ),
                other => other.into(),
            })?);
        }
        let listed = std::env::var_os("COOKSCOPE_KEYS").unwrap_or_default();
        for key in listed
            .to_string_lossy()
            .split([',', ';', ' ', '\t', '\r', '\n'])
            .filter(|key| !key.is_empty())
        {
            keys.push(key.parse().map_err(
                |_| "each key in COOKSCOPE_KEYS must be 32 bytes, as 64 hex digits or in base64",
            )?);
        }
        let policy = match self.mount_policy {
            PolicyArg::Engine => MountPolicy::Engine,
            PolicyArg::Article => MountPolicy::Article,
        };
        Ok(OpenOptions {
            mounting: MountOptions {
                keys,
                policy,
                allow_loose_assets: self.allow_loose,
                ..MountOptions::default()
            },
            extra_containers: self.mount.clone(),
            ini: self.ini.clone(),
            management,
            all_maps: self.all_maps,
            ..OpenOptions::default()
        })
    }

    /// Reads the file of `--what-if`, and prints its warnings.
    pub fn load_what_if(&self) -> crate::Result<Option<Edits>> {
        let loaded = self.what_if.as_ref().map(Edits::load_with_warnings).transpose()?;
        Ok(loaded.map(super::terminal::print_warnings))
    }

    /// The files that these options have a command read.
    pub fn input_files(&self) -> Vec<PathBuf> {
        let key_files = self.keys.iter().map(|Secret(text)| PathBuf::from(text));
        self.ini.iter().chain(&self.what_if).chain(&self.mount).cloned().chain(key_files).collect()
    }

    pub fn format(&self) -> Format {
        match self.format {
            FormatArg::Table => Format::Table,
            FormatArg::Json => Format::Json,
            FormatArg::Csv => Format::Csv,
        }
    }
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// List a project's builds and summarise one
    Info(Target),
    /// List packages with their sizes, usage and chunks
    #[command(after_help = audit_help())]
    Audit(Audit),
    /// List what refers to an asset, and what it refers to
    Refs(Refs),
    #[command(flatten)]
    Insight(super::insight::Insight),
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

#[derive(Debug, Args)]
pub(super) struct Target {
    /// A project, a packaged game, a cooked or release folder, a registry, a container or a snapshot
    pub path: PathBuf,
}

#[derive(Debug, Args)]
pub(super) struct Audit {
    #[command(flatten)]
    pub target: Target,
    /// Add the primary assets of a type, such as Map
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,
    /// Add the assets of a class, such as Texture2D
    #[arg(long = "class", value_name = "CLASS", value_delimiter = ',')]
    pub classes: Vec<String>,
    /// Add the packages in a chunk
    #[arg(long = "chunk", value_name = "N", value_delimiter = ',')]
    pub chunks: Vec<i32>,
    /// Add the packages that a primary asset manages
    #[arg(long, value_name = "ID")]
    pub managed_by: Vec<String>,
    /// Keep the rows that match a search (see below)
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    pub filter: Vec<String>,
    /// The columns to write, by key (see below)
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    pub columns: Vec<Column>,
    /// The column to sort by; numbers sort largest first
    #[arg(long, value_name = "KEY", default_value = "disk_bytes")]
    pub sort: Column,
    /// Write the subtotals of the rows by folder, class, chunk, primary or owner
    #[arg(long, value_name = "KEY", conflicts_with = "columns")]
    pub group_by: Option<crate::audit::GroupBy>,
    /// Turn the order around
    #[arg(long)]
    pub reverse: bool,
    /// Write only the first N rows
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Also list uncooked packages, and primary assets whose package was pruned
    #[arg(long)]
    pub all: bool,
}

#[derive(Debug, Args)]
pub(super) struct Refs {
    #[command(flatten)]
    pub target: Target,
    /// A package, an object path, Type:Name or a unique short name, in any letter case
    pub asset: String,
    /// How many steps to follow on each side
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: u32,
}

#[derive(Debug, Args)]
pub(super) struct Ls {
    #[command(flatten)]
    pub target: Target,
    /// Only paths that hold this text, or that match it if it has * or ?
    pub pattern: Option<String>,
    /// Also list the copies that are overridden or deleted
    #[arg(long)]
    pub all: bool,
}

#[derive(Debug, Args)]
pub(super) struct Extract {
    #[command(flatten)]
    pub target: Target,
    /// Only paths that hold this text, or that match it if it has * or ?
    pub pattern: Option<String>,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Replace files that are there already
    #[arg(long)]
    pub overwrite: bool,
}

fn audit_help() -> String {
    let keys: Vec<_> = Column::built_in().map(|column| column.key()).collect();
    let terms: String =
        FILTER_SYNTAX.iter().map(|(term, meaning)| format!("\n  {term:24}{meaning}")).collect();
    format!(
        "--type, --class, --chunk and --managed-by add up. With none, every cooked package is listed.\n\n\
         Column keys: {}, tag:NAME\n\nSearch terms, all of which must hold:{terms}",
        keys.join(", ")
    )
}
