//! The engine's console commands for containers.

use std::path::{Path, PathBuf};

use super::{MountEngine, path};
use crate::name;
use crate::{Error, Result};

const COMMANDS: [&str; 3] = ["Mount", "Unmount", "PakList"];

/// Splits at spaces, except between quotes.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('"').enumerate();
    parts
        .flat_map(
            |(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        )
        .collect()
}

impl MountEngine {
    /// Runs `Mount <container> [mount point]`, `Unmount <container>` or `PakList`, and returns
    /// what it prints. As in the engine, `Mount` uses priority 0.
    pub fn run_console(&mut self, line: &str) -> Result<String> {
        let words = words(line);
        let command = words.first().copied().unwrap_or_default();
        let usage = |form: &str| Error::Refused {
            path: command.to_owned(),
            cause: format!("use it as {form}, with quotes around a path that has spaces"),
        };
        match (command.to_ascii_lowercase().as_str(), words.get(1..).unwrap_or_default()) {
            ("mount", [container, mount_point @ ..]) if mount_point.len() <= 1 => {
                let known = [&self.unmounted, &self.mounts]
                    .into_iter()
                    .find_map(|among| self.named(among, Path::new(container), "").ok());
                let file =
                    known.map_or_else(|| PathBuf::from(container), |mount| mount.path().into());
                self.mount(&file, Some(0), mount_point.first().copied())?;
                let order = self
                    .named(&self.mounts, &file, "")
                    .map(|mount| format!(" at order {}", mount.order));
                Ok(format!("Mounted {}{}", path::file_name(container), order.unwrap_or_default()))
            }
            ("unmount", [container]) => self
                .unmount(container)
                .map(|()| format!("Unmounted {}", path::file_name(container))),
            ("paklist", []) if self.mounts.is_empty() => Ok("Nothing is mounted".to_owned()),
            ("paklist", []) => {
                let line = |mount: &super::Mount| {
                    format!("{:>5}  {}  at {}", mount.order, mount.name(), mount.mount_point())
                };
                Ok(self.mounts.iter().map(line).collect::<Vec<_>>().join("\n"))
            }
            ("mount", _) => Err(usage("Mount <container> [mount point]")),
            ("unmount", _) => Err(usage("Unmount <container>")),
            ("paklist", _) => Err(usage("PakList")),
            _ => {
                let near =
                    name::nearest(command, COMMANDS.into_iter().map(str::to_owned), String::clone);
                // What was typed is not repeated, in case it was a key.
                let choices = if near.is_empty() { COMMANDS.join(", ") } else { near.join(", ") };
                Err(Error::Refused {
                    path: "no such command".to_owned(),
                    cause: format!("try {choices}"),
                })
            }
        }
    }
}
