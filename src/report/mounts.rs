//! Writes the containers in order, what their bytes hold, and the roots and plugins.

use std::io::{self, Write};

use serde::Serialize;

use super::{Answer, Document, grouped, number, plain, write_json, write_rows};
use crate::mount::{ByteSplit, ContainerKind, Encryption, Mount, MountEngine, MountPolicy};

#[derive(Serialize)]
pub(crate) struct MountsAnswer<'a> {
    project: &'a str,
    policy: MountPolicy,
    containers: Vec<Container<'a>>,
    bytes: ByteSplit,
    /// Containers that wait for a key.
    locked: Vec<String>,
    roots: Vec<Root<'a>>,
    plugins: Vec<Plugin<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Container<'a> {
    path: &'a str,
    kind: ContainerKind,
    version: Option<u32>,
    order: i32,
    mount_point: &'a str,
    chunk: Option<i32>,
    patch: bool,
    compression: Vec<&'a str>,
    encryption: Option<Encryption>,
    files: usize,
    disk_bytes: Option<u64>,
    bytes: ByteSplit,
    #[serde(skip)]
    mount: &'a Mount,
}

#[derive(Serialize)]
struct Root<'a> {
    root: &'a str,
    folder: Option<&'a str>,
}

#[derive(Serialize)]
struct Plugin<'a> {
    name: &'a str,
    folder: &'a str,
    content: bool,
    enabled: bool,
    loaded: bool,
}

impl<'a> Container<'a> {
    fn new(mount: &'a Mount) -> Self {
        Self {
            path: mount.path(),
            kind: mount.kind(),
            version: mount.version(),
            order: mount.order(),
            mount_point: mount.mount_point(),
            chunk: mount.chunk(),
            patch: mount.is_patch(),
            compression: mount.methods(),
            encryption: mount.encryption(),
            files: mount.files().count(),
            disk_bytes: mount.disk_bytes(),
            bytes: mount.byte_split(),
            mount,
        }
    }

    /// The cells that text and CSV share.
    fn cells(&self, name: &str, files: String) -> Vec<String> {
        vec![
            self.order.to_string(),
            name.to_owned(),
            self.mount.format_label(),
            self.mount.compression_label(),
            self.mount.encryption_label().to_owned(),
            files,
            self.mount_point.to_owned(),
        ]
    }
}

impl<'a> MountsAnswer<'a> {
    pub fn of(engine: &'a MountEngine) -> Self {
        let containers: Vec<_> = engine.mounts().iter().map(Container::new).collect();
        let plugins = engine.plugins().iter().map(|plugin| Plugin {
            name: &plugin.name,
            folder: &plugin.folder,
            content: plugin.has_content,
            enabled: plugin.enabled,
            loaded: plugin.loaded,
        });
        Self {
            project: engine.project(),
            policy: engine.policy(),
            bytes: containers.iter().map(|container| container.bytes).sum(),
            containers,
            locked: engine.locked(),
            roots: engine.roots().iter().map(|(root, folder)| Root { root, folder }).collect(),
            plugins: plugins.collect(),
            warnings: engine.warnings(),
        }
    }
}

impl Answer for MountsAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let heading = |titles: &[&str]| {
            std::iter::once(titles.iter().map(|&title| title.to_owned()).collect::<Vec<_>>())
        };
        let rows = self.containers.iter().map(|container| {
            container.cells(container.mount.name(), grouped(container.files as u64))
        });
        let titles =
            ["Order", "Container", "Format", "Compression", "Encryption", "Files", "Mount point"];
        document
            .grid(&[true, false, false, false, false, true, false], heading(&titles).chain(rows));

        document.gap();
        let split = |name: &str, bytes: ByteSplit, is_complete: bool| {
            let total = format!(
                "{}{}",
                if is_complete { "" } else { "about " },
                number::size(bytes.total())
            );
            [name.to_owned()]
                .into_iter()
                .chain(bytes.parts().map(|(_, bytes)| number::size(bytes)))
                .chain([total])
                .collect::<Vec<_>>()
        };
        let titles: Vec<&str> = ["Bytes of"]
            .into_iter()
            .chain(self.bytes.parts().map(|(name, _)| name))
            .chain(["On disk"])
            .collect();
        let rows = self.containers.iter().map(|container| {
            split(container.mount.name(), container.bytes, container.disk_bytes.is_some())
        });
        let total = (self.containers.len() > 1).then(|| {
            split(
                "all",
                self.bytes,
                self.containers.iter().all(|container| container.disk_bytes.is_some()),
            )
        });
        document.grid(
            &[false, true, true, true, true, true, true],
            heading(&titles).chain(rows).chain(total),
        );

        document.gap();
        let roots = self.roots.iter().map(|root| {
            vec![root.root.to_owned(), root.folder.unwrap_or("native code").to_owned()]
        });
        document.grid(&[false; 2], heading(&["Root", "Folder"]).chain(roots))
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let heading = "order,container,format,compression,encryption,files,mount_point,packages,shaders,other,indexes,padding,disk_bytes";
        let row = |container: &Container<'_>| {
            let sizes = container
                .bytes
                .parts()
                .map(|(_, bytes)| Some(bytes))
                .into_iter()
                .chain([container.disk_bytes]);
            let sizes = sizes.map(plain);
            container
                .cells(container.path, container.files.to_string())
                .into_iter()
                .chain(sizes)
                .collect()
        };
        write_rows(out, heading, self.containers.iter().map(row))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, self)
    }
}
