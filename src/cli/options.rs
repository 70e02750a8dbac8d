//! The arguments that every command shares.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::Failure;
use crate::OpenOptions;
use crate::build::options::Reports;
use crate::manage::{Edits, Mode};
use crate::mount::{Key, MountOptions, MountPolicy};
use crate::report::Format;

#[derive(Debug, Args)]
pub(super) struct Target {
    /// A project, a packaged game, a cooked or release folder, a registry, a container, a snapshot, or a zip, obb, apk, aab or ipa
    pub path: PathBuf,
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
    /// A .memreport from a device, for the column measured_bytes and for a budget's [measured] table
    #[arg(long, global = true, value_name = "FILE")]
    memreport: Option<PathBuf>,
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
            reports: Reports {
                latest: self.memreport.as_deref().map(super::memreport::read).transpose()?,
                earlier: None,
            },
            ..OpenOptions::default()
        })
    }

    /// Reads the file of `--what-if`, and prints its warnings.
    pub fn load_what_if(&self) -> crate::Result<Option<Edits>> {
        let loaded = self.what_if.as_ref().map(Edits::load).transpose()?;
        Ok(loaded.map(super::terminal::print_warnings))
    }

    /// The files that these options have a command read.
    pub fn input_files(&self) -> Vec<PathBuf> {
        let key_files = self.keys.iter().map(|Secret(text)| PathBuf::from(text));
        self.ini
            .iter()
            .chain(&self.what_if)
            .chain(&self.memreport)
            .chain(&self.mount)
            .cloned()
            .chain(key_files)
            .collect()
    }

    pub fn format(&self) -> Format {
        match self.format {
            FormatArg::Table => Format::Table,
            FormatArg::Json => Format::Json,
            FormatArg::Csv => Format::Csv,
        }
    }
}

/// Parses the name of one of some values, and lists the names in the help.
pub(super) fn one_of<T: Copy + Send + Sync>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).map(move |typed| {
        values
            .iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&typed))
            .unwrap_or(values[0])
    })
}
